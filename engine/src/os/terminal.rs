//! Facts about a terminal device.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;

/// A handle of its own on the terminal behind a standard stream, if there is one.
pub(crate) fn device_of(stream: &(impl AsFd + IsTerminal)) -> Option<File> {
    let device = stream.as_fd().try_clone_to_owned().ok()?;
    stream.is_terminal().then(|| device.into())
}

pub(crate) fn has_keyboard() -> bool {
    io::stdin().is_terminal() || File::open("/dev/tty").is_ok()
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
