//! The shots that the best hider draws from the best hunter.

use std::collections::BTreeMap;

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use ringside_sdk::Result;
use ringside_sdk::battleship::{Cell, Layout};

use crate::tree::{Tree, mean};

pub const TOLERANCE: f64 = 1e-6;

/// The layouts in sets, each of which the mirrors of the sea take into itself.
fn mirror_sets(layouts: &[Layout]) -> Vec<Vec<usize>> {
    let rules = layouts[0].rules();
    let mirrored = |layout: &Layout, mirrors: usize| {
        let ship_at = |cell: usize| {
            let mut row = cell / rules.cols();
            let mut col = cell % rules.cols();
            if mirrors & 1 != 0 {
                row = rules.rows() - 1 - row;
            }
            if mirrors & 2 != 0 {
                col = rules.cols() - 1 - col;
            }
            if mirrors & 4 != 0 && rules.rows() == rules.cols() {
                (row, col) = (col, row);
            }
            layout.ship_at(Cell((row * rules.cols() + col) as u16))
        };
        (0..rules.cell_count()).map(ship_at).collect::<Vec<_>>()
    };
    let mut sets = BTreeMap::<_, Vec<_>>::new();
    for (index, layout) in layouts.iter().enumerate() {
        let least_image = (0..8).map(|mirrors| mirrored(layout, mirrors)).min();
        sets.entry(least_image).or_default().push(index);
    }
    sets.into_values().collect()
}

/// A linear program finds the best hider against the hunters so far, which bounds the value from above. The best reply
/// to that hider bounds it from below, and joins the hunters, until the two bounds meet. Some best hider treats mirror
/// images alike, so the program needs only one chance for each set of them.
pub fn value(tree: &Tree, layouts: &[Layout]) -> Result<f64> {
    let sets = mirror_sets(layouts);
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let value = problem.add_var(1.0, (0.0, layouts[0].rules().cell_count() as f64));
    let shares: Vec<_> = sets.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    let mut chances = vec![0.0; layouts.len()];
    loop {
        let hider = problem.solve()?.into_solution().map_err(|_| "the linear program was cut short")?;
        for (set, &share) in sets.iter().zip(&shares) {
            set.iter().for_each(|&layout| chances[layout] = hider.var_value(share).max(0.0) / set.len() as f64);
        }
        let shots = tree.best_reply(&chances);
        if mean(&chances, &shots) > hider.objective() - TOLERANCE {
            return Ok(hider.objective());
        }
        let set_means = sets.iter().map(|set| set.iter().map(|&layout| shots[layout]).sum::<f64>() / set.len() as f64);
        problem.add_constraint(shares.iter().copied().zip(set_means).chain([(value, -1.0)]), ComparisonOp::Ge, 0.0);
    }
}
