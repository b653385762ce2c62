//! The Dots strategies that come with Ringside. They use only the public SDK.

mod chains;
mod champion;
mod gift_order;
mod greedy;
mod offers;
mod random;
mod safe_lines;
// This is only for the engine, and is no promise.
#[doc(hidden)]
pub mod solver;
#[cfg(test)]
mod test_games;
#[cfg(test)]
mod test_models;

// These are only for this crate's own example and benchmark, and are no promise.
#[doc(hidden)]
pub use champion::Champion;
#[cfg(feature = "training")]
#[doc(hidden)]
pub use champion::training;
use ringside_sdk::Table;

/// The text of the suite that `examples/graded_suite.rs` makes. It is only for the engine, and is no promise.
#[doc(hidden)]
pub static GRADED_SUITE: &str = include_str!("../graded-suite.txt");

/// Every strategy, weakest first.
pub static STRATEGIES: &[Table] = &[
    Table::of::<random::Random>(),
    Table::of::<greedy::Greedy>(),
    Table::of::<chains::Chains>(),
    Table::of::<Champion>(),
];
