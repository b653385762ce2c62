//! Commands in the sandbox: what they cannot do, which files they have, and how those are pinned.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions, compiled, list, project};
use crate::commands::{TALKER, hunt, python, talker};
use crate::interruptions::wait_until;

const SANDBOX: &str = "isolation = 'sandbox'\n";

fn what_works(isolation: &str) -> String {
    let arena = Arena::new();
    arena.copy(compiled("spy_command.c", &[]), "spy").write("path.txt", arena.path("").to_str().unwrap());
    fs::set_permissions(arena.path("spy"), Permissions::from_mode(0o755)).unwrap();
    arena.write("boards.txt", arena.ringside(&["boards", "generate", "--count", "1"]).stdout).write("victim", "text");
    let player =
        format!("[[player]]\ncommand = ['./spy']\nfiles = ['.']\ndata = 'path.txt'\nisolation = '{isolation}'");
    arena.write("spy.toml", hunt("battleship.boards = 'boards.txt'", &[player]));
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"exec "$0" run spy.toml --out spy.db 7<boards.txt"#, RINGSIDE]);
    Said::from(shell.current_dir(arena.path("")).env("ORGANISERS_SECRET", "2001").output().unwrap()).success();
    let run = arena.stored("spy.db");
    assert_eq!(run.report["players"][0]["isolation"], isolation);
    run.faults("spy")[0].1["detail"].as_str().unwrap().split_once("worked: ").unwrap().1.into()
}

#[test]
fn every_route_out_returns_an_error_in_the_sandbox_and_works_outside_it() {
    assert_eq!(what_works("sandbox"), "end");
    let open = "environment boards boards-beside config-beside results list write write-beside empty truncate chmod dates \
        lock processes parent signal fork socket datagrams shared-memory system-v memory-file death-signal end";
    assert_eq!(what_works("process"), open);
}

/// The names of the files that the player `own` can see beside itself.
fn files_seen(arena: &Arena, own: &str, others: &str) -> String {
    let player = talker("own", "play", "echo error sees * */*; continue") + SANDBOX + own;
    let run = arena.run(&hunt("battleship.boards = 1", &[player, others.into()]), &[]);
    run.faults("own")[0].1["detail"].as_str().unwrap().split_once("sees ").unwrap().1.replace(" */*", "")
}

#[test]
fn a_command_has_its_whole_folder_only_if_nothing_of_the_tournament_is_there() {
    let arena = Arena::new();
    for file in ["talker.sh", "notes.txt", "own/talker.sh", "own/book/a.txt", "own/.git/config", "own/rival.sh"] {
        arena.write(file, TALKER);
    }
    assert_eq!(files_seen(&arena, "", ""), "talker.sh");
    assert_eq!(files_seen(&arena, "files = ['own/book', 'notes.txt']\n", ""), "notes.txt own talker.sh own/book");
    assert_eq!(files_seen(&arena, "folder = 'own'\n", ""), "book rival.sh talker.sh book/a.txt");
    let rival = "[[player]]\ncommand = ['sh', 'own/rival.sh']";
    assert_eq!(files_seen(&arena, "folder = 'own'\n", rival), "talker.sh");
}

