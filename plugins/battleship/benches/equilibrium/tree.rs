//! Every position that a hunter can reach on a small sea, and its best play against any mix of layouts.

use std::collections::{BTreeMap, HashMap};

use ringside_sdk::battleship::{Cell, Layout, Rules, Sea};

/// A position is the layouts that are still possible, and the cells that were hit, with a bit for each.
type Position = (Vec<u16>, u32);

enum Node {
    /// No shot can miss any more, whichever of these layouts is the true one.
    Solved(Vec<u16>),
    /// For each shot worth firing: whether each of its answers is a miss, and the node that it leads to.
    Open(Vec<Vec<(bool, usize)>>),
}

/// Each node comes after all those that it leads to, so the start is last.
pub struct Tree {
    nodes: Vec<Node>,
    layouts: usize,
    ship_cells: usize,
}

impl Tree {
    /// The sea may have at most 32 cells.
    pub fn new(layouts: &[Layout]) -> Self {
        let rules = layouts[0].rules();
        let ship_cells = rules.ships().map(|ship| rules.length(ship)).sum();
        let mut tree = Self { nodes: Vec::new(), layouts: layouts.len(), ship_cells };
        let start = ((0..layouts.len() as u16).collect(), 0);
        tree.add(layouts, &Sea::new(*rules), start, &mut HashMap::new());
        tree
    }

    fn add(&mut self, all: &[Layout], sea: &Sea, position: Position, known: &mut HashMap<Position, usize>) -> usize {
        if let Some(&node) = known.get(&position) {
            return node;
        }
        let (possible, hits) = &position;
        let hits_of =
            |cell: Cell| possible.iter().filter(|&&one| all[usize::from(one)].ship_at(cell).is_some()).count();
        let cells: Vec<_> = sea.unknown_cells().filter(|&cell| hits_of(cell) > 0).collect();
        let node = if cells.iter().all(|&cell| hits_of(cell) == possible.len()) {
            Node::Solved(possible.clone())
        } else {
            let mut shots = Vec::new();
            for cell in cells {
                let mut by_answer = BTreeMap::<u32, Vec<_>>::new();
                for &one in possible {
                    by_answer.entry(all[usize::from(one)].answer(sea, cell).into()).or_default().push(one);
                }
                let follow = |(answer, possible): (u32, Vec<u16>)| {
                    let is_miss = all[usize::from(possible[0])].ship_at(cell).is_none();
                    let mut sea = sea.clone();
                    sea.record(answer.into());
                    let hits = hits | u32::from(!is_miss) << cell.0;
                    (is_miss, self.add(all, &sea, (possible, hits), known))
                };
                shots.push(by_answer.into_iter().map(follow).collect());
            }
            Node::Open(shots)
        };
        self.nodes.push(node);
        known.insert(position, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    /// The shots in each layout of a hunter that needs the fewest when layouts come with these chances.
    pub fn best_reply(&self, chances: &[f64]) -> Vec<f64> {
        let mut chance = vec![0.0; self.nodes.len()];
        let mut misses = vec![0.0; self.nodes.len()];
        let mut best_shot = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            match node {
                Node::Solved(layouts) => chance[index] = layouts.iter().map(|&one| chances[usize::from(one)]).sum(),
                Node::Open(shots) => {
                    let cost = |&(is_miss, next): &(bool, usize)| misses[next] + f64::from(is_miss) * chance[next];
                    let costs = shots.iter().map(|answers| answers.iter().map(cost).sum::<f64>()).enumerate();
                    (best_shot[index], misses[index]) = costs.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
                    chance[index] = shots[0].iter().map(|&(_, next)| chance[next]).sum();
                }
            }
        }
        let mut fired = vec![0.0; self.layouts];
        let mut waiting = vec![(self.nodes.len() - 1, self.ship_cells as f64)];
        while let Some((index, so_far)) = waiting.pop() {
            match &self.nodes[index] {
                Node::Solved(layouts) => layouts.iter().for_each(|&one| fired[usize::from(one)] = so_far),
                Node::Open(shots) => {
                    for &(is_miss, next) in &shots[best_shot[index]] {
                        waiting.push((next, so_far + f64::from(is_miss)));
                    }
                }
            }
        }
        fired
    }
}

/// The mean of the shots in each layout, when layouts come with these chances.
pub fn mean(chances: &[f64], shots: &[f64]) -> f64 {
    chances.iter().zip(shots).map(|(chance, shots)| chance * shots).sum()
}

pub fn every_layout(rules: Rules) -> Vec<Layout> {
    let mut combinations = vec![Vec::new()];
    for length in rules.ships().map(|ship| rules.length(ship)) {
        let longer = |start: Vec<_>| rules.placements(length).map(move |last| [&start[..], &[last]].concat());
        combinations = combinations.into_iter().flat_map(longer).collect();
    }
    combinations.into_iter().filter_map(|placements| Layout::new(rules, placements)).collect()
}
