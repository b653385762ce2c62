//! Users' files as they really save them, read so that an error can name its line.

mod document;
mod file_set;
mod fingerprint;
pub(crate) mod paths;
mod snapshot;
mod spaces;
mod table;
mod text;
mod value;

pub(crate) use document::Document;
pub(crate) use file_set::{FileSet, is_clutter};
pub(crate) use fingerprint::{Fingerprint, Hashing};
pub(crate) use snapshot::{PassedSnapshot, Snapshot};
pub(crate) use table::ConfigTable;
pub(crate) use text::{TextFile, read_error, read_rows, read_whole};
pub(crate) use value::Value;
