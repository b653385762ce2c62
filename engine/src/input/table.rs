//! A table of a config, whose keys match in any letter case.

use std::fmt::Display;
use std::path::Path;

use toml::de::DeTable;

use super::{Document, Value};
use crate::error::{Error, Result};
use crate::words::{shortened, suggestion};

/// A table, or the empty stand-in for one that was left out.
pub(crate) struct ConfigTable<'a> {
    document: &'a Document,
    title: String,
    offset: Option<usize>,
    entries: Option<&'a DeTable<'a>>,
}

impl<'a> ConfigTable<'a> {
    /// `offset` is where it starts in the text. The top table has none, and one that was left out has no `entries` either.
    pub(super) fn new(
        document: &'a Document,
        title: String,
        offset: Option<usize>,
        entries: Option<&'a DeTable<'a>>,
    ) -> Self {
        Self { document, title, offset, entries }
    }

    /// Refuses any key that is not one of `keys`, or that is there twice.
    pub fn only(&self, keys: &[&str]) -> Result<()> {
        let mut seen = Vec::new();
        for value in self.values() {
            let Some(key) = keys.iter().find(|key| key.eq_ignore_ascii_case(value.key)) else {
                let proper_table = (self.document.where_key_belongs)(&value.key.to_lowercase());
                let cure = match proper_table {
                    Some(proper_table) => format!("move it {proper_table}"),
                    None => suggestion(value.key, keys),
                };
                let shown = shortened(value.key, 60);
                return Err(value.error(format_args!("{} has no key {shown:?}; {cure}", self.title)));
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
        let mut values: Vec<_> = entries.map(|(key, value)| Value::new(self.document, key.get_ref(), value)).collect();
        values.sort_by_key(Value::offset);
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
        let empty = || Self::new(self.document, format!("[{key}]"), None, None);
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
