//! All that a results file says of its run, apart from the games.

use serde::{Deserialize, Serialize};

use super::hidings::HiderManifest;
use super::notice::Notice;
use crate::config::{Clock, CommandLine, Config, Isolation};
use crate::games::chance::Seed;
use crate::games::{DealOrder, MAX_SEATS, Shuffle};
use crate::input::Fingerprint;
use crate::plan::stages::Stage;
use crate::plan::{Cutoffs, GameSpec, Plan, PlayerId, Shard};
use crate::words::{counted, quoted_list, suggestion};

#[derive(Clone)]
pub(crate) struct Header {
    /// The config is resolved: it has its seed, and each player has its name, file, strategy and params.
    pub config: Config,
    pub plan: Plan,
    pub manifest: Manifest,
}

impl Header {
    pub fn name(&self, player: PlayerId) -> &str {
        self.config.players[player.index()].name()
    }

    /// In a run whose deals are shuffled, the place in their file of a round's deal, from 0.
    pub fn shuffled_deal_number(&self, round: u64) -> Option<u64> {
        self.manifest.shuffle.as_ref()?.deal_number(self.config.seed?, round)
    }

    /// Each seat's seed in a game. On a hider's boards the seeds go by that hider's key, and not by its place.
    pub fn seeds(&self, seed: Seed, spec: &GameSpec) -> [u64; MAX_SEATS] {
        let key_of = |hider: PlayerId| Some(self.manifest.hiders.as_ref()?.seed_keys[hider.index()]);
        let mut seeds = [0; MAX_SEATS];
        if self.config.game.is_hiding() {
            seeds[0] = seed.hider(key_of(self.plan.players(spec.pairing)[0]).unwrap_or(0), spec.round);
            return seeds;
        }
        let key = key_of(self.plan.hider_of(spec.round)).unwrap_or(self.config.rules.sizes()[spec.size].key);
        for (seat, own) in seeds.iter_mut().enumerate().take(self.config.game.kind.seats()) {
            *own = seed.player(key, self.plan.cycle_of(spec.round), seat);
        }
        seeds
    }

    pub fn clock(&self, player: PlayerId) -> Clock {
        self.config.clock_of(&self.config.players[player.index()])
    }

    pub fn isolation(&self, player: PlayerId) -> Isolation {
        self.config.isolation_of(&self.config.players[player.index()])
    }

    /// The player's command, if it ran among files that its hash does not cover.
    pub fn unsealed_command(&self, player: PlayerId) -> Option<&CommandLine> {
        self.config.players[player.index()].command().filter(|_| self.isolation(player) == Isolation::Process)
    }

    /// Adds to `played`, which are the stages so far with their outcomes, the one that follows them. Returns whether
    /// there is one.
    pub fn pair_next_stage(&mut self, mut played: Vec<Stage>, cutoffs: &Cutoffs) -> bool {
        let Some(rules) = self.plan.stage_rules() else { return false };
        let next = rules.pair(&played, cutoffs);
        let goes_on = next.is_some();
        played.extend(next);
        self.plan.set_stages(&played);
        self.manifest.stages = played;
        goes_on
    }

    /// The cutoffs before any fault.
    pub fn no_cutoffs(&self) -> Cutoffs {
        Cutoffs::new(self.config.limits.max_faults, self.manifest.shard.is_some())
    }

    /// Whether thinking adds to the points of any player.
    pub fn has_time_penalty(&self) -> bool {
        self.players().any(|id| self.clock(id).penalty_percent_per_ms > 0.0)
    }

    /// Finds a player by name. The error says that there is no such player, and what may have been meant.
    pub fn find_player(&self, name: &str) -> Result<PlayerId, String> {
        self.players().find(|&id| self.name(id) == name).ok_or_else(|| {
            let names: Vec<_> = self.players().map(|id| self.name(id)).collect();
            if self.config.hiders.iter().flatten().any(|hider| hider.name() == name) {
                let hunters = quoted_list(&names, "or");
                return format!(
                    "{name:?} is a hider, and this takes a hunter: {hunters}; `ringside report --hider` shows how a \
                     hider did"
                );
            }
            format!("no {} is named {name:?}; {}", self.config.game.player_noun(), suggestion(name, &names))
        })
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.config.players.len() as u16).map(PlayerId)
    }
}

/// What a run was played with. It is stored as JSON, so a field added later needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The version of the engine that started the run.
    pub engine: String,
    /// When the run began, in RFC 3339.
    pub started: String,
    /// Each kind of processor that played any of the games.
    pub processors: Vec<String>,
    pub missing_protections: Vec<String>,
    /// How many rounds each pairing plays on each size.
    pub rounds: u64,
    pub shard: Option<Shard>,
    /// The boards file or openings file.
    pub deals: Option<Fingerprint>,
    /// This is set if that file's deals are shuffled. The first release always played them as they were listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shuffle: Option<Shuffle>,
    /// What each player was made from, in the order of the config.
    pub builds: Vec<Build>,
    pub rejected: Vec<Rejected>,
    /// In order of kind, and then of player.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// Whether each game is stored with what its players printed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_output: bool,
    /// The name of the earlier tournament whose standings put the players in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seeded_by: Option<String>,
    /// The stages that have been paired. A stage's outcomes are stored with the pairings of the next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<Stage>,
    /// This is set if hiders place the boards. Their games are then rows too, as `hidings.rs` says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hiders: Option<HiderManifest>,
}

