//! What a ladder shows to everyone, and what it shows to one entrant alone.
//!
//! The report's own writers make the public part. They are given a header and a summary from which every secret has
//! been taken, and of the games that count they see nothing else but how many were forfeited.

use std::collections::HashMap;

use serde_json::Value;

pub(crate) use super::html::live::Reviews;
use super::{html, json};
use crate::analysis::{Shortlist, Summary};
use crate::config::{Config, Located, PlayerConfig, Program};
use crate::error::Result;
use crate::input::Fingerprint;
use crate::results::ladder::LadderGames;
use crate::results::{Build, Fault, Header, Notice, Rejected};

/// The public sees this in place of the reason for a fault or a rejection.
pub(super) const TOLD_TO_ENTRANT: &str = "The reason is told only to its entrant.";

pub(crate) struct LiveReport {
    /// The report's JSON.
    pub standings: Vec<u8>,
    pub page: Vec<u8>,
    /// The JSON that the page has in it, and fetches again as it changes.
    pub page_data: String,
    /// For each entrant, its faults and what it printed in practice.
    pub of_entrants: HashMap<String, Value>,
}

impl LiveReport {
    /// `summary` is that of the ranked games.
    pub fn new(games: &LadderGames, mut summary: Summary, reviews: &Reviews) -> Result<Self> {
        let header = public_header(&games.ranked.header)?;
        for row in &mut summary.standings {
            // A player could spell out a deal in the scores and the times of single games.
            row.scores = Default::default();
            row.worst = Shortlist::default();
            row.best = Shortlist::default();
            row.slowest = Shortlist::default();
            row.first_fault = None;
            row.too_lucky = None;
        }
        let mut standings = Vec::new();
        json::write(&header, &summary, &mut standings)?;
        let html::live::LivePage { page, data, of_entrants } = html::live::page(games, &header, &summary, reviews)?;
        Ok(Self { standings, page, page_data: data, of_entrants })
    }
}

/// The words of a fault or a notice from a game that counts, less all that its player could have chosen to leak a deal.
pub(super) fn without_details(text: &str) -> String {
    let mut kept = String::new();
    let mut follows_digit = false;
    for character in Fault::before_quotation(text).chars() {
        let is_digit = character.is_ascii_digit();
        if !is_digit {
            kept.push(character);
        } else if !follows_digit {
            kept.push('…');
        }
        follows_digit = is_digit;
    }
    kept
}

/// The header without the seed, the deals, paths, hashes, params, logs or reasons.
fn public_header(header: &Header) -> Result<Header> {
    let Header { config, plan, manifest } = header;
    let player = |player: &PlayerConfig| PlayerConfig {
        name: player.name.clone(),
        isolation: Some(config.isolation_of(player)),
        limit: player.limit,
        penalty_percent_per_ms: player.penalty_percent_per_ms,
        recent_winner: player.recent_winner,
        ..PlayerConfig::new(Located::new(Program::BuiltIn, ""))
    };
    let config = Config {
        origin: String::new(),
        folder: Default::default(),
        rules: config.rules_with_drawn_deals()?,
        seed: None,
        players: config.players.iter().map(player).collect(),
        ..config.clone()
    };
    let build = |build: &Build| Build {
        plugin: Fingerprint { file: String::new(), sha256: String::new() },
        data: None,
        load_ns: build.load_ns,
        libraries: None,
        log: None,
    };
    let rejected = |entry: &Rejected| Rejected {
        file: entry.player.clone().unwrap_or_default(),
        player: entry.player.clone(),
        reason: TOLD_TO_ENTRANT.into(),
    };
    let notice = |notice: &Notice| Notice { text: without_details(&notice.text), ..notice.clone() };
    let mut manifest = manifest.clone();
    manifest.deals = None;
    manifest.shuffle = None;
    manifest.builds = manifest.builds.iter().map(build).collect();
    manifest.rejected = manifest.rejected.iter().map(rejected).collect();
    manifest.notices = manifest.notices.iter().map(notice).collect();
    Ok(Header { config, plan: plan.clone(), manifest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detail_keeps_its_cause_and_loses_its_numbers_and_quotations() {
        assert_eq!(without_details("in turn 12: cell 4000123 is off the sea"), "in turn …: cell … is off the sea");
        assert_eq!(without_details("it exited with status 77; its last output was:\nA1 B2"), "it exited with status …");
        assert_eq!(without_details("7 times it said \"A1\""), "… times it said");
    }
}
