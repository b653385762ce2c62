//! How much memory and how many threads are left, by the machine, the user's limits and any control group.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit, getuid};

use super::procfs::{field, number_field, read_lossy};

/// With this many threads to spare, it does not matter exactly how many there are.
const PLENTY_OF_THREADS: u64 = 4096;

pub(super) fn memory_left() -> Option<u64> {
    let info = read_lossy("/proc/meminfo");
    let kilobytes = number_field(&info, "MemAvailable");
    let in_groups = own_groups("memory").into_iter().filter_map(|group| memory_left_in(&group));
    in_groups.chain(kilobytes.map(|kilobytes| kilobytes * 1024)).min()
}

pub(super) fn threads_left() -> Option<u64> {
    let left_in = |group: PathBuf| Some(number(&group, "pids.max")?.saturating_sub(number(&group, "pids.current")?));
    own_groups("pids").into_iter().filter_map(left_in).chain(threads_left_to_user()).min()
}

/// Cached files count against a group's limit too, but the kernel gives those up.
fn memory_left_in(group: &Path) -> Option<u64> {
    let limit = number(group, "memory.max").or_else(|| number(group, "memory.limit_in_bytes"))?;
    let statistics = read_lossy(group.join("memory.stat"));
    let held = statistics.lines().filter_map(|line| match line.split_once(' ')? {
        ("anon" | "total_rss", bytes) => bytes.parse::<u64>().ok(),
        _ => None,
    });
    Some(limit.saturating_sub(held.sum()))
}

/// The kernel holds all of a user's threads, in every process, against `ulimit -u`. Root is exempt.
fn threads_left_to_user() -> Option<u64> {
    let limit = getrlimit(Resource::Nproc).current.filter(|_| !getuid().is_root())?;
    // The fourth field is like `2/345`, and its second number counts the threads of the whole machine.
    let load = read_lossy("/proc/loadavg");
    let on_machine: Option<u64> = load.split(['/', ' ']).nth(4).and_then(|count| count.parse().ok());
    let at_least = limit.saturating_sub(on_machine.unwrap_or(limit));
    if at_least >= PLENTY_OF_THREADS {
        return Some(at_least);
    }
    let user = getuid().as_raw().to_string();
    let threads_of = |process: fs::DirEntry| {
        process.file_name().to_str()?.parse::<u32>().ok()?;
        let status = read_lossy(process.path().join("status"));
        let is_users = field(&status, "Uid")?.split_whitespace().next()? == user;
        number_field(&status, "Threads").filter(|_| is_users)
    };
    let processes = fs::read_dir("/proc").ok()?.flatten();
    Some(limit.saturating_sub(processes.filter_map(threads_of).sum()))
}

fn own_groups(controller: &str) -> Vec<PathBuf> {
    groups(&read_lossy("/proc/self/cgroup"), controller)
}

/// The folder of each control group that holds this process, and of each above those, in either version of cgroups.
fn groups(memberships: &str, controller: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for membership in memberships.lines() {
        let [_, controllers, path] = membership.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        if controllers.is_empty() || controllers.split(',').any(|listed| listed == controller) {
            let root = Path::new("/sys/fs/cgroup").join(controllers);
            folders.extend(Path::new(path.trim_start_matches('/')).ancestors().map(|group| root.join(group)));
        }
    }
    folders
}

/// The number in one of a group's files. It is `None` for "max", which means no limit.
fn number(group: &Path, file: &str) -> Option<u64> {
    read_lossy(group.join(file)).trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_may_be_on_any_group_above_the_process() {
        let folders = ["memory/job/step", "memory/job", "memory", "box", ""];
        let expected = folders.map(|folder| Path::new("/sys/fs/cgroup").join(folder));
        assert_eq!(groups("5:pids:/other\n4:memory:/job/step\n0::/box\n", "memory"), expected);
    }

    #[test]
    fn a_groups_cached_files_do_not_count_as_taken() {
        let group = tempfile::tempdir().unwrap();
        fs::write(group.path().join("memory.stat"), "anon 300\nfile 600\nanon_thp 100\n").unwrap();
        for (limit, left) in [("max\n", None), ("1000\n", Some(700))] {
            fs::write(group.path().join("memory.max"), limit).unwrap();
            assert_eq!(memory_left_in(group.path()), left);
        }
    }
}
