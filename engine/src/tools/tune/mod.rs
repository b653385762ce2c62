//! Searches for the params with which a player has the fewest points, and confirms them on deals that it never saw.

mod budget;
mod choice;
mod heat;
mod knob;

use budget::Budget;
use heat::{Form, Heat, Track};
use knob::Knob;

use crate::agents::AgentError;
use crate::analysis::stats::{Estimate, Moments, Search};
use crate::config::{Config, Format, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::GameKind;
use crate::games::chance::Seed;
use crate::os::CancelToken;
use crate::referee::Observer;
use crate::results::Header;
use crate::setup::roster::Options;
use crate::setup::tournament::Tournament;

pub(crate) struct Tuner {
    track: Track,
    knobs: Vec<Knob>,
    search: Search,
    pub budget: Budget,
    generations_played: u64,
    has_forfeited: bool,
}

/// The tuned params against those of the config, on fresh deals. Points are per game.
pub(crate) struct Confirmation {
    pub games: u64,
    /// `None` for params that were disqualified.
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// `before` less `after`.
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
        if let ([alone], [], GameKind::Duel) = (&config.players[..], &config.enter[..], config.game.kind) {
            config.players.push(choice::sparring_partner(alone, options, &config)?);
            config.schedule.format = Format::RoundRobin;
        }
        let tournament = Tournament::prepare(config, options)?;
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
        let knobs = choice::knobs(&tune, declared, start)?;
        let axes = knobs.iter().map(|knob| (knob.position(start[knob.index]), knob.shortest_step()));
        let search = Search::new(axes, tournament.seed.0);
        let track = Track { tournament, player, opponents };
        let budget = Budget::new(&tune, &track, search.population() as u64, knobs.len() as u64)?;
        Ok(Self { track, knobs, search, budget, generations_played: 0, has_forfeited: false })
    }

    pub fn header(&self) -> &Header {
        &self.track.tournament.header
    }

    pub fn warnings(&self) -> Vec<String> {
        self.track.tournament.warnings()
    }

    /// The player as the config has it.
    pub fn player(&self) -> &PlayerConfig {
        &self.header().config.players[self.track.player.index()]
    }

    pub fn opponents(&self) -> impl Iterator<Item = &str> {
        self.track.opponents.iter().map(|&id| self.header().name(id))
    }

    /// Whether the search varies the param with this name.
    pub fn varies(&self, name: &str) -> bool {
        self.knobs.iter().any(|knob| knob.name() == name)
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
        let mut entry = |candidate: &Vec<f64>| {
            distinct.iter().position(|known| known == candidate).unwrap_or_else(|| {
                distinct.push(candidate.clone());
                distinct.len() - 1
            })
        };
        let mut entries: Vec<_> = candidates.iter().map(&mut entry).collect();
        let Budget { rounds, ref searched_deals, .. } = self.budget;
        let (deals, first) = (searched_deals.clone(), self.generations_played * rounds);
        let heat = Heat { candidates: &distinct, rounds, deals, first, seed: self.next_seed() };
        let points = self.run(&heat, observer, cancel)?.points;
        let loss = |&entry: &usize| mean(&points[entry]).unwrap_or(f64::MAX);
        self.search.learn(&entries.iter().map(loss).collect::<Vec<_>>());
        self.generations_played += 1;
        entries.sort_by(|a, b| loss(a).total_cmp(&loss(b)));
        Ok(points[entries[entries.len() / 2]].iter().flatten().copied().collect::<Moments>().estimate())
    }

    pub fn confirm(&mut self, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Confirmation> {
        let (rounds, deals) = (self.budget.confirming_rounds, self.budget.fresh_deals.clone());
        let heat = Heat { candidates: &[self.start(), self.guess()], rounds, deals, first: 0, seed: self.next_seed() };
        let Form { points, penalty, .. } = self.run(&heat, observer, cancel)?;
        let gains = points[0].iter().flatten().zip(points[1].iter().flatten()).map(|(before, after)| before - after);
        // The rounds on one deal share its luck, and so make one sample.
        let mut by_deal = vec![Moments::default(); self.budget.confirming_deals as usize];
        gains.zip((0..by_deal.len()).cycle()).for_each(|(gain, deal)| by_deal[deal].add(gain));
        let gains = by_deal.iter().filter_map(|gains| Some(gains.mean_and_variance()?.0));
        Ok(Confirmation {
            games: 2 * rounds * self.track.games_per_round(),
            before: mean(&points[0]),
            after: mean(&points[1]),
            gain: gains.collect::<Moments>().estimate().map(|gain| gain.with_clock_doubt(penalty)),
        })
    }

    /// Plays a heat. No results are kept to look a fault up in, so the first of the whole search is told.
    fn run(&mut self, heat: &Heat, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Form> {
        let form = self.track.run(heat, observer, cancel)?;
        if let Some(fault) = form.first_fault.as_ref().filter(|_| !self.has_forfeited) {
            self.has_forfeited = true;
            observer
                .warn(&format!("with some params {:?} forfeits games; the first was {fault}", self.player().name()));
        }
        Ok(form)
    }

    fn start(&self) -> Vec<f64> {
        self.track.tournament.players[self.track.player.index()].setup.params.clone()
    }

    fn guess(&self) -> Vec<f64> {
        if self.generations_played == 0 { self.start() } else { self.params_at(&self.search.guess()) }
    }

    fn params_at(&self, position: &[f64]) -> Vec<f64> {
        let mut params = self.start();
        self.knobs.iter().zip(position).for_each(|(knob, &at)| params[knob.index] = knob.value(at));
        params
    }

    /// Each heat gives the players seeds of its own.
    fn next_seed(&self) -> Seed {
        Seed(self.track.tournament.seed.player(u64::MAX, self.generations_played, 0))
    }
}

fn mean(points: &Option<Vec<f64>>) -> Option<f64> {
    points.as_ref().map(|points| points.iter().sum::<f64>() / points.len() as f64)
}
