//! Has one hider place boards outside any tournament.

use crate::config::{Config, Isolation, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::Game;
use crate::games::chance::Seed;
use crate::os::CancelToken;
use crate::referee::Observer;
use crate::results::Results;
use crate::setup::roster::Options;
use crate::setup::tournament::Tournament;

pub(crate) struct Practice {
    /// The game in which the hider plays, and that game's table in a config.
    pub game: &'static Game,
    pub settings: toml::Table,
    pub hider: PlayerConfig,
    pub isolation: Option<Isolation>,
    pub seed: Seed,
}

impl Practice {
    /// Gives the hider's games, in which its moves are its boards. Its first fault is an error.
    pub fn play(self, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Results> {
        let mut config = Config::from_flags("practice", self.game, self.settings)?;
        config.seed = Some(self.seed);
        config.limits.max_faults = Some(0);
        config.players.push(self.hider);
        config.isolate(self.isolation);
        let tournament = Tournament::prepare(config, Options::default())?;
        let mut results = Results::create(None, tournament.header.clone())?;
        tournament.play(&mut results, None, observer, cancel)?;
        if let Some(hiding) = results.faults().next().transpose()?
            && let Some(fault) = &hiding.fault
        {
            let name = tournament.header.config.players[0].name();
            let board = hiding.spec.id.0;
            let kind = fault.kind.name();
            return Err(Error::Failed(format!(
                "{name:?} forfeits board {board} ({kind}) {}\nNo board is written; `ringside check` tells more.",
                fault.detail
            )));
        }
        Ok(results)
    }
}
