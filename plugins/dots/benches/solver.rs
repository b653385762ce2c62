//! Times the exact solver, beside the champion's own search in the same run.
//!
//!     cargo bench -p ringside-dots-strategies --bench solver
//!     cargo bench -p ringside-dots-strategies --bench solver -- empty
//!
//! The first gives the time against the lines that are left on 6 dots, in positions of random safe play. It fails if every
//! line's value takes 20 times as long as the champion's choice of one, with 38 lines left. The second solves the empty
//! board of 4×4 squares, which takes minutes.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use ringside_dots_strategies::Champion;
use ringside_dots_strategies::solver::{Detail, Solver};
use ringside_sdk::dots::{Board, Grid};
use ringside_sdk::{Clock, Game, Params, Player, Rng, Strategy};

const TABLE_BYTES: usize = 6 << 30;
const TARGET_LINES: usize = 38;
const TARGET_RATIO: f64 = 20.0;
/// Each number of lines left, with how many positions are tried.
const CURVE: [(usize, usize); 7] = [(30, 40), (32, 40), (34, 40), (36, 40), (38, 40), (40, 15), (42, 5)];

fn main() -> ExitCode {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if std::env::args().any(|argument| argument == "empty") {
        return empty_board(cores);
    }
    println!("Mean time a position, on {cores} cores unless it says one");
    println!("Lines left  Champion     Value  Every line  On one core  Every line / champion");
    let mut player = Player::open(Params::from_values(&[]), None).expect("it needs no data");
    let mut is_met = true;
    for (lines_left, count) in CURVE {
        let mut rng = Rng::new(lines_left as u64);
        let boards: Vec<_> = std::iter::repeat_with(|| safe_play(lines_left, &mut rng)).flatten().take(count).collect();
        let solve = |threads, detail| {
            mean_ms(&boards, |board| _ = Solver::new(threads, TABLE_BYTES).solve(board, detail, 0, &|_| false))
        };
        let champion = mean_ms(&boards, |board| champion_chooses(&mut player, board));
        let value = solve(cores, Detail::Value);
        let every_line = solve(cores, Detail::EveryLine);
        let alone = solve(1, Detail::EveryLine);
        let ratio = every_line / champion;
        println!(
            "{lines_left:>10} {champion:>6.1} ms {value:>6.1} ms {every_line:>8.1} ms {alone:>9.1} ms {ratio:>22.1}"
        );
        is_met &= lines_left != TARGET_LINES || ratio < TARGET_RATIO;
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn empty_board(cores: usize) -> ExitCode {
    let board = Board::new(Grid::new(5, 5).expect("it is within the limits"));
    let mut solver = Solver::new(cores, TABLE_BYTES);
    let started = Instant::now();
    let value = solver.solve(&board, Detail::Value, 0, &|_| false).value.exact();
    let seconds = started.elapsed().as_secs_f64();
    let millions = solver.nodes() / 1_000_000;
    println!("4×4 squares: {value:?} after {seconds:.0} s and {millions} million nodes on {cores} cores");
    if value == Some(0) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// A position of random safe play with so many lines left, or `None` if the safe lines run out too soon.
fn safe_play(lines_left: usize, rng: &mut Rng) -> Option<Board> {
    let mut board = Board::new(Grid::new(6, 6)?);
    while board.free_lines().len() > lines_left {
        let safe: Vec<_> = board.free_lines().iter().copied().filter(|&line| board.is_safe(line)).collect();
        board.draw(rng.pick(&safe)?);
    }
    Some(board)
}

/// With no penalty and an hour on its clock, the champion solves any position that it can in 10 s.
fn champion_chooses(player: &mut <Champion as Strategy>::Player, board: &Board) {
    let game = Game::new(0, 0, Duration::from_secs(3600), 0.0);
    let mut champion = Champion::begin(player, &Board::new(board.grid()), &game).expect("it plays any size");
    std::hint::black_box(champion.choose(player, board, Clock::default()));
}

fn mean_ms(boards: &[Board], work: impl FnMut(&Board)) -> f64 {
    let started = Instant::now();
    boards.iter().for_each(work);
    started.elapsed().as_secs_f64() * 1e3 / boards.len() as f64
}
