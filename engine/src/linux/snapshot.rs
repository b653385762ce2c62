//! A file's bytes as they were when the run began, which no later rebuild can change.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use crate::error::why_unreadable;
use crate::input::{Fingerprint, Hashing};

const MAX_BYTES: u64 = 1 << 30;
/// Larger files are kept in one memory file that all workers share. Smaller ones hold no descriptor, since a field of
/// a thousand libraries would use them all up.
const SHARED_FROM: u64 = 8 << 20;

pub(crate) struct Snapshot {
    pub fingerprint: Fingerprint,
    content: Content,
}

enum Content {
    Bytes(Vec<u8>),
    Sealed(File),
}

impl Snapshot {
    /// Copies a file, or says why it cannot.
    pub fn take(path: &Path) -> Result<Self, String> {
        let unreadable = |error: io::Error| why_unreadable(&error);
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err("this is not a plain file; check the path".into());
        }
        if metadata.len() > MAX_BYTES {
            return Err("it is larger than the limit of 1 GB".into());
        }
        let mut file = Hashing::new(File::open(path).map_err(unreadable)?.take(MAX_BYTES));
        let content = if metadata.len() < SHARED_FROM {
            let mut bytes = Vec::with_capacity(metadata.len() as usize);
            file.read_to_end(&mut bytes).map(|_| Content::Bytes(bytes))
        } else {
            sealed(&mut file).map(Content::Sealed)
        };
        Ok(Self { content: content.map_err(unreadable)?, fingerprint: file.finish(path) })
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.content {
            Content::Bytes(bytes) => Ok(bytes.into()),
            Content::Sealed(file) => {
                let mut bytes = vec![0; file.metadata()?.len() as usize];
                file.read_exact_at(&mut bytes, 0).map(|()| bytes.into())
            }
        }
    }

    /// A sealed memory file that a new process will inherit. Workers that other threads start meanwhile inherit it
    /// too, and close it before they load anything.
    pub fn inheritable(&self) -> io::Result<OwnedFd> {
        Ok(match &self.content {
            Content::Bytes(bytes) => rustix::io::dup(sealed(&mut bytes.as_slice())?)?,
            Content::Sealed(file) => rustix::io::dup(file)?,
        })
    }
}

fn sealed(content: &mut impl Read) -> io::Result<File> {
    let mut file = File::from(memfd_create("ringside", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    io::copy(content, &mut file)?;
    fcntl_add_seals(&file, SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE)?;
    Ok(file)
}
