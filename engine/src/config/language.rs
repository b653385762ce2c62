//! The languages that a strategy may be written in, and how their files are known.

use std::env::consts::DLL_EXTENSION;
use std::path::Path;

use clap::ValueEnum;

/// The name under which a script imports its kit.
pub(crate) const KIT_MODULE: &str = "ringside";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Language {
    Rust,
    C,
    #[value(name = "c++", aliases = ["cpp", "cxx"])]
    Cpp,
    Pascal,
    #[value(alias = "py")]
    Python,
    Java,
    #[value(name = "javascript", aliases = ["js", "node"])]
    JavaScript,
}

impl Language {
    /// The language of a source file, by its name.
    pub fn of_file(path: impl AsRef<Path>) -> Option<Self> {
        let has_ending = |language: &Self| language.endings().iter().any(|ending| has_ending(&path, ending));
        Self::value_variants().iter().copied().find(has_ending)
    }

    /// As on the command line, and as its folder of examples is named.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::C => "c",
            Self::Cpp => "c++",
            Self::Pascal => "pascal",
            Self::Python => "python",
            Self::Java => "java",
            Self::JavaScript => "javascript",
        }
    }

    /// The file that an author edits, in a folder from `ringside new`.
    pub fn main_file(self) -> &'static str {
        match self {
            Self::Rust => "src/lib.rs",
            Self::C => "strategy.c",
            Self::Cpp => "strategy.cpp",
            Self::Pascal => "strategy.pas",
            Self::Python => "strategy.py",
            Self::Java => "Strategy.java",
            Self::JavaScript => "strategy.js",
        }
    }

    /// The program that runs its source as it stands, if it needs no build.
    pub fn interpreter(self) -> Option<&'static str> {
        match self {
            Self::Python => Some("python3"),
            Self::JavaScript => Some("node"),
            _ => None,
        }
    }

    /// The one file that a strategy in this language includes or imports. Rust has a crate in its place.
    pub fn kit_file(self) -> Option<&'static str> {
        match self {
            Self::Rust => None,
            Self::C | Self::Cpp => Some("ringside.h"),
            Self::Pascal => Some("ringside.pas"),
            Self::Python => Some("ringside.py"),
            Self::Java => Some("Ringside.java"),
            Self::JavaScript => Some("ringside.js"),
        }
    }

    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Rust => &["rs"],
            Self::C => &["c"],
            Self::Cpp => &["cpp", "cc", "cxx"],
            Self::Pascal => &["pas", "pp"],
            Self::Python => &["py"],
            Self::Java => &["java"],
            Self::JavaScript => &["js", "cjs", "mjs"],
        }
    }
}

/// Whether a script in Python or JavaScript seems to import a module, or a file of that name beside it.
pub(crate) fn imports(script: &[u8], module: &str) -> bool {
    let text = String::from_utf8_lossy(script);
    let is_import = |line: &str| {
        let words: Vec<_> = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        let is_statement =
            ["import ", "from "].iter().any(|start| line.starts_with(start)) && words.contains(&"import");
        (is_statement || line.contains("require(")) && words.contains(&module)
    };
    text.lines().map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t'])).any(is_import)
}

/// Whether a file's name ends in a dot and `ending`, in any letter case.
pub(crate) fn has_ending(path: impl AsRef<Path>, ending: &str) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}

/// Whether a file is named like a library: `.so` on any system, and `.dylib` too on macOS.
pub(crate) fn is_library(path: impl AsRef<Path>) -> bool {
    has_ending(&path, "so") || has_ending(&path, DLL_EXTENSION)
}

/// Whether a file is named like a library that only another system can load.
pub(crate) fn is_foreign_library(path: impl AsRef<Path>) -> bool {
    (has_ending(&path, "dll") || has_ending(&path, "dylib")) && !is_library(&path)
}

/// The names that the library of a player may have, the usual one first.
pub(crate) fn library_names(player: &str) -> [String; 4] {
    [("lib", DLL_EXTENSION), ("", DLL_EXTENSION), ("lib", "so"), ("", "so")]
        .map(|(start, ending)| format!("{start}{player}.{ending}"))
}

/// Whether a path is of something that a player is made from: a source file, a folder, a jar or a zip.
pub(crate) fn is_source(path: &Path) -> bool {
    path.is_dir() || Language::of_file(path).is_some() || has_ending(path, "jar") || has_ending(path, "zip")
}

/// The ending of a file's name in lower case, if a player can be made from such a file.
pub(crate) fn playable_ending(path: impl AsRef<Path>) -> Option<&'static str> {
    let of_sources = Language::value_variants().iter().flat_map(|language| language.endings());
    of_sources.chain(&["so", DLL_EXTENSION, "jar", "zip"]).copied().find(|ending| has_ending(&path, ending))
}

/// The name of the player in a file or folder: `alice.py`, `alice/` and `libalice.so` are all `alice`.
pub(crate) fn player_name(path: &Path) -> String {
    let stem = if path.is_dir() { path.file_name() } else { path.file_stem() };
    let stem = stem.unwrap_or_default().to_string_lossy();
    stem.strip_prefix("lib").filter(|rest| !rest.is_empty() && !is_source(path)).unwrap_or(&stem).into()
}
