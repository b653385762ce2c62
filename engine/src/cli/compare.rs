//! `ringside compare`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::value_parser;

use super::console::{self, Bar};
use super::flags::{self, AnswerFormat, MachineFlags, SeaFlags, SeedFlag};
use crate::analysis::sequential::{CompareRule, Outcome};
use crate::config::{Config, Isolation, Located, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::{DealOrder, GAMES, Game, MAX_GAMES};
use crate::input::paths;
use crate::os::CancelToken;
use crate::results::Results;
use crate::setup::roster::Roster;
use crate::setup::tournament::Tournament;
use crate::views::report::compare::CompareReport;
use crate::words::counted;

/// Play two players until it is known which is better, and say so
///
/// A PLAYER is a built-in NAME or a library's PATH[:STRATEGY], then any ,param=value. The stated confidence holds
/// although the games are looked at as they come in.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ringside compare chains greedy\n  \
                        ringside compare new/libmine.so old/libmine.so --fail-if-worse")]
pub(super) struct Compare {
    /// Player A
    #[arg(value_name = "PLAYER")]
    a: String,
    /// Player B
    #[arg(value_name = "PLAYER")]
    b: String,
    /// The game [default: the only one that both players and the flags fit]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(GAMES.iter().map(|game| game.name)))]
    game: Option<String>,
    /// Give up after this many games
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u64).range(2..=MAX_GAMES))]
    games: u64,
    /// Give up after this many seconds; the games in progress, and their round on every size, are still finished
    #[arg(long, value_name = "N", default_value_t = 300.0, value_parser = |text: &str| flags::number_in(text, 0.0..=1e9))]
    seconds: f64,
    /// How sure the answer must be
    #[arg(long, value_name = "PERCENT", default_value_t = 95.0)]
    #[arg(value_parser = |text: &str| flags::number_in(text, 50.0..=99.9999))]
    confidence: f64,
    /// Also stop once the two are known to be within so many points per game
    #[arg(long, value_name = "POINTS", default_value_t = 0.0)]
    #[arg(value_parser = |text: &str| flags::number_in(text, 0.0..=1e9))]
    margin: f64,
    /// Exit with status 1 if A proves worse than B, or is disqualified
    #[arg(long)]
    fail_if_worse: bool,
    /// The time penalty, in percent per ms [default: the game's]
    #[arg(long, value_name = "N", value_parser = flags::penalty, allow_negative_numbers = true)]
    penalty: Option<f64>,
    /// The time that a player may use in a game before it forfeits [default: 10000]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    limit_ms: Option<u32>,
    /// How the players are confined
    #[arg(long, value_enum, default_value_t = Isolation::Sandbox)]
    isolation: Isolation,
    /// Keep the games in this results file, which must not exist yet
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How to print the answer
    #[arg(long, value_enum, default_value_t)]
    format: AnswerFormat,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten, next_help_heading = "Rules")]
    rules: RulesFlags,
}

/// The flags that set a game's rules. Each stands for a key of that game's table in a config.
#[derive(clap::Args)]
struct RulesFlags {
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
        settings.extend((!self.sizes.is_empty()).then(|| ("sizes".into(), self.sizes.clone().into())));
        settings.extend(self.opening_lines.map(|lines| ("opening_lines".into(), lines.into())));
        for (key, path) in [("openings", &self.openings), ("boards", &self.boards)] {
            settings.extend(path.as_deref().map(|path| (key.into(), paths::to_text(path).into())));
        }
        Ok(settings)
    }
}

impl Compare {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let config = self.config()?;
        self.out.as_deref().map(Results::check_vacant).transpose()?;
        let tournament = Tournament::prepare_in_order(config, DealOrder::Shuffled, self.machine.options())?;
        let mut results = Results::create(self.out.as_deref(), tournament.header.clone())?;
        let config = &tournament.header.config;
        let budget = results.planned().min(self.games);
        let sizes: Vec<_> = config.rules.sizes().iter().map(|size| size.label()).collect();
        let sizes = sizes.join(", ");
        let title = config.game.title;
        let games = counted(budget, "game");
        let seed = tournament.seed.0;
        console::say(format_args!("{title} on {sizes}, seed {seed}: up to {games} or about {} s", self.seconds));
        console::mention_shuffle(&tournament.header.manifest);

