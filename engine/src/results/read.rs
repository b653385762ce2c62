//! Reading games, in memory that does not grow with them.

use std::iter::{self, Peekable};

use roaring::RoaringBitmap;

use super::chunk::Selection;
use super::game_lists::IDS_PER_LIST;
use super::schema::FileFormat;
use super::{Record, Results};
use crate::error::{Error, Result};
use crate::plan::GameId;
use crate::words::shell_path;

impl Results {
    /// Every game that is not void, in id order. A game is void if it comes after a disqualification or a stop.
    pub(crate) fn games(&self) -> impl Iterator<Item = Result<Record>> {
        self.games_from(GameId(0))
    }

    pub(crate) fn games_from(&self, first: GameId) -> impl Iterator<Item = Result<Record>> {
        self.without_void(self.stream(Selection::All, first))
    }

    /// The games that are not void, sample by sample (see [`Plan::sample_games`](crate::plan::Plan::sample_games)). In
    /// an unfinished run a sample may lack games, but none is empty.
    pub(crate) fn samples(&self) -> impl Iterator<Item = Result<Vec<Record>>> {
        self.samples_from(GameId(0))
    }

    pub(crate) fn samples_from(&self, first: GameId) -> impl Iterator<Item = Result<Vec<Record>>> {
        let mut games = self.games_from(first).peekable();
        let length = self.header.plan.sample_games();
        iter::from_fn(move || {
            let first = games.next()?;
            Some(first.and_then(|first| take_sample(first, &mut games, length)))
        })
    }

    /// One game, if it is stored and not void.
    pub(crate) fn game(&self, id: GameId) -> Result<Option<Record>> {
        self.without_void(self.stream(Selection::One, id).take(1)).next().transpose()
    }

    /// The game that a user asks for. The error says which there are.
    pub(crate) fn wanted_game(&self, id: u64) -> Result<Record> {
        let first = self.games_from(GameId(id)).next().transpose()?;
        first.filter(|record| record.spec.id.0 == id).ok_or_else(|| {
            let file = &self.header.config.origin;
            let flag = if self.is_hiding_run { " --hiders" } else { "" };
            let games = self.header.plan.games();
            let listing = format!("`ringside games {}{flag}` lists those that are", shell_path(file));
            let cause = if id >= games && self.is_hiding_run {
                format!("there is no board {id}; the hiders' boards are 0 to {}", games.saturating_sub(1))
            } else if id >= games {
                format!("there is no game {id}; this tournament's games are 0 to {}", games.saturating_sub(1))
            } else if let Some(hider) = self.hider_that_voided(GameId(id)) {
                format!("game {id} is not played, because of a fault of the hider {hider:?}; {listing}")
            } else {
                format!("game {id} is not stored here; {listing}")
            };
            Error::at(file, cause)
        })
    }

    /// As [`Results::wanted_game`], for a command that goes through the game move by move.
    pub(crate) fn wanted_game_to_follow(&self, id: u64) -> Result<Record> {
        let config = &self.header.config;
        if config.game.is_hiding() {
            let cause = "a hider places its whole fleet at once, so there are no moves to go through";
            return Err(Error::at(&config.origin, format_args!("{cause}; `ringside debug` takes it without --move")));
        }
        self.wanted_game(id)
    }

    /// The forfeited games that are not void.
    pub(crate) fn faults(&self) -> impl Iterator<Item = Result<Record>> {
        self.without_void(self.stream(Selection::Forfeited, GameId(0)))
    }

    /// Every game in the file, even those that its own faults make void.
    pub(super) fn all_games_from(&self, first: GameId) -> impl Iterator<Item = Result<Record>> {
        self.stream(Selection::All, first)
    }

    pub(crate) fn stored_ids(&self) -> Result<RoaringBitmap> {
        match self.format {
            FileFormat::One => self.all_games_from(GameId(0)).map(|record| Ok(record?.spec.id.0 as u32)).collect(),
            FileFormat::Two => {
                let mut ids = RoaringBitmap::new();
                for number in 0..self.game_list_count() {
                    ids |= self.sound_game_list(number)?.stored;
                }
                Ok(ids)
            }
        }
    }

    /// How many games this file has when its run is done.
    pub(crate) fn planned(&self) -> u64 {
        self.header.plan.count(&self.cutoffs, self.header.manifest.shard)
    }

    /// How many games are stored and not void.
    pub(crate) fn count(&self) -> Result<u64> {
        let first_doubtful = self.cutoffs.earliest().min(GameId(self.header.plan.games()));
        let certain = self.count_before(first_doubtful)?;
        self.games_from(first_doubtful).try_fold(certain, |count, record| record.map(|_| count + 1))
    }

    fn count_before(&self, end: GameId) -> Result<u64> {
        match self.format {
            FileFormat::One => {
                let query = "SELECT count(*) FROM games WHERE id < ?";
                let count = self.connection.query_row(query, [end.0 as i64], |row| row.get::<_, i64>(0));
                Ok(count.map_err(|error| self.failure(error))? as u64)
            }
            FileFormat::Two => {
                let lists = self.game_list_count().min(end.0.div_ceil(IDS_PER_LIST));
                let mut count = 0;
                for number in 0..lists {
                    count += self.sound_game_list(number)?.stored.range_cardinality(..end.0 as u32);
                }
                Ok(count)
            }
        }
    }

    /// A game's deal and moves.
    pub(crate) fn unpack(&self, record: &Record) -> Result<(Vec<u32>, Vec<u32>)> {
        record.play.unpack().ok_or_else(|| self.damaged(format_args!("the moves of game {}", record.spec.id.0)))
    }

    fn without_void(&self, records: impl Iterator<Item = Result<Record>>) -> impl Iterator<Item = Result<Record>> {
        records.filter(|record| !matches!(record, Ok(record) if self.cutoffs.is_void(&self.header.plan, &record.spec)))
    }

    /// The selected games from `first` on. It ends after an error.
    fn stream(&self, selection: Selection, first: GameId) -> impl Iterator<Item = Result<Record>> {
        self.stream_rows(selection, first, self.header.plan.games())
    }

    /// The selected rows from `first` to just before `end`, which must be all games or all hidings.
    pub(super) fn stream_rows(
        &self,
        selection: Selection,
        first: GameId,
        end: u64,
    ) -> impl Iterator<Item = Result<Record>> {
        let mut next = Some(first);
        let chunks = iter::from_fn(move || {
            let first = next.take().filter(|first| first.0 < end)?;
            let mut chunk = Vec::new();
            let mut error = None;
            match self.read_chunk(selection, first, end, &mut chunk) {
                Ok(rest) => next = rest,
                Err(cause) => error = Some(cause),
            }
            Some(chunk.into_iter().map(Ok).chain(error.map(Err)))
        });
        chunks.flatten()
    }
}

/// Gives `first` with the games that follow it in its sample. A whole sample has `length` games.
fn take_sample(
    first: Record,
    games: &mut Peekable<impl Iterator<Item = Result<Record>>>,
    length: u64,
) -> Result<Vec<Record>> {
    let end = (first.spec.id.0 / length + 1) * length;
    let is_later = |next: &Result<Record>| next.as_ref().is_ok_and(|game| game.spec.id.0 >= end);
    let mut sample = Vec::with_capacity(length as usize);
    sample.push(first);
    while sample.len() < length as usize
        && let Some(next) = games.next_if(|next| !is_later(next))
    {
        sample.push(next?);
    }
    Ok(sample)
}
