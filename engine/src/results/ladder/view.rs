//! A field's games as [`Results`], read in place, so that a ladder has the reports of any other run.

use std::ops::Range;

use roaring::RoaringBitmap;

use super::{Field, LadderStore, PairingGames, Series, damaged};
use crate::error::{Error, Result};
use crate::os::CancelToken;
use crate::plan::{GameId, Plan};
use crate::results::chunk::Selection;
use crate::results::schema::RowKind;
use crate::results::{Record, Results};

/// Games are read so many cells' worth at a time, since a game has about as many moves as its board has cells.
const CELLS_PER_CHUNK: usize = 1 << 20;

/// A ladder at one moment.
pub(crate) struct LadderGames<'a> {
    pub field: &'a Field,
    pub ranked: &'a Results,
    pub practice: &'a Results,
}

pub(in crate::results) struct LadderView {
    pairings: Vec<PairingGames>,
    /// For each pairing, the index from which its games are left out.
    shown: Vec<u64>,
    /// The ids in the plan of all stored games that were forfeited.
    forfeited: RoaringBitmap,
    cancel: CancelToken,
}

impl LadderStore {
    /// The field's games as they are now. They can only be read, and reading fails once `cancel` is cancelled.
    ///
    /// Each pairing shows only the whole rounds that come before its first missing game.
    pub fn results(&self, field: &Field, series: Series, cancel: &CancelToken) -> Result<Results> {
        let header = field.header(series)?;
        let plan = &header.plan;
        let pairings = self.pairings_of(field, series, plan)?;
        let mut forfeited = RoaringBitmap::new();
        for (pairing, games) in pairings.iter().enumerate() {
            let indexes = games.forfeited.iter().map(u64::from).take_while(|&index| index < plan.games_per_pairing());
            forfeited.extend(indexes.map(|index| plan.nth(pairing, index).id.0 as u32));
        }
        let shown = vec![plan.games_per_pairing(); pairings.len()];
        let view = LadderView { pairings, shown, forfeited, cancel: cancel.clone() };
        let mut results = Results::new(Self::open(&self.folder)?.connection, None, Some(&self.folder), header);
        results.ladder = Some(view);
        results.read_cutoffs()?;
        results.show_whole_rounds();
        Ok(results)
    }
}

impl Results {
    /// Whether these are a ladder's games, in which some players have played more rounds than others.
    pub(crate) fn is_ladder(&self) -> bool {
        self.ladder.is_some()
    }

    /// In a ladder, what is stored of each pairing.
    pub(crate) fn ladder_pairings(&self) -> &[PairingGames] {
        self.ladder.as_ref().map_or(&[], |view| &view.pairings)
    }

    /// How many games a pairing is to play, which a disqualification lowers.
    pub(crate) fn games_wanted(&self, pairing: usize) -> u64 {
        self.cutoffs.games_before_end(&self.header.plan, pairing)
    }

    /// How many whole rounds a ladder's pairing has played. One that has no games left counts as having played all.
    pub(crate) fn rounds_of(&self, pairing: usize) -> u64 {
        self.ladder.as_ref().map_or(0, |view| view.shown[pairing] / self.header.plan.games_per_round())
    }

    /// For each player of a ladder, the share that it has played of its rounds against those that came before it.
    pub(crate) fn shares_played(&self) -> Vec<f64> {
        let plan = &self.header.plan;
        let mut rounds = vec![(0, 0); self.header.config.players.len()];
        for pairing in plan.pairings() {
            let (played, planned) = &mut rounds[plan.later_player(pairing).index()];
            *played += self.rounds_of(pairing);
            *planned += self.header.manifest.rounds;
        }
        let share = |(played, planned): (u64, u64)| if planned == 0 { 1.0 } else { played as f64 / planned as f64 };
        rounds.into_iter().map(share).collect()
    }

