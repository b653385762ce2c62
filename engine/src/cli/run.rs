//! `ringside run`.

use std::io::Write;
use std::path::PathBuf;

use super::flags::{KeepOutputFlag, MachineFlags, SeedFlag};
use super::report_flags::ReportFlags;
use super::watch::WatchFlags;
use super::{announcement, console};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::plan::Shard;
use crate::results::{Header, Results};
use crate::setup::reuse::Reuse;
use crate::setup::tournament::Tournament;
use crate::views::report::ReportFormat;

/// The default name of a results file starts with at most so many characters of the tournament's name.
const LONGEST_NAME: usize = 48;

/// Play a tournament and print the standings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside run configs/dots.toml --seed 2001 --out spring.db")]
pub(super) struct Run {
    /// The tournament's TOML file
    config: PathBuf,
    /// The results file, which must not exist yet [default: results/NAME-TIMESTAMP.db]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    /// Check the config and load every player, but play and store nothing
    #[arg(long)]
    dry_run: bool,
    /// Play only share I of N, to be joined by `merge`; every shard needs the same seed
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Copy from this results file the games that would be played just the same, and take its seed if none is set
    #[arg(long, value_name = "FILE")]
    reuse: Option<PathBuf>,
    /// Let the config's [sprt] go by plain points, and leave the luck of Battleship's boards in them
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    watch: WatchFlags,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    keep_output: KeepOutputFlag,
}

impl Run {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        self.watch.check(self.machine.options().show_output)?;
        let mut config = self.read_config()?;
        let earlier = self.reuse.as_ref().map(Results::open_to_salvage).transpose()?;
        if let Some(earlier) = &earlier {
            config.seed = config.seed.or(earlier.header.config.seed);
        }
        if self.shard.is_some() {
            check_shardable(&config)?;
        }
        if let Some(path) = &self.out {
            Results::check_vacant(path)?;
        }
        let tournament = Tournament::prepare(config, self.keep_output.options(&self.machine))?;
        let mut header = tournament.header.clone();
        header.manifest.shard = self.shard;
        if self.dry_run {
            return self.describe(&tournament, header, earlier.as_ref(), out);
        }
        let path = self.out.unwrap_or_else(|| default_path(&header));
        let mut results = Results::create(Some(&path), header)?;
        announcement::say(&results, &path);
        if let Some(earlier) = &earlier {
            reuse(earlier, &tournament, &results.header.clone(), |reuse| reuse.copy_to(&mut results))?;
            if let Some(warning) = results.header.manifest.processors_warning() {
                console::warn(warning);
            }
        }
        self.watch.play(&tournament, &mut results)?;
        self.report.write(&results, out)
    }

    /// Reads the config, applies the flags that change it, and refuses those that do not suit it.
    fn read_config(&self) -> Result<Config> {
        let mut config = Config::read(&self.config)?;
        config.seed = self.seed.get().or(config.seed);
        if self.plain {
            let Some(sprt) = &mut config.sprt else {
                let cause = "only a sequential test goes by adjusted points, and there is no [sprt]";
                return Err(Error::at("--plain", cause));
            };
            sprt.plain = Some(true);
        }
        if self.reuse.is_some() && config.schedule.format.has_stages() {
            let cause = format!("a {} does not know its games beforehand", config.schedule.format.name());
            return Err(Error::at("--reuse", cause + ", so none can be copied; leave it out"));
        }
        Ok(config)
    }

    /// Says what would be reused and played, for `--dry-run`.
    fn describe(
        &self,
        tournament: &Tournament,
        header: Header,
        earlier: Option<&Results>,
        out: &mut dyn Write,
    ) -> Result<()> {
        if let Some(earlier) = earlier {
            reuse(earlier, tournament, &header, |reuse| {
                reuse.games().try_fold(0, |count, game| game.map(|_| count + 1))
            })?;
        }
        tournament.warnings().iter().for_each(console::warn);
        let results = Results::create(None, header)?;
        match self.report.format {
            ReportFormat::Text => Ok(writeln!(out, "{}", announcement::lines(&results).join("\n  "))?),
            _ => self.report.write(&results, out),
        }
    }
}

/// Matches an earlier run with this one, lets `copy` copy or count the games, and says how many there were.
fn reuse(
    earlier: &Results,
    tournament: &Tournament,
    header: &Header,
    copy: impl FnOnce(&Reuse) -> Result<u64>,
) -> Result<()> {
    let file = &earlier.header.config.origin;
    match Reuse::plan(earlier, header, &*tournament.dealer) {
        Ok(reuse) => {
            let games = copy(&reuse)?;
            console::say(reuse.summary(games));
            if games > 0 && header.manifest.keeps_output {
                console::warn_of_missing_output(earlier);
            }
        }
        Err(obstacle) => console::warn(format_args!("no game of {file} can be reused: {obstacle}")),
    }
    let both_have_files = earlier.header.manifest.deals.is_some() && header.manifest.deals.is_some();
    if both_have_files && earlier.header.manifest.shuffle != header.manifest.shuffle {
        console::warn(format_args!(
            "{file} has its deals in another order, and a game is reused only if its round has the same deal"
        ));
    }
    console::warn_of_damage(earlier);
    Ok(())
}

fn check_shardable(config: &Config) -> Result<()> {
    if let Some(sprt) = &config.sprt {
        return Err(Error::at(
            &sprt.place,
            "[sprt] reads every game in order, so it cannot be split; drop it or --shard",
        ));
    }
    if config.schedule.format.has_stages() {
        let cause = format!("a {} pairs each stage from all the results so far", config.schedule.format.name());
        return Err(Error::at("--shard", cause + ", so it cannot be split; leave it out, or play a round robin"));
    }
    if config.seed.is_none() {
        return Err(Error::at(
            &config.origin,
            "every shard must have the same seed; set `seed`, or give each the same --seed",
        ));
    }
    Ok(())
}

fn default_path(header: &Header) -> PathBuf {
    let safe = |character: char| if character.is_alphanumeric() || character == '_' { character } else { '-' };
    let name: String = header.config.name.chars().take(LONGEST_NAME).map(safe).collect();
    let shard = header.manifest.shard.map(|shard| format!("-{shard}").replace('/', "of")).unwrap_or_default();
    let stamp = header.manifest.started.replace(['-', ':'], "") + &shard;
    let wanted = PathBuf::from(format!("results/{name}-{stamp}.db"));
    Results::first_vacant(&wanted, |attempt| format!("{name}-{stamp}-{}.db", attempt + 1))
}
