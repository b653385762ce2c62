//! A plugin as the host knows it: bytes that it never loads itself.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::elf::{self, Needs};
use crate::config::CommandLine;
use crate::error::{Error, Result, why_unreadable};
use crate::input::Snapshot;
use crate::input::{Fingerprint, paths};
use crate::os::library::SEARCH_PATH;
use crate::os::{Os, System};

pub(crate) struct Plugin {
    /// `None` for the built-in strategies and for a command.
    pub(super) snapshot: Option<Snapshot>,
    command: Option<(CommandLine, Fingerprint)>,
    path: PathBuf,
    needs: Needs,
    /// The libraries that it needs from the user's search path, which is how clusters provide a newer libstdc++.
    pub(super) dependencies: Vec<PathBuf>,
}

impl Plugin {
    pub fn built_in() -> Self {
        Self { snapshot: None, command: None, path: PathBuf::new(), needs: Needs::default(), dependencies: Vec::new() }
    }

    /// Takes a snapshot of a library, or says why the file is no plugin.
    pub fn read(path: &Path) -> Result<Self, String> {
        let snapshot = Snapshot::take(path)?;
        let needs = elf::inspect(&snapshot.bytes().map_err(|error| error.to_string())?)?;
        Ok(Self {
            snapshot: Some(snapshot),
            command: None,
            path: path.into(),
            dependencies: dependencies(&needs, &inherited_folders()),
            needs,
        })
    }

    /// A command goes by the hash of its words and of the files that they name.
    pub fn of_command(command: &CommandLine) -> Result<Self, String> {
        let hash = |content: &mut dyn io::Read| Fingerprint::of(content, command.to_string().as_ref());
        let mut parts: Vec<_> = command.words().map(String::from).collect();
        for file in command.files() {
            let hashed = File::open(&file).and_then(|mut file| hash(&mut file));
            parts.push(hashed.map_err(|error| format!("{}: {}", file.display(), why_unreadable(&error)))?.sha256);
        }
        let fingerprint = hash(&mut parts.join("\0").as_bytes()).map_err(|error| error.to_string())?;
        let path = command.files().next().unwrap_or_else(|| command.program.clone().into());
        Ok(Self { command: Some((command.clone(), fingerprint)), path, ..Self::built_in() })
    }

    pub fn command(&self) -> Option<&CommandLine> {
        self.command.as_ref().map(|(command, _)| command)
    }

    /// The library, or the first file that a command names. `None` for the built-in strategies.
    pub fn path(&self) -> Option<&Path> {
        (self.snapshot.is_some() || self.command.is_some()).then_some(&self.path)
    }

    /// `libfoo.so` is `foo`.
    pub fn short_name(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        stem.strip_prefix("lib").filter(|rest| !rest.is_empty()).unwrap_or(&stem).into()
    }

    /// The sanitizer's runtime that it needs, if that is one which must be the first library in its process.
    pub fn sanitizer(&self) -> Option<&str> {
        let runtimes = ["libasan.", "liblsan.", "libtsan.", "libhwasan.", "libclang_rt.asan", "libclang_rt.tsan"];
        self.needs
            .libraries
            .iter()
            .map(String::as_str)
            .find(|name| runtimes.iter().any(|start| name.starts_with(start)))
    }

    /// Whether its calls can go to its own functions first. An allocator of its own would then be handed memory from
    /// the C library's.
    pub fn can_bind_itself(&self) -> bool {
        !self.needs.brings_allocator
    }

    /// Whether it, or a library that it brings, may need POSIX timers. With those it could send itself SIGKILL.
    pub(super) fn may_set_timers(&self) -> bool {
        self.needs.calls_timer_create || !self.dependencies.is_empty()
    }

    pub(super) fn static_bytes(&self) -> u64 {
        self.needs.static_bytes
    }

    pub fn fingerprint(&self) -> Result<Fingerprint> {
        static ENGINE: OnceLock<Fingerprint> = OnceLock::new();
        let of_library = self.snapshot.as_ref().map(|snapshot| &snapshot.fingerprint);
        let of_command = self.command.as_ref().map(|(_, fingerprint)| fingerprint);
        if let Some(known) = of_library.or(of_command).or(ENGINE.get()) {
            return Ok(known.clone());
        }
        let failed = |error| Error::Failed(format!("cannot read the engine's own executable: {error}"));
        let engine =
            File::open(Os::own_executable()).and_then(|file| Fingerprint::of(file, Fingerprint::ENGINE.as_ref()));
        let engine = engine.map_err(failed)?;
        Ok(ENGINE.get_or_init(|| engine).clone())
    }

    /// Hashes the libraries that it needs from the user's search path, and from the folders that it names relative to
    /// itself.
    pub fn library_fingerprints(&self) -> Result<Vec<Fingerprint>> {
        let folders: Vec<_> = self.search_path(true).iter().flat_map(|(_, path)| env::split_paths(path)).collect();
        let hash = |path: &PathBuf| {
            File::open(path)
                .and_then(|file| Fingerprint::of(file, path))
                .map_err(|error| Error::unreadable(path, &error))
        };
        dependencies(&self.needs, &folders).iter().map(hash).collect()
    }

    /// The variable that tells the worker's loader where to look. With `own_folders` it includes those that the library
    /// names relative to itself, which a snapshot could not find.
    pub(super) fn search_path(&self, own_folders: bool) -> Option<(&'static str, OsString)> {
        let folders = if own_folders {
            let origin = paths::to_text(self.path.parent().unwrap_or(&self.path));
            let own = self.needs.folders.iter().filter(|folder| folder.contains("ORIGIN"));
            let own =
                own.map(|folder| paths::from_text(&folder.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin)));
            inherited_folders().into_iter().chain(own).collect()
        } else {
            let is_needed = |folder: &PathBuf| self.dependencies.iter().any(|path| path.parent() == Some(folder));
            inherited_folders().into_iter().filter(is_needed).collect::<Vec<_>>()
        };
        env::join_paths(folders).ok().filter(|path| !path.is_empty()).map(|path| (SEARCH_PATH, path))
    }
}

/// Each library in these folders that is needed, directly or by another of them.
fn dependencies(needs: &Needs, folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut wanted = needs.libraries.clone();
    let mut found = Vec::new();
    while let Some(name) = wanted.pop() {
        let is_library = name.contains(".so") && !name.contains('/');
        let path = folders.iter().map(|folder| folder.join(&name)).find(|path| is_library && path.is_file());
        if let Some(path) = path.filter(|path| !found.contains(path)) {
            wanted.extend(elf::libraries(&fs::read(&path).unwrap_or_default()));
            found.push(path);
        }
    }
    found
}

fn inherited_folders() -> Vec<PathBuf> {
    let path = env::var_os(SEARCH_PATH).unwrap_or_default();
    env::split_paths(&path).filter_map(|folder| std::path::absolute(folder).ok()).collect()
}
