//! Hiders place the boards, every hunter meets the same ones, and a hider's faults are its own.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use itertools::Itertools;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::arena::{Arena, Run, assert_mentions, list, number, project};
use crate::formats::assert_has;

const HUNTERS: &str = "player = [{ name = 'density' }, { name = 'sweep', plugin = 'libboth_roles.so' }]";
const UNIFORM: &str = "{ name = 'uniform' }";
const IGNORES_SEED: &str = "habit = 1";
const ALWAYS_LOW: &str = "habit = 2";

fn arena() -> Arena {
    let arena = Arena::new();
    arena.plugin("both_roles");
    arena
}

/// The fixture's hider with these params.
fn rows(name: &str, params: &str) -> String {
    format!("{{ name = '{name}', plugin = 'libboth_roles.so', params = {{ {params} }} }}")
}

fn config(boards: u32, hiders: &[&str], rest: &str) -> String {
    let hunters = if rest.contains("player =") { "" } else { HUNTERS };
    format!(
        "game = 'battleship'\nseed = 7\nbattleship.boards = {boards}\nhider = [{}]\n{hunters}\n{rest}\n",
        hiders.join(", ")
    )
}

/// A run with a hider that is sound, one with some faults, and one that is disqualified.
pub fn mixed_config(boards: u32) -> String {
    let hiders = [UNIFORM, &rows("flaky", "vice = 1, one_in = 9"), &rows("broken", "vice = 2, one_in = 2")];
    config(boards, &hiders, "limits.max_faults = 4")
}

#[track_caller]
fn hider<'a>(run: &'a Run, name: &str) -> &'a Value {
    list(&run.report["hiders"]).iter().find(|row| row["hider"] == name).unwrap()
}

fn hider_names(run: &Run) -> Vec<&str> {
    list(&run.report["hiders"]).iter().map(|row| row["hider"].as_str().unwrap()).collect()
}

/// The hiders' own games.
fn hidings(arena: &Arena, run: &Run) -> Vec<Value> {
    let said = arena.ringside(&["games", &run.file, "--hiders"]).success();
    said.stdout.lines().map(|line| line.parse().unwrap()).collect()
}

/// A hunter's games on a hider's boards, without what depends on names, order or timing.
fn hunts(run: &Run, hunter: &str, hider: &str) -> Vec<String> {
    let games = run.seats(hunter).into_iter().filter(|(game, _)| game["hider"] == hider);
    games.map(|(game, _)| format!("{} {}", game["board"], game["moves"])).collect()
}

/// Each round's board, after checking that every hunter has played there, and on the board that was placed.
#[track_caller]
fn shared_boards(arena: &Arena, run: &Run) -> BTreeMap<u64, String> {
    let legal = hidings(arena, run).into_iter().filter(|hiding| hiding["seats"][0]["fault"].is_null());
    let placed: BTreeMap<_, _> =
        legal.map(|hiding| (hiding["id"].as_u64().unwrap(), hiding["board"].to_string())).collect();
    for hunter in run.ranking() {
        let met =
            run.seats(hunter).into_iter().map(|(game, _)| (game["round"].as_u64().unwrap(), game["board"].to_string()));
        assert_eq!(met.collect::<BTreeMap<_, _>>(), placed, "{hunter}");
    }
    placed
}

fn merged(arena: &Arena, parts: &[&Run], out: &str) -> Run {
    let files = parts.iter().map(|part| part.file.as_str());
    arena.ringside(&["merge", "--out", out].into_iter().chain(files).collect_vec()).success();
    arena.stored(out)
}

fn mean_and_variance(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    (mean, samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0))
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, share: f64) {
    assert!((number(value) - expected).abs() <= share * expected.abs(), "{value} is not {expected}");
}

