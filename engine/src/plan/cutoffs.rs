//! Where disqualifications and an early stop cut the plan short.

use std::collections::{BTreeMap, HashMap};

use super::{GameId, GameSpec, Plan, PlayerId};
use crate::games::Seat;

const NEVER: GameId = GameId(u64::MAX);

/// Which games are void: those after the stop, and a player's games after the fault that disqualifies it.
///
/// Faults may be reported in any order. The answer is always the one that reading them in id order gives.
#[derive(Clone, Debug)]
pub(crate) struct Cutoffs {
    max_faults: Option<u64>,
    /// A shard cannot tell whether an opponent is out already, which would void a fault against it. But too many faults
    /// within one pairing end that pairing either way, so a shard counts each pairing apart.
    by_pairing: bool,
    faults: BTreeMap<GameId, Seat>,
    /// Faults in any game, void or not.
    reported: HashMap<Account, u64>,
    /// The first id at which a player is out.
    out_from: BTreeMap<Account, GameId>,
    stop: GameId,
}

/// Whose faults are added up: a player's, and in a shard only those of one pairing.
type Account = (PlayerId, usize);

impl Cutoffs {
    pub fn new(max_faults: Option<u64>, is_shard: bool) -> Self {
        let (faults, reported, out_from) = Default::default();
        Self { max_faults, by_pairing: is_shard, faults, reported, out_from, stop: NEVER }
    }

    pub fn add_faults(&mut self, plan: &Plan, faults: impl IntoIterator<Item = (GameId, Seat)>) {
        let Some(max_faults) = self.max_faults else { return };
        let mut decisive = false;
        for (id, seat) in faults {
            let spec = plan.spec(id);
            self.faults.insert(id, seat);
            let reported = self.reported.entry(self.account(plan.player(&spec, seat), spec.pairing)).or_default();
            *reported += 1;
            decisive |= *reported > max_faults;
        }
        if decisive {
            self.recount(plan);
        }
    }

    /// Voids `stop` and every later game.
    pub fn stop_at(&mut self, plan: &Plan, stop: GameId) {
        self.stop = stop;
        self.recount(plan);
    }

    pub fn stop(&self) -> Option<GameId> {
        Some(self.stop).filter(|&stop| stop != NEVER)
    }

    pub fn is_disqualified(&self, player: PlayerId) -> bool {
        self.out_from.range((player, 0)..=(player, usize::MAX)).next().is_some()
    }

    /// The first id from which any game may be void.
    pub fn earliest(&self) -> GameId {
        self.out_from.values().copied().fold(self.stop, GameId::min)
    }

    /// The first id from which a pairing's games are void.
    pub fn end(&self, plan: &Plan, pairing: usize) -> GameId {
        let ends = plan.players(pairing).iter().filter_map(|&player| self.out_from.get(&self.account(player, pairing)));
        ends.copied().fold(self.stop, GameId::min)
    }

    pub fn is_void(&self, plan: &Plan, spec: &GameSpec) -> bool {
        spec.id >= self.end(plan, spec.pairing)
    }

    fn account(&self, player: PlayerId, pairing: usize) -> Account {
        (player, if self.by_pairing { pairing } else { 0 })
    }

    fn recount(&mut self, plan: &Plan) {
        self.out_from.clear();
        let mut counts = HashMap::<_, u64>::new();
        for (&id, &seat) in &self.faults {
            let spec = plan.spec(id);
            if !self.is_void(plan, &spec) {
                let account = self.account(plan.player(&spec, seat), spec.pairing);
                let count = counts.entry(account).or_default();
                *count += 1;
                if self.max_faults.is_some_and(|most| *count > most) {
                    self.out_from.insert(account, GameId(id.0 + 1));
                }
            }
        }
    }
}
