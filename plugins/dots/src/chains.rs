//! A middling strategy: it gives away the cheapest chain, and double-deals when control is worth its price.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ffi::CStr;

use ringside_sdk::dots::{Board, Chain, DoubleDeal, Line};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

use crate::offers::{Capture, Offers};
use crate::safe_lines::SafeLines;

pub(crate) struct Chains {
    offers: Offers,
    safe_lines: SafeLines,
    /// The chains when safe lines ran out, by price and then by chance. Since then they can only have grown or gone.
    gifts: BinaryHeap<Reverse<(usize, u64, Line)>>,
    /// What control was worth at the last count.
    control: isize,
    /// Chains are counted again when fewer lines than this are free.
    recount_below: usize,
    rng: Rng,
}

impl Strategy for Chains {
    type View = Board;
    type Player = ();
    const NAME: &CStr = c"chains";
    const ABOUT: &CStr = c"Counts chains, gives away the cheapest and double-deals";

    fn begin(_: &mut (), board: &Board, game: &Game) -> Result<Self> {
        Ok(Self {
            offers: Offers::default(),
            safe_lines: SafeLines::new(board),
            gifts: BinaryHeap::new(),
            control: 0,
            recount_below: usize::MAX,
            rng: Rng::new(game.seed),
        })
    }

    fn choose(&mut self, _: &mut (), board: &Board, _: Clock) -> Line {
        self.take_or_decline(board)
            .or_else(|| self.safe_lines.pick(board, &mut self.rng))
            .or_else(|| self.cheapest_gift(board))
            .unwrap_or(board.free_lines()[0])
    }
}

impl Chains {
    fn take_or_decline(&mut self, board: &Board) -> Option<Line> {
        let Capture { line: capture, alternative } = self.offers.next_capture(board)?;
        let Some(deal) = alternative else { return Some(capture) };
        let is_ending = self.safe_lines.pick(board, &mut self.rng).is_none();
        Some(if is_ending && self.control(board, deal) > deal.cost as isize { deal.line } else { capture })
    }

    /// The margin, on all but the squares of `deal`, of the player who does not have to open the next chain.
    fn control(&mut self, board: &Board, deal: DoubleDeal) -> isize {
        let free = board.free_lines().len();
        if free < self.recount_below {
            // A large ending changes slowly, and a count for each of its chains would take quadratic time.
            self.recount_below = free - free / 64;
            let mut rest = board.clone();
            rest.draw(deal.line);
            let mut chains = rest.chains();
            chains.sort_by_key(|chain| Reverse(price(chain)));
            let junctions = rest.grid().squares().filter(|&square| rest.sides_drawn(square) < 2).count();
            if let Some(last) = chains.first_mut() {
                last.length += junctions;
            }
            self.control = chains.iter().fold(0, margin_of_receiver);
        }
        self.control
    }

    fn cheapest_gift(&mut self, board: &Board) -> Option<Line> {
        let mut gift = |chain: Chain| Reverse((price(&chain), self.rng.next_u64(), chain.opening));
        if self.gifts.is_empty() {
            self.gifts = board.chains().into_iter().map(&mut gift).collect();
        }
        while let Some(Reverse((listed_price, _, line))) = self.gifts.pop() {
            match (!board.is_drawn(line)).then(|| board.chain(line)) {
                Some(chain) if price(&chain) <= listed_price => return Some(chain.opening),
                Some(grown) => self.gifts.push(gift(grown)),
                None => {}
            }
        }
        None
    }
}

/// Orders chains for giving away. A loop is cheap for its length, because declining it costs the receiver four.
fn price(chain: &Chain) -> usize {
    2 * chain.length - if chain.is_loop { 3 } else { 0 }
}

/// The margin of the player who is given `chain`, when being given the next one is worth `later`.
fn margin_of_receiver(later: isize, chain: &Chain) -> isize {
    let length = chain.length as isize;
    let keeping_control = length - if chain.is_loop { 8 } else { 4 } + later;
    if length > 2 { keeping_control.max(length - later) } else { length - later }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::greedy::Greedy;
    use crate::random::Random;
    use crate::test_games::{Seat, corridors, empty, play, share};

    #[test]
    fn it_declines_two_squares_to_win_a_longer_chain() {
        // Of chains of 3 and 6, the opener gets only the two declined squares.
        let mut opener = Seat::<Chains>::new(());
        let mut receiver = Seat::<Chains>::new(());
        assert_eq!(play(&corridors(&[3, 6], &[]), [&mut opener, &mut receiver], 0).squares, [2, 7]);
    }

    #[test]
    fn it_opens_a_pair_so_that_it_cannot_be_declined() {
        let mut opener = Seat::<Chains>::new(());
        let mut receiver = Seat::<Chains>::new(());
        assert_eq!(play(&corridors(&[2, 6], &[]), [&mut opener, &mut receiver], 0).squares, [6, 2]);
    }

    #[test]
    fn it_takes_two_thirds_of_the_squares_from_greedy() {
        let share = share(&empty(8, 8), &mut Seat::<Chains>::new(()), &mut Seat::<Greedy>::new(()), 100);
        assert!(share > 2.0 / 3.0, "{share}");
    }

    #[test]
    fn it_beats_random_on_the_largest_and_the_narrowest_boards() {
        for (rows, cols) in [(128, 128), (2, 128), (128, 3)] {
            let share = share(&empty(rows, cols), &mut Seat::<Chains>::new(()), &mut Seat::<Random>::new(()), 1);
            assert!(share > 0.8, "{rows}x{cols}: {share}");
        }
    }
}
