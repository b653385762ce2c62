//! Files as people save them, the messages for wrong ones, and the stated limits.

use std::process::Command;

use crate::arena::{Arena, RINGSIDE, Said, assert_mentions};
use crate::commands::TALKER;

/// A legal board, on which one ship is diagonal.
const GRID: [&str; 10] = [
    "SS........",
    "DDD.......",
    "C.........",
    ".C........",
    "..C.......",
    "...C......",
    "..........",
    "AAAAA.....",
    "..........",
    "....BBBBBB",
];
const TWO_PLAYERS: &str = "[[player]]\nname = 'greedy'\n[[player]]\nname = 'random'\n";
const HUNTER: &str = "[[player]]\nname = 'random'\n";

/// The same text as it may come out of an editor, a terminal or a web page.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut saved_forms: Vec<_> = [
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n"),
        format!("# Année 2001\n{}", text.replace('\n', " # note\n")),
        format!("```text\n{text}```\n"),
        format!("{text}\u{1a}"),
        text.to_lowercase(),
        windows.clone(),
    ]
    .map(String::into_bytes)
    .into();
    saved_forms.push(windows.encode_utf16().flat_map(u16::to_le_bytes).collect());
    saved_forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    saved_forms.push([b"# Ann\xe9e\n", text.as_bytes()].concat());
    saved_forms
}

#[test]
fn boards_read_the_same_however_they_are_saved_and_laid_out() {
    let arena = Arena::new();
    let board = GRID.concat();
    let mirrored: String = board.chars().rev().collect();
    let joined = |joint| GRID.map(|row| row.chars().map(String::from).collect::<Vec<_>>().join(joint)).join("\n");
    let mut files = saved_forms(&format!("{}\n\n{mirrored}\n", GRID.join("\n")));
    files.push(format!("{board}\r\n{mirrored}\r\n").into());
    files.push(format!("{}\n\"{mirrored}\"", joined(" ")).into());
    files.push(format!("\"sep=;\"\n{board}\n{mirrored}").into());
    files.push(format!("sep=;\n{}\n;;;;;;;;;\n{mirrored};;;", joined(";")).into());
    for file in files {
        arena.write("mes planches/été.txt", &file);
        let run = arena.run(&format!("game = 'battleship'\nbattleship.boards = 'mes planches/été.txt'\n{HUNTER}"), &[]);
        assert_eq!(run.games.iter().map(|game| &game["board"]).collect::<Vec<_>>(), [&board, &mirrored], "{file:?}");
    }
}

#[test]
fn water_may_have_any_usual_mark_that_is_not_a_ships_letter() {
    let arena = Arena::new();
    let board = GRID.concat();
    let forms = ["W", "w", "~", "0", "-"].map(|water| format!("{}\n{board}\n", GRID.join("\n")).replace('.', water));
    arena.write("b.txt", forms.concat());
    let run = arena.run(&format!("game = 'battleship'\nbattleship.boards = 'b.txt'\n{HUNTER}"), &[]);
    assert_eq!(run.games.iter().map(|game| &game["board"]).collect::<Vec<_>>(), [&board; 10]);

    let sea = "boards = 'b.txt'\nsize = '2x3'\nships = { W = 2 }";
    let run =
        arena.write("b.txt", "0,w,w\n0,0,0\n").run(&format!("game = 'battleship'\n[battleship]\n{sea}\n{HUNTER}"), &[]);
    assert_eq!(run.games[0]["board"], ".WW...");
}

#[test]
fn a_ship_named_w_that_the_fleet_lacks_does_not_pass_for_water() {
    let arena = Arena::new();
    arena.write("b.txt", GRID.concat().replace("SS....", "SS..WW"));
    assert_mentions(&arena.ringside(&["boards", "check", "b.txt"]).refusal(), &["line 1", "(1,5), 'W'", "SDCAB"]);
}

