//! A config made ready to play: its inputs read, its players loaded, and its games planned.

use std::path::Path;

use itertools::Itertools;

use crate::agents::LoadedPlayer;
use crate::analysis::decided_stages;
use crate::analysis::sequential::{SprtState, StopRule};
use crate::config::{Config, PlayerConfig, ScheduleFormat};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{DealOrder, Dealer, Shuffle};
use crate::os::{CancelToken, Gap, choice, system};
use crate::plan::Plan;
use crate::referee::{self, Observer, RunContext};
use crate::results::{Build, Header, HiderManifest, Manifest, Results};
use crate::setup::hiding;
use crate::setup::roster::{Entry, Member, Options, Roster, RosterError};
use crate::setup::seeding::Qualifier;
use crate::words::counted;

/// A tournament whose config, inputs and plugins have all been checked.
///
/// It holds copies of its plugins and inputs, so changing the files does not change it.
pub struct Tournament {
    pub(crate) header: Header,
    pub(crate) seed: Seed,
    /// With hiders, this deals their empty seas. The hunters' boards exist only in the results.
    pub(crate) dealer: Box<dyn Dealer>,
    pub(crate) players: Vec<LoadedPlayer>,
    pub(crate) hiders: Vec<LoadedPlayer>,
    pub(crate) options: Options,
    roster_warnings: Vec<String>,
}

impl Tournament {
    /// Reads a config, and loads each of its players once. See [`serve_if_worker`](crate::serve_if_worker).
    pub fn load(config: impl AsRef<Path>) -> Result<Self> {
        Self::prepare(Config::read(config.as_ref())?, Options::default())
    }

    /// Plays every game, on all cores, into a results file that must not exist yet.
    pub fn run(&self, out: impl AsRef<Path>) -> Result<Results> {
        let mut results = Results::create(Some(out.as_ref()), self.header.clone())?;
        self.play(&mut results, None, &mut (), &CancelToken::default())?;
        Ok(results)
    }

    /// Prepares a run of the config.
    pub(crate) fn prepare(config: Config, options: Options) -> Result<Self> {
        Self::prepare_with(config, &[], options)
    }

    /// The same with further entries, as [`Roster::resolve_with`] takes them.
    pub(crate) fn prepare_with(config: Config, chosen: &[Entry], options: Options) -> Result<Self> {
        // A sequential test may stop early, so it shuffles a file's deals.
        let order = if config.sprt.is_some() { DealOrder::Shuffled } else { DealOrder::Listed };
        Ok(Self::new(config, chosen, order, options)?)
    }

    pub(crate) fn prepare_in_order(config: Config, order: DealOrder, options: Options) -> Result<Self> {
        Ok(Self::new(config, &[], order, options)?)
    }

    /// Prepares a run. Unlike the functions above, it keeps a player that cannot play apart from other errors.
    pub(crate) fn new(
        mut config: Config,
        chosen: &[Entry],
        order: DealOrder,
        options: Options,
    ) -> Result<Self, RosterError> {
        choice::chosen()?;
        let seed = config.seed.map_or_else(Seed::draw, Ok)?;
        config.seed = Some(seed);
        let dealing_rules = config.hiding().map_or(config.rules.clone(), |hiding| hiding.rules);
        let mut dealer = dealing_rules.dealer(seed)?;
        let mut rounds = dealer.rounds().unwrap_or(config.schedule.rounds);
        let shuffle = match order {
            DealOrder::Listed => None,
            DealOrder::Shuffled => Shuffle::of(&*dealer)?,
        };
        if let Some(shuffle) = &shuffle {
            dealer = shuffle.apply(dealer, seed);
            // Further rounds would have to repeat a deal.
            rounds = rounds.min(shuffle.distinct);
        }
        let qualifier = config.schedule.seeding.take().map(|seeding| Qualifier::read(seeding, &config)).transpose()?;
        let mut roster = Roster::resolve_with(&config, chosen, options)?;
        let has_submissions = !config.submissions.is_empty() || !chosen.is_empty();
        config.enter.clear();
        config.submissions.clear();
        // Opening the players is slow, so a bad schedule is refused first. It may also reject an entry, so the plan is
        // made again afterwards.
        if !qualifier.as_ref().is_some_and(Qualifier::is_selective) {
            plan(&mut config, &roster, rounds)?;
        }
        roster.test_start(options)?;
        if let Some(qualifier) = &qualifier {
            qualifier.seed(&mut roster)?;
        }
        let plan = plan(&mut config, &roster, rounds)?;
        if let ScheduleFormat::Swiss(stages) = &mut config.schedule.format {
            *stages = plan.stage_rules().map(|rules| rules.stages);
        }

        if let Some(sprt) = config.sprt.as_ref().filter(|_| config.players.len() != 2) {
            let count = config.players.len();
            let cure = "enter just two, or remove the table";
            return Err(Error::at(&sprt.place, format_args!("[sprt] compares two players, not {count}; {cure}")).into());
        }

        let hiders = config.hiders.as_deref().map(|hiders| hider_manifest(hiders, &roster.hiders)).transpose()?;
        roster.gaps.extend(system().known_gaps());
        let manifest = Manifest {
            engine: env!("CARGO_PKG_VERSION").into(),
            started: format!("{:.0}", jiff::Timestamp::now()),
            processors: vec![system().processor()],
            missing_protections: roster.gaps.iter().map(Gap::to_string).collect(),
            rounds: rounds_for_all_hiders(&config, rounds),
            shard: None,
            deals: dealer.file().cloned(),
            shuffle,
            builds: roster.members.iter().map(build).collect::<Result<_>>()?,
            rejected: roster.rejected,
            notices: Vec::new(),
            has_submissions,
            keeps_output: options.keep_output,
            seeded_by: qualifier.map(|qualifier| qualifier.name),
            stages: Vec::new(),
            hiders,
        };
        let mut header = Header { config, plan, manifest };
        header.pair_next_stage(Vec::new(), &header.no_cutoffs());
        let players = roster.members.into_iter().map(|member| member.player).collect();
        let hiders = roster.hiders.into_iter().map(|member| member.player).collect();
        Ok(Self { header, seed, dealer, players, hiders, options, roster_warnings: roster.warnings })
    }

