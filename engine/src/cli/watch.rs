//! `--watch`, for the commands that play a tournament.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use super::console::{self, Bar};
use crate::analysis::RunningStandings;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::referee::{FeaturedGame, Observer, Progress};
use crate::results::{Header, Record, Results};
use crate::setup::tournament::Tournament;
use crate::views::screen::Terminal;
use crate::views::screen::watch::{Phase, Watch};

const RANK_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(super) struct WatchFlags {
    /// Show live standings beside a game in progress
    #[arg(long)]
    watch: bool,
    /// Keep watching after the last game, until you press q
    #[arg(long, requires = "watch")]
    stay: bool,
}

impl WatchFlags {
    pub fn check(&self, show_output: bool) -> Result<()> {
        if self.watch && show_output && io::stderr().is_terminal() {
            return Err(Error::at("--show-output", "it would write over --watch; send it to a file with 2>FILE"));
        }
        Ok(())
    }

    /// Plays the tournament, watched if that is asked for and can be done.
    pub fn play(&self, tournament: &Tournament, results: &mut Results) -> Result<()> {
        match self.watch.then(|| Terminal::of_stderr().or_else(Terminal::of_stdout)) {
            Some(Some(terminal)) => {
                let played = self.play_watched(terminal, tournament, results);
                return console::explain_stop(played, results);
            }
            Some(None) => console::say("warning: --watch needs a terminal to draw on, so this run goes on unwatched"),
            None => {}
        }
        console::play(tournament, results, None)
    }

    fn play_watched(&self, terminal: Terminal, tournament: &Tournament, results: &mut Results) -> Result<()> {
        let cancel = CancelToken::on_interrupt();
        let (header, standings) = (&tournament.header, RunningStandings::of(results)?);
        let progress = Progress { done: results.count()?, total: results.planned() };
        let watch = &Watch::new(progress, standings.ranked(header).into());
        thread::scope(|scope| {
            let screen = thread::Builder::new().spawn_scoped(scope, move || watch.show(terminal, header));
            let screen = Some(screen.map_err(|error| Error::Failed(format!("cannot start a thread: {error}")))?);
            let (held, bar) = Default::default();
            let mut reporter = Reporter { header, watch, screen, standings, rank_at: Instant::now(), held, bar };
            let played = tournament.play(results, None, &mut reporter, &cancel);
            if played.is_ok() && self.stay {
                reporter.rank();
                reporter.close(Phase::Done);
            }
            played
        })
    }
}

/// Feeds the screen, and once that has closed, the progress bar.
struct Reporter<'a> {
    header: &'a Header,
    watch: &'a Watch,
    screen: Option<ScopedJoinHandle<'a, Result<()>>>,
    standings: RunningStandings,
    rank_at: Instant,
    /// Warnings, to be printed when the screen has closed.
    held: Vec<String>,
    bar: Option<Bar>,
}

impl Reporter<'_> {
    fn rank(&mut self) {
        let (started, ranked) = (Instant::now(), self.standings.ranked(self.header).into());
        self.watch.bulletin().standings = ranked;
        // Ranking a huge field takes a while, and must stay a small part of this thread's work.
        self.rank_at = Instant::now() + RANK_EVERY.max(50 * started.elapsed());
    }

    /// Waits for the screen to close. If it has failed, the run has not.
    fn close(&mut self, phase: Phase) {
        self.watch.bulletin().phase = phase;
        if let Some(Ok(Err(error))) = self.screen.take().map(ScopedJoinHandle::join)
            && !matches!(error, Error::Interrupted)
        {
            self.held.push(format!("--watch has stopped: {error}"));
        }
        self.held.drain(..).for_each(|warning| console::say(format_args!("warning: {warning}")));
    }
}

impl Observer for Reporter<'_> {
    fn played(&mut self, games: &[Record], progress: Progress) {
        if self.screen.as_ref().is_some_and(ScopedJoinHandle::is_finished) {
            self.close(Phase::Closing);
            self.bar = Some(Bar::new());
        }
        if let Some(bar) = &mut self.bar {
            return bar.played(games, progress);
        }
        self.standings.add(self.header, games);
        self.watch.bulletin().progress = progress;
        if Instant::now() >= self.rank_at {
            self.rank();
        }
    }

    fn warn(&mut self, warning: &str) {
        if let Some(bar) = &mut self.bar {
            return bar.warn(warning);
        }
        self.watch.bulletin().warning = Some(warning.into());
        self.held.push(warning.into());
    }

    fn featured_game(&self) -> Option<Arc<FeaturedGame>> {
        Some(self.watch.featured.clone())
    }
}

impl Drop for Reporter<'_> {
    fn drop(&mut self) {
        self.close(Phase::Closing);
    }
}