#[test]
fn openings_read_the_same_however_they_are_saved() {
    let arena = Arena::new();
    let config = format!("game = 'dots'\nschedule.rounds = 2\n[dots]\nsizes = [4]\nopenings = 'o.txt'\n{TWO_PLAYERS}");
    for file in
        saved_forms("3 17 20\n5\n").into_iter().chain([b"3.0,17.0,20.0\n5.0,,\n".into(), b"[3, 17, 20]\n[5]".into()])
    {
        let run = arena.write("o.txt", &file).run(&config, &[]);
        let opening = |id: usize| {
            &run.games[id]["moves"].as_array().unwrap()[..run.games[id]["opening"].as_u64().unwrap() as usize]
        };
        assert!(opening(0) == [3, 17, 20] && opening(2) == [5], "{file:?}");
    }
}

#[test]
fn a_config_reads_the_same_however_it_is_saved() {
    let arena = Arena::new();
    for file in
        saved_forms(&format!("Game = 'Dots'\nseed = 9\n[DOTS]\nsizes = ['3X4']\n[schedule]\nrounds = 7\n{TWO_PLAYERS}"))
    {
        let said = arena.write("c.toml", &file).ringside(&["run", "c.toml", "--dry-run"]).success();
        assert_mentions(&said.stdout, &["Dots on 3x4; 2 players, 14 games"]);
    }
}

