//! The whole board as chains between junctions, kept up to date line by line.
//!
//! A *junction* is a square with three or four free sides. Every free line lies in one *chain*, which runs from a
//! junction or the outside to another, through any number of squares with two free sides: a safe line is a chain of
//! length 0. Squares on offer are left out, as if they had been taken already, so any line removes one whole chain.

use ringside_sdk::dots::{Grid, Line};

/// The length from which a chain can be declined however it is opened.
pub(super) const LONG: u16 = 3;

/// One side of a line: the way into a square, or to the outside. A chain is named by the port at either of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Port(pub(super) u16);

impl Port {
    pub(super) fn both(line: Line) -> [Self; 2] {
        [Self(2 * line.0), Self(2 * line.0 + 1)]
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    pub(super) fn line(self) -> Line {
        Line(self.0 / 2)
    }

    fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A square's number plus one, or [`Node::OUTSIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node(pub(super) u16);

impl Node {
    pub(super) const OUTSIDE: Self = Self(0);

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    End,
    Inner,
    Gone,
}

#[derive(Clone, Copy)]
struct Link {
    node: Node,
    role: Role,
    /// For an end, the chain's other end. A loop has one end, which is its own far end.
    far: Port,
    length: u16,
}

#[derive(Clone, Copy)]
struct Hub {
    /// The first `degree` are free.
    ports: [Port; 4],
    degree: u8,
    tally: Tally,
}

/// Counts of a junction's chains.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Those of length 0.
    pub(super) safe: u8,
    /// Those that lead outside.
    pub(super) exits: u8,
}

/// Running totals over the network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Census {
    pub(super) squares: usize,
    pub(super) junctions: usize,
    /// Chains of length 0, 1, 2 and more, loops aside.
    pub(super) chains: [usize; 4],
    pub(super) loops: usize,
}

impl Census {
    pub(super) fn short_chains(&self) -> usize {
        self.chains[..LONG.into()].iter().sum()
    }

    pub(super) fn chains_and_loops(&self) -> usize {
        self.chains.iter().sum::<usize>() + self.loops
    }

    fn of_length(&mut self, length: u16) -> &mut usize {
        &mut self.chains[usize::from(length.min(LONG))]
    }
}

#[derive(Clone)]
pub(super) struct Network {
    links: Vec<Link>,
    hubs: Vec<Hub>,
    census: Census,
    /// Ends of the chains that were made or removed since the owner last cleared this.
    pub(super) changed: Vec<Port>,
}

impl Network {
    pub(super) fn new(grid: Grid) -> Self {
        let link = |port: Port| Link { node: Node::OUTSIDE, role: Role::End, far: port.opposite(), length: 0 };
        let mut links: Vec<Link> = (0..2 * grid.line_count() as u16).map(Port).map(link).collect();
        let mut hubs = Vec::with_capacity(grid.square_count() + 1);
        hubs.push(Hub { ports: [Port(0); 4], degree: 0, tally: Tally::default() });
        for square in grid.squares() {
            let [top, bottom, left, right] = grid.sides(square).map(Port::both);
            let ports = [top[1], bottom[0], left[1], right[0]];
            ports.iter().for_each(|port| links[port.index()].node = Node(square.0 + 1));
            let exits = ports.iter().filter(|port| grid.beside(port.line()).contains(&None)).count() as u8;
            hubs.push(Hub { ports, degree: 4, tally: Tally { safe: 4, exits } });
        }
        let squares = grid.square_count();
        let census = Census { squares, junctions: squares, chains: [grid.line_count(), 0, 0, 0], loops: 0 };
        Self { links, hubs, census, changed: Vec::new() }
    }

    pub(super) fn census(&self) -> &Census {
        &self.census
    }

    pub(super) fn port_count(&self) -> usize {
        self.links.len()
    }

    /// Whether a chain ends at this port.
    pub(super) fn is_end(&self, port: Port) -> bool {
        self.links[port.index()].role == Role::End
    }

    pub(super) fn far(&self, end: Port) -> Port {
        self.links[end.index()].far
    }

    /// The lesser end: the one name of a chain for lists and tables.
    pub(super) fn name(&self, end: Port) -> Port {
        end.min(self.far(end))
    }

    pub(super) fn length(&self, end: Port) -> u16 {
        self.links[end.index()].length
    }

    pub(super) fn is_loop(&self, end: Port) -> bool {
        self.far(end) == end
    }

    pub(super) fn node(&self, port: Port) -> Node {
        self.links[port.index()].node
    }

