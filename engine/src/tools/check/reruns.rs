//! Checks that make the same calls again in a fresh worker, change one thing, and compare the moves.

use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::trial::Played;
use super::{Mark, Verdict};
use crate::agents::LoadedPlayer;
use crate::config::Isolation;
use crate::error::Result;
use crate::games::FaultKind;
use crate::tools::rerun::{self, Order, Rerun, RerunFailure, Script, spelt};
use crate::words::counted;

const MOST_GAMES: usize = 24;

/// A first rerun of a trial's games, which later ones must match.
///
/// The trial's own moves would not do: there `used_ns` was never the same twice, and a strategy may heed it.
pub(super) struct Baseline<'a> {
    pub played: &'a Played,
    pub scripts: Vec<Script>,
    /// How long each rerun may take.
    pub span: Duration,
    first: Rerun,
    ended: SystemTime,
}

impl<'a> Baseline<'a> {
    /// `None` if no game was played out.
    pub fn of(played: &'a Played, span: Duration) -> Result<Option<Self>> {
        let mut scripts = played.scripts(MOST_GAMES)?;
        if scripts.is_empty() {
            return Ok(None);
        }
        let first = rerun::in_worker(&played.header.config, &played.entrant, &scripts, Order::Forward, Some(span))?;
        scripts.truncate(first.games.len().max(1));
        Ok(Some(Self { played, scripts, span, first, ended: SystemTime::now() }))
    }

    /// Whether a game's moves depend on its seed, rules and news alone. `flaw` is the mark if they do not.
    pub fn repeat(&self, flaw: Mark) -> Result<Verdict> {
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
            if let Some(difference) = self.difference(&self.again(&self.played.entrant, order)?) {
                return Ok(self.shown(flaw.because(format!("{how}, it differs in {difference}\n{cure}")), order));
            }
        }
        if self.first.games.iter().any(|game| self.scripts[game.script].is_left_by(&game.turns)) {
            return Ok(Mark::Warn.because(
                "it repeats while `used_ns` is held at 0, but not under a real clock, so its tournaments will not repeat",
            ));
        }
        let (turns, games) = (counted(self.first.turns(), "turn"), counted(self.scripts.len() as u64, "game"));
        Ok(Mark::Pass.because(format!("the same {turns} in {games}, in new workers and in either order")))
    }

    /// Whether a strategy that repeats plays the same with many games open.
    pub fn interleave(&self) -> Result<Verdict> {
        let wide = self.again(&self.played.entrant, Order::Interleaved)?;
        let open = counted(wide.width as u64, "game");
        if wide.failure.as_ref().is_some_and(|failure| failure.kind == FaultKind::Memory) {
            return Ok(Mark::Warn.because(format!("{open} at once do not fit in memory; a tournament opens fewer")));
        }
        Ok(match self.difference(&wide) {
            Some(difference) => {
                let finding = format!("with {open} open at once, it differs in {difference}\n{INTERLEAVE_CURE}");
                self.shown(Mark::Fail.because(finding), Order::Interleaved)
            }
            None if wide.width < 2 => Mark::Skip.because("it is too slow to open two games in time; raise --seconds"),
            None => Mark::Pass.because(format!("the same moves with {open} open at once")),
        })
    }

    /// Whether a strategy that has played unconfined could do without. Its moves count only if it `repeats`.
    pub fn sandbox(&self, repeats: bool) -> Result<Verdict> {
        let mut entrant = self.played.entrant.clone();
        entrant.options.isolation = Isolation::Sandbox;
        let confined = self.again(&entrant, Order::Forward)?;
        let trouble = match &confined.failure {
            Some(failure) => Some(failure.to_string()),
            None => self.difference(&confined).filter(|_| repeats),
        };
        Ok(match trouble {
            Some(trouble) => Mark::Warn.because(format!(
                "it needs isolation = \"process\", which organisers may refuse. In the sandbox, {trouble}"
            )),
            None => Mark::Pass.because("it also plays in the sandbox, and has no need of isolation = \"process\""),
        })
    }

    fn again(&self, entrant: &LoadedPlayer, order: Order) -> Result<Rerun> {
        rerun::in_worker(&self.played.header.config, entrant, &self.scripts, order, Some(self.span))
    }

    /// The first place at which a rerun parts from the baseline. Either may have been cut short by time.
    fn difference(&self, other: &Rerun) -> Option<String> {
        let moved = other.games.iter().find_map(|game| {
            let expected = &self.first.games.get(game.script)?.turns;
            let turn = game.turns.iter().zip(expected).position(|(now, then)| now != then)?;
            let id = self.scripts[game.script].spec.id.0;
            let now = spelt(&game.turns[turn]);
            let then = spelt(&expected[turn]);
            Some(format!("game {id}, in its turn {}: it plays {now} in place of {then}", turn + 1))
        });
        self.first.failure.as_ref().or(other.failure.as_ref()).map(RerunFailure::to_string).or(moved)
    }

    fn shown(&self, verdict: Verdict, order: Order) -> Verdict {
        verdict.shown_by(self.played, self.scripts[self.scripts.len() - 1].spec.id, Some(order))
    }
}

pub(super) const INTERLEAVE_CURE: &str = "Keep each game's state behind `state`, or drop RINGSIDE_INTERLEAVE.";
