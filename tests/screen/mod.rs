//! `replay`, `play`, `--watch` and the report, in a real pseudo-terminal.

mod play;
mod pty;
mod replay;
mod report;
mod watch;
