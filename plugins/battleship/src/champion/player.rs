//! The champion's params, and what all of its games share.

use std::rc::Rc;

use ringside_sdk::battleship::Rules;
use ringside_sdk::{Player, Result};

use super::book::Book;
use super::features::Features;
use super::guard::Guard;
use super::network::{INPUTS, NAMED_INPUTS, Network};
use super::odds::Odds;
use super::prior::{self, ContactFactors, Prior};
use crate::belief::{Attribution, Belief};
use crate::hiding_weights::{HidingWeights, Opponent};
use crate::vector::Avx2;

ringside_sdk::params! {
    /// The params of the champion.
    pub struct Settings {
        /// Work spent on exact odds, the endgame and the last sweep; 0 leaves every choice to the network
        effort: usize = 10, 0..=1000;
        /// 0 is best on uniform boards; 0.5 guards against a hider's habits, and 1 against any single layout
        guard: f64 = 0.0, 0.0..=1.0;
    }
}

/// What the games of one player share. No shot depends on what earlier ones left here.
#[derive(Debug)]
pub struct ChampionPlayer {
    pub(super) effort: usize,
    pub(super) guard: f32,
    pub(super) avx2: Option<Avx2>,
    /// They go by whether hits are unnamed, and then by whether the sea has diagonals.
    pub(super) networks: [[Network; 2]; 2],
    /// What the practice boards taught. The list is empty if there were none.
    priors: Vec<Prior>,
    pub(super) start: Option<Start>,
    pub(super) attribution: Attribution,
    pub(super) odds: Odds,
    pub(super) features: Features,
}

impl Player for ChampionPlayer {
    type Params = Settings;

    fn open(Settings { effort, guard }: Settings, data: Option<&[u8]>) -> Result<Self> {
        let priors = data.map(Prior::learn).transpose().map_err(|flaw| format!("bad practice file: {flaw}"))?;
        Ok(Self {
            effort,
            guard: guard as f32,
            avx2: Avx2::detect(),
            networks: [
                [
                    Network::from_bytes(NAMED_INPUTS, include_bytes!("../../weights/straight.f32")),
                    Network::from_bytes(NAMED_INPUTS, include_bytes!("../../weights/diagonal.f32")),
                ],
                [
                    Network::from_bytes(INPUTS, include_bytes!("../../weights/straight-unnamed.f32")),
                    Network::from_bytes(INPUTS, include_bytes!("../../weights/diagonal-unnamed.f32")),
                ],
            ],
            priors: priors.unwrap_or_default(),
            start: None,
            attribution: Attribution::default(),
            odds: Odds::default(),
            features: Features::default(),
        })
    }
}

impl ChampionPlayer {
    pub(super) fn start(&mut self, rules: &Rules) -> Result<&Start> {
        let start = match self.start.take().filter(|start| start.rules == *rules) {
            Some(start) => start,
            None => self.new_start(rules, &HidingWeights::bundled(rules, Opponent::Informed))?,
        };
        Ok(self.start.insert(start))
    }

    pub(super) fn new_start(&self, rules: &Rules, hider: &HidingWeights) -> Result<Start> {
        let prior = Prior::choose(&self.priors, rules);
        if prior.is_none()
            && let Some(unsuitable) = self.priors.first()
        {
            let theirs = prior::describe(unsuitable.rules());
            let ours = prior::describe(rules);
            let cause =
                format!("the practice boards are {theirs}, but this game is {ours}; practise on the same rules");
            return Err(cause.into());
        }
        let guard = Guard::new(self.guard, hider).map(Rc::new);
        let belief = Belief::new(rules, |ship, placement| {
            let learnt = prior.map_or(1.0, |prior| prior.weight(ship, placement));
            learnt * guard.as_ref().map_or(1.0, |guard| guard.weight(rules, placement))
        });
        let contact_factors = prior.map_or(ContactFactors::INDIFFERENT, |prior| prior.contact_factors);
        Ok(Start { rules: *rules, belief, contact_factors, guard, book: Book::default() })
    }

    pub(super) fn book(&mut self, rules: &Rules) -> Option<&mut Book> {
        self.start.as_mut().filter(|start| start.rules == *rules).map(|start| &mut start.book)
    }
}

/// What every game starts from under the rules that were seen last.
#[derive(Debug)]
pub(super) struct Start {
    rules: Rules,
    pub(super) belief: Belief,
    pub(super) contact_factors: ContactFactors,
    pub(super) guard: Option<Rc<Guard>>,
    book: Book,
}
