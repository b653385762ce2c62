//! A player that is a program of its own, and speaks the line protocol.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Language;
use crate::error::Result;
use crate::input::{ConfigTable, Value, paths};
use crate::os::files;
use crate::words::shell_word;

/// What to run, and where. No shell is involved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct CommandLine {
    pub program: String,
    pub arguments: Vec<String>,
    /// The absolute path of the working folder.
    #[serde(with = "paths")]
    pub folder: PathBuf,
    /// The files and folders in there that it has in the sandbox, beside those that it names. `None` leaves the choice
    /// to the roster.
    pub files: Option<Vec<String>>,
}

impl CommandLine {
    /// Reads the `command` of a player's table.
    pub(super) fn read(command: &Value, player: &ConfigTable) -> Result<Self> {
        let wrong = || command.expected_with_text(r#"a program and its arguments, like ["python3", "bot.py"]"#);
        let words = command.list().map_err(|_| wrong())?;
        let (program, arguments) = words.split_first().ok_or_else(wrong)?;
        Ok(Self {
            program: program.text()?.into(),
            arguments: arguments.iter().map(|word| word.text_or_blank().map(String::from)).collect::<Result<_>>()?,
            folder: player.read("folder", Value::path)?.unwrap_or_else(|| player.folder().into()),
            files: player.read("files", |files| files.list()?.iter().map(read_inner_path).collect())?,
        })
    }

    /// The command that runs a file in its own folder, if it is a script or an executable. `path` is absolute.
    pub fn of_file(path: &Path) -> Option<Self> {
        let folder = path.parent()?.to_owned();
        let name = path.file_name()?.to_str()?;
        let is_library = name.ends_with(".so") || name.ends_with(".dylib") || name.contains(".so.");
        if is_library || !path.is_file() {
            return None;
        }
        let mut head = Vec::new();
        File::open(path).ok()?.take(64).read_to_end(&mut head).ok()?;
        let has_entry_point = goblin::elf::Elf::parse_header(&head).is_ok_and(|header| header.e_entry != 0);
        let runs_itself = head.starts_with(b"#!") || has_entry_point;
        let is_executable = files::is_executable(path);
        let file = format!("./{name}");
        let starts_unaided = runs_itself && is_executable;
        // In the sandbox it has no other file, just as if it had been submitted alone.
        let files = Some(Vec::new());
        match Language::of_file(path).and_then(Language::interpreter) {
            Some(interpreter) if !starts_unaided => {
                Some(Self { program: interpreter.into(), arguments: vec![file], folder, files })
            }
            _ => runs_itself.then_some(Self { program: file, arguments: Vec::new(), folder, files }),
        }
    }

    /// The program, then its arguments.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        [&self.program].into_iter().chain(&self.arguments).map(String::as_str)
    }

    /// The files that it names, also as `--option=FILE`. A program that is looked for on the PATH is not one of them.
    pub fn named_files(&self) -> impl Iterator<Item = PathBuf> {
        let program = Some(self.program.as_str()).filter(|program| program.contains('/'));
        let program_file = program.and_then(|program| self.file(program));
        program_file.into_iter().chain(self.files_in_arguments())
    }

    /// Whether its code is likely to be among its files, which is not so for `/usr/bin/java Main`.
    pub fn names_its_code(&self) -> bool {
        let is_own_program = self.arguments.is_empty() || Path::new(&self.program).parent() == Some(".".as_ref());
        let program_is_the_code = is_own_program && self.named_files().next().is_some();
        program_is_the_code || self.files_in_arguments().next().is_some()
    }

    fn files_in_arguments(&self) -> impl Iterator<Item = PathBuf> {
        self.arguments.iter().flat_map(|word| {
            let option_value = word.split_once('=').map(|(_, value)| value);
            [word.as_str()].into_iter().chain(option_value).filter_map(|name| self.file(name))
        })
    }

    fn file(&self, word: &str) -> Option<PathBuf> {
        let path = self.folder.join(word);
        path.is_file().then(|| path.components().collect())
    }
}

/// Reads a path that stays within the command's folder.
fn read_inner_path(value: &Value) -> Result<String> {
    let text = value.text()?;
    let is_inside = Path::new(text).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if is_inside { Ok(text.into()) } else { Err(value.expected("a file or folder inside the command's `folder`")) }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.words().map(shell_word).collect::<Vec<_>>().join(" "))
    }
}
