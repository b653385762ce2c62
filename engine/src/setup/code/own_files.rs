//! Which of the files in a folder are a player's own. Those of a tournament never are.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::config::{CommandLine, Config, Language, PlayerConfig, Program, has_ending};
use crate::input::{is_clutter, paths};
use crate::results;

/// Says which paths under `folder` a player may have. It goes by content and by the config's rules alone, so that a
/// resumed run, which knows nothing of the config's file, leaves out the same ones.
pub(super) fn filter<'a>(config: &Config, folder: &'a Path) -> impl Fn(&str) -> bool + use<'a> {
    let deals = deals_files(config);
    move |path| {
        let file = folder.join(path.strip_suffix("-journal").unwrap_or(path));
        let is_deals = file.canonicalize().is_ok_and(|file| deals.contains(&file));
        !(is_deals || is_config(&file) || file.is_file() && results::is_results_file(&file))
    }
}

/// The `files` of a sandboxed command that lists none.
pub(crate) fn default_files(config: &Config, command: &CommandLine) -> Vec<String> {
    let folder = real(&command.folder);
    let own: Vec<_> = command.named_files().map(|file| real(&file)).collect();
    let others: Vec<_> = config.players.iter().flat_map(code_of).map(|file| real(&file)).collect();
    let rivals: Vec<_> = others.into_iter().filter(|file| !own.contains(file)).collect();
    let entries = config.enter.iter().chain(&config.submissions).map(|entries| real(&entries.value));
    let entries: Vec<_> = entries.collect();

    let mut foreign =
        [real(&config.folder)].into_iter().chain(deals_files(config)).chain(entries.clone()).chain(rivals.clone());
    if !foreign.any(|path| path.starts_with(&folder)) {
        return vec![".".into()];
    }
    let is_rival_code = |file: &&PathBuf| file.parent() == Some(&folder) && is_module_of(command, file);
    if entries.contains(&folder) || rivals.iter().any(|file| is_rival_code(&file)) {
        return Vec::new();
    }
    let beside = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let modules = beside.filter(|file| file.is_file() && is_module_of(command, file));
    let mut names: Vec<_> = modules.filter_map(|file| Some(file.file_name()?.to_str()?.to_owned())).collect();
    names.retain(|name| !is_clutter(name));
    names.sort();
    names
}

/// Whether a file is of the kind that the command would import.
fn is_module_of(command: &CommandLine, file: &Path) -> bool {
    if Path::new(&command.program).ends_with("java") {
        return has_ending(file, "class");
    }
    let language = command.named_files().find_map(Language::of_file);
    language.is_some() && Language::of_file(file) == language
}

fn code_of(player: &PlayerConfig) -> Vec<PathBuf> {
    match &player.program.value {
        Program::File(path) | Program::Source(path) => vec![path.clone()],
        Program::Command(command) => command.named_files().collect(),
        Program::BuiltIn | Program::Named(_) => Vec::new(),
    }
}

/// The boards file or the openings file, which are the only paths among a game's settings.
fn deals_files(config: &Config) -> Vec<PathBuf> {
    let settings = config.rules.settings();
    let texts = settings.values().filter_map(toml::Value::as_str).map(paths::from_text);
    texts.filter(|path| path.is_absolute()).map(|path| real(&path)).collect()
}

fn is_config(file: &Path) -> bool {
    let mut bytes = Vec::new();
    let is_read = has_ending(file, "toml")
        && file.is_file()
        && File::open(file).and_then(|file| file.take(1 << 20).read_to_end(&mut bytes)).is_ok();
    // Without its zero bytes and its mark, UTF-16 reads as ASCII here.
    bytes.retain(|byte| byte.is_ascii_graphic() || b"\r\n".contains(byte));
    is_read && String::from_utf8_lossy(&bytes).to_lowercase().split(['\n', '\r']).any(|line| line.starts_with("game="))
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
