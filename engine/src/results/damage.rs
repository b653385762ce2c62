//! What a reader has found to be damaged, and what to tell the user about it.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::iter;
use std::ops::RangeInclusive;

use itertools::Itertools;
use roaring::RoaringBitmap;
use rusqlite::ErrorCode;

use super::{Results, name};
use crate::error::{Error, Result};
use crate::plan::GameId;
use crate::words::{counted, shell_path};

const MAX_RANGES_NAMED: usize = 20;

/// What a reader does on meeting a game that is damaged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnDamage {
    Fail,
    Skip,
}

#[derive(Default)]
pub(super) struct Damage {
    /// The games that fail their checksums or have vanished.
    pub games: RoaringBitmap,
    /// The other damaged parts, all of which a reader can do without.
    parts: BTreeSet<&'static str>,
}

impl Damage {
    pub fn note(&mut self, part: &'static str) {
        self.parts.insert(part);
    }
}

impl Results {
    /// What has been found to be damaged so far, if anything has. Games are checked only as they are read.
    pub(crate) fn damage(&self) -> Option<String> {
        let damage = self.damage.borrow();
        let plan = &self.header.plan;
        let is_void = |id: u32| self.cutoffs.is_void(plan, &plan.spec(GameId(id.into())));
        let games: RoaringBitmap = damage.games.iter().filter(|&id| !is_void(id)).collect();
        let mut lost: Vec<_> = damage.parts.iter().map(|&part| part.to_owned()).collect();
        match games.len() {
            0 => {}
            1 => lost.push(format!("game {}", ranges(&games))),
            count => lost.push(format!("{} ({})", counted(count, "game"), ranges(&games))),
        }
        (!lost.is_empty()).then(|| lost.join(" and "))
    }

    /// Fails if anything that has been read so far was damaged.
    pub(crate) fn check_sound(&self) -> Result<()> {
        match self.damage() {
            Some(lost) => Err(self.damaged_in_part(format_args!("it has lost {lost}"))),
            None => Ok(()),
        }
    }

    /// The error for damage that leaves the rest of the file usable.
    pub(super) fn damaged_in_part(&self, what: impl Display) -> Error {
        let file = name(self.path());
        let others = if self.header.manifest.shard.is_some() { " OTHER-SHARDS" } else { "" };
        let cure = format!(
            "copy it again from where it was written, or save what is sound and play the rest:\n\
             ringside merge {}{others} --out repaired.db && ringside resume repaired.db",
            shell_path(&file)
        );
        Error::at(file, format_args!("this results file is damaged: {what}; {cure}"))
    }
}

/// Gives `None` in place of an error that the file's bytes caused, and keeps one that the system caused.
pub(super) fn unless_damaged<T>(result: rusqlite::Result<T>) -> rusqlite::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if is_caused_by_system(&error) => Err(error),
        Err(_) => Ok(None),
    }
}

/// Whether an error comes from the disk, the permissions or another program, and not from the file's bytes.
pub(super) fn is_caused_by_system(error: &rusqlite::Error) -> bool {
    use ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, ReadOnly, SystemIoFailure};
    matches!(error.sqlite_error_code(), Some(CannotOpen | DatabaseBusy | DiskFull | ReadOnly | SystemIoFailure))
}

/// Names the ids as in `3, 7-9, 12`. A long list is cut short.
fn ranges(ids: &RoaringBitmap) -> String {
    let mut ids = ids.iter();
    let mut ranges = iter::from_fn(|| ids.next_range()).map(RangeInclusive::into_inner);
    let words = |(start, end)| if start == end { format!("{start}") } else { format!("{start}-{end}") };
    let named = ranges.by_ref().take(MAX_RANGES_NAMED).map(words).join(", ");
    match ranges.last() {
        Some((_, last)) => format!("{named} and more up to {last}"),
        None => named,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_named_as_a_few_ranges() {
        assert_eq!(ranges(&[3, 7, 8, 9, 12].into()), "3, 7-9, 12");
        assert!(ranges(&(0..100).step_by(2).collect()).ends_with("36, 38 and more up to 98"));
    }
}
