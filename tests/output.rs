//! `--keep-output` and `--show-output`: what a player prints goes with the right game and turn.

use std::fs;

use serde_json::{Value, json};

use crate::arena::{Arena, Run, assert_mentions, list, number, project};
use crate::commands::{TALKER, talker};

const KEEP: &str = "--keep-output";

fn chatty(boards: u32, more: &str) -> String {
    format!("game = 'battleship'\nseed = 1\nbattleship.boards = {boards}\n[[player]]\nplugin = 'libchatty.so'\n{more}")
}

fn arena() -> Arena {
    let arena = Arena::new();
    arena.plugin("chatty");
    arena
}

fn output(game: &Value) -> &[Value] {
    list(&game["seats"][0]["output"])
}

/// Each turn of each game must have printed the cell that it shot, and nothing else.
#[track_caller]
fn assert_each_turn_names_its_cell(run: &Run) {
    assert!(!run.games.is_empty());
    for game in &run.games {
        let cells = list(&game["moves"]).iter().zip(1..);
        let expected: Vec<_> =
            cells.map(|(cell, turn)| json!({ "turn": turn, "text": format!("cell={cell}") })).collect();
        let of_turns = output(game).iter().filter(|call| call["turn"] != 0 && call["end"].is_null());
        assert_eq!(Vec::from_iter(of_turns.cloned()), expected, "game {}", game["id"]);
    }
}

#[test]
fn buffered_output_stays_with_its_call_while_many_games_are_open() {
    let arena = arena();
    let run = arena.run(&chatty(60, ""), &[KEEP, "--jobs=1"]);
    assert_each_turn_names_its_cell(&run);
    for game in &run.games {
        let [begin, .., end] = output(game) else { panic!("{game}") };
        assert!(begin["turn"] == 0 && begin["text"].as_str().unwrap().starts_with("open_games="), "{begin}");
        assert_eq!(*end, json!({ "turn": list(&game["moves"]).len() + 1, "text": "done", "end": true }));
    }
    let metrics = &run.standing("chatty")["metrics"];
    assert!(number(&metrics["open_games"]) > 2.0, "it did not interleave: {metrics}");
    let cells: Vec<_> = run.games.iter().flat_map(|game| list(&game["moves"])).map(number).collect();
    let mean = cells.iter().sum::<f64>() / cells.len() as f64;
    assert!((number(&metrics["cell"]) - mean).abs() < 1e-9, "{metrics}");
    assert_mentions(&arena.ringside(&["report", &run.file]).success().stdout, &["Metrics", &format!("{mean:.2}")]);

    let plain = arena.run(&chatty(60, ""), &[]);
    assert_eq!(plain.play(), run.play());
    assert_eq!((plain.games[0]["seats"][0].get("output"), &plain.standing("chatty")["metrics"]), (None, &json!({})));
}

#[test]
fn the_call_that_crashes_keeps_its_last_words() {
    let run = arena().run(&chatty(2, "params.fatal_turn = 3"), &[KEEP]);
    for game in &run.games {
        let third = (number(&game["moves"][1]) as u32 + 1) % 100;
        assert_eq!(output(game)[3..], [json!({ "turn": 3, "text": format!("cell={third}") })]);
    }
    assert_eq!(run.faults("chatty").len(), 2);
}

#[test]
fn a_flood_is_cut_to_the_stated_sizes_and_says_so() {
    let run = arena().run(&chatty(1, "params.flood = 600"), &[KEEP]);
    let texts: Vec<_> = output(&run.games[0]).iter().map(|call| call["text"].as_str().unwrap()).collect();
    assert_mentions(texts[1], &["line 0 of", "lines left out]", "line 599 of a flood\ncell="]);
    assert_mentions(texts.last().unwrap(), &["the rest is left out", "128.0 kB"]);
    assert!(texts[1].len() < 8300 && (120_000..132_000).contains(&texts.concat().len()));
}

