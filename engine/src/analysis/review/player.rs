//! Sums up what one player throws away over all of its games, in memory that does not grow with them.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{game_to_judge, judge_all, stop_after};
use crate::error::Result;
use crate::games::{Blunder, Effort, GameToJudge, Judge, Judgement, MachineShare, Reach, Rules, Seat};
use crate::os::{CancelToken, parallel};
use crate::plan::{GameId, PlayerId};
use crate::results::{Record, Results};

/// Each thread is given so many games at a time.
const GAMES_A_THREAD: usize = 64;

pub(crate) struct PlayerReview {
    pub player: PlayerId,
    /// Games that either seat forfeited are counted here, and nowhere else.
    pub forfeited: u64,
    /// The games that were not reached, because the review was interrupted.
    pub unreached: u64,
    /// Whether more time would reach further back in some game.
    pub is_out_of_time: bool,
    pub by_size: Vec<ReviewTally>,
    /// In the order of the game's kinds of blunder.
    pub by_kind: Vec<BlunderTally>,
    /// Its worst moves, the worst first. No two are from the same position.
    pub worst: Vec<WorstMove>,
    worst_wanted: usize,
}

/// Sums over some of a player's games.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReviewTally {
    pub games: u64,
    /// Its points without the time penalty.
    pub base: u64,
    pub moves: u64,
    pub judged: u64,
    /// The losses of its own blunders, and those of its opponents'.
    pub loss: f64,
    pub opponents_loss: f64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct BlunderTally {
    pub count: u64,
    pub loss: f64,
    /// The worst one's loss, game and index among the moves.
    pub worst: Option<(f64, GameId, usize)>,
}

pub(crate) struct WorstMove {
    pub id: GameId,
    pub size: usize,
    /// Its index among the game's moves.
    pub index: usize,
    /// The deal, and then the moves before it.
    pub before: Vec<u32>,
    pub played: u32,
    pub loss: f64,
    pub best: Vec<u32>,
    pub blunder: Blunder,
}

/// A game with the player's part in it.
struct OwnGame {
    id: GameId,
    seat: Seat,
    base: u32,
    own_moves: u64,
    game: GameToJudge,
}

/// The judges that the threads take turns with, and the time that is left for the games.
struct SharedJudges<'a> {
    rules: &'a dyn Rules,
    share: MachineShare,
    deadline: Instant,
    cancel: &'a CancelToken,
    games_left: AtomicU64,
    /// A judge is kept for the next game, since it may remember what it has worked out.
    idle: Mutex<Vec<Box<dyn Judge>>>,
}

