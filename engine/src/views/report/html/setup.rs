//! What it takes to run the tournament again.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::budget::{ByteBudget, clipped};
use super::faults::PATH_LETTERS;
use super::ranking::Ranking;
use crate::results::{Header, Results};

const CONFIG_BYTES: usize = 300_000;
const FILE_BYTES: usize = 250_000;
const MACHINE_BYTES: usize = 10_000;

pub(super) fn of(results: &Results, ranking: &Ranking) -> Value {
    let Header { config, manifest, .. } = ranking.header;
    let machines = |texts: &[String]| ByteBudget::new(MACHINE_BYTES).first(texts.iter().map(|text| json!(text)));
    let played = results.played_config.clone().unwrap_or_else(|| config.to_toml());
    let lines: Vec<Value> = played.lines().map(Into::into).collect();
    json!({
        // A JavaScript number cannot hold every seed.
        "seed": config.seed.map(|seed| seed.0.to_string()),
        "engine": manifest.engine,
        "started": manifest.started,
        "processors": machines(&manifest.processors),
        "missingProtections": machines(&manifest.missing_protections),
        "config": ByteBudget::new(CONFIG_BYTES).excerpt(lines.into_iter()),
        "files": files(ranking),
    })
}

/// Each file once, with the players that use it: those of the deals and the hiders first, then by the rank of the first
/// such player.
fn files(ranking: &Ranking) -> Value {
    let manifest = &ranking.header.manifest;
    let mut users: BTreeMap<_, Vec<usize>> =
        manifest.deals.iter().map(|deals| ((&deals.file, &deals.sha256), Vec::new())).collect();
    for (place, row) in ranking.rows().iter().enumerate() {
        let build = &manifest.builds[row.id.index()];
        for input in build.files() {
            users.entry((&input.file, &input.sha256)).or_default().push(place);
        }
    }
    for build in manifest.hiders.iter().flat_map(|hiders| &hiders.builds) {
        for input in build.files() {
            users.entry((&input.file, &input.sha256)).or_default();
        }
    }
    let mut files = Vec::from_iter(users);
    files.sort_by_key(|(_, players)| players.first().copied());
    ByteBudget::new(FILE_BYTES).excerpt(files.iter().map(|((file, sha256), players)| {
        let file = clipped(file, PATH_LETTERS);
        json!({ "file": file, "sha256": sha256, "players": players })
    }))
}
