//! Opening a results file, and checking that its parts fit together.

use std::fs;
use std::path::Path;

use rusqlite::{Connection, ErrorCode};

use super::chunk::Selection;
use super::damage::{Damage, OnDamage, unless_damaged};
use super::file::{APPLICATION_ID, SETTINGS, connect};
use super::header_parts::{HeaderPart, HeaderReader};
use super::lock::WriteLock;
use super::schema::FileFormat;
use super::{Header, Manifest, Results, damaged, failure, not_results};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::input::Document;
use crate::plan::{GameId, Plan};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Read,
    Salvage,
    Write,
}

impl Results {
    /// Opens a results file for reading. A run may be writing it meanwhile. Reading a part that is damaged is an error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let results = Self::load(path.as_ref(), Purpose::Read)?;
        results.check_sound()?;
        Ok(results)
    }

    /// Opens a results file to read whatever is sound in it. Damaged games are left out without an error, so the caller
    /// must tell the user of [`Results::damage`] once it has read them.
    pub(crate) fn open_to_salvage(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(path.as_ref(), Purpose::Salvage)
    }

    /// Opens a results file to add games, unless another run has. A write could spread damage, so all of the file is
    /// checked first.
    pub(crate) fn open_to_write(path: &Path) -> Result<Self> {
        let mut results = Self::load(path, Purpose::Write)?;
        if results.format == FileFormat::Two {
            results.all_games_from(GameId(0)).try_for_each(|record| record.map(drop))?;
            results.all_hidings(Selection::All).try_for_each(|record| record.map(drop))?;
            results.check_sound()?;
            let verdict = results.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0));
            let verdict = unless_damaged(verdict).map_err(|error| results.failure(error))?;
            if verdict.as_deref() != Some("ok") {
                return Err(results.damaged_in_part("its pages do not fit together"));
            }
        }
        results.on_damage = OnDamage::Fail;
        Ok(results)
    }

    fn load(path: &Path, purpose: Purpose) -> Result<Self> {
        let unreadable = |error| Error::unreadable(path, &error);
        if !fs::metadata(path).map_err(unreadable)?.is_file() {
            return Err(not_results(Some(path)));
        }
        let lock = (purpose == Purpose::Write).then(|| WriteLock::open(path)).transpose()?;
        let connection = connect(Some(path))?;
        let mut damage = Damage::default();
        configure(&connection, purpose, &mut damage).map_err(|error| failure(Some(path), error))?;
        let format = read_format(&connection, path, &mut damage)?;
        let mut reader = HeaderReader { connection: &connection, path, format, damage: &mut damage };
        let config = reader.text(HeaderPart::Config)?;
        let manifest = reader.text(HeaderPart::Manifest)?;
        let header = parse_header(path, config, &manifest)?;
        let state = reader.state()?;

        let mut results = Self::new(connection, lock, Some(path), header);
        results.format = format;
        results.committed_lists = state.game_lists;
        results.damage = damage.into();
        // A writer first reads past any damage too, so that its refusal can name all of it.
        results.on_damage = if purpose == Purpose::Read { OnDamage::Fail } else { OnDamage::Skip };
        if let Some(stop) = state.stop {
            results.cutoffs.stop_at(&results.header.plan, GameId(stop));
        }
        results.load_forfeited_boards()?;
        results.read_cutoffs()?;
        Ok(results)
    }

    /// Finds where the stored faults disqualify their players.
    pub(super) fn read_cutoffs(&mut self) -> Result<()> {
        if self.header.config.limits.max_faults.is_some() {
            let mut faults = Vec::new();
            for record in self.faults() {
                faults.extend(record?.forfeit());
            }
            self.cutoffs.add_faults(&self.header.plan, faults);
        }
        Ok(())
    }
}

/// Applies the settings, which is when SQLite first reads the file.
fn configure(connection: &Connection, purpose: Purpose, damage: &mut Damage) -> rusqlite::Result<()> {
    if let Err(error) = connection.execute_batch(SETTINGS) {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseCorrupt) {
            return Err(error);
        }
        // This makes SQLite read what there is of a file that is cut short, which is safe only with checksums.
        connection.execute_batch("PRAGMA writable_schema = ON")?;
        if FileFormat::of_tables(connection)? == FileFormat::One {
            return Err(error);
        }
        connection.execute_batch(SETTINGS)?;
        damage.note("part of its structure");
    }
    if purpose != Purpose::Write {
        // A reader passes over each page once, and a merge has many open.
        connection.pragma_update(None, "cache_size", 16)?;
    }
    Ok(())
}

fn read_format(connection: &Connection, path: &Path, damage: &mut Damage) -> Result<FileFormat> {
    let failed = |error| failure(Some(path), error);
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).map_err(failed);
    let format = FileFormat::of_tables(connection).map_err(failed)?;
    let has_our_id = pragma("application_id")? == APPLICATION_ID;
    if !has_our_id && format == FileFormat::One {
        return Err(not_results(Some(path)));
    }
    let number = pragma("user_version")?;
    let newest = FileFormat::NEWEST as i32;
    if number > newest {
        let cause =
            format!("it is in format {number}, from a newer Ringside, and this one reads up to format {newest}");
        return Err(Error::at(path.display(), cause + "; upgrade Ringside to open it"));
    }
    if !has_our_id || number != format as i32 {
        damage.note("the mark of its format");
    }
    Ok(format)
}

fn parse_header(path: &Path, config: String, manifest: &str) -> Result<Header> {
    let manifest: Manifest = serde_json::from_str(manifest).map_err(|error| damaged(Some(path), error))?;
    let mut config = Config::parse(&Document::generated(path.display(), config), "")?;
    if let Some(sprt) = &mut config.sprt {
        // A test that was stored without this key went by plain points, and must keep its verdict.
        sprt.plain.get_or_insert(true);
    }
    let players = config.players.len();
    let has_stray_notice = manifest.notices.iter().any(|notice| notice.player.index() >= players);
    let has_its_players = manifest.builds.len() == players && !has_stray_notice;
    let is_whole = config.seed.is_some() && has_its_players && has_its_hiders(&config, &manifest);
    if !is_whole {
        return Err(damaged(Some(path), "its config is incomplete"));
    }
    let mut plan = Plan::new(&config, manifest.rounds)?;
    match plan.stage_rules() {
        Some(rules) if rules.admits(&manifest.stages) => plan.set_stages(&manifest.stages),
        None if manifest.stages.is_empty() => {}
        _ => return Err(damaged(Some(path), "its stages do not fit its schedule")),
    }
    Ok(Header { plan, config, manifest })
}

/// Whether the manifest describes just the hiders that the config lists.
fn has_its_hiders(config: &Config, manifest: &Manifest) -> bool {
    let (Some(listed), Some(hiders)) = (&config.hiders, &manifest.hiders) else {
        return config.hiders.is_none() && manifest.hiders.is_none();
    };
    let count = listed.len();
    let has_each = hiders.builds.len() == count && hiders.seed_keys.len() == count;
    let has_stray_notice = hiders.notices.iter().any(|notice| notice.player.index() >= count);
    has_each && !has_stray_notice && manifest.rounds.is_multiple_of(count as u64)
}
