//! Facts about a terminal device.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;

use rustix::termios::{OptionalActions, SpecialCodeIndex};

/// A handle of its own on the terminal behind a standard stream, if there is one.
pub(crate) fn device_of(stream: &(impl AsFd + IsTerminal)) -> Option<File> {
    let device = stream.as_fd().try_clone_to_owned().ok()?;
    stream.is_terminal().then(|| device.into())
}

/// The terminal from which keys are read, if there is one.
pub(crate) fn keyboard() -> Option<File> {
    device_of(&io::stdin()).or_else(|| File::open("/dev/tty").ok())
}

/// Has a read of this raw terminal return at once if no key is waiting, until its modes are next set.
pub(crate) fn read_without_waiting(keyboard: &File) -> io::Result<()> {
    let mut modes = rustix::termios::tcgetattr(keyboard)?;
    modes.special_codes[SpecialCodeIndex::VMIN] = 0;
    modes.special_codes[SpecialCodeIndex::VTIME] = 0;
    Ok(rustix::termios::tcsetattr(keyboard, OptionalActions::Now, &modes)?)
}

/// Its columns and rows, if it knows them.
pub(crate) fn size(device: &File) -> Option<(usize, usize)> {
    let size = rustix::termios::tcgetwinsize(device).ok()?;
    (size.ws_col > 0 && size.ws_row > 0).then(|| (size.ws_col.into(), size.ws_row.into()))
}

/// Whether this process's job is the one that the terminal's shell has in the foreground.
pub(crate) fn is_in_foreground(device: &File) -> bool {
    rustix::termios::tcgetpgrp(device).ok().is_none_or(|group| group == rustix::process::getpgrp())
}
