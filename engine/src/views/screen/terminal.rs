//! The user's terminal: taken over, drawn on, listened to, and given back after an interrupt, an error or a panic.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{env, panic, thread};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use crossterm::style::{Attribute, Color, Print, SetAttribute, SetForegroundColor};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, queue};

use super::row::Row;
use crate::error::{Error, Result};
use crate::games::{Ink, Point, Seat, Style};
use crate::os::{self, CancelToken, signals};

/// The longest that a signal waits to be noticed.
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(100);
/// This size is assumed for a terminal that does not know its own.
const DEFAULT_SIZE: Point = Point { x: 80, y: 24 };

/// The device, while it is taken over. It is global so that a panic on any thread can restore it before printing.
static TAKEN: Mutex<Option<File>> = Mutex::new(None);
static PANICKED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    Key(KeyCode),
    Click(Point),
    Hover(Point),
    Wheel { down: isize, right: isize },
}

pub(crate) struct Terminal {
    device: File,
    keyboard: File,
    colours: bool,
    mouse: bool,
    shown: Shown,
    /// How often the process had been continued after a stop when the screen was last drawn.
    resumptions: u32,
    /// Keeps an interrupt from ending the program before the terminal is given back.
    interrupt: CancelToken,
}

/// What the screen shows now, so that only changes need be written.
#[derive(Default)]
struct Shown {
    rows: Vec<Row>,
    size: Point,
}

impl Terminal {
    /// The terminal of standard output, if it is one that can be drawn on and has keys. It is untouched until `show`.
    pub fn of_stdout() -> Option<Self> {
        Self::of(os::terminal::device_of(&io::stdout())?)
    }

    pub fn of_stderr() -> Option<Self> {
        Self::of(os::terminal::device_of(&io::stderr())?)
    }

    fn of(device: File) -> Option<Self> {
        if env::var_os("TERM").is_some_and(|kind| kind == "dumb") {
            return None;
        }
        Some(Self {
            device,
            keyboard: os::terminal::keyboard()?,
            colours: env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            mouse: false,
            shown: Default::default(),
            resumptions: signals::resumptions(),
            interrupt: CancelToken::on_interrupt(),
        })
    }

    pub(super) fn with_mouse(mut self) -> Self {
        self.mouse = true;
        self
    }

    pub(super) fn size(&self) -> Point {
        os::terminal::size(&self.device).map_or(DEFAULT_SIZE, |(x, y)| Point { x, y })
    }

    /// Writes the rows that have changed. A job in the background shows nothing.
    pub(super) fn show(&mut self, mut rows: Vec<Row>) -> Result<()> {
        if !self.is_in_foreground() || PANICKED.load(Relaxed) {
            return Ok(());
        }
        // After a stop that came from outside, the shell has had the terminal.
        let resumptions = signals::resumptions();
        if resumptions != self.resumptions {
            self.resumptions = resumptions;
            restore();
        }
        if taken().is_none() {
            self.take()?;
        }
        let size = self.size();
        if size != self.shown.size {
            self.shown = Shown { rows: Vec::new(), size };
        }
        let mut bytes = Vec::new();
        rows.resize(size.y, Row::default());
        for (y, row) in rows.iter().enumerate().filter(|&(y, row)| self.shown.rows.get(y) != Some(row)) {
            queue!(bytes, cursor::MoveTo(0, y as u16))?;
            let row = row.clone().clipped(size.x);
            row.spans().iter().try_for_each(|(text, style)| self.write_span(&mut bytes, text, *style))?;
            if row.width() < size.x {
                queue!(bytes, Clear(ClearType::UntilNewLine))?;
            }
        }
        self.shown.rows = rows;
        Ok(taken().as_mut().map_or(Ok(()), |device| device.write_all(&bytes))?)
    }

    /// Waits for input, for `timeout` at most. Ctrl-C, or a signal to stop, is [`Error::Interrupted`].
    pub(super) fn read_input(&mut self, timeout: Duration) -> Result<Option<Input>> {
        let timeout = timeout.clamp(Duration::from_millis(1), SIGNAL_POLL_INTERVAL);
        let polled = if taken().is_some() && self.is_in_foreground() {
            event::poll(timeout).and_then(|is_ready| is_ready.then(event::read).transpose())
        } else {
            thread::sleep(timeout);
            Ok(None)
        };
        self.interrupt.check()?;
        Ok(match polled.map_err(|error| Error::Failed(format!("cannot read the keyboard: {error}")))? {
            Some(Event::Key(KeyEvent { code, modifiers, .. })) if modifiers.contains(KeyModifiers::CONTROL) => {
                self.handle_control_key(code)?;
                None
            }
            Some(Event::Key(KeyEvent { code, .. })) => Some(Input::Key(code)),
            Some(Event::Mouse(mouse)) => mouse_input(mouse),
            _ => None,
        })
    }

