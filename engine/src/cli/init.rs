//! `ringside init`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::GameFlag;
use crate::error::{Error, Result};
use crate::games::Game;
use crate::tools::scaffold;
use crate::words::{printable, shell_path};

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
        if let Some(game) = Game::with_hidings().find(|game| self.file.as_os_str().eq_ignore_ascii_case(game.name)) {
            let cure = format!("for a config of that game, run `ringside init --game {}`", game.name);
            return Err(Error::at(self.file.display(), format_args!("this is a game, not a file's name; {cure}")));
        }
        scaffold::create(&self.file, &scaffold::starter_config(self.game.get())?)?;
        let file = shell_path(&self.file);
        let title = self.game.get().title;
        Ok(writeln!(out, "Wrote {0}, for {title}. To play it:\n\n  ringside run {0}", printable(&file))?)
    }
}
