//! How a hunt looks: the sea with its hidden fleet, and every shot so far.

use ringside_sdk::battleship::{Reveal, Rules, Ship, Shot};

use super::layout;
use super::position::Hunt;
use crate::games::{Glyph, Ink, Point, Position, Scale, Scene, Scores, Seat};

/// Each scale gives a cell this many columns and rows of characters.
const PITCHES: [Point; 2] = [Point { x: 3, y: 1 }, Point { x: 4, y: 2 }];

pub(super) struct Drawing {
    rules: Rules,
    /// This hunt names the ship of every hit, whatever the `reveal` rule, since a spectator sees everything.
    hunt: Hunt,
    /// The ship that lies on each cell, if any.
    ships: Vec<Option<Ship>>,
    /// What the hunter was told of its first shot at each cell.
    told: Vec<Option<Shot>>,
    afloat: Vec<Ship>,
    last: Option<Shot>,
    /// The cells that would have been better than the last.
    suggested: Vec<u32>,
}

impl Drawing {
    pub fn new(rules: Rules, deal: &[u32]) -> Option<Self> {
        // Running out of shots is a fault, which the referee has recorded and the screen shows.
        let hunt = Hunt::new(&rules.with_reveal(Reveal::Ship), deal, u32::MAX)?;
        let mut ships = vec![None; rules.cell_count()];
        for (ship, placement) in layout::ships(&rules, deal) {
            placement.cells().for_each(|cell| ships[cell.index()] = Some(ship));
        }
        Some(Self {
            rules,
            hunt,
            told: vec![None; ships.len()],
            ships,
            afloat: rules.ships().collect(),
            last: None,
            suggested: Vec::new(),
        })
    }

    fn row_and_col(&self, shot: Shot) -> (usize, usize) {
        (shot.cell.index() / self.rules.cols(), shot.cell.index() % self.rules.cols())
    }
}

impl Scene for Drawing {
    fn advance(&mut self, word: u32) -> bool {
        if word as usize >= self.ships.len() || self.hunt.play(&[word]).is_err() {
            return false;
        }
        self.last = self.hunt.news(Seat(0)).first().map(|&answer| answer.into());
        let told = &mut self.told[word as usize];
        if told.is_none() {
            *told = self.last.map(|shot| self.rules.reveal().tell(shot));
        }
        if let Some(Shot { ship: Some(sunk), sunk: true, .. }) = self.last {
            self.afloat.retain(|&ship| ship != sunk);
        }
        true
    }

    fn suggest(&mut self, moves: &[u32]) {
        self.suggested = moves.to_vec();
    }

    fn has_just_scored(&self) -> bool {
        self.last.is_some_and(|shot| shot.ship.is_some() && !shot.repeat)
    }

    fn mover(&self) -> Option<Seat> {
        self.hunt.mover()
    }

    fn scores(&self) -> Scores {
        self.hunt.scores()
    }

    fn last_move(&self) -> Option<(Seat, String)> {
        let shot = self.last?;
        let outcome = match shot.ship.map(|ship| self.rules.letter(ship)) {
            _ if shot.repeat => "which it had shot before".into(),
            Some(letter) if shot.sunk => format!("and sank {letter}"),
            Some(letter) => format!("and hit {letter}"),
            None => "and missed".into(),
        };
        let is_kept_back = !shot.repeat && self.rules.reveal().tell(shot) != shot;
        let told = if is_kept_back { ", but was told only of a hit" } else { "" };
        let (row, col) = self.row_and_col(shot);
        Some((Seat(0), format!("shot cell {}, ({row},{col}), {outcome}{told}", shot.cell.index())))
    }

    fn legend(&self) -> String {
        let afloat: String = self.afloat.iter().flat_map(|&ship| [' ', self.rules.letter(ship)]).collect();
        let hits = match self.rules.reveal() {
            Reveal::Ship => "[A] hit",
            Reveal::Sunk => "(A) told: hit  [A] told: sunk",
            Reveal::Hit => "(A) told: hit",
        };
        format!("a ship  {hits}  ○ miss  afloat:{}", if afloat.is_empty() { " none" } else { &afloat })
    }

    fn scales(&self) -> Vec<Scale> {
        let rows = self.rules.rows();
        let cols = self.rules.cols();
        let extent = |pitch: Point| Point { x: (cols - 1) * pitch.x + 3, y: (rows - 1) * pitch.y + 1 };
        PITCHES.map(|pitch| Scale { extent: extent(pitch), first: Point { x: 1, y: 0 }, pitch }).into()
    }

    fn glyph(&self, Scale { pitch, .. }: Scale, Point { x, y }: Point) -> Glyph {
        let cell = y / pitch.y * self.rules.cols() + x / pitch.x;
        let part = x % pitch.x;
        if part > 2 || y % pitch.y > 0 {
            return Glyph::blank();
        }
        if part != 1 && self.suggested.contains(&(cell as u32)) {
            return Glyph::new('*', Ink::Cursor.bold());
        }
        let is_shot = self.told[cell].is_some();
        let is_unnamed = self.told[cell].is_some_and(|shot| shot.ship == Some(Ship::UNNAMED));
        let symbols = match (self.ships[cell], is_shot) {
            (None, false) => [' ', '·', ' '],
            (None, true) => [' ', '○', ' '],
            (Some(ship), false) => [' ', self.rules.letter(ship).to_ascii_lowercase(), ' '],
            (Some(ship), true) if is_unnamed => ['(', self.rules.letter(ship), ')'],
            (Some(ship), true) => ['[', self.rules.letter(ship), ']'],
        };
        let style = match (self.ships[cell], is_shot) {
            (None, false) => Ink::Faint.into(),
            (None, true) => Ink::Backdrop.into(),
            (Some(_), false) => Ink::Plain.bold(),
            (Some(ship), true) if self.afloat.contains(&ship) => Ink::Alarm.bold(),
            (Some(_), true) => Ink::Seat(Seat(0)).bold(),
        };
        let is_last_shot = self.last.is_some_and(|shot| shot.cell.index() == cell);
        Glyph::new(symbols[part], style).reversed_if(is_last_shot)
    }

    fn focus(&self, Scale { first, pitch, .. }: Scale) -> Option<Point> {
        let (row, col) = self.row_and_col(self.last?);
        Some(Point { x: first.x + col * pitch.x, y: row * pitch.y })
    }
}