    /// Does what the kernel would do for these keys, if the terminal were not raw.
    fn handle_control_key(&mut self, key: KeyCode) -> Result<()> {
        match key {
            KeyCode::Char('c') => {
                signals::interrupt();
                return Err(Error::Interrupted);
            }
            KeyCode::Char('z') => {
                restore();
                signals::suspend();
            }
            KeyCode::Char('l') => self.shown = Default::default(),
            _ => {}
        }
        Ok(())
    }

    fn is_in_foreground(&self) -> bool {
        os::terminal::is_in_foreground(&self.device)
    }

    fn take(&mut self) -> io::Result<()> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                PANICKED.store(true, Relaxed);
                restore();
                report(panic);
            }));
        });
        self.shown = Default::default();
        let mut taken = taken();
        let device = taken.insert(self.device.try_clone()?);
        terminal::enable_raw_mode()?;
        // After bytes that make no key, crossterm reads again whatever its timeout, and would wait there for ever.
        os::terminal::read_without_waiting(&self.keyboard)?;
        queue!(device, terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        if self.mouse { queue!(device, event::EnableMouseCapture) } else { Ok(()) }
    }

    fn write_span(&self, bytes: &mut Vec<u8>, text: &str, style: Style) -> io::Result<()> {
        if let Some(colour) = colour(style.ink).filter(|_| self.colours) {
            queue!(bytes, SetForegroundColor(colour))?;
        }
        let attributes = [
            (style.ink == Ink::Faint, Attribute::Dim),
            (style.bold, Attribute::Bold),
            (style.underlined, Attribute::Underlined),
            (style.reversed, Attribute::Reverse),
        ];
        for (_, attribute) in attributes.into_iter().filter(|&(is_set, _)| is_set) {
            queue!(bytes, SetAttribute(attribute))?;
        }
        queue!(bytes, Print(text))?;
        if style == Style::default() { Ok(()) } else { queue!(bytes, SetAttribute(Attribute::Reset)) }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // From the background, changing the terminal's modes would stop the job, and they are the shell's anyway.
        if self.is_in_foreground() {
            restore();
        }
    }
}

fn taken() -> MutexGuard<'static, Option<File>> {
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Puts the terminal back as it was found. Errors are ignored, since they mean that the terminal has gone away.
fn restore() {
    if let Some(mut device) = taken().take() {
        let _ = queue!(device, event::DisableMouseCapture, terminal::EnableLineWrap);
        let _ = queue!(device, terminal::LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

/// Picks from the sixteen colours that a user's theme sets, so that they suit a light or a dark background.
fn colour(ink: Ink) -> Option<Color> {
    match ink {
        Ink::Plain | Ink::Faint => None,
        Ink::Seat(Seat(0)) => Some(Color::DarkCyan),
        Ink::Seat(_) => Some(Color::DarkYellow),
        Ink::Backdrop => Some(Color::Blue),
        Ink::Cursor => Some(Color::Green),
        Ink::Alarm => Some(Color::Red),
    }
}

fn mouse_input(MouseEvent { kind, column, row, .. }: MouseEvent) -> Option<Input> {
    let point = Point { x: column.into(), y: row.into() };
    match kind {
        MouseEventKind::Down(MouseButton::Left) => Some(Input::Click(point)),
        MouseEventKind::Moved => Some(Input::Hover(point)),
        MouseEventKind::ScrollUp => Some(Input::Wheel { down: -1, right: 0 }),
        MouseEventKind::ScrollDown => Some(Input::Wheel { down: 1, right: 0 }),
        MouseEventKind::ScrollLeft => Some(Input::Wheel { down: 0, right: -1 }),
        MouseEventKind::ScrollRight => Some(Input::Wheel { down: 0, right: 1 }),
        _ => None,
    }
}

#[cfg(test)]
#[allow(dead_code)]
#[path = "../../../../tests/screen/pty.rs"]
mod pty;

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    /// No input makes the binary panic, so this test runs itself again in a pseudo-terminal, and panics there.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        const INSIDE: &str = "RINGSIDE_TEST_PANIC";
        if env::var_os(INSIDE).is_some() {
            let mut terminal = Terminal::of_stdout().unwrap().with_mouse();
            terminal.show(vec![Row::new("press a key", Ink::Plain)]).unwrap();
            while terminal.read_input(SIGNAL_POLL_INTERVAL).unwrap().is_none() {}
            panic!("on purpose");
        }
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_restores_the_terminal"]).env(INSIDE, "1").env("RUST_BACKTRACE", "0");
        let mut pty = pty::Pty::start(command, 40, 80);
        assert_eq!(pty.shows(&["press a key"]).press("x").ends(), Some(101));
        pty.shows(&["on purpose"]);
    }
}
