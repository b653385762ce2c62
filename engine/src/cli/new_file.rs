//! Writing a file that the user asked for, with nothing overwritten and nothing left half done.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Makes a new file, and removes it again unless it is whole. If it cannot be made, `refused` words the error.
pub(super) fn write(
    path: &Path,
    refused: impl FnOnce(io::Error) -> Error,
    content: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut file = BufWriter::new(File::create_new(path).map_err(refused)?);
    content(&mut file).and_then(|()| Ok(file.flush()?)).inspect_err(|_| _ = fs::remove_file(path))
}
