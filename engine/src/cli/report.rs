//! `ringside report`.

use std::io::Write;
use std::path::PathBuf;

use crate::error::Result;
use crate::report::{self, Format};
use crate::results::Results;

/// Print the standings of a stored run, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside report spring.db --format json")]
pub(super) struct Report {
    /// The results file
    file: PathBuf,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Report {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        report::write(&Results::open(&self.file)?, self.format, out)
    }
}
