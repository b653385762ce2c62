//! One game in progress, published for a spectator. It is only ever read from the games, so it changes none.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::live_game::LiveGame;
use crate::plan::GameSpec;
use crate::results::Fault;

/// No game has either of these ids. They mean that a game is wanted, and that none is.
const WANTED: u64 = u64::MAX;
const OFF: u64 = u64::MAX - 1;

/// The featured game, as far as it has gone.
#[derive(Clone)]
pub(crate) struct GameSnapshot {
    pub spec: GameSpec,
    pub deal: Vec<u32>,
    pub moves: Vec<u32>,
    pub fault: Option<Box<Fault>>,
    /// Whether it is over, or has been ended early to be retried.
    pub is_over: bool,
}

pub(crate) struct FeaturedGame {
    /// The id of the game that it follows, [`WANTED`] or [`OFF`].
    target: AtomicU64,
    snapshot: Mutex<Option<GameSnapshot>>,
}

impl FeaturedGame {
    /// It follows the first game that starts.
    pub fn new() -> Self {
        Self { target: WANTED.into(), snapshot: Mutex::new(None) }
    }

    /// Asks for another game, once the last is over. The first lane to publish a game in progress supplies it.
    pub fn request_next(&self) {
        *self.lock() = None;
        self.target.store(WANTED, Relaxed);
    }

    /// A copy of the game, without its first `known` moves.
    pub fn snapshot(&self, known: usize) -> Option<GameSnapshot> {
        self.lock().as_ref().map(|seen| GameSnapshot {
            moves: seen.moves.get(known..).unwrap_or_default().to_vec(),
            deal: seen.deal.clone(),
            fault: seen.fault.clone(),
            ..*seen
        })
    }

    /// Publishes the game that it follows, if that is one of a lane's `games`.
    pub(super) fn publish_from(&self, games: &[LiveGame]) {
        let claims = |game: &&LiveGame| self.target.compare_exchange(WANTED, game.spec.id.0, Relaxed, Relaxed).is_ok();
        let game = match self.target.load(Relaxed) {
            OFF => None,
            WANTED => games.iter().rfind(|game| !game.is_done() && !game.needs_retry()).filter(claims),
            id => games.iter().find(|game| game.spec.id.0 == id),
        };
        let Some(game) = game else { return };
        let mut snapshot = self.lock();
        let seen = snapshot.get_or_insert_with(|| GameSnapshot {
            spec: game.spec,
            deal: game.deal().into(),
            moves: Vec::new(),
            fault: None,
            is_over: false,
        });
        seen.moves.extend(game.moves().get(seen.moves.len()..).unwrap_or_default());
        if game.is_done() {
            seen.fault = game.fault().filter(|_| !game.needs_retry()).cloned().map(Box::new);
            seen.is_over = true;
            self.target.store(OFF, Relaxed);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<GameSnapshot>> {
        self.snapshot.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
