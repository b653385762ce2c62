//! A Swiss's or a knockout's matches, for the page.

use serde_json::{Value, json};

use super::budget::{ByteBudget, clipped};
use super::ranking::Ranking;
use crate::analysis::Standing;
use crate::plan::PlayerId;
use crate::plan::stages::{Decider, Fixture, Match, StageFormat, StageRules, bracket};
use crate::views::matches::{points_texts, stage_name};
use crate::views::report::stages::{explanation, merit_headings, merits, result_letter};

/// This is room for the default Swiss of the largest field.
const MATCHES_BYTES: usize = 450_000;
const EXPLANATION_LETTERS: usize = 1000;

/// The page's `Stages`, or null if the schedule has none.
pub(super) fn of(ranking: &Ranking) -> Value {
    let Ranking { header, summary, .. } = ranking;
    let Some(rules) = header.plan.stage_rules() else { return Value::Null };
    let merits = |row: &Standing| merits(header, summary, row);
    json!({
        "explanation": clipped(&explanation(header).join(" "), EXPLANATION_LETTERS),
        "names": (0..rules.stages).map(|stage| stage_name(&rules, stage)).collect::<Value>(),
        "meritTitles": merit_headings(header),
        "merits": ranking.rows().iter().map(merits).collect::<Value>(),
        "seedings": ranking.rows().iter().map(|row| row.id.0 + 1).collect::<Value>(),
        "paths": ByteBudget::new(MATCHES_BYTES).excerpt(paths(ranking)),
        "bracket": (rules.format == StageFormat::Knockout).then(|| fixtures(ranking, &rules)),
    })
}

/// For each player in order of rank, what it did in each stage that is paired.
fn paths(ranking: &Ranking) -> impl ExactSizeIterator<Item = Value> {
    let stages = &ranking.summary.stages;
    let mut paths = vec![vec![Value::Null; stages.len()]; ranking.rows().len()];
    for (number, stage) in stages.iter().enumerate() {
        for played in &stage.matches {
            let [a, b] = played.players;
            let [a_points, b_points] = points_texts(played).unwrap_or_default();
            for (player, opponent, own, theirs) in [(a, b, &a_points, &b_points), (b, a, &b_points, &a_points)] {
                let letter = result_letter(played, player);
                paths[ranking.place(player)][number] =
                    json!([letter, ranking.place(opponent), own, theirs, remark(played)]);
            }
        }
        for &player in &stage.byes {
            paths[ranking.place(player)][number] = "bye".into();
        }
    }
    paths.into_iter().map(Value::from)
}

fn fixtures(ranking: &Ranking, rules: &StageRules) -> Value {
    let bracket = bracket(rules, &ranking.summary.stages);
    let of_stage = |(stage, fixtures): (usize, &Vec<Fixture>)| {
        let from_above = |index: usize| bracket[stage.checked_sub(1)?][2 * index].winner();
        fixtures.iter().zip(0..).map(|(one, index)| fixture(ranking, one, from_above(index))).collect::<Value>()
    };
    bracket.iter().enumerate().map(of_stage).collect()
}

/// The player that comes `from_above` in the bracket is listed first.
fn fixture(ranking: &Ranking, fixture: &Fixture, from_above: Option<PlayerId>) -> Value {
    let place = |player| ranking.place(player);
    match fixture {
        Fixture::Bye(_) => Value::Null,
        Fixture::Awaited(players) => json!({ "players": players.map(|player| player.map(place)) }),
        Fixture::Paired(played) => {
            let sides = if from_above == Some(played.players[1]) { [1, 0] } else { [0, 1] };
            json!({
                "players": sides.map(|side| place(played.players[side])),
                "winner": played.winner().map(place),
                "points": points_texts(played).map(|points| sides.map(|side| points[side].clone())),
                "remark": remark(played),
            })
        }
    }
}

/// What a reader should know of how a match was won, which is usually nothing.
fn remark(played: &Match) -> &'static str {
    match played.outcome {
        Some(outcome) if outcome.decided_by == Decider::Seeding => "by seeding",
        Some(outcome) if outcome.decided_by == Decider::Disqualification => "by disqualification",
        Some(outcome) if outcome.winner.is_some() && outcome.is_close() => "close",
        _ => "",
    }
}
