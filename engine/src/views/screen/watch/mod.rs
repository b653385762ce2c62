//! A run as it goes: the standings beside a game.
//!
//! The screen has its own thread, and shares with the run only a [`Bulletin`] and a [`FeaturedGame`]. It holds neither's
//! lock while it draws, so a slow terminal slows only the picture.

mod broadcast;
mod standings;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use broadcast::Broadcast;
use crossterm::event::KeyCode;

use super::Terminal;
use super::row::Row;
use super::stage;
use super::terminal::Input;
use crate::analysis::Standing;
use crate::error::Result;
use crate::games::{Ink, Point};
use crate::referee::{FeaturedGame, Progress};
use crate::results::Header;
use crate::words::{counted, thousands};

const REDRAW_EVERY: Duration = Duration::from_millis(60);
/// The least room in which the game has the standings beside it, and else below it.
const BESIDE_WIDTH: usize = 80;
const BELOW_HEIGHT: usize = 20;

/// The latest news of the run.
#[derive(Clone)]
pub(crate) struct Bulletin {
    pub progress: Progress,
    pub standings: Arc<[Standing]>,
    pub warning: Option<String>,
    pub phase: Phase,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Playing,
    /// The run is done, and the screen stays until the user closes it.
    Done,
    Closing,
}

pub(crate) struct Watch {
    pub featured: Arc<FeaturedGame>,
    bulletin: Mutex<Bulletin>,
}

impl Watch {
    pub fn new(progress: Progress, standings: Arc<[Standing]>) -> Self {
        let bulletin = Bulletin { progress, standings, warning: None, phase: Phase::Playing };
        Self { featured: Arc::new(FeaturedGame::new()), bulletin: Mutex::new(bulletin) }
    }

    pub fn bulletin(&self) -> MutexGuard<'_, Bulletin> {
        self.bulletin.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Draws until the user closes the screen, or the bulletin does.
    pub fn show(&self, mut terminal: Terminal, header: &Header) -> Result<()> {
        let mut broadcast = Broadcast::new(header, &self.featured);
        loop {
            let bulletin = self.bulletin().clone();
            if bulletin.phase == Phase::Closing {
                return Ok(());
            }
            broadcast.go_on();
            terminal.show(rows(header, &bulletin, &mut broadcast, terminal.size()))?;
            match terminal.listen(REDRAW_EVERY)? {
                Some(Input::Key(KeyCode::Char('q'))) => return Ok(()),
                Some(input) => broadcast.obey(input),
                None => {}
            }
        }
    }
}

fn rows(header: &Header, bulletin: &Bulletin, broadcast: &mut Broadcast, window: Point) -> Vec<Row> {
    let mut rows = Vec::new();
    if window.y >= 6 {
        rows.push(headline(header, bulletin, window.x));
    }
    if window.y >= 12 {
        let warning = bulletin.warning.as_ref().map(|warning| Row::new(format!("warning: {warning}"), Ink::Alarm));
        rows.extend(warning.or((window.y > 24).then(Row::default)));
    }
    let room = Point { y: stage::above_keys(window).y - rows.len(), ..window };
    if room.x >= BESIDE_WIDTH {
        let (width, gutter) = ((room.x * 2 / 5).min(standings::FULL_WIDTH), if room.x < 100 { 2 } else { 5 });
        let mut left = standings::rows(&bulletin.standings, Point { x: width, ..room }).into_iter();
        let mut right = broadcast.rows(Point { x: room.x - width - gutter, ..room }).into_iter();
        let pair = |_| left.next().unwrap_or_default().fitted(width + gutter).then(right.next().unwrap_or_default());
        rows.extend((0..room.y).map(pair));
    } else {
        let height = if window.y >= BELOW_HEIGHT { (bulletin.standings.len() + 1).min(room.y / 4) } else { 0 };
        let end = rows.len() + room.y - height;
        rows.extend(broadcast.rows(Point { y: room.y - height, ..room }));
        rows.resize(end, Row::default());
        rows.extend(standings::rows(&bulletin.standings, Point { y: height, ..room }));
    }
    let keys: &[_] = match bulletin.phase {
        Phase::Playing => &[("q", "stop watching"), ("Ctrl-C", "stop the run"), ("space", "pause"), ("z", "zoom")],
        _ => &[("q", "close"), ("space", "pause"), ("z", "zoom")],
    };
    stage::with_keys(rows, keys, window)
}

fn headline(header: &Header, Bulletin { progress, phase, .. }: &Bulletin, width: usize) -> Row {
    let state = if *phase == Phase::Done { ", finished" } else { "" };
    let count = format!("  {} of {}{state}  ", thousands(progress.done), counted(progress.total, "game"));
    let row = Row::new(&header.config.name, Ink::Plain.bold()).clipped(width / 3).and(count, Ink::Plain);
    let length = width.saturating_sub(row.width());
    let done = (length as u64 * progress.done).checked_div(progress.total).map_or(0, |done| length.min(done as usize));
    row.and("━".repeat(done), Ink::Cursor).and("╌".repeat(length - done), Ink::Faint)
}
