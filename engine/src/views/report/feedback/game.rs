//! One of an entrant's games, with only what that entrant may see of it.

use std::time::Duration;

use itertools::Itertools;
use serde_json::Value;

use super::FeedbackSource;
use crate::error::Result;
use crate::games::{FaultKind, Game, GameToJudge, Seat};
use crate::plan::{GameId, PlayerId};
use crate::results::{GameOutput, Record};
use crate::views::report::blocks::Block;

pub(in crate::views::report) struct OwnGame {
    pub id: GameId,
    pub round: u64,
    pub size: String,
    pub own_seat: Seat,
    pub seats: Vec<SharedSeat>,
    pub fault: Option<SharedFault>,
    /// The game's own keys, as in the JSON of a stored game.
    pub described: Vec<(&'static str, Value)>,
    pub words: GameToJudge,
    /// It has only the entrant's seat.
    pub output: GameOutput,
}

pub(in crate::views::report) struct SharedSeat {
    pub player: PlayerId,
    pub name: String,
    pub is_disqualified: bool,
    pub score: u32,
    pub points: f64,
    pub time: Duration,
}

/// A fault as the entrant sees it. If it is an opponent's, the detail and the moves are withheld.
pub(in crate::views::report) struct SharedFault {
    pub seat: Seat,
    pub kind: FaultKind,
    pub detail: String,
    pub moves: Vec<u32>,
}

impl FeedbackSource<'_> {
    pub(super) fn own_games(&self, player: PlayerId) -> impl Iterator<Item = Result<OwnGame>> {
        let ids = self.index.of(player).games_to_show(self.standing(player));
        let records = ids.into_iter().filter_map(|id| self.results.game(id).transpose());
        records.map(move |record| self.own_game(&record?, player))
    }

    fn own_game(&self, record: &Record, player: PlayerId) -> Result<OwnGame> {
        let header = &self.results.header;
        let spec = &record.spec;
        let own_seat = header.plan.seat_of(spec, player).expect("it is one of the player's games");
        let shared_seat = |(seat, player): (Seat, PlayerId)| SharedSeat {
            player,
            name: self.redactor.name(player).into(),
            is_disqualified: self.results.cutoffs.is_disqualified(player),
            score: record.scores[seat.index()],
            points: record.points(header, seat),
            time: record.times[seat.index()],
        };
        let fault = record.fault.as_ref().map(|fault| {
            let (detail, moves) = if fault.seat == own_seat {
                (self.redactor.text(&fault.detail), fault.moves.clone())
            } else {
                ("The reason is told only to that player.".into(), Vec::new())
            };
            SharedFault { seat: fault.seat, kind: fault.kind, detail, moves }
        });
        let (deal, moves) = self.results.unpack(record)?;
        Ok(OwnGame {
            id: spec.id,
            round: spec.round,
            size: header.config.rules.sizes()[spec.size].label(),
            own_seat,
            seats: header.plan.seating(spec).map(shared_seat).collect(),
            fault,
            described: header.config.rules.describe(spec.size, &deal, &moves),
            words: GameToJudge { size: spec.size, deal, moves },
            output: self.redactor.output(&record.output, own_seat),
        })
    }
}

impl OwnGame {
    pub(super) fn into_block(self, game: &Game) -> Block {
        let scores =
            self.seats.iter().map(|seat| format!("{} has {} {}", seat.name, seat.score, game.score)).join(", and ");
        let forfeit = self.fault.map(|fault| format!(" after a forfeit by {}", self.seats[fault.seat.index()].name));
        let order = (self.seats.len() > 1).then(|| format!(" {} moves first.", self.seats[0].name));
        let sentence =
            format!("Game {}: {scores}{}.{}", self.id.0, forfeit.unwrap_or_default(), order.unwrap_or_default());
        let line = |(key, value): &(&str, Value)| match value {
            Value::Array(items) => format!("{key}: {}", items.iter().join(" ")),
            Value::String(text) => format!("{key}: {text}"),
            other => format!("{key}: {other}"),
        };
        Block::Quoting(sentence, self.described.iter().map(line).join("\n"))
    }
}
