//! No forfeit comes from the machine, from another player or from how the games were shared out.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions};
use crate::commands::TALKER;
use crate::vices::hunters;

/// Starts a run into out.db, and returns once its players have been tried and its file exists.
fn start(arena: &Arena, config: &str) -> Child {
    let mut command = arena.write("test.toml", config).command(&["run", "test.toml", "--out", "out.db", "--jobs", "1"]);
    let mut host = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !arena.path("out.db").exists() {
        assert_eq!(host.try_wait().unwrap(), None);
        sleep(Duration::from_millis(2));
    }
    host
}

fn children(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists = threads.map(|thread| fs::read_to_string(thread.path().join("children")).unwrap_or_default());
    lists.collect::<String>().split_whitespace().map(|child| child.parse().unwrap()).collect()
}

#[test]
fn a_library_whose_worker_is_killed_forfeits_nothing_though_it_never_repeats_its_moves() {
    let arena = Arena::new();
    let config = hunters("battleship.boards = 2", &["sleep"], ", ms = 2000, is_random = 1");
    let mut host = start(arena.plugin("unruly"), &config);
    let is_in_its_sleep = |worker: &u32| {
        let call = fs::read_to_string(format!("/proc/{worker}/syscall")).unwrap_or_default();
        call.starts_with(&format!("{} ", libc::SYS_clock_nanosleep))
    };
    let worker = loop {
        assert_eq!(host.try_wait().unwrap(), None);
        if let Some(worker) = children(host.id()).into_iter().find(is_in_its_sleep) {
            break worker;
        }
        sleep(Duration::from_millis(10));
    };
    kill_process(Pid::from_raw(worker as i32).unwrap(), Signal::KILL).unwrap();
    assert!(host.wait().unwrap().success());
    let run = arena.stored("out.db");
    assert_eq!((run.games.len(), run.faults("sleep"), run.caveats("disturbed")), (2, vec![], vec!["sleep"]));
}

#[test]
fn a_command_that_is_killed_once_and_repeats_its_moves_forfeits_nothing() {
    let code = "[ $shots != 5 ] || [ -e killed ] || { touch killed; kill -9 $$; }";
    let player = format!("player = [{{ name = 'a', command = ['sh', 'talker.sh', 'play', '{code}'] }}]");
    let arena = Arena::new();
    let run =
        arena.write("talker.sh", TALKER).run(&format!("game = 'battleship'\nbattleship.boards = 1\n{player}"), &[]);
    assert_eq!((run.faults("a"), run.caveats("disturbed")), (vec![], vec!["a"]));
}

#[test]
fn a_sandboxed_plugin_cannot_pass_its_own_kill_off_as_an_accident() {
    let config = hunters("battleship.boards = 1", &["kill-self", "kill-self-by-timer"], "");
    let run = Arena::new().plugin("unruly").run(&config, &[]);
    assert_mentions(&run.faults("kill-self")[0].1["detail"].to_string(), &["SIGSYS", "sending itself SIGKILL"]);
    // The fixture aborts if it is refused its timer.
    assert_mentions(&run.faults("kill-self-by-timer")[0].1["detail"].to_string(), &["SIGABRT"]);
}

#[test]
fn an_unconfined_hunter_buys_no_second_try_by_killing_itself() {
    let settings = "battleship.boards = 100\nlimits = { isolation = 'process', max_faults = 'never' }";
    let config = hunters(settings, &["give-up-when-unlucky"], ", is_random = 1");
    let run = Arena::new().plugin("unruly").run(&config, &["--jobs", "1"]);
    // It gives up about four games in five. With three more tries at each, it would forfeit under half.
    assert!(run.faults("give-up-when-unlucky").len() >= 60, "{}", run.faults("give-up-when-unlucky").len());
}

#[test]
fn a_leak_costs_no_game_however_the_games_are_shared_out_and_is_reported() {
    let arena = Arena::new();
    arena.plugin("unruly");
    let config = |params| hunters("battleship.boards = 120\nlimits.memory_mb = 64", &["leak"], params);
    let whole = arena.run(&config(""), &["--jobs", "1"]);
    let shards = ["1/2", "2/2"].map(|shard| arena.run(&config(""), &["--shard", shard]).file);
    arena.ringside(&["merge", &shards[0], &shards[1], "--out", "merged.db"]).success();
    let reused = arena.run(&config(""), &["--reuse", &whole.file]);
    for other in [arena.run(&config(""), &["--jobs", "4"]), arena.stored("merged.db"), reused] {
        assert_eq!((other.play(), other.caveats("leaks")), (whole.play(), vec!["leak"]));
    }
    assert_eq!(whole.faults("leak"), []);
    assert_mentions(&whole.stderr, &["leaks about 4.0 MB a game"]);
    assert_eq!(arena.run(&config(", is_random = 1"), &["--jobs", "1"]).faults("leak"), []);
}

#[test]
fn a_job_keeps_only_as_many_idle_workers_as_fit_in_one_memory_limit() {
    let arena = Arena::new();
    let player = |number| format!("[[player]]\nname = 'p{number}'\nplugin = 'libwalker.so'\nparams.kb = 50000\n");
    let players: String = (0..6).map(player).collect();
    let config = format!("game = 'dots'\ndots.sizes = [2]\nschedule.rounds = 1\nlimits.memory_mb = 64\n{players}");
    let mut host = start(arena.plugin("walker"), &config);
    let mut most_workers = 0;
    while host.try_wait().unwrap().is_none() {
        most_workers = most_workers.max(children(host.id()).len());
        sleep(Duration::from_millis(2));
    }
    assert_eq!((most_workers, arena.stored("out.db").games.len()), (3, 30));
}

#[test]
#[ignore = "needs root, to run as a user of its own"]
fn a_player_that_uses_up_the_users_threads_harms_only_itself() {
    const UNUSED_USER: u32 = 61_234;
    let arena = Arena::new();
    arena.plugin("unruly").copy(RINGSIDE, "ringside");
    arena.write("test.toml", hunters("battleship.boards = 600", &["park-threads", "work-on-thread"], ", ms = 0.1"));
    for path in ["", "ringside"] {
        fs::set_permissions(arena.path(path), Permissions::from_mode(0o777)).unwrap();
    }
    for jobs in ["1", "2", "4"] {
        let out = format!("{jobs}.db");
        let mut command = Command::new("prlimit");
        command.args(["--nproc=300", "./ringside", "run", "test.toml", "--jobs", jobs, "--out", &out]);
        Said::from(command.current_dir(arena.path("")).uid(UNUSED_USER).output().unwrap()).success();
        let run = arena.stored(&out);
        assert_eq!((run.seats("work-on-thread").len(), run.faults("work-on-thread")), (600, vec![]));
        assert_mentions(&run.faults("park-threads")[0].1["detail"].to_string(), &["may have only", "ulimit -u"]);
    }
}
