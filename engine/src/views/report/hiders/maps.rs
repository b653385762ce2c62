//! Where each hider puts its ships, drawn in text.

use unicode_width::UnicodeWidthStr;

use crate::analysis::HiderStanding;
use crate::results::Header;
use crate::views::report::labels::narrowed;
use crate::words::printable;

/// The maps of one row fit into so many columns.
const MAPS_WIDTH: usize = 96;

/// A map takes at least so many columns, to leave room for its title.
const LEAST_MAP_WIDTH: usize = 16;

const MAP_GAP: &str = "    ";

/// The first shade is for a cell that never holds a ship, and the last for a map's busiest.
const SHADES: [char; 5] = ['·', '░', '▒', '▓', '█'];

/// The maps side by side, each under its hider's rank. `hiders` are the first in rank.
pub(super) fn maps(header: &Header, hiders: &[&HiderStanding]) -> Vec<String> {
    let cols = header.config.rules.sizes()[0].cols;
    let titled = |(hider, rank): (&&HiderStanding, u32)| {
        let title = printable(&format!("{rank} {}", hider.name)).into_owned();
        [title].into_iter().chain(map(hider, cols)).collect::<Vec<_>>()
    };
    let maps: Vec<_> = hiders.iter().zip(1..).map(titled).collect();
    let width = (2 * cols).max(LEAST_MAP_WIDTH);
    let maps_per_row = (MAPS_WIDTH + MAP_GAP.len()) / (width + MAP_GAP.len());
    let mut lines = Vec::new();
    for row in maps.chunks(maps_per_row) {
        if !lines.is_empty() {
            lines.push(String::new());
        }
        for index in 0..row[0].len() {
            let parts: Vec<_> = row.iter().map(|map| fitted(&map[index], width)).collect();
            lines.push(parts.join(MAP_GAP).trim_end().to_owned());
        }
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
    let darkest = SHADES.len() as u64 - 1;
    let shade = |&count: &u64| match (count * darkest).div_ceil(most) as usize {
        0 => [SHADES[0], ' '],
        level => [SHADES[level]; 2],
    };
    hider.ship_cells.chunks(cols).map(|row| row.iter().flat_map(shade).collect()).collect()
}
