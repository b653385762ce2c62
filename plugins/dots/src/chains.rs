//! A middling strategy: it gives away the cheapest chain, and double-deals when control is worth its price.

use std::ffi::CStr;

use ringside_sdk::dots::{Board, DoubleDeal, Line};
use ringside_sdk::{Clock, Game, Result, Rng, Strategy};

use crate::gift_order::GiftOrder;
use crate::offers::{Capture, Offers};
use crate::safe_lines::SafeLines;

/// With fewer free lines than this, control is counted afresh for each chain.
const EXACT_BELOW: usize = 192;

pub(crate) struct Chains {
    offers: Offers,
    safe_lines: SafeLines,
    order: GiftOrder,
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
            order: GiftOrder::default(),
            control: 0,
            recount_below: usize::MAX,
            rng: Rng::new(game.seed),
        })
    }

    fn choose(&mut self, _: &mut (), board: &Board, _: Clock) -> Line {
        self.take_or_decline(board)
            .or_else(|| self.safe_lines.pick(board, &mut self.rng))
            .or_else(|| self.order.cheapest(board, &mut self.rng).map(|chain| chain.opening))
            .unwrap_or(board.free_lines()[0])
    }
}

impl Chains {
    fn take_or_decline(&mut self, board: &Board) -> Option<Line> {
        let Capture { line: capture, alternative } = self.offers.next_capture(board)?;
        let Some(deal) = alternative else { return Some(capture) };
        let is_ending = self.safe_lines.pick(board, &mut self.rng).is_none();
        let should_decline = is_ending && self.control(board, deal) > deal.cost as isize;
        Some(if should_decline { deal.line } else { capture })
    }

    /// The margin, on all but the squares of `deal`, of the player who does not have to open the next chain.
    fn control(&mut self, board: &Board, deal: DoubleDeal) -> isize {
        let free = board.free_lines().len();
        if free < self.recount_below {
            // A large ending changes slowly, and a count for each of its chains would take quadratic time.
            self.recount_below = free - (free / EXACT_BELOW).pow(2);
            let mut rest = board.clone();
            rest.draw(deal.line);
            self.control = play_out(rest, &mut self.rng).iter().rev().fold(0, margin_of_receiver);
        }
        self.control
    }
}

/// What one opening of a chain hands over.
struct Gift {
    squares: isize,
    is_loop: bool,
}

/// The gifts that follow the squares now on offer, if the cheapest chain is always opened next. They must be played out,
/// since taking a chain joins those that met it, and one short chain more or less decides who has control.
fn play_out(mut board: Board, rng: &mut Rng) -> Vec<Gift> {
    let mut offers = Offers::default();
    let mut take_all = |board: &mut Board| {
        let mut squares = 0;
        while let Some(capture) = offers.next_capture(board) {
            squares += board.draw(capture.line) as isize;
        }
        squares
    };
    take_all(&mut board);
    let mut order = GiftOrder::default();
    let mut gifts = Vec::new();
    while let Some(chain) = order.cheapest(&board, rng) {
        board.draw(chain.opening);
        gifts.push(Gift { squares: take_all(&mut board), is_loop: chain.is_loop });
    }
    gifts
}

/// The margin of the player who is given `gift`, when being given the next one is worth `later`.
fn margin_of_receiver(later: isize, gift: &Gift) -> isize {
    let declined = if gift.is_loop { 4 } else { 2 };
    let by_declining = gift.squares - 2 * declined + later;
    let by_taking_all = gift.squares - later;
    if gift.squares > 2 { by_declining.max(by_taking_all) } else { by_taking_all }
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
    fn it_takes_all_when_a_short_chain_will_join_the_others() {
        // Two squares are on offer. Chains of 1, 2 and 6 meet at a tenth square, so giving the single one away makes a
        // chain of 9 that the opponent must open.
        let mut board = empty(6, 6);
        let free = [6, 7, 8, 9, 11, 30, 31, 33, 35, 36, 37, 38, 40, 43];
        (0..60).filter(|line| !free.contains(line)).for_each(|line| _ = board.draw(Line(line)));
        let mut mover = Seat::<Chains>::new(());
        let mut other = Seat::<Chains>::new(());
        assert_eq!(play(&board, [&mut mover, &mut other], 0).squares, [11, 1]);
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
