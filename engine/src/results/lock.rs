//! A writer's hold on its file, and what it does when the file is taken away during a run.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use super::{Results, name};
use crate::error::{Error, Result};
use crate::input::paths;
use crate::os::{file_lock, same_file};

/// The size of SQLite's header, which counts the commits and the pages.
const SQLITE_HEADER_BYTES: u64 = 100;

/// Keeps other runs from writing a file. It cannot keep other programs from deleting it, but can tell that they have.
pub(super) struct WriteLock {
    file: File,
    absolute_path: PathBuf,
    /// How the file began after our last commit, if that is known.
    first_bytes: Option<Vec<u8>>,
}

impl WriteLock {
    /// Locks a file that exists already.
    pub fn open(path: &Path) -> Result<Self> {
        let refused = |error| Error::at(path.display(), format_args!("cannot write it: {error}; work on a copy of it"));
        Self::take(File::options().read(true).write(true).open(path).map_err(refused)?, path)
    }

    /// Locks a file that is open for reading and writing.
    pub fn take(file: File, path: &Path) -> Result<Self> {
        if !file_lock::try_lock(&file) {
            return Err(Error::at(path.display(), "another run is writing it; wait for that run, or stop it"));
        }
        let absolute_path = paths::absolute(path)?;
        Ok(Self { file, absolute_path, first_bytes: None })
    }

    /// Remembers how the file begins after a commit. One that failed may have changed that or not, so it is unknown.
    pub fn note_commit(&mut self, succeeded: bool) {
        self.first_bytes = self.read_first_bytes().filter(|_| succeeded);
    }

    /// Whether the file has been deleted or moved, or another has been given its name. It can still be read.
    fn has_left_its_path(&self) -> bool {
        same_file::has_left(&self.file, &self.absolute_path)
    }

    /// Whether another program has written into the file itself, as `cp` does.
    fn is_overwritten(&self) -> bool {
        self.first_bytes.as_ref().is_some_and(|then| self.read_first_bytes().is_some_and(|now| now != *then))
    }

    fn read_first_bytes(&self) -> Option<Vec<u8>> {
        let mut file = &self.file;
        let mut bytes = Vec::new();
        file.rewind().ok()?;
        file.take(SQLITE_HEADER_BYTES).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

impl Results {
    /// Whether [`Results::path`] leads to the games that have been committed.
    pub(crate) fn is_in_place(&self) -> bool {
        self.lock.as_ref().is_none_or(|lock| !lock.has_left_its_path() && !lock.is_overwritten())
    }

    /// What to tell the user, if the games had to be saved to a new file during the run.
    pub(crate) fn rescue_warning(&self) -> Option<String> {
        let original = self.rescued_from.as_deref()?;
        let what = format!("{} was deleted, moved or replaced during the run", original.display());
        Some(if self.path() == Some(original) {
            format!("{what}, so it has been written again, and no game is lost")
        } else {
            format!("{what}, so its games are now in {}, and none is lost", name(self.path()))
        })
    }

    /// If the file has left its path, copies every game, committed or not, into a new file and goes on with that one.
    /// Returns whether it did.
    pub(super) fn rescue_if_taken_away(&mut self) -> Result<bool> {
        let Some((lock, path)) = self.lock.as_ref().zip(self.path()) else { return Ok(false) };
        let lost = |cause| Error::Failed(format!("{}: {cause}; start the run again", path.display()));
        if lock.is_overwritten() {
            return Err(lost("another program wrote over it during the run, so its games are lost".into()));
        }
        if !lock.has_left_its_path() {
            return Ok(false);
        }
        let copy_near =
            |place: &Path| Self::copy_into_new_file(self.header.clone(), &[self], &vacant_path(place), None);
        let in_temporary_folder = std::env::temp_dir().join(path.file_name().unwrap_or_default());
        let rescued = copy_near(path).or_else(|error| copy_near(&in_temporary_folder).map_err(|_| error));
        let mut rescued = rescued.map_err(|error| {
            lost(format!("it was deleted, moved or replaced during the run, and its games cannot be saved ({error})"))
        })?;
        rescued.rescued_from = self.rescued_from.take().or_else(|| self.path.take());
        *self = rescued;
        Ok(true)
    }
}

/// `spring.db` if there is no such file, and otherwise `spring-rescued.db`, `spring-rescued-2.db` and so on.
fn vacant_path(wanted: &Path) -> PathBuf {
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    Results::first_vacant(wanted, |attempt| match attempt {
        1 => format!("{stem}-rescued.db"),
        _ => format!("{stem}-rescued-{attempt}.db"),
    })
}
