//! Dots and boxes.

mod drawing;
mod judge;
pub(crate) mod notation;
mod openings;
mod position;
#[cfg(test)]
mod tests;
mod trials;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use drawing::Drawing;
pub(crate) use openings::OneOpening;
pub(crate) use position::line_name;
use ringside_sdk::abi;
use ringside_sdk::dots::Grid;

use super::{Dealer, Game, GameKind, Judge, MachineShare, Position, Rules, Scene, SceneSource, Scores, Seat, Size};
use crate::error::Result;
use crate::games::chance::Seed;
use crate::input::{ConfigTable, Value, paths};

pub(crate) static GAME: Game = Game {
    name: "dots",
    title: "Dots",
    kind: GameKind::Duel,
    score: "squares",
    point: "a square that the opponent takes",
    hides_deal: false,
    deal_count_key: None,
    default_penalty_percent: 1.0,
    scene: SceneSource { script: include_str!("scene.js"), styles: include_str!("scene.css") },
    judge_terms: &judge::TERMS,
    built_in: ringside_dots_strategies::STRATEGIES,
    trials: trials::TRIALS,
    hiding: None,
    read_rules: |table| Ok(Arc::new(Dots::read(table)?)),
};

struct Dots {
    grids: Vec<Grid>,
    sizes: Vec<Size>,
    openings: Openings,
}

enum Openings {
    Random { lines: usize },
    File(PathBuf),
}

impl Dots {
    fn read(table: &ConfigTable) -> Result<Self> {
        table.only(&["sizes", "opening_lines", "openings"])?;
        let default = || [5, 6, 8].into_iter().filter_map(|side| Grid::new(side, side)).collect();
        let grids: Vec<Grid> = table.read("sizes", read_grids)?.unwrap_or_else(default);
        let lines = table.read("opening_lines", |value| value.integer(0..=u32::MAX.into()))?;
        let openings = match (lines, table.read("openings", Value::path)?) {
            (lines, None) => Openings::Random { lines: lines.unwrap_or(4) as usize },
            (None, Some(path)) => Openings::File(path),
            _ => return Err(table.error("openings", "`openings` and `opening_lines` are both set; keep one")),
        };
        Ok(Self { sizes: grids.iter().map(|&grid| size_of_grid(grid)).collect(), grids, openings })
    }
}

fn read_grids(sizes: &Value) -> Result<Vec<Grid>> {
    let mut grids = Vec::new();
    for size in sizes.list()? {
        let (rows, cols) = Size::read(&size, Grid::MIN_SIDE..=Grid::MAX_SIDE, "dots")?;
        let grid = Grid::new(rows, cols).filter(|grid| !grids.contains(grid));
        let twice = || size.error(format_args!("`sizes` has {rows}x{cols} twice; for more games, raise `rounds`"));
        grids.push(grid.ok_or_else(twice)?);
    }
    if grids.is_empty() { Err(sizes.expected("a list of at least one size")) } else { Ok(grids) }
}

fn size_of_grid(grid: Grid) -> Size {
    let rows = grid.rows();
    let cols = grid.cols();
    let rules = vec![size_of::<abi::DotsRules>() as u32, rows as u32, cols as u32];
    let rules_fields = format!("rows={rows} cols={cols}");
    let key = ((rows << 16) | cols) as u64;
    let lines = grid.line_count();
    Size { rows, cols, key, rules, rules_fields, added_rule: None, longest_turn: lines, most_turns: lines.div_ceil(2) }
}

impl Rules for Dots {
    fn sizes(&self) -> &[Size] {
        &self.sizes
    }

    fn settings(&self) -> toml::Table {
        let sizes: Vec<_> = self.sizes.iter().map(Size::setting).collect();
        let openings = match &self.openings {
            Openings::Random { lines } => ("opening_lines".into(), (*lines as i64).into()),
            Openings::File(path) => ("openings".into(), paths::to_text(path).into()),
        };
        [("sizes".into(), sizes.into()), openings].into_iter().collect()
    }

    fn referee_settings(&self) -> Vec<u32> {
        Vec::new()
    }

    fn dealer(&self, seed: Seed) -> Result<Box<dyn Dealer>> {
        Ok(match &self.openings {
            &Openings::Random { lines } => {
                let sizes = self.grids.iter().zip(&self.sizes).map(|(&grid, size)| (grid, size.key)).collect();
                Box::new(openings::RandomOpenings { seed, sizes, lines })
            }
            Openings::File(path) => Box::new(openings::FileOpenings::read(path, &self.grids)?),
        })
    }

    fn start(&self, size: usize, deal: &[u32]) -> Option<Box<dyn Position>> {
        Some(Box::new(position::DotsPosition::after_opening(self.grids[size], deal).ok()?))
    }

    fn judge(&self, share: MachineShare) -> Box<dyn Judge> {
        Box::new(judge::DotsJudge::new(self.grids.clone(), share))
    }

    fn scene(&self, size: usize, deal: &[u32]) -> Option<Box<dyn Scene>> {
        Some(Box::new(Drawing::after_opening(self.grids[size], deal)?))
    }

    fn forfeit(&self, size: usize, seat: Seat) -> Scores {
        let mut scores = Scores::default();
        scores[seat.other().index()] = self.grids[size].square_count() as u32;
        scores
    }

    fn base(&self, scores: Scores, seat: Seat) -> u32 {
        scores[seat.other().index()]
    }

    fn describe(&self, size: usize, deal: &[u32], moves: &[u32]) -> Vec<(&'static str, serde_json::Value)> {
        let Size { rows, cols, .. } = self.sizes[size];
        let lines = deal.iter().chain(moves).copied().collect();
        vec![("rows", rows.into()), ("cols", cols.into()), ("opening", deal.len().into()), ("moves", lines)]
    }
}
