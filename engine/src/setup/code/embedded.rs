//! The files of `plugins/examples` and of the SDK, which are built into the executable.

use crate::config::Language;

/// Where a Rust project has its copy of the SDK.
pub(crate) const SDK_FOLDER: &str = "ringside-sdk";

static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The files under a prefix, with their paths from there.
pub(crate) fn under(prefix: &str) -> impl Iterator<Item = (String, String)> + use<'_> {
    let inside = move |&(path, bytes): &(&str, &[u8])| {
        Some((path.strip_prefix(prefix)?.into(), String::from_utf8_lossy(bytes).into()))
    };
    EMBEDDED.iter().filter_map(inside)
}

/// All that a strategy in this language may include or import, with the paths that it has in the strategy's folder.
pub(crate) fn kit(language: Language) -> Vec<(String, String)> {
    match language {
        Language::Rust => under("sdk/").map(|(path, text)| (format!("{SDK_FOLDER}/src/{path}"), text)).collect(),
        Language::C | Language::Cpp => under("include/").collect(),
        _ => {
            let examples = format!("examples/{}/", language.name());
            under(&examples).filter(|(path, _)| Some(path.as_str()) == language.kit_file()).collect()
        }
    }
}