#[test]
fn figures_follow_from_the_games_with_a_board_as_one_sample_and_a_hider_as_one_stratum() {
    let arena = arena();
    let run = arena.run(&config(200, &[UNIFORM, &rows("low", ALWAYS_LOW)], ""), &[]);
    assert_eq!(shared_boards(&arena, &run).len(), 400);
    let shots = |hunter, hider| {
        let games = run.seats(hunter).into_iter().filter(|(game, _)| game["hider"] == hider);
        games.map(|(_, seat)| number(&seat["shots"])).collect_vec()
    };
    let paired = |hider, join: fn(f64, f64) -> f64| {
        shots("density", hider).into_iter().zip(shots("sweep", hider)).map(|(a, b)| join(a, b)).collect_vec()
    };
    for name in ["uniform", "low"] {
        let (mean, variance) = mean_and_variance(&paired(name, f64::midpoint));
        let row = hider(&run, name);
        assert_near(&row["shots_per_game"], mean, 1e-9);
        assert_near(&row["shots_error"], 1.972 * (variance / 200.0).sqrt(), 0.001);
        assert_has(&row["hunters"][0], &json!({ "player": "density", "games": 200 }));
        assert_near(&row["hunters"][0]["shots_per_game"], mean_and_variance(&shots("density", name)).0, 1e-9);
    }
    let stratified = |[one, other]: [Vec<f64>; 2]| {
        1.97 * ((mean_and_variance(&one).1 + mean_and_variance(&other).1) / 200.0).sqrt() / 2.0
    };
    let own = stratified(["uniform", "low"].map(|hider| shots("density", hider)));
    assert_near(&run.standing("density")["points_error"], own, 0.005);
    let differences = ["uniform", "low"].map(|hider| paired(hider, |a, b| a - b));
    assert_near(&run.report["comparisons"][0]["difference_error"], stratified(differences), 0.005);

    let ranked = list(&run.report["hiders"]).iter().map(|row| number(&row["shots_per_game"]));
    assert!(ranked.is_sorted_by(|better, worse| better > worse));
    // The ships of 2 to 6 cells start the last five rows.
    let low_map = (0..100).map(|cell| if cell / 10 >= 5 && cell % 10 < cell / 10 - 3 { 200 } else { 0 });
    assert_eq!(hider(&run, "low")["ship_cells"], low_map.collect::<Value>());
    assert_has(run.standing("density"), &json!({ "adjusted_points_per_game": null, "too_lucky": false }));
}

#[test]
fn jobs_names_order_and_other_hiders_change_no_board_and_no_move() {
    let arena = arena();
    let hunters = "player = [{ name = 'random' }, { name = 'density' }]";
    let first = arena.run(&config(12, &[UNIFORM, &rows("rows", "")], hunters), &["--jobs", "1"]);
    let hiders = [&rows("renamed", ""), "{ name = 'rim' }", UNIFORM];
    let second = arena.run(&config(12, &hiders, "player = [{ name = 'random' }]"), &["--jobs", "3"]);
    assert_eq!(hunts(&first, "random", "rows").len(), 12);
    assert_eq!(hunts(&first, "random", "rows"), hunts(&second, "random", "renamed"));
    assert_eq!(hunts(&first, "random", "uniform"), hunts(&second, "random", "uniform"));
}

#[test]
fn no_seed_of_a_hider_is_a_hunters_or_even_its_own_twins() {
    let arena = arena();
    let run = arena.run(&config(10, &[&rows("one", ""), &rows("twin", "")], ""), &["--keep-output"]);
    let hidings = hidings(&arena, &run);
    let seats =
        hidings.iter().map(|hiding| &hiding["seats"][0]).chain(run.seats("sweep").into_iter().map(|(_, seat)| seat));
    let seeds: HashSet<_> = seats.map(|seat| seat["output"][0]["text"].as_str().unwrap()).collect();
    assert_eq!(seeds.len(), 40);
}

