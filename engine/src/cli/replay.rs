//! `ringside replay`.

use std::io::Write;
use std::path::PathBuf;

use clap::value_parser;

use crate::error::{Error, Result};
use crate::plan::GameId;
use crate::results::{Record, Results};
use crate::views::screen::Terminal;
use crate::views::screen::replay::{self, SPEEDS};
use crate::words::shell_word;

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
}

impl Replay {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let results = Results::open(&self.file)?;
        let record = self.find(&results)?;
        let mut replay = replay::Replay::of(&results, &record)?;
        drop(results);
        let last = replay.playback.last_frame();
        let moves = last - usize::from(record.fault.is_some());
        if let Some(past) = self.at_move.filter(|&wanted| wanted > moves) {
            let cause = format!("game {} ends after move {moves}; for its last frame, use --end", self.id);
            return Err(Error::at(format_args!("--move {past}"), cause));
        }
        let only = self.at_move.or(self.end.then_some(last));
        let Some(terminal) = Terminal::of_stdout() else {
            return replay.print(only.map_or(0..=last, |frame| frame..=frame), out);
        };
        replay.playback.seek(only.unwrap_or(0));
        replay.show(terminal, self.speed, only.is_none())
    }

    fn find(&self, results: &Results) -> Result<Record> {
        let first = results.games_from(GameId(self.id)).next().transpose()?;
        first.filter(|record| record.spec.id.0 == self.id).ok_or_else(|| {
            let file = self.file.display();
            let games = results.header.plan.games();
            let cause = if self.id < games {
                format!(
                    "game {} is not stored here; `ringside games {}` lists those that are",
                    self.id,
                    shell_word(&file)
                )
            } else {
                format!("there is no game {}; this tournament's games are 0 to {}", self.id, games.saturating_sub(1))
            };
            Error::at(file, cause)
        })
    }
}
