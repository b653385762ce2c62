//! The whole board as chains between junctions, kept up to date line by line.
//!
//! A *junction* is a square with three or four free sides. Every free line lies in one *chain*, which runs from a
//! junction or the outside to another, through any number of squares with two free sides: a safe line is a chain of
//! length 0. Squares on offer are left out, as if they had been taken already, so any line removes one whole chain.

use ringside_sdk::dots::{Grid, Line};

/// The length from which a chain can be declined however it is opened.
pub(crate) const LONG: u16 = 3;

/// One side of a line: the way into a square, or to the outside. A chain is named by the port at either of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Port(pub(crate) u16);

impl Port {
    pub(crate) fn both(line: Line) -> [Self; 2] {
        [Self(2 * line.0), Self(2 * line.0 + 1)]
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn line(self) -> Line {
        Line(self.0 / 2)
    }

    fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A square's number plus one, or [`Node::OUTSIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node(pub(crate) u16);

impl Node {
    pub(crate) const OUTSIDE: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// Where a port lies in its chain. It is `Gone` once the chain has been given away.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PortState {
    End,
    Inner,
    Gone,
}

/// What the graph knows of one port.
#[derive(Clone, Copy)]
struct PortEntry {
    node: Node,
    state: PortState,
    /// For an end, the chain's other end. A loop has one end, which is its own far end.
    far: Port,
    length: u16,
}

/// What the graph knows of one node.
#[derive(Clone, Copy)]
struct NodeEntry {
    /// Only the first `degree` of these ports belong to free lines.
    ports: [Port; 4],
    degree: u8,
    chain_counts: ChainCounts,
}

/// Counts of a junction's chains.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChainCounts {
    /// How many of the chains have length 0.
    pub(crate) safe: u8,
    /// How many of the chains lead outside.
    pub(crate) exits: u8,
}

/// Running totals over the graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Totals {
    pub(crate) squares: usize,
    pub(crate) junctions: usize,
    /// How many chains have length 0, 1, 2 and more. Loops are not counted here.
    pub(crate) chains: [usize; 4],
    pub(crate) loops: usize,
}

impl Totals {
    pub(crate) fn short_chains(&self) -> usize {
        self.chains[..LONG.into()].iter().sum()
    }

    pub(crate) fn chains_and_loops(&self) -> usize {
        self.chains.iter().sum::<usize>() + self.loops
    }

    fn of_length(&mut self, length: u16) -> &mut usize {
        &mut self.chains[usize::from(length.min(LONG))]
    }
}

#[derive(Clone)]
pub(crate) struct ChainGraph {
    ports: Vec<PortEntry>,
    nodes: Vec<NodeEntry>,
    totals: Totals,
    /// The ends of the chains that were made or removed since the owner last cleared this list.
    pub(crate) changed: Vec<Port>,
}

impl ChainGraph {
    pub(crate) fn new(grid: Grid) -> Self {
        let entry =
            |port: Port| PortEntry { node: Node::OUTSIDE, state: PortState::End, far: port.opposite(), length: 0 };
        let mut port_entries: Vec<PortEntry> = (0..2 * grid.line_count() as u16).map(Port).map(entry).collect();
        let mut nodes = Vec::with_capacity(grid.square_count() + 1);
        nodes.push(NodeEntry { ports: [Port(0); 4], degree: 0, chain_counts: ChainCounts::default() });
        for square in grid.squares() {
            let [top, bottom, left, right] = grid.sides(square).map(Port::both);
            let ports = [top[1], bottom[0], left[1], right[0]];
            ports.iter().for_each(|port| port_entries[port.index()].node = Node(square.0 + 1));
            let exits = ports.iter().filter(|port| grid.beside(port.line()).contains(&None)).count() as u8;
            nodes.push(NodeEntry { ports, degree: 4, chain_counts: ChainCounts { safe: 4, exits } });
        }
        let squares = grid.square_count();
        let totals = Totals { squares, junctions: squares, chains: [grid.line_count(), 0, 0, 0], loops: 0 };
        Self { ports: port_entries, nodes, totals, changed: Vec::new() }
    }

    pub(crate) fn totals(&self) -> &Totals {
        &self.totals
    }

    pub(crate) fn port_count(&self) -> usize {
        self.ports.len()
    }

    /// Whether a chain ends at this port.
    pub(crate) fn is_end(&self, port: Port) -> bool {
        self.ports[port.index()].state == PortState::End
    }

    pub(crate) fn far(&self, end: Port) -> Port {
        self.ports[end.index()].far
    }

    /// The lesser of a chain's two ends, which names the chain in lists and tables.
    pub(crate) fn name(&self, end: Port) -> Port {
        end.min(self.far(end))
    }

    /// Every chain, by the port that names it.
    pub(crate) fn chains(&self) -> impl Iterator<Item = Port> {
        (0..self.ports.len() as u16).map(Port).filter(|&port| self.is_end(port) && self.name(port) == port)
    }

    pub(crate) fn length(&self, end: Port) -> u16 {
        self.ports[end.index()].length
    }

    pub(crate) fn is_loop(&self, end: Port) -> bool {
        self.far(end) == end
    }

