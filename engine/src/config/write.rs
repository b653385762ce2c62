//! Writes a [`Config`] back as TOML that runs the same tournament from any folder.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use toml::{Table, Value};

use super::{Config, Located, PlayerConfig, Program};
use crate::input::paths;

impl Config {
    pub fn to_toml(&self) -> String {
        let folders = |folders: &[Located<PathBuf>]| {
            (!folders.is_empty()).then(|| folders.iter().map(|folder| path(&folder.value)).collect::<Vec<_>>().into())
        };
        // Only an empty list can say that hiders place the boards before any has been entered.
        let awaits_hiders = self.hiders.as_ref().is_some_and(Vec::is_empty);
        let top = table([
            ("name", Some(self.name.as_str().into())),
            ("anchor", self.anchor.as_ref().map(|name| name.value.as_str().into())),
            ("game", Some(self.game.name.into())),
            ("seed", self.seed.map(|seed| (seed.0 as i64).into())),
            ("enter", folders(&self.enter)),
            ("submissions", folders(&self.submissions)),
            ("hider", awaits_hiders.then(|| Value::Array(Vec::new()))),
        ]);
        let mut text = String::new();
        write_keys(&mut text, &top);
        let players = self.players.iter().map(|player| ("[player]", player.settings()));
        let hiders = self.hiders.iter().flatten().map(|hider| ("[hider]", hider.settings()));
        for (title, keys) in self.tables().into_iter().chain(players).chain(hiders) {
            text += &format!("\n[{title}]\n");
            write_keys(&mut text, &keys);
        }
        text
    }

    /// Every table but the players' and the hiders', with its title.
    pub fn tables(&self) -> Vec<(&'static str, Table)> {
        let clock = &self.clock;
        let limits = &self.limits;
        let mut tables = vec![(self.game.name, self.rules.settings())];
        let schedule = self.schedule.settings(self.game.kind);
        tables.extend((!schedule.is_empty()).then_some(("schedule", schedule)));
        let clock = table([
            ("kind", Some(clock.kind.name().into())),
            ("penalty_percent_per_ms", Some(number(clock.penalty_percent_per_ms))),
            ("limit_ms", Some(milliseconds(clock.limit))),
        ]);
        let limits = table([
            ("memory_mb", Some((limits.memory_mb as i64).into())),
            ("max_faults", Some(limits.max_faults.map_or("never".into(), |most| (most as i64).into()))),
            ("isolation", Some(limits.isolation.name().into())),
            ("open_ms", Some((limits.open.as_millis() as i64).into())),
            ("build_ms", Some((limits.build.as_millis() as i64).into())),
        ]);
        tables.extend([("clock", clock), ("limits", limits)]);
        tables.extend(self.sprt.as_ref().map(|sprt| ("sprt", sprt.settings())));
        tables.extend(self.tune.as_ref().map(|tune| ("tune", tune.settings())));
        tables
    }
}

impl PlayerConfig {
    /// The player's table in a config.
    pub fn settings(&self) -> Table {
        let (plugin, source) = match &self.program.value {
            Program::BuiltIn | Program::Command(_) => (None, None),
            Program::File(file) => (Some(path(file)), None),
            Program::Named(name) => (Some(name.as_str().into()), None),
            Program::Source(source) => (None, Some(path(source))),
        };
        let command = self.command();
        let params: Table = self.params.iter().map(|param| (param.value.0.clone(), number(param.value.1))).collect();
        table([
            ("name", self.name.as_ref().map(|name| name.value.as_str().into())),
            ("plugin", plugin),
            ("source", source),
            ("command", command.map(|command| command.words().collect::<Vec<_>>().into())),
            ("folder", command.map(|command| path(&command.folder))),
            ("files", command.and_then(|command| command.files.clone()).map(Value::from)),
            ("strategy", self.strategy.as_ref().map(|strategy| strategy.value.as_str().into())),
            ("params", (!params.is_empty()).then(|| params.into())),
            ("data", self.data.as_ref().map(|data| path(&data.value))),
            ("isolation", self.isolation.map(|isolation| isolation.name().into())),
            ("limit_ms", self.limit.map(milliseconds)),
            ("penalty_percent_per_ms", self.penalty_percent_per_ms.map(number)),
            ("recent_winner", self.recent_winner.then_some(true.into())),
        ])
    }
}

/// Writes nested tables inline, as people do.
fn write_keys(text: &mut String, keys: &Table) {
    for (key, value) in keys {
        let _ = writeln!(text, "{key} = {value}");
    }
}

pub(super) fn table<const N: usize>(keys: [(&str, Option<Value>); N]) -> Table {
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

fn milliseconds(time: Duration) -> Value {
    number(time.as_nanos() as f64 / 1e6)
}

pub(super) fn path(path: &Path) -> Value {
    paths::to_text(path).into()
}

pub(super) fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 { (number as i64).into() } else { number.into() }
}
