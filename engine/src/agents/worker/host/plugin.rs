//! A plugin as the host knows it: bytes that it never loads itself.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::dependencies::{self, inherited_folders};
use super::elf::{self, Needs};
use super::library_format::LibraryFormat;
use crate::agents::worker::messages::{LibrarySetup, WorkerProgram};
use crate::config::{CommandLine, Isolation, player_name};
use crate::error::{Error, Result, why_unreadable};
use crate::input::{FileSet, Fingerprint, Snapshot, paths};
use crate::os::library::{self, SEARCH_PATH};
use crate::os::system;

pub(crate) struct Plugin {
    pub(super) program: WorkerProgram,
    /// A library's bytes, or a zip of a command's files. The built-in strategies and an unsealed command have none.
    pub snapshot: Option<Snapshot>,
    /// `None` for the built-in strategies.
    fingerprint: Option<Fingerprint>,
    path: PathBuf,
    needs: Needs,
    /// The libraries that it needs from the user's search path, which is how clusters provide a newer libstdc++.
    dependencies: Vec<PathBuf>,
    /// The files and folders of a sealed command's language.
    installation: Vec<PathBuf>,
    /// The start of what its compiler printed, if it was built from source.
    pub build_log: Option<String>,
}

/// The path and the hash by which a player's code is known, whatever has been built from it.
pub(crate) struct Origin {
    pub path: PathBuf,
    pub fingerprint: Fingerprint,
}

impl Plugin {
    pub fn built_in() -> Self {
        Self {
            program: WorkerProgram::Library(LibrarySetup {
                binds_itself: true,
                may_set_timers: false,
                is_free_pascal: false,
            }),
            snapshot: None,
            fingerprint: None,
            path: PathBuf::new(),
            needs: Needs::default(),
            dependencies: Vec::new(),
            installation: Vec::new(),
            build_log: None,
        }
    }

    /// Takes a snapshot of a library, or says why the file is no plugin.
    pub fn read(path: &Path) -> Result<Self, String> {
        let snapshot = Snapshot::take(path)?;
        let origin = Origin { path: path.into(), fingerprint: snapshot.fingerprint.clone() };
        Self::of_library(snapshot, origin)
    }

    pub fn of_library(snapshot: Snapshot, origin: Origin) -> Result<Self, String> {
        let mut needs = inspect(&snapshot.bytes().map_err(|error| error.to_string())?)?;
        let (dependencies, their_needs) = dependencies::find(&needs, &inherited_folders());
        needs.wants_executable_stack |= their_needs.iter().any(|theirs| theirs.wants_executable_stack);
        // An allocator of its own would be handed memory from the C library's, if its calls went to its own first.
        let binds_itself = !needs.brings_allocator;
        // A library that it brings may need POSIX timers too.
        let may_set_timers = needs.calls_timer_create || !dependencies.is_empty();
        Ok(Self {
            program: WorkerProgram::Library(LibrarySetup {
                binds_itself,
                may_set_timers,
                is_free_pascal: needs.is_free_pascal,
            }),
            snapshot: Some(snapshot),
            fingerprint: Some(origin.fingerprint),
            path: origin.path,
            needs,
            dependencies,
            installation: Vec::new(),
            build_log: None,
        })
    }

    /// A command that runs in its own folder. Its fingerprint is the hash of its words and of the files that they name.
    pub fn of_command(command: &CommandLine) -> Result<Self, String> {
        let hash = |content: &mut dyn io::Read| Fingerprint::of(content, command.to_string().as_ref());
        let mut parts: Vec<_> = command.words().map(String::from).collect();
        for file in command.named_files() {
            let hashed = File::open(&file).and_then(|mut file| hash(&mut file));
            parts.push(hashed.map_err(|error| format!("{}: {}", file.display(), why_unreadable(&error)))?.sha256);
        }
        let fingerprint = Some(hash(&mut parts.join("\0").as_bytes()).map_err(|error| error.to_string())?);
        let path = command.named_files().next().unwrap_or_else(|| command.program.clone().into());
        Ok(Self { program: WorkerProgram::Command(command.clone()), fingerprint, path, ..Self::built_in() })
    }

    /// A command that runs among a sealed copy of its files.
    pub fn of_sealed_command(
        command: CommandLine,
        files: &FileSet,
        installation: Vec<PathBuf>,
        origin: Origin,
    ) -> Result<Self, String> {
        let executable = PathBuf::from(&command.program);
        let sealed = Self::sealed(WorkerProgram::Command(command), &executable, files, installation)?;
        Ok(Self { fingerprint: Some(origin.fingerprint), path: origin.path, ..sealed })
    }

    /// A program whose worker is given its own copy of some files.
    pub(super) fn sealed(
        program: WorkerProgram,
        executable: &Path,
        files: &FileSet,
        installation: Vec<PathBuf>,
    ) -> Result<Self, String> {
        let snapshot = files.to_zip().and_then(|zip| Snapshot::of(&zip, executable));
        let snapshot = Some(snapshot.map_err(|error| format!("cannot copy its files: {error}"))?);
        let folders = inherited_folders();
        let mut needs = Needs::default();
        if executable.is_absolute() && !folders.is_empty() {
            needs = dependencies::needs_of(executable).unwrap_or_default();
        }
        let (dependencies, _) = dependencies::find(&needs, &folders);
        Ok(Self { program, snapshot, dependencies, installation, path: executable.into(), ..Self::built_in() })
    }