#[test]
fn shown_output_names_its_game_and_turn() {
    let run = arena().run(&chatty(20, ""), &["--show-output"]);
    let line = format!("[chatty, game 17, turn 5] cell={}\n", run.games[17]["moves"][4]);
    assert_mentions(&run.stderr, &["[chatty] opened\n", &line, "[chatty, game 17, end] done\n"]);
}

#[test]
fn a_replay_shows_each_turns_output_as_text() {
    let arena = arena();
    let run = arena.run(&chatty(1, ""), &[KEEP]);
    let frame = |number: &str| arena.ringside(&["replay", &run.file, "0", "--move", number]).success().stdout;
    assert_mentions(&frame("0"), &[r"chatty, begin: open_games=1 <b>\u{1b}[2J"]);
    assert_mentions(&frame("7"), &[&format!("chatty, turn 7: cell={}\n", run.games[0]["moves"][6])]);
    assert_eq!(frame("7").matches("cell=").count(), 1);
}

#[test]
fn output_survives_shards_merging_resuming_and_reuse() {
    let arena = arena();
    arena.write("hunt.toml", chatty(9, ""));
    let shard = |share, file, flags: &[&str]| {
        arena.ringside(&[&["run", "hunt.toml", "--shard", share, "--out", file], flags].concat()).success();
    };
    shard("1/3", "1.db", &[KEEP]);
    shard("2/3", "2.db", &[KEEP]);
    shard("3/3", "silent.db", &[]);
    arena.ringside(&["merge", "1.db", "2.db", "--out", "whole.db"]).success();
    arena.ringside(&["resume", "whole.db"]).success();
    assert_each_turn_names_its_cell(&arena.stored("whole.db"));

    let reused = arena.run(&chatty(12, ""), &["--reuse", "whole.db", KEEP]);
    assert_mentions(&reused.stderr, &["Reusing 9 games"]);
    assert_each_turn_names_its_cell(&reused);
    assert_eq!(arena.run(&chatty(9, ""), &["--reuse", "whole.db"]).standing("chatty")["metrics"], json!({}));

    let mixed = arena.ringside(&["merge", "silent.db", "1.db", "2.db", "--out", "mixed.db"]).success();
    let warning = "silent.db was played without --keep-output";
    assert_mentions(&mixed.stderr, &[warning]);
    assert_eq!(arena.stored("mixed.db").games.iter().filter(|game| output(game).is_empty()).count(), 3);
    assert_mentions(&arena.run(&chatty(9, ""), &["--reuse", "silent.db", KEEP]).stderr, &[warning]);
}

#[test]
fn damaged_output_is_noticed() {
    let arena = arena();
    let run = arena.run(&chatty(3, ""), &[KEEP]);
    let file = rusqlite::Connection::open(arena.path(&run.file)).unwrap();
    file.execute("UPDATE games SET output = NULL WHERE id = 1", []).unwrap();
    assert_mentions(&arena.ringside(&["games", &run.file]).stderr, &["damaged", "game 1"]);
}

#[test]
fn hunt_and_compare_keep_output_only_with_a_file_to_keep_it_in() {
    let arena = arena();
    arena.write("boards.txt", arena.ringside(&["boards", "generate", "--count", "2"]).success().stdout);
    for command in [&["hunt", "--hunter", "libchatty.so"][..], &["compare", "libchatty.so", "random", "--games=4"]] {
        assert_mentions(&arena.ringside(&[command, &[KEEP]].concat()).refusal(), &["--out"]);
        arena.ringside(&[command, &[KEEP, "--out", command[0]]].concat()).success();
        assert_eq!(output(&arena.stored(command[0]).games[0])[1]["turn"], 1);
    }
}

#[test]
fn a_commands_standard_error_is_kept() {
    let player = talker("talker", "play", "printf cell=$shots >&2");
    let config = crate::commands::hunt("battleship.boards = 3", &[player]);
    assert_each_turn_names_its_cell(&Arena::new().write("talker.sh", TALKER).run(&config, &[KEEP]));
}

