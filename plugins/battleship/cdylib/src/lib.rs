//! The bundled Battleship strategies as `libringside_battleship.so`.
//!
//! The export has a crate to itself because the engine links the strategies of every game, and two linked crates
//! that export one symbol would silently run the wrong strategy.

ringside_sdk::export!(tables = ringside_battleship_strategies::STRATEGIES);
