//! No-break spaces and invisible characters, which come along when a config is pasted from a web page.
//!
//! Between the words of TOML such a character can mean only a space or nothing, and is read as that. In a string it may
//! be meant, and a space within a key or a number has no meaning at all. Those stay, and an error on the line names them.

use std::fmt;

/// An unusual space or invisible character that is still in a config's text.
pub(super) struct OddCharacter {
    /// The line and the column are those of the file as it was saved, and are counted from 1.
    pub line: usize,
    column: usize,
    character: char,
}

impl fmt::Display for OddCharacter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let column = self.column;
        let name = match self.character {
            char::REPLACEMENT_CHARACTER => {
                return write!(formatter, "column {column} is a no-break space or other character in an old encoding");
            }
            '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
            '\u{200b}' | '\u{feff}' => "a zero-width space",
            character if is_line_separator(character) => "a Unicode line separator",
            character if is_invisible(character) => "an invisible character",
            _ => "a Unicode space",
        };
        write!(formatter, "column {column} is {name} (U+{:04X})", u32::from(self.character))
    }
}

/// Whether a character has no width: a soft hyphen, a zero-width space or joiner, or a mark of writing direction.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{feff}')
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}

fn is_odd(character: char) -> bool {
    let is_unicode_space = character.is_whitespace() && !character.is_ascii();
    is_unicode_space || is_invisible(character)
}

/// Some editors show these as the end of a line and some do not, so they are never taken for a space.
fn is_line_separator(character: char) -> bool {
    matches!(character, '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_part_of_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '+')
}

/// TOML text without the odd characters whose meaning is plain, and the first that is left on each line.
pub(super) fn cleaned(toml: &str) -> (String, Vec<OddCharacter>) {
    let mut text = String::with_capacity(toml.len());
    let mut left = Vec::<OddCharacter>::new();
    let mut context = Context::Syntax;
    let mut context_fixed_until = 0;
    let mut line = 1;
    let mut column = 0;
    for (offset, character) in toml.char_indices() {
        let rest = &toml[offset..];
        column += 1;
        if offset >= context_fixed_until {
            let (next_context, length) = context.step(rest);
            context = next_context;
            context_fixed_until = offset + length;
        }
        if context == Context::Syntax && is_invisible(character) {
            continue;
        }
        let is_odd_space = is_odd(character) && !is_line_separator(character);
        let stands_for_a_space = is_odd_space && context == Context::Syntax && !splits_a_word(&text, rest);
        if stands_for_a_space {
            text.push(' ');
            continue;
        }
        text.push(character);
        let is_suspect = match context {
            Context::Syntax => is_odd(character) || character == char::REPLACEMENT_CHARACTER,
            Context::String(_) => is_odd(character),
            Context::Comment => false,
        };
        if is_suspect && left.last().is_none_or(|last| last.line != line) {
            left.push(OddCharacter { line, column, character });
        }
        if character == '\n' {
            line += 1;
            column = 0;
        }
    }
    (text, left)
}

/// Whether the odd spaces with which `rest` starts stand within a key or a number, as in `10 000`.
fn splits_a_word(before: &str, rest: &str) -> bool {
    before.ends_with(is_part_of_word) && rest.trim_start_matches(is_odd).starts_with(is_part_of_word)
}

/// What kind of text a character of TOML is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    /// Keys, numbers, punctuation and the space between them.
    Syntax,
    Comment,
    /// A string that ends with these quotes.
    String(&'static str),
}

impl Context {
    /// The context after the quotes, escape or character with which `rest` starts, and how many bytes to skip for it.
    fn step(self, rest: &str) -> (Self, usize) {
        match self {
            Self::Syntax if rest.starts_with('#') => (Self::Comment, 1),
            Self::Syntax => match [r#"""""#, "'''", "\"", "'"].into_iter().find(|quotes| rest.starts_with(quotes)) {
                Some(quotes) => (Self::String(quotes), quotes.len()),
                None => (self, 1),
            },
            Self::Comment | Self::String("\"" | "'") if rest.starts_with('\n') => (Self::Syntax, 1),
            Self::String(quotes) if quotes.starts_with('"') && rest.starts_with('\\') => (self, 2),
            // A string in triple quotes may end with quotes of its own, so the whole run of them is skipped.
            Self::String(quotes) if rest.starts_with(quotes) => {
                let run = rest.len() - rest.trim_start_matches(&quotes[..1]).len();
                (Self::Syntax, if quotes.len() == 1 { 1 } else { run })
            }
            Self::Comment | Self::String(_) => (self, 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_stands_outside_strings_and_comments_is_changed() {
        // `_` stands for a no-break space that must stay, and `~` for one that must become a space.
        for text in [
            "~a~=~'_'~# it's_\n~b = 1",
            r##"a = ["_\"_",~'\',~"#_",~"",~"\\"~]"##,
            "a = \"\"\"_\n_\"_\"\"\"\"~\nb = '''_\n'_'''~",
        ] {
            let expected = text.replace('_', "\u{a0}").replace('~', " ");
            assert_eq!(cleaned(&text.replace(['_', '~'], "\u{a0}")).0, expected);
        }
    }
}
