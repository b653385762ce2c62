//! Battleship's other role, as a solo game of its own: in one turn, a hider names the cells of every ship.

use std::sync::Arc;

use itertools::Itertools;
use ringside_sdk::battleship::{self, Cell, Placement, Ship};

use super::boards::RandomBoards;
use super::{Battleship, Boards, judge, layout, trials};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{
    Dealer, Effort, Foul, Game, GameKind, GameToJudge, Judge, Judgement, MachineShare, Position, Reach, Rules, Scene,
    SceneSource, Scores, Seat, Size,
};
use crate::input::Fingerprint;

pub(crate) static HIDING: Game = Game {
    name: "battleship-hider",
    title: "Battleship hiding",
    kind: GameKind::Solo,
    score: "forfeits",
    point: "a forfeited board",
    hides_deal: true,
    deal_count_key: Some("boards"),
    default_penalty_percent: 0.0,
    scene: SceneSource { script: include_str!("scene.js"), styles: include_str!("scene.css") },
    judge_terms: &judge::TERMS,
    built_in: &[],
    trials: trials::HIDING_TRIALS,
    hiding: None,
    read_rules: |table| {
        let rules = Battleship::read(table)?.hiding();
        rules.ok_or_else(|| Error::at(table.place(), "hiders place the boards, so `boards` must be their number"))
    },
};

struct Hiding {
    rules: battleship::Rules,
    size: [Size; 1],
    boards: u64,
    settings: toml::Table,
    place: String,
}

/// The rules for the hiders of these hunts, unless their boards come from a file.
pub(super) fn rules_of(hunts: &Battleship) -> Option<Arc<dyn Rules>> {
    let Boards::Random(boards) = hunts.boards else { return None };
    let size = Size { longest_turn: ship_cells(&hunts.rules), most_turns: 1, ..hunts.size[0].clone() };
    Some(Arc::new(Hiding {
        rules: hunts.rules,
        size: [size],
        boards,
        settings: hunts.settings(),
        place: hunts.place.clone(),
    }))
}

fn ship_cells(rules: &battleship::Rules) -> usize {
    rules.ships().map(|ship| rules.length(ship)).sum()
}

/// The deal that a hider's turn makes, or what is wrong with the turn.
pub(super) fn deal(rules: &battleship::Rules, turn: &[u32]) -> Result<Vec<u32>, Foul> {
    let wanted = ship_cells(rules);
    if turn.len() != wanted {
        let cause = format!("a turn is the {wanted} cells of the whole fleet, and this one has {}", turn.len());
        return Err(Foul::illegal(turn, cause));
    }
    let mut owners = vec![None; rules.cell_count()];
    let mut deal = Vec::with_capacity(rules.ships().len());
    let last = rules.cell_count() - 1;
    let mut end = 0;
    for ship in rules.ships() {
        let cells = &turn[end..][..rules.length(ship)];
        end += cells.len();
        let foul = |cause| Foul::illegal(&turn[..end], format!("ship {} {cause}", rules.letter(ship)));
        for &cell in cells {
            let Some(owner) = owners.get_mut(cell as usize) else {
                return Err(foul(format!("has cell {cell}, which is off the board, whose cells are 0 to {last}")));
            };
            match owner.replace(ship) {
                Some(owner) if owner == ship => return Err(foul(format!("has cell {cell} twice"))),
                Some(owner) => return Err(foul(format!("shares cell {cell} with ship {}", rules.letter(owner)))),
                None => {}
            }
        }
        let placement = placement(rules, ship, cells, &owners).ok_or_else(|| {
            let lines = if rules.diagonal() { "row, column or diagonal" } else { "row or column" };
            let cure = "the shortest ship comes first";
            foul(format!("has cells {}, which are not side by side in one {lines}; {cure}", cells.iter().join(", ")))
        })?;
        deal.push(layout::word(placement));
    }
    Ok(deal)
}

/// The placement that has just the ship's cells, in whatever order they are named.
fn placement(rules: &battleship::Rules, ship: Ship, cells: &[u32], owners: &[Option<Ship>]) -> Option<Placement> {
    let is_own = |cell: Cell| owners[cell.index()] == Some(ship);
    rules.placements_over(Cell(cells[0] as u16), cells.len()).find(|placement| placement.cells().all(is_own))
}

impl Rules for Hiding {
    fn sizes(&self) -> &[Size] {
        &self.size
    }

    fn settings(&self) -> toml::Table {
        self.settings.clone()
    }

    fn referee_settings(&self) -> Vec<u32> {
        Vec::new()
    }

    fn dealer(&self, seed: Seed) -> Result<Box<dyn Dealer>> {
        // A fleet that is too crowded to draw may not fit at all, and then every hider would forfeit every board.
        RandomBoards::new(&self.rules, seed, self.boards, &[], &self.place)?;
        Ok(Box::new(EmptySeas(self.boards)))
    }

