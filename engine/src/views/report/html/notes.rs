//! The sentences of the text report, cut to fit the page. The script lays them out, and words none of them itself.

use serde_json::{Value, json};

use super::budget::{ByteBudget, clipped};
use super::ranking::Ranking;
use crate::views::report::blocks::Block;
use crate::views::report::caveats::{self, Caveat};
use crate::views::report::{awards, luck, notes};

const NOTE_LETTERS: usize = 1000;
const BY_PLAYER_BYTES: usize = 200_000;

fn note(text: &str) -> String {
    clipped(text, NOTE_LETTERS)
}

fn paragraph(block: Block) -> Option<String> {
    match block {
        Block::Sentences(sentences) if !sentences.is_empty() => Some(note(&sentences.join(" "))),
        _ => None,
    }
}

pub(super) fn of(ranking: &Ranking) -> Value {
    let Ranking { header, summary, .. } = ranking;
    let all = caveats::of(header, summary);
    let (of_run, of_players): (Vec<_>, _) = caveats::abridged(header, &all).into_iter().partition(Caveat::goes_first);
    let texts = |caveats: Vec<Caveat>| caveats.iter().map(|caveat| note(&caveat.text)).collect::<Value>();
    let prize = |award: awards::Award| {
        let winner = award.winner.map(|id| ranking.place(id));
        json!({ "title": award.title, "winner": winner, "remark": award.remark.as_deref().map(note) })
    };
    json!({
        "scoring": paragraph(notes::preamble(header)),
        "disqualified": notes::disqualified(header),
        "ofRun": texts(of_run),
        "ofPlayers": texts(of_players),
        "byPlayer": by_player(ranking, &all),
        "luck": luck::explanation(summary),
        "sprt": paragraph(notes::sprt(header, summary)),
        "prizes": awards::of(header, summary).into_iter().map(prize).collect::<Value>(),
    })
}

/// Every note about players, with none summed up, for the players' own views.
fn by_player(ranking: &Ranking, caveats: &[Caveat]) -> Value {
    let disqualified = ranking.rows().iter().filter(|row| row.disqualified);
    let mut found: Vec<_> = disqualified.map(|row| (vec![row.id], notes::fault_count(row))).collect();
    let of_players = caveats.iter().filter(|caveat| !caveat.is_of_run());
    found.extend(of_players.map(|caveat| (caveat.players.clone(), caveat.text.clone())));
    ByteBudget::new(BY_PLAYER_BYTES).excerpt(found.iter().map(|(players, text)| {
        json!({ "players": players.iter().map(|&id| ranking.place(id)).collect::<Value>(), "text": note(text) })
    }))
}
