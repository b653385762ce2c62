//! What a judge makes of each game in the page. Its work is counted in steps, so the same results give the same page.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde_json::{Value, json};

use super::budget::{ByteBudget, embedded};
use crate::analysis::review::judge_all;
use crate::games::{Effort, GameToJudge, Judge, Judgement, MachineShare, Rules};

/// The games that are most worth a look come first, and each gets so many steps, until they are spent. A later game gets
/// the least, and once those are spent too, none.
const STEPS_FOR_A_GAME: u64 = 200_000;
const STEPS_FOR_FIRST_GAMES: u64 = 8_000_000;
const LEAST_STEPS_FOR_A_GAME: u64 = 10_000;
const STEPS_IN_ALL: u64 = 16_000_000;
/// A judge that counts no steps takes about so many for a move.
const STEPS_FOR_A_MOVE: u64 = 40;
const TABLE_BYTES: usize = 32 << 20;
/// The reviews may take this much of the room for replays.
const REVIEW_BYTES: usize = 600_000;

pub(super) struct PageJudge {
    judge: Box<dyn Judge>,
    spent: u64,
    room: ByteBudget,
}

impl PageJudge {
    pub fn new(rules: &dyn Rules) -> Self {
        let judge = rules.judge(MachineShare { threads: 1, bytes: TABLE_BYTES });
        Self { judge, spent: 0, room: ByteBudget::new(REVIEW_BYTES) }
    }

    /// The game's `Review`, as `data.d.ts` declares it, if any move is judged.
    pub fn review(&mut self, game: &GameToJudge) -> Option<Value> {
        let steps = match self.spent {
            ..STEPS_FOR_FIRST_GAMES => STEPS_FOR_A_GAME,
            STEPS_FOR_FIRST_GAMES..STEPS_IN_ALL => LEAST_STEPS_FOR_A_GAME,
            _ => return None,
        };
        let used = AtomicU64::new(0);
        let must_stop = |taken| {
            used.store(taken, Relaxed);
            taken > steps
        };
        let judgements = judge_all(&mut *self.judge, game, &Effort { lists_all_best: false, must_stop: &must_stop });
        let judged: Vec<(usize, Judgement)> =
            (1..).zip(judgements).filter_map(|(frame, judgement)| Some((frame, judgement?))).collect();
        self.spent += used.into_inner().max(STEPS_FOR_A_MOVE * judged.len() as u64);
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
        if !self.room.spend(&embedded(&review)) {
            self.spent = STEPS_IN_ALL;
            return None;
        }
        Some(review)
    }
}