    pub fn with_build_log(self, build_log: Option<String>) -> Self {
        Self { build_log, ..self }
    }

    pub fn is_command(&self) -> bool {
        matches!(self.program, WorkerProgram::Command(_))
    }

    /// What it was read or made from, or the first file that a command names. `None` for the built-in strategies.
    pub fn path(&self) -> Option<&Path> {
        self.fingerprint.is_some().then_some(&self.path)
    }

    pub fn short_name(&self) -> String {
        player_name(&self.path)
    }

    /// What the sandbox lets it read beside the system's folders.
    pub fn installed(&self) -> Vec<PathBuf> {
        [&self.dependencies[..], &self.installation].concat()
    }

    /// The sanitizer's runtime that it needs, if that is one which must be the first library in its process.
    pub fn sanitizer(&self) -> Option<&str> {
        let runtimes = ["libasan.", "liblsan.", "libtsan.", "libhwasan.", "libclang_rt.asan", "libclang_rt.tsan"];
        let is_runtime = |name: &&str| runtimes.iter().any(|start| name.starts_with(start));
        self.needs.libraries.iter().map(String::as_str).find(is_runtime)
    }

    /// The variable that its process must be started with, if it asks for an executable stack.
    pub fn stack_setting(&self, isolation: Isolation) -> Option<(&'static str, String)> {
        let keeps_environment = isolation == Isolation::Process;
        self.needs.wants_executable_stack.then(|| library::executable_stack_setting(keeps_environment)).flatten()
    }

    /// Whether its calls can go to its own functions first.
    pub fn can_bind_itself(&self) -> bool {
        matches!(self.program, WorkerProgram::Library(LibrarySetup { binds_itself: true, .. }))
    }

    /// Whether it may need POSIX timers. With those it could send itself SIGKILL.
    pub(super) fn may_set_timers(&self) -> bool {
        matches!(self.program, WorkerProgram::Library(LibrarySetup { may_set_timers: true, .. }))
    }

    pub(super) fn static_bytes(&self) -> u64 {
        self.needs.static_bytes
    }

    pub fn fingerprint(&self) -> Result<Fingerprint> {
        static ENGINE: OnceLock<Fingerprint> = OnceLock::new();
        if let Some(known) = self.fingerprint.as_ref().or(ENGINE.get()) {
            return Ok(known.clone());
        }
        let failed = |error| Error::Failed(format!("cannot read the engine's own executable: {error}"));
        let executable = system().own_executable().and_then(File::open).map_err(failed)?;
        let engine = Fingerprint::of(executable, Fingerprint::ENGINE.as_ref()).map_err(failed)?;
        Ok(ENGINE.get_or_init(|| engine).clone())
    }

    /// Hashes the libraries that it needs from the user's search path, and from the folders that it names relative to
    /// itself.
    pub fn library_fingerprints(&self) -> Result<Vec<Fingerprint>> {
        let search_path = self.search_path(Isolation::Process);
        let folders: Vec<_> = search_path.iter().flat_map(|(_, path)| env::split_paths(path)).collect();
        let hash = |path: &PathBuf| {
            File::open(path)
                .and_then(|file| Fingerprint::of(file, path))
                .map_err(|error| Error::unreadable(path, &error))
        };
        let (libraries, _) = dependencies::find(&self.needs, &folders);
        libraries.iter().map(hash).collect()
    }

    /// The variable that tells the worker's loader where to look. In the sandbox it has only the folders of the
    /// libraries that may be read there.
    pub(super) fn search_path(&self, isolation: Isolation) -> Option<(&'static str, OsString)> {
        let mut folders = inherited_folders();
        match isolation {
            Isolation::Process => folders.extend(self.own_folders()),
            Isolation::Sandbox => {
                folders.retain(|folder| self.dependencies.iter().any(|path| path.parent() == Some(folder)));
            }
        }
        let path = env::join_paths(folders).ok()?;
        (!path.is_empty()).then_some((SEARCH_PATH, path))
    }

    /// The folders that the library names relative to itself, which the loader could not find from a snapshot.
    fn own_folders(&self) -> Vec<PathBuf> {
        let origin = paths::to_text(self.path.parent().unwrap_or(&self.path));
        let resolved = |folder: &String| folder.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin);
        let relative = self.needs.folders.iter().filter(|folder| folder.contains("ORIGIN"));
        relative.map(|folder| paths::from_text(&resolved(folder))).collect()
    }
}

/// A library's needs, or why it is no plugin. Only an ELF file is looked into, and any other is left to the loader.
fn inspect(bytes: &[u8]) -> Result<Needs, String> {
    LibraryFormat::NATIVE.check(bytes)?;
    if LibraryFormat::NATIVE == LibraryFormat::Elf { elf::inspect(bytes) } else { Ok(Needs::default()) }
}
