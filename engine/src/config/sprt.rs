//! The `[sprt]` table: a sequential test between two players.

use super::write::{number, table};
use crate::error::Result;
use crate::games::{Game, GameKind};
use crate::input::{ConfigTable, Value};

#[derive(Clone, Debug)]
pub(crate) struct Sprt {
    pub metric: SprtMetric,
    /// The first player's lead under each hypothesis; `h0` is the smaller.
    pub h0: f64,
    pub h1: f64,
    /// How often it may say `h1` when `h0` is true.
    pub alpha: f64,
    /// How often it may say `h0` when `h1` is true.
    pub beta: f64,
    /// Whether to leave the luck in the points, if the config says.
    pub plain: Option<bool>,
    pub place: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SprtMetric {
    /// Points per game.
    Points,
    /// Logistic Elo.
    Elo,
}

impl SprtMetric {
    const WORDS: &[(&str, Self)] = &[("points", Self::Points), ("elo", Self::Elo)];

    pub fn name(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

impl Sprt {
    pub(super) fn read(table: &ConfigTable, game: &Game) -> Result<Self> {
        table.only(&["metric", "h0", "h1", "alpha", "beta", "plain"])?;
        let metric = table.read("metric", |value| value.word(SprtMetric::WORDS))?.unwrap_or(SprtMetric::Points);
        if metric == SprtMetric::Elo && game.kind != GameKind::Duel {
            let cause = format_args!(r#"{} has no wins and so no Elo; set metric = "points""#, game.title);
            return Err(table.error("metric", cause));
        }
        let default_h1 = if metric == SprtMetric::Elo { 10.0 } else { 0.2 };
        let most = if metric == SprtMetric::Elo { 1000.0 } else { 1e9 };
        let lead = |value: &Value| value.number_in(-most..=most);
        let h0 = table.read("h0", lead)?.unwrap_or(0.0);
        let h1 = table.read("h1", lead)?.unwrap_or(default_h1);
        if h1 - h0 < 1e-9 {
            let key = if table.get("h1").is_some() { "h1" } else { "h0" };
            let cure = "both are the first player's lead, so make `h1` the larger";
            return Err(table.error(key, format_args!("`h1` is {h1}, which is not above `h0` at {h0}; {cure}")));
        }
        let error_rate = |value: &Value| {
            let error_rate = value.number().ok().filter(|error_rate| (1e-12..0.5).contains(error_rate));
            error_rate.ok_or_else(|| value.expected("a probability above 0 and below 0.5, like 0.05"))
        };
        let alpha = table.read("alpha", error_rate)?.unwrap_or(0.05);
        let beta = table.read("beta", error_rate)?.unwrap_or(0.05);
        let plain = table.read("plain", Value::boolean)?;
        Ok(Self { metric, h0, h1, alpha, beta, plain, place: table.place() })
    }

    pub fn is_plain(&self) -> bool {
        self.plain == Some(true)
    }

    pub(super) fn settings(&self) -> toml::Table {
        table([
            ("metric", Some(self.metric.name().into())),
            ("h0", Some(number(self.h0))),
            ("h1", Some(number(self.h1))),
            ("alpha", Some(number(self.alpha))),
            ("beta", Some(number(self.beta))),
            // `plain` is always written, since a stored test that lacks it is taken for one of the first release.
            ("plain", Some(self.is_plain().into())),
        ])
    }
}
