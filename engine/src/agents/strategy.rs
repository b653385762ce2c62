//! What a strategy says of itself, and what it is told when it is opened.

use serde::{Deserialize, Serialize};

use crate::config::{Clock, Config, PlayerConfig};

/// The most strategies in a plugin, and the most params of a strategy.
pub(super) const MAX_ITEMS: usize = 1000;

/// As much as is kept of a name, a description or a line that comes from a plugin.
pub(super) fn cut_to_limit(text: &str) -> String {
    text.chars().take(200).collect()
}

/// A strategy as its library describes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct StrategyInfo {
    /// Empty for a classic entry, until the host names it after its file.
    pub name: String,
    pub game: String,
    pub about: String,
    pub interleaves: bool,
    /// Whether it plays under every `reveal` rule.
    pub any_reveal: bool,
    /// Whether its own rules struct has `reveal`, which that of the first release lacks.
    pub knows_reveal: bool,
    /// Whether it is a four-function contest entry, which plays only on square boards.
    pub classic: bool,
    pub params: Vec<ParamInfo>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ParamInfo {
    pub name: String,
    pub about: String,
    pub default: f64,
    pub min: f64,
    pub max: f64,
    pub integer: bool,
}

impl ParamInfo {
    pub fn allows(&self, value: f64) -> bool {
        let is_of_its_kind = !self.integer || value.fract() == 0.0;
        is_of_its_kind && (self.min..=self.max).contains(&value)
    }

    /// The values that it allows, in words.
    pub fn bounds(&self) -> String {
        let show = |bound: f64| if bound.abs() < 1e15 { bound.to_string() } else { format!("{bound:.0e}") };
        format!("a {}number from {} to {}", if self.integer { "whole " } else { "" }, show(self.min), show(self.max))
    }
}

/// Which strategy to open, and how it is to play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StrategySetup {
    /// The strategy's index in its library.
    pub strategy: usize,
    pub params: Vec<f64>,
    pub clock: Clock,
    /// For each size, the game's rules struct.
    pub rules: Vec<Vec<u32>>,
    /// For each size, the rules as the line protocol gives them.
    pub rules_fields: Vec<String>,
    /// For each size, the most moves in a legal turn.
    pub longest_turns: Vec<usize>,
}

impl StrategySetup {
    pub fn new(config: &Config, player: &PlayerConfig, strategy: usize, info: &StrategyInfo, params: Vec<f64>) -> Self {
        let sizes = config.rules.sizes();
        Self {
            strategy,
            params,
            clock: config.clock_of(player),
            rules: sizes.iter().map(|size| size.rules_for(info.knows_reveal)).collect(),
            rules_fields: sizes.iter().map(|size| size.rules_fields_for(info.any_reveal)).collect(),
            longest_turns: sizes.iter().map(|size| size.longest_turn).collect(),
        }
    }

    pub fn longest_turn(&self) -> usize {
        self.longest_turns.iter().copied().max().unwrap_or(0)
    }
}
