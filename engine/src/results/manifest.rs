//! What a run was played with: its machines, its inputs and the entries that it turned away.

use serde::{Deserialize, Serialize};

use super::hidings::HiderManifest;
use super::notice::Notice;
use super::{Build, InputChange};
use crate::games::{DealOrder, Shuffle};
use crate::input::Fingerprint;
use crate::plan::Shard;
use crate::plan::stages::Stage;
use crate::words::counted;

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
    /// Whether players came from `submissions` or a ladder. The stored config lists them like any others.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_submissions: bool,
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
        let mut inputs = self.named_inputs().zip(now.named_inputs());
        if let Some((was, _)) = inputs.find(|(was, is)| was.sha256 != is.sha256) {
            return Some(InputChange::Changed(was));
        }
        self.all_builds().zip(now.all_builds()).find_map(|(was, is)| was.changed_library(is))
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
        let Err(index) = found else { return false };
        self.notices.insert(index, notice);
        true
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
