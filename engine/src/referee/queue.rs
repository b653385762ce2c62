//! The order in which games are handed out: runs of one pairing, so that lanes keep their workers busy.

use std::ops::Range;

use roaring::RoaringBitmap;

use crate::error::Result;
use crate::plan::{Cutoffs, GameSpec, Plan, Shard};
use crate::results::Results;

/// Where pairings share samples, they take turns to play a *stripe* of games, so that samples are whole early.
/// Stripes start short, for a test that needs few games, and grow to this, so that a lane seldom has to empty its loop.
const LONGEST_STRIPE: u64 = 1 << 14;

pub(super) struct Queue {
    pub plan: Plan,
    pub cutoffs: Cutoffs,
    shard: Option<Shard>,
    stored: RoaringBitmap,
    shortest_stripe: u64,
    /// This and `index` count games within a pairing.
    stripe: Range<u64>,
    pairing: usize,
    index: u64,
}

impl Queue {
    /// The games that `results` lacks. Short stripes pay only if `workers_stay` alive from stripe to stripe.
    pub fn new(results: &Results, workers_stay: bool) -> Result<Self> {
        let plan = results.header.plan.clone();
        let shortest_stripe = match (plan.mixes_pairings(), workers_stay) {
            (false, _) => plan.games_per_pairing(),
            (true, false) => LONGEST_STRIPE,
            (true, true) => 32,
        };
        Ok(Self {
            plan,
            cutoffs: results.cutoffs.clone(),
            shard: results.header.manifest.shard,
            stored: results.stored_ids()?,
            shortest_stripe,
            stripe: 0..shortest_stripe,
            pairing: 0,
            index: 0,
        })
    }

    /// The next game to play, which stays in the queue.
    pub fn peek(&mut self) -> Option<GameSpec> {
        while self.stripe.start < self.plan.games_per_pairing() {
            let wanted = self.plan.count_before(self.pairing, self.cutoffs.end(&self.plan, self.pairing));
            while self.index < wanted.min(self.stripe.end) {
                let spec = self.plan.nth(self.pairing, self.index);
                let is_planned = self.plan.in_shard(&spec, self.shard) && !self.cutoffs.is_void_round(spec.round);
                if is_planned && !self.stored.contains(spec.id.0 as u32) {
                    return Some(spec);
                }
                self.index += 1;
            }
            self.pairing += 1;
            if self.pairing == self.plan.pairings().end {
                let start = self.stripe.end;
                let length = (start / 4).min(LONGEST_STRIPE).max(self.shortest_stripe);
                self.stripe = start..start + length;
                self.pairing = 0;
            }
            self.index = self.stripe.start;
        }
        None
    }

    /// The next game, if it is this pairing's.
    pub fn pop(&mut self, pairing: usize) -> Option<GameSpec> {
        let spec = self.peek().filter(|spec| spec.pairing == pairing)?;
        self.index += 1;
        Some(spec)
    }
}
