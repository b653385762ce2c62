//! Rules that watch two players' games, and stop the run once the answer is known.

mod compare;
mod criterion;
mod leads;
mod ranking;
mod sprt;
mod stop_rule;

pub(crate) use compare::{Allowance, CompareRule};
pub(crate) use criterion::{Criterion, Finding, Outcome};
pub(crate) use ranking::{RankedPair, RankedPlayer, Ranking};
pub(crate) use sprt::{SprtState, SprtVerdict};
pub(crate) use stop_rule::StopRule;
