//! A hunt in progress: the hidden board, and the answer to each shot.

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Reveal, Rules, Ship, Shot};

use super::layout;
use crate::games::{FaultKind, Foul, Position, Scores, Seat};

/// This bit is set in a cell once it has been shot. The other bits are 0 for water, or 1 + the ship's index.
const SHOT: u8 = 0x80;

/// Hundreds of hunts are open at once, so each shot finds its hunt outside the cache. The cells come last, and in the same
/// allocation, so that a shot touches as few cache lines as it can.
#[repr(C)]
pub(super) struct Hunt {
    unhit: [u8; MAX_SHIPS],
    afloat: u8,
    over: bool,
    reveal: Reveal,
    max_shots: u32,
    answer: Option<u32>,
    shots: Vec<u32>,
    cell_count: u16,
    cells: [u8; Rules::MAX_SIDE * Rules::MAX_SIDE],
}

impl Hunt {
    pub fn new(rules: &Rules, deal: &[u32], max_shots: u32) -> Option<Self> {
        let cell_count = rules.cell_count();
        let mut cells = [0; _];
        let mut unhit = [0; MAX_SHIPS];
        for (ship, placement) in layout::ships(rules, deal) {
            unhit[ship.index()] = placement.length;
            for cell in placement.cells() {
                let water = cells[..cell_count].get_mut(cell.index()).filter(|mark| **mark == 0)?;
                *water = ship.0 + 1;
            }
        }
        let shots = Vec::with_capacity(cell_count);
        let hunt = Self {
            cells,
            unhit,
            afloat: deal.len() as u8,
            over: false,
            reveal: rules.reveal(),
            max_shots,
            answer: None,
            shots,
            cell_count: cell_count as u16,
        };
        (deal.len() == rules.ships().len()).then_some(hunt)
    }

    fn shoot(&mut self, turn: &[u32]) -> Result<(), Foul> {
        let &[cell] = turn else {
            return Err(Foul::illegal(turn, format!("a turn is one shot, and this one has {}", turn.len())));
        };
        let Some(mark) = self.cells[..self.cell_count.into()].get_mut(cell as usize) else {
            let last = self.cell_count - 1;
            return Err(Foul::illegal(turn, format!("cell {cell} is off the board, whose cells are 0 to {last}")));
        };
        let repeat = *mark & SHOT != 0;
        let ship = (*mark & !SHOT).checked_sub(1).map(Ship);
        *mark |= SHOT;
        let sunk = ship.is_some_and(|ship| {
            self.unhit[ship.index()] -= u8::from(!repeat);
            !repeat && self.unhit[ship.index()] == 0
        });
        self.afloat -= u8::from(sunk);
        self.shots.push(cell);
        let shot = Shot { cell: Cell(cell as u16), ship, sunk, repeat };
        self.answer = Some(self.reveal.tell(shot).into());
        if self.afloat > 0 && self.shots.len() == self.max_shots as usize {
            let detail = format!(
                "it has fired all {} shots (`max_shots`) with {} of the ships afloat",
                self.max_shots, self.afloat
            );
            return Err(Foul { kind: FaultKind::Stuck, detail, moves: Vec::new() });
        }
        Ok(())
    }
}

impl Position for Hunt {
    fn mover(&self) -> Option<Seat> {
        (!self.over).then_some(Seat(0))
    }

    fn news(&self, _seat: Seat) -> &[u32] {
        self.answer.as_slice()
    }

    fn told(&mut self, _seat: Seat) {
        self.answer = None;
    }

    fn play(&mut self, turn: &[u32]) -> Result<(), Foul> {
        if self.over {
            return Err(Foul::illegal(turn, "the game is over".into()));
        }
        let outcome = self.shoot(turn);
        self.over = outcome.is_err() || self.afloat == 0;
        outcome
    }

    fn turn_length(&self, _moves: &[u32]) -> usize {
        1
    }

    fn scores(&self) -> Scores {
        [self.shots.len() as u32, 0]
    }

    fn moves(&self) -> &[u32] {
        &self.shots
    }
}
