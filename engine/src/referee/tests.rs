//! Retries, blame and cancellation, with fake players and no process.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use serde_json::json;

use super::{Observer, Progress, RunContext, play};
use crate::agents::fake::{Action, Fake, Situation};
use crate::agents::{Accident, AgentFactory, Death};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::FaultKind;
use crate::games::chance::Seed;
use crate::input::Document;
use crate::os::CancelToken;
use crate::plan::Plan;
use crate::results::{Header, Record, Results};

const SEED: Seed = Seed(7);
const BOARDS: u64 = 200;

/// A tournament of so many players, with no limit on faults.
fn header(settings: &str, players: usize, rounds: u64) -> Header {
    let names: String = (0..players).map(|number| format!("[[player]]\nname = 'p{number}'\n")).collect();
    let text = format!("seed = {}\nlimits.max_faults = 'never'\n{settings}\n{names}", SEED.0);
    let config = Config::parse(&Document::generated("test", text), "test").unwrap();
    let build = json!({ "plugin": { "file": "", "sha256": "" }, "load_ns": 0 });
    let manifest = json!({
        "engine": "", "started": "", "processors": [], "missing_protections": [], "rounds": rounds,
        "builds": vec![build; players], "rejected": [],
    });
    Header { plan: Plan::new(&config, rounds).unwrap(), config, manifest: serde_json::from_value(manifest).unwrap() }
}

fn run(
    header: &Header,
    players: &[&dyn AgentFactory],
    observer: &mut dyn Observer,
    cancel: &CancelToken,
) -> Result<Vec<Record>> {
    let dealer = header.config.rules.dealer(SEED)?;
    let context = RunContext { header, seed: SEED, dealer: &*dealer, players: players.to_vec() };
    let mut results = Results::create(None, header.clone())?;
    play(&context, &mut results, 1, None, observer, cancel)?;
    results.games().collect()
}

#[derive(Default)]
struct Outcome {
    games: Vec<Record>,
    warnings: Vec<String>,
}

impl Observer for Outcome {
    fn warn(&mut self, warning: &str) {
        self.warnings.push(warning.into());
    }
}

impl Outcome {
    fn of(header: &Header, players: &[&dyn AgentFactory]) -> Self {
        let mut outcome = Self::default();
        outcome.games = run(header, players, &mut outcome, &CancelToken::default()).unwrap();
        assert_eq!(outcome.games.len() as u64, header.plan.games());
        outcome
    }

    /// The round and the kind of each fault.
    fn faults(&self) -> Vec<(u64, FaultKind)> {
        self.games.iter().filter_map(|game| Some((game.spec.round, game.fault.as_ref()?.kind))).collect()
    }
}

fn hunt(hunter: &dyn AgentFactory) -> Outcome {
    Outcome::of(&header("game = 'battleship'", 1, BOARDS), &[hunter])
}

fn is_board(situation: &Situation, round: u64) -> bool {
    situation.seed == SEED.player(0, round, 0)
}

fn scan(situation: Situation) -> Action {
    Action::Move(situation.turn)
}

fn crash() -> Action {
    Action::Die(Death::new(FaultKind::Crash, "it crashed"))
}

fn assert_no_agent_sees_a_game_twice(begun: &[Vec<u64>]) {
    assert!(begun.len() > 1, "no game was retried");
    assert!(begun.iter().all(|seeds| seeds.iter().all_unique()));
}

#[test]
fn a_death_among_many_open_games_forfeits_only_the_one_that_repeats_it() {
    let hunter = Fake::new(|now| if is_board(&now, 150) && now.turn == 9 { crash() } else { scan(now) });
    let outcome = hunt(&hunter);
    assert_eq!(outcome.faults(), [(150, FaultKind::Crash)]);
    assert_eq!(outcome.games[150].fault.as_ref().unwrap().detail, "in its turn 10: it crashed");
    assert_eq!(outcome.warnings, [""; 0]);
    assert_no_agent_sees_a_game_twice(&hunter.begun.lock().unwrap());
}

#[test]
fn a_retried_game_is_stored_and_charged_as_if_it_were_played_once() {
    let hunter = Fake::new(|now| if now.open > 4 { crash() } else { scan(now) });
    assert_eq!(hunt(&hunter).games, hunt(&Fake::new(scan)).games);
}