    /// Plays the games that `results` lacks, until `stop_rule` ends the run, or failing that the config's `[sprt]`.
    pub(crate) fn play(
        &self,
        results: &mut Results,
        stop_rule: Option<&mut dyn StopRule>,
        observer: &mut dyn Observer,
        cancel: &CancelToken,
    ) -> Result<()> {
        self.warnings().iter().for_each(|warning| observer.warn(warning));
        if self.header.plan.stage_rules().is_some() {
            return self.play_stages(results, observer, cancel);
        }
        let mut sprt = SprtState::of(&self.header);
        let stop_rule = stop_rule.map(|rule| rule as &mut dyn StopRule).or(sprt.as_mut().map(|sprt| sprt as _));
        let placed = self.place_boards(results, observer, cancel)?;
        let dealer = placed.as_ref().map_or(&*self.dealer, |placed| placed as _);
        let context = RunContext { dealer, ..self.context() };
        referee::play(&context, results, self.options.jobs, stop_rule, observer, cancel)
    }

    /// Finishes the stages that are stored, and then pairs, stores and plays each of the others.
    fn play_stages(&self, results: &mut Results, observer: &mut dyn Observer, cancel: &CancelToken) -> Result<()> {
        loop {
            let header = results.header.clone();
            let context = RunContext { header: &header, ..self.context() };
            referee::play(&context, results, self.options.jobs, None, observer, cancel)?;
            let played = decided_stages(results)?;
            let goes_on = results.header.pair_next_stage(played, &results.cutoffs);
            results.save_manifest()?;
            results.commit()?;
            observer.stage_ended(&results.header);
            if !goes_on {
                return Ok(());
            }
        }
    }

    pub(crate) fn context(&self) -> RunContext<'_> {
        let players = self.players.iter().map(|player| player as _).collect();
        RunContext { header: &self.header, seed: self.seed, dealer: &*self.dealer, players }
    }

    /// The ways in which this run is less safe than its organiser may think.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let Header { config, manifest, .. } = &self.header;
        let mut warnings = Vec::new();
        for missing in &manifest.missing_protections {
            warnings.push(format!("this system lacks {missing}"));
        }
        if config.game.hides_deal {
            let secret_files = manifest.deals.iter().map(|deals| &deals.file).chain([&config.origin]);
            let players = self.players.iter().chain(&self.hiders);
            let installed: Vec<_> = players.flat_map(|player| player.plugin.installed()).unique().collect();
            for file in secret_files.filter(|file| system().is_readable_when_confined(file.as_ref(), &installed)) {
                warnings.push(format!("{file} is among installed libraries, where plugins may read it; move it"));
            }
        }
        warnings.extend(self.short_file_warning());
        warnings.extend_from_slice(&self.roster_warnings);
        warnings
    }

    /// What to say if a sequential test has fewer rounds than its schedule asks for, for want of deals.
    fn short_file_warning(&self) -> Option<String> {
        let Header { config, manifest, .. } = &self.header;
        let file = &manifest.deals.as_ref()?.file;
        let is_cut_short = self.dealer.rounds().is_none() && manifest.rounds < config.schedule.rounds;
        (config.sprt.is_some() && is_cut_short).then(|| {
            let rounds = counted(manifest.rounds, "round");
            format!("[sprt] plays each deal once, so it has at most {rounds}; for more, add deals to {file}")
        })
    }
}

/// Makes the roster's members the config's players and hiders, and plans their games.
fn plan(config: &mut Config, roster: &Roster, rounds: u64) -> Result<Plan> {
    config.players = roster.members.iter().map(|member| member.config.clone()).collect();
    if let Some(hiders) = &mut config.hiders {
        *hiders = roster.hiders.iter().map(|member| member.config.clone()).collect();
    }
    Plan::new(config, rounds_for_all_hiders(config, rounds)).map_err(|error| {
        let mut text = error.to_string();
        for entry in roster.rejected.iter().take(10) {
            text += &format!("\n{} was rejected: {}", entry.file, entry.reason);
        }
        Error::Input(text)
    })
}

/// Each hider places as many boards as there would be rounds without hiders.
fn rounds_for_all_hiders(config: &Config, rounds: u64) -> u64 {
    rounds * config.hiders.as_ref().map_or(1, Vec::len) as u64
}

fn hider_manifest(hiders: &[PlayerConfig], members: &[Member]) -> Result<HiderManifest> {
    let builds: Vec<_> = members.iter().map(build).collect::<Result<_>>()?;
    Ok(HiderManifest { seed_keys: hiding::seed_keys(hiders, &builds), builds, notices: Vec::new() })
}

pub(crate) fn build(member: &Member) -> Result<Build> {
    let data = member.player.data.as_ref().map(|data| data.fingerprint.clone());
    let libraries = Some(member.player.plugin.library_fingerprints()?);
    Ok(Build {
        plugin: member.player.plugin.fingerprint()?,
        data,
        libraries,
        log: member.player.plugin.build_log.clone(),
        load_ns: member.load_time.as_nanos() as u64,
    })
}
