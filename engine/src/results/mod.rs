//! The results file: one SQLite database for each run, and one for each [`ladder`].
//! All of the engine's SQL is in this module.

mod build;
mod chunk;
mod create;
mod damage;
mod difference;
mod encoding;
mod file;
mod game_lists;
mod header;
mod header_parts;
mod hidings;
pub(crate) mod ladder;
mod lock;
mod manifest;
mod merge;
mod notice;
mod open;
mod output;
mod read;
mod recognise;
mod record;
mod schema;
#[cfg(test)]
mod tests;
mod write;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

pub(crate) use build::{Build, InputChange};
use damage::{Damage, OnDamage};
use game_lists::ListChanges;
pub(crate) use header::Header;
pub(crate) use hidings::HiderManifest;
use hidings::HidingPlan;
use ladder::LadderView;
use lock::WriteLock;
pub(crate) use manifest::{Manifest, Rejected};
pub(crate) use notice::{Notice, NoticeKind};
pub(crate) use output::{GameOutput, Moment, OutputWriter, Printed};
pub(crate) use recognise::is_results_file;
pub(crate) use record::{Fault, Play, Record};
use rusqlite::{Connection, ErrorCode};
use schema::FileFormat;
pub(crate) use write::GAMES_PER_STEP;

use crate::config::SprtMetric;
use crate::error::Error;
use crate::plan::Cutoffs;

/// The stored games of one tournament, finished or not.
pub struct Results {
    connection: Connection,
    /// Only a writer holds this lock. It is closed after the connection, since closing any descriptor drops SQLite's
    /// own locks.
    lock: Option<WriteLock>,
    /// This is `None` for results that vanish when they are dropped.
    path: Option<PathBuf>,
    /// The path that the run began with, if its games have had to be saved to a new file.
    rescued_from: Option<PathBuf>,
    format: FileFormat,
    /// How many game lists the file had when it was opened or last committed to.
    committed_lists: u64,
    list_changes: ListChanges,
    on_damage: OnDamage,
    damage: RefCell<Damage>,
    /// This is set if the games are read from a ladder's database, and not from a results file.
    ladder: Option<LadderView>,
    pub(crate) header: Header,
    pub(crate) cutoffs: Cutoffs,
    hiding: Option<HidingPlan>,
    /// Whether these are a copy of the hidings in another run's file.
    is_hiding_run: bool,
    /// The time penalty that the players knew of, once [`Results::rescore`] has set another.
    pub(crate) played_penalty: Option<f64>,
    /// The config as it was before then, in TOML.
    pub(crate) played_config: Option<String>,
}

impl Results {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Scores the games under another time penalty from now on. The file is not changed.
    pub(crate) fn rescore(&mut self, percent_per_ms: f64) -> Result<(), Error> {
        let config = &mut self.header.config;
        if percent_per_ms != config.clock.penalty_percent_per_ms {
            if config.schedule.format.has_stages() {
                let format = config.schedule.format.name();
                let cause =
                    format!("a {format} cannot be rescored, since other winners would have met other opponents");
                return Err(Error::at(&config.origin, cause + "; play it again with that penalty"));
            }
            self.played_penalty = Some(config.clock.penalty_percent_per_ms);
            self.played_config = Some(config.to_toml());
            config.clock.penalty_percent_per_ms = percent_per_ms;
            // The run stopped by the old points, so the error rates of a test on points would not hold for the new.
            config.sprt.take_if(|sprt| sprt.metric == SprtMetric::Points);
        }
        Ok(())
    }

    fn failure(&self, error: rusqlite::Error) -> Error {
        failure(self.path(), error)
    }

    /// The error for stored bytes that make no sense.
    pub(crate) fn damaged(&self, what: impl std::fmt::Display) -> Error {
        damaged(self.path(), what)
    }
}

fn name(path: Option<&Path>) -> String {
    path.map_or_else(|| "the temporary results".into(), |path| path.display().to_string())
}

fn damaged(path: Option<&Path>, what: impl std::fmt::Display) -> Error {
    Error::at(
        name(path),
        format_args!("this results file is damaged ({what}); copy it again from where it was written"),
    )
}

fn failure(path: Option<&Path>, error: rusqlite::Error) -> Error {
    let failed = |cure| Error::Failed(format!("{}: {error}; {cure}", name(path)));
    match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => not_results(path),
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => failed("make room on the disk"),
        Some(ErrorCode::DatabaseBusy) => failed("close the program that holds it"),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => failed("check that you may write to it and to its folder"),
        _ => damaged(path, error),
    }
}

fn not_results(path: Option<&Path>) -> Error {
    Error::at(name(path), "this is not a results file; name the .db file that `ringside run` wrote")
}
