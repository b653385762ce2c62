//! Keeps a ladder's standings fair while some of its pairings have played more rounds than others.
//!
//! A player's points per game become the mean of those against each opponent, which is what they will be when all the
//! pairings are done. Players that play alone need nothing of this, since each has the first of the same random deals.

use super::{Standing, Tally};
use crate::games::{GameKind, MAX_SEATS};
use crate::results::{Header, Record};

/// It must be shown the games that count, sample by sample, in id order.
pub(super) struct Balance {
    /// The pairing that is being added up, with each side's totals.
    open: Option<(usize, [Tally; MAX_SEATS])>,
    players: Vec<OverOpponents>,
}

/// One player's sums over its opponents.
#[derive(Clone, Copy, Default)]
struct OverOpponents {
    opponents: f64,
    mean_points: f64,
    mean_base: f64,
    games: f64,
    inverse_games: f64,
}

impl OverOpponents {
    /// By how much the error of the mean grows for giving small pairings as much weight as large ones. It is `None` if
    /// they are all alike.
    fn error_factor(&self) -> Option<f64> {
        Some((self.games * self.inverse_games).sqrt() / self.opponents).filter(|&factor| factor > 1.0 + 1e-12)
    }
}

impl Balance {
    pub fn new(header: &Header) -> Self {
        Self { open: None, players: vec![OverOpponents::default(); header.config.players.len()] }
    }

    pub fn add(&mut self, header: &Header, sample: &[Record]) {
        for game in sample.iter().filter(|_| header.config.game.kind == GameKind::Duel) {
            if self.open.is_some_and(|(pairing, _)| pairing != game.spec.pairing) {
                self.close_pairing(header);
            }
            let (_, sides) = self.open.get_or_insert_with(|| (game.spec.pairing, Default::default()));
            sides.iter_mut().enumerate().for_each(|(side, tally)| tally.add(header, game, game.spec.seat(side)));
        }
    }

    /// The standings must still be in the order of the config.
    pub fn weigh_points(&mut self, header: &Header, standings: &mut [Standing]) {
        self.close_pairing(header);
        for (row, sums) in standings.iter_mut().zip(&self.players).filter(|(_, sums)| sums.error_factor().is_some()) {
            row.total.points = sums.games * sums.mean_points / sums.opponents;
            row.total.base = (sums.games * sums.mean_base / sums.opponents).round() as u64;
        }
    }

    /// The standings must be in order of rank, and have their errors.
    pub fn widen_errors(&self, standings: &mut [Standing]) {
        let factor = |row: &Standing| self.players[row.id.index()].error_factor();
        for rank in 0..standings.len() {
            let (row, below) = standings[rank..].split_at_mut(1);
            let row = &mut row[0];
            let own = factor(row);
            row.total.error = row.total.error.map(|error| error * own.unwrap_or(1.0));
            let Some(next) = below.first() else { continue };
            let gap = next.points_per_game().zip(row.points_per_game()).map(|(theirs, ours)| theirs - ours);
            let larger = own.into_iter().chain(factor(next)).reduce(f64::max);
            if let (Some(lead), Some(gap), Some(larger)) = (&mut row.lead, gap, larger) {
                lead.value = gap;
                lead.error = lead.error.map(|error| error * larger);
            }
        }
    }

    fn close_pairing(&mut self, header: &Header) {
        let Some((pairing, sides)) = self.open.take() else { return };
        for (player, tally) in header.plan.players(pairing).iter().zip(sides) {
            let games = tally.games as f64;
            let sums = &mut self.players[player.index()];
            sums.opponents += 1.0;
            sums.mean_points += tally.points / games;
            sums.mean_base += tally.base as f64 / games;
            sums.games += games;
            sums.inverse_games += 1.0 / games;
        }
    }
}
