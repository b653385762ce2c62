//! The answer of `compare`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::blocks::{Block, Table};
use super::caveats::{self, Caveat, CaveatKind};
use super::luck::{basis_note, unseen_forfeits_note, with_basis};
use super::{json, notes, outline, tables, text};
use crate::analysis::Summary;
use crate::analysis::sequential::{CompareRule, Outcome};
use crate::analysis::stats::Estimate;
use crate::error::Result;
use crate::games::Shuffle;
use crate::plan::PlayerId;
use crate::results::{Header, Results};
use crate::words::{counted, printable};

pub(crate) struct CompareReport<'a> {
    header: &'a Header,
    summary: Summary,
    caveats: Vec<Caveat>,
    rule: &'a CompareRule,
    /// How sure the answer must be, in percent.
    confidence: f64,
    was_interrupted: bool,
    /// The disqualified player, or the first if both are.
    disqualified: Option<PlayerId>,
    pub outcome: Outcome,
}

impl<'a> CompareReport<'a> {
    pub fn new(results: &'a Results, rule: &'a CompareRule, confidence: f64, was_interrupted: bool) -> Result<Self> {
        let header = &results.header;
        let disqualified = header.players().find(|&id| results.cutoffs.is_disqualified(id));
        let outcome = match disqualified {
            Some(PlayerId(0)) => Outcome::Worse,
            Some(_) => Outcome::Better,
            None => rule.finding().outcome,
        };
        let summary = Summary::of(results)?;
        let mut caveats = caveats::of(header, &summary);
        // The last sentence says whether the games sufficed, by a test that allows for looking as it goes.
        caveats.retain(|caveat| !matches!(caveat.kind, CaveatKind::Unfinished | CaveatKind::TooClose));
        Ok(Self { header, summary, caveats, rule, confidence, was_interrupted, disqualified, outcome })
    }

    /// The figures, and then the sentence on one line.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut blocks = vec![Block::Table(tables::standings(self.header, &self.summary, false))];
        blocks.extend(tables::by_size(self.header, &self.summary).and_then(Table::into_block));
        if !self.caveats.is_empty() {
            blocks.push(outline::sentences(caveats::abridged(self.header, &self.caveats)));
        }
        blocks.extend(notes::faults_and_rejections(self.header, &self.summary));
        if self.disqualified.is_none()
            && let Some(note) = basis_note(self.header, "The answer", self.rule.basis())
        {
            let mut sentences = vec![note];
            sentences.extend(unseen_forfeits_note(self.header, self.rule.basis(), self.rule.games() / 2));
            blocks.push(Block::Sentences(sentences));
        }
        text::write(&blocks, out)?;
        writeln!(out, "\n{}", printable(&self.sentence()))
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let difference = self.rule.finding().lead.filter(|_| self.disqualified.is_none()).map(Estimate::negated);
        let answer = json!({
            "game": self.header.config.game.name,
            "seed": self.header.config.seed.map(|seed| seed.0),
            "a": self.header.name(PlayerId(0)),
            "b": self.header.name(PlayerId(1)),
            "verdict": self.outcome,
            "difference": difference.map(|difference| difference.value),
            "difference_error": difference.and_then(|difference| difference.error),
            "plain_difference": self.plain_lead().map(|lead| lead.negated().value),
            "plain_error": self.plain_lead().and_then(|lead| lead.error),
            "confidence": self.confidence,
            "games": self.rule.games(),
            "disqualified": self.disqualified.map(|id| self.header.name(id)),
            "repeats_games": !self.summary.repetitions.is_empty(),
            "shuffle": self.header.manifest.shuffle.as_ref().map(Shuffle::counts),
            "caveats": self.caveats.iter().map(|caveat| json::caveat(self.header, caveat)).collect::<Value>(),
            "sentence": self.sentence(),
        });
        writeln!(out, "{:#}", with_basis(answer, self.rule.basis()))
    }

    /// The first player's lead as a report gives it, with an error that makes no allowance for looking.
    fn plain_lead(&self) -> Option<Estimate> {
        Some(self.summary.comparison(PlayerId(1), PlayerId(0))?.gap())
    }

    fn cure(&self) -> &'static str {
        let manifest = &self.header.manifest;
        let plans_every_deal = manifest.shuffle.as_ref().is_some_and(|shuffle| shuffle.distinct == manifest.rounds);
        let is_out_of_deals = plans_every_deal && self.rule.games() == self.header.plan.games();
        let is_out_of_time = self.rule.is_out_of_time() && !self.rule.is_out_of_games();
        how_to_get_more_games(self.was_interrupted, is_out_of_time, is_out_of_deals)
    }

    fn sentence(&self) -> String {
        let a = self.header.name(PlayerId(0));
        let b = self.header.name(PlayerId(1));
        let games = counted(self.rule.games(), "game");
        let sure = format!("{}% confidence", self.confidence);
        if let Some(id) = self.disqualified {
            let loser = self.header.name(id);
            let winner = if id == PlayerId(0) { b } else { a };
            return format!("{winner} is better than {loser}, which is disqualified for its faults.");
        }
        let cure = self.cure();
        let bounded = self.rule.finding().lead.filter(|lead| lead.error.is_some());
        let Some(lead) = bounded.or_else(|| self.plain_lead()) else {
            return format!("{a} and {b} have no games to compare; {cure}.");
        };
        let is_first_ahead = lead.value >= 0.0;
        let ahead = if is_first_ahead { a } else { b };
        let behind = if is_first_ahead { b } else { a };
        let lead = Estimate { value: lead.value.abs(), ..lead };
        let by = format!("{} points a game", lead.plus_minus(decimals(lead)));
        match self.outcome {
            Outcome::Better | Outcome::Worse => {
                format!("{ahead} is better than {behind} by {by}, with {sure} after {games}.")
            }
            Outcome::Equal => format!("{a} and {b} are within the margin, {by} apart, with {sure} after {games}."),
            Outcome::Undecided if bounded.is_none() => format!(
                "{ahead} leads {behind} by {by} (a report's plain 95% error), but {games} are too few for a verdict; \
                 {cure}."
            ),
            Outcome::Undecided if lead == (Estimate { value: 0.0, error: Some(0.0) }) => {
                format!("{a} and {b} cannot be told apart: they were level throughout {games}.")
            }
            Outcome::Undecided => {
                format!("{a} and {b} cannot be told apart with {sure} after {games}: {ahead} leads by {by}; {cure}.")
            }
        }
    }
}

/// Why there are no more games, or how to get them.
pub(super) fn how_to_get_more_games(
    was_interrupted: bool,
    is_out_of_time: bool,
    is_out_of_deals: bool,
) -> &'static str {
    if was_interrupted {
        "the run was interrupted"
    } else if is_out_of_time {
        "--seconds allows more time"
    } else if is_out_of_deals {
        "more games need a file with more distinct deals"
    } else {
        "--games allows more"
    }
}

/// How many decimals show two figures of the error.
pub(super) fn decimals(estimate: Estimate) -> usize {
    let Some(error) = estimate.error.filter(|&error| error > 0.0) else { return 2 };
    (1.0 - error.log10().floor()).clamp(2.0, 9.0) as usize
}
