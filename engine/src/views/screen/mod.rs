//! Games on a terminal. Only [`play`] knows a particular game; the rest see one as a [`Scene`](crate::games::Scene).
//!
//! A [`film`] is a game with a place in it. The [`stage`] lays that place out as [`row`]s, with the board seen through
//! a [`viewport`], and the [`terminal`] shows the rows.

mod film;
pub(crate) mod play;
pub(crate) mod replay;
mod row;
mod stage;
mod terminal;
mod viewport;
pub(crate) mod watch;

pub(crate) use film::Film;
pub(crate) use terminal::Terminal;
