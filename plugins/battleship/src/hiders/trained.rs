//! The hider that is trained to draw the most shots from strong hunters.

use std::ffi::CStr;

use ringside_sdk::battleship::{Hider, Layout, Rules};
use ringside_sdk::{Game, Player, Result, Rng};

use super::sampler::Sampler;
use crate::hiding_weights::{HidingWeights, Opponent};

ringside_sdk::params! {
    /// The params of [`Trained`].
    pub struct Settings {
        /// 1 draws most from hunters that expect uniform boards, and 0 from a hunter that knows its habits
        greed: f64 = 1.0, 0.0..=1.0;
    }
}

/// The hider `trained`.
pub struct Trained;

/// What the boards of one [`Trained`] player share.
pub struct TrainedPlayer {
    greed: f32,
    /// The sampler of the rules that were seen last.
    sampler: Option<Sampler>,
}

impl Player for TrainedPlayer {
    type Params = Settings;

    fn open(Settings { greed }: Settings, _data: Option<&[u8]>) -> Result<Self> {
        Ok(Self { greed: greed as f32, sampler: None })
    }
}

impl Hider for Trained {
    type Player = TrainedPlayer;
    const NAME: &CStr = c"trained";
    const ABOUT: &CStr = c"Is trained to draw the most shots from strong hunters";

    fn hide(player: &mut TrainedPlayer, rules: &Rules, game: &Game) -> Result<Layout> {
        player.sampler.take_if(|sampler| sampler.rules != *rules);
        let sampler = player.sampler.get_or_insert_with(|| {
            let safe = HidingWeights::bundled(rules, Opponent::Informed);
            let greedy = HidingWeights::bundled(rules, Opponent::Unaware);
            Sampler::new(*rules, safe.towards(&greedy, player.greed))
        });
        sampler.draw(&mut Rng::new(game.seed))
    }
}
