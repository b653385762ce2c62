//! What the server's threads share beside the database. None of it outlives the server.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use hyper::body::Bytes;

use super::LadderOptions;
use super::publisher::Publication;
use super::review::Review;
use crate::agents::LoadedPlayer;
use crate::config::{Config, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::Dealer;
use crate::os::CancelToken;
use crate::results::Build;
use crate::results::ladder::{LadderStore, PlayerKey, Series, VersionId};

pub(super) struct Shared {
    pub folder: PathBuf,
    /// The config as the organiser wrote it, with the folders to watch.
    pub config: Config,
    /// The players that the config lists, resolved.
    pub listed: Vec<PlayerConfig>,
    pub options: LadderOptions,
    pub stop: CancelToken,
    pub ranked_dealer: Box<dyn Dealer>,
    pub practice_dealer: Box<dyn Dealer>,
    /// The built-in strategy that a version is checked against, in a game for two.
    pub sparring: Option<Loaded>,
    /// The players of the field, ready to start.
    pub players: Guarded<HashMap<PlayerKey, LoadedPlayer>>,
    pub activity: Guarded<Activity>,
    /// How often games have been stored.
    pub commits: AtomicU64,
    /// This asks for the standings to be published now, and not after the usual pause.
    pub has_news: AtomicBool,
    pub review: Guarded<Arc<Review>>,
    pub publication: Guarded<Arc<Publication>>,
    /// The JSON of `/api/status`.
    pub status: Guarded<Bytes>,
}

/// A player that is ready to start, with what a header says of it.
#[derive(Clone)]
pub(super) struct Loaded {
    pub config: PlayerConfig,
    pub player: LoadedPlayer,
    pub build: Build,
}

/// What the threads are doing.
#[derive(Default)]
pub(super) struct Activity {
    /// The version of each entrant that is being built or checked, by its number.
    pub admitting: BTreeMap<String, (u32, Phase)>,
    /// The versions that have played before, and no longer load.
    pub suspended: HashSet<VersionId>,
    /// The games that are being played, if any.
    pub portion: Option<PortionProgress>,
    /// The last revision of the field for which no game was left to play.
    pub finished_revision: Option<u64>,
    /// The error of each thread whose last step failed.
    pub errors: HashMap<ThreadId, String>,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    Queued,
    Building,
    Checking,
}

#[derive(Clone, serde::Serialize)]
pub(super) struct PortionProgress {
    pub practice: bool,
    #[serde(skip)]
    pub is_for_newcomers: bool,
    /// The names in the pairing that is being played.
    pub players: Vec<String>,
    pub done: u64,
    pub total: u64,
}

/// A mutex that stays usable after a panic, which stops the server anyway.
#[derive(Default)]
pub(super) struct Guarded<T>(Mutex<T>);

impl<T> Guarded<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shared {
    pub fn connect(&self) -> Result<LadderStore> {
        LadderStore::open(&self.folder)
    }

    pub fn log(&self, message: impl AsRef<str>) {
        (self.options.log)(message.as_ref());
    }

    pub fn dealer(&self, series: Series) -> &dyn Dealer {
        match series {
            Series::Ranked => &*self.ranked_dealer,
            Series::Practice => &*self.practice_dealer,
        }
    }

    /// Takes note of how this thread's last step ended. The organiser is told of an error once, however long it lasts.
    pub fn note_outcome(&self, error: Option<Error>) {
        let thread = thread::current().id();
        let errors = &mut self.activity.lock().errors;
        let Some(error) = error.filter(|error| !matches!(error, Error::Interrupted)) else {
            if errors.remove(&thread).is_some() && errors.is_empty() {
                self.log("The ladder goes on.");
            }
            return;
        };
        let text = error.to_string();
        if errors.values().all(|known| *known != text) {
            self.log(format!("warning: {text}\nThe ladder keeps trying."));
        }
        errors.insert(thread, text);
    }
}
