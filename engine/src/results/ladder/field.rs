//! Who plays in a ladder now, and the tournaments that they make.

use std::collections::HashSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Findings, LadderStore, Version, VersionId, VersionState, damaged, json_in, no_ladder};
use crate::config::{Config, Isolation, Located, MAX_PLAYERS, PlayerConfig, Program, ScheduleFormat, is_library};
use crate::error::Result;
use crate::games::GameKind;
use crate::games::chance::Seed;
use crate::input::Document;
use crate::plan::{Plan, PlayerId};
use crate::results::entries::json;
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
    /// It has the builds of the listed players.
    pub manifest: Manifest,
    /// The listed players, in the order of the config.
    pub listed: Vec<PlayerKey>,
    pub practice_seed: u64,
    /// Whether a version stays in the field when a later one is accepted.
    pub keeps_all_versions: bool,
}

/// One strategy of a version that has passed its check.
#[derive(Serialize, Deserialize)]
pub(crate) struct NewPlayer {
    pub strategy: String,
    pub params: Vec<(String, f64)>,
    pub isolation: Isolation,
    pub build: Build,
    /// How long a game of its check took by the wall clock.
    pub game_ns: u64,
}

#[derive(Clone)]
pub(crate) struct FieldMember {
    pub key: PlayerKey,
    /// A player that the config lists has none.
    pub version: Option<Version>,
    pub config: PlayerConfig,
    pub build: Build,
    /// How long a game of its check took. A listed player has no check, and so has zero.
    pub game_time: Duration,
    /// Their `player` is that of the field in which they were found.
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

impl LadderStore {
    /// `None` before the first start.
    pub fn setup(&self) -> Result<Option<LadderSetup>> {
        self.setting("setup")
    }

    /// Stores the setup. Each listed player has an identity, and keeps its games for as long as that stays the same.
    pub fn save_setup(&self, mut setup: LadderSetup, identities: &[String]) -> Result<Vec<PlayerKey>> {
        self.write(|| {
            for identity in identities {
                self.execute("INSERT OR IGNORE INTO players (identity) VALUES (?)", [identity])?;
                let query = "SELECT id FROM players WHERE identity = ?";
                setup.listed.extend(self.rows(query, [identity], |row| row.get(0).map(PlayerKey))?);
            }
            self.save_setting("setup", &setup)?;
            self.advance_revision()?;
            Ok(setup.listed)
        })
    }

    /// Lets a version's players into the field, unless its entrant has been removed meanwhile. `prepare` is given
    /// their keys before anyone else can see them.
    pub fn accept(
        &self,
        version: VersionId,
        findings: &Findings,
        players: &[NewPlayer],
        prepare: impl FnOnce(&[PlayerKey]),
    ) -> Result<()> {
        self.write(|| {
            if !self.settle(version, VersionState::Accepted, findings)? {
                return Ok(());
            }
            let mut keys = Vec::new();
            for player in players {
                self.execute("INSERT INTO players (version, details) VALUES (?, ?)", (version.0, json(player)?))?;
                keys.push(PlayerKey(self.connection.last_insert_rowid()));
            }
            prepare(&keys);
            self.advance_revision()
        })
    }

    pub fn field(&self) -> Result<Field> {
        self.field_of(|setup| setup.keeps_all_versions)
    }

    /// The field with only each entrant's latest accepted version, even if the ladder keeps them all.
    pub fn field_of_latest_versions(&self) -> Result<Field> {
        self.field_of(|_| false)
    }

    fn field_of(&self, has_all_versions: fn(&LadderSetup) -> bool) -> Result<Field> {
        self.read(|| {
            let setup = self.setup()?.ok_or_else(|| no_ladder(&self.folder))?;
            let config = Config::parse(&Document::generated(self.folder.display(), setup.config.clone()), "")?;
            let mut members = self.listed_members(&config, &setup)?;
            for version in self.playing_versions(has_all_versions(&setup))? {
                members.extend(self.members_of(version, has_all_versions(&setup))?);
            }
            members.truncate(MAX_PLAYERS);
            make_names_distinct(&mut members);
            members.sort_by_key(|member| member.key);
            let rejected = self.latest_versions()?.into_iter().filter_map(rejection).collect();
            Ok(Field { revision: self.revision()?, config, setup, members, rejected })
        })
    }

