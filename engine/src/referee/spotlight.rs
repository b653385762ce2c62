//! One game in progress, published for a spectator. It is only ever read from the games, so it changes none.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::game::LiveGame;
use crate::plan::GameSpec;
use crate::results::Fault;

/// These two are no game's id.
const WANTED: u64 = u64::MAX;
const OFF: u64 = u64::MAX - 1;

/// The spotlight's game, as far as it has gone.
#[derive(Clone)]
pub(crate) struct Sighting {
    pub spec: GameSpec,
    pub deal: Vec<u32>,
    pub moves: Vec<u32>,
    pub fault: Option<Box<Fault>>,
    /// Whether it is over, or has been broken off to be played again.
    pub is_over: bool,
}

pub(crate) struct Spotlight {
    /// The id of the game that it follows, [`WANTED`] or [`OFF`].
    target: AtomicU64,
    sighting: Mutex<Option<Sighting>>,
}

impl Spotlight {
    /// It follows the first game that starts.
    pub fn new() -> Self {
        Self { target: WANTED.into(), sighting: Mutex::new(None) }
    }

    /// Asks for another game, once the last is over. The first table to finish an exchange supplies it.
    pub fn move_on(&self) {
        *self.lock() = None;
        self.target.store(WANTED, Relaxed);
    }

    /// A copy of the game, without its first `known` moves.
    pub fn look(&self, known: usize) -> Option<Sighting> {
        self.lock().as_ref().map(|seen| Sighting {
            moves: seen.moves.get(known..).unwrap_or_default().to_vec(),
            deal: seen.deal.clone(),
            fault: seen.fault.clone(),
            ..*seen
        })
    }

    /// Publishes the game that it follows, if that is one of a table's `games`.
    pub(super) fn shine_on(&self, games: &[LiveGame]) {
        let claims = |game: &&LiveGame| self.target.compare_exchange(WANTED, game.spec.id.0, Relaxed, Relaxed).is_ok();
        let game = match self.target.load(Relaxed) {
            OFF => None,
            WANTED => games.iter().rfind(|game| !game.is_done() && !game.to_replay).filter(claims),
            id => games.iter().find(|game| game.spec.id.0 == id),
        };
        let Some(game) = game else { return };
        let mut sighting = self.lock();
        let seen = sighting.get_or_insert_with(|| Sighting {
            spec: game.spec,
            deal: game.deal().into(),
            moves: Vec::new(),
            fault: None,
            is_over: false,
        });
        seen.moves.extend(game.moves().get(seen.moves.len()..).unwrap_or_default());
        if game.is_done() {
            seen.fault = game.fault().filter(|_| !game.to_replay).cloned().map(Box::new);
            seen.is_over = true;
            self.target.store(OFF, Relaxed);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Sighting>> {
        self.sighting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
