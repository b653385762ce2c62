//! The text of a config, and the places in it that errors name.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use super::spaces::{self, OddCharacter};
use super::{ConfigTable, paths, text};
use crate::error::{Error, Result};

const MAX_BYTES: u64 = 1 << 20;

/// The text of a config, and where it came from.
pub(crate) struct Document {
    /// What errors call it.
    pub name: String,
    /// The absolute path of the folder that its relative paths start from.
    pub folder: PathBuf,
    /// Says where a misplaced key belongs, in words that follow "move it", if any table has such a key.
    pub where_key_belongs: fn(&str) -> Option<String>,
    pub(super) text: String,
    /// An error on the line of one of these names it, since the user cannot see it.
    odd_characters: Vec<OddCharacter>,
    /// Whether the user can see the text, so that a line number helps.
    pub(super) numbered: bool,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |error| Error::unreadable(path, &error);
        let bytes = text::read_past_limit(path, MAX_BYTES)?;
        if bytes.starts_with(b"SQLite format 3\0") {
            let cure = "name a TOML file, or give this one to `ringside report` or `ringside resume`";
            return Err(Error::at(path.display(), format_args!("this is a results file, not a config; {cure}")));
        }
        if bytes.starts_with(b"\x7fELF") {
            let cure = "name a TOML file, or give this one to `ringside check` or `ringside compare`";
            return Err(Error::at(path.display(), format_args!("this is a library or program, not a config; {cure}")));
        }
        if bytes.len() as u64 > MAX_BYTES {
            let cure = "to list many players, put their libraries in an `enter` folder";
            return Err(Error::at(path.display(), format_args!("a config is limited to 1 MB; {cure}")));
        }
        let mut folder = paths::absolute(path)?;
        folder.pop();
        let normalised = text::normalised(&bytes).map_err(unreadable)?;
        let (text, odd_characters) = spaces::cleaned(&normalised);
        Ok(Self {
            name: path.display().to_string(),
            folder,
            where_key_belongs: |_| None,
            text,
            odd_characters,
            numbered: true,
        })
    }

    /// A config that the engine wrote itself, from flags or into a results file. Paths start from the working folder.
    pub fn generated(name: impl Display, text: String) -> Self {
        Self {
            name: name.to_string(),
            folder: std::env::current_dir().unwrap_or_default(),
            where_key_belongs: |_| None,
            text,
            odd_characters: Vec::new(),
            numbered: false,
        }
    }

    /// Parses the text, and lends its top table to `read`.
    pub fn with_root<T>(&self, read: impl FnOnce(&ConfigTable) -> Result<T>) -> Result<T> {
        let root = DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))?;
        read(&ConfigTable::new(self, "the config".into(), None, Some(root.get_ref())))
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let number = self.line(offset);
        let line = self.text.lines().nth(number - 1).unwrap_or_default();
        let shown: String = line.trim().chars().take(80).collect();
        let has_odd_character = self.odd_character_on(number).is_some();
        let cure = syntax_cure(line).or(has_odd_character.then_some("type the line afresh"));
        let ending = cure.map(|cure| format!("; {cure}")).unwrap_or_default();
        Error::at(self.place(offset), format_args!("`{shown}` is not valid TOML: {}{ending}", error.message()))
    }

    fn line(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    pub(super) fn place(&self, offset: usize) -> String {
        if !self.numbered {
            return self.name.clone();
        }
        let line = self.line(offset);
        match self.odd_character_on(line) {
            Some(odd) => format!("{}, line {line}, where {odd}", self.name),
            None => format!("{}, line {line}", self.name),
        }
    }

    fn odd_character_on(&self, line: usize) -> Option<&OddCharacter> {
        self.odd_characters.iter().find(|odd| odd.line == line)
    }
}

/// The likely cure for a line that is not TOML.
fn syntax_cure(line: &str) -> Option<&'static str> {
    Some(match line.trim_start_matches([' ', '\t']) {
        line if line.contains(['“', '”', '‘', '’']) => "use straight quotes",
        line if line.contains('\0') => "save the config as plain text",
        line if line.starts_with("//") || line.starts_with(';') => "start a comment with #",
        line if line.contains('\\') => "write paths with / or in 'single quotes'",
        line if line.starts_with("[player]") => "start each player with [[player]], in double brackets",
        line if line.contains(':') && !line.contains('=') => "write key = value",
        line if has_comma_in_number(line) => "write numbers like 10000 or 0.5, and lists in [brackets]",
        _ => return None,
    })
}

fn has_comma_in_number(line: &str) -> bool {
    let digit_follows_comma = line.split(',').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    digit_follows_comma && !line.contains(['[', '{', '"'])
}
