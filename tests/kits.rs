//! The kits for Python, Java and JavaScript keep the board as the Rust SDK does, and their faults are explained.

use std::collections::BTreeSet;
use std::process::Command;

use itertools::Itertools;
use ringside_sdk::battleship::{Cell, Mark, Reveal, Rules, Sea, Ship, read_boards};
use ringside_sdk::dots::{Board, Grid};

use crate::arena::{Arena, Run, assert_mentions, list, number, project};
use crate::submissions::{HANDINS, players, reason};

/// An arena with a fixture that prints what its kit keeps, and the table of a player that is made from it.
fn echo(file: &str) -> (Arena, String) {
    let arena = Arena::new();
    arena.copy(project().join("tests/fixtures/kits").join(file), file).write("stride.bin", "seven!!");
    (arena, format!("[[player]]\nname = 'echo'\nsource = '{file}'\ndata = 'stride.bin'\n"))
}

fn printed(run: &Run) -> BTreeSet<&str> {
    run.stderr.lines().filter_map(|line| Some(line.strip_prefix("[echo")?.split_once("] ")?.1)).collect()
}

fn keeps_the_board(file: &str) {
    let (arena, player) = echo(file);
    let settings = "game = 'dots'\nseed = 1\ndots = { sizes = ['4x6'], opening_lines = 0 }\nschedule.rounds = 3";
    let run = arena.run(&format!("{settings}\n{player}[[player]]\nname = 'random'"), &["--show-output"]);
    let mut expected = BTreeSet::from(["before the kit".to_owned()]);
    for game in &run.games {
        let seat = list(&game["seats"]).iter().position(|seat| seat["player"] == "echo").unwrap();
        let mut board = Board::new(Grid::new(4, 6).unwrap());
        let mut squares = [0, 0];
        let mut mover = 0;
        for number in list(&game["moves"]).iter().map(|line| line.as_u64().unwrap() as u32) {
            let line = board.grid().line(number).unwrap();
            if mover == seat {
                expected.insert(format!("{number} {} {}", board.completes(line), u8::from(board.is_safe(line))));
            }
            let completed = board.draw(line);
            squares[mover] += completed;
            mover ^= usize::from(completed == 0);
        }
        expected.insert(format!("end {seat} {} {}", squares[seat], squares[1 - seat]));
    }
    assert_eq!(printed(&run), expected.iter().map(String::as_str).collect());
}

fn keeps_the_sea(file: &str) {
    let (arena, player) = echo(file);
    let settings =
        "game = 'battleship'\nseed = 1\nbattleship = { boards = 40, size = '4x5', ships = { S = 2, D = 3 } }";
    let run = arena.run(&format!("{settings}\n{player}params.first = 6"), &[]);
    assert_eq!((run.games.len(), run.faults("echo")), (40, vec![]));
    for game in &run.games {
        let board = game["board"].as_str().unwrap().as_bytes();
        let shots: Vec<_> = list(&game["moves"]).iter().map(|cell| cell.as_u64().unwrap() as usize).collect();
        assert_eq!(shots[0], 6);
        for count in 1..shots.len() {
            let unknown: Vec<_> = (0..20).filter(|cell| !shots[..count].contains(cell)).collect();
            let ways = ways_to_lie(board, &unknown, b'S', 2) + ways_to_lie(board, &unknown, b'D', 3);
            assert_eq!(shots[count], unknown[ways * 7 % unknown.len()], "{game}");
        }
    }
}

/// The sea is crowded, so that sunk ships often leave doubt about where they lay.
fn knows_what_the_sdk_knows(file: &str) {
    let (arena, player) = echo(file);
    for reveal in Reveal::ALL {
        let rules = Rules::new(4, 4, true, &[('A', 2), ('B', 2), ('C', 3), ('D', 3)]).unwrap().with_reveal(reveal);
        let sea =
            format!("boards = 25\nsize = 4\nships = {{ A = 2, B = 2, C = 3, D = 3 }}\nreveal = '{}'", reveal.name());
        let config = format!("game = 'battleship'\nseed = 1\n[battleship]\n{sea}\n{player}params.repeats = 0.2");
        let run = arena.run(&config, &["--show-output"]);
        let mut expected = BTreeSet::new();
        for game in &run.games {
            let layout = read_boards(rules, game["board"].as_str().unwrap().as_bytes()).next().unwrap().unwrap();
            let mut sea = Sea::new(rules);
            for cell in list(&game["moves"]) {
                expected.insert(knowledge(&sea).replace(' ', ""));
                sea.record(layout.answer(&sea, Cell(number(cell) as u16)));
            }
        }
        let kept = printed(&run).into_iter().filter_map(|line| line.strip_prefix("kept"));
        assert_eq!((run.games.len(), run.faults("echo")), (25, vec![]));
        assert_eq!(kept.map(|line| line.replace(' ', "")).collect::<BTreeSet<_>>(), expected);
    }
}

