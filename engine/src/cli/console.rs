//! What goes to standard error: notes, warnings and the progress bar.

use std::collections::HashSet;
use std::env;
use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressStyle};

use crate::analysis::sequential::StopRule;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::referee::{Observer, Progress};
use crate::results::{Manifest, Record, Results};
use crate::setup::tournament::Tournament;
use crate::words::{bounded, printable, shell_path, shell_word};

/// Prints a message, with its later lines indented. If nobody is listening, that is no error.
pub(super) fn say(message: impl Display) {
    let message = message.to_string();
    let _ = writeln!(io::stderr(), "{}", message.lines().map(printable).collect::<Vec<_>>().join("\n  "));
}

/// Prints a warning. It may quote a user's text of any length, so it is cut as an error would be.
pub(super) fn warn(warning: impl Display) {
    say(bounded(&format!("warning: {warning}")));
}

/// The first word of a command for the user to paste. It is the one that started this process, since after `cargo run`
/// there is no `ringside` on the PATH.
pub(super) fn program() -> String {
    let typed = env::args_os().next().and_then(|word| word.into_string().ok());
    typed.map_or("ringside".into(), shell_word)
}

/// Names what was left out of a file that has been read with [`Results::open_to_salvage`].
pub(super) fn warn_of_damage(results: &Results) {
    if let Some(hurt) = results.damage() {
        warn(format_args!("{} is damaged, and has lost {hurt}", results.header.config.origin));
    }
}

/// Says so if games that have no output are copied from this file into one that keeps it.
pub(super) fn warn_of_missing_output(source: &Results) {
    if !source.header.manifest.keeps_output {
        let file = &source.header.config.origin;
        warn(format_args!("{file} was played without --keep-output, so its games have no output and add to no metric"));
    }
}

/// Says where the games are now, if their file was taken away during the run.
pub(super) fn warn_of_rescue(results: &Results) {
    if let Some(warning) = results.rescue_warning() {
        warn(warning);
    }
}

/// Says so if a file's deals are not played as it lists them.
pub(super) fn mention_shuffle(manifest: &Manifest) {
    if let Some(note) = manifest.shuffle_note() {
        say(note);
    }
}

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
