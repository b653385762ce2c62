use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::time::Duration;

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;
use tempfile::TempDir;

use super::game_lists::IDS_PER_LIST;
use super::*;
use crate::config::Config;
use crate::error::Result;
use crate::games::{FaultKind, Seat};
use crate::input::{Document, Fingerprint};
use crate::plan::{GameId, Plan};

const PAGE_BYTES: usize = 4096;

/// One hunter on ten million boards.
fn header() -> Header {
    let config = "game = 'battleship'\nseed = 1\nlimits.max_faults = 100\n[[player]]\nname = 'a'";
    let config = Config::parse(&Document::generated("test", config.into()), "test").unwrap();
    let manifest = json!({
        "engine": "", "started": "", "processors": [], "missing_protections": [], "rounds": 10_000_000, "rejected": [],
        "builds": [{ "plugin": { "file": "a", "sha256": "0" }, "load_ns": 0 }],
    });
    Header {
        plan: Plan::new(&config, 10_000_000).unwrap(),
        config,
        manifest: serde_json::from_value(manifest).unwrap(),
    }
}

/// Every tenth game is forfeited.
fn game(plan: &Plan, id: u64) -> Record {
    let fault = Fault { seat: Seat(0), kind: FaultKind::Crash, turn: 1, detail: "oh".into(), moves: Vec::new() };
    Record {
        spec: plan.spec(GameId(id)),
        scores: [id as u32, 0],
        times: [Duration::from_nanos(1000 + id), Duration::ZERO],
        fault: id.is_multiple_of(10).then(|| fault.into()),
        play: Play::new(&[id as u32], &[id as u32 % 100; 200]),
        output: Default::default(),
    }
}

/// A file with these games, stored over several commits.
struct Sample {
    path: PathBuf,
    games: Vec<Record>,
    _folder: TempDir,
}

impl Sample {
    fn new(ids: impl IntoIterator<Item = u64>, stop: Option<u64>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("sample.db");
        let mut results = Results::create(Some(&path), header()).unwrap();
        let games: Vec<_> = ids.into_iter().map(|id| game(&results.header.plan, id)).collect();
        for part in games.chunks(games.len().div_ceil(3)) {
            results.add(part).unwrap();
            results.commit().unwrap();
        }
        stop.into_iter().try_for_each(|stop| results.stop_at(GameId(stop))).unwrap();
        results.commit().unwrap();
        Self { path, games, _folder: folder }
    }

    fn alter(&self, statements: &str) {
        Connection::open(&self.path).unwrap().execute_batch(statements).unwrap();
    }

    /// The games that are sound, and the words for what is not.
    fn salvage(&self) -> (Vec<Record>, Option<String>) {
        let results = Results::open_to_salvage(&self.path).unwrap();
        let games = results.games().map(Result::unwrap).collect();
        (games, results.damage())
    }
}

/// All that a command could print from a file.
#[derive(Debug, PartialEq)]
struct Contents {
    header: String,
    games: Vec<Record>,
    faults: Vec<Record>,
}

fn contents(results: &Results) -> Result<Contents> {
    Ok(Contents {
        header: format!("{} {:?} {}", results.header.config.to_toml(), results.header.manifest, results.planned()),
        games: results.games().collect::<Result<_>>()?,
        faults: results.faults().collect::<Result<_>>()?,
    })
}

/// Every bit of the file's header and of both ends of each page, where SQLite's structure is, and a sample of the rest.
fn bits_to_flip(length: usize) -> Vec<usize> {
    let is_structure = |byte: usize| byte < 116 || !(16..PAGE_BYTES - 12).contains(&(byte % PAGE_BYTES));
    let mut chance = ChaCha12Rng::seed_from_u64(1);
    (0..8 * length).filter(|bit| is_structure(bit / 8) || chance.next_u32().is_multiple_of(256)).collect()
}

