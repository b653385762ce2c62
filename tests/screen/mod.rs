//! `replay`, `play` and `--watch`, in a real pseudo-terminal.

mod play;
mod pty;
mod replay;
mod watch;