impl SharedJudges<'_> {
    /// Judges a game within its share of the time that is left. Gives `None` if the review was cancelled.
    fn judge(&self, game: &GameToJudge) -> Option<(Vec<Option<Judgement>>, Reach)> {
        let games_left = self.games_left.fetch_sub(1, Relaxed);
        let games_left_a_thread = games_left.div_ceil(self.share.threads as u64).max(1);
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        let time = time_left.div_f64(games_left_a_thread as f64);
        let idle = self.lock_idle().pop();
        let mut judge = idle.unwrap_or_else(|| self.rules.judge(self.share.of_one_thread()));
        let effort = Effort { lists_all_best: false, must_stop: &stop_after(time, self.cancel) };
        let judged = judge_all(&mut *judge, game, &effort);
        self.lock_idle().push(judge);
        (!self.cancel.is_cancelled()).then_some(judged)
    }

    fn lock_idle(&self) -> MutexGuard<'_, Vec<Box<dyn Judge>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PlayerReview {
    /// Shares the time among the games. Each thread judges whole games by itself.
    pub fn of(
        results: &Results,
        player: PlayerId,
        worst_wanted: usize,
        share: MachineShare,
        time: Duration,
        cancel: &CancelToken,
    ) -> Result<Self> {
        let config = &results.header.config;
        let mut review = Self {
            player,
            forfeited: 0,
            unreached: 0,
            is_out_of_time: false,
            by_size: vec![ReviewTally::default(); config.rules.sizes().len()],
            by_kind: vec![BlunderTally::default(); config.game.judge_terms.kinds.len()],
            worst: Vec::new(),
            worst_wanted,
        };
        for game in games_of(results, player) {
            let (record, _) = game?;
            if record.fault.is_some() {
                review.forfeited += 1;
            } else {
                review.unreached += 1;
            }
        }

        let judges = SharedJudges {
            rules: &*config.rules,
            share,
            deadline: Instant::now() + time,
            cancel,
            games_left: AtomicU64::new(review.unreached),
            idle: Mutex::default(),
        };
        let played_out = games_of(results, player).filter_ok(|(record, _)| record.fault.is_none());
        // A run that is still going may have stored more games since they were counted.
        let counted = played_out.take(review.unreached as usize);
        for batch in &counted.chunks(GAMES_A_THREAD * share.threads) {
            let batch: Vec<_> = batch.map(|game| OwnGame::of(results, game?)).collect::<Result<_>>()?;
            let all_judged = parallel::map(&batch, share.threads, |own: &OwnGame| judges.judge(&own.game));
            for (own, judged) in batch.iter().zip(all_judged) {
                if let Some((judgements, reach)) = judged {
                    review.is_out_of_time |= reach == Reach::OutOfTime;
                    review.add(results, own, judgements);
                }
            }
            if cancel.is_cancelled() {
                break;
            }
        }
        review.keep_worst(worst_wanted);
        Ok(review)
    }

    pub fn total(&self) -> ReviewTally {
        let mut total = ReviewTally::default();
        self.by_size.iter().for_each(|&tally| total.add(tally));
        total
    }

    fn add(&mut self, results: &Results, own: &OwnGame, judgements: Vec<Option<Judgement>>) {
        let kinds = results.header.config.game.judge_terms.kinds;
        let mut tally = ReviewTally { games: 1, base: own.base.into(), moves: own.own_moves, ..Default::default() };
        for (index, judgement) in judgements.into_iter().enumerate() {
            let Some(Judgement { seat, loss, best, blunder, .. }) = judgement else { continue };
            tally.judged += u64::from(seat == own.seat);
            let Some(blunder) = blunder else { continue };
            if seat != own.seat {
                tally.opponents_loss += loss;
                continue;
            }
            tally.loss += loss;
            if let Some(kind) = kinds.iter().position(|&kind| kind == blunder.kind) {
                self.by_kind[kind].add(loss, own.id, index);
            }
            let first_left_out = self.worst.get(self.worst_wanted);
            if first_left_out.is_none_or(|left_out| loss >= left_out.loss) {
                let GameToJudge { size, deal, moves } = &own.game;
                let before = [deal, &moves[..index]].concat();
                let played = moves[index];
                self.worst.push(WorstMove { id: own.id, size: *size, index, before, played, loss, best, blunder });
            }
            if self.worst.len() > 2 * self.worst_wanted + 1 {
                self.keep_worst(self.worst_wanted + 1);
            }
        }
        self.unreached -= 1;
        self.by_size[own.game.size].add(tally);
    }

    /// Keeps only the worst moves, one from each position. Of equal losses it prefers a position with few best moves,
    /// since a player seldom finds one of those by chance.
    fn keep_worst(&mut self, count: usize) {
        self.worst.sort_by(|one, other| {
            let by_loss = other.loss.total_cmp(&one.loss);
            by_loss.then(one.best.len().cmp(&other.best.len()))
        });
        let position = |worst: &WorstMove| (worst.size, worst.before.iter().copied().sorted().collect_vec());
        let mut seen = HashSet::new();
        self.worst.retain(|worst| seen.insert(position(worst)));
        self.worst.truncate(count);
    }
}

impl ReviewTally {
    fn add(&mut self, other: Self) {
        self.games += other.games;
        self.base += other.base;
        self.moves += other.moves;
        self.judged += other.judged;
        self.loss += other.loss;
        self.opponents_loss += other.opponents_loss;
    }

    /// Turns a sum over these games into a mean.
    pub fn a_game(&self, sum: f64) -> f64 {
        sum / self.games.max(1) as f64
    }
}

impl BlunderTally {
    fn add(&mut self, loss: f64, id: GameId, index: usize) {
        self.count += 1;
        self.loss += loss;
        if self.worst.is_none_or(|(worst, ..)| loss > worst) {
            self.worst = Some((loss, id, index));
        }
    }
}

impl OwnGame {
    fn of(results: &Results, (record, seat): (Record, Seat)) -> Result<Self> {
        let game = game_to_judge(results, &record)?;
        let own_moves = super::seats(results, &record, &game)?.into_iter().filter(|&mover| mover == seat).count();
        let base = record.base(&results.header, seat);
        Ok(Self { id: record.spec.id, seat, base, own_moves: own_moves as u64, game })
    }
}

fn games_of(results: &Results, player: PlayerId) -> impl Iterator<Item = Result<(Record, Seat)>> {
    results.games().filter_map_ok(move |record| {
        let seat = results.header.plan.seat_of(&record.spec, player)?;
        Some((record, seat))
    })
}
