//! The connection to a results file, whether it is new or not.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::damage::OnDamage;
use super::game_lists::ListChanges;
use super::hidings::HidingPlan;
use super::lock::WriteLock;
use super::schema::FileFormat;
use super::{Header, Results, failure};
use crate::error::Result;
use crate::input::paths;

pub(super) const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Ring");

/// `secure_delete` wipes the old version of a row, which has a good checksum, so that no bad pointer can lead to it.
pub(super) const SETTINGS: &str = "PRAGMA synchronous = NORMAL; PRAGMA trusted_schema = OFF; PRAGMA secure_delete = ON";

impl Results {
    pub(super) fn new(connection: Connection, lock: Option<WriteLock>, path: Option<&Path>, header: Header) -> Self {
        Self {
            connection,
            lock,
            path: path.map(Into::into),
            rescued_from: None,
            format: FileFormat::NEWEST,
            committed_lists: 0,
            list_changes: ListChanges::default(),
            on_damage: OnDamage::Fail,
            damage: Default::default(),
            ladder: None,
            cutoffs: header.no_cutoffs(),
            hiding: HidingPlan::of(&header),
            is_hiding_run: false,
            header,
            played_penalty: None,
            played_config: None,
        }
    }
}

/// The default rollback journal keeps the results in one file, which can be copied or read from a read-only folder.
/// A reader may have to roll back the last commit of a killed run, so it too asks to write, and SQLite settles for less.
pub(super) fn connect(path: Option<&Path>) -> Result<Connection> {
    // An absolute path cannot be mistaken for a URI or for ":memory:". An empty one is a temporary database.
    let absolute = match path {
        Some(path) => paths::absolute(path)?,
        None => PathBuf::new(),
    };
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let failed = |error| failure(path, error);
    let connection = Connection::open_with_flags(absolute, flags).map_err(failed)?;
    connection.busy_timeout(Duration::from_secs(60)).map_err(failed)?;
    Ok(connection)
}
