//! The answer of `compare` for more than two players, or for two against a pool.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::blocks::{Block, Table};
use super::caveats::too_lucky_text;
use super::compare::{decimals, how_to_get_more_games};
use super::luck::{basis_note, unseen_forfeits_note, with_basis};
use super::text;
use crate::analysis::luck::{Basis, Obstacle};
use crate::analysis::sequential::{Outcome, RankedPair, RankedPlayer, Ranking};
use crate::analysis::stats::Estimate;
use crate::games::Shuffle;
use crate::results::Header;
use crate::words::{counted, printable, thousands};

/// The closing sentence compares so many players with the next.
const MOST_CLAUSES: usize = 5;

pub(crate) struct RankingReport<'a> {
    pub header: &'a Header,
    pub ranking: &'a Ranking,
    /// How sure the whole order must be, in percent.
    pub confidence: f64,
    pub was_interrupted: bool,
    pub is_out_of_time: bool,
}

impl RankingReport<'_> {
    /// The table, and then the sentence on one line.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let header = self.header;
        let too_lucky_note = |row: &RankedPlayer| Some(too_lucky_text(header, row.id, row.too_lucky?));
        let mut notes: Vec<_> = self.ranking.players.iter().filter_map(too_lucky_note).collect();
        notes.extend(self.basis_notes());
        let mut blocks = vec![Block::Table(self.table())];
        blocks.extend((!notes.is_empty()).then_some(Block::Sentences(notes)));
        text::write(&blocks, out)?;
        writeln!(out, "\n{}", printable(&self.sentence()))
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { header, ranking, .. } = self;
        let player = |(row, rank): (&RankedPlayer, u32)| {
            json!({
                "rank": rank,
                "player": header.name(row.id),
                "games": row.games,
                "points_per_game": row.points,
                "faults": row.faults,
                "disqualified": row.is_disqualified,
                "too_lucky": row.too_lucky.is_some(),
            })
        };
        let mut answer = ranking.first_against_best().map_or(json!({}), |pair| self.comparison(&pair));
        answer["game"] = header.config.game.name.into();
        answer["seed"] = header.config.seed.map(|seed| seed.0).into();
        answer["confidence"] = self.confidence.into();
        answer["games"] = ranking.games.into();
        answer["against"] = ranking.pool.iter().map(|&id| header.name(id)).collect();
        answer["ranking"] = ranking.players.iter().zip(1..).map(player).collect();
        answer["comparisons"] = ranking.pairs.iter().map(|pair| self.comparison(pair)).collect();
        answer["shuffle"] = json!(header.manifest.shuffle.as_ref().map(Shuffle::counts));
        answer["sentence"] = self.sentence().into();
        writeln!(out, "{answer:#}")
    }

    /// Says which points the table has, and where a lead goes by others.
    fn basis_notes(&self) -> Vec<String> {
        let bases: Vec<_> =
            self.neighbours().filter(|pair| pair.finding.lead.is_some()).map(|pair| pair.basis).collect();
        let note = |basis: Basis| {
            let subject = match basis.obstacle() {
                Some(Obstacle::Forfeit(id) | Obstacle::TooLucky(id)) => {
                    format!("Each figure for {}", self.header.name(id))
                }
                _ if bases.iter().all_equal() => "The table".into(),
                _ => "The rest of the table".into(),
            };
            basis_note(self.header, &subject, basis)
        };
        let fewest_boards = self.ranking.players.iter().filter(|row| !row.is_disqualified).map(|row| row.games).min();
        let unseen = bases.iter().find_map(|&basis| unseen_forfeits_note(self.header, basis, fewest_boards?));
        let fallbacks_first = bases.iter().copied().sorted_by_key(|&basis| basis == Basis::Adjusted);
        fallbacks_first.filter_map(note).unique().chain(unseen).collect()
    }

    fn comparison(&self, pair: &RankedPair) -> Value {
        let difference = pair.finding.lead.map(Estimate::negated);
        let comparison = json!({
            "a": self.header.name(pair.a),
            "b": self.header.name(pair.b),
            "verdict": pair.finding.outcome,
            "difference": difference.map(|difference| difference.value),
            "difference_error": difference.and_then(|difference| difference.error),
        });
        with_basis(comparison, pair.basis)
    }

    /// Each player against the next in rank.
    fn neighbours(&self) -> impl Iterator<Item = RankedPair> {
        self.ranking.players.iter().tuple_windows().filter_map(|(row, next)| self.ranking.pair(row.id, next.id))
    }

    fn table(&self) -> Table {
        let mut neighbours = self.neighbours();
        let row = |(row, rank): (&RankedPlayer, u32)| {
            let lead = neighbours.next().and_then(|pair| pair.finding.lead);
            vec![
                if row.is_disqualified { "DQ".into() } else { rank.to_string() },
                self.header.name(row.id).into(),
                thousands(row.games),
                row.points.filter(|_| !row.is_disqualified).map_or("-".into(), |points| format!("{points:.3}")),
                lead.map_or("-".into(), |lead| lead.plus_minus(3)),
                thousands(row.faults),
            ]
        };
        Table {
            caption: String::new(),
            headings: ["#", "Player", "Games", "Points", "Lead over the next", "Faults"].map(String::from).into(),
            names: 1..2,
            rows: self.ranking.players.iter().zip(1..).map(row).collect(),
        }
    }

    fn sentence(&self) -> String {
        let Self { header, ranking, .. } = self;
        if ranking.players.iter().all(|row| row.is_disqualified) {
            return "Every player is disqualified for its faults.".into();
        }
        let rest = (ranking.players.len() > MOST_CLAUSES + 1).then(|| "the table has the other leads".into());
        let clauses = self.neighbours().take(MOST_CLAUSES).map(|pair| self.clause(&pair)).chain(rest).join("; ");
        let pool = ranking.pool.iter().map(|&id| header.name(id)).join(" and ");
        let against = if pool.is_empty() { String::new() } else { format!("Against {pool}, ") };
        let games = counted(ranking.games, "game");
        let is_open = self.neighbours().any(|pair| pair.finding.outcome == Outcome::Undecided);
        let cure = how_to_get_more_games(self.was_interrupted, self.is_out_of_time, ranking.is_out_of_deals);
        let cure = if is_open { format!("; {cure}") } else { String::new() };
        format!("{against}{clauses}, with {}% confidence after {games}{cure}.", self.confidence)
    }

    fn clause(&self, pair: &RankedPair) -> String {
        let a = self.header.name(pair.a);
        let b = self.header.name(pair.b);
        let by = |lead: Estimate| format!("by {} points a game", lead.plus_minus(decimals(lead)));
        match (pair.finding.outcome, pair.finding.lead) {
            (Outcome::Better, Some(lead)) => format!("{a} is better than {b} {}", by(lead)),
            (Outcome::Worse, Some(lead)) => format!("{b} is better than {a} {}", by(lead.negated())),
            (Outcome::Better | Outcome::Worse, None) => format!("{b} is disqualified for its faults"),
            (Outcome::Equal, _) => format!("{a} and {b} are within the margin"),
            (Outcome::Undecided, _) => format!("{a} and {b} cannot be told apart"),
        }
    }
}
