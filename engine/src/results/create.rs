//! Creating a results file, with nothing overwritten.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::file::{APPLICATION_ID, SETTINGS, connect};
use super::header_parts::HeaderPart;
use super::lock::WriteLock;
use super::schema::{FileFormat, OUTPUT_COLUMN, SCHEMA};
use super::{Header, Results};
use crate::error::{Error, Result};

impl Results {
    /// Refuses at once a path at which [`Results::create`] would refuse.
    pub(crate) fn check_vacant(path: &Path) -> Result<()> {
        if path.symlink_metadata().is_ok() { Err(occupied(path)) } else { Ok(()) }
    }

    /// Starts a new file, and its folder if need be. With no path, the results vanish when they are dropped.
    pub(crate) fn create(path: Option<&Path>, header: Header) -> Result<Self> {
        let lock = path.map(create_locked).transpose()?;
        let created = Self::start(path, lock, header);
        if created.is_err()
            && let Some(path) = path
        {
            discard(path);
        }
        created
    }

    /// Starts a new file and has `fill` store its games. If that fails, the file is removed again.
    pub(crate) fn create_filled(
        path: &Path,
        header: Header,
        fill: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Self> {
        let mut results = Self::create(Some(path), header)?;
        match fill(&mut results) {
            Ok(()) => Ok(results),
            Err(error) => {
                drop(results);
                discard(path);
                Err(error)
            }
        }
    }

    /// `wanted` if a new file may go there, and otherwise the first such path beside it that `other_name` gives for
    /// 1, 2 and so on.
    pub(crate) fn first_vacant(wanted: &Path, other_name: impl Fn(u64) -> String) -> PathBuf {
        let mut path = wanted.to_owned();
        for attempt in 1.. {
            if Self::check_vacant(&path).is_ok() {
                break;
            }
            path.set_file_name(other_name(attempt));
        }
        path
    }

    fn start(path: Option<&Path>, lock: Option<WriteLock>, header: Header) -> Result<Self> {
        let mut results = Self::new(connect(path)?, lock, path, header);
        results.execute(SETTINGS)?;
        results.begin()?;
        let format = FileFormat::NEWEST as i32;
        let statements = format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {format}; {SCHEMA}");
        results.execute(&statements)?;
        if results.header.manifest.keeps_output {
            results.execute(OUTPUT_COLUMN)?;
        }
        results.save_header_part(HeaderPart::Config, &results.header.config.to_toml())?;
        results.save_manifest()?;
        results.save_state()?;
        results.commit()?;
        Ok(results)
    }
}

/// Removes a closed file that this process made, and the journal that a failed write leaves.
fn discard(path: &Path) {
    let mut journal = path.as_os_str().to_owned();
    journal.push("-journal");
    let _ = fs::remove_file(path);
    let _ = fs::remove_file(journal);
}

fn create_locked(path: &Path) -> Result<WriteLock> {
    let refused = |error| Error::at(path.display(), format_args!("cannot create it: {error}; choose another --out"));
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(refused)?;
    }
    match File::create_new(path) {
        Ok(file) => WriteLock::take(file, path),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(occupied(path)),
        Err(error) => Err(refused(error)),
    }
}

fn occupied(path: &Path) -> Error {
    Error::at(
        path.display(),
        "it exists already, and results are never overwritten; choose another --out, or `ringside resume` it",
    )
}
