//! The chains of an ending, in the order in which they are given away.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ringside_sdk::Rng;
use ringside_sdk::dots::{Board, Chain, Line};

/// The chains when safe lines ran out, by price and then by chance. Since then they can only have grown or gone.
#[derive(Default)]
pub(crate) struct GiftOrder(BinaryHeap<Reverse<(usize, u64, Line)>>);

impl GiftOrder {
    /// The chain to open next.
    pub(crate) fn cheapest(&mut self, board: &Board, rng: &mut Rng) -> Option<Chain> {
        let mut gift = |chain: Chain| Reverse((price(&chain), rng.next_u64(), chain.opening));
        if self.0.is_empty() {
            self.0 = board.chains().into_iter().map(&mut gift).collect();
        }
        while let Some(Reverse((listed_price, _, line))) = self.0.pop() {
            if board.is_drawn(line) {
                continue;
            }
            let chain = board.chain(line);
            if price(&chain) <= listed_price {
                return Some(chain);
            }
            self.0.push(gift(chain));
        }
        None
    }
}

/// A loop is cheap for its length, because declining it costs the receiver four.
fn price(chain: &Chain) -> usize {
    2 * chain.length - if chain.is_loop { 3 } else { 0 }
}
