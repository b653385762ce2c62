//! Linux's `perf`, recording one running process and then summing it up.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::error::{Error, Result};
use crate::os::process::ProcessId;

/// The software clock works where there are no hardware counters, as in most virtual machines. The rate is odd so that
/// it keeps step with no timer.
const SAMPLING: [&str; 4] = ["--event", "cpu-clock:u", "--freq", "1999"];

/// A `perf record` that is running.
pub(super) struct Recording {
    perf: Child,
    /// Its standard error goes to a file, since nobody reads it until `perf` has ended and a pipe could fill.
    log: std::fs::File,
}

/// One function's part in a profile.
pub(crate) struct Hotspot {
    pub samples: u64,
    /// The name of the library or program that it is in.
    pub file: String,
    pub function: String,
}

impl Recording {
    /// Returns once samples are being taken.
    pub fn start(process: ProcessId, data: &Path, arguments: &[OsString]) -> Result<Self> {
        let log = tempfile::tempfile().map_err(cannot_run)?;
        let mut command = Command::new("perf");
        command.args(["record", "--no-buildid-cache", "--pid", &process.to_string(), "--output"]).arg(data);
        // `perf` starts `cat` when it is ready, and stops when `cat` does. That also holds if the engine is killed.
        command.args(SAMPLING).args(arguments).args(["--", "cat"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.try_clone().map_err(cannot_run)?);
        let mut recording = Self { perf: command.spawn().map_err(cannot_run)?, log };
        match recording.await_echo() {
            Ok(()) => Ok(recording),
            Err(_) => Err(recording.failure()),
        }
    }

    fn await_echo(&mut self) -> io::Result<()> {
        self.perf.stdin.as_mut().expect("its input is piped").write_all(b"\n")?;
        self.perf.stdout.as_mut().expect("its output is piped").read_exact(&mut [0])
    }

    pub fn finish(mut self) -> Result<()> {
        // Waiting closes the input of `cat`. If the process has ended first, `perf` ends `cat` and dies of the same signal.
        match self.perf.wait().map_err(cannot_run)?.code() {
            Some(0) | None => Ok(()),
            Some(_) => Err(self.failure()),
        }
    }

    fn failure(mut self) -> Error {
        let _ = self.perf.wait();
        let mut log = String::new();
        let _ = self.log.rewind().and_then(|()| self.log.read_to_string(&mut log));
        let cure = if log.contains("perf_event_paranoid") {
            "allow it with `sudo sysctl kernel.perf_event_paranoid=2`, and in a container grant CAP_PERFMON"
        } else {
            "check any arguments after --"
        };
        let first_lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).take(6).collect();
        Error::Failed(format!("`perf record` has failed; {cure}. It says:\n{}", first_lines.join("\n")))
    }
}

/// Fails with the cure if there is no `perf`.
pub(super) fn check_installed() -> Result<()> {
    Command::new("perf").arg("--version").output().map(drop).map_err(cannot_run)
}

/// Every function that has samples, the busiest first.
pub(super) fn hotspots(data: &Path) -> Result<Vec<Hotspot>> {
    let mut command = Command::new("perf");
    command.args(["report", "--stdio", "--quiet", "--no-children", "--call-graph", "none", "--field-separator", "\t"]);
    command.args(["--fields", "sample,dso,symbol", "--sort", "dso,symbol", "--input"]).arg(data);
    let report = command.stdin(Stdio::null()).output().map_err(cannot_run)?;
    if !report.status.success() {
        let complaint = String::from_utf8_lossy(&report.stderr);
        return Err(Error::Failed(format!("`perf report` cannot read {}:\n{complaint}", data.display())));
    }
    let mut found: Vec<_> = String::from_utf8_lossy(&report.stdout).lines().filter_map(hotspot).collect();
    found.sort_by_key(|spot| std::cmp::Reverse(spot.samples));
    Ok(found)
}

fn hotspot(line: &str) -> Option<Hotspot> {
    let mut fields = line.split('\t').map(str::trim);
    let samples = fields.next()?.parse().ok()?;
    let file = fields.next()?.into();
    let symbol = fields.next()?;
    Some(Hotspot { samples, file, function: symbol.strip_prefix("[.] ").unwrap_or(symbol).into() })
}

fn cannot_run(error: io::Error) -> Error {
    Error::Failed(match error.kind() {
        io::ErrorKind::NotFound => "perf is not on the PATH; install it (on Debian, `apt install linux-perf`)".into(),
        _ => format!("cannot run perf: {error}"),
    })
}
