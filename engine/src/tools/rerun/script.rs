//! One player's part in a stored game.

use super::outcome::Rerun;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{Foul, GameKind, MAX_SEATS, Position, Rules, Seat};
use crate::plan::{GameId, GameSpec, PlayerId};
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
    /// Each seat's seed in the stored game. A position from no game has none, and takes those of round 0.
    seeds: Option<[u64; MAX_SEATS]>,
    deal: Vec<u32>,
    /// The moves of every seat.
    moves: Vec<u32>,
    /// Whether each turn but the last is replaced by the stored one. Only a player that is told its own moves can follow.
    is_corrected: bool,
}

#[derive(Clone)]
pub(crate) struct Turn {
    /// `None` for a turn that was forfeited, and so is not among the game's moves, or for which any moves will do.
    pub moves: Option<Vec<u32>>,
    /// How many of the game's moves came before it.
    after: usize,
}

impl Script {
    /// The player's part, or `None` if it had no seat in this game.
    pub fn of(header: &Header, record: &Record, player: PlayerId) -> Result<Option<Self>> {
        let Some(seat) = header.plan.seat_of(&record.spec, player) else {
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
        let seeds = Some(header.seeds(header.config.seed.unwrap_or(Seed(0)), &record.spec));
        Ok(Some(Self { spec, turns, opponent_turns, seeds, deal, moves, is_corrected: false }))
    }

    /// One turn in seat 0, with the position as the deal.
    pub fn of_position(size: usize, deal: Vec<u32>) -> Self {
        let spec = GameSpec { id: GameId(0), pairing: 0, size, round: 0, swapped: false };
        let turns = vec![Turn { moves: None, after: 0 }];
        Self { spec, turns, opponent_turns: Vec::new(), seeds: None, deal, moves: Vec::new(), is_corrected: false }
    }

    /// Cuts the script at the game's move with the index `before`, so that its last turn is the one with that move. Also
    /// returns the earlier moves of that turn. Gives `None` if the move is not this player's.
    pub fn until_move(&self, before: usize) -> Option<(Self, &[u32])> {
        let holds_move = |turn: &Turn| {
            let length = turn.moves.as_ref().map_or(1, Vec::len);
            (turn.after..turn.after + length).contains(&before)
        };
        let last = self.turns.iter().position(holds_move)?;
        let after = self.turns[last].after;
        let turns = self.turns[..last].iter().cloned().chain([Turn { moves: None, after }]).collect();
        Some((Self { turns, ..self.clone() }, &self.moves[after..before]))
    }

    /// A script that reaches the game's move with the index `before`, whatever the player would have done until then.
    ///
    /// In a duel a player hears only of others' moves, so it gets them all as its deal. A player alone hears of its own,
    /// and so is told of the stored ones.
    pub fn led_to_move(&self, before: usize, kind: GameKind) -> Self {
        if let Some((script, _)) = self.until_move(before).filter(|_| kind == GameKind::Solo) {
            return Self { is_corrected: true, ..script };
        }
        let script = Self::of_position(self.spec.size, [&self.deal, &self.moves[..before]].concat());
        Self { spec: GameSpec { swapped: false, ..self.spec }, seeds: self.seeds, ..script }
    }

    /// The turn with which a rerun's last game ended, or why that would forfeit the game. The turn has at least one move.
    pub fn last_turn<'a>(&self, rules: &dyn Rules, rerun: &'a Rerun) -> Result<&'a [u32], String> {
        if let Some(failure) = &rerun.failure {
            return Err(format!("({}) {}", failure.kind.name(), failure.detail));
        }
        let turns = &rerun.games.last().ok_or("before its game began")?.turns;
        match self.foul(rules, turns) {
            Some(foul) => Err(format!("({}): {}", foul.kind.name(), foul.detail)),
            None => Ok(turns.last().ok_or("before its first turn")?),
        }
    }

    /// The position that the stored game had after so many turns, if the game is to go on from there.
    pub(super) fn corrected_position(&self, rules: &dyn Rules, turns: &Transcript) -> Option<Box<dyn Position>> {
        if !self.is_corrected {
            return None;
        }
        self.position_before(rules, self.turns.get(turns.len())?)
    }

    fn position_before(&self, rules: &dyn Rules, turn: &Turn) -> Option<Box<dyn Position>> {
        let mut earlier = &self.moves[..turn.after];
        let mut position = rules.start(self.spec.size, &self.deal)?;
        while let Some(turn) = next_turn(&*position, earlier) {
            position.play(turn).ok()?;
            earlier = &earlier[turn.len()..];
        }
        Some(position)
    }

    pub(super) fn start(&self, config: &Config) -> Result<LiveGame> {
        let size_key = config.rules.sizes()[self.spec.size].key;
        let of_round_zero = || std::array::from_fn(|seat| config.seed.unwrap_or(Seed(0)).player(size_key, 0, seat));
        LiveGame::new(config, self.seeds.unwrap_or_else(of_round_zero), self.spec, self.deal.clone())
    }

    /// Whether the last of these turns is not the stored one.
    pub fn differs_from(&self, turns: &Transcript) -> bool {
        turns.last().is_some_and(|last| self.turns[turns.len() - 1].moves.as_ref() != Some(last))
    }

    /// What the rules hold against the last of these turns.
    pub fn foul(&self, rules: &dyn Rules, turns: &Transcript) -> Option<Foul> {
        let (last, earlier) = turns.split_last()?;
        let mut position = self.position_before(rules, &self.turns[earlier.len()])?;
        position.play(last).err()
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
