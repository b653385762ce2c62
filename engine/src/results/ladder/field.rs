//! Who plays in a ladder now, and the tournaments that they make.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Version;
use crate::config::{Config, Located, PlayerConfig, ScheduleFormat};
use crate::error::Result;
use crate::games::GameKind;
use crate::games::chance::Seed;
use crate::plan::{Plan, PlayerId};
use crate::results::{Build, Header, Manifest, Notice, Rejected};

/// A player that plays alone has so many practice boards.
const PRACTICE_BOARDS: u64 = 8;
/// In a game for two, a player has a practice round against the first player, and so many of those just before it.
const PRACTICE_NEIGHBOURS: usize = 2;

/// A player's number in a ladder. Numbers are given in order of arrival, and never again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct PlayerKey(pub(super) i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Series {
    /// The games that count. Their deals are secret.
    Ranked = 0,
    /// A few games to replay, from a seed of their own and never from a file.
    Practice = 1,
}

/// What the server was last started with.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LadderSetup {
    /// The config in TOML, with its seed and with its listed players resolved.
    pub config: String,
    /// The manifest of the listed players alone.
    pub manifest: Manifest,
    /// The listed players, in the order of the config.
    pub listed: Vec<PlayerKey>,
    pub practice_seed: u64,
    /// Whether a version stays in the field when a later one is accepted.
    pub keeps_all_versions: bool,
}

#[derive(Clone)]
pub(crate) struct FieldMember {
    pub key: PlayerKey,
    /// This is `None` for a player that the config lists.
    pub version: Option<Version>,
    pub config: PlayerConfig,
    pub build: Build,
    /// How long a game of its check took. A listed player has no check, and so has zero.
    pub game_time: Duration,
    /// A notice's `player` is an id in the field of the time when it was made, and may now be another's.
    pub notices: Vec<Notice>,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub revision: u64,
    /// The organiser's config, whose players are only those that it lists.
    pub config: Config,
    pub setup: LadderSetup,
    /// In order of arrival.
    pub members: Vec<FieldMember>,
    /// The entrants' latest versions that are rejected.
    pub rejected: Vec<Rejected>,
}

impl FieldMember {
    pub fn is_of(&self, version: &Version) -> bool {
        self.version.as_ref().is_some_and(|own| own.id == version.id)
    }
}

impl Field {
    /// The field as a round robin, or as the few pairings of its practice.
    pub fn header(&self, series: Series) -> Result<Header> {
        let mut config = self.config.clone();
        let mut manifest = self.setup.manifest.clone();
        config.players = self.members.iter().map(|member| member.config.clone()).collect();
        config.anchor.take_if(|anchor| config.players.iter().all(|player| player.name() != anchor.value));
        config.schedule.format = ScheduleFormat::RoundRobin;
        config.schedule.seeding = None;
        config.sprt = None;
        manifest.builds = self.members.iter().map(|member| member.build.clone()).collect();
        manifest.rejected = self.rejected.clone();
        for (member, player) in self.members.iter().zip((0..).map(PlayerId)) {
            for notice in &member.notices {
                manifest.add_notice(Notice { player, ..notice.clone() });
            }
        }
        if series == Series::Practice {
            self.turn_into_practice(&mut config, &mut manifest)?;
        }
        let has_pairing = config.players.len() >= config.game.kind.seats();
        let plan =
            if has_pairing { Plan::new(&config, manifest.rounds)? } else { Plan::empty(&config, manifest.rounds) };
        Ok(Header { config, plan, manifest })
    }

    fn turn_into_practice(&self, config: &mut Config, manifest: &mut Manifest) -> Result<()> {
        config.rules = config.rules_with_drawn_deals()?;
        config.seed = Some(Seed(self.setup.practice_seed));
        config.limits.max_faults = None;
        let name = |index: usize| config.players[index].name().to_owned();
        let mut pairs = Vec::new();
        for later in 0..self.members.len() {
            let opponents = (0..later).filter(|&earlier| earlier == 0 || later - earlier <= PRACTICE_NEIGHBOURS);
            pairs.extend(opponents.map(|earlier| [name(earlier), name(later)]));
        }
        config.schedule.format = ScheduleFormat::Pairs(Located::new(pairs, &config.origin));
        manifest.rounds = match config.game.kind {
            GameKind::Solo => PRACTICE_BOARDS,
            GameKind::Duel => 1,
        };
        manifest.deals = None;
        manifest.shuffle = None;
        manifest.keeps_output = true;
        Ok(())
    }
}
