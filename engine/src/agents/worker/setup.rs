//! What host and worker tell each other before the first game. No seed, board or path of the tournament is in it.

use std::ffi::OsString;
use std::os::fd::RawFd;

use serde::{Deserialize, Serialize};

use crate::config::{Clock, CommandLine, Config, Isolation};

/// The most strategies in a plugin, and the most params of a strategy.
pub(super) const MAX_ITEMS: usize = 1000;

/// The host's first message.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    pub isolation: Isolation,
    pub memory_bytes: u64,
    /// The inherited snapshot of the library, or `None` for the built-in strategies.
    pub library: Option<RawFd>,
    /// Whether the library's calls go to its own functions before the C library's.
    pub binds_itself: bool,
    /// The program to run in place of any library.
    pub command: Option<CommandLine>,
    /// Libraries outside the system's folders that it needs.
    pub dependencies: Vec<OsString>,
    /// The inherited snapshot of the `data` file.
    pub data: Option<RawFd>,
    /// `None` asks only what the library offers.
    pub terms: Option<StrategySetup>,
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
    pub fn new(config: &Config, strategy: usize, params: Vec<f64>) -> Self {
        let (rules, longest_turns) =
            config.rules.sizes().iter().map(|size| (size.rules.clone(), size.longest_turn)).unzip();
        let rules_fields = config.rules.sizes().iter().map(|size| size.rules_fields.clone()).collect();
        Self { strategy, params, clock: config.clock, rules, rules_fields, longest_turns }
    }

    pub fn longest_turn(&self) -> usize {
        self.longest_turns.iter().copied().max().unwrap_or(0)
    }
}

/// The worker's first message. It is sent before the plugin is loaded, and so can be believed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    /// The process whose time and memory are the player's.
    pub pid: i32,
    pub missing_protections: Vec<String>,
}

/// The worker's second message: what the library offers (nothing, if it was told to open a strategy), or why it
/// cannot play.
pub(super) type Loaded = Result<Vec<StrategyInfo>, String>;

/// How a command broke off the line protocol. It is the last message of its worker.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Breach {
    /// With this wait status, and with no answer to the request `asked`.
    Exited {
        status: i32,
        asked: String,
    },
    Garbled(String),
    /// It would never have answered.
    Silent(String),
}

/// A strategy as its library describes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StrategyInfo {
    /// Empty for a classic entry, until the host names it after its file.
    pub name: String,
    pub game: String,
    pub about: String,
    pub interleaves: bool,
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
        (self.min..=self.max).contains(&value) && !(self.integer && value.fract() != 0.0)
    }

    /// The values that it allows, in words.
    pub fn bounds(&self) -> String {
        let show = |bound: f64| if bound.abs() < 1e15 { bound.to_string() } else { format!("{bound:.0e}") };
        format!("a {}number from {} to {}", if self.integer { "whole " } else { "" }, show(self.min), show(self.max))
    }
}
