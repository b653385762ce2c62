//! Two wagers at fair odds that a hunter knows where a ship lies, for each ship of a group.

use wide::f32x8;

use super::Attempt;
use super::history::FreshShot;
use crate::games::WAGERS;

/// The steady wager grows by this share of each surprise.
const STEADY_SHARE: f32 = 0.5;
/// After each hit, this share of the streak wager's reserve is put into play.
const STREAK_SHARE: f32 = 0.15;

pub(super) struct Wagers {
    /// This wager is on a few more hits than are due, as for a hunter that uses its knowledge sparingly.
    steady: f32x8,
    /// This is the part of the other wager that is in play. It is on the hunter never missing again, as for one that has
    /// looked its board up.
    streak: f32x8,
    reserve: f32x8,
}

impl Wagers {
    pub fn new() -> Self {
        Self { steady: f32x8::ONE, streak: f32x8::ZERO, reserve: f32x8::ONE }
    }

    #[inline(always)]
    pub fn add(&mut self, shot: &FreshShot, attempt: Attempt) {
        self.steady *= 1.0 + STEADY_SHARE * attempt.surprise();
        let is_open = attempt.chance.simd_gt(f32x8::ZERO) & attempt.chance.simd_lt(f32x8::ONE);
        let mut in_play = self.streak;
        if shot.follows_hit {
            let stake = is_open & (STREAK_SHARE * self.reserve);
            self.reserve -= stake;
            in_play += stake;
        }
        let won = if shot.ship.is_some() { in_play * attempt.hit / attempt.chance } else { f32x8::ZERO };
        self.streak = is_open.select(won, self.streak);
    }

    pub fn returns(&self) -> [f32x8; WAGERS] {
        [self.steady, self.streak + self.reserve]
    }
}
