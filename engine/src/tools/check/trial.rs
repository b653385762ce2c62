//! A short, real tournament on one kind of board.

use std::path::Path;
use std::time::{Duration, Instant};

use super::{Grade, Verdict};
use crate::agents::LoadedPlayer;
use crate::analysis::sequential::StopRule;
use crate::error::Result;
use crate::games::{FaultKind, Seat};
use crate::os::CancelToken;
use crate::plan::{GameId, PlayerId};
use crate::referee::Observer;
use crate::results::{Fault, Header, Record, Results};
use crate::setup::tournament::Tournament;
use crate::tools::rerun::{self, Order, Script};
use crate::words::{counted, time};

const TARGET: PlayerId = PlayerId(0);

/// The games of a trial, which one worker played in this order.
#[derive(Clone)]
pub(crate) struct TrialGames {
    pub(super) header: Header,
    pub(super) player: LoadedPlayer,
    pub(super) warnings: Vec<String>,
    /// How long the trial took, less the time in which the target started.
    pub(super) playing_time: Duration,
    games: Vec<Record>,
}

impl TrialGames {
    /// Plays up to `most` games, or as many as there is time for, but at least one. Starting the target is free.
    pub(super) fn play_until(tournament: &Tournament, most: u64, allowed: Duration) -> Result<Self> {
        // A run cannot be stopped within a game, so one game is played alone first, to see whether more would fit.
        let first = Self::play(tournament, 1, allowed)?;
        if first.fault().is_some() || allowed < 3 * first.playing_time {
            return Ok(first);
        }
        let all = Self::play(tournament, most, allowed - first.playing_time)?;
        Ok(Self { playing_time: first.playing_time + all.playing_time, ..all })
    }

    fn play(tournament: &Tournament, count: u64, allowed: Duration) -> Result<Self> {
        let mut results = Results::create(None, tournament.header.clone())?;
        let mut warnings = Warnings::default();
        results.stop_at(GameId(count))?;
        let load_time = Duration::from_nanos(tournament.header.manifest.builds[0].load_ns);
        let loaded = Instant::now() + load_time;
        let mut deadline = Deadline(loaded + allowed);
        tournament.play(&mut results, Some(&mut deadline), &mut warnings, &CancelToken::default())?;
        let playing_time = loaded.elapsed();
        let games = results.games().collect::<Result<_>>()?;
        let player = tournament.players[0].clone();
        Ok(Self { header: tournament.header.clone(), player, warnings: warnings.0, playing_time, games })
    }

    /// Writes the games as a results file.
    pub fn store(&self, path: &Path) -> Result<()> {
        let mut results = Results::create(Some(path), self.header.clone())?;
        results.add(&self.games)?;
        results.stop_at(GameId(self.games.len() as u64))?;
        results.commit()
    }

    /// The target's name in the games.
    pub fn player_name(&self) -> &str {
        self.header.name(TARGET)
    }

    pub(super) fn count(&self) -> u64 {
        self.games.len() as u64
    }

    pub(super) fn fault(&self) -> Option<(&Record, &Fault)> {
        self.games.iter().find_map(|game| Some((game, game.fault_of(seat(game))?)))
    }

    /// The target's part in the first games, up to any fault.
    pub(super) fn scripts(&self, most: usize) -> Result<Vec<Script>> {
        let clean = self.games.iter().take_while(|game| game.fault.is_none()).take(most);
        clean.filter_map(|game| Script::of(&self.header, game, TARGET).transpose()).collect()
    }

    pub(super) fn mean_time(&self) -> Duration {
        self.times().sum::<Duration>() / self.games.len().max(1) as u32
    }

    pub(super) fn longest_time(&self) -> Duration {
        self.times().max().unwrap_or_default()
    }

    fn times(&self) -> impl Iterator<Item = Duration> {
        self.games.iter().map(|game| game.times[seat(game).index()])
    }

    /// Describes the first fault in a sentence.
    pub(super) fn forfeit(&self) -> Option<String> {
        let (game, fault) = self.fault()?;
        let size = self.header.config.rules.sizes()[game.spec.size].label();
        Some(format!("game {} on {size} is forfeited ({}) {}", game.spec.id.0, fault.kind.name(), fault.detail))
    }

    /// The trial passes if the target forfeited no game. `boards` describes its boards.
    pub(super) fn verdict(&self, boards: &str) -> Result<Verdict> {
        let Some(((game, fault), forfeit)) = self.fault().zip(self.forfeit()) else {
            let games = counted(self.count(), "game");
            let mean = time(self.mean_time());
            return Ok(Grade::Pass.because(format!("{games} {boards}, {mean} each")));
        };
        let id = game.spec.id;
        let is_first_game = id.0 == 0;
        let needs_no_earlier_game = is_first_game || fault.kind == FaultKind::Timeout || self.fails_alone(game)?;
        Ok(if needs_no_earlier_game {
            Grade::Fail.because(forfeit).with_failing_games(self, id, None)
        } else {
            let finding = format!("{forfeit}\nThat game alone goes well, so the earlier ones may play a part.");
            Grade::Fail.because(finding).with_failing_games(self, id, Some(Order::Forward))
        })
    }

    fn fails_alone(&self, game: &Record) -> Result<bool> {
        let Some(script) = Script::of(&self.header, game, TARGET)? else { return Ok(false) };
        let alone =
            rerun::in_worker(&self.header.config, &self.player, std::slice::from_ref(&script), Order::Forward, None)?;
        let fouls = alone.games.iter().any(|game| script.foul(&*self.header.config.rules, &game.turns).is_some());
        Ok(fouls || alone.failure.is_some())
    }
}

/// The target's seat.
fn seat(game: &Record) -> Seat {
    game.spec.seat(0)
}

struct Deadline(Instant);

impl StopRule for Deadline {
    fn stops_after(&mut self, _: &Header, _: &[Record]) -> bool {
        Instant::now() > self.0
    }
}

#[derive(Default)]
struct Warnings(Vec<String>);

impl Observer for Warnings {
    fn warn(&mut self, warning: &str) {
        self.0.push(warning.into());
    }
}
