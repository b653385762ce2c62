//! The languages that a strategy may be written in, and how their files are known.

use std::path::Path;

use clap::ValueEnum;

use super::has_ending;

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
        let fits = |language: &Self| language.endings().iter().any(|ending| has_ending(&path, ending));
        Self::value_variants().iter().copied().find(fits)
    }

    /// Its name on the command line, which is also that of its folder of examples.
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

    pub(super) fn endings(self) -> &'static [&'static str] {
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
        let starts_like_import = line.starts_with("import ") || line.starts_with("from ");
        let is_statement = starts_like_import && words.contains(&"import");
        let imports_something = is_statement || line.contains("require(");
        imports_something && words.contains(&module)
    };
    text.lines().map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t'])).any(is_import)
}
