//! How many shots each hider's boards have drawn.
//!
//! A board is one sample, whose value is the mean over the hunters. So more hunters add no certainty that is not there.

use std::cmp::Ordering;
use std::time::Duration;

use crate::analysis::stats::{Distinct, Estimate, Moments};
use crate::config::PlayerConfig;
use crate::error::Result;
use crate::plan::PlayerId;
use crate::results::{Header, Record, Results};

/// All that a report says of one hider.
pub(crate) struct HiderStanding {
    /// Its place among the config's hiders.
    pub id: PlayerId,
    pub name: String,
    /// The shots on each board that every hunter has played, and 0 for each that it has forfeited.
    shots: Moments,
    /// How many shots a game more it draws than the next in rank.
    pub lead: Option<Estimate>,
    /// Each hunter's own shots on its boards, in the order of the config.
    pub hunters: Vec<Moments>,
    /// How many boards it was asked for, and all that they have charged it.
    pub boards: u64,
    pub time: Duration,
    /// In how many of its legal boards each cell holds a ship.
    pub ship_cells: Vec<u64>,
    /// Its legal boards.
    pub layouts: Distinct,
    pub faults: u64,
    pub first_fault: Option<Record>,
    pub disqualified: bool,
}

impl HiderStanding {
    /// What it is ranked by, and more is better. `None` if none of its boards counts.
    pub fn shots_per_game(&self) -> Option<Estimate> {
        self.shots.estimate().filter(|_| !self.disqualified)
    }

    pub fn time_per_board(&self) -> Option<Duration> {
        (self.boards > 0).then(|| self.time.div_f64(self.boards as f64))
    }

    /// Its rank as a table shows it, given its place in the list from 1.
    pub fn rank_label(&self, place: u32) -> String {
        match self.shots_per_game() {
            Some(_) => place.to_string(),
            None if self.disqualified => "DQ".into(),
            None => "-".into(),
        }
    }

    /// Whether it cannot be told apart from the next in rank.
    pub fn is_too_close(&self) -> bool {
        self.lead.is_some_and(|lead| !lead.is_clear())
    }

    fn rank_against(&self, other: &Self) -> Ordering {
        let shots = |row: &Self| row.shots_per_game().map_or(f64::NEG_INFINITY, |shots| shots.value);
        let by_shots = shots(other).total_cmp(&shots(self));
        let by_time = self.time_per_board().cmp(&other.time_per_board());
        self.disqualified.cmp(&other.disqualified).then(by_shots).then(by_time)
    }

    /// No two hiders share a seed, so their errors are independent.
    fn lead_over(&self, next: &Self) -> Option<Estimate> {
        let ours = self.shots_per_game()?;
        let theirs = next.shots_per_game()?;
        let error = ours.error.zip(theirs.error).map(|(ours, theirs)| ours.hypot(theirs));
        Some(Estimate { value: ours.value - theirs.value, error })
    }
}

/// Builds the hiders' standings. It must be shown the hunts that count, board by board, in id order.
pub(super) struct HiderCounter {
    rows: Vec<HiderStanding>,
    /// How many hunters are not disqualified.
    hunters: usize,
    /// The round after the last that all of them have played.
    rounds_played: u64,
}

impl HiderCounter {
    /// Reads the hidings. Without hiders, it has no rows.
    pub fn new(results: &Results) -> Result<Self> {
        let header = &results.header;
        let heat = header.config.rules.heat_map();
        let cell_count = heat.map(|heat| heat.grid()).map_or(0, |(rows, cols)| rows * cols);
        let blank = |(hider, id): (&PlayerConfig, PlayerId)| HiderStanding {
            id,
            name: hider.name().into(),
            shots: Moments::default(),
            lead: None,
            hunters: vec![Moments::default(); header.config.players.len()],
            boards: 0,
            time: Duration::ZERO,
            ship_cells: vec![0; cell_count],
            layouts: Distinct::default(),
            faults: 0,
            first_fault: None,
            disqualified: results.is_hider_disqualified(id),
        };
        let hiders = header.config.hiders.iter().flatten();
        let mut rows: Vec<_> = hiders.zip((0..).map(PlayerId)).map(blank).collect();
        for hiding in results.hidings() {
            let hiding = hiding?;
            let row = &mut rows[hiding.spec.pairing];
            row.boards += 1;
            row.time = row.time.saturating_add(hiding.times[0]);
            if let Some(deal) = results.placed_deal(&hiding)? {
                for cell in heat.iter().flat_map(|heat| heat.dealt_cells(&deal)) {
                    row.ship_cells[cell] += 1;
                }
                row.layouts.add(0, &[bytemuck::cast_slice(&deal)]);
            } else {
                row.faults += 1;
                row.first_fault.get_or_insert(hiding);
            }
        }
        let hunters = header.players().filter(|&id| !results.cutoffs.is_disqualified(id)).count();
        Ok(Self { rows, hunters, rounds_played: 0 })
    }

    pub fn add(&mut self, header: &Header, hunts: &[Record]) {
        let Some(spec) = hunts.first().map(|hunt| hunt.spec) else { return };
        let Some(row) = self.rows.get_mut(header.plan.hider_of(spec.round).index()) else { return };
        for hunt in hunts {
            let hunter = header.plan.players(hunt.spec.pairing)[0];
            row.hunters[hunter.index()].add(hunt.scores[0].into());
        }
        if hunts.len() == self.hunters {
            let most = most_shots_credited(header);
            let shots: f64 = hunts.iter().map(|hunt| f64::from(hunt.scores[0].min(most))).sum();
            row.shots.add(shots / hunts.len() as f64);
            self.rounds_played = spec.round + 1;
        }
    }

    /// The standings in order of rank. Until the file `has_all_hunts`, forfeits count only as far as the hunts have come.
    pub fn finish(mut self, results: &Results, has_all_hunts: bool) -> Result<Vec<HiderStanding>> {
        for hiding in results.forfeited_hidings() {
            let spec = hiding?.spec;
            if has_all_hunts || spec.id.0 < self.rounds_played {
                self.rows[spec.pairing].shots.add(0.0);
            }
        }
        self.rows.sort_by(HiderStanding::rank_against);
        for next in 1..self.rows.len() {
            self.rows[next - 1].lead = self.rows[next - 1].lead_over(&self.rows[next]);
        }
        Ok(self.rows)
    }
}

/// A hunt counts for its hider as no more shots than a hunter can need. Otherwise a friendly hunter could win it the
/// contest, by wasting shots or by forfeiting on its boards.
pub(crate) fn most_shots_credited(header: &Header) -> u32 {
    header.config.rules.sizes()[0].most_turns as u32
}
