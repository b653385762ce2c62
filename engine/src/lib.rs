//! Ringside runs timed tournaments between strategy plugins that it loads from shared libraries.
//!
//! Most users want the `ringside` command. A program can do its main job like this:
//!
//! ```no_run
//! fn main() -> Result<(), ringside::Error> {
//!     ringside::serve_if_worker();
//!     let results = ringside::Tournament::load("spring.toml")?.run("spring.db")?;
//!     for standing in results.standings()? {
//!         println!("{}: {:?}", standing.player(), standing.points_per_game());
//!     }
//!     Ok(())
//! }
//! ```

// The stages, in the order in which data flows through them.
mod config;

mod roster;

mod plan;

mod tournament;

mod referee;

mod worker;

mod results;

mod reuse;

mod sequential;

mod tuning;

mod report;

mod rehearsal;

mod check;

mod screen;

mod scaffold;

mod cli;

// What the stages stand on.
mod chance;
mod error;
mod games;
mod input;
mod linux;
mod parallel;
mod stats;
mod words;

pub use cli::command_line;
pub use error::Error;
pub use report::Standing;
pub use results::Results;
pub use tournament::Tournament;
pub use worker::host::serve_if_worker;

/// Settings for a property test that tries the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2001);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
