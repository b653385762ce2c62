//! The bundled Dots strategies as `libringside_dots.so`.
//!
//! The export has a crate to itself because the engine links the strategies of every game, and two linked crates
//! that export one symbol would silently run the wrong strategy.

ringside_sdk::export!(tables = ringside_dots_strategies::STRATEGIES);
