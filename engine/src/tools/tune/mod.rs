//! Searches for the params with which a player has the fewest points, and confirms them on deals that it never saw.

mod axis;
mod budget;
mod choice;
mod evaluation;

use axis::ParamAxis;
use budget::Budget;
use evaluation::{Evaluation, Evaluator, Measurements};

use crate::agents::AgentError;
use crate::analysis::luck::Basis;
use crate::analysis::stats::{Estimate, Moments, Search, clock_error};
use crate::config::{Config, PlayerConfig, ScheduleFormat};
use crate::error::{Error, Result};
use crate::games::{DealOrder, GameKind};
use crate::os::CancelToken;
use crate::referee::Observer;
use crate::results::Header;
use crate::setup::roster::Options;
use crate::setup::tournament::Tournament;
use crate::tools::stage::Stages;

pub(crate) struct Tuner {
    evaluator: Evaluator,
    axes: Vec<ParamAxis>,
    search: Search,
    pub budget: Budget,
    generations_played: u64,
    /// For each generation but the first, the gain of the guess over the start, deal by deal.
    gains: Vec<Moments>,
    /// The mean time penalty in the last generation.
    penalty: f64,
    has_forfeited: bool,
}

/// The tuned params against those of the config, on deals that the search never saw. Points are per game.
pub(crate) struct Confirmation {
    pub games: u64,
    /// The points of the starting params, or `None` if they were disqualified.
    pub before: Option<f64>,
    /// The points of the tuned params, or `None` if they were disqualified.
    pub after: Option<f64>,
    /// How many points fewer the tuned params have.
    pub gain: Option<Estimate>,
    pub basis: Basis,
}

impl Confirmation {
    /// Whether the tuned params have proved the better.
    pub fn shows_gain(&self) -> bool {
        self.gain.map_or(self.after.is_some(), |gain| gain.is_clear() && gain.value > 0.0)
    }
}

