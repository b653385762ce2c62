//! The languages that a new strategy may be written in.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Language {
    Rust,
    C,
    #[value(name = "c++", aliases = ["cpp", "cxx"])]
    Cpp,
    Pascal,
    #[value(alias = "py")]
    Python,
}

impl Language {
    /// As on the command line, and as its folder of examples is named.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::C => "c",
            Self::Cpp => "c++",
            Self::Pascal => "pascal",
            Self::Python => "python",
        }
    }

    /// The file that the author edits.
    pub fn source(self) -> &'static str {
        match self {
            Self::Rust => "src/lib.rs",
            Self::C => "strategy.c",
            Self::Cpp => "strategy.cpp",
            Self::Pascal => "strategy.pas",
            Self::Python => "strategy.py",
        }
    }

    /// What to run before the first tournament: the build, or a check if there is nothing to build.
    pub fn first_command(self) -> &'static str {
        match self {
            // The config names the library, so the user's own choice of a target folder must not move it.
            Self::Rust => "cargo build --release --target-dir target",
            Self::C | Self::Cpp | Self::Pascal => "make",
            Self::Python => "ringside check strategy.py",
        }
    }

    /// The config's line that says what runs the strategy `name`.
    pub(super) fn program_setting(self, name: &str) -> String {
        match self {
            Self::Rust => format!(r#"plugin = "target/release/lib{name}.so""#),
            Self::C | Self::Cpp | Self::Pascal => format!(r#"plugin = "lib{name}.so""#),
            Self::Python => format!(r#"command = ["python3", "{}"]"#, self.source()),
        }
    }
}
