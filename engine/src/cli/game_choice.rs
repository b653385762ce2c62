//! Finds the game and its rules for a command that is given players and no config.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::flags::SeaFlags;
use crate::config::{Config, Isolation, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::{GAMES, Game};
use crate::input::paths;
use crate::setup::roster::{Options, Roster};

#[derive(clap::Args)]
pub(super) struct GameNameFlag {
    /// The game [default: the only one that the players and the flags fit]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(GAMES.iter().map(|game| game.name)))]
    game: Option<String>,
}

/// The flags that set a game's rules. Each stands for a key of that game's table in a config.
#[derive(clap::Args)]
pub(super) struct RulesFlags {
    /// The grids, in dots a side, like 6,4x7 [default: 5,6,8]
    #[arg(long, value_name = "SIZE,...", value_delimiter = ',')]
    sizes: Vec<String>,
    /// How many lines are drawn at random before play [default: 4]
    #[arg(long, value_name = "N")]
    opening_lines: Option<u32>,
    /// A file of openings; they are shuffled, and each is played once
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// A boards file; its boards are shuffled, and each is played once [default: drawn boards]
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,
    #[command(flatten)]
    sea: SeaFlags,
}

impl RulesFlags {
    /// The flags that were given, as the keys of a config.
    fn given(&self) -> Result<toml::Table> {
        let mut settings = self.sea.given()?;
        if !self.sizes.is_empty() {
            settings.insert("sizes".into(), self.sizes.clone().into());
        }
        if let Some(lines) = self.opening_lines {
            settings.insert("opening_lines".into(), lines.into());
        }
        for (key, path) in [("openings", &self.openings), ("boards", &self.boards)] {
            if let Some(path) = path {
                settings.insert(key.into(), paths::to_text(path).into());
            }
        }
        Ok(settings)
    }
}

pub(super) struct GameChoice<'a> {
    /// The command's name, which is also the config's.
    pub command: &'a str,
    pub game: &'a GameNameFlag,
    pub rules: &'a RulesFlags,
    pub isolation: Option<Isolation>,
    /// How many deals to draw, in a game whose rules say that.
    pub deals: u64,
}

impl GameChoice<'_> {
    /// Finds the one game that all the players can play under the flags. The config that it returns has no players yet.
    pub fn config(&self, players: &[PlayerConfig]) -> Result<Config> {
        let is_allowed = |game: &Game| self.game.game.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(game.name));
        let mut games: Vec<_> = GAMES.iter().copied().filter(|game| is_allowed(game)).collect();
        for player in players {
            let playable = try_each_game(&games, |game| self.check_plays(player, game).map(|()| game));
            games = playable.map_err(|error| self.refusal_of_hider(player).unwrap_or(error))?;
        }
        let mut configs = try_each_game(&games, |game| self.config_of(game, self.rules.given()?))?;
        if configs.len() > 1 {
            let flags: Vec<_> = configs.iter().map(|config| format!("--game {}", config.game.name)).collect();
            let who = match players.len() {
                1 => "the player knows",
                2 => "both players know",
                _ => "all the players know",
            };
            return Err(Error::Input(format!("{who} more than one game; add {}", flags.join(" or "))));
        }
        Ok(configs.swap_remove(0))
    }

    fn check_plays(&self, player: &PlayerConfig, game: &'static Game) -> Result<()> {
        let mut config = self.config_of(game, toml::Table::new())?;
        config.players.push(PlayerConfig { params: Vec::new(), ..player.clone() });
        config.isolate(self.isolation);
        Roster::resolve(&config, Options::default()).map(drop)
    }

    /// The error for a player that can only hide.
    fn refusal_of_hider(&self, player: &PlayerConfig) -> Option<Error> {
        let plays = |game: &'static Game| self.check_plays(player, game).is_ok();
        let only_hides = GAMES.iter().any(|&game| game.hiding.is_some_and(plays) && !plays(game));
        only_hides.then(|| {
            player.program.error(format_args!(
                "it is a hider, which `{}` does not take; to rank hiders, give each a [[hider]] in a config that has a \
                 hunter, and `ringside run` that",
                self.command
            ))
        })
    }

    fn config_of(&self, game: &'static Game, mut settings: toml::Table) -> Result<Config> {
        if let Some(key) = game.deal_count_key {
            settings.entry(key).or_insert((self.deals as i64).into());
        }
        Config::from_flags(self.command, game, settings)
    }
}

/// Returns what `attempt` gives for each game that it accepts. If it refuses them all, the error has every reason.
fn try_each_game<T>(games: &[&'static Game], attempt: impl Fn(&'static Game) -> Result<T>) -> Result<Vec<T>> {
    let mut successes = Vec::new();
    let mut refusals = Vec::new();
    for &game in games {
        match attempt(game) {
            Ok(success) => successes.push(success),
            Err(Error::Input(refusal)) => refusals.push(refusal),
            Err(error) => return Err(error),
        }
    }
    refusals.dedup();
    if successes.is_empty() { Err(Error::Input(refusals.join("\n"))) } else { Ok(successes) }
}
