//! The Battleship strategies that come with Ringside. They use only the public SDK.

mod champion;
mod density;
mod hunt_target;
mod random;
mod vector;

pub use champion::Champion;
#[cfg(feature = "training")]
pub use champion::training;
pub use density::Density;
pub use hunt_target::HuntTarget;
use ringside_sdk::Table;

/// Every strategy, weakest first.
pub static STRATEGIES: &[Table] =
    &[Table::of::<random::Random>(), Table::of::<HuntTarget>(), Table::of::<Density>(), Table::of::<Champion>()];