#[test]
fn a_death_that_no_game_repeats_alone_holds_the_player_to_one_game() {
    let hunter = Fake::new(|now| if now.open > 4 { crash() } else { scan(now) });
    let outcome = hunt(&hunter);
    assert_eq!(outcome.faults(), []);
    assert!(outcome.warnings.iter().exactly_one().unwrap().contains("failed with several games open (it crashed)"));
    assert_eq!(hunter.begun.lock().unwrap().len(), 2, "it dies only once");
}

#[test]
fn a_call_that_fails_forfeits_its_game_and_retries_none() {
    let hunter = Fake::new(|now| match now.turn {
        3 if is_board(&now, 100) => Action::Return(-1),
        3 if is_board(&now, 101) => Action::Return(2),
        3 if is_board(&now, 102) => Action::Move(100),
        _ => scan(now),
    });
    assert_eq!(hunt(&hunter).faults(), [(100, FaultKind::Error), (101, FaultKind::Illegal), (102, FaultKind::Illegal)]);
    assert_eq!(hunter.begun.lock().unwrap().concat().len() as u64, BOARDS);
}

#[test]
fn a_game_is_forfeited_in_the_turn_that_passes_the_limit() {
    let header = header("game = 'battleship'\nclock.limit_ms = 0.0105", 1, 1);
    let game = &Outcome::of(&header, &[&Fake::new(scan)]).games[0];
    let fault = game.fault.as_ref().unwrap();
    assert_eq!((fault.kind, fault.turn, game.times[0]), (FaultKind::Timeout, 11, Duration::from_micros(11)));
}

#[test]
fn threads_hold_a_player_to_one_game_once_its_open_games_have_ended() {
    let hunter = Fake::new(|now| match now.open {
        2.. if is_board(&now, BOARDS - 1) => crash(),
        5.. => Action::MoveWithThreads(now.turn),
        _ => scan(now),
    });
    assert_eq!(hunt(&hunter).faults(), []);
    assert_eq!(hunter.begun.lock().unwrap().len(), 1, "no game is retried");
}

fn die_of(accident: Accident) -> Action {
    Action::Die(Death { accident: Some(accident), ..Death::new(FaultKind::Crash, "it was killed") })
}

/// Scans from another cell in each agent, as a player does that has randomness of its own.
fn scan_at_random(situation: Situation) -> Action {
    Action::Move((situation.turn + situation.earlier_agents as u32) % 100)
}

/// Whether the first agent is in the middle of this board.
fn is_first_visit(situation: &Situation, round: u64) -> bool {
    situation.earlier_agents == 0 && is_board(situation, round) && situation.turn == 9
}

#[test]
fn a_player_that_something_else_has_harmed_forfeits_nothing_whatever_it_plays_next() {
    for (accident, round) in [Accident::Killed, Accident::NoThreads].into_iter().cartesian_product([0, 150]) {
        let outcome =
            hunt(&Fake::new(|now| if is_first_visit(&now, round) { die_of(accident) } else { scan_at_random(now) }));
        assert_eq!(outcome.faults(), []);
        assert!(outcome.warnings.iter().exactly_one().unwrap().contains("played again"));
    }
}

#[test]
fn a_player_that_may_have_killed_itself_is_spared_only_if_it_repeats_its_moves() {
    let faults = |go_on: fn(Situation) -> Action| {
        hunt(&Fake::new(|now| if is_first_visit(&now, 0) { die_of(Accident::PerhapsKilled) } else { go_on(now) }))
            .faults()
    };
    assert_eq!(faults(scan), []);
    assert_eq!(faults(scan_at_random), [(0, FaultKind::Crash)]);
}

#[test]
fn a_player_cannot_kill_itself_to_have_its_opponent_play_otherwise() {
    let header = header("game = 'dots'\ndots = { sizes = [2], opening_lines = 0 }", 2, 1);
    let suspect = Fake::new(|now| match (now.earlier_agents, now.turn) {
        (0, 1) => die_of(Accident::PerhapsKilled),
        _ => scan(now),
    });
    let steady = Fake::new(|now| Action::Move(2 + now.turn));
    let varying = Fake::new(|now| Action::Move(2 + (now.turn + now.earlier_games as u32) % 2));
    assert_eq!(Outcome::of(&header, &[&suspect, &steady]).faults(), []);

    suspect.begun.lock().unwrap().clear();
    let outcome = Outcome::of(&header, &[&suspect, &varying]);
    assert_eq!(outcome.faults(), [(0, FaultKind::Crash)]);
    assert_eq!(outcome.games[0].fault.as_ref().unwrap().seat.index(), 0);
}

