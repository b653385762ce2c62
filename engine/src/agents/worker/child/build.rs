//! Runs compilers in the sandbox, and sends the host what they have made.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::link::Link;
use super::{command, installed, own_files};
use crate::agents::worker::messages::{Built, Hello, JAVA_GREETING, WorkerFolder, WorkerSetup};
use crate::input::FileSet;
use crate::os::process::Exit;
use crate::os::{Folders, Sandbox, system, worker_process};
use crate::words::{counted, shortened};

/// A build's steps put what they make into this folder, which is beside the sources.
pub(crate) const BUILD_OUTPUT: &str = ".built";
/// Among what a build has made, this file has the start of what its compilers printed.
pub(crate) const BUILD_LOG: &str = "ringside-build.log";
const MAX_OPEN_FILES: u64 = 1024;
/// A compiler that prints more than this is stopped.
const MAX_LOG_BYTES: u64 = 1 << 20;
/// The first errors are the ones that matter.
const KEPT_LINES: usize = 30;
const KEPT_LINE_LETTERS: usize = 240;

pub(super) fn run(link: &mut Link, setup: &WorkerSetup, steps: &[Vec<String>]) -> io::Result<()> {
    let (zip, folder) = setup.code.zip(setup.folder.as_ref()).ok_or_else(|| io::Error::other("it has no sources"))?;
    own_files::enter(zip, folder)?;
    std::fs::create_dir(BUILD_OUTPUT)?;
    system().close_all_but(&link.descriptors_with(None))?;
    worker_process::limit_resources()?;
    worker_process::limit_allocation(setup.memory_bytes);
    worker_process::limit_files(WorkerFolder::BUILD_BYTES, MAX_OPEN_FILES)?;
    let folders = Folders { installed: &installed(setup), own: &folder.own(), scratch: &folder.scratch() };
    let gaps = system().confine(Sandbox::Build(folders));
    link.send_json(&Hello { pid: std::process::id(), gaps })?;

    let mut log = String::new();
    for step in steps {
        match run_step(step, setup, folder)? {
            Ok(printed) => log += &printed,
            Err(complaint) => return link.send_json(&Built::Err(complaint)),
        }
    }
    std::fs::write(Path::new(BUILD_OUTPUT).join(BUILD_LOG), warnings(&log))?;
    let mut made = FileSet::default();
    let built: Built = match made.add_from_disk("", BUILD_OUTPUT.as_ref(), |_| true) {
        Ok(()) => Ok(BASE64_STANDARD.encode(made.to_zip()?)),
        Err(cause) => Err(format!("once it is built, {cause}")),
    };
    link.send_json(&built)
}

/// Returns what the compiler has printed, or its complaint if it fails.
fn run_step(step: &[String], setup: &WorkerSetup, folder: &WorkerFolder) -> io::Result<Result<String, String>> {
    let (program, arguments) = step.split_first().ok_or_else(|| io::Error::other("a step is empty"))?;
    let (log_reader, log_writer) = io::pipe()?;
    let mut compiler = Command::new(program)
        .args(arguments)
        .envs(own_files::environment(folder))
        .envs(command::heap_sizes(setup.memory_bytes / 2, Some(folder)))
        .stdin(Stdio::null())
        .stdout(log_writer.try_clone()?)
        .stderr(log_writer)
        .spawn()
        .map_err(|error| io::Error::other(format!("cannot start {program}: {error}")))?;
    let mut log = Vec::new();
    log_reader.take(MAX_LOG_BYTES).read_to_end(&mut log)?;
    let printed = String::from_utf8_lossy(&log).replace(&format!("{}/", folder.own().display()), "");
    let excerpt = excerpt(&printed);
    if log.len() as u64 == MAX_LOG_BYTES {
        // The keeper ends the compiler.
        return Ok(Err(format!("its build printed more than the limit of 1 MB, starting with:\n{excerpt}")));
    }
    Ok(match Exit::from(compiler.wait()?) {
        Exit::SUCCESS => Ok(printed),
        Exit::Status(_) if !excerpt.is_empty() => Err(format!("it does not compile:\n{excerpt}")),
        exit => Err(format!("its compiler {exit}\n{excerpt}").trim_end().into()),
    })
}

/// What is kept of the log of a build that has succeeded.
fn warnings(log: &str) -> String {
    match lines_worth_keeping(log).count().saturating_sub(KEPT_LINES) as u64 {
        0 => excerpt(log),
        more => format!("{}\n[{} left out]", excerpt(log), counted(more, "line")),
    }
}

fn lines_worth_keeping(log: &str) -> impl Iterator<Item = &str> {
    log.lines().filter(|line| !line.trim().is_empty() && !line.starts_with(JAVA_GREETING))
}

fn excerpt(log: &str) -> String {
    let lines = lines_worth_keeping(log).take(KEPT_LINES);
    let fitted = |line: &str| shortened(&line.trim_end().replace('\t', "    "), KEPT_LINE_LETTERS).into();
    lines.map(fitted).collect::<Vec<String>>().join("\n")
}
