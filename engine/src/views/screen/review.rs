//! What a judge makes of a game, under the board of a replay: a graph, a slider with the blunders, and a note.

use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::Duration;

use super::playback::Playback;
use super::row::{Row, wrapped};
use crate::analysis::review::stop_after;
use crate::games::{Effort, GameKind, GameToJudge, Glyph, Ink, Judge, Judgement, Point, Seat};
use crate::os::CancelToken;

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const WIDEST_GRAPH: usize = 100;
/// The rows of the graph's title, the graph and the slider.
const GRAPH_ROWS: usize = 3;
/// The rows of the note on a blunder.
const NOTE_ROWS: usize = 2;

#[derive(Default)]
pub(super) struct ReviewPanel {
    /// One for each move, or none at all if no analysis was asked for.
    judgements: Vec<Option<Judgement>>,
    /// This is set while the judge is at work, on a thread of its own.
    coming: Option<Receiver<(usize, Judgement)>>,
    cancel: CancelToken,
}

impl ReviewPanel {
    pub fn start(mut judge: Box<dyn Judge>, game: GameToJudge, time: Duration) -> Self {
        let (found, coming) = mpsc::channel();
        let cancel = CancelToken::default();
        let judgements = vec![None; game.moves.len()];
        let must_stop = stop_after(time, &cancel);
        let work = move || {
            let effort = Effort { lists_all_best: false, must_stop: &must_stop };
            judge.review(&game, &effort, &mut |index, judgement| _ = found.send((index, judgement)));
        };
        // If no thread can be started, the sender is dropped, and the replay goes without judgements.
        let _ = thread::Builder::new().spawn(work);
        Self { judgements, coming: Some(coming), cancel }
    }

    pub fn is_working(&self) -> bool {
        self.coming.is_some()
    }

    /// Takes in what the judge has found so far.
    pub fn update(&mut self) {
        while let Some(coming) = &self.coming {
            match coming.try_recv() {
                Ok((index, judgement)) => self.judgements[index] = Some(judgement),
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => self.coming = None,
            }
        }
    }

    pub fn wait(&mut self) {
        for (index, judgement) in self.coming.take().into_iter().flatten() {
            self.judgements[index] = Some(judgement);
        }
    }

    /// The judgement of the move that a frame shows.
    fn at(&self, frame: usize) -> Option<&Judgement> {
        self.judgements.get(frame.checked_sub(1)?)?.as_ref()
    }

    pub fn is_blunder(&self, frame: usize) -> bool {
        self.at(frame).is_some_and(|judgement| judgement.blunder.is_some())
    }

    /// The moves that were better than the one that a frame shows, if that is a blunder.
    pub fn better_moves(&self, frame: usize) -> &[u32] {
        self.at(frame).filter(|_| self.is_blunder(frame)).map_or(&[], |judgement| &judgement.best)
    }

    /// How much of a window's height it takes. That is the same in every frame, so that the board stays in its place.
    pub fn height(&self, window: Point) -> usize {
        match window.y {
            _ if self.judgements.is_empty() => 0,
            21.. => GRAPH_ROWS + NOTE_ROWS,
            16.. => NOTE_ROWS,
            _ => 0,
        }
    }

    /// Just so many rows as [`Self::height`] gives. A low window has only the note.
    pub fn rows(&self, playback: &Playback, window: Point) -> Vec<Row> {
        let height = self.height(window);
        let mut rows = self.note(playback.frame(), window.x);
        rows.resize(height.min(NOTE_ROWS), Row::default());
        if height > GRAPH_ROWS {
            rows.extend(self.graph(playback, window.x.min(WIDEST_GRAPH)));
        }
        rows
    }

    pub fn note(&self, frame: usize, width: usize) -> Vec<Row> {
        let Some(blunder) = self.at(frame).and_then(|judgement| judgement.blunder.as_ref()) else { return Vec::new() };
        wrapped(&format!("Blunder. {}", blunder.note), Ink::Alarm.into(), width)
    }

    /// Each column stands for one frame, or for several in a long game. It shows the last of them.
    fn graph(&self, playback: &Playback, width: usize) -> [Row; GRAPH_ROWS] {
        let info = &playback.info;
        let terms = info.game.judge_terms;
        let frames = self.judgements.len() + 1;
        let columns = frames.min(width);
        let heights = || self.judgements.iter().flatten().map(|judgement| judgement.height);
        let lowest = heights().fold(0, i32::min);
        let highest = heights().fold(0, i32::max);
        let bar = |judgement: &Judgement| {
            let share = f64::from(judgement.height - lowest) / f64::from(highest - lowest).max(1.0);
            let symbol = BARS[(share * (BARS.len() - 1) as f64).round() as usize];
            let is_level = judgement.height == 0 && info.game.kind == GameKind::Duel;
            let leader = if judgement.height < 0 { Seat(1) } else { Seat(0) };
            Glyph::new(symbol, if is_level { Ink::Plain } else { Ink::Seat(leader) })
        };
        let mut graph = Row::default();
        let mut slider = Row::default();
        for column in 0..columns {
            let mut own_frames = column * frames / columns..(column + 1) * frames / columns;
            graph.push(self.at(own_frames.end - 1).map_or(Glyph::blank(), bar));
            let is_shown = own_frames.contains(&playback.frame().min(frames - 1));
            let has_blunder = own_frames.any(|frame| self.is_blunder(frame));
            slider.push(match (has_blunder, is_shown) {
                (true, true) => Glyph::new('▲', Ink::Alarm.bold()),
                (false, true) => Glyph::new('▲', Ink::Plain.bold()),
                (true, false) => Glyph::new('!', Ink::Alarm.bold()),
                (false, false) => Glyph::new('─', Ink::Faint),
            });
        }
        let height_text = |height: i32| {
            let sign = if height > 0 && info.game.kind == GameKind::Duel { "+" } else { "" };
            format!("{sign}{height}{}", terms.graph_unit)
        };
        let now = match self.at(playback.frame()) {
            Some(judgement) => height_text(judgement.height),
            None if !(1..frames).contains(&playback.frame()) => String::new(),
            None if self.is_working() => "being solved".into(),
            None => "out of reach".into(),
        };
        let range = format!(" ({} to {})  ", height_text(lowest), height_text(highest));
        let title = Row::new(terms.graph_title.replace("{}", info.name(Seat(0))) + &range, Ink::Faint);
        let title = title.clipped(width.saturating_sub(now.len())).and(now, Ink::Plain.bold());
        [title, graph, slider]
    }
}

impl Drop for ReviewPanel {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