/// All that a sea knows, as the fixtures print it.
fn knowledge(sea: &Sea) -> String {
    let rules = sea.rules();
    let mark = |cell| match sea.mark(cell) {
        Mark::Hit(Ship::UNNAMED) => -3,
        Mark::Unknown => -2,
        Mark::Miss => -1,
        Mark::Hit(ship) => i32::from(ship.0),
    };
    let marks = rules.cells().map(mark).collect_vec();
    let hits = rules.ships().map(|ship| sea.hits(ship)).collect_vec();
    let open_hits = sea.open_hits().map(Cell::index).collect_vec();
    let over_hits = sea.open_hits().map(|hit| sea.placements_over(hit).count()).collect_vec();
    let ways = |ship| sea.placements(ship).map(|way| way.cells().map(Cell::index).collect_vec()).collect_vec();
    let every_ship = rules.ships().map(ways).collect_vec();
    format!("{} {marks:?} {hits:?} {open_hits:?} {over_hits:?} {every_ship:?}", rules.reveal().name())
}

/// Counts the placements of a ship on 4 rows of 5 cells that agree with all that was shot. A sunk ship has none.
fn ways_to_lie(board: &[u8], unknown: &[usize], letter: u8, length: i32) -> usize {
    let starts = itertools::iproduct!(0..4, 0..5, [(0, 1), (1, 0), (1, 1), (1, -1)]);
    let cell = |row: i32, col: i32| (row < 4 && (0..5).contains(&col)).then_some((row * 5 + col) as usize);
    let placements = starts.filter_map(|(row, col, (down, right))| {
        (0..length).map(|step| cell(row + step * down, col + step * right)).collect::<Option<Vec<_>>>()
    });
    let agrees = |cells: &Vec<usize>| {
        (0..20).all(|cell| unknown.contains(&cell) || cells.contains(&cell) == (board[cell] == letter))
    };
    placements.filter(agrees).filter(|cells| cells.iter().any(|cell| unknown.contains(cell))).count()
}

