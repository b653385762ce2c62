//! A player as the user asks for it, in a config or on the command line.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::read::{read_limit, read_penalty};
use super::{CommandLine, Isolation, KIT_MODULE, Language, imports, is_source};
use crate::error::{Error, Result};
use crate::input::{ConfigTable, Value};

/// A setting with the place where it was written, so that an error that is found later can point there.
#[derive(Clone, Debug)]
pub(crate) struct Located<T> {
    pub value: T,
    pub place: String,
}

impl<T> Located<T> {
    pub fn new(value: T, place: impl Display) -> Self {
        Self { value, place: place.to_string() }
    }

    pub(super) fn read<'a>(value: &Value<'a>, read: impl FnOnce(&Value<'a>) -> Result<T>) -> Result<Self> {
        Ok(Self { value: read(value)?, place: value.place() })
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::at(&self.place, cause)
    }
}

/// What runs a player.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Program {
    BuiltIn,
    /// A library at this absolute path.
    File(PathBuf),
    /// A library to be searched for, such as `ringside_dots`.
    Named(String),
    /// A program that speaks the line protocol.
    Command(CommandLine),
    /// A source file, folder, jar or zip at this absolute path, which becomes a library or a command.
    Source(PathBuf),
}

impl Program {
    /// What runs a file or folder that is named on the command line. A script or an executable runs where it lies.
    pub fn of_file(path: &Path) -> Result<Self> {
        let absolute = std::path::absolute(path).map_err(|error| Error::unreadable(path, &error))?;
        // A folder names its player, so it cannot be left as `.` or `..`.
        let absolute = if path.is_dir() { absolute.canonicalize().unwrap_or(absolute) } else { absolute };
        Ok(match CommandLine::of_file(&absolute) {
            Some(command) if !lacks_kit(&absolute) => Self::Command(command),
            _ if is_source(&absolute) => Self::Source(absolute),
            _ => Self::File(absolute),
        })
    }
}

/// Whether a script imports its language's kit and has none beside it, so that it can run only as a submission.
fn lacks_kit(script: &Path) -> bool {
    let kit = Language::of_file(script).and_then(Language::kit_file);
    let is_missing = kit.is_some_and(|kit| !script.with_file_name(kit).exists());
    is_missing && fs::read(script).is_ok_and(|text| imports(&text, KIT_MODULE))
}

#[derive(Clone, Debug)]
pub(crate) struct PlayerConfig {
    pub name: Option<Located<String>>,
    pub program: Located<Program>,
    pub strategy: Option<Located<String>>,
    pub params: Vec<Located<(String, f64)>>,
    pub data: Option<Located<PathBuf>>,
    pub isolation: Option<Isolation>,
    /// These two replace the `[clock]`'s for this player, in a game at odds.
    pub limit: Option<Duration>,
    pub penalty_percent_per_ms: Option<f64>,
    pub recent_winner: bool,
}

impl PlayerConfig {
    /// A player with every default.
    pub fn new(program: Located<Program>) -> Self {
        Self {
            name: None,
            program,
            strategy: None,
            params: Vec::new(),
            data: None,
            isolation: None,
            limit: None,
            penalty_percent_per_ms: None,
            recent_winner: false,
        }
    }

    pub(super) fn read(table: &ConfigTable) -> Result<Self> {
        table.only(&[
            "name",
            "plugin",
            "source",
            "command",
            "folder",
            "files",
            "strategy",
            "params",
            "data",
            "isolation",
            "limit_ms",
            "penalty_percent_per_ms",
            "recent_winner",
        ])?;
        let text = |value: &Value| Located::read(value, |value| Ok(value.text()?.to_owned()));
        let param = |value: &Value| Located::read(value, |value| Ok((value.key.to_owned(), value.number()?)));
        let isolation = table.read("isolation", |value| value.word(Isolation::WORDS))?;
        Ok(Self {
            name: table.read("name", text)?,
            program: read_program(table)?,
            strategy: table.read("strategy", text)?,
            params: table.table("params")?.values().iter().map(param).collect::<Result<_>>()?,
            data: table.read("data", |value| Located::read(value, Value::path))?,
            isolation,
            limit: table.read("limit_ms", read_limit)?,
            penalty_percent_per_ms: table.read("penalty_percent_per_ms", read_penalty)?,
            recent_winner: table.read("recent_winner", Value::boolean)?.unwrap_or(false),
        })
    }

