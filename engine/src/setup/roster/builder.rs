//! Fills a roster one player at a time, and keeps the players' names distinct.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::entries::Entry;
use super::libraries::{LibraryCache, LoadedLibrary};
use super::refusals::{RosterError, too_many_players};
use super::{Member, Options, Roster, choice, worker_options};
use crate::agents::{LoadedPlayer, StrategySetup, WorkerOptions};
use crate::config::{Config, Located, MAX_PLAYERS, PlayerConfig};
use crate::error::{Error, Result};
use crate::input::Snapshot;

pub(super) struct RosterBuilder<'a> {
    config: &'a Config,
    options: Options,
    libraries: &'a LibraryCache,
    roster: Roster,
    names: HashSet<String>,
    /// Players that share a `data` file share its snapshot.
    data: HashMap<PathBuf, Arc<Snapshot>>,
}

impl<'a> RosterBuilder<'a> {
    pub fn new(config: &'a Config, options: Options, libraries: &'a LibraryCache) -> Self {
        Self { config, options, libraries, roster: Roster::default(), names: HashSet::new(), data: HashMap::new() }
    }

    /// Adds a player that the config lists. If it cannot play, that is an error.
    pub fn add_listed(&mut self, player: PlayerConfig) -> Result<(), RosterError> {
        let library = self.libraries.get(&player.program.value, self.config.isolation_of(&player));
        let library = library.map_err(|reason| RosterError::cannot_play(&player, reason))?;
        let strategy = choice::strategy(self.config, &player, library)?;
        Ok(self.add_member(player, library, strategy, None)?)
    }

    /// Adds an entry whose name and strategy are chosen already. If it cannot play, it is only rejected.
    pub fn add_chosen(&mut self, entry: &Entry) -> Result<()> {
        let player = &entry.player;
        let library = self.libraries.get(&player.program.value, self.config.isolation_of(player)).map_err(String::from);
        let with_strategy = |library| match choice::strategy(self.config, player, library) {
            Ok(strategy) => Ok((library, strategy)),
            Err(error) => Err(Error::from(error).to_string()),
        };
        match library.and_then(with_strategy) {
            Ok((library, strategy)) => self.add_member(player.clone(), library, strategy, Some(entry.clone()))?,
            Err(reason) => self.reject(entry, reason),
        }
        Ok(())
    }

    /// Adds a player for each strategy of an entry. One that cannot play is only rejected.
    pub fn add_entry(&mut self, entry: &Entry) -> Result<()> {
        let (library, strategies) = match self.playable_strategies(entry) {
            Ok(playable) => playable,
            Err(reason) => {
                self.reject(entry, reason);
                return Ok(());
            }
        };
        for &strategy in &strategies {
            if let Err(reason) = choice::check_reveal(self.config, library, strategy) {
                self.reject(entry, reason);
                continue;
            }
            let mut name = entry.name.clone();
            if strategies.len() > 1 {
                name = format!("{name}:{}", library.strategies[strategy].name);
            }
            if self.names.contains(&name) {
                let noun = self.config.game.player_noun();
                self.reject(entry, format!("another {noun} is named {name:?} already; rename the file"));
                continue;
            }
            let name = Located::new(name, &entry.player.program.place);
            let player = PlayerConfig { name: Some(name), ..entry.player.clone() };
            self.add_member(player, library, strategy, Some(entry.clone()))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Roster {
        self.roster
    }

    /// An entry's library with the indices of its strategies that can play here, or why the entry is rejected.
    fn playable_strategies(&self, entry: &Entry) -> Result<(&'a LoadedLibrary, Vec<usize>), String> {
        entry.check_name()?;
        let library = self.libraries.get(&entry.player.program.value, self.config.limits.isolation)?;
        let strategies = choice::playable(self.config, library)?;
        let most = entry.most_strategies();
        if strategies.len() > most {
            return Err(format!("it has {} strategies, and may have {most}; keep the best", strategies.len()));
        }
        Ok((library, strategies))
    }

    pub fn reject(&mut self, entry: &Entry, reason: String) {
        self.roster.rejected.push(entry.rejected(reason));
    }

    fn add_member(
        &mut self,
        mut player: PlayerConfig,
        library: &LoadedLibrary,
        strategy: usize,
        entry: Option<Entry>,
    ) -> Result<()> {
        let info = &library.strategies[strategy];
        let place = player.program.place.clone();
        let name = player.name.get_or_insert_with(|| Located::new(info.name.clone(), &place)).clone();
        if !self.names.insert(name.value.clone()) {
            let noun = self.config.game.player_noun();
            let cause = format!("two {noun}s are named {:?}; give one of them another `name`", name.value);
            return Err(name.error(cause));
        }
        if self.names.len() > MAX_PLAYERS {
            return Err(too_many_players(&place));
        }
        let values = choice::params(&player, info)?;
        let params = info.params.iter().zip(&values);
        player.params = params.map(|(param, &value)| Located::new((param.name.clone(), value), &place)).collect();
        player.strategy = Some(Located::new(info.name.clone(), &place));
        let echo_as = self.options.show_output.then_some(name.value);
        let loaded = LoadedPlayer {
            plugin: library.plugin.clone(),
            data: player.data.as_ref().map(|data| self.snapshot(data)).transpose()?,
            options: WorkerOptions {
                keeps_output: self.options.keep_output,
                ..worker_options(self.config, &player, echo_as)
            },
            setup: StrategySetup::new(self.config, &player, strategy, info, values),
            interleaves: info.interleaves,
            classic: info.classic,
            time_accounts: Default::default(),
        };
        let member = Member { config: player, player: loaded, load_time: Duration::ZERO, entry };
        self.roster.members.push(member);
        Ok(())
    }

    fn snapshot(&mut self, data: &Located<PathBuf>) -> Result<Arc<Snapshot>> {
        if !self.data.contains_key(&data.value) {
            let wrong = |cause| data.error(format_args!("the `data` file {}: {cause}", data.value.display()));
            self.data.insert(data.value.clone(), Arc::new(Snapshot::take(&data.value).map_err(wrong)?));
        }
        Ok(self.data[&data.value].clone())
    }
}
