//! An entrant's feedback as a page. It is made from a [`Feedback`] alone, and never sees the results.
//!
//! `script/feedback.d.ts` declares the JSON.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Write;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::budget::{ByteBudget, clipped, clipped_lines, embedded};
use super::document::{self, PageKind};
use super::ranking::short_name;
use super::review::{self, PageJudge};
use super::{DATA_BYTES, MOST_LEFT_OUT, TITLE_LETTERS, output};
use crate::error::Result;
use crate::plan::PlayerId;
use crate::views::report::blocks::Block;
use crate::views::report::feedback::{Feedback, OwnGame, Section, SharedFault, SharedSeat};

/// Each text is cut to so many characters. A run stores shorter ones, but a results file may have been made elsewhere.
const TEXT_LETTERS: usize = 10_000;
/// This is kept free for the names of the opponents.
const NAME_BYTES: usize = 600_000;

#[derive(Serialize)]
struct Data {
    #[serde(flatten)]
    figures: Value,
    replays: Vec<Box<RawValue>>,
}

/// The players that the page names. The entrant is the first, and the opponents follow as they are met.
struct Players {
    listed: Vec<Value>,
    opponents: HashMap<PlayerId, usize>,
}

impl Players {
    /// Returns an opponent's index in the list, and adds it if it is new.
    fn opponent(&mut self, seat: &SharedSeat) -> usize {
        *self.opponents.entry(seat.player).or_insert_with(|| {
            self.listed.push(player(&seat.name, seat.is_disqualified));
            self.listed.len() - 1
        })
    }

    /// Returns the entrant's index in the list, and notes whether it is disqualified.
    fn entrant(&mut self, seat: &SharedSeat) -> usize {
        self.listed[0] = player(&seat.name, seat.is_disqualified);
        0
    }
}

pub(in crate::views::report) fn write(feedback: Feedback, mut judge: PageJudge, out: &mut dyn Write) -> Result<()> {
    let title = clipped(&feedback.title(), TITLE_LETTERS);
    let game = feedback.game;
    let mut figures = json!({
        "name": title,
        "game": review::game_facts(game),
        "games": feedback.played,
        "sections": feedback.sections.iter().map(section).collect::<Value>(),
    });
    let mut room = ByteBudget::new(DATA_BYTES.saturating_sub(embedded(&figures).len() + NAME_BYTES));
    let mut players = Players { listed: vec![player(&feedback.name, false)], opponents: HashMap::new() };
    let mut replays = BTreeMap::new();
    let mut sizes = BTreeSet::new();
    let mut left_out = 0;
    for own_game in feedback.games {
        let own_game = own_game?;
        let mut replay = replay(&own_game, &mut players);
        if let Some(review) = judge.review(&own_game.words) {
            replay["review"] = review;
        }
        if let Some(replay) = room.admit(&replay) {
            replays.insert(own_game.id, replay);
            sizes.insert(own_game.size);
        } else {
            left_out += 1;
        }
        if left_out == MOST_LEFT_OUT {
            break;
        }
    }
    figures["players"] = players.listed.into();
    figures["sizes"] = json!({ "total": sizes.len() });
    let data = embedded(&Data { figures, replays: replays.into_values().collect() });
    let description = format!("{}: one entrant's results.", game.title);
    Ok(document::write(PageKind::Feedback, game, &title, &description, &data, out)?)
}

fn section(Section { title, blocks }: &Section) -> Value {
    let line = |text: &String| clipped(text, TEXT_LETTERS);
    let lines = |texts: &[String]| texts.iter().map(line).collect::<Value>();
    let cells = |row: &Vec<String>| row.iter().map(|cell| short_name(cell)).collect::<Value>();
    let block = |block: &Block| match block {
        Block::Sentences(sentences) => Some(json!({ "sentences": lines(sentences) })),
        Block::Quoting(sentence, quoted) => {
            Some(json!({ "sentences": [line(sentence)], "quoted": clipped_lines(quoted, TEXT_LETTERS) }))
        }
        Block::Table(table) => Some(json!({
            "table": {
                "caption": table.caption,
                "headings": table.headings,
                "names": table.names.end,
                "rows": table.rows.iter().map(cells).collect::<Value>(),
            },
        })),
        _ => None,
    };
    json!({ "title": title, "blocks": blocks.iter().filter_map(block).collect::<Value>() })
}

fn player(name: &str, is_disqualified: bool) -> Value {
    json!({ "name": short_name(name), "disqualified": is_disqualified })
}

fn replay(game: &OwnGame, players: &mut Players) -> Value {
    let mut seats = Vec::new();
    for (index, seat) in game.seats.iter().enumerate() {
        let is_own = index == game.own_seat.index();
        let player = if is_own { players.entrant(seat) } else { players.opponent(seat) };
        let time = seat.time.as_nanos() as u64;
        seats.push(json!({ "player": player, "score": seat.score, "points": seat.points, "time": time }));
    }
    let fault = game.fault.as_ref().map(|SharedFault { seat, kind, detail, moves }| {
        json!({ "seat": seat, "kind": kind.name(), "detail": clipped_lines(detail, TEXT_LETTERS), "moves": moves })
    });
    let last_frame = game.words.moves.len() + usize::from(fault.is_some());
    json!({
        "id": game.id.0,
        "round": game.round,
        "size": game.size,
        "seats": seats,
        "output": output::calls(&game.output, last_frame),
        "fault": fault,
        "described": Value::from_iter(game.described.iter().cloned()),
    })
}
