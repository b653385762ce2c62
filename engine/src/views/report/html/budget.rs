//! Keeping the page small, whatever the run.

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::words::printable;

/// JSON that is safe within a `<script>` element, which only text with a `<` could end or derail.
pub(super) fn embedded(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the report's maps have only strings for keys").replace('<', r"\u003c")
}

/// A line of users' text, with its control characters spelled out, and cut to so many characters.
pub(super) fn clipped(text: &str, letters: usize) -> String {
    cut(&printable(text), letters)
}

/// Like [`clipped`], but the text keeps its line breaks.
pub(super) fn clipped_lines(text: &str, letters: usize) -> String {
    cut(&text.lines().map(printable).collect::<Vec<_>>().join("\n"), letters)
}

/// Leaves out the middle, since names that share a stem differ at the end, and a plugin's last words come last.
fn cut(text: &str, letters: usize) -> String {
    let count = text.chars().count();
    if count <= letters {
        return text.into();
    }
    let tail = letters / 2;
    text.chars().take(letters - tail - 1).chain(['…']).chain(text.chars().skip(count - tail)).collect()
}

/// The bytes that are left for one part of the page.
pub(super) struct ByteBudget(usize);

impl ByteBudget {
    pub fn new(bytes: usize) -> Self {
        Self(bytes)
    }

    /// Takes the room for one more item of a list, if there is enough.
    pub fn spend(&mut self, item: &Value) -> bool {
        self.spend_on_text(&embedded(item))
    }

    /// Like [`Self::spend`], but it gives the item as text, which takes far less memory than a tree of values.
    pub fn admit(&mut self, item: &Value) -> Option<Box<RawValue>> {
        let text = embedded(item);
        self.spend_on_text(&text).then(|| RawValue::from_string(text).expect("it was just written as JSON"))
    }

    fn spend_on_text(&mut self, embedded: &str) -> bool {
        // One more byte is for the comma or the bracket that follows the item.
        let Some(left) = self.0.checked_sub(embedded.len() + 1) else { return false };
        self.0 = left;
        true
    }

    /// As many of the first items as fit.
    pub fn first(mut self, items: impl Iterator<Item = Value>) -> Vec<Value> {
        items.take_while(|item| self.spend(item)).collect()
    }

    /// The first items that fit and the number of all the items, so that the page can say what it lacks.
    pub fn excerpt(self, items: impl ExactSizeIterator<Item = Value>) -> Value {
        json!({ "total": items.len(), "items": self.first(items) })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn long_text_keeps_both_of_its_ends() {
        assert_eq!(["ééééé", "abcdef", "a\x1bz"].map(|text| clipped(text, 5)), ["ééééé", "ab…ef", r"a\…}z"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn embedded_text_has_no_markup_and_reads_back_the_same(text in r"(</script>|<!--|\\|.){0,12}") {
            prop_assert!(!embedded(&text).contains('<'));
            prop_assert_eq!(serde_json::from_str::<String>(&embedded(&text)).unwrap(), text);
        }

        #[test]
        fn a_list_takes_the_longest_start_that_fits(texts in prop::collection::vec("[<a]{0,9}", 0..9), bytes in 1..200usize) {
            let kept = ByteBudget::new(bytes).first(texts.iter().map(|text| text.as_str().into())).len();
            // A budget leaves out the list's opening bracket.
            let fits = |count: usize| embedded(&&texts[..count]).len() - 1 <= bytes;
            prop_assert!(fits(kept) && (kept == texts.len() || !fits(kept + 1)));
        }
    }
}
