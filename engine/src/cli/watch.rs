//! `--watch`, for the commands that play a tournament.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use super::console;
use super::progress::{self, Bar};
use crate::analysis::RunningStandings;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::referee::{FeaturedGame, Observer, Progress};
use crate::results::{Header, Record, Results};
use crate::setup::tournament::Tournament;
use crate::views::screen::Terminal;
use crate::views::screen::watch::{HiderProgress, LiveStandings, Phase, Watch};

const RANK_EVERY: Duration = Duration::from_millis(200);
/// Ranking a huge field takes a while. The next ranking waits so many times as long, which leaves the thread time to
/// store games.
const PAUSE_PER_RANKING_TIME: u32 = 50;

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
        let prints_on_terminal = show_output && io::stderr().is_terminal();
        if self.watch && prints_on_terminal {
            return Err(Error::at("--show-output", "it would write over --watch; send it to a file with 2>FILE"));
        }
        Ok(())
    }

    /// Plays the tournament, watched if that is asked for and can be done.
    pub fn play(&self, tournament: &Tournament, results: &mut Results) -> Result<()> {
        if self.watch {
            if let Some(terminal) = Terminal::of_stderr().or_else(Terminal::of_stdout) {
                let played = self.play_watched(terminal, tournament, results);
                return progress::explain_stop(played, results);
            }
            console::warn("--watch needs a terminal to draw on, so this run goes on unwatched");
        }
        progress::play(tournament, results, None)
    }

    fn play_watched(&self, terminal: Terminal, tournament: &Tournament, results: &mut Results) -> Result<()> {
        let cancel = CancelToken::on_interrupt();
        let header = Arc::new(results.header.clone());
        let standings = RunningStandings::of(results)?;
        let hiders = match results.hiding_run()? {
            Some(run) => {
                let totals = RunningStandings::of(&run)?;
                Some((run.header, totals))
            }
            None => None,
        };
        let progress = Progress { done: results.count()?, total: results.planned() };
        let watch = &Watch::new(progress, LiveStandings::new(header.clone(), &standings));
        thread::scope(|scope| {
            let screen = thread::Builder::new().spawn_scoped(scope, move || watch.show(terminal));
            let screen = Some(screen.map_err(Error::of_new_thread)?);
            let mut observer = WatchObserver {
                header,
                watch,
                screen,
                standings,
                hiders,
                next_ranking: Instant::now(),
                pending_warnings: Vec::new(),
                bar: None,
            };
            let played = tournament.play(results, None, &mut observer, &cancel);
            if played.is_ok() && self.stay {
                observer.update_standings();
                observer.close(Phase::Done);
            }
            played
        })
    }
}

/// Passes a run's progress to the screen, or to a progress bar once the screen has closed.
struct WatchObserver<'a> {
    header: Arc<Header>,
    watch: &'a Watch,
    screen: Option<ScopedJoinHandle<'a, Result<()>>>,
    standings: RunningStandings,
    /// The header of the hiders' own run and its totals, if there are hiders.
    hiders: Option<(Header, RunningStandings)>,
    next_ranking: Instant,
    /// These warnings are printed when the screen has closed.
    pending_warnings: Vec<String>,
    bar: Option<Bar>,
}

impl WatchObserver<'_> {
    fn update_standings(&mut self) {
        let started = Instant::now();
        let ranking = LiveStandings::new(self.header.clone(), &self.standings);
        self.watch.status().ranking = ranking;
        self.next_ranking = Instant::now() + RANK_EVERY.max(PAUSE_PER_RANKING_TIME * started.elapsed());
    }

    /// The bar, once the user has closed the screen.
    fn bar_in_place_of_screen(&mut self) -> Option<&mut Bar> {
        if self.screen.as_ref().is_some_and(ScopedJoinHandle::is_finished) {
            self.close(Phase::Closing);
            self.bar = Some(Bar::new());
        }
        self.bar.as_mut()
    }

    /// Waits for the screen to close. A failure of the screen is only a warning, since the run is not harmed.
    fn close(&mut self, phase: Phase) {
        self.watch.status().phase = phase;
        if let Some(Ok(Err(error))) = self.screen.take().map(ScopedJoinHandle::join)
            && !matches!(error, Error::Interrupted)
        {
            self.pending_warnings.push(format!("--watch has stopped: {error}"));
        }
        self.pending_warnings.drain(..).for_each(console::warn);
    }
}

impl Observer for WatchObserver<'_> {
    fn played(&mut self, games: &[Record], progress: Progress) {
        if let Some(bar) = self.bar_in_place_of_screen() {
            return bar.played(games, progress);
        }
        self.watch.status().hiding = None;
        self.standings.add(&self.header, games);
        self.watch.status().progress = progress;
        if Instant::now() >= self.next_ranking {
            self.update_standings();
        }
    }

    fn placed(&mut self, hidings: &[Record], progress: Progress) {
        if let Some(bar) = self.bar_in_place_of_screen() {
            return bar.placed(hidings, progress);
        }
        if let Some((header, totals)) = &mut self.hiders {
            totals.add(header, hidings);
            let mut hiders = totals.ranked(header, &[]);
            hiders.sort_by_key(|hider| hider.id);
            self.watch.status().hiding = Some(Arc::new(HiderProgress { progress, hiders }));
        }
    }

    fn stage_ended(&mut self, header: &Header) {
        if self.bar.is_none() {
            self.header = Arc::new(header.clone());
            self.update_standings();
        }
    }

    fn warn(&mut self, warning: &str) {
        if let Some(bar) = &mut self.bar {
            return bar.warn(warning);
        }
        self.watch.status().warning = Some(warning.into());
        self.pending_warnings.push(warning.into());
    }

    fn featured_game(&self) -> Option<Arc<FeaturedGame>> {
        Some(self.watch.featured.clone())
    }
}

impl Drop for WatchObserver<'_> {
    fn drop(&mut self) {
        self.close(Phase::Closing);
    }
}
