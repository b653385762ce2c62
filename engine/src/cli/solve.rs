//! `ringside solve`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ringside_dots_strategies::solver::{Detail, Solver};

use super::flags::{self, AnswerFormat, ThreadsFlag};
use super::position::{NamedPosition, PositionFlags};
use crate::analysis::review::stop_after;
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::views::report::solution::SolutionReport;

/// Find the exact value of a Dots position, and of each of its lines
///
/// The value is the mover's squares less the opponent's, among those still open, under best play. Past --seconds, or
/// after Ctrl-C, it says what it has proved.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ringside solve --size 4 --lines \"0 1 12\"
  ringside solve ending.txt
  ringside solve spring.db 17 --move 31")]
pub(super) struct Solve {
    /// A drawing in text, a list of lines, a save of KSquares or Dabble, or a results file
    file: Option<PathBuf>,
    /// In a results file, the game's id
    id: Option<u64>,
    #[command(flatten)]
    position: PositionFlags,
    /// How long to search at most
    #[arg(long, value_name = "N", default_value = "60", value_parser = flags::seconds)]
    seconds: Duration,
    /// Stop once the position's value is known
    #[arg(long)]
    value_only: bool,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: AnswerFormat,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Solve {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let named = self.position.read(self.file.as_deref(), self.id)?;
        let NamedPosition { position, played } = named.ok_or_else(|| {
            Error::Input("name a position: a file, or --size 6 --lines \"45 41 47\" (\"\" for an empty board)".into())
        })?;
        let cancel = CancelToken::on_interrupt();
        let share = self.threads.share();
        let detail = if self.value_only { Detail::Value } else { Detail::EveryLine };
        let started = Instant::now();
        let mut solver = Solver::new(share.threads, share.bytes);
        let solution = solver.solve(&position.board(), detail, 0, &stop_after(self.seconds, &cancel));
        let report = SolutionReport { position, played, solution, nodes: solver.nodes(), time: started.elapsed() };
        match self.format {
            AnswerFormat::Text => report.write_text(out)?,
            AnswerFormat::Json => writeln!(out, "{}", report.json())?,
        }
        cancel.check()
    }
}
