//! One game in progress: which call is due, and what each answer does to it.
//!
//! A game's calls come in one fixed order, whatever else is open, so its first fault never depends on the width.

use std::time::Duration;

use super::first_try::{Agreement, FirstTry};
use crate::agents::{Answer, Call, CallLabel, Death};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::{FaultKind, Foul, MAX_SEATS, Position};
use crate::plan::GameSpec;
use crate::results::{Fault, Moment, OutputWriter, Play, Printed, Record};
use crate::words::time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Begin,
    Play,
    End,
}

/// Whether a game is being played to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Course {
    Normal,
    /// Its source has no more use for it.
    Abandoned,
    /// It is being ended early, to be played again alone.
    ToRetry,
}

/// One side's part in a game.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    /// Whether the side has had its `begin` and not yet its `end`.
    pub is_open: bool,
    pub charged_ns: u64,
    pub turns: u32,
    /// If it may have caused this retry, and the game has now gone differently, how many turns it had had in the first try.
    pub strayed_after: Option<u32>,
}

pub(crate) struct LiveGame {
    pub spec: GameSpec,
    /// A number by which its source may know it.
    pub label: usize,
    /// The number by which the agents know it.
    pub(super) slot: usize,
    /// They are indexed by side, and not by seat.
    pub(super) parts: [Part; MAX_SEATS],
    course: Course,
    /// The call that is due, and from which side. `None` once nothing is left to do.
    due: Option<(usize, Step)>,
    sides: usize,
    /// They are indexed by seat.
    seeds: [u64; MAX_SEATS],
    deal: Vec<u32>,
    position: Box<dyn Position>,
    fault: Option<Box<Fault>>,
    /// How often this game has been retried after an accident.
    pub(super) accidents: u32,
    /// In a retry, the moves that must be repeated. It is dropped once this try has passed them or differed from them.
    first_try: Option<Box<FirstTry>>,
    /// It is made when a player first prints, so that a game without output stays small.
    output: Option<Box<OutputWriter>>,
}

impl LiveGame {
    pub fn new(config: &Config, seeds: [u64; MAX_SEATS], spec: GameSpec, deal: Vec<u32>) -> Result<Self> {
        let position = config.rules.start(spec.size, &deal);
        let position = position.ok_or_else(|| Error::Failed(format!("round {} was dealt wrongly", spec.round)))?;
        Ok(Self {
            spec,
            label: 0,
            slot: 0,
            parts: Default::default(),
            course: Course::Normal,
            due: Some((0, Step::Begin)),
            sides: config.game.kind.seats(),
            seeds,
            deal,
            position,
            fault: None,
            accidents: 0,
            first_try: None,
            output: None,
        })
    }

    pub fn is_done(&self) -> bool {
        self.due.is_none()
    }

    /// Whether the next call asks this side for a turn.
    #[inline]
    pub fn awaits_turn(&self, side: usize) -> bool {
        self.due == Some((side, Step::Play))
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

    pub fn charged(&self, side: usize) -> Duration {
        Duration::from_nanos(self.parts[side].charged_ns)
    }

    /// Goes on from another position, in which the same sides have been told as much.
    pub fn replace_position(&mut self, position: Box<dyn Position>) {
        self.position = position;
        self.schedule();
    }

    /// Ends the game unfinished. The sides that have it open still get their `end`.
    pub fn abandon(&mut self) {
        self.course = Course::Abandoned;
        self.schedule();
    }

    /// Ends the game, to be played again, now that a side's agent has died. Unless that side `is_innocent`, the
    /// same moves will be expected.
    pub(super) fn end_for_retry(&mut self, side: usize, is_innocent: bool) {
        self.parts[side].is_open = false;
        // A game that is decided stays so. Its agent can no longer be asked to end it.
        if self.fault.is_none() {
            self.course = Course::ToRetry;
        }
        if !is_innocent {
            let new = || Box::new(FirstTry { moves: self.position.moves().to_vec(), suspects: Default::default() });
            let first_try = self.first_try.get_or_insert_with(new);
            first_try.suspects[side].get_or_insert(self.parts[side].turns);
        }
        self.schedule();
    }

    pub(super) fn needs_retry(&self) -> bool {
        self.course == Course::ToRetry
    }

    /// The same game before its first call.
    pub(super) fn into_retry(self, config: &Config) -> Result<Self> {
        let mut retry = Self::new(config, self.seeds, self.spec, self.deal)?;
        retry.label = self.label;
        retry.accidents = self.accidents;
        retry.first_try = self.first_try;
        for (part, earlier) in retry.parts.iter_mut().zip(self.parts) {
            part.strayed_after = earlier.strayed_after;
        }
        Ok(retry)
    }

    /// The call that this side owes, if any.
    #[inline]
    pub(super) fn call(&self, side: usize) -> Option<Call<'_>> {
        let (_, step) = self.due.filter(|&(due, _)| due == side)?;
        let seat = self.spec.seat(side);
        let used_ns = self.parts[side].charged_ns;
        Some(match step {
            Step::Begin => Call::Begin { size: self.spec.size, seat, seed: self.seeds[seat.index()] },
            Step::Play => Call::Play { used_ns, news: self.position.news(seat) },
            Step::End => Call::End { used_ns, news: self.position.news(seat), finished: !self.is_cut_short() },
        })
    }

    /// Names the call that is due.
    pub(super) fn call_label(&self) -> Option<CallLabel> {
        let (side, step) = self.due?;
        let turns = self.parts[side].turns;
        let moment = match step {
            Step::Begin => Moment::Begin,
            Step::Play => Moment::Turn(turns + 1),
            Step::End => Moment::End { turns },
        };
        Some(CallLabel { game: self.spec.id, moment })
    }

