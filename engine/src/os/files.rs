//! What the standard library does not offer for files on every system.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Access, Mode, OFlags};
use rustix::io::Errno;

/// A named pipe is given this long to get a writer, which may have been started at the same moment as the engine.
const WAIT_FOR_WRITER: Timespec = Timespec { tv_sec: 2, tv_nsec: 0 };

/// The number by which a process knows an open file.
pub(crate) type Descriptor = RawFd;

/// An open file that every process started during its life inherits. Workers close those that are not meant for them.
pub(crate) struct Inheritable(OwnedFd);

impl Inheritable {
    pub fn new(file: &File) -> io::Result<Self> {
        Ok(Self(rustix::io::dup(file)?))
    }

    pub fn descriptor(&self) -> Descriptor {
        self.0.as_raw_fd()
    }
}

/// Opens a file or a pipe that the user named. A named pipe that gets no writer is an error, and not an endless wait.
pub(crate) fn open_to_read(path: &Path) -> io::Result<Box<dyn Read>> {
    if !fs::metadata(path)?.file_type().is_fifo() {
        return Ok(Box::new(File::open(path)?));
    }
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let mut pipe = File::from(rustix::fs::open(path, flags, Mode::empty())?);
    let polled = rustix::event::poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&WAIT_FOR_WRITER));
    let was_written_or_closed = match polled {
        Err(Errno::INTR) => false,
        ready => ready? > 0,
    };
    // Only a read tells a slow writer from none: it would block for the first, and finds the end for the second.
    let mut first_byte = [0];
    let count = match pipe.read(&mut first_byte) {
        Ok(0) if !was_written_or_closed => {
            return Err(io::Error::other(
                "it is a named pipe (FIFO) with no writer; start the writer first, or name a file",
            ));
        }
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
        count => count?,
    };
    rustix::fs::fcntl_setfl(&pipe, OFlags::empty())?;
    Ok(Box::new(io::Cursor::new(first_byte).take(count as u64).chain(pipe)))
}

/// Fills `bytes` from `offset` on. The file's position is not used, so several threads may read at once.
pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

pub(crate) fn is_executable(path: &Path) -> bool {
    rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

/// Makes a new file that its owner may also run.
pub(crate) fn create_executable(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o700).open(path)
}

/// Makes a folder in TMPDIR that only its owner may enter.
pub(crate) fn private_folder() -> io::Result<tempfile::TempDir> {
    // A worker has another working folder, so the path must be absolute.
    let parent = std::env::temp_dir().canonicalize()?;
    tempfile::Builder::new().prefix("ringside-").permissions(fs::Permissions::from_mode(0o700)).tempdir_in(parent)
}

/// Makes a folder, unless it exists, and lets only its owner enter it.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o700))
}

/// Figures that change whenever a file does, even if it is given its old size and time again.
pub(crate) fn change_marks(file: &fs::Metadata) -> [i64; 4] {
    [file.ino() as i64, file.size() as i64, file.ctime(), file.ctime_nsec()]
}

/// The path whose name is these bytes, in whatever encoding.
pub(crate) fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}
