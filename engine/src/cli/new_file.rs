//! Writing a file that the user asked for, with nothing overwritten and nothing left half done.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Refuses at once a path at which [`write()`] would fail, so that slow work is not lost. `flag` is what gave the path.
pub(super) fn check(path: &Path, flag: &str) -> Result<()> {
    let has_folder = path.parent().is_none_or(|folder| folder.as_os_str().is_empty() || folder.is_dir());
    if path.symlink_metadata().is_ok() {
        Err(Error::at(path.display(), format_args!("it exists already; choose another {flag}")))
    } else if !has_folder {
        Err(Error::at(path.display(), format_args!("its folder does not exist; make it, or choose another {flag}")))
    } else {
        Ok(())
    }
}

/// Makes a new file, and removes it again unless it is whole. If it cannot be made, `refused` words the error.
pub(super) fn write(
    path: &Path,
    refused: impl FnOnce(io::Error) -> Error,
    content: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut file = BufWriter::new(File::create_new(path).map_err(refused)?);
    let written = content(&mut file).and_then(|()| Ok(file.flush()?));
    if written.is_err() {
        let _ = fs::remove_file(path);
    }
    written
}
