//! The players as the page knows them: by their place in the standings.

use super::budget::clipped;
use crate::analysis::{Standing, Summary};
use crate::plan::PlayerId;
use crate::results::Header;

/// The most players in the crosstable.
const MOST_IN_CROSSTABLE: usize = 50;

const NAME_LETTERS: usize = 80;

pub(super) struct Ranking<'a> {
    pub header: &'a Header,
    pub summary: &'a Summary,
    /// Each player's place, in the order of the config.
    places: Vec<usize>,
}

impl<'a> Ranking<'a> {
    pub fn new(header: &'a Header, summary: &'a Summary) -> Self {
        let mut places = vec![0; summary.standings.len()];
        summary.standings.iter().enumerate().for_each(|(place, row)| places[row.id.index()] = place);
        Self { header, summary, places }
    }

    /// The player's place in the standings, counted from 0.
    pub fn place(&self, player: PlayerId) -> usize {
        self.places[player.index()]
    }

    pub fn rows(&self) -> &'a [Standing] {
        &self.summary.standings
    }

    /// The best ranked players that have games which count.
    pub fn leaders(&self, most: usize) -> &'a [Standing] {
        &self.rows()[..self.rows().iter().take(most).take_while(|row| row.games() > 0).count()]
    }

    /// The players of the crosstable.
    pub fn in_crosstable(&self) -> &'a [Standing] {
        self.leaders(MOST_IN_CROSSTABLE)
    }
}

pub(super) fn short_name(name: &str) -> String {
    clipped(name, NAME_LETTERS)
}