    fn show_whole_rounds(&mut self) {
        let plan = &self.header.plan;
        let whole_rounds = |pairing: usize| {
            let gap = self.ladder_pairings()[pairing].gaps_before(self.games_wanted(pairing)).next();
            gap.map_or(plan.games_per_pairing(), |gap| gap.start - gap.start % plan.games_per_round())
        };
        let shown = plan.pairings().map(whole_rounds).collect();
        if let Some(view) = &mut self.ladder {
            view.shown = shown;
        }
    }
}

impl LadderView {
    /// Does for a ladder what [`Results::read_chunk`] does for a file.
    pub fn read_chunk(
        &self,
        results: &Results,
        selection: Selection,
        first: GameId,
        chunk: &mut Vec<Record>,
    ) -> Result<Option<GameId>> {
        self.cancel.check()?;
        let plan = &results.header.plan;
        let start = match selection {
            Selection::One => Some(first),
            Selection::Forfeited => self.forfeited.range(first.0 as u32..).next().map(|id| GameId(id.into())),
            Selection::All => self.first_shown(plan, first),
        };
        let Some(start) = start else { return Ok(None) };
        let length = if selection == Selection::All { games_per_chunk(results) } else { 1 };
        let end = GameId((start.0 + length).min(plan.games()));
        for pairing in pairings_between(plan, start, end) {
            let end_index = plan.count_before(pairing, end).min(self.shown[pairing]);
            let indexes = plan.count_before(pairing, start)..end_index;
            if !indexes.is_empty() {
                self.read_pairing(results, pairing, indexes, chunk)?;
            }
        }
        if plan.mixes_pairings() {
            chunk.sort_by_cached_key(|record| record.spec.id);
        }
        Ok((selection != Selection::One).then_some(end))
    }

    /// The first id from `from` on whose game may be shown.
    fn first_shown(&self, plan: &Plan, from: GameId) -> Option<GameId> {
        let mut candidates = pairings_between(plan, from, GameId(plan.games())).filter_map(|pairing| {
            let index = plan.count_before(pairing, from);
            (index < self.shown[pairing]).then(|| plan.nth(pairing, index).id)
        });
        if plan.mixes_pairings() { candidates.min() } else { candidates.next() }
    }

    fn read_pairing(
        &self,
        results: &Results,
        pairing: usize,
        indexes: Range<u64>,
        chunk: &mut Vec<Record>,
    ) -> Result<()> {
        let folder = results.path().unwrap_or("".as_ref());
        let failed = |error| super::failure(folder, error);
        let lost = || -> Error { damaged(folder, "it has lost a game") };
        let games = &self.pairings[pairing];
        let query = "SELECT * FROM games WHERE rowid >= ? AND rowid < ? ORDER BY rowid";
        let mut select = results.connection.prepare_cached(query).map_err(failed)?;
        let row_ids = [indexes.start, indexes.end].map(|index| games.row_id(index) as i64);
        let mut rows = select.query(row_ids).map_err(failed)?;
        // The table may have gained games since the pairing was read, and those are passed over.
        for index in games.stored.range(indexes.start as u32..indexes.end as u32).map(u64::from) {
            loop {
                let row = rows.next().map_err(failed)?.ok_or_else(lost)?;
                let row = RowKind::Game.read(row).ok_or_else(lost)?;
                if row.id == games.row_id(index) {
                    let id = results.header.plan.nth(pairing, index).id;
                    chunk.push(results.decode(id.0, row.columns).ok_or_else(lost)?);
                    break;
                }
            }
        }
        Ok(())
    }
}

fn games_per_chunk(results: &Results) -> u64 {
    let most_cells = results.header.config.rules.sizes().iter().map(|size| size.rows * size.cols).max();
    CELLS_PER_CHUNK.div_ceil(most_cells.unwrap_or(1)) as u64
}

/// The pairings that may have a game from `start` to just before `end`.
fn pairings_between(plan: &Plan, start: GameId, end: GameId) -> Range<usize> {
    if plan.mixes_pairings() {
        plan.pairings()
    } else {
        plan.spec(start).pairing..plan.spec(GameId(end.0 - 1)).pairing + 1
    }
}
