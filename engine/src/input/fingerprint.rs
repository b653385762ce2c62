//! Which bytes a run was played with.

use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::paths;

/// A file, and the hash of what it held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub file: String,
    pub sha256: String,
}

impl Fingerprint {
    /// What stands for the file of the built-in strategies, which go by the hash of the whole engine.
    pub const ENGINE: &str = "built in";

    /// Hashes all of `content`, which goes by the name `file`.
    pub fn of(content: impl Read, file: &Path) -> io::Result<Self> {
        let mut content = Hashing::new(content);
        io::copy(&mut content, &mut io::sink()).map(|_| content.finish(file))
    }

    /// Hashes a list of parts, so that no other list has the same hash.
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = &'a [u8]>, file: &Path) -> Self {
        let mut hashing = Hashing::new(io::empty());
        for part in parts {
            hashing.hasher.update((part.len() as u64).to_le_bytes());
            hashing.hasher.update(part);
        }
        hashing.finish(file)
    }

    pub fn is_engine(&self) -> bool {
        self.file == Self::ENGINE
    }
}

/// Hashes all that is read through it, so that the hash is of the very bytes that were used.
pub(crate) struct Hashing<R> {
    reader: R,
    hasher: Sha256,
}

impl<R: Read> Hashing<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, hasher: Sha256::new() }
    }

    pub fn finish(self, path: &Path) -> Fingerprint {
        let sha256 = self.hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Fingerprint { file: paths::to_text(path), sha256 }
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.hasher.update(&buffer[..count]);
        Ok(count)
    }
}
