//! `ringside list`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::flags::IsolationFlag;
use crate::config::{Language, Program};
use crate::error::{Error, Result};
use crate::os::parallel;
use crate::setup::roster::{self, Options};
use crate::views::listing::{Listing, paragraphs};

/// Show strategies with their params, defaults and bounds
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ringside list\n  ringside list bots/libmine.so")]
pub(super) struct List {
    /// The PATH[:STRATEGY] of a library, source file or folder, a folder of libraries, or a built-in NAME [default: all
    /// that are built in]
    #[arg(value_name = "PLUGIN")]
    plugins: Vec<String>,
    #[command(flatten)]
    isolation: IsolationFlag,
}

impl List {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let mut listings = Vec::new();
        if self.plugins.is_empty() {
            listings.push(self.listing(&Program::BuiltIn)?);
        }
        for plugin in &self.plugins {
            let libraries = roster::libraries_in(plugin.as_ref()).unwrap_or_default();
            let has_source = |language: &Language| Path::new(plugin).join(language.main_file()).exists();
            // A folder from `new` plays as its source, whatever has been built in it.
            let is_project = libraries.len() == 1 && Language::value_variants().iter().any(has_source);
            if !libraries.is_empty() && !is_project {
                listings.extend(self.libraries(libraries)?);
            } else {
                let (player, strategies) = roster::inspect_argument(plugin, self.isolation.get())?;
                let source = source(&player.program.value);
                let strategies =
                    strategies.map_err(|reason| Error::Input(format!("{source} cannot play: {reason}")))?;
                listings.push(Listing { source, strategies: Ok(strategies) });
            }
        }
        let paragraphs: Vec<_> = listings.iter().flat_map(paragraphs).collect();
        Ok(write!(out, "{}", paragraphs.join("\n"))?)
    }

    fn libraries(&self, libraries: Vec<PathBuf>) -> Result<Vec<Listing>> {
        let programs: Vec<_> = libraries.into_iter().map(Program::File).collect();
        parallel::map(&programs, Options::default().jobs, |program| self.listing(program)).into_iter().collect()
    }

    fn listing(&self, program: &Program) -> Result<Listing> {
        Ok(Listing { source: source(program), strategies: roster::strategies(program, self.isolation.get())? })
    }
}

fn source(program: &Program) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match program {
        Program::File(path) | Program::Source(path) if *path == here => ".".into(),
        Program::File(path) | Program::Source(path) => path.strip_prefix(here).unwrap_or(path).display().to_string(),
        Program::Command(command) => command.to_string(),
        Program::BuiltIn | Program::Named(_) => "Built in".into(),
    }
}