/// Saves a template under its own name, with the first `old` replaced.
fn edited_template(template: &str, old: &str, new: &str) -> (Arena, String) {
    let text = fs::read_to_string(project().join("plugins/examples").join(template)).unwrap();
    assert!(text.contains(old), "{template} lacks {old:?}");
    let file = template.rsplit('/').next().unwrap();
    let arena = Arena::new();
    arena.write(file, text.replacen(old, new, 1));
    (arena, format!("[[player]]\nname = 'mine'\nsource = '{file}'\n"))
}

/// The hunter's template must be edited to print its cell, with no line end.
fn keeps_each_cell((arena, player): (Arena, String)) {
    let settings = "game = 'battleship'\nbattleship = { boards = 12, size = 5, ships = { S = 2, D = 3 } }";
    assert_each_turn_names_its_cell(&arena.run(&format!("{settings}\n{player}"), &[KEEP, "--jobs=1"]));
}

/// The entry's template must be edited to print `turn` in each turn, with no line end.
fn keeps_each_turn_of_a_duel((arena, player): (Arena, String)) {
    let settings = "game = 'dots'\ndots.sizes = [4]\nschedule.rounds = 2\n[[player]]\nname = 'random'";
    let run = arena.run(&format!("{settings}\n{player}"), &[KEEP]);
    for (game, seat) in run.seats("mine") {
        let expected: Vec<_> =
            (1..=list(&seat["output"]).len()).map(|turn| json!({ "turn": turn, "text": "turn" })).collect();
        assert!(expected.len() > 3 && list(&seat["output"]) == expected, "{game}");
    }
    assert!(run.seats("random").iter().all(|(_, seat)| seat["output"] == json!([])));
}

#[test]
fn a_four_function_entrys_output_goes_to_its_own_seat() {
    let old = "short PlayDots(DotLine yourLines[]) {";
    let new = format!("#include <stdio.h>\n{old} printf(\"turn\");");
    keeps_each_turn_of_a_duel(edited_template("c/dots-classic/strategy.c", old, &new));
}

#[test]
fn rusts_own_buffer_is_flushed() {
    let new = "print!(\"cell={}\", best.unwrap().0); best.expect(";
    keeps_each_cell(edited_template("rust/battleship/src/lib.rs", "best.expect(", new));
}

#[test]
#[ignore = "needs a C++ compiler; run scripts/install-cxx"]
fn cxx_streams_are_flushed_even_when_they_are_not_tied_to_cs() {
    let old = "short PlayDots(DotLine yourLines[]) {";
    let new = format!(
        "#include <iostream>\n{old} std::ios::sync_with_stdio(false); std::cout << \"tu\"; std::clog << \"rn\";"
    );
    keeps_each_turn_of_a_duel(edited_template("c++/dots-classic/strategy.cpp", old, &new));
}

#[test]
#[ignore = "needs Free Pascal; run scripts/install-pascal"]
fn pascals_own_buffers_are_flushed() {
    let new = "Write('cell='); Write(StdErr, Best); Result := 1;";
    keeps_each_cell(edited_template("pascal/battleship/strategy.pas", "Result := 1;", new));
    keeps_each_turn_of_a_duel(edited_template("pascal/dots-classic/strategy.pas", "repeat", "Write('turn'); repeat"));
}

#[test]
#[ignore = "needs Python; run scripts/install-python"]
fn the_python_kit_keeps_output() {
    let new = "cell = self.random.choice(sea.unknown_cells()); print(f'cell={cell}', end=''); return cell #";
    keeps_each_cell(edited_template("python/battleship/strategy.py", "return ", new));
}

#[test]
#[ignore = "needs Node.js; run scripts/install-node"]
fn the_javascript_kit_keeps_output() {
    let new =
        "const cell = this.random.pick(sea.unknownCells()); process.stdout.write(`cell=${cell}`); return cell; //";
    keeps_each_cell(edited_template("javascript/battleship/strategy.js", "return ", new));
}

#[test]
#[ignore = "needs Java; run scripts/install-java"]
fn the_java_kit_keeps_output() {
    let new = "int shot = pick(sea.unknownCells()); System.out.print(\"cell=\" + shot); return shot; //";
    keeps_each_cell(edited_template("java/battleship/Strategy.java", "return Collections", new));
}
