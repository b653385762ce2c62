//! Storing a ladder's games, pairing by pairing.

use std::collections::{BTreeMap, HashMap};
use std::iter;
use std::ops::Range;
use std::time::Duration;

use itertools::Itertools;
use roaring::RoaringBitmap;

use super::{Field, LadderStore, PlayerKey, Series, damaged};
use crate::error::Result;
use crate::plan::Plan;
use crate::results::encoding::bitmap_bytes;
use crate::results::write::insert_game;
use crate::results::{Notice, Record};

/// What is stored of one pairing. Its games go by their index, as in [`Plan::nth`].
#[derive(Clone, Default)]
pub(crate) struct PairingGames {
    /// A pairing gets its id when it is first played.
    pub(super) id: i64,
    pub(super) stored: RoaringBitmap,
    pub(super) forfeited: RoaringBitmap,
    /// For how long the pairing has taken up a lane.
    pub spent: Duration,
}

impl PairingGames {
    /// A number for the pairing that stays the same whatever becomes of the field.
    pub fn number(&self) -> u64 {
        self.id as u64
    }

    pub fn count(&self) -> u64 {
        self.stored.len()
    }

    /// The id in the database of the game with this index.
    pub(super) fn row_id(&self, index: u64) -> u64 {
        self.number() << 32 | index
    }

    /// The runs of indexes below `end` whose games are not stored.
    pub fn gaps_before(&self, end: u64) -> impl Iterator<Item = Range<u64>> {
        let mut stored = self.stored.iter();
        let runs = iter::from_fn(move || stored.next_range());
        let runs = runs.map(|run| u64::from(*run.start())..u64::from(*run.end()) + 1);
        // An empty run at each end makes every gap lie between two runs.
        let bounded = iter::once(0..0).chain(runs).chain(iter::once(end..end));
        let gaps = bounded.tuple_windows().map(move |(run, next)| run.end..next.start.min(end));
        gaps.filter(|gap| !gap.is_empty())
    }
}

/// What is to be added to one pairing.
#[derive(Default)]
struct Addition<'a> {
    games: Vec<&'a Record>,
    time: Duration,
}

impl LadderStore {
    /// Stores games of the field's plan, unless they are stored already, with what was found out about their players.
    pub fn add_games(
        &self,
        field: &Field,
        series: Series,
        plan: &Plan,
        games: &[Record],
        notices: &[Notice],
        lane_times: &[(usize, Duration)],
    ) -> Result<()> {
        let mut by_pairing = BTreeMap::<usize, Addition>::new();
        for game in games {
            by_pairing.entry(game.spec.pairing).or_default().games.push(game);
        }
        for &(pairing, time) in lane_times {
            by_pairing.entry(pairing).or_default().time += time;
        }
        self.write(|| {
            for (pairing, addition) in by_pairing {
                self.add_to_pairing(series, keys_of(field, plan, pairing), plan, addition)?;
            }
            notices.iter().try_for_each(|notice| self.add_notice(field.members[notice.player.index()].key, notice))
        })
    }

    fn add_to_pairing(
        &self,
        series: Series,
        [earlier, later]: [PlayerKey; 2],
        plan: &Plan,
        Addition { games, time }: Addition,
    ) -> Result<()> {
        let empty = bitmap_bytes(RoaringBitmap::new());
        let create = "INSERT OR IGNORE INTO pairings VALUES (NULL, ?1, ?2, ?3, ?4, ?4, 0)";
        self.execute(create, (series as i64, later.0, earlier.0, empty))?;
        let condition = "series = ? AND later = ? AND earlier = ?";
        let found = self.pairings(condition, (series as i64, later.0, earlier.0))?.pop();
        let (_, mut pairing) = found.ok_or_else(|| damaged(&self.folder, "a pairing is missing"))?;

        let insert = "INSERT INTO games (id, checksum, seats, fault, play, output) VALUES (?, ?, ?, ?, ?, ?)";
        let mut insert = self.checked(self.connection.prepare_cached(insert))?;
        let mut buffer = Vec::new();
        for game in games {
            let index = plan.count_before(game.spec.pairing, game.spec.id);
            if !pairing.stored.insert(index as u32) {
                continue;
            }
            if game.fault.is_some() {
                pairing.forfeited.insert(index as u32);
            }
            let seats = plan.players(game.spec.pairing).len();
            self.checked(insert_game(&mut insert, pairing.row_id(index), game, seats, &mut buffer))?;
        }
        let spent_ns = i64::try_from((pairing.spent + time).as_nanos()).unwrap_or(i64::MAX);
        let values = (bitmap_bytes(pairing.stored), bitmap_bytes(pairing.forfeited), spent_ns, pairing.id);
        self.execute("UPDATE pairings SET stored = ?, forfeited = ?, spent_ns = ? WHERE id = ?", values).map(drop)
    }

    /// What is stored of each pairing of the field's plan.
    pub(super) fn pairings_of(&self, field: &Field, series: Series, plan: &Plan) -> Result<Vec<PairingGames>> {
        let wanted: HashMap<_, _> = plan.pairings().map(|pairing| (keys_of(field, plan, pairing), pairing)).collect();
        let mut pairings = vec![PairingGames::default(); wanted.len()];
        self.read(|| {
            for later in field.members.iter().map(|member| member.key) {
                for (earlier, games) in self.pairings("series = ? AND later = ?", (series as i64, later.0))? {
                    if let Some(&pairing) = wanted.get(&[earlier, later]) {
                        pairings[pairing] = games;
                    }
                }
            }
            Ok(pairings)
        })
    }

    /// The earlier player and the games of each pairing that meets the condition.
    fn pairings(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<(PlayerKey, PairingGames)>> {
        let query = format!("SELECT earlier, id, stored, forfeited, spent_ns FROM pairings WHERE {condition}");
        self.rows(&query, values, |row| {
            let bitmap = |column| {
                RoaringBitmap::deserialize_from(row.get_ref(column)?.as_blob()?).map_err(|error| {
                    rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Blob, error.into())
                })
            };
            let spent = Duration::from_nanos(row.get::<_, i64>(4)?.unsigned_abs());
            let earlier = PlayerKey(row.get(0)?);
            Ok((earlier, PairingGames { id: row.get(1)?, stored: bitmap(2)?, forfeited: bitmap(3)?, spent }))
        })
    }
}

/// A pairing's earlier and later player, which in a solo game are the same.
fn keys_of(field: &Field, plan: &Plan, pairing: usize) -> [PlayerKey; 2] {
    [plan.players(pairing)[0], plan.later_player(pairing)].map(|player| field.members[player.index()].key)
}
