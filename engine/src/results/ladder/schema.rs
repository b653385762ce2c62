//! The tables of a ladder's database.
//!
//! Every later release must open it. It can grow by a table, by a column with a default, and by a field with a serde
//! default in its JSON. Anything else needs a new format, and a migration from this one.

use super::{DATABASE, LadderStore, no_ladder};
use crate::error::{Error, Result};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Rung");
const FORMAT: i32 = 1;

/// With a write-ahead log, no reader waits for a writer. Each commit waits for the disk.
pub(super) const SETTINGS: &str = "PRAGMA synchronous = FULL; PRAGMA trusted_schema = OFF;
    PRAGMA journal_size_limit = 16777216; PRAGMA wal_autocheckpoint = 4000";

/// `games` has the columns of a results file's. A game's id is its pairing's, times 2^32, plus its index in the pairing.
/// A player has either a `version`, or the `identity` of a player that the config lists.
const TABLES: &str = "
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE tokens (entrant TEXT PRIMARY KEY, hash BLOB NOT NULL);
    CREATE TABLE versions (id INTEGER PRIMARY KEY, entrant TEXT NOT NULL, number INTEGER NOT NULL,
        received INTEGER NOT NULL, source TEXT NOT NULL, file TEXT NOT NULL, stored TEXT NOT NULL, state TEXT NOT NULL,
        findings TEXT NOT NULL, UNIQUE (entrant, number));
    CREATE INDEX versions_by_state ON versions (state, entrant);
    CREATE TABLE players (id INTEGER PRIMARY KEY, version INTEGER, identity TEXT UNIQUE, details TEXT,
        notices TEXT NOT NULL DEFAULT '[]');
    CREATE INDEX players_by_version ON players (version);
    CREATE TABLE pairings (id INTEGER PRIMARY KEY, series INTEGER NOT NULL, later INTEGER NOT NULL,
        earlier INTEGER NOT NULL, stored BLOB NOT NULL, forfeited BLOB NOT NULL, spent_ns INTEGER NOT NULL,
        UNIQUE (series, later, earlier));
    CREATE TABLE games (id INTEGER PRIMARY KEY, checksum INTEGER, seats BLOB, fault TEXT, play BLOB, output BLOB);
    CREATE TABLE ranks (name TEXT NOT NULL, time INTEGER NOT NULL, version INTEGER, rank INTEGER NOT NULL,
        points REAL NOT NULL, PRIMARY KEY (name, time)) WITHOUT ROWID;";

impl LadderStore {
    /// Makes the tables if the database has none, as it also may after a first start that was killed.
    pub(super) fn create_tables(&self) -> Result<()> {
        let has_tables = !self.rows("SELECT 1 FROM sqlite_schema LIMIT 1", [], |_| Ok(()))?.is_empty();
        if has_tables {
            return Ok(());
        }
        self.checked(self.connection.pragma_update(None, "journal_mode", "WAL"))?;
        let statements = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; {TABLES}");
        self.write(|| self.checked(self.connection.execute_batch(&statements)))
    }

    pub(super) fn check_format(&self) -> Result<()> {
        let pragma = |name| self.checked(self.connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0)));
        if pragma("application_id")? != APPLICATION_ID {
            return Err(no_ladder(&self.folder));
        }
        let format = pragma("user_version")?;
        if format > FORMAT {
            let cause = format!("it is in format {format}, from a newer Ringside, and this one reads up to {FORMAT}");
            return Err(Error::at(self.folder.join(DATABASE).display(), cause + "; upgrade Ringside to open it"));
        }
        Ok(())
    }
}
