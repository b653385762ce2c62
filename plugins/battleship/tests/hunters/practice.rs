//! The champion learns from practice boards.

use ringside_battleship_strategies::Champion;
use ringside_sdk::battleship::{Cell, Layout, Rules};
use ringside_sdk::{Params, Player, Result, Rng, Strategy};

use crate::seas::{assorted, classic, mean_shots, open, rules};

fn line(layout: &Layout) -> String {
    let rules = layout.rules();
    rules.cells().map(|cell| layout.ship_at(cell).map_or('.', |ship| rules.letter(ship))).collect()
}

fn file(layouts: &[Layout]) -> String {
    layouts.iter().map(|layout| line(layout) + "\r\n").collect()
}

fn practised(data: impl AsRef<[u8]>) -> Result<<Champion as Strategy>::Player> {
    Player::open(Params::from_values(&[]), Some(data.as_ref()))
}

fn neighbours(rules: Rules, cell: Cell) -> impl Iterator<Item = Option<Cell>> {
    (0..9).map(move |way| rules.offset(cell, way / 3 - 1, way % 3 - 1))
}

fn all_reach_the_rim(layout: &Layout) -> bool {
    let on_rim = |cell| neighbours(*layout.rules(), cell).any(|near| near.is_none());
    layout.rules().ships().all(|ship| layout.placement(ship).cells().any(on_rim))
}

fn none_touch(layout: &Layout) -> bool {
    layout.rules().ships().all(|ship| {
        let mut near = layout.placement(ship).cells().flat_map(|cell| neighbours(*layout.rules(), cell)).flatten();
        near.all(|cell| layout.ship_at(cell).is_none_or(|other| other == ship))
    })
}

fn source(rules: Rules, habit: fn(&Layout) -> bool, seed: u64, count: usize) -> Vec<Layout> {
    Layout::uniform(rules, seed).filter(habit).take(count).collect()
}

/// The shots a board that practice saves on fresh boards from the same source.
fn saving(rules: Rules, habit: fn(&Layout) -> bool, practice_boards: usize) -> f64 {
    let mut player = practised(file(&source(rules, habit, 1, practice_boards))).unwrap();
    let fresh = source(rules, habit, 2, 300);
    mean_shots::<Champion>(&mut open::<Champion>(&[]), &fresh) - mean_shots::<Champion>(&mut player, &fresh)
}

#[test]
fn learning_that_ships_reach_the_rim_saves_two_shots() {
    assert!(saving(Rules::contest(), all_reach_the_rim, 300) > 2.0);
}

#[test]
fn learning_that_ships_never_touch_saves_two_shots() {
    assert!(saving(Rules::contest(), none_touch, 300) > 2.0);
}

#[test]
fn a_few_boards_teach_that_a_source_never_uses_diagonals() {
    let straight = |layout: &Layout| layout.rules().ships().all(|ship| matches!(layout.placement(ship).step, 1 | 10));
    assert!(saving(Rules::contest(), straight, 30) > 2.0);
}

#[test]
fn uniform_practice_boards_change_no_shot() {
    for count in [1, 40, 3000] {
        assert_eq!(saving(Rules::contest(), |_| true, count), 0.0, "{count} boards");
    }
}

#[test]
fn chance_seldom_passes_for_a_habit_in_a_small_file() {
    let layout = Layout::uniform(classic(), 0).next().unwrap();
    let unpractised = layout.hunt::<Champion>(&mut open::<Champion>(&[]), 0).unwrap();
    let misleads = |&seed: &u64| {
        let mut player = practised(file(&source(classic(), |_| true, seed, 5))).unwrap();
        layout.hunt::<Champion>(&mut player, 0).unwrap() != unpractised
    };
    // A false habit costs up to 2 shots a board, and uniform practice may cost 0.1 on average.
    let misleading = (1..=200).filter(misleads).count();
    assert!(misleading <= 10, "{misleading} of 200 files");
}

#[test]
fn a_rule_against_diagonals_is_not_taken_for_a_habit() {
    for count in [5, 30] {
        assert_eq!(saving(classic(), |_| true, count), 0.0, "{count} boards");
    }
}

