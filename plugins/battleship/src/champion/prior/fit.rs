//! Finds the weights under which the practice boards are likeliest.
//!
//! A layout's weight is the product of its ships' placements' weights and of a factor for each pair that touches. The
//! fit takes each ship of each board in turn, and compares where it lies with where it could have lain beside the
//! others (pseudo-likelihood), so it never has to count whole layouts.

use std::collections::BTreeMap;

use ringside_sdk::battleship::{Layout, Placement, Rules, Ship};

use super::contact::{Contact, ContactFactors, ContactMap};

const ROUNDS: usize = 8;
/// One round looks at this many cells. The boards past that only add to the counts of where ships lay.
const ROUND_WORK: usize = 25_000_000;
/// The least weight, beside an average of 1, so that a fleet which breaks the habit is still found.
const LEAST_WEIGHT: f64 = 1e-4;
/// How many standard deviations from chance a habit must be before it is believed.
const EVIDENCE: f64 = 3.0;
/// A sum of squares has a longer tail than a normal curve. This is Cornish and Fisher's correction for its skew.
const SKEW: f64 = 2.0 / 3.0 * (EVIDENCE * EVIDENCE - 1.0);

/// What the fit knows of one placement of one ship.
pub(super) struct PlacementStats {
    pub ship: Ship,
    pub placement: Placement,
    pub weight: f64,
    /// How many boards have the ship here.
    seen: f64,
    /// How many boards are expected to have the ship here, for each unit of weight.
    exposure: f64,
}

/// Corner contacts and side contacts, each counted from both ships.
type Contacts = [f64; 2];

/// A habit sorts placements into classes, some of which a source may favour.
type Habit<'a> = &'a dyn Fn(&PlacementStats) -> [usize; 3];

pub(super) fn fit(rules: &Rules, layouts: &[Layout]) -> (Vec<PlacementStats>, ContactFactors) {
    let mut entries = count_placements(rules, layouts);
    let work: usize = entries.iter().map(|entry| usize::from(entry.placement.length) * rules.ships().len()).sum();
    let stride = (layouts.len() * work).div_ceil(ROUND_WORK).max(1);
    let sample: Vec<_> = layouts.iter().step_by(stride).collect();
    let mut contact_factors = ContactFactors::INDIFFERENT;
    for _ in 0..ROUNDS {
        let mut seen = [0.0; 2];
        let mut expected = [0.0; 2];
        entries.iter_mut().for_each(|entry| entry.exposure = 0.0);
        for layout in &sample {
            expose(layout, &mut entries, contact_factors, &mut seen, &mut expected);
        }
        reweigh(rules, &mut entries);
        for (kind, factor) in [&mut contact_factors.corner, &mut contact_factors.side].into_iter().enumerate() {
            let is_beyond_chance = (seen[kind] - expected[kind]).abs() > EVIDENCE * (2.0 * expected[kind] + 1.0).sqrt();
            if *factor != 1.0 || is_beyond_chance {
                // A ship can touch several others, so a whole step upwards would overshoot.
                let ratio = (seen[kind] + 1.0) / (expected[kind] + 1.0);
                *factor = (f64::from(*factor) * ratio.min(ratio.sqrt())).clamp(LEAST_WEIGHT, 30.0) as f32;
            }
        }
    }
    (entries, contact_factors)
}

fn count_placements(rules: &Rules, layouts: &[Layout]) -> Vec<PlacementStats> {
    let mut entries = Vec::new();
    for ship in rules.ships() {
        let mut seen = BTreeMap::new();
        for placement in layouts.iter().map(|layout| layout.placement(ship)) {
            *seen.entry((placement.first, placement.step)).or_insert(0.0) += 1.0;
        }
        entries.extend(rules.placements(rules.length(ship)).map(|placement| {
            let seen = seen.get(&(placement.first, placement.step)).copied().unwrap_or(0.0);
            PlacementStats { ship, placement, weight: 1.0, seen, exposure: 0.0 }
        }));
    }
    entries
}

/// Adds what one board shows: its contacts, and for each ship the places and contacts that were open to it.
fn expose(
    layout: &Layout,
    entries: &mut [PlacementStats],
    contact_factors: ContactFactors,
    seen: &mut Contacts,
    expected: &mut Contacts,
) {
    let rules = layout.rules();
    let contact_maps: Vec<_> =
        rules.ships().map(|ship| ContactMap::around(rules, layout.placement(ship).cells())).collect();
    for entries in entries.chunk_by_mut(|a, b| a.ship == b.ship) {
        let ship = entries[0].ship;
        let contacts_at = |placement| {
            let others = contact_maps.iter().enumerate().filter(|&(other, _)| other != ship.index());
            let mut factor = 1.0;
            let mut contacts = [0.0; 2];
            for contact in others.map(|(_, map)| map.contact(placement)) {
                factor *= f64::from(contact_factors.factor(contact));
                contacts[0] += f64::from(contact == Contact::Corner);
                contacts[1] += f64::from(contact == Contact::Side);
            }
            (factor, contacts)
        };
        let contacts_by_entry: Vec<(f64, Contacts)> =
            entries.iter().map(|entry| contacts_at(entry.placement)).collect();
        let total: f64 = entries.iter().zip(&contacts_by_entry).map(|(entry, (factor, _))| entry.weight * factor).sum();
        for (entry, (factor, contacts)) in entries.iter_mut().zip(contacts_by_entry) {
            entry.exposure += factor / total;
            (0..2).for_each(|kind| expected[kind] += contacts[kind] * entry.weight * factor / total);
        }
        let (_, contacts) = contacts_at(layout.placement(ship));
        (0..2).for_each(|kind| seen[kind] += contacts[kind]);
    }
}

