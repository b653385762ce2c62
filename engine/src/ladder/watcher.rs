//! Makes a version of whatever is new or changed in the config's `enter` and `submissions` folders.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use walkdir::{DirEntry, WalkDir};

use super::Job;
use super::shared::Shared;
use crate::agents::Plugin;
use crate::config::{Program, has_ending, is_library, playable_ending};
use crate::error::Result;
use crate::input::{Snapshot, is_clutter};
use crate::os::{files, system};
use crate::results::ladder::{Findings, LadderStore, NewVersion, Source};
use crate::setup::code;
use crate::setup::roster::{Entry, find_entries};

/// The folders are read again after this long. Looking works on any file system, and being notified does not.
const LOOK_EVERY: Duration = Duration::from_millis(200);
/// Looking takes at most one part in so many of the time.
const LOOKING_SHARE: u32 = 30;
/// An entry is taken once it has not changed for this long.
const QUIET: Duration = Duration::from_millis(600);
/// An entry that seems to be cut short is given this long, since its writer may have stalled where it cannot be seen.
const QUIET_IF_CUT_SHORT: Duration = Duration::from_secs(15);
/// Browsers and transfer programs write under these endings, and rename the file when it is whole.
const UNFINISHED_ENDINGS: [&str; 6] = ["part", "partial", "filepart", "crdownload", "download", "tmp"];

pub(super) struct Watcher {
    store: LadderStore,
    seen: HashMap<PathBuf, Seen>,
    warnings: Vec<String>,
    next_look: Instant,
}

struct Seen {
    /// A hash of the names, sizes and times of the entry's files.
    marks: u64,
    since: Instant,
    /// This is worked out when it is first needed.
    is_cut_short: Option<bool>,
    is_taken: bool,
}

impl Job for Watcher {
    fn step(&mut self, shared: &Shared) -> Result<bool> {
        let started = Instant::now();
        if started < self.next_look {
            return Ok(false);
        }
        let mut entries = self.look(shared)?;
        let pause = LOOK_EVERY.max(started.elapsed() * LOOKING_SHARE).min(QUIET_IF_CUT_SHORT);
        entries.retain(|(path, _)| self.seen.get_mut(path).is_some_and(|seen| seen.is_ready(path)));
        if !entries.is_empty() {
            let being_written = system().files_being_written();
            let is_being_written = |path: &Path| {
                path.canonicalize().is_ok_and(|path| being_written.iter().any(|file| file.starts_with(&path)))
            };
            entries.retain(|(path, _)| !is_being_written(path));
        }
        // Of two files with one entrant's name, the newer becomes the later version.
        entries.sort_by_cached_key(|(path, _)| path.metadata().and_then(|file| file.modified()).ok());
        for (path, entry) in &entries {
            shared.stop.check()?;
            self.take(shared, path, entry)?;
        }
        self.next_look = Instant::now() + pause;
        Ok(false)
    }
}

impl Watcher {
    pub fn new(store: LadderStore) -> Self {
        Self { store, seen: HashMap::new(), warnings: Vec::new(), next_look: Instant::now() }
    }

    /// Lists the entries, and notes which have changed.
    fn look(&mut self, shared: &Shared) -> Result<Vec<(PathBuf, Entry)>> {
        let mut warnings = Vec::new();
        let entries = find_entries(&shared.config, &shared.listed, &mut warnings)?;
        for warning in warnings.iter().filter(|warning| !self.warnings.contains(warning)) {
            shared.log(format!("warning: {warning}"));
        }
        self.warnings = warnings;
        let with_path = |entry: Entry| match &entry.player.program.value {
            Program::File(path) | Program::Source(path) => Some((path.clone(), entry)),
            _ => None,
        };
        let mut entries: Vec<_> = entries.into_iter().filter_map(with_path).collect();
        entries.retain(|(path, _)| !UNFINISHED_ENDINGS.iter().any(|ending| has_ending(path, ending)));
        let present: HashSet<_> = entries.iter().map(|(path, _)| path).collect();
        self.seen.retain(|path, _| present.contains(path));
        for path in present {
            let marks = marks_of(path);
            if self.seen.get(path).is_none_or(|seen| seen.marks != marks) {
                let seen = Seen { marks, since: Instant::now(), is_cut_short: None, is_taken: false };
                self.seen.insert(path.clone(), seen);
            }
        }
        Ok(entries)
    }

