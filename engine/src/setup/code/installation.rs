//! Finds an interpreter or a compiler, and the files that belong to it, which the sandbox must let it read.
//!
//! A program in `PREFIX/bin` is taken to have its parts in the usual folders of `PREFIX`. No program that a player
//! names by its path is run to find out more.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, iter};

use crate::os::files;

const PARTS_OF_A_PREFIX: &[&str] =
    &["lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg", "share/nodejs", "share/perl", "share/zoneinfo"];
/// Distributions move a language's settings into /etc, under a name that starts with one of these.
const SETTINGS: &[&str] = &["java", "python3", "fpc", "crypto-policies"];
/// The kernel follows no more links than this in one path.
const MAX_LINKS: usize = 40;

pub(super) struct Installation {
    /// Links are not resolved, since Python finds its virtual environment by the path that it was started under.
    pub executable: PathBuf,
    pub files: Vec<PathBuf>,
}

impl Installation {
    /// Finds the program that the user's shell would run under this name.
    pub fn on_path(name: &str) -> Option<Self> {
        let path = env::var_os("PATH")?;
        let mut places = env::split_paths(&path).filter_map(|folder| std::path::absolute(folder.join(name)).ok());
        let found = places.find(|place| place.is_file() && files::is_executable(place))?;
        Some(Self::of(behind_shim(name, &found).unwrap_or(found)))
    }

    pub fn of(executable: PathBuf) -> Self {
        let link_target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let mut files: Vec<_> = iter::successors(Some(executable.clone()), link_target).take(MAX_LINKS).collect();
        let mut prefixes: Vec<_> = files.iter().filter_map(|file| prefix(file.parent()?)).collect();
        prefixes.extend(prefixes.first().and_then(|environment| base_of_environment(environment)));
        for prefix in &prefixes {
            files.extend(PARTS_OF_A_PREFIX.iter().map(|part| prefix.join(part)));
        }
        files.extend(settings());
        files.retain(|file| file.exists());
        Self { executable, files }
    }

    /// Whether a program is part of an installation, and so is not one of a player's own files.
    pub fn includes(program: &Path) -> bool {
        program.parent().and_then(prefix).is_some_and(|prefix| prefix.join("lib").is_dir())
    }
}

/// The words after a script's `#!`.
pub(super) fn interpreter_of(script: &Path) -> Option<Vec<String>> {
    let mut line = String::new();
    BufReader::new(File::open(script).ok()?.take(256)).read_line(&mut line).ok()?;
    Some(line.strip_prefix("#!")?.split_whitespace().map(String::from).collect())
}

/// The files and folders in /etc that hold the settings of some language.
fn settings() -> impl Iterator<Item = PathBuf> {
    let is_setting =
        |entry: &fs::DirEntry| SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start));
    let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
    entries.filter(is_setting).map(|entry| entry.path())
}

/// The `PREFIX` of a folder that is `PREFIX/bin`.
fn prefix(bin: &Path) -> Option<PathBuf> {
    if !bin.ends_with("bin") {
        return None;
    }
    bin.canonicalize().ok()?.parent().map(Path::to_owned)
}

/// The prefix of the Python from which a virtual environment was made.
fn base_of_environment(environment: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(environment.join("pyvenv.cfg")).ok()?;
    let (_, home) = settings.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "home")?;
    prefix(home.trim().as_ref())
}

/// The program that a *shim* starts. Version managers such as pyenv and rustup put those on the PATH. A shim starts
/// processes and reads the user's settings, so it is asked once, outside the sandbox.
fn behind_shim(name: &str, shim: &Path) -> Option<PathBuf> {
    static ANSWERS: Mutex<BTreeMap<PathBuf, Option<PathBuf>>> = Mutex::new(BTreeMap::new());
    let ask = |arguments: &[&str]| {
        let said = Command::new(shim).args(arguments).stdin(Stdio::null()).output().ok()?;
        Some(String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into_owned())
    };
    let first_line = |arguments| Some(PathBuf::from(ask(arguments)?.lines().next()?));
    let in_java_home = |flags| {
        let said = ask(flags)?;
        let home = said.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
        Some(Path::new(home).join("bin").join(name))
    };
    let is_mise = shim.canonicalize().is_ok_and(|real| real.ends_with("mise"));
    let is_shim = is_mise || interpreter_of(shim).is_some();
    let find = || match name {
        "rustc" => Some(first_line(&["--print", "sysroot"])?.join("bin/rustc")),
        _ if !is_shim => None,
        "node" => first_line(&["-p", "process.execPath"]),
        "java" => in_java_home(&["-XshowSettings:properties", "-version"]),
        "javac" => in_java_home(&["-J-XshowSettings:properties", "-version"]),
        _ if name.starts_with("python") => first_line(&["-c", "import sys; print(sys.executable)"]),
        _ => None,
    };
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    answers.entry(shim.into()).or_insert_with(|| find().filter(|real| real.is_file())).clone()
}
