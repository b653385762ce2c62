//! `ringside analyse`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::value_parser;
use itertools::Itertools;
use ringside_sdk::dots::Grid;

use super::flags::{self, AnswerFormat, ThreadsFlag};
use super::{console, new_file};
use crate::analysis::review::{GameReview, PlayerReview, WorstMove};
use crate::error::{Error, Result};
use crate::games::dots;
use crate::games::dots::notation::{DrawnLines, Suite, SuiteRow};
use crate::os::CancelToken;
use crate::results::{Header, Results};
use crate::views::report::{game_review, player_review};
use crate::words::{counted, printable, shell_path};

const TIME_FOR_A_GAME: Duration = Duration::from_secs(3);
const TIME_FOR_A_PLAYER: Duration = Duration::from_secs(10);

/// Find the moves that threw something away, in one game or in all of a player's
///
/// Dots is solved exactly, from the end backwards for as far as the time reaches. A hunter's shots are held against
/// the likeliest cell.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ringside analyse spring.db 17
  ringside analyse spring.db --player mine --suite blunders.txt")]
pub(super) struct Analyse {
    /// The results file
    file: PathBuf,
    /// One game's id, as `ringside games` gives it
    #[arg(conflicts_with_all = ["player", "suite"])]
    id: Option<u64>,
    /// Sum up all games of this player
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    player: Option<String>,
    /// Write its worst Dots positions to this file, which must not exist yet, for `ringside suite`
    #[arg(long, value_name = "OUT")]
    suite: Option<PathBuf>,
    /// How many of the worst positions to keep
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u16).range(1..=10_000))]
    positions: u16,
    /// List every move of the game, and not only its blunders
    #[arg(long, conflicts_with = "player")]
    all: bool,
    /// How long to search in all [default: 3 for a game, 10 for a player]
    #[arg(long, value_name = "N", value_parser = flags::seconds)]
    seconds: Option<Duration>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: AnswerFormat,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Analyse {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let results = Results::open(&self.file)?;
        let cancel = CancelToken::on_interrupt();
        match (self.id, &self.player) {
            (Some(id), _) => self.game(&results, id, &cancel, out)?,
            (None, Some(name)) => self.player(&results, name, &cancel, out)?,
            (None, None) => {
                return Err(Error::at(self.file.display(), "give a game's id, or --player NAME for all its games"));
            }
        }
        cancel.check()
    }

    fn game(&self, results: &Results, id: u64, cancel: &CancelToken, out: &mut dyn Write) -> Result<()> {
        let header = &results.header;
        let record = results.wanted_game_to_follow(id)?;
        let mut judge = header.config.rules.judge(self.threads.share());
        let time = self.seconds.unwrap_or(TIME_FOR_A_GAME);
        let review = GameReview::within(results, &record, &mut *judge, time, cancel)?;
        match self.format {
            AnswerFormat::Text => game_review::write_text(header, &record, &review, self.all, out)?,
            AnswerFormat::Json => writeln!(out, "{}", game_review::json(header, &record, &review))?,
        }
        Ok(())
    }

    fn player(&self, results: &Results, name: &str, cancel: &CancelToken, out: &mut dyn Write) -> Result<()> {
        let header = &results.header;
        let player = header.find_player(name).map_err(|cause| Error::at(self.file.display(), cause))?;
        if let Some(path) = &self.suite {
            check_suite_can_be_written(header, path)?;
        }
        let time = self.seconds.unwrap_or(TIME_FOR_A_PLAYER);
        let review = PlayerReview::of(results, player, self.positions.into(), self.threads.share(), time, cancel)?;
        // The suite comes first, since a reader that closes the pipe ends the command.
        let suite_note = match &self.suite {
            Some(path) if !cancel.is_cancelled() => Some(write_suite(header, &review.worst, path)?),
            _ => None,
        };
        match self.format {
            AnswerFormat::Text => player_review::write_text(header, &review, out)?,
            AnswerFormat::Json => writeln!(out, "{}", player_review::json(header, &review))?,
        }
        out.flush()?;
        if let Some(note) = suite_note {
            console::say(note);
        }
        Ok(())
    }
}

fn check_suite_can_be_written(header: &Header, path: &Path) -> Result<()> {
    if header.config.game.name != dots::GAME.name {
        return Err(Error::at("--suite", "a suite holds Dots positions; leave the flag out"));
    }
    new_file::check(path, "--suite")
}

/// Writes the positions of the worst moves as a suite, and returns what to tell the user.
fn write_suite(header: &Header, worst: &[WorstMove], path: &Path) -> Result<String> {
    if worst.is_empty() {
        return Ok("No blunder was found, so no suite is written.".into());
    }
    let in_order = worst.iter().sorted_by_key(|worst| (worst.size, worst.blunder.kind.key));
    let rows: Vec<_> = in_order.filter_map(|worst| suite_row(header, worst)).collect();
    let mut text = Vec::new();
    Suite::write(&rows, &mut text)?;
    let refused = |error| Error::at(path.display(), format_args!("cannot write it: {error}; choose another --suite"));
    new_file::write(path, refused, |file| file.write_all(&text).and_then(|()| file.flush()).map_err(refused))?;
    let command = format!("ringside suite {} --player PLAYER", shell_path(path));
    Ok(format!("Wrote {}. To try a build on them: {}", counted(rows.len() as u64, "position"), printable(&command)))
}

fn suite_row(header: &Header, worst: &WorstMove) -> Option<SuiteRow> {
    let size = &header.config.rules.sizes()[worst.size];
    let grid = Grid::new(size.rows, size.cols)?;
    let position = DrawnLines::new(grid, worst.before.clone()).ok()?;
    // A square that changes hands moves the value by two.
    let lost = counted(worst.loss as u64 / 2, "square");
    let comment = format!("Game {}, move {}: line {} threw away {lost}.", worst.id.0, worst.index + 1, worst.played);
    Some(SuiteRow { line: 0, group: worst.blunder.kind.words.into(), position, best: worst.best.clone(), comment })
}
