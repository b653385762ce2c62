//! Battleship hunting: one player sinks a hidden fleet.

mod boards;
mod drawing;
mod fleet;
mod heat;
mod hiding;
mod judge;
mod layout;
mod luck;
mod position;
mod style;
#[cfg(test)]
mod tests;
mod trials;

use std::path::PathBuf;
use std::sync::Arc;

use ringside_sdk::abi::{self, MAX_SHIPS};
use ringside_sdk::battleship::{self, Reveal};

pub(crate) use self::hiding::HIDING;
pub(crate) use self::style::LayoutStyle;
use super::size::AddedRule;
use super::{
    Dealer, Game, GameKind, HeatMap, Judge, LuckModel, MAX_GAMES, MachineShare, Position, Rules, Scene, SceneSource,
    Scores, Seat, Size,
};
use crate::error::Result;
use crate::games::chance::Seed;
use crate::input::{ConfigTable, paths};

pub(crate) static GAME: Game = Game {
    name: "battleship",
    title: "Battleship",
    kind: GameKind::Solo,
    score: "shots",
    point: "a shot",
    hides_deal: true,
    deal_count_key: Some("boards"),
    default_penalty_percent: 0.0,
    scene: SceneSource { script: include_str!("scene.js"), styles: include_str!("scene.css") },
    judge_terms: &judge::TERMS,
    built_in: ringside_battleship_strategies::STRATEGIES,
    trials: trials::TRIALS,
    hiding: Some(&HIDING),
    read_rules: |table| Ok(Arc::new(Battleship::read(table)?)),
};

/// `max_shots` is limited because every shot of a game is held in memory and stored.
const MAX_SHOTS: u64 = 1_000_000;

pub(crate) struct Battleship {
    rules: battleship::Rules,
    size: [Size; 1],
    boards: Boards,
    max_shots: u32,
    /// The habits of drawn boards. A tournament has none.
    pub styles: Vec<LayoutStyle>,
    /// The place in the config that is blamed if the fleet proves too crowded to draw.
    place: String,
}

enum Boards {
    Random(u64),
    File(PathBuf),
}

impl Battleship {
    pub fn read(table: &ConfigTable) -> Result<Self> {
        table.only(&["boards", "size", "ships", "diagonal", "reveal", "max_shots"])?;
        let rules = fleet::read(table)?;
        let boards = table.read("boards", |value| {
            if value.is_text() {
                value.path().map(Boards::File)
            } else {
                value.integer(1..=MAX_GAMES).map(Boards::Random)
            }
        })?;
        let ship_cells = rules.ships().map(|ship| rules.length(ship) as u64).sum();
        let max_shots = table.read("max_shots", |value| value.integer(ship_cells..=MAX_SHOTS))?;
        Ok(Self {
            rules,
            size: [size_of_sea(&rules)],
            boards: boards.unwrap_or(Boards::Random(10_000)),
            max_shots: max_shots.unwrap_or(20 * rules.cell_count() as u64) as u32,
            styles: Vec::new(),
            place: table.place(),
        })
    }

    /// A deal as a line of a boards file.
    pub fn board_text(&self, deal: &[u32]) -> String {
        layout::write(&self.rules, deal)
    }
}

fn size_of_sea(rules: &battleship::Rules) -> Size {
    let rows = rules.rows();
    let cols = rules.cols();
    let diagonal = u8::from(rules.diagonal());
    let lengths: Vec<_> = rules.ships().map(|ship| rules.length(ship).to_string()).collect();
    let letters: String = rules.ships().map(|ship| rules.letter(ship)).collect();
    let reveal = rules.reveal();
    let rules_fields =
        format!("rows={rows} cols={cols} diagonal={diagonal} lengths={} letters={letters}", lengths.join(","));
    Size {
        rows,
        cols,
        key: 0,
        rules: abi_words(rules),
        rules_fields,
        added_rule: Some(AddedRule { word: reveal as u32, field: format!("reveal={}", reveal.name()) }),
        longest_turn: 1,
        most_turns: rows * cols,
    }
}

