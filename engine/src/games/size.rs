//! A board size, as configs write it and as plugins are told of it.

use std::ops::RangeInclusive;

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
    pub added_rule: Option<AddedRule>,
    /// The most moves in a legal turn.
    pub longest_turn: usize,
    /// No player needs more turns than this in a game, unless it wastes some.
    pub most_turns: usize,
}

/// A rule that the game has gained since the first release. Only a strategy that knows of it is told of it.
#[derive(Clone, Debug)]
pub(crate) struct AddedRule {
    /// The word that follows the first release's struct.
    pub word: u32,
    /// Its `key=value` in the line protocol.
    pub field: String,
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
            let wanted = format_args!("from {least} to the limit of {most} {unit} a side, written like 6 or \"4x7\"");
            value.expected_with_text(wanted)
        })
    }

    /// Takes apart the text `6` or `4x7`.
    pub fn parse(text: &str) -> Option<(usize, usize)> {
        let side = |text: &str| text.trim().parse().ok();
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        side(rows).zip(side(cols))
    }

    /// The rules struct for one strategy. The added rule's word always follows it. But the struct's `size` covers that
    /// word only for a strategy that knows of it, since an older one may hold `size` against its own `sizeof`.
    pub fn rules_for(&self, knows_added_rule: bool) -> Vec<u32> {
        let mut words = self.rules.clone();
        words.extend(self.added_rule.as_ref().map(|rule| rule.word));
        if knows_added_rule {
            words[0] = size_of_val(&words[..]) as u32;
        }
        words
    }

    /// The fields of the line protocol for one strategy.
    pub fn rules_fields_for(&self, knows_added_rule: bool) -> String {
        match self.added_rule.as_ref().filter(|_| knows_added_rule) {
            Some(rule) => format!("{} {}", self.rules_fields, rule.field),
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