#[test]
fn a_forfeited_board_is_not_hunted_and_counts_for_its_hider_as_no_shots() {
    let arena = arena();
    let vices = [(1, "illegal"), (2, "crash"), (3, "timeout")];
    let hiders = vices.map(|(vice, kind)| rows(kind, &format!("{ALWAYS_LOW}, vice = {vice}, one_in = 4")));
    let rest = "clock.limit_ms = 100\nplayer = [{ name = 'sweep', plugin = 'libboth_roles.so' }]";
    let run = arena.run(&config(10, &hiders.each_ref().map(String::as_str), rest), &[]);
    let mut forfeits = 0.0;
    for (_, kind) in vices {
        let row = hider(&run, kind);
        let faults = number(&row["faults"]);
        assert!((1.0..10.0).contains(&faults) && row["first_fault"]["kind"] == kind, "{row}");
        // A sweep ends on the last cell of the longest ship, which is the 96th.
        assert_near(&row["shots_per_game"], 96.0 * (10.0 - faults) / 10.0, 1e-9);
        forfeits += faults;
    }
    assert_mentions(
        hider(&run, "illegal")["first_fault"]["detail"].as_str().unwrap(),
        &["ship B shares cell 50 with ship S"],
    );
    assert_eq!(shared_boards(&arena, &run).len() as f64, 30.0 - forfeits);
    assert_has(run.standing("sweep"), &json!({ "faults": 0, "points_per_game": 96.0 }));
    assert_has(&run.report, &json!({ "complete": true, "prizes": { "overall": "sweep" } }));
}

#[test]
fn a_hunter_that_wastes_shots_or_forfeits_gives_a_hider_no_more_than_the_whole_sea() {
    let wasteful = |wasted| format!("{{ name = '{wasted}', plugin = 'libboth_roles.so', params.wasted = {wasted} }}");
    let rest = format!("player = [{}, {}]", wasteful(500), wasteful(5000));
    let run = arena().run(&config(3, &[UNIFORM], &rest), &[]);
    assert_eq!(run.faults("5000").len(), 3);
    assert_eq!(hider(&run, "uniform")["shots_per_game"], 100.0);
}

#[test]
fn a_disqualified_hider_has_no_board_hunted_with_any_jobs_or_shards() {
    let arena = arena();
    let whole = arena.run(&mixed_config(18), &["--jobs", "1"]);
    assert_eq!(hider_names(&whole), ["uniform", "flaky", "broken"]);
    assert_has(
        hider(&whole, "broken"),
        &json!({ "disqualified": true, "faults": 5, "rank": null, "shots_per_game": null }),
    );
    assert!(hider(&whole, "flaky")["faults"] != 0 && hunts(&whole, "sweep", "broken").is_empty());

    let shards = ["1/3", "2/3", "3/3"].map(|shard| arena.run(&mixed_config(18), &["--shard", shard]));
    assert!(shards.iter().any(|shard| !hunts(shard, "sweep", "broken").is_empty()));
    let figures = |run: &Run| {
        let row =
            |row: &Value| ["hider", "boards", "faults", "shots_per_game", "ship_cells"].map(|key| row[key].clone());
        list(&run.report["hiders"]).iter().map(row).collect_vec()
    };
    for other in [arena.run(&mixed_config(18), &["--jobs", "3"]), merged(&arena, &shards.each_ref(), "all.db")] {
        assert_eq!(
            (other.play(), figures(&other), &other.report["complete"]),
            (whole.play(), figures(&whole), &true.into())
        );
    }
}

#[test]
fn a_run_whose_only_hider_is_disqualified_ends_with_no_hunt_and_no_prize() {
    let arena = arena();
    let run = arena.run(&config(50, &[&rows("broken", "vice = 1")], ""), &[]);
    assert_has(&run.report, &json!({ "games": 0, "complete": true, "prizes": { "overall": null } }));
    assert_mentions(&arena.ringside(&["replay", &run.file, "99"]).refusal(), &["a fault of the hider \"broken\""]);
    for format in ["text", "markdown", "csv", "html"] {
        assert_mentions(&arena.ringside(&["report", &run.file, "--format", format]).success().stdout, &["shares cell"]);
    }
}

