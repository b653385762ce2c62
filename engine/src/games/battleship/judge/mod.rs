//! Judges each shot by its chance of a hit, as far as the hunter could know it.

mod named;
#[cfg(test)]
mod tests;

use ringside_battleship_strategies::Chances;
use ringside_sdk::battleship::{Cell, Layout, Mark, Reveal, Rules};

use self::named::NamedKnowledge;
use super::layout;
use crate::games::{Blunder, BlunderKind, Effort, GameToJudge, Judge, JudgeTerms, Judgement, Reach, Seat};
use crate::words::short_list;

/// A shot is *unlikely* if its chance is under this share of the best chance, and at least [`UNLIKELY_GAP`] below it.
const UNLIKELY_SHARE: f64 = 0.5;
const UNLIKELY_GAP: f64 = 0.1;
/// Strong hunters often leave a hit ship for later, since their search tells of it too. So a shot is not marked if it has
/// this share of the best chance to find another ship.
const GOOD_SEARCH_SHARE: f64 = 0.75;
/// Chances that differ by less are equal but for rounding.
const ROUNDING: f64 = 1e-7;

static REPEAT: BlunderKind = BlunderKind { key: "repeat", words: "shooting a cell again" };
static IMPOSSIBLE: BlunderKind = BlunderKind { key: "impossible", words: "shooting where no ship can lie" };
static SINKING: BlunderKind =
    BlunderKind { key: "unlikely-after-hit", words: "unlikely shots while a hit ship is afloat" };
static SEARCHING: BlunderKind = BlunderKind { key: "unlikely-in-search", words: "unlikely shots while searching" };

pub(super) static TERMS: JudgeTerms = JudgeTerms {
    move_noun: "cell",
    cost_noun: "hits",
    cost_per_loss: 1.0,
    cost_decimals: 2,
    graph_title: "The chance that the shot had of a hit",
    graph_unit: "%",
    kinds: &[&REPEAT, &IMPOSSIBLE, &SINKING, &SEARCHING],
};

fn percent(chance: f64) -> String {
    let decimals = if chance > 0.0 && chance < 0.01 { 1 } else { 0 };
    format!("{:.decimals$}%", 100.0 * chance)
}

fn blunder_note(chance: f64, best: &[u32], best_chance: f64) -> String {
    let own = match chance {
        0.0 => "It could not hit".into(),
        _ => format!("Its chance of a hit was {}", percent(chance)),
    };
    format!("{own}. Best was cell {}, with {}.", short_list(best, "or"), percent(best_chance))
}

/// What a hunter could know of one cell before a shot. Both chances are 0 once it is shot, and a chance of 0 is certain.
#[derive(Clone, Copy, Default)]
struct Prospect {
    is_shot: bool,
    /// The chance of hitting any ship.
    hit: f64,
    /// The chance of hitting a ship that had no hit.
    find: f64,
}

/// What a hunter could know before a shot.
struct Outlook {
    cells: Vec<Prospect>,
    /// Whether a ship that was hit is afloat, and its place in doubt.
    is_sinking: bool,
}

/// What a hunter's shots have shown.
trait Knowledge {
    fn outlook(&mut self) -> Outlook;

    /// Takes in what the hunter is told of its first shot at a cell.
    fn record(&mut self, board: &Layout, cell: Cell);
}

/// This serves the rules under which a hit need not name its ship.
impl Knowledge for Chances {
    fn outlook(&mut self) -> Outlook {
        let by_cell = self.by_cell();
        let is_sinking = by_cell.iter().any(|chances| chances.hit < 1.0 && chances.follow >= UNLIKELY_GAP);
        let cells = self.sea().rules().cells().zip(by_cell).map(|(cell, chances)| Prospect {
            is_shot: self.sea().mark(cell) != Mark::Unknown,
            hit: chances.hit,
            find: chances.find,
        });
        Outlook { cells: cells.collect(), is_sinking }
    }

    fn record(&mut self, board: &Layout, cell: Cell) {
        Chances::record(self, board.answer(self.sea(), cell));
    }
}

