//! The tokens with which entrants upload. Only their hashes are stored.

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::LadderStore;
use crate::error::{Error, Result};

/// A token is too long to guess, so a fast hash with no salt is enough to keep it from a reader of the database.
const TOKEN_BYTES: usize = 24;

impl LadderStore {
    /// Makes a token for an entrant. Returns `None` if it has one already.
    pub fn invite(&self, entrant: &str) -> Result<Option<String>> {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes).map_err(|error| Error::Failed(format!("cannot draw a token: {error}")))?;
        let token: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let added =
            self.execute("INSERT OR IGNORE INTO tokens VALUES (?, ?)", (entrant, &Sha256::digest(&token)[..]))?;
        Ok((added > 0).then_some(token))
    }

    /// Returns whether the entrant had a token.
    pub fn revoke(&self, entrant: &str) -> Result<bool> {
        Ok(self.execute("DELETE FROM tokens WHERE entrant = ?", [entrant])? > 0)
    }

    /// Whose token this is. It is compared with every hash, each in constant time.
    pub fn holder_of(&self, token: &[u8]) -> Result<Option<String>> {
        let hash = Sha256::digest(token);
        let compared = self.rows("SELECT entrant, hash FROM tokens", [], |row| {
            let is_same: bool = row.get_ref(1)?.as_blob()?.ct_eq(&hash).into();
            is_same.then(|| row.get(0)).transpose()
        })?;
        Ok(compared.into_iter().flatten().next())
    }

    /// The entrants that have a token, in order of name.
    pub fn invited(&self) -> Result<Vec<String>> {
        self.rows("SELECT entrant FROM tokens ORDER BY entrant", [], |row| row.get(0))
    }
}