#[test]
fn a_fleet_that_breaks_the_habit_is_sunk_without_a_repeat() {
    for rules in assorted().into_iter().step_by(4) {
        let habit = Layout::uniform(rules, 1).next().unwrap();
        let mut player = practised(file(&vec![habit; 40])).unwrap();
        for layout in Layout::uniform(rules, 2).take(3) {
            let mut shots = layout.hunt::<Champion>(&mut player, 0).unwrap();
            shots.sort();
            assert!(shots.is_sorted_by(|a, b| a < b), "{layout:?}");
        }
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let layouts = source(rules(5, 7, true, &[2, 3, 4]), all_reach_the_rim, 1, 60);
    let shots = |data: &[u8]| {
        let mut player = practised(data).unwrap();
        layouts.iter().take(5).map(|layout| layout.hunt::<Champion>(&mut player, 0).unwrap()).collect::<Vec<_>>()
    };
    let plain = file(&layouts);
    let annotated = format!("# Übung\n\n{}", plain.replace("\r\n", " \t# a board\n\n"));
    let wide = |text: &str, encode: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(encode).collect::<Vec<_>>();
    let variants = [
        plain.replace("\r\n", "\n").trim_end().into(),
        plain.replace("\r\n", "\r").into(),
        plain.to_lowercase().into(),
        (plain.replace("\r\n", "\n\u{feff}") + "\u{1a}").into(),
        format!("\u{feff}{annotated}").into(),
        wide(&format!("\u{feff}{annotated}"), u16::to_le_bytes),
        wide(&format!("\u{feff}{plain}"), u16::to_be_bytes),
        wide(&plain, u16::to_le_bytes),
    ];
    let expected = shots(plain.as_bytes());
    variants.iter().for_each(|variant| assert_eq!(shots(variant), expected));
}

#[test]
fn grids_teach_what_the_same_boards_teach_on_lines() {
    let narrow = [rules(2, 2, true, &[2]), rules(4, 2, false, &[4]), rules(2, 26, false, &[2, 26])];
    for rules in narrow.into_iter().chain([rules(26, 2, true, &[2, 3]), rules(5, 7, true, &[2, 3]), Rules::contest()]) {
        let layouts = source(rules, all_reach_the_rim, 1, 110);
        let shots = |text: String| layouts[0].hunt::<Champion>(&mut practised(text).unwrap(), 0).unwrap();
        let grid = |layout: &Layout, joint: &str| -> String {
            let cells: Vec<_> = line(layout).chars().map(String::from).collect();
            cells.chunks(rules.cols()).map(|row| row.join(joint) + "\n").collect()
        };
        let grids = |joint| layouts.iter().map(|layout| grid(layout, joint)).collect::<String>();
        let expected = shots(file(&layouts));
        assert_eq!(shots(format!("```text\n{}```\n", grids(" "))), expected, "{rules:?}");
        assert_eq!(shots(format!("sep=;\n{};;;\n", grids("\";\""))), expected, "{rules:?}");
        assert_eq!(shots(file(&layouts[..109]) + &grid(&layouts[109], "")), expected, "{rules:?}");
        assert_eq!(shots(grid(&layouts[0], ",") + &file(&layouts[1..])), expected, "{rules:?}");
    }
}

#[test]
fn a_malformed_file_is_refused_with_its_line() {
    let good = "AA.B...B...B";
    let grid = "AA.B\n...B\n...B\n";
    for (text, complaint) in [
        (format!("{good}\r\n\r\nAA.B..?B...B"), "line 3: character 7 is '?'"),
        (format!("AA.B...B...\n{good}\n{good}"), "line 1: the line has 11 characters, but a 3x4 board has 12"),
        (format!("{good}\rAAAB...B...B\r{good}"), "line 2: ship A has 3 cells, but the fleet gives it 2"),
        (format!("{good}\n{good}\nAA.B...B..B."), "line 3: ship B is not one straight"),
        (format!("{grid}{grid}AA.B\n...B\n..B.\n{grid}"), "line 7: in the grid that starts here, ship B is not one"),
        (grid.repeat(9) + "AA.B\n...B\n", "line 28: in the grid that starts here, there are 2 of the 3 rows"),
        ("# nothing\n".into(), "holds no boards"),
        ("....".into(), "line 1: no sea fits"),
        (".".repeat(700), "line 1: no sea fits"),
    ] {
        let error = practised(&text).unwrap_err().to_string();
        assert!(error.contains(complaint), "{text:?} gave {error:?}");
    }
}

#[test]
fn a_damaged_file_is_read_or_refused_and_never_panics() {
    let whole = file(&source(rules(4, 6, true, &[2, 3]), |_| true, 1, 2)).into_bytes();
    let mut rng = Rng::new(1);
    let mut refused = 0;
    for _ in 0..500 {
        let mut data = whole[..1 + rng.below(whole.len())].to_vec();
        let at = rng.below(data.len());
        data[at] = rng.pick(b".AB\0\xff\n #z").unwrap();
        refused += usize::from(practised(data).is_err());
    }
    assert!((1..500).contains(&refused));
}

#[test]
fn practice_on_other_rules_is_an_error_that_names_both() {
    let mut player = practised(file(&source(classic(), |_| true, 1, 5))).unwrap();
    let layout = Layout::uniform(Rules::contest(), 1).next().unwrap();
    let error = layout.hunt::<Champion>(&mut player, 0).unwrap_err().to_string();
    assert!(error.contains("2, 3, 3, 4, 5") && error.contains("2, 3, 4, 5, 6"), "{error}");
}

#[test]
fn a_spreadsheet_error_is_refused_and_not_taken_for_a_comment() {
    let error = practised("AA.B...B...B\n#N/A\nAA.B...B...B\n").unwrap_err().to_string();
    assert!(error.contains("line 2: #N/A is a spreadsheet's error"), "{error}");
}

#[test]
fn every_mark_for_water_teaches_the_same_and_a_ship_may_still_be_named_w() {
    let with_ship_w = Rules::new(5, 7, true, &[('A', 2), ('W', 3)]).unwrap();
    for (rules, marks) in [(rules(5, 7, true, &[2, 3]), "Ww~0-"), (with_ship_w, "~0-")] {
        let layouts = source(rules, all_reach_the_rim, 1, 110);
        let shots = |player: &mut _| -> Vec<_> {
            layouts[..5].iter().map(|layout| layout.hunt::<Champion>(player, 0).unwrap()).collect()
        };
        let expected = shots(&mut practised(file(&layouts)).unwrap());
        assert_ne!(expected, shots(&mut open::<Champion>(&[])));
        for mark in marks.chars() {
            let lines = file(&layouts).replace('.', &mark.to_string());
            let rows = lines.lines().flat_map(|line| line.as_bytes().chunks(rules.cols()));
            let grids = rows.collect::<Vec<_>>().join(&b'\n');
            assert_eq!(shots(&mut practised(&lines).unwrap()), expected, "{mark}");
            assert_eq!(shots(&mut practised(grids).unwrap()), expected, "{mark}");
        }
    }
}
