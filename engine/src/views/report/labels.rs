//! Players' names, made short enough for a table but kept apart.

use std::collections::HashMap;

use itertools::Itertools;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::words::printable;

/// A longer name loses its middle.
const USUAL_WIDTH: usize = 24;
/// Two names this wide still leave room for a figure.
const MOST_WIDTH: usize = 38;
/// How much is shown before the place at which a name first differs from the others.
const LEAD_IN: usize = 8;

/// Each name's label, in the first style that tells them all apart. The last resort is the whole name.
pub(super) fn labels<'a>(names: impl Iterator<Item = &'a str>) -> HashMap<&'a str, String> {
    let names: Vec<_> = names.unique().sorted().collect();
    let at_width = |width| names.iter().map(|name| narrowed(&printable(name), width)).collect::<Vec<_>>();
    let differences = (0..names.len()).map(|index| from_difference(&names, index)).collect();
    let styles = [at_width(USUAL_WIDTH), at_width(MOST_WIDTH), differences];
    let labels = styles.into_iter().find(|labels| labels.iter().all_unique()).unwrap_or_else(|| at_width(usize::MAX));
    names.into_iter().zip(labels).collect()
}

/// A name without most of the start that it shares with its neighbours in sorted order.
fn from_difference(names: &[&str], index: usize) -> String {
    let name = names[index];
    let shared = |other: &&str| name.chars().zip(other.chars()).take_while(|(ours, theirs)| ours == theirs).count();
    let neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| names.get(other));
    let skipped = neighbours.map(shared).max().unwrap_or(0).saturating_sub(LEAD_IN);
    let rest: String = ['…'].into_iter().chain(name.chars().skip(skipped)).collect();
    let loses_start = skipped > 0 && name.width() > MOST_WIDTH;
    let shown = if loses_start { &rest } else { name };
    narrowed(&printable(shown), MOST_WIDTH)
}

/// The name, without its middle if it is wider than `width`.
pub(super) fn narrowed(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.into();
    }
    let start = fitting(name.chars(), width / 2);
    let end = fitting(name.chars().rev(), width / 2 - 1);
    start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
}

/// As many of the first characters as fit in so many columns.
fn fitting(characters: impl Iterator<Item = char>, columns: usize) -> Vec<char> {
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used <= columns
    };
    characters.take_while(fits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels_of<const N: usize>(names: [&str; N]) -> [String; N] {
        let labels = labels(names.into_iter());
        names.map(|name| labels[name].clone())
    }

    #[test]
    fn a_long_name_loses_its_middle_unless_that_is_where_it_differs() {
        let [three, one] = ["density,shortest=3,lattice=0.05", "density,shortest=1,lattice=0.05"];
        assert_eq!(labels_of([three, "random"]), ["density,shor…attice=0.05", "random"]);
        assert_eq!(labels_of([three, one, three]), [three, one, three]);
        let [old, new] = ["old", "new"].map(|age| format!("{}/{age}/target/release/libmine.so", "x".repeat(30)));
        let expected = ["…xxxxxxx/old/target/release/libmine.so", "…xxxxxxx/new/target/release/libmine.so"];
        assert_eq!(labels_of([&old, &new]), expected);
        let [a, b, c, d] = [(1, 1), (1, 2), (2, 1), (2, 2)].map(|(x, y)| format!("{0}{x}{0}{y}{0}", "-".repeat(30)));
        assert_eq!(labels_of([&a, &b, &c, &d]), [a, b, c, d]);
    }
}
