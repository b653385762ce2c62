//! One seat's part in a stored game: what it was told, and what it answered.

use super::Transcript;
use crate::agents::worker::Call;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{Foul, Position, Rules, Seat};
use crate::plan::{GameId, PlayerId};
use crate::results::{Header, Record};

#[derive(Clone)]
pub(crate) struct Script {
    pub id: GameId,
    pub turns: Vec<Turn>,
    size: usize,
    seat: Seat,
    seed: u64,
    deal: Vec<u32>,
    /// Of every seat.
    moves: Vec<u32>,
    last_news: Vec<u32>,
    finished: bool,
}

#[derive(Clone)]
pub(crate) struct Turn {
    /// `None` for a turn that was forfeited, and so is not among the game's moves.
    pub moves: Option<Vec<u32>>,
    news: Vec<u32>,
    /// How many of the game's moves came before it.
    after: usize,
}

impl Script {
    /// The player's part, or `None` if it had no seat in this game.
    pub fn of(header: &Header, record: &Record, player: PlayerId) -> Result<Option<Self>> {
        let spec = record.spec;
        let Some((seat, _)) = header.plan.seating(&spec).find(|&(_, seated)| seated == player) else {
            return Ok(None);
        };
        let rules = &header.config.rules;
        let damaged = || Error::at(&header.config.origin, format_args!("game {} is damaged", spec.id.0));
        let (deal, moves) = record.play.unpack().ok_or_else(damaged)?;
        let mut position = rules.start(spec.size, &deal).ok_or_else(damaged)?;
        let (mut turns, mut after) = (Vec::new(), 0);
        let asked = record.fault_of(seat).map_or(0, |fault| fault.turn as usize);
        while let Some(mover) = position.mover() {
            let turn = next_turn(&*position, &moves[after..]);
            if mover == seat && (turn.is_some() || turns.len() < asked) {
                turns.push(Turn { moves: turn.map(Vec::from), news: position.news(seat).to_vec(), after });
                position.told(seat);
            }
            let Some(turn) = turn else { break };
            if position.play(turn).is_err() && record.fault.is_none() {
                return Err(damaged());
            }
            after += turn.len();
        }
        let key = rules.sizes()[spec.size].key;
        let seed = header.config.seed.unwrap_or(Seed(0)).player(key, spec.round, seat.index());
        // A game that was played out and then forfeited was forfeited in `end`, unless its last turn was the foul.
        let mut script = Self {
            id: spec.id,
            turns,
            size: spec.size,
            seat,
            seed,
            deal,
            moves,
            last_news: position.news(seat).to_vec(),
            finished: position.mover().is_none(),
        };
        if record.fault.is_some() {
            let stored: Transcript = script.turns.iter().filter_map(|turn| turn.moves.clone()).collect();
            script.finished &= script.foul(&**rules, &stored).is_none();
        }
        Ok(Some(script))
    }

    pub(super) fn begin(&self) -> Call<'_> {
        Call::Begin { size: self.size, seat: self.seat, seed: self.seed }
    }

    /// Every call of the game, for a strategy that keeps to the script.
    pub(super) fn calls(&self) -> Vec<Call<'_>> {
        let turns = self.turns.iter().map(|turn| Call::Play { used_ns: 0, news: &turn.news });
        [self.begin()].into_iter().chain(turns).chain([self.end()]).collect()
    }

    fn end(&self) -> Call<'_> {
        Call::End { used_ns: 0, news: &self.last_news, finished: self.finished }
    }

    /// The call that follows these answers. Once one strays from the script, the rest of the news no longer fits.
    pub(super) fn next(&self, answers: &Transcript) -> Call<'_> {
        match self.turns.get(answers.len()) {
            _ if self.is_left_by(answers) => Call::End { used_ns: 0, news: &[], finished: false },
            Some(turn) => Call::Play { used_ns: 0, news: &turn.news },
            None => self.end(),
        }
    }

    /// Whether the last of these answers is not the stored one.
    pub fn is_left_by(&self, answers: &Transcript) -> bool {
        answers.last().is_some_and(|last| self.turns[answers.len() - 1].moves.as_ref() != Some(last))
    }

    /// What the rules hold against the last of these answers.
    pub fn foul(&self, rules: &dyn Rules, answers: &Transcript) -> Option<Foul> {
        let mut earlier = &self.moves[..self.turns[answers.len().checked_sub(1)?].after];
        let mut position = rules.start(self.size, &self.deal)?;
        while let Some(turn) = next_turn(&*position, earlier) {
            position.play(turn).ok()?;
            earlier = &earlier[turn.len()..];
        }
        position.play(answers.last()?).err()
    }
}

fn next_turn<'a>(position: &dyn Position, moves: &'a [u32]) -> Option<&'a [u32]> {
    (!moves.is_empty()).then(|| &moves[..position.turn_length(moves)])
}
