//! `ringside games`.

use std::io::Write;
use std::path::PathBuf;

use crate::error::Result;
use crate::report;
use crate::results::Results;

/// Print each stored game as a line of JSON, in order of id
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside games spring.db | head -n 1")]
pub(super) struct Games {
    /// The results file
    file: PathBuf,
}

impl Games {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        report::games::write(&Results::open(&self.file)?, out)
    }
}
