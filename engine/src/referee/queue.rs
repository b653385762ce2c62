//! The order in which games are handed out: runs of one pairing, so that lanes keep their workers busy.

use std::iter;
use std::ops::Range;

use itertools::Itertools;
use roaring::RoaringBitmap;

use crate::error::Result;
use crate::plan::{Cutoffs, GameSpec, Plan, Shard};
use crate::results::Results;

/// Where pairings share samples, they take turns to play a *stripe* of games, so that samples are whole early.
/// Stripes start short, for a test that needs few games, and grow to this, so that a lane seldom has to empty its loop.
const LONGEST_STRIPE: u64 = 1 << 14;

/// Some consecutive games of a pairing, by their indexes in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stripe {
    pub pairing: usize,
    pub indexes: Range<u64>,
}

pub(super) struct Queue {
    pub plan: Plan,
    pub cutoffs: Cutoffs,
    shard: Option<Shard>,
    stored: RoaringBitmap,
    /// What is left of the stripe that is being handed out.
    stripe: Stripe,
    later_stripes: Box<dyn Iterator<Item = Stripe> + Send>,
}

impl Queue {
    /// The games that `results` lacks. Short stripes pay only if `workers_stay` alive from stripe to stripe.
    pub fn new(results: &Results, workers_stay: bool) -> Result<Self> {
        let plan = &results.header.plan;
        let games = plan.games_per_pairing();
        let shortest = match (plan.mixes_pairings(), workers_stay) {
            (false, _) => games,
            (true, false) => LONGEST_STRIPE,
            (true, true) => 32,
        };
        let next = move |last: &Range<u64>| {
            let length = (last.end / 4).min(LONGEST_STRIPE).max(shortest);
            Some(last.end..last.end + length)
        };
        let ranges = iter::successors(Some(0..shortest), next).take_while(move |indexes| indexes.start < games);
        let stripes = ranges.cartesian_product(plan.pairings()).map(|(indexes, pairing)| Stripe { pairing, indexes });
        let queue = Self::of_stripes(plan, &results.cutoffs, stripes);
        Ok(Self { shard: results.header.manifest.shard, stored: results.stored_ids()?, ..queue })
    }

    /// Just these games, in this order.
    pub fn of_stripes(plan: &Plan, cutoffs: &Cutoffs, stripes: impl Iterator<Item = Stripe> + Send + 'static) -> Self {
        Self {
            plan: plan.clone(),
            cutoffs: cutoffs.clone(),
            shard: None,
            stored: RoaringBitmap::new(),
            stripe: Stripe::default(),
            later_stripes: Box::new(stripes),
        }
    }

    pub fn clear(&mut self) {
        self.stripe = Stripe::default();
        self.later_stripes = Box::new(iter::empty());
    }

    /// The next game to play, which stays in the queue.
    pub fn peek(&mut self) -> Option<GameSpec> {
        loop {
            if self.stripe.indexes.is_empty() {
                self.stripe = self.later_stripes.next()?;
            }
            let Stripe { pairing, ref mut indexes } = self.stripe;
            indexes.end = indexes.end.min(self.cutoffs.games_before_end(&self.plan, pairing));
            while !indexes.is_empty() {
                let spec = self.plan.nth(pairing, indexes.start);
                let is_planned = self.plan.in_shard(&spec, self.shard) && !self.cutoffs.is_void_round(spec.round);
                if is_planned && !self.stored.contains(spec.id.0 as u32) {
                    return Some(spec);
                }
                indexes.start += 1;
            }
        }
    }

    /// The next game, if it is this pairing's.
    pub fn pop(&mut self, pairing: usize) -> Option<GameSpec> {
        let spec = self.peek().filter(|spec| spec.pairing == pairing)?;
        self.stripe.indexes.start += 1;
        Some(spec)
    }
}
