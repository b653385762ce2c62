//! What belongs to each player, sorted out once so that no player's feedback has to search the whole run.

use std::collections::{BTreeMap, BinaryHeap};

use itertools::Itertools;

use crate::analysis::{Comparison, Shortlist, Standing, Summary};
use crate::error::Result;
use crate::games::GameKind;
use crate::plan::stages::Match;
use crate::plan::{GameId, PlayerId};
use crate::results::{Fault, Results};
use crate::views::report::caveats::{self, Caveat};

/// Beside its most telling games, a player gets so many of the earliest rounds.
const MOST_GAMES: usize = 1000;

pub(super) struct Index {
    players: Vec<PlayerIndex>,
    pub caveats: Vec<Caveat>,
    /// How many players have a rank.
    pub ranked: usize,
}

#[derive(Default)]
pub(super) struct PlayerIndex {
    /// Its place in the standings, from 0.
    pub place: usize,
    /// This counts games with a disqualified player too.
    pub played: u64,
    /// Its faults, by the name of their kind.
    pub faults: BTreeMap<&'static str, FaultGroup>,
    /// Against each opponent in a duel, with this player as `a`.
    pub comparisons: Vec<Comparison>,
    /// Its match in each stage that it took part in, or `None` for a bye.
    pub matches: Vec<(usize, Option<Match>)>,
    /// The indexes of the caveats that are about it, or about the whole run.
    pub caveats: Vec<usize>,
    forfeited: Vec<GameId>,
    /// Games go by their round first, so that every opponent is among them.
    earliest: BinaryHeap<(u64, GameId)>,
}

pub(super) struct FaultGroup {
    pub count: u64,
    pub first_game: GameId,
    pub first: Fault,
}

impl Index {
    pub fn new(results: &Results, summary: &Summary) -> Result<Self> {
        let header = &results.header;
        let mut players: Vec<_> = header.players().map(|_| PlayerIndex::default()).collect();
        for (place, row) in summary.standings.iter().enumerate() {
            players[row.id.index()].place = place;
        }
        for record in results.games() {
            let record = record?;
            for (seat, id) in header.plan.seating(&record.spec) {
                players[id.index()].add_game(record.spec.round, record.spec.id, record.fault_of(seat));
            }
        }
        if header.config.game.kind == GameKind::Duel {
            for pair in summary.comparisons.iter().flat_map(|&pair| [pair, pair.reversed()]) {
                players[pair.a.index()].comparisons.push(pair);
            }
        }
        for (number, stage) in summary.stages.iter().enumerate() {
            for played in &stage.matches {
                for id in played.players {
                    players[id.index()].matches.push((number, Some(played.clone())));
                }
            }
            for id in &stage.byes {
                players[id.index()].matches.push((number, None));
            }
        }
        let caveats = caveats::of(header, summary);
        let everyone: Vec<_> = header.players().collect();
        for (index, caveat) in caveats.iter().enumerate() {
            let concerned = if caveat.is_of_run() { &everyone } else { &caveat.players };
            for id in concerned {
                players[id.index()].caveats.push(index);
            }
        }
        let ranked = summary.standings.iter().filter(|row| row.has_rank()).count();
        Ok(Self { players, caveats, ranked })
    }

    pub fn of(&self, player: PlayerId) -> &PlayerIndex {
        &self.players[player.index()]
    }
}

impl PlayerIndex {
    fn add_game(&mut self, round: u64, id: GameId, fault: Option<&Fault>) {
        self.played += 1;
        self.earliest.push((round, id));
        if self.earliest.len() > MOST_GAMES {
            self.earliest.pop();
        }
        let Some(fault) = fault else { return };
        let new_group = || FaultGroup { count: 0, first_game: id, first: fault.clone() };
        let group = self.faults.entry(fault.kind.name()).or_insert_with(new_group);
        group.count += 1;
        if group.count == 1 || self.forfeited.len() < Shortlist::LENGTH {
            self.forfeited.push(id);
        }
    }

    /// Its forfeited, worst, slowest and best games, and then its earliest.
    pub fn games_to_show(&self, standing: &Standing) -> Vec<GameId> {
        let shortlists = [&standing.worst, &standing.slowest, &standing.best];
        let listed = shortlists.into_iter().flat_map(Shortlist::games).map(|game| game.spec.id);
        let earliest = self.earliest.iter().sorted().map(|&(_, id)| id);
        self.forfeited.iter().copied().chain(listed).chain(earliest).unique().collect()
    }
}
