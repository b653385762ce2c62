//! What a judge makes of each game in the page. Its work is counted in steps, so the same results give the same page.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Value, json};

use super::budget::ByteBudget;
use crate::analysis::review::judge_all;
use crate::games::{Effort, Game, GameToJudge, Judge, Judgement, MachineShare, Rules};

/// A page's judge takes about this long, unless the user says otherwise.
pub(crate) const TIME_TO_ANALYSE: Duration = Duration::from_millis(1500);
const STEPS_A_SECOND: f64 = 1e7;
/// The games that are most worth a look come first. Each gets one part in so many of the steps that are left, but at
/// least enough for its last moves.
const PARTS: u64 = 100;
const LEAST_STEPS_FOR_A_GAME: u64 = 10_000;
/// A judge that counts no steps takes about so many for a move.
const STEPS_FOR_A_MOVE: u64 = 40;
const TABLE_BYTES: usize = 256 << 20;
/// The reviews may take this much of the room for replays.
const REVIEW_BYTES: usize = 600_000;

pub(in crate::views::report) struct PageJudge {
    judge: Box<dyn Judge>,
    steps_left: u64,
    room: ByteBudget,
}

impl PageJudge {
    pub fn new(rules: &dyn Rules, time: Duration) -> Self {
        let judge = rules.judge(MachineShare { threads: 1, bytes: TABLE_BYTES });
        Self { judge, steps_left: (time.as_secs_f64() * STEPS_A_SECOND) as u64, room: ByteBudget::new(REVIEW_BYTES) }
    }

    pub fn has_time_left(&self) -> bool {
        self.steps_left > 0
    }

    /// The game's `Review`, as `data.d.ts` declares it, if any move is judged.
    pub fn review(&mut self, game: &GameToJudge) -> Option<Value> {
        if !self.has_time_left() {
            return None;
        }
        let steps = (self.steps_left / PARTS).max(LEAST_STEPS_FOR_A_GAME);
        let used = AtomicU64::new(0);
        let must_stop = |taken| {
            used.store(taken, Relaxed);
            taken > steps
        };
        let (judgements, _) =
            judge_all(&mut *self.judge, game, &Effort { lists_all_best: false, must_stop: &must_stop });
        let judged: Vec<(usize, Judgement)> =
            (1..).zip(judgements).filter_map(|(frame, judgement)| Some((frame, judgement?))).collect();
        let steps_used = used.into_inner().max(STEPS_FOR_A_MOVE * judged.len() as u64);
        self.steps_left = self.steps_left.saturating_sub(steps_used);
        let &(first, _) = judged.first()?;
        let blunder = |(frame, judgement): &(usize, Judgement)| {
            let blunder = judgement.blunder.as_ref()?;
            Some(json!({ "frame": frame, "best": judgement.best, "note": blunder.note }))
        };
        let review = json!({
            "first": first,
            "heights": judged.iter().map(|(_, judgement)| judgement.height).collect::<Value>(),
            "blunders": judged.iter().filter_map(blunder).collect::<Value>(),
        });
        if !self.room.spend(&review) {
            self.steps_left = 0;
            return None;
        }
        Some(review)
    }
}

/// What a page's script needs to know of the game, with the words for its graph.
pub(super) fn game_facts(game: &Game) -> Value {
    let graph = json!({ "title": game.judge_terms.graph_title, "unit": game.judge_terms.graph_unit });
    json!({ "title": game.title, "seats": game.kind.seats(), "score": game.score, "graph": graph })
}
