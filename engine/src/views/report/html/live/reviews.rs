//! The reviews of a ladder's practice games, which are kept from one page to the next.

use std::collections::HashMap;

use serde_json::Value;

use super::lasting_id;
use crate::analysis::review::game_to_judge;
use crate::error::Result;
use crate::results::Results;
use crate::views::report::html::{PageJudge, TIME_TO_ANALYSE};

/// What a judge has made of practice games, by their lasting ids.
#[derive(Clone, Default)]
pub(crate) struct Reviews(HashMap<u64, Option<Value>>);

impl Reviews {
    /// The reviews of just these games: those that are known, and as many more as a page has time for. The flag says
    /// whether that is all of them.
    pub fn updated(&self, practice: &Results) -> Result<(Self, bool)> {
        let mut judge = PageJudge::new(&*practice.header.config.rules, TIME_TO_ANALYSE);
        let mut reviews = HashMap::new();
        for record in practice.games() {
            let record = record?;
            let id = lasting_id(practice, record.spec.id);
            if let Some(known) = self.0.get(&id) {
                reviews.insert(id, known.clone());
            } else if judge.has_time_left() {
                reviews.insert(id, judge.review(&game_to_judge(practice, &record)?));
            }
        }
        Ok((Self(reviews), judge.has_time_left()))
    }

    /// The review of the game with this lasting id, if any of its moves has been judged.
    pub(super) fn of(&self, id: u64) -> Option<&Value> {
        self.0.get(&id)?.as_ref()
    }
}
