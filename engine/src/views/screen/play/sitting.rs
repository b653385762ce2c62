//! One game from the person's chair: the lines so far, the cursor, and what the opponent has yet to be told.

use std::time::Duration;

use ringside_sdk::dots::{Grid, Line};

use crate::error::{Error, Result};
use crate::games::dots::Drawing;
use crate::games::{Scene, Seat};
use crate::plan::GameSpec;
use crate::referee::RunContext;
use crate::results::Fault;
use crate::tools::play::{GameSoFar, PERSON, TurnRequest};
use crate::views::screen::film::Billing;
use crate::words::time;

/// However long a chain the opponent takes, it is shown in about this many steps.
const STEPS_PER_TURN: usize = 12;

pub(super) struct Sitting {
    pub billing: Billing,
    /// The first `shown` of `lines`.
    pub drawing: Drawing,
    /// An answer to the person's last action.
    pub remark: Option<&'static str>,
    spec: GameSpec,
    /// The board before the first move.
    start: Drawing,
    /// Each line with who drew it. Since a turn that takes no last square passes the move, a seat's run is a turn.
    lines: Vec<(Seat, u32)>,
    shown: usize,
    cursor: Line,
    fault: Option<Box<Fault>>,
    charged: Duration,
    has_question: bool,
}

impl Sitting {
    pub fn new(context: &RunContext, round: u64, person_starts: bool) -> Result<Self> {
        let spec = context.header.plan.nth(0, 2 * round + u64::from(person_starts));
        let (size, opening) = (&context.header.config.rules.sizes()[0], context.dealer.deal(0, round)?);
        let start = Grid::new(size.rows, size.cols).and_then(|grid| Drawing::after_opening(grid, &opening));
        let start = start.ok_or_else(|| Error::Failed(format!("round {round} was dealt wrongly")))?;
        let mut billing = Billing::of(context.header, &spec);
        billing.title = format!("Dots {}, game {}, seed {}", size.label(), round + 1, context.seed.0);
        billing.names[spec.seat(PERSON).index()] = "you".into();
        let (remark, lines, shown, fault, charged) = Default::default();
        let (drawing, cursor, has_question) = (start.clone(), Line(0), !person_starts);
        let mut sitting =
            Self { billing, drawing, remark, spec, start, lines, shown, cursor, fault, charged, has_question };
        sitting.show(0);
        Ok(sitting)
    }

    /// The next game, with the seats swapped.
    pub fn rematch(&self, context: &RunContext) -> Result<Self> {
        Self::new(context, self.spec.round + 1, self.seat() != Seat(0))
    }

    /// Whether the opponent has drawn lines that are not shown yet.
    pub fn is_behind(&self) -> bool {
        self.shown < self.lines.len()
    }

    pub fn is_mid_turn(&self) -> bool {
        self.lines.last().is_some_and(|&(seat, _)| seat == self.seat())
    }

    pub fn shown_fault(&self) -> Option<&Fault> {
        self.fault.as_deref().filter(|_| !self.is_behind())
    }

    /// By seat.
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
        // Whoever is ready to move need not wait for the rest of the opponent's lines to appear.
        if self.is_behind() {
            return self.show(self.lines.len());
        }
        if !self.may_draw() {
            return;
        }
        let number = self.cursor.into();
        if self.drawing.advance(number) {
            self.lines.push((self.seat(), number));
            self.shown += 1;
            (self.remark, self.has_question) = (None, self.drawing.mover() != Some(self.seat()));
            self.point_at(self.cursor);
        } else {
            self.remark = Some("That line is drawn already. Choose another.");
        }
    }

    /// Takes back the person's last line and all that followed it, if there is one.
    pub fn undo(&mut self) -> bool {
        let Some(index) = self.lines.iter().rposition(|&(seat, _)| seat == self.seat()) else {
            self.remark = Some("There is nothing to undo. Your turn.");
            return false;
        };
        self.cursor = Line(self.lines[index].1 as u16);
        self.lines.truncate(index);
        (self.fault, self.remark, self.has_question) = (None, None, false);
        self.show(index);
        true
    }

    /// The game's turns, once after each time that the person has finished one.
    pub fn take_question(&mut self) -> Option<TurnRequest> {
        let turns = self.lines.chunk_by(|one, next| one.0 == next.0);
        let turns = turns.map(|turn| turn.iter().map(|&(_, number)| number).collect());
        std::mem::take(&mut self.has_question).then(|| TurnRequest { spec: self.spec, turns: turns.collect() })
    }

    pub fn hear(&mut self, GameSoFar { turns, fault, charged }: GameSoFar) {
        let seated = turns.into_iter().zip([Seat(0), Seat(1)].into_iter().cycle());
        let lines: Vec<_> = seated.flat_map(|(turn, seat)| turn.into_iter().map(move |line| (seat, line))).collect();
        let agreed = lines.iter().zip(&self.lines).take_while(|(now, then)| now == then).count();
        if agreed < self.lines.len() {
            self.remark = Some("Replayed after the undo, your opponent chose differently. Your turn.");
        }
        (self.lines, self.fault, self.charged) = (lines, fault, charged);
        self.show(agreed);
    }

    pub fn show_more(&mut self) {
        let turn = self.lines.iter().rev().take_while(|&&(seat, _)| seat != self.seat()).count();
        self.show(self.lines.len().min(self.shown + turn.div_ceil(STEPS_PER_TURN).max(1)));
    }

    fn show(&mut self, count: usize) {
        (self.drawing, self.shown) = (self.start.clone(), count);
        for &(_, number) in &self.lines[..count] {
            self.drawing.advance(number);
        }
        if let Some(fault) = self.fault.as_ref().filter(|_| !self.is_behind()) {
            self.drawing.refuse(&fault.moves);
        }
        self.point_at(self.cursor);
    }

    fn seat(&self) -> Seat {
        self.spec.seat(PERSON)
    }

    fn may_draw(&self) -> bool {
        !self.is_behind() && self.fault.is_none() && self.drawing.mover() == Some(self.seat())
    }
}
