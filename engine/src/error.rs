//! What can go wrong, sorted by what the user should do about it.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::words::bounded;

/// Why a tournament could not be loaded, played or read. A plugin's fault in a game is never one of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A config, plugin, flag or file is wrong. The text says where, why and what to do.
    #[error("{}", bounded(.0))]
    Input(String),
    /// The input was good, but the work could not be done: a full disk, say.
    #[error("{}", bounded(.0))]
    Failed(String),
    /// A signal stopped the run. The games played so far are stored.
    #[error("interrupted")]
    Interrupted,
    /// The output could not be written.
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Bad input at `place`, which is a file and perhaps a line.
    pub(crate) fn at(place: impl Display, cause: impl Display) -> Self {
        Self::Input(bounded(&format!("{place}: {cause}")))
    }

    pub(crate) fn at_line(path: &Path, line: impl Display, cause: impl Display) -> Self {
        Self::at(format_args!("{}, line {line}", path.display()), cause)
    }

    pub(crate) fn of_new_thread(error: io::Error) -> Self {
        Self::Failed(format!("cannot start a thread: {error}"))
    }

    /// The error for a temporary file of deals.
    pub(crate) fn of_deals_copy(error: io::Error) -> Self {
        let folder = std::env::temp_dir();
        let cause = format!("cannot keep a copy of the boards in {}: {error}", folder.display());
        Self::Failed(cause + "; set TMPDIR to a folder with room")
    }

    pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::at(path.display(), why_unreadable(error))
    }
}

/// An I/O error on a file that the user named, in words that suggest the cure.
pub(crate) fn why_unreadable(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file; check the path".into(),
        io::ErrorKind::IsADirectory => "this is a folder; name a file in it".into(),
        io::ErrorKind::NotADirectory => "a file stands where a folder is expected; check the path".into(),
        io::ErrorKind::PermissionDenied => "you may not read it; check its permissions".into(),
        _ => format!("cannot read it: {error}"),
    }
}
