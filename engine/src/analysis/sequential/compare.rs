//! The rule of `compare`: play until one of two players is known to be the better.

use std::time::{Duration, Instant};

use super::leads::Leads;
use super::stop_rule::StopRule;
use crate::analysis::stats::{Estimate, FEWEST_SAMPLES, Moments, clock_error};
use crate::results::{Header, Record};

/// Scores are whole numbers, so a few samples that are all alike are still taken to spread by one point.
const LEAST_SPREAD: f64 = 1.0;

pub(crate) struct CompareRule {
    risk: f64,
    /// A difference within this does not matter.
    margin: f64,
    most_games: u64,
    most_time: Duration,
    started: Instant,
    leads: Leads,
    /// The time penalty of each seat of each game.
    penalties: Moments,
    games: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    /// The first player is the better.
    Better,
    /// The second player is the better.
    Worse,
    /// They are within the margin of each other.
    Equal,
    Undecided,
}

impl CompareRule {
    pub fn new(risk: f64, margin: f64, most_games: u64, most_time: Duration) -> Self {
        Self {
            risk,
            margin,
            most_games,
            most_time,
            started: Instant::now(),
            leads: Leads::default(),
            penalties: Moments::default(),
            games: 0,
        }
    }

    /// How many games it has seen.
    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn is_out_of_games(&self) -> bool {
        self.games >= self.most_games
    }

    pub fn is_out_of_time(&self) -> bool {
        self.started.elapsed() >= self.most_time
    }

    /// How many points per game fewer the first player has. The interval holds whenever it is looked at.
    pub fn lead(&self) -> Option<Estimate> {
        let lead = self.leads.cycles.confidence_sequence(self.risk, LEAST_SPREAD)?;
        Some(lead.widened(clock_error(self.penalties.mean())))
    }

    pub fn outcome(&self) -> Outcome {
        match self.lead() {
            Some(Estimate { value, error: Some(error) }) if value.abs() + error < self.margin => Outcome::Equal,
            Some(lead) if lead.is_clear() && lead.value > 0.0 => Outcome::Better,
            Some(lead) if lead.is_clear() => Outcome::Worse,
            _ => Outcome::Undecided,
        }
    }

    /// A lead that has only just cleared its error says who is better, but hardly by how much. And an answer from
    /// few samples is only for a budget that allows no more.
    fn is_settled(&self) -> bool {
        let Some(Estimate { value, error: Some(error) }) = self.lead() else { return false };
        let is_past_margin = value.abs() - error > self.margin;
        let is_measured = is_past_margin && 2.0 * error < value.abs();
        let is_known = is_measured || self.outcome() == Outcome::Equal;
        is_known && self.leads.cycles.count() >= FEWEST_SAMPLES
    }
}

impl StopRule for CompareRule {
    fn stops_after(&mut self, header: &Header, sample: &[Record]) -> bool {
        self.games += sample.len() as u64;
        for game in sample {
            for (seat, _) in header.plan.seating(&game.spec) {
                self.penalties.add(game.points(header, seat) - f64::from(game.base(header, seat)));
            }
        }
        let ends_cycle = self.leads.add(header, sample);
        let is_out_of_budget = self.is_out_of_games() || self.is_out_of_time();
        ends_cycle && (self.is_settled() || is_out_of_budget)
    }
}
