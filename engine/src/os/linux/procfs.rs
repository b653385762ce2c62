//! What /proc says of a process. A process that is gone reads as idle and empty.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use crate::os::files::Descriptor;
use crate::os::{Activity, Footprint};

pub(super) fn activity(pid: Pid) -> Activity {
    let of_thread = |thread: fs::DirEntry| match stat_field(&thread.path(), 0).as_deref() {
        Some("R" | "t") => Activity::Runnable,
        Some("T") => Activity::Stopped,
        _ => Activity::Blocked,
    };
    let threads = entries(format!("/proc/{}/task", pid.as_raw_pid()));
    threads.map(of_thread).max().unwrap_or(Activity::Blocked)
}

pub(super) fn children(parent: Pid) -> Vec<Pid> {
    let parent = parent.as_raw_pid().to_string();
    let child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        (stat_field(&entry.path(), 1)? == parent).then_some(pid)
    };
    entries("/proc").filter_map(child).collect()
}

/// The descriptors of this process. The one through which they were listed is among them, and is closed by now.
pub(super) fn open_descriptors() -> io::Result<Vec<Descriptor>> {
    let number = |entry: fs::DirEntry| entry.file_name().to_str()?.parse().ok();
    Ok(fs::read_dir("/proc/self/fd")?.flatten().filter_map(number).collect())
}

pub(super) fn files_being_written() -> Vec<PathBuf> {
    let processes = entries("/proc");
    let links = processes.flat_map(|process| entries(process.path().join("fd")));
    // The link of a descriptor has its owner's write permission just if the descriptor can write.
    let writing = links.filter(|link| link.metadata().is_ok_and(|link| link.mode() & 0o200 != 0));
    writing.flat_map(|link| fs::read_link(link.path())).collect()
}

/// A field of `stat`, counted from the one after the name, which may itself hold any bytes.
fn stat_field(task: &Path, index: usize) -> Option<String> {
    let stat = read_lossy(task.join("stat"));
    Some(stat.rsplit_once(')')?.1.split_whitespace().nth(index)?.to_owned())
}

pub(super) fn footprint(pid: Pid) -> Footprint {
    let status = read_lossy(format!("/proc/{}/status", pid.as_raw_pid()));
    let number = |key| number_field(&status, key).unwrap_or(0);
    let bytes = |key| number(key) * 1024;
    // gVisor does not tell a process's own pages from those of its files, so there this is only a bound.
    let own_pages = match field(&status, "RssAnon") {
        Some(_) => bytes("RssAnon"),
        None => bytes("VmRSS").min(bytes("VmData")),
    };
    Footprint {
        // Reading fresh memory takes no pages, but it does take the tables that map them.
        resident: own_pages + bytes("VmPTE"),
        writable: bytes("VmData"),
        peak_address_space: bytes("VmPeak"),
        resident_files: bytes("RssFile") + bytes("RssShmem"),
        peak_with_files: bytes("VmHWM"),
        threads: number("Threads"),
    }
}

pub(super) fn deleted_file_bytes(pid: Pid, folder: &Path) -> u64 {
    let process = Path::new("/proc").join(pid.as_raw_pid().to_string());
    // A mapping does not tell its file's size, so that is known only if the file is open too.
    let mapped = || {
        let maps = read_lossy(process.join("maps"));
        let name = folder.to_string_lossy();
        let deleted = maps.lines().filter(|line| line.ends_with(" (deleted)") && line.contains(&*name));
        deleted.filter_map(|line| line.split_whitespace().nth(4)?.parse().ok()).collect::<Vec<u64>>()
    };
    let mapped_before = mapped();
    let device = fs::metadata(folder).map(|folder| folder.dev()).ok();
    let open = entries(process.join("fd")).flat_map(|entry| fs::metadata(entry.path()));
    let deleted = open.filter(|file| file.is_file() && file.nlink() == 0 && Some(file.dev()) == device);
    let sizes: HashMap<_, _> = deleted.map(|file| (file.ino(), file.len())).collect();
    // A file that was closed and unmapped meanwhile is no longer held.
    let is_only_mapped = |inode: &u64| !sizes.contains_key(inode) && mapped().contains(inode);
    if mapped_before.iter().any(is_only_mapped) { u64::MAX } else { sizes.values().sum() }
}

/// The nanoseconds that a process's main thread and the calling thread have spent waiting for a core.
pub(super) fn run_delays(pid: Pid) -> Option<u64> {
    let delay = |task: &str| read_lossy(format!("/proc/{task}/schedstat")).split(' ').nth(1)?.parse::<u64>().ok();
    Some(delay(&pid.as_raw_pid().to_string())? + delay("thread-self")?)
}

/// The name of this machine's processor.
pub(super) fn processor() -> String {
    let info = read_lossy("/proc/cpuinfo");
    // A virtual machine may give one name to several generations, which the numbers tell apart.
    let numbers = ["cpu family", "model", "CPU implementer", "CPU part"];
    let numbers: Vec<_> = numbers.iter().filter_map(|key| Some(format!("{key} {}", field(&info, key)?))).collect();
    format!("{} ({})", field(&info, "model name").unwrap_or(std::env::consts::ARCH), numbers.join(", "))
}

/// The value in a text of `key: value` lines.
pub(super) fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    let (_, value) = fields.find(|(name, _)| name.trim() == key)?;
    Some(value.trim())
}

/// The same for a value that is a count, or a size in kilobytes.
pub(super) fn number_field(text: &str, key: &str) -> Option<u64> {
    field(text, key)?.trim_end_matches(" kB").parse().ok()
}

/// The entries of a folder, less any that cannot be read. A folder that is gone has none.
fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

pub(super) fn read_lossy(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}
