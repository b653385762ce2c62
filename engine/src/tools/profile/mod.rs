//! Plays real games while `perf` samples one player's worker.
//!
//! A worker normally loads a sealed copy of a library, which has no name by which `perf` could find its symbols later.
//! Here it loads a copy that stays beside the profile.

mod perf;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

pub(crate) use perf::Hotspot;
use perf::Recording;

use crate::agents::{Agent, AgentError, AgentFactory, LoadedPlayer, Origin, Plugin};
use crate::analysis::Standing;
use crate::analysis::sequential::StopRule;
use crate::error::{Error, Result};
use crate::os::{CancelToken, files};
use crate::plan::PlayerId;
use crate::referee::{self, Observer};
use crate::results::{Header, Record, Results};
use crate::setup::tournament::Tournament;

/// The player that is profiled comes first in the config.
const TARGET: PlayerId = PlayerId(0);

pub(crate) struct Profiler<'a> {
    /// A new folder, for the profile and the copy of the library.
    pub folder: &'a Path,
    pub playing_time: Duration,
    /// These are added to the arguments of `perf record`.
    pub perf_arguments: &'a [OsString],
}

pub(crate) struct Profile {
    /// The file that `perf` wrote.
    pub data: PathBuf,
    pub hotspots: Vec<Hotspot>,
    pub standing: Standing,
    /// Whether the player's worker was replaced, after which nothing more was recorded.
    pub was_restarted: bool,
}

impl Profiler<'_> {
    /// Makes the folder, and removes it again if no profile comes of it.
    pub fn run(&self, tournament: &Tournament, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Profile> {
        perf::check_installed()?;
        if let Some(parent) = self.folder.parent() {
            fs::create_dir_all(parent).map_err(|error| self.cannot_write(error))?;
        }
        fs::create_dir(self.folder).map_err(|error| self.cannot_write(error))?;
        self.record(tournament, observer, cancel).inspect_err(|_| _ = fs::remove_dir_all(self.folder))
    }

    fn record(&self, tournament: &Tournament, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<Profile> {
        let data = self.folder.join("perf.data");
        let player = self.with_lasting_library(&tournament.players[TARGET.index()])?;
        let target = ProfiledPlayer { player, data: &data, arguments: self.perf_arguments, state: Mutex::default() };
        let mut context = tournament.context();
        context.players[TARGET.index()] = &target;
        let mut results = Results::create(None, tournament.header.clone())?;
        let mut rule = EnoughSamples { target: &target, playing_time: self.playing_time };
        let played = referee::play(&context, &mut results, 1, Some(&mut rule), observer, cancel);

        let RecordingState { recording, workers, .. } = std::mem::take(&mut *target.state());
        let recorded = recording.map_or(Ok(()), Recording::finish);
        played.and(recorded)?;
        let standing = results.standings()?.into_iter().find(|row| row.id == TARGET).expect("every player has one");
        Ok(Profile { hotspots: perf::hotspots(&data)?, data, standing, was_restarted: workers > 1 })
    }

    /// The player, with its library in a file of the folder. A command and a built-in strategy stay as they are.
    fn with_lasting_library(&self, player: &LoadedPlayer) -> Result<LoadedPlayer> {
        let plugin = &player.plugin;
        let Some((snapshot, path)) = plugin.snapshot.as_ref().zip(plugin.path()).filter(|_| !plugin.is_command())
        else {
            return Ok(player.clone());
        };
        let copy = self.place_for_copy(plugin).map_err(|error| self.cannot_write(error))?;
        let lasting = snapshot.saved_as(&copy).map_err(|error| self.cannot_write(error))?;
        let origin = Origin { path: path.into(), fingerprint: plugin.fingerprint()? };
        let plugin = Plugin::of_library(lasting, origin).map_err(|reason| Error::at(path.display(), reason))?;
        Ok(LoadedPlayer { plugin: Arc::new(plugin), ..player.clone() })
    }

    /// Where the copy of the library goes. When `perf` 6.1 attaches to a process, it loses each mapped file whose path is
    /// not ASCII, so the copy goes to a temporary folder if it would have such a path in this one.
    fn place_for_copy(&self, plugin: &Plugin) -> io::Result<PathBuf> {
        let name = format!("lib{}.so", plugin.short_name().replace(|letter: char| !letter.is_ascii_graphic(), "_"));
        let mut folder = self.folder.canonicalize()?;
        if !folder.as_os_str().is_ascii() {
            folder = files::private_folder()?.keep();
        }
        Ok(folder.join(name))
    }

    fn cannot_write(&self, error: io::Error) -> Error {
        Error::at(self.folder.display(), format_args!("cannot make it afresh: {error}; choose another --out"))
    }
}

/// A player whose first worker is recorded, from when its strategy is open.
struct ProfiledPlayer<'a> {
    player: LoadedPlayer,
    data: &'a Path,
    arguments: &'a [OsString],
    state: Mutex<RecordingState>,
}

#[derive(Default)]
struct RecordingState {
    workers: u32,
    recording: Option<Recording>,
    began: Option<Instant>,
}

impl ProfiledPlayer<'_> {
    fn state(&self) -> MutexGuard<'_, RecordingState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl AgentFactory for ProfiledPlayer<'_> {
    fn start(&self, cancel: &CancelToken) -> Result<Box<dyn Agent + '_>, AgentError> {
        let agent = self.player.start(cancel)?;
        let mut state = self.state();
        state.workers += 1;
        if let Some(process) = agent.process().filter(|_| state.workers == 1) {
            state.recording = Some(Recording::start(process, self.data, self.arguments)?);
            state.began = Some(Instant::now());
        }
        Ok(agent)
    }

    fn interleaves(&self) -> bool {
        self.player.interleaves()
    }

    fn attributes_output(&self) -> bool {
        self.player.attributes_output()
    }
}

/// Ends the games once the time is up, or the worker that is recorded has gone.
struct EnoughSamples<'a> {
    target: &'a ProfiledPlayer<'a>,
    playing_time: Duration,
}

impl StopRule for EnoughSamples<'_> {
    fn stops_after(&mut self, _: &Header, _: &[Record]) -> bool {
        let state = self.target.state();
        state.workers > 1 || state.began.is_some_and(|began| began.elapsed() >= self.playing_time)
    }
}
