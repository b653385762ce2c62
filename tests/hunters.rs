//! The bundled hunters in the engine, and the boards that they practise on.

use std::collections::HashSet;

use crate::arena::{Arena, assert_mentions, number};

fn generate(arena: &Arena, file: &str, seed: &str, flags: &[&str]) -> Vec<String> {
    let text = arena.ringside(&[&["boards", "generate", "--seed", seed], flags].concat()).success().stdout;
    arena.write(file, &text);
    text.lines().map(str::to_owned).collect()
}

fn total(arena: &Arena, arguments: &[&str]) -> u32 {
    let said = arena.ringside(&[&["hunt", "--seed", "1"], arguments].concat()).success().stdout;
    said.trim().strip_prefix("Total Shots to sink all ships = ").unwrap().replace(',', "").parse().unwrap()
}

#[test]
fn a_style_gives_exactly_the_layouts_that_have_its_habit() {
    let arena = Arena::new();
    let distinct = |style: &[&str]| -> HashSet<_> {
        let sea = ["--count", "6000", "--size", "4", "--ships", "A=2,B=3", "--no-diagonal"];
        generate(&arena, "boards.txt", "1", &[&sea, style].concat()).into_iter().collect()
    };
    let cells = |board: &str, ship| -> Vec<_> { board.match_indices(ship).map(|(at, _)| (at / 4, at % 4)).collect() };
    let rim = |board: &&String| {
        ['A', 'B'].iter().all(|&ship| cells(board, ship).iter().any(|(row, col)| row % 3 == 0 || col % 3 == 0))
    };
    let apart = |board: &&String| {
        let far = |a: &(usize, usize), b: &(usize, usize)| a.0.abs_diff(b.0) > 1 || a.1.abs_diff(b.1) > 1;
        cells(board, 'A').iter().all(|a| cells(board, 'B').iter().all(|b| far(a, b)))
    };
    let all = distinct(&[]);
    assert_eq!(all.len(), 264);
    assert_eq!(distinct(&["--style", "rim"]), all.iter().filter(rim).cloned().collect());
    assert_eq!(distinct(&["--style", "apart"]), all.iter().filter(apart).cloned().collect());
    assert_eq!(distinct(&["--style", "rim,apart"]), all.iter().filter(rim).filter(apart).cloned().collect());
}

#[test]
fn a_style_that_the_fleet_cannot_keep_is_refused() {
    let arguments = ["boards", "generate", "--size", "2x3", "--ships", "A=3,B=3", "--style", "apart"];
    assert_mentions(&Arena::new().ringside(&arguments).refusal(), &["too crowded", "--style"]);
}

#[test]
fn hunt_plays_the_champion_unless_told_otherwise() {
    let arena = Arena::new();
    generate(&arena, "boards.txt", "1", &["--count", "30"]);
    assert_eq!(total(&arena, &["--out", "kept.db"]), total(&arena, &["--hunter", "champion"]));
    assert_eq!(arena.stored("kept.db").ranking(), ["champion"]);
}

#[test]
fn practice_saves_two_shots_a_board_on_fresh_boards_of_the_same_style() {
    let arena = Arena::new();
    for style in ["rim", "apart"] {
        generate(&arena, "practice.txt", "1", &["--count", "200", "--style", style]);
        generate(&arena, "boards.txt", "2", &["--count", "300", "--style", style]);
        assert!(total(&arena, &["--practice", "practice.txt"]) + 2 * 300 < total(&arena, &[]), "{style}");
    }
}

#[test]
fn a_bad_practice_file_is_refused_with_its_name_and_line() {
    let arena = Arena::new();
    let boards = generate(&arena, "boards.txt", "1", &["--count", "2"]);
    arena.write("practice.txt", format!("{}\n{}\n{}\n", boards[0], boards[1].replace('S', "."), boards[0]));
    let message = arena.ringside(&["hunt", "--practice", "practice.txt"]).refusal();
    assert_mentions(&message, &["practice.txt, line 2", "ship S"]);
    let message = arena.refuse("game = 'battleship'\n[[player]]\nname = 'champion'\ndata = 'practice.txt'\n");
    assert_mentions(&message, &["champion", "line 2", "ship S"]);
}

#[test]
fn the_largest_sea_and_fleet_are_hunted_alike_by_any_number_of_jobs() {
    let ships: Vec<_> = ('A'..='P').zip(0..).map(|(letter, rank)| format!("{letter} = {}", 2 + rank / 2)).collect();
    let config = format!(
        "game = 'battleship'\nseed = 1\n[battleship]\nboards = 4\nsize = 26\nships = {{ {} }}\n\
         [[player]]\nname = 'champion'\n[[player]]\nname = 'density'\n[[player]]\nname = 'hunt-target'\n",
        ships.join(", ")
    );
    let arena = Arena::new();
    let run = arena.run(&config, &["--jobs", "1"]);
    assert_eq!(run.play(), arena.run(&config, &["--jobs", "2"]).play());
    for hunter in ["champion", "density", "hunt-target"] {
        assert_eq!(number(&run.standing(hunter)["faults"]), 0.0, "{hunter}");
    }
}
