//! The test that a config's `[sprt]` asks for.

use super::leads::Leads;
use super::stop_rule::StopRule;
use crate::analysis::luck::Basis;
use crate::analysis::stats::{FEWEST_SAMPLES, Pentanomial, wald_bounds};
use crate::config::{Sprt, SprtMetric};
use crate::results::{Header, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SprtVerdict {
    H0,
    H1,
}

/// The test after the games that it has seen. The run and the report feed it alike, and so agree.
pub(crate) struct SprtState {
    pub settings: Sprt,
    pub verdict: Option<SprtVerdict>,
    /// How many games it has seen. These are the first of the plan, with no gap.
    pub games: u64,
    leads: Leads,
    rounds: Pentanomial,
}

impl SprtState {
    /// The test before any game, if the config has one.
    pub fn of(header: &Header) -> Option<Self> {
        let settings = header.config.sprt.clone()?;
        let leads = Leads::new(header, settings.is_plain());
        Some(Self { settings, verdict: None, games: 0, leads, rounds: Pentanomial::default() })
    }

    pub fn basis(&self) -> Basis {
        self.leads.basis()
    }

    /// The log-likelihood ratio of `h1` to `h0`.
    pub fn llr(&self) -> f64 {
        let Sprt { h0, h1, .. } = self.settings;
        match self.settings.metric {
            SprtMetric::Points => self.leads.cycles().log_likelihood_ratio(h0, h1),
            SprtMetric::Elo => self.rounds.log_likelihood_ratio(h0, h1),
        }
    }

    pub fn bounds(&self) -> [f64; 2] {
        wald_bounds(self.settings.alpha, self.settings.beta)
    }

    /// Takes a sample if it is whole and the next in order, and the test is still open.
    pub fn add(&mut self, header: &Header, sample: &[Record]) {
        let is_next = sample.len() as u64 == header.plan.sample_games() && sample[0].spec.id.0 == self.games;
        if !is_next || self.verdict.is_some() {
            return;
        }
        self.games += sample.len() as u64;
        if self.settings.metric == SprtMetric::Elo {
            let half_wins: usize = sample.iter().map(Record::half_wins).sum();
            self.rounds.0[half_wins] += 1;
        }
        let ends_cycle = self.leads.add(header, sample);
        if ends_cycle && self.leads.cycles().count() >= FEWEST_SAMPLES {
            let llr = self.llr();
            let [lower, upper] = self.bounds();
            if llr <= lower {
                self.verdict = Some(SprtVerdict::H0);
            } else if llr >= upper {
                self.verdict = Some(SprtVerdict::H1);
            }
        }
    }
}

impl StopRule for SprtState {
    fn stops_after(&mut self, header: &Header, sample: &[Record]) -> bool {
        self.add(header, sample);
        self.verdict.is_some()
    }
}
