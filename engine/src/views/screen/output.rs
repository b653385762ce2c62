//! What the players printed, under the board of a replay.

use super::game_view::NAME_WIDTH;
use super::playback::Playback;
use super::row::{Row, wrapped};
use crate::games::{Ink, Point};
use crate::results::{GameOutput, Printed};
use crate::words::counted;

/// On a terminal the panel takes what its longest text needs, within a quarter of the height and these limits.
const FEWEST_ROWS: usize = 3;
const MOST_ROWS: usize = 10;
const INDENT: &str = "  ";

pub(super) struct OutputPanel(pub GameOutput);

impl OutputPanel {
    /// How much of a window's height it takes. That is the same in every frame, so that the board stays in its place.
    pub fn height(&self, window: Point) -> usize {
        let width = window.x.saturating_sub(NAME_WIDTH);
        let Some(longest) = self.0.calls().map(|call| rows_of_call(&call, "", width).len()).max() else { return 0 };
        longest.clamp(FEWEST_ROWS, MOST_ROWS).min(window.y / 4)
    }

    /// All that belongs to the present frame, wrapped to a width.
    pub fn rows(&self, playback: &Playback, width: usize) -> Vec<Row> {
        let calls = self.0.calls().filter(|call| call.frames(playback.last_frame()).contains(&playback.frame()));
        calls.flat_map(|call| rows_of_call(&call, playback.info.name(call.seat), width)).collect()
    }

    /// The rows that fit its width and height. The last lines are preferred, since a search ends with its result.
    pub fn fitted_rows(&self, playback: &Playback, width: usize, height: usize) -> Vec<Row> {
        let mut rows = self.rows(playback, width);
        if rows.len() > height && height >= 3 {
            let hidden = 1..rows.len() + 2 - height;
            let note =
                format!("{INDENT}… {}; pipe `replay` to a pager for all", counted(hidden.len() as u64, "more row"));
            rows.splice(hidden, [Row::new(note, Ink::Faint).clipped(width)]);
        }
        rows.truncate(height);
        rows
    }
}

/// A single line follows its heading if it fits there, and otherwise the lines come below it.
fn rows_of_call(call: &Printed, name: &str, width: usize) -> Vec<Row> {
    let text = call.text.replace('\t', "    ");
    let name = Row::new(name, Ink::Seat(call.seat)).clipped(NAME_WIDTH);
    let heading = name.and(format!(", {}: ", call.moment), Ink::Faint);
    let single_row = heading.clone().and(&text, Ink::Plain);
    if !text.contains('\n') && single_row.width() <= width {
        return vec![single_row];
    }
    let lines = wrapped(&text, Ink::Plain.into(), width.saturating_sub(INDENT.len()));
    let indented = lines.into_iter().map(|line| Row::new(INDENT, Ink::Plain).then(line));
    [heading.clipped(width)].into_iter().chain(indented).collect()
}
