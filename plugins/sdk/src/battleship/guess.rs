//! Works out a boards file's rules from its boards, since a player reads its `data` before it is told any rules.

use std::collections::{BTreeMap, BTreeSet};

use super::Rules;
use super::boards_file::{marks, parse_board};
use crate::text;

/// The guess is made from this many boards at the start of the file.
const SAMPLE_BOARDS: usize = 100;

/// Each ship's letter and length.
type Fleet = Vec<(char, usize)>;

/// The rules under which the largest share of a boards file's first boards are legal, or none if no sea fits.
///
/// Usually one shape of sea is left, with diagonals and, if no ship lies on one, also without. Only
/// [`read_boards`](super::read_boards) tells whether the whole file is legal under them.
///
/// ```
/// use ringside_sdk::battleship::{Rules, guess_rules};
///
/// assert_eq!(guess_rules(b"A..\n.A.\n..A\n"), [Rules::new(3, 3, true, &[('A', 3)]).unwrap()]);
/// ```
pub fn guess_rules(file: &[u8]) -> Vec<Rules> {
    let rows = text::rows(file).map_while(Result::ok).take(SAMPLE_BOARDS * Rules::MAX_SIDE);
    let rows: Vec<_> = rows.map(|(_, row)| marks(&row).to_ascii_uppercase()).collect();
    let mut by_percent_legal = BTreeMap::<usize, Vec<Rules>>::new();
    for cell_count in possible_cell_counts(&rows) {
        let boards = join_grids(&rows, cell_count);
        let whole_boards = || boards.iter().filter(|board| board.len() == cell_count);
        let fleet = commonest(whole_boards().map(|board| fleet_of(board)).collect());
        // The letter W may be a ship or water, so the fleet is also tried without it.
        let fleet_without_w = commonest(whole_boards().map(|board| fleet_of(&board.replace('W', "."))).collect());
        let fleets = BTreeSet::from([fleet, fleet_without_w]);
        for rules in fleets.iter().flat_map(|fleet| seas_with(cell_count, fleet)) {
            let legal = whole_boards().filter(|board| parse_board(rules, board).is_ok()).count();
            by_percent_legal.entry(100 * legal / boards.len()).or_default().push(rules);
        }
    }
    by_percent_legal.into_values().next_back().unwrap_or_default()
}

/// A short row may be a small board, or one row of a grid of any height.
fn possible_cell_counts(rows: &[String]) -> BTreeSet<usize> {
    let mut counts = BTreeSet::new();
    for width in rows.iter().take(SAMPLE_BOARDS).map(String::len) {
        let most_rows = if width > Rules::MAX_SIDE { 1 } else { Rules::MAX_SIDE };
        counts.extend((1..=most_rows).map(|height| width * height));
    }
    counts
}

/// The first boards, if rows that are narrow enough are taken for the rows of grids of so many cells.
fn join_grids(rows: &[String], cell_count: usize) -> Vec<String> {
    let mut boards = Vec::<String>::new();
    let mut grid_width = None;
    for row in rows {
        let has_enough = boards.len() == SAMPLE_BOARDS;
        match boards.last_mut() {
            Some(grid) if grid_width == Some(row.len()) && grid.len() < cell_count => grid.push_str(row),
            _ if has_enough => break,
            _ => {
                let may_start_grid = row.len() <= Rules::MAX_SIDE && cell_count.is_multiple_of(row.len());
                grid_width = may_start_grid.then_some(row.len());
                boards.push(row.clone());
            }
        }
    }
    boards
}

fn fleet_of(board: &str) -> Fleet {
    let mut lengths = BTreeMap::new();
    for letter in board.chars().filter(char::is_ascii_alphabetic) {
        *lengths.entry(letter).or_default() += 1;
    }
    lengths.into_iter().collect()
}

/// Of fleets that are equally common, this gives the first.
fn commonest(fleets: Vec<Fleet>) -> Fleet {
    let count = |fleet: &&Fleet| fleets.iter().filter(|other| other == fleet).count();
    fleets.iter().rev().max_by_key(count).cloned().unwrap_or_default()
}

/// Every shape of sea that has so many cells, with diagonals and without.
fn seas_with(cell_count: usize, fleet: &Fleet) -> impl Iterator<Item = Rules> {
    let heights = (Rules::MIN_SIDE..=Rules::MAX_SIDE).filter(move |&rows| cell_count.is_multiple_of(rows));
    let both_ways = move |rows| [true, false].map(|diagonal| Rules::new(rows, cell_count / rows, diagonal, fleet));
    heights.flat_map(both_ways).flatten()
}
