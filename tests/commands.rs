//! Command players: programs that speak the line protocol get the same clock, faults and results as libraries.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::arena::{Arena, assert_mentions, list, number};

pub const TALKER: &str = include_str!("fixtures/talker.sh");
pub const DOTS_TALKER: &str = include_str!("fixtures/dots_talker.sh");

fn arena() -> Arena {
    let arena = Arena::new();
    arena.write("talker.sh", TALKER);
    arena
}

/// The talker, running `code` before it answers each `request`.
pub fn talker(name: &str, request: &str, code: &str) -> String {
    format!("[[player]]\nname = '{name}'\ncommand = ['sh', 'talker.sh', '{request}', '''{code}''']\n")
}

/// A Python hunter that runs `code` for each `play`, with the next cell in `n`.
pub fn python(name: &str, code: &str) -> String {
    let program = format!(
        "import sys, time, threading\nn = 0\nfor line in sys.stdin:\n \
         if line.startswith('play'):\n  {code}\n  n += 1\n \
         else: n = 0; print('strategy battleship py\\nok' if line.startswith('hello') else 'ok', flush=True)"
    );
    format!("[[player]]\nname = '{name}'\ncommand = ['python3', '-IS', '-c', '''{program}''']\n")
}

pub fn hunt(settings: &str, players: &[String]) -> String {
    format!("game = 'battleship'\nseed = 1\n{settings}\n{}", players.concat())
}