    /// The ends of the chains that meet at a node. There are none unless it is a junction.
    pub(super) fn ends_at(&self, node: Node) -> &[Port] {
        let hub = &self.hubs[node.index()];
        &hub.ports[..if hub.degree > 2 { hub.degree.into() } else { 0 }]
    }

    /// At a junction, the ends of the chains other than this one. At a fork the last of the three means nothing.
    pub(super) fn others(&self, end: Port) -> [Port; 3] {
        let [first, second, third, fourth] = self.hubs[self.node(end).index()].ports;
        let skip = |is_past: bool, port, next| std::hint::select_unpredictable(is_past, next, port);
        [
            skip(end == first, first, second),
            skip((end == first) | (end == second), second, third),
            skip(end != fourth, third, fourth),
        ]
    }

    pub(super) fn degree(&self, node: Node) -> usize {
        self.hubs[node.index()].degree.into()
    }

    pub(super) fn tally(&self, junction: Node) -> Tally {
        self.hubs[junction.index()].tally
    }

    /// The line with which to open a chain. In a chain of two it is the middle one, which cannot be declined.
    pub(super) fn opening(&self, end: Port) -> Line {
        match self.length(end) {
            2 => self.pass_through(end.opposite()).unwrap_or(end).line(),
            _ => end.line(),
        }
    }

    pub(super) fn draw(&mut self, line: Line) {
        let [one, other] = Port::both(line);
        if self.links[one.index()].role == Role::Gone {
            return;
        }
        let Some(first) = self.erase_onwards(one) else {
            self.census.loops -= 1;
            return;
        };
        let ends = [first, self.erase_onwards(other).unwrap_or(other)];
        *self.census.of_length(self.length(first)) -= 1;
        let nodes = ends.map(|end| self.unplug(end));
        self.settle(nodes[0]);
        if nodes[1] != nodes[0] {
            self.settle(nodes[1]);
        }
    }

    /// The other free port of the square that `port` leads into, if that square lies within a chain.
    fn pass_through(&self, port: Port) -> Option<Port> {
        let hub = &self.hubs[self.node(port).index()];
        (hub.degree == 2).then(|| hub.ports[usize::from(hub.ports[0] == port)])
    }

    /// Removes a chain from `start` onwards, and returns the end reached. A loop has none.
    fn erase_onwards(&mut self, start: Port) -> Option<Port> {
        let mut port = start;
        loop {
            self.erase(port);
            let Some(exit) = self.pass_through(port) else { return Some(port) };
            self.erase(exit);
            self.census.squares -= 1;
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
        self.links[port.index()].role = Role::Gone;
    }

    fn unplug(&mut self, end: Port) -> Node {
        let node = self.node(end);
        let hub = &mut self.hubs[node.index()];
        if let Some(place) = hub.ports[..hub.degree.into()].iter().position(|&port| port == end) {
            hub.degree -= 1;
            hub.ports[place] = hub.ports[usize::from(hub.degree)];
        }
        node
    }

    /// Deals with a junction that has lost a chain.
    fn settle(&mut self, node: Node) {
        let Hub { ports: [one, other, ..], degree, .. } = self.hubs[node.index()];
        match degree {
            // Both ends of the chain were here, so this square and its last chain are on offer too.
            1 => {
                self.census.junctions -= 1;
                self.census.squares -= 1;
                self.draw(one.line());
            }
            2 => self.join(one, other),
            _ => self.recount(node),
        }
    }

    fn join(&mut self, one: Port, other: Port) {
        self.census.junctions -= 1;
        *self.census.of_length(self.length(one)) -= 1;
        self.links[one.index()].role = Role::Inner;
        self.links[other.index()].role = Role::Inner;
        let mut ends = [one, one];
        let mut length = self.length(one) + 1;
        if self.far(one) == other {
            self.census.loops += 1;
        } else {
            ends = [self.far(one), self.far(other)];
            length += self.length(other);
            *self.census.of_length(self.length(other)) -= 1;
            *self.census.of_length(length) += 1;
        }
        for (end, far) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            self.links[end.index()] = Link { node: self.node(end), role: Role::End, far, length };
        }
        ends.into_iter().for_each(|end| self.recount(self.node(end)));
        self.changed.extend([one, other, ends[0], ends[1]]);
    }

    fn recount(&mut self, node: Node) {
        let mut tally = Tally::default();
        for &end in self.ends_at(node) {
            tally.safe += u8::from(self.length(end) == 0);
            tally.exits += u8::from(self.node(self.far(end)) == Node::OUTSIDE);
        }
        self.hubs[node.index()].tally = tally;
    }
}
