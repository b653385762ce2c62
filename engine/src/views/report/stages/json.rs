//! The keys that stages add to the JSON report, and so to the CSV.

use serde_json::{Value, json};

use crate::analysis::{Standing, Summary};
use crate::games::GameKind;
use crate::plan::stages::{Match, Merit, Stage, StageFormat};
use crate::results::Header;

pub(in crate::views::report) fn add_to_report(report: &mut Value, header: &Header, summary: &Summary) {
    let has_format = header.config.game.kind == GameKind::Duel;
    report["format"] = has_format.then(|| header.config.schedule.format.name()).into();
    report["seeded_by"] = header.manifest.seeded_by.as_deref().into();
    let Some(rules) = header.plan.stage_rules() else { return };
    let mut pairings = header.plan.pairings();
    let stage = |stage: &Stage| {
        let matches =
            stage.matches.iter().zip(&mut pairings).map(|(played, pairing)| of_match(header, played, pairing));
        let byes = stage.byes.iter().map(|&player| header.name(player));
        json!({ "matches": matches.collect::<Value>(), "byes": byes.collect::<Value>() })
    };
    report["planned_stages"] = rules.stages.into();
    report["stages"] = summary.stages.iter().map(stage).collect();
}

fn of_match(header: &Header, played: &Match, pairing: usize) -> Value {
    let outcome = played.outcome;
    json!({
        "a": header.name(played.players[0]),
        "b": header.name(played.players[1]),
        "winner": played.winner().map(|player| header.name(player)),
        "decided_by": outcome.map(|outcome| outcome.decided_by),
        "a_points_per_game": outcome.map(|outcome| outcome.points_per_game(0)),
        "b_points_per_game": outcome.map(|outcome| outcome.points_per_game(1)),
        "total_error": outcome.and_then(|outcome| outcome.error),
        "games": outcome.map(|outcome| outcome.games),
        "first_game": header.plan.nth(pairing, 0).id.0,
    })
}

pub(in crate::views::report) fn add_to_standing(standing: &mut Value, row: &Standing) {
    let Some(placing) = row.placing else { return };
    standing["seeding"] = (row.id.0 + 1).into();
    match placing.merit {
        Merit::Swiss { match_points, buchholz } => {
            standing["match_points"] = match_points.into();
            standing["buchholz"] = buchholz.into();
        }
        Merit::Knockout { lost_in } => standing["lost_in_stage"] = lost_in.map(|stage| stage + 1).into(),
    }
}

/// The keys that [`add_to_standing`] adds in this run.
pub(in crate::views::report) fn standing_keys(header: &Header) -> &'static [&'static str] {
    match header.plan.stage_rules().map(|rules| rules.format) {
        Some(StageFormat::Swiss) => &["seeding", "match_points", "buchholz"],
        Some(StageFormat::Knockout) => &["seeding", "lost_in_stage"],
        None => &[],
    }
}
