//! Two wagers at fair odds that a hunter knows where one ship lies.

use super::Attempt;
use super::history::FreshShot;
use crate::games::WAGERS;

/// The steady wager grows by this share of each surprise.
const STEADY_SHARE: f32 = 0.5;
/// After each hit, this share of the streak wager's reserve is put into play.
const STREAK_SHARE: f32 = 0.15;

pub(super) struct Wagers {
    /// This wager is on a few more hits than are due, as for a hunter that uses its knowledge sparingly.
    steady: f32,
    /// This is the part of the other wager that is in play. It is on the hunter never missing again, as for one that has
    /// looked its board up.
    streak: f32,
    reserve: f32,
}

impl Wagers {
    pub fn new() -> Self {
        Self { steady: 1.0, streak: 0.0, reserve: 1.0 }
    }

    #[inline]
    pub fn add(&mut self, shot: &FreshShot, attempt: Attempt) {
        self.steady *= 1.0 + STEADY_SHARE * attempt.surprise();
        let stake = if shot.follows_hit { STREAK_SHARE * self.reserve } else { 0.0 };
        self.reserve -= stake;
        self.streak = if attempt.is_hit { (self.streak + stake) / attempt.chance } else { 0.0 };
    }

    pub fn returns(&self) -> [f32; WAGERS] {
        [self.steady, self.streak + self.reserve]
    }
}
