//! Schedules whose pairings depend on results. All here is a pure function of the stages that have been played.
//!
//! A player's seeding is its place in the config, so the lower [`PlayerId`] is the better seeded.

mod knockout;
mod matching;
mod swiss;
#[cfg(test)]
mod tests;

pub(crate) use knockout::{Fixture, bracket};
use serde::{Deserialize, Serialize};

use super::{Cutoffs, PlayerId};
use crate::config::{Config, ScheduleFormat};

/// Matches that are paired at once, with no player in two of them. It is stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub matches: Vec<Match>,
    pub byes: Vec<PlayerId>,
}

impl Stage {
    pub fn is_decided(&self) -> bool {
        self.matches.iter().all(|played| played.outcome.is_some())
    }

    /// Everyone that plays or has a bye.
    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.matches.iter().flat_map(|played| played.players).chain(self.byes.iter().copied())
    }
}

/// A pairing's rounds on every size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Match {
    /// The better seeded comes first.
    pub players: [PlayerId; 2],
    /// This is `None` until every game has been played.
    pub outcome: Option<Outcome>,
}

impl Match {
    fn between(one: PlayerId, other: PlayerId) -> Self {
        Self { players: [one.min(other), one.max(other)], outcome: None }
    }

    pub fn winner(&self) -> Option<PlayerId> {
        self.outcome?.winner
    }

    /// The two sides, the winner's first if there is one.
    pub fn sides_by_result(&self) -> [usize; 2] {
        if self.winner() == Some(self.players[1]) { [1, 0] } else { [0, 1] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// This is `None` for a draw.
    pub winner: Option<PlayerId>,
    pub decided_by: Decider,
    pub games: u64,
    /// Each side's points over all the games.
    pub points: [f64; 2],
    /// The 95% error of the gap between their points per game, the clock's included.
    pub error: Option<f64>,
}

impl Outcome {
    pub fn points_per_game(&self, side: usize) -> f64 {
        self.points[side] / self.games as f64
    }

    /// Whether points decided it, by a gap that chance may explain.
    pub fn is_close(&self) -> bool {
        let gap = (self.points_per_game(0) - self.points_per_game(1)).abs();
        self.decided_by == Decider::Points && self.error.is_none_or(|error| gap <= error)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Decider {
    Points,
    Seeding,
    Disqualification,
}

/// What the stages have made of one player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placing {
    pub player: PlayerId,
    /// Whether a result bears on its rank yet.
    pub has_result: bool,
    pub merit: Merit,
}

/// The figures that a format ranks by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Merit {
    /// Both are whole numbers of halves, and so exact.
    Swiss { match_points: f64, buchholz: f64 },
    /// The index of the stage in which it lost, if it has.
    Knockout { lost_in: Option<usize> },
}

/// The rules by which one tournament's stages are paired, decided and ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StageRules {
    pub format: StageFormat,
    pub players: usize,
    /// A Swiss has fewer stages than this if it runs out of players.
    pub stages: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StageFormat {
    Swiss,
    Knockout,
}

impl StageRules {
    /// There are none for a schedule whose pairings are all known at the start.
    pub(super) fn of(config: &Config) -> Option<Self> {
        let players = config.players.len();
        // So many stages leave one player unbeaten.
        let halvings = players.next_power_of_two().ilog2() as usize;
        let (format, stages) = match config.schedule.format {
            ScheduleFormat::Swiss(stages) => (StageFormat::Swiss, stages.unwrap_or(halvings + 2)),
            ScheduleFormat::Knockout => (StageFormat::Knockout, halvings),
            _ => return None,
        };
        Some(Self { format, players, stages })
    }

    /// The stage that follows these, which must all be decided. There is none once the tournament is over.
    pub fn pair(&self, played: &[Stage], cutoffs: &Cutoffs) -> Option<Stage> {
        if played.len() >= self.stages {
            return None;
        }
        let stage = match self.format {
            StageFormat::Swiss => swiss::pair(self, played, cutoffs),
            StageFormat::Knockout => knockout::pair(self, played),
        };
        Some(stage).filter(|stage| !stage.matches.is_empty())
    }

    /// The outcome of a match in which the sides had these points, as yet with no error.
    pub fn outcome(&self, players: [PlayerId; 2], games: u64, points: [f64; 2], cutoffs: &Cutoffs) -> Outcome {
        let (winner, decided_by) = self.decide(players, points, cutoffs);
        Outcome { winner, decided_by, games, points, error: None }
    }

    /// Who wins such a match, and by what.
    fn decide(&self, players: [PlayerId; 2], points: [f64; 2], cutoffs: &Cutoffs) -> (Option<PlayerId>, Decider) {
        let [a, b] = players;
        // A disqualification ends the match, so it cannot befall both.
        if cutoffs.is_disqualified(a) {
            (Some(b), Decider::Disqualification)
        } else if cutoffs.is_disqualified(b) {
            (Some(a), Decider::Disqualification)
        } else if points[0] != points[1] {
            (Some(if points[0] < points[1] { a } else { b }), Decider::Points)
        } else if self.format == StageFormat::Knockout {
            (Some(a), Decider::Seeding)
        } else {
            (None, Decider::Points)
        }
    }

    /// Every player in order of rank, with the disqualified last.
    pub fn rank(&self, played: &[Stage], cutoffs: &Cutoffs) -> Vec<Placing> {
        let mut placings = match self.format {
            StageFormat::Swiss => swiss::rank(self, played, cutoffs),
            StageFormat::Knockout => knockout::rank(self, played),
        };
        placings.sort_by_key(|placing| (cutoffs.is_disqualified(placing.player), !placing.has_result));
        placings
    }

    /// How many matches are still to be paired after so many stages and matches, unless more players are disqualified.
    pub(super) fn matches_after(&self, stages: usize, matches: usize, cutoffs: &Cutoffs) -> usize {
        match self.format {
            StageFormat::Swiss => {
                let still_in = self.everyone().filter(|&player| !cutoffs.is_disqualified(player)).count();
                self.stages.saturating_sub(stages) * (still_in / 2)
            }
            StageFormat::Knockout => (self.players - 1).saturating_sub(matches),
        }
    }

    /// Whether stages that were read from a file have the shape that these rules give.
    pub fn admits(&self, stages: &[Stage]) -> bool {
        let is_sound_match = |played: &Match| {
            let [a, b] = played.players;
            a < b && played.winner().is_none_or(|winner| winner == a || winner == b)
        };
        let is_sound = |stage: &Stage| {
            let has_known_players = stage.players().all(|player| player.index() < self.players);
            has_known_players && !stage.matches.is_empty() && stage.matches.iter().all(is_sound_match)
        };
        (1..=self.stages).contains(&stages.len()) && stages.iter().all(is_sound)
    }

    fn everyone(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.players as u16).map(PlayerId)
    }
}
