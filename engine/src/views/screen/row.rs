//! A line of styled text. All text reaches the screen through here, and so is made printable.

use std::fmt;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::games::{Glyph, Ink, Style};
use crate::words::printable;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Row(Vec<(String, Style)>);

impl Row {
    pub fn new(text: impl AsRef<str>, style: impl Into<Style>) -> Self {
        Self::default().and(text, style)
    }

    pub fn and(mut self, text: impl AsRef<str>, style: impl Into<Style>) -> Self {
        self.0.push((printable(text.as_ref()).into(), style.into()));
        self
    }

    pub fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn push(&mut self, Glyph { symbol, style }: Glyph) {
        match self.0.last_mut() {
            Some((text, last)) if *last == style => text.push(symbol),
            _ => self.0.push((symbol.into(), style)),
        }
    }

    /// Lists keys and what they do. Give the most needed first, since those that do not fit are left out.
    pub fn of_keys(keys: &[(&str, &str)], width: usize) -> Self {
        let mut row = Self::default();
        for (key, action) in keys {
            let hint = Self::new(key, Ink::Plain.bold()).and(format!(" {action}  "), Ink::Faint);
            if row.width() + hint.width() > width + 2 {
                break;
            }
            row = row.then(hint);
        }
        row.cut(width)
    }

    pub fn spans(&self) -> &[(String, Style)] {
        &self.0
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(text, _)| text.width()).sum()
    }

    /// Cuts the row to at most `width` columns. If more than spaces is lost, it ends in an ellipsis.
    pub fn clipped(self, width: usize) -> Self {
        let loses_only_spaces = self.width() <= width || self.to_string().width() <= width;
        if loses_only_spaces || width == 0 { self.cut(width) } else { self.cut(width - 1).and("…", Ink::Faint) }
    }

    /// Cuts or pads the row to exactly `width` columns.
    pub fn fitted(self, width: usize) -> Self {
        let row = self.clipped(width);
        let padding = " ".repeat(width - row.width());
        row.and(padding, Ink::Plain)
    }

    fn cut(mut self, mut room: usize) -> Self {
        for (text, _) in &mut self.0 {
            let is_whole = text.width() <= room;
            if !is_whole {
                text.truncate(bytes_that_fit(text, room));
            }
            room = if is_whole { room - text.width() } else { 0 };
        }
        self
    }
}

/// A row is displayed as plain text, without the spaces at its end.
impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0.iter().map(|(text, _)| text.as_str()).collect::<String>().trim_end())
    }
}

/// Breaks text into rows, at its own line ends and where possible at spaces.
pub(super) fn wrapped(text: &str, style: Style, width: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for line in text.lines().map(printable) {
        let mut rest = &line[..];
        while let Some(first) = rest.chars().next() {
            let most = bytes_that_fit(rest, width).max(first.len_utf8());
            let is_break = most == rest.len() || rest[most..].starts_with(' ');
            let end = if is_break { most } else { rest[..most].rfind(' ').filter(|&end| end > 0).unwrap_or(most) };
            rows.push(Row::new(&rest[..end], style));
            rest = rest[end..].trim_start();
        }
    }
    rows
}

/// How many bytes of the text fit in so many columns.
fn bytes_that_fit(text: &str, columns: usize) -> usize {
    let mut used = 0;
    let overflows = |c: char| {
        used += c.width().unwrap_or(0);
        used > columns
    };
    let mut end = text.find(overflows).unwrap_or(text.len());
    // Some sequences, such as a symbol and an emoji selector, are wider than the sum of their parts.
    while text[..end].width() > columns {
        end = text.floor_char_boundary(end - 1);
    }
    end
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const AWKWARD: &str = "[ab \u{1b}\n語\u{301}❤\u{fe0f}\u{200d}]{0,30}";

    #[test]
    fn text_wraps_at_spaces_and_splits_only_words_that_are_too_long() {
        let rows = wrapped("it died of SIGSEGV\nno", Style::default(), 5);
        assert_eq!(rows.iter().map(Row::to_string).collect::<Vec<_>>(), ["it", "died", "of", "SIGSE", "GV", "no"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_fitted_row_has_its_width_and_no_control_character(one in AWKWARD, two in AWKWARD, width in 0..40usize) {
            let row = Row::new(one, Ink::Plain).and(two, Ink::Alarm).fitted(width);
            prop_assert_eq!(row.width(), width);
            prop_assert!(!row.to_string().contains(char::is_control));
        }

        #[test]
        fn wrapping_loses_nothing_but_spaces(text in "[ab 語]{0,30}", width in 0..9usize) {
            let joined: String = wrapped(&text, Style::default(), width).iter().map(Row::to_string).collect();
            prop_assert_eq!(joined.replace(' ', ""), text.replace(' ', ""));
        }
    }
}