#[test]
fn unusual_spaces_and_invisible_characters_change_no_setting() {
    let arena = Arena::new();
    let resolved = |config: String| {
        arena.write("c.toml", config).ringside(&["run", "c.toml", "--dry-run", "--format", "config"]).success().stdout
    };
    // `_` marks where a space may stand, and `|` where only an invisible character may.
    let config = "_ga|me_=_'_do|ts'_\n_\nseed_=_1|2_#_note\n_[_dots_]_\nsizes_=_[_\n_4,_'3_x_|5'_]\n";
    let clean = resolved(config.replace('_', " ").replace('|', "") + TWO_PLAYERS);
    assert_mentions(&clean, &["seed = 12", r#"sizes = [4, "3x5"]"#]);
    for space in ["\u{a0}", "\u{202f}", "\u{2003}", "\u{3000}"] {
        assert_eq!(resolved(config.replace('_', space).replace('|', "") + TWO_PLAYERS), clean, "{space:?}");
    }
    for invisible in ["\u{200b}", "\u{feff}", "\u{2060}", "\u{200e}", "\u{ad}"] {
        assert_eq!(resolved(config.replace(['_', '|'], invisible) + TWO_PLAYERS), clean, "{invisible:?}");
    }
}

#[test]
fn an_unusual_space_that_cannot_be_ignored_is_named_with_its_column() {
    let arena = Arena::new();
    for (text, named) in [
        ("[schedule]\nrounds = 10\u{202f}000", "column 12 is a no-break space (U+202F)"),
        ("[clock]\n\u{a0}\u{200b}limit\u{a0}ms = 5", "column 8 is a no-break space (U+00A0)"),
        ("[clock]\n'kind\u{2003}' = 'cpu'", "column 6 is a Unicode space (U+2003)"),
        ("[[player]]\nname = 'chains\u{200b}'", "column 15 is a zero-width space (U+200B)"),
        ("[[player]]\nplugin = '\u{202a}a.so'", "column 11 is an invisible character (U+202A)"),
    ] {
        let message = arena.refuse(format!("game = 'dots'\n{TWO_PLAYERS}{text}\n"));
        assert_mentions(&message, &["test.toml, line 7", named]);
    }
    assert_mentions(&arena.refuse(b"game\xa0= 'dots'"), &["line 1", "column 5", "old encoding"]);
}

#[test]
fn a_wrong_board_is_refused_with_its_line_and_its_ship() {
    let arena = Arena::new();
    let board = GRID.concat();
    let grid = GRID.join("\n");
    let wrong: [(String, &[&str]); 13] = [
        (board.replace("SS.", "SSS"), &["line 3", "ship S has 3 cells", "gives it 2"]),
        (board.replace("SS", ".."), &["line 3", "ship S is missing"]),
        (board.replace("DDD.", "DD.D"), &["line 3", "ship D", "(2,1) (2,2) (2,4)"]),
        (board.replace("SS........DDD.", ".........SSDDD"), &["line 3", "ship S", "(1,10) (2,1)"]),
        (board.replace("SS", "SX"), &["line 3", "character 2 is 'X'"]),
        (board[1..].into(), &["line 3", "99 characters", "has 100"]),
        (board.replacen("...", "…", 1), &["line 3", "word processor"]),
        ("Boards for spring".into(), &["line 3", "title", "#"]),
        (grid.replace("AAAAA", "AAAA."), &["line 3", "grid", "ship A has 4 cells"]),
        (grid.replace("DDD.", "DDD"), &["line 4", "9 cells", "10 wide"]),
        (GRID[..9].join("\n"), &["line 3", "9 of the 10 rows"]),
        (format!("{}\n\n{grid}", GRID[1..].join("\n")), &["line 3", "9 of the 10 rows"]),
        ("PK\u{3}\u{4}\0\0".into(), &["line 3", "plain text"]),
    ];
    for (text, words) in wrong {
        arena.write("b.txt", format!("{board}\r\n\r\n{text}\r\n"));
        let message = arena.refuse(format!("game = 'battleship'\nbattleship.boards = 'b.txt'\n{HUNTER}"));
        assert_mentions(&message, &[&["b.txt"], words].concat());
    }
    let check = |text: &str, flags: &[&str]| {
        arena.write("b.txt", text).ringside(&[&["boards", "check", "b.txt"], flags].concat())
    };
    assert_mentions(&check(&board, &["--no-diagonal"]).refusal(), &["line 1", "ship C", "diagonal"]);
    assert_mentions(&check("# none yet\n", &[]).refusal(), &["no board"]);
}

#[test]
fn a_wrong_opening_is_refused_with_its_line() {
    let arena = Arena::new();
    let wrong: [(&str, &[&str]); 7] = [
        ("3 24", &["4x4", "line 24 is off the board", "0 to 23"]),
        ("3 3", &["drawn already"]),
        ("0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23", &["4x4", "nothing is left to play"]),
        ("My openings", &["\"My\"", "title"]),
        ("3 -1", &["\"-1\" is not a line number"]),
        ("1.000", &["\"1.000\" is not a line number"]),
        ("3,#N/A,5", &["#N/A", "spreadsheet"]),
    ];
    for (text, words) in wrong {
        arena.write("o.txt", format!("1 2\n{text}\n"));
        let message = arena.refuse(format!("game = 'dots'\n[dots]\nsizes = [6, 4]\nopenings = 'o.txt'\n{TWO_PLAYERS}"));
        assert_mentions(&message, &[&["o.txt, line 2"], words].concat());
    }
}

#[test]
fn a_config_error_points_at_its_line_and_gives_the_cure() {
    let arena = Arena::new();
    arena.plugin("flawed").plugin("entry").write("libtext.so", "hello");
    // Each follows two players, so that it starts on line 6 and is at fault on its last line.
    let wrong = [
        ("[shedule]", "did you mean \"schedule\"?"),
        ("[clock]\nlimit = 5", "did you mean \"limit_ms\"?"),
        ("[dots]\nsize = [5]", "did you mean \"sizes\"?"),
        ("[clock]\nkind = 'wal'", "did you mean \"wall\"?"),
        ("seed = 4", "move it to the top of the file"),
        ("[dots]\nrounds = 4", "move it under [schedule]"),
        ("[dots]\nboards = 4", "if the game is Battleship, and otherwise remove it"),
        ("[schedule]\nrounds = '4'", "drop the quotes"),
        ("[schedule]\nrounds = 10,000", "write numbers like 10000"),
        ("[schedule]\nrounds: 4", "write key = value"),
        ("[schedule]\nrounds = 0", "from 1"),
        ("[clock]\nkind = “cpu”", "straight quotes"),
        ("// a note", "start a comment with #"),
        ("[battleship]", "does not apply to Dots"),
        ("[schedule]\nformat = 'pairs'\npairs = [['greedy', 'randm']]", "did you mean \"random\"?"),
        ("[[player]]\nname = 'chians'", "did you mean \"chains\"?"),
        ("[[player]]\nname = 'greedy'", "two players are named"),
        ("[[player]]\nname = 'chains'\nparams = { depth = 3 }", "has no param \"depth\""),
        ("[[player]]\nname = 'chains'\ndata = 'none.bin'", "no such file"),
        ("[[player]]\nplugin = \"bots\\mine.so\"", "write paths with /"),
        ("[[player]]\nplugin = 'libnone.so'", "no such file; build it"),
        ("[[player]]\nplugin = 'none'", "RINGSIDE_PLUGIN_PATH"),
        ("[[player]]\nplugin = 'libtext.so'", "not a shared library"),
        ("[[player]]\nplugin = 'libflawed.so'", "it plays \"battleship\""),
        ("[dots]\nsizes = ['3x4']\n[[player]]\nplugin = 'libentry.so'", "only on square boards"),
    ];
    for (text, cure) in wrong {
        let line = format!("test.toml, line {}:", 5 + text.lines().count());
        assert_mentions(&arena.refuse(format!("game = 'dots'\n{TWO_PLAYERS}{text}\n")), &[&line, cure]);
    }
}

#[test]
fn no_error_echoes_a_long_text_whole() {
    let arena = Arena::new();
    let wrong = [
        ("[clock]", "\"LONG\" = 1", "choose from"),
        ("[clock]", "kind = 'LONG'", "choose from"),
        ("[clock]", "limit_ms = 'LONG'", "must be a number"),
        ("[[player]]", "name = 'LONG'", "line 7"),
        ("[[player]]", "strategy = 'LONG'", "choose from"),
        ("[[player]]", "plugin = 'LONG'", "line 7"),
        ("[[player]]", "plugin = 'LONG.so'", "line 7"),
        ("[[player]]", "command = ['LONG']", "line 7"),
        ("[[player]]\nname = 'chains'", "data = 'LONG'", "line 8"),
        ("[[player]]\nname = 'chains'", "params.'LONG' = 1", "has no param"),
        ("[[player]]\nname = 'chains'", "params.'LONG' = 'x'", "must be a number"),
        ("[dots]", "openings = 'LONG'", "cannot read it"),
        ("[schedule]\nformat = 'pairs'", "pairs = [['greedy', 'LONG']]", "choose from"),
    ];
    assert!(arena.refuse("k".repeat(900_000) + " = 1").len() < 1000);
    for long in ["k".repeat(20_000), "k ".repeat(10_000)] {
        for (table, line, kept) in wrong {
            let message =
                arena.refuse(format!("game = 'dots'\n{TWO_PLAYERS}{table}\n{}\n", line.replace("LONG", &long)));
            assert!(message.len() < 1000, "{line} gave {} bytes", message.len());
            assert_mentions(&message, &[kept]);
        }
    }
    let long = "k".repeat(100_000);
    for arguments in [["run", &long], ["report", &long], ["check", &long], ["list", &long]] {
        let message = arena.ringside(&arguments).stderr;
        assert!((1..1000).contains(&message.len()), "{} gave {} bytes", arguments[0], message.len());
    }
}

#[test]
fn a_wrong_flag_is_not_echoed_whole() {
    let arena = Arena::new();
    for long in ["k".repeat(5000), "k ".repeat(2500)] {
        let unknown_flag = format!("--{long}");
        let wrong: [(&[&str], &str); 4] = [
            (&["run", "c.toml", "--jobs", &long], "--jobs"),
            (&["run", "c.toml", "--format", &long], "possible values"),
            (&["run", "c.toml", &unknown_flag], "unexpected argument"),
            (&[&long], "unrecognized subcommand"),
        ];
        for (arguments, kept) in wrong {
            let said = arena.ringside(arguments);
            assert_eq!(said.status, Some(2));
            assert!(said.stderr.len() < 2000, "{kept} gave {} bytes", said.stderr.len());
            assert_mentions(&said.stderr, &["error: ", kept, "--help"]);
        }
    }
}

#[test]
fn a_warning_about_a_wrapper_script_does_not_echo_a_long_name_whole() {
    let arena = Arena::new();
    arena.write("talker.sh", TALKER);
    let player = format!("name = '{}'\ncommand = ['sh', '-c', 'sh talker.sh; exit']", "k".repeat(5000));
    let run = arena.run(&format!("game = 'battleship'\nbattleship.boards = 1\n[[player]]\n{player}"), &[]);
    assert_mentions(&run.stderr, &["whose time is not charged"]);
    for warning in run.stderr.lines().filter(|line| line.starts_with("warning")) {
        assert!(warning.len() < 1000, "a warning has {} bytes", warning.len());
    }
}

#[test]
fn commands_in_a_sandboxed_tournament_get_one_warning_unless_the_user_chose_to_leave_them_unconfined() {
    let arena = Arena::new();
    arena.write("talker.sh", TALKER);
    let command = |name: &str| format!("[[player]]\nname = '{name}'\ncommand = ['sh', 'talker.sh']\n");
    let warnings = |settings: &str| {
        let run = arena.run(&format!("game = 'battleship'\nbattleship.boards = 1\n{settings}{HUNTER}"), &[]);
        crate::arena::warnings(&run.stderr).into_iter().map(String::from).collect::<Vec<_>>()
    };
    let trusted = command("trusted") + "isolation = 'process'\n";

    let mixed = warnings(&format!("{}{trusted}{}", command("ann"), command("bo")));
    assert_eq!(mixed.len(), 1, "{mixed:?}");
    assert_mentions(&mixed[0], &[r#"so "ann" and "bo" can read any file that you can"#, "boards"]);

    for chosen in [trusted, format!("limits.isolation = 'process'\n{}", command("ann")), String::new()] {
        assert_eq!(warnings(&chosen), [""; 0], "{chosen}");
    }
}

#[test]
fn a_results_file_or_a_library_in_place_of_a_config_is_called_what_it_is() {
    let arena = Arena::new();
    let run = arena.run(&format!("game = 'battleship'\nbattleship.boards = 1\n{HUNTER}"), &[]);
    assert_mentions(&arena.ringside(&["run", &run.file]).refusal(), &["is a results file", "ringside resume"]);
    assert_mentions(
        &arena.plugin("entry").ringside(&["run", "libentry.so"]).refusal(),
        &["a library", "ringside check"],
    );
}

#[test]
fn a_bare_library_name_is_sought_beside_the_config_and_then_on_the_plugin_path() {
    let arena = Arena::new();
    arena.write("cup/c.toml", format!("game = 'dots'\n{TWO_PLAYERS}[[player]]\nplugin = 'mine'"));
    for place in ["shelf/libmine.so", "cup/mine.so", "cup/libmine.so"] {
        let mut command = arena.plugin_as("entry.c", &[], place).command(&["run", "cup/c.toml", "--dry-run"]);
        let stdout = command.env("RINGSIDE_PLUGIN_PATH", "nowhere:shelf").output().unwrap().stdout;
        assert_mentions(&String::from_utf8_lossy(&stdout), &[place]);
    }
}

#[test]
fn past_each_limit_a_run_is_refused_by_name_and_leaves_no_results() {
    let arena = Arena::new();
    std::fs::File::create(arena.path("huge.bin")).unwrap().set_len((1 << 30) + 1).unwrap();
    (0..1001).for_each(|index| _ = arena.write(&format!("crowd/lib{index}.so"), ""));
    let dots = |settings: &str| format!("game = 'dots'\n{settings}\n{TWO_PLAYERS}");
    let sea = |settings: &str| format!("game = 'battleship'\n[battleship]\n{settings}\n{HUNTER}");
    let ships: Vec<_> = ('A'..='Q').map(|letter| format!("{letter} = 2")).collect();
    let past: [(String, &[&str]); 15] = [
        (dots("dots.sizes = [129]"), &["limit of 128 dots"]),
        (dots("dots.sizes = ['5x1']"), &["from 2"]),
        (sea("size = 27"), &["limit of 26 cells"]),
        (sea("size = '1x10'"), &["from 2"]),
        (sea(&format!("ships = {{ {} }}", ships.join(", "))), &["17 ships", "limit of 16"]),
        (sea("ships = { A = 1 }"), &["length, from 2"]),
        (sea("size = 8\nships = { A = 8, B = 8, C = 8, D = 8, E = 8, F = 8, G = 8, H = 8 }"), &["1 of 10,000"]),
        (dots(&format!("\n{}", TWO_PLAYERS.repeat(500))), &["limited to 1,000 players"]),
        (dots("enter = ['crowd']"), &["limited to 1,000 players"]),
        (dots(&"#".repeat(1 << 20)), &["limited to 1 MB"]),
        (dots("") + "data = 'huge.bin'", &["huge.bin", "limit of 1 GB"]),
        (sea("boards = 1_000_000_001"), &["limit of 1,000,000,000"]),
        (
            sea("boards = 500_000_001") + "[[player]]\nname = 'density'",
            &["1,000,000,002 games", "limit is 1,000,000,000"],
        ),
        (dots("dots.sizes = [5]\nschedule.rounds = 500_000_001"), &["1,000,000,002 games", "limit is 1,000,000,000"]),
        (dots("schedule.rounds = 99999999999999999999"), &["limit of 1,000,000,000"]),
    ];
    for (config, words) in past {
        assert_mentions(&arena.refuse(config), &[&["test.toml"], words].concat());
    }
}

#[test]
fn a_tournament_at_the_limits_is_accepted() {
    let arena = Arena::new();
    let ships: Vec<_> = ('A'..='P').map(|letter| format!("{letter} = 2")).collect();
    let sea = format!("size = 26\nboards = 1_000_000_000\nships = {{ {} }}", ships.join(", "));
    for config in [
        format!("game = 'dots'\ndots.sizes = [2, 128]\nschedule.rounds = 250_000_000\n{TWO_PLAYERS}"),
        format!("game = 'battleship'\n[battleship]\n{sea}\n{HUNTER}"),
    ] {
        let said = arena.write("c.toml", config).ringside(&["run", "c.toml", "--dry-run"]).success();
        assert_mentions(&said.stdout, &["1,000,000,000 games"]);
    }
}

#[test]
fn openings_saved_as_indented_json_are_not_read_as_one_line_each() {
    let arena = Arena::new();
    arena.write("o.txt", "[\n  [\n    3,\n    17\n  ]\n]\n");
    let refusal = arena.refuse(format!("game = 'dots'\ndots.openings = 'o.txt'\n{TWO_PLAYERS}"));
    assert_mentions(&refusal, &["o.txt, line 3", "several lines"]);
}

#[test]
fn a_named_pipe_with_no_writer_is_refused_wherever_a_file_is_expected() {
    let arena = Arena::new();
    assert!(Command::new("mkfifo").arg(arena.path("pipe.so")).status().unwrap().success());
    let no_writer = ["pipe.so", "no writer"];
    assert_mentions(&arena.ringside(&["run", "pipe.so"]).refusal(), &no_writer);
    assert_mentions(&arena.ringside(&["boards", "check", "pipe.so"]).refusal(), &no_writer);
    assert_mentions(&arena.refuse(format!("game = 'dots'\ndots.openings = 'pipe.so'\n{TWO_PLAYERS}")), &no_writer);
    for key in ["data", "plugin"] {
        let message = arena.refuse(format!("game = 'dots'\n{TWO_PLAYERS}{key} = 'pipe.so'"));
        assert_mentions(&message, &["pipe.so", "not a plain file"]);
    }
}

#[test]
fn a_pipe_with_a_writer_is_read_however_slow_the_writer_is() {
    let arena = Arena::new();
    arena.write("b.txt", format!("{}\n", GRID.concat()).repeat(1000));
    let shell = |script: &str| {
        let mut command = Command::new("sh");
        Said::from(command.args(["-c", script, RINGSIDE]).current_dir(arena.path("")).output().unwrap())
    };
    for script in [
        r#"cat b.txt | "$0" boards check /dev/stdin"#,
        r#"(sleep 3; cat b.txt) | "$0" boards check /dev/stdin"#,
        r#"mkfifo late; (sleep 0.1; cat b.txt > late) > /dev/null 2>&1 & "$0" boards check late"#,
    ] {
        assert_mentions(&shell(script).success().stdout, &["1,000 boards, all legal"]);
    }
    assert_mentions(&shell(r#"true | "$0" boards check /dev/stdin"#).refusal(), &["no board"]);
}
