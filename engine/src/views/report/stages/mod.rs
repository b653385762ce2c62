//! What the report for people says of a Swiss or a knockout.

pub(super) mod json;

use super::blocks::{Block, Table};
use super::labels::labels;
use super::places::Places;
use crate::analysis::{Standing, Summary};
use crate::plan::PlayerId;
use crate::plan::stages::{Fixture, Match, Merit, StageFormat, StageRules, bracket};
use crate::results::Header;
use crate::views::matches::{BracketLine, bracket_lines, fixture_text, outcome_text, stage_name};
use crate::words::counted;

/// Names the format and the seeding, if the run has stages or was seeded by an earlier one.
pub(crate) fn format_sentence(header: &Header) -> Option<String> {
    let seeded_by = header.manifest.seeded_by.as_ref().map(|name| format!("the standings of {name}"));
    let Some(rules) = header.plan.stage_rules() else { return Some(format!("The players come from {}.", seeded_by?)) };
    let format = match rules.format {
        StageFormat::Swiss => "Swiss",
        StageFormat::Knockout => "knockout",
    };
    Some(format!(
        "A {format} of {}, seeded by {}. A match is {}, and fewer points win it.",
        counted(rules.stages as u64, "stage"),
        seeded_by.as_deref().unwrap_or("the order of the config"),
        counted(header.plan.games_per_pairing(), "game"),
    ))
}

/// The format of a run with stages, and how it ranks the players.
pub(super) fn explanation(header: &Header) -> Vec<String> {
    let Some(ranking) = ranking_rule(header) else { return Vec::new() };
    format_sentence(header).into_iter().chain([ranking.into()]).collect()
}

pub(super) fn ranking_rule(header: &Header) -> Option<&'static str> {
    Some(match header.plan.stage_rules()?.format {
        StageFormat::Swiss => {
            "Players are ranked by match points: 1 for a win or a bye, and a half for a draw. Ties go to fewer byes, \
             then by Buchholz, which is the sum of the opponents' match points, then by points per game, and then by \
             seeding."
        }
        StageFormat::Knockout => {
            "Players are ranked by the stage in which they lost, and then by the rank of the player that beat them."
        }
    })
}

/// Adds to the table of standings, after the names, the figures that the format ranks by.
pub(super) fn with_merits(mut table: Table, header: &Header, summary: &Summary) -> Table {
    let at = table.names.end;
    for (cells, row) in table.rows.iter_mut().zip(&summary.standings) {
        cells.splice(at..at, merits(header, summary, row));
    }
    table.headings.splice(at..at, merit_headings(header).iter().map(|&heading| heading.into()));
    table
}

pub(super) fn merit_headings(header: &Header) -> &'static [&'static str] {
    match header.plan.stage_rules().map(|rules| rules.format) {
        Some(StageFormat::Swiss) => &["Matches", "Buchholz"],
        Some(StageFormat::Knockout) => &["Reached"],
        None => &[],
    }
}

/// A player's cell under each of the [`merit_headings`].
pub(super) fn merits(header: &Header, summary: &Summary, row: &Standing) -> Vec<String> {
    let Some((rules, placing)) = header.plan.stage_rules().zip(row.placing) else { return Vec::new() };
    match placing.merit {
        Merit::Swiss { match_points, buchholz } => vec![format!("{match_points:.1}"), format!("{buchholz:.1}")],
        Merit::Knockout { lost_in: Some(stage) } => vec![stage_name(&rules, stage)],
        Merit::Knockout { lost_in: None } => vec![if summary.is_complete() { "Winner" } else { "Still in" }.into()],
    }
}

/// A Swiss's table of matches, or a knockout's bracket.
pub(super) fn block(header: &Header, summary: &Summary) -> Option<Block> {
    let rules = header.plan.stage_rules()?;
    Some(match rules.format {
        StageFormat::Swiss => Block::Table(swiss_table(summary)),
        StageFormat::Knockout => knockout_drawing(header, &rules, summary),
    })
}

/// A row for each player and a column for each stage. Opponents go by their rows' numbers, which keeps it narrow.
fn swiss_table(summary: &Summary) -> Table {
    let places = Places::new(summary);
    let blank_row = |(row, number): (&Standing, u32)| {
        [vec![number.to_string(), row.name.clone()], vec![String::new(); summary.stages.len()]].concat()
    };
    let mut rows: Vec<_> = summary.standings.iter().zip(1..).map(blank_row).collect();
    for (stage, column) in summary.stages.iter().zip(2..) {
        for played in &stage.matches {
            let [a, b] = played.players;
            for (player, opponent) in [(a, b), (b, a)] {
                let cell = format!("{}{}", result_letter(played, player), places.of(opponent) + 1);
                rows[places.of(player)][column] = cell;
            }
        }
        for &player in &stage.byes {
            rows[places.of(player)][column] = "bye".into();
        }
    }
    let numbers = (1..=summary.stages.len()).map(|number| number.to_string());
    Table {
        caption: "Stages: won (W), drew (D), lost (L) or has yet to finish (v), against the player in that row".into(),
        headings: ["#".into(), "Player".into()].into_iter().chain(numbers).collect(),
        names: 1..2,
        rows,
    }
}

/// `W`, `D` or `L` for a win, a draw or a loss, and `v` for a match that is not over.
pub(super) fn result_letter(played: &Match, player: PlayerId) -> char {
    match played.outcome.map(|outcome| outcome.winner) {
        None => 'v',
        Some(None) => 'D',
        Some(Some(winner)) if winner == player => 'W',
        Some(Some(_)) => 'L',
    }
}

fn knockout_drawing(header: &Header, rules: &StageRules, summary: &Summary) -> Block {
    let labels = labels(header.players().map(|id| header.name(id)));
    let name = |player: PlayerId| format!("{} ({})", labels[header.name(player)], player.0 + 1);
    let line = |line: &BracketLine| {
        let mut text =
            format!("{}{}: {}", line.branches, stage_name(rules, line.stage), fixture_text(line.fixture, &name));
        if let Fixture::Paired(played) = line.fixture {
            text.extend(outcome_text(played).map(|outcome| format!(", {outcome}")));
            if played.outcome.is_some_and(|outcome| outcome.is_close()) {
                text += " ~";
            }
        }
        text
    };
    let bracket = bracket(rules, &summary.stages);
    let caption = "Bracket: players (seeding) and their points per game; ~ marks a gap within its error";
    Block::Drawing(caption.into(), bracket_lines(&bracket, 0).iter().map(line).collect())
}
