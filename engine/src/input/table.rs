//! Typed values out of a TOML file, each of which knows its line.
//!
//! Keys and fixed words match in any letter case. Names and paths are kept as written.

use std::fmt::Display;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::spaces::{self, OddCharacter, is_invisible};
use super::{paths, text};
use crate::error::{Error, Result};
use crate::os::files;
use crate::words::{shortened, suggestion, thousands};

const MAX_BYTES: u64 = 1 << 20;

/// The text of a config, and where it came from.
pub(crate) struct Document {
    /// What errors call it.
    pub name: String,
    /// The absolute path of the folder that its relative paths start from.
    pub folder: PathBuf,
    /// Says where a misplaced key belongs, in words that follow "move it", if any table has such a key.
    pub where_key_belongs: fn(&str) -> Option<String>,
    text: String,
    /// An error on the line of one of these names it, since the user cannot see it.
    odd_characters: Vec<OddCharacter>,
    /// Whether the user can see the text, so that a line number helps.
    numbered: bool,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |error| Error::unreadable(path, &error);
        let mut bytes = Vec::new();
        files::open_to_read(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(unreadable)?;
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
        let mut folder = std::path::absolute(path).map_err(unreadable)?;
        folder.pop();
        let (text, odd_characters) = spaces::cleaned(&text::normalised(&bytes).map_err(unreadable)?);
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
        let root = DeTable::parse(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.line(offset) - 1).unwrap_or_default();
            let shown: String = line.trim().chars().take(80).collect();
            let hint = match syntax_hint(line) {
                "" if self.odd_character_on(self.line(offset)).is_some() => "; type the line afresh",
                hint => hint,
            };
            Error::at(self.place(offset), format_args!("`{shown}` is not valid TOML: {}{hint}", error.message()))
        })?;
        read(&ConfigTable { document: self, title: "the config".into(), offset: None, entries: Some(root.get_ref()) })
    }

    fn line(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn place(&self, offset: usize) -> String {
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
fn syntax_hint(line: &str) -> &'static str {
    match line.trim_start_matches([' ', '\t']) {
        line if line.contains(['“', '”', '‘', '’']) => "; use straight quotes",
        line if line.contains('\0') => "; save the config as plain text",
        line if line.starts_with("//") || line.starts_with(';') => "; start a comment with #",
        line if line.contains('\\') => "; write paths with / or in 'single quotes'",
        line if line.starts_with("[player]") => "; start each player with [[player]], in double brackets",
        line if line.contains(':') && !line.contains('=') => "; write key = value",
        line if has_comma_in_number(line) => "; write numbers like 10000 or 0.5, and lists in [brackets]",
        _ => "",
    }
}

fn has_comma_in_number(line: &str) -> bool {
    let digit_follows_comma = line.split(',').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    digit_follows_comma && !line.contains(['[', '{', '"'])
}

/// A table, or the empty stand-in for one that was left out.
pub(crate) struct ConfigTable<'a> {
    document: &'a Document,
    title: String,
    offset: Option<usize>,
    entries: Option<&'a DeTable<'a>>,
}

impl<'a> ConfigTable<'a> {
    /// Refuses any key that is not one of `keys`, or that is there twice.
    pub fn only(&self, keys: &[&str]) -> Result<()> {
        let mut seen = Vec::new();
        for value in self.values() {
            let Some(key) = keys.iter().find(|key| key.eq_ignore_ascii_case(value.key)) else {
                let proper_table = (self.document.where_key_belongs)(&value.key.to_lowercase());
                let cure = proper_table
                    .map_or_else(|| suggestion(value.key, keys), |proper_table| format!("move it {proper_table}"));
                return Err(value.error(format_args!(
                    "{} has no key {:?}; {cure}",
                    self.title,
                    shortened(value.key, 60)
                )));
            };
            if seen.contains(&key) {
                return Err(value.error(format_args!("`{key}` is set twice, in different letter case; keep one")));
            }
            seen.push(key);
        }
        Ok(())
    }

