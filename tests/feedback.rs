//! `report --player` and `--feedback` tell an entrant its own results and no secret, and the CSV lists every entrant.

use std::collections::BTreeMap;
use std::fs;

use itertools::Itertools;
use serde_json::Value;

use crate::arena::{Arena, Run, assert_mentions, list, project};
use crate::commands::{DOTS_TALKER, TALKER};

const SEED: &str = "7340032918273645";
const FORMATS: [&str; 3] = ["text", "markdown", "html"];

fn feedback(arena: &Arena, run: &Run, player: &str, flags: &[&str]) -> String {
    arena.ringside(&[&["report", &run.file, "--player", player], flags].concat()).success().stdout
}

/// The text with every line break that wrapping may have made undone.
fn unwrapped(text: &str) -> String {
    text.split_whitespace().join(" ")
}

/// A page's JSON, and all of the page that is neither that nor its title.
fn parts(page: &str) -> (Value, String) {
    let (head, rest) = page.split_once(r#"id="report">"#).unwrap();
    let (json, tail) = rest.split_once("</script>").unwrap();
    let untitled = head.lines().filter(|line| !line.contains("feedback for")).join("\n");
    (serde_json::from_str(json).unwrap(), untitled + tail)
}

/// Every key of some JSON, by its path.
fn keys(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(key, value)| keys(value, &format!("{path}.{key}"))).collect(),
        Value::Array(items) => items.iter().flat_map(|item| keys(item, path)).collect(),
        _ => vec![path.into()],
    }
}

fn command(name: &str, script: &str, request: &str, code: &str) -> String {
    format!("[[player]]\nname = '{name}'\ncommand = ['sh', '{script}', '{request}', '''{code}''']\n")
}

/// A contest of Dots in which every kind of secret has a word of its own. `ann` prints the run's folder and its seed, as
/// an unconfined player could, and `rival` crashes in its first turn.
pub fn dots_contest(arena: &Arena) -> Run {
    let entry = fs::read_to_string(project().join("plugins/examples/c/dots-classic/strategy.c")).unwrap();
    arena.write("secret-folder/warned.c", format!("static int never_used;\n{entry}"));
    arena.write("secret-folder/broken.c", "#warning first a warning\nint broken_code = ;");
    arena.write("ann-file.sh", DOTS_TALKER).write("rival-file.sh", DOTS_TALKER);
    let ann =
        command("ann", "ann-file.sh", "play", &format!("echo \"own-thought depth=4 <b> $PWD/notes.txt {SEED}\" >&2"));
    let rival = command("rival", "rival-file.sh", "play", "echo rival-thought rival_metric=1 >&2; exit 77");
    let walker = "[[player]]\nname = 'walker'\nplugin = 'libwalker.so'\nparams.most_open = 424242\n";
    let settings = "dots = { sizes = [2], opening_lines = 0 }\nschedule.rounds = 2\nlimits.max_faults = 'never'";
    let config =
        format!("game = 'dots'\nseed = {SEED}\nsubmissions = ['secret-folder']\n{settings}\n{ann}{rival}{walker}");
    arena.plugin("walker").run(&config, &["--keep-output"])
}

