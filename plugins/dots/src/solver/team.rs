//! Threads that test one goal together. Each runs the whole search, and they keep out of each other's way.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

use super::bounds::Bounds;
use super::canonical::CanonicalKey;
use super::position::{Outline, Position};
use super::search::Search;
use super::shared_table::SharedTable;
use super::table::TranspositionTable;
use super::workspace::Workspace;

/// A thread checks whether it has to stop after so many nodes.
const NODES_BETWEEN_CHECKS: u64 = 4096;
/// Most questions are answered within so many nodes, which is too soon for more threads to pay.
const NODES_ALONE: u64 = 4 * NODES_BETWEEN_CHECKS;
/// The shared table costs a canonical key and a wait for memory, which only a large position repays.
const LEAST_CHAINS_TO_SHARE: u32 = 12;
const LEAST_GIFTS_TO_DIVIDE: u32 = 20;
/// The threads' own tables get one part in so many of the memory.
const OWN_TABLES_PART: usize = 8;
/// An own table holds small positions too, and so has this many slots for each of the shared table's.
const OWN_SLOTS_A_SHARED_ONE: usize = 2;
const BUSY_SLOTS: usize = 1 << 12;

/// A function that is told how many nodes a solver has searched in its life, and says whether to give up.
pub type MustStop<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// A thread's own table. It has every position that the thread has searched lately, and checks the whole hash.
type OwnTable = TranspositionTable<Bounds, u64>;

pub(crate) struct Team {
    threads: usize,
    own_tables: Vec<OwnTable>,
    most_own_slots: usize,
    shared: Shared,
}

struct Shared {
    table: SharedTable,
    /// The hashes of the positions that threads are searching.
    busy: Vec<AtomicU64>,
    nodes: AtomicU64,
    /// How many positions have been added to the table.
    stored: AtomicU64,
    is_answered: AtomicBool,
}

impl Shared {
    fn is_table_full(&self) -> bool {
        self.table.room().is_some_and(|room| self.stored.load(Relaxed) > room)
    }
}

impl Team {
    pub(crate) fn new(threads: usize, most_bytes: usize) -> Self {
        let threads = threads.max(1);
        let own_bytes = most_bytes / OWN_TABLES_PART;
        // A table's size is rounded up to a power of two.
        let most_own_slots = own_bytes / threads / size_of::<(u64, Bounds)>() / 2;
        let shared = Shared {
            table: SharedTable::new(most_bytes - own_bytes),
            busy: (0..BUSY_SLOTS).map(|_| AtomicU64::default()).collect(),
            nodes: AtomicU64::default(),
            stored: AtomicU64::default(),
            is_answered: AtomicBool::default(),
        };
        Self { threads, own_tables: (0..threads).map(|_| OwnTable::default()).collect(), most_own_slots, shared }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    /// Counts work that is done outside the search.
    pub(crate) fn spend(&self, nodes: u64) {
        self.shared.nodes.fetch_add(nodes, Relaxed);
    }

    /// What the shared table knows of a position.
    pub(crate) fn recall(&self, position: &Position) -> Option<Bounds> {
        self.shared.table.get(CanonicalKey::of(position))
    }

    /// Answers as [`Search::bound`] does. A search that is interrupted to start threads or to grow the table begins
    /// again, and soon catches up by what the tables hold.
    pub(crate) fn bound(&mut self, position: &Position, goal: i32, must_stop: MustStop) -> Option<i32> {
        let alone_until = self.nodes() + NODES_ALONE;
        loop {
            if must_stop(self.nodes()) {
                return None;
            }
            if self.shared.is_table_full() {
                self.shared.table.grow();
            }
            let bound = if self.threads > 1 && self.nodes() < alone_until {
                self.attempt(1, position, goal, &|nodes| nodes >= alone_until)
            } else {
                self.attempt(self.threads, position, goal, must_stop)
            };
            if bound.is_some() {
                return bound;
            }
        }
    }

    fn attempt(&mut self, threads: usize, position: &Position, goal: i32, must_stop: MustStop) -> Option<i32> {
        let own_slots = (OWN_SLOTS_A_SHARED_ONE * self.shared.table.slots()).min(self.most_own_slots);
        let shared = &self.shared;
        shared.is_answered.store(false, Relaxed);
        let work = |own_table: &mut OwnTable| {
            own_table.grow_to(own_slots);
            let workspace =
                TeamThread { own_table, shared, must_stop, is_one_of_several: threads > 1, nodes: 0, stored: 0 };
            let mut search = Search::new(workspace);
            let bound = search.bound(position, goal);
            search.workspace.report();
            shared.is_answered.fetch_or(bound.is_some(), Relaxed);
            bound
        };
        let (first, others) = self.own_tables[..threads].split_first_mut()?;
        thread::scope(|scope| {
            // A thread that cannot be started leaves its share to the others.
            let start = |table| thread::Builder::new().spawn_scoped(scope, move || work(table));
            let others: Vec<_> = others.iter_mut().flat_map(start).collect();
            let bound = work(first);
            let finish = |other: thread::ScopedJoinHandle<_>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            others.into_iter().map(finish).fold(bound, Option::or)
        })
    }
}

/// One thread's part in an attempt.
struct TeamThread<'a> {
    own_table: &'a mut OwnTable,
    shared: &'a Shared,
    must_stop: MustStop<'a>,
    is_one_of_several: bool,
    /// These counts have not been added to the team's yet.
    nodes: u64,
    stored: u64,
}

