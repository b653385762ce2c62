//! The files that an author starts from.
//!
//! They are those of `plugins/examples`. There `LANGUAGE/GAME` and `LANGUAGE/GAME-classic` each hold a strategy, the
//! rest of `LANGUAGE` is its kit and build files, and `configs/GAME.toml` is a starter config.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::config::{Language, library_names};
use crate::error::{Error, Result};
use crate::games::Game;
use crate::setup::code::embedded::{self, SDK_FOLDER};

pub(crate) const CONFIG_FILE: &str = "tournament.toml";
/// What the examples call their strategy and its library.
const EXAMPLE_NAME: &str = "my_strategy";

/// A new strategy's files, not yet written.
pub(crate) struct Project {
    pub name: String,
    files: Vec<(String, String)>,
}

impl Project {
    /// The strategy is named after `folder`.
    pub fn new(folder: &Path, game: &Game, language: Language, classic: bool) -> Result<Self> {
        let examples = format!("examples/{}/", language.name());
        let suffix = if classic { "-classic" } else { "" };
        let mut files: Vec<_> = embedded::under(&format!("{examples}{}{suffix}/", game.name)).collect();
        if files.is_empty() {
            let cure = "--classic makes a four-function Dots entry in c, c++ or pascal";
            let kind = format!("{}{}", if classic { "classic " } else { "" }, game.title);
            return Err(Error::Input(format!("there is no {kind} template in {}; {cure}", language.name())));
        }
        // Beside its own template, a project gets the language's build files, and its kit unless it is classic.
        let is_shared = |path: &str| match path.split_once('/') {
            Some((folder, _)) => folder == SDK_FOLDER,
            None => !(classic && path.starts_with("ringside.")),
        };
        files.extend(embedded::under(&examples).filter(|(path, _)| is_shared(path)));

        let config = starter_config(game)?;
        let name = strategy_name(folder, &config);
        for (path, text) in &mut files {
            // `cargo package` would leave out a folder that held a real Cargo.toml.
            *path = path.trim_end_matches(".in").into();
            *text = text.replace(EXAMPLE_NAME, &name).replace("RINGSIDE_VERSION", env!("CARGO_PKG_VERSION"));
        }
        match language {
            Language::Rust => {
                files.extend(embedded::kit(language));
                files.extend(embedded::under("LICENSE").map(|(_, text)| (format!("{SDK_FOLDER}/LICENSE"), text)));
            }
            Language::C | Language::Cpp => {
                let header = if classic { "dots_classic.h" } else { "ringside.h" };
                files.extend(embedded::kit(language).into_iter().filter(|(path, _)| path == header));
            }
            Language::Pascal | Language::Python | Language::Java | Language::JavaScript => {}
        }
        let title = format!("[[{}]]\n", game.player_noun());
        let player = format!("{title}name = \"{name}\"\n{}\n\n{title}", program_setting(language, &name));
        files.push((CONFIG_FILE.into(), config.replacen(&title, &player, 1)));
        Ok(Self { name, files })
    }

    /// Writes every file, or none if one is there already.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let paths: Vec<PathBuf> = self.files.iter().map(|(path, _)| folder.join(path)).collect();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::at(taken.display(), "it exists already, and is never overwritten; name another folder"));
        }
        paths.iter().zip(&self.files).try_for_each(|(path, (_, text))| create(path, text))
    }
}

/// A commented config in which the game's bundled strategies play.
pub(crate) fn starter_config(game: &Game) -> Result<String> {
    let found = embedded::under("examples/configs/").find(|(path, _)| path.strip_suffix(".toml") == Some(game.name));
    found.map(|(_, text)| text).ok_or_else(|| Error::Input(format!("{} has no starter config", game.title)))
}

/// Writes a file that must not exist yet, and any folders above it.
pub(crate) fn create(path: &Path, text: &str) -> Result<()> {
    let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(path));
    let mut file = file.map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists if path.symlink_metadata().is_ok() => {
            Error::at(path.display(), "it exists already, and is never overwritten; name another file")
        }
        _ => Error::at(path.display(), format_args!("cannot create it: {error}; choose another place")),
    })?;
    file.write_all(text.as_bytes()).map_err(|error| Error::Failed(format!("cannot write {}: {error}", path.display())))
}

/// What to run before the first tournament: the build, or a check if Ringside does the building.
pub(crate) fn first_command(language: Language) -> &'static str {
    match language {
        // The config names the library, so the user's own choice of a target folder must not move it.
        Language::Rust => "cargo build --release --target-dir target",
        Language::C | Language::Cpp | Language::Pascal => "make",
        Language::Python | Language::Java | Language::JavaScript => "ringside check .",
    }
}

/// The config's line that says what runs the strategy `name`.
fn program_setting(language: Language, name: &str) -> String {
    let [library, ..] = library_names(name);
    match language {
        Language::Rust => format!(r#"plugin = "target/release/{library}""#),
        Language::C | Language::Cpp | Language::Pascal => format!(r#"plugin = "{library}""#),
        Language::Python | Language::Java | Language::JavaScript => r#"source = ".""#.into(),
    }
}

/// The folder's name as a word that every language and build tool takes, and that no player in `config` has.
fn strategy_name(folder: &Path, config: &str) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let folder = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<_> = folder.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("_").chars().take(48).collect();
    let is_taken = config.contains(&format!("name = \"{name}\""));
    match name.chars().next() {
        None => EXAMPLE_NAME.into(),
        Some(first) if first.is_ascii_digit() || is_taken => format!("my_{name}"),
        Some(_) => name,
    }
}
