//! Tells a results file from any other, without opening it as a database.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::file::APPLICATION_ID;

/// SQLite's header has the application's id in the four bytes before this offset.
const END_OF_ID: usize = 72;

pub(crate) fn is_results_file(path: &Path) -> bool {
    let mut head = [0; END_OF_ID];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok();
    is_read && head.starts_with(b"SQLite format 3") && head.ends_with(&APPLICATION_ID.to_be_bytes())
}
