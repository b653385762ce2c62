//! A player as the user asks for it, in a config or on the command line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::{CommandLine, Isolation};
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
    /// A program that speaks the line protocol. It is never sandboxed.
    Command(CommandLine),
}

impl Program {
    /// What runs a file that is named on the command line: a command for a script or an executable, else a library.
    pub fn of_file(path: &Path) -> Result<Self> {
        let absolute = std::path::absolute(path).map_err(|error| Error::unreadable(path, &error))?;
        Ok(CommandLine::of_file(&absolute).map_or(Self::File(absolute), Self::Command))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PlayerConfig {
    pub name: Option<Located<String>>,
    pub program: Located<Program>,
    pub strategy: Option<Located<String>>,
    pub params: Vec<Located<(String, f64)>>,
    pub data: Option<Located<PathBuf>>,
    pub isolation: Option<Isolation>,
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
            recent_winner: false,
        }
    }

    pub(super) fn read(table: &ConfigTable) -> Result<Self> {
        table.only(&[
            "name",
            "plugin",
            "command",
            "folder",
            "strategy",
            "params",
            "data",
            "isolation",
            "recent_winner",
        ])?;
        let text = |value: &Value| Located::read(value, |value| Ok(value.text()?.to_owned()));
        let param = |value: &Value| Located::read(value, |value| Ok((value.key.to_owned(), value.number()?)));
        let isolation = table.read("isolation", |value| value.word(Isolation::WORDS))?;
        Ok(Self {
            name: table.read("name", text)?,
            program: read_program(table, isolation)?,
            strategy: table.read("strategy", text)?,
            params: table.table("params")?.values().iter().map(param).collect::<Result<_>>()?,
            data: table.read("data", |value| Located::read(value, Value::path))?,
            isolation,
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
            rest.rsplit_once(',').filter(|(_, param)| !is_file(rest) && !param.contains('/'))
        {
            let Some((key, value)) = param.split_once('=') else {
                if param.contains(".so") {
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
        Some((path, strategy)) if !is_file(text) && !strategy.contains('/') => (Some(path), Some(strategy)),
        _ if is_path(text) => (Some(text), None),
        _ => (None, Some(text)),
    }
}

fn is_file(path: &str) -> bool {
    Path::new(path).is_file()
}

fn is_path(text: &str) -> bool {
    text.contains(['/', '.'])
}

fn read_program(player: &ConfigTable, isolation: Option<Isolation>) -> Result<Located<Program>> {
    match (player.get("plugin"), player.get("command")) {
        (Some(_), Some(command)) => Err(command.error("`plugin` and `command` are both set; keep one")),
        (None, Some(_)) if isolation == Some(Isolation::Sandbox) => {
            Err(player.error("isolation", "a `command` cannot be sandboxed; if you trust it, remove `isolation`"))
        }
        (None, Some(command)) => Located::read(&command, |it| CommandLine::read(it, player).map(Program::Command)),
        _ if player.get("folder").is_some() => {
            Err(player.error("folder", "`folder` is where a `command` runs, and this player has none; remove it"))
        }
        (Some(plugin), None) => Located::read(&plugin, read_plugin),
        (None, None) => Ok(Located::new(Program::BuiltIn, player.place())),
    }
}

fn read_plugin(value: &Value) -> Result<Program> {
    let text = value.text()?;
    if text.ends_with(".py") {
        return Err(value.error(format_args!("a script is no `plugin`; write command = [\"python3\", {text:?}]")));
    }
    if is_path(text) { value.path().map(Program::File) } else { Ok(Program::Named(text.into())) }
}
