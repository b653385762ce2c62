//! Ranks several players, or two against a pool of opponents, and plays on only where the order is in doubt.

mod leads;

use std::cmp::Reverse;
use std::time::Instant;

use itertools::Itertools;

use self::leads::{PairLeads, RoundFigure};
use super::stage::{Participant, Performance, Stage, Stages};
use crate::analysis::sequential::{Allowance, Criterion, Finding, Outcome, RankedPair, RankedPlayer, Ranking};
use crate::analysis::stats::Moments;
use crate::error::Result;
use crate::games::{GameKind, MAX_GAMES};
use crate::os::CancelToken;
use crate::plan::PlayerId;
use crate::referee::Observer;
use crate::results::Header;
use crate::setup::tournament::Tournament;

/// A stage adds a quarter to the rounds so far, within these limits.
const FEWEST_ROUNDS: u64 = 8;
const MOST_ROUNDS: u64 = 1 << 13;

/// In a duel, a contender's points are its mean against the pool, or with no pool against all other contenders.
pub(crate) struct Ranker {
    stages: Stages,
    criterion: Criterion,
    /// The contenders are the tournament's first players.
    contenders: Vec<Contender>,
    /// The pool is the rest of its players.
    pool: Vec<PlayerId>,
    /// Every player's faults, over all stages.
    faults: Vec<u64>,
    leads: PairLeads,
    stages_played: u64,
    rounds: u64,
    games: u64,
}

#[derive(Clone, Default)]
struct Contender {
    points: RoundFigure,
    /// Its mean time penalty in each stage.
    penalties: Moments,
    games: u64,
}

impl Ranker {
    pub fn new(tournament: Tournament, contenders: usize, criterion: Criterion, is_plain: bool) -> Self {
        // Every pair has its share of the risk, so that the whole order holds with the stated confidence.
        let pairs = contenders * (contenders - 1) / 2;
        Self {
            criterion: Criterion { risk: criterion.risk / pairs as f64, ..criterion },
            contenders: vec![Contender::default(); contenders],
            pool: tournament.header.players().skip(contenders).collect(),
            faults: vec![0; tournament.players.len()],
            leads: PairLeads::default(),
            stages: Stages::new(tournament, is_plain),
            stages_played: 0,
            rounds: 0,
            games: 0,
        }
    }

    pub fn header(&self) -> &Header {
        &self.stages.tournament.header
    }

