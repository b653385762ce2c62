//! A board size, as configs write it and as plugins are told of it.

use std::ops::RangeInclusive;

use ringside_sdk::battleship::Reveal;

use crate::error::Result;
use crate::input::Value;

/// One board size of a tournament.
#[derive(Clone, Debug)]
pub(crate) struct Size {
    pub rows: usize,
    pub cols: usize,
    /// This number stands for the size when seeds are derived.
    pub key: u64,
    /// The game's rules struct in the ABI, as the first release has it.
    pub rules: Vec<u32>,
    /// The rules as the line protocol gives them, in `key=value` fields.
    pub rules_fields: String,
    /// What a strategy is told besides, if it plays under every `reveal`.
    pub reveal: Option<Reveal>,
    /// The most moves in a legal turn.
    pub longest_turn: usize,
    /// No player needs more turns than this in a game, unless it wastes some.
    pub most_turns: usize,
}

impl Size {
    /// Reads `6` or `"4x7"` as rows and columns.
    pub fn read(value: &Value, sides: RangeInclusive<usize>, unit: &str) -> Result<(usize, usize)> {
        let written = match value.visible_text().as_deref() {
            Ok(text) => Self::parse(text),
            Err(_) => value.integer(0..=u32::MAX.into()).ok().map(|side| (side as usize, side as usize)),
        };
        written.filter(|(rows, cols)| sides.contains(rows) && sides.contains(cols)).ok_or_else(|| {
            let (least, most) = sides.into_inner();
            value.expected(format_args!("from {least} to the limit of {most} {unit} a side, written like 6 or \"4x7\""))
        })
    }

    /// Takes apart the text `6` or `4x7`.
    pub fn parse(text: &str) -> Option<(usize, usize)> {
        let side = |text: &str| text.trim().parse().ok();
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        side(rows).zip(side(cols))
    }

    /// The rules struct for one strategy. Its `size` covers `reveal` only for one whose own struct has that, since a
    /// program may hold `size` against its `sizeof`. The field is there all the same.
    pub fn rules_for(&self, knows_reveal: bool) -> Vec<u32> {
        let mut words = self.rules.clone();
        words.extend(self.reveal.map(|reveal| reveal as u32));
        if knows_reveal {
            words[0] = size_of_val(&words[..]) as u32;
        }
        words
    }

    /// The fields of the line protocol for one strategy.
    pub fn rules_fields_for(&self, any_reveal: bool) -> String {
        match self.reveal.filter(|_| any_reveal) {
            Some(reveal) => format!("{} reveal={}", self.rules_fields, reveal.name()),
            None => self.rules_fields.clone(),
        }
    }

    /// The size as it is shown, such as `6x6`.
    pub fn label(&self) -> String {
        format!("{}x{}", self.rows, self.cols)
    }

    /// The size as a config writes it.
    pub fn setting(&self) -> toml::Value {
        if self.rows == self.cols { (self.rows as i64).into() } else { self.label().into() }
    }
}
