//! Creating and opening a results file, and its format.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::{Header, Manifest, Results, damaged, failure, not_results};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::input::Document;
use crate::os::files;
use crate::plan::{GameId, Plan};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Ring");

/// Raise this when the schema, a packed column, the plan's numbering or a seed's derivation changes. Every older
/// version must still open: migrate it here, and keep a file of it among the tests' fixtures.
const FORMAT: i32 = 1;

const SCHEMA: &str = "
    CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE games (id INTEGER PRIMARY KEY, seats BLOB NOT NULL, fault TEXT, play BLOB NOT NULL);
    CREATE INDEX faults ON games (id) WHERE fault IS NOT NULL;";

impl Results {
    /// Opens a results file for reading. A run may be writing it meanwhile.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(path.as_ref(), false)
    }

    /// Opens a results file to add games, unless another run has.
    pub(crate) fn open_to_write(path: &Path) -> Result<Self> {
        Self::load(path, true)
    }

    /// Refuses at once a path at which [`Results::create`] would refuse.
    pub(crate) fn check_vacant(path: &Path) -> Result<()> {
        if path.symlink_metadata().is_ok() { Err(occupied(path)) } else { Ok(()) }
    }

    /// Starts a new file, and its folder if need be. With no path, the results vanish when they are dropped.
    pub(crate) fn create(path: Option<&Path>, header: Header) -> Result<Self> {
        let lock = path.map(create_locked).transpose()?;
        let created = connect(path).and_then(|connection| {
            let cutoffs = header.no_cutoffs();
            let mut results =
                Self { connection, _lock: lock, path: path.map(Into::into), header, cutoffs, played_penalty: None };
            let start =
                format!("BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; {SCHEMA}");
            results.connection.execute_batch(&start).map_err(|error| results.failure(error))?;
            results.set("config", &results.header.config.to_toml())?;
            results.save_manifest()?;
            results.commit()?;
            Ok(results)
        });
        created.inspect_err(|_| _ = path.map(Self::discard))
    }

    /// Removes a closed file that this process made, and the journal that a failed write leaves.
    pub(super) fn discard(path: &Path) {
        let mut journal = path.as_os_str().to_owned();
        journal.push("-journal");
        let _ = fs::remove_file(path);
        let _ = fs::remove_file(journal);
    }

    fn load(path: &Path, to_write: bool) -> Result<Self> {
        let unreadable = |error| Error::unreadable(path, &error);
        if !fs::metadata(path).map_err(unreadable)?.is_file() {
            return Err(not_results(Some(path)));
        }
        let lock = to_write.then(|| locked(File::open(path).map_err(unreadable)?, path)).transpose()?;
        let connection = connect(Some(path))?;
        let failed = |error| failure(Some(path), error);
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).map_err(failed);
        if !to_write {
            // A reader passes over each page once, and a merge has many open.
            connection.pragma_update(None, "cache_size", 16).map_err(failed)?;
        }
        if pragma("application_id")? != APPLICATION_ID {
            return Err(not_results(Some(path)));
        }
        let format = pragma("user_version")?;
        if format > FORMAT {
            let cause =
                format!("it is in format {format}, from a newer Ringside, and this one reads up to format {FORMAT}");
            return Err(Error::at(path.display(), cause + "; upgrade Ringside to open it"));
        }
        let get = |key: &str| {
            connection
                .query_row("SELECT value FROM run WHERE key = ?", [key], |row| row.get::<_, String>(0))
                .optional()
                .map_err(failed)
        };
        let header = read_header(path, get("config")?.unwrap_or_default(), &get("manifest")?.unwrap_or_default())?;
        let mut cutoffs = header.no_cutoffs();
        if let Some(stop) = get("stop")? {
            cutoffs.stop_at(&header.plan, GameId(stop.parse().map_err(|error| damaged(Some(path), error))?));
        }
        let mut results =
            Self { connection, _lock: lock, path: Some(path.into()), header, cutoffs, played_penalty: None };
        if results.header.config.limits.max_faults.is_some() {
            let faults = results
                .faults()
                .map(|record| record.map(|record| (record.spec.id, record.fault.map(|fault| fault.seat))));
            let faults: Vec<_> = faults.collect::<Result<_>>()?;
            results
                .cutoffs
                .add_faults(&results.header.plan, faults.into_iter().filter_map(|(id, seat)| Some((id, seat?))));
        }
        Ok(results)
    }
}

fn read_header(path: &Path, config: String, manifest: &str) -> Result<Header> {
    let manifest: Manifest = serde_json::from_str(manifest).map_err(|error| damaged(Some(path), error))?;
    let config = Config::parse(&Document::generated(path.display(), config), "")?;
    if config.seed.is_none() || config.players.len() != manifest.builds.len() {
        return Err(damaged(Some(path), "its config is incomplete"));
    }
    Ok(Header { plan: Plan::new(&config, manifest.rounds)?, config, manifest })
}

/// The default rollback journal keeps the results in one file, which can be copied or read from a read-only folder.
/// A reader may have to roll back the last commit of a killed run, so it too asks to write, and SQLite settles for less.
fn connect(path: Option<&Path>) -> Result<Connection> {
    // An absolute path cannot be mistaken for a URI or for ":memory:". An empty one is a temporary database.
    let absolute =
        path.map(|path| std::path::absolute(path).map_err(|error| Error::unreadable(path, &error))).transpose()?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connected = Connection::open_with_flags(absolute.unwrap_or_default(), flags).and_then(|connection| {
        connection.busy_timeout(Duration::from_secs(60))?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA trusted_schema = OFF")?;
        Ok(connection)
    });
    connected.map_err(|error| failure(path, error))
}

fn create_locked(path: &Path) -> Result<File> {
    let refused = |error| Error::at(path.display(), format_args!("cannot create it: {error}; choose another --out"));
    path.parent().map(fs::create_dir_all).transpose().map_err(refused)?;
    match File::create_new(path) {
        Ok(file) => locked(file, path),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(occupied(path)),
        Err(error) => Err(refused(error)),
    }
}

fn locked(file: File, path: &Path) -> Result<File> {
    if !files::try_lock(&file) {
        return Err(Error::at(path.display(), "another run is writing it; wait for that run, or stop it"));
    }
    Ok(file)
}

fn occupied(path: &Path) -> Error {
    Error::at(
        path.display(),
        "it exists already, and results are never overwritten; choose another --out, or `ringside resume` it",
    )
}
