//! The Battleship strategies that come with Ringside. They use only the public SDK.

mod density;
mod hunt_target;
mod random;

pub use density::Density;
pub use hunt_target::HuntTarget;
use ringside_sdk::Table;

/// Every strategy, weakest first.
pub static STRATEGIES: &[Table] = &[Table::of::<random::Random>(), Table::of::<HuntTarget>(), Table::of::<Density>()];
