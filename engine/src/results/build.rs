//! The bytes behind each player of a run, and how they differ from those at hand.

use serde::{Deserialize, Serialize};

use crate::input::Fingerprint;

/// The bytes behind one player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Build {
    pub plugin: Fingerprint,
    pub data: Option<Fingerprint>,
    /// How long loading and `open` took, which is not charged.
    pub load_ns: u64,
    /// The libraries that the plugin loads from outside the system's folders. A run that began in format 1 never
    /// recorded them, which is not the same as having none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub libraries: Option<Vec<Fingerprint>>,
    /// The start of what its compiler printed, if it was built from source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
}

impl Build {
    /// The plugin, its data and its libraries.
    pub fn files(&self) -> impl Iterator<Item = &Fingerprint> {
        [&self.plugin].into_iter().chain(&self.data).chain(self.libraries.iter().flatten())
    }

    /// Whether no library is known to differ between the two.
    pub fn has_libraries_of(&self, other: &Self) -> bool {
        self.changed_library(other).is_none()
    }

    /// Libraries go by their bytes, since another machine may keep them in another place.
    pub(super) fn changed_library<'a>(&'a self, now: &'a Self) -> Option<InputChange<'a>> {
        let then = self.libraries.as_deref()?;
        let now = now.libraries.as_deref()?;
        let is_among =
            |library: &Fingerprint, list: &[Fingerprint]| list.iter().any(|one| one.sha256 == library.sha256);
        let changed = then.iter().find(|library| !is_among(library, now)).map(InputChange::Changed);
        changed.or_else(|| now.iter().find(|library| !is_among(library, then)).map(InputChange::AddedLibrary))
    }
}

/// How the inputs of a stored run differ from those at hand.
#[derive(Debug, PartialEq)]
pub(crate) enum InputChange<'a> {
    /// This file of the stored run now has other bytes, or is no longer used.
    Changed(&'a Fingerprint),
    /// A plugin now loads this library, which the stored run did without.
    AddedLibrary(&'a Fingerprint),
}
