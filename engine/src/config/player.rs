//! A player's settings, as the user asks for them.

use std::path::PathBuf;
use std::time::Duration;

use super::program::read_program;
use super::read::{read_limit, read_penalty};
use super::{CommandLine, Isolation, Located, Program};
use crate::error::Result;
use crate::input::{ConfigTable, Value};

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
        let param = |value: &Value| Located::read(value, |value| Ok((value.key.to_owned(), value.number()?)));
        let isolation = table.read("isolation", |value| value.word(Isolation::WORDS))?;
        Ok(Self {
            name: table.read("name", Located::read_text)?,
            program: read_program(table)?,
            strategy: table.read("strategy", Located::read_text)?,
            params: table.table("params")?.values().iter().map(param).collect::<Result<_>>()?,
            data: table.read("data", Located::read_path)?,
            isolation,
            limit: table.read("limit_ms", read_limit)?,
            penalty_percent_per_ms: table.read("penalty_percent_per_ms", read_penalty)?,
            recent_winner: table.read("recent_winner", Value::boolean)?.unwrap_or(false),
        })
    }

    /// Adds those of the params that it does not set itself.
    pub fn add_params<'a>(&mut self, params: impl IntoIterator<Item = &'a Located<(String, f64)>>) {
        for param in params {
            let (name, _) = &param.value;
            let is_set = self.params.iter().any(|own| own.value.0.eq_ignore_ascii_case(name));
            if !is_set {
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
