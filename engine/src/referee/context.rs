//! A tournament as the referee sees it.

use super::live_game::LiveGame;
use crate::agents::AgentFactory;
use crate::error::Result;
use crate::games::Dealer;
use crate::games::chance::Seed;
use crate::plan::GameSpec;
use crate::results::Header;

/// What it takes to play any game of a tournament.
pub(crate) struct RunContext<'a> {
    pub header: &'a Header,
    pub seed: Seed,
    pub dealer: &'a dyn Dealer,
    /// In the order of the config.
    pub players: Vec<&'a dyn AgentFactory>,
}

impl RunContext<'_> {
    pub fn start(&self, spec: GameSpec) -> Result<LiveGame> {
        let seeds = self.header.seeds(self.seed, &spec);
        LiveGame::new(&self.header.config, seeds, spec, self.dealer.deal(spec.size, spec.round)?)
    }
}