    fn start(&self, _size: usize, deal: &[u32]) -> Option<Box<dyn Position>> {
        if !deal.is_empty() {
            return None;
        }
        Some(Box::new(EmptySea { rules: self.rules, is_over: false, cells: Vec::new() }))
    }

    fn judge(&self, _share: MachineShare) -> Box<dyn Judge> {
        Box::new(NoJudge)
    }

    fn scene(&self, _size: usize, _deal: &[u32]) -> Option<Box<dyn Scene>> {
        None
    }

    fn forfeit(&self, _size: usize, _seat: Seat) -> Scores {
        [1, 0]
    }

    fn base(&self, scores: Scores, _seat: Seat) -> u32 {
        scores[0]
    }

    fn describe(&self, _size: usize, _deal: &[u32], moves: &[u32]) -> Vec<(&'static str, serde_json::Value)> {
        let placed = deal(&self.rules, moves).unwrap_or_default();
        let board = layout::write(&self.rules, &placed);
        let rows = self.rules.rows();
        let cols = self.rules.cols();
        vec![("rows", rows.into()), ("cols", cols.into()), ("board", board.into()), ("moves", moves.into())]
    }
}

/// A hider starts from nothing, so this dealer has only a number of rounds, and each of its deals is empty.
struct EmptySeas(u64);

impl Dealer for EmptySeas {
    fn rounds(&self) -> Option<u64> {
        Some(self.0)
    }

    fn file(&self) -> Option<&Fingerprint> {
        None
    }

    fn deal(&self, _size: usize, _round: u64) -> Result<Vec<u32>> {
        Ok(Vec::new())
    }
}

struct EmptySea {
    rules: battleship::Rules,
    is_over: bool,
    cells: Vec<u32>,
}

impl Position for EmptySea {
    fn mover(&self) -> Option<Seat> {
        (!self.is_over).then_some(Seat(0))
    }

    fn news(&self, _seat: Seat) -> &[u32] {
        &[]
    }

    fn told(&mut self, _seat: Seat) {}

    fn play(&mut self, turn: &[u32]) -> Result<(), Foul> {
        if self.is_over {
            return Err(Foul::illegal(turn, "the game is over".into()));
        }
        self.is_over = true;
        deal(&self.rules, turn)?;
        self.cells = turn.into();
        Ok(())
    }

    fn turn_length(&self, moves: &[u32]) -> usize {
        moves.len()
    }

    fn scores(&self) -> Scores {
        [0, 0]
    }

    fn moves(&self) -> &[u32] {
        &self.cells
    }
}

/// Only the hunts on a board can tell how well it is hidden.
struct NoJudge;

impl Judge for NoJudge {
    fn review(&mut self, _game: &GameToJudge, _effort: &Effort, _found: &mut dyn FnMut(usize, Judgement)) -> Reach {
        Reach::Whole
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// Whether the cells, in some order, go one step at a time in one allowed direction.
    fn is_in_line(cells: &[u32], cols: u32, diagonal: bool) -> bool {
        let points = cells.iter().sorted().map(|cell| ((cell / cols) as i32, (cell % cols) as i32));
        let steps: Vec<_> = points.tuple_windows().map(|(one, next)| (next.0 - one.0, next.1 - one.1)).collect();
        let allowed = &[(0, 1), (1, 0), (1, 1), (1, -1)][..if diagonal { 4 } else { 2 }];
        steps.iter().all_equal() && allowed.contains(&steps[0])
    }

    #[test]
    fn a_fleet_is_taken_just_when_its_ships_lie_in_lines_and_share_no_cell() {
        for (rows, cols, diagonal) in [(3, 3, true), (3, 3, false), (4, 2, true), (2, 4, true)] {
            let rules = battleship::Rules::new(rows, cols, diagonal, &[('A', 2), ('B', 3)]).unwrap();
            let cell_count = rules.cell_count() as u32;
            for turn in (0..5).map(|_| 0..=cell_count).multi_cartesian_product().step_by(3) {
                let is_legal = turn.iter().all_unique()
                    && !turn.contains(&cell_count)
                    && [&turn[..2], &turn[2..]].iter().all(|cells| is_in_line(cells, cols as u32, diagonal));
                let mark = |cell| match turn.iter().position(|&own| own == cell) {
                    Some(0 | 1) => 'A',
                    Some(_) => 'B',
                    None => '.',
                };
                let board = deal(&rules, &turn).ok().map(|deal| layout::write(&rules, &deal));
                assert_eq!(board, is_legal.then(|| (0..cell_count).map(mark).collect()), "{turn:?}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn a_refused_turn_is_kept_up_to_the_ship_at_fault(turn in vec(prop_oneof![9 => 0..110u32, 1 => any::<u32>()], 18..23)) {
            let foul = deal(&battleship::Rules::contest(), &turn).unwrap_err();
            prop_assert!(turn.starts_with(&foul.moves));
            prop_assert!(turn.len() != 20 || [2, 5, 9, 14, 20].contains(&foul.moves.len()));
        }
    }
}
