//! Which games the page can replay: all of them if they fit, and otherwise those most worth a look.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::MOST_LEFT_OUT;
use super::budget::ByteBudget;
use super::faults::{self, Faults};
use super::output;
use super::ranking::{Ranking, short_name};
use super::review::PageJudge;
use crate::analysis::review::game_to_judge;
use crate::analysis::{Shortlist, Standing};
use crate::error::Result;
use crate::games::{GameKind, GameToJudge};
use crate::plan::GameId;
use crate::results::{Record, Results};

/// A game played alone comes with so many leading players' games from the same deal.
const COMPANIONS: usize = 8;

/// Why a game is one of a player's picks.
#[derive(Clone, Copy)]
pub(super) enum Pick {
    Forfeited,
    Worst,
    Best,
    Slowest,
}

impl Pick {
    /// Every kind of pick with its name in the page, the most wanted first.
    pub const ALL: [(&str, Self); 4] =
        [("forfeited", Self::Forfeited), ("worst", Self::Worst), ("best", Self::Best), ("slowest", Self::Slowest)];

    pub fn games(self, row: &Standing, forfeited: &[GameId]) -> Vec<GameId> {
        let ids = |list: &Shortlist| list.games().iter().map(|game| game.spec.id).collect();
        match self {
            Self::Forfeited => forfeited.to_vec(),
            Self::Worst => ids(&row.worst),
            Self::Best => ids(&row.best),
            Self::Slowest => ids(&row.slowest),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Replays {
    /// The games are kept as text, since a tree of values would take many times the memory.
    pub replays: Vec<Box<RawValue>>,
    pub selection: Value,
}

struct ReplayPicker<'a> {
    results: &'a Results,
    ranking: &'a Ranking<'a>,
    room: ByteBudget,
    judge: PageJudge,
    games: BTreeMap<GameId, Box<RawValue>>,
}

pub(super) fn select(
    results: &Results,
    ranking: &Ranking,
    faults: &Faults,
    judge: PageJudge,
    room: ByteBudget,
) -> Result<Replays> {
    let mut picker = ReplayPicker { results, ranking, room, judge, games: BTreeMap::new() };
    let has_all_wanted = picker.add_wanted(wanted(ranking, faults))?;
    let whole = has_all_wanted && picker.add_all_others()?;
    let replays = picker.games.into_values().collect();
    Ok(Replays { replays, selection: json!({ "each": Shortlist::LENGTH, "whole": whole, "cut": !has_all_wanted }) })
}

/// The games worth a look, the most wanted first: every player has its worst before any has its second worst.
fn wanted<'a>(ranking: &'a Ranking, faults: &Faults) -> impl Iterator<Item = GameId> + use<'a> {
    let mut picks = Vec::new();
    for (_, pick) in Pick::ALL {
        for (place, row) in ranking.rows().iter().enumerate() {
            picks.extend(pick.games(row, faults.games(place)).into_iter().enumerate());
        }
    }
    picks.sort_by_key(|&(depth, _)| depth);
    let with_company = |picks: &[(usize, GameId)], most| -> Vec<_> {
        picks.iter().flat_map(|&(_, id)| [id].into_iter().chain(companions(ranking, id).take(most))).collect()
    };
    let (first, later) = picks.split_at(picks.partition_point(|&(depth, _)| depth == 0));
    let first = with_company(first, 1);
    let later = with_company(later, 1);
    let company = with_company(&picks, COMPANIONS);
    first.into_iter().chain(first_rounds(ranking)).chain(later).chain(company)
}

/// The other games of a game's sample: its return game, or other players' games from its deal, by rank.
fn companions<'a>(ranking: &'a Ranking, id: GameId) -> impl Iterator<Item = GameId> + use<'a> {
    let count = ranking.header.plan.sample_games();
    let offset = move |nth: u64| match ranking.header.config.game.kind {
        GameKind::Duel => nth,
        GameKind::Solo => ranking.rows()[nth as usize].id.index() as u64,
    };
    (0..count).map(move |nth| GameId(id.0 / count * count + offset(nth))).filter(move |&other| other != id)
}

/// Each pairing's first round, so that every cell of the crosstable has a game to show.
fn first_rounds<'a>(ranking: &'a Ranking) -> impl Iterator<Item = GameId> + use<'a> {
    let plan = &ranking.header.plan;
    let seats = ranking.header.config.game.kind.seats() as u64;
    let in_crosstable = ranking.in_crosstable().len();
    plan.pairings()
        .filter(move |&pairing| plan.players(pairing).iter().all(|&player| ranking.place(player) < in_crosstable))
        .flat_map(move |pairing| (0..seats).map(move |index| plan.nth(pairing, index).id))
}

impl ReplayPicker<'_> {
    /// Adds the wanted games that fit, and returns whether all of them did.
    fn add_wanted(&mut self, wanted: impl Iterator<Item = GameId>) -> Result<bool> {
        let mut left_out = 0;
        for id in wanted {
            if left_out == MOST_LEFT_OUT {
                break;
            }
            if !self.games.contains_key(&id)
                && let Some(record) = self.results.game(id)?
            {
                match self.admit(&record)? {
                    Some(game) => _ = self.games.insert(id, game),
                    None => left_out += 1,
                }
            }
        }
        Ok(left_out == 0)
    }

    /// Adds every other game, or none if they do not all fit, and returns which.
    fn add_all_others(&mut self) -> Result<bool> {
        let mut others = Vec::new();
        for record in self.results.games() {
            let record = record?;
            if !self.games.contains_key(&record.spec.id) {
                let Some(game) = self.admit(&record)? else { return Ok(false) };
                others.push((record.spec.id, game));
            }
        }
        self.games.extend(others);
        Ok(true)
    }

    /// A game's JSON, if there is room for it.
    fn admit(&mut self, record: &Record) -> Result<Option<Box<RawValue>>> {
        let (mut game, words) = replay(self.results, self.ranking, record)?;
        if self.results.header.manifest.keeps_output {
            let last_frame = words.moves.len() + usize::from(record.fault.is_some());
            game["output"] = output::calls(&record.output, last_frame);
        }
        if let Some(review) = self.judge.review(&words) {
            game["review"] = review;
        }
        Ok(self.room.admit(&game))
    }
}

/// A game's JSON, without its output and its review, and its words for a judge.
pub(super) fn replay(results: &Results, ranking: &Ranking, record: &Record) -> Result<(Value, GameToJudge)> {
    let header = &results.header;
    let spec = &record.spec;
    let rules = &header.config.rules;
    let words = game_to_judge(results, record)?;
    let seats = header.plan.seating(spec).map(|(seat, player)| {
        json!({
            "player": ranking.place(player),
            "score": record.scores[seat.index()],
            "points": record.points(header, seat),
            "time": record.times[seat.index()].as_nanos() as u64,
        })
    });
    let fault = record.fault.as_ref().map(|fault| {
        json!({ "seat": fault.seat, "kind": fault.kind.name(), "detail": faults::detail(fault), "moves": fault.moves })
    });
    let mut game = json!({
        "id": spec.id.0,
        "round": spec.round,
        "size": rules.sizes()[spec.size].label(),
        "seats": seats.collect::<Value>(),
        "fault": fault,
        "described": Value::from_iter(rules.describe(spec.size, &words.deal, &words.moves)),
    });
    if let Some(hider) = header.hider_name(spec.round) {
        game["hider"] = short_name(hider).into();
    }
    Ok((game, words))
}
