//! The Dots strategies that come with Ringside. They use only the public SDK.

mod random;

use ringside_sdk::Table;

/// Every strategy, weakest first.
pub static STRATEGIES: &[Table] = &[Table::of::<random::Random>()];
