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
    /// A pairing's rounds are consecutive, so only one is open at a time. The totals of players that have a rematch
    /// are in `rematches` instead, and stay open to the end.
    Duel { open: PairingTotals, rematches: Rematches, comparisons: Vec<Comparison>, repetitions: Vec<Repetition> },
    /// `differences[b]` has `a` less `b` for each earlier player `a`, and within that for each stratum. `penalties`
    /// has each player's time penalty in each game.
    Solo { differences: Vec<Vec<Moments>>, penalties: Vec<Moments>, plays: Vec<Distinct> },
}

type Rematches = BTreeMap<[PlayerId; 2], PairingTotals>;

/// The sums over the rounds of one pairing, and of its rematches.
#[derive(Default)]
pub(super) struct PairingTotals {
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
        let players = header.config.players.len();
        match header.config.game.kind {
            GameKind::Duel => {
                let blank = |pairing| (players_of(header, pairing), PairingTotals { pairing, ..Default::default() });
                let rematches = header.plan.pairings().filter(|&pairing| header.plan.is_rematch(pairing));
                Self::Duel {
                    open: PairingTotals::default(),
                    rematches: rematches.map(blank).collect(),
                    comparisons: Vec::new(),
                    repetitions: Vec::new(),
                }
            }
            GameKind::Solo => {
                let strata = strata::count(header);
                let differences = (0..players).map(|b| vec![Moments::default(); b * strata]).collect();
                Self::Solo {
                    differences,
                    penalties: vec![Moments::default(); players],
                    plays: vec![Distinct::default(); players],
                }
            }
        }
    }

    pub fn add(&mut self, header: &Header, sample: &[Record]) {
        let sizes = header.config.rules.sizes().len();
        match (self, sample) {
            (Self::Duel { open, rematches, comparisons, repetitions }, [one, other]) => {
                let open = match rematches.get_mut(&players_of(header, one.spec.pairing)) {
                    Some(totals) => totals,
                    None if open.pairing == one.spec.pairing => open,
                    None => {
                        mem::take(open).close(header, comparisons, repetitions);
                        open.pairing = one.spec.pairing;
                        open
                    }
                };
                let difference = |game: &Record| game.points_of_side(header, 0) - game.points_of_side(header, 1);
                open.differences.resize(sizes, Moments::default());
                open.differences[one.spec.size].add(difference(one).midpoint(difference(other)));
                for game in sample {
                    header
                        .plan
                        .seating(&game.spec)
                        .for_each(|(seat, _)| open.penalties.add(game.penalty(header, seat)));
                }
                open.pentanomial.0[one.half_wins() + other.half_wins()] += 1;
                open.plays.add(one.spec.size, &[one.play.bytes(), other.play.bytes()]);
            }
            (Self::Duel { .. }, _) => {}
            (Self::Solo { differences, penalties, plays }, _) => {
                let strata = strata::count(header);
                let mut earlier: Vec<(usize, f64)> = Vec::with_capacity(sample.len());
                for game in sample {
                    let player = header.plan.players(game.spec.pairing)[0].index();
                    let stratum = strata::of(header, &game.spec);
                    let row = &mut differences[player];
                    let points = game.points_of_side(header, 0);
                    earlier.iter().for_each(|&(other, theirs)| row[other * strata + stratum].add(theirs - points));
                    earlier.push((player, points));
                    penalties[player].add(game.penalty(header, Seat(0)));
                    plays[game.spec.pairing].add(game.spec.size, &[game.play.bytes()]);
                }
            }
        }
    }

    pub fn finish(self, header: &Header) -> (Vec<Comparison>, Vec<Repetition>) {
        let (mut comparisons, repetitions) = match self {
            Self::Duel { open, rematches, mut comparisons, mut repetitions } => {
                for totals in rematches.into_values().chain([open]) {
                    totals.close(header, &mut comparisons, &mut repetitions);
                }
                (comparisons, repetitions)
            }
            Self::Solo { differences, penalties, plays } => {
                let strata = strata::count(header);
                let compare = |a: PlayerId, b: PlayerId, by_size| {
                    let penalty = penalties[a.index()].mean().midpoint(penalties[b.index()].mean());
                    compared([a, b], by_size, penalty, None)
                };
                let comparisons = differences.iter().zip(header.players()).flat_map(|(row, b)| {
                    row.chunks(strata).zip(header.players()).filter_map(move |(by_size, a)| compare(a, b, by_size))
                });
                let repetitions =
                    plays.iter().enumerate().filter_map(|(pairing, plays)| Repetition::find(pairing, plays));
                (comparisons.collect(), repetitions.collect())
            }
        };
        comparisons.sort_unstable_by_key(|pair| (pair.a, pair.b));
        (comparisons, repetitions)
    }
}

impl PairingTotals {
    fn close(self, header: &Header, comparisons: &mut Vec<Comparison>, repetitions: &mut Vec<Repetition>) {
        // With no game there may be no such pairing, as in a ladder that waits for its second player.
        if self.differences.is_empty() {
            return;
        }
        comparisons.extend(compared(
            players_of(header, self.pairing),
            &self.differences,
            self.penalties.mean(),
            Some(self.pentanomial),
        ));
        repetitions.extend(Repetition::find(self.pairing, &self.plays));
    }
}

fn players_of(header: &Header, pairing: usize) -> [PlayerId; 2] {
    let players = header.plan.players(pairing);
    [players[0], players[1]]
}

fn compared(
    [a, b]: [PlayerId; 2],
    by_size: &[Moments],
    penalty: f64,
    pentanomial: Option<Pentanomial>,
) -> Option<Comparison> {
    let samples = by_size.iter().map(Moments::count).sum();
    Some(Comparison {
        a,
        b,
        samples,
        difference: Moments::stratified(by_size)?,
        adjusted: None,
        clock_error: clock_error(penalty),
        pentanomial,
    })
}
