//! Games on a terminal. Only [`play`] knows a particular game; the rest see one as a [`Scene`](crate::games::Scene).
//!
//! A [`playback`] holds a game's moves and how many of them are shown. A [`game_view`] lays that frame out as [`row`]s,
//! with the board seen through a [`viewport`], and the [`terminal`] shows the rows.

mod game_view;
mod output;
pub(crate) mod play;
mod playback;
pub(crate) mod replay;
mod review;
mod row;
mod terminal;
mod viewport;
pub(crate) mod watch;

pub(crate) use playback::Playback;
pub(crate) use terminal::Terminal;