    /// Keeps what a side printed in the call that has just been made, which found so many moves in the game.
    pub(super) fn keep_output(&mut self, side: usize, moment: Moment, moves_before: usize, text: &str) {
        let printed = Printed { seat: self.spec.seat(side), moment, moves: moves_before..self.moves().len(), text };
        self.output.get_or_insert_default().add(printed);
    }

    /// Takes the answer to the call that was due, and returns what is wrong with it, for [`LiveGame::forfeit`].
    #[inline]
    pub(super) fn answer(&mut self, answer: &Answer, limit_ns: u64) -> Result<(), Foul> {
        let Some((side, step)) = self.due else { return Ok(()) };
        let part = &mut self.parts[side];
        part.charged_ns += answer.charged_ns;
        match step {
            Step::Begin => part.is_open = answer.result >= 0,
            Step::End => part.is_open = false,
            Step::Play => {
                part.turns += 1;
                self.position.told(self.spec.seat(side));
            }
        }
        let has_failed = if step == Step::Play { !answer.is_turn() } else { answer.result < 0 };
        if has_failed || part.charged_ns > limit_ns {
            return Err(refusal(answer, part.charged_ns, limit_ns));
        }
        if step == Step::Play {
            self.position.play(answer.moves)?;
            if self.first_try.is_some() {
                self.compare_with_first_try(answer.moves.len());
            }
        }
        self.schedule();
        Ok(())
    }

    /// Forfeits the game for the side whose call was due.
    pub(super) fn forfeit(&mut self, Foul { kind, detail, moves }: Foul) {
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

    /// Forfeits the game for a side whose agent died in the call that was due.
    pub(super) fn forfeit_for_death(&mut self, death: &Death) {
        if let Some((side, step)) = self.due {
            if let Some((label, text)) = self.call_label().zip(death.printed.as_deref()) {
                self.keep_output(side, label.moment, self.moves().len(), text);
            }
            let part = &mut self.parts[side];
            part.is_open = false;
            part.turns += u32::from(step == Step::Play);
            part.charged_ns += death.charged.as_nanos() as u64;
        }
        self.forfeit(Foul { kind: death.kind, detail: death.detail(), moves: Vec::new() });
    }

    /// Forfeits a finished game for a side that died in the first try, since this one went differently.
    pub(super) fn forfeit_for_straying(&mut self, side: usize, death: &Death) {
        let turn = self.parts[side].turns;
        let detail = format!(
            "in a first try; that is excused only if the retry has the same moves, which takes players that get their \
             randomness from `seed`: {}",
            death.detail()
        );
        let fault = Fault { seat: self.spec.seat(side), kind: death.kind, turn, detail, moves: Vec::new() };
        self.fault.get_or_insert(Box::new(fault));
    }

    pub(super) fn into_record(self, config: &Config) -> Record {
        let mut times = [Duration::ZERO; MAX_SEATS];
        for side in 0..MAX_SEATS {
            times[self.spec.seat(side).index()] = self.charged(side);
        }
        let scores = match &self.fault {
            Some(fault) => config.rules.forfeit(self.spec.size, fault.seat),
            None => self.position.scores(),
        };
        let play = Play::new(&self.deal, self.position.moves());
        let output = self.output.map(|writer| writer.finish()).unwrap_or_default();
        Record { spec: self.spec, scores, times, fault: self.fault, play, output }
    }

    #[cold]
    fn compare_with_first_try(&mut self, turn_length: usize) {
        let Some(first_try) = self.first_try.take() else { return };
        match first_try.compare(self.position.moves(), turn_length) {
            Agreement::SoFar => self.first_try = Some(first_try),
            Agreement::Complete => {}
            // A suspect gains a new game just as well when it is the opponent that plays otherwise.
            Agreement::Broken => {
                for (part, turns) in self.parts.iter_mut().zip(first_try.suspects) {
                    part.strayed_after = turns.or(part.strayed_after);
                }
            }
        }
    }

    fn is_cut_short(&self) -> bool {
        self.fault.is_some() || self.course != Course::Normal
    }

    /// Works out which call is due next.
    #[inline]
    fn schedule(&mut self) {
        let parts = &self.parts[..self.sides];
        self.due = match self.position.mover().filter(|_| !self.is_cut_short()) {
            None => parts.iter().position(|part| part.is_open).map(|side| (side, Step::End)),
            Some(seat) => Some(match parts.iter().position(|part| !part.is_open) {
                Some(side) => (side, Step::Begin),
                None => (seat.index() ^ usize::from(self.spec.swapped), Step::Play),
            }),
        };
    }
}

/// What is wrong with an answer that never reached the rules.
#[cold]
fn refusal(answer: &Answer, charged_ns: u64, limit_ns: u64) -> Foul {
    let foul = |kind, detail| Foul { kind, detail, moves: Vec::new() };
    if charged_ns > limit_ns {
        let charged = time(Duration::from_nanos(charged_ns));
        let limit = time(Duration::from_nanos(limit_ns));
        foul(FaultKind::Timeout, format!("it has been charged {charged}, past the limit of {limit} (`limit_ms`)"))
    } else if answer.result < 0 {
        foul(FaultKind::Error, format!("the call returned {}", answer.result))
    } else {
        foul(FaultKind::Illegal, format!("it claims {} moves, which is more than `move_capacity`", answer.result))
    }
}
