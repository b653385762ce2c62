use std::collections::HashMap;

use proptest::prelude::*;
use ringside_sdk::Rng;

use super::GAME;
use crate::games::chance::Seed;
use crate::games::playouts::{Model, agrees_with_model, rules};
use crate::games::{FaultKind, Position, Rules, Scores, Seat};

/// Works every answer out afresh from the board's text and the list of shots.
struct BattleshipModel {
    board: Vec<char>,
    /// The ships' letters, in the ABI's order.
    letters: &'static str,
    reveal: &'static str,
    max_shots: usize,
    shots: Vec<u32>,
    answer: Option<u32>,
    over: bool,
}

impl BattleshipModel {
    fn is_sunk(&self, letter: char) -> bool {
        self.board.iter().zip(0..).all(|(&mark, cell)| mark != letter || self.shots.contains(&cell))
    }
}

impl Model for BattleshipModel {
    fn mover(&self) -> Option<Seat> {
        (!self.over).then_some(Seat(0))
    }

    fn legal_turn(&self, rng: &mut Rng) -> Vec<u32> {
        vec![rng.below(self.board.len()) as u32]
    }

    fn play(&mut self, turn: &[u32]) -> Result<(), FaultKind> {
        self.over = true;
        if turn.len() != 1 || turn[0] as usize >= self.board.len() {
            return Err(FaultKind::Illegal);
        }
        let cell = turn[0];
        let mark = self.board[turn[0] as usize];
        let repeat = self.shots.contains(&cell);
        let ship = self.letters.find(mark).map_or(0, |index| index as u32 + 1);
        self.shots.push(cell);
        let sunk = ship > 0 && !repeat && self.is_sunk(mark);
        let sunk = sunk && self.reveal != "hit";
        let ship = if ship == 0 || sunk || self.reveal == "ship" { ship } else { 255 };
        self.answer = Some(cell + (ship << 16) + (u32::from(sunk) << 24) + (u32::from(repeat) << 25));
        if self.letters.chars().all(|letter| self.is_sunk(letter)) {
            return Ok(());
        }
        self.over = self.shots.len() == self.max_shots;
        if self.over { Err(FaultKind::Stuck) } else { Ok(()) }
    }

    fn tell(&mut self, _seat: Seat) -> Vec<u32> {
        self.answer.take().into_iter().collect()
    }

    fn scores(&self) -> Scores {
        [self.shots.len() as u32, 0]
    }
}

fn text(rules: &dyn Rules, deal: &[u32]) -> String {
    let (_, board) = rules.describe(0, deal, &[]).into_iter().find(|&(key, _)| key == "board").unwrap();
    board.as_str().unwrap().into()
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn the_rules_agree_with_a_model(
        rows in 3..6,
        cols in 4..7,
        diagonal: bool,
        reveal in proptest::sample::select(&["ship", "sunk", "hit"]),
        max_shots in 7..120usize,
        seed: u64,
    ) {
        let settings = format!("size = '{rows}x{cols}'\nships = {{ A = 3, Z = 2, K = 2 }}\ndiagonal = {diagonal}");
        let settings = format!("{settings}\nreveal = '{reveal}'\nmax_shots = {max_shots}");
        let rules = rules(&GAME, &settings);
        agrees_with_model(&GAME, &settings, seed, |_, deal| {
            let board = text(&*rules, deal).chars().collect();
            BattleshipModel { board, letters: "KZA", reveal, max_shots, shots: Vec::new(), answer: None, over: false }
        });
    }
}

/// A 2×2 sea with one ship of 2, and the two cells on which it lies.
fn smallest_hunt() -> (Box<dyn Position>, Vec<u32>) {
    let rules = rules(&GAME, "size = 2\nships = { S = 2 }");
    let deal = rules.dealer(Seed(1)).unwrap().deal(0, 0).unwrap();
    let cells = text(&*rules, &deal).match_indices('S').map(|(cell, _)| cell as u32).collect();
    (rules.start(0, &deal).unwrap(), cells)
}

#[test]
fn a_repeated_hit_does_not_sink_a_ship() {
    let (mut hunt, ship) = smallest_hunt();
    (0..3).for_each(|_| hunt.play(&ship[..1]).unwrap());
    assert_eq!((hunt.mover(), hunt.news(Seat(0))), (Some(Seat(0)), &[ship[0] | 1 << 16 | 1 << 25][..]));
    hunt.play(&ship[1..]).unwrap();
    assert_eq!((hunt.mover(), hunt.scores()[0]), (None, 4));
}

#[test]
fn a_shot_off_the_board_is_illegal_and_not_a_miss() {
    for cell in [4, 1 << 16, u32::MAX] {
        assert_eq!(smallest_hunt().0.play(&[cell]).unwrap_err().kind, FaultKind::Illegal);
    }
}

#[test]
fn every_layout_is_drawn_equally_often() {
    // Ships of 3 and 2 have 264 layouts on 4×4 without diagonals. Placing ship after ship favours some by a fifth.
    let rules = rules(&GAME, "size = 4\nships = { X = 3, Y = 2 }\ndiagonal = false");
    let dealer = rules.dealer(Seed(1)).unwrap();
    let mut seen = HashMap::<_, f64>::new();
    (0..264 * 300).for_each(|round| *seen.entry(dealer.deal(0, round).unwrap()).or_default() += 1.0);
    let chi_squared: f64 = seen.values().map(|times| (times - 300.0).powi(2) / 300.0).sum();
    assert_eq!(seen.len(), 264);
    assert!(chi_squared < 340.0, "{chi_squared} is past the 99.9% point for 263 degrees of freedom");
}

#[test]
fn diagonal_ships_may_cross() {
    let rules = rules(&GAME, "size = 2\nships = { A = 2, B = 2 }");
    let dealer = rules.dealer(Seed(1)).unwrap();
    assert!((0..100).any(|round| text(&*rules, &dealer.deal(0, round).unwrap()) == "ABBA"));
}
