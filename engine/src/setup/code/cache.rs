//! Keeps what builds have made, under the hash of all that went into them. Any failure here costs only a build.

use std::env;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::input::FileSet;

/// A build that has not been used for this long is removed.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// A damaged file fails its zip's checksums, and counts as absent.
pub(super) fn get(key: &str) -> Option<FileSet> {
    let file = File::open(folder()?.join(key)).ok()?;
    let _ = file.set_modified(SystemTime::now());
    FileSet::from_zip(io::BufReader::new(file), |_| true).ok()
}

pub(super) fn put(key: &str, built: &FileSet) {
    if let Some(folder) = folder() {
        let _ = store(&folder, key, built).and_then(|()| remove_unused(&folder));
    }
}

fn store(folder: &Path, key: &str, built: &FileSet) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Other runs may be reading, so the file appears whole or not at all.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&built.to_zip()?)?;
    file.persist(folder.join(key))?;
    Ok(())
}

fn remove_unused(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let last_used = entry.metadata()?.modified()?;
        if last_used.elapsed().is_ok_and(|age| age > KEPT_FOR) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn folder() -> Option<PathBuf> {
    let caches = match env::var_os("XDG_CACHE_HOME").map(PathBuf::from) {
        Some(chosen) if chosen.is_absolute() => chosen,
        _ => env::home_dir()?.join(".cache"),
    };
    Some(caches.join("ringside/builds"))
}
