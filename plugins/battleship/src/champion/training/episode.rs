//! One training game: played with some randomness, then learnt from.

use ringside_sdk::Rng;
use ringside_sdk::battleship::{Cell, Layout, Reveal, Rules, Sea};

use super::chances::{Sampler, unnamed_surprise};
use super::critic::{Critic, SHIPS, ShotEstimate};
use super::learner::{Learner, fraction};
use crate::belief::{Attribution, Belief};
use crate::champion::cover::Cover;
use crate::champion::features::{Candidate, Features};
use crate::champion::network::{Activations, Network, OUTPUTS};
use crate::champion::odds::Odds;
use crate::champion::sure_hit;

/// This share of each later shot's temporal-difference error is passed back one shot.
const TRACE_DECAY: f32 = 0.9;

struct Alternative {
    candidate: Candidate,
    activations: Activations,
    merit: f32,
    /// Its chance of being chosen.
    chance: f32,
}

struct Choice {
    alternatives: std::ops::Range<usize>,
    chosen: usize,
    missed: bool,
    estimate: ShotEstimate,
}

pub(super) struct Episode {
    start: Belief,
    first_sampler: Sampler,
    rng: Rng,
    attribution: Attribution,
    odds: Odds,
    features: Features,
    alternatives: Vec<Alternative>,
    choices: Vec<Choice>,
}

impl Episode {
    pub(super) fn new(rules: &Rules, rng: Rng) -> Self {
        let start = Belief::uniform(rules);
        Self {
            start,
            first_sampler: Sampler::new(rules),
            rng,
            attribution: Attribution::default(),
            odds: Odds::default(),
            features: Features::default(),
            alternatives: Vec::new(),
            choices: Vec::new(),
        }
    }

    /// Plays a game, and gives its shots with the luck taken off. A cell whose merit is `temperature` below another's
    /// is chosen 1/e times as often.
    #[inline(always)]
    pub(super) fn play(&mut self, layout: &Layout, actor: &Network, critic: &Critic, temperature: f32) -> f32 {
        let mut sea = Sea::new(*layout.rules());
        let mut belief = self.start.clone();
        let is_named = sea.rules().reveal() == Reveal::Ship;
        let mut sampler = self.first_sampler.clone();
        let mut cover = Cover::default();
        self.alternatives.clear();
        self.choices.clear();
        let mut shots = 0.0;
        while sea.afloat().next().is_some() {
            let cell = match sure_hit::of_one_ship(&belief, &sea) {
                Some(cell) => cell,
                None => {
                    self.find_candidates(&belief, &sea, &mut cover);
                    let first = self.alternatives.len();
                    let chosen = self.draw(actor, temperature);
                    let cell = self.alternatives[chosen].candidate.cell;
                    let surprise = if is_named {
                        surprise(layout, cell, sampler.chances(&sea, &belief, cell, &mut self.rng))
                    } else {
                        unnamed_surprise(&sea, &belief, &self.odds, layout.answer(&sea, cell))
                    };
                    let candidate = &self.alternatives[chosen].candidate;
                    let estimate = critic.estimate(&sea, &self.odds, &cover, candidate, surprise);
                    let alternatives = first..self.alternatives.len();
                    let missed = layout.ship_at(cell).is_none();
                    self.choices.push(Choice { alternatives, chosen, missed, estimate });
                    cell
                }
            };
            let shot = layout.answer(&sea, cell);
            sea.record(shot);
            belief.record(&sea, shot);
            if is_named {
                sampler.record(shot);
            }
            shots += 1.0;
        }
        shots - self.choices.iter().map(|choice| choice.estimate.luck()).sum::<f32>()
    }

    /// Where a cell is sure to hit some unnamed ship, it is the only candidate. It still counts as a choice, because
    /// there is luck in whether it sinks that ship.
    #[inline(always)]
    fn find_candidates(&mut self, belief: &Belief, sea: &Sea, cover: &mut Cover) {
        let mut sure_hit = None;
        if sea.rules().reveal() != Reveal::Ship {
            self.attribution.update(belief, sea);
            sure_hit = sure_hit::of_any_ship(belief, sea, &self.attribution);
        }
        self.odds.update(belief, sea, &mut self.attribution, None);
        self.features.compute(sea, belief, &self.odds, cover);
        let candidates = &mut self.features.candidates;
        if let Some(sure) = candidates.iter().position(|candidate| Some(candidate.cell) == sure_hit) {
            candidates.swap(0, sure);
            candidates.truncate(1);
        }
    }

    /// Adds the candidate cells to the alternatives, and draws one of them.
    #[inline(always)]
    fn draw(&mut self, actor: &Network, temperature: f32) -> usize {
        let first = self.alternatives.len();
        for candidate in self.features.candidates.drain(..) {
            let activations = actor.run(&candidate.inputs);
            let merit = candidate.merit(&activations);
            self.alternatives.push(Alternative { candidate, activations, merit, chance: 0.0 });
        }
        let added = &mut self.alternatives[first..];
        let best = added.iter().map(|one| one.merit).fold(f32::MIN, f32::max);
        added.iter_mut().for_each(|one| one.chance = ((one.merit - best) / temperature).max(-30.0).exp());
        let total: f32 = added.iter().map(|one| one.chance).sum();
        added.iter_mut().for_each(|one| one.chance /= total);
        let mut left = fraction(&mut self.rng);
        let drawn = added.iter().position(|one| {
            left -= one.chance;
            left < 0.0
        });
        first + drawn.unwrap_or(0)
    }

    /// Teaches the critic what happened, and the actor how much better than usual each of its choices turned out.
    #[inline(always)]
    pub(super) fn teach(&self, mut actor: Option<&mut Learner>, critic: &mut Critic) {
        let mut expected_next = 0.0;
        let mut excess = 0.0;
        for Choice { alternatives, chosen, missed, estimate } in self.choices.iter().rev() {
            let td_error = f32::from(*missed) + expected_next - estimate.expected() - estimate.luck();
            expected_next = estimate.expected();
            excess = td_error + TRACE_DECAY * excess;
            critic.learn(estimate, excess, td_error);
            let Some(actor) = actor.as_deref_mut() else { continue };
            let usual: f32 = self.alternatives[alternatives.clone()].iter().map(|one| one.chance * one.merit).sum();
            let error = -excess - (self.alternatives[*chosen].merit - usual);
            for index in alternatives.clone() {
                let Alternative { candidate, activations, chance, .. } = &self.alternatives[index];
                let share = f32::from(index == *chosen) - chance;
                if share.abs() > 0.01 {
                    let mut change = [0.0; OUTPUTS];
                    change[0] = error * share;
                    actor.add_gradient(&candidate.inputs, activations, &change);
                }
            }
        }
    }
}

/// For each ship, whether a shot at the cell hits it, less the chance of that.
#[inline(always)]
fn surprise(layout: &Layout, cell: Cell, chances: [f32; SHIPS]) -> [f32; OUTPUTS] {
    let mut surprise = [0.0; OUTPUTS];
    for (ship, chance) in layout.rules().ships().zip(chances) {
        surprise[ship.index()] = f32::from(layout.ship_at(cell) == Some(ship)) - chance;
    }
    surprise
}
