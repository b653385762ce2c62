//! The answer of `analyse` for one game.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::blocks::{Block, Table};
use super::review_words::{capitalised, cost_text, number, reach_advice, write_commands};
use super::text;
use crate::analysis::review::GameReview;
use crate::games::{GameKind, JudgeTerms, Judgement, Reach, Seat};
use crate::results::{Header, Record};
use crate::words::counted;

pub(crate) fn json(header: &Header, record: &Record, review: &GameReview) -> Value {
    let game = &review.game;
    let terms = header.config.game.judge_terms;
    let described = Value::from_iter(header.config.rules.describe(game.size, &game.deal, &game.moves));
    // The `moves` of `ringside games` may begin with the deal.
    let first = described["moves"].as_array().map_or(0, |moves| moves.len() - game.moves.len());
    let one_move = |(index, judgement): (usize, &Option<Judgement>)| {
        let judgement = judgement.as_ref();
        json!({
            "move": first + index,
            "number": index + 1,
            terms.move_noun: game.moves[index],
            "seat": review.seats[index],
            "loss": judgement.map(|judgement| number(judgement.loss)),
            "best": judgement.map_or(&[][..], |judgement| &judgement.best),
            "value": judgement.map(|judgement| number(judgement.value)),
            "blunder": judgement.and_then(|judgement| judgement.blunder.as_ref()).map(|blunder| blunder.kind.key),
        })
    };
    json!({
        "id": record.spec.id.0,
        "players": header.plan.seating(&record.spec).map(|(_, player)| header.name(player)).collect_vec(),
        "moves": review.judgements.iter().enumerate().map(one_move).collect_vec(),
    })
}

pub(crate) fn write_text(
    header: &Header,
    record: &Record,
    review: &GameReview,
    lists_all: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let report = GameReport { header, record, review, terms: header.config.game.judge_terms };
    let mut blocks = vec![Block::Title(report.title()), Block::Sentences(report.summary())];
    blocks.extend(report.table(lists_all).into_block());
    text::write(&blocks, out)?;
    let blunders = report.judged().filter(|(_, judgement)| judgement.blunder.is_some());
    match blunders.max_by(|(_, one), (_, other)| one.loss.total_cmp(&other.loss)) {
        Some((index, _)) => write_commands(header, record.spec.id.0, index, out),
        None => Ok(()),
    }
}

struct GameReport<'a> {
    header: &'a Header,
    record: &'a Record,
    review: &'a GameReview,
    terms: &'a JudgeTerms,
}

impl GameReport<'_> {
    fn name(&self, seat: Seat) -> &str {
        self.header.name(self.header.plan.player(&self.record.spec, seat))
    }

    fn judged(&self) -> impl Iterator<Item = (usize, &Judgement)> {
        self.review.judgements.iter().enumerate().filter_map(|(index, judgement)| Some((index, judgement.as_ref()?)))
    }

    fn title(&self) -> String {
        let config = &self.header.config;
        let spec = &self.record.spec;
        let mut seats = self.header.plan.seating(spec).map(|(seat, _)| {
            format!("{} with {} {}", self.name(seat), self.record.scores[seat.index()], config.game.score)
        });
        let size = config.rules.sizes()[spec.size].label();
        format!("Game {}: {} {size}, {}", spec.id.0, config.game.title, seats.join(", "))
    }

    fn summary(&self) -> Vec<String> {
        let moves = self.review.game.moves.len();
        let mut sentences = Vec::new();
        if let Some(fault) = &self.record.fault {
            sentences.push(format!(
                "{} forfeited it ({}) after {}.",
                self.name(fault.seat),
                fault.kind.name(),
                counted(moves as u64, "move")
            ));
        }
        let advice = reach_advice(self.review.reach == Reach::OutOfTime);
        let Some((first, judgement)) = self.judged().next() else {
            sentences.push(if moves == 0 {
                "It has no move to judge.".into()
            } else {
                format!("No move is within reach: {advice}.")
            });
            return sentences;
        };
        sentences.push(match first {
            0 => format!("All {} are judged.", counted(moves as u64, "move")),
            _ => format!("Moves {} to {moves} are judged. The earlier ones are out of reach: {advice}.", first + 1),
        });
        if self.header.config.game.kind == GameKind::Duel {
            sentences.push(format!("From move {} on, best play {}.", first + 1, self.outcome_of_best_play(judgement)));
        }
        sentences.extend(self.header.plan.seating(&self.record.spec).map(|(seat, _)| self.seat_summary(seat)));
        sentences
    }

    /// How a duel ends if this move and all after it are the best.
    fn outcome_of_best_play(&self, judgement: &Judgement) -> String {
        // The height is the first seat's final lead after the move that was made, so the move's loss is given back.
        let loss_of_first_seat = if judgement.seat == Seat(0) { judgement.loss } else { -judgement.loss };
        let lead = f64::from(judgement.height) + loss_of_first_seat;
        if lead == 0.0 {
            return "ends in a draw".into();
        }
        let winner = if lead < 0.0 { Seat(1) } else { Seat(0) };
        format!("wins by {} for {}", lead.abs(), self.name(winner))
    }

    fn seat_summary(&self, seat: Seat) -> String {
        let own = self.judged().filter(|(_, judgement)| judgement.seat == seat && judgement.blunder.is_some());
        let losses = own.map(|(_, judgement)| judgement.loss).collect_vec();
        if losses.is_empty() {
            return format!("{} made no blunder there.", self.name(seat));
        }
        let cost = cost_text(self.terms, losses.iter().sum());
        let noun = if cost == "1" { self.terms.cost_noun.trim_end_matches('s') } else { self.terms.cost_noun };
        format!("{} threw away {cost} {noun} in {}.", self.name(seat), counted(losses.len() as u64, "blunder"))
    }

    fn table(&self, lists_all: bool) -> Table {
        let row = |(index, judgement): (usize, &Judgement)| {
            vec![
                (index + 1).to_string(),
                self.name(judgement.seat).into(),
                self.review.game.moves[index].to_string(),
                cost_text(self.terms, judgement.loss),
                best_text(&judgement.best),
                judgement.blunder.as_ref().map_or("", |blunder| blunder.kind.words).into(),
            ]
        };
        let rows = self.judged().filter(|(_, judgement)| lists_all || judgement.blunder.is_some()).map(row).collect();
        let lost = format!("{} lost", self.terms.cost_noun);
        let headings = ["move", "player", self.terms.move_noun, &lost, "best", "lost in"].map(capitalised).into();
        Table { caption: String::new(), headings, names: 1..2, rows }.ending_in_words()
    }
}

/// The first few best moves, so that the table fits a terminal.
fn best_text(best: &[u32]) -> String {
    const MOST: usize = 3;
    best.iter().take(MOST).join(" ") + if best.len() > MOST { " …" } else { "" }
}
