//! What a search remembers, and how long it may go on.

use super::bounds::Bounds;
use super::canonical::CanonicalKey;
use super::position::{Outline, Position};

/// The champion searches alone, and the solver's threads work as a team. Only a team needs the methods with a default.
pub(crate) trait Workspace {
    /// Counts a node.
    fn spend(&mut self);

    /// Gives `None` once the search has to stop.
    fn check(&mut self) -> Option<()>;

    fn get(&self, hash: u64) -> Option<Bounds>;

    fn set(&mut self, hash: u64, bounds: Bounds);

    /// Gets ready for positions that are about to be looked up.
    #[inline]
    fn prepare(&self, _positions: &[Outline]) {}

    /// The key under which the team knows a position, if it is large enough to be worth sharing.
    #[inline]
    fn shared_key(&self, _position: &Position) -> Option<CanonicalKey> {
        None
    }

    fn get_shared(&self, _key: CanonicalKey) -> Option<Bounds> {
        None
    }

    fn set_shared(&mut self, _key: CanonicalKey, _position: &Position, _bounds: Bounds) {}

    /// Whether the team divides this position's gifts among its threads.
    #[inline]
    fn divides(&self, _position: &Position) -> bool {
        false
    }

    /// Whether some thread is searching the position with this hash. A wrong answer only costs time.
    fn is_busy(&self, _hash: u64) -> bool {
        false
    }

    fn set_busy(&self, _hash: u64, _is_busy: bool) {}
}
