//! The players that `check` is asked about.

use std::path::Path;

use super::{Grade, Verdict};
use crate::config::{Config, Isolation, Located, PlayerConfig, Program, Schedule, ScheduleFormat};
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::games::{Game, Trial, battleship};
use crate::setup::roster::{self, Options, Roster};
use crate::words::suggestion;

/// One player, with the game, clock and limits that it is held to.
pub(crate) struct CheckTarget {
    /// The target is the only player of this config.
    pub(super) config: Config,
}

impl CheckTarget {
    /// Makes a target of each strategy that a PLAYER argument names.
    /// The inner error is the verdict on a library that does not load.
    pub fn in_library(
        argument: &str,
        name: Option<&str>,
        isolation: Option<Isolation>,
    ) -> Result<Result<Vec<Self>, Verdict>> {
        let (player, strategies) = roster::inspect_argument(argument, isolation)?;
        let strategies = match strategies {
            Ok(strategies) => strategies,
            Err(reason) => return Ok(Err(Grade::Fail.because(reason))),
        };
        let names: Vec<_> = strategies.iter().map(|info| info.name.as_str()).collect();
        if let Some(name) = name.filter(|name| !names.contains(name)) {
            let cure = suggestion(name, &names);
            return Err(player.program.error(format_args!("no strategy is named {name:?}; {cure}")));
        }
        let mut targets = Vec::new();
        for info in strategies.into_iter().filter(|info| name.is_none_or(|name| info.name == name)) {
            let Some(game) = Game::with_hidings().find(|game| game.name == info.game) else {
                let games: Vec<_> = Game::with_hidings().map(|game| game.name).collect();
                let cure = suggestion(&info.game, &games);
                let finding = format!("{:?} plays {:?}, which is no game here; {cure}", info.name, info.game);
                return Ok(Err(Grade::Fail.because(finding)));
            };
            let mut config = Config::from_flags("check", game, toml::Table::new())?;
            let strategy = Some(Located::new(info.name, &player.program.place));
            config.players.push(PlayerConfig { name: strategy.clone(), strategy, ..player.clone() });
            config.isolate(isolation);
            // A wrong param is a mistake on the command line, so it is an error here rather than a failed check later.
            Roster::resolve(&config, Options::default())?;
            targets.push(Self { config });
        }
        Ok(Ok(targets))
    }

    /// Makes a target of the named player of a config, or of each of its players that is not bundled.
    pub fn in_config(path: &Path, name: Option<&str>, isolation: Option<Isolation>) -> Result<Vec<Self>> {
        let whole = Config::read(path)?;
        let hiding = whole.hiding();
        let target = |(role, player): (&Config, &PlayerConfig)| {
            let mut config = Config::from_flags("check", role.game, toml::Table::new())?;
            config.origin = whole.origin.clone();
            config.folder = whole.folder.clone();
            config.clock = role.clock;
            config.limits = whole.limits;
            // A command is given the files that it would have among the config's other players.
            let player = roster::with_files(&whole, player);
            config.players.push(PlayerConfig { isolation: isolation.or(player.isolation), ..player });
            Self { config }.with_reveal(whole.rules.reveal())
        };
        let roles = [&whole].into_iter().chain(&hiding);
        let players = roles.flat_map(|role| role.players.iter().map(move |player| (role, player)));
        let mut targets: Vec<_> = players.map(target).collect::<Result<_>>()?;
        let names: Vec<_> = targets.iter().map(Self::name).collect();
        targets.retain(|target| name.map_or(!target.is_bundled(), |name| target.name() == name));
        if !targets.is_empty() {
            return Ok(targets);
        }
        let cause = match name {
            Some(name) => format!("no player is named {name:?}; {}", suggestion(name, &names)),
            None => {
                "it lists no [[player]] or [[hider]] but bundled ones; name a library, or one of them with --player"
                    .into()
            }
        };
        Err(Error::at(path.display(), cause))
    }

    /// Holds a hunter to this `reveal` in every trial that has none of its own. Any other target stays as it is.
    pub fn with_reveal(mut self, reveal: Option<&str>) -> Result<Self> {
        if let Some(reveal) = reveal.filter(|_| self.config.game.name == battleship::GAME.name) {
            let settings = toml::Table::from_iter([("reveal".into(), reveal.into())]);
            self.config.rules = Config::from_flags("check", self.config.game, settings)?.rules;
        }
        Ok(self)
    }

    /// Its name, or failing that the name of its strategy or file.
    pub fn name(&self) -> String {
        let player = &self.config.players[0];
        match (player.name.as_ref().or(player.strategy.as_ref()), &player.program.value) {
            (Some(name), _) => name.value.clone(),
            (None, Program::File(path) | Program::Source(path)) => {
                path.file_name().unwrap_or_default().to_string_lossy().into()
            }
            (None, Program::Named(name)) => name.clone(),
            (None, Program::Command(command)) => command.to_string(),
            (None, Program::BuiltIn) => player.program.place.clone(),
        }
    }

    pub fn game_title(&self) -> &'static str {
        self.config.game.title
    }

    fn is_bundled(&self) -> bool {
        match &self.config.players[0].program.value {
            Program::BuiltIn => true,
            Program::Named(name) => roster::is_bundled(name),
            _ => false,
        }
    }

    /// The config of a trial's tournament, which the first fault ends. The target is its first player.
    pub(super) fn tournament(&self, trial: &Trial, seed: Seed) -> Result<Config> {
        let mut settings: toml::Table =
            trial.settings.parse().map_err(|error| Error::Failed(format!("trial {}: {error}", trial.name)))?;
        if let Some(reveal) = self.config.rules.reveal() {
            settings.entry("reveal").or_insert(reveal.into());
        }
        let mut config = self.config.clone();
        config.rules = Config::from_flags("check", config.game, settings)?.rules;
        config.schedule = Schedule { format: ScheduleFormat::RoundRobin, rounds: trial.games, ..config.schedule };
        config.seed = Some(seed);
        config.limits.max_faults = Some(0);
        // The `sandbox` check tells of an unconfined command. Stating its isolation keeps the trial from warning too.
        config.players[0].isolation = Some(config.isolation_of(&config.players[0]));
        if let Some(strategy) = trial.opponent {
            let place = "the sparring partner";
            config.players.push(PlayerConfig {
                name: Some(Located::new(format!("{strategy}, sparring"), place)),
                strategy: Some(Located::new(strategy.into(), place)),
                ..PlayerConfig::new(Located::new(Program::BuiltIn, place))
            });
        }
        Ok(config)
    }
}
