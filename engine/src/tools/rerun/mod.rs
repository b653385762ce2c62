//! Feeds stored games to a strategy again, with the opponent's stored turns and no clock: `used_ns` is always 0.

mod outcome;
mod script;
mod source;

use std::time::{Duration, Instant};

pub(crate) use outcome::{Rerun, RerunFailure};
pub(crate) use script::{Script, turn_text};
pub(crate) use source::Order;
use source::ScriptedGames;

use crate::agents::{Agent, AgentFactory, LoadedPlayer, MemoryUse, RecordedAgent};
use crate::config::Config;
use crate::error::Result;
use crate::games::GameKind;
use crate::os::CancelToken;
use crate::referee::{GameLoop, Mode, Side};

/// One agent, which can be fed games any number of times until it fails.
pub(crate) struct Rerunner<'a> {
    config: &'a Config,
    /// The agent's side comes first. An opponent follows it while games are being fed.
    sides: Vec<Side<'a>>,
}

impl<'a> Rerunner<'a> {
    pub fn new(config: &'a Config, agent: Box<dyn Agent + 'a>) -> Self {
        Self { config, sides: vec![Side::of_agent(agent)] }
    }

    /// Starts a fresh worker, confined as in a tournament. The inner error says why it does not load.
    pub fn in_worker(config: &'a Config, player: &'a LoadedPlayer) -> Result<Result<Self, RerunFailure>> {
        Ok(match player.start(&CancelToken::default()) {
            Ok(agent) => Ok(Self::new(config, agent)),
            Err(error) => Err(RerunFailure::on_loading(&error.into_death()?)),
        })
    }

    /// Feeds the games. Once `time_limit` has passed, those that are open are abandoned.
    pub fn feed(&mut self, scripts: &[Script], order: Order, time_limit: Option<Duration>) -> Result<Rerun> {
        let deadline = time_limit.map(|limit| Instant::now() + limit);
        let mut source = ScriptedGames::new(self.config, scripts, order, deadline);
        self.sides.truncate(1);
        if self.config.game.kind == GameKind::Duel {
            self.sides.push(Side::of_agent(Box::new(RecordedAgent::new(source.opponent_turns()))));
        }
        GameLoop::new(self.config, Mode::Rerun, &mut self.sides, &mut source, &CancelToken::default()).run()?;
        Ok(source.rerun)
    }

    pub fn memory(&self) -> Option<MemoryUse> {
        self.sides[0].memory()
    }
}

/// Feeds the games to a fresh worker. The time limit runs from when it has loaded.
pub(crate) fn in_worker(
    config: &Config,
    player: &LoadedPlayer,
    scripts: &[Script],
    order: Order,
    time_limit: Option<Duration>,
) -> Result<Rerun> {
    match Rerunner::in_worker(config, player)? {
        Ok(mut worker) => worker.feed(scripts, order, time_limit),
        Err(failure) => Ok(Rerun { failure: Some(failure), ..Rerun::default() }),
    }
}
