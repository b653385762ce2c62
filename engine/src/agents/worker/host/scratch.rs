//! Weighs what a worker has written, since without root no file system of a set size can be made for it.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::agents::death::Death;
use crate::games::FaultKind;
use crate::os::Monitor;

/// Each file and folder counts for at least this much, so that the count of them is limited too.
const LEAST_BYTES: u64 = 4096;
/// Deeper folders could not all be reached by their paths.
const MAX_DEPTH: usize = 64;
const WEIGH_EVERY: Duration = Duration::from_millis(100);

/// The folder that a confined worker may write to.
pub(super) struct Scratch {
    folder: PathBuf,
    limit_bytes: u64,
    weighed: Instant,
}

impl Scratch {
    pub fn new(folder: PathBuf, limit_bytes: u64) -> Self {
        Self { folder, limit_bytes, weighed: Instant::now() }
    }

    /// Weighs the files if it is time to, with those that the worker has deleted and still holds.
    pub fn check(&mut self, monitor: &dyn Monitor) -> Result<(), Death> {
        if self.weighed.elapsed() < WEIGH_EVERY {
            return Ok(());
        }
        self.weighed = Instant::now();
        let mut total = monitor.deleted_file_bytes(&self.folder);
        let mut sizes = WalkDir::new(&self.folder).min_depth(1).into_iter().map(weight);
        while total <= self.limit_bytes {
            let Some(size) = sizes.next() else { return Ok(()) };
            total = total.saturating_add(size);
        }
        let cause = format!(
            "it wrote more than the limit of {} MB of files, or files that cannot be weighed",
            self.limit_bytes >> 20
        );
        Err(Death::new(FaultKind::Memory, cause))
    }
}

/// What cannot be weighed is too heavy, unless it has just been removed.
fn weight(entry: Result<walkdir::DirEntry, walkdir::Error>) -> u64 {
    match entry.and_then(|entry| Ok((entry.depth(), entry.metadata()?))) {
        Ok((..=MAX_DEPTH, metadata)) => metadata.len().max(LEAST_BYTES),
        Err(error) if error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound) => 0,
        _ => u64::MAX,
    }
}
