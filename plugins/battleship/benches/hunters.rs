//! Times the hunters on the contest's rules, beside one that recounts every placement before each shot.
//!
//!     cargo bench -p ringside-battleship-strategies --bench hunters
//!
//! As in a tournament, 256 games are open at once and take one shot each in turn. The times include answering the
//! shots. It fails if `density` is not 20 times as fast as the recount, or if its two paths differ.

use std::ffi::CStr;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use ringside_battleship_strategies::{Champion, Density};
use ringside_sdk::battleship::{Cell, Layout, Rules, Sea};
use ringside_sdk::{Clock, Game, Params, Player, Result, Strategy};

const OPEN_GAMES: usize = 256;
const ROUNDS: usize = 5;

struct Recount;

impl Strategy for Recount {
    type View = Sea;
    type Player = ();
    const NAME: &CStr = c"recount";
    const ABOUT: &CStr = c"Sums each ship's share of placements over each cell";

    fn begin(_: &mut (), _: &Sea, _: &Game) -> Result<Self> {
        Ok(Self)
    }

    fn choose(&mut self, _: &mut (), sea: &Sea, _: Clock) -> Cell {
        let mut odds = vec![0.0; sea.rules().cell_count()];
        for ship in sea.afloat() {
            let placements: Vec<_> = sea.placements(ship).collect();
            for cell in placements.iter().flat_map(|placement| placement.cells()) {
                odds[cell.index()] += 1.0 / placements.len() as f32;
            }
        }
        sea.unknown_cells().max_by(|a, b| odds[a.index()].total_cmp(&odds[b.index()])).unwrap_or(Cell(0))
    }
}

/// Shots and microseconds a board.
#[derive(Clone, Copy)]
struct Figures {
    shots: f64,
    micros: f64,
}

struct OpenGame<'a, S> {
    layout: &'a Layout,
    hunter: S,
    sea: Sea,
    /// How many cells of the fleet have not been hit.
    unhit: usize,
}

fn play<S: Strategy<View = Sea>>(player: &mut S::Player, layouts: &[Layout]) -> Result<Figures> {
    let started = Instant::now();
    let game = Game::new(0, 0, Duration::from_secs(10), 0.0);
    let mut waiting = layouts.iter();
    let mut open = Vec::new();
    let mut shots = 0;
    loop {
        for layout in waiting.by_ref().take(OPEN_GAMES - open.len()) {
            let rules = layout.rules();
            let sea = Sea::new(*layout.rules());
            let unhit: usize = rules.ships().map(|ship| rules.length(ship)).sum();
            open.push(Box::new(OpenGame { layout, hunter: S::begin(player, &sea, &game)?, sea, unhit }));
        }
        if open.is_empty() {
            let boards = layouts.len() as f64;
            return Ok(Figures {
                shots: shots as f64 / boards,
                micros: started.elapsed().as_secs_f64() * 1e6 / boards,
            });
        }
        shots += open.len();
        open.retain_mut(|game| {
            let OpenGame { layout, hunter, sea, unhit } = &mut **game;
            let shot = layout.answer(sea, hunter.choose(player, sea, Clock::default()));
            sea.record(shot);
            *unhit -= usize::from(shot.ship.is_some() && !shot.repeat);
            *unhit > 0
        });
    }
}

/// The quickest of several rounds, which is the one that other programs disturbed least.
fn measure<S: Strategy<View = Sea>>(params: &[f64], layouts: &[Layout]) -> Result<Figures> {
    let round = || play::<S>(&mut Player::open(Params::from_values(params), None)?, layouts);
    let mut best = round()?;
    for _ in 1..ROUNDS {
        best.micros = best.micros.min(round()?.micros);
    }
    Ok(best)
}

fn main() -> Result<ExitCode> {
    let layouts: Vec<_> = Layout::uniform(Rules::contest(), 1).take(20_000).collect();
    let recount = measure::<Recount>(&[], &layouts[..300])?;
    let portable = measure::<Density>(&[0.0], &layouts)?;
    let vector = measure::<Density>(&[1.0], &layouts)?;
    let champion = measure::<Champion>(&[], &layouts[..1000])?;
    println!("{:<20} {:>10} {:>18}", "hunter", "µs a board", "speed over recount");
    for (name, figures) in
        [("recount", recount), ("density, portable", portable), ("density, vector", vector), ("champion", champion)]
    {
        println!("{name:<20} {:>10.2} {:>18.1}", figures.micros, recount.micros / figures.micros);
    }
    let met = portable.shots == vector.shots && recount.micros >= 20.0 * vector.micros;
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
