//! `ringside hunt`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::{self, IsolationFlag, KeepOutputFlag, MachineFlags, SeaFlags, SeedFlag};
use super::{boards, console, progress};
use crate::analysis::Standing;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::battleship;
use crate::input::paths;
use crate::results::Results;
use crate::setup::roster;
use crate::setup::tournament::Tournament;
use crate::views::report::caveats::too_lucky_text;
use crate::words::{counted, thousands};

/// Play one hunter on a boards file, and print the Battleship contest's total
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside hunt boards.txt --hunter hunt-target")]
pub(super) struct Hunt {
    /// The boards file
    #[arg(default_value = "boards.txt")]
    boards: PathBuf,
    /// A built-in NAME, or the PATH[:STRATEGY] of a library, source file or folder, then any ,param=value
    #[arg(long, value_name = "PLAYER", default_value = "champion")]
    hunter: String,
    /// Other boards from the same source, given to the hunter as its `data`; the champion learns their habits
    #[arg(long, value_name = "FILE")]
    practice: Option<PathBuf>,
    /// Keep the games in this results file, which must not exist yet
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    isolation: IsolationFlag,
    #[command(flatten)]
    sea: SeaFlags,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    keep_output: KeepOutputFlag,
}

impl Hunt {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let settings = self.sea.settings(paths::to_text(&self.boards))?;
        let mut config = Config::from_flags("hunt", &battleship::GAME, settings)?;
        let mut hunter = roster::player_of_argument(&self.hunter)?;
        if let Some(practice) = &self.practice {
            boards::check(practice, &self.sea)?;
            hunter.data = Some(flags::data_file(practice, "--practice")?);
        }
        config.players.push(hunter);
        config.seed = self.seed.get();
        config.isolate(self.isolation.get());
        self.keep_output.check_stored(self.out.as_deref())?;
        if let Some(path) = &self.out {
            Results::check_vacant(path)?;
        }
        let tournament = Tournament::prepare(config, self.keep_output.options(&self.machine))?;
        let mut results = Results::create(self.out.as_deref(), tournament.header.clone())?;
        progress::play(&tournament, &mut results, None)?;

        for hunter in results.standings()? {
            report_faults(&hunter)?;
            if let Some(odds) = hunter.too_lucky {
                console::warn(too_lucky_text(&results.header, hunter.id, odds));
            }
            writeln!(out, "Total Shots to sink all ships = {}", thousands(hunter.total.score))?;
        }
        Ok(())
    }
}

/// Warns of the boards that the hunter forfeited, or fails if they disqualified it.
fn report_faults(hunter: &Standing) -> Result<()> {
    let Some(game) = &hunter.first_fault else { return Ok(()) };
    let Some(fault) = &game.fault else { return Ok(()) };
    let name = hunter.player();
    let boards = counted(hunter.faults(), "board");
    let first = format!("The first fault ({}) was on board {}, {}", fault.kind.name(), game.spec.round, fault.detail);
    if hunter.is_disqualified() {
        let cause = format!("{name:?} is disqualified after forfeiting {boards}, and gets no total.\n{first}");
        return Err(Error::Failed(cause));
    }
    let shots = counted(game.scores[0].into(), "shot");
    console::warn(format_args!("{name:?} forfeited {boards}, and each counts as {shots}.\n{first}"));
    Ok(())
}
