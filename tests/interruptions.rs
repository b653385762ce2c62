//! A run that is stopped in any way loses little, leaves nothing running, and can be finished.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions};
use crate::vices::hunters;

/// A run that sleeps through a few seconds, and so cannot be over before a test has acted.
fn slow_config(settings: &str) -> String {
    hunters(&format!("battleship.boards = 60\n{settings}"), &["sleep", "mark"], ", ms = 50")
}

#[track_caller]
pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(20));
    }
}

/// Starts a run into cut.db in a process group of its own, and waits until it has stored a game.
fn start(arena: &Arena, config: &str) -> Child {
    let mut command = arena
        .plugin("unruly")
        .write("cut.toml", config)
        .command(&["run", "cut.toml", "--out", "cut.db", "--jobs", "1"]);
    let host = command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("a game is stored", || !arena.ringside(&["games", "cut.db"]).stdout.is_empty());
    host
}

/// A field of /proc/PID/stat, counted from the state.
fn stat(pid: u32, field: usize) -> Option<String> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    Some(stat.rsplit_once(") ")?.1.split(' ').nth(field)?.into())
}

pub fn descendants(ancestor: u32) -> Vec<u32> {
    let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let children: Vec<u32> = pids.filter(|&pid| stat(pid, 1) == Some(ancestor.to_string())).collect();
    children.into_iter().flat_map(|child| descendants(child).into_iter().chain([child])).collect()
}

fn wait_until_gone(pids: &[u32]) {
    wait_until("no process is left", || pids.iter().all(|&pid| stat(pid, 0).is_none_or(|state| state == "Z")));
}

#[test]
fn after_any_signal_no_worker_is_left_and_resume_ends_with_the_games_of_an_unbroken_run() {
    let whole = Arena::new().plugin("unruly").run(&slow_config(""), &["--jobs", "16"]).play();
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let arena = Arena::new();
        let mut host = start(&arena, &slow_config(""));
        let workers = descendants(host.id());
        if signal == Signal::KILL {
            kill_process(Pid::from_child(&host), signal)
        } else {
            kill_process_group(Pid::from_child(&host), signal)
        }
        .unwrap();
        let status = host.wait().unwrap();
        assert_eq!(
            (status.code(), status.signal()),
            if signal == Signal::KILL { (None, Some(9)) } else { (Some(130), None) }
        );
        assert!(!workers.is_empty());
        wait_until_gone(&workers);

        assert_eq!(arena.stored("cut.db").report["complete"], false);
        arena.ringside(&["resume", "cut.db", "--jobs", "16"]).success();
        let resumed = arena.stored("cut.db");
        assert_eq!((resumed.play(), &resumed.report["complete"]), (whole.clone(), &true.into()));
    }
}

#[test]
fn a_daemon_that_an_unconfined_plugin_leaves_dies_with_a_killed_host() {
    let arena = Arena::new();
    let mut host = start(
        &arena,
        &hunters("battleship.boards = 900\nlimits.isolation = 'process'", &["leave-daemon", "sleep"], ", ms = 50"),
    );
    let all = descendants(host.id());
    let is_daemon = |pid: &u32| fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|name| name == "sleep\n");
    assert!(all.iter().any(is_daemon));
    kill_process_group(Pid::from_child(&host), Signal::KILL).unwrap();
    host.wait().unwrap();
    wait_until_gone(&all);
}

#[test]
fn a_suspension_longer_than_every_limit_forfeits_nothing_on_either_clock() {
    let arenas = [Arena::new(), Arena::new()];
    let configs = ["cpu", "wall"].map(|kind| slow_config(&format!("clock = {{ kind = '{kind}', limit_ms = 2000 }}")));
    let hosts = [0, 1].map(|index| {
        let host = start(&arenas[index], &configs[index]);
        kill_process_group(Pid::from_child(&host), Signal::STOP).unwrap();
        host
    });
    sleep(Duration::from_millis(4500));
    hosts.iter().for_each(|host| kill_process_group(Pid::from_child(host), Signal::CONT).unwrap());
    for (mut host, arena) in hosts.into_iter().zip(arenas) {
        assert!(host.wait().unwrap().success());
        assert_eq!(arena.stored("cut.db").faults("sleep"), []);
    }
}

