//! Finds the weights under which the practice boards are likeliest.
//!
//! A layout's weight is the product of its ships' berths' weights and of a factor for each pair that touches. The fit
//! takes each ship of each board in turn, and compares where it lies with where it could have lain beside the others
//! (pseudo-likelihood), so it never has to count whole layouts.

use std::collections::BTreeMap;

use ringside_sdk::battleship::{Layout, Placement, Rules, Ship};

use super::contact::{Contact, Halo, Touching};

const ROUNDS: usize = 8;
/// Cells to look at in one round. The boards past that only add to the counts of where ships lay.
const ROUND_WORK: usize = 25_000_000;
/// The least weight, beside an average of 1, so that a fleet which breaks the habit is still found.
const LEAST_WEIGHT: f64 = 1e-4;
/// How many standard deviations from chance a habit must be before it is believed.
const EVIDENCE: f64 = 3.0;
/// A sum of squares has a longer tail than a normal curve. This is Cornish and Fisher's correction for its skew.
const SKEW: f64 = 2.0 / 3.0 * (EVIDENCE * EVIDENCE - 1.0);

/// One placement of one ship.
pub(super) struct Site {
    pub ship: Ship,
    pub placement: Placement,
    pub weight: f64,
    /// How many boards have the ship here.
    seen: f64,
    /// How many would, for each unit of weight.
    exposure: f64,
}

/// Corner contacts and side contacts, each counted from both ships.
type Contacts = [f64; 2];

/// Sorts sites into classes, some of which a source may favour.
type Habit<'a> = &'a dyn Fn(&Site) -> [usize; 3];

pub(super) fn fit(rules: &Rules, layouts: &[Layout]) -> (Vec<Site>, Touching) {
    let mut sites = count_sites(rules, layouts);
    let work: usize = sites.iter().map(|site| usize::from(site.placement.length) * rules.ships().len()).sum();
    let sample: Vec<_> = layouts.iter().step_by((layouts.len() * work).div_ceil(ROUND_WORK).max(1)).collect();
    let mut touching = Touching::INDIFFERENT;
    for _ in 0..ROUNDS {
        let mut seen = [0.0; 2];
        let mut expected = [0.0; 2];
        sites.iter_mut().for_each(|site| site.exposure = 0.0);
        for layout in &sample {
            expose(layout, &mut sites, touching, &mut seen, &mut expected);
        }
        reweigh(rules, &mut sites);
        for (kind, factor) in [&mut touching.corner, &mut touching.side].into_iter().enumerate() {
            let is_beyond_chance = (seen[kind] - expected[kind]).abs() > EVIDENCE * (2.0 * expected[kind] + 1.0).sqrt();
            if *factor != 1.0 || is_beyond_chance {
                // A ship can touch several others, so a whole step upwards would overshoot.
                let ratio = (seen[kind] + 1.0) / (expected[kind] + 1.0);
                *factor = (f64::from(*factor) * ratio.min(ratio.sqrt())).clamp(LEAST_WEIGHT, 30.0) as f32;
            }
        }
    }
    (sites, touching)
}

fn count_sites(rules: &Rules, layouts: &[Layout]) -> Vec<Site> {
    let mut sites = Vec::new();
    for ship in rules.ships() {
        let mut seen = BTreeMap::new();
        for placement in layouts.iter().map(|layout| layout.placement(ship)) {
            *seen.entry((placement.first, placement.step)).or_insert(0.0) += 1.0;
        }
        sites.extend(rules.placements(rules.length(ship)).map(|placement| {
            let seen = seen.get(&(placement.first, placement.step)).copied().unwrap_or(0.0);
            Site { ship, placement, weight: 1.0, seen, exposure: 0.0 }
        }));
    }
    sites
}

