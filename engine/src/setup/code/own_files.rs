//! Which of the files in a folder are a player's own. Those of a tournament never are.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::installation::Installation;
use crate::config::{CommandLine, Config, Language, PlayerConfig, Program, has_ending};
use crate::input::is_clutter;
use crate::results;

/// Says which paths under `folder` a player may have. It goes by content and by the config's rules alone, so that a
/// resumed run, which knows nothing of the config's file, leaves out the same ones.
pub(super) fn filter<'a>(config: &Config, folder: &'a Path) -> impl Fn(&str) -> bool + use<'a> {
    let deals = deals_files(config);
    move |path| {
        let file = folder.join(path.strip_suffix("-journal").unwrap_or(path));
        let is_deals = file.canonicalize().is_ok_and(|file| deals.contains(&file));
        let is_results = || file.is_file() && results::is_results_file(&file);
        let belongs_to_tournament = is_deals || is_config(&file) || is_results();
        !belongs_to_tournament
    }
}

/// The `files` of a sandboxed command that lists none. They are taken from the folder of its script, or else its own.
pub(crate) fn default_files(config: &Config, command: &CommandLine) -> Vec<String> {
    let folder = real(&command.folder);
    let own = code_of_command(command);
    let script = command.named_files().find(|file| Language::of_file(file).is_some()).map(|file| real(&file));
    let home = script.as_deref().and_then(Path::parent).filter(|home| home.starts_with(&folder)).unwrap_or(&folder);

    let players = config.players.iter().chain(config.hiders.iter().flatten());
    let rivals: Vec<_> = players.flat_map(code_of).filter(|file| !own.contains(file)).collect();
    let entry_folders: Vec<_> =
        config.enter.iter().chain(&config.submissions).map(|folder| real(&folder.value)).collect();
    let foreign = [vec![real(&config.folder)], deals_files(config), entry_folders.clone(), rivals.clone()].concat();
    let is_private = |place: &&Path| !foreign.iter().any(|path| path.starts_with(place));
    // A module is a source beside the script, in the same language as one of the command's own files.
    let is_module = |file: &PathBuf| {
        let is_like = |own: &PathBuf| own.extension().is_some() && own.extension() == file.extension();
        let is_code = Language::of_file(file).is_some() || has_ending(file, "class");
        file.parent() == Some(home) && is_code && own.iter().any(is_like)
    };
    let shares_home = entry_folders.iter().any(|entries| entries == home) || rivals.iter().any(is_module);
    let chosen = match [&folder, home].into_iter().find(is_private) {
        Some(private) => vec![private.to_owned()],
        None if shares_home => own.clone(),
        None => contents(home).filter(is_module).chain(own.clone()).collect(),
    };
    let inner = chosen.iter().filter_map(|path| path.strip_prefix(&folder).ok()?.to_str());
    inner.map(|path| if path.is_empty() { "." } else { path }.to_owned()).sorted().dedup().collect()
}

fn code_of(player: &PlayerConfig) -> Vec<PathBuf> {
    match &player.program.value {
        Program::File(path) | Program::Source(path) => vec![real(path)],
        Program::Command(command) => code_of_command(command),
        Program::BuiltIn | Program::Named(_) => Vec::new(),
    }
}

/// The files and subfolders that a command names: by their paths, or as modules, as in `java my.Bot` or `python3 -m bot`.
fn code_of_command(command: &CommandLine) -> Vec<PathBuf> {
    let is_installed = |file: &PathBuf| Installation::includes(file);
    let mut code: Vec<_> = command.named_files().filter(|file| !is_installed(file)).collect();
    let is_inner = |word: &&String| word.starts_with(char::is_alphanumeric);
    for word in command.arguments.iter().filter(is_inner) {
        let module = command.folder.join(word.replace('.', "/"));
        // Java puts each inner class in a file of its own.
        let is_part = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let is_code = file.is_dir() || has_ending(file, "class") || has_ending(file, "py");
            is_code && name.split(['.', '$']).next().is_some_and(|stem| module.ends_with(stem))
        };
        code.extend(module.parent().into_iter().flat_map(contents).filter(is_part));
    }
    code.iter().map(|file| real(file)).collect()
}

fn contents(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| !is_clutter(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

fn deals_files(config: &Config) -> Vec<PathBuf> {
    config.deals_files().iter().map(|(_, path)| real(path)).collect()
}

/// Whether a file looks like a tournament's config: a TOML file that names a game and some players.
fn is_config(file: &Path) -> bool {
    if !has_ending(file, "toml") || !file.is_file() {
        return false;
    }
    let mut bytes = Vec::new();
    if File::open(file).and_then(|file| file.take(1 << 20).read_to_end(&mut bytes)).is_err() {
        return false;
    }
    // Without its zero bytes and its mark, UTF-16 reads as ASCII here.
    bytes.retain(|byte| byte.is_ascii_graphic() || b"\r\n".contains(byte));
    let text = String::from_utf8_lossy(&bytes).to_lowercase();
    let has_key = |key: &str| text.split(['\n', '\r']).any(|line| line.trim_start_matches('[').starts_with(key));
    has_key("game=") && ["player]]", "player=", "enter=", "submissions="].into_iter().any(has_key)
}

/// The path with its links resolved, or as it is if it does not exist.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