        let cancel = CancelToken::on_interrupt();
        let risk = 1.0 - self.confidence / 100.0;
        let mut rule = CompareRule::new(risk, self.margin, budget, Duration::from_secs_f64(self.seconds));
        let played = tournament.play(&mut results, Some(&mut rule), &mut Bar::new(), &cancel);
        console::warn_of_rescue(&results);
        if !matches!(played, Ok(()) | Err(Error::Interrupted)) {
            return played;
        }
        let answer = CompareReport::new(&results, &rule, self.confidence, played.is_err())?;
        match self.format {
            AnswerFormat::Text => answer.write_text(out)?,
            AnswerFormat::Json => answer.write_json(out)?,
        }
        out.flush()?;
        played?;
        if self.fail_if_worse && answer.outcome == Outcome::Worse {
            return Err(Error::Failed(format!("{} is worse than {} (--fail-if-worse)", self.a, self.b)));
        }
        Ok(())
    }

    fn config(&self) -> Result<Config> {
        let players = [PlayerConfig::from_argument(&self.a)?, PlayerConfig::from_argument(&self.b)?];
        let mut config = self.choose_game(&players)?;
        let names = if self.a == self.b {
            ["A", "B"].map(|tag| format!("{} ({tag})", self.a))
        } else {
            [self.a.clone(), self.b.clone()]
        };
        let named = |(player, name): (PlayerConfig, String)| PlayerConfig {
            name: Some(Located::new(name, &player.program.place)),
            ..player
        };
        config.players = players.into_iter().zip(names).map(named).collect();
        let per_round = 2 * config.rules.sizes().len() as u64;
        if self.games < per_round {
            let cause =
                format_args!("one round on every size takes {per_round} games; allow more, or give fewer --sizes");
            return Err(Error::at(format_args!("--games {}", self.games), cause));
        }
        config.schedule.rounds = self.games / per_round;
        config.clock.penalty_percent_per_ms = self.penalty.unwrap_or(config.clock.penalty_percent_per_ms);
        config.clock.limit = self.limit_ms.map_or(config.clock.limit, |ms| Duration::from_millis(ms.into()));
        config.seed = self.seed.get();
        Ok(config)
    }

    /// A config, as yet with no players, of the one game that both can play under the flags.
    fn choose_game(&self, players: &[PlayerConfig; 2]) -> Result<Config> {
        let is_allowed = |game: &Game| self.game.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(game.name));
        let mut games: Vec<_> = GAMES.iter().copied().filter(|game| is_allowed(game)).collect();
        for player in players {
            games = try_each_game(&games, |game| {
                let mut config = self.config_of(game, toml::Table::new())?;
                config.players.push(PlayerConfig { params: Vec::new(), ..player.clone() });
                Roster::resolve(&config, self.machine.options()).map(|_| game)
            })?;
        }
        let mut configs = try_each_game(&games, |game| self.config_of(game, self.rules.given()?))?;
        if configs.len() > 1 {
            let flags: Vec<_> = configs.iter().map(|config| format!("--game {}", config.game.name)).collect();
            return Err(Error::Input(format!("both players know more than one game; add {}", flags.join(" or "))));
        }
        Ok(configs.swap_remove(0))
    }

    fn config_of(&self, game: &'static Game, mut settings: toml::Table) -> Result<Config> {
        if let Some(key) = game.deal_count_key {
            settings.entry(key).or_insert((self.games as i64 / 2).into());
        }
        let mut config = Config::from_flags("compare", game, settings)?;
        config.limits.isolation = self.isolation;
        Ok(config)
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
