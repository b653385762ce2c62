//! A file's bytes as they were when the run began, which no later rebuild can change.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Fingerprint, Hashing};
use crate::error::why_unreadable;
use crate::os::files::{self, Descriptor, Inheritable};
use crate::os::process::ProcessId;
use crate::os::system;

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
    /// A sealed memory file, or a file that [`Snapshot::saved_as`] has made.
    File(File),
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
        let file = File::open(path).map_err(unreadable)?.take(MAX_BYTES);
        Self::copy(file, metadata.len(), path).map_err(unreadable)
    }

    /// Copies bytes that the engine has made. They go by the name of `origin`, which they were made from.
    pub fn of(bytes: &[u8], origin: &Path) -> io::Result<Self> {
        Self::copy(bytes, bytes.len() as u64, origin)
    }

    /// The same bytes in a new file, whose name a profiler will see in the workers that load it.
    pub fn saved_as(&self, path: &Path) -> io::Result<Self> {
        File::create_new(path)?.write_all(&self.bytes()?)?;
        Ok(Self { content: Content::File(File::open(path)?), fingerprint: self.fingerprint.clone() })
    }

    fn copy(source: impl Read, length: u64, path: &Path) -> io::Result<Self> {
        let mut source = Hashing::new(source);
        let content = if length < SHARED_FROM {
            let mut bytes = Vec::with_capacity(length as usize);
            source.read_to_end(&mut bytes)?;
            Content::Bytes(bytes)
        } else {
            Content::File(system().sealed_copy(&mut source)?)
        };
        Ok(Self { content, fingerprint: source.finish(path) })
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.content {
            Content::Bytes(bytes) => Ok(bytes.into()),
            Content::File(file) => {
                let mut bytes = vec![0; file.metadata()?.len() as usize];
                files::read_at(file, &mut bytes, 0).map(|()| bytes.into())
            }
        }
    }

    /// A sealed copy for a process that is about to be started.
    pub fn pass_on(&self) -> io::Result<PassedSnapshot<'_>> {
        let file = match &self.content {
            Content::Bytes(bytes) => Inheritable::new(&system().sealed_copy(&mut bytes.as_slice())?),
            Content::File(file) => Inheritable::new(file),
        };
        Ok(PassedSnapshot { snapshot: self, file: file? })
    }
}

/// A snapshot on its way to a worker. Every process that is started while this value lives inherits it.
pub(crate) struct PassedSnapshot<'a> {
    snapshot: &'a Snapshot,
    file: Inheritable,
}

impl PassedSnapshot<'_> {
    pub fn descriptor(&self) -> Descriptor {
        self.file.descriptor()
    }

    /// Whether it has no path until it is copied, since this system's descriptors have none.
    pub fn needs_copy(&self) -> bool {
        system().descriptor_path(None, self.descriptor()).is_none()
    }

    /// Where it can be opened: through the descriptor of `holder`, or else at `copy`, which is then written.
    pub fn path(&self, holder: Option<ProcessId>, copy: Option<PathBuf>) -> io::Result<PathBuf> {
        if let Some(path) = system().descriptor_path(holder, self.descriptor()) {
            return Ok(path);
        }
        let copy = copy.ok_or_else(|| io::Error::other("there is no folder for its copy"))?;
        self.snapshot.saved_as(&copy).map(|_| copy)
    }
}
