//! The traits that an author implements, and what their methods are told.

use std::ffi::CStr;
use std::time::Duration;

use crate::Params;

/// Why a player cannot open or a game cannot begin. Ringside shows its text to the user.
pub type Error = Box<dyn std::error::Error>;

/// The result of a call that may fail.
pub type Result<T> = std::result::Result<T, Error>;

/// A way to play. One value of the type is the strategy's memory of one game.
///
/// A panic forfeits the game in which it happens, as a `crash`.
pub trait Strategy: Sized + 'static {
    /// What the strategy sees, which also fixes its game: [`dots::Board`](crate::dots::Board) or
    /// [`battleship::Sea`](crate::battleship::Sea).
    type View: View;

    /// What all games in one worker share: `()`, a [`params!`](crate::params) struct, or a [`Player`] of your own.
    type Player: Player;

    /// The name by which configs ask for the strategy.
    const NAME: &'static CStr;

    /// One line for `ringside list`.
    const ABOUT: &'static CStr;

    /// Whether many games may be open at once. Turn it off only if a game's state lives outside `self`.
    const INTERLEAVE: bool = true;

    /// Whether a hunter plays under every [`Reveal`](crate::battleship::Reveal), and so expects hits whose ship is
    /// [`Ship::UNNAMED`](crate::battleship::Ship::UNNAMED). Without it, it plays only where every hit names its ship.
    const ANY_REVEAL: bool = false;

    /// Starts a game. The view is still empty: an opening shows in it from the first `choose`.
    fn begin(player: &mut Self::Player, view: &Self::View, game: &Game) -> Result<Self>;

    /// Chooses one move. In Dots it is asked again, within the same turn, after each line that completes a square.
    fn choose(&mut self, player: &mut Self::Player, view: &Self::View, clock: Clock) -> <Self::View as View>::Move;

    /// Sees the final position. Games that were broken off end here too.
    fn end(self, _player: &mut Self::Player, _view: &Self::View) {}
}

/// What a worker builds once, off the clock, and lends to each of its games.
///
/// Games are dealt to workers in no fixed order. For a tournament to repeat, no move may depend on what earlier games
/// left here.
///
/// ```
/// use ringside_sdk::{Player, Result};
///
/// struct Weights(Vec<u8>);
///
/// impl Player for Weights {
///     type Params = ();
///
///     fn open((): (), data: Option<&[u8]>) -> Result<Self> {
///         Ok(Weights(data.ok_or("give this player a `data` file")?.to_vec()))
///     }
/// }
///
/// assert!(Weights::open((), None).is_err());
/// ```
pub trait Player: Sized + 'static {
    /// The settings that a config may give: `()` or a [`params!`](crate::params) struct.
    type Params: Params;

    /// Builds the player from its params and the bytes of its `data` file.
    fn open(params: Self::Params, data: Option<&[u8]>) -> Result<Self>;
}

impl<P: Params> Player for P {
    type Params = P;

    fn open(params: P, _data: Option<&[u8]>) -> Result<P> {
        Ok(params)
    }
}

/// What a strategy is told as a game begins.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Game {
    /// Seat 0 has the first turn.
    pub seat: usize,
    /// Take all randomness from this, for example through [`Rng`](crate::Rng), and the game can be repeated.
    pub seed: u64,
    /// The most that this game may charge before it is forfeited.
    pub limit: Duration,
    /// What a millisecond adds to the score, as a fraction: 0.01 means 1%.
    pub penalty_per_ms: f64,
}

impl Game {
    /// Describes a game, for driving a strategy by hand as its tests do.
    pub fn new(seat: usize, seed: u64, limit: Duration, penalty_per_ms: f64) -> Self {
        Self { seat, seed, limit, penalty_per_ms }
    }
}

/// The player's clock as the turn began.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    used_ns: u64,
}

impl Clock {
    /// A clock that has charged this many nanoseconds.
    #[inline]
    pub fn from_nanos(used_ns: u64) -> Self {
        Self { used_ns }
    }

    /// What this game had charged when the turn began.
    #[inline]
    pub fn used(self) -> Duration {
        Duration::from_nanos(self.used_ns)
    }
}

/// A player's knowledge of one game, which the SDK keeps up to date. Each game's module has one.
pub trait View: Sized + 'static {
    /// The game's name in the ABI.
    const GAME: &'static CStr;

    /// The game's rules struct in [`abi`](crate::abi).
    type Rules;

    /// What a strategy chooses. It converts to its word in the ABI.
    type Move: Copy + Into<u32>;

    /// The view before any move, or `None` if the rules are past the game's limits.
    fn from_rules(rules: &Self::Rules) -> Option<Self>;

    /// Takes in the fields that the game's rules struct has beyond [`Self::Rules`], as far as the host knows them.
    /// `None` if they are past the game's limits. It is only for the SDK's own views, and is no promise.
    #[doc(hidden)]
    fn with_later_fields(self, _fields: &[u32]) -> Option<Self> {
        Some(self)
    }

    /// Takes in one word of news.
    fn hear(&mut self, news: u32);

    /// Takes in the player's own move, and tells whether its turn goes on. An illegal move ends the turn, so that
    /// the referee can say what is wrong with it.
    fn make(&mut self, chosen: Self::Move) -> bool;
}