#[test]
fn hunters_share_the_boards_of_a_hider_that_ignores_its_seed_through_merging_resuming_and_reuse() {
    let arena = arena();
    let wild = rows("wild", IGNORES_SEED);
    let config_with = |boards, rest| config(boards, &[&wild, UNIFORM], rest);
    let [first, again] = [(); 2].map(|()| arena.run(&config_with(10, ""), &["--shard", "1/2"]));
    let boards = shared_boards(&arena, &first);
    assert_ne!(boards, shared_boards(&arena, &again));

    // The first copy of the shard loses a hunt, which the second has only on another board.
    let alter = |sql| Connection::open(arena.path(&first.file)).unwrap().execute(sql, []).unwrap();
    assert_eq!(alter("DELETE FROM games WHERE id = 1"), 1);
    assert_eq!(merged(&arena, &[&first, &again], "half.db").games.len(), 19);
    arena.ringside(&["resume", "half.db"]).success();
    let resumed = shared_boards(&arena, &arena.stored("half.db"));
    assert!(resumed.len() == 20 && boards.iter().all(|(round, board)| resumed[round] == *board));

    let newcomer = HUNTERS.replace("}]", "}, { name = 'random' }]");
    let larger = arena.run(&config(12, &["{ name = 'rim' }", UNIFORM, &wild], &newcomer), &["--reuse", "half.db"]);
    assert_mentions(&larger.stderr, &["Reusing 40 games", "New or changed hiders: \"rim\""]);
    assert_eq!(shared_boards(&arena, &larger).len(), 36);
    assert_eq!(hunts(&larger, "density", "wild")[..10], hunts(&arena.stored("half.db"), "density", "wild"));
}

#[test]
fn a_lost_board_is_noticed_and_is_placed_and_hunted_anew() {
    let arena = arena();
    let run = arena.run(&config(5, &[&rows("wild", IGNORES_SEED)], ""), &[]);
    Connection::open(arena.path(&run.file))
        .unwrap()
        .execute("UPDATE games SET play = x'00' WHERE id = 12", [])
        .unwrap();
    assert_mentions(&arena.ringside(&["resume", &run.file]).refusal(), &["damaged", "boards that its hiders placed"]);
    assert_eq!(merged(&arena, &[&run], "repaired.db").games.len(), 8);
    arena.ringside(&["resume", "repaired.db"]).success();
    assert_eq!(shared_boards(&arena, &arena.stored("repaired.db")).len(), 5);
}

#[test]
fn a_changed_hider_is_not_reused_merged_or_resumed() {
    let arena = arena();
    let config_with = |params| config(4, &[&rows("mine", params)], "player = [{ name = 'density' }]");
    let half = arena.run(&config_with(""), &["--shard", "1/2"]);
    let other = arena.run(&config_with(ALWAYS_LOW), &["--reuse", &half.file]);
    assert_mentions(&other.stderr, &["Reusing 0 games", "New or changed hiders: \"mine\""]);
    assert_mentions(&arena.ringside(&["merge", &half.file, &other.file, "--out", "no.db"]).refusal(), &["a hider is"]);
    merged(&arena, &[&half], "half.db");
    arena.plugin_as("both_roles.c", &["-DONLY_HIDES"], "libboth_roles.so");
    assert_mentions(&arena.ringside(&["resume", "half.db"]).refusal(), &["libboth_roles.so has changed"]);
}

#[test]
fn entries_bring_hiders_only_to_a_contest_that_asks_for_them() {
    let arena = Arena::new();
    arena.copy(project().join("tests/fixtures/both_roles.c"), "in/ann.c");
    arena.plugin_as("both_roles.c", &["-DONLY_HIDES"], "in/bob.so").write("in/cy.so", "text");
    let contest = "game = 'battleship'\nsubmissions = ['in']\nbattleship.boards = 3\n";
    let rejected = |run: &Run| list(&run.report["rejected"]).iter().map(|row| row["player"].clone()).collect::<Value>();

    let asked = arena.run(&format!("{contest}hider = []"), &[]);
    assert_eq!(
        (asked.ranking(), hider_names(&asked).into_iter().sorted().collect()),
        (vec!["ann"], vec!["ann", "bob"])
    );
    assert_eq!((rejected(&asked), &hider(&asked, "ann")["setup"]["isolation"]), (json!(["cy"]), &json!("sandbox")));

    let unasked = arena.run(contest, &[]);
    assert_eq!((rejected(&unasked), &unasked.report["hiders"]), (json!(["bob", "cy"]), &Value::Null));
    assert_mentions(&unasked.stderr, &["the hiders of \"ann\" do not play", "it only hides", "hider = []"]);
}

