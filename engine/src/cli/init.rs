//! `ringside init`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::GameFlag;
use crate::error::Result;
use crate::scaffold;
use crate::words::{printable, shell_word};

/// Write a commented config to start a tournament from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside init spring.toml --game dots")]
pub(super) struct Init {
    /// The config, which must not exist yet
    #[arg(default_value = scaffold::CONFIG_FILE)]
    file: PathBuf,
    #[command(flatten)]
    game: GameFlag,
}

impl Init {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        scaffold::create(&self.file, &scaffold::starter_config(self.game.get())?)?;
        let file = shell_word(self.file.display());
        Ok(writeln!(out, "Wrote {0}. To play it:\n\n  ringside run {0}", printable(&file))?)
    }
}
