//! Where a fleet lies: as a deal, with one word a ship, and as a line of a boards file.

use ringside_sdk::battleship::{Cell, Layout, Placement, Rules, Ship};

pub(super) fn word(placement: Placement) -> u32 {
    (u32::from(placement.first) << 5) | u32::from(placement.step)
}

pub(super) fn deal(layout: &Layout) -> Vec<u32> {
    layout.rules().ships().map(|ship| word(layout.placement(ship))).collect()
}

/// Each ship of a deal with its cells. For words that are no deal, the cells may lie outside the sea.
pub(super) fn ships(rules: &Rules, deal: &[u32]) -> impl Iterator<Item = (Ship, Placement)> {
    rules.ships().zip(deal).map(|(ship, &word)| {
        let first = Cell(((word >> 5) & 0x3ff) as u16);
        (ship, Placement { first, step: (word & 31) as u8, length: rules.length(ship) as u8 })
    })
}

pub(super) fn write(rules: &Rules, deal: &[u32]) -> String {
    let mut text = vec!['.'; rules.cell_count()];
    for (ship, placement) in ships(rules, deal) {
        for cell in placement.cells() {
            if let Some(mark) = text.get_mut(cell.index()) {
                *mark = rules.letter(ship);
            }
        }
    }
    text.into_iter().collect()
}
