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

// Each module imports only those that follow it here. A test holds them to that.
mod cli;

mod ladder;

mod views;

mod tools;

mod setup;

mod referee;

mod agents;

mod analysis;

mod results;

mod plan;

mod config;

mod games;

mod input;

mod os;

mod error;

mod words;

pub use agents::worker::serve_if_worker;
pub use analysis::Standing;
pub use cli::command_line;
pub use error::Error;
pub use results::Results;
pub use setup::tournament::Tournament;

/// Settings for a property test that tries the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2001);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