    /// Keeps a notice, unless the player has one of that kind.
    pub(super) fn add_notice(&self, key: PlayerKey, notice: &Notice) -> Result<()> {
        let mut notices = self.notices(key)?;
        if notices.iter().all(|known| known.kind != notice.kind) {
            notices.push(notice.clone());
            self.execute("UPDATE players SET notices = ? WHERE id = ?", (json(&notices)?, key.0))?;
        }
        Ok(())
    }

    fn notices(&self, key: PlayerKey) -> Result<Vec<Notice>> {
        let notices = self.rows("SELECT notices FROM players WHERE id = ?", [key.0], |row| json_in(row, 0))?;
        Ok(notices.into_iter().next().unwrap_or_default())
    }

    fn listed_members(&self, config: &Config, setup: &LadderSetup) -> Result<Vec<FieldMember>> {
        let count = config.players.len();
        if config.seed.is_none() || setup.listed.len() != count || setup.manifest.builds.len() != count {
            return Err(damaged(&self.folder, "its config is incomplete"));
        }
        let member = |(&key, config, build): (&PlayerKey, &PlayerConfig, &Build)| {
            let notices = self.notices(key)?;
            Ok(FieldMember {
                key,
                version: None,
                config: config.clone(),
                build: build.clone(),
                game_time: Duration::ZERO,
                notices,
            })
        };
        itertools::izip!(&setup.listed, &config.players, &setup.manifest.builds).map(member).collect()
    }

    /// The latest come first, so that they are the ones to stay if the field is too large.
    fn playing_versions(&self, keeps_all_versions: bool) -> Result<Vec<Version>> {
        let condition = if keeps_all_versions {
            "state = 'accepted'"
        } else {
            "id IN (SELECT max(id) FROM versions WHERE state = 'accepted' GROUP BY entrant)"
        };
        self.versions(&format!("{condition} ORDER BY id DESC LIMIT {MAX_PLAYERS}"), [])
    }

    fn members_of(&self, version: Version, is_numbered: bool) -> Result<Vec<FieldMember>> {
        let query = "SELECT id, details, notices FROM players WHERE version = ? ORDER BY id";
        let players: Vec<(i64, NewPlayer, Vec<Notice>)> =
            self.rows(query, [version.id.0], |row| Ok((row.get(0)?, json_in(row, 1)?, json_in(row, 2)?)))?;
        let stem =
            if is_numbered { format!("{}@{}", version.entrant, version.number) } else { version.entrant.clone() };
        let has_several = players.len() > 1;
        let place = version.label();
        let member = |(key, player, notices): (i64, NewPlayer, Vec<Notice>)| {
            let path = version.path.clone();
            let program = if is_library(&path) { Program::File(path) } else { Program::Source(path) };
            let name = if has_several { format!("{stem}:{}", player.strategy) } else { stem.clone() };
            let config = PlayerConfig {
                name: Some(Located::new(name, &place)),
                strategy: Some(Located::new(player.strategy, &place)),
                params: player.params.into_iter().map(|param| Located::new(param, &place)).collect(),
                isolation: Some(player.isolation),
                ..PlayerConfig::new(Located::new(program, &place))
            };
            FieldMember {
                key: PlayerKey(key),
                version: Some(version.clone()),
                config,
                build: player.build,
                game_time: Duration::from_nanos(player.game_ns),
                notices,
            }
        };
        Ok(players.into_iter().map(member).collect())
    }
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
            member.notices.iter().for_each(|notice| _ = manifest.add_notice(Notice { player, ..notice.clone() }));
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
        let opponents = |later: usize| (0..later).filter(move |&one| one == 0 || later - one <= PRACTICE_NEIGHBOURS);
        let pairs = (0..self.members.len()).flat_map(|later| opponents(later).map(move |one| [name(one), name(later)]));
        config.schedule.format = ScheduleFormat::Pairs(Located::new(pairs.collect(), &config.origin));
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

fn rejection(version: Version) -> Option<Rejected> {
    let reason = version.findings.failure().filter(|_| version.state == VersionState::Rejected)?.to_owned();
    Some(Rejected { file: version.file, player: Some(version.entrant), reason })
}

/// An entrant may bear the name of a listed player, or of another's strategy. Such a name gets the player's key.
fn make_names_distinct(members: &mut [FieldMember]) {
    let mut names = HashSet::new();
    for member in members {
        let Some(name) = &mut member.config.name else { continue };
        while !names.insert(name.value.clone()) {
            name.value += &format!("~{}", member.key.0);
        }
    }
}
