//! Where each hider puts its ships, drawn in text.

use unicode_width::UnicodeWidthStr;

use crate::analysis::HiderStanding;
use crate::results::Header;
use crate::views::report::labels::narrowed;
use crate::words::printable;

/// The maps of one row fit into so many columns.
const MAPS_WIDTH: usize = 96;

const MAP_GAP: &str = "    ";

/// From a cell that never holds a ship to a map's busiest.
const SHADES: [char; 5] = ['·', '░', '▒', '▓', '█'];

/// The maps side by side, each under its hider's rank. `hiders` are the first in rank.
pub(super) fn maps(header: &Header, hiders: &[&HiderStanding]) -> Vec<String> {
    let cols = header.config.rules.sizes()[0].cols;
    let titled = |(hider, rank): (&&HiderStanding, u32)| {
        let title = printable(&format!("{rank} {}", hider.name)).into_owned();
        [title].into_iter().chain(map(hider, cols)).collect::<Vec<_>>()
    };
    let maps: Vec<_> = hiders.iter().zip(1..).map(titled).collect();
    let width = (2 * cols).max(16);
    let mut lines = Vec::new();
    for row in maps.chunks((MAPS_WIDTH + MAP_GAP.len()) / (width + MAP_GAP.len())) {
        lines.extend((!lines.is_empty()).then(String::new));
        let line = |line: usize| row.iter().map(|map| fitted(&map[line], width)).collect::<Vec<_>>().join(MAP_GAP);
        lines.extend((0..row[0].len()).map(|index| line(index).trim_end().to_owned()));
    }
    lines
}

/// The text, cut or padded to just this width in a terminal.
fn fitted(text: &str, width: usize) -> String {
    let text = narrowed(text, width);
    let padding = width.saturating_sub(text.width());
    text + &" ".repeat(padding)
}

/// A line for each row of the sea, with two characters a cell so that it comes out square.
pub(in crate::views::report) fn map(hider: &HiderStanding, cols: usize) -> Vec<String> {
    let most = hider.ship_cells.iter().copied().max().unwrap_or(0).max(1);
    let shade = |&count: &u64| match (count * (SHADES.len() as u64 - 1)).div_ceil(most) as usize {
        0 => [SHADES[0], ' '],
        level => [SHADES[level]; 2],
    };
    hider.ship_cells.chunks(cols).map(|row| row.iter().flat_map(shade).collect()).collect()
}
