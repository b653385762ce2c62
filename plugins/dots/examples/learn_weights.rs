//! Learns the champion's weights again, and prints the table for `src/champion/weights.rs`.
//!
//!     cargo run --release -p ringside-dots-strategies --features training --example learn_weights

use ringside_dots_strategies::training::learn_weights;

fn main() {
    let weights = learn_weights(|step, cost| eprintln!("step {step}: {cost:.2} squares a game"));
    println!("{weights:?}");
}
