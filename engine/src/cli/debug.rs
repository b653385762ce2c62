//! `ringside debug`.

use std::io::Write;
use std::path::PathBuf;

use super::console;
use crate::config::Program;
use crate::error::{Error, Result};
use crate::plan::{GameId, PlayerId};
use crate::results::{Header, Record, Results};
use crate::tools::debug::DebugTarget;
use crate::tools::rerun::{Order, Rerun, Script, turn_text};
use crate::words::{counted, printable, quoted_list, suggestion};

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
    /// Whose seat to take [default: the only player's, or that of the one who forfeited]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Load this library, source file or folder in place of the one that played
    #[arg(long, value_name = "PATH")]
    plugin: Option<PathBuf>,
    /// Also feed the player's earlier games, for a flaw that needs more than one
    #[arg(long, value_enum, value_name = "ORDER")]
    earlier: Option<Order>,
}

impl Debug {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let results = Results::open(&self.file)?;
        let header = &results.header;
        let game = self.game(&results)?;
        let id = self.player(header, &game)?;
        let mut player = header.config.players[id.index()].clone();
        if let Some(path) = &self.plugin {
            player.program.value = Program::of_file(path)?;
        }
        let scripts = self.scripts(&results, id)?;

        let target = DebugTarget::find(&header.config, player)?;
        let stored_build = &header.manifest.builds[id.index()].plugin;
        if self.plugin.is_none() && target.plugin().fingerprint()?.sha256 != stored_build.sha256 {
            console::say(format_args!("note: the plugin ({}) has been rebuilt since the run", stored_build.file));
        }
        if let Some(fault) = game.fault.as_ref().filter(|fault| header.plan.player(&game.spec, fault.seat) == id) {
            console::say(format_args!("In the run it forfeited ({}) {}", fault.kind.name(), fault.detail));
        }
        let rerun = target.rerun(&header.config, &scripts, self.earlier.unwrap_or(Order::Forward))?;
        report(header, &scripts, &rerun, out)
    }

    /// The player's part in the game, preceded by its part in the earlier games if `--earlier` asks for them.
    fn scripts(&self, results: &Results, player: PlayerId) -> Result<Vec<Script>> {
        let first = GameId(self.id.saturating_sub(self.earlier.map_or(0, |_| EARLIER_GAMES)));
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

    fn game(&self, results: &Results) -> Result<Record> {
        let game = results.games_from(GameId(self.id)).next().transpose()?;
        game.filter(|game| game.spec.id.0 == self.id).ok_or_else(|| {
            Error::at(self.file.display(), format_args!("it has no game {}; `ringside games` lists the ids", self.id))
        })
    }

    fn player(&self, header: &Header, game: &Record) -> Result<PlayerId> {
        let seated: Vec<_> = header.plan.seating(&game.spec).map(|(_, player)| player).collect();
        let names: Vec<_> = seated.iter().map(|&player| header.name(player)).collect();
        let found = match (&self.player, &game.fault, &seated[..]) {
            (Some(name), ..) => names
                .iter()
                .position(|seated| seated == name)
                .ok_or_else(|| format!("game {} has no player named {name:?}; {}", self.id, suggestion(name, &names))),
            (None, Some(fault), _) => Ok(fault.seat.index()),
            (None, None, [_]) => Ok(0),
            _ => Err(format!("say whose seat to take in game {}: --player {}", self.id, quoted_list(&names, "or"))),
        };
        found.map(|seat| seated[seat]).map_err(|cause| Error::at(self.file.display(), cause))
    }
}

/// Prints what happened. It fails if a move differs from the stored one, or if the plugin has a fault.
fn report(header: &Header, scripts: &[Script], rerun: &Rerun, out: &mut dyn Write) -> Result<()> {
    let mut lines = Vec::new();
    let mut mended = None;
    for game in &rerun.games {
        let script = &scripts[game.script];
        let answers = &game.turns;
        let Some(last) = answers.last() else { continue };
        let played = format!("game {}, in its turn {}: it plays {}", script.spec.id.0, answers.len(), turn_text(last));
        match (&script.turns[answers.len() - 1].moves, script.foul(&*header.config.rules, answers)) {
            (Some(stored), foul) if stored != last => {
                lines.push(format!("{played}, and the stored game has {}", turn_text(stored)));
                lines.extend(foul.map(|foul| format!("That is {}: {}", foul.kind.name(), foul.detail)));
            }
            (_, Some(foul)) => lines.push(format!("{played}, and forfeits ({}): {}", foul.kind.name(), foul.detail)),
            (None, None) => mended = Some(format!("{played}, which is legal; the stored game was forfeited here")),
            (Some(_), None) => {}
        }
        if !lines.is_empty() {
            break;
        }
    }
    if let Some(failure) = &rerun.failure {
        lines.extend(failure.to_string().lines().map(String::from));
    }
    let failed = !lines.is_empty();
    if !failed {
        let turns = counted(rerun.turns() - u64::from(mended.is_some()), "turn");
        lines.push(format!("No move differs in {turns} of {}.", counted(scripts.len() as u64, "game")));
        lines.extend(mended);
    }
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    if failed { Err(Error::Failed("the plugin did not play the stored game through".into())) } else { Ok(()) }
}
