//! Boards, drawn at random or listed in a file.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use ringside_sdk::battleship::{Cell, Placement, Rules, read_boards};

use super::layout;
use super::style::{LayoutStyle, reaches_rim, surroundings};
use crate::error::{Error, Result};
use crate::games::chance::{Chance, Seed};
use crate::games::{Dealer, MAX_GAMES};
use crate::input::{Fingerprint, TextFile, read_error};
use crate::os::files;
use crate::words::thousands;

/// A fleet is refused unless at least one in this many random layouts has no overlap.
const MAX_TRIES: usize = 10_000;

pub(super) struct RandomBoards {
    seed: Seed,
    count: u64,
    /// Each ship's placements.
    choices: Vec<Vec<Placement>>,
    /// The rules are kept here only if ships must keep the cells around them clear.
    apart: Option<Rules>,
}

impl RandomBoards {
    pub fn new(rules: &Rules, seed: Seed, count: u64, styles: &[LayoutStyle], place: &str) -> Result<Self> {
        let needs_rim = styles.contains(&LayoutStyle::Rim);
        let is_allowed = |&placement: &Placement| !needs_rim || reaches_rim(rules, placement);
        let choices_of = |ship| rules.placements(rules.length(ship)).filter(is_allowed).collect();
        let choices = rules.ships().map(choices_of).collect();
        let apart = styles.contains(&LayoutStyle::Apart).then_some(*rules);
        let dealer = Self { seed, count, choices, apart };
        // The trial uses a fixed seed, so that one fleet is accepted or refused whatever the tournament's seed.
        const SUCCESSES: usize = 50;
        let mut chance = Seed(0).deal(0, 0);
        let mut deal = Vec::new();
        let successes = (0..SUCCESSES * MAX_TRIES).filter(|_| dealer.try_layout(&mut chance, &mut deal));
        if successes.take(SUCCESSES).count() < SUCCESSES {
            let cause = format!(
                "the ships are too crowded to draw: the limit is a fleet that lands in 1 of {} random tries",
                thousands(MAX_TRIES as u64)
            );
            let last_cure = if styles.is_empty() { "give `boards` a file" } else { "leave out --style" };
            return Err(Error::at(place, format_args!("{cause}; raise `size`, shorten `ships`, or {last_cure}")));
        }
        Ok(dealer)
    }

    /// Puts each ship anywhere, and tells whether none overlap. Starting afresh at the first overlap is what makes
    /// whole layouts equally likely.
    fn try_layout(&self, chance: &mut Chance, deal: &mut Vec<u32>) -> bool {
        let mut taken = [0u64; (Rules::MAX_SIDE * Rules::MAX_SIDE).div_ceil(64)];
        let bit = |cell: Cell| 1 << (cell.index() % 64);
        deal.resize(self.choices.len(), 0);
        // The longest ships go first, since they are the likeliest to collide.
        self.choices.iter().zip(deal).rev().all(|(choices, word)| {
            let placement = choices[chance.below(choices.len())];
            *word = layout::word(placement);
            if placement.cells().any(|cell| taken[cell.index() / 64] & bit(cell) != 0) {
                return false;
            }
            let take = |cell: Cell| taken[cell.index() / 64] |= bit(cell);
            match &self.apart {
                Some(rules) => placement.cells().flat_map(|cell| surroundings(rules, cell)).flatten().for_each(take),
                None => placement.cells().for_each(take),
            }
            true
        })
    }
}

impl Dealer for RandomBoards {
    fn rounds(&self) -> Option<u64> {
        Some(self.count)
    }

    fn file(&self) -> Option<&Fingerprint> {
        None
    }

    fn deal(&self, _size: usize, round: u64) -> Result<Vec<u32>> {
        let mut chance = self.seed.deal(0, round);
        let mut deal = Vec::new();
        while !self.try_layout(&mut chance, &mut deal) {}
        Ok(deal)
    }
}

/// A checked copy of a boards file, in a temporary file with no name: any board is one read away, memory stays flat,
/// and a change to the original cannot reach the run.
pub(super) struct FileBoards {
    file: Fingerprint,
    copy: File,
    ships: usize,
    count: u64,
}

