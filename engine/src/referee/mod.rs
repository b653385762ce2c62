//! Plays games. It knows no particular game and no particular kind of player.
//!
//! The [`GameLoop`] is the only code that makes calls to an agent. Tournaments, `play`, `check` and `debug` differ
//! only in the [`GameSource`] and the agents that they give it. A tournament ([`run`]) has one loop on each [`lane`].

mod blame;
mod context;
mod dispatcher;
mod featured;
mod first_try;
mod game_loop;
mod idle_sides;
mod lane;
mod leak;
mod live_game;
mod memory_pool;
mod observer;
mod queue;
mod recorder;
mod run;
mod side;
mod source;
#[cfg(test)]
mod tests;
mod width;

pub(crate) use context::RunContext;
pub(crate) use dispatcher::Backlog;
pub(crate) use featured::FeaturedGame;
pub(crate) use game_loop::{GameLoop, Mode};
pub(crate) use live_game::LiveGame;
pub(crate) use observer::{Observer, Progress};
pub(crate) use queue::Stripe;
pub(crate) use recorder::COMMIT_EVERY;
pub(crate) use run::{play, play_stripes};
pub(crate) use side::Side;
pub(crate) use source::GameSource;