#[test]
fn a_wrong_hider_is_refused_with_its_place_and_a_cure() {
    let arena = arena();
    arena.plugin_as("both_roles.c", &["-DONLY_HIDES"], "libhides.so").plugin("unruly");
    let with = |hiders: &[&str], rest| config(5, hiders, rest);
    for (config, parts) in [
        (with(&["{ name = 'rym' }"], ""), &["line 4", "did you mean \"rim\""][..]),
        (with(&["{ name = 'density' }"], ""), &["that is a hunter", "[[player]]"]),
        (with(&[UNIFORM], "player = [{ name = 'rim' }]"), &["that is a hider", "[[hider]]"]),
        (with(&[UNIFORM, UNIFORM], ""), &["two hiders are named"]),
        (with(&["{ plugin = 'libunruly.so' }"], ""), &["it has no hider"]),
        (with(&[&rows("shut", "vice = 4")], ""), &["line 4", "cannot play"]),
        (with(&["{ name = 'rim', recent_winner = true }"], ""), &["remove `recent_winner`"]),
        (with(&[], ""), &["add a [[hider]]"]),
        (with(&[UNIFORM], "player = [{ plugin = 'libhides.so' }]"), &["enter it with [[hider]]"]),
        (with(&[UNIFORM], "[sprt]"), &["[sprt] does not go with [[hider]]", "boards generate --hider"]),
        (with(&[UNIFORM], "").replace("boards = 5", "boards = 'b.txt'"), &["line 4", "not from both"]),
        (with(&[UNIFORM], "battleship.size = '2x5'\nbattleship.ships = { A = 3, B = 3, C = 3 }"), &["too crowded"]),
        ("game = 'battleship'\n[[player]]\nname = 'random'\nhider = []".into(), &["move it to the top"]),
        ("game = 'dots'\n[[hider]]\nname = 'rim'".into(), &["Dots has no hiders"]),
        ("game = 'battleship-hider'\n[[player]]\nname = 'rim'".into(), &["game = \"battleship\"", "[[hider]]"]),
    ] {
        assert_mentions(&arena.refuse(&config), parts);
    }
}

#[test]
fn a_hunter_that_knows_its_own_hiders_layout_is_pointed_out() {
    let with_hunter = |backward| {
        let hunter =
            format!("player = [{{ name = 'mine', plugin = 'libboth_roles.so', params.backward = {backward} }}]");
        arena().run(&config(30, &[UNIFORM, &rows("low", ALWAYS_LOW)], &hunter), &[])
    };
    assert_eq!(with_hunter(1).caveats("own-boards"), ["mine"]);
    let honest = with_hunter(0);
    assert!(honest.caveats("own-boards").is_empty());
    assert_mentions(&honest.report["caveats"].to_string(), &["hider low hold only 1 distinct layout"]);
}

#[test]
fn a_hunter_that_wastes_shots_for_another_files_hider_is_pointed_out() {
    let arena = arena();
    arena.plugin_as("both_roles.c", &["-DONLY_HIDES"], "libhides.so");
    let low = rows("low", ALWAYS_LOW).replace("both_roles", "hides");
    let caveats = |params| {
        let friend = format!("{{ name = 'friend', plugin = 'libboth_roles.so', params = {{ {params} }} }}");
        let hunters = format!("player = [{{ name = 'hunt-target' }}, {{ name = 'random' }}, {friend}]");
        let run = arena.run(&config(100, &[UNIFORM, "{ name = 'apart' }", &low], &hunters), &[]);
        [run.caveats("own-boards").len(), run.caveats("wasted-shots").len()]
    };
    assert_eq!(caveats(""), [0, 0]);
    assert_eq!(caveats("favours_low = 1, wasted = 100"), [0, 1]);
}

