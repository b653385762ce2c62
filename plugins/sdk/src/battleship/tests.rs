//! Holds what a [`Sea`] knows against a list of every layout that agrees with the answers.

use super::{Cell, Layout, Mark, Placement, Reveal, Rules, Sea, Ship};
use crate::Rng;

fn every_layout(rules: Rules) -> Vec<Layout> {
    let mut fleets = vec![Vec::new()];
    for ship in rules.ships() {
        let extended = |fleet: &Vec<Placement>| {
            rules.placements(rules.length(ship)).map(|way| [&fleet[..], &[way]].concat()).collect::<Vec<_>>()
        };
        fleets = fleets.iter().flat_map(extended).collect();
    }
    fleets.into_iter().filter_map(|fleet| Layout::new(rules, fleet)).collect()
}

/// A sea of one row and a spare, with ships A in cells 1 and 2, and B in cells 3 to 5, after these shots.
fn row_after(reveal: Reveal, shots: &[u16]) -> Sea {
    let rules = Rules::new(2, 7, false, &[('A', 2), ('B', 3)]).unwrap().with_reveal(reveal);
    let ways = [(1, 2), (3, 3)].map(|(first, length)| Placement { first: Cell(first), step: 1, length });
    let layout = Layout::new(rules, ways.into()).unwrap();
    let mut sea = Sea::new(rules);
    shots.iter().for_each(|&cell| sea.record(layout.answer(&sea, Cell(cell))));
    sea
}

fn open_hits(sea: &Sea) -> Vec<u16> {
    sea.open_hits().map(|cell| cell.0).collect()
}

#[test]
fn a_sea_never_rules_out_a_layout_that_agrees_with_its_answers() {
    let mut rng = Rng::new(1);
    for reveal in Reveal::ALL {
        let rules = Rules::new(3, 4, true, &[('A', 2), ('B', 2), ('C', 3)]).unwrap().with_reveal(reveal);
        let layouts = every_layout(rules);
        for _ in 0..15 {
            let truth = &layouts[rng.below(layouts.len())];
            let mut agreeing: Vec<_> = layouts.iter().collect();
            let mut sea = Sea::new(rules);
            while rules.cells().any(|cell| truth.ship_at(cell).is_some() && sea.mark(cell) == Mark::Unknown) {
                assert!(sea.afloat().next().is_some());
                let cell = Cell(rng.below(rules.cell_count()) as u16);
                let answer = truth.answer(&sea, cell);
                agreeing.retain(|layout| layout.answer(&sea, cell) == answer);
                sea.record(answer);
                for ship in rules.ships() {
                    let ways: Vec<_> = sea.placements(ship).collect();
                    assert!(agreeing.iter().all(|layout| ways.contains(&layout.placement(ship))));
                    let mut named = rules.cells().filter(|&cell| sea.mark(cell) == Mark::Hit(ship));
                    assert!(named.all(|cell| agreeing.iter().all(|layout| layout.ship_at(cell) == Some(ship))));
                }
            }
            assert_eq!((sea.afloat().count(), sea.open_hits().count()), (0, 0));
        }
    }
}

#[test]
fn a_sinking_names_the_hits_that_must_be_that_ships() {
    let sea = row_after(Reveal::Sunk, &[3, 2, 1, 2]);
    assert_eq!([1, 2, 3].map(|cell| sea.mark(Cell(cell))), [Ship(0), Ship(0), Ship::UNNAMED].map(Mark::Hit));
    assert_eq!((open_hits(&sea), sea.afloat().collect()), (vec![3], vec![Ship(1)]));
}

#[test]
fn a_later_sinking_settles_where_an_earlier_ship_lay() {
    assert_eq!(row_after(Reveal::Sunk, &[1, 3, 2]).placements(Ship(0)).count(), 2);
    assert_eq!(open_hits(&row_after(Reveal::Sunk, &[1, 3, 2])), [1, 3]);
    let sea = row_after(Reveal::Sunk, &[1, 3, 2, 4, 5]);
    assert_eq!((sea.placements(Ship(0)).count(), sea.mark(Cell(1))), (1, Mark::Hit(Ship(0))));
}

#[test]
fn where_no_sinking_is_told_every_hit_stays_open() {
    let sea = row_after(Reveal::Hit, &[1, 2]);
    assert_eq!((open_hits(&sea), sea.afloat().count()), (vec![1, 2], 2));
    assert!(open_hits(&row_after(Reveal::Ship, &[1, 2])).is_empty());
}

#[test]
fn the_placements_over_a_cell_are_those_that_cover_it() {
    for (rows, cols, length) in [(2, 2, 2), (2, 9, 5), (6, 5, 3)] {
        let rules = Rules::new(rows, cols, true, &[('A', length)]).unwrap();
        for cell in rules.cells() {
            let covering = rules.placements(length).filter(|way| way.cells().any(|own| own == cell));
            assert!(rules.placements_over(cell, length).eq(covering));
        }
    }
}
