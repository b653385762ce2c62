//! Who forfeited which games and why, and which entries could not play.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::budget::{ByteBudget, clipped, clipped_lines};
use super::ranking::Ranking;
use crate::analysis::Shortlist;
use crate::error::Result;
use crate::plan::GameId;
use crate::results::{Fault, Header, Results};

const REASON_BYTES: usize = 400_000;
const REJECTED_BYTES: usize = 100_000;
pub(super) const DETAIL_LETTERS: usize = 2000;
pub(super) const PATH_LETTERS: usize = 300;

pub(super) struct Faults {
    /// The key is the player's place and the name of the kind of fault.
    reasons: BTreeMap<(usize, &'static str), Reason>,
    /// The forfeited games that are picked for the player at each place.
    games: Vec<Vec<GameId>>,
}

struct Reason {
    count: u64,
    /// This is `None` if the game is secret.
    first: Option<GameId>,
    detail: String,
}

/// The detail of a player's first fault of one kind, which has been taken out of the public page.
pub(super) struct TakenDetail {
    /// The player's place in the standings.
    pub place: usize,
    pub kind: &'static str,
    /// How many faults of that kind the player has.
    pub count: u64,
    pub detail: String,
}

impl Faults {
    pub fn read(results: &Results, ranking: &Ranking) -> Result<Self> {
        let mut reasons = BTreeMap::new();
        let mut games = vec![Vec::new(); ranking.rows().len()];
        for record in results.faults() {
            let record = record?;
            let Some(fault) = &record.fault else { continue };
            let id = record.spec.id;
            let place = ranking.place(results.header.plan.player(&record.spec, fault.seat));
            let new = || Reason { count: 0, first: Some(id), detail: detail(fault) };
            let reason = reasons.entry((place, fault.kind.name())).or_insert_with(new);
            reason.count += 1;
            if reason.count == 1 || games[place].len() < Shortlist::LENGTH {
                games[place].push(id);
            }
        }
        Ok(Self { reasons, games })
    }

    /// The earliest games that the player forfeited, and the first with each further kind of fault.
    pub fn games(&self, place: usize) -> &[GameId] {
        &self.games[place]
    }

    /// Puts `replacement` in place of each detail, hides which game it is from, and returns the details.
    pub fn take_details(&mut self, replacement: &str) -> Vec<TakenDetail> {
        let mut taken = Vec::new();
        for (&(place, kind), reason) in &mut self.reasons {
            reason.first = None;
            let detail = std::mem::replace(&mut reason.detail, replacement.into());
            taken.push(TakenDetail { place, kind, count: reason.count, detail });
        }
        taken
    }

    pub fn reasons(&self) -> Value {
        ByteBudget::new(REASON_BYTES).excerpt(self.reasons.iter().map(|((place, kind), reason)| {
            let game = reason.first.map(|id| id.0);
            json!({ "player": place, "kind": kind, "count": reason.count, "game": game, "detail": reason.detail })
        }))
    }
}

pub(super) fn detail(fault: &Fault) -> String {
    clipped_lines(&fault.detail, DETAIL_LETTERS)
}

pub(super) fn rejected(header: &Header) -> Value {
    ByteBudget::new(REJECTED_BYTES).excerpt(header.manifest.rejected.iter().map(|entry| {
        json!({ "file": clipped(&entry.file, PATH_LETTERS), "reason": clipped_lines(&entry.reason, DETAIL_LETTERS) })
    }))
}
