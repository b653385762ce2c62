//! What a ladder tells one entrant alone: the reasons for its faults, and what it printed in practice.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::analysis::Standing;
use crate::plan::PlayerId;
use crate::results::ladder::LadderGames;
use crate::results::{Fault, Record};
use crate::views::report::feedback::Redactor;
use crate::views::report::html::budget::ByteBudget;
use crate::views::report::html::faults::{self, TakenDetail};
use crate::views::report::html::output;
use crate::views::report::live::without_details;

/// An entrant is sent this much of what it has printed.
const OWN_BYTES: usize = 300_000;

/// Gathers what each entrant alone may see.
pub(super) struct OwnParts<'a> {
    games: &'a LadderGames<'a>,
    redactor: Redactor,
    entrants: HashMap<&'a str, OwnPart>,
}

struct OwnPart {
    faults: Vec<Value>,
    practice: Vec<Value>,
    room: ByteBudget,
}

impl<'a> OwnParts<'a> {
    pub fn new(games: &'a LadderGames) -> Self {
        Self { games, redactor: Redactor::new(&games.ranked.header), entrants: HashMap::new() }
    }

    /// A player that the config lists has no entrant.
    fn part_of(&mut self, player: PlayerId) -> Option<&mut OwnPart> {
        let entrant = &self.games.field.members[player.index()].version.as_ref()?.entrant;
        let empty = || OwnPart { faults: Vec::new(), practice: Vec::new(), room: ByteBudget::new(OWN_BYTES) };
        Some(self.entrants.entry(entrant).or_insert_with(empty))
    }

    pub fn add_faults(&mut self, row: &Standing, TakenDetail { kind, count, detail, .. }: &TakenDetail) {
        let detail = self.redactor.text(&without_details(detail));
        if let Some(part) = self.part_of(row.id) {
            part.faults.push(json!({ "player": row.player(), "kind": kind, "count": count, "detail": detail }));
        }
    }

    /// Adds a practice game of so many `moves` for each of its players that printed in it or forfeited it.
    pub fn add_game(&mut self, id: u64, record: &Record, moves: usize) {
        let last_frame = moves + usize::from(record.fault.is_some());
        for (seat, player) in self.games.practice.header.plan.seating(&record.spec) {
            let printed = self.redactor.output(&record.output, seat);
            let fault = record.fault_of(seat);
            if printed.calls().next().is_none() && fault.is_none() {
                continue;
            }
            let own_fault =
                |fault: &Fault| json!({ "detail": self.redactor.text(&faults::detail(fault)), "moves": fault.moves });
            let game = json!({
                "game": id,
                "output": output::calls(&printed, last_frame),
                "fault": fault.map(own_fault),
            });
            if let Some(part) = self.part_of(player)
                && part.room.spend(&game)
            {
                part.practice.push(game);
            }
        }
    }

    pub fn finish(self) -> HashMap<String, Value> {
        let json = |part: OwnPart| json!({ "faults": part.faults, "practice": part.practice });
        self.entrants.into_iter().map(|(entrant, part)| (entrant.to_owned(), json(part))).collect()
    }
}
