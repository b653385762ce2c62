//! `ringside replay`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::flags::{self, ThreadsFlag};
use crate::error::{Error, Result};
use crate::results::Results;
use crate::views::screen::Terminal;
use crate::views::screen::replay::{self, SPEEDS};

const TIME_TO_ANALYSE: Duration = Duration::from_secs(10);

/// Watch a stored game, move by move
///
/// On a terminal you can step, play, pause and go back. Anywhere else, each frame is printed as plain text.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside replay spring.db 17")]
pub(super) struct Replay {
    /// The results file
    file: PathBuf,
    /// The game's id, as `ringside games` gives it
    id: u64,
    /// Start paused after so many moves; as plain text, print only that frame
    #[arg(long = "move", value_name = "N")]
    at_move: Option<usize>,
    /// Start at the end; as plain text, print only the last frame
    #[arg(long, conflicts_with = "at_move")]
    end: bool,
    /// Moves a second
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=i64::from(*SPEEDS.end())))]
    speed: u32,
    /// How long to look for blunders, while the replay goes on; 0 for not at all [default: 10, but 0 as plain text]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    analyse: Option<Duration>,
}

impl Replay {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let results = Results::open(&self.file)?;
        let record = results.wanted_game_to_follow(self.id)?;
        let mut replay = replay::Replay::of(&results, &record)?;
        let rules = results.header.config.rules.clone();
        drop(results);
        let last = replay.playback.last_frame();
        let moves = last - usize::from(record.fault.is_some());
        if let Some(past) = self.at_move.filter(|&wanted| wanted > moves) {
            let cause = format!("game {} ends after move {moves}; for its last frame, use --end", self.id);
            return Err(Error::at(format_args!("--move {past}"), cause));
        }
        let wanted_frame = self.at_move.or(self.end.then_some(last));
        let terminal = Terminal::of_stdout();
        let usual_time = if terminal.is_some() { TIME_TO_ANALYSE } else { Duration::ZERO };
        let time = self.analyse.unwrap_or(usual_time);
        if !time.is_zero() {
            replay.start_analysis(rules.judge(ThreadsFlag::default().share()), time);
        }
        let Some(terminal) = terminal else {
            let frames = wanted_frame.map_or(0..=last, |frame| frame..=frame);
            return replay.print(frames, out);
        };
        replay.playback.seek(wanted_frame.unwrap_or(0));
        let starts_playing = wanted_frame.is_none();
        replay.show(terminal, self.speed, starts_playing)
    }
}