/// Builds the weights afresh from broad habits down to single placements, so that few boards still teach something.
fn reweigh(rules: &Rules, entries: &mut [PlacementStats]) {
    let rows = rules.rows();
    let cols = rules.cols();
    let ends = |entry: &PlacementStats| {
        let Placement { first, step, length } = entry.placement;
        [first.index(), first.index() + usize::from(step) * usize::from(length - 1)]
            .map(|cell| (cell / cols, cell % cols))
    };
    let depths =
        |entry: &PlacementStats| ends(entry).map(|(row, col)| row.min(col).min(rows - 1 - row).min(cols - 1 - col));
    let outer = |entry: &PlacementStats| depths(entry)[0].min(depths(entry)[1]);
    let inner = |entry: &PlacementStats| depths(entry)[0].max(depths(entry)[1]);
    // The middle is given as twice its row and column, which keeps them whole.
    let middle = |entry: &PlacementStats| {
        let [(first_row, first_col), (last_row, last_col)] = ends(entry);
        (first_row + last_row, first_col + last_col)
    };
    let step = |entry: &PlacementStats| usize::from(entry.placement.step);
    let first = |entry: &PlacementStats| entry.placement.first.index();
    let habits: [Habit; _] = [
        &|entry| [step(entry), 0, 0],
        &|entry| [outer(entry), 0, 0],
        &|entry| [outer(entry), inner(entry), 0],
        &|entry| [step(entry), 0, 0],
        &|entry| [middle(entry).0, 0, 0],
        &|entry| [middle(entry).1, 0, 0],
        &|entry| [entry.ship.index(), step(entry), 0],
        &|entry| [entry.ship.index(), outer(entry), 0],
        &|entry| [middle(entry).0 / 4, middle(entry).1 / 4, 0],
        &|entry| [entry.ship.index(), middle(entry).0 / 4, middle(entry).1 / 4],
        &|entry| [step(entry), first(entry), 0],
        &|entry| [entry.ship.index(), step(entry), first(entry)],
    ];
    entries.iter_mut().for_each(|entry| entry.weight = 1.0);
    for class_of in habits {
        match_totals(entries);
        learn_habit(entries, class_of);
    }
    for entries in entries.chunk_by_mut(|a, b| a.ship == b.ship) {
        let mean = entries.iter().map(|entry| entry.weight).sum::<f64>() / entries.len() as f64;
        entries.iter_mut().for_each(|entry| entry.weight = (entry.weight / mean).max(LEAST_WEIGHT));
    }
}

/// Scales each ship's exposures so that it is expected as often as it was seen.
fn match_totals(entries: &mut [PlacementStats]) {
    for entries in entries.chunk_by_mut(|a, b| a.ship == b.ship) {
        let seen: f64 = entries.iter().map(|entry| entry.seen).sum();
        let expected: f64 = entries.iter().map(|entry| entry.weight * entry.exposure).sum();
        entries.iter_mut().for_each(|entry| entry.exposure *= seen / expected);
    }
}

/// Moves each class of placements towards how often it was seen, as far as the classes differ by more than chance.
fn learn_habit(entries: &mut [PlacementStats], class_of: Habit) {
    let mut classes = BTreeMap::<_, (f64, f64)>::new();
    for entry in &*entries {
        let (seen, expected) = classes.entry(class_of(entry)).or_default();
        *seen += entry.seen;
        *expected += entry.weight * entry.exposure;
    }
    // Counts vary by their mean through chance alone. What they vary by beyond that is the spread of the habit.
    let mut excess = 0.0;
    let mut noise = 0.0;
    let mut scale = 0.0;
    for &(seen, expected) in classes.values() {
        let trust = 1.0 / (1.0 + expected);
        excess += trust * ((seen - expected) * (seen - expected) - seen);
        noise += 2.0 * (trust * expected) * (trust * expected);
        scale += trust * expected * expected;
    }
    if excess <= EVIDENCE * noise.sqrt() + SKEW {
        return;
    }
    let caution = scale / excess;
    for entry in entries {
        let (seen, expected) = classes[&class_of(entry)];
        entry.weight *= (seen + caution) / (expected + caution);
    }
}
