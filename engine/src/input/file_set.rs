//! A player's files, held in memory: read from a folder or a zip within limits, and passed on as a zip.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

use walkdir::{DirEntry, WalkDir};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::error::why_unreadable;
use crate::os::files;
use crate::words::thousands;

const MAX_BYTES: u64 = 100 << 20;
const MAX_FILES: usize = 10_000;
/// This is within what every file system takes for a whole path, and for one name in it.
const MAX_PATH_BYTES: usize = 1000;
const MAX_NAME_BYTES: usize = 255;

/// Files by their paths. A path has `/` between plain names, so none leads out of the folder that they are put in.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FileSet {
    files: BTreeMap<String, Vec<u8>>,
    bytes: u64,
}

impl FileSet {
    /// Adds a file, or says why it does not fit. No more of it is read than fits.
    pub fn add(&mut self, path: &str, content: impl Read) -> Result<(), String> {
        let is_plain = |name: &str| !matches!(name, "" | "." | "..") && name.len() <= MAX_NAME_BYTES;
        let is_safe = path.split('/').all(is_plain) && !path.contains('\0');
        if !is_safe || path.len() > MAX_PATH_BYTES {
            return Err(format!("the path {path:?} is too long, or leads out of its folder; rename that file"));
        }
        self.remove(path);
        // `0` is the character after `/`, so this range has just the paths that start with the folder's.
        let is_folder = self.files.range(format!("{path}/")..format!("{path}0")).next().is_some();
        let is_under_file = path.match_indices('/').any(|(slash, _)| self.files.contains_key(&path[..slash]));
        if is_folder || is_under_file {
            return Err(format!("{path} needs one name to be both a file and a folder; rename one"));
        }
        let mut bytes = Vec::new();
        let read = content.take(MAX_BYTES + 1 - self.bytes).read_to_end(&mut bytes);
        read.map_err(|error| format!("{path}: {}", why_unreadable(&error)))?;
        let total_bytes = self.bytes + bytes.len() as u64;
        if total_bytes > MAX_BYTES || self.files.len() == MAX_FILES {
            return Err(too_large());
        }
        self.bytes = total_bytes;
        self.files.insert(path.into(), bytes);
        Ok(())
    }

    /// Adds what is at `source` under `path`: a file, or all in a folder whose path `is_wanted`. `path` may be empty.
    pub fn add_from_disk(&mut self, path: &str, source: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<(), String> {
        let path_of = |entry: &DirEntry| {
            let inner = entry.path().strip_prefix(source).unwrap_or(entry.path()).to_string_lossy();
            [path, &inner].join("/").trim_matches('/').to_owned()
        };
        let is_skipped = |entry: &DirEntry| {
            is_clutter(&entry.file_name().to_string_lossy()) || is_environment(entry) || !is_wanted(&path_of(entry))
        };
        let walk = WalkDir::new(source).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry)) {
            let entry = entry.map_err(|error| format!("cannot read it: {error}"))?;
            let path = path_of(&entry);
            let unreadable = |error| format!("{path}: {}", why_unreadable(&error));
            // The user has named `source` itself, whereas a link inside it could lead to the boards.
            let metadata = if entry.depth() == 0 { source.metadata() } else { entry.path().symlink_metadata() };
            let kind = metadata.map_err(unreadable)?.file_type();
            if kind.is_file() {
                self.add(&path, File::open(entry.path()).map_err(unreadable)?)?;
            } else if !kind.is_dir() {
                return Err(not_plain(&path));
            }
        }
        Ok(())
    }

    /// Reads the files of a zip whose path `is_wanted`. The sizes that it states are not trusted.
    pub fn from_zip(zip: impl Read + Seek, is_wanted: impl Fn(&str) -> bool) -> Result<Self, String> {
        let damaged = |error| format!("it cannot be unpacked ({error}); zip it again, with no password");
        let mut archive = ZipArchive::new(zip).map_err(damaged)?;
        let mut set = Self::default();
        for index in 0..archive.len() {
            let file = archive.by_index(index).map_err(damaged)?;
            // Some Windows tools part names with backslashes.
            let path = file.name().map_err(damaged)?.replace('\\', "/");
            let path = path.trim_start_matches("./");
            let is_folder = path.is_empty() || path.ends_with('/');
            if is_folder || !is_wanted(path) {
                continue;
            }
            if file.is_symlink() {
                return Err(not_plain(path));
            }
            set.add(path, file)?;
        }
        Ok(set)
    }

    pub fn to_zip(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in &self.files {
            zip.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// Writes the files into an empty folder. Any of them may be a program, so all are executable.
    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        for (path, bytes) in &self.files {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            files::create_executable(&path)?.write_all(bytes)?;
        }
        Ok(())
    }

    /// The files under a folder, with their paths from there.
    pub fn into_folder(self, folder: &str) -> Self {
        let prefix = format!("{folder}/");
        let inside = |(path, bytes): (String, _)| Some((path.strip_prefix(&prefix)?.into(), bytes));
        let files: BTreeMap<String, Vec<u8>> = self.files.into_iter().filter_map(inside).collect();
        Self { bytes: files.values().map(|bytes| bytes.len() as u64).sum(), files }
    }

    pub fn remove(&mut self, path: &str) -> Option<Vec<u8>> {
        let bytes = self.files.remove(path)?;
        self.bytes -= bytes.len() as u64;
        Some(bytes)
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(Vec::as_slice)
    }

    /// The paths are in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> + Clone {
        self.files.keys().map(String::as_str)
    }

    /// Each path and then its content, for a hash.
    pub fn parts(&self) -> impl Iterator<Item = &[u8]> {
        self.files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes])
    }
}

