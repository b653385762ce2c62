//! `ringside debug`.

use std::io::Write;
use std::path::PathBuf;

use super::console;
use super::debug_move::WantedMove;
use crate::config::{Located, PlayerConfig, Program};
use crate::error::{Error, Result};
use crate::games::Seat;
use crate::plan::{GameId, PlayerId};
use crate::results::{Header, Record, Results};
use crate::setup::roster;
use crate::tools::debug::{DebugPlayer, DebugTarget};
use crate::tools::rerun::{Order, Script};
use crate::views;
use crate::words::{quoted_list, suggestion};

/// `--earlier` reaches back over this many ids.
const EARLIER_GAMES: u64 = 1000;

/// Feed a stored game to a plugin in this process, unconfined and with no clock, for gdb and sanitizers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gdb -ex run --args ringside debug spring.db 17 --player mine")]
pub(super) struct Debug {
    /// The results file
    file: PathBuf,
    /// The game's id, as `ringside games` shows it
    id: u64,
    /// Whose seat to take [default: the only player's, or that of the one who made --move or forfeited]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Take the id as a board's number, and feed that board to its hider
    #[arg(long)]
    hider: bool,
    /// Load this in place of what played: a built-in NAME or a PATH[:STRATEGY], then any ,param=value
    #[arg(long, value_name = "PLAYER")]
    plugin: Option<PathBuf>,
    /// Go on to this move, counted from 1 as in `replay`, even if the player differs earlier, and say what it plays there
    #[arg(long = "move", value_name = "N", conflicts_with = "earlier")]
    at_move: Option<usize>,
    /// Also feed the player's earlier games, for a flaw that needs more than one
    #[arg(long, value_enum, value_name = "ORDER")]
    earlier: Option<Order>,
}

impl Debug {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let results = Results::open(&self.file)?;
        let results = if self.hider { results.wanted_hiding_run()? } else { results };
        let header = &results.header;
        let game = match self.at_move {
            Some(_) => results.wanted_game_to_follow(self.id)?,
            None => results.wanted_game(self.id)?,
        };
        let wanted_move = self.at_move.map(|number| WantedMove::of(&results, &game, number)).transpose()?;
        let id = self.player(header, &game, wanted_move.as_ref().map(|wanted| wanted.seat))?;
        let player = DebugPlayer::new(&header.config.players[id.index()], self.replacement()?);
        let scripts = self.scripts(&results, id)?;

        let target = DebugTarget::find(&header.config, player)?;
        let stored_build = &header.manifest.builds[id.index()].plugin;
        if self.plugin.is_none() && target.plugin().fingerprint()?.sha256 != stored_build.sha256 {
            console::say(format_args!("note: the plugin ({}) has been rebuilt since the run", stored_build.file));
        }
        if let Some(fault) = game.fault.as_ref().filter(|fault| header.plan.player(&game.spec, fault.seat) == id) {
            console::say(format_args!("In the run it forfeited ({}) {}", fault.kind.name(), fault.detail));
        }
        let order = self.earlier.unwrap_or(Order::Forward);
        target.open(&header.config, order, |mut rerunner| match (&wanted_move, &scripts[..]) {
            (Some(wanted), [script]) => wanted.ask(&header.config, script, &mut rerunner, out),
            _ => views::rerun::write(header, &scripts, &rerunner.feed(&scripts, order, None)?, out),
        })
    }

    /// The player that `--plugin` names. The name of a file is always that file, whatever else it could mean.
    fn replacement(&self) -> Result<Option<PlayerConfig>> {
        let Some(plugin) = &self.plugin else { return Ok(None) };
        let player = match plugin.to_str() {
            Some(argument) if !plugin.exists() => roster::player_of_argument(argument)?,
            _ => PlayerConfig::new(Located::new(Program::of_file(plugin)?, "--plugin")),
        };
        Ok(Some(player))
    }

    /// The player's part in the game, preceded by its part in the earlier games if `--earlier` asks for them.
    fn scripts(&self, results: &Results, player: PlayerId) -> Result<Vec<Script>> {
        let earlier_games = if self.earlier.is_some() { EARLIER_GAMES } else { 0 };
        let first = GameId(self.id.saturating_sub(earlier_games));
        let mut scripts = Vec::new();
        for record in results.games_from(first) {
            let record = record?;
            if record.spec.id.0 > self.id {
                break;
            }
            scripts.extend(Script::of(&results.header, &record, player)?);
        }
        Ok(scripts)
    }

    /// The player whose seat to take. Without `--player` it is the `mover`, or else the one that forfeited, or else the
    /// only one.
    fn player(&self, header: &Header, game: &Record, mover: Option<Seat>) -> Result<PlayerId> {
        let seated: Vec<_> = header.plan.seating(&game.spec).map(|(_, player)| player).collect();
        let names: Vec<_> = seated.iter().map(|&player| header.name(player)).collect();
        let refused = |cause: String| Error::at(self.file.display(), cause);
        if let Some(name) = &self.player {
            let unknown = || format!("game {} has no player named {name:?}; {}", self.id, suggestion(name, &names));
            let seat = names.iter().position(|seated| seated == name).ok_or_else(|| refused(unknown()))?;
            return Ok(seated[seat]);
        }
        let forfeiter = game.fault.as_ref().map(|fault| fault.seat);
        match (mover.or(forfeiter), &seated[..]) {
            (Some(seat), _) => Ok(seated[seat.index()]),
            (None, &[only]) => Ok(only),
            (None, _) => {
                let choices = quoted_list(&names, "or");
                Err(refused(format!("say whose seat to take in game {}: --player {choices}", self.id)))
            }
        }
    }
}
