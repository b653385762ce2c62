//! `ringside debug --move`: what a player does at one move of a stored game.

use std::io::Write;

use super::position::moves_before;
use crate::analysis::review::{game_to_judge, seats};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::{GameKind, Seat};
use crate::results::{Record, Results};
use crate::tools::rerun::{Order, Rerunner, Script, turn_text};
use crate::words::printable;

pub(super) struct WantedMove {
    /// How many moves come before it.
    before: usize,
    pub seat: Seat,
    /// This is `None` for the move that forfeited the game.
    stored: Option<u32>,
}

impl WantedMove {
    pub fn of(results: &Results, record: &Record, number: usize) -> Result<Self> {
        let game = game_to_judge(results, record)?;
        let forfeiter = record.fault.as_ref().map(|fault| fault.seat);
        let before = moves_before(number, game.moves.len(), forfeiter.is_some())?;
        let mover = seats(results, record, &game)?.get(before).copied();
        let seat = mover.or(forfeiter).unwrap_or(Seat(0));
        Ok(Self { before, seat, stored: game.moves.get(before).copied() })
    }

    /// Asks the player for the move, and prints its answer.
    ///
    /// The game is first fed as it was played, so that the player has the state that it had then. If it makes another
    /// move on the way, it begins again and is led to the position.
    pub fn ask(&self, config: &Config, script: &Script, rerunner: &mut Rerunner, out: &mut dyn Write) -> Result<()> {
        let rules = &*config.rules;
        let number = self.before + 1;
        if let Some((script, earlier_in_turn)) = script.until_move(self.before) {
            let rerun = rerunner.feed(std::slice::from_ref(&script), Order::Forward, None)?;
            let turn = script.last_turn(rules, &rerun);
            let has_arrived = rerun.turns() as usize == script.turns.len();
            let has_fouled = has_arrived && turn.is_err();
            if rerun.failure.is_some() || has_fouled {
                return self.report(turn, out);
            }
            if has_arrived
                && let Ok(turn) = turn
                && let Some(rest) = turn.strip_prefix(earlier_in_turn)
            {
                writeln!(out, "No move differs before move {number}.")?;
                return self.report(Ok(rest), out);
            }
            let remedy = match config.game.kind {
                GameKind::Duel => "begins again with that position as its opening",
                GameKind::Solo => "begins again, and is told of the stored moves in place of its own",
            };
            writeln!(out, "It differs in its turn {}, before move {number}, and so {remedy}.", rerun.turns())?;
        } else {
            writeln!(out, "Move {number} was not this player's, so it gets that position as its opening.")?;
        }
        out.flush()?;
        let script = script.led_to_move(self.before, config.game.kind);
        let rerun = rerunner.feed(std::slice::from_ref(&script), Order::Forward, None)?;
        self.report(script.last_turn(rules, &rerun), out)
    }

    fn report(&self, turn: Result<&[u32], String>, out: &mut dyn Write) -> Result<()> {
        let number = self.before + 1;
        let turn = match turn {
            Ok(turn) => turn,
            Err(fault) => {
                for line in format!("It forfeits {fault}").lines() {
                    writeln!(out, "{}", printable(line))?;
                }
                return Err(Error::Failed(format!("the plugin made no legal turn at move {number}")));
            }
        };
        let stored = match self.stored {
            Some(stored) if turn.first() == Some(&stored) => "as in the stored game".into(),
            Some(stored) => format!("and the stored game has {stored}"),
            None => "which is legal; the stored game was forfeited here".into(),
        };
        Ok(writeln!(out, "At move {number} it plays {}, {stored}.", turn_text(turn))?)
    }
}
