//! `ringside compare`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::value_parser;
use itertools::Itertools;

use super::console;
use super::flags::{self, AnswerFormat, IsolationFlag, KeepOutputFlag, MachineFlags, SeedFlag};
use super::game_choice::{GameChoice, GameNameFlag, RulesFlags};
use super::progress::{Bar, StagesBar};
use crate::analysis::sequential::{Allowance, CompareRule, Criterion, Outcome};
use crate::config::{Config, Located, MAX_PLAYERS, PlayerConfig};
use crate::error::{Error, Result};
use crate::games::{DealOrder, GameKind, MAX_GAMES};
use crate::os::CancelToken;
use crate::plan::PlayerId;
use crate::results::Results;
use crate::setup::roster;
use crate::setup::tournament::Tournament;
use crate::tools::ranking::Ranker;
use crate::views::report::compare::CompareReport;
use crate::views::report::ranking::RankingReport;
use crate::words::counted;

/// Play two or more players until it is known which is better, and say so
///
/// A PLAYER is a built-in NAME, or the PATH[:STRATEGY] of a library, source file or folder, then any ,param=value. The
/// stated confidence holds although the games are looked at as they come in.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ringside compare chains greedy\n  \
                        ringside compare new/libmine.so old/libmine.so --fail-if-worse\n  \
                        ringside compare new/libmine.so old/libmine.so --against chains greedy")]
pub(super) struct Compare {
    /// Two players, or more to rank them
    #[arg(value_name = "PLAYER", required = true, num_args = 1..)]
    players: Vec<String>,
    /// Compare Dots players by how they do against these opponents, and not against each other
    #[arg(long, value_name = "PLAYER", num_args = 1..)]
    against: Vec<String>,
    #[command(flatten)]
    game: GameNameFlag,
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
    /// Go by plain points, and leave the luck of Battleship's boards in them
    #[arg(long)]
    plain: bool,
    /// Exit with status 1 if the first player proves worse than another, or is disqualified
    #[arg(long)]
    fail_if_worse: bool,
    /// The time penalty, in percent per ms [default: the game's]
    #[arg(long, value_name = "N", value_parser = flags::penalty, allow_negative_numbers = true)]
    penalty: Option<f64>,
    /// The time that a player may use in a game before it forfeits [default: 10000]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    limit_ms: Option<u32>,
    #[command(flatten)]
    isolation: IsolationFlag,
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
    #[command(flatten)]
    keep_output: KeepOutputFlag,
    #[command(flatten, next_help_heading = "Rules")]
    rules: RulesFlags,
}

impl Compare {
    pub fn execute(self, out: &mut dyn Write) -> Result<()> {
        let config = self.config()?;
        self.keep_output.check_stored(self.out.as_deref())?;
        if let Some(path) = &self.out {
            Results::check_vacant(path)?;
        }
        let options = self.keep_output.options(&self.machine);
        let tournament = Tournament::prepare_in_order(config, DealOrder::Shuffled, options)?;
        let cancel = CancelToken::on_interrupt();
        let better_than_first = if self.needs_stages() {
            self.rank(tournament, out, &cancel)?
        } else {
            self.compare_two(&tournament, out, &cancel)?
        };
        match better_than_first.filter(|_| self.fail_if_worse) {
            Some(id) => {
                let other = &self.players[id.index()];
                Err(Error::Failed(format!("{} is worse than {other} (--fail-if-worse)", self.players[0])))
            }
            None => Ok(()),
        }
    }

    /// Whether the games depend on the results so far, and so make no single plan.
    fn needs_stages(&self) -> bool {
        self.players.len() > 2 || !self.against.is_empty()
    }

    /// Prints the answer, and returns the second player if the first has proved worse.
    fn compare_two(
        &self,
        tournament: &Tournament,
        out: &mut dyn Write,
        cancel: &CancelToken,
    ) -> Result<Option<PlayerId>> {
        let mut results = Results::create(self.out.as_deref(), tournament.header.clone())?;
        let allowance = self.announce(tournament, results.planned().min(self.games));
        let mut rule = CompareRule::new(&tournament.header, self.criterion(), allowance, self.plain);
        let played = tournament.play(&mut results, Some(&mut rule), &mut Bar::new(), cancel);
        console::warn_of_rescue(&results);
        let was_interrupted = was_interrupted(played)?;
        let answer = CompareReport::new(&results, &rule, self.confidence, was_interrupted)?;
        match self.format {
            AnswerFormat::Text => answer.write_text(out)?,
            AnswerFormat::Json => answer.write_json(out)?,
        }
        out.flush()?;
        if was_interrupted {
            return Err(Error::Interrupted);
        }
        Ok((answer.outcome == Outcome::Worse).then_some(PlayerId(1)))
    }