    pub(crate) fn node(&self, port: Port) -> Node {
        self.ports[port.index()].node
    }

    /// The ends of the chains that meet at a node. There are none unless it is a junction.
    pub(crate) fn ends_at(&self, node: Node) -> &[Port] {
        let entry = &self.nodes[node.index()];
        &entry.ports[..if entry.degree > 2 { entry.degree.into() } else { 0 }]
    }

    /// The ends of the other chains at this end's junction. If it has only three, the last port given means nothing.
    pub(crate) fn others(&self, end: Port) -> [Port; 3] {
        let [first, second, third, fourth] = self.nodes[self.node(end).index()].ports;
        let skip = |is_past: bool, port, next| std::hint::select_unpredictable(is_past, next, port);
        [
            skip(end == first, first, second),
            skip((end == first) | (end == second), second, third),
            skip(end != fourth, third, fourth),
        ]
    }

    pub(crate) fn degree(&self, node: Node) -> usize {
        self.nodes[node.index()].degree.into()
    }

    pub(crate) fn chain_counts(&self, junction: Node) -> ChainCounts {
        self.nodes[junction.index()].chain_counts
    }

    /// The line with which to open a chain. In a chain of two it is the middle one, which cannot be declined.
    pub(crate) fn opening(&self, end: Port) -> Line {
        match self.length(end) {
            2 => self.pass_through(end.opposite()).unwrap_or(end).line(),
            _ => end.line(),
        }
    }

    pub(crate) fn draw(&mut self, line: Line) {
        let [one, other] = Port::both(line);
        if self.ports[one.index()].state == PortState::Gone {
            return;
        }
        let Some(first) = self.erase_onwards(one) else {
            self.totals.loops -= 1;
            return;
        };
        let ends = [first, self.erase_onwards(other).unwrap_or(other)];
        *self.totals.of_length(self.length(first)) -= 1;
        let nodes = ends.map(|end| self.detach(end));
        self.update_junction(nodes[0]);
        if nodes[1] != nodes[0] {
            self.update_junction(nodes[1]);
        }
    }

    /// The other free port of the square that `port` leads into, if that square lies within a chain.
    fn pass_through(&self, port: Port) -> Option<Port> {
        let entry = &self.nodes[self.node(port).index()];
        (entry.degree == 2).then(|| entry.ports[usize::from(entry.ports[0] == port)])
    }

    /// Removes a chain from `start` onwards, and returns the end reached. A loop has none.
    fn erase_onwards(&mut self, start: Port) -> Option<Port> {
        let mut port = start;
        loop {
            self.erase(port);
            let Some(exit) = self.pass_through(port) else { return Some(port) };
            self.erase(exit);
            self.totals.squares -= 1;
            port = exit.opposite();
            if port == start {
                return None;
            }
        }
    }

    fn erase(&mut self, port: Port) {
        if self.is_end(port) {
            self.changed.push(port);
        }
        self.ports[port.index()].state = PortState::Gone;
    }

    fn detach(&mut self, end: Port) -> Node {
        let node = self.node(end);
        let entry = &mut self.nodes[node.index()];
        if let Some(place) = entry.ports[..entry.degree.into()].iter().position(|&port| port == end) {
            entry.degree -= 1;
            entry.ports[place] = entry.ports[usize::from(entry.degree)];
        }
        node
    }

    /// Updates a junction that has lost a chain, and that may no longer be a junction.
    fn update_junction(&mut self, node: Node) {
        let NodeEntry { ports: [one, other, ..], degree, .. } = self.nodes[node.index()];
        match degree {
            // Both ends of the chain were here, so this square and its last chain are on offer too.
            1 => {
                self.totals.junctions -= 1;
                self.totals.squares -= 1;
                self.draw(one.line());
            }
            2 => self.join(one, other),
            _ => self.recount(node),
        }
    }

    fn join(&mut self, one: Port, other: Port) {
        self.totals.junctions -= 1;
        *self.totals.of_length(self.length(one)) -= 1;
        self.ports[one.index()].state = PortState::Inner;
        self.ports[other.index()].state = PortState::Inner;
        let mut ends = [one, one];
        let mut length = self.length(one) + 1;
        if self.far(one) == other {
            self.totals.loops += 1;
        } else {
            ends = [self.far(one), self.far(other)];
            length += self.length(other);
            *self.totals.of_length(self.length(other)) -= 1;
            *self.totals.of_length(length) += 1;
        }
        for (end, far) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            self.ports[end.index()] = PortEntry { node: self.node(end), state: PortState::End, far, length };
        }
        ends.into_iter().for_each(|end| self.recount(self.node(end)));
        self.changed.extend([one, other, ends[0], ends[1]]);
    }

    fn recount(&mut self, node: Node) {
        let mut chain_counts = ChainCounts::default();
        for &end in self.ends_at(node) {
            chain_counts.safe += u8::from(self.length(end) == 0);
            chain_counts.exits += u8::from(self.node(self.far(end)) == Node::OUTSIDE);
        }
        self.nodes[node.index()].chain_counts = chain_counts;
    }
}
