//! Every version that an entrant has handed in, with its file and what came of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Findings, LadderStore, json_in};
use crate::error::{Error, Result};
use crate::input::Fingerprint;
use crate::results::encoding::json;

/// Each file lies here, in a folder of its own that is named after its hash.
const FILES: &str = "files";
/// A file is written here, and then moved.
const PARTIAL: &str = "partial";
const COLUMNS: &str = "id, entrant, number, received, json_quote(source), file, stored, json_quote(state), findings";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VersionId(pub(super) i64);

#[derive(Clone, Debug)]
pub(crate) struct Version {
    pub id: VersionId,
    pub entrant: String,
    /// It counts the entrant's versions from 1.
    pub number: u32,
    /// When it came, in seconds since 1970.
    pub received: i64,
    pub source: Source,
    /// The name under which it was uploaded, or its path from the config's folder. It is never opened.
    pub file: String,
    /// The ladder's copy, which is alone in its folder. A folder is kept as a zip.
    pub path: PathBuf,
    pub state: VersionState,
    pub findings: Findings,
}

/// How a version came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Source {
    Upload,
    Enter,
    Submissions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum VersionState {
    Queued,
    /// It passed its check. It plays unless a later one has too.
    Accepted,
    Rejected,
    /// Its entrant was removed.
    Removed,
}

impl Version {
    /// `ada, version 3`, for the organiser.
    pub fn label(&self) -> String {
        format!("{}, version {}", self.entrant, self.number)
    }
}

pub(crate) struct NewVersion<'a> {
    pub entrant: &'a str,
    pub source: Source,
    pub file: &'a str,
    /// One of the engine's own endings, so that nothing which an entrant has written becomes part of a path.
    pub ending: &'static str,
    pub bytes: &'a [u8],
    /// This is set if it is rejected as it comes.
    pub findings: Option<Findings>,
}

impl LadderStore {
    /// Queues a version, which is on the disk when this returns.
    ///
    /// Returns it with whether it is new. What has not changed makes no new version: an upload that repeats the
    /// entrant's latest, as one does after a lost answer, or a file in a folder that is as it was when last taken.
    pub fn add_version(&self, new: &NewVersion) -> Result<(Version, bool)> {
        let hash = Fingerprint::of(new.bytes, Path::new(""))?.sha256;
        let stored = format!("{FILES}/{hash}-{0}/strategy.{0}", new.ending);
        self.keep_file(&self.folder.join(&stored), new.bytes).map_err(|error| {
            // The whole error names a temporary file, so the organiser would be told of it anew at each try.
            let cause = format!("cannot store a version: {}", error.kind());
            Error::Failed(format!("{}: {cause}; make room on the disk", self.folder.display()))
        })?;
        self.write(|| {
            if let Some(same) = self.previous(new)?.filter(|previous| previous.path.ends_with(&stored)) {
                return Ok((same, false));
            }
            let insert = "INSERT INTO versions SELECT NULL, ?1, coalesce(max(number), 0) + 1, unixepoch(), ?2 ->> '$',
                ?3, ?4, ?5, ?6 FROM versions WHERE entrant = ?1";
            let state = if new.findings.is_some() { "rejected" } else { "queued" };
            let findings = json(&new.findings.clone().unwrap_or_default())?;
            self.execute(insert, (new.entrant, json(&new.source)?, new.file, &stored, state, findings))?;
            let id = VersionId(self.connection.last_insert_rowid());
            Ok((self.version(id)?, true))
        })
    }

    /// The version that a new one would only repeat if it had the same bytes.
    fn previous(&self, new: &NewVersion) -> Result<Option<Version>> {
        if new.source == Source::Upload {
            let latest = self.versions("entrant = ? ORDER BY number DESC LIMIT 1", [new.entrant])?.pop();
            return Ok(latest.filter(|latest| matches!(latest.state, VersionState::Queued | VersionState::Accepted)));
        }
        // The folder is left out of the comparison, since the organiser may rename it.
        let has_same_name = |version: &Version| Path::new(&version.file).file_name() == Path::new(new.file).file_name();
        let from_folders = self.versions("entrant = ? AND source != 'upload' ORDER BY number DESC", [new.entrant])?;
        Ok(from_folders.into_iter().find(has_same_name))
    }