/// Whether a file or folder is one that editors, systems and interpreters leave behind.
pub(crate) fn is_clutter(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && name != "..";
    is_hidden || name.ends_with('~') || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Whether a folder is a Python environment, which is an installation and not a player's own.
fn is_environment(entry: &DirEntry) -> bool {
    entry.file_type().is_dir() && ["pyvenv.cfg", "conda-meta"].iter().any(|sign| entry.path().join(sign).exists())
}

fn too_large() -> String {
    let files = thousands(MAX_FILES as u64);
    format!(
        "its files are past the limit of {} MB or of {files} files; leave out what it does not need",
        MAX_BYTES >> 20
    )
}

fn not_plain(path: &str) -> String {
    format!("{path} is a link or a device; put a plain copy in its place")
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn zip_of(paths: &[String]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for path in paths {
            if zip.start_file(path, SimpleFileOptions::default()).is_ok() {
                zip.write_all(b"text").unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }

    #[test]
    fn endless_content_is_read_only_up_to_the_limit() {
        assert!(FileSet::default().add("zeroes", io::repeat(0)).unwrap_err().contains("100 MB"));
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_zip_is_refused_or_is_written_whole_inside_its_folder(paths in vec(r"(a|b|\.|\.\.|/|/|\\){1,6}", 1..4)) {
            if let Ok(set) = FileSet::from_zip(Cursor::new(zip_of(&paths)), |_| true) {
                let outer = tempfile::tempdir().unwrap();
                let folder = outer.path().join("1/2/3");
                set.write_to(&folder).unwrap();
                let written = WalkDir::new(&outer).into_iter().flatten().filter(|entry| entry.file_type().is_file());
                let written: Vec<_> = written.map(|entry| entry.path().starts_with(&folder)).collect();
                prop_assert_eq!(written, vec![true; set.paths().count()]);
                prop_assert_eq!(FileSet::from_zip(Cursor::new(set.to_zip().unwrap()), |_| true), Ok(set));
            }
        }

        #[test]
        fn a_damaged_zip_never_gives_other_content(place in 0..200usize, byte in any::<u8>()) {
            let mut zip = zip_of(&["bot.py".into()]);
            let place = place % zip.len();
            zip[place] = byte;
            if let Ok(set) = FileSet::from_zip(Cursor::new(zip), |_| true) {
                prop_assert!(set.paths().all(|path| set.get(path) == Some(b"text")));
            }
        }
    }
}
