//! One value of a config, read as the type that its key wants. Fixed words match in any letter case.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use toml::Spanned;
use toml::de::DeValue;

use super::spaces::is_invisible;
use super::{ConfigTable, Document, paths};
use crate::error::{Error, Result};
use crate::words::{shortened, suggestion, thousands};

/// A key's value, or one item of a key's list.
pub(crate) struct Value<'a> {
    document: &'a Document,
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(super) fn new(document: &'a Document, key: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { document, key, value }
    }

    /// Where it starts in the text.
    pub(super) fn offset(&self) -> usize {
        self.value.span().start
    }

    pub fn place(&self) -> String {
        self.document.place(self.offset())
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::at(self.place(), cause)
    }

    /// The error for a value that is not `wanted`. If it is a number or a boolean in quotes, the cure is to drop them.
    pub fn expected(&self, wanted: impl Display) -> Error {
        let reads_without_quotes = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
        let is_quoted = self.value.get_ref().as_str().is_some_and(reads_without_quotes);
        self.mismatch(wanted, if is_quoted { "; drop the quotes" } else { "" })
    }

    /// The same error where what is `wanted` may be or hold text, so that quotes are not what is wrong.
    pub fn expected_with_text(&self, wanted: impl Display) -> Error {
        self.mismatch(wanted, "")
    }

    fn mismatch(&self, wanted: impl Display, cure: &str) -> Error {
        let written = self.document.text.get(self.value.span()).unwrap_or_default();
        let first_line = written.lines().next().unwrap_or_default();
        let shown: String = first_line.chars().take(60).collect();
        self.error(format_args!("`{}` must be {wanted}, not {shown}{cure}", self.key))
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn text(&self) -> Result<&'a str> {
        match self.value.get_ref().as_str() {
            // The engine's own text has the names of files and strategies as they came, and must always be read back.
            Some(text) if !self.document.numbered && !text.is_empty() => Ok(text),
            Some(text) if text.contains('\u{fffd}') => {
                let cure = "save the file as UTF-8";
                Err(self.error(format_args!("`{}` has a character in an old encoding; {cure}", self.key)))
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
        match self.value.get_ref().as_str() {
            Some(blank) if blank.trim().is_empty() => Ok(blank),
            _ => self.text(),
        }
    }

    /// A path, made absolute from the config's folder.
    pub fn path(&self) -> Result<PathBuf> {
        let path = self.document.folder.join(paths::from_text(self.text()?));
        Ok(path.components().collect())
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
        Ok(ConfigTable::new(self.document, format!("[{}]", self.key), Some(self.offset()), Some(entries)))
    }
}