/// Adds what one board shows: its contacts, and for each ship the places and contacts that were open to it.
fn expose(layout: &Layout, sites: &mut [Site], touching: Touching, seen: &mut Contacts, expected: &mut Contacts) {
    let rules = layout.rules();
    let halos: Vec<_> = rules.ships().map(|ship| Halo::around(rules, layout.placement(ship).cells())).collect();
    for sites in sites.chunk_by_mut(|a, b| a.ship == b.ship) {
        let ship = sites[0].ship;
        let meet = |placement| {
            let others = halos.iter().enumerate().filter(|&(other, _)| other != ship.index());
            let mut factor = 1.0;
            let mut contacts = [0.0; 2];
            for contact in others.map(|(_, halo)| halo.contact(placement)) {
                factor *= f64::from(touching.factor(contact));
                contacts[0] += f64::from(contact == Contact::Corner);
                contacts[1] += f64::from(contact == Contact::Side);
            }
            (factor, contacts)
        };
        let meetings: Vec<(f64, Contacts)> = sites.iter().map(|site| meet(site.placement)).collect();
        let total: f64 = sites.iter().zip(&meetings).map(|(site, (factor, _))| site.weight * factor).sum();
        for (site, (factor, contacts)) in sites.iter_mut().zip(meetings) {
            site.exposure += factor / total;
            (0..2).for_each(|kind| expected[kind] += contacts[kind] * site.weight * factor / total);
        }
        seen.iter_mut().zip(meet(layout.placement(ship)).1).for_each(|(seen, contacts)| *seen += contacts);
    }
}

/// Builds the weights afresh from broad habits down to single placements, so that few boards still teach something.
fn reweigh(rules: &Rules, sites: &mut [Site]) {
    let rows = rules.rows();
    let cols = rules.cols();
    let ends = |site: &Site| {
        let Placement { first, step, length } = site.placement;
        [first.index(), first.index() + usize::from(step) * usize::from(length - 1)]
            .map(|cell| (cell / cols, cell % cols))
    };
    let depths = |site: &Site| ends(site).map(|(row, col)| row.min(col).min(rows - 1 - row).min(cols - 1 - col));
    let outer = |site: &Site| depths(site)[0].min(depths(site)[1]);
    let inner = |site: &Site| depths(site)[0].max(depths(site)[1]);
    // Twice the row and the column of the ship's middle.
    let middle = |site: &Site| (ends(site)[0].0 + ends(site)[1].0, ends(site)[0].1 + ends(site)[1].1);
    let step = |site: &Site| usize::from(site.placement.step);
    let first = |site: &Site| site.placement.first.index();
    let habits: [Habit; _] = [
        &|site| [step(site), 0, 0],
        &|site| [outer(site), 0, 0],
        &|site| [outer(site), inner(site), 0],
        &|site| [step(site), 0, 0],
        &|site| [middle(site).0, 0, 0],
        &|site| [middle(site).1, 0, 0],
        &|site| [site.ship.index(), step(site), 0],
        &|site| [site.ship.index(), outer(site), 0],
        &|site| [middle(site).0 / 4, middle(site).1 / 4, 0],
        &|site| [site.ship.index(), middle(site).0 / 4, middle(site).1 / 4],
        &|site| [step(site), first(site), 0],
        &|site| [site.ship.index(), step(site), first(site)],
    ];
    sites.iter_mut().for_each(|site| site.weight = 1.0);
    for class_of in habits {
        match_totals(sites);
        learn_habit(sites, class_of);
    }
    for sites in sites.chunk_by_mut(|a, b| a.ship == b.ship) {
        let mean = sites.iter().map(|site| site.weight).sum::<f64>() / sites.len() as f64;
        sites.iter_mut().for_each(|site| site.weight = (site.weight / mean).max(LEAST_WEIGHT));
    }
}

/// Scales each ship's exposures so that it is expected as often as it was seen.
fn match_totals(sites: &mut [Site]) {
    for sites in sites.chunk_by_mut(|a, b| a.ship == b.ship) {
        let seen: f64 = sites.iter().map(|site| site.seen).sum();
        let expected: f64 = sites.iter().map(|site| site.weight * site.exposure).sum();
        sites.iter_mut().for_each(|site| site.exposure *= seen / expected);
    }
}

/// Moves each class of sites towards how often it was seen, as far as the classes differ by more than chance.
fn learn_habit(sites: &mut [Site], class_of: Habit) {
    let mut classes = BTreeMap::<_, (f64, f64)>::new();
    for site in &*sites {
        let (seen, expected) = classes.entry(class_of(site)).or_default();
        *seen += site.seen;
        *expected += site.weight * site.exposure;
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
    for site in sites {
        let (seen, expected) = classes[&class_of(site)];
        site.weight *= (seen + caution) / (expected + caution);
    }
}
