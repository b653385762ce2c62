//! Notes and warnings, which go to standard error.

use std::env;
use std::fmt::Display;
use std::io::{self, Write};

use crate::results::{Manifest, Results};
use crate::words::{bounded, printable, shell_word};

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
    if let Some(lost) = results.damage() {
        warn(format_args!("{} is damaged, and has lost {lost}", results.header.config.origin));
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
