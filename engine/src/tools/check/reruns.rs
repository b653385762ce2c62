//! Checks that make the same calls again in a fresh worker, change one thing, and compare the moves.

use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::trial::TrialGames;
use super::{Grade, Verdict};
use crate::agents::LoadedPlayer;
use crate::error::Result;
use crate::games::FaultKind;
use crate::tools::rerun::{self, Order, Rerun, Script, turn_text};
use crate::words::counted;

const MOST_GAMES: usize = 24;
pub(super) const INTERLEAVE_CURE: &str = "Keep each game's state behind `state`, or drop RINGSIDE_INTERLEAVE. \
    With a kit, keep it in the strategy's object, or turn `interleave` off.";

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
        self.wait_for_next_second();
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
            let again = self.rerun(&self.played.player, order)?;
            if let Some(difference) = self.difference(&again) {
                let verdict = failure_grade.because(format!("{how}, it differs in {difference}\n{cure}"));
                return Ok(self.with_failing_games(verdict, order));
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

    /// Waits until the second in which the first rerun ended is over, since until then `time(NULL)` gives the same seed.
    fn wait_for_next_second(&self) {
        let ms_into_second = self.ended.duration_since(UNIX_EPOCH).unwrap_or_default().subsec_millis();
        // The clock behind `time` lags by a tick, which the extra 20 ms cover.
        let to_next_second = Duration::from_millis((1020 - ms_into_second).into());
        thread::sleep(to_next_second.saturating_sub(self.ended.elapsed().unwrap_or_default()));
    }

    pub fn rerun(&self, player: &LoadedPlayer, order: Order) -> Result<Rerun> {
        rerun::in_worker(&self.played.header.config, player, &self.scripts, order, Some(self.time_limit))
    }

    /// Describes where a rerun first differs from the baseline. Either may have been cut short by time.
    pub fn difference(&self, other: &Rerun) -> Option<String> {
        if let Some(failure) = self.first.failure.as_ref().or(other.failure.as_ref()) {
            return Some(failure.to_string());
        }
        other.games.iter().find_map(|game| {
            let expected = &self.first.games.get(game.script)?.turns;
            let turn = game.turns.iter().zip(expected).position(|(now, then)| now != then)?;
            let id = self.scripts[game.script].spec.id.0;
            let now = turn_text(&game.turns[turn]);
            let then = turn_text(&expected[turn]);
            Some(format!("game {id}, in its turn {}: it plays {now} in place of {then}", turn + 1))
        })
    }

    /// Attaches the games from which `ringside debug` can show the failure.
    fn with_failing_games(&self, verdict: Verdict, order: Order) -> Verdict {
        verdict.with_failing_games(self.played, self.scripts[self.scripts.len() - 1].spec.id, Some(order))
    }
}
