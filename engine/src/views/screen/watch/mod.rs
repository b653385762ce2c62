//! The screen of `--watch`, which shows the standings of a run beside its featured game.
//!
//! The screen has its own thread, and shares with the run only a [`RunStatus`] and a [`FeaturedGame`]. It holds no
//! lock while it draws, so a slow terminal slows only the picture.

mod featured;
mod hiders;
mod stages;
mod standings;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossterm::event::KeyCode;
use featured::FeaturedView;
pub(crate) use hiders::HiderProgress;

use super::Terminal;
use super::game_view;
use super::row::Row;
use super::terminal::Input;
use crate::analysis::{RunningStandings, Standing};
use crate::error::Result;
use crate::games::{Ink, Point};
use crate::plan::stages::{Stage, StageFormat};
use crate::referee::{FeaturedGame, Progress};
use crate::results::Header;
use crate::words::{counted, thousands};

const REDRAW_EVERY: Duration = Duration::from_millis(60);
/// A window at least this wide shows the standings beside the game.
const BESIDE_WIDTH: usize = 80;
/// A narrower window shows them below the game, if it is at least this high.
const BELOW_HEIGHT: usize = 20;

/// What the run has last told the screen.
#[derive(Clone)]
pub(crate) struct RunStatus {
    pub progress: Progress,
    pub ranking: Arc<LiveStandings>,
    /// This is set until the hiders have placed every board.
    pub hiding: Option<Arc<HiderProgress>>,
    pub warning: Option<String>,
    pub phase: Phase,
}

/// How the players stood at one moment.
pub(crate) struct LiveStandings {
    /// Its plan has every stage that has begun.
    header: Arc<Header>,
    standings: Vec<Standing>,
    stages: Vec<Stage>,
}

impl LiveStandings {
    pub fn new(header: Arc<Header>, running: &RunningStandings) -> Arc<Self> {
        let stages = running.stages(&header);
        Arc::new(Self { standings: running.ranked(&header, &stages), header, stages })
    }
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
    status: Mutex<RunStatus>,
}

impl Watch {
    pub fn new(progress: Progress, ranking: Arc<LiveStandings>) -> Self {
        let status = RunStatus { progress, ranking, hiding: None, warning: None, phase: Phase::Playing };
        Self { featured: Arc::new(FeaturedGame::new()), status: Mutex::new(status) }
    }

    pub fn status(&self) -> MutexGuard<'_, RunStatus> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Draws until the user closes the screen, or the run sets the phase to `Closing`.
    pub fn show(&self, mut terminal: Terminal) -> Result<()> {
        let mut featured_view = FeaturedView::new(self);
        let stage_format = self.status().ranking.header.plan.stage_rules().map(|rules| rules.format);
        let mut panel = if stage_format == Some(StageFormat::Knockout) { Panel::Matches } else { Panel::Standings };
        loop {
            let status = self.status().clone();
            if status.phase == Phase::Closing {
                return Ok(());
            }
            featured_view.advance();
            terminal.show(rows(&status, panel, &mut featured_view, terminal.size()))?;
            match terminal.read_input(REDRAW_EVERY)? {
                Some(Input::Key(KeyCode::Char('q'))) => return Ok(()),
                Some(Input::Key(KeyCode::Char('m'))) if stage_format.is_some() => panel = panel.other(),
                Some(input) => featured_view.handle_input(input),
                None => {}
            }
        }
    }
}

/// What is shown with the game. Only a schedule with stages has matches.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Panel {
    Standings,
    Matches,
}

impl Panel {
    fn other(self) -> Self {
        if self == Self::Standings { Self::Matches } else { Self::Standings }
    }

    fn rows(self, ranking: &LiveStandings, room: Point) -> Vec<Row> {
        match self {
            Self::Standings => standings::rows(&ranking.standings, room),
            Self::Matches => stages::rows(&ranking.header, &ranking.stages, room),
        }
    }
}

fn rows(status: &RunStatus, panel: Panel, featured_view: &mut FeaturedView, window: Point) -> Vec<Row> {
    let ranking = &*status.ranking;
    let mut rows = Vec::new();
    if window.y >= 6 {
        rows.push(headline(status, window.x));
    }
    if window.y >= 12 {
        let warning = status.warning.as_ref().map(|warning| Row::new(format!("warning: {warning}"), Ink::Alarm));
        rows.extend(warning.or((window.y > 24).then(Row::default)));
    }
    let room = Point { y: game_view::above_keys(window).y - rows.len(), ..window };
    if let Some(hiding) = &status.hiding {
        rows.extend(hiding.rows(room));
    } else if room.x >= BESIDE_WIDTH {
        rows.extend(side_by_side(ranking, panel, featured_view, room));
    } else {
        let height = if window.y >= BELOW_HEIGHT { (ranking.standings.len() + 1).min(room.y / 4) } else { 0 };
        let end = rows.len() + room.y - height;
        rows.extend(featured_view.rows(Point { y: room.y - height, ..room }));
        rows.resize(end, Row::default());
        rows.extend(panel.rows(ranking, Point { y: height, ..room }));
    }
    let mut keys = match status.phase {
        Phase::Playing => vec![("q", "stop watching"), ("Ctrl-C", "stop the run")],
        _ => vec![("q", "close")],
    };
    if !ranking.stages.is_empty() {
        keys.push(("m", if panel == Panel::Standings { "matches" } else { "standings" }));
    }
    keys.extend([("space", "pause"), ("z", "zoom")]);
    game_view::with_keys(rows, &keys, window)
}

/// Puts the panel on the left and the game on the right.
fn side_by_side(ranking: &LiveStandings, panel: Panel, featured_view: &mut FeaturedView, room: Point) -> Vec<Row> {
    let width = (room.x * 2 / 5).min(standings::FULL_WIDTH);
    let gutter = if room.x < 100 { 2 } else { 5 };
    let mut left = panel.rows(ranking, Point { x: width, ..room }).into_iter();
    let mut right = featured_view.rows(Point { x: room.x - width - gutter, ..room }).into_iter();
    let pair = |_| left.next().unwrap_or_default().fitted(width + gutter).then(right.next().unwrap_or_default());
    (0..room.y).map(pair).collect()
}

/// The top row has the tournament's name, the stage, the count of games and a progress bar.
fn headline(RunStatus { progress, phase, ranking, hiding, .. }: &RunStatus, width: usize) -> Row {
    let progress = hiding.as_ref().map_or(progress, |hiding| &hiding.progress);
    let unit = if hiding.is_some() { "board" } else { "game" };
    let header = &ranking.header;
    let stage = header.plan.stage_rules().map(|rules| format!("stage {} of {}, ", ranking.stages.len(), rules.stages));
    let stage = stage.unwrap_or_default();
    let state = if *phase == Phase::Done { ", finished" } else { "" };
    let count = format!("  {stage}{} of {}{state}  ", thousands(progress.done), counted(progress.total, unit));
    let row = Row::new(&header.config.name, Ink::Plain.bold()).clipped(width / 3).and(count, Ink::Plain);
    let length = width.saturating_sub(row.width());
    let done = (length as u64 * progress.done).checked_div(progress.total).map_or(0, |done| length.min(done as usize));
    row.and("━".repeat(done), Ink::Cursor).and("╌".repeat(length - done), Ink::Faint)
}
