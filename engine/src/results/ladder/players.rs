//! Stores a ladder's setup and players, and reads them back as its field.

use std::collections::HashSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Field, FieldMember, Findings, LadderSetup, LadderStore, PlayerKey, Version, VersionId, VersionState, damaged,
    json_in, no_ladder,
};
use crate::config::{Config, Isolation, Located, MAX_PLAYERS, PlayerConfig, Program, is_library};
use crate::error::Result;
use crate::input::Document;
use crate::results::encoding::json;
use crate::results::{Build, Notice, Rejected};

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

impl LadderStore {
    /// The stored setup, which is `None` before the first start.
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
            let has_all_versions = has_all_versions(&setup);
            for version in self.playing_versions(has_all_versions)? {
                members.extend(self.members_of(version, has_all_versions)?);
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
        let has_each_player = setup.listed.len() == count && setup.manifest.builds.len() == count;
        if config.seed.is_none() || !has_each_player {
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

    /// The versions that play. The latest come first, so that they are the ones to stay if the field is too large.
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

fn rejection(version: Version) -> Option<Rejected> {
    if version.state != VersionState::Rejected {
        return None;
    }
    let reason = version.findings.failure()?.to_owned();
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