    /// Reads a PLAYER of the command line: `NAME` or `PATH[:STRATEGY]`, then any `,param=value`.
    pub fn from_argument(argument: &str) -> Result<Self> {
        let place = format!("player {argument:?}");
        // A path may hold commas, colons and equals signs, so params are taken from the right until the rest is a file.
        let mut rest = argument;
        let mut params = Vec::new();
        while let Some((before, param)) =
            rest.rsplit_once(',').filter(|(_, param)| !exists(rest) && !param.contains('/'))
        {
            let Some((key, value)) = param.split_once('=') else {
                if param.contains('.') {
                    break;
                }
                return Err(Error::at(place, format_args!("{param:?} has no value; write it like ,effort=3")));
            };
            let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
            let number =
                number.ok_or_else(|| Error::at(&place, format_args!("{key} must be a number, not {value:?}")))?;
            params.insert(0, Located::new((key.trim().to_owned(), number), &place));
            rest = before;
        }
        let (path, strategy) = split_path_and_strategy(rest);
        let program = match path {
            None => Program::BuiltIn,
            Some(name) if !is_path(name) => Program::Named(name.into()),
            Some(path) => Program::of_file(path.as_ref())?,
        };
        let strategy = strategy.map(|strategy| Located::new(strategy.to_owned(), &place));
        Ok(Self { strategy, params, ..Self::new(Located::new(program, place)) })
    }

    /// Adds those of the params that it does not set itself.
    pub fn add_params<'a>(&mut self, params: impl IntoIterator<Item = &'a Located<(String, f64)>>) {
        for param in params {
            if !self.params.iter().any(|own| own.value.0.eq_ignore_ascii_case(&param.value.0)) {
                self.params.push(param.clone());
            }
        }
    }

    pub fn command(&self) -> Option<&CommandLine> {
        match &self.program.value {
            Program::Command(command) => Some(command),
            _ => None,
        }
    }

    /// The name, which every player has once the roster is resolved.
    pub fn name(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.value)
    }
}

/// Takes apart `NAME`, `PATH` or `PATH:STRATEGY`. A name alone is that of a built-in strategy.
fn split_path_and_strategy(text: &str) -> (Option<&str>, Option<&str>) {
    match text.rsplit_once(':') {
        Some((path, strategy)) if !exists(text) && !strategy.contains('/') => (Some(path), Some(strategy)),
        _ if is_path(text) => (Some(text), None),
        _ => (None, Some(text)),
    }
}

fn exists(path: &str) -> bool {
    Path::new(path).exists()
}

fn is_path(text: &str) -> bool {
    text.contains(['/', '.'])
}

fn read_program(player: &ConfigTable) -> Result<Located<Program>> {
    let mut given = ["plugin", "source", "command"].into_iter().filter_map(|key| Some((key, player.get(key)?)));
    let (key, value) = given.next().unzip();
    if let Some((key, (other_key, other))) = key.zip(given.next()) {
        return Err(other.error(format_args!("`{key}` and `{other_key}` are both set; keep one")));
    }
    if let Some(extra) =
        ["folder", "files"].into_iter().find(|&extra| key != Some("command") && player.get(extra).is_some())
    {
        return Err(
            player.error(extra, format_args!("`{extra}` goes with a `command`, and this player has none; remove it"))
        );
    }
    let Some(value) = value else { return Ok(Located::new(Program::BuiltIn, player.place())) };
    Located::read(&value, |value| match key {
        Some("command") => CommandLine::read(value, player).map(Program::Command),
        Some("source") => value.path().map(Program::Source),
        _ => read_plugin(value),
    })
}

fn read_plugin(value: &Value) -> Result<Program> {
    let text = value.text()?;
    if Language::of_file(text).is_some() {
        return Err(value.error(format_args!("source code is no `plugin`; write source = {text:?}")));
    }
    if is_path(text) { value.path().map(Program::File) } else { Ok(Program::Named(text.into())) }
}