#[test]
fn every_format_ranks_both_roles_crosses_them_and_maps_the_ships() {
    let arena = arena();
    let hunter = "player = [{ name = 'sweep', plugin = 'libboth_roles.so' }]";
    let run = arena.run(&config(4, &[&rows("a,=b<i>", ALWAYS_LOW)], hunter), &[]);
    let report = |format| arena.ringside(&["report", &run.file, "--format", format]).success().stdout;
    let text = report("text").split(' ').filter(|word| !word.is_empty()).join(" ");
    assert_mentions(
        &text,
        &["1 a,=b<i> 4 96.000 ± 0.000", "Hunter a,=b<i>\nsweep 96.00 ± 0.00", "\n████████████· · · ·\n"],
    );
    assert_mentions(
        &report("markdown"),
        &["| 1 | a,=b&lt;i&gt; | 4 | 96.000", "| sweep | 96.00 ± 0.00 |", "    ████· ·"],
    );
    let sheet = report("csv");
    let records: Vec<BTreeMap<String, String>> =
        csv::Reader::from_reader(sheet.as_bytes()).deserialize().try_collect().unwrap();
    assert_eq!(["role", "shots_against_a,'=b<i>"].map(|key| &records[0][key]), ["hunter", "96.0"]);
    assert_eq!(
        ["role", "rank", "player", "shots_per_game"].map(|key| &records[1][key]),
        ["hider", "1", "a,'=b<i>", "96.0"]
    );
    assert_eq!(records[1]["caveats"].trim_start_matches("missing-protections "), "repeated-boards");
    assert!(!report("html").contains("<i>"));
    assert_eq!(arena.run(&report("config"), &[]).play(), run.play());
}

#[test]
fn a_hiders_feedback_has_its_faults_but_no_board_and_no_output_unless_asked() {
    let arena = arena();
    let hiders = [&rows("sweep", "habit = 2, vice = 2, one_in = 3"), &rows("rival", "vice = 1, one_in = 3")];
    let run = arena.run(&config(12, &hiders.map(String::as_str), ""), &[]);
    let feedback = |flags: &[&str]| arena.ringside(&[&["report", &run.file], flags].concat()).success().stdout;
    for format in ["text", "markdown", "html"] {
        let page = feedback(&["--hider", "sweep", "--format", format]);
        assert_mentions(&page, &["The hider sweep has rank", "(crash)", "density"]);
        let content = page.split("id=\"report\">").last().unwrap().split("</script>").next().unwrap();
        assert!(
            ["SECRET", "█", "rival", "shares cell", "both_roles"].iter().all(|secret| !content.contains(secret)),
            "{content}"
        );
    }
    assert_mentions(&feedback(&["--hider", "sweep", "--boards"]), &["SECRET", "█"]);
    assert_mentions(&feedback(&["--player", "rival"]), &["The hider rival has rank", "shares cell"]);
    let hunters_page = feedback(&["--player", "sweep"]);
    assert!(hunters_page.contains("Its shots on each hider's boards") && !hunters_page.contains("crash"));
    feedback(&["--feedback", "letters"]);
    let files = fs::read_dir(arena.path("letters")).unwrap().map(|file| file.unwrap().file_name()).sorted();
    assert_eq!(files.collect_vec(), ["density.txt", "rival.hider.txt", "sweep.hider.txt", "sweep.txt"]);
}

#[test]
fn a_practice_file_holds_a_hiders_boards_and_is_not_written_after_a_fault() {
    let arena = arena();
    let generate = |hider, out| arena.ringside(&["boards", "generate", "--count", "9", "--hider", hider, "--out", out]);
    generate("./libboth_roles.so,habit=2", "low.txt").success();
    let board = format!("{}SS........DDD.......CCCC......AAAAA.....BBBBBB....\r\n", ".".repeat(50));
    assert_eq!(fs::read_to_string(arena.path("low.txt")).unwrap(), board.repeat(9));
    assert_mentions(&generate("rim", "low.txt").refusal(), &["low.txt", "exists"]);
    generate("apart", "apart.txt").success();
    assert_mentions(&arena.ringside(&["boards", "check", "apart.txt"]).success().stdout, &["9 boards, all legal"]);
    let failed = generate("./libboth_roles.so,vice=1", "none.txt");
    assert!(failed.status == Some(1) && failed.stderr.contains("shares cell") && !arena.path("none.txt").exists());
}