    /// The entrant's versions, the latest first.
    pub fn versions_of(&self, entrant: &str, most: u32) -> Result<Vec<Version>> {
        self.versions("entrant = ? ORDER BY number DESC LIMIT ?", (entrant, most))
    }

    pub fn numbered_version(&self, entrant: &str, number: u32) -> Result<Option<Version>> {
        Ok(self.versions("entrant = ? AND number = ?", (entrant, number))?.pop())
    }

    /// Each entrant's latest version, in order of name.
    pub fn latest_versions(&self) -> Result<Vec<Version>> {
        self.versions("id IN (SELECT max(id) FROM versions GROUP BY entrant) ORDER BY entrant", [])
    }

    /// The versions that wait for their check, the oldest first.
    pub fn queued(&self) -> Result<Vec<Version>> {
        self.versions("state = 'queued' ORDER BY id", [])
    }

    /// How many seconds ago each of the entrant's uploads of the last `seconds` came, the oldest first.
    pub fn ages_of_uploads(&self, entrant: &str, seconds: u32) -> Result<Vec<u32>> {
        let query = "SELECT max(unixepoch() - received, 0) AS age FROM versions
            WHERE entrant = ? AND source = 'upload' AND age < ? ORDER BY id";
        self.rows(query, (entrant, seconds), |row| row.get(0))
    }

    /// Whether a version still waits for its verdict. It does not once its entrant is removed.
    pub fn is_queued(&self, version: VersionId) -> Result<bool> {
        Ok(self.version(version)?.state == VersionState::Queued)
    }

    pub fn reject(&self, version: VersionId, findings: &Findings) -> Result<()> {
        self.settle(version, VersionState::Rejected, findings).map(drop)
    }

    /// Gives a version its verdict, and returns whether it was still queued.
    pub(super) fn settle(&self, version: VersionId, state: VersionState, findings: &Findings) -> Result<bool> {
        let update = "UPDATE versions SET state = ? ->> '$', findings = ? WHERE id = ? AND state = 'queued'";
        Ok(self.execute(update, (json(&state)?, json(findings)?, version.0))? > 0)
    }

    /// Queues an entrant's latest version again, and returns whether that had been rejected.
    pub fn queue_again(&self, entrant: &str) -> Result<bool> {
        let update = "UPDATE versions SET state = 'queued', findings = '{}'
            WHERE state = 'rejected' AND id = (SELECT max(id) FROM versions WHERE entrant = ?)";
        Ok(self.execute(update, [entrant])? > 0)
    }

    /// Takes an entrant out of the field and revokes its token. Its files and games are kept.
    pub fn remove(&self, entrant: &str) -> Result<()> {
        self.write(|| {
            self.revoke(entrant)?;
            self.execute("UPDATE versions SET state = 'removed' WHERE entrant = ?", [entrant])?;
            self.advance_revision()
        })
    }

    fn version(&self, id: VersionId) -> Result<Version> {
        self.versions("id = ?", [id.0])?.pop().ok_or_else(|| super::damaged(&self.folder, "a version is missing"))
    }

    pub(super) fn versions(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Version>> {
        self.rows(&format!("SELECT {COLUMNS} FROM versions WHERE {condition}"), values, |row| {
            Ok(Version {
                id: VersionId(row.get(0)?),
                entrant: row.get(1)?,
                number: row.get(2)?,
                received: row.get(3)?,
                source: json_in(row, 4)?,
                file: row.get(5)?,
                path: self.folder.join(row.get_ref(6)?.as_str()?),
                state: json_in(row, 7)?,
                findings: json_in(row, 8)?,
            })
        })
    }

    /// Writes a file so that it appears whole or not at all, and waits for the disk.
    fn keep_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let own_folder = path.parent().unwrap_or(&self.folder);
        if !path.exists() {
            fs::create_dir_all(self.folder.join(PARTIAL))?;
            let mut file = tempfile::NamedTempFile::new_in(self.folder.join(PARTIAL))?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            fs::create_dir_all(own_folder)?;
            file.persist(path)?;
        }
        for folder in [own_folder, &self.folder.join(FILES), &self.folder] {
            File::open(folder)?.sync_all()?;
        }
        Ok(())
    }

    /// Removes what a killed server was writing.
    pub(super) fn remove_partial_files(&self) {
        let _ = fs::remove_dir_all(self.folder.join(PARTIAL));
    }
}