/// An exception forfeits only its own game, though many are open.
fn names_its_exception(file: &str, parts: &[&str]) {
    let (arena, player) = echo(file);
    let run =
        arena.run(&format!("game = 'battleship'\nseed = 1\nbattleship.boards = 12\n{player}params.first = 99"), &[]);
    let faults = run.faults("echo");
    assert!((1..=6).contains(&faults.len()) && run.games.len() == 12, "{faults:?}");
    for (_, fault) in faults {
        let detail = fault["detail"].as_str().unwrap();
        assert_mentions(detail, parts);
        assert!(!detail.contains('\t') && !detail.contains("/own/"), "{detail}");
    }
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn the_python_kit_keeps_the_game_and_names_an_exception() {
    keeps_the_board("echo.py");
    keeps_the_sea("echo.py");
    knows_what_the_sdk_knows("echo.py");
    names_its_exception("echo.py", &["IndexError", "echo.py\", line"]);
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn the_manuals_python_strategy_plays() {
    let page = include_str!("../docs/kits.md");
    let script = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let checked = Arena::new().write("mine.py", script).ringside(&["check", "mine.py,caution=2.5", "--only", "usual"]);
    assert_mentions(&checked.success().stdout, &["ok    usual"]);
}

#[test]
#[ignore = "needs Node.js; run scripts/install-node"]
fn the_javascript_kit_keeps_the_game_and_names_an_exception() {
    keeps_the_board("echo.js");
    keeps_the_sea("echo.js");
    knows_what_the_sdk_knows("echo.js");
    names_its_exception("echo.js", &["TypeError", "echo.js:"]);
}

#[test]
#[ignore = "needs Java; run scripts/install-java"]
fn the_java_kit_keeps_the_game_and_names_an_exception() {
    keeps_the_board("echo_dots.java");
    keeps_the_sea("echo_battleship.java");
    knows_what_the_sdk_knows("echo_battleship.java");
    names_its_exception("echo_battleship.java", &["IndexOutOfBoundsException", "    at my.bots.Sea.choose(Sea.java:"]);
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn among_many_open_games_each_is_charged_its_own_time() {
    let script = "import ringside, time\nclass Mine(ringside.Hunter):\n def choose(self, sea):\n  \
        if sea.last_shot is not None: return sea.unknown_cells()[0]\n  \
        start = time.process_time()\n  \
        while self.seed % 8 == 0 and time.process_time() < start + 0.03: pass\n  \
        return int(self.seed % 8 == 0)\nringside.run(Mine)";
    let arena = Arena::new();
    let run = arena.write("handins/random.py", script).run(&HANDINS.replace("= 3", "= 120"), &["--jobs", "1"]);
    let times = |thinks: u64| {
        let games = run.games.iter().filter(move |game| game["moves"][0] == thinks);
        games.map(|game| number(&game["seats"][0]["time_ns"]))
    };
    assert!(times(1).count() > 5 && times(1).all(|time| time >= 29e6));
    assert!(times(0).filter(|&time| time < 10e6).count() > 90);
}

#[test]
#[ignore = "needs Java; run scripts/install-java"]
fn java_plays_as_a_jar_and_fits_its_heap_to_the_limit_confined_or_not() {
    let arena = Arena::new();
    let source = r#"// Caf?
        class Churn extends Ringside.Hunter {
            static byte[][] kept = new byte[8][];
            protected int choose(Ringside.Sea sea) {
                for (int i = 0; i < 4; i++) java.util.Arrays.fill(kept[random.nextInt(8)] = new byte[1 << 20], (byte) 1);
                return sea.lastShot + 1;
            }
            public static void main(String[] args) { Ringside.run("churn", "", Churn::new); }
        }"#;
    arena.write("Churn.java", source).copy(project().join("plugins/examples/java/Ringside.java"), "Ringside.java");
    let build = "javac -d classes *.java && mkdir handins && jar cfe handins/packed.jar Churn -C classes .";
    assert!(Command::new("sh").args(["-c", build]).current_dir(arena.path("")).status().unwrap().success());
    arena.write(
        "handins/legacy.java",
        source.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect::<Vec<_>>(),
    );
    arena.write("handins/typo.java", "public class Typo { int x = ; }").write("handins/idle.java", "class Idle {}");
    let listed = ["process", "sandbox"].map(|name| {
        format!("[[player]]\nname = '{name}'\ncommand = ['java', '-cp', 'classes', 'Churn']\nisolation = '{name}'\n")
    });
    let run = arena.run(&format!("{HANDINS}limits.memory_mb = 128\n{}", listed.concat()), &[]);
    assert_eq!(players(&run), ["process", "sandbox", "legacy", "packed"]);
    assert!(players(&run).iter().all(|player| run.faults(player).is_empty()), "{}", run.report["standings"]);
    assert_mentions(reason(&run, "typo"), &["Typo.java:1: error"]);
    assert_mentions(reason(&run, "idle"), &["`main`"]);
}

#[test]
#[ignore = "needs Python and Node.js; run scripts/install-python and scripts/install-node"]
fn a_script_is_rejected_only_if_it_cannot_play_and_then_with_its_interpreters_message() {
    let arena = Arena::new();
    arena
        .write("handins/a.py", "\ndef broken(:")
        .write("handins/b.js", "\nlet = = 1;")
        .write("handins/c.py", "while True: pass");
    arena.write("handins/d.js", "require('absent');");
    arena.write(
        "handins/e.py",
        "from ringside import *\nrun(*[type('A', (Hunter,), {'name': f'a{n}'}) for n in range(1000)])",
    );
    let hunter = "run(class extends Hunter { choose(sea) { return sea.unknownCells()[0]; } });";
    arena.write("handins/module/src/main.js", format!("import {{ Hunter, run }} from './ringside.js';\n{hunter}"));
    arena.write("handins/module/src/package.json", r#"{ "type": "module" }"#).write("handins/module/README", "");
    arena.write(
        "handins/noisy.js",
        format!("console.log('strategy is loading');\nconst {{ Hunter, run }} = require('ringside');\n{hunter}"),
    );
    let run = arena.run(&format!("{HANDINS}limits.open_ms = 2000\nplayer = [{{ name = 'random' }}]"), &[]);
    assert_mentions(reason(&run, "a"), &["a.py\", line 2", "SyntaxError"]);
    assert_mentions(reason(&run, "b"), &["b.js:2", "SyntaxError"]);
    assert_mentions(reason(&run, "c"), &["`open_ms`"]);
    assert_mentions(reason(&run, "d"), &["Cannot find module 'absent'"]);
    assert_mentions(reason(&run, "e"), &["1000 strategies"]);
    assert_eq!(players(&run), ["random", "module", "noisy"]);
}
