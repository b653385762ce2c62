//! A lock that keeps other runs from a file, and does not get in the way of SQLite.
#![allow(unsafe_code)]

use std::fs::{File, TryLockError};
use std::io;
use std::os::fd::AsRawFd;

/// Only this byte is locked, and no database grows so far. `flock` would cover all of the file: over NFS and on macOS
/// that shuts out SQLite's own locks, and over SMB its reads and writes too.
const LOCKED_BYTE: libc::off_t = 1 << 60;

/// Locks a file that is open for writing, until it is closed. Returns false only if it is known to be locked already.
pub(crate) fn try_lock(file: &File) -> bool {
    // The lock belongs to this open file. One that belonged to the process would go whenever SQLite unlocked.
    // SAFETY: the descriptor is open, and the call only reads the range.
    if unsafe { libc::fcntl(file.as_raw_fd(), libc::F_OFD_SETLK, &range(LOCKED_BYTE, 1)) } == 0 {
        return true;
    }
    match io::Error::last_os_error().raw_os_error() {
        Some(libc::EAGAIN | libc::EACCES) => false,
        // This system has no locks of that kind.
        Some(libc::EINVAL) => !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
        _ => true,
    }
}

fn range(start: libc::off_t, length: libc::off_t) -> libc::flock {
    libc::flock { l_type: libc::F_WRLCK as _, l_whence: libc::SEEK_SET as _, l_start: start, l_len: length, l_pid: 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_keeps_out_a_second_writer_and_covers_no_byte_that_sqlite_may_use() {
        let held = tempfile::NamedTempFile::new().unwrap();
        let other = held.reopen().unwrap();
        assert!(try_lock(held.as_file()));
        assert!(!try_lock(&other));

        // SQLite allows 2^32 pages of 2^16 bytes.
        // SAFETY: the descriptor is open, and the call only reads the range.
        assert_eq!(unsafe { libc::fcntl(other.as_raw_fd(), libc::F_SETLK, &range(0, 1 << 48)) }, 0);
        #[cfg(target_os = "linux")]
        other.try_lock().expect("no `flock` is held");

        drop(held);
        assert!(try_lock(&other));
    }
}