    /// Makes a version of an entry, unless it changes while it is read.
    fn take(&mut self, shared: &Shared, path: &Path, entry: &Entry) -> Result<()> {
        let read = read(shared, path, entry);
        let Some(seen) = self.seen.get_mut(path).filter(|seen| seen.marks == marks_of(path)) else { return Ok(()) };
        // What cannot be read is stored as the reason, so that the same reason makes no second version.
        let (ending, bytes, findings) = match read {
            Ok((ending, bytes)) => (ending, bytes, None),
            Err(reason) => ("txt", reason.clone().into_bytes(), Some(Findings::of_failure(reason))),
        };
        let source = if entry.is_submission { Source::Submissions } else { Source::Enter };
        let new = NewVersion { entrant: &entry.name, source, file: &entry.file, ending, bytes: &bytes, findings };
        let (version, is_new) = self.store.add_version(&new)?;
        if is_new {
            let outcome = match version.findings.failure() {
                Some(reason) => format!("is rejected: {reason}"),
                None => "is queued".into(),
            };
            shared.log(format!("{}, from {}, {outcome}", version.label(), entry.file));
        }
        seen.is_taken = true;
        Ok(())
    }
}

impl Seen {
    fn is_ready(&mut self, path: &Path) -> bool {
        let quiet = self.since.elapsed();
        if self.is_taken || quiet < QUIET {
            return false;
        }
        quiet >= QUIET_IF_CUT_SHORT || !*self.is_cut_short.get_or_insert_with(|| is_cut_short(path))
    }
}

/// An entry's ending and its bytes, or why it cannot play.
fn read(shared: &Shared, path: &Path, entry: &Entry) -> Result<(&'static str, Vec<u8>), String> {
    entry.check_name()?;
    if shared.listed.iter().any(|player| player.name() == entry.name) {
        return Err(format!("the config lists a player named {:?}; rename the file", entry.name));
    }
    // An entrant can fetch its versions again, and a link could lead to the boards or to the ladder's own files.
    if entry.is_submission && path.is_symlink() {
        return Err("it is a link; put a plain copy in its place".into());
    }
    if path.is_dir() {
        let zip = code::read_files(&shared.config, path)?.to_zip().map_err(|error| error.to_string())?;
        return Ok(("zip", zip));
    }
    let ending = playable_ending(path).ok_or_else(|| code::why_unplayable(path))?;
    let snapshot = Snapshot::take(path)?;
    let bytes = snapshot.bytes().map_err(|error| error.to_string())?;
    Ok((ending, bytes.into_owned()))
}

fn marks_of(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    // A folder's own time changes with files that are no part of the entry.
    for file in files_of(path).filter(|file| !file.file_type().is_dir()) {
        let metadata = file.path().metadata().ok();
        file.path().hash(&mut hasher);
        metadata.as_ref().map(files::change_marks).hash(&mut hasher);
    }
    hasher.finish()
}

fn files_of(path: &Path) -> impl Iterator<Item = DirEntry> {
    let is_part = move |file: &DirEntry| {
        let inner = file.path().strip_prefix(path).unwrap_or(file.path()).to_string_lossy();
        let is_ignored = is_clutter(&file.file_name().to_string_lossy()) || code::is_made_by_tools(&inner);
        file.depth() == 0 || !is_ignored
    };
    WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_part).flatten()
}

/// Whether an entry is empty, or is a library or an archive that lacks its end.
fn is_cut_short(path: &Path) -> bool {
    let has_content = |file: DirEntry| file.path().metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if !files_of(path).any(has_content) {
        return true;
    }
    match playable_ending(path).filter(|_| path.is_file()) {
        Some(_) if is_library(path) => Plugin::read(path).is_err(),
        Some("zip" | "jar") => File::open(path).is_ok_and(|file| zip::ZipArchive::new(BufReader::new(file)).is_err()),
        _ => false,
    }
}
