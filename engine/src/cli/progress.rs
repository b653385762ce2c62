//! What the user sees of a run while it goes on, and if it stops early.

use std::collections::HashSet;
use std::fmt::Display;

use indicatif::{ProgressBar, ProgressStyle};

use super::console::{program, say, warn, warn_of_rescue};
use crate::analysis::sequential::StopRule;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::referee::{Observer, Progress};
use crate::results::{Record, Results};
use crate::setup::tournament::Tournament;
use crate::words::shell_path;

/// Shows only warnings, for a run whose length is not known.
pub(super) struct Warnings;

impl Observer for Warnings {
    fn warn(&mut self, warning: &str) {
        warn(warning);
    }
}

/// Shows warnings, and on a terminal a progress bar.
pub(super) struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
        Self(ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    fn show(&self, progress: Progress, unit: &'static str) {
        if self.0.message() != unit {
            self.0.set_message(unit);
            self.0.reset_eta();
        }
        self.0.set_length(progress.total);
        self.0.set_position(progress.done);
    }
}

impl Observer for Bar {
    fn played(&mut self, _games: &[Record], progress: Progress) {
        self.show(progress, "games");
    }

    fn placed(&mut self, _hidings: &[Record], progress: Progress) {
        self.show(progress, "boards placed");
    }

    fn warn(&mut self, warning: &str) {
        self.0.suspend(|| warn(warning));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Shows one progress bar for a run of many stages, and gives each warning only once.
pub(super) struct StagesBar {
    bar: Bar,
    progress: Progress,
    warned: HashSet<String>,
}

impl StagesBar {
    pub fn new(games: u64) -> Self {
        Self { bar: Bar::new(), progress: Progress { done: 0, total: games }, warned: HashSet::new() }
    }

    /// Prints a message above the bar.
    pub fn say(&self, message: impl Display) {
        self.bar.0.suspend(|| say(message));
    }

    pub fn games_left_per_game_done(&self) -> f64 {
        self.progress.total.saturating_sub(self.progress.done) as f64 / self.progress.done.max(1) as f64
    }
}

impl Observer for StagesBar {
    fn played(&mut self, games: &[Record], _of_stage: Progress) {
        self.progress.done += games.len() as u64;
        self.bar.played(games, self.progress);
    }

    fn warn(&mut self, warning: &str) {
        if self.warned.insert(warning.into()) {
            self.bar.warn(warning);
        }
    }
}

/// Plays under a progress bar. If the run ends early, says how to go on.
pub(super) fn play(tournament: &Tournament, results: &mut Results, stop_rule: Option<&mut dyn StopRule>) -> Result<()> {
    let played = tournament.play(results, stop_rule, &mut Bar::new(), &CancelToken::on_interrupt());
    explain_stop(played, results)
}

/// If the run has ended early, says how to go on.
pub(super) fn explain_stop(played: Result<()>, results: &Results) -> Result<()> {
    warn_of_rescue(results);
    if let Err(error) = &played
        && let Some(path) = results.path().filter(|_| results.is_in_place())
    {
        let what = if matches!(error, Error::Interrupted) { "Interrupted" } else { "Stopped" };
        say(format_args!(
            "{what}. The games so far are stored; to play the rest: {} resume {}",
            program(),
            shell_path(path)
        ));
    }
    played
}
