//! A program in a pseudo-terminal, with the screen that a user would see.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

const TIMEOUT: Duration = Duration::from_secs(40);

pub const LEFT: &str = "\x1b[D";
pub const RIGHT: &str = "\x1b[C";
pub const DOWN: &str = "\x1b[B";
pub const END: &str = "\x1b[F";

pub struct Pty {
    master: File,
    slave: OwnedFd,
    child: Child,
    parser: vt100::Parser,
}

impl Pty {
    pub fn start(mut command: Command, rows: u16, cols: u16) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let master = openpt(flags).unwrap();
        unlockpt(&master).unwrap();
        let slave = ioctl_tiocgptpeer(&master, flags).unwrap();
        tcsetwinsize(&master, Winsize { ws_row: rows, ws_col: cols, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let end = || slave.try_clone().unwrap();
        command.stdin(end()).stdout(end()).stderr(end()).env("TERM", "xterm-256color");
        if command.get_envs().all(|(name, _)| name != "NO_COLOR") {
            command.env_remove("NO_COLOR");
        }
        let take_terminal = || {
            rustix::process::setsid()?;
            Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
        };
        // SAFETY: the closure makes two system calls, and neither allocates nor locks.
        let child = unsafe { command.pre_exec(take_terminal) }.spawn().unwrap();
        let parser = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        Self { master: master.into(), slave, child, parser }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.send(keys.as_bytes())
    }

    pub fn send(&mut self, bytes: &[u8]) -> &mut Self {
        self.master.write_all(bytes).unwrap();
        self
    }

    pub fn click(&mut self, row: usize, col: usize) -> &mut Self {
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", col + 1, row + 1))
    }

    pub fn resize(&mut self, rows: u16, cols: u16) -> &mut Self {
        self.parser.set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        tcsetwinsize(&self.master, Winsize { ws_row: rows, ws_col: cols, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    /// Waits until the screen shows all of these, where any run of spaces counts as one.
    #[track_caller]
    pub fn shows(&mut self, parts: &[&str]) -> &mut Self {
        self.wait(&format!("{parts:?}"), |pty| {
            let text = pty.screen().contents().split_whitespace().collect::<Vec<_>>().join(" ");
            parts.iter().all(|part| text.contains(part))
        });
        self
    }

    /// The row and column of the first such character.
    pub fn find(&self, symbol: char) -> (usize, usize) {
        let in_row = |(row, line): (usize, &str)| Some((row, line.chars().position(|c| c == symbol)?));
        self.screen().contents().lines().enumerate().find_map(in_row).unwrap()
    }

    /// Waits for the exit status, and checks that the terminal is as the program found it.
    #[track_caller]
    pub fn ends(&mut self) -> Option<i32> {
        self.wait("the end", |pty| pty.child.try_wait().unwrap().is_some());
        while self.read() {}
        self.assert_restored();
        self.child.wait().unwrap().code()
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        let screen = self.screen();
        let modes = tcgetattr(&self.slave).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG), "the terminal is raw");
        assert!(!screen.alternate_screen() && !screen.hide_cursor(), "the screen is not given back");
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    }

    #[track_caller]
    fn wait(&mut self, what: &str, mut is_met: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_met(self) {
            assert!(started.elapsed() < TIMEOUT, "{what} never came:\n{}", self.screen().contents());
            self.read();
        }
    }

    fn read(&mut self) -> bool {
        let poll_timeout = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
        let is_ready = poll(&mut [PollFd::new(&self.master, PollFlags::IN)], Some(&poll_timeout)) == Ok(1);
        if is_ready {
            let mut bytes = [0; 1 << 14];
            let count = self.master.read(&mut bytes).unwrap();
            self.parser.process(&bytes[..count]);
        }
        is_ready
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
