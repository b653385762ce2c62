//! A hunt's shots, each with what had happened when it was fired.

use ringside_sdk::battleship::{Cell, Placement, Rules, Ship};

use super::Group;
use super::placements::Placements;

/// Some of the fleet, with a bit for each ship.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ShipSet(u32);

impl ShipSet {
    pub const NONE: Self = Self(0);

    pub fn all(rules: &Rules) -> Self {
        Self((1 << rules.ships().len()) - 1)
    }

    #[inline]
    pub fn except(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Its ships, shortest first.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Ship> {
        std::iter::from_fn(move || self.shortest().inspect(|&ship| self = self.without(ship)))
    }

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

/// The first shot at a cell. Its outcome is in `ship`, and every other field was settled before it was fired.
pub(super) struct FreshShot {
    pub cell: Cell,
    pub ship: Option<Ship>,
    /// How many cells had been shot.
    pub number: f32,
    /// Whether the hunter had not missed since its last hit, or since the start.
    pub follows_hit: bool,
    /// The ships that had not been hit.
    pub unfound: ShipSet,
    /// For the two shortest of those, the share of their placements that no shot had touched. With fewer than two, both
    /// are 0.
    pub shares_left: [f32; 2],
}

/// A hunt's shots in order. A repeated shot has no luck, and is left out.
pub(super) struct ShotHistory {
    pub shots: Vec<FreshShot>,
}

impl ShotHistory {
    /// `None` if the fleet is not whole, or it or a shot lies outside the sea.
    pub fn new<P: Placements>(rules: &Rules, groups: &[Group<P>], fleet: &[Placement], moves: &[u32]) -> Option<Self> {
        if fleet.len() != rules.ships().len() {
            return None;
        }
        // Each cell has its ship, if any. The outer option becomes `None` once the cell is shot.
        let mut unshot = vec![Some(None); rules.cell_count()];
        for (ship, placement) in rules.ships().zip(fleet) {
            for cell in placement.cells() {
                *unshot.get_mut(cell.index())? = Some(Some(ship));
            }
        }
        let mut shots = Vec::with_capacity(moves.len().min(unshot.len()));
        let mut unfound = ShipSet::all(rules);
        let mut follows_hit = true;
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
            unfound = ship.map_or(unfound, |ship| unfound.without(ship));
        }
        let mut history = Self { shots };
        groups.iter().for_each(|group| history.add_shares_left(group));
        Some(history)
    }

    /// Fills in those of each shot's `shares_left` whose ships are in this group.
    fn add_shares_left<P: Placements>(&mut self, group: &Group<P>) {
        let mut possible = group.in_empty_sea.clone();
        let per_placement = 1.0 / possible.counts();
        for phase in self.shots.chunk_by_mut(|shot, next| shot.unfound == next.unfound) {
            let unfound = phase[0].unfound;
            let Some(shortest) = unfound.shortest() else { return };
            let Some(next_shortest) = unfound.without(shortest).shortest() else { return };
            let lanes = [shortest, next_shortest].map(|ship| group.lane_of(ship));
            for shot in phase {
                let shares = (possible.counts() * per_placement).to_array();
                for (share, lane) in shot.shares_left.iter_mut().zip(lanes) {
                    *share = lane.map_or(*share, |lane| shares[lane]);
                }
                possible.avoid(shot.cell, None);
            }
        }
    }
}
