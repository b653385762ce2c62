//! What the referee asks after each sample.

use crate::results::{Header, Record};

/// Ends a run once its answer is known.
pub(crate) trait StopRule {
    /// Is shown each sample (see [`Plan::sample_games`](crate::plan::Plan::sample_games)) once, in id order from the
    /// first, however the games were played. Returns whether this sample is the last.
    fn stops_after(&mut self, header: &Header, sample: &[Record]) -> bool;
}
