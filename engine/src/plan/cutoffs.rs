//! Where disqualifications and an early stop cut the plan short.

use std::collections::BTreeMap;

use super::{Fixture, GameId, Plan, PlayerId};
use crate::games::Seat;

const NEVER: GameId = GameId(u64::MAX);

/// Which games are void: those after the stop, and a player's games after the fault that disqualifies it.
///
/// Faults may be reported in any order. The answer is always the one that reading them in id order gives.
#[derive(Clone, Debug)]
pub(crate) struct Cutoffs {
    max_faults: Option<u64>,
    faults: BTreeMap<GameId, Seat>,
    /// For each player, its faults in any game, void or not.
    reported: Vec<u64>,
    /// For each player, the first id at which it is out.
    out_from: Vec<GameId>,
    stop: GameId,
}

impl Cutoffs {
    pub fn new(players: usize, max_faults: Option<u64>) -> Self {
        Self {
            max_faults,
            faults: BTreeMap::new(),
            reported: vec![0; players],
            out_from: vec![NEVER; players],
            stop: NEVER,
        }
    }

    pub fn add_faults(&mut self, plan: &Plan, faults: impl IntoIterator<Item = (GameId, Seat)>) {
        let Some(max_faults) = self.max_faults else { return };
        let mut decisive = false;
        for (id, seat) in faults {
            self.faults.insert(id, seat);
            let reported = &mut self.reported[plan.player(&plan.fixture(id), seat).index()];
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

    pub fn is_disqualified(&self, player: PlayerId) -> bool {
        self.out_from[player.index()] != NEVER
    }

    /// The first id from which any game may be void.
    pub fn earliest(&self) -> GameId {
        self.out_from.iter().copied().fold(self.stop, GameId::min)
    }

    /// The first id from which games between these players are void.
    pub fn end(&self, players: &[PlayerId]) -> GameId {
        players.iter().map(|player| self.out_from[player.index()]).fold(self.stop, GameId::min)
    }

    pub fn is_void(&self, plan: &Plan, fixture: &Fixture) -> bool {
        fixture.id >= self.end(plan.players(fixture.pairing))
    }

    fn recount(&mut self, plan: &Plan) {
        self.out_from.fill(NEVER);
        let mut counts = vec![0; self.out_from.len()];
        for (&id, &seat) in &self.faults {
            let fixture = plan.fixture(id);
            if !self.is_void(plan, &fixture) {
                let player = plan.player(&fixture, seat).index();
                counts[player] += 1;
                if self.max_faults.is_some_and(|most| counts[player] > most) {
                    self.out_from[player] = GameId(id.0 + 1);
                }
            }
        }
    }
}
