//! How closely two ships lie.

use ringside_sdk::battleship::{Cell, Placement, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contact {
    Apart,
    /// They meet only at corners.
    Corner,
    Side,
    Overlap,
}

/// Each cell's contact with one ship.
pub(super) struct ContactMap(Vec<Contact>);

impl ContactMap {
    pub(super) fn around(rules: &Rules, cells: impl Iterator<Item = Cell>) -> Self {
        let mut contacts = vec![Contact::Apart; rules.cell_count()];
        for cell in cells {
            for (down, right) in (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right))) {
                let Some(near) = rules.offset(cell, down, right) else { continue };
                let contact =
                    [Contact::Overlap, Contact::Side, Contact::Corner][down.unsigned_abs() + right.unsigned_abs()];
                contacts[near.index()] = contacts[near.index()].max(contact);
            }
        }
        Self(contacts)
    }

    #[inline]
    pub(super) fn contact(&self, placement: Placement) -> Contact {
        placement.cells().fold(Contact::Apart, |closest, cell| closest.max(self.0[cell.index()]))
    }
}

/// How many times likelier a layout is for each pair of ships in each kind of contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::champion) struct ContactFactors {
    pub corner: f32,
    pub side: f32,
}

impl ContactFactors {
    pub(in crate::champion) const INDIFFERENT: Self = Self { corner: 1.0, side: 1.0 };

    #[inline]
    pub(super) fn factor(self, contact: Contact) -> f32 {
        [1.0, self.corner, self.side, 0.0][contact as usize]
    }
}
