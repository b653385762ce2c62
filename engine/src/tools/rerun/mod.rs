//! Feeds stored games to a strategy again, with no opponent and no clock: `used_ns` is always 0.

mod performer;
mod script;
mod understudy;

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

pub(crate) use performer::{InWorker, Performer};
pub(crate) use script::Script;
pub(crate) use understudy::Understudy;

use crate::agents::worker::Call;
use crate::agents::worker::host::{Death, LoadedPlayer};
use crate::error::Result;
use crate::games::FaultKind;
use crate::plan::GameId;

/// A strategy's turns in one game, up to the first that strays from the script.
pub(crate) type Transcript = Vec<Vec<u32>>;

/// How several games are fed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Order {
    /// One at a time, as they were played
    Forward,
    /// One at a time, the last first
    Backward,
    /// Open together, a turn of each at a time
    Interleaved,
}

/// What came of feeding some games.
#[derive(Default)]
pub(crate) struct Rehearsal {
    /// For each game that was begun, its index among the scripts and its turns.
    pub takes: Vec<(usize, Transcript)>,
    /// The most games that were open at once.
    pub width: usize,
    pub mishap: Option<Mishap>,
}

/// A call that failed, and so ended a rehearsal.
pub(crate) struct Mishap {
    pub kind: FaultKind,
    detail: String,
}

impl Mishap {
    pub fn on_loading(death: &Death) -> Self {
        Self { kind: death.kind, detail: format!("it does not load: {}", death.detail()) }
    }

    fn new(game: GameId, call: Call, turn: usize, death: &Death) -> Self {
        let place = match call {
            Call::Begin { .. } => "`begin`".into(),
            Call::Play { .. } => format!("its turn {turn}"),
            Call::End { .. } => "`end`".into(),
        };
        Self { kind: death.kind, detail: format!("game {}, in {place}: {}", game.0, death.detail()) }
    }
}

impl Display for Mishap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.detail)
    }
}

impl Rehearsal {
    /// Feeds the games. At the deadline, those that are open are abandoned.
    pub fn of(
        performer: &mut dyn Performer,
        scripts: &[Script],
        order: Order,
        deadline: Option<Instant>,
    ) -> Result<Self> {
        let mut waiting: Vec<_> = (0..scripts.len()).collect();
        match order {
            Order::Backward => {}
            // A lone game can still be open twice.
            Order::Interleaved if scripts.len() == 1 => waiting.push(0),
            _ => waiting.reverse(),
        }
        let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
        let mut rehearsal = Self::default();
        // Indexes into `takes`. With several open, they also serve as slots.
        let mut open: Vec<usize> = Vec::new();
        loop {
            // Games begin while others are under way, as in a tournament.
            let room = if order == Order::Interleaved { open.len().max(1) } else { usize::from(open.is_empty()) };
            let begun = rehearsal.takes.len();
            if begun == 0 || !is_late() {
                let joining = waiting.drain(waiting.len().saturating_sub(room)..).rev();
                rehearsal.takes.extend(joining.map(|index| (index, Transcript::new())));
                open.extend(begun..rehearsal.takes.len());
            }
            if open.is_empty() {
                return Ok(rehearsal);
            }
            rehearsal.width = rehearsal.width.max(open.len());
            for take in std::mem::take(&mut open) {
                let (index, answers) = &mut rehearsal.takes[take];
                let script = &scripts[*index];
                let call = match script.next(answers) {
                    _ if take >= begun => script.begin(),
                    Call::Play { .. } if is_late() && (take > 0 || !answers.is_empty()) => {
                        Call::End { used_ns: 0, news: &[], finished: false }
                    }
                    call => call,
                };
                match (performer.call(if order == Order::Interleaved { take } else { 0 }, call), call) {
                    (Err(error), _) => {
                        rehearsal.mishap = Some(Mishap::new(script.id, call, answers.len() + 1, &error.into_death()?));
                        return Ok(rehearsal);
                    }
                    (Ok(_), Call::End { .. }) => continue,
                    (Ok(turn), Call::Play { .. }) => answers.push(turn),
                    (Ok(_), Call::Begin { .. }) => {}
                }
                open.push(take);
            }
        }
    }

    /// Feeds the games to a fresh worker, for at most `span` once it has loaded.
    pub fn in_worker(entrant: &LoadedPlayer, scripts: &[Script], order: Order, span: Option<Duration>) -> Result<Self> {
        match InWorker::start(entrant) {
            Ok(mut worker) => Self::of(&mut worker, scripts, order, span.map(|span| Instant::now() + span)),
            Err(error) => Ok(Self { mishap: Some(Mishap::on_loading(&error.into_death()?)), ..Self::default() }),
        }
    }

    /// How many turns were played.
    pub fn turns(&self) -> u64 {
        self.takes.iter().map(|(_, answers)| answers.len() as u64).sum()
    }
}

/// A turn's moves in a sentence: `17`, or `17, 3, 9`.
pub(crate) fn spelt(turn: &[u32]) -> String {
    const MOST: usize = 12;
    let moves: Vec<_> = turn.iter().take(MOST).map(u32::to_string).collect();
    match turn.len() {
        0 => "nothing".into(),
        1..=MOST => moves.join(", "),
        count => format!("{} and {} more", moves.join(", "), count - MOST),
    }
}
