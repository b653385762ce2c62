//! Where disqualifications and an early stop cut the plan short.

use std::collections::{BTreeMap, HashMap};

use roaring::RoaringBitmap;

use super::{GameId, GameSpec, Plan, PlayerId};
use crate::games::Seat;

const NEVER: GameId = GameId(u64::MAX);

/// Which games are void: those after the stop, and a player's games after the fault that disqualifies it. So are the
/// rounds whose boards a hider has forfeited, and all those of a hider that is disqualified.
///
/// Faults may be reported in any order. The answer is always the one that reading them in id order gives.
#[derive(Clone, Debug)]
pub(crate) struct Cutoffs {
    max_faults: Option<u64>,
    /// A shard cannot tell whether an opponent is out already, which would void a fault against it. But too many faults
    /// within one pairing end that pairing either way, so a shard counts each pairing apart.
    by_pairing: bool,
    faults: BTreeMap<GameId, Seat>,
    /// How many faults have been reported, even in games that are void.
    reported: HashMap<FaultScope, u64>,
    /// The first id at which a player is out.
    out_from: BTreeMap<FaultScope, GameId>,
    stop: GameId,
    void_rounds: RoaringBitmap,
    /// The first game of the first of those rounds.
    first_in_void_round: GameId,
}

/// Whose faults are counted together: all of a player's, or in a shard only those within one pairing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct FaultScope {
    player: PlayerId,
    pairing: Option<usize>,
}

impl Cutoffs {
    pub fn new(max_faults: Option<u64>, is_shard: bool) -> Self {
        Self {
            max_faults,
            by_pairing: is_shard,
            faults: BTreeMap::new(),
            reported: HashMap::new(),
            out_from: BTreeMap::new(),
            stop: NEVER,
            void_rounds: RoaringBitmap::new(),
            first_in_void_round: NEVER,
        }
    }

    pub fn add_faults(&mut self, plan: &Plan, faults: impl IntoIterator<Item = (GameId, Seat)>) {
        let Some(max_faults) = self.max_faults else { return };
        let mut may_disqualify = false;
        for (id, seat) in faults {
            let spec = plan.spec(id);
            self.faults.insert(id, seat);
            let scope = self.scope(plan.player(&spec, seat), spec.pairing);
            let reported = self.reported.entry(scope).or_default();
            *reported += 1;
            may_disqualify |= *reported > max_faults;
        }
        if may_disqualify {
            self.recount(plan);
        }
    }

    /// Voids `stop` and every later game.
    pub fn stop_at(&mut self, plan: &Plan, stop: GameId) {
        self.stop = stop;
        self.recount(plan);
    }

    /// Voids every game of these rounds, in a solo game with one size.
    pub fn void_rounds(&mut self, plan: &Plan, rounds: impl Iterator<Item = u64>) {
        self.void_rounds.extend(rounds.map(|round| round as u32));
        self.first_in_void_round = self.void_rounds.min().map_or(NEVER, |round| plan.nth(0, round.into()).id);
        self.recount(plan);
    }

    pub(super) fn void_rounds_before(&self, end: u64) -> impl ExactSizeIterator<Item = u64> {
        self.void_rounds.range(..end as u32).map(u64::from)
    }

    pub fn is_void_round(&self, round: u64) -> bool {
        self.void_rounds.contains(round as u32)
    }

    pub fn stop(&self) -> Option<GameId> {
        Some(self.stop).filter(|&stop| stop != NEVER)
    }

    pub fn is_disqualified(&self, player: PlayerId) -> bool {
        // The scopes are sorted by player, and one with no pairing comes first.
        let first_scope = self.out_from.range(FaultScope { player, pairing: None }..).next();
        first_scope.is_some_and(|(scope, _)| scope.player == player)
    }

    /// The first id from which any game may be void.
    pub fn earliest(&self) -> GameId {
        self.out_from.values().copied().fold(self.stop.min(self.first_in_void_round), GameId::min)
    }

    /// The first id from which all of a pairing's games are void.
    pub fn end(&self, plan: &Plan, pairing: usize) -> GameId {
        let ends = plan.players(pairing).iter().filter_map(|&player| self.out_from.get(&self.scope(player, pairing)));
        ends.copied().fold(self.stop, GameId::min)
    }

    /// How many games a pairing has, which is fewer if a disqualification or a stop ends it.
    pub fn games_before_end(&self, plan: &Plan, pairing: usize) -> u64 {
        plan.count_before(pairing, self.end(plan, pairing))
    }

    pub fn is_void(&self, plan: &Plan, spec: &GameSpec) -> bool {
        spec.id >= self.end(plan, spec.pairing) || self.is_void_round(spec.round)
    }

    fn scope(&self, player: PlayerId, pairing: usize) -> FaultScope {
        FaultScope { player, pairing: self.by_pairing.then_some(pairing) }
    }

    fn recount(&mut self, plan: &Plan) {
        self.out_from.clear();
        let mut counts = HashMap::<_, u64>::new();
        for (&id, &seat) in &self.faults {
            let spec = plan.spec(id);
            if !self.is_void(plan, &spec) {
                let scope = self.scope(plan.player(&spec, seat), spec.pairing);
                let count = counts.entry(scope).or_default();
                *count += 1;
                if self.max_faults.is_some_and(|most| *count > most) {
                    self.out_from.insert(scope, GameId(id.0 + 1));
                }
            }
        }
    }
}