pub(super) fn of(rules: Rules) -> Box<dyn Judge> {
    match rules.reveal() {
        Reveal::Ship => Box::new(HuntJudge { rules, fresh: NamedKnowledge::new(rules) }),
        Reveal::Sunk | Reveal::Hit => Box::new(HuntJudge { rules, fresh: Chances::new(rules) }),
    }
}

struct HuntJudge<K> {
    rules: Rules,
    /// What is known before the first shot.
    fresh: K,
}

impl<K: Knowledge + Clone + Send> Judge for HuntJudge<K> {
    /// A hunt takes so little time that it is always judged whole.
    fn review(&mut self, game: &GameToJudge, effort: &Effort, found: &mut dyn FnMut(usize, Judgement)) -> Reach {
        let placements = layout::ships(&self.rules, &game.deal).map(|(_, placement)| placement).collect();
        let Some(board) = Layout::new(self.rules, placements) else { return Reach::Whole };
        let mut knowledge = self.fresh.clone();
        let mut outlook = knowledge.outlook();
        let mut steps = 0;
        for (index, &word) in game.moves.iter().enumerate() {
            let Some(&Prospect { is_shot, .. }) = outlook.cells.get(word as usize) else { break };
            found(index, outlook.judge(word as usize));
            if !is_shot {
                knowledge.record(&board, Cell(word as u16));
                outlook = knowledge.outlook();
                steps += self.steps_for_a_shot();
            }
        }
        // The caller must still hear of the steps, since it limits by them how many games it judges for a page.
        (effort.must_stop)(steps);
        Reach::Whole
    }
}

impl<K> HuntJudge<K> {
    /// This is a rough figure. Unnamed hits take longer the more ships there are to share them.
    fn steps_for_a_shot(&self) -> u64 {
        if self.rules.reveal() == Reveal::Ship {
            return 0;
        }
        let ships = self.rules.ships().len();
        (self.rules.cell_count() * ships * ships / 16) as u64
    }
}

impl Outlook {
    fn judge(&self, cell: usize) -> Judgement {
        let chance = self.cells[cell].hit;
        // A sure hit tells nothing new and has to be fired at some time, so it costs nothing to put it off.
        let is_in_doubt = |other: &Prospect| other.hit > 0.0 && other.hit < 1.0;
        let has_only_rivals_in_doubt = chance < 1.0 && self.cells.iter().any(is_in_doubt);
        let is_rival = |other: &Prospect| !has_only_rivals_in_doubt || is_in_doubt(other);
        let rivals = || (0..).zip(&self.cells).filter(|(_, other)| is_rival(other));
        let value = rivals().map(|(_, other)| other.hit).fold(chance, f64::max);
        let is_best = |chance: f64| chance > value - ROUNDING;
        let best: Vec<u32> = rivals().filter(|(_, other)| is_best(other.hit)).map(|(cell, _)| cell).collect();
        let loss = if is_best(chance) { 0.0 } else { value - chance };
        let kind = self.kind_of_blunder(self.cells[cell], value);
        let blunder = kind.map(|kind| Blunder { kind, note: blunder_note(chance, &best, value) });
        Judgement { seat: Seat(0), value, loss, best, height: (100.0 * chance).round() as i32, blunder }
    }

    fn is_good_search(&self, own: Prospect) -> bool {
        own.find > 0.0 && self.cells.iter().all(|other| own.find >= GOOD_SEARCH_SHARE * other.find)
    }

    fn kind_of_blunder(&self, own: Prospect, best_chance: f64) -> Option<&'static BlunderKind> {
        let is_likely = own.hit >= UNLIKELY_SHARE * best_chance || best_chance - own.hit < UNLIKELY_GAP;
        if own.is_shot {
            Some(&REPEAT)
        } else if own.hit == 0.0 {
            Some(&IMPOSSIBLE)
        } else if is_likely || self.is_good_search(own) {
            None
        } else if self.is_sinking {
            Some(&SINKING)
        } else {
            Some(&SEARCHING)
        }
    }
}
