//! Numbers, lists and users' text, made fit for a sentence or a terminal.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

/// A message may quote a key, a name or a path of any length, so these limits on its characters hold for all messages.
const LONGEST_WORD: usize = 300;
const LONGEST_LINE: usize = 800;
const LONGEST_MESSAGE: usize = 8000;

/// Text in which nothing can move the cursor, change a colour or reorder a line: such characters become escapes.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let needs_escape = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(needs_escape) {
        return text.into();
    }
    text.chars().map(|c| if needs_escape(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Text of at most `most` characters and a mark: if it is longer, its middle is left out.
pub(crate) fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= most {
        return text.into();
    }
    let start = text.chars().take(most - most / 2);
    let end = text.chars().skip(length - most / 2);
    start.chain(['…']).chain(end).collect()
}

/// Leaves out the middle of whatever is too long. The place at a message's start and the cure at its end remain.
pub(crate) fn bounded(message: &str) -> String {
    let bounded_line = |line: &str| {
        let words: Vec<_> = line.split(' ').map(|word| shortened(word, LONGEST_WORD)).collect();
        shortened(&words.join(" "), LONGEST_LINE).into_owned()
    };
    let lines: Vec<_> = message.split('\n').map(bounded_line).collect();
    shortened(&lines.join("\n"), LONGEST_MESSAGE).into_owned()
}

/// One word of a shell command that the user may paste.
pub(crate) fn shell_word(text: impl Display) -> String {
    let text = text.to_string();
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./:,=+@%".contains(c));
    if is_plain { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The same for a path, which must not be taken for a flag.
pub(crate) fn shell_path(path: impl AsRef<Path>) -> String {
    let text = path.as_ref().to_string_lossy();
    if text.starts_with('-') { shell_word(format_args!("./{text}")) } else { shell_word(text) }
}

/// Groups a number's digits, as in `398,645`.
pub(crate) fn thousands(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        rest => format!("{},{:03}", thousands(rest), number % 1000),
    }
}

/// Counts a noun, as in `1 game` and `1,200 games`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// Writes a size like `19.5 kB` or `4.0 MB`.
pub(crate) fn bytes(count: u64) -> String {
    match count {
        0..0x10_0000 => format!("{:.1} kB", count as f64 / 1024.0),
        _ => format!("{:.1} MB", count as f64 / 1024.0 / 1024.0),
    }
}

/// Gives a time to three figures in the unit that suits it, as in `7.12 µs` and `240 ms`.
pub(crate) fn time(duration: Duration) -> String {
    let seconds = duration.as_secs_f64();
    match seconds {
        0.9995.. => three_figures(seconds, "s"),
        0.000_999_5.. => three_figures(seconds * 1e3, "ms"),
        _ => three_figures(seconds * 1e6, "µs"),
    }
}

fn three_figures(value: f64, unit: &str) -> String {
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {unit}")
}

/// Lists items as in `"a", "b" and "c"`, with `joint` in place of "and". A long list is cut short.
pub(crate) fn quoted_list(items: &[impl AsRef<str>], joint: &str) -> String {
    const MOST: usize = 12;
    let mut quoted: Vec<_> =
        items.iter().take(MOST).map(|item| format!("{:?}", shortened(item.as_ref(), 100))).collect();
    if items.len() > MOST {
        quoted.push(format!("{} more", items.len() - MOST));
    }
    joined(&quoted, joint)
}

/// Lists a few items as in `3, 7 or 9`, with `joint` in place of "or", and counts the rest.
pub(crate) fn short_list(items: impl IntoIterator<Item = impl Display>, joint: &str) -> String {
    const MOST: usize = 6;
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST {
        let rest = items.drain(MOST - 1..).len();
        items.push(format!("{rest} others"));
    }
    joined(&items, joint)
}

fn joined(items: &[String], joint: &str) -> String {
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} {joint} {last}", rest.join(", ")),
        None => "none".into(),
    }
}

/// The cure for a word that is not one of `choices`: the near miss if there is one, else the choices.
pub(crate) fn suggestion(word: &str, choices: &[impl AsRef<str>]) -> String {
    /// A likeness runs from 0 to 1, and one of at least this is a near miss.
    const NEAR_MISS: f64 = 0.6;
    let word: String = word.to_lowercase().chars().take(100).collect();
    let likeness = |choice: &str| {
        let choice = choice.to_lowercase();
        let by_spelling = strsim::normalized_damerau_levenshtein(&word, &choice);
        let one_starts_the_other = choice.starts_with(&word) || word.starts_with(&choice);
        if word.len() >= 4 && one_starts_the_other { by_spelling.max(NEAR_MISS) } else { by_spelling }
    };
    let nearest = choices.iter().map(AsRef::as_ref).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        Some(choice) if likeness(choice) >= NEAR_MISS => format!("did you mean {choice:?}?"),
        Some(_) => format!("choose from {}", quoted_list(choices, "and")),
        None => "there are none to choose from".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([0, 999, 1000, 398_645, 1_000_007].map(thousands), ["0", "999", "1,000", "398,645", "1,000,007"]);
    }

    #[test]
    fn times_keep_three_figures_across_units() {
        let shown = [7_123, 99_960, 999_600, 240_000_000, 12_340_000_000].map(|ns| time(Duration::from_nanos(ns)));
        assert_eq!(shown, ["7.12 µs", "100 µs", "1.00 ms", "240 ms", "12.3 s"]);
    }

    #[test]
    fn control_characters_cannot_reach_the_terminal() {
        assert_eq!(printable("é\x1b[2J\n\u{202e}"), r"é\u{1b}[2J\n\u{202e}");
    }

    #[test]
    fn long_text_keeps_its_start_and_its_end() {
        assert_eq!(["abcdé", "ébcdefgé"].map(|text| shortened(text, 5)), ["abcdé", "ébc…gé"]);
    }

    #[test]
    fn a_shell_word_is_quoted_only_when_it_must_be() {
        assert_eq!(["a/b.db", "it's $x", ""].map(shell_word), ["a/b.db", r"'it'\''s $x'", "''"]);
    }

    #[test]
    fn only_a_near_miss_is_suggested() {
        assert_eq!(suggestion("gredy", &["random", "greedy"]), r#"did you mean "greedy"?"#);
        assert_eq!(suggestion("zzz", &["random", "greedy"]), r#"choose from "random" and "greedy""#);
    }
}