impl TeamThread<'_> {
    /// Adds its counts to the team's, and returns the team's nodes.
    fn report(&mut self) -> u64 {
        self.shared.stored.fetch_add(std::mem::take(&mut self.stored), Relaxed);
        let nodes = std::mem::take(&mut self.nodes);
        self.shared.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    fn busy_slot(&self, hash: u64) -> &AtomicU64 {
        &self.shared.busy[hash as usize % BUSY_SLOTS]
    }
}

impl Workspace for TeamThread<'_> {
    #[inline]
    fn spend(&mut self) {
        self.nodes += 1;
    }

    #[inline]
    fn check(&mut self) -> Option<()> {
        if self.nodes < NODES_BETWEEN_CHECKS {
            return Some(());
        }
        let nodes = self.report();
        let is_over = self.shared.is_answered.load(Relaxed) || (self.must_stop)(nodes);
        (!is_over && !self.shared.is_table_full()).then_some(())
    }

    #[inline]
    fn get(&self, hash: u64) -> Option<Bounds> {
        self.own_table.get(hash)
    }

    #[inline]
    fn set(&mut self, hash: u64, bounds: Bounds) {
        self.own_table.set(hash, bounds);
    }

    #[inline]
    fn prepare(&self, positions: &[Outline]) {
        self.own_table.fetch(positions.iter().map(|position| position.hash));
    }

    #[inline]
    fn shared_key(&self, position: &Position) -> Option<CanonicalKey> {
        (position.live().size() >= LEAST_CHAINS_TO_SHARE).then(|| CanonicalKey::of(position))
    }

    #[inline]
    fn get_shared(&self, key: CanonicalKey) -> Option<Bounds> {
        self.shared.table.get(key)
    }

    fn set_shared(&mut self, key: CanonicalKey, position: &Position, bounds: Bounds) {
        self.stored += u64::from(self.shared.table.set(key, position.live().size() as u8, bounds));
    }

    #[inline]
    fn divides(&self, position: &Position) -> bool {
        self.is_one_of_several && position.short().size() >= LEAST_GIFTS_TO_DIVIDE
    }

    fn is_busy(&self, hash: u64) -> bool {
        self.busy_slot(hash).load(Relaxed) == hash
    }

    fn set_busy(&self, hash: u64, is_busy: bool) {
        self.busy_slot(hash).store(if is_busy { hash } else { 0 }, Relaxed);
    }
}
