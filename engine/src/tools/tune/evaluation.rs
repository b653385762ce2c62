//! One small tournament in which several sets of params play the same deals.

use std::ops::Range;

use crate::analysis::stats::Moments;
use crate::config::{Located, PlayerConfig, ScheduleFormat};
use crate::error::{Error, Result};
use crate::games::Dealer;
use crate::games::chance::Seed;
use crate::input::Fingerprint;
use crate::os::CancelToken;
use crate::plan::{Plan, PlayerId};
use crate::referee::{self, Observer, RunContext};
use crate::results::{Header, Results};
use crate::setup::tournament::Tournament;

/// Measures sets of params for one player. It holds all that is the same in every evaluation.
pub(super) struct Evaluator {
    pub tournament: Tournament,
    pub player: PlayerId,
    /// The players that each candidate meets. A solo game has none.
    pub opponents: Vec<PlayerId>,
}

/// The sets of params to measure together, and the games in which to measure them.
pub(super) struct Evaluation<'a> {
    /// Each candidate has a value for every param of the strategy.
    pub candidates: &'a [Vec<f64>],
    pub rounds: u64,
    /// The rounds of the whole tournament whose deals are used. After the last of them comes the first again.
    pub deals: Range<u64>,
    /// How many of `deals` are skipped before round 0.
    pub offset: u64,
    /// The players' seeds are derived from this one.
    pub seed: Seed,
}

/// How the candidates of an evaluation did.
pub(super) struct Measurements {
    /// Each candidate's points per game in each round, or `None` if it was disqualified.
    pub points: Vec<Option<Vec<f64>>>,
    /// The candidates' mean time penalty in a game.
    pub penalty: f64,
    /// The kind and detail of the first fault that a candidate made.
    pub first_fault: Option<String>,
}

impl Evaluator {
    /// How many games a candidate plays in a round on every size.
    pub fn games_per_round(&self) -> u64 {
        let config = &self.tournament.header.config;
        (self.opponents.len().max(1) * config.rules.sizes().len() * config.game.kind.seats()) as u64
    }

    pub fn run(
        &self,
        evaluation: &Evaluation,
        observer: &mut dyn Observer,
        cancel: &CancelToken,
    ) -> Result<Measurements> {
        let tournament = &self.tournament;
        let candidates = evaluation.candidates.len();
        let mut players: Vec<_> = self.originals(candidates).map(|id| tournament.players[id.index()].clone()).collect();
        for (player, params) in players.iter_mut().zip(evaluation.candidates) {
            player.setup.params.clone_from(params);
        }
        let header = self.header(candidates, evaluation.rounds)?;
        let dealer =
            RangeDealer { dealer: &*tournament.dealer, deals: evaluation.deals.clone(), offset: evaluation.offset };
        let players = players.iter().map(|player| player as _).collect();
        let context = RunContext { header: &header, seed: evaluation.seed, dealer: &dealer, players };
        let mut results = Results::create(None, header.clone())?;
        referee::play(&context, &mut results, tournament.options.jobs, None, observer, cancel)?;

        if let Some(opponent) = header.players().skip(candidates).find(|&id| results.cutoffs.is_disqualified(id)) {
            let name = header.name(opponent);
            return Err(Error::Failed(format!("the opponent {name:?} is disqualified; mend it, or leave it out")));
        }
        self.measure(evaluation, &results)
    }

    fn measure(&self, evaluation: &Evaluation, results: &Results) -> Result<Measurements> {
        let header = &results.header;
        let candidates = evaluation.candidates.len();
        let mut points = vec![vec![0.0; evaluation.rounds as usize]; candidates];
        let mut penalties = Moments::default();
        let mut first_fault = None;
        for game in results.games() {
            let game = game?;
            for (seat, candidate) in header.plan.seating(&game.spec).filter(|(_, id)| id.index() < candidates) {
                let scored = game.points(header, seat);
                points[candidate.index()][game.spec.round as usize] += scored / self.games_per_round() as f64;
                penalties.add(scored - f64::from(game.base(header, seat)));
                if let Some(fault) = game.fault_of(seat) {
                    first_fault.get_or_insert_with(|| format!("({}) {}", fault.kind.name(), fault.detail));
                }
            }
        }
        let unless_disqualified = |(points, id)| (!results.cutoffs.is_disqualified(id)).then_some(points);
        let points = points.into_iter().zip(header.players()).map(unless_disqualified).collect();
        Ok(Measurements { points, penalty: penalties.mean(), first_fault })
    }

    /// For each player of an evaluation, the player of the whole tournament that it copies. The candidates come first.
    fn originals(&self, candidates: usize) -> impl Iterator<Item = PlayerId> {
        std::iter::repeat_n(self.player, candidates).chain(self.opponents.iter().copied())
    }

    /// The header of a tournament in which each candidate meets every opponent.
    fn header(&self, candidates: usize, rounds: u64) -> Result<Header> {
        let whole = &self.tournament.header;
        let mut config = whole.config.clone();
        config.players = self.originals(candidates).map(|id| whole.config.players[id.index()].clone()).collect();
        let (copies, opponents) = config.players.split_at_mut(candidates);
        for (player, number) in copies.iter_mut().zip(1..) {
            player.name = Some(Located::new(format!("{} (candidate {number})", player.name()), &config.origin));
        }
        let pair = |a: &PlayerConfig, b: &PlayerConfig| [a.name().to_owned(), b.name().to_owned()];
        let pairs = opponents.iter().flat_map(|b| copies.iter().map(move |a| pair(a, b))).collect();
        config.schedule.format = ScheduleFormat::Pairs(Located::new(pairs, &config.origin));

        let mut manifest = whole.manifest.clone();
        manifest.builds = self.originals(candidates).map(|id| whole.manifest.builds[id.index()].clone()).collect();
        manifest.rounds = rounds;
        // These rounds are not those of the whole tournament, so its shuffle does not describe them.
        manifest.shuffle = None;
        Ok(Header { plan: Plan::new(&config, rounds)?, config, manifest })
    }
}

/// Deals a range of another dealer's rounds, over and over.
struct RangeDealer<'a> {
    dealer: &'a dyn Dealer,
    deals: Range<u64>,
    offset: u64,
}

impl Dealer for RangeDealer<'_> {
    fn rounds(&self) -> Option<u64> {
        None
    }

    fn file(&self) -> Option<&Fingerprint> {
        self.dealer.file()
    }

    fn deal(&self, size: usize, round: u64) -> Result<Vec<u32>> {
        let count = self.deals.end - self.deals.start;
        self.dealer.deal(size, self.deals.start + (self.offset + round) % count)
    }
}
