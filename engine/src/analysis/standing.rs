//! All that a report says of one player.

use std::cmp::Ordering;
use std::time::Duration;

use super::luck::Obstacle;
use super::{Metrics, Tally};
use crate::analysis::stats::{Estimate, Histogram, clock_error};
use crate::games::Seat;
use crate::plan::stages::{Merit, Placing};
use crate::plan::{GameSpec, PlayerId};
use crate::results::{Header, Record};

/// One player's line in the standings. Games with a disqualified player count for nobody.
#[derive(Clone, Debug)]
pub struct Standing {
    pub(crate) id: PlayerId,
    pub(crate) name: String,
    pub(crate) total: Tally,
    pub(crate) by_size: Vec<Tally>,
    pub(crate) by_seat: Vec<Tally>,
    /// Its own squares or shots, game by game.
    pub(crate) scores: Histogram,
    /// Its games with the most points, the fewest, and the most time.
    pub(crate) worst: Shortlist,
    pub(crate) best: Shortlist,
    pub(crate) slowest: Shortlist,
    /// Its Elo above the anchor or the mean of the field, in a game for two.
    pub(crate) rating: Option<Estimate>,
    /// How many points per game fewer it has than the next in rank, if that one has games. The error allows for
    /// the clock's.
    pub(crate) lead: Option<Estimate>,
    /// Its points per game with the luck of the deals taken off, where that is valid.
    pub(crate) adjusted: Option<Estimate>,
    /// Why it has no adjusted points, in a game that has them.
    pub(crate) obstacle: Option<Obstacle>,
    /// If it is too lucky: chance would do as well at most once in so many runs.
    pub(crate) too_lucky: Option<f64>,
    /// The figures that it printed in the games that count, if output was kept.
    pub(crate) metrics: Metrics,
    pub(crate) faults: u64,
    /// The game of its first fault.
    pub(crate) first_fault: Option<Record>,
    pub(crate) disqualified: bool,
    /// What it is ranked by in a Swiss or a knockout.
    pub(crate) placing: Option<Placing>,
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

    /// What it is ranked by, unless the schedule has stages. It includes the time penalty, and lower is better. `None` if
    /// no game counts.
    pub fn points_per_game(&self) -> Option<f64> {
        self.total.points_per_game()
    }

    /// The 95% half-width of [`points_per_game`](Self::points_per_game). `None` with too few games to tell.
    pub fn points_error(&self) -> Option<f64> {
        self.total.error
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

    pub(super) fn new(header: &Header, id: PlayerId, disqualified: bool) -> Self {
        Self {
            id,
            name: header.name(id).into(),
            total: Tally::default(),
            by_size: vec![Tally::default(); header.config.rules.sizes().len()],
            by_seat: vec![Tally::default(); header.config.game.kind.seats()],
            scores: Histogram::default(),
            worst: Shortlist::default(),
            best: Shortlist::default(),
            slowest: Shortlist::default(),
            rating: None,
            lead: None,
            adjusted: None,
            obstacle: None,
            too_lucky: None,
            metrics: Metrics::default(),
            faults: 0,
            first_fault: None,
            disqualified,
            placing: None,
        }
    }

    /// Takes in a game that counts.
    pub(super) fn add(&mut self, header: &Header, record: &Record, seat: Seat) {
        for tally in [&mut self.total, &mut self.by_size[record.spec.size], &mut self.by_seat[seat.index()]] {
            tally.add(header, record, seat);
        }
        let score = record.scores[seat.index()];
        let time = record.times[seat.index()];
        let game = ListedGame { spec: record.spec, seat, score, points: record.points(header, seat), time };
        self.scores.add(score);
        self.worst.offer(game, |game| game.points);
        self.best.offer(game, |game| -game.points);
        self.slowest.offer(game, |game| game.time);
        record.output.of_seat(seat).for_each(|call| self.metrics.add(call.text));
    }

    /// Whether it is in the running, but has no result that counts. Its place in the list is then no rank.
    pub(crate) fn is_unranked(&self) -> bool {
        let has_result = self.placing.map_or(self.games() > 0, |placing| placing.has_result);
        !has_result && !self.disqualified
    }

    /// Whether its place in the list is a rank.
    pub(crate) fn has_rank(&self) -> bool {
        !self.disqualified && !self.is_unranked()
    }

    /// Whether it may take the newcomer's prize.
    pub(crate) fn is_newcomer(&self, header: &Header) -> bool {
        !header.config.players[self.id.index()].recent_winner
    }

    /// Whether no more than chance or a tie-break puts it ahead of the next in rank.
    pub(crate) fn is_level_with(&self, next: &Self) -> bool {
        match [self, next].map(|row| row.placing.map(|placing| placing.merit)) {
            [Some(Merit::Swiss { match_points: ours, .. }), Some(Merit::Swiss { match_points, .. })] => {
                ours == match_points
            }
            [Some(ours), Some(theirs)] => ours == theirs,
            _ => self.is_too_close(),
        }
    }

    /// Whether it cannot be told apart from the next in rank.
    pub(crate) fn is_too_close(&self) -> bool {
        self.lead.is_some_and(|lead| !lead.is_clear())
    }

    /// Its rank as a table shows it, given its place in the list from 1.
    pub(crate) fn rank_label(&self, place: u32) -> String {
        if self.disqualified {
            "DQ".into()
        } else if self.is_unranked() {
            "-".into()
        } else {
            place.to_string()
        }
    }

    /// How far the clock alone may move the gap between the two players' points per game.
    pub(super) fn clock_error_against(&self, other: &Self) -> f64 {
        let penalty = |row: &Self| row.total.per_game(row.total.penalty()).unwrap_or(0.0);
        clock_error(penalty(self).midpoint(penalty(other)))
    }

    pub(super) fn rank_against(&self, other: &Self) -> Ordering {
        let points = |row: &Self| row.points_per_game().unwrap_or(f64::INFINITY);
        let by_disqualification = self.disqualified.cmp(&other.disqualified);
        let by_points = points(self).total_cmp(&points(other));
        let by_time = self.total.time_per_game().cmp(&other.total.time_per_game());
        by_disqualification.then(by_points).then(by_time)
    }
}

/// A game on a player's shortlist, with that player's figures in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ListedGame {
    pub spec: GameSpec,
    pub seat: Seat,
    pub score: u32,
    pub points: f64,
    pub time: Duration,
}

/// The few games that are highest by some measure, the highest first. Of two equal games, the earlier is kept.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shortlist(Vec<ListedGame>);

impl Shortlist {
    pub const LENGTH: usize = 5;

    pub fn games(&self) -> &[ListedGame] {
        &self.0
    }

    fn offer<K: PartialOrd>(&mut self, game: ListedGame, measure: impl Fn(&ListedGame) -> K) {
        let earns_a_place = self.0.get(Self::LENGTH - 1).is_none_or(|last| measure(last) < measure(&game));
        if earns_a_place {
            self.0.truncate(Self::LENGTH - 1);
            let place = self.0.partition_point(|kept| measure(kept) >= measure(&game));
            self.0.insert(place, game);
        }
    }
}
