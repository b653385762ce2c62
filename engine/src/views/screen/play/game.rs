//! One game that a person plays: the lines so far, the cursor, and whether the opponent must be asked to move.

use std::time::Duration;

use ringside_sdk::dots::{Grid, Line};

use crate::error::{Error, Result};
use crate::games::dots::Drawing;
use crate::games::{Scene, Seat};
use crate::plan::GameSpec;
use crate::referee::RunContext;
use crate::results::Fault;
use crate::tools::play::{GameSoFar, PERSON, TurnRequest};
use crate::views::screen::playback::GameInfo;
use crate::words::time;

/// However long a chain the opponent takes, it is shown in about this many steps.
const STEPS_PER_TURN: usize = 12;

pub(super) struct InteractiveGame {
    pub info: GameInfo,
    /// The board with the first `shown` of `lines` drawn on it.
    pub drawing: Drawing,
    /// A message about the person's last action, which replaces the usual prompt.
    pub message: Option<&'static str>,
    spec: GameSpec,
    /// The board before the first move.
    start: Drawing,
    /// Each line with the seat that drew it. The seats take turns, so consecutive lines of one seat are one turn.
    lines: Vec<(Seat, u32)>,
    shown: usize,
    cursor: Line,
    fault: Option<Box<Fault>>,
    /// The time that the opponent has been charged in this game.
    charged: Duration,
    /// Whether the person has finished a turn that the opponent has not been sent.
    has_request: bool,
}

impl InteractiveGame {
    pub fn new(context: &RunContext, round: u64, person_starts: bool) -> Result<Self> {
        let spec = context.header.plan.nth(0, 2 * round + u64::from(person_starts));
        let size = &context.header.config.rules.sizes()[0];
        let opening = context.dealer.deal(0, round)?;
        let start = Grid::new(size.rows, size.cols).and_then(|grid| Drawing::after_opening(grid, &opening));
        let start = start.ok_or_else(|| Error::Failed(format!("round {round} was dealt wrongly")))?;
        let mut info = GameInfo::of(context.header, &spec);
        info.title = format!("Dots {}, game {}, seed {}", size.label(), round + 1, context.seed.0);
        info.names[spec.seat(PERSON).index()] = "you".into();
        let mut game = Self {
            info,
            drawing: start.clone(),
            message: None,
            spec,
            start,
            lines: Vec::new(),
            shown: 0,
            cursor: Line(0),
            fault: None,
            charged: Duration::ZERO,
            has_request: !person_starts,
        };
        game.show(0);
        Ok(game)
    }

    /// The next game, with the seats swapped.
    pub fn rematch(&self, context: &RunContext) -> Result<Self> {
        Self::new(context, self.spec.round + 1, self.seat() != Seat(0))
    }

    /// Whether the opponent has drawn lines that are not shown yet.
    pub fn has_unshown_lines(&self) -> bool {
        self.shown < self.lines.len()
    }

    pub fn is_mid_turn(&self) -> bool {
        self.lines.last().is_some_and(|&(seat, _)| seat == self.seat())
    }

    pub fn shown_fault(&self) -> Option<&Fault> {
        self.fault.as_deref().filter(|_| !self.has_unshown_lines())
    }

    /// The note that follows each seat's score. Only the opponent has one.
    pub fn notes(&self) -> Vec<String> {
        let note =
            |seat| if seat == self.seat() { String::new() } else { format!("thought for {}", time(self.charged)) };
        vec![note(Seat(0)), note(Seat(1))]
    }

    pub fn move_cursor(&mut self, down: isize, right: isize) {
        self.point_at(self.drawing.line_beside(self.cursor, down, right));
    }

    pub fn point_at(&mut self, line: Line) {
        self.cursor = line;
        self.drawing.cursor = self.may_draw().then_some(line);
    }

    /// Draws the line under the cursor, and no other: what to do with a chain is the person's choice.
    pub fn draw(&mut self) {
        // A person who is ready to move need not wait for the rest of the opponent's lines to appear.
        if self.has_unshown_lines() {
            return self.show(self.lines.len());
        }
        if !self.may_draw() {
            return;
        }
        let number = self.cursor.into();
        if self.drawing.advance(number) {
            self.lines.push((self.seat(), number));
            self.shown += 1;
            self.message = None;
            self.has_request = self.drawing.mover() != Some(self.seat());
            self.point_at(self.cursor);
        } else {
            self.message = Some("That line is drawn already. Choose another.");
        }
    }

    /// Takes back the person's last line and all that followed it. Returns whether there was such a line.
    pub fn undo(&mut self) -> bool {
        let Some(index) = self.lines.iter().rposition(|&(seat, _)| seat == self.seat()) else {
            self.message = Some("There is nothing to undo. Your turn.");
            return false;
        };
        self.cursor = Line(self.lines[index].1 as u16);
        self.lines.truncate(index);
        self.fault = None;
        self.message = None;
        self.has_request = false;
        self.show(index);
        true
    }

    /// Returns a request for the opponent's move, once for each turn that the person finishes.
    pub fn take_request(&mut self) -> Option<TurnRequest> {
        let turns = self.lines.chunk_by(|one, next| one.0 == next.0);
        let turns = turns.map(|turn| turn.iter().map(|&(_, number)| number).collect());
        std::mem::take(&mut self.has_request).then(|| TurnRequest { spec: self.spec, turns: turns.collect() })
    }

    /// Takes the game as the referee has it after the opponent's turn. The new lines are not shown yet.
    pub fn apply_reply(&mut self, GameSoFar { turns, fault, charged }: GameSoFar) {
        let seated = turns.into_iter().zip([Seat(0), Seat(1)].into_iter().cycle());
        let lines: Vec<_> = seated.flat_map(|(turn, seat)| turn.into_iter().map(move |line| (seat, line))).collect();
        let agreed = lines.iter().zip(&self.lines).take_while(|(now, then)| now == then).count();
        if agreed < self.lines.len() {
            self.message = Some("Replayed after the undo, your opponent chose differently. Your turn.");
        }
        self.lines = lines;
        self.fault = fault;
        self.charged = charged;
        self.show(agreed);
    }

    /// Shows the next few lines of the opponent's turn.
    pub fn show_more(&mut self) {
        let turn = self.lines.iter().rev().take_while(|&&(seat, _)| seat != self.seat()).count();
        self.show(self.lines.len().min(self.shown + turn.div_ceil(STEPS_PER_TURN).max(1)));
    }

    fn show(&mut self, count: usize) {
        self.drawing = self.start.clone();
        self.shown = count;
        for &(_, number) in &self.lines[..count] {
            self.drawing.advance(number);
        }
        if let Some(fault) = self.fault.as_ref().filter(|_| !self.has_unshown_lines()) {
            self.drawing.refuse(&fault.moves);
        }
        self.point_at(self.cursor);
    }

    fn seat(&self) -> Seat {
        self.spec.seat(PERSON)
    }

    fn may_draw(&self) -> bool {
        let is_persons_turn = self.fault.is_none() && self.drawing.mover() == Some(self.seat());
        is_persons_turn && !self.has_unshown_lines()
    }
}
