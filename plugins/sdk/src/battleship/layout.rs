//! Where a whole fleet lies, for trying out a hunter without a referee.

use std::time::Duration;

use super::{Cell, Mark, Placement, Reveal, Rules, Sea, Ship, Shot};
use crate::{Clock, Game, Result, Rng, Strategy};

/// One placement for each ship, no two of which share a cell. A hunter in a tournament never sees one.
///
/// ```
/// use ringside_sdk::battleship::{Layout, Rules, Ship};
///
/// let layout = Layout::uniform(Rules::contest(), 2001).next().unwrap();
/// assert!(layout.placement(Ship(4)).cells().all(|cell| layout.ship_at(cell) == Some(Ship(4))));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    rules: Rules,
    placements: Vec<Placement>,
    ships: Vec<Option<Ship>>,
}

impl Layout {
    /// The layout with these placements, which come from [`Rules::placements`] in the order of the ships. `None` if
    /// two share a cell or they are not the fleet's.
    pub fn new(rules: Rules, placements: Vec<Placement>) -> Option<Self> {
        let lengths = placements.iter().map(|placement| usize::from(placement.length));
        if !lengths.eq(rules.ships().map(|ship| rules.length(ship))) {
            return None;
        }
        let mut ships = vec![None; rules.cell_count()];
        for (ship, placement) in rules.ships().zip(&placements) {
            for cell in placement.cells() {
                if ships.get_mut(cell.index())?.replace(ship).is_some() {
                    return None;
                }
            }
        }
        Some(Self { rules, placements, ships })
    }

    /// Random layouts, each as likely as any other. They end only if a million tries in a row fail to fit the fleet.
    pub fn uniform(rules: Rules, seed: u64) -> impl Iterator<Item = Self> {
        let choices: Vec<Vec<_>> = rules.ships().map(|ship| rules.placements(rules.length(ship)).collect()).collect();
        let mut rng = Rng::new(seed);
        let mut attempt = move || Self::new(rules, choices.iter().filter_map(|choices| rng.pick(choices)).collect());
        std::iter::from_fn(move || (0..1_000_000).find_map(|_| attempt()))
    }

    /// The sea's size and fleet.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Where the ship lies.
    pub fn placement(&self, ship: Ship) -> Placement {
        self.placements[ship.index()]
    }

    /// The ship that covers the cell, if any. Panics if the cell is not in the sea.
    #[inline]
    pub fn ship_at(&self, cell: Cell) -> Option<Ship> {
        self.ships[cell.index()]
    }

    /// The answer to a shot at `cell`, after the shots that `sea` holds. It tells as much as the sea's rule does.
    #[inline]
    pub fn answer(&self, sea: &Sea, cell: Cell) -> Shot {
        let ship = self.ship_at(cell);
        let repeat = sea.mark(cell) != Mark::Unknown;
        let is_last = |ship| self.placement(ship).cells().all(|own| own == cell || sea.mark(own) != Mark::Unknown);
        let sunk = !repeat && ship.is_some_and(is_last);
        sea.rules().reveal().tell(Shot { cell, ship, sunk, repeat })
    }

    /// Plays one game of strategy `S` against this layout, untimed, and gives its shots in order.
    ///
    /// It is an error to shoot outside the sea, to leave a ship afloat after 20 shots a cell, or to play under a rule
    /// that the strategy does not know.
    pub fn hunt<S: Strategy<View = Sea>>(&self, player: &mut S::Player, seed: u64) -> Result<Vec<Cell>> {
        if self.rules.reveal() != Reveal::Ship && !S::ANY_REVEAL {
            return Err("the strategy must set ANY_REVEAL to play under this rule".into());
        }
        let mut sea = Sea::new(self.rules);
        let mut hunter = S::begin(player, &sea, &Game::new(0, seed, Duration::from_secs(10), 0.0))?;
        let mut shots = Vec::new();
        while sea.afloat().next().is_some() {
            if shots.len() == 20 * self.ships.len() {
                return Err(format!("ships are afloat after {} shots", shots.len()).into());
            }
            let cell = hunter.choose(player, &sea, Clock::default());
            if cell.index() >= self.ships.len() {
                return Err(format!("cell {} is not in the sea", cell.0).into());
            }
            sea.record(self.answer(&sea, cell));
            shots.push(cell);
        }
        hunter.end(player, &sea);
        Ok(shots)
    }
}
