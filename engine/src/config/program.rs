//! What runs a player, and the keys of a config that say so.

use std::fs;
use std::path::{Path, PathBuf};

use super::{CommandLine, KIT_MODULE, Language, Located, imports, is_source};
use crate::error::Result;
use crate::input::{ConfigTable, Value, paths};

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
        let absolute = paths::absolute(path)?;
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

pub(super) fn is_path(text: &str) -> bool {
    text.contains(['/', '.'])
}

pub(super) fn read_program(player: &ConfigTable) -> Result<Located<Program>> {
    let given = only_one_of(player, &["plugin", "source", "command"])?;
    let is_command = matches!(given, Some(("command", _)));
    for key in ["folder", "files"] {
        if !is_command && player.get(key).is_some() {
            let cause = format_args!("`{key}` goes with a `command`, and this player has none; remove it");
            return Err(player.error(key, cause));
        }
    }
    let Some((key, value)) = given else { return Ok(Located::new(Program::BuiltIn, player.place())) };
    Located::read(&value, |value| match key {
        "command" => CommandLine::read(value, player).map(Program::Command),
        "source" => value.path().map(Program::Source),
        _ => read_plugin(value),
    })
}

/// The one of `keys` that the table sets, with its value. It is an error to set two.
fn only_one_of<'a>(table: &ConfigTable<'a>, keys: &[&'static str]) -> Result<Option<(&'static str, Value<'a>)>> {
    let mut given = keys.iter().filter_map(|&key| Some((key, table.get(key)?)));
    let Some((key, value)) = given.next() else { return Ok(None) };
    if let Some((other_key, other)) = given.next() {
        return Err(other.error(format_args!("`{key}` and `{other_key}` are both set; keep one")));
    }
    Ok(Some((key, value)))
}

fn read_plugin(value: &Value) -> Result<Program> {
    let text = value.text()?;
    if Language::of_file(text).is_some() {
        return Err(value.error(format_args!("source code is no `plugin`; write source = {text:?}")));
    }
    if is_path(text) { value.path().map(Program::File) } else { Ok(Program::Named(text.into())) }
}