#[test]
fn a_flipped_bit_changes_nothing_or_is_reported_with_every_game_that_it_cost() {
    let sample = Sample::new(0..45, Some(44));
    let bytes = fs::read(&sample.path).unwrap();
    let whole = contents(&Results::open(&sample.path).unwrap()).unwrap();
    assert_eq!((&whole.games[..], whole.faults.len()), (&sample.games[..44], 5));
    let mut file = fs::OpenOptions::new().write(true).open(&sample.path).unwrap();
    let mut put =
        |place: usize, byte| file.seek(SeekFrom::Start(place as u64)).and_then(|_| file.write_all(&[byte])).unwrap();
    let mut reported = 0;
    for bit in bits_to_flip(bytes.len()) {
        put(bit / 8, bytes[bit / 8] ^ 1 << (bit % 8));
        match Results::open_to_salvage(&sample.path).and_then(|results| Ok((contents(&results)?, results))) {
            Err(error) => assert!(bit / 8 < PAGE_BYTES, "only the first page is vital, but bit {bit} gives: {error}"),
            Ok((found, results)) if results.damage().is_none() => assert_eq!(found, whole, "bit {bit}"),
            Ok((found, results)) => {
                reported += 1;
                let is_named = |game: &Record| results.damage.borrow().games.contains(game.spec.id.0 as u32);
                assert_eq!(found.header, whole.header, "bit {bit}");
                assert!(found.games.iter().all(|game| whole.games.contains(game)), "bit {bit}");
                assert!(found.games.is_sorted_by(|a, b| a.spec.id < b.spec.id), "bit {bit}");
                assert!(whole.games.iter().all(|game| found.games.contains(game) || is_named(game)), "bit {bit}");
            }
        }
        put(bit / 8, bytes[bit / 8]);
    }
    assert!(reported > 500, "{reported}");
}

#[test]
fn a_game_that_is_changed_gone_or_doubled_is_named_and_costs_no_other() {
    let sample = Sample::new(0..60, None);
    sample.alter(
        "UPDATE games SET seats = x'0101' WHERE id = 3;
         UPDATE games SET fault = NULL WHERE id = 10;
         DELETE FROM games WHERE id IN (20, 21, 22, 59);
         INSERT INTO games SELECT 21, checksum, seats, fault, play FROM games WHERE id = 19;
         INSERT INTO games SELECT 70, checksum, seats, fault, play FROM games WHERE id = 19",
    );
    let mut rest = sample.games.clone();
    rest.retain(|game| ![3, 10, 20, 21, 22, 59].contains(&game.spec.id.0));
    assert_eq!(sample.salvage(), (rest, Some("6 games (3, 10, 20-22, 59)".into())));
    assert!(Results::open(&sample.path).and_then(|results| contents(&results)).is_err());
    assert!(Results::open_to_write(&sample.path).is_err());
}

#[test]
fn the_loss_of_a_list_a_copy_of_the_header_or_the_formats_number_costs_no_game() {
    for (change, lost) in [
        ("DELETE FROM game_lists", "a list of its games"),
        ("DELETE FROM run WHERE id = 2", "one copy of its header"),
        ("UPDATE run_copy SET value = replace(value, 'seed = 1', 'seed = 3')", "one copy of its header"),
        ("PRAGMA user_version = 1", "the mark of its format"),
    ] {
        let sample = Sample::new(0..30, Some(30));
        sample.alter(change);
        assert_eq!(sample.salvage(), (sample.games.clone(), Some(lost.into())), "{change}");
    }
}

#[test]
fn a_file_that_is_cut_short_yields_its_first_games() {
    let sample = Sample::new(0..200, None);
    let bytes = fs::read(&sample.path).unwrap();
    fs::write(&sample.path, &bytes[..bytes.len() - 3 * PAGE_BYTES]).unwrap();
    let (games, damage) = sample.salvage();
    // A page holds fewer than 20 of these games.
    assert!((120..200).contains(&games.len()) && sample.games.starts_with(&games));
    assert!(damage.unwrap().ends_with(&format!("({}-199)", games.len())));
}

