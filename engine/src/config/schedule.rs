//! The `[schedule]` table: who plays, and who meets whom.

use std::path::PathBuf;

use toml::Table;

use super::write::{path, table};
use super::{Located, MAX_PLAYERS};
use crate::error::Result;
use crate::games::{Game, GameKind, MAX_GAMES};
use crate::input::{ConfigTable, Value};

/// The stages are stored anew as each is paired, so their number must stay small.
const MAX_STAGES: u64 = 100;

/// The keys that only a game for two has.
const DUEL_KEYS: [&str; 5] = ["format", "pairs", "challengers", "stages", "rounds"];
const SEEDING_KEYS: [&str; 2] = ["seeding", "best"];

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub format: ScheduleFormat,
    /// How many rounds each pairing plays on each size.
    pub rounds: u64,
    /// A stored config has none, since its players are listed in the order that the seeding gave them.
    pub seeding: Option<Seeding>,
    pub place: String,
}

/// Who meets whom, in a game for two.
#[derive(Clone, Debug)]
pub(crate) enum ScheduleFormat {
    RoundRobin,
    /// Each challenger meets every player that is not one. With no list, the first player is the only challenger.
    Gauntlet(Option<Located<Vec<String>>>),
    Pairs(Located<Vec<[String; 2]>>),
    /// The number of stages is filled in once the players are known.
    Swiss(Option<usize>),
    Knockout,
}

/// An earlier run, whose standings put the players in order.
#[derive(Clone, Debug)]
pub(crate) struct Seeding {
    pub file: Located<PathBuf>,
    /// If this is set, only so many players take part.
    pub best: Option<usize>,
}

impl ScheduleFormat {
    pub fn name(&self) -> &'static str {
        match self {
            Self::RoundRobin => "round-robin",
            Self::Gauntlet(_) => "gauntlet",
            Self::Pairs(_) => "pairs",
            Self::Swiss(_) => "swiss",
            Self::Knockout => "knockout",
        }
    }

    /// Whether its pairings depend on results.
    pub fn has_stages(&self) -> bool {
        matches!(self, Self::Swiss(_) | Self::Knockout)
    }

    fn read(table: &ConfigTable) -> Result<Self> {
        let names = ["round-robin", "gauntlet", "pairs", "swiss", "knockout"].map(|name| (name, name));
        let name = table.read("format", |value| value.word(&names))?.unwrap_or("round-robin");
        for (key, owner) in [("pairs", "pairs"), ("challengers", "gauntlet"), ("stages", "swiss")] {
            if name != owner && table.get(key).is_some() {
                return Err(table.error(key, format_args!("`{key}` needs format = {owner:?}; set that, or remove it")));
            }
        }
        Ok(match name {
            "gauntlet" => Self::Gauntlet(table.read("challengers", |names| Located::read(names, read_challengers))?),
            "pairs" => {
                let missing = || table.error("format", r#"this format needs a list like pairs = [["a", "b"]]"#);
                let pairs = table.read("pairs", |pairs| Located::read(pairs, read_pairs))?;
                Self::Pairs(pairs.ok_or_else(missing)?)
            }
            "swiss" => Self::Swiss(table.read("stages", |value| Ok(value.integer(1..=MAX_STAGES)? as usize))?),
            "knockout" => Self::Knockout,
            _ => Self::RoundRobin,
        })
    }

    /// The key that only this format has, if it is set.
    fn own_setting(&self) -> Option<(&'static str, toml::Value)> {
        match self {
            Self::Gauntlet(Some(names)) => Some(("challengers", names.value.clone().into())),
            Self::Pairs(pairs) => {
                Some(("pairs", pairs.value.iter().map(|pair| pair.to_vec()).collect::<Vec<_>>().into()))
            }
            Self::Swiss(Some(stages)) => Some(("stages", (*stages as i64).into())),
            _ => None,
        }
    }
}

impl Schedule {
    /// Reads the table from the root of a config.
    pub(super) fn read(root: &ConfigTable, game: &Game) -> Result<Self> {
        let table = root.table("schedule")?;
        table.only(&[&DUEL_KEYS[..], &SEEDING_KEYS].concat())?;
        if game.kind == GameKind::Solo
            && let Some(unused) = DUEL_KEYS.iter().find_map(|key| table.get(key))
        {
            return Err(unused.error(format_args!(
                "`{}` in [schedule] does not apply to {}, whose players all play the same boards alone; remove it",
                unused.key, game.title
            )));
        }
        let format = ScheduleFormat::read(&table)?;
        if format.has_stages()
            && let Some(sprt) = root.get("sprt")
        {
            let cause = format!("[sprt] would stop a {} halfway through a match", format.name());
            return Err(sprt.error(cause + "; remove it, or `format`"));
        }
        Ok(Self {
            format,
            rounds: table.read("rounds", |value| value.integer(1..=MAX_GAMES))?.unwrap_or(50),
            seeding: read_seeding(&table, game)?,
            place: table.get("rounds").map_or_else(|| table.place(), |rounds| rounds.place()),
        })
    }

    /// The table's keys, which may be none in a solo game.
    pub(super) fn settings(&self, kind: GameKind) -> Table {
        let mut keys = Table::new();
        if kind == GameKind::Duel {
            keys.insert("format".into(), self.format.name().into());
            keys.extend(self.format.own_setting().map(|(key, value)| (key.to_owned(), value)));
            keys.insert("rounds".into(), (self.rounds as i64).into());
        }
        if let Some(seeding) = &self.seeding {
            let best = seeding.best.map(|best| (best as i64).into());
            keys.extend(table([("seeding", Some(path(&seeding.file.value))), ("best", best)]));
        }
        keys
    }
}

fn read_seeding(table: &ConfigTable, game: &Game) -> Result<Option<Seeding>> {
    let counts = game.kind.seats() as u64..=MAX_PLAYERS as u64;
    let best = table.read("best", |value| Ok(value.integer(counts)? as usize))?;
    match table.read("seeding", Located::read_path)? {
        Some(file) => Ok(Some(Seeding { file, best })),
        None if best.is_none() => Ok(None),
        None => Err(table.error("best", r#"`best` goes by an earlier run; name it, like seeding = "qualifier.db""#)),
    }
}

fn read_challengers(names: &Value) -> Result<Vec<String>> {
    let wanted = r#"a list of players' names, like ["a", "b"]"#;
    let list = names.list().unwrap_or_default();
    if list.is_empty() {
        return Err(names.expected_with_text(wanted));
    }
    list.iter().map(|name| Ok(name.text()?.into())).collect()
}

fn read_pairs(pairs: &Value) -> Result<Vec<[String; 2]>> {
    let wanted = r#"a list of two names each, like [["a", "b"]]"#;
    let read = |pair: &Value| match pair.list().as_deref() {
        Ok([one, other]) => Ok([one.text()?.into(), other.text()?.into()]),
        _ => Err(pair.expected_with_text(wanted)),
    };
    let list = pairs.list()?;
    if list.is_empty() { Err(pairs.expected_with_text(wanted)) } else { list.iter().map(read).collect() }
}
