//! `ringside ladder`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use super::console;
use super::flags::{KeepOutputFlag, MachineFlags, SeedFlag};
use super::run::announcement;
use super::watch::WatchFlags;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::ladder::export;
use crate::results::Results;
use crate::results::ladder::LadderStore;
use crate::setup::tournament::Tournament;
use crate::views::report::{self, ReportFormat};
use crate::views::versions;
use crate::words::{counted, short_list, suggestion, thousands};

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
    /// How to print the standings
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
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
            Self::Revoke(entrant) => {
                let had_token = entrant.open()?.revoke(&entrant.name)?;
                console::say(format_args!(
                    "{} {}.",
                    entrant.name,
                    if had_token { "no longer has a token" } else { "has no token" }
                ));
                Ok(())
            }
            Self::Remove(entrant) => {
                entrant.open()?.remove(&entrant.name)?;
                console::say(format_args!(
                    "{} is removed. A new invitation or a changed file would bring it back.",
                    entrant.name
                ));
                Ok(())
            }
            Self::Snapshot { folder, out } => {
                let results = export::snapshot(&LadderStore::open(&folder)?, &out)?;
                let games = format!("{} of {}", thousands(results.count()?), counted(results.planned(), "game"));
                console::say(format_args!(
                    "{} has {games}. It holds the ladder's seed, so keep it to yourself.",
                    out.display()
                ));
                Ok(())
            }
            Self::Final(command) => command.execute(out),
        }
    }
}

impl Entrant {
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
        let queued = store.queued()?;
        if !queued.is_empty() {
            let entrants = short_list(queued.iter().map(|version| &version.entrant).collect::<BTreeSet<_>>(), "and");
            let cure = "let `ringside serve` check them, and then try again";
            return Err(Error::at(
                self.folder.display(),
                format_args!("versions of {entrants} are still queued; {cure}"),
            ));
        }
        let field = store.field_of_latest_versions()?;
        let mut config = export::final_config(&store, &field, self.config.as_deref().map(Config::read).transpose()?)?;
        config.seed = self.seed.get().or(config.seed);
        for entry in &field.rejected {
            console::warn(format_args!(
                "the latest version of {} was rejected, and does not play",
                entry.player.as_deref().unwrap_or_default()
            ));
        }
        let tournament = Tournament::prepare(config, self.keep_output.options(&self.machine))?;
        let mut header = tournament.header.clone();
        if let Some((now, _)) = header
            .manifest
            .deals
            .as_ref()
            .zip(field.setup.manifest.deals.as_ref())
            .filter(|(now, then)| now.sha256 == then.sha256)
        {
            console::warn(format_args!(
                "the ladder played on {} too, and entrants may have fitted it; give --config another",
                now.file
            ));
        }
        let plays = |entrant: &String| {
            field.members.iter().flat_map(|member| &member.version).any(|version| version.entrant == *entrant)
        };
        header
            .manifest
            .rejected
            .extend(field.rejected.iter().filter(|entry| !entry.player.as_ref().is_some_and(plays)).cloned());
        let mut results = Results::create(Some(&self.out), header)?;
        console::say(format_args!("{}\nresults: {}", announcement(&results).join("\n"), self.out.display()));
        self.watch.play(&tournament, &mut results)?;
        report::write(&results, self.format, out)
    }
}