    /// Every value, in the order of the file.
    pub fn values(&self) -> Vec<Value<'a>> {
        let entries = self.entries.into_iter().flatten();
        let mut values: Vec<_> =
            entries.map(|(key, value)| Value { document: self.document, key: key.get_ref(), value }).collect();
        values.sort_by_key(|value| value.value.span().start);
        values
    }

    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.values().into_iter().find(|value| value.key.eq_ignore_ascii_case(key))
    }

    /// The value of `key` as `read` takes it, if the key is there.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Value<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// The table under `key`, which is empty if it was left out.
    pub fn table(&self, key: &str) -> Result<ConfigTable<'a>> {
        let empty = || ConfigTable { document: self.document, title: format!("[{key}]"), offset: None, entries: None };
        Ok(self.read(key, Value::table)?.unwrap_or_else(empty))
    }

    pub fn place(&self) -> String {
        self.offset.map_or_else(|| self.document.name.clone(), |offset| self.document.place(offset))
    }

    /// What the config's relative paths start from.
    pub fn folder(&self) -> &'a Path {
        &self.document.folder
    }

    /// An error at `key`, or at the table if the key was left out.
    pub fn error(&self, key: &str, cause: impl Display) -> Error {
        Error::at(self.get(key).map_or_else(|| self.place(), |value| value.place()), cause)
    }
}

/// A key's value, or one item of a key's list.
pub(crate) struct Value<'a> {
    document: &'a Document,
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn place(&self) -> String {
        self.document.place(self.value.span().start)
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::at(self.place(), cause)
    }

    /// The error for a value that is not `wanted`.
    pub fn expected(&self, wanted: impl Display) -> Error {
        let written = self.document.text.get(self.value.span()).unwrap_or_default();
        let written: String = written.lines().next().unwrap_or_default().chars().take(60).collect();
        let is_quoted = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
        let wanted = wanted.to_string();
        // Where text is allowed, the quotes are not what is wrong.
        let is_quoted = self.value.get_ref().as_str().is_some_and(is_quoted) && !wanted.contains('"');
        let cure = if is_quoted { "; drop the quotes" } else { "" };
        self.error(format_args!("`{}` must be {wanted}, not {written}{cure}", self.key))
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn text(&self) -> Result<&'a str> {
        match self.value.get_ref().as_str() {
            // The engine's own text has the names of files and strategies as they came, and must always be read back.
            Some(text) if !self.document.numbered && !text.is_empty() => Ok(text),
            Some(text) if text.contains('\u{fffd}') => {
                Err(self
                    .error(format_args!("`{}` has a character in an old encoding; save the file as UTF-8", self.key)))
            }
            Some(text) if !text.trim().is_empty() && !text.contains('\0') => Ok(text),
            _ => Err(self.expected("some text in quotes")),
        }
    }

    /// The text without invisible characters, for a fixed word or a size, in which they can mean nothing.
    pub fn visible_text(&self) -> Result<String> {
        Ok(self.text()?.replace(is_invisible, ""))
    }

    pub fn text_or_blank(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().filter(|text| text.trim().is_empty()).map_or_else(|| self.text(), Ok)
    }

    /// A path, made absolute from the config's folder.
    pub fn path(&self) -> Result<PathBuf> {
        Ok(self.document.folder.join(paths::from_text(self.text()?)).components().collect())
    }

    /// What one of a fixed set of words stands for.
    pub fn word<T: Copy>(&self, meanings: &[(&str, T)]) -> Result<T> {
        let visible = self.visible_text()?;
        let word = visible.trim();
        if let Some(&(_, meaning)) = meanings.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
            return Ok(meaning);
        }
        let names: Vec<_> = meanings.iter().map(|&(name, _)| name).collect();
        let cure = suggestion(word, &names);
        Err(self.error(format_args!("`{}` cannot be {:?}; {cure}", self.key, shortened(word, 60))))
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn integer(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let integer = self.value.get_ref().as_integer();
        let parsed = integer.and_then(|integer| u64::from_str_radix(integer.as_str(), integer.radix()).ok());
        parsed.filter(|number| range.contains(number)).ok_or_else(|| {
            let least = thousands(*range.start());
            let most = thousands(*range.end());
            self.expected(format_args!("a whole number from {least} to the limit of {most}"))
        })
    }

    /// Any finite number, whole or not.
    pub fn number(&self) -> Result<f64> {
        let number = match self.value.get_ref() {
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| self.expected("a number"))
    }

    pub fn number_in(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.number().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.expected(format_args!("a number from {} to {}", range.start(), range.end())))
    }

    pub fn list(&self) -> Result<Vec<Value<'a>>> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.expected("a list in [brackets]"))?;
        Ok(items.iter().map(|value| Value { value, ..*self }).collect())
    }

    pub fn table(&self) -> Result<ConfigTable<'a>> {
        let entries = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table of keys and values"))?;
        let title = format!("[{}]", self.key);
        let offset = Some(self.value.span().start);
        Ok(ConfigTable { document: self.document, title, offset, entries: Some(entries) })
    }
}
