//! Has the moves of stored games judged: those of one game, or all of one player's.

mod player;

use std::time::{Duration, Instant};

pub(crate) use player::{BlunderTally, PlayerReview, WorstMove};

use crate::error::Result;
use crate::games::{Effort, GameToJudge, Judge, Judgement, Reach, Seat};
use crate::os::CancelToken;
use crate::results::{Record, Results};

/// However short the time, a game gets so many steps, which reach back some twenty lines in Dots.
const LEAST_STEPS: u64 = 10_000;

/// A game with what is known of each of its moves.
pub(crate) struct GameReview {
    pub game: GameToJudge,
    /// Who made each move.
    pub seats: Vec<Seat>,
    /// A move that was out of reach has none.
    pub judgements: Vec<Option<Judgement>>,
    pub reach: Reach,
}

impl GameReview {
    /// Judges as many moves as there is time for, or until `cancel` is cancelled.
    pub fn within(
        results: &Results,
        record: &Record,
        judge: &mut dyn Judge,
        time: Duration,
        cancel: &CancelToken,
    ) -> Result<Self> {
        let game = game_to_judge(results, record)?;
        let seats = seats(results, record, &game)?;
        let effort = Effort { lists_all_best: true, must_stop: &stop_after(time, cancel) };
        let (judgements, reach) = judge_all(judge, &game, &effort);
        Ok(Self { game, seats, judgements, reach })
    }
}

pub(crate) fn game_to_judge(results: &Results, record: &Record) -> Result<GameToJudge> {
    let (deal, moves) = results.unpack(record)?;
    Ok(GameToJudge { size: record.spec.size, deal, moves })
}

/// Who made each move.
pub(crate) fn seats(results: &Results, record: &Record, game: &GameToJudge) -> Result<Vec<Seat>> {
    let damaged = || results.damaged(format_args!("the moves of game {}", record.spec.id.0));
    let mut scene = results.header.config.rules.scene(game.size, &game.deal).ok_or_else(damaged)?;
    let mut seats = Vec::with_capacity(game.moves.len());
    for &word in &game.moves {
        seats.push(scene.mover().ok_or_else(damaged)?);
        if !scene.advance(word) {
            return Err(damaged());
        }
    }
    Ok(seats)
}

/// The judgement of each move, where there is one.
pub(crate) fn judge_all(judge: &mut dyn Judge, game: &GameToJudge, effort: &Effort) -> (Vec<Option<Judgement>>, Reach) {
    let mut judgements = vec![None; game.moves.len()];
    let reach = judge.review(game, effort, &mut |index, judgement| judgements[index] = Some(judgement));
    (judgements, reach)
}

/// A rule that stops a judge once so much time has passed from now.
pub(crate) fn stop_after(time: Duration, cancel: &CancelToken) -> impl Fn(u64) -> bool + Sync + use<> {
    let started = Instant::now();
    let cancel = cancel.clone();
    move |steps| {
        let is_out_of_time = steps > LEAST_STEPS && started.elapsed() > time;
        is_out_of_time || cancel.is_cancelled()
    }
}
