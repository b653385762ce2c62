//! How the commands that end in a report print it.

use std::io::{self, IsTerminal, Write};

use super::console;
use crate::error::Result;
use crate::results::Results;
use crate::views::report::{self, Extent, ReportFormat, ReportOptions};
use crate::words::{printable, shell_path, shell_word};

#[derive(clap::Args)]
pub(super) struct ReportFlags {
    /// How to print the standings
    #[arg(long, value_enum, default_value_t)]
    pub format: ReportFormat,
    /// Print every table on a terminal too, as is done for a pipe or a file
    #[arg(long)]
    all: bool,
}

impl ReportFlags {
    pub fn write(&self, results: &Results, out: &mut dyn Write) -> Result<()> {
        report::write(results, &self.options(results, &[]), out)
    }

    /// `flags` are those that `ringside report` needs in order to give the same figures again.
    pub fn options(&self, results: &Results, flags: &[String]) -> ReportOptions {
        let is_brief = !self.all && io::stdout().is_terminal();
        let command = if is_brief { command_for_every_table(results, flags) } else { None };
        ReportOptions { extent: command.map_or(Extent::Whole, Extent::Brief), ..self.format.into() }
    }
}

/// The command that prints the whole report. There is none if the games are in no file, or if the command could not be
/// copied from a terminal, and then the report must leave nothing out.
fn command_for_every_table(results: &Results, flags: &[String]) -> Option<String> {
    let path = results.path().filter(|path| results.is_in_place() && path.to_str().is_some())?;
    let mut words = vec![console::program(), "report".into(), shell_path(path)];
    words.extend(flags.iter().map(shell_word));
    words.push("--all".into());
    let command = words.join(" ");
    let can_be_copied = printable(&command) == command;
    can_be_copied.then_some(command)
}
