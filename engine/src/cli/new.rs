//! `ringside new`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::GameFlag;
use crate::config::Language;
use crate::error::Result;
use crate::tools::scaffold::{self, CONFIG_FILE, Project};
use crate::words::{printable, shell_path};

/// Start a strategy: its source, its build file, and a config that enters it against the bundled ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside new mine --game dots --lang rust")]
pub(super) struct New {
    /// Where to write it, which also names the strategy. No file is overwritten
    folder: PathBuf,
    #[command(flatten)]
    game: GameFlag,
    /// The language
    #[arg(long, value_enum, ignore_case = true)]
    lang: Language,
    /// Make a four-function entry of the Dots contest, in c, c++ or pascal
    #[arg(long)]
    classic: bool,
}

impl New {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let project = Project::new(&self.folder, self.game.get(), self.lang, self.classic)?;
        project.write(&self.folder)?;
        let folder = shell_path(&self.folder);
        let source = self.folder.join(self.lang.main_file()).display().to_string();
        let game = self.game.get().title;
        writeln!(out, "The {game} strategy {:?} is in {}. To see it play:\n", project.name, printable(&source))?;
        writeln!(out, "  cd {} && {}", printable(&folder), scaffold::first_command(self.lang))?;
        Ok(writeln!(out, "  ringside run {CONFIG_FILE}")?)
    }
}