#[test]
fn list_check_and_debug_know_hiders() {
    let arena = arena();
    assert_mentions(
        &arena.ringside(&["list", "./libboth_roles.so"]).success().stdout,
        &["for Battleship hiding\n  rows"],
    );
    arena.write("test.toml", config(5, &[&rows("wild", IGNORES_SEED), &rows("bad", "vice = 1, one_in = 2")], ""));
    let check = |name, only| {
        let mut command = arena.command(&["check", "test.toml", "--player", name, "--only", only, "--seed", "1"]);
        String::from_utf8(command.env("TMPDIR", arena.path("")).output().unwrap().stdout).unwrap()
    };
    assert_mentions(&check("wild", "repeat"), &["wild, for Battleship hiding", "FAIL  repeat"]);
    let failed = check("bad", "usual");
    assert_mentions(&failed, &["FAIL  usual", "shares cell"]);
    let (evidence, rest) = failed.split_once("ringside debug '").unwrap().1.split_once("' ").unwrap();
    assert_mentions(
        &arena.ringside(&["debug", evidence, rest.split(' ').next().unwrap()]).stdout,
        &["forfeits (illegal)"],
    );
    for command in [&["replay"][..], &["analyse"], &["debug", "--move", "1"]] {
        assert_mentions(&arena.ringside(&[command, &[evidence, "0"]].concat()).refusal(), &["whole fleet at once"]);
    }

    let run = arena.run(&config(3, &[UNIFORM, &rows("mine", "")], "player = [{ name = 'random' }]"), &[]);
    for flags in [&[][..], &["--hider"]] {
        assert_mentions(
            &arena.ringside(&[&["debug", &run.file, "5"], flags].concat()).success().stdout,
            &["No move differs"],
        );
    }
}

#[test]
fn the_classic_config_plays_every_bundled_hunter_against_every_bundled_hider() {
    let arena = Arena::new();
    let config = fs::read_to_string(project().join("configs/classic.toml")).unwrap();
    let run = arena.run(&config.replace("boards = 2500", "boards = 2"), &[]);
    let listed = arena.ringside(&["list", "ringside_battleship"]).success().stdout;
    let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split_once(':')).map(|(name, _)| name);
    let played = run.ranking().into_iter().chain(hider_names(&run));
    assert_eq!(played.sorted().collect_vec(), names.filter(|name| !name.starts_with(' ')).sorted().collect_vec());
    assert_eq!(shared_boards(&arena, &run).len(), 2 * hider_names(&run).len());
    let board = run.games[0]["board"].as_str().unwrap();
    let lengths = board.chars().filter(|&mark| mark != '.').counts().into_values().sorted().collect_vec();
    assert_eq!((board.len(), lengths, &run.games[0]["reveal"]), (100, vec![2, 3, 3, 4, 5], &json!("sunk")));
}

#[test]
fn a_stored_file_with_hiders_opens_whole_and_gives_its_players_the_same_seeds() {
    let pinned = |file| fs::read(project().join("tests/fixtures/release-2/results").join(file)).unwrap();
    let arena = Arena::new();
    let stored = arena.write("old.db", pinned("hiders.db")).stored("old.db");
    let then: Value = serde_json::from_slice(&pinned("hiders.json")).unwrap();
    assert_has(&stored.report, &then["report"]);
    assert_has(&hidings(&arena, &stored).into(), &then["hidings"]);
    assert_has(&stored.games.into(), &then["games"]);
    arena.plugin("both_roles");
    for (role, flags) in [("games", &[][..]), ("hidings", &["--hider"])] {
        let game = list(&then[role]).iter().find(|game| game["id"] == 4).unwrap();
        let said = arena.ringside(&[&["debug", "old.db", "4", "--plugin", "libboth_roles.so"], flags].concat());
        assert_mentions(&said.success().stdout, &[game["seats"][0]["output"][0]["text"].as_str().unwrap()]);
    }
}