    /// Plays until the order is settled, or the allowance or a file's deals run out.
    pub fn play(&mut self, allowance: Allowance, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<()> {
        let started = Instant::now();
        self.stages.tournament.warnings().iter().for_each(|warning| observer.warn(warning));
        loop {
            let in_doubt = self.in_doubt();
            let Some(stage) = self.next_stage(&in_doubt, allowance.games) else { return Ok(()) };
            let performances = self.stages.play(&stage, observer, cancel)?;
            self.add_stage(&stage, &in_doubt, &performances, observer)?;
            if started.elapsed() >= allowance.time {
                return Ok(());
            }
        }
    }

    /// What the stages so far have found.
    pub fn ranking(&self) -> Ranking {
        let pairs: Vec<_> = self.contender_ids().array_combinations().map(|[a, b]| self.pair(a, b)).collect();
        let player = |(id, contender): (PlayerId, &Contender)| RankedPlayer {
            id,
            games: contender.games,
            points: contender.points.on(self.stages.basis(&[id])).estimate().map(|points| points.value),
            faults: self.faults[id.index()],
            is_disqualified: self.is_disqualified(id),
            too_lucky: self.stages.luck.as_ref().and_then(|luck| luck.too_lucky(id)),
        };
        let mut players: Vec<_> = self.contender_ids().zip(&self.contenders).map(player).collect();
        let mut leads = vec![0; players.len()];
        for pair in &pairs {
            leads[pair.leader().index()] += 1;
        }
        players.sort_by_key(|player| (player.is_disqualified, Reverse(leads[player.id.index()])));
        let is_out_of_deals = self.deals_left() == 0;
        Ranking { players, pairs, pool: self.pool.clone(), games: self.games, is_out_of_deals }
    }

    fn contender_ids(&self) -> impl Iterator<Item = PlayerId> + Clone + use<> {
        (0..self.contenders.len() as u16).map(PlayerId)
    }

    fn is_disqualified(&self, player: PlayerId) -> bool {
        self.header().config.limits.max_faults.is_some_and(|most| self.faults[player.index()] > most)
    }

    fn is_round_robin(&self) -> bool {
        self.header().config.game.kind == GameKind::Duel && self.pool.is_empty()
    }

    fn deals_left(&self) -> u64 {
        self.stages.tournament.dealer.listed().unwrap_or(MAX_GAMES) - self.rounds
    }

    /// `a` is the earlier in the config.
    fn pair(&self, a: PlayerId, b: PlayerId) -> RankedPair {
        let basis = self.stages.basis(&[a, b]);
        let by_faults = |outcome| Finding { lead: None, outcome, is_settled: true };
        let finding = if self.is_disqualified(a) {
            by_faults(Outcome::Worse)
        } else if self.is_disqualified(b) {
            by_faults(Outcome::Better)
        } else {
            let [ours, theirs] = [a, b].map(|id| self.contenders[id.index()].penalties.mean());
            self.criterion.judge(self.leads.of([a, b]).on(basis), ours.midpoint(theirs))
        };
        RankedPair { a, b, finding, basis }
    }

    /// The contenders whose order against some other is not settled, in the order of the config.
    fn in_doubt(&self) -> Vec<PlayerId> {
        let pairs = self.contender_ids().array_combinations();
        let open = pairs.filter(|&[a, b]| !self.pair(a, b).finding.is_settled);
        open.flatten().sorted().dedup().collect()
    }

    /// The stage's participants are those `in_doubt`, and then their other opponents. `None` if nothing is left to play.
    fn next_stage(&self, in_doubt: &[PlayerId], most_games: u64) -> Option<Stage> {
        let mut players = in_doubt.to_vec();
        if self.is_round_robin() {
            players.extend(self.contender_ids().filter(|id| !in_doubt.contains(id) && !self.is_disqualified(*id)));
        }
        players.extend(&self.pool);
        let first_opponent = |index| if self.is_round_robin() { index + 1 } else { in_doubt.len() };
        let pairs_of = |index| (first_opponent(index)..players.len()).map(move |opponent| [index, opponent]);
        let pairs: Vec<_> = (0..in_doubt.len()).flat_map(pairs_of).collect();
        let games_per_round = self.games_per_round(in_doubt.len(), &pairs);
        let affordable = (most_games - self.games).checked_div(games_per_round)?;
        let wanted = (self.rounds / 4).clamp(FEWEST_ROUNDS, MOST_ROUNDS);
        let rounds = wanted.min(affordable).min(self.deals_left());
        let participants = players.into_iter().map(|player| Participant { player, params: None }).collect();
        let deals = self.rounds..self.rounds + rounds;
        (rounds > 0).then_some(Stage { participants, pairs, rounds, deals, offset: 0, number: self.stages_played })
    }

    fn games_per_round(&self, in_doubt: usize, pairs: &[[usize; 2]]) -> u64 {
        let pairings = match self.header().config.game.kind {
            GameKind::Solo => in_doubt,
            GameKind::Duel => pairs.len(),
        };
        pairings as u64 * self.stages.games_per_round()
    }

    fn add_stage(
        &mut self,
        stage: &Stage,
        in_doubt: &[PlayerId],
        performances: &[Performance],
        observer: &mut dyn Observer,
    ) -> Result<()> {
        self.stages_played += 1;
        self.rounds += stage.rounds;
        let seats = self.header().config.game.kind.seats() as u64;
        self.games += performances.iter().map(|performance| performance.penalties.count()).sum::<u64>() / seats;
        let participants = || stage.participants.iter().map(|participant| participant.player).zip(performances);
        for (id, performance) in participants() {
            if let Some(fault) = performance.first_fault.as_ref().filter(|_| self.faults[id.index()] == 0) {
                observer.warn(&format!("{:?} forfeits games; the first was {fault}", self.header().name(id)));
            }
            self.faults[id.index()] += performance.faults;
            if let Some(contender) = self.contenders.get_mut(id.index()) {
                contender.games += performance.penalties.count();
            }
        }
        if let Some(&id) = self.pool.iter().find(|&&id| self.is_disqualified(id)) {
            return Err(self.stages.opponent_disqualified(id));
        }
        if self.is_round_robin() && participants().any(|(id, _)| self.is_disqualified(id)) {
            // Games with a disqualified player count for nobody, and every round so far had some.
            self.leads = PairLeads::default();
            self.contenders.iter_mut().for_each(|contender| contender.points = RoundFigure::default());
            return Ok(());
        }
        let counted: Vec<_> =
            participants().take(in_doubt.len()).filter(|&(id, _)| !self.is_disqualified(id)).collect();
        self.leads.add(&counted);
        for (id, performance) in counted {
            self.contenders[id.index()].points.add_points(performance);
            self.contenders[id.index()].penalties.add(performance.penalties.mean());
        }
        Ok(())
    }
}
