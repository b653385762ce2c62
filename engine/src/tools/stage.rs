//! Plays a tournament in *stages*: small tournaments whose players are chosen from the results of the earlier ones.

use std::ops::Range;

use crate::analysis::luck::{self, Basis, RunLuck};
use crate::analysis::stats::Moments;
use crate::config::{Located, ScheduleFormat};
use crate::error::{Error, Result};
use crate::games::Dealer;
use crate::games::chance::Seed;
use crate::input::Fingerprint;
use crate::os::CancelToken;
use crate::plan::{Plan, PlayerId};
use crate::referee::{self, Observer, RunContext};
use crate::results::{Header, Record, Results};
use crate::setup::tournament::Tournament;

/// All that is the same in every stage.
pub(super) struct Stages {
    pub tournament: Tournament,
    /// This is `None` if the game has no luck to measure.
    pub luck: Option<RunLuck>,
    /// Whether only plain points are wanted. A player that is too lucky is still found.
    is_plain: bool,
}

pub(super) struct Stage {
    pub participants: Vec<Participant>,
    /// Which participants meet, by their places in that list. A solo game has none.
    pub pairs: Vec<[usize; 2]>,
    pub rounds: u64,
    /// The rounds of the whole tournament whose deals are used. After the last of them comes the first again.
    pub deals: Range<u64>,
    /// How many of `deals` are skipped before round 0.
    pub offset: u64,
    /// Each stage has its own number, and so gives the players seeds of its own.
    pub number: u64,
}

/// A player of the whole tournament in one stage.
pub(super) struct Participant {
    pub player: PlayerId,
    /// A value for every param of its strategy, in place of its own. A player may enter several times with these.
    pub params: Option<Vec<f64>>,
}

/// How one participant did in a stage.
#[derive(Clone, Default)]
pub(super) struct Performance {
    /// Its points per game in each round. They mean nothing if it or an opponent is disqualified.
    pub plain: Vec<f64>,
    pub adjusted: Vec<f64>,
    /// Its time penalty in each game.
    pub penalties: Moments,
    pub faults: u64,
    /// The kind and detail of its first fault.
    pub first_fault: Option<String>,
    pub is_disqualified: bool,
}

impl Performance {
    pub fn points(&self, basis: Basis) -> &[f64] {
        if basis == Basis::Adjusted { &self.adjusted } else { &self.plain }
    }
}

impl Stages {
    pub fn new(tournament: Tournament, is_plain: bool) -> Self {
        Self { luck: RunLuck::of(&tournament.header), tournament, is_plain }
    }

    /// Which points compare these players of the whole tournament.
    pub fn basis(&self, players: &[PlayerId]) -> Basis {
        self.luck.as_ref().filter(|_| !self.is_plain).map_or(Basis::Plain, |luck| luck.basis(players))
    }

    /// How many games a pairing plays in a round on every size.
    pub fn games_per_round(&self) -> u64 {
        let config = &self.tournament.header.config;
        (config.rules.sizes().len() * config.game.kind.seats()) as u64
    }

    /// The error that ends the stages when the others can no longer be measured against this opponent.
    pub fn opponent_disqualified(&self, opponent: PlayerId) -> Error {
        let name = self.tournament.header.name(opponent);
        Error::Failed(format!("the opponent {name:?} is disqualified; mend it, or leave it out"))
    }

    /// Gives the performance of each participant.
    pub fn play(
        &mut self,
        stage: &Stage,
        observer: &mut dyn Observer,
        cancel: &CancelToken,
    ) -> Result<Vec<Performance>> {
        let tournament = &self.tournament;
        let load = |participant: &Participant| {
            let mut player = tournament.players[participant.player.index()].clone();
            if let Some(params) = &participant.params {
                player.setup.params.clone_from(params);
            }
            player
        };
        let players: Vec<_> = stage.participants.iter().map(load).collect();
        let header = self.header(stage)?;
        let dealer = RangeDealer { dealer: &*tournament.dealer, deals: stage.deals.clone(), offset: stage.offset };
        let seed = Seed(tournament.seed.player(u64::MAX, stage.number, 0));
        let players = players.iter().map(|player| player as _).collect();
        let context = RunContext { header: &header, seed, dealer: &dealer, players };
        let mut results = Results::create(None, header.clone())?;
        referee::play(&context, &mut results, tournament.options.jobs, None, observer, cancel)?;
        self.measure(stage, &results)
    }

    fn measure(&mut self, stage: &Stage, results: &Results) -> Result<Vec<Performance>> {
        let header = &results.header;
        let blank = |id| Performance {
            plain: vec![0.0; stage.rounds as usize],
            is_disqualified: results.cutoffs.is_disqualified(id),
            ..Performance::default()
        };
        let mut performances: Vec<_> = header.players().map(blank).collect();
        let participant_of = |game: &Record| header.plan.players(game.spec.pairing)[0].index();
        for measured in luck::with_luck(results.samples(), self.luck.as_ref().map(RunLuck::model)) {
            let (sample, lucks) = measured?;
            sample.iter().for_each(|game| add_game(&mut performances, header, game));
            if let Some(luck) = &mut self.luck {
                let players: Vec<_> =
                    sample.iter().map(|game| stage.participants[participant_of(game)].player).collect();
                let adjusted = luck.add_for(&players, header, &sample, &lucks);
                for (game, points) in sample.iter().zip(adjusted) {
                    performances[participant_of(game)].adjusted.push(points);
                }
            }
        }
        for (index, performance) in performances.iter_mut().enumerate() {
            let pairings = stage.pairs.iter().filter(|pair| pair.contains(&index)).count().max(1);
            let games = (pairings as u64 * self.games_per_round()) as f64;
            performance.plain.iter_mut().for_each(|points| *points /= games);
        }
        Ok(performances)
    }

    fn header(&self, stage: &Stage) -> Result<Header> {
        let whole = &self.tournament.header;
        let mut config = whole.config.clone();
        config.anchor = None;
        let enter = |(participant, number): (&Participant, u64)| {
            let mut player = whole.config.players[participant.player.index()].clone();
            if participant.params.is_some() {
                player.name = Some(Located::new(format!("{} (candidate {number})", player.name()), &config.origin));
            }
            player
        };
        config.players = stage.participants.iter().zip(1..).map(enter).collect();
        let pairs = stage.pairs.iter().map(|pair| pair.map(|index| config.players[index].name().to_owned())).collect();
        config.schedule.format = ScheduleFormat::Pairs(Located::new(pairs, &config.origin));

        let mut manifest = whole.manifest.clone();
        let build_of = |participant: &Participant| whole.manifest.builds[participant.player.index()].clone();
        manifest.builds = stage.participants.iter().map(build_of).collect();
        manifest.rounds = stage.rounds;
        // These rounds are not those of the whole tournament, so its shuffle does not describe them.
        manifest.shuffle = None;
        Ok(Header { plan: Plan::new(&config, stage.rounds)?, config, manifest })
    }
}

fn add_game(performances: &mut [Performance], header: &Header, game: &Record) {
    for (seat, participant) in header.plan.seating(&game.spec) {
        let performance = &mut performances[participant.index()];
        performance.plain[game.spec.round as usize] += game.points(header, seat);
        performance.penalties.add(game.penalty(header, seat));
        if let Some(fault) = game.fault_of(seat) {
            performance.faults += 1;
            performance.first_fault.get_or_insert_with(|| format!("({}) {}", fault.kind.name(), fault.detail));
        }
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
