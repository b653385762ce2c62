//! What a solo game tells the analysis about the luck of its deals.

/// How many wagers [`GameLuck`] has.
pub(crate) const WAGERS: usize = 2;

/// Measures the luck in stored games.
///
/// All that it promises holds for drawn deals, and for any player that knows only what the game has told it.
pub(crate) trait LuckModel: Send + Sync {
    /// For each of [`GameLuck::terms`], a first guess at the points that one unit of it adds.
    fn first_weights(&self) -> Vec<f64>;

    /// How firmly to hold to that guess. The more luck the terms leave over, the less a few games can improve on it.
    fn firmness(&self) -> f64;

    /// The luck of a game, finished or not, or `None` if the words are no game.
    fn measure(&self, deal: &[u32], moves: &[u32]) -> Option<GameLuck>;
}

/// The luck of one game.
#[derive(Clone, Debug)]
pub(crate) struct GameLuck {
    /// Each has a mean of exactly 0, so any multiple of it can be taken off the points without moving their mean.
    pub terms: Vec<f32>,
    /// What a stake of 1 returns, in each of a few wagers that the player knows the deal. No return is below 0, and
    /// each has a mean of exactly 1.
    pub returns: [f32; WAGERS],
}
