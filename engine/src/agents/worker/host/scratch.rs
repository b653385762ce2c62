//! Weighs what a worker has written, since without root no file system of a set size can be made for it.

use std::path::Path;

use walkdir::WalkDir;

/// Each file and folder counts for at least this much, so that the count of them is limited too.
const LEAST_BYTES: u64 = 4096;

pub(super) fn holds_more_than(folder: &Path, limit_bytes: u64) -> bool {
    let mut total = 0;
    WalkDir::new(folder).min_depth(1).into_iter().flatten().any(|entry| {
        total += entry.metadata().map_or(0, |metadata| metadata.len()).max(LEAST_BYTES);
        total > limit_bytes
    })
}
