//! One player's part in a stored game.

use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{Foul, Position, Rules, Seat};
use crate::plan::{GameSpec, PlayerId};
use crate::referee::LiveGame;
use crate::results::{Header, Record};

/// The side of the player whose part it is.
pub(super) const SUBJECT: usize = 0;

/// One side's turns in one game.
pub(crate) type Transcript = Vec<Vec<u32>>;

#[derive(Clone)]
pub(crate) struct Script {
    /// The stored game's spec, changed to put the player on the first side.
    pub spec: GameSpec,
    pub turns: Vec<Turn>,
    pub(super) opponent_turns: Transcript,
    deal: Vec<u32>,
    /// The moves of every seat.
    moves: Vec<u32>,
}

#[derive(Clone)]
pub(crate) struct Turn {
    /// `None` for a turn that was forfeited, and so is not among the game's moves.
    pub moves: Option<Vec<u32>>,
    /// How many of the game's moves came before it.
    after: usize,
}

impl Script {
    /// The player's part, or `None` if it had no seat in this game.
    pub fn of(header: &Header, record: &Record, player: PlayerId) -> Result<Option<Self>> {
        let Some((seat, _)) = header.plan.seating(&record.spec).find(|&(_, seated)| seated == player) else {
            return Ok(None);
        };
        let spec = GameSpec { swapped: seat != Seat(0), ..record.spec };
        let damaged = || Error::at(&header.config.origin, format_args!("game {} is damaged", spec.id.0));
        let (deal, moves) = record.play.unpack().ok_or_else(damaged)?;
        let mut position = header.config.rules.start(spec.size, &deal).ok_or_else(damaged)?;
        let turns_asked = record.fault_of(seat).map_or(0, |fault| fault.turn as usize);
        let mut turns = Vec::new();
        let mut opponent_turns = Vec::new();
        let mut after = 0;
        while let Some(mover) = position.mover() {
            let turn = next_turn(&*position, &moves[after..]);
            if mover != seat {
                opponent_turns.extend(turn.map(Vec::from));
            } else if turn.is_some() || turns.len() < turns_asked {
                turns.push(Turn { moves: turn.map(Vec::from), after });
            }
            let Some(turn) = turn else { break };
            if position.play(turn).is_err() && record.fault.is_none() {
                return Err(damaged());
            }
            after += turn.len();
        }
        Ok(Some(Self { spec, turns, opponent_turns, deal, moves }))
    }

    pub(super) fn start(&self, config: &Config) -> Result<LiveGame> {
        LiveGame::new(config, config.seed.unwrap_or(Seed(0)), self.spec, self.deal.clone())
    }

    /// Whether the last of these turns is not the stored one.
    pub fn differs_from(&self, turns: &Transcript) -> bool {
        turns.last().is_some_and(|last| self.turns[turns.len() - 1].moves.as_ref() != Some(last))
    }

    /// What the rules hold against the last of these turns.
    pub fn foul(&self, rules: &dyn Rules, turns: &Transcript) -> Option<Foul> {
        let mut earlier = &self.moves[..self.turns[turns.len().checked_sub(1)?].after];
        let mut position = rules.start(self.spec.size, &self.deal)?;
        while let Some(turn) = next_turn(&*position, earlier) {
            position.play(turn).ok()?;
            earlier = &earlier[turn.len()..];
        }
        position.play(turns.last()?).err()
    }
}

fn next_turn<'a>(position: &dyn Position, moves: &'a [u32]) -> Option<&'a [u32]> {
    (!moves.is_empty()).then(|| &moves[..position.turn_length(moves)])
}

/// A turn's moves in a sentence: `17`, or `17, 3, 9`.
pub(crate) fn turn_text(turn: &[u32]) -> String {
    const MOST: usize = 12;
    let moves: Vec<_> = turn.iter().take(MOST).map(u32::to_string).collect();
    match turn.len() {
        0 => "nothing".into(),
        1..=MOST => moves.join(", "),
        count => format!("{} and {} more", moves.join(", "), count - MOST),
    }
}
