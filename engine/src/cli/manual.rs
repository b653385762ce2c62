//! `ringside completions` and `ringside man`, both made from the command definitions.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::error::Result;

/// Print the script that completes Ringside's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside completions bash > ~/.local/share/bash-completion/completions/ringside")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "ringside", &mut script);
        Ok(out.write_all(&script)?)
    }
}

/// Print the man page, which covers every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside man > ~/.local/share/man/man1/ringside.1")]
pub(super) struct Man;

impl Man {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        let page = clap_mangen::Man::new(command.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_options_section(out)?;
        Ok(command.get_subcommands().try_for_each(|command| write_section(command, out))?)
    }
}

/// Writes a command's own page as one section, and then those of its subcommands.
fn write_section(command: &clap::Command, out: &mut dyn Write) -> io::Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    let mut text = Vec::new();
    page.render_synopsis_section(&mut text)?;
    page.render_description_section(&mut text)?;
    page.render_options_section(&mut text)?;
    if command.get_after_help().is_some() {
        page.render_extra_section(&mut text)?;
    }
    writeln!(out, ".SH \"{}\"", command.get_bin_name().unwrap_or_default().to_uppercase())?;
    for line in String::from_utf8_lossy(&text).lines() {
        writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
    }
    command.get_subcommands().try_for_each(|command| write_section(command, out))
}
