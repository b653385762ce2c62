//! Source files, folders and zips become players, and whatever fails is rejected without stopping the run.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::{PermissionsExt, symlink};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::arena::{Arena, Run, Said, assert_mentions, list};

pub const HANDINS: &str = "game = 'battleship'\nseed = 1\nsubmissions = ['handins']\nbattleship.boards = 3\n";
const HUNTER: &str = include_str!("../plugins/examples/c/battleship/strategy.c");

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
pub fn reason<'a>(run: &'a Run, player: &str) -> &'a str {
    let rejected = list(&run.report["rejected"]);
    let row = rejected.iter().find(|row| row["player"] == player);
    row.unwrap_or_else(|| panic!("{player} is not among {rejected:#?}"))["reason"].as_str().unwrap()
}

pub fn players(run: &Run) -> Vec<&str> {
    list(&run.report["players"]).iter().map(|player| player["name"].as_str().unwrap()).collect()
}

#[test]
fn a_source_plays_the_same_in_any_wrapping_and_as_people_save_it() {
    let arena = Arena::new();
    let utf16: Vec<_> = format!("\u{feff}{HUNTER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    arena
        .write("handins/-a b.c", HUNTER)
        .write("handins/LIBBY.C", HUNTER.replace('\n', "\r\n"))
        .write("handins/wide.c", utf16);
    arena.write("handins/split/main.c", "#include \"parts.c\"\nint two(void); int (*keep)(void) = two;");
    arena.write("handins/split/parts.c", HUNTER).write("handins/split/two.c", "int two(void) { return 2; }");
    let clutter = [("mine\\bot.c", HUNTER.as_bytes()), ("__MACOSX/mine/._bot.c", b"junk"), ("mine/.DS_Store", b"junk")];
    arena.write("handins/zipped.zip", zip_of(&clutter)).write("handins/.DS_Store", "junk");
    arena.ringside(&["new", "handins/made.v2", "--lang", "c", "--game", "battleship"]).success();
    arena.plugin_as("../../plugins/examples/c/battleship/strategy.c", &[], "handins/libbuilt.so");

    let run = arena.run(HANDINS, &[]);
    assert_eq!(list(&run.report["rejected"]), [] as [serde_json::Value; 0]);
    assert_eq!(players(&run), ["-a b", "LIBBY", "built", "made.v2", "split", "wide", "zipped"]);
    assert!(list(&run.report["players"]).iter().all(|player| player["isolation"] == "sandbox"));
    let moves = |player| run.seats(player).iter().map(|(game, _)| game["moves"].clone()).collect::<Vec<_>>();
    assert!(players(&run).into_iter().all(|player| moves(player) == moves("built")));
    assert_eq!(run.caveats("same-player"), ["-a b", "wide", "zipped"]);
}

#[test]
fn each_bad_submission_is_rejected_with_its_cause_and_the_rest_play() {
    let arena = Arena::new();
    let secret = arena.write("secret.h", "#error the boards").path("secret.h");
    arena.write("handins/sound.c", HUNTER).write("handins/sound/bot.c", HUNTER);
    arena.write("handins/syntax.c", "\nint broken(;").write("handins/program.c", "int main(void) { return 0; }");
    arena.write("handins/includes.c", format!("#include \"{}\"\n{HUNTER}", secret.display()));
    arena.write("handins/embeds.c", format!("{HUNTER}\n__asm__(\".data\\n.incbin \\\"{}\\\"\");", secret.display()));
    arena.write("handins/links/bot.c", HUNTER).write("handins/empty/.keep", "").write("handins/essay.pdf", "%PDF");
    symlink(&secret, arena.path("handins/links/data.txt")).unwrap();
    arena.write("handins/escapes.zip", zip_of(&[("../../bot.c", HUNTER.as_bytes())])).write("handins/torn.zip", "PK");
    arena.write("handins/swells.zip", zip_of(&[("bot.c", &vec![b' '; 101 << 20])]));
    arena.write("handins/chatty.c", r#"__asm__(".rept 100000\n.error \"again and again\"\n.endr");"#);

    let run = arena.run(HANDINS, &[]);
    assert_eq!((players(&run), run.games.len()), (vec!["sound"], 3));
    for (player, parts) in [
        ("sound", &["named \"sound\" already"][..]),
        ("syntax", &["does not compile", "syntax.c:2:", "error"]),
        ("program", &["exports neither"]),
        ("includes", &["Permission denied"]),
        ("embeds", &["does not compile", "secret.h"]),
        ("links", &["data.txt is a link"]),
        ("empty", &["nothing that can play"]),
        ("essay", &["no kind of file", ".py"]),
        ("escapes", &["leads out of its folder"]),
        ("torn", &["cannot be unpacked"]),
        ("swells", &["100 MB"]),
        ("chatty", &["printed more than", "again and again"]),
    ] {
        assert_mentions(reason(&run, player), parts);
        assert!(reason(&run, player).lines().count() <= 31 && !reason(&run, player).contains("the boards"));
    }
}

/// Runs with a `cc` of its own first on the PATH, which runs `code` and then the real one.
fn with_compiler(arena: &Arena, code: &str) -> impl Fn(&str) -> Said {
    arena.write("tools/cc", format!("#!/bin/sh\n{code}\nexec /usr/bin/cc \"$@\""));
    fs::set_permissions(arena.path("tools/cc"), fs::Permissions::from_mode(0o755)).unwrap();
    move |config| {
        let mut command = arena.write("test.toml", config).command(&["run", "test.toml", "--dry-run"]);
        command.env("PATH", arena.path("tools")).output().unwrap().into()
    }
}

#[test]
fn a_build_is_cut_off_at_its_limit_and_is_never_repeated() {
    let arena = Arena::new();
    let run = with_compiler(&arena, "sleep 1");
    let hurried = format!("{HANDINS}limits.build_ms = 200\nplayer = [{{ name = 'random' }}]");
    arena.write("handins/ada.c", HUNTER);
    assert_mentions(&run(&hurried).success().stdout, &["rejected handins/ada.c", "200 ms (`build_ms`)"]);
    run(HANDINS).success();
    assert_mentions(&run(&hurried).success().stdout, &["2 players"]);

    let cached = fs::read_dir(arena.path(".cache/ringside/builds")).unwrap().next().unwrap().unwrap().path();
    let mut bytes = fs::read(&cached).unwrap();
    bytes[1000] ^= 1;
    fs::write(cached, bytes).unwrap();
    assert_mentions(&run(&hurried).success().stdout, &["`build_ms`"]);
    arena.write("handins/ada.c", "changed");
    assert_mentions(&run(&hurried.replace("= 200", "= 60000")).success().stdout, &["does not compile"]);
}

#[test]
fn a_missing_compiler_stops_the_run_and_says_what_to_install() {
    let arena = Arena::new();
    arena.write("handins/ada.pas", "library ada;");
    assert_mentions(&with_compiler(&arena, "")(HANDINS).refusal(), &["ada.pas", "fpc", "apt install fp-compiler"]);
}

#[test]
fn a_changed_submission_is_refused_by_resume_and_played_anew_by_reuse() {
    let arena = Arena::new();
    arena.write("handins/ada.c", HUNTER).write("handins/bo/bot.c", HUNTER).write("handins/bo/notes.txt", "1");
    let half = arena.run(HANDINS, &["--shard", "1/2"]);
    let whole = arena.run(HANDINS, &[]);
    ["one.db", "other.db"].iter().for_each(|out| _ = arena.ringside(&["merge", &half.file, "--out", out]).success());
    arena.write("handins/late.c", "ignored").ringside(&["resume", "one.db"]).success();
    assert_eq!(arena.stored("one.db").play(), whole.play());
    fs::remove_file(arena.path("handins/late.c")).unwrap();
    arena.write("handins/bo/notes.txt", "2");
    assert_mentions(&arena.ringside(&["resume", "other.db"]).refusal(), &["handins/bo has changed"]);
    assert_mentions(&arena.run(HANDINS, &["--reuse", &whole.file]).stderr, &["Reusing 3 games", "players: \"bo\""]);
}

#[test]
fn enter_warns_of_source_that_has_no_library_beside_it() {
    let arena = Arena::new();
    arena
        .plugin_as("entry.c", &[], "bots/libada.so")
        .write("bots/ada.c", "")
        .write("bots/bo.py", "")
        .write("bots/Makefile", "");
    let run = arena.run("game = 'dots'\nenter = ['bots']\nschedule.rounds = 1\nplayer = [{ name = 'random' }]", &[]);
    assert_mentions(&run.stderr, &["skips \"bots/bo.py\"; `submissions`"]);
}

#[test]
fn every_command_takes_a_source_file_or_a_folder() {
    let arena = Arena::new();
    arena.write("ada.c", HUNTER).write("bo/strategy.c", HUNTER).write("bad.c", "int broken(;");
    arena.write("boards.txt", arena.ringside(&["boards", "generate", "--count", "2"]).stdout);
    for (word, name) in [("ada.c", "ada.c"), ("bo", "bo"), ("bo/:my_strategy", "bo")] {
        assert_mentions(&arena.ringside(&["list", word]).success().stdout, &[&format!("{name}, for Battleship")]);
        assert_mentions(&arena.ringside(&["check", word, "--only", "usual"]).success().stdout, &["ok    usual"]);
        arena.ringside(&["compare", word, "random", "--game", "battleship", "--games", "20"]).success();
    }
    arena.ringside(&["hunt", "--hunter", "bo", "--out", "hunt.db"]).success();
    for flags in [&[][..], &["--plugin", "ada.c"]] {
        assert_mentions(
            &arena.ringside(&[&["debug", "hunt.db", "0"], flags].concat()).success().stdout,
            &["No move differs"],
        );
    }
    assert_mentions(&arena.ringside(&["check", "bad.c"]).stdout, &["FAIL  load", "bad.c:1:"]);
}
