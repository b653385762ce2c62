//! The Dots strategies that come with Ringside. They use only the public SDK.

mod chains;
mod champion;
mod greedy;
mod offers;
mod random;
mod safe_lines;
#[cfg(test)]
mod test_games;

#[cfg(feature = "training")]
#[doc(hidden)]
pub use champion::training;
use ringside_sdk::Table;

/// Every strategy, weakest first.
pub static STRATEGIES: &[Table] = &[
    Table::of::<random::Random>(),
    Table::of::<greedy::Greedy>(),
    Table::of::<chains::Chains>(),
    Table::of::<champion::Champion>(),
];
