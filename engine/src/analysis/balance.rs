//! Keeps a ladder's standings fair while its pairings have played different numbers of rounds, or none.
//!
//! A player's points per game become the mean of those against each opponent, which is what they will be when all the
//! pairings are done. Against an opponent that it has not met they are estimated, from how others have done against that
//! one. Players that play alone need nothing of this, since each has the first of the same random deals.

use super::stats::{Estimate, Moments};
use super::{Standing, Tally};
use crate::games::{GameKind, MAX_SEATS};
use crate::results::{Header, Record};

/// The fit of the opponents' effects takes this many passes.
const FITTING_PASSES: usize = 20;

/// Weighs a ladder's points. It must be shown the games that count, sample by sample, in id order.
pub(super) struct Balance {
    /// The pairing that is being added up, with each side's totals.
    open: Option<(usize, [Tally; MAX_SEATS])>,
    /// For each player, the opponents that it has met.
    meetings: Vec<Vec<Meeting>>,
    /// A player has none unless its points have been weighed.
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

/// What weighing a player's points does to their error.
#[derive(Clone, Copy)]
struct Widening {
    /// The error grows by this for giving small pairings as much weight as large ones.
    factor: f64,
    /// The error from the opponents that it has not met. It is unknown while it has met only one of several.
    of_unmet: Option<f64>,
}

impl Widening {
    const NONE: Self = Self { factor: 1.0, of_unmet: Some(0.0) };

    /// The widening of the gap between two players.
    fn of_gap(self, other: Self) -> Self {
        let of_unmet = self.of_unmet.zip(other.of_unmet).map(|(own, theirs)| own.hypot(theirs));
        Self { factor: self.factor.max(other.factor), of_unmet }
    }

    fn apply(self, error: Option<f64>) -> Option<f64> {
        Some(self.of_unmet?.hypot(error? * self.factor))
    }
}

impl Balance {
    pub fn new(header: &Header) -> Self {
        let players = header.config.players.len();
        Self { open: None, meetings: vec![Vec::new(); players], widenings: vec![None; players] }
    }

    pub fn add(&mut self, header: &Header, sample: &[Record]) {
        if header.config.game.kind != GameKind::Duel {
            return;
        }
        for game in sample {
            if self.open.is_some_and(|(pairing, _)| pairing != game.spec.pairing) {
                self.close_pairing(header);
            }
            let (_, sides) = self.open.get_or_insert_with(|| (game.spec.pairing, Default::default()));
            for (side, tally) in sides.iter_mut().enumerate() {
                tally.add(header, game, game.spec.seat(side));
            }
        }
    }

    /// Gives each opponent the same weight in a player's points. The standings must still be in the order of the config.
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

            let own_parts: Moments = met.iter().map(|meeting| meeting.points - effects[meeting.opponent]).collect();
            let own_part_error = own_parts.estimate().and_then(|mean| mean.error);
            let unmet_share = 1.0 - count / opponents;
            let of_unmet = own_part_error.map(|error| error * unmet_share.sqrt());
            self.widenings[player] = Some(Widening {
                factor: (games / count * mean(&|meeting| 1.0 / meeting.games)).sqrt(),
                of_unmet: if count == opponents { Some(0.0) } else { of_unmet },
            });
        }
    }

    /// Makes the errors and leads fit the weighed points. The standings must be in order of rank, and have their errors.
    pub fn widen_errors(&self, standings: &mut [Standing]) {
        for row in standings.iter_mut() {
            if let Some(widening) = self.widenings[row.id.index()] {
                row.total.error = widening.apply(row.total.error);
            }
        }
        for next in 1..standings.len() {
            if let Some(lead) = self.weighed_lead(&standings[next - 1], &standings[next]) {
                standings[next - 1].lead = Some(lead);
            }
        }
    }

    /// A player's lead over the next in rank, if it has one and the points of either have been weighed.
    fn weighed_lead(&self, row: &Standing, next: &Standing) -> Option<Estimate> {
        let widening = match [row, next].map(|row| self.widenings[row.id.index()]) {
            [None, None] => return None,
            [own, theirs] => own.unwrap_or(Widening::NONE).of_gap(theirs.unwrap_or(Widening::NONE)),
        };
        let value = next.points_per_game()? - row.points_per_game()?;
        Some(Estimate { value, error: widening.apply(row.lead?.error) })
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
