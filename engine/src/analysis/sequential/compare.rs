//! The rule of `compare`: play until one of two players is known to be the better.

use std::time::{Duration, Instant};

use super::criterion::{Criterion, Finding};
use super::leads::Leads;
use super::stop_rule::StopRule;
use crate::analysis::luck::Basis;
use crate::analysis::stats::Moments;
use crate::results::{Header, Record};

/// How much a comparison may play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub games: u64,
    pub time: Duration,
}

pub(crate) struct CompareRule {
    criterion: Criterion,
    allowance: Allowance,
    started: Instant,
    leads: Leads,
    /// The time penalty of each seat of each game.
    penalties: Moments,
    games: u64,
}

impl CompareRule {
    /// Unless it `is_plain`, the rule takes the luck off the points wherever that is valid.
    pub fn new(header: &Header, criterion: Criterion, allowance: Allowance, is_plain: bool) -> Self {
        let leads = Leads::new(header, is_plain);
        Self { criterion, allowance, started: Instant::now(), leads, penalties: Moments::default(), games: 0 }
    }

    /// How many games it has seen.
    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn is_out_of_games(&self) -> bool {
        self.games >= self.allowance.games
    }

    pub fn is_out_of_time(&self) -> bool {
        self.started.elapsed() >= self.allowance.time
    }

    pub fn basis(&self) -> Basis {
        self.leads.basis()
    }

    pub fn finding(&self) -> Finding {
        self.criterion.judge(self.leads.cycles(), self.penalties.mean())
    }
}

impl StopRule for CompareRule {
    fn stops_after(&mut self, header: &Header, sample: &[Record]) -> bool {
        self.games += sample.len() as u64;
        for game in sample {
            for (seat, _) in header.plan.seating(&game.spec) {
                self.penalties.add(game.penalty(header, seat));
            }
        }
        let ends_cycle = self.leads.add(header, sample);
        let is_out_of_budget = self.is_out_of_games() || self.is_out_of_time();
        ends_cycle && (self.finding().is_settled || is_out_of_budget)
    }
}