#[test]
fn feedback_has_the_entrants_own_results_and_none_of_the_secrets() {
    let arena = Arena::new();
    let run = dots_contest(&arena);
    let rank = format!("ann has rank {} of 4.", run.standing("ann")["rank"]);
    let points = format!("{:.3} ±", run.standing("ann")["points_per_game"].as_f64().unwrap());
    let folder = arena.path("").file_name().unwrap().to_str().unwrap().rsplit(' ').next().unwrap().to_owned();
    let hashes = list(&run.report["players"]).iter().map(|player| player["plugin"]["sha256"].as_str().unwrap());
    let secrets = [SEED, &folder, "tést", "secret-folder", "rival-thought", "rival_metric", "rival-file", "status 77"];
    let secrets =
        secrets.into_iter().chain(["424242", "most_open", "never_used", "broken"]).chain(hashes).collect_vec();
    let whole = [&["report", &run.file, "--format=json"][..], &["games", &run.file]]
        .map(|it| arena.ringside(it).stdout)
        .concat();
    assert_mentions(&whole, &secrets.iter().copied().filter(|&secret| secret != "never_used").collect_vec());
    for format in FORMATS {
        let told = feedback(&arena, &run, "ann", &["--format", format]);
        assert_mentions(&told, &[&rank, &points, "rival", "depth"]);
        let plain = told.replace(['\\', '\n'], "").replace("&#8288;", "");
        assert_eq!(secrets.iter().filter(|secret| plain.contains(*secret)).collect_vec(), [] as [&&str; 0], "{format}");
    }

    let (data, rest) = parts(&feedback(&arena, &run, "ann", &["--format=html"]));
    let own_games = run.seats("ann").into_iter().map(|(game, _)| (&game["id"], &game["moves"])).collect_vec();
    assert_eq!(
        list(&data["replays"]).iter().map(|game| (&game["id"], &game["described"]["moves"])).collect_vec(),
        own_games
    );
    assert_mentions(&data.to_string(), &["own-thought depth=4 <b> notes.txt …"]);
    assert_mentions(&unwrapped(&feedback(&arena, &run, "rival", &[])), &["status 77", "rival-thought", "(crash)"]);

    // Outside its JSON, a page is the same for another entrant of another run, so nothing can be packed away there.
    let other = arena.run("game = 'dots'\nplayer = [{ name = 'greedy' }, { name = 'random' }]", &[]);
    assert!(rest == parts(&feedback(&arena, &other, "greedy", &["--format=html"])).1);
    let allowed = "name game.title game.seats game.score games players.name players.disqualified sizes.total \
        sections.title sections.blocks.sentences sections.blocks.table.caption sections.blocks.table.headings \
        sections.blocks.table.names sections.blocks.table.rows replays.id replays.round replays.size replays.seats.player \
        replays.seats.score replays.seats.points replays.seats.time replays.output.seat replays.output.moment \
        replays.output.frames replays.output.text replays.fault replays.fault.seat replays.fault.kind \
        replays.fault.detail replays.described.rows replays.described.cols replays.described.opening replays.described.moves \
        game.graph.title game.graph.unit replays.review.first replays.review.heights";
    let found = keys(&data, "").into_iter().map(|key| key[1..].to_owned()).unique().sorted().collect_vec();
    assert_eq!(found, allowed.split(' ').sorted().collect_vec());
}

#[test]
fn an_entrant_gets_its_build_log_even_from_the_cache_and_a_rejected_one_its_first_error() {
    let arena = Arena::new();
    for run in [dots_contest(&arena), dots_contest(&arena)] {
        assert_mentions(&feedback(&arena, &run, "warned", &[]), &["compiler printed", "never_used"]);
        for format in FORMATS {
            let told = feedback(&arena, &run, "broken", &["--format", format]);
            assert_mentions(&told, &["broken.c was rejected", "broken_code"]);
            assert!(!["secret-folder", "first a warning", SEED].iter().any(|secret| told.contains(secret)), "{told}");
        }
    }
}

/// The hunter prints what it has learned of the board, and then crashes or answers with it.
fn hunt_with_a_spy(arena: &Arena) -> Run {
    let spy = command("spy", "talker.sh", "end", "echo learned-hits hidden_metric=1 >&2; exit 1");
    let garbler = command("garbler", "talker.sh", "end", "echo learned-hits");
    let settings = format!("game = 'battleship'\nseed = {SEED}\nbattleship.boards = 3\nlimits.max_faults = 'never'");
    arena
        .write("talker.sh", TALKER)
        .run(&format!("{settings}\n{spy}{garbler}[[player]]\nname = 'density'"), &["--keep-output"])
}

