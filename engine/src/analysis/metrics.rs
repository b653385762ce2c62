//! The figures that a player prints, as words like `nodes=1234`.

use std::collections::BTreeMap;

/// A player has at most so many metrics: the first that it prints, in order of game.
const MOST_METRICS: usize = 32;
const LONGEST_NAME: usize = 40;

/// Each metric's mean over all the times that it was printed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Metrics(BTreeMap<String, Metric>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    pub mean: f64,
    /// How often it was printed.
    pub count: u64,
}

impl Metrics {
    pub(super) fn add(&mut self, text: &str) {
        for (name, value) in words(text).filter_map(metric) {
            if let Some(Metric { mean, count }) = self.0.get_mut(name) {
                *count += 1;
                // Dividing first keeps the largest numbers from overflowing.
                *mean += value / *count as f64 - *mean / *count as f64;
            } else if self.0.len() < MOST_METRICS {
                self.0.insert(name.into(), Metric { mean: value, count: 1 });
            }
        }
    }

    /// In order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Metric)> {
        self.0.iter().map(|(name, &metric)| (name.as_str(), metric))
    }
}

/// Spaces, brackets and semicolons part words. So does a comma, unless a digit follows: `nodes=1,234` does not mean 1.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts_words = |character: char| character.is_whitespace() || ";|()[]{}".contains(character);
    text.split(parts_words).filter(|piece| piece.contains('=')).flat_map(split_at_commas)
}

fn split_at_commas(piece: &str) -> impl Iterator<Item = &str> {
    let is_followed_by_digit = move |index: usize| piece.as_bytes().get(index + 1).is_some_and(u8::is_ascii_digit);
    let commas = piece.match_indices(',').map(|(index, _)| index);
    let ends = commas.filter(move |&index| !is_followed_by_digit(index)).chain([piece.len()]);
    let mut start = 0;
    ends.map(move |end| {
        let word = &piece[start..end];
        start = end + 1;
        word
    })
}

fn metric(word: &str) -> Option<(&str, f64)> {
    let (name, value) = word.split_once('=')?;
    let starts_well = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    let has_plain_letters = name.chars().all(|letter| letter.is_alphanumeric() || "_-./".contains(letter));
    let is_name = starts_well && has_plain_letters && name.chars().count() <= LONGEST_NAME;
    // A sentence may end in a metric.
    let value: f64 = value.strip_suffix('.').unwrap_or(value).parse().ok()?;
    (is_name && value.is_finite()).then_some((name, value))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn means(text: &str) -> Vec<(String, f64)> {
        let mut metrics = Metrics::default();
        metrics.add(text);
        metrics.iter().map(|(name, metric)| (name.into(), metric.mean)).collect()
    }

    #[test]
    fn a_metric_is_a_name_and_a_number_among_any_punctuation() {
        let found = means("best (a=1, b=-2.5,c=3e2;d=+4)\n[nodes/s=7] so e=0.5. a=3");
        let expected = [("a", 2.0), ("b", -2.5), ("c", 300.0), ("d", 4.0), ("e", 0.5), ("nodes/s", 7.0)];
        assert_eq!(found, expected.map(|(name, mean)| (name.to_owned(), mean)));
    }

    #[test]
    fn a_word_that_could_be_misread_is_no_metric() {
        assert_eq!(means("a=1,234 b=12ms c=nan d=inf e= =3 2=2 f==1 g=1=2 h=12…34 i = 1 <b>=1 j=1e999 k=0x10"), []);
    }

    #[test]
    fn only_the_first_names_are_kept_and_they_go_on_counting() {
        let text: String = (100..9000).map(|number| format!("m{number}=1 ")).collect();
        let found = means(&(text + "m100=3"));
        assert_eq!((found.len(), &found[0], &*found[31].0), (32, &("m100".to_owned(), 2.0), "m131"));
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn the_mean_is_the_sum_over_the_count(values in vec(-1_000_000..1_000_000i64, 1..50)) {
            let text: String = values.iter().map(|value| format!("x={value}\n")).collect();
            let expected = values.iter().sum::<i64>() as f64 / values.len() as f64;
            prop_assert!((means(&text)[0].1 - expected).abs() < 1e-6);
        }

        #[test]
        fn any_text_gives_finite_means(text in "(é|a=|=|,|1|-?1e308|\\.| ){0,24}") {
            prop_assert!(means(&text).iter().all(|(_, mean)| mean.is_finite()));
        }
    }
}
