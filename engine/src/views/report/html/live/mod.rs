//! A ladder's page: the report's figures, with the replays of its practice games.
//!
//! `script/ladder/data.d.ts` declares what it adds to the JSON.

mod own_parts;
mod reviews;

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use self::own_parts::OwnParts;
pub(crate) use self::reviews::Reviews;
use super::budget::{ByteBudget, embedded};
use super::document::{self, PageKind};
use super::faults::Faults;
use super::ranking::Ranking;
use super::replays::{self, Pick, Replays};
use super::{Data, description, figures, title};
use crate::analysis::{Shortlist, Standing, Summary};
use crate::error::Result;
use crate::plan::GameId;
use crate::results::ladder::LadderGames;
use crate::results::{Header, Results};
use crate::views::report::live::TOLD_TO_ENTRANT;

/// Readers fetch the replays again with each change, so they get less room than in a report.
const REPLAY_BYTES: usize = 1_500_000;

pub(in crate::views::report) struct LivePage {
    pub page: Vec<u8>,
    pub data: String,
    pub of_entrants: HashMap<String, Value>,
}

/// `header` and `summary` are the public ones of the ranked games.
pub(in crate::views::report) fn page(
    games: &LadderGames,
    header: &Header,
    summary: &Summary,
    reviews: &Reviews,
) -> Result<LivePage> {
    let ranking = Ranking::new(header, summary);
    let mut own = OwnParts::new(games);
    let mut faults = Faults::read(games.ranked, &ranking)?;
    for taken in faults.take_details(TOLD_TO_ENTRANT) {
        own.add_faults(&ranking.rows()[taken.place], &taken);
    }
    let mut figures = figures(&ranking, &faults);
    pick_practice_games(&mut figures, games.practice, &ranking)?;
    figures["heat"] = Value::Null;
    figures["setup"] = json!({ "engine": header.manifest.engine, "started": header.manifest.started });
    figures["ladder"] = ladder_facts(games, &ranking);
    let replays = practice_replays(games.practice, &ranking, reviews, &mut own)?;
    let data = embedded(&Data { figures, replays });
    let mut page = Vec::new();
    document::write(PageKind::Ladder, header.config.game, &title(&ranking), &description(&ranking), &data, &mut page)?;
    Ok(LivePage { page, data, of_entrants: own.finish() })
}

fn ladder_facts(games: &LadderGames, ranking: &Ranking) -> Value {
    let shares_played = games.ranked.shares_played();
    let player = |row: &Standing| {
        let version = games.field.members[row.id.index()].version.as_ref();
        json!({
            "name": row.player(),
            "version": version.map(|version| version.number),
            "played": shares_played[row.id.index()],
        })
    };
    json!({
        "players": ranking.rows().iter().map(player).collect::<Value>(),
        "rules": rules_text(ranking.header),
    })
}

/// The config's tables as TOML, without the schedule and the number of deals, and without `[tune]`.
fn rules_text(header: &Header) -> String {
    let mut tables = Vec::new();
    for (title, keys) in header.config.tables() {
        if ["schedule", "tune"].contains(&title) {
            continue;
        }
        let mut text = format!("[{title}]\n");
        for (key, value) in &keys {
            if Some(key.as_str()) != header.config.game.deal_count_key {
                text += &format!("{key} = {value}\n");
            }
        }
        tables.push(text);
    }
    tables.join("\n")
}

/// A practice game's id in the page. Its id in the plan changes with the field, and a link to it must not.
fn lasting_id(practice: &Results, id: GameId) -> u64 {
    let plan = &practice.header.plan;
    let pairing = plan.spec(id).pairing;
    practice.ladder_pairings()[pairing].number() * plan.games_per_pairing() + plan.count_before(pairing, id)
}

/// Gives each player its worst, best, slowest and forfeited games among those that can be shown.
fn pick_practice_games(figures: &mut Value, practice: &Results, ranking: &Ranking) -> Result<()> {
    let faults = Faults::read(practice, ranking)?;
    for row in Summary::without_luck(practice)?.standings {
        let place = ranking.place(row.id);
        for (name, pick) in Pick::ALL {
            let ids = pick.games(&row, faults.games(place)).into_iter().map(|id| lasting_id(practice, id));
            figures["players"][place]["picks"][name] = ids.collect();
        }
    }
    Ok(())
}

/// As many games as fit, round by round, so that every player has some.
fn practice_replays(practice: &Results, ranking: &Ranking, reviews: &Reviews, own: &mut OwnParts) -> Result<Replays> {
    let plan = &practice.header.plan;
    let mut records: Vec<_> = practice.games().collect::<Result<_>>()?;
    records.sort_by_key(|record| {
        (record.spec.round, record.spec.size, ranking.place(plan.later_player(record.spec.pairing)))
    });
    let mut room = ByteBudget::new(REPLAY_BYTES);
    let mut replays = BTreeMap::new();
    for record in &records {
        let id = lasting_id(practice, record.spec.id);
        let (mut game, words) = replays::replay(practice, ranking, record)?;
        game["id"] = id.into();
        if record.fault.is_some() {
            game["fault"]["detail"] = TOLD_TO_ENTRANT.into();
            game["fault"]["moves"] = json!([]);
        }
        if let Some(review) = reviews.of(id) {
            game["review"] = review.clone();
        }
        let Some(game) = room.admit(&game) else { break };
        replays.insert(id, game);
        own.add_game(id, record, words.moves.len());
    }
    let whole = replays.len() == records.len();
    let selection = json!({ "each": Shortlist::LENGTH, "whole": whole, "cut": !whole });
    Ok(Replays { replays: replays.into_values().collect(), selection })
}