    /// Prints the ranking, and returns a player that the first has proved worse than.
    fn rank(&self, tournament: Tournament, out: &mut dyn Write, cancel: &CancelToken) -> Result<Option<PlayerId>> {
        let allowance = self.announce(&tournament, self.games);
        let mut ranker = Ranker::new(tournament, self.players.len(), self.criterion(), self.plain);
        let started = Instant::now();
        let played = ranker.play(allowance, &mut StagesBar::new(self.games), cancel);
        let was_interrupted = was_interrupted(played)?;
        let answer = RankingReport {
            header: ranker.header(),
            ranking: &ranker.ranking(),
            confidence: self.confidence,
            was_interrupted,
            is_out_of_time: started.elapsed() >= allowance.time,
        };
        match self.format {
            AnswerFormat::Text => answer.write_text(out)?,
            AnswerFormat::Json => answer.write_json(out)?,
        }
        out.flush()?;
        if was_interrupted {
            return Err(Error::Interrupted);
        }
        Ok(answer.ranking.better_than_first())
    }

    fn criterion(&self) -> Criterion {
        Criterion { risk: 1.0 - self.confidence / 100.0, margin: self.margin }
    }

    /// Says what is about to be played, and returns how much.
    fn announce(&self, tournament: &Tournament, games: u64) -> Allowance {
        let config = &tournament.header.config;
        let sizes = config.rules.sizes().iter().map(|size| size.label()).join(", ");
        let title = config.game.title;
        let most = counted(games, "game");
        let seed = tournament.seed.0;
        console::say(format_args!("{title} on {sizes}, seed {seed}: up to {most} or about {} s", self.seconds));
        console::mention_shuffle(&tournament.header.manifest);
        Allowance { games, time: Duration::from_secs_f64(self.seconds) }
    }

    fn config(&self) -> Result<Config> {
        let arguments = [&self.players[..], &self.against].concat();
        if self.players.len() < 2 {
            return Err(Error::Input("`compare` needs two players or more; name another, before any --against".into()));
        }
        if arguments.len() > MAX_PLAYERS {
            return Err(Error::Input(format!("`compare` is limited to {MAX_PLAYERS} players; split them into heats")));
        }
        if self.needs_stages() && self.out.is_some() {
            let cause =
                "only a comparison of two players with each other can be kept; leave it out, or use `ringside run`";
            return Err(Error::at("--out", cause));
        }
        let players: Vec<_> = arguments.iter().map(|text| roster::player_of_argument(text)).try_collect()?;
        let deals = (self.games / self.players.len() as u64).max(1);
        let isolation = self.isolation.get();
        let choice = GameChoice { command: "compare", game: &self.game, rules: &self.rules, isolation, deals };
        let mut config = choice.config(&players)?;
        let named = |(player, name): (PlayerConfig, String)| PlayerConfig {
            name: Some(Located::new(name, &player.program.place)),
            ..player
        };
        config.players = players.into_iter().zip(distinct_names(&arguments)).map(named).collect();
        config.isolate(isolation);
        let per_cycle = self.games_per_cycle(&config)?;
        if self.games < per_cycle {
            let cause =
                format_args!("one round on every size takes {per_cycle} games; allow more, or give fewer --sizes");
            return Err(Error::at(format_args!("--games {}", self.games), cause));
        }
        // Stages make plans of their own, and use this one only to load the players.
        config.schedule.rounds = if self.needs_stages() { 1 } else { self.games / per_cycle };
        config.clock.penalty_percent_per_ms = self.penalty.unwrap_or(config.clock.penalty_percent_per_ms);
        config.clock.limit = self.limit_ms.map_or(config.clock.limit, |ms| Duration::from_millis(ms.into()));
        config.seed = self.seed.get();
        Ok(config)
    }

    /// How many games it takes for all the players to play a round on every size.
    fn games_per_cycle(&self, config: &Config) -> Result<u64> {
        let count = self.players.len();
        let games = match (config.game.kind, self.against.len()) {
            (GameKind::Solo, 0) => count,
            (GameKind::Solo, _) => {
                let cause = format_args!("{} has no opponents; list every player without it", config.game.title);
                return Err(Error::at("--against", cause));
            }
            (GameKind::Duel, 0) => count * (count - 1),
            (GameKind::Duel, pool) => 2 * count * pool,
        };
        Ok((games * config.rules.sizes().len()) as u64)
    }
}

/// An interrupted run still has an answer to print. Any other error is passed on.
fn was_interrupted(played: Result<()>) -> Result<bool> {
    match played {
        Ok(()) => Ok(false),
        Err(Error::Interrupted) => Ok(true),
        Err(error) => Err(error),
    }
}

/// Each player is named by its argument. One that is given more than once gets a letter for its place: `A`, `B` and so on.
fn distinct_names(arguments: &[String]) -> Vec<String> {
    let name = |(index, argument): (usize, &String)| {
        let tag = ('A'..='Z').nth(index).map_or((index + 1).to_string(), String::from);
        let is_repeated = arguments.iter().filter(|&other| other == argument).count() > 1;
        if is_repeated { format!("{argument} ({tag})") } else { argument.clone() }
    };
    arguments.iter().enumerate().map(name).collect()
}
