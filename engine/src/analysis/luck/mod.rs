//! Takes the luck of the deals off a solo game's points, and finds players that have more luck than chance allows.

mod basis;
mod figures;
mod measuring;
mod run;

pub(crate) use basis::{Basis, Obstacle};
pub(super) use figures::LuckFigures;
pub(crate) use measuring::{measure, with_luck};
pub(crate) use run::RunLuck;