impl Manifest {
    /// The first input of this stored run that is not the same in `now`, which is a fresh manifest of its config.
    pub fn changed_input<'a>(&'a self, now: &'a Self) -> Option<InputChange<'a>> {
        let changed = self.named_inputs().zip(now.named_inputs()).find(|(was, is)| was.sha256 != is.sha256);
        let changed_library = || self.all_builds().zip(now.all_builds()).find_map(|(was, is)| was.changed_library(is));
        changed.map(|(was, _)| InputChange::Changed(was)).or_else(changed_library)
    }

    /// The players' builds, and then the hiders'.
    pub fn all_builds(&self) -> impl Iterator<Item = &Build> {
        self.builds.iter().chain(self.hiders.iter().flat_map(|hiders| &hiders.builds))
    }

    /// The files that the config names. With the plugins' libraries, they are all whose bytes decide a move.
    fn named_inputs(&self) -> impl Iterator<Item = &Fingerprint> {
        self.deals.iter().chain(self.all_builds().flat_map(|build| [&build.plugin].into_iter().chain(&build.data)))
    }

    pub fn deal_order(&self) -> DealOrder {
        if self.shuffle.is_some() { DealOrder::Shuffled } else { DealOrder::Listed }
    }

    /// What to tell the user if a file's deals are not played as it lists them.
    pub fn shuffle_note(&self) -> Option<String> {
        let file = &self.deals.as_ref()?.file;
        let shuffle = self.shuffle.as_ref()?;
        let note = format!("{file}: {}, shuffled by the seed", counted(shuffle.distinct, "distinct deal"));
        Some(match shuffle.repeats() {
            0 => note,
            repeats => format!("{note}; {} left out", counted(repeats, "repeat")),
        })
    }

    /// What to tell the reader if the games' times come from different kinds of processor.
    pub fn processors_warning(&self) -> Option<String> {
        let kinds = self.processors.join("; ");
        (self.processors.len() > 1)
            .then(|| format!("the games ran on different processors, so their times differ too: {kinds}"))
    }

    /// Keeps a notice, unless its player has one of that kind. Returns whether it was kept.
    pub fn add_notice(&mut self, notice: Notice) -> bool {
        let found = self.notices.binary_search_by_key(&(notice.kind, notice.player), |kept| (kept.kind, kept.player));
        found.inspect_err(|&index| self.notices.insert(index, notice)).is_err()
    }

    /// Takes note of the machines behind games that are added from another run.
    pub fn add_machines(&mut self, other: &Self) {
        add_distinct(&mut self.processors, &other.processors);
        add_distinct(&mut self.missing_protections, &other.missing_protections);
    }
}

fn add_distinct(list: &mut Vec<String>, more: &[String]) {
    list.extend_from_slice(more);
    list.sort();
    list.dedup();
}

/// An entry or a submission that cannot play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rejected {
    pub file: String,
    /// The name that it would have played under. The first release did not record it.
    #[serde(default)]
    pub player: Option<String>,
    pub reason: String,
}

/// The bytes behind one player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Build {
    pub plugin: Fingerprint,
    pub data: Option<Fingerprint>,
    /// How long loading and `open` took, which is not charged.
    pub load_ns: u64,
    /// The libraries that the plugin loads from outside the system's folders. A run that began in format 1 never
    /// recorded them, which is not the same as having none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub libraries: Option<Vec<Fingerprint>>,
    /// The start of what its compiler printed, if it was built from source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
}

impl Build {
    /// The plugin, its data and its libraries.
    pub fn files(&self) -> impl Iterator<Item = &Fingerprint> {
        [&self.plugin].into_iter().chain(&self.data).chain(self.libraries.iter().flatten())
    }

    /// Whether no library is known to differ between the two.
    pub fn has_libraries_of(&self, other: &Self) -> bool {
        self.changed_library(other).is_none()
    }

    /// Libraries go by their bytes, since another machine may keep them in another place.
    fn changed_library<'a>(&'a self, now: &'a Self) -> Option<InputChange<'a>> {
        let then = self.libraries.as_deref()?;
        let now = now.libraries.as_deref()?;
        let is_among =
            |library: &Fingerprint, list: &[Fingerprint]| list.iter().any(|one| one.sha256 == library.sha256);
        let changed = then.iter().find(|library| !is_among(library, now)).map(InputChange::Changed);
        changed.or_else(|| now.iter().find(|library| !is_among(library, then)).map(InputChange::AddedLibrary))
    }
}

/// How the inputs of a stored run differ from those at hand.
#[derive(Debug, PartialEq)]
pub(crate) enum InputChange<'a> {
    /// This file of the stored run now has other bytes, or is no longer used.
    Changed(&'a Fingerprint),
    /// A plugin now loads this library, which the stored run did without.
    AddedLibrary(&'a Fingerprint),
}
