//! The matches of a Swiss's latest stage, or as much of a knockout's bracket as there is room for.

use crate::games::{Ink, Point};
use crate::plan::PlayerId;
use crate::plan::stages::{Fixture, Stage, StageFormat, StageRules, bracket};
use crate::results::Header;
use crate::views::matches::{BracketLine, bracket_lines, fixture_text, outcome_text, stage_name};
use crate::views::screen::row::Row;
use crate::words::shortened;

/// The word between two names takes about this many columns.
const VERB_WIDTH: usize = 8;

pub(super) fn rows(header: &Header, stages: &[Stage], room: Point) -> Vec<Row> {
    let (Some(rules), Some(latest)) = (header.plan.stage_rules(), stages.last()) else { return Vec::new() };
    let height = room.y.saturating_sub(1);
    let tree = match rules.format {
        StageFormat::Knockout => bracket_rows(header, &rules, stages, room.x, height),
        StageFormat::Swiss => None,
    };
    let mut lines = tree.unwrap_or_else(|| stage_rows(header, latest, room.x));
    if lines.len() > height {
        let shown = height.saturating_sub(1);
        lines.splice(shown.., [Row::new(format!("and {} more", lines.len() - shown), Ink::Faint)]);
    }
    let heading = Row::new(stage_name(&rules, stages.len() - 1), Ink::Faint);
    [heading].into_iter().chain(lines).take(room.y).collect()
}

/// A row for each match and each bye of one stage.
fn stage_rows(header: &Header, stage: &Stage, width: usize) -> Vec<Row> {
    let matches = stage.matches.iter().cloned().map(Fixture::Paired);
    let byes = stage.byes.iter().copied().map(Fixture::Bye);
    matches.chain(byes).map(|fixture| fixture_row(header, Row::default(), &fixture, width)).collect()
}

/// The bracket from the earliest stage with which it fits. There is none if it would lack the stage in play.
fn bracket_rows(
    header: &Header,
    rules: &StageRules,
    stages: &[Stage],
    width: usize,
    height: usize,
) -> Option<Vec<Row>> {
    let bracket = bracket(rules, stages);
    let lines = (0..stages.len()).map(|first| bracket_lines(&bracket, first)).find(|lines| lines.len() <= height)?;
    let row = |line: &BracketLine| fixture_row(header, Row::new(&line.branches, Ink::Faint), line.fixture, width);
    Some(lines.iter().map(row).collect())
}

/// Adds a fixture to `start`. The points are left out before the names are cut.
fn fixture_row(header: &Header, start: Row, fixture: &Fixture, width: usize) -> Row {
    let longest_name = width.saturating_sub(start.width() + VERB_WIDTH) / 2;
    let name = |player: PlayerId| shortened(header.name(player), longest_name.max(2)).into_owned();
    let (style, outcome) = match fixture {
        Fixture::Paired(played) if played.outcome.is_none() => (Ink::Cursor.bold(), None),
        Fixture::Paired(played) => (Ink::Plain.into(), outcome_text(played)),
        _ => (Ink::Faint.into(), None),
    };
    let row = start.and(fixture_text(fixture, &name), style);
    match outcome.map(|text| format!(", {text}")) {
        Some(text) if row.width() + text.len() <= width => row.and(text, Ink::Faint),
        _ => row.clipped(width),
    }
}