#[test]
fn games_that_lie_far_apart_are_all_found_before_and_after_a_commit() {
    let mut results = Results::create(None, header()).unwrap();
    let ids = (0..150).flat_map(|list| [list * IDS_PER_LIST + 1, (list + 1) * IDS_PER_LIST - 1]).skip(4);
    let games: Vec<_> = ids.map(|id| game(&results.header.plan, id)).collect();
    results.add(&games).unwrap();
    results.add(&games).unwrap();
    for _ in 0..2 {
        assert_eq!(contents(&results).unwrap().games, games);
        assert_eq!((results.count().unwrap(), results.stored_ids().unwrap().len()), (296, 296));
        assert_eq!(results.game(games[9].spec.id).unwrap().as_ref(), Some(&games[9]));
        assert_eq!(results.game(GameId(games[8].spec.id.0 + 1)).unwrap(), None);
        results.commit().unwrap();
    }
}

#[test]
fn games_that_were_rolled_back_are_not_missed() {
    let mut results = Results::create(None, header()).unwrap();
    let plan = results.header.plan.clone();
    results.add(&[game(&plan, 1), game(&plan, 3 * IDS_PER_LIST + 1)]).unwrap();
    results.execute("ROLLBACK").unwrap();
    assert_eq!(contents(&results).unwrap().games, []);
    results.add(&[game(&plan, 2)]).unwrap();
    results.commit().unwrap();
    assert_eq!(contents(&results).unwrap().games, [game(&plan, 2)]);
}

/// Stores games 1 to 3, and has the file taken away while game 2 is committed or not.
fn store_despite(take_away: impl Fn(&Path), is_committed: bool) -> (TempDir, Result<Results>) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("results/run.db");
    let stored = Results::create(Some(&path), header()).and_then(|mut results| {
        for id in 1..=3 {
            results.add(&[game(&results.header.plan, id)])?;
            if id == 1 || is_committed {
                results.commit()?;
            }
            if id == 2 {
                take_away(&path);
            }
        }
        results.commit().map(|()| results)
    });
    (folder, stored)
}

#[test]
fn a_file_that_is_taken_from_its_writer_is_saved_again_with_every_game() {
    type TakeAway = fn(&Path);
    let replace = |path: &Path| fs::remove_file(path).and_then(|()| fs::write(path, "another")).unwrap();
    let cases: [(TakeAway, _); 4] = [
        (|path| fs::remove_file(path).unwrap(), "run.db"),
        (|path| fs::remove_dir_all(path.parent().unwrap()).unwrap(), "run.db"),
        (|path| fs::rename(path, path.with_extension("moved")).unwrap(), "run.db"),
        (replace, "run-rescued.db"),
    ];
    for (take_away, new_name) in cases {
        for is_committed in [false, true] {
            let (folder, results) = store_despite(take_away, is_committed);
            let results = results.unwrap();
            let saved = contents(&Results::open(folder.path().join("results").join(new_name)).unwrap()).unwrap();
            assert_eq!(saved.games, [1, 2, 3].map(|id| game(&results.header.plan, id)));
            assert!(results.rescue_warning().unwrap().contains(new_name) && results.is_in_place());
        }
    }
}

#[test]
fn a_file_that_is_overwritten_in_place_stops_its_writer_and_is_left_alone() {
    for is_committed in [false, true] {
        let (folder, results) = store_despite(|path| fs::write(path, "another").unwrap(), is_committed);
        assert!(results.err().unwrap().to_string().contains("wrote over it during the run"));
        assert_eq!(fs::read(folder.path().join("results/run.db")).unwrap(), b"another");
    }
}

#[test]
fn a_library_that_has_changed_come_or_gone_is_a_changed_input() {
    let library = |sha256: &str| Fingerprint { file: "libhelper.so".into(), sha256: sha256.into() };
    let with = |hashes: Option<&[&str]>| {
        let mut manifest = header().manifest;
        manifest.builds[0].libraries = hashes.map(|hashes| hashes.iter().copied().map(library).collect());
        manifest
    };
    let stored = with(Some(&["a", "b"]));
    assert_eq!(stored.changed_input(&with(Some(&["b", "a"]))), None);
    assert_eq!(stored.changed_input(&with(Some(&["a", "c"]))), Some(InputChange::Changed(&library("b"))));
    assert_eq!(stored.changed_input(&with(Some(&["a"]))), Some(InputChange::Changed(&library("b"))));
    assert_eq!(with(Some(&[])).changed_input(&stored), Some(InputChange::AddedLibrary(&library("a"))));
    assert_eq!(with(None).changed_input(&stored), None);
}
