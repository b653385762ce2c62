//! Format 2's record of which games a file holds. It tells a game that has vanished from one that was never played.

use std::collections::BTreeMap;
use std::ops::Range;

use roaring::RoaringBitmap;
use rusqlite::{Row, TransactionState, params};

use super::Results;
use super::damage::unless_damaged;
use super::encoding::bitmap_bytes;
use super::schema::RowKind;
use crate::error::Result;
use crate::plan::GameId;

/// List number `n` covers this many ids, from `n` times as many on.
pub(super) const IDS_PER_LIST: u64 = 1 << 16;
/// A writer holds no more changed lists than this in memory.
const MAX_UNSAVED: usize = 64;

#[derive(Clone, Default)]
pub(super) struct GameList {
    pub stored: RoaringBitmap,
    pub forfeited: RoaringBitmap,
}

impl GameList {
    fn decode(row: &Row, number: u64) -> Option<Self> {
        let row = RowKind::GameList.read::<2>(row).filter(|row| row.id == number)?;
        let bitmap = |column: usize| RoaringBitmap::deserialize_from(row.columns[column]?).ok();
        Some(Self { stored: bitmap(0)?, forfeited: bitmap(1)? })
    }
}

/// What the open transaction has done to the lists. It means nothing once SQLite has rolled that back.
#[derive(Default)]
pub(super) struct ListChanges {
    /// How many lists the file holds within the transaction.
    saved_count: u64,
    unsaved: BTreeMap<u64, GameList>,
}

impl ListChanges {
    pub fn none(saved_count: u64) -> Self {
        Self { saved_count, unsaved: BTreeMap::new() }
    }
}

/// The ids that list `number` covers.
pub(super) fn ids_of_list(number: u64) -> Range<u64> {
    number * IDS_PER_LIST..(number + 1) * IDS_PER_LIST
}

impl Results {
    /// How many lists there are. None is left out, so every list with a lower number must be found.
    pub(super) fn game_list_count(&self) -> u64 {
        let Some(changes) = self.list_changes() else { return self.committed_lists };
        let last_unsaved = changes.unsaved.keys().next_back();
        changes.saved_count.max(last_unsaved.map_or(0, |last| last + 1))
    }

    /// Reads a list, which is `None` if it is damaged.
    pub(super) fn game_list(&self, number: u64) -> Result<Option<GameList>> {
        let changes = self.list_changes();
        if let Some(list) = changes.and_then(|changes| changes.unsaved.get(&number)) {
            return Ok(Some(list.clone()));
        }
        if number >= changes.map_or(self.committed_lists, |changes| changes.saved_count) {
            return Ok(Some(GameList::default()));
        }
        let select = self.connection.prepare_cached("SELECT * FROM game_lists WHERE rowid = ?");
        let list =
            select.and_then(|mut select| select.query_row([number as i64], |row| Ok(GameList::decode(row, number))));
        Ok(unless_damaged(list).map_err(|error| self.failure(error))?.flatten())
    }

    pub(super) fn sound_game_list(&self, number: u64) -> Result<GameList> {
        self.game_list(number)?.ok_or_else(|| self.damaged_in_part("a list of its games is unreadable"))
    }

    /// The list that covers a game, to be changed within the transaction that the caller has begun.
    pub(super) fn list_to_change(&mut self, id: GameId) -> Result<&mut GameList> {
        let number = id.0 / IDS_PER_LIST;
        if !self.list_changes.unsaved.contains_key(&number) {
            if self.list_changes.unsaved.len() >= MAX_UNSAVED {
                self.save_game_lists()?;
            }
            let list = self.sound_game_list(number)?;
            self.list_changes.unsaved.insert(number, list);
        }
        Ok(self.list_changes.unsaved.entry(number).or_default())
    }

    pub(super) fn save_game_lists(&mut self) -> Result<()> {
        let count = self.game_list_count();
        for number in self.list_changes.saved_count..count {
            self.save_game_list(number, GameList::default())?;
        }
        for (&number, list) in &self.list_changes.unsaved {
            self.save_game_list(number, list.clone())?;
        }
        if count > self.list_changes.saved_count {
            self.save_state()?;
        }
        self.list_changes = ListChanges::none(count);
        Ok(())
    }

    fn save_game_list(&self, number: u64, list: GameList) -> Result<()> {
        let stored = bitmap_bytes(list.stored);
        let forfeited = bitmap_bytes(list.forfeited);
        let checksum = RowKind::GameList.checksum(number, &[Some(&stored), Some(&forfeited)]);
        let insert = "INSERT OR REPLACE INTO game_lists (id, checksum, stored, forfeited) VALUES (?, ?, ?, ?)";
        let inserted = self.connection.execute(insert, params![number as i64, checksum, stored, forfeited]);
        inserted.map(drop).map_err(|error| self.failure(error))
    }

    fn list_changes(&self) -> Option<&ListChanges> {
        let is_writing = matches!(self.connection.transaction_state(None::<&str>), Ok(TransactionState::Write));
        is_writing.then_some(&self.list_changes)
    }
}
