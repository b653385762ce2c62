//! Reads a [`Config`] from TOML.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Clock, ClockKind, Config, Isolation, Limits, Located, MAX_PLAYERS, PlayerConfig, Schedule, Sprt, Tune};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{GAMES, Game, MAX_GAMES, Rules};
use crate::input::{ConfigTable, Document, Value};
use crate::words::{quoted_list, thousands};

/// The keys that belong only at the top of a config.
const TOP_KEYS: &[&str] = &["game", "seed", "anchor", "enter", "submissions"];

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut document = Document::read(path)?;
        document.where_key_belongs = where_key_belongs;
        let config = Self::parse(&document, &stem)?;
        if config.game.is_hiding() {
            let cure = r#"set game = "battleship", and start each hider with [[hider]]"#;
            return Err(Error::at(&config.origin, format_args!("hiders play only against hunters; {cure}")));
        }
        Ok(config)
    }

    /// The config of a command that has flags and no file: `settings` is the game's table, and the rest is default.
    pub fn from_flags(name: &str, game: &'static Game, settings: toml::Table) -> Result<Self> {
        let root: toml::Table =
            [("game".into(), game.name.into()), (game.name.into(), settings.into())].into_iter().collect();
        Self::parse(&Document::generated("the command line", root.to_string()), name)
    }

    pub fn parse(document: &Document, default_name: &str) -> Result<Self> {
        document.with_root(|root| {
            let mut keys =
                [TOP_KEYS, &["name", "schedule", "clock", "limits", "sprt", "tune", "player", "hider"]].concat();
            keys.extend(GAMES.iter().map(|game| game.name));
            // The hiders' own game is not among the choices, and only `check` stores a run of it.
            let is_named = |game: &&Game| root.get("game").is_some_and(|name| name.text().ok() == Some(game.name));
            let hiding = GAMES.iter().flat_map(|game| game.hiding).find(is_named);
            keys.extend(hiding.map(|game| game.name));
            root.only(&keys)?;
            let game = match hiding {
                Some(hiding) => hiding,
                None => read_game(root)?,
            };
            let rules = (game.read_rules)(&root.table(game.name)?)?;
            Ok(Self {
                origin: document.name.clone(),
                folder: document.folder.clone(),
                name: root.read("name", Value::text)?.unwrap_or(default_name).into(),
                game,
                seed: root.read("seed", |value| value.integer(0..=Seed::MAX))?.map(Seed),
                enter: root.read("enter", read_folders)?.unwrap_or_default(),
                submissions: root.read("submissions", read_folders)?.unwrap_or_default(),
                schedule: Schedule::read(root, game)?,
                clock: read_clock(&root.table("clock")?, game)?,
                limits: read_limits(&root.table("limits")?)?,
                anchor: root.read("anchor", Located::read_text)?,
                sprt: root.read("sprt", |value| Sprt::read(&value.table()?, game))?,
                tune: root.read("tune", |value| Tune::read(&value.table()?))?,
                players: root.read("player", |players| read_players(players, "player"))?.unwrap_or_default(),
                hiders: root.read("hider", |hiders| read_hiders(hiders, root, game, &*rules))?,
                rules,
            })
        })
    }
}

/// Says where a key belongs that was written in another table. That slip is common, since a TOML table runs on to the
/// next title.
fn where_key_belongs(key: &str) -> Option<String> {
    if TOP_KEYS.contains(&key) || key == "hider" {
        return Some("to the top of the file, above the first [table]".into());
    }
    let defaults = GAMES.iter().filter_map(|game| Config::from_flags("", game, toml::Table::new()).ok());
    let tables_of = |config: Config| config.tables().into_iter().map(move |(title, keys)| (config.game, title, keys));
    let mut tables: Vec<_> = defaults.flat_map(tables_of).collect();
    // A misspelling of one game's key may be a key of another game, as with `size` and `sizes`. It is not misplaced.
    let is_near_miss = |other: &String| other.len().abs_diff(key.len()) <= 4 && strsim::levenshtein(other, key) == 1;
    if tables.iter().any(|(.., keys)| keys.keys().any(is_near_miss)) {
        return None;
    }
    tables.retain(|(.., keys)| keys.contains_key(key));
    match tables[..] {
        [(game, title, _)] => Some(format!("under [{title}] if the game is {}, and otherwise remove it", game.title)),
        _ => tables.first().map(|(_, title, _)| format!("under [{title}]")),
    }
}