impl FileBoards {
    pub fn read(rules: &Rules, path: &Path) -> Result<Self> {
        let mut copy = BufWriter::new(tempfile::tempfile().map_err(Error::of_deals_copy)?);
        let mut file = TextFile::open(path)?;
        let mut count = 0;
        for board in read_boards(*rules, &mut file) {
            let board = board.map_err(|error| read_error(path, error))?;
            count += 1;
            if count > MAX_GAMES {
                let cause = format!("a tournament is limited to {} games; split the file", thousands(MAX_GAMES));
                return Err(Error::at(path.display(), cause));
            }
            copy.write_all(bytemuck::cast_slice(&layout::deal(&board))).map_err(Error::of_deals_copy)?;
        }
        if count == 0 {
            return Err(Error::at(path.display(), "there is no board in it; `ringside boards generate` writes some"));
        }
        let copy = copy.into_inner().map_err(|error| Error::of_deals_copy(error.into_error()))?;
        Ok(Self { file: file.finish(path), copy, ships: rules.ships().len(), count })
    }
}

impl Dealer for FileBoards {
    fn rounds(&self) -> Option<u64> {
        Some(self.count)
    }

    fn file(&self) -> Option<&Fingerprint> {
        Some(&self.file)
    }

    fn deal(&self, _size: usize, round: u64) -> Result<Vec<u32>> {
        let mut deal = vec![0u32; self.ships];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut deal);
        files::read_at(&self.copy, bytes, round * bytes.len() as u64).map_err(Error::of_deals_copy)?;
        Ok(deal)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn rules() -> Rules {
        Rules::new(3, 4, true, &[('A', 2), ('B', 3)]).unwrap()
    }

    /// The boards that these lines make, as `boards generate` would write them.
    fn read(lines: &[String]) -> Option<Vec<String>> {
        let rules = rules();
        let text = lines.join("\n");
        read_boards(rules, text.as_bytes())
            .map(|board| Some(layout::write(&rules, &layout::deal(&board.ok()?))))
            .collect()
    }

    /// Whether each ship has its length, and its cells are one step apart in one direction.
    fn is_legal(board: &str) -> bool {
        [('A', 2), ('B', 3)].into_iter().all(|(letter, length)| {
            let cells: Vec<_> = board.match_indices(letter).map(|(at, _)| (at as i32 / 4, at as i32 % 4)).collect();
            let steps: Vec<_> = cells.windows(2).map(|two| (two[1].0 - two[0].0, two[1].1 - two[0].1)).collect();
            let is_one_cell = |(down, right): (i32, i32)| down <= 1 && right.abs() <= 1;
            cells.len() == length && steps.iter().all(|&step| step == steps[0] && is_one_cell(step))
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn a_board_is_taken_just_when_it_is_legal_whether_on_a_line_or_in_a_grid(
            cells in Just("AABBB.......".chars().collect::<Vec<_>>()).prop_shuffle(),
            joint in prop::sample::select(vec!["", " ", ",", "\t"]),
        ) {
            let board: String = cells.iter().collect();
            let expected = is_legal(&board).then(|| vec![board.clone()]);
            let row = |cells: &[char]| cells.iter().map(|c| c.to_lowercase().to_string()).collect::<Vec<_>>().join(joint);
            prop_assert_eq!(&read(&[board]), &expected);
            prop_assert_eq!(&read(&cells.chunks(4).map(row).collect::<Vec<_>>()), &expected);
        }

        #[test]
        fn arbitrary_lines_are_refused_or_hold_only_legal_boards(
            lines in vec(prop_oneof!["[AB.]{4}", "[abAB. ]{0,14}", "[^#`wW~0\\pC-]{0,13}", Just("AA..BBB.....".to_owned())], 0..5),
        ) {
            if let Some(boards) = read(&lines) {
                prop_assert!(boards.iter().all(|board| is_legal(board)));
                let written = lines.concat().to_uppercase().replace(|c: char| !"AB.".contains(c), "");
                prop_assert_eq!(boards.concat(), written);
            }
        }
    }
}
