//! Whom feedback is for, and how a user names them.

use std::path::Path;

use crate::config::player_name;
use crate::error::Result;
use crate::plan::PlayerId;
use crate::results::{Rejected, Results};
use crate::words::{quoted_list, suggestion};

#[derive(Clone, Copy)]
pub(crate) enum Entrant<'a> {
    Player(PlayerId),
    /// A hider, by its place among the config's hiders.
    Hider(PlayerId),
    Rejected(&'a Rejected),
}

impl<'a> Entrant<'a> {
    /// The players in the order of the config, then the hiders, and then the rejected entries.
    pub fn all(results: &'a Results) -> Vec<Self> {
        let header = &results.header;
        let players = header.players().map(Self::Player);
        let hider_count = header.config.hiders.as_ref().map_or(0, Vec::len) as u16;
        let hiders = (0..hider_count).map(|index| Self::Hider(PlayerId(index)));
        let rejected = header.manifest.rejected.iter().map(Self::Rejected);
        players.chain(hiders).chain(rejected).collect()
    }

    /// Finds a player by its name, or else a hider, or else a rejected entry by its name or its file. Two entries of one
    /// name may be different people's, so they are never joined.
    pub fn find(results: &'a Results, wanted: &str) -> Result<Self, String> {
        if let Ok(id) = results.header.find_player(wanted) {
            return Ok(Self::Player(id));
        }
        if let Ok(hider) = Self::find_hider(results, wanted) {
            return Ok(hider);
        }
        let rejected = &results.header.manifest.rejected;
        let by_file = rejected.iter().find(|entry| entry.file == wanted);
        let by_name: Vec<_> = rejected.iter().filter(|entry| rejected_name(entry) == wanted).collect();
        match (by_file, &by_name[..]) {
            (Some(entry), _) | (None, &[entry]) => Ok(Self::Rejected(entry)),
            (None, []) => {
                let names: Vec<_> = Self::all(results).iter().map(|entrant| entrant.name(results)).collect();
                Err(format!("no entrant is named {wanted:?}; {}", suggestion(wanted, &names)))
            }
            (None, _) => {
                let files: Vec<_> = by_name.iter().map(|entry| &entry.file).collect();
                Err(format!("several rejected entries are named {wanted:?}; give {}", quoted_list(&files, "or")))
            }
        }
    }

    pub fn find_hider(results: &Results, wanted: &str) -> Result<Self, String> {
        let hiding = results.header.hiding().ok_or("this run has no hiders")?;
        hiding.find_player(wanted).map(Self::Hider)
    }

    pub fn name(self, results: &Results) -> String {
        match self {
            Self::Player(id) => results.header.name(id).into(),
            Self::Hider(id) => results.header.hider_name(id.0.into()).unwrap_or_default().into(),
            Self::Rejected(entry) => rejected_name(entry),
        }
    }
}

/// The name that a rejected entry would have played under, which the first release did not record.
pub(in crate::views::report) fn rejected_name(entry: &Rejected) -> String {
    entry.player.clone().unwrap_or_else(|| player_name(Path::new(&entry.file)))
}
