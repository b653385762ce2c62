//! The parts in which a file stores its header: the config, the manifest and the state.
//!
//! No game can be read without these, so format 2 keeps each of them twice, on different pages.

use std::path::Path;

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::damage::{Damage, unless_damaged};
use super::encoding::json;
use super::schema::{FileFormat, RowKind};
use super::{Results, damaged, failure};
use crate::error::Result;

const TABLES: [&str; 2] = ["run", "run_copy"];

/// One part of the header. Its number is the id of its row in format 2.
#[derive(Clone, Copy)]
pub(super) enum HeaderPart {
    Config = 0,
    Manifest = 1,
    State = 2,
}

impl HeaderPart {
    /// The key of its row in format 1, whose only state is the stop.
    fn key(self) -> &'static str {
        match self {
            Self::Config => "config",
            Self::Manifest => "manifest",
            Self::State => "stop",
        }
    }
}

/// What changes as a run goes on. It is stored as JSON, so a field added later needs a default.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    /// The game before which the tournament was ended early.
    pub stop: Option<u64>,
    /// How many game lists the file has.
    pub game_lists: u64,
}

/// Reads the header parts of a file that is being opened.
pub(super) struct HeaderReader<'a> {
    pub connection: &'a Connection,
    pub path: &'a Path,
    pub format: FileFormat,
    pub damage: &'a mut Damage,
}

impl HeaderReader<'_> {
    /// A part that a file of format 1 lacks is empty.
    pub fn text(&mut self, part: HeaderPart) -> Result<String> {
        let failed = |error| failure(Some(self.path), error);
        if self.format == FileFormat::One {
            let query = "SELECT value FROM run WHERE key = ?";
            let value = self.connection.query_row(query, [part.key()], |row| row.get(0));
            return Ok(value.optional().map_err(failed)?.unwrap_or_default());
        }
        let mut sound_copy = None;
        for table in TABLES {
            match unless_damaged(self.copy(table, part)).map_err(failed)?.flatten() {
                Some(text) => sound_copy = Some(text),
                None => self.damage.note("one copy of its header"),
            }
        }
        sound_copy.ok_or_else(|| damaged(Some(self.path), "both copies of its header are unreadable"))
    }

    pub fn state(&mut self) -> Result<State> {
        let text = self.text(HeaderPart::State)?;
        let state = match self.format {
            FileFormat::One if text.is_empty() => Ok(State::default()),
            FileFormat::One => serde_json::from_str(&text).map(|stop| State { stop: Some(stop), game_lists: 0 }),
            FileFormat::Two => serde_json::from_str(&text),
        };
        state.map_err(|error| damaged(Some(self.path), error))
    }

    /// One table's copy of a part, if its checksum holds.
    fn copy(&self, table: &str, part: HeaderPart) -> rusqlite::Result<Option<String>> {
        self.connection.query_row(&format!("SELECT * FROM {table} WHERE rowid = ?"), [part as i64], |row| {
            let sound = RowKind::HeaderPart.read::<1>(row).filter(|row| row.id == part as u64);
            Ok(sound.and_then(|row| String::from_utf8(row.columns[0]?.into()).ok()))
        })
    }
}

impl Results {
    pub(crate) fn save_manifest(&mut self) -> Result<()> {
        self.begin()?;
        self.save_header_part(HeaderPart::Manifest, &json(&self.header.manifest)?)
    }

    pub(super) fn save_state(&self) -> Result<()> {
        let state = State { stop: self.cutoffs.stop().map(|stop| stop.0), game_lists: self.game_list_count() };
        match self.format {
            FileFormat::One => {
                state.stop.map_or(Ok(()), |stop| self.save_header_part(HeaderPart::State, &stop.to_string()))
            }
            FileFormat::Two => self.save_header_part(HeaderPart::State, &json(&state)?),
        }
    }

    /// Writes a header part within the transaction that the caller has begun.
    pub(super) fn save_header_part(&self, part: HeaderPart, text: &str) -> Result<()> {
        let failed = |error| self.failure(error);
        match self.format {
            FileFormat::One => {
                let insert = "INSERT OR REPLACE INTO run VALUES (?, ?)";
                self.connection.execute(insert, [part.key(), text]).map_err(failed)?;
            }
            FileFormat::Two => {
                let checksum = RowKind::HeaderPart.checksum(part as u64, &[Some(text.as_bytes())]);
                for table in TABLES {
                    let insert = format!("INSERT OR REPLACE INTO {table} (id, checksum, value) VALUES (?, ?, ?)");
                    self.connection.execute(&insert, params![part as i64, checksum, text]).map_err(failed)?;
                }
            }
        }
        Ok(())
    }
}
