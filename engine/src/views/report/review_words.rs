//! What the answers of `analyse` for a game and for a player have in common.

use std::io::{self, Write};

use serde_json::Value;

use crate::games::{GameKind, JudgeTerms};
use crate::results::Header;
use crate::words::{printable, shell_path};

/// A JSON number, which has no decimal point if it is whole.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

pub(super) fn cost_text(terms: &JudgeTerms, loss: f64) -> String {
    // Adding zero turns the −0 of an empty sum into 0.
    format!("{:.*}", terms.cost_decimals, loss * terms.cost_per_loss + 0.0)
}

/// The commands that show a move. They are not wrapped, so that they can be pasted.
pub(super) fn write_commands(header: &Header, id: u64, index: usize, out: &mut dyn Write) -> io::Result<()> {
    let file = shell_path(&header.config.origin);
    let commands: &[&str] = match header.config.game.kind {
        GameKind::Duel => &["replay", "solve", "debug"],
        GameKind::Solo => &["replay", "debug"],
    };
    writeln!(out, "\nFor a closer look at the worst:")?;
    for command in commands {
        writeln!(out, "  ringside {command} {} {id} --move {}", printable(&file), index + 1)?;
    }
    Ok(())
}

pub(super) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(super) fn reach_advice(is_out_of_time: bool) -> &'static str {
    if is_out_of_time { "more --seconds reach further back" } else { "those positions are too large for the solver" }
}
