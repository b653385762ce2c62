//! The players as the page knows them: by their place in the standings.

use super::budget::clipped;
use crate::analysis::{Standing, Summary};
use crate::plan::PlayerId;
use crate::results::Header;
use crate::views::report::places::Places;

/// The most players in the crosstable.
const MOST_IN_CROSSTABLE: usize = 50;

const NAME_LETTERS: usize = 80;

pub(super) struct Ranking<'a> {
    pub header: &'a Header,
    pub summary: &'a Summary,
    places: Places,
}

impl<'a> Ranking<'a> {
    pub fn new(header: &'a Header, summary: &'a Summary) -> Self {
        Self { header, summary, places: Places::new(summary) }
    }

    /// The player's place in the standings, counted from 0.
    pub fn place(&self, player: PlayerId) -> usize {
        self.places.of(player)
    }

    pub fn rows(&self) -> &'a [Standing] {
        &self.summary.standings
    }

    /// The best ranked players that have games which count.
    pub fn leaders(&self, most: usize) -> &'a [Standing] {
        let count = self.rows().iter().take(most).take_while(|row| row.games() > 0).count();
        &self.rows()[..count]
    }

    /// The players of the crosstable.
    pub fn in_crosstable(&self) -> &'a [Standing] {
        self.leaders(MOST_IN_CROSSTABLE)
    }
}

pub(super) fn short_name(name: &str) -> String {
    clipped(name, NAME_LETTERS)
}
