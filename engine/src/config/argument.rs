//! A player as the command line gives it.

use std::path::Path;

use super::program::is_path;
use super::{Located, PlayerConfig, Program};
use crate::error::{Error, Result};

impl PlayerConfig {
    /// Reads a PLAYER of the command line: `NAME` or `PATH[:STRATEGY]`, then any `,param=value`.
    pub fn from_argument(argument: &str) -> Result<Self> {
        let place = format!("player {argument:?}");
        // A path may hold commas, colons and equals signs, so params are taken from the right until the rest is a file.
        let mut rest = argument;
        let mut params = Vec::new();
        while let Some((before, param)) = rest.rsplit_once(',') {
            if exists(rest) || param.contains('/') {
                break;
            }
            let Some((key, value)) = param.split_once('=') else {
                let ends_a_file_name = param.contains('.');
                if ends_a_file_name {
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
