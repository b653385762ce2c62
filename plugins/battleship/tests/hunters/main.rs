//! The bundled hunters, played through the SDK against layouts that the tests choose.

mod every_hunter;
mod guard;
mod hiders;
mod perfect_play;
mod practice;
mod seas;
#[path = "../../benches/equilibrium/tree.rs"]
mod tree;
