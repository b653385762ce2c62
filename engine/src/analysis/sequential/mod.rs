//! Rules that watch two players' games, and stop the run once the answer is known.

mod compare;
mod leads;
mod sprt;
mod stop_rule;

pub(crate) use compare::{CompareRule, Outcome};
pub(crate) use sprt::{SprtState, SprtVerdict};
pub(crate) use stop_rule::StopRule;
