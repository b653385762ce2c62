//! A live ladder: entrants come and go, and the standings follow.
//!
//! Each job has a thread, and they meet in the database.

mod admission;
mod check;
mod config_checks;
pub(crate) mod export;
mod http;
mod loading;
mod pace;
mod playing;
mod portion;
mod publisher;
mod review;
mod shared;
mod start;
mod status;
mod watcher;

use std::net::TcpListener;
use std::path::Path;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

pub(crate) use http::WebOptions;
use shared::Shared;

use self::admission::Admission;
use self::playing::Playing;
use self::publisher::Publisher;
use self::review::Reviewer;
use self::status::StatusKeeper;
use self::watcher::Watcher;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::results::ladder::ServerLock;
use crate::setup::roster::Options;

/// A thread with nothing to do looks for work this often.
const POLL_EVERY: Duration = Duration::from_millis(100);
/// A thread whose work has failed, as on a full disk, tries again after this long.
const RETRY_AFTER: Duration = Duration::from_secs(2);
/// Several versions are built and checked at once on any machine, so that a few slow ones hold up nobody else.
const FEWEST_ADMISSIONS: usize = 4;
const MOST_ADMISSIONS: usize = 8;

pub(crate) struct LadderOptions {
    pub machine: Options,
    pub keeps_all_versions: bool,
    pub web: WebOptions,
    /// Tells the organiser what happens.
    pub log: fn(&str),
}

/// A ladder that has its state folder to itself, and whose config has been checked.
pub(crate) struct Ladder {
    shared: Shared,
    publisher: Publisher,
    _lock: ServerLock,
}

/// One of the server's jobs.
trait Job: Send {
    /// Does some work, if there is any. Returns whether the next step should follow without a pause.
    fn step(&mut self, shared: &Shared) -> Result<bool>;
}

impl Ladder {
    pub fn open(config: Config, folder: &Path, options: LadderOptions) -> Result<Self> {
        let (shared, lock) = start::prepare(config, folder, options)?;
        let mut publisher = Publisher::new(shared.connect()?);
        // The first reader must find a page.
        publisher.publish(&shared)?;
        Ok(Self { shared, publisher, _lock: lock })
    }

    /// Runs until it is interrupted.
    pub fn serve(self, listener: TcpListener) -> Result<()> {
        let Self { shared, publisher, _lock } = self;
        let shared = &std::sync::Arc::new(shared);
        thread::scope(|scope| {
            let _stop = StopOnDrop(&shared.stop);
            spawn(scope, shared, "publisher", publisher)?;
            spawn(scope, shared, "status", StatusKeeper { store: shared.connect()? })?;
            spawn(scope, shared, "watcher", Watcher::new(shared.connect()?))?;
            spawn(scope, shared, "playing", Playing::new(shared.connect()?))?;
            spawn(scope, shared, "review", Reviewer::new(shared.connect()?))?;
            for _ in 0..shared.options.machine.jobs.clamp(FEWEST_ADMISSIONS, MOST_ADMISSIONS) {
                spawn(scope, shared, "admission", Admission { store: shared.connect()? })?;
            }
            http::serve(listener, shared.clone())
        })
    }
}

/// Stops the server when any of its threads ends, as one that panics does. The others could not go on without it.
struct StopOnDrop<'a>(&'a CancelToken);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Starts a thread that does a job until the server stops. After an error the job is tried again.
fn spawn<'a>(scope: &'a Scope<'a, '_>, shared: &'a Shared, name: &str, mut job: impl Job + 'a) -> Result<()> {
    let work = move || {
        let _stop = StopOnDrop(&shared.stop);
        while !shared.stop.is_cancelled() {
            let stepped = job.step(shared);
            let pause = match &stepped {
                Ok(true) => Duration::ZERO,
                Ok(false) | Err(Error::Interrupted) => POLL_EVERY,
                Err(_) => RETRY_AFTER,
            };
            shared.note_outcome(stepped.err());
            let end = Instant::now() + pause;
            while Instant::now() < end && !shared.stop.is_cancelled() {
                thread::sleep(POLL_EVERY);
            }
        }
    };
    let spawned = thread::Builder::new().name(name.into()).spawn_scoped(scope, work);
    spawned.map(drop).map_err(Error::of_new_thread)
}

/// Refuses a name that a new entrant cannot have.
pub(crate) fn check_name(config: &Config, name: &str) -> Result<(), String> {
    const MOST_LETTERS: usize = 64;
    let has_fit_length = (1..=MOST_LETTERS).contains(&name.chars().count());
    let is_plain = name.trim() == name && !name.contains(char::is_control);
    if !has_fit_length || !is_plain {
        return Err(format!(
            "a name has 1 to {MOST_LETTERS} letters, with no control character and no space at either end"
        ));
    }
    if name.ends_with('/') {
        return Err("a name does not end in a slash, as a folder's may".into());
    }
    if config.players.iter().any(|player| player.name() == name) {
        return Err(format!("the config lists a player named {name:?}"));
    }
    Ok(())
}
