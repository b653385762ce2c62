//! Fetching a few games from the file, and checking them.

use std::iter::Peekable;
use std::ops::Range;

use roaring::RoaringBitmap;
use rusqlite::{Row, Rows};

use super::damage::{OnDamage, unless_damaged};
use super::game_lists::{IDS_PER_LIST, ids_of_list};
use super::schema::{FileFormat, RowKind};
use super::{Fault, GameOutput, Play, Record, Results};
use crate::error::Result;
use crate::plan::GameId;

/// Games are fetched about this many bytes at a time, so that a slow reader never holds the file against a run.
const CHUNK_BYTES: usize = 1 << 18;
/// One damaged id can make SQLite's search land anywhere earlier on its page, and no page has more rows than this.
const MAX_ROWS_SEARCHED: usize = 512;
/// A search gives up after so many damaged rows, so that a file that is all damaged is still read quickly.
const MAX_DAMAGED_ROWS_SEARCHED: usize = 4;

const LOST_HIDINGS: &str = "boards that its hiders placed";

/// Which games to read, from some first id on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    All,
    /// Only the game with the first id.
    One,
    Forfeited,
}

impl Results {
    /// Adds the next few games before `end` to `chunk`, and returns the id from which to go on, if there may be more.
    pub(super) fn read_chunk(
        &self,
        selection: Selection,
        first: GameId,
        end: u64,
        chunk: &mut Vec<Record>,
    ) -> Result<Option<GameId>> {
        match (&self.ladder, self.format) {
            (Some(view), _) => view.read_chunk(self, selection, first, chunk),
            (None, FileFormat::One) => self.read_unchecked(selection, first, chunk),
            (None, FileFormat::Two) => self.read_checked(selection, first, end, chunk),
        }
    }

    fn read_checked(
        &self,
        selection: Selection,
        first: GameId,
        end: u64,
        chunk: &mut Vec<Record>,
    ) -> Result<Option<GameId>> {
        let number = first.0 / IDS_PER_LIST;
        if number >= self.game_list_count() {
            return Ok(None);
        }
        // A run may commit at any moment, and the list and its games must be from the same one.
        let transaction = self.connection.is_autocommit().then(|| self.connection.unchecked_transaction());
        let _transaction = transaction.transpose().map_err(|error| self.failure(error))?;
        let end_of_list = if selection == Selection::One { first.0 + 1 } else { ids_of_list(number).end };
        // A run may have gone on to a stage that was not yet paired when the file was opened.
        let end = end.min(end_of_list);
        let listed = match self.game_list(number)? {
            Some(list) if selection == Selection::Forfeited => list.forfeited,
            Some(list) => list.stored,
            None if self.on_damage == OnDamage::Fail => {
                return Err(self.damaged_in_part("a list of its games is unreadable"));
            }
            None => {
                self.damage.borrow_mut().note("a list of its games");
                self.planned_ids(first.0..end)
            }
        };
        let mut wanted = listed.range(first.0 as u32..end as u32).map(|id| GameId(id.into())).peekable();
        self.read_wanted(&mut wanted, chunk)?;
        if selection == Selection::Forfeited {
            chunk.retain(|record| record.fault.is_some());
        }
        Ok((selection != Selection::One).then(|| wanted.next().unwrap_or(GameId(end))))
    }

    /// Those of the ids that are in this file's shard. They are tried in place of a list that is damaged.
    fn planned_ids(&self, ids: Range<u64>) -> RoaringBitmap {
        let plan = &self.header.plan;
        let is_planned = |&id: &u64| {
            let spec = match id.checked_sub(plan.games()) {
                // A hiding is in the same shard as the hunts on its board.
                Some(round) => plan.nth(0, round),
                None => plan.spec(GameId(id)),
            };
            plan.in_shard(&spec, self.header.manifest.shard)
        };
        ids.filter(is_planned).map(|id| id as u32).collect()
    }