#[test]
fn a_command_has_the_modules_beside_its_script_and_none_that_a_rival_names() {
    let arena = Arena::new();
    for file in [
        "al/talker.sh",
        "al/bot.py",
        "al/helper.py",
        "secret.py",
        "b/talker.sh",
        "b/A.class",
        "b/A$1.class",
        "b/B.class",
    ] {
        arena.write(file, TALKER);
    }
    let players = "player = [{ name = 'al', command = ['sh', 'al/talker.sh', 'al/bot.py'], isolation = 'sandbox' },
        { name = 'a', command = ['sh', 'talker.sh', 'A'], folder = 'b', isolation = 'sandbox' },
        { name = 'b', command = ['sh', 'talker.sh', 'B'], folder = 'b', isolation = 'sandbox' }]";
    arena.write("test.toml", hunt(players, &[]));
    let config = arena.ringside(&["run", "test.toml", "--dry-run", "--format", "config"]).success().stdout;
    let files: Vec<_> = config.lines().filter_map(|line| line.strip_prefix("files = ")).collect();
    assert_eq!(files, [r#"["al"]"#, r#"["A$1.class", "A.class", "talker.sh"]"#, r#"["B.class", "talker.sh"]"#]);
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn scratch_files_count_though_they_are_deleted_or_deep() {
    let cases = [
        ("open", "kept = [tempfile.TemporaryFile() for _ in range(3)]; [f.write(bytes(20 << 20)) for f in kept]"),
        (
            "mapped",
            "f = tempfile.TemporaryFile('w+b', 0); f.write(b'x'); ctypes.CDLL(None).mmap(None, 1, 1, 1, f.fileno(), 0); f.close()",
        ),
        ("deep", "os.chdir(os.environ['TMPDIR']); [os.mkdir('d' * 200) or os.chdir('d' * 200) for _ in range(25)]"),
        ("modest", "f = tempfile.TemporaryFile(); f.truncate(1 << 20); kept = mmap.mmap(f.fileno(), 0)"),
    ];
    let player = |(name, code)| {
        python(
            name,
            &format!("if n == 0: import ctypes, mmap, os, tempfile; {code}; time.sleep(0.5)\n  print(n, flush=True)"),
        ) + SANDBOX
    };
    let run = Arena::new().run(&hunt("battleship.boards = 1", &cases.map(player)), &[]);
    for name in ["open", "mapped", "deep"] {
        assert_mentions(&run.faults(name)[0].1.to_string(), &["32 MB of files"]);
    }
    assert_eq!(run.faults("modest"), []);
}

#[test]
fn each_worker_has_a_fresh_scratch_folder_that_is_removed_and_cannot_grow_large() {
    let arena = Arena::new();
    arena.write("talker.sh", TALKER).write("tmp/.keep", "");
    let carries =
        talker("carries", "end", r#"[ -e "$TMPDIR/note" ] && exit 3; echo x > "$TMPDIR/note" || exit 4; exit"#);
    let fills = talker("fills", "play", r#"while :; do : > "$TMPDIR/$((n += 1))"; done"#);
    arena.write(
        "test.toml",
        hunt("battleship.boards = 3\nlimits.max_faults = 0", &[carries + SANDBOX, fills + SANDBOX]),
    );
    let mut command = arena.command(&["run", "test.toml", "--out", "run.db"]);
    Said::from(command.env("TMPDIR", arena.path("tmp")).output().unwrap()).success();
    let run = arena.stored("run.db");
    assert_eq!((run.seats("carries").len(), run.faults("carries")), (3, vec![]));
    assert_mentions(&run.faults("fills")[0].1.to_string(), &["memory", "32 MB of files"]);
    assert_eq!(fs::read_dir(arena.path("tmp")).unwrap().count(), 1);
}

#[test]
fn a_commands_folder_is_removed_even_if_the_host_is_killed() {
    let arena = Arena::new();
    let player = talker("stuck", "play", "echo here >&2; while :; do :; done") + SANDBOX;
    arena.write("talker.sh", TALKER).write("tmp/.keep", "").write("test.toml", hunt("", &[player]));
    let mut command = arena.command(&["run", "test.toml", "--show-output"]);
    let mut host = command.env("TMPDIR", arena.path("tmp")).stderr(fs::File::create(arena.path("log")).unwrap());
    host = host.stdout(Stdio::null()).arg("--jobs=1");
    let mut host = host.spawn().unwrap();
    let folders = || fs::read_dir(arena.path("tmp")).unwrap().count() - 1;
    wait_until("the command has spoken", || {
        fs::read_to_string(arena.path("log")).unwrap().contains("[stuck, game 0, turn 1] here")
    });
    assert_eq!(folders(), 1);
    host.kill().and_then(|()| host.wait()).unwrap();
    wait_until("its folder is gone", || folders() == 0);
}

#[test]
fn the_hash_covers_every_own_file_and_not_the_folders_place() {
    let arena = Arena::new();
    let config = |folder: &str| {
        let player = talker("own", "begin", ". ./first.sh") + SANDBOX + &format!("folder = '{folder}'");
        hunt("battleship.boards = 4", &[player])
    };
    for (folder, first) in [("a", 5), ("same", 5), ("other", 6)] {
        arena
            .write(&format!("{folder}/talker.sh"), TALKER)
            .write(&format!("{folder}/first.sh"), format!("first={first}"));
    }
    let half = arena.run(&config("a"), &["--shard", "1/2"]);
    assert_eq!(half.games[0]["moves"][0], 5);
    let merge_with = |folder| {
        let rest = arena.run(&config(folder), &["--shard", "2/2"]);
        arena.ringside(&["merge", &half.file, &rest.file, "--out", &format!("{folder}.db")])
    };
    assert_eq!(merge_with("same").success().stderr, "");
    assert_mentions(&merge_with("other").refusal(), &["the hash of the plugin"]);
    assert_mentions(&arena.run(&config("same"), &["--reuse", "same.db"]).stderr, &["Reusing 4 games"]);
    assert_mentions(&arena.run(&config("other"), &["--reuse", "same.db"]).stderr, &["Reusing 0 games"]);
    arena.write("a/first.sh", "first=6");
    arena.ringside(&["merge", &half.file, "--out", "half.db"]).success();
    assert_mentions(&arena.ringside(&["resume", "half.db"]).refusal(), &["has changed"]);
}

#[test]
fn a_script_on_the_command_line_is_confined_when_asked_and_check_tries_both_ways() {
    let arena = Arena::new();
    arena.write("bot", TALKER.replace("while read", ". ./settings\nwhile read")).write("settings", "");
    fs::set_permissions(arena.path("bot"), Permissions::from_mode(0o755)).unwrap();
    arena.write("boards.txt", arena.ringside(&["boards", "generate", "--count", "1"]).stdout);
    assert_mentions(&arena.ringside(&["hunt", "--hunter", "./bot"]).success().stderr, &["--isolation sandbox"]);
    let confined = arena.ringside(&["hunt", "--hunter", "./bot", "--isolation", "sandbox"]);
    assert_mentions(&confined.refusal(), &["./settings", "only the files that it names"]);
    let compared = arena.ringside(&["compare", "./bot", "density", "--isolation", "sandbox"]);
    assert_mentions(&compared.refusal(), &["./settings"]);
    let checked = arena.ringside(&["check", "./bot", "--only", "sandbox", "--seconds", "1"]).success();
    assert_mentions(&checked.stdout, &["warn  sandbox", "./settings"]);
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn memory_counts_once_it_is_touched_and_at_its_peak() {
    let threads = "if n == 0: [threading.Thread(target=time.sleep, args=[5], daemon=True).start() for _ in range(192)]";
    let players = [
        python("threads", &format!("{threads}\n  print(n, flush=True)")),
        python("burst", "if n == 3: b'x' * (100 << 20)\n  print(n, flush=True)"),
    ];
    for isolation in ["", SANDBOX] {
        let players = players.clone().map(|player| player + isolation);
        let run = Arena::new().run(&hunt("battleship.boards = 2\nlimits.memory_mb = 64", &players), &[]);
        assert_eq!(run.faults("threads"), []);
        assert_eq!(run.faults("burst").iter().map(|(_, fault)| &fault["kind"]).collect::<Vec<_>>(), ["memory"; 2]);
    }
}

#[test]
#[ignore = "needs numpy; run scripts/install-numpy"]
fn a_virtual_environments_packages_and_a_scripts_modules_are_at_hand() {
    let arena = Arena::new();
    let script = "import asyncio, tempfile, numpy, ringside, order\nasyncio.run(asyncio.sleep(0))\ntempfile.TemporaryFile()\n\
        class Mine(ringside.Hunter):\n def choose(self, sea): return numpy.array(sea.unknown_cells())[order.LAST]\nringside.run(Mine)";
    arena.write("bot.py", script).write("order.py", "LAST = -1");
    let interpreter = project().join("target/venv/bin/python");
    let run = arena.run(
        &hunt("battleship.boards = 2", &[format!("[[player]]\ncommand = [{interpreter:?}, 'bot.py']\n{SANDBOX}")]),
        &[],
    );
    assert_eq!((list(&run.games[0]["moves"])[0].as_u64(), run.faults("strategy")), (Some(99), vec![]));
}
