//! `ringside resume`.

use std::io::Write;
use std::path::PathBuf;

use super::console;
use super::flags::MachineFlags;
use super::report_flags::ReportFlags;
use super::watch::WatchFlags;
use crate::error::Result;
use crate::results::Results;
use crate::setup::tournament::Tournament;

/// Finish an interrupted run, and print the standings
///
/// It refuses if a plugin or an input file has changed since the run began.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside resume spring.db")]
pub(super) struct Resume {
    /// The results file
    file: PathBuf,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    watch: WatchFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Resume {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        self.watch.check(self.machine.options().show_output)?;
        let mut results = Results::open_to_write(&self.file)?;
        if results.count()? < results.planned() {
            let tournament = Tournament::restore(&mut results, self.machine.options())?;
            self.watch.play(&tournament, &mut results)?;
        } else {
            console::say("Every game has been played already.");
        }
        self.report.write(&results, out)
    }
}