impl Tuner {
    pub fn prepare(mut config: Config, options: Options) -> Result<Self> {
        let missing = || Error::at(&config.origin, r#"there is no [tune] table; add one with player = "NAME""#);
        let tune = config.tune.clone().ok_or_else(missing)?;
        config.sprt = None;
        // A player may meet any other in a Swiss or a knockout.
        if config.schedule.format.has_stages() {
            config.schedule.format = ScheduleFormat::RoundRobin;
        }
        let lacks_opponent = config.game.kind == GameKind::Duel
            && config.players.len() == 1
            && config.enter.is_empty()
            && config.submissions.is_empty();
        if lacks_opponent {
            config.players.push(choice::untuned_copy(&config.players[0], options, &config)?);
            config.schedule.format = ScheduleFormat::RoundRobin;
        }
        let tournament = Tournament::prepare_in_order(config, DealOrder::Shuffled, options)?;
        let player = tournament.header.find_player(&tune.player.value).map_err(|cause| tune.player.error(cause))?;
        let opponents = choice::opponents(&tournament.header, player, &tune)?;
        let loaded = &tournament.players[player.index()];
        let strategies = loaded.plugin.strategies(&loaded.options).map_err(|error| match error {
            AgentError::Host(error) => error,
            AgentError::Died(death) => {
                Error::Failed(format!("{:?} no longer loads: {}", tune.player.value, death.detail()))
            }
        })?;
        let declared = strategies.get(loaded.setup.strategy).map_or(&[][..], |info| &info.params);
        let start = &loaded.setup.params;
        let axes = choice::axes(&tune, declared, start)?;
        let starts = axes.iter().map(|axis| (axis.position(start[axis.index]), axis.shortest_step()));
        let search = Search::new(starts, tournament.seed.0);
        let evaluator = Evaluator { stages: Stages::new(tournament, tune.plain), player, opponents };
        let budget = Budget::new(&tune, &evaluator, search.population() as u64, axes.len() as u64)?;
        Ok(Self {
            evaluator,
            axes,
            search,
            budget,
            generations_played: 0,
            gains: Vec::new(),
            penalty: 0.0,
            has_forfeited: false,
        })
    }

    pub fn header(&self) -> &Header {
        &self.evaluator.stages.tournament.header
    }

    pub fn warnings(&self) -> Vec<String> {
        self.evaluator.stages.tournament.warnings()
    }

    /// The player as the config has it.
    pub fn player(&self) -> &PlayerConfig {
        &self.header().config.players[self.evaluator.player.index()]
    }

    pub fn opponents(&self) -> impl Iterator<Item = &str> {
        self.evaluator.opponents.iter().map(|&id| self.header().name(id))
    }

    /// Whether the search varies the param with this name.
    pub fn varies(&self, name: &str) -> bool {
        self.axes.iter().any(|axis| axis.name() == name)
    }

    /// The player with the search's current guess.
    pub fn tuned(&self) -> PlayerConfig {
        let mut player = self.player().clone();
        for (param, value) in player.params.iter_mut().zip(self.guess()) {
            param.value.1 = value;
        }
        player
    }

    /// Plays one more generation, and returns which points it went by.
    pub fn step(&mut self, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Basis> {
        let candidates: Vec<_> = self.search.candidates().iter().map(|position| self.params_at(position)).collect();
        // Whole numbers often make candidates alike, and those need to play only once.
        let mut distinct = Vec::new();
        let mut index_in_distinct = |candidate: &Vec<f64>| {
            distinct.iter().position(|known| known == candidate).unwrap_or_else(|| {
                distinct.push(candidate.clone());
                distinct.len() - 1
            })
        };
        let indices: Vec<_> = candidates.iter().map(&mut index_in_distinct).collect();
        let start = index_in_distinct(&self.start());
        let guess = index_in_distinct(&self.guess());
        let evaluation = Evaluation {
            candidates: &distinct,
            rounds: self.budget.rounds,
            deals: self.budget.searched_deals.clone(),
            offset: self.generations_played * self.budget.rounds,
            number: self.generations_played,
        };
        let Measurements { points, basis, penalty, .. } = self.evaluate(&evaluation, observer, cancel)?;
        let loss = |&index: &usize| mean(&points[index]).unwrap_or(f64::MAX);
        self.search.learn(&indices.iter().map(loss).collect::<Vec<_>>());
        // The first guess is the start itself.
        if self.generations_played > 0 {
            self.gains.push(gains(&points[start], &points[guess]).collect());
        }
        self.penalty = penalty;
        self.generations_played += 1;
        Ok(basis)
    }

    /// How many points fewer than the starting params the guesses of the last third of the generations had. Each guess
    /// was made before the deals that measured it, so the search does not flatter this figure. That holds only until a
    /// file's deals come round again, and from then on there is no figure.
    pub fn recent_gain(&self) -> Option<Estimate> {
        if self.has_repeated_deals() {
            return None;
        }
        let third = self.gains.len().div_ceil(3);
        let recent = &self.gains[self.gains.len() - third..];
        Some(Moments::stratified(recent)?.widened(clock_error(self.penalty)))
    }

    pub fn has_repeated_deals(&self) -> bool {
        let deals = &self.budget.searched_deals;
        self.generations_played * self.budget.rounds > deals.end - deals.start
    }

    /// Plays the starting params and the search's guess on the deals that were held back.
    pub fn confirm(&mut self, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Confirmation> {
        let evaluation = Evaluation {
            candidates: &[self.start(), self.guess()],
            rounds: self.budget.confirming_rounds,
            deals: self.budget.held_back_deals.clone(),
            offset: 0,
            number: self.generations_played,
        };
        let measured = self.evaluate(&evaluation, observer, cancel)?;
        let before = &measured.points[0];
        let after = &measured.points[1];
        let gain = over_deals(gains(before, after), self.budget.confirming_deals).estimate();
        Ok(Confirmation {
            games: 2 * evaluation.rounds * self.evaluator.games_per_round(),
            before: mean(before),
            after: mean(after),
            gain: gain.map(|gain| gain.widened(clock_error(measured.penalty))),
            basis: measured.basis,
        })
    }

    /// Plays an evaluation. No results are kept to look a fault up in, so a warning quotes the first fault.
    fn evaluate(
        &mut self,
        evaluation: &Evaluation,
        observer: &mut dyn Observer,
        cancel: &CancelToken,
    ) -> Result<Measurements> {
        let measured = self.evaluator.run(evaluation, observer, cancel)?;
        if let Some(fault) = measured.first_fault.as_ref().filter(|_| !self.has_forfeited) {
            self.has_forfeited = true;
            let name = self.player().name();
            observer.warn(&format!("with some params {name:?} forfeits games; the first was {fault}"));
        }
        Ok(measured)
    }

    fn start(&self) -> Vec<f64> {
        self.evaluator.stages.tournament.players[self.evaluator.player.index()].setup.params.clone()
    }

    fn guess(&self) -> Vec<f64> {
        if self.generations_played == 0 { self.start() } else { self.params_at(&self.search.guess()) }
    }

    fn params_at(&self, position: &[f64]) -> Vec<f64> {
        let mut params = self.start();
        for (axis, &at) in self.axes.iter().zip(position) {
            params[axis.index] = axis.value(at);
        }
        params
    }
}

fn mean(points: &Option<Vec<f64>>) -> Option<f64> {
    points.as_ref().map(|points| points.iter().sum::<f64>() / points.len() as f64)
}

/// Each round's gain, or none if either was disqualified.
fn gains(before: &Option<Vec<f64>>, after: &Option<Vec<f64>>) -> impl Iterator<Item = f64> {
    before.iter().flatten().zip(after.iter().flatten()).map(|(before, after)| before - after)
}

/// The samples of a figure that each round has, where the rounds go through so many deals again and again. The rounds on
/// one deal share its luck, and so make one sample.
fn over_deals(by_round: impl Iterator<Item = f64>, deals: u64) -> Moments {
    let mut by_deal = vec![Moments::default(); deals as usize];
    for (round, figure) in by_round.enumerate() {
        by_deal[round % deals as usize].add(figure);
    }
    by_deal.iter().filter(|rounds| rounds.count() > 0).map(Moments::mean).collect()
}
