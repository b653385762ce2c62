//! Adding games. Nothing reaches the file until `commit`, and a commit is whole or absent.

use rusqlite::params;

use super::{Record, Results};
use crate::error::{Error, Result};
use crate::plan::GameId;

impl Results {
    /// Stores the games that are not stored yet.
    pub(crate) fn add(&mut self, records: &[Record]) -> Result<()> {
        self.begin()?;
        let failed = |error| self.failure(error);
        let mut insert =
            self.connection.prepare_cached("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?)").map_err(failed)?;
        let mut seats = Vec::new();
        let mut faults = Vec::new();
        for record in records {
            record.write_seats(self.header.config.game.kind.seats(), &mut seats);
            let fault = record.fault.as_ref().map(json).transpose()?;
            if insert.execute(params![record.spec.id.0 as i64, seats, fault, record.play.0]).map_err(failed)? > 0 {
                faults.extend(record.fault.as_ref().map(|fault| (record.spec.id, fault.seat)));
            }
        }
        self.cutoffs.add_faults(&self.header.plan, faults);
        Ok(())
    }

    /// Ends the tournament early, before game `stop`.
    pub(crate) fn stop_at(&mut self, stop: GameId) -> Result<()> {
        self.cutoffs.stop_at(&self.header.plan, stop);
        self.set("stop", &stop.0.to_string())
    }

    /// Whether every game before the cutoffs is stored. If so they are final, and the games that were played past them
    /// are dropped.
    pub(crate) fn settle_cutoffs(&mut self) -> Result<bool> {
        if self.count()? < self.planned() {
            return Ok(false);
        }
        self.begin()?;
        let failed = |error| self.failure(error);
        let mut delete = self.connection.prepare("DELETE FROM games WHERE id = ?").map_err(failed)?;
        for record in self.all_games_from(self.cutoffs.earliest()) {
            let spec = record?.spec;
            if self.cutoffs.is_void(&self.header.plan, &spec) {
                delete.execute([spec.id.0 as i64]).map_err(failed)?;
            }
        }
        Ok(true)
    }

    pub(crate) fn save_manifest(&mut self) -> Result<()> {
        self.set("manifest", &json(&self.header.manifest)?)
    }

    pub(crate) fn commit(&mut self) -> Result<()> {
        if self.connection.is_autocommit() { Ok(()) } else { self.execute("COMMIT") }
    }

    pub(super) fn set(&self, key: &str, value: &str) -> Result<()> {
        self.begin()?;
        self.connection
            .execute("INSERT OR REPLACE INTO run VALUES (?, ?)", [key, value])
            .map_err(|error| self.failure(error))?;
        Ok(())
    }

    fn begin(&self) -> Result<()> {
        if self.connection.is_autocommit() { self.execute("BEGIN IMMEDIATE") } else { Ok(()) }
    }

    fn execute(&self, statement: &str) -> Result<()> {
        self.connection.execute_batch(statement).map_err(|error| self.failure(error))
    }
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::Failed(error.to_string()))
}
