//! What the referee asks after each sample.

use crate::results::{Header, Record};

/// Ends a run once its answer is known.
pub(crate) trait StopRule {
    /// Returns whether this sample (see [`Plan::sample_games`](crate::plan::Plan::sample_games)) is the last. The rule
    /// is shown each sample once, in id order from the first, however the games were played.
    fn stops_after(&mut self, header: &Header, sample: &[Record]) -> bool;
}
