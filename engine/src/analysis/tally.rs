//! Sums over a player's games.

use std::cmp::Ordering;
use std::time::Duration;

use crate::analysis::stats::Estimate;
use crate::games::Seat;
use crate::results::{Header, Record};

/// A player's totals over some of its games.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub games: u64,
    pub points: f64,
    /// The 95% error of its points per game. It is not worked out by seat.
    pub error: Option<f64>,
    /// The points before the time penalty.
    pub base: u64,
    /// Its own squares or shots.
    pub score: u64,
    pub time: Duration,
    /// Wins, draws and losses go by score alone, and mean something only in a duel.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    pub(super) fn add(&mut self, header: &Header, record: &Record, seat: Seat) {
        let score = record.scores[seat.index()];
        self.games += 1;
        self.points += record.points(header, seat);
        self.base += u64::from(record.base(header, seat));
        self.score += u64::from(score);
        self.time = self.time.saturating_add(record.times[seat.index()]);
        match score.cmp(&record.scores[seat.other().index()]) {
            Ordering::Greater => self.wins += 1,
            Ordering::Equal => self.draws += 1,
            Ordering::Less => self.losses += 1,
        }
    }

    /// Adds the totals of other games. The error is left as it is.
    pub(super) fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.points += other.points;
        self.base += other.base;
        self.score += other.score;
        self.time = self.time.saturating_add(other.time);
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }

    /// Divides a total by the number of games, if there are any.
    pub fn per_game(&self, total: f64) -> Option<f64> {
        (self.games > 0).then(|| total / self.games as f64)
    }

    pub fn points_per_game(&self) -> Option<f64> {
        self.per_game(self.points)
    }

    /// Its points per game, with their error.
    pub fn estimate(&self) -> Option<Estimate> {
        self.points_per_game().map(|value| Estimate { value, error: self.error })
    }

    /// The points that thinking has cost.
    pub fn penalty(&self) -> f64 {
        (self.points - self.base as f64).max(0.0)
    }

    pub fn time_per_game(&self) -> Option<Duration> {
        self.per_game(self.time.as_secs_f64()).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    }
}