    /// Reads on through the table while its rows are the wanted games, and searches afresh whenever one is not.
    fn read_wanted(&self, wanted: &mut Peekable<impl Iterator<Item = GameId>>, chunk: &mut Vec<Record>) -> Result<()> {
        let failed = |error| self.failure(error);
        let query = "SELECT * FROM games WHERE rowid >= ? ORDER BY rowid";
        let mut select = self.connection.prepare_cached(query).map_err(failed)?;
        let mut bytes = 0;
        while bytes < CHUNK_BYTES
            && let Some(id) = wanted.next()
        {
            let mut rows = select.query([id.0 as i64]).map_err(failed)?;
            let mut found = self.search(&mut rows, id, MAX_ROWS_SEARCHED)?;
            if found.is_none() {
                self.skip_damaged_game(id)?;
            }
            while let Some(record) = found.take() {
                bytes += record.byte_count();
                chunk.push(record);
                if bytes < CHUNK_BYTES
                    && let Some(&next) = wanted.peek()
                {
                    found = self.search(&mut rows, next, 1)?;
                    if found.is_some() {
                        wanted.next();
                    }
                }
            }
        }
        Ok(())
    }

    /// The game with this id, if it is sound and among the next `most` rows.
    fn search(&self, rows: &mut Rows, wanted: GameId, most: usize) -> Result<Option<Record>> {
        let mut damaged_rows = 0;
        for _ in 0..most {
            let next = unless_damaged(rows.next()).map_err(|error| self.failure(error))?;
            let Some(row) = next.flatten() else { break };
            match RowKind::Game.read(row) {
                Some(row) if row.id == wanted.0 => return Ok(self.decode(row.id, row.columns)),
                Some(row) if row.id > wanted.0 => break,
                Some(_) => {}
                None if damaged_rows == MAX_DAMAGED_ROWS_SEARCHED => break,
                None => damaged_rows += 1,
            }
        }
        Ok(None)
    }

    fn skip_damaged_game(&self, id: GameId) -> Result<()> {
        let lost = if id.0 < self.header.plan.games() {
            self.damage.borrow_mut().games.insert(id.0 as u32);
            format!("game {}", id.0)
        } else {
            self.damage.borrow_mut().note(LOST_HIDINGS);
            LOST_HIDINGS.into()
        };
        match self.on_damage {
            OnDamage::Skip => Ok(()),
            OnDamage::Fail => Err(self.damaged_in_part(format_args!("it has lost {lost}"))),
        }
    }

    /// Reads from a file of format 1, in which only damage that makes no sense can be noticed.
    fn read_unchecked(&self, selection: Selection, first: GameId, chunk: &mut Vec<Record>) -> Result<Option<GameId>> {
        let failed = |error| self.failure(error);
        let query = match selection {
            Selection::All => "SELECT id, seats, fault, play FROM games WHERE id >= ? ORDER BY id",
            Selection::One => "SELECT id, seats, fault, play FROM games WHERE id = ?",
            Selection::Forfeited => {
                "SELECT id, seats, fault, play FROM games INDEXED BY faults WHERE fault IS NOT NULL AND id >= ? ORDER BY id"
            }
        };
        let mut select = self.connection.prepare_cached(query).map_err(failed)?;
        let mut rows = select.query([first.0 as i64]).map_err(failed)?;
        let mut bytes = 0;
        let mut next = first;
        while bytes < CHUNK_BYTES
            && let Some(row) = rows.next().map_err(failed)?
        {
            let record = self.decode_unchecked(row).ok_or_else(|| self.damaged("a game cannot be read"))?;
            if record.spec.id < next {
                return Err(self.damaged("its games are out of order"));
            }
            next = GameId(record.spec.id.0 + 1);
            bytes += record.byte_count();
            chunk.push(record);
        }
        Ok((next > first).then_some(next))
    }

    fn decode_unchecked(&self, row: &Row) -> Option<Record> {
        let id = row.get_ref(0).ok()?.as_i64().ok()?;
        let column = |index| row.get_ref(index).ok()?.as_bytes_or_null().ok();
        self.decode(id as u64, [column(1)?, column(2)?, column(3)?, None])
    }

    /// The game that a row's columns hold, or `None` if they make no sense.
    pub(super) fn decode(&self, id: u64, [seats, fault, play, output]: [Option<&[u8]>; 4]) -> Option<Record> {
        let plan = &self.header.plan;
        let seat_count = self.header.config.game.kind.seats();
        let spec = (id < plan.games() + plan.hidings()).then(|| plan.spec(GameId(id)))?;
        let (scores, times) = Record::read_seats(seats?, seat_count)?;
        let fault = fault.map(serde_json::from_slice::<Box<Fault>>).transpose().ok()?;
        if fault.as_ref().is_some_and(|fault| fault.seat.index() >= seat_count) {
            return None;
        }
        let output = GameOutput::from_bytes(output.unwrap_or_default(), seat_count)?;
        Some(Record { spec, scores, times, fault, play: Play(play?.to_vec()), output })
    }
}
