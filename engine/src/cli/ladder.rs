//! `ringside ladder`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::flags::{KeepOutputFlag, MachineFlags, SeedFlag};
use super::report_flags::ReportFlags;
use super::watch::WatchFlags;
use super::{announcement, console};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ladder::export;
use crate::results::Results;
use crate::results::ladder::LadderStore;
use crate::views::versions;
use crate::words::{counted, suggestion, thousands};

/// Manage the ladder of `ringside serve`, whether or not it is running
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  ringside ladder final ladder --out final.db")]
pub(super) enum Ladder {
    /// List the entrants, or one entrant's versions with their files, logs and checks
    #[command(after_help = "Example:\n  ringside ladder list ladder ada")]
    List {
        /// The ladder's state folder
        folder: PathBuf,
        /// The entrant [default: a line for each]
        name: Option<String>,
    },
    /// Build and check an entrant's rejected version again, as after installing its language
    #[command(after_help = "Example:\n  ringside ladder recheck ladder ada")]
    Recheck(Entrant),
    /// Make an entrant's token useless; its version goes on playing
    #[command(after_help = "Example:\n  ringside ladder revoke ladder ada")]
    Revoke(Entrant),
    /// Take an entrant out of the field and revoke its token; its files are kept
    #[command(after_help = "Example:\n  ringside ladder remove ladder ada")]
    Remove(Entrant),
    /// Copy the games behind the standings into a results file
    #[command(after_help = "Example:\n  ringside ladder snapshot ladder --out week-1.db")]
    Snapshot {
        /// The ladder's state folder
        folder: PathBuf,
        /// The results file, which must not exist yet
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
    },
    Final(Final),
}

#[derive(clap::Args)]
pub(super) struct Entrant {
    /// The ladder's state folder
    folder: PathBuf,
    /// The entrant
    name: String,
}

/// Play a tournament on a fresh seed, with each entrant's latest accepted version
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ringside ladder final ladder --out final.db")]
pub(super) struct Final {
    /// The ladder's state folder
    folder: PathBuf,
    /// The results file, which must not exist yet
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
    /// Take the rules, schedule and listed players from this config [default: the ladder's]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    watch: WatchFlags,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    keep_output: KeepOutputFlag,
}

impl Ladder {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::List { folder, name: None } => versions::write_entrants(&LadderStore::open(&folder)?, out),
            Self::List { folder, name: Some(name) } => {
                let entrant = Entrant { folder, name };
                versions::write_versions(&entrant.open()?, &entrant.name, out)
            }
            Self::Recheck(entrant) => entrant.recheck(),
            Self::Revoke(entrant) => entrant.revoke(),
            Self::Remove(entrant) => entrant.remove(),
            Self::Snapshot { folder, out } => snapshot(&folder, &out),
            Self::Final(command) => command.execute(out),
        }
    }
}

fn snapshot(folder: &Path, file: &Path) -> Result<()> {
    let results = export::snapshot(&LadderStore::open(folder)?, file)?;
    let games = format!("{} of {}", thousands(results.count()?), counted(results.planned(), "game"));
    console::say(format_args!("{} has {games}. It holds the ladder's seed, so keep it to yourself.", file.display()));
    Ok(())
}

impl Entrant {
    fn recheck(&self) -> Result<()> {
        let is_queued = self.open()?.queue_again(&self.name)?;
        if !is_queued {
            let cause = format!("{} has no latest version that is rejected", self.name);
            return Err(Error::at(self.folder.display(), cause + "; `ringside ladder list` shows each"));
        }
        console::say(format_args!("The latest version of {} is queued.", self.name));
        Ok(())
    }

    fn revoke(&self) -> Result<()> {
        let had_token = self.open()?.revoke(&self.name)?;
        let outcome = if had_token { "no longer has a token" } else { "has no token" };
        console::say(format_args!("{} {outcome}.", self.name));
        Ok(())
    }

    fn remove(&self) -> Result<()> {
        self.open()?.remove(&self.name)?;
        console::say(format_args!(
            "{} is removed. A changed file, or an upload after a new invitation, would bring it back.",
            self.name
        ));
        Ok(())
    }

    /// Opens the ladder, provided that it knows the entrant.
    fn open(&self) -> Result<LadderStore> {
        let store = LadderStore::open(&self.folder)?;
        let with_versions = store.latest_versions()?.into_iter().map(|version| version.entrant);
        let names: BTreeSet<_> = with_versions.chain(store.invited()?).collect();
        if names.contains(&self.name) {
            return Ok(store);
        }
        let cure = suggestion(&self.name, &Vec::from_iter(names));
        Err(Error::at(self.folder.display(), format_args!("no entrant is named {:?}; {cure}", self.name)))
    }
}

impl Final {
    fn execute(self, out: &mut dyn Write) -> Result<()> {
        self.watch.check(self.machine.options().show_output)?;
        Results::check_vacant(&self.out)?;
        let store = LadderStore::open(&self.folder)?;
        let other_config = self.config.as_deref().map(Config::read).transpose()?;
        let options = self.keep_output.options(&self.machine);
        let (tournament, warnings) = export::prepare_final(&store, other_config, self.seed.get(), options)?;
        warnings.iter().for_each(console::warn);
        let mut results = Results::create(Some(&self.out), tournament.header.clone())?;
        announcement::say(&results, &self.out);
        self.watch.play(&tournament, &mut results)?;
        self.report.write(&results, out)
    }
}
