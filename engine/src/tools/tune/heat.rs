//! One small tournament in which several sets of params play the same deals.

use std::ops::Range;

use crate::analysis::stats::Moments;
use crate::config::{Format, Located, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::Dealer;
use crate::games::chance::Seed;
use crate::input::Fingerprint;
use crate::os::CancelToken;
use crate::plan::{Plan, PlayerId};
use crate::referee::{self, Observer, RunContext};
use crate::results::{Header, Results};
use crate::setup::tournament::Tournament;

/// What stays the same from heat to heat.
pub(super) struct Track {
    pub tournament: Tournament,
    pub player: PlayerId,
    /// Whom each candidate meets. None, in a game for one.
    pub opponents: Vec<PlayerId>,
}

/// What differs.
pub(super) struct Heat<'a> {
    /// Each is a value for every param.
    pub candidates: &'a [Vec<f64>],
    pub rounds: u64,
    /// Round `r` is dealt as the tournament's round `first + r` of this range, starting again at its end.
    pub deals: Range<u64>,
    pub first: u64,
    /// What the players' seeds come from.
    pub seed: Seed,
}

/// What a heat found.
pub(super) struct Form {
    /// Each candidate's points per game in each round, or `None` if it was disqualified.
    pub points: Vec<Option<Vec<f64>>>,
    /// The candidates' mean time penalty in a game.
    pub penalty: f64,
    /// The kind and detail of the first fault that a candidate made.
    pub first_fault: Option<String>,
}

impl Track {
    /// How many games a candidate plays in a round on every size.
    pub fn games_per_round(&self) -> u64 {
        let config = &self.tournament.header.config;
        (self.opponents.len().max(1) * config.rules.sizes().len() * config.game.kind.seats()) as u64
    }

    pub fn run(&self, heat: &Heat, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Form> {
        let (tournament, count) = (&self.tournament, heat.candidates.len());
        let sources = || std::iter::repeat_n(self.player, count).chain(self.opponents.iter().copied());
        let mut players: Vec<_> = sources().map(|id| tournament.players[id.index()].clone()).collect();
        players.iter_mut().zip(heat.candidates).for_each(|(entrant, params)| entrant.setup.params.clone_from(params));
        let header = self.header(sources(), count, heat.rounds)?;
        let dealer = Window { dealer: &*tournament.dealer, deals: heat.deals.clone(), first: heat.first };
        let players = players.iter().map(|player| player as _).collect();
        let context = RunContext { header: &header, seed: heat.seed, dealer: &dealer, players };
        let mut results = Results::create(None, header.clone())?;
        referee::play(&context, &mut results, tournament.options.jobs, None, observer, cancel)?;

        if let Some(opponent) = header.players().skip(count).find(|&id| results.cutoffs.is_disqualified(id)) {
            let name = header.name(opponent);
            return Err(Error::Failed(format!("the opponent {name:?} is disqualified; mend it, or leave it out")));
        }
        let mut points = vec![vec![0.0; heat.rounds as usize]; count];
        let (mut penalties, mut first_fault) = (Moments::default(), None);
        for game in results.games() {
            let game = game?;
            for (seat, candidate) in header.plan.seating(&game.spec).filter(|(_, id)| id.index() < count) {
                let scored = game.points(&header, seat);
                points[candidate.index()][game.spec.round as usize] += scored / self.games_per_round() as f64;
                penalties.add(scored - f64::from(game.base(&header, seat)));
                if let Some(fault) = game.fault.as_ref().filter(|fault| fault.seat == seat) {
                    first_fault.get_or_insert_with(|| format!("({}) {}", fault.kind.name(), fault.detail));
                }
            }
        }
        let standing = |(points, id)| (!results.cutoffs.is_disqualified(id)).then_some(points);
        let points = points.into_iter().zip(header.players()).map(standing).collect();
        Ok(Form { points, penalty: penalties.mean_and_variance().map_or(0.0, |(mean, _)| mean), first_fault })
    }

    /// A tournament of `sources`, the first `candidates` of whom each meet all of the rest.
    fn header(&self, sources: impl Iterator<Item = PlayerId>, candidates: usize, rounds: u64) -> Result<Header> {
        let whole = &self.tournament.header;
        let (mut config, mut manifest) = (whole.config.clone(), whole.manifest.clone());
        (config.players, manifest.builds) = sources
            .map(|id| (whole.config.players[id.index()].clone(), whole.manifest.builds[id.index()].clone()))
            .unzip();
        let (tried, opponents) = config.players.split_at_mut(candidates);
        for (player, number) in tried.iter_mut().zip(1..) {
            player.name = Some(Located::new(format!("{} (candidate {number})", player.name()), &config.origin));
        }
        let pair = |a: &PlayerConfig, b: &PlayerConfig| [a.name().to_owned(), b.name().to_owned()];
        let pairs = opponents.iter().flat_map(|b| tried.iter().map(move |a| pair(a, b))).collect();
        config.schedule.format = Format::Pairs(Located::new(pairs, &config.origin));
        manifest.rounds = rounds;
        Ok(Header { plan: Plan::new(&config, rounds)?, config, manifest })
    }
}

/// Some of another dealer's deals.
struct Window<'a> {
    dealer: &'a dyn Dealer,
    deals: Range<u64>,
    first: u64,
}

impl Dealer for Window<'_> {
    fn rounds(&self) -> Option<u64> {
        None
    }

    fn file(&self) -> Option<&Fingerprint> {
        self.dealer.file()
    }

    fn deal(&self, size: usize, round: u64) -> Result<Vec<u32>> {
        self.dealer.deal(size, self.deals.start + (self.first + round) % (self.deals.end - self.deals.start))
    }
}
