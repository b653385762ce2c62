//! A ladder's page: the report's figures, with the replays of its practice games.
//!
//! `script/ladder/data.d.ts` declares what it adds to the JSON.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::budget::{ByteBudget, embedded};
use super::document::{self, PageKind};
use super::faults::{self, Faults};
use super::ranking::Ranking;
use super::replays::{self, Pick, Replays};
use super::{Data, PageJudge, TIME_TO_ANALYSE, description, figures, output, title};
use crate::analysis::review::game_to_judge;
use crate::analysis::{Shortlist, Standing, Summary};
use crate::error::Result;
use crate::plan::{GameId, PlayerId};
use crate::results::ladder::LadderGames;
use crate::results::{Fault, Header, OutputWriter, Printed, Record, Results};
use crate::views::report::feedback::Redactor;
use crate::views::report::live::{TOLD_TO_ENTRANT, without_details};

/// Readers fetch the replays again with each change, so they get less room than in a report.
const REPLAY_BYTES: usize = 1_500_000;
/// An entrant is sent this much of what it has printed.
const OWN_BYTES: usize = 300_000;

pub(in crate::views::report) struct LivePage {
    pub page: Vec<u8>,
    pub data: String,
    pub of_entrants: HashMap<String, Value>,
}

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
    for (place, kind, count, detail) in faults.take_details(TOLD_TO_ENTRANT) {
        own.add_faults(&ranking.rows()[place], kind, count, &detail);
    }
    let mut figures = figures(&ranking, &faults);
    pick_practice_games(&mut figures, games.practice, &ranking)?;
    figures["heat"] = Value::Null;
    figures["setup"] = json!({ "engine": header.manifest.engine, "started": header.manifest.started });
    figures["ladder"] = ladder_facts(games, &ranking);
    let data = embedded(&Data { figures, replays: practice_replays(games.practice, &ranking, reviews, &mut own)? });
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
    let mut config = ranking.header.config.tables();
    config.retain(|(title, _)| !["schedule", "tune"].contains(title));
    for (_, keys) in &mut config {
        keys.retain(|key, _| Some(key) != ranking.header.config.game.deal_count_key);
    }
    let table = |(title, keys): &(&str, toml::Table)| {
        keys.iter().fold(format!("[{title}]\n"), |text, (key, value)| format!("{text}{key} = {value}\n"))
    };
    json!({
        "players": ranking.rows().iter().map(player).collect::<Value>(),
        "rules": config.iter().map(table).collect::<Vec<_>>().join("\n"),
    })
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
        if let Some(Some(review)) = reviews.0.get(&id) {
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

/// Gathers what each entrant alone may see.
struct OwnParts<'a> {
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
    fn new(games: &'a LadderGames) -> Self {
        Self { games, redactor: Redactor::new(&games.ranked.header), entrants: HashMap::new() }
    }

    /// A player that the config lists has no entrant.
    fn part_of(&mut self, player: PlayerId) -> Option<&mut OwnPart> {
        let entrant = &self.games.field.members[player.index()].version.as_ref()?.entrant;
        let empty = || OwnPart { faults: Vec::new(), practice: Vec::new(), room: ByteBudget::new(OWN_BYTES) };
        Some(self.entrants.entry(entrant).or_insert_with(empty))
    }

    fn add_faults(&mut self, row: &Standing, kind: &str, count: u64, detail: &str) {
        let detail = self.redactor.text(&without_details(detail));
        if let Some(part) = self.part_of(row.id) {
            part.faults.push(json!({ "player": row.player(), "kind": kind, "count": count, "detail": detail }));
        }
    }

    fn add_game(&mut self, id: u64, record: &Record, moves: usize) {
        for (seat, player) in self.games.practice.header.plan.seating(&record.spec) {
            let mut printed = OutputWriter::default();
            record
                .output
                .of_seat(seat)
                .for_each(|call| printed.add(Printed { text: &self.redactor.text(call.text), ..call }));
            let printed = printed.finish();
            let fault = record.fault_of(seat);
            if printed.calls().next().is_none() && fault.is_none() {
                continue;
            }
            let own_fault =
                |fault: &Fault| json!({ "detail": self.redactor.text(&faults::detail(fault)), "moves": fault.moves });
            let game = json!({
                "game": id,
                "output": output::calls(&printed, moves + usize::from(record.fault.is_some())),
                "fault": fault.map(own_fault),
            });
            if let Some(part) = self.part_of(player)
                && part.room.spend(&game)
            {
                part.practice.push(game);
            }
        }
    }

    fn finish(self) -> HashMap<String, Value> {
        let json = |part: OwnPart| json!({ "faults": part.faults, "practice": part.practice });
        self.entrants.into_iter().map(|(entrant, part)| (entrant.to_owned(), json(part))).collect()
    }
}
