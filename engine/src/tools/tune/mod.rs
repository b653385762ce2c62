//! Searches for the params with which a player has the fewest points, and confirms them on deals that it never saw.

mod axis;
mod budget;
mod choice;
mod evaluation;

use axis::ParamAxis;
use budget::Budget;
use evaluation::{Evaluation, Evaluator, Measurements};

use crate::agents::AgentError;
use crate::analysis::stats::{Estimate, Moments, Search, clock_error};
use crate::config::{Config, PlayerConfig, ScheduleFormat};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{DealOrder, GameKind};
use crate::os::CancelToken;
use crate::referee::Observer;
use crate::results::Header;
use crate::setup::roster::Options;
use crate::setup::tournament::Tournament;

pub(crate) struct Tuner {
    evaluator: Evaluator,
    axes: Vec<ParamAxis>,
    search: Search,
    pub budget: Budget,
    generations_played: u64,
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
        let lacks_opponent = config.game.kind == GameKind::Duel && config.players.len() == 1 && config.enter.is_empty();
        if lacks_opponent {
            config.players.push(choice::untuned_copy(&config.players[0], options, &config)?);
            config.schedule.format = ScheduleFormat::RoundRobin;
        }
        let tournament = Tournament::prepare_in_order(config, DealOrder::Shuffled, options)?;
        let player = tournament.header.find_player(&tune.player.value).map_err(|cause| tune.player.error(cause))?;
        let opponents = choice::opponents(&tournament.header, player, &tune)?;
        let entrant = &tournament.players[player.index()];
        let strategies = entrant.plugin.strategies(&entrant.options).map_err(|error| match error {
            AgentError::Host(error) => error,
            AgentError::Died(death) => {
                Error::Failed(format!("{:?} no longer loads: {}", tune.player.value, death.detail()))
            }
        })?;
        let declared = strategies.get(entrant.setup.strategy).map_or(&[][..], |info| &info.params);
        let start = &entrant.setup.params;
        let axes = choice::axes(&tune, declared, start)?;
        let starts = axes.iter().map(|axis| (axis.position(start[axis.index]), axis.shortest_step()));
        let search = Search::new(starts, tournament.seed.0);
        let evaluator = Evaluator { tournament, player, opponents };
        let budget = Budget::new(&tune, &evaluator, search.population() as u64, axes.len() as u64)?;
        Ok(Self { evaluator, axes, search, budget, generations_played: 0, has_forfeited: false })
    }

    pub fn header(&self) -> &Header {
        &self.evaluator.tournament.header
    }

    pub fn warnings(&self) -> Vec<String> {
        self.evaluator.tournament.warnings()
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

    /// The player with the search's current guess, which no game has measured.
    pub fn tuned(&self) -> PlayerConfig {
        let mut player = self.player().clone();
        player.params.iter_mut().zip(self.guess()).for_each(|(param, value)| param.value.1 = value);
        player
    }

    /// Plays one more generation, and returns its median candidate's points per game unless that was disqualified.
    pub fn step(&mut self, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Option<Estimate>> {
        let candidates: Vec<_> = self.search.candidates().iter().map(|position| self.params_at(position)).collect();
        // Whole numbers often make candidates alike, and those need to play only once.
        let mut distinct = Vec::new();
        let mut index_in_distinct = |candidate: &Vec<f64>| {
            distinct.iter().position(|known| known == candidate).unwrap_or_else(|| {
                distinct.push(candidate.clone());
                distinct.len() - 1
            })
        };
        let mut indices: Vec<_> = candidates.iter().map(&mut index_in_distinct).collect();
        let evaluation = Evaluation {
            candidates: &distinct,
            rounds: self.budget.rounds,
            deals: self.budget.searched_deals.clone(),
            offset: self.generations_played * self.budget.rounds,
            seed: self.next_seed(),
        };
        let points = self.evaluate(&evaluation, observer, cancel)?.points;
        let loss = |&index: &usize| mean(&points[index]).unwrap_or(f64::MAX);
        self.search.learn(&indices.iter().map(loss).collect::<Vec<_>>());
        self.generations_played += 1;
        indices.sort_by(|a, b| loss(a).total_cmp(&loss(b)));
        let median = &points[indices[indices.len() / 2]];
        let deals = evaluation.rounds.min(evaluation.deals.end - evaluation.deals.start);
        Ok(estimate_over_deals(median.iter().flatten().copied(), deals))
    }

    /// Plays the starting params and the search's guess on the deals that were held back.
    pub fn confirm(&mut self, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Confirmation> {
        let evaluation = Evaluation {
            candidates: &[self.start(), self.guess()],
            rounds: self.budget.confirming_rounds,
            deals: self.budget.held_back_deals.clone(),
            offset: 0,
            seed: self.next_seed(),
        };
        let measured = self.evaluate(&evaluation, observer, cancel)?;
        let before = &measured.points[0];
        let after = &measured.points[1];
        let gains = before.iter().flatten().zip(after.iter().flatten()).map(|(before, after)| before - after);
        let gain = estimate_over_deals(gains, self.budget.confirming_deals);
        Ok(Confirmation {
            games: 2 * evaluation.rounds * self.evaluator.games_per_round(),
            before: mean(before),
            after: mean(after),
            gain: gain.map(|gain| gain.widened(clock_error(measured.penalty))),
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
        self.evaluator.tournament.players[self.evaluator.player.index()].setup.params.clone()
    }

    fn guess(&self) -> Vec<f64> {
        if self.generations_played == 0 { self.start() } else { self.params_at(&self.search.guess()) }
    }

    fn params_at(&self, position: &[f64]) -> Vec<f64> {
        let mut params = self.start();
        self.axes.iter().zip(position).for_each(|(axis, &at)| params[axis.index] = axis.value(at));
        params
    }

    /// Each evaluation gives the players seeds of its own.
    fn next_seed(&self) -> Seed {
        Seed(self.evaluator.tournament.seed.player(u64::MAX, self.generations_played, 0))
    }
}

fn mean(points: &Option<Vec<f64>>) -> Option<f64> {
    points.as_ref().map(|points| points.iter().sum::<f64>() / points.len() as f64)
}

/// The mean of a figure that each round has, where the rounds go through so many deals again and again. The rounds on
/// one deal share its luck, and so make one sample.
fn estimate_over_deals(by_round: impl Iterator<Item = f64>, deals: u64) -> Option<Estimate> {
    let mut by_deal = vec![Moments::default(); deals as usize];
    for (round, figure) in by_round.enumerate() {
        by_deal[round % deals as usize].add(figure);
    }
    by_deal.iter().filter(|rounds| rounds.count() > 0).map(Moments::mean).collect::<Moments>().estimate()
}
