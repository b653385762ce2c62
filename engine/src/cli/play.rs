//! `ringside play`.

use std::time::Duration;

use clap::value_parser;

use super::flags::{IsolationFlag, SeedFlag};
use crate::config::{Config, Located, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::dots;
use crate::setup::roster::{self, Options};
use crate::setup::tournament::Tournament;
use crate::views::screen::{self, Terminal};

/// Play Dots yourself, with the keys or the mouse
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside play greedy --size 5")]
pub(super) struct Play {
    /// Your opponent: a built-in NAME or a library's PATH[:STRATEGY], then any ,param=value
    #[arg(value_name = "PLAYER", default_value = "champion")]
    opponent: String,
    /// The board's size in dots, like 6 or 4x7
    #[arg(long, default_value = "5")]
    size: String,
    /// Let your opponent move first
    #[arg(long)]
    second: bool,
    /// How many random lines are drawn before play
    #[arg(long, value_name = "N", default_value_t = 0)]
    opening_lines: u32,
    /// How long your opponent may think in a game [default: 10000]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    limit_ms: Option<u32>,
    #[command(flatten)]
    isolation: IsolationFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Play {
    pub fn execute(self) -> Result<()> {
        let settings = [("sizes".into(), vec![self.size].into()), ("opening_lines".into(), self.opening_lines.into())];
        let mut config = Config::from_flags("play", &dots::GAME, settings.into_iter().collect())?;
        config.seed = self.seed.get();
        config.clock.limit = self.limit_ms.map_or(config.clock.limit, |ms| Duration::from_millis(ms.into()));
        config.players = vec![roster::player_of_argument(&self.opponent)?, placeholder_for_person()?];
        config.isolate(self.isolation.get());
        let tournament = Tournament::prepare(config, Options::default())?;
        let terminal = Terminal::of_stdout().ok_or_else(|| {
            Error::Input(
                "`play` needs a terminal that it can draw on; run it in one, with no pipe or redirection".into(),
            )
        })?;
        screen::play::play(terminal, &tournament.context(), !self.second)
    }
}

/// A plan needs two players. This one holds the person's place, and is never asked for a move.
fn placeholder_for_person() -> Result<PlayerConfig> {
    let player = PlayerConfig::from_argument("random")?;
    let named = |name: &str| Some(Located::new(name.into(), &player.program.place));
    Ok(PlayerConfig { name: named("the person"), strategy: named("random"), ..player.clone() })
}
