//! Adding games. Nothing reaches the file until `commit`, and a commit is whole or absent.

use itertools::Itertools;
use roaring::RoaringBitmap;
use rusqlite::{Statement, ToSql, params};

use super::encoding::json;
use super::game_lists::ListChanges;
use super::schema::{FileFormat, RowKind};
use super::{Record, Results};
use crate::error::Result;
use crate::plan::GameId;

/// A copy holds so many games in memory at a time.
pub(crate) const GAMES_PER_STEP: usize = 256;

impl Results {
    /// Stores games as they are read from other results, and commits them.
    pub(crate) fn copy_in(&mut self, games: impl Iterator<Item = Result<Record>>) -> Result<()> {
        for step in &games.chunks(GAMES_PER_STEP) {
            self.add(&step.collect::<Result<Vec<_>>>()?)?;
        }
        self.commit()
    }

    /// Stores the games that are not stored yet.
    pub(crate) fn add(&mut self, records: &[Record]) -> Result<()> {
        self.begin()?;
        let added = match self.format {
            FileFormat::One => self.add_unchecked(records)?,
            FileFormat::Two => self.add_checked(records)?,
        };
        let faults = added.into_iter().filter_map(Record::forfeit);
        self.cutoffs.add_faults(&self.header.plan, faults);
        Ok(())
    }

    /// Adds to a file of format 2, and returns the games that were new.
    pub(super) fn add_checked<'a>(&mut self, records: &'a [Record]) -> Result<Vec<&'a Record>> {
        let added = self.list_and_insert(records);
        if added.is_err() {
            // A later commit must not store a list that names games which are not there.
            let _ = self.execute("ROLLBACK");
        }
        added
    }

    fn list_and_insert<'a>(&mut self, records: &'a [Record]) -> Result<Vec<&'a Record>> {
        let mut added = Vec::with_capacity(records.len());
        for record in records {
            let list = self.list_to_change(record.spec.id)?;
            if list.stored.insert(record.spec.id.0 as u32) {
                added.push(record);
                if record.fault.is_some() {
                    list.forfeited.insert(record.spec.id.0 as u32);
                }
            }
        }
        self.insert_checked(&added)?;
        Ok(added)
    }

    fn insert_checked(&self, records: &[&Record]) -> Result<()> {
        let failed = |error| self.failure(error);
        let query = if self.header.manifest.keeps_output {
            "INSERT OR REPLACE INTO games (id, checksum, seats, fault, play, output) VALUES (?, ?, ?, ?, ?, ?)"
        } else {
            "INSERT OR REPLACE INTO games (id, checksum, seats, fault, play) VALUES (?, ?, ?, ?, ?)"
        };
        let mut insert = self.connection.prepare_cached(query).map_err(failed)?;
        let seats = self.header.config.game.kind.seats();
        let mut buffer = Vec::new();
        for record in records {
            insert_game(&mut insert, record.spec.id.0, record, seats, &mut buffer).map_err(failed)?;
        }
        Ok(())
    }

    /// Adds to a file of format 1, and returns the games that were new.
    fn add_unchecked<'a>(&self, records: &'a [Record]) -> Result<Vec<&'a Record>> {
        let failed = |error| self.failure(error);
        let mut insert =
            self.connection.prepare_cached("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?)").map_err(failed)?;
        let mut seats = Vec::new();
        let mut added = Vec::new();
        for record in records {
            record.write_seats(self.header.config.game.kind.seats(), &mut seats);
            let fault = record.fault.as_ref().map(json).transpose()?;
            if insert.execute(params![record.spec.id.0 as i64, seats, fault, record.play.0]).map_err(failed)? > 0 {
                added.push(record);
            }
        }
        Ok(added)
    }

    /// Ends the tournament early, before game `stop`.
    pub(crate) fn stop_at(&mut self, stop: GameId) -> Result<()> {
        self.begin()?;
        self.cutoffs.stop_at(&self.header.plan, stop);
        self.save_state()
    }

    /// Whether every game before the cutoffs is stored. If so they are final, and the games that were played past them
    /// are dropped.
    pub(crate) fn settle_cutoffs(&mut self) -> Result<bool> {
        if self.count()? < self.header.plan.count_paired(&self.cutoffs, self.header.manifest.shard) {
            return Ok(false);
        }
        self.begin()?;
        let mut void = RoaringBitmap::new();
        for record in self.all_games_from(self.cutoffs.earliest()) {
            let spec = record?.spec;
            if self.cutoffs.is_void(&self.header.plan, &spec) {
                void.insert(spec.id.0 as u32);
            }
        }
        void.iter().try_for_each(|id| self.remove(id))?;
        Ok(true)
    }

    fn remove(&mut self, id: u32) -> Result<()> {
        if self.format == FileFormat::Two {
            let list = self.list_to_change(GameId(id.into()))?;
            list.stored.remove(id);
            list.forfeited.remove(id);
        }
        let delete = self.connection.prepare_cached("DELETE FROM games WHERE id = ?");
        delete.and_then(|mut delete| delete.execute([id])).map(drop).map_err(|error| self.failure(error))
    }

    pub(crate) fn commit(&mut self) -> Result<()> {
        self.rescue_if_taken_away()?;
        if self.connection.is_autocommit() {
            return Ok(());
        }
        self.save_game_lists()?;
        let lists = self.game_list_count();
        let committed = self.execute("COMMIT");
        if committed.is_ok() {
            self.committed_lists = lists;
        }
        if let Some(lock) = &mut self.lock {
            lock.note_commit(committed.is_ok());
        }
        // A commit waits for the disk, and fails if the file's folder is deleted meanwhile.
        if self.rescue_if_taken_away()? { Ok(()) } else { committed }
    }

    /// Begins a transaction, unless one is open.
    pub(super) fn begin(&mut self) -> Result<()> {
        if self.connection.is_autocommit() {
            self.rescue_if_taken_away()?;
            self.execute("BEGIN IMMEDIATE")?;
            self.list_changes = ListChanges::none(self.committed_lists);
        }
        Ok(())
    }

    pub(super) fn execute(&self, statements: &str) -> Result<()> {
        self.connection.execute_batch(statements).map_err(|error| self.failure(error))
    }
}

/// Runs a statement that inserts a game's id, checksum, seats, fault and play, and its output if it has a sixth value.
pub(super) fn insert_game(
    insert: &mut Statement,
    id: u64,
    record: &Record,
    seats: usize,
    buffer: &mut Vec<u8>,
) -> rusqlite::Result<()> {
    let count = insert.parameter_count();
    record.write_seats(seats, buffer);
    let fault = record.fault.as_ref().map(serde_json::to_string).transpose();
    let fault = fault.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    let takes_output = count == 6;
    let output = Some(record.output.bytes()).filter(|bytes| takes_output && !bytes.is_empty());
    let columns = [Some(&buffer[..]), fault.as_deref().map(str::as_bytes), Some(&record.play.0[..]), output];
    let checksum = RowKind::Game.checksum(id, &columns);
    let values: [&dyn ToSql; 6] = [&(id as i64), &checksum, buffer, &fault, &record.play.0, &output];
    insert.execute(&values[..count]).map(drop)
}
