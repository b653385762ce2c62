//! A setting that knows where it was written.

use std::fmt::Display;
use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::input::Value;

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

impl Located<String> {
    pub(super) fn read_text(value: &Value) -> Result<Self> {
        Self::read(value, |value| value.text().map(String::from))
    }
}

impl Located<PathBuf> {
    pub(super) fn read_path(value: &Value) -> Result<Self> {
        Self::read(value, Value::path)
    }
}
