//! Matches and a knockout's bracket as lines of text, for the report and for `--watch`.

use crate::plan::PlayerId;
use crate::plan::stages::{Decider, Fixture, Match, StageFormat, StageRules};

const FEWEST_DECIMALS: usize = 2;
/// The time penalty can decide a match by very little.
const MOST_DECIMALS: usize = 6;

/// One fixture of a bracket that is drawn as a tree with the final on the left. The two fixtures that lead to it are
/// above and below it, one step further right. So a long name costs no more than its own line's width.
pub(super) struct BracketLine<'a> {
    /// The part of the tree that is to its left.
    pub branches: String,
    pub stage: usize,
    pub fixture: &'a Fixture,
}

/// The lines of the stages from `first_stage` on. A bye has none, since its player is in the next stage's line.
pub(super) fn bracket_lines(bracket: &[Vec<Fixture>], first_stage: usize) -> Vec<BracketLine<'_>> {
    let mut lines = Vec::new();
    for (stage, fixtures) in bracket.iter().enumerate().skip(first_stage) {
        for (index, fixture) in fixtures.iter().enumerate().filter(|(_, fixture)| !matches!(fixture, Fixture::Bye(_))) {
            let height = (2 * index + 1) << stage;
            let branches = branches(index, bracket.len() - 1 - stage);
            lines.push((height, BracketLine { branches, stage, fixture }));
        }
    }
    lines.sort_by_key(|&(height, _)| height);
    lines.into_iter().map(|(_, line)| line).collect()
}

/// The bits of a fixture's index, from the highest, say whether each step from the final goes up or down. A branch passes
/// to the left of the fixture wherever that path turns back.
fn branches(index: usize, steps: usize) -> String {
    let goes_down = |step: usize| (index >> (steps - 1 - step)) & 1 == 1;
    let part = |step: usize| match (step + 1 == steps, goes_down(step)) {
        (true, false) => "┌─ ",
        (true, true) => "└─ ",
        (false, is_down) if is_down == goes_down(step + 1) => "   ",
        (false, _) => "│  ",
    };
    (0..steps).map(part).collect()
}

/// What people call the stage with this index.
pub(super) fn stage_name(rules: &StageRules, stage: usize) -> String {
    match (rules.format, rules.stages - stage) {
        (StageFormat::Knockout, 1) => "Final".into(),
        (StageFormat::Knockout, 2) => "Semi-final".into(),
        (StageFormat::Knockout, 3) => "Quarter-final".into(),
        _ => format!("Stage {}", stage + 1),
    }
}

/// Who meets whom, as in `ann v ?` and `ann beat bob`.
pub(super) fn fixture_text(fixture: &Fixture, name: &dyn Fn(PlayerId) -> String) -> String {
    match fixture {
        Fixture::Bye(player) => format!("{} has a bye", name(*player)),
        Fixture::Awaited(players) => players.map(|player| player.map_or("?".into(), name)).join(" v "),
        Fixture::Paired(played) => {
            let verb = match played.outcome.map(|outcome| outcome.winner) {
                None => " v ",
                Some(None) => " drew with ",
                Some(Some(_)) => " beat ",
            };
            played.sides_by_result().map(|side| name(played.players[side])).join(verb)
        }
    }
}

/// Each side's points per game, to as many decimals as show the gap. A match that was not played out has none.
pub(super) fn points_texts(played: &Match) -> Option<[String; 2]> {
    let outcome = played.outcome.filter(|outcome| outcome.decided_by != Decider::Disqualification)?;
    let to_decimals = |decimals: usize| [0, 1].map(|side| format!("{:.decimals$}", outcome.points_per_game(side)));
    let showing_gap = (FEWEST_DECIMALS..=MOST_DECIMALS).map(to_decimals).find(|[a, b]| a != b);
    Some(showing_gap.unwrap_or_else(|| to_decimals(FEWEST_DECIMALS)))
}

/// How a match was decided, as in `9.10 to 12.35`, with the winner's points per game first.
pub(super) fn outcome_text(played: &Match) -> Option<String> {
    let points = points_texts(played).unwrap_or_default();
    let [winner, loser] = played.sides_by_result().map(|side| &points[side]);
    Some(match played.outcome?.decided_by {
        Decider::Points => format!("{winner} to {loser}"),
        Decider::Seeding => format!("{winner} each, by seeding"),
        Decider::Disqualification => "by disqualification".into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fixture_lies_between_the_two_that_lead_to_it() {
        let bracket = [4, 2, 1].map(|count| vec![Fixture::Awaited([None; 2]); count]);
        let drawn = |line: &BracketLine| format!("{}{}", line.branches, line.stage);
        let lines: Vec<_> = bracket_lines(&bracket, 0).iter().map(drawn).collect();
        assert_eq!(lines, ["   ┌─ 0", "┌─ 1", "│  └─ 0", "2", "│  ┌─ 0", "└─ 1", "   └─ 0"]);
    }
}
