//! The figures of a tournament, from one pass over its stored games.

use std::cmp::Ordering;
use std::time::Duration;

use crate::error::Result;
use crate::games::Seat;
use crate::plan::PlayerId;
use crate::results::{Header, Record, Results};

/// A player's totals over some of its games.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub games: u64,
    pub points: f64,
    /// The points before the time penalty.
    pub base: u64,
    /// Its own squares or shots.
    pub score: u64,
    pub time: Duration,
    /// By score alone, in a game for two.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    fn add(&mut self, header: &Header, record: &Record, seat: Seat) {
        let score = record.scores[seat.index()];
        self.games += 1;
        self.points += record.points(header, seat);
        self.base += u64::from(record.base(header, seat));
        self.score += u64::from(score);
        self.time = self.time.saturating_add(record.times[seat.index()]);
        match score.cmp(&record.scores[seat.other().index()]) {
            Ordering::Greater => self.wins += 1,
            Ordering::Equal => self.draws += 1,
            Ordering::Less => self.losses += 1,
        }
    }

    /// `None` with no games.
    pub fn per_game(&self, total: f64) -> Option<f64> {
        (self.games > 0).then(|| total / self.games as f64)
    }

    pub fn points_per_game(&self) -> Option<f64> {
        self.per_game(self.points)
    }

    /// The points that thinking has cost.
    pub fn penalty(&self) -> f64 {
        (self.points - self.base as f64).max(0.0)
    }

    pub fn time_per_game(&self) -> Option<Duration> {
        self.per_game(self.time.as_secs_f64()).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
    }
}

/// One player's line in the standings. Games with a disqualified player count for nobody.
#[derive(Clone, Debug)]
pub struct Standing {
    pub(crate) id: PlayerId,
    pub(crate) name: String,
    pub(crate) total: Tally,
    pub(crate) by_size: Vec<Tally>,
    pub(crate) faults: u64,
    /// The game of its first fault.
    pub(crate) first_fault: Option<Record>,
    pub(crate) disqualified: bool,
}

impl Standing {
    /// The player's name.
    pub fn player(&self) -> &str {
        &self.name
    }

    /// How many of its games count.
    pub fn games(&self) -> u64 {
        self.total.games
    }

    /// What it is ranked by, time penalty included; lower is better. `None` if no game counts.
    pub fn points_per_game(&self) -> Option<f64> {
        self.total.points_per_game()
    }

    /// All that the games that count have charged it.
    pub fn time(&self) -> Duration {
        self.total.time
    }

    /// How many games it has forfeited.
    pub fn faults(&self) -> u64 {
        self.faults
    }

    /// Whether it has more than `max_faults` faults.
    pub fn is_disqualified(&self) -> bool {
        self.disqualified
    }

    fn rank_against(&self, other: &Self) -> Ordering {
        let key =
            |row: &Self| (row.disqualified, row.points_per_game().unwrap_or(f64::INFINITY), row.total.time_per_game());
        let (ours, theirs) = (key(self), key(other));
        ours.0.cmp(&theirs.0).then(ours.1.total_cmp(&theirs.1)).then(ours.2.cmp(&theirs.2))
    }
}

pub(crate) struct Summary {
    pub games: u64,
    /// How many games the whole tournament has, less those that are void.
    pub planned: u64,
    /// In order of rank.
    pub standings: Vec<Standing>,
}

impl Summary {
    pub fn of(results: &Results) -> Result<Self> {
        let (header, cutoffs) = (&results.header, &results.cutoffs);
        let blank = |id| Standing {
            id,
            name: header.name(id).into(),
            total: Tally::default(),
            by_size: vec![Tally::default(); header.config.rules.sizes().len()],
            faults: 0,
            first_fault: None,
            disqualified: cutoffs.is_disqualified(id),
        };
        let (mut standings, mut games) = (header.players().map(blank).collect::<Vec<_>>(), 0);
        for record in results.games() {
            let record = record?;
            games += 1;
            let counts = header.plan.seating(&record.fixture).all(|(_, player)| !cutoffs.is_disqualified(player));
            for (seat, player) in header.plan.seating(&record.fixture) {
                let standing = &mut standings[player.index()];
                if record.fault_of(seat).is_some() {
                    standing.faults += 1;
                    standing.first_fault.get_or_insert_with(|| record.clone());
                }
                if counts {
                    standing.total.add(header, &record, seat);
                    standing.by_size[record.fixture.size].add(header, &record, seat);
                }
            }
        }
        standings.sort_by(Standing::rank_against);
        Ok(Self { games, planned: header.plan.count(cutoffs, None), standings })
    }

    pub fn is_complete(&self) -> bool {
        self.games == self.planned
    }

    /// The winners of the overall prize and of the newcomer's, which goes to the best that is no recent winner.
    pub fn prizes(&self, header: &Header) -> [Option<&str>; 2] {
        let ranked = || self.standings.iter().filter(|row| row.games() > 0);
        let is_newcomer = |row: &&Standing| !header.config.players[row.id.index()].recent_winner;
        [ranked().next(), ranked().find(is_newcomer)].map(|row| row.map(Standing::player))
    }
}