/// Reads `game`, and refuses any table that this game would ignore.
fn read_game(root: &ConfigTable) -> Result<&'static Game> {
    let games: Vec<_> = GAMES.iter().map(|&game| (game.name, game)).collect();
    let game = root.read("game", |value| value.word(&games))?.ok_or_else(|| {
        let names: Vec<_> = GAMES.iter().map(|game| game.name).collect();
        root.error(
            "game",
            format_args!("`game` is missing; at the top of the file, set it to {}", quoted_list(&names, "or")),
        )
    })?;
    let mut unused_tables = GAMES.iter().map(|other| other.name).filter(|&name| name != game.name);
    match unused_tables.find_map(|key| root.get(key)) {
        Some(unused) => Err(unused.error(format_args!("[{}] does not apply to {}; remove it", unused.key, game.title))),
        None => Ok(game),
    }
}

fn read_folders(folders: &Value) -> Result<Vec<Located<PathBuf>>> {
    folders.list()?.iter().map(Located::read_path).collect()
}

fn read_clock(table: &ConfigTable, game: &Game) -> Result<Clock> {
    table.only(&["kind", "penalty_percent_per_ms", "limit_ms"])?;
    let penalty = table.read("penalty_percent_per_ms", read_penalty)?;
    Ok(Clock {
        kind: table.read("kind", |value| value.word(ClockKind::WORDS))?.unwrap_or(ClockKind::Cpu),
        penalty_percent_per_ms: penalty.unwrap_or(game.default_penalty_percent),
        limit: table.read("limit_ms", read_limit)?.unwrap_or(Duration::from_secs(10)),
    })
}

pub(super) fn read_penalty(value: &Value) -> Result<f64> {
    value.number_in(0.0..=1e9)
}

pub(super) fn read_limit(value: &Value) -> Result<Duration> {
    Ok(Duration::from_nanos((value.number_in(0.001..=1e9)? * 1e6).round() as u64))
}

fn read_limits(table: &ConfigTable) -> Result<Limits> {
    table.only(&["memory_mb", "max_faults", "isolation", "open_ms", "build_ms"])?;
    let max_faults = table.read("max_faults", read_max_faults)?;
    let time = |key, default_ms| {
        let ms = table.read(key, |value| value.integer(1..=1_000_000_000))?;
        Result::<_>::Ok(Duration::from_millis(ms.unwrap_or(default_ms)))
    };
    Ok(Limits {
        memory_mb: table.read("memory_mb", |value| value.integer(8..=1 << 24))?.unwrap_or(1024),
        max_faults: max_faults.unwrap_or(Some(10)),
        isolation: table.read("isolation", |value| value.word(Isolation::WORDS))?.unwrap_or(Isolation::Sandbox),
        open: time("open_ms", 10_000)?,
        build: time("build_ms", 120_000)?,
    })
}

fn read_max_faults(value: &Value) -> Result<Option<u64>> {
    let limit = if value.is_text() { value.word(&[("never", None)]) } else { value.integer(0..=MAX_GAMES).map(Some) };
    limit.map_err(|_| {
        let most = thousands(MAX_GAMES);
        value.expected_with_text(format_args!("a whole number up to {most}, or \"never\""))
    })
}

fn read_hiders(hiders: &Value, root: &ConfigTable, game: &Game, rules: &dyn Rules) -> Result<Vec<PlayerConfig>> {
    if game.hiding.is_none() {
        return Err(hiders.error(format_args!("{} has no hiders; remove [[hider]]", game.title)));
    }
    if rules.hiding().is_none() {
        let cure = "give `boards` the number from each hider, or remove [[hider]]";
        return Err(hiders.error(format_args!("the boards come from a file or from hiders, and not from both; {cure}")));
    }
    if let Some(search) = ["sprt", "tune"].into_iter().find_map(|key| root.get(key)) {
        let cure = "write a hider's boards with `ringside boards generate --hider`, and give `boards` that file";
        return Err(search.error(format_args!("[{}] does not go with [[hider]]; {cure}", search.key)));
    }
    let configs = read_players(hiders, "hider")?;
    for table in hiders.list()? {
        let table = table.table()?;
        if let Some(unused) = ["penalty_percent_per_ms", "recent_winner"].into_iter().find_map(|key| table.get(key)) {
            let cause = "a hider pays no time penalty and takes no prize";
            return Err(unused.error(format_args!("{cause}; remove `{}`", unused.key)));
        }
    }
    Ok(configs)
}

fn read_players(players: &Value, noun: &str) -> Result<Vec<PlayerConfig>> {
    let not_a_list = |_| players.error(format_args!("start each {noun} with [[{noun}]], in double brackets"));
    let tables = players.list().map_err(not_a_list)?;
    if let Some(extra) = tables.get(MAX_PLAYERS) {
        let limit = thousands(MAX_PLAYERS as u64);
        return Err(extra.error(format_args!("a tournament is limited to {limit} {noun}s; split it into heats")));
    }
    tables.iter().map(|player| PlayerConfig::read(&player.table()?)).collect()
}
