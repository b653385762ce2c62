//! A hunt's shots, each with what the hunter knew when it fired.

use ringside_sdk::abi::MAX_SHIPS;
use ringside_sdk::battleship::{Cell, Placement, PlacementSet, Rules, Ship};

/// Some of the fleet, with a bit for each ship.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ShipSet(u32);

impl ShipSet {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn has(self, ship: Ship) -> bool {
        self.0 & (1 << ship.0) != 0
    }

    #[inline]
    pub fn without(self, ship: Ship) -> Self {
        Self(self.0 & !(1 << ship.0))
    }

    #[inline]
    pub fn shortest(self) -> Option<Ship> {
        (self.0 != 0).then(|| Ship(self.0.trailing_zeros() as u8))
    }
}

/// The first shot at a cell. Only `ship` tells of its outcome.
pub(super) struct FreshShot {
    pub cell: Cell,
    pub ship: Option<Ship>,
    /// How many cells had been shot.
    pub number: f32,
    /// Whether the hunter had not missed since its last hit, or since the start.
    pub follows_hit: bool,
    /// The ships that had not been hit.
    pub unfound: ShipSet,
    /// For the two shortest of those, the share of their placements that no shot had touched, or 0 if there is none.
    pub shares_left: [f32; 2],
}

/// A repeated shot has no luck, and is left out.
pub(super) struct ShotHistory {
    pub shots: Vec<FreshShot>,
}

impl ShotHistory {
    /// `None` if the fleet is not whole, or it or a shot lies outside the sea.
    pub fn new(rules: &Rules, placements: &[PlacementSet], fleet: &[Placement], moves: &[u32]) -> Option<Self> {
        if fleet.len() != placements.len() {
            return None;
        }
        // A cell is taken out of this list once it is shot.
        let mut unshot = vec![Some(None); rules.cell_count()];
        for (ship, placement) in rules.ships().zip(fleet) {
            for cell in placement.cells() {
                *unshot.get_mut(cell.index())? = Some(Some(ship));
            }
        }
        let mut shots = Vec::with_capacity(moves.len().min(unshot.len()));
        let mut unfound = ShipSet((1 << fleet.len()) - 1);
        let mut follows_hit = true;
        let mut unfound_for = [0; MAX_SHIPS];
        for &word in moves {
            let Some(ship) = unshot.get_mut(word as usize)?.take() else { continue };
            let number = shots.len() as f32;
            shots.push(FreshShot {
                cell: Cell(word as u16),
                ship,
                number,
                follows_hit,
                unfound,
                shares_left: [0.0; 2],
            });
            follows_hit = ship.is_some();
            if let Some(ship) = ship.filter(|&ship| unfound.has(ship)) {
                unfound = unfound.without(ship);
                unfound_for[ship.index()] = shots.len();
            }
        }
        rules.ships().filter(|&ship| unfound.has(ship)).for_each(|ship| unfound_for[ship.index()] = shots.len());
        let mut history = Self { shots };
        history.add_shares_left(placements, &unfound_for);
        Some(history)
    }

    /// `unfound_for` has the number of shots that were fired while each ship was unfound.
    fn add_shares_left(&mut self, placements: &[PlacementSet], unfound_for: &[usize]) {
        // So many shots have their first share, and so many their second.
        let mut filled = [0, 0];
        for (all, &end) in placements.iter().zip(unfound_for) {
            if end <= filled[1] {
                continue;
            }
            let mut possible = all.clone();
            let per_placement = 1.0 / all.count() as f32;
            for (index, shot) in self.shots[..end].iter_mut().enumerate() {
                if index >= filled[1] {
                    shot.shares_left[usize::from(index < filled[0])] = possible.count() as f32 * per_placement;
                }
                possible.record(shot.cell, false);
            }
            filled = [filled[0].max(end), filled[0].min(end)];
        }
    }
}
