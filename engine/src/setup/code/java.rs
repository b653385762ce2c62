//! As much of Java's syntax as it takes to name a file after its class, and to find the class with `main`.

use std::path::Path;

use crate::config::{Language, has_ending};
use crate::input::FileSet;
use crate::words::quoted_list;

const TYPE_KEYWORDS: &[&str] = &["class", "interface", "enum", "record"];
/// Among several classes with `main`, the first with one of these names is the player.
const MAIN_NAMES: &[&str] = &["Strategy", "Main", "Bot"];

/// What one source file declares at its top level.
#[derive(Debug, Default, PartialEq)]
struct Outline {
    package: Option<String>,
    public_type: Option<String>,
    type_with_main: Option<String>,
}

/// Names each file as the compiler demands, and returns the one with `main`. If none has it, the first is
/// returned, so that the compiler's errors are reported before the missing `main`.
pub(super) fn arrange(files: &mut FileSet) -> Result<String, String> {
    for path in java_files(files) {
        let Some(name) = outline(files, &path).public_type else { continue };
        let wanted = Path::new(&path).with_file_name(name + ".java").to_string_lossy().into_owned();
        if files.get(&wanted).is_none() {
            let text = files.remove(&path).unwrap_or_default();
            files.add(&wanted, &text[..])?;
        }
    }
    let all = java_files(files);
    let mains: Vec<_> = all.iter().filter_map(|path| Some((outline(files, path).type_with_main?, path))).collect();
    let by_name = MAIN_NAMES.iter().find_map(|name| mains.iter().find(|(class, _)| class == name));
    let main = match (by_name, &mains[..]) {
        (Some((_, path)), _) | (None, [(_, path)]) => (*path).clone(),
        (None, []) => all.first().cloned().unwrap_or_default(),
        (None, _) => {
            let classes: Vec<_> = mains.iter().map(|(class, _)| class).collect();
            let classes = quoted_list(&classes, "and");
            return Err(format!("{classes} each have a `main`; name the player's class Strategy"));
        }
    };
    move_kit_into_package(files, &main)?;
    Ok(main)
}

/// The full name of the class with `main` in a file.
pub(super) fn main_class(files: &FileSet, path: &str) -> Option<String> {
    let Outline { package, type_with_main, .. } = outline(files, path);
    let class = type_with_main?;
    Some(match package {
        Some(package) => format!("{package}.{class}"),
        None => class,
    })
}

pub(super) fn java_files(files: &FileSet) -> Vec<String> {
    files.paths().filter(|path| has_ending(path, "java")).map(String::from).collect()
}

/// Puts the kit into the package of the `main` file, since a class in a package cannot use one that is in none.
fn move_kit_into_package(files: &mut FileSet, main: &str) -> Result<(), String> {
    let kit = Language::Java.kit_file().unwrap_or_default();
    let Some((package, text)) = outline(files, main).package.zip(files.get(kit)) else { return Ok(()) };
    if outline(files, kit).package.is_some() {
        return Ok(());
    }
    let text = [format!("package {package}; ").as_bytes(), text].concat();
    files.add(kit, &text[..])
}

fn outline(files: &FileSet, path: &str) -> Outline {
    let text = String::from_utf8_lossy(files.get(path).unwrap_or_default());
    let mut package = None;
    let mut public_type = None;
    let mut type_with_main = None;
    // These are the tokens of the declaration so far, at the top level or directly inside a type.
    let mut declaration = Vec::new();
    let mut enclosing_type = None;
    let mut depth = 0usize;
    for token in tokens(&text) {
        match (token, depth, &declaration[..]) {
            (";", 0, ["package", name @ ..]) => package = Some(name.concat()),
            (_, 0, [before @ .., keyword]) if TYPE_KEYWORDS.contains(keyword) && before.last() != Some(&".") => {
                enclosing_type = Some(token);
            }
            ("(", 1, [.., "void", "main"]) => type_with_main = enclosing_type,
            _ => {}
        }
        let opens_top_type = token == "{" && depth == 0;
        if opens_top_type && declaration.contains(&"public") {
            public_type = enclosing_type;
        }
        match token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => declaration.push(token),
        }
        if ["{", "}", ";"].contains(&token) {
            declaration.clear();
        }
    }
    Outline { package, public_type: public_type.map(String::from), type_with_main: type_with_main.map(String::from) }
}

/// Words and single signs, without comments and literals.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let enclosures = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    std::iter::from_fn(move || {
        text = text.trim_start();
        while let Some((open, close)) = enclosures.iter().find(|(open, _)| text.starts_with(open)) {
            let is_literal = !open.starts_with('/');
            text = after(&text[open.len()..], close, is_literal).trim_start();
        }
        let first = text.chars().next()?;
        let word_length = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
        let (token, rest) = text.split_at(word_length.max(first.len_utf8()));
        text = rest;
        Some(token)
    })
}

/// What follows the first `close`. Where there `are_escapes`, a backslash hides the next character.
fn after<'a>(text: &'a str, close: &str, are_escapes: bool) -> &'a str {
    let mut letters = text.chars();
    loop {
        if let Some(rest) = letters.as_str().strip_prefix(close) {
            return rest;
        }
        match letters.next() {
            None => return "",
            Some('\\') if are_escapes => _ = letters.next(),
            Some(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    const DECOYS: &[&str] = &[
        " ",
        "// public class Decoy {\n",
        "/* } void main( */",
        r#"@Note("public class \" {")"#,
        r"@Note('\'')",
        "@Note(\"\"\"\n\" { class X\n\"\"\")",
        "@Note(String.class)",
    ];

    fn outline_of(text: &str) -> Outline {
        let mut files = FileSet::default();
        files.add("a.java", text.as_bytes()).unwrap();
        outline(&files, "a.java")
    }

    #[test]
    fn a_long_name_with_many_mains_is_read_in_one_pass() {
        let name = "A".repeat(1 << 20);
        let text = format!("class {name} {{ {} }}", "void main();".repeat(100_000));
        assert!(outline_of(&text).type_with_main == Some(name));
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn comments_and_literals_change_nothing(decoys in vec(proptest::sample::select(DECOYS), 4)) {
            let [a, b, c, d] = decoys[..] else { unreachable!() };
            let text = format!(
                "package my.bots; {a} class Helper {{ public class Inner {{ void main() {{}} }} }} {b} public final class Élan \
                 extends Base {{ {c} }} class Launcher {{ {d} public static void main(String[] args) {{}} }}"
            );
            let names = ["my.bots", "Élan", "Launcher"].map(|name| Some(name.to_owned()));
            let [package, public_type, type_with_main] = names;
            prop_assert_eq!(outline_of(&text), Outline { package, public_type, type_with_main });
        }

        #[test]
        fn text_with_no_keyword_declares_nothing(text in r#"[{}();."'\\/*é a]{0,40}"#) {
            prop_assert_eq!(outline_of(&text), Outline::default());
        }
    }
}
