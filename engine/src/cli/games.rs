//! `ringside games`.

use std::io::Write;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::results::Results;
use crate::views::report::games::{self, Filter, GamesFormat};

/// Print each stored game as a line of JSON, in order of id
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside games spring.db --player chains --lost --format csv")]
pub(super) struct Games {
    /// The results file
    file: PathBuf,
    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: GamesFormat,
    /// Only this player's games
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    player: Option<String>,
    /// Only forfeited games; with --player, those that it forfeited
    #[arg(long)]
    faults: bool,
    /// Only the games that --player lost; for a hunter, forfeits and the boards on which another did better
    #[arg(long, requires = "player")]
    lost: bool,
    /// Print the hiders' games, whose ids are the numbers of their boards; --player then names a hider
    #[arg(long)]
    hiders: bool,
}

impl Games {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let whole = Results::open_to_salvage(&self.file)?;
        let hidings = self.hiders.then(|| whole.wanted_hiding_run()).transpose()?;
        let results = hidings.as_ref().unwrap_or(&whole);
        let unknown = |cause| Error::at(self.file.display(), cause);
        let player = self.player.as_ref().map(|name| results.header.find_player(name).map_err(unknown)).transpose()?;
        games::write(results, &Filter { player, faults: self.faults, lost: self.lost }, self.format, out)?;
        out.flush()?;
        whole.check_sound()
    }
}
