//! Which of an entry's strategies join as players, and which as hiders. One entry may bring both.

use super::builder::RosterBuilder;
use super::entries::Entry;
use super::libraries::LibraryCache;
use crate::config::Config;
use crate::error::Result;
use crate::games::Game;
use crate::words::quoted_list;

/// An entry's hider cannot join unasked, since the only hider of a contest decides all of its boards.
const HOW_TO_ADMIT: &str = "to let entries hide, add a [[hider]], or `hider = []` at the top of the config";

pub(super) struct Roles<'a> {
    pub config: &'a Config,
    pub libraries: &'a LibraryCache,
}

impl Roles<'_> {
    /// Adds each entry's players. One that only hides has none, and is rejected if the tournament has no hiders.
    pub fn add_players(&self, entries: &[Entry], players: &mut RosterBuilder) -> Result<()> {
        for entry in entries {
            if !self.only_hides(entry) {
                players.add_entry(entry)?;
            } else if self.config.hiders.is_none() {
                players.reject(entry, format!("it only hides, and this tournament has no hiders; {HOW_TO_ADMIT}"));
            }
        }
        Ok(())
    }

    pub fn add_hiders(&self, entries: &[Entry], hiders: &mut RosterBuilder) -> Result<()> {
        entries.iter().filter(|entry| self.hides(entry)).try_for_each(|entry| hiders.add_entry(entry))
    }

    /// Names the entries that play without their hiders, if there are any.
    pub fn unused_hiders_warning(&self, entries: &[Entry]) -> Option<String> {
        let has_both = |entry: &&Entry| self.hides(entry) && self.has_strategy(entry, self.config.game);
        let names: Vec<_> = entries.iter().filter(has_both).map(|entry| &entry.name).collect();
        (self.config.hiders.is_none() && !names.is_empty())
            .then(|| format!("the hiders of {} do not play; {HOW_TO_ADMIT}", quoted_list(&names, "and")))
    }

    pub fn only_hides(&self, entry: &Entry) -> bool {
        self.hides(entry) && !self.has_strategy(entry, self.config.game)
    }

    fn hides(&self, entry: &Entry) -> bool {
        self.config.game.hiding.is_some_and(|hiding| self.has_strategy(entry, hiding))
    }

    fn has_strategy(&self, entry: &Entry, game: &Game) -> bool {
        let library = self.libraries.get(&entry.player.program.value, self.config.limits.isolation);
        library.is_ok_and(|library| library.strategies.iter().any(|info| info.game == game.name))
    }
}
