//! `ringside check`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;

use super::flags::{RevealFlag, SeedFlag};
use crate::config::Isolation;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::tools::check::{CheckTarget, Checker, FailingGames, Grade, LOAD, Verdict};
use crate::words::{counted, printable, shell_path, shell_word};

const DEFAULT_SECONDS: u32 = 20;

/// Find out what a tournament would make of a plugin
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ringside check bots/libmine.so\n  ringside check mine.toml --player mine")]
pub(super) struct Check {
    /// The PATH[:STRATEGY] of a library, source file or folder, or a built-in NAME, then any ,param=value. Or a .toml
    /// config, for a player that has `data`, a `command` or limits of its own
    plugin: String,
    /// Check just this player or strategy [default: all, but a config's bundled players]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Make just this check, named as in the output
    #[arg(long, value_name = "CHECK")]
    only: Option<String>,
    /// About how long to let a slow strategy play; its starts do not count
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SECONDS, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// How the plugin is confined [default: the config's, or sandbox; a script is tried both ways]
    #[arg(long, value_enum)]
    isolation: Option<Isolation>,
    /// Pass on what the plugin prints, to standard error
    #[arg(long)]
    show_output: bool,
    #[command(flatten)]
    reveal: RevealFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Check {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let seed = self.seed.get_or_draw()?;
        let budget = Duration::from_secs(self.seconds.into());
        let checker = Checker { seed, budget, only: self.only.as_deref(), show_output: self.show_output };
        let mut printer = VerdictPrinter { command: &self, seed, out, failures: 0, folder: None };
        match self.targets()? {
            Err(verdict) => {
                writeln!(printer.out, "{}", printable(&self.plugin))?;
                printer.print(None, LOAD, verdict)?;
            }
            Ok(targets) => {
                let targets = targets.into_iter().map(|target| target.with_reveal(self.reveal.get()));
                let targets = targets.collect::<Result<Vec<_>>>()?;
                targets.iter().try_for_each(|target| checker.validate_only(target))?;
                for (index, target) in targets.iter().enumerate() {
                    let gap = if index == 0 { "" } else { "\n" };
                    writeln!(printer.out, "{gap}{}, for {}", printable(&target.name()), target.game_title())?;
                    let needs_player_flag = targets.len() > 1 || self.player.is_some();
                    let name = needs_player_flag.then(|| target.name());
                    checker.check(target, &mut |check, verdict| printer.print(name.as_deref(), check, verdict))?;
                }
            }
        }
        match printer.failures {
            0 => Ok(()),
            failures => Err(Error::Failed(format!("{} failed", counted(failures, "check")))),
        }
    }

    /// The players to check, or the verdict on a plugin that does not even load.
    fn targets(&self) -> Result<Result<Vec<CheckTarget>, Verdict>> {
        let path = Path::new(&self.plugin);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return CheckTarget::in_config(path, self.player.as_deref(), self.isolation).map(Ok);
        }
        CheckTarget::in_library(&self.plugin, self.player.as_deref(), self.isolation)
    }
}

/// Makes a temporary folder that outlives this process.
fn new_lasting_folder() -> Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("ringside-check-").tempdir();
    let failed = |error| Error::Failed(format!("cannot keep the games: {error}; set TMPDIR to a folder with room"));
    Ok(folder.map_err(failed)?.keep())
}

/// Prints the verdicts, and counts the failures among them.
struct VerdictPrinter<'a> {
    command: &'a Check,
    seed: Seed,
    out: &'a mut dyn Write,
    failures: u64,
    /// The games that show each failure are stored in this folder, which is made when it is first needed.
    folder: Option<PathBuf>,
}

impl VerdictPrinter<'_> {
    fn print(&mut self, player: Option<&str>, check: &str, verdict: Verdict) -> Result<()> {
        let mut lines: Vec<_> = verdict.finding.lines().map(String::from).collect();
        if verdict.grade == Grade::Fail {
            self.failures += 1;
            lines.push(format!("again: {}", self.check_command(player, check)));
            if let Some(failing_games) = &verdict.failing_games {
                lines.push(format!("debug: {}", self.debug_command(check, failing_games)?));
            }
        }
        let grade = match verdict.grade {
            Grade::Pass => "ok",
            Grade::Warn => "warn",
            Grade::Fail => "FAIL",
            Grade::Skip => "skip",
        };
        let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
        writeln!(self.out, "  {grade:<4}  {check:<10}  {}", lines.join(&format!("\n{:20}", "")))?;
        Ok(self.out.flush()?)
    }

    fn check_command(&self, player: Option<&str>, check: &str) -> String {
        let Check { plugin, seconds, isolation, reveal, .. } = self.command;
        let flags = [
            player.map(|player| format!(" --player={}", shell_word(player))),
            isolation.map(|isolation| format!(" --isolation {}", isolation.name())),
            reveal.get().map(|reveal| format!(" --reveal {reveal}")),
            (*seconds != DEFAULT_SECONDS).then(|| format!(" --seconds {seconds}")),
        ];
        let flags: String = flags.into_iter().flatten().collect();
        format!("ringside check {}{flags} --only {check} --seed {}", shell_word(plugin), self.seed.0)
    }

    /// Stores the failing games, and returns the command that feeds them to the plugin.
    fn debug_command(&mut self, check: &str, FailingGames { played, game, earlier }: &FailingGames) -> Result<String> {
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => new_lasting_folder()?,
        };
        let path = self.folder.insert(folder).join(format!("{}-{check}.db", self.failures));
        played.store(&path)?;
        let earlier = earlier.and_then(|order| order.to_possible_value());
        let earlier = earlier.map(|order| format!(" --earlier {}", order.get_name())).unwrap_or_default();
        let path = shell_path(&path);
        let player = shell_word(played.player_name());
        Ok(format!("ringside debug {path} {} --player={player}{earlier}", game.0))
    }
}
