//! `ringside play`.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::flags::{IsolationFlag, SeedFlag};
use super::position::PositionFlags;
use crate::config::{Config, Located, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::dots::{self, OneOpening, notation};
use crate::setup::roster::{self, Options};
use crate::setup::tournament::Tournament;
use crate::views::screen::{self, Terminal};

const USUAL_SIZE: &str = "5";

/// Play Dots yourself, with the keys or the mouse
///
/// The board has 5 dots a side, unless --size or a position says otherwise.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ringside play greedy --size 5\n  ringside play --from spring.db --id 17 --move 31"
)]
pub(super) struct Play {
    /// Your opponent: a built-in NAME or a library's PATH[:STRATEGY], then any ,param=value
    #[arg(value_name = "PLAYER", default_value = "champion")]
    opponent: String,
    #[command(flatten)]
    position: PositionFlags,
    /// Start from the position in this file, as `solve` reads it, or with --id and --move from a stored game
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The stored game's id
    #[arg(long, requires = "from")]
    id: Option<u64>,
    /// Let your opponent move first
    #[arg(long)]
    second: bool,
    /// How many random lines are drawn before play
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with_all = ["from", "lines"])]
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
        let position = self.position.read(self.from.as_deref(), self.id)?.map(|named| named.position);
        let grid = position.as_ref().map(|position| position.grid).or(self.position.size);
        let size = grid.map_or(USUAL_SIZE.into(), notation::label);
        let settings = [("sizes".into(), vec![size].into()), ("opening_lines".into(), self.opening_lines.into())];
        let mut config = Config::from_flags("play", &dots::GAME, settings.into_iter().collect())?;
        config.seed = self.seed.get();
        config.clock.limit = self.limit_ms.map_or(config.clock.limit, |ms| Duration::from_millis(ms.into()));
        config.players = vec![roster::player_of_argument(&self.opponent)?, placeholder_for_person()?];
        config.isolate(self.isolation.get());
        let mut tournament = Tournament::prepare(config, Options::default())?;
        if let Some(position) = position {
            tournament.dealer = Box::new(OneOpening(position.lines));
        }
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
