//! The answer of `analyse` for all games of a player.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::blocks::{Block, Table};
use super::review_words::{capitalised, cost_text, number, reach_advice, write_commands};
use super::text;
use crate::analysis::review::{BlunderTally, PlayerReview, WorstMove};
use crate::games::{BlunderKind, GameKind, JudgeTerms};
use crate::results::Header;
use crate::words::{counted, thousands};

/// So many of the worst moves are shown, each from another game.
const WORST_SHOWN: usize = 5;

pub(crate) fn json(header: &Header, review: &PlayerReview) -> Value {
    let terms = header.config.game.judge_terms;
    let total = review.total();
    let kind = |(kind, tally): (&&BlunderKind, &BlunderTally)| {
        let loss = number(tally.loss);
        json!({ "blunder": kind.key, "count": tally.count, "loss": loss })
    };
    let worst = |worst: &WorstMove| {
        json!({
            "id": worst.id.0,
            "number": worst.index + 1,
            terms.move_noun: worst.played,
            "loss": number(worst.loss),
            "best": worst.best,
            "blunder": worst.blunder.kind.key,
        })
    };
    json!({
        "player": header.name(review.player),
        "games": total.games,
        "forfeited": review.forfeited,
        "moves": total.moves,
        "judged": total.judged,
        "loss": number(total.loss),
        "opponents_loss": number(total.opponents_loss),
        "kinds": terms.kinds.iter().zip(&review.by_kind).map(kind).collect_vec(),
        "worst": review.worst.iter().map(worst).collect_vec(),
    })
}

pub(crate) fn write_text(header: &Header, review: &PlayerReview, out: &mut dyn Write) -> io::Result<()> {
    let report = PlayerReport { header, review, terms: header.config.game.judge_terms };
    let title = format!(
        "{} in {} of {}",
        header.name(review.player),
        counted(review.total().games, "game"),
        header.config.game.title
    );
    let mut blocks = vec![Block::Title(title), Block::Sentences(report.summary())];
    let Some(worst) = review.worst.first() else { return text::write(&blocks, out) };
    blocks.push(Block::Table(report.by_kind().ending_in_words()));
    blocks.extend((review.by_size.len() > 1).then(|| Block::Table(report.by_size())));
    let shown = review.worst.iter().unique_by(|worst| worst.id).take(WORST_SHOWN);
    blocks.push(Block::Sentences(shown.map(|worst| report.worst_sentence(worst)).collect()));
    text::write(&blocks, out)?;
    write_commands(header, worst.id.0, worst.index, out)
}

struct PlayerReport<'a> {
    header: &'a Header,
    review: &'a PlayerReview,
    terms: &'a JudgeTerms,
}

impl PlayerReport<'_> {
    /// The kinds of blunder that it made, the costliest first.
    fn kinds(&self) -> Vec<(&BlunderKind, &BlunderTally)> {
        let made = self.terms.kinds.iter().copied().zip(&self.review.by_kind).filter(|(_, tally)| tally.count > 0);
        made.sorted_by(|(_, one), (_, other)| other.loss.total_cmp(&one.loss)).collect()
    }

    fn cost_a_game(&self, loss: f64) -> f64 {
        self.review.total().a_game(loss * self.terms.cost_per_loss)
    }

    fn summary(&self) -> Vec<String> {
        let PlayerReview { forfeited, unreached, .. } = self.review;
        let total = self.review.total();
        let mut sentences = Vec::new();
        if *forfeited > 0 {
            sentences.push(format!(
                "This leaves out {}; `ringside games --faults` lists those.",
                counted(*forfeited, "forfeited game")
            ));
        }
        if *unreached > 0 {
            sentences.push(format!("The analysis was interrupted, and leaves out {}.", counted(*unreached, "game")));
        }
        if total.games == 0 {
            return sentences;
        }
        sentences.push(if total.judged == total.moves {
            format!("All {} of its moves are judged.", thousands(total.moves))
        } else {
            let share = percent(total.judged as f64, total.moves as f64);
            format!(
                "The last {share} of its moves are judged. As for the rest, {}.",
                reach_advice(self.review.is_out_of_time)
            )
        });
        sentences.push(self.blunders_sentence());
        sentences.extend(self.best_play_sentence());
        sentences
    }

    /// Says what its blunders cost, and which two kinds cost most.
    fn blunders_sentence(&self) -> String {
        let kinds = self.kinds();
        if kinds.is_empty() {
            return "It made no blunder in those.".into();
        }
        let loss = self.review.total().loss;
        let part =
            |(kind, tally): &(&BlunderKind, &BlunderTally)| format!("{} in {}", percent(tally.loss, loss), kind.words);
        let parts = kinds.iter().take(2).map(part).join(", and ");
        format!("Its blunders throw away {:.2} {} a game: {parts}.", self.cost_a_game(loss), self.terms.cost_noun)
    }

    /// In a duel, says what it would concede even if both seats made only best moves within reach.
    fn best_play_sentence(&self) -> Option<String> {
        let total = self.review.total();
        let conceded = total.a_game(total.base as f64);
        let given_back = self.cost_a_game(total.opponents_loss);
        let under_best_play = conceded - self.cost_a_game(total.loss) + given_back;
        (self.header.config.game.kind == GameKind::Duel).then(|| {
            format!(
                "It concedes {conceded:.2} a game. Best play by both, from where the analysis begins, would concede \
                 {under_best_play:.2}; its blunders add to that, and its opponents' hand back {given_back:.2}."
            )
        })
    }

    fn by_kind(&self) -> Table {
        let total = self.review.total();
        let row = |(kind, tally): (&BlunderKind, &BlunderTally)| {
            let worst = tally.worst.map(|(loss, id, index)| {
                format!("{} in game {}, move {}", cost_text(self.terms, loss), id.0, index + 1)
            });
            vec![
                thousands(tally.count),
                format!("{:.2}", total.a_game(tally.count as f64)),
                format!("{:.2}", self.cost_a_game(tally.loss)),
                worst.unwrap_or_default(),
                kind.words.into(),
            ]
        };
        let cost = format!("{} a game", self.terms.cost_noun);
        let headings = ["blunders", "a game", &cost, "worst", "lost in"].map(capitalised).into();
        Table { caption: String::new(), headings, names: 0..0, rows: self.kinds().into_iter().map(row).collect() }
    }

    fn by_size(&self) -> Table {
        let sizes = self.header.config.rules.sizes().iter().zip(&self.review.by_size);
        let rows = sizes.filter(|(_, tally)| tally.games > 0).map(|(size, tally)| {
            vec![
                size.label(),
                thousands(tally.games),
                percent(tally.judged as f64, tally.moves as f64),
                format!("{:.2}", tally.a_game(tally.base as f64)),
                format!("{:.2}", tally.a_game(tally.loss * self.terms.cost_per_loss)),
            ]
        });
        let headings = ["Size", "Games", "Judged", "Conceded", "Thrown away"].map(String::from).into();
        Table { caption: String::new(), headings, names: 0..1, rows: rows.collect() }
    }

    fn worst_sentence(&self, worst: &WorstMove) -> String {
        let noun = self.terms.move_noun;
        format!("Game {}, move {}, {noun} {}. {}", worst.id.0, worst.index + 1, worst.played, worst.blunder.note)
    }
}

/// A share in whole percent, which is 0 or 100 only if it is just that.
fn percent(part: f64, whole: f64) -> String {
    let is_between = part > 0.0 && part < whole;
    let percent = if whole > 0.0 { 100.0 * part / whole } else { 0.0 };
    format!("{:.0}%", if is_between { percent.clamp(1.0, 99.0) } else { percent })
}
