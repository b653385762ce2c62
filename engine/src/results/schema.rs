//! The tables of a results file, and the checksum that each of their rows carries.
//!
//! In format 2 every row is an id, a checksum, and columns of bytes or text. SQLite checks none of these, and a damaged
//! page can also make rows vanish or come twice. So a reader always knows which rows to expect: the header's parts are
//! fixed, one of them says how many game lists there are, and the lists say which games there are.
//!
//! A format can grow without a new number in three ways: by a field with a serde default in the manifest or the state,
//! by a column at the end of a table that is NULL unless it is used, and by a table or a range of ids whose rows those
//! two announce.

use rusqlite::{Connection, Row};
use twox_hash::XxHash3_64;

/// A new format is due when a packed column, the plan's numbering or a seed's derivation changes. Every older one must
/// still open, so keep a file of each among the tests' fixtures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileFormat {
    /// It has no checksums. A run that began in it is resumed in it.
    One = 1,
    Two = 2,
}

impl FileFormat {
    pub const NEWEST: Self = Self::Two;

    /// Tells the format by the tables. The number in the file's header has no checksum, and must not be able to turn
    /// the checks off.
    pub fn of_tables(connection: &Connection) -> rusqlite::Result<Self> {
        let query = "SELECT count(*) > 0 FROM sqlite_schema WHERE name IN ('run_copy', 'game_lists')";
        let has_new_tables = connection.query_row(query, [], |row| row.get(0))?;
        Ok(if has_new_tables { Self::Two } else { Self::One })
    }
}

pub(super) const SCHEMA: &str = "
    CREATE TABLE run (id INTEGER PRIMARY KEY, checksum INTEGER, value TEXT);
    CREATE TABLE run_copy (id INTEGER PRIMARY KEY, checksum INTEGER, value TEXT);
    CREATE TABLE game_lists (id INTEGER PRIMARY KEY, checksum INTEGER, stored BLOB, forfeited BLOB);
    CREATE TABLE games (id INTEGER PRIMARY KEY, checksum INTEGER, seats BLOB, fault TEXT, play BLOB);";

/// A file has this column if its manifest says that it keeps output. It is NULL for a game in which nobody printed.
pub(super) const OUTPUT_COLUMN: &str = "ALTER TABLE games ADD COLUMN output BLOB";

/// Every row begins with its id and its checksum.
const LEADING_COLUMNS: usize = 2;

/// A row whose checksum holds, with the first `N` columns that follow the checksum.
pub(super) struct SoundRow<'a, const N: usize> {
    pub id: u64,
    pub columns: [Option<&'a [u8]>; N],
}

/// What a row holds. It is part of the checksum, so that no row is sound in another kind of table.
#[derive(Clone, Copy)]
pub(super) enum RowKind {
    HeaderPart = 1,
    GameList = 2,
    Game = 3,
}

impl RowKind {
    /// The checksum of a row with these columns, where `None` is NULL.
    pub fn checksum(self, id: u64, columns: &[Option<&[u8]>]) -> i32 {
        let mut hash = self.seed(id);
        for (index, &column) in columns.iter().enumerate() {
            hash = add_column(hash, index, column);
        }
        hash as i32
    }

    /// Reads a row that `SELECT *` gave, if its checksum holds. A column that the table lacks counts as NULL.
    pub fn read<'a, const N: usize>(self, row: &'a Row) -> Option<SoundRow<'a, N>> {
        let id = row.get_ref(0).ok()?.as_i64().ok()? as u64;
        let checksum = row.get_ref(1).ok()?.as_i64().ok()?;
        let mut columns = [None; N];
        let mut hash = self.seed(id);
        for index in 0..row.as_ref().column_count() - LEADING_COLUMNS {
            let column = row.get_ref(LEADING_COLUMNS + index).ok()?.as_bytes_or_null().ok()?;
            hash = add_column(hash, index, column);
            if let Some(wanted) = columns.get_mut(index) {
                *wanted = column;
            }
        }
        (checksum == i64::from(hash as i32)).then_some(SoundRow { id, columns })
    }

    fn seed(self, id: u64) -> u64 {
        XxHash3_64::oneshot_with_seed(self as u64, &id.to_le_bytes())
    }
}

/// A NULL leaves the hash as it is, so a column that is added later changes no checksum of a row that does without it.
fn add_column(hash: u64, index: usize, column: Option<&[u8]>) -> u64 {
    column.map_or(hash, |bytes| XxHash3_64::oneshot_with_seed(hash.wrapping_add(index as u64), bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_that_is_added_later_is_covered_and_harms_no_older_row() {
        let connection = Connection::open_in_memory().unwrap();
        connection.execute_batch(SCHEMA).unwrap();
        connection
            .execute("INSERT INTO run VALUES (7, ?, 'a')", [RowKind::HeaderPart.checksum(7, &[Some(b"a")])])
            .unwrap();
        let id_after = |change| {
            connection.execute_batch(change).unwrap();
            connection
                .query_row("SELECT * FROM run", [], |row| Ok(RowKind::HeaderPart.read::<1>(row).map(|row| row.id)))
                .unwrap()
        };
        assert_eq!(id_after("ALTER TABLE run ADD COLUMN later BLOB"), Some(7));
        assert_eq!(id_after("UPDATE run SET later = x''"), None);
        assert_eq!(id_after("UPDATE run SET later = value, value = NULL"), None);
    }
}
