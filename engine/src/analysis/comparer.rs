//! Builds the comparisons of a run from its games.

use std::collections::BTreeMap;
use std::mem;

use super::{Comparison, Repetition, strata};
use crate::analysis::stats::{Distinct, Moments, Pentanomial, clock_error};
use crate::games::{GameKind, Seat};
use crate::plan::PlayerId;
use crate::results::{Header, Record};

/// Builds the comparisons. It must be shown the games that count, sample by sample, in id order.
pub(super) enum Comparer {
    Duel(DuelComparer),
    Solo(SoloComparer),
}

pub(super) struct DuelComparer {
    /// A pairing's rounds are consecutive, so only one is open at a time.
    open: PairingTotals,
    /// The totals of two players that have a rematch are kept here instead, and stay open to the end.
    rematches: BTreeMap<[PlayerId; 2], PairingTotals>,
    comparisons: Vec<Comparison>,
    repetitions: Vec<Repetition>,
}

pub(super) struct SoloComparer {
    /// `differences[b]` has `a` less `b` for each earlier player `a`, and within that for each stratum.
    differences: Vec<Vec<Moments>>,
    /// Each player's time penalty in each game.
    penalties: Vec<Moments>,
    plays: Vec<Distinct>,
}

/// The sums over the rounds of one pairing, and of its rematches.
#[derive(Default)]
struct PairingTotals {
    pairing: usize,
    /// The differences in points, for each size.
    differences: Vec<Moments>,
    /// The time penalty of each seat of each game.
    penalties: Moments,
    pentanomial: Pentanomial,
    plays: Distinct,
}

impl Comparer {
    pub fn new(header: &Header) -> Self {
        match header.config.game.kind {
            GameKind::Duel => Self::Duel(DuelComparer::new(header)),
            GameKind::Solo => Self::Solo(SoloComparer::new(header)),
        }
    }

    pub fn add(&mut self, header: &Header, sample: &[Record]) {
        match self {
            Self::Duel(comparer) => comparer.add(header, sample),
            Self::Solo(comparer) => comparer.add(header, sample),
        }
    }

    pub fn finish(self, header: &Header) -> (Vec<Comparison>, Vec<Repetition>) {
        let (mut comparisons, repetitions) = match self {
            Self::Duel(comparer) => comparer.finish(header),
            Self::Solo(comparer) => comparer.finish(header),
        };
        comparisons.sort_unstable_by_key(|pair| (pair.a, pair.b));
        (comparisons, repetitions)
    }
}

impl DuelComparer {
    fn new(header: &Header) -> Self {
        let blank = |pairing| (players_of(header, pairing), PairingTotals { pairing, ..Default::default() });
        let rematches = header.plan.pairings().filter(|&pairing| header.plan.is_rematch(pairing));
        Self {
            open: PairingTotals::default(),
            rematches: rematches.map(blank).collect(),
            comparisons: Vec::new(),
            repetitions: Vec::new(),
        }
    }

    /// A round that lacks one of its games is passed over.
    fn add(&mut self, header: &Header, sample: &[Record]) {
        let [one, other] = sample else { return };
        let pairing = one.spec.pairing;
        if let Some(totals) = self.rematches.get_mut(&players_of(header, pairing)) {
            totals.add(header, one, other);
            return;
        }
        if self.open.pairing != pairing {
            let finished = mem::replace(&mut self.open, PairingTotals { pairing, ..Default::default() });
            finished.close(header, &mut self.comparisons, &mut self.repetitions);
        }
        self.open.add(header, one, other);
    }

    fn finish(mut self, header: &Header) -> (Vec<Comparison>, Vec<Repetition>) {
        for totals in self.rematches.into_values().chain([self.open]) {
            totals.close(header, &mut self.comparisons, &mut self.repetitions);
        }
        (self.comparisons, self.repetitions)
    }
}

impl SoloComparer {
    fn new(header: &Header) -> Self {
        let players = header.config.players.len();
        let strata = strata::count(header);
        Self {
            differences: (0..players).map(|earlier| vec![Moments::default(); earlier * strata]).collect(),
            penalties: vec![Moments::default(); players],
            plays: vec![Distinct::default(); players],
        }
    }

    fn add(&mut self, header: &Header, sample: &[Record]) {
        let strata = strata::count(header);
        let mut earlier: Vec<(usize, f64)> = Vec::with_capacity(sample.len());
        for game in sample {
            let player = header.plan.players(game.spec.pairing)[0].index();
            let stratum = strata::of(header, &game.spec);
            let row = &mut self.differences[player];
            let points = game.points_of_side(header, 0);
            for &(other, theirs) in &earlier {
                row[other * strata + stratum].add(theirs - points);
            }
            earlier.push((player, points));
            self.penalties[player].add(game.penalty(header, Seat(0)));
            self.plays[game.spec.pairing].add(game.spec.size, &[game.play.bytes()]);
        }
    }

    fn finish(self, header: &Header) -> (Vec<Comparison>, Vec<Repetition>) {
        let strata = strata::count(header);
        let mut comparisons = Vec::new();
        for (row, b) in self.differences.iter().zip(header.players()) {
            for (by_stratum, a) in row.chunks(strata).zip(header.players()) {
                let penalty = self.penalties[a.index()].mean().midpoint(self.penalties[b.index()].mean());
                comparisons.extend(compared([a, b], by_stratum, penalty, None));
            }
        }
        let repetitions = self.plays.iter().enumerate().filter_map(|(pairing, plays)| Repetition::find(pairing, plays));
        (comparisons, repetitions.collect())
    }
}

impl PairingTotals {
    /// Takes in the two games of a round.
    fn add(&mut self, header: &Header, one: &Record, other: &Record) {
        let difference = |game: &Record| game.points_of_side(header, 0) - game.points_of_side(header, 1);
        self.differences.resize(header.config.rules.sizes().len(), Moments::default());
        self.differences[one.spec.size].add(difference(one).midpoint(difference(other)));
        for game in [one, other] {
            for (seat, _) in header.plan.seating(&game.spec) {
                self.penalties.add(game.penalty(header, seat));
            }
        }
        self.pentanomial.0[one.half_wins() + other.half_wins()] += 1;
        self.plays.add(one.spec.size, &[one.play.bytes(), other.play.bytes()]);
    }

    fn close(self, header: &Header, comparisons: &mut Vec<Comparison>, repetitions: &mut Vec<Repetition>) {
        // With no game there may be no such pairing, as in a ladder that waits for its second player.
        if self.differences.is_empty() {
            return;
        }
        let players = players_of(header, self.pairing);
        comparisons.extend(compared(players, &self.differences, self.penalties.mean(), Some(self.pentanomial)));
        repetitions.extend(Repetition::find(self.pairing, &self.plays));
    }
}

fn players_of(header: &Header, pairing: usize) -> [PlayerId; 2] {
    let players = header.plan.players(pairing);
    [players[0], players[1]]
}

fn compared(
    [a, b]: [PlayerId; 2],
    by_stratum: &[Moments],
    penalty: f64,
    pentanomial: Option<Pentanomial>,
) -> Option<Comparison> {
    let samples = by_stratum.iter().map(Moments::count).sum();
    Some(Comparison {
        a,
        b,
        samples,
        difference: Moments::stratified(by_stratum)?,
        adjusted: None,
        clock_error: clock_error(penalty),
        pentanomial,
    })
}