#[test]
fn a_crash_among_many_games_costs_a_player_that_never_repeats_exactly_one() {
    let crashes_once = Fake::new(|now| if is_first_visit(&now, 150) { crash() } else { scan_at_random(now) });
    assert_eq!(hunt(&crashes_once).faults().len(), 1);
    let crashes_on_a_board =
        Fake::new(|now| if is_board(&now, 150) && now.turn == 9 { crash() } else { scan_at_random(now) });
    assert_eq!(hunt(&crashes_on_a_board).faults(), [(150, FaultKind::Crash)]);
}

#[test]
fn games_that_were_kept_open_with_wasted_turns_get_no_second_try() {
    let kept_open = [100, 101, 102];
    let hunter = Fake::new(|now| match now.earlier_agents {
        0 if now.turn == 500 => crash(),
        0 if kept_open.iter().any(|&round| is_board(&now, round)) => Action::Move(0),
        _ => scan_at_random(now),
    });
    assert_eq!(hunt(&hunter).faults(), kept_open.map(|round| (round, FaultKind::Crash)));
}

#[test]
fn a_game_in_which_the_player_is_killed_every_time_is_forfeited_in_the_end() {
    let hunter = Fake::new(|now| if is_board(&now, 150) { die_of(Accident::Killed) } else { scan(now) });
    assert_eq!(hunt(&hunter).faults(), [(150, FaultKind::Crash)]);
}

#[test]
fn a_lack_of_threads_that_never_passes_stops_the_run_and_names_the_player_and_the_limit() {
    let hunter = Fake::new(|_| die_of(Accident::NoThreads));
    let played = run(&header("game = 'battleship'", 1, 1), &[&hunter], &mut (), &CancelToken::default());
    assert!(matches!(&played, Err(Error::Failed(text)) if text.contains("\"p0\"") && text.contains("ulimit -u")));
}

#[test]
fn running_out_of_memory_counts_only_in_an_agent_that_has_had_no_other_game() {
    let out_of_memory = || Action::Die(Death::out_of_memory(64));
    let after_others = hunt(&Fake::new(|now| if now.earlier_games == 30 { out_of_memory() } else { scan(now) }));
    assert_eq!(after_others.faults(), []);
    let on_a_board = hunt(&Fake::new(|now| if is_board(&now, 150) { out_of_memory() } else { scan(now) }));
    assert_eq!(on_a_board.faults(), [(150, FaultKind::Memory)]);
}

#[test]
fn in_a_duel_a_death_is_blamed_on_the_seat_of_the_player_that_died() {
    let header = header("game = 'dots'\ndots = { sizes = [2], opening_lines = 0 }", 2, 50);
    let key = header.config.rules.sizes()[0].key;
    // On a board of one square, the first player draws lines 0 and 1, and the second draws 2 and 3.
    let sound = Fake::new(scan);
    let flawed =
        Fake::new(|now| if now.seed == SEED.player(key, 40, 0) { crash() } else { Action::Move(2 + now.turn) });
    let outcome = Outcome::of(&header, &[&sound, &flawed]);
    let game = outcome.games.iter().filter(|game| game.fault.is_some()).exactly_one().ok().unwrap();
    assert_eq!((game.spec.round, game.spec.swapped, game.scores), (40, true, [0, 1]));
}

#[test]
fn cancelling_one_run_leaves_the_next_alone() {
    let header = header("game = 'battleship'", 1, BOARDS);
    let cancel = CancelToken::default();
    let hunter = Fake::new(|now| {
        if is_board(&now, 100) {
            cancel.cancel();
        }
        scan(now)
    });
    assert!(matches!(run(&header, &[&hunter], &mut (), &cancel), Err(Error::Interrupted)));
    assert_eq!(hunt(&hunter).faults(), []);
}

#[test]
fn an_observer_that_panics_ends_the_run() {
    struct Panics;
    impl Observer for Panics {
        fn played(&mut self, _games: &[Record], _progress: Progress) {
            panic!("on purpose");
        }
    }
    let (sender, ended) = mpsc::channel();
    thread::spawn(move || {
        // These are far more games than the lanes may finish without the recorder.
        let header = header("game = 'battleship'", 1, 100_000_000);
        let hunter = Fake::new(scan);
        let run = || run(&header, &[&hunter], &mut Panics, &CancelToken::default());
        sender.send(panic::catch_unwind(AssertUnwindSafe(run)).is_err())
    });
    assert_eq!(ended.recv_timeout(Duration::from_secs(120)), Ok(true));
}
