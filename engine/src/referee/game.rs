//! One game at a table: which call is due, and what each answer does to it.
//!
//! A game's calls come in one fixed order, whatever else is open, so its first fault never depends on the width.

use std::time::Duration;

use super::RunContext;
use crate::agents::worker::Call;
use crate::agents::worker::host::{Answer, Death};
use crate::error::{Error, Result};
use crate::games::{FaultKind, Foul, MAX_SEATS, Position};
use crate::plan::GameSpec;
use crate::results::{Fault, Play, Record};
use crate::words::time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Begin,
    Play,
    End,
}

/// One side's part in a game.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    /// Between its `begin` and its `end`.
    pub open: bool,
    pub charged_ns: u64,
    pub turns: u32,
}

pub(super) struct LiveGame {
    pub spec: GameSpec,
    /// What the workers know it by.
    pub slot: usize,
    /// By side, not by seat.
    pub parts: [Part; MAX_SEATS],
    /// Whether it is being broken off, to be played again alone.
    pub to_replay: bool,
    /// The call that is due, and from which side. `None` once nothing is left to do.
    due: Option<(usize, Step)>,
    sides: usize,
    deal: Vec<u32>,
    position: Box<dyn Position>,
    fault: Option<Box<Fault>>,
}

impl LiveGame {
    pub fn start(context: &RunContext, spec: GameSpec, slot: usize) -> Result<Self> {
        let (config, deal) = (&context.header.config, context.dealer.deal(spec.size, spec.round)?);
        let position = config.rules.start(spec.size, &deal);
        let position = position.ok_or_else(|| Error::Failed(format!("round {} was dealt wrongly", spec.round)))?;
        let (parts, due, sides) = (Default::default(), Some((0, Step::Begin)), config.game.kind.seats());
        Ok(Self { spec, slot, parts, to_replay: false, due, sides, deal, position, fault: None })
    }

    pub fn is_done(&self) -> bool {
        self.due.is_none()
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_deref()
    }

    pub fn deal(&self) -> &[u32] {
        &self.deal
    }

    pub fn moves(&self) -> &[u32] {
        self.position.moves()
    }

    /// The call that this side owes, if any.
    #[inline]
    pub fn call(&self, context: &RunContext, side: usize) -> Option<Call<'_>> {
        let (_, step) = self.due.filter(|&(due, _)| due == side)?;
        let (seat, used_ns, size) = (self.spec.seat(side), self.parts[side].charged_ns, self.spec.size);
        Some(match step {
            Step::Begin => {
                let key = context.header.config.rules.sizes()[size].key;
                Call::Begin { size, seat, seed: context.seed.player(key, self.spec.round, seat.index()) }
            }
            Step::Play => Call::Play { used_ns, news: self.position.news(seat) },
            Step::End => Call::End { used_ns, news: self.position.news(seat), finished: !self.is_broken_off() },
        })
    }

    /// Takes the answer to the call that was due, and returns what is wrong with it, for [`LiveGame::blame`].
    #[inline]
    pub fn answer(&mut self, answer: &Answer, limit_ns: u64) -> Result<(), Foul> {
        let Some((side, step)) = self.due else { return Ok(()) };
        let part = &mut self.parts[side];
        part.charged_ns += answer.charged_ns;
        match step {
            Step::Begin => part.open = answer.result >= 0,
            Step::End => part.open = false,
            Step::Play => {
                part.turns += 1;
                self.position.told(self.spec.seat(side));
            }
        }
        if part.charged_ns > limit_ns
            || answer.result < 0
            || step == Step::Play && answer.result as usize != answer.moves.len()
        {
            return Err(refusal(answer, part.charged_ns, limit_ns));
        }
        if step == Step::Play {
            self.position.play(answer.moves)?;
        }
        self.schedule();
        Ok(())
    }

    /// Forfeits the game for the side whose call was due.
    pub fn blame(&mut self, Foul { kind, detail, moves }: Foul) {
        if let Some((side, step)) = self.due.filter(|_| self.fault.is_none()) {
            let turn = self.parts[side].turns;
            let detail = match step {
                Step::Begin => format!("in `begin`: {detail}"),
                Step::Play => format!("in its turn {turn}: {detail}"),
                Step::End => format!("in `end`: {detail}"),
            };
            self.fault = Some(Box::new(Fault { seat: self.spec.seat(side), kind, turn, detail, moves }));
        }
        self.schedule();
    }

    /// Forfeits the game for a side whose worker died in the call that was due.
    pub fn bury(&mut self, death: &Death) {
        if let Some((side, step)) = self.due {
            let part = &mut self.parts[side];
            part.open = false;
            part.turns += u32::from(step == Step::Play);
            part.charged_ns += death.charged.as_nanos() as u64;
        }
        self.blame(Foul { kind: death.kind, detail: death.detail(), moves: Vec::new() });
    }

    /// Gives up this attempt at the game. The sides that have it open still get their `end`.
    pub fn break_off(&mut self) {
        self.to_replay = true;
        self.schedule();
    }

    pub fn into_record(self, context: &RunContext) -> Record {
        let mut times = [Duration::ZERO; MAX_SEATS];
        for (side, part) in self.parts.iter().enumerate() {
            times[self.spec.seat(side).index()] = Duration::from_nanos(part.charged_ns);
        }
        let scores = match &self.fault {
            Some(fault) => context.header.config.rules.forfeit(self.spec.size, fault.seat),
            None => self.position.scores(),
        };
        Record { spec: self.spec, scores, times, fault: self.fault, play: Play::new(&self.deal, self.position.moves()) }
    }

    fn is_broken_off(&self) -> bool {
        self.fault.is_some() || self.to_replay
    }

    #[inline]
    fn schedule(&mut self) {
        let parts = &self.parts[..self.sides];
        self.due = match self.position.mover().filter(|_| !self.is_broken_off()) {
            None => parts.iter().position(|part| part.open).map(|side| (side, Step::End)),
            Some(seat) => Some(match parts.iter().position(|part| !part.open) {
                Some(side) => (side, Step::Begin),
                None => (seat.index() ^ usize::from(self.spec.swapped), Step::Play),
            }),
        };
    }
}

#[cold]
fn refusal(answer: &Answer, charged_ns: u64, limit_ns: u64) -> Foul {
    let (kind, detail) = if charged_ns > limit_ns {
        let [charged, limit] = [charged_ns, limit_ns].map(|ns| time(Duration::from_nanos(ns)));
        (FaultKind::Timeout, format!("it has been charged {charged}, past the limit of {limit} (`limit_ms`)"))
    } else if answer.result < 0 {
        (FaultKind::Error, format!("the call returned {}", answer.result))
    } else {
        (FaultKind::Illegal, format!("it claims {} moves, which is more than `move_capacity`", answer.result))
    };
    Foul { kind, detail, moves: Vec::new() }
}
