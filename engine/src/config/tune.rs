//! The `[tune]` table: whose params `ringside tune` searches, and for how long.

use super::Located;
use crate::error::Result;
use crate::games::MAX_GAMES;
use crate::input::{ConfigTable, Value};

#[derive(Clone, Debug)]
pub(crate) struct Tune {
    pub player: Located<String>,
    /// The params to search, or `None` for all that the player declares.
    pub params: Option<Vec<Located<String>>>,
    /// How many games the search and the confirmation may play together.
    pub games: Located<u64>,
    /// Whether to leave the luck in the points.
    pub plain: bool,
}

impl Tune {
    pub(super) fn read(table: &ConfigTable) -> Result<Self> {
        table.only(&["player", "params", "games", "plain"])?;
        let names = |value: &Value| match &value.list()?[..] {
            [] => Err(value.expected("a list of at least one param")),
            names => names.iter().map(Located::read_text).collect(),
        };
        let missing = || table.error("player", r#"[tune] does not say whose params to search; add player = "NAME""#);
        let games = table.read("games", |value| Located::read(value, |value| value.integer(1..=MAX_GAMES)))?;
        Ok(Self {
            player: table.read("player", Located::read_text)?.ok_or_else(missing)?,
            params: table.read("params", names)?,
            games: games.unwrap_or_else(|| Located::new(20_000, table.place())),
            plain: table.read("plain", Value::boolean)?.unwrap_or(false),
        })
    }

    pub(super) fn settings(&self) -> toml::Table {
        let params = self.params.as_ref().map(|names| names.iter().map(|name| name.value.as_str()).collect::<Vec<_>>());
        super::write::table([
            ("player", Some(self.player.value.as_str().into())),
            ("params", params.map(Into::into)),
            ("games", Some((self.games.value as i64).into())),
            ("plain", self.plain.then(|| true.into())),
        ])
    }
}
