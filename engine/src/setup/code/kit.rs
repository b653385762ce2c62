//! Gives a strategy the kit of its language, if its author has left that out.

use std::path::Path;

use super::{embedded, layout};
use crate::config::{KIT_MODULE, Language};
use crate::input::FileSet;

/// Adds the files of the language's kit that are missing, if the sources name the kit.
pub(super) fn supply(files: &mut FileSet, language: Language) -> Result<(), String> {
    if !is_named_in(files) {
        return Ok(());
    }
    for (path, mut text) in embedded::kit(language) {
        // In Java the author's copy may lie in a package's folder.
        let is_copy =
            |own: &str| if language == Language::Java { Path::new(own).ends_with(&path) } else { own == path };
        if files.paths().any(is_copy) {
            continue;
        }
        if language == Language::JavaScript && is_es_package(files) {
            text = as_es_module(&text);
        }
        files.add(&path, text.as_bytes())?;
    }
    Ok(())
}

fn is_named_in(files: &FileSet) -> bool {
    let names_kit = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes).to_lowercase();
        text.contains(KIT_MODULE) || text.contains("dots_classic")
    };
    files.paths().filter(|path| layout::is_code(path)).filter_map(|path| files.get(path)).any(names_kit)
}

fn is_es_package(files: &FileSet) -> bool {
    let manifest: Option<serde_json::Value> =
        files.get("package.json").and_then(|bytes| serde_json::from_slice(bytes).ok());
    manifest.is_some_and(|manifest| manifest["type"] == "module")
}

/// The JavaScript kit, in the form that Node.js demands of every `.js` file in such a package.
fn as_es_module(kit: &str) -> String {
    let start = "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url); ";
    let line = |line: &str| match line.strip_prefix("exports.").and_then(|rest| rest.split_once(' ')) {
        Some((name, _)) => format!("export {{ {name} }};\n"),
        None => format!("{line}\n"),
    };
    start.to_owned() + &kit.lines().map(line).collect::<String>()
}
