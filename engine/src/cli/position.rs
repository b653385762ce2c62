//! The ways to name a Dots position on the command line.

use std::path::Path;

use ringside_sdk::dots::Grid;

use crate::error::{Error, Result};
use crate::games::dots;
use crate::games::dots::notation::{self, DrawnLines};
use crate::results::{Results, is_results_file};
use crate::words::shell_path;

#[derive(clap::Args)]
pub(super) struct PositionFlags {
    /// The board's size in dots, like 6 or 4x7
    #[arg(long, value_parser = notation::parse_size)]
    pub size: Option<Grid>,
    /// The lines that are drawn, like "45 41 47"
    #[arg(long, value_name = "N ...")]
    lines: Option<String>,
    /// With a stored game: the position in which this move was chosen, counted from 1 as in `replay`
    #[arg(long = "move", value_name = "N", conflicts_with = "lines")]
    at_move: Option<usize>,
}

/// A position, and if it comes from a stored game, the line that was drawn there.
pub(super) struct NamedPosition {
    pub position: DrawnLines,
    pub played: Option<u32>,
}

impl PositionFlags {
    /// The position that the flags name together with a file and a game's id, if they name one.
    pub fn read(&self, file: Option<&Path>, id: Option<u64>) -> Result<Option<NamedPosition>> {
        let names_stored_move = id.is_some() || self.at_move.is_some();
        let position = match (file, &self.lines) {
            (Some(_), Some(_)) => return Err(Error::at("--lines", "a file gives the position too; keep one of them")),
            (Some(file), None) if names_stored_move || is_results_file(file) => {
                return self.of_stored_game(file, id).map(Some);
            }
            (Some(file), None) => DrawnLines::read(file, self.size)?,
            (None, Some(lines)) => {
                let wrong = |cause| Error::at("--lines", cause);
                let grid = self.size.ok_or_else(|| wrong("give the board's size too, like --size 6".into()))?;
                let numbers = notation::line_numbers(lines).map_err(wrong)?;
                DrawnLines::new(grid, numbers).map_err(wrong)?
            }
            (None, None) if self.at_move.is_some() => {
                return Err(Error::at("--move", "name a results file and a game too"));
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(NamedPosition { position, played: None }))
    }

    fn of_stored_game(&self, file: &Path, id: Option<u64>) -> Result<NamedPosition> {
        let results = Results::open(file)?;
        let config = &results.header.config;
        if config.game.name != dots::GAME.name {
            let cause =
                format!("its games are of {}, not Dots; `ringside analyse` judges their moves", config.game.title);
            return Err(Error::at(file.display(), cause));
        }
        let Some((id, number)) = id.zip(self.at_move) else {
            let cure = format!("`ringside analyse {} --player NAME` lists some worth a look", shell_path(file));
            return Err(Error::at(file.display(), format_args!("give a game's id and --move N; {cure}")));
        };
        let record = results.wanted_game(id)?;
        let (deal, moves) = results.unpack(&record)?;
        let before = moves_before(number, moves.len(), record.fault.is_some())?;
        let size = &config.rules.sizes()[record.spec.size];
        let damaged = || results.damaged(format_args!("the moves of game {id}"));
        let grid = Grid::new(size.rows, size.cols).ok_or_else(damaged)?;
        if self.size.is_some_and(|size| size != grid) {
            return Err(Error::at("--size", format_args!("game {id} has {} dots; leave the flag out", size.label())));
        }
        let position = DrawnLines::new(grid, [&deal, &moves[..before]].concat());
        let position = position.map_err(|cause| Error::at(format_args!("--move {number}"), cause))?;
        Ok(NamedPosition { position, played: moves.get(before).copied() })
    }
}

/// How many moves come before the one that `--move` names. The move that forfeited a game may be named too.
pub(super) fn moves_before(number: usize, moves: usize, is_forfeited: bool) -> Result<usize> {
    let last = moves + usize::from(is_forfeited);
    let outside = || Error::at(format_args!("--move {number}"), format_args!("this game's moves are 1 to {last}"));
    number.checked_sub(1).filter(|&before| before < last).ok_or_else(outside)
}
