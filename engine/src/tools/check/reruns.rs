//! Checks that make the same calls again in a fresh worker, change one thing, and compare the moves.

use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::trial::TrialGames;
use super::{Grade, Verdict};
use crate::agents::LoadedPlayer;
use crate::config::Isolation;
use crate::error::Result;
use crate::games::FaultKind;
use crate::setup::roster::{Options, Roster};
use crate::tools::rerun::{self, Order, Rerun, RerunFailure, Script, turn_text};
use crate::words::counted;

const MOST_GAMES: usize = 24;

/// A first rerun of a trial's games, which later ones must match.
///
/// The trial's own moves cannot serve, because there `used_ns` came from a real clock, and a strategy may act on it.
pub(super) struct Baseline<'a> {
    pub played: &'a TrialGames,
    pub scripts: Vec<Script>,
    /// How long each rerun may take.
    pub time_limit: Duration,
    first: Rerun,
    ended: SystemTime,
}

impl<'a> Baseline<'a> {
    /// Makes the first rerun. Returns `None` if no game was played out.
    pub fn of(played: &'a TrialGames, time_limit: Duration) -> Result<Option<Self>> {
        let mut scripts = played.scripts(MOST_GAMES)?;
        if scripts.is_empty() {
            return Ok(None);
        }
        let first =
            rerun::in_worker(&played.header.config, &played.player, &scripts, Order::Forward, Some(time_limit))?;
        scripts.truncate(first.games.len().max(1));
        Ok(Some(Self { played, scripts, time_limit, first, ended: SystemTime::now() }))
    }

    /// Checks that a game's moves depend on its seed, rules and news alone. If they do not, it gets `failure_grade`.
    pub fn repeat(&self, failure_grade: Grade) -> Result<Verdict> {
        // A generator seeded with `time(NULL)` repeats until the second is over. The coarse clock lags by a tick.
        let fraction = self.ended.duration_since(UNIX_EPOCH).unwrap_or_default().subsec_millis();
        let next_second = Duration::from_millis((1020 - fraction).into());
        thread::sleep(next_second.saturating_sub(self.ended.elapsed().unwrap_or_default()));
        let causes = [
            (
                Order::Forward,
                "given the same calls again",
                "Take all randomness from the game's seed, and count work, not time.",
            ),
            (
                Order::Backward,
                "given the same games in reverse order",
                "Something carries over from game to game; reset it in `begin`.",
            ),
        ];
        for (order, how, cure) in causes {
            if let Some(difference) = self.difference(&self.rerun(&self.played.player, order)?) {
                return Ok(self.with_failing_games(
                    failure_grade.because(format!("{how}, it differs in {difference}\n{cure}")),
                    order,
                ));
            }
        }
        if self.first.games.iter().any(|game| self.scripts[game.script].differs_from(&game.turns)) {
            return Ok(Grade::Warn.because(
                "it repeats while `used_ns` is held at 0, but not under a real clock, so its tournaments will not repeat",
            ));
        }
        let turns = counted(self.first.turns(), "turn");
        let games = counted(self.scripts.len() as u64, "game");
        Ok(Grade::Pass.because(format!("the same {turns} in {games}, in new workers and in either order")))
    }

    /// Checks that a strategy whose moves repeat plays the same with many games open.
    pub fn interleave(&self) -> Result<Verdict> {
        let interleaved = self.rerun(&self.played.player, Order::Interleaved)?;
        let open = counted(interleaved.width as u64, "game");
        if interleaved.failure.as_ref().is_some_and(|failure| failure.kind == FaultKind::Memory) {
            return Ok(Grade::Warn.because(format!("{open} at once do not fit in memory; a tournament opens fewer")));
        }
        Ok(match self.difference(&interleaved) {
            Some(difference) => {
                let finding = format!("with {open} open at once, it differs in {difference}\n{INTERLEAVE_CURE}");
                self.with_failing_games(Grade::Fail.because(finding), Order::Interleaved)
            }
            None if interleaved.width < 2 => {
                Grade::Skip.because("it is too slow to open two games in time; raise --seconds")
            }
            None => Grade::Pass.because(format!("the same moves with {open} open at once")),
        })
    }

    /// Checks whether a strategy that has played unconfined can also play in the sandbox.
    /// Its moves are compared only if it `repeats` them.
    pub fn sandbox(&self, repeats: bool) -> Result<Verdict> {
        let mut config = self.played.header.config.clone();
        config.isolate(Some(Isolation::Sandbox));
        // A command has only its own files in the sandbox, so the player is loaded afresh.
        let mut missing = None;
        let problem = match Roster::resolve_with(&config, &[], Options::default()) {
            Ok(roster) => {
                let gaps = roster.members[0].player.test_start().map(|started| started.gaps).unwrap_or_default();
                missing = super::sandbox_gaps(&Vec::from_iter(gaps.iter().map(ToString::to_string)));
                let confined = self.rerun(&roster.members[0].player, Order::Forward)?;
                confined
                    .failure
                    .as_ref()
                    .map(RerunFailure::to_string)
                    .or(self.difference(&confined).filter(|_| repeats))
            }
            Err(error) => Some(format!("it cannot play: {}", error.into_reason()?)),
        };
        Ok(match (problem, missing) {
            (None, Some(missing)) => {
                Grade::Warn.because(format!("it also plays when confined, but this system lacks {missing}"))
            }
            (Some(problem), _) => Grade::Warn.because(format!(
                "it needs isolation = \"process\", which organisers may refuse. In the sandbox, {problem}"
            )),
            (None, None) => {
                Grade::Pass.because("it also plays in the sandbox, and has no need of isolation = \"process\"")
            }
        })
    }

    fn rerun(&self, player: &LoadedPlayer, order: Order) -> Result<Rerun> {
        rerun::in_worker(&self.played.header.config, player, &self.scripts, order, Some(self.time_limit))
    }

    /// Describes where a rerun first differs from the baseline. Either may have been cut short by time.
    fn difference(&self, other: &Rerun) -> Option<String> {
        let changed_move = other.games.iter().find_map(|game| {
            let expected = &self.first.games.get(game.script)?.turns;
            let turn = game.turns.iter().zip(expected).position(|(now, then)| now != then)?;
            let id = self.scripts[game.script].spec.id.0;
            let now = turn_text(&game.turns[turn]);
            let then = turn_text(&expected[turn]);
            Some(format!("game {id}, in its turn {}: it plays {now} in place of {then}", turn + 1))
        });
        self.first.failure.as_ref().or(other.failure.as_ref()).map(RerunFailure::to_string).or(changed_move)
    }

    /// Attaches the games from which `ringside debug` can show the failure.
    fn with_failing_games(&self, verdict: Verdict, order: Order) -> Verdict {
        verdict.with_failing_games(self.played, self.scripts[self.scripts.len() - 1].spec.id, Some(order))
    }
}

pub(super) const INTERLEAVE_CURE: &str = "Keep each game's state behind `state`, or drop RINGSIDE_INTERLEAVE. \
    With a kit, keep it in the strategy's object, or turn `interleave` off.";
