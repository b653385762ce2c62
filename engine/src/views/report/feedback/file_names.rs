//! Names for the entrants' files that are safe and distinct on any file system.

use std::collections::HashMap;

use itertools::Itertools;

/// A stem has at most so many characters. Even at four bytes each, a suffix still fits within 255 bytes.
const LONGEST_STEM: usize = 56;

/// A stem for each name. Of names that would share one, all but the first get `~2`, `~3` and so on. A name that needs no
/// change comes first, so that nobody's file goes by another's name.
pub(crate) fn file_stems(names: &[String]) -> Vec<String> {
    let mut stems: Vec<_> = names.iter().map(|name| safe_stem(name)).collect();
    let mut uses = HashMap::<String, u32>::new();
    let unchanged_first = (0..names.len()).sorted_by_key(|&index| stems[index] != names[index]).collect_vec();
    for index in unchanged_first {
        // Some file systems ignore case. Going through upper case makes letters like σ and ς equal too.
        let count = uses.entry(stems[index].to_uppercase().to_lowercase()).or_default();
        *count += 1;
        if *count > 1 {
            stems[index] += &format!("~{count}");
        }
    }
    stems
}

fn safe_stem(name: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || "-.".contains(letter) { letter } else { '_' };
    let stem: String = name.chars().take(LONGEST_STEM).map(safe).collect();
    let is_hidden_or_flag = stem.is_empty() || stem.starts_with(['.', '-']);
    if is_hidden_or_flag || is_windows_device(&stem) { format!("_{stem}") } else { stem }
}

/// Windows cannot save an attachment of such a name, whatever its ending.
fn is_windows_device(stem: &str) -> bool {
    let start = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let port = start.strip_suffix(|digit: char| digit.is_ascii_digit());
    matches!(&*start, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_plain_name_keeps_its_own_file() {
        let names = ["a b", "a_b", "A_B", "../x", "-rf", "NUL", "zoë", "a_b~2"].map(String::from);
        assert_eq!(file_stems(&names), ["a_b~3", "a_b", "A_B~2", "_.._x", "_-rf", "_NUL", "zoë", "a_b_2"]);
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn stems_are_distinct_short_and_stay_in_their_folder(names in vec("[aA/.~2 \u{0}-]{0,3}|𠀀{50,70}", 0..20)) {
            let stems = file_stems(&names);
            prop_assert!(stems.iter().map(|stem| stem.to_lowercase()).all_unique());
            for stem in &stems {
                prop_assert!((1..250).contains(&stem.len()) && !stem.contains(['/', '\0']) && !stem.starts_with(['.', '-']));
            }
        }
    }
}
