//! Confines this process for good: Landlock says which files it may use, and seccomp which calls it may make.

use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus,
    path_beneath_rules,
};

use super::filter;
use crate::os::{Folders, Gap, Sandbox};

/// What the dynamic loader reads.
const SYSTEM_LIBRARIES: &[&str] =
    &["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/local/lib64", "/etc/ld.so.cache"];
const SYSTEM_PROGRAMS: &[&str] = &["/bin", "/usr/bin", "/usr/libexec"];
const SYSTEM_HEADERS: &[&str] = &["/usr/include", "/usr/local/include"];
/// What runtimes ask about the machine and about their own process. The rest of /proc/self tells of other things.
const FACTS: &[&str] = &[
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/self/maps",
    "/proc/self/stat",
    "/proc/self/statm",
    "/proc/self/status",
    "/sys/devices/system/cpu",
];

/// Confines the process, which must have one thread, and names each protection that the kernel lacks.
pub(super) fn confine(sandbox: Sandbox) -> Vec<Gap> {
    let mut missing = Vec::new();
    if !matches!(restrict_files(sandbox), Ok(RulesetStatus::FullyEnforced | RulesetStatus::PartiallyEnforced)) {
        missing.push(Gap::Landlock);
    }
    if filter::install(sandbox).is_err() {
        missing.push(Gap::Seccomp);
    }
    missing
}

/// Whether anything in the sandbox could read this file.
pub(super) fn exposes(path: &Path, installed: &[PathBuf]) -> bool {
    let system = [SYSTEM_LIBRARIES, SYSTEM_PROGRAMS, SYSTEM_HEADERS].concat();
    let readable = system.iter().map(Path::new).chain(installed.iter().map(PathBuf::as_path));
    let mut folders = readable.filter_map(|folder| folder.canonicalize().ok());
    path.canonicalize().is_ok_and(|path| folders.any(|folder| path.starts_with(folder)))
}

/// The first Landlock ABI is enough, because the filter refuses the calls that later ones cover. The second only lets a
/// file move from one scratch folder to another. Any Landlock domain also keeps its process out of other processes'
/// memory and descriptors. Snapshots are memory files, which Landlock does not govern.
fn restrict_files(sandbox: Sandbox) -> Result<RulesetStatus, RulesetError> {
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(ABI::V2))?.create()?;
    for (paths, access) in grants(sandbox) {
        ruleset = ruleset.add_rules(path_beneath_rules(paths, access))?;
    }
    Ok(ruleset.restrict_self()?.ruleset)
}

/// Each group of paths, with what may be done to all that lies under them.
fn grants(sandbox: Sandbox) -> Vec<(Vec<PathBuf>, BitFlags<AccessFs>)> {
    use AccessFs::{Execute, MakeDir, MakeReg, ReadDir, ReadFile, Refer, RemoveDir, RemoveFile, WriteFile};
    let paths = |names: &[&str]| names.iter().map(PathBuf::from).collect::<Vec<_>>();
    let read = ReadFile | ReadDir;
    let write = read | WriteFile | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer;
    let (Folders { installed, own, scratch }, own_access, headers) = match sandbox {
        Sandbox::Library { dependencies, .. } => {
            return vec![([&paths(SYSTEM_LIBRARIES), dependencies].concat(), ReadFile.into())];
        }
        Sandbox::Command(folders) => (folders, read | Execute, &[][..]),
        Sandbox::Build(folders) => (folders, write, SYSTEM_HEADERS),
    };
    vec![
        ([&paths(SYSTEM_LIBRARIES), &paths(SYSTEM_PROGRAMS), installed].concat(), read | Execute),
        ([paths(FACTS), paths(headers)].concat(), read),
        (paths(&["/dev/null"]), ReadFile | WriteFile),
        (vec![own.into()], own_access),
        (vec![scratch.into()], write),
    ]
}
