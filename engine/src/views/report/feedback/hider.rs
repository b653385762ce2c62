//! What a hider's author is told, and what a hunter's author is told of the hiders.
//!
//! One person may have written both, so a hider's boards are as secret from its author as from anyone.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::index::FaultGroup;
use super::{FeedbackSource, Section};
use crate::analysis::stats::Moments;
use crate::analysis::{HiderStanding, Standing};
use crate::error::Result;
use crate::plan::PlayerId;
use crate::results::Results;
use crate::views::report::blocks::{Block, Table};
use crate::views::report::caveats::CaveatKind;
use crate::views::report::hiders;
use crate::views::report::tables::estimate;
use crate::words::{counted, thousands, time};

/// Each hider's faults, by the name of their kind.
pub(super) type HiderFaults = BTreeMap<(PlayerId, &'static str), FaultGroup>;

pub(super) fn read_faults(results: &Results) -> Result<HiderFaults> {
    let mut faults = HiderFaults::new();
    for hiding in results.forfeited_hidings() {
        let hiding = hiding?;
        let Some(fault) = hiding.fault else { continue };
        let key = (results.header.plan.hider_of(hiding.spec.id.0), fault.kind.name());
        let group = faults.entry(key).or_insert(FaultGroup { count: 0, first_game: hiding.spec.id, first: *fault });
        group.count += 1;
    }
    Ok(faults)
}

impl FeedbackSource<'_> {
    pub(super) fn hider_sections(&self, hider: PlayerId) -> Vec<Section> {
        let Some((place, row)) = self.summary.hiders.iter().find_position(|row| row.id == hider) else {
            return Vec::new();
        };
        let builds = self.results.header.manifest.hiders.iter().map(|hiders| &hiders.builds[hider.index()]);
        let hunters = self.summary.standings.iter();
        let hunters = hunters.map(|hunter| (self.redactor.name(hunter.id).into(), &row.hunters[hunter.id.index()]));
        let mut sections = vec![
            Section { title: "Result", blocks: self.hider_result(row, place) },
            Section { title: "Faults", blocks: self.hider_faults(hider) },
            Section { title: "Build log", blocks: builds.filter_map(|build| self.build_log(build)).collect() },
            Section { title: "Hunters", blocks: shots_table("Each hunter's shots on its boards", "Hunter", hunters) },
            Section { title: "Map", blocks: vec![self.hider_map(row)] },
        ];
        sections.retain(|section| !section.blocks.is_empty());
        sections
    }

    /// How a hunter did on each hider's boards.
    pub(super) fn against_hiders(&self, hunter: &Standing) -> Vec<Block> {
        let hiders =
            self.summary.hiders.iter().map(|row| (self.redactor.text(&row.name), &row.hunters[hunter.id.index()]));
        shots_table("Its shots on each hider's boards", "Hider", hiders)
    }

    fn hider_result(&self, row: &HiderStanding, place: usize) -> Vec<Block> {
        let header = &self.results.header;
        let ranked = self.summary.hiders.iter().filter(|other| other.shots_per_game().is_some()).count();
        let mut sentences = vec![match row.shots_per_game() {
            Some(_) => format!("The hider {} has rank {} of {ranked}.", row.name, place + 1),
            None if row.disqualified => hiders::fault_count(row),
            None => format!("The hider {} has no rank, since no board of its counts.", row.name),
        }];
        let is_of_whole_run = |kind| matches!(kind, CaveatKind::Damaged | CaveatKind::Unfinished);
        let caveats = self.index.caveats.iter().filter(|caveat| is_of_whole_run(caveat.kind));
        sentences.extend(caveats.filter_map(|caveat| self.caveat_text(caveat)));
        let previous_and_own = &self.summary.hiders[place.saturating_sub(1)..=place];
        if previous_and_own.iter().any(HiderStanding::is_too_close) {
            sentences.push("It cannot be told apart from a neighbour in rank, so their order could be chance.".into());
        }
        let notices = header.manifest.hiders.iter().flat_map(|hiders| &hiders.notices);
        let own_notices = notices.filter(|notice| notice.player == row.id);
        sentences.extend(own_notices.map(|notice| self.own_words(&format!("It {}.", notice.text))));
        let totals = vec![
            thousands(row.boards),
            estimate(row.shots_per_game(), 3),
            row.time_per_board().map_or_else(String::new, time),
            thousands(row.faults),
        ];
        let totals = Table::new("", &["Boards", "Shots", "Time", "Faults"], vec![totals]);
        vec![
            Block::Sentences(sentences),
            Block::Table(Table { names: 0..0, ..totals }),
            Block::Sentences(vec![hiders::explanation(header), "Figures are per board, and errors are at 95%.".into()]),
        ]
    }

    fn hider_faults(&self, hider: PlayerId) -> Vec<Block> {
        let groups = self.hider_faults.range((hider, "")..).take_while(|((owner, _), _)| *owner == hider);
        let block = |((_, kind), group): (&(PlayerId, &str), &FaultGroup)| {
            let boards = counted(group.count, "board");
            let sentence = format!("It forfeited {boards} ({kind}). The first was board {},", group.first_game.0);
            Block::Quoting(sentence, self.own_words(&group.first.detail))
        };
        groups.sorted_by_key(|(_, group)| group.first_game).map(block).collect()
    }

    fn hider_map(&self, row: &HiderStanding) -> Block {
        if !self.shows_games {
            let note =
                "The boards are secret, so there is no map of them, and nothing that the hider printed is shown.";
            return Block::Sentences(vec![note.into()]);
        }
        let map = hiders::map(row, self.results.header.config.rules.sizes()[0].cols);
        Block::Quoting("Where it put its ships; the darkest cells held one most often:".into(), map.join("\n"))
    }
}

/// A row for each opponent that has games, or no table if none has.
fn shots_table<'a>(caption: &str, role: &str, opponents: impl Iterator<Item = (String, &'a Moments)>) -> Vec<Block> {
    let row =
        |(name, games): (String, &Moments)| Some(vec![name, thousands(games.count()), games.estimate()?.plus_minus(3)]);
    let table = Table::new(caption, &[role, "Games", "Shots"], opponents.filter_map(row).collect());
    Vec::from_iter(table.into_block())
}