#[test]
fn a_hunter_sees_no_board_shot_or_word_of_its_own_unless_the_organiser_asks() {
    let arena = Arena::new();
    let run = hunt_with_a_spy(&arena);
    for (player, format) in ["spy", "garbler", "density"].into_iter().cartesian_product(FORMATS) {
        let (game, _) = run.seats(player)[0];
        let first_shots = list(&game["moves"])[..6].iter().join(if format == "html" { "," } else { " " });
        let board = game["board"].as_str().unwrap();
        let mut secrets = vec![&first_shots, board];
        secrets.extend((player != "density").then_some("learned-hits"));
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let told = squeezed(&feedback(&arena, &run, player, &["--format", format]));
        let with_boards = squeezed(&feedback(&arena, &run, player, &["--format", format, "--boards"]));
        for secret in secrets.into_iter().map(squeezed) {
            assert!(!told.contains(&secret) && with_boards.contains(&secret), "{player} {format}: {secret}");
        }
        assert!(!with_boards.contains(SEED));
    }
    let (data, _) = parts(&feedback(&arena, &run, "spy", &["--format=html"]));
    assert!(list(&data["replays"]).is_empty() && !data.to_string().contains("hidden_metric"));
    assert_mentions(&unwrapped(&feedback(&arena, &run, "spy", &[])), &["forfeited 3 games (crash)", "status 1"]);
}

#[test]
fn unsafe_formats_and_unknown_names_are_refused_and_a_small_seed_is_warned_of() {
    let arena = Arena::new();
    let run = arena.run("game = 'dots'\nseed = 2001\nplayer = [{ name = 'greedy' }, { name = 'random' }]", &[]);
    let report = |flags: &[&str]| arena.ringside(&[&["report", &run.file], flags].concat());
    for (whom, format) in
        ["--player=greedy", "--feedback=out"].into_iter().cartesian_product(["json", "csv", "pairs-csv", "config"])
    {
        assert_mentions(&report(&[whom, "--format", format]).refusal(), &["not safe to send"]);
    }
    assert!(!arena.path("out").exists());
    assert_mentions(&report(&["--player=gredy"]).refusal(), &["did you mean \"greedy\""]);
    assert_mentions(&report(&["--boards"]).refusal(), &["--player"]);
    assert_mentions(&report(&["--player=greedy"]).success().stderr, &["seed is so small"]);
}

#[test]
fn everyones_feedback_goes_into_files_of_safe_names_and_overwrites_nothing() {
    let arena = Arena::new();
    let names = ["../up", "a b", "a_b", "A_B"];
    let players = names.map(|name| format!("[[player]]\nname = '{name}'\nstrategy = 'random'\n")).concat();
    arena.write("handins/a_b.txt", "an essay").write("handins/zed.c", "?").write("handins/zed.doc", "?");
    let run = arena.run(&format!("game = 'dots'\nsubmissions = ['handins']\nschedule.rounds = 1\n{players}"), &[]);
    let write_all = || arena.ringside(&["report", &run.file, "--feedback", "out/letters", "--format=html"]);
    let said = write_all().success();
    assert_eq!(said.stderr, "");
    let files =
        ["_.._up", "a_b~4", "a_b", "A_B~2", "a_b~3", "zed", "zed~2"].map(|stem| format!("out/letters/{stem}.html"));
    assert_eq!(said.stdout.lines().map(|line| line.split('\t').next().unwrap()).collect_vec(), files);
    assert_eq!(fs::read_dir(arena.path("out/letters")).unwrap().count(), files.len());
    for (file, entrant) in
        files.iter().zip(names.into_iter().chain(["handins/a_b.txt", "handins/zed.c", "handins/zed.doc"]))
    {
        assert!(
            fs::read_to_string(arena.path(file)).unwrap() == feedback(&arena, &run, entrant, &["--format=html"]),
            "{file}"
        );
    }
    assert_mentions(
        &arena.ringside(&["report", &run.file, "--player=zed"]).refusal(),
        &["handins/zed.c", "handins/zed.doc"],
    );

    arena.write(&files[0], "annotated");
    assert_mentions(&write_all().refusal(), &["not empty"]);
    assert_eq!(fs::read_to_string(arena.path(&files[0])).unwrap(), "annotated");
}

