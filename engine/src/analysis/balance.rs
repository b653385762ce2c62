//! Keeps a ladder's standings fair while its pairings have played different numbers of rounds, or none.
//!
//! A player's points per game become the mean of those against each opponent, which is what they will be when all the
//! pairings are done. Against an opponent that it has not met they are estimated, from how others have done against that
//! one. Players that play alone need nothing of this, since each has the first of the same random deals.

use super::stats::Moments;
use super::{Standing, Tally};
use crate::games::{GameKind, MAX_SEATS};
use crate::results::{Header, Record};

/// The opponents' effects are improved so many times.
const FITTING_PASSES: usize = 20;

/// It must be shown the games that count, sample by sample, in id order.
pub(super) struct Balance {
    /// The pairing that is being added up, with each side's totals.
    open: Option<(usize, [Tally; MAX_SEATS])>,
    /// For each player, the opponents that it has met.
    meetings: Vec<Vec<Meeting>>,
    /// For each player whose points have been weighed, what that does to their error.
    widenings: Vec<Option<Widening>>,
}

/// One player's games against one opponent. Its figures are per game.
#[derive(Clone, Copy)]
struct Meeting {
    opponent: usize,
    games: f64,
    points: f64,
    base: f64,
}

#[derive(Clone, Copy)]
struct Widening {
    /// The error grows by this for giving small pairings as much weight as large ones.
    factor: f64,
    /// The error from the opponents that it has not met. It is unknown while it has met only one of several.
    of_unmet: Option<f64>,
}

impl Widening {
    const NONE: Self = Self { factor: 1.0, of_unmet: Some(0.0) };
}

impl Balance {
    pub fn new(header: &Header) -> Self {
        let players = header.config.players.len();
        Self { open: None, meetings: vec![Vec::new(); players], widenings: vec![None; players] }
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
        let with_games = self.meetings.iter().filter(|met| !met.is_empty()).count();
        let opponents = with_games.saturating_sub(1) as f64;
        let effects = opponent_effects(&self.meetings);
        let all_effects: f64 = effects.iter().sum();
        for (player, met) in self.meetings.iter().enumerate() {
            let count = met.len() as f64;
            let is_even = count == opponents && met.iter().all(|meeting| meeting.games == met[0].games);
            if met.is_empty() || is_even {
                continue;
            }
            let mean = |figure: &dyn Fn(&Meeting) -> f64| met.iter().map(figure).sum::<f64>() / count;
            let effect_of_field = (all_effects - effects[player]) / opponents;
            let correction = effect_of_field - mean(&|meeting| effects[meeting.opponent]);
            let total = &mut standings[player].total;
            let games = total.games as f64;
            total.points = games * (mean(&|meeting| meeting.points) + correction).max(0.0);
            total.base = (games * (mean(&|meeting| meeting.base) + correction)).round() as u64;

            let mut own_parts = Moments::default();
            met.iter().for_each(|meeting| own_parts.add(meeting.points - effects[meeting.opponent]));
            let unmet_share = 1.0 - count / opponents;
            let of_unmet = own_parts.estimate().and_then(|mean| mean.error).map(|error| error * unmet_share.sqrt());
            self.widenings[player] = Some(Widening {
                factor: (games / count * mean(&|meeting| 1.0 / meeting.games)).sqrt(),
                of_unmet: if count == opponents { Some(0.0) } else { of_unmet },
            });
        }
    }

    /// The standings must be in order of rank, and have their errors.
    pub fn widen_errors(&self, standings: &mut [Standing]) {
        for rank in 0..standings.len() {
            let (row, below) = standings[rank..].split_at_mut(1);
            let row = &mut row[0];
            let own = self.widenings[row.id.index()];
            if let Some(Widening { factor, of_unmet }) = own {
                row.total.error = row.total.error.zip(of_unmet).map(|(error, unmet)| unmet.hypot(error * factor));
            }
            let Some(next) = below.first() else { continue };
            let theirs = self.widenings[next.id.index()];
            let gap = next.points_per_game().zip(row.points_per_game()).map(|(theirs, ours)| theirs - ours);
            if let (Some(lead), Some(gap), Some(_)) = (&mut row.lead, gap, own.or(theirs)) {
                let [own, theirs] = [own, theirs].map(|widening| widening.unwrap_or(Widening::NONE));
                let of_unmet = own.of_unmet.zip(theirs.of_unmet).map(|(own, theirs)| own.hypot(theirs));
                let factor = own.factor.max(theirs.factor);
                lead.value = gap;
                lead.error = lead.error.zip(of_unmet).map(|(error, unmet)| unmet.hypot(error * factor));
            }
        }
    }

    fn close_pairing(&mut self, header: &Header) {
        let Some((pairing, sides)) = self.open.take() else { return };
        let players = header.plan.players(pairing);
        for (side, tally) in sides.iter().enumerate() {
            let games = tally.games as f64;
            let opponent = players[1 - side].index();
            let meeting = Meeting { opponent, games, points: tally.points / games, base: tally.base as f64 / games };
            self.meetings[players[side].index()].push(meeting);
        }
    }
}

/// How many points each player adds to those of whoever meets it. Points in a meeting are taken to be the sum of that
/// effect and of the other's own part, and the two are fitted in turn by least squares.
fn opponent_effects(meetings: &[Vec<Meeting>]) -> Vec<f64> {
    let mut effects = vec![0.0; meetings.len()];
    for _ in 0..FITTING_PASSES {
        let mut improved = vec![0.0; meetings.len()];
        for met in meetings {
            let own_parts = met.iter().map(|meeting| meeting.points - effects[meeting.opponent]);
            let own_part = own_parts.sum::<f64>() / met.len() as f64;
            for meeting in met {
                improved[meeting.opponent] += (meeting.points - own_part) / meetings[meeting.opponent].len() as f64;
            }
        }
        effects = improved;
    }
    effects
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_effects_of_opponents_are_found_though_pairings_are_missing() {
        let own_parts = [3.0, 9.0, 1.0, 6.0, 4.0];
        let true_effects = [0.0, -4.0, 5.0, 2.0, 1.0];
        let is_played = |one: usize, other: usize| one != other && one + other != 4;
        let meetings_of = |player: usize| {
            let meeting = |opponent| Meeting {
                opponent,
                games: 1.0,
                points: own_parts[player] + true_effects[opponent],
                base: 0.0,
            };
            (0..5).filter(|&opponent| is_played(player, opponent)).map(meeting).collect()
        };
        let effects = opponent_effects(&(0..5).map(meetings_of).collect::<Vec<_>>());
        for (effect, truth) in effects.iter().zip(true_effects) {
            assert!((effect - effects[0] - truth).abs() < 1e-6, "{effects:?}");
        }
    }
}
