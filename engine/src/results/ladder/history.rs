//! How each player of a ladder has stood over time.

use serde::Serialize;

use super::LadderStore;
use crate::error::Result;

/// A player's standing from some time on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct PastRank {
    /// In seconds since 1970.
    pub time: i64,
    /// The number of the version that played, unless the config lists the player.
    pub version: Option<u32>,
    pub rank: u32,
    pub points: f64,
}

impl LadderStore {
    /// Stores each standing that differs from that player's last. The players go by their names in the standings.
    pub fn add_ranks(&self, ranks: &[(&str, PastRank)]) -> Result<()> {
        self.write(|| {
            for (name, now) in ranks {
                let last = self.ranks("name = ? ORDER BY time DESC LIMIT 1", [name])?.pop();
                if last.is_none_or(|last| PastRank { time: now.time, ..last } != *now) {
                    let values = (name, now.time, now.version, now.rank, now.points);
                    self.execute("INSERT OR REPLACE INTO ranks VALUES (?, ?, ?, ?, ?)", values)?;
                }
            }
            Ok(())
        })
    }

    /// A player's standings in order of time: about `most` of them, evenly picked, and the last of each version.
    pub fn history(&self, name: &str, most: u32) -> Result<Vec<PastRank>> {
        let condition = "name = ?1 AND time IN (SELECT time FROM (
                SELECT time, version, lead(version, 1, -1) OVER by_time AS next, row_number() OVER by_time AS place,
                    count(*) OVER () AS total
                FROM ranks WHERE name = ?1 WINDOW by_time AS (ORDER BY time))
            WHERE version IS NOT next OR (place - 1) % (total / ?2 + 1) = 0) ORDER BY time";
        self.ranks(condition, (name, most))
    }

    fn ranks(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<PastRank>> {
        self.rows(&format!("SELECT time, version, rank, points FROM ranks WHERE {condition}"), values, |row| {
            Ok(PastRank { time: row.get(0)?, version: row.get(1)?, rank: row.get(2)?, points: row.get(3)? })
        })
    }
}