fn abi_words(rules: &battleship::Rules) -> Vec<u32> {
    let head =
        [size_of::<abi::BattleshipRules>(), rules.rows(), rules.cols(), rules.diagonal().into(), rules.ships().len()];
    let mut lengths = [0; MAX_SHIPS];
    let mut letters = [0; MAX_SHIPS];
    for ship in rules.ships() {
        lengths[ship.index()] = rules.length(ship) as u8;
        letters[ship.index()] = rules.letter(ship) as u8;
    }
    let arrays: [u32; MAX_SHIPS / 2] = bytemuck::cast([lengths, letters]);
    head.into_iter().map(|field| field as u32).chain(arrays).collect()
}

impl Rules for Battleship {
    fn sizes(&self) -> &[Size] {
        &self.size
    }

    fn settings(&self) -> toml::Table {
        let rules = &self.rules;
        let ship_setting = |ship| (rules.letter(ship).into(), (rules.length(ship) as i64).into());
        let ships: toml::Table = rules.ships().map(ship_setting).collect();
        let boards = match &self.boards {
            Boards::Random(count) => (*count as i64).into(),
            Boards::File(path) => paths::to_text(path).into(),
        };
        let settings = [
            ("boards", boards),
            ("size", self.size[0].setting()),
            ("ships", ships.into()),
            ("diagonal", rules.diagonal().into()),
            ("reveal", rules.reveal().name().into()),
            ("max_shots", self.max_shots.into()),
        ];
        settings.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }

    fn referee_settings(&self) -> Vec<u32> {
        vec![self.max_shots, self.rules.reveal() as u32]
    }

    fn reveal(&self) -> Option<&'static str> {
        let reveal = self.rules.reveal();
        (reveal != Reveal::Ship).then(|| reveal.name())
    }

    fn reveal_sentence(&self) -> Option<String> {
        let meaning = match self.rules.reveal() {
            Reveal::Ship => return None,
            Reveal::Sunk => "Only the shot that sinks a ship names it",
            Reveal::Hit => "Hunters are told only of hits and misses",
        };
        Some(format!("{meaning} (reveal = \"{}\").", self.rules.reveal().name()))
    }

    fn dealer(&self, seed: Seed) -> Result<Box<dyn Dealer>> {
        Ok(match &self.boards {
            &Boards::Random(count) => {
                Box::new(boards::RandomBoards::new(&self.rules, seed, count, &self.styles, &self.place)?)
            }
            Boards::File(path) => Box::new(boards::FileBoards::read(&self.rules, path)?),
        })
    }

    fn start(&self, _size: usize, deal: &[u32]) -> Option<Box<dyn Position>> {
        Some(Box::new(position::Hunt::new(&self.rules, deal, self.max_shots)?))
    }

    fn hiding(&self) -> Option<Arc<dyn Rules>> {
        hiding::rules_of(self)
    }

    fn placed_deal(&self, turn: &[u32]) -> Option<Vec<u32>> {
        hiding::deal(&self.rules, turn).ok()
    }

    fn heat_map(&self) -> Option<&dyn HeatMap> {
        Some(self)
    }

    fn luck(&self) -> Option<Arc<dyn LuckModel>> {
        Some(luck::model(&self.rules))
    }

    fn judge(&self, _share: MachineShare) -> Box<dyn Judge> {
        judge::of(self.rules)
    }

    fn scene(&self, _size: usize, deal: &[u32]) -> Option<Box<dyn Scene>> {
        Some(Box::new(drawing::Drawing::new(self.rules, deal)?))
    }

    fn forfeit(&self, _size: usize, _seat: Seat) -> Scores {
        [self.max_shots, 0]
    }

    fn base(&self, scores: Scores, _seat: Seat) -> u32 {
        scores[0]
    }

    fn describe(&self, _size: usize, deal: &[u32], moves: &[u32]) -> Vec<(&'static str, serde_json::Value)> {
        let rows = self.rules.rows();
        let cols = self.rules.cols();
        let board = self.board_text(deal);
        let mut keys =
            vec![("rows", rows.into()), ("cols", cols.into()), ("board", board.into()), ("moves", moves.into())];
        keys.extend(self.reveal().map(|reveal| ("reveal", reveal.into())));
        keys
    }
}