#[test]
fn a_running_tournament_keeps_its_file_and_its_plugin_to_itself() {
    let arena = Arena::new();
    // The second player's crashes make the run load the library again and again.
    let config = hunters("battleship.boards = 60\nlimits.max_faults = 'never'", &["sleep", "segfault"], ", ms = 50");
    let mut host = start(&arena, &config);
    arena.write("libunruly.so", "rebuilt, badly");
    assert_mentions(&arena.ringside(&["resume", "cut.db"]).refusal(), &["another run is writing it"]);
    assert!(host.wait().unwrap().success());
    let run = arena.stored("cut.db");
    assert_eq!(run.faults("sleep"), []);
    assert_eq!(run.faults("segfault").iter().filter(|(_, fault)| fault["turn"] == 3).count(), 60);
}

#[test]
fn resume_refuses_a_changed_plugin_data_file_or_boards_file() {
    let arena = Arena::new();
    let boards = |seed| arena.ringside(&["boards", "generate", "--count", "60", "--seed", seed]).stdout;
    arena.write("boards.txt", boards("1")).write("weights.bin", "1");
    let mut host =
        start(&arena, &(hunters("battleship.boards = 'boards.txt'", &["sleep"], ", ms = 50") + "data = 'weights.bin'"));
    host.kill().unwrap();
    host.wait().unwrap();
    let rebuilt = [fs::read(arena.path("libunruly.so")).unwrap(), vec![0]].concat();
    let renamed = fs::read(arena.plugin("wasteful").path("libwasteful.so")).unwrap();
    for (file, changed) in [
        ("libunruly.so", rebuilt),
        ("libunruly.so", renamed),
        ("weights.bin", "2".into()),
        ("boards.txt", boards("2").into()),
    ] {
        let original = fs::read(arena.path(file)).unwrap();
        assert_mentions(&arena.write(file, changed).ringside(&["resume", "cut.db"]).refusal(), &[file, "has changed"]);
        arena.write(file, original);
    }
    arena.ringside(&["resume", "cut.db", "--jobs", "16"]).success();
}

#[test]
fn a_run_that_runs_out_of_room_fails_and_can_be_resumed() {
    let arena = Arena::new();
    let config = "game = 'battleship'\nseed = 1\nbattleship.boards = 3000\nplayer = [{ name = 'random' }]";
    arena.write("full.toml", config);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -f 200; exec "$0" run full.toml --out full.db"#, RINGSIDE]).current_dir(arena.path(""));
    let said = Said::from(shell.output().unwrap());
    assert_eq!(said.status, Some(1));
    assert_mentions(&said.stderr, &["make room", "ringside resume full.db"]);
    assert_eq!(arena.stored("full.db").report["complete"], false);
    arena.ringside(&["resume", "full.db"]).success();
    assert_eq!(arena.stored("full.db").play(), arena.run(config, &[]).play());
}

#[test]
fn an_existing_file_is_never_overwritten() {
    let arena = Arena::new();
    arena
        .write("t.toml", "game = 'battleship'\nbattleship.boards = 1\nplayer = [{ name = 'random' }]")
        .write("mine.db", "precious");
    assert_mentions(
        &arena.ringside(&["run", "t.toml", "--out", "mine.db"]).refusal(),
        &["mine.db", "never overwritten"],
    );
    assert_mentions(&arena.ringside(&["resume", "mine.db"]).refusal(), &["not a results file"]);
    assert_eq!(fs::read(arena.path("mine.db")).unwrap(), b"precious");
    (0..3).for_each(|_| drop(arena.ringside(&["run", "t.toml"]).success()));
    assert_eq!(fs::read_dir(arena.path("results")).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let arena = Arena::new();
    let run = arena.run("game = 'battleship'\nbattleship.boards = 1000\nplayer = [{ name = 'random' }]", &[]);
    let mut games = arena.command(&["games", &run.file]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(games.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(Said::from(games.wait_with_output().unwrap()).success().stderr, "");
}

#[test]
fn a_closed_pipe_does_not_turn_a_failing_verdict_into_success() {
    let arena = Arena::new();
    arena.write("libtext.so", "hello");
    for arguments in [&["check", "libtext.so"][..], &["compare", "greedy", "chains", "--fail-if-worse", "--seed", "1"]]
    {
        let (_, unread) = std::io::pipe().unwrap();
        let status = arena.command(arguments).stdout(unread).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(1), "{arguments:?}");
    }
}

#[test]
fn an_interrupt_leaves_no_short_boards_file() {
    let arena = Arena::new();
    let mut child = arena.command(&["boards", "generate", "--count", "100000000", "--out", "b.txt"]).spawn().unwrap();
    wait_until("the file is there", || arena.path("b.txt").exists());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!((child.wait().unwrap().code(), arena.path("b.txt").exists()), (Some(130), false));
}