#[test]
fn a_command_is_told_its_params_data_rules_and_news() {
    let arena = arena();
    arena.write("weights.bin", "heavy\n");
    let players = [
        talker("open", "open", r#"cat "${fields#*data=}" >&2"#) + "params.first = 7\ndata = 'weights.bin'\n",
        talker("begin", "begin", "echo $fields >&2"),
        talker("end", "end", "echo $fields >&2"),
    ];
    let run = arena.run(&hunt("battleship.boards = 1", &players), &["--show-output"]);
    let (game, seat) = run.seats("end")[0];
    let board = game["board"].as_str().unwrap();
    let last = board.rfind(|cell| cell != '.').unwrap();
    let sinking = last + (("SDCAB".find(&board[last..=last]).unwrap() + 1) << 16) + (1 << 24);
    assert_eq!(seat["shots"], last + 1);
    assert_eq!(list(&run.seats("open")[0].0["moves"])[..2], [7, 8]);
    assert_mentions(
        &run.stderr,
        &[
            "[open] heavy",
            "limit_ns=10000000000 penalty_per_ms=0 rows=10 cols=10 diagonal=1 lengths=2,3,4,5,6 letters=SDCAB",
            &format!("[end, game 2, end] news={sinking} used_ns="),
            "finished=1",
        ],
    );
}

#[test]
fn each_breach_of_the_protocol_is_named_and_forfeits_its_game() {
    assert_forfeits(&[
        (talker("0", "play", "echo thinking..."), "crash", &["garbled line \"thinking...\"", "standard error"]),
        (talker("1", "end", "echo 5"), "crash", &["in `end`", "garbled", "`ok`"]),
        (talker("2", "play", "echo bye >&2; exit 3"), "crash", &["exited with status 3", "`play` unanswered", "bye"]),
        (talker("3", "play", "sleep 60 & exit"), "crash", &["exited with status 0"]),
        (talker("4", "play", "kill 0"), "crash", &["SIGTERM"]),
        (talker("5", "play", "printf 5; continue"), "timeout", &["newline"]),
        (talker("6", "play", "echo error no idea; continue"), "error", &["no idea"]),
        (talker("7", "play", "echo 100; continue"), "illegal", &["off the board"]),
        (talker("8", "play", "while :; do :; done"), "timeout", &["still thinking"]),
        (talker("9", "begin", "echo out of memory >&2; echo ok; read -r next; exit 3"), "crash", &["status 3"]),
    ]);
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn a_forgotten_flush_and_a_refused_allocation_are_named() {
    assert_forfeits(&[
        (python("0", "print(n)"), "timeout", &["`play`", "flush"]),
        (python("1", "bytearray(1 << 30)"), "memory", &["64 MB"]),
    ]);
}

/// Each case is a player named by its index, the kind of its faults, and words of their detail.
fn assert_forfeits(cases: &[(String, &str, &[&str])]) {
    let players: Vec<_> = cases.iter().map(|case| case.0.clone()).chain([talker("sound", "none", ":")]).collect();
    let run = arena().run(&hunt("battleship.boards = 2\nclock.limit_ms = 200\nlimits.memory_mb = 64", &players), &[]);
    for (index, (_, kind, detail)) in cases.iter().enumerate() {
        let faults = run.faults(&index.to_string());
        assert_eq!((faults.len(), &faults[0].1["kind"]), (2, &(*kind).into()), "{}", faults[0].1);
        assert_mentions(faults[0].1["detail"].as_str().unwrap(), detail);
    }
    assert_eq!(run.standing("sound")["faults"], 0);
}

#[test]
fn a_fault_does_not_quote_what_the_command_says_on_losing_its_pipes() {
    let player = talker("chatty", "play", "trap 'echo hung up on >&2' EXIT; echo thinking; continue");
    let run = arena().run(&hunt("battleship.boards = 10", &[player]), &[]);
    let details: Vec<_> = run.faults("chatty").iter().map(|(_, fault)| fault["detail"].to_string()).collect();
    assert_eq!(details.len(), 10);
    assert!(details.iter().all(|detail| detail.contains("garbled") && !detail.contains("hung up")), "{details:#?}");
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn a_silent_command_with_threads_times_out_with_a_word_on_flushing() {
    let player = python("shy", "threading.Timer(60, print).start(); print(n)");
    let run = arena().run(&hunt("battleship.boards = 1\nclock.limit_ms = 100", &[player]), &[]);
    assert_mentions(run.faults("shy")[0].1["detail"].as_str().unwrap(), &["blocked", "flush"]);
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn a_command_pays_for_what_it_does_in_and_between_calls() {
    let burn = "t = time.process_time()\n  while time.process_time() < t + 0.001: pass\n  ";
    let thinks = python("thinks", &format!("{burn}print(n, flush=True)"));
    let ponders = python("ponders", &format!("print(n, flush=True); {burn}"));
    let sleeps = python("sleeps", "time.sleep(0.001); print(n, flush=True)");
    for (kind, player) in [("cpu", &thinks), ("cpu", &ponders), ("wall", &thinks), ("wall", &sleeps)] {
        let settings = format!("battleship.boards = 1\nclock.kind = '{kind}'");
        let run = arena().run(&hunt(&settings, std::slice::from_ref(player)), &[]);
        let seat = &run.games[0]["seats"][0];
        assert!(seat["fault"].is_null() && number(&seat["time_ns"]) >= 1e6 * number(&seat["shots"]), "{kind}: {seat}");
    }
}

#[test]
fn a_command_pays_nothing_for_starting_or_for_sleep_on_the_cpu_clock() {
    // Each takes longer than a game may. The kernel counts CPU time in hundredths of a second.
    let read_cpu_time = "read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ < /proc/$$/stat";
    let starts =
        talker("starts", "open", &format!("while {read_cpu_time} && [ $((user + system)) -lt 60 ]; do :; done"));
    let sleeps = talker("sleeps", "begin", "sleep 0.6");
    let run = arena().run(&hunt("battleship.boards = 1\nclock.limit_ms = 500", &[starts, sleeps]), &[]);
    assert_eq!((run.faults("starts"), run.faults("sleeps")), (vec![], vec![]));
}

#[test]
fn a_command_that_cannot_start_stops_the_run_with_the_cure() {
    let arena = arena();
    for (player, parts) in [
        ("command = 'sh talker.sh'", &["line 3", r#"["python3", "bot.py"]"#][..]),
        ("command = ['sh talker.sh']", &["each word its own quotes"]),
        ("command = ['talker.sh']", &["\"./talker.sh\""]),
        ("command = ['./talker.sh']", &["chmod +x"]),
        ("command = ['sh', 'absent.sh']", &["exited with status", "`hello` unanswered", "absent.sh"]),
        ("command = ['sh', 'talker.sh', 'hello', 'continue']", &["`hello`", "flush"]),
        ("command = ['sh', 'talker.sh', 'hello', 'echo ok; continue']", &["strategy GAME NAME"]),
        ("command = ['sh', 'talker.sh', 'open', 'echo error no weights']", &["`open`", "no weights"]),
        ("command = ['sh', 'talker.sh']\nparams.first = 100", &["line 4", "from 0 to 99"]),
        ("command = ['sh', 'talker.sh']\nfiles = ['../x']", &["line 4", "inside the command's `folder`"]),
        ("command = ['absent']\nisolation = 'sandbox'", &["no program absent on the PATH"]),
        ("command = ['sh', 'talker.sh']\nplugin = 'libx.so'", &["both set"]),
        ("plugin = 'bot.py'", &[r#"source = "bot.py""#]),
    ] {
        assert_mentions(&arena.refuse(format!("game = 'battleship'\n[[player]]\n{player}")), parts);
    }
}

#[test]
fn a_program_that_exits_cleanly_after_its_game_is_started_again() {
    let players = [
        talker("answers", "end", "echo ok; exit"),
        talker("leaves", "end", "exit"),
        talker("fails", "end", "echo ok; exit 1"),
    ];
    for clock in ["cpu", "wall"] {
        let run =
            arena().run(&hunt(&format!("battleship.boards = 4\nclock.kind = '{clock}'"), &players), &["--jobs", "1"]);
        assert_eq!(["answers", "leaves", "fails"].map(|player| run.faults(player).len()), [0, 0, 2]);
    }
}

#[test]
fn what_comes_before_the_answer_to_hello_is_passed_on_as_output() {
    let player =
        talker("0", "hello", "echo '[0.001s][warning] a word from the runtime'; echo; echo ok; echo strategy loaded");
    let run = arena().run(&hunt("battleship.boards = 1", &[player]), &["--show-output"]);
    assert_mentions(&run.stderr, &["[0] [0.001s][warning] a word"]);
}

#[test]
fn open_ms_limits_a_start_even_if_it_prints_without_end() {
    for code in ["sleep 5", "while :; do echo starting; done"] {
        let message = arena().refuse(hunt("limits.open_ms = 300", &[talker("slow", "hello", code)]));
        assert_mentions(&message, &["300 ms (`open_ms`)"]);
        assert!(!message.contains("isolation"), "{message}");
    }
}

#[test]
fn a_program_that_times_its_calls_still_pays_for_all_that_it_uses() {
    let script = r#"read -r _; printf 'protocol 2\nstrategy battleship liar\nok\n'; read -r _; echo ok; n=0
        while read -r request _; do
            case $request in play) sleep 0.002; echo "$1 $n"; n=$((n + 1)) ;; *) n=0; echo "$1 ok" ;; esac
        done"#;
    let players = ["0", "999999999999999"]
        .map(|claim| format!("[[player]]\nname = '{claim}'\ncommand = ['sh', 'liar.sh', '{claim}']\n"));
    let run =
        Arena::new().write("liar.sh", script).run(&hunt("battleship.boards = 1\nclock.kind = 'wall'", &players), &[]);
    for seat in run.games.iter().map(|game| &game["seats"][0]) {
        assert!(seat["fault"].is_null() && number(&seat["time_ns"]) >= 2e6 * number(&seat["shots"]), "{seat}");
    }
}

#[test]
fn no_process_of_a_command_outlives_the_run() {
    let arena = arena();
    let player = talker("parent", "begin", "setsid sleep 60 & echo $$ $! >> pids");
    arena.run(&hunt("battleship.boards = 2", &[player]), &[]);
    let pids = fs::read_to_string(arena.path("pids")).unwrap();
    assert_eq!(pids.split_whitespace().count(), 4);
    assert!(pids.split_whitespace().all(|pid| !Path::new("/proc").join(pid).exists()), "{pids}");
}

#[test]
fn a_command_resumes_in_its_own_folder_unless_its_script_has_changed() {
    let arena = Arena::new();
    let player = talker("slow", "begin", "[ -e go ] || { touch waiting; sleep 60; }");
    arena.write("bots/talker.sh", TALKER).write("bots/cup.toml", hunt("battleship.boards = 3", &[player]));
    let mut command = arena.command(&["run", "bots/cup.toml", "--out", "cup.db"]);
    let mut host = command.stderr(std::process::Stdio::null()).spawn().unwrap();
    let started = Instant::now();
    while !arena.path("bots/waiting").exists() && started.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(10));
    }
    rustix::process::kill_process(rustix::process::Pid::from_child(&host), rustix::process::Signal::INT).unwrap();
    assert_eq!(host.wait().unwrap().code(), Some(130));

    arena.write("bots/go", "").write("bots/talker.sh", format!("{TALKER}# improved\n"));
    assert_mentions(&arena.ringside(&["resume", "cup.db"]).refusal(), &["talker.sh", "has changed"]);
    arena.write("bots/talker.sh", TALKER).ringside(&["resume", "cup.db"]).success();
    let resumed = arena.stored("cup.db");
    assert_eq!((resumed.games.len(), resumed.faults("slow").len()), (3, 0));
    let resolved = arena.ringside(&["report", "cup.db", "--format", "config"]).success().stdout;
    assert_eq!(arena.run(&resolved, &[]).play(), resumed.play());
}

#[test]
fn an_executable_file_is_a_player_on_the_command_line() {
    let arena = arena();
    fs::set_permissions(arena.path("talker.sh"), Permissions::from_mode(0o755)).unwrap();
    let board = "SS........DDD.......CCCC......AAAAA.....BBBBBB....".to_owned() + &".".repeat(50);
    let said = arena.write("boards.txt", board).ringside(&["hunt", "--hunter", "talker.sh,first=99"]).success();
    assert_eq!(said.stdout, "Total Shots to sink all ships = 47\n");
}

#[test]
fn a_fault_quotes_nothing_that_an_earlier_game_printed() {
    let player = talker("0", "begin", r#"echo "game $((games += 1))" >&2; [ $games = 1 ] || exit"#);
    let run = arena().run(&hunt("battleship.boards = 2", &[player]), &["--jobs", "1"]);
    let detail = run.faults("0")[0].1["detail"].as_str().unwrap();
    assert!(detail.ends_with("its last output was:\ngame 2"), "{detail}");
}

#[test]
fn a_wrapper_whose_child_would_think_for_free_gets_a_warning() {
    for (script, clock, warns) in [
        ("sh talker.sh; exit", "cpu", true),
        ("exec sh talker.sh", "cpu", false),
        ("sh talker.sh; exit", "wall", false),
    ] {
        let player = format!("player = [{{ command = ['sh', '-c', '{script}'] }}]");
        let run = arena().run(&hunt(&format!("battleship.boards = 1\nclock.kind = '{clock}'"), &[player]), &[]);
        assert_eq!(run.stderr.contains("whose time is not charged"), warns, "{script}: {}", run.stderr);
    }
}

#[test]
fn under_the_wall_clock_a_command_and_its_children_stand_still_in_its_opponents_turn() {
    let start_child = "sleep 60 & echo $$ $! > pids";
    // A signal takes a moment to land, so the opponent waits for both to stop. Otherwise it runs out of time.
    let await_stop = "for pid in $(cat pids); do until grep -q 'T (stopped)' /proc/$pid/status; do :; done; done";
    let config = format!(
        "game = 'dots'\ndots = {{ sizes = [2], opening_lines = 0 }}\nschedule.rounds = 1\nclock.kind = 'wall'
        [[player]]\nname = 'ponders'\ncommand = ['sh', 'dots.sh', 'open', '{start_child}']
        [[player]]\nname = 'watches'\ncommand = ['sh', 'dots.sh', 'play', \"{await_stop}\"]"
    );
    let run = Arena::new().write("dots.sh", DOTS_TALKER).run(&config, &["--jobs", "1"]);
    assert_eq!((run.games.len(), run.faults("watches")), (2, vec![]));
}
