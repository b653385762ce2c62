//! The Battleship strategies that come with Ringside. They use only the public SDK.

mod belief;
mod champion;
mod chances;
mod density;
mod hiders;
mod hiding_weights;
mod hunt_target;
mod random;
mod vector;

use ringside_sdk::Table;
use ringside_sdk::battleship::Hiding;

// These are only for the engine, and are no promise.
#[doc(hidden)]
pub use self::chances::{CellChances, Chances};
// The rest are only for this crate's own examples, tests and benchmarks, and are no promise either.
#[cfg(feature = "training")]
#[doc(hidden)]
pub use self::champion::training;
#[doc(hidden)]
pub use self::hiders::{Apart, Rim, Trained, Uniform};
#[doc(hidden)]
pub use self::{champion::Champion, density::Density, hunt_target::HuntTarget};

/// Every hunter, weakest first, and then every hider.
pub static STRATEGIES: &[Table] = &[
    Table::of::<random::Random>(),
    Table::of::<HuntTarget>(),
    Table::of::<Density>(),
    Table::of::<Champion>(),
    Table::of::<Hiding<Uniform>>(),
    Table::of::<Hiding<Rim>>(),
    Table::of::<Hiding<Apart>>(),
    Table::of::<Hiding<Trained>>(),
];
