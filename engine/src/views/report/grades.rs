//! What makes the CSV of the standings a grade sheet: how each entrant fared, and why.

use itertools::Itertools;
use serde_json::{Value, json};

use super::feedback::rejected_name;
use crate::analysis::{HiderStanding, Standing};
use crate::results::{Build, Header, Record, Rejected};
use crate::words::{counted, shortened};

pub(super) const COLUMNS: [&str; 3] = ["status", "reason", "file"];
const LONGEST_REASON: usize = 1000;

pub(super) fn add_to_standing(cells: &mut Value, header: &Header, row: &Standing) {
    let (status, reason) = if row.disqualified {
        ("disqualified", Some(disqualification(row.faults, row.first_fault.as_ref(), "in game")))
    } else if row.is_unranked() {
        ("unranked", Some("no game of its counts".into()))
    } else {
        ("ranked", None)
    };
    fill_columns(cells, status, reason, &header.manifest.builds[row.id.index()]);
}

pub(super) fn add_to_hider(cells: &mut Value, build: &Build, row: &HiderStanding) {
    let (status, reason) = if row.disqualified {
        ("disqualified", Some(disqualification(row.faults, row.first_fault.as_ref(), "on board")))
    } else if row.shots_per_game().is_none() {
        ("unranked", Some("no board of its counts".into()))
    } else {
        ("ranked", None)
    };
    fill_columns(cells, status, reason, build);
}

fn fill_columns(cells: &mut Value, status: &str, reason: Option<String>, build: &Build) {
    cells["status"] = status.into();
    cells["reason"] = reason.as_deref().map(one_line).into();
    cells["file"] = build.plugin.file.as_str().into();
}

/// The row of a rejected entry. Its counts are 0, and it has no figure that a sum or a mean could
/// mistake for a result.
pub(super) fn rejected(entry: &Rejected) -> Value {
    json!({
        "player": rejected_name(entry),
        "games": 0,
        "faults": 0,
        "disqualified": false,
        "status": "rejected",
        "reason": one_line(&entry.reason),
        "file": entry.file,
    })
}

/// `in_game` is the words that come before the first fault's id.
fn disqualification(faults: u64, first: Option<&Record>, in_game: &str) -> String {
    let faults = counted(faults, "fault");
    match first.and_then(|game| Some((game.spec.id, game.fault.as_ref()?))) {
        Some((id, fault)) => {
            format!("{faults}; the first ({}) was {in_game} {}, {}", fault.kind.name(), id.0, fault.detail)
        }
        None => faults,
    }
}

/// A compiler's quotation marks and the engine's own signs become ASCII, so that they need no byte order mark.
fn one_line(reason: &str) -> String {
    let words = reason.split_whitespace().join(" ");
    shortened(&words, LONGEST_REASON).replace(['‘', '’'], "'").replace('…', "...").replace('µ', "u")
}