#[test]
fn a_long_runs_page_has_the_worst_games_and_every_opponent() {
    let arena = Arena::new();
    let settings = "game = 'dots'\ndots = { sizes = [3], opening_lines = 1 }\nschedule.rounds = 550";
    let run = arena.run(
        &format!("{settings}\nplayer = [{{ name = 'random' }}, {{ name = 'greedy' }}, {{ name = 'chains' }}]"),
        &[],
    );
    let (data, _) = parts(&feedback(&arena, &run, "random", &["--format=html"]));
    let ids = list(&data["replays"]).iter().map(|game| &game["id"]).collect_vec();
    assert!((1000..=1015).contains(&ids.len()) && data["games"] == 2200, "{}", ids.len());
    assert!(list(&run.standing("random")["worst"]).iter().all(|game| ids.contains(&&game["id"])));
    let seats = list(&data["replays"]).iter().flat_map(|game| list(&game["seats"]));
    assert!(seats.counts_by(|seat| seat["player"].as_u64()).values().all(|&games| games >= 500));
}

#[test]
fn a_knockouts_feedback_says_how_far_the_entrant_got() {
    let arena = Arena::new();
    let settings =
        "game = 'dots'\nseed = 1\nclock.penalty_percent_per_ms = 0\nschedule = { format = 'knockout', rounds = 4 }";
    let run = arena.run(
        &format!("{settings}\nplayer = [{{ name = 'chains' }}, {{ name = 'greedy' }}, {{ name = 'random' }}]"),
        &[],
    );
    assert_mentions(&feedback(&arena, &run, "random", &[]), &["rank 3 of 3", "Semi-final: greedy beat random"]);
    assert_mentions(
        &feedback(&arena, &run, "chains", &[]),
        &["chains has a bye", "Final: chains beat greedy", "Winner"],
    );
}

#[test]
fn the_grade_sheet_has_a_row_and_a_reason_for_every_entrant() {
    let arena = Arena::new();
    arena.write("handins/=broken.c", "int x = y;").write("handins/essay.doc", "words").plugin("chatty");
    let crasher = "[[player]]\nplugin = 'libchatty.so'\nparams.fatal_turn = 2\n[[player]]\nname = 'density'";
    let settings = "game = 'battleship'\nsubmissions = ['handins']\nbattleship.boards = 5\nlimits.max_faults = 1";
    let run = arena.run(&format!("{settings}\n{crasher}"), &[]);
    let sheet = arena.ringside(&["report", &run.file, "--format=csv"]).success().stdout;
    let first_columns =
        "rank,player,games,points_per_game,points_error,points,base,penalty,shots,median,time_ns,faults,disqualified,";
    assert!(sheet.starts_with(first_columns) && sheet.lines().count() == 5, "{sheet}");
    let rows: Vec<BTreeMap<String, String>> =
        csv::Reader::from_reader(sheet.as_bytes()).deserialize().try_collect().unwrap();
    let cells = |row: &BTreeMap<String, String>| {
        ["rank", "player", "games", "disqualified", "status"].map(|key| &row[key]).iter().join(" ")
    };
    let expected = [
        "1 density 5 false ranked",
        "2 chatty 0 true disqualified",
        " '=broken 0 false rejected",
        " essay 0 false rejected",
    ];
    assert_eq!(rows.iter().map(cells).collect_vec(), expected);
    assert_eq!((&*rows[0]["reason"], &*rows[3]["file"], &*rows[3]["points_per_game"]), ("", "handins/essay.doc", ""));
    assert_mentions(&rows[1]["reason"], &["2 faults", "SIGABRT"]);
    assert_mentions(&rows[2]["reason"], &["does not compile", "undeclared"]);
    assert_mentions(&feedback(&arena, &run, "chatty", &[]), &["chatty is disqualified after 2 faults"]);
}

#[test]
fn a_first_release_file_gives_feedback_too() {
    let arena = Arena::new();
    let run = arena.copy(project().join("tests/fixtures/release-1/dots.db"), "old.db").stored("old.db");
    let listing = arena.ringside(&["report", "old.db", "--feedback", "letters"]).success().stdout;
    assert_eq!(listing.lines().count(), run.ranking().len() + list(&run.report["rejected"]).len());
    let winner = run.ranking()[0];
    assert_mentions(&feedback(&arena, &run, winner, &[]), &[&format!("{winner} has rank 1 of")]);
}
