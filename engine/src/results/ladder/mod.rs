//! A ladder's state folder: one SQLite database, and the files of every version.
//!
//! The database is the only truth. Each thread of the server has its own connection to it, and so has each command that
//! the organiser runs meanwhile. Games are stored by pairing, so that they outlast any change of the field.

mod field;
mod findings;
mod games;
mod history;
mod players;
mod schema;
mod tokens;
mod versions;
mod view;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use field::{Field, FieldMember, LadderSetup, PlayerKey, Series};
pub(crate) use findings::Findings;
pub(crate) use games::PairingGames;
pub(crate) use history::PastRank;
pub(crate) use players::NewPlayer;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use versions::{NewVersion, Source, Version, VersionId, VersionState};
pub(crate) use view::LadderGames;
pub(super) use view::LadderView;

use super::damage::is_caused_by_system;
use super::encoding::json;
use crate::error::{Error, Result};
use crate::os::{file_lock, files};

const DATABASE: &str = "ladder.db";
const LOCK: &str = "lock";
/// Every write is short, so a longer wait means that another program holds the database.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(crate) struct LadderStore {
    connection: Connection,
    folder: PathBuf,
}

/// Keeps any other server out of a state folder for as long as it lives.
pub(crate) struct ServerLock {
    _file: File,
}

impl LadderStore {
    /// Opens a state folder for its one server, and makes it first if it is missing or empty.
    pub fn open_to_serve(folder: &Path) -> Result<(Self, ServerLock)> {
        let refused = |error| Error::at(folder.display(), format_args!("cannot keep a ladder there: {error}"));
        let is_new = !folder.join(DATABASE).exists();
        let is_foreign = |entry: std::fs::DirEntry| entry.file_name() != LOCK && entry.file_name() != "lost+found";
        if is_new && folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_foreign)) {
            let cure = "give --state a new or empty folder";
            return Err(Error::at(folder.display(), format_args!("it holds other files, and no ladder; {cure}")));
        }
        if is_new {
            files::create_private_folder(folder).map_err(refused)?;
        }
        let lock = File::create(folder.join(LOCK)).map_err(refused)?;
        if !file_lock::try_lock(&lock) {
            return Err(Error::at(folder.display(), "another `ringside serve` is using it; stop that one first"));
        }
        let store = Self::connect(folder, OpenFlags::SQLITE_OPEN_CREATE)?;
        store.create_tables()?;
        store.check_format()?;
        store.remove_partial_files();
        Ok((store, ServerLock { _file: lock }))
    }

    /// Opens the state folder of a ladder that has been served at least once. Its server may be running.
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.join(DATABASE).is_file() {
            return Err(no_ladder(folder));
        }
        let store = Self::connect(folder, OpenFlags::empty())?;
        store.check_format()?;
        Ok(store)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A number that grows whenever the field changes.
    pub fn revision(&self) -> Result<u64> {
        Ok(self.setting("revision")?.unwrap_or(0))
    }

    /// A number that changes whenever another connection has written anything.
    pub fn write_count(&self) -> Result<i64> {
        self.checked(self.connection.pragma_query_value(None, "data_version", |row| row.get(0)))
    }

    fn connect(folder: &Path, flags: OpenFlags) -> Result<Self> {
        let folder = folder.canonicalize().map_err(|error| Error::unreadable(folder, &error))?;
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let failed = |error| failure(&folder, error);
        let connection = Connection::open_with_flags(folder.join(DATABASE), flags).map_err(failed)?;
        connection.busy_timeout(LONGEST_WAIT).map_err(failed)?;
        connection.execute_batch(schema::SETTINGS).map_err(failed)?;
        Ok(Self { connection, folder })
    }

    /// Makes changes that are stored whole or not at all, and are on the disk when this returns.
    fn write<T>(&self, changes: impl FnOnce() -> Result<T>) -> Result<T> {
        let transaction = self.checked(Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate))?;
        let value = changes()?;
        self.checked(transaction.commit())?;
        Ok(value)
    }

    /// Makes several queries of one state of the database.
    fn read<T>(&self, queries: impl FnOnce() -> Result<T>) -> Result<T> {
        let _transaction = self.checked(self.connection.unchecked_transaction())?;
        queries()
    }

    fn execute(&self, statement: &str, values: impl rusqlite::Params) -> Result<usize> {
        self.checked(self.connection.prepare_cached(statement).and_then(|mut statement| statement.execute(values)))
    }

    fn rows<T>(
        &self,
        query: &str,
        values: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut query = self.checked(self.connection.prepare_cached(query))?;
        self.checked(query.query_map(values, read).and_then(Iterator::collect))
    }

    fn setting<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.connection.query_row("SELECT value FROM settings WHERE key = ?", [key], |row| json_in(row, 0));
        self.checked(value.optional())
    }

    fn save_setting(&self, key: &str, value: &impl Serialize) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, &json(value)?]).map(drop)
    }

    fn advance_revision(&self) -> Result<()> {
        self.save_setting("revision", &(self.revision()? + 1))
    }

    /// Turns SQLite's error into one that names the database and says what to do.
    fn checked<T>(&self, outcome: rusqlite::Result<T>) -> Result<T> {
        outcome.map_err(|error| failure(&self.folder, error))
    }
}

/// Reads a column that holds JSON.
fn json_in<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, error.into()))
}

fn failure(folder: &Path, error: rusqlite::Error) -> Error {
    if is_caused_by_system(&error) {
        super::failure(Some(&folder.join(DATABASE)), error)
    } else {
        damaged(folder, error)
    }
}

fn damaged(folder: &Path, what: impl std::fmt::Display) -> Error {
    Error::Failed(format!(
        "{}: it is damaged ({what}); restore the folder from a copy",
        folder.join(DATABASE).display()
    ))
}

fn no_ladder(folder: &Path) -> Error {
    Error::at(
        folder.display(),
        "there is no ladder in it; name the --state folder of `ringside serve`, once that has run",
    )
}
