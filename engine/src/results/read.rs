//! Reading games, in memory that does not grow with them.

use std::iter;

use roaring::RoaringBitmap;
use rusqlite::Row;

use super::{Fault, Play, Record, Results};
use crate::error::Result;
use crate::plan::GameId;

/// Games are fetched about this many bytes at a time, so that a slow reader never holds the file against a run.
const CHUNK_BYTES: usize = 1 << 18;

const ALL: &str = "SELECT id, seats, fault, play FROM games WHERE id >= ? ORDER BY id";
const ONE: &str = "SELECT id, seats, fault, play FROM games WHERE id = ?";
const FAULTS: &str =
    "SELECT id, seats, fault, play FROM games INDEXED BY faults WHERE fault IS NOT NULL AND id >= ? ORDER BY id";

impl Results {
    /// Every game that is not void, in id order. A game is void if it comes after a disqualification or a stop.
    pub(crate) fn games(&self) -> impl Iterator<Item = Result<Record>> {
        self.games_from(GameId(0))
    }

    pub(crate) fn games_from(&self, first: GameId) -> impl Iterator<Item = Result<Record>> {
        self.without_void(self.stream(ALL, first))
    }

    /// The same games, sample by sample (see [`Plan::sample_games`](crate::plan::Plan::sample_games)). In an
    /// unfinished run a sample may lack games, but none is empty.
    pub(crate) fn samples(&self) -> impl Iterator<Item = Result<Vec<Record>>> {
        let mut games = self.games().peekable();
        let length = self.header.plan.sample_games();
        iter::from_fn(move || {
            Some(games.next()?.and_then(|first| {
                let end = (first.spec.id.0 / length + 1) * length;
                let rest = iter::from_fn(|| games.next_if(|next| !matches!(next, Ok(game) if game.spec.id.0 >= end)));
                iter::once(Ok(first)).chain(rest).collect()
            }))
        })
    }

    /// One game, if it is stored and not void.
    pub(crate) fn game(&self, id: GameId) -> Result<Option<Record>> {
        self.without_void(self.stream(ONE, id).take(1)).next().transpose()
    }

    /// The forfeited games that are not void.
    pub(crate) fn faults(&self) -> impl Iterator<Item = Result<Record>> {
        self.without_void(self.stream(FAULTS, GameId(0)))
    }

    /// Every game in the file, even those that its own faults make void.
    pub(crate) fn all_games_from(&self, first: GameId) -> impl Iterator<Item = Result<Record>> {
        self.stream(ALL, first)
    }

    pub(crate) fn stored_ids(&self) -> Result<RoaringBitmap> {
        self.all_games_from(GameId(0)).map(|record| Ok(record?.spec.id.0 as u32)).collect()
    }

    /// How many games this file has when its run is done.
    pub(crate) fn planned(&self) -> u64 {
        self.header.plan.count(&self.cutoffs, self.header.manifest.shard)
    }

    /// How many games are stored and not void.
    pub(crate) fn count(&self) -> Result<u64> {
        let doubtful = self.cutoffs.earliest().min(GameId(self.header.plan.games()));
        let certain =
            self.connection
                .query_row("SELECT count(*) FROM games WHERE id < ?", [doubtful.0 as i64], |row| row.get::<_, i64>(0));
        let certain = certain.map_err(|error| self.failure(error))? as u64;
        self.games_from(doubtful).try_fold(certain, |count, record| record.map(|_| count + 1))
    }

    /// A game's deal and moves.
    pub(crate) fn unpack(&self, record: &Record) -> Result<(Vec<u32>, Vec<u32>)> {
        record.play.unpack().ok_or_else(|| self.damaged(format_args!("the moves of game {}", record.spec.id.0)))
    }

    fn without_void(&self, records: impl Iterator<Item = Result<Record>>) -> impl Iterator<Item = Result<Record>> {
        records.filter(|record| !matches!(record, Ok(record) if self.cutoffs.is_void(&self.header.plan, &record.spec)))
    }

    fn stream(&self, query: &'static str, first: GameId) -> impl Iterator<Item = Result<Record>> {
        let mut next = Some(first).filter(|first| first.0 < self.header.plan.games());
        let chunks = iter::from_fn(move || {
            let chunk = self.chunk(query, next?).unwrap_or_else(|error| vec![Err(error)]);
            next = chunk.last().and_then(|last| Some(GameId(last.as_ref().ok()?.spec.id.0 + 1)));
            Some(chunk)
        });
        chunks.flatten()
    }

    fn chunk(&self, query: &str, first: GameId) -> Result<Vec<Result<Record>>> {
        let failed = |error| self.failure(error);
        let mut statement = self.connection.prepare_cached(query).map_err(failed)?;
        let mut rows = statement.query([first.0 as i64]).map_err(failed)?;
        let mut chunk = Vec::new();
        let mut bytes = 0;
        let mut least = first;
        while bytes < CHUNK_BYTES
            && let Some(row) = rows.next().map_err(failed)?
        {
            let record = self.decode(row).ok_or_else(|| self.damaged("a game cannot be read"))?;
            if record.spec.id < least {
                return Err(self.damaged("its games are out of order"));
            }
            least = GameId(record.spec.id.0 + 1);
            bytes += record.byte_count();
            chunk.push(Ok(record));
        }
        Ok(chunk)
    }

    fn decode(&self, row: &Row) -> Option<Record> {
        let plan = &self.header.plan;
        let seats = self.header.config.game.kind.seats();
        let id = u64::try_from(row.get_ref(0).ok()?.as_i64().ok()?).ok().filter(|&id| id < plan.games())?;
        let (scores, times) = Record::read_seats(row.get_ref(1).ok()?.as_blob().ok()?, seats)?;
        let fault = match row.get_ref(2).ok()?.as_str_or_null().ok()? {
            Some(json) => {
                Some(serde_json::from_str::<Box<Fault>>(json).ok().filter(|fault| fault.seat.index() < seats)?)
            }
            None => None,
        };
        Some(Record { spec: plan.spec(GameId(id)), scores, times, fault, play: Play(row.get(3).ok()?) })
    }
}
