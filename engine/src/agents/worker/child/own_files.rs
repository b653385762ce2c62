//! Sets a worker up among its own copy of a player's files.

use std::ffi::OsString;
use std::io::{self, Cursor};
use std::{env, fs};

use crate::agents::worker::messages::WorkerFolder;
use crate::input::FileSet;
use crate::os::files::Descriptor;
use crate::os::worker_process;

/// Unpacks the files, and makes their folder the working one.
pub(super) fn enter(zip: Descriptor, folder: &WorkerFolder) -> io::Result<()> {
    let zip = worker_process::map_snapshot(zip)?;
    let files = FileSet::from_zip(Cursor::new(&*zip), |_| true).map_err(io::Error::other)?;
    let write = || {
        fs::create_dir(folder.scratch())?;
        fs::create_dir(folder.own())?;
        files.write_to(&folder.own())
    };
    write().map_err(|error| {
        let place = folder.root().display();
        io::Error::other(format!("cannot copy a player's files to {place}: {error}; set TMPDIR to a folder with room"))
    })?;
    env::set_current_dir(folder.own())
}

/// The whole environment of a confined program, apart from what sizes its runtime's heap.
pub(super) fn environment(folder: &WorkerFolder) -> Vec<(&'static str, OsString)> {
    let fixed = [
        ("PATH", "/usr/bin:/bin"),
        ("LANG", "C.UTF-8"),
        // The order of a Python set of strings would otherwise differ from worker to worker.
        ("PYTHONHASHSEED", "0"),
        // The idle threads of these libraries spin, which would be charged.
        ("OMP_NUM_THREADS", "1"),
        ("OPENBLAS_NUM_THREADS", "1"),
        // With this, `require("ringside")` finds the kit too.
        ("NODE_PATH", "."),
        // Node.js does not start if this file is there and may not be read.
        ("OPENSSL_CONF", ""),
    ];
    let scratch = ["HOME", "TMPDIR"].map(|variable| (variable, folder.scratch().into()));
    fixed.into_iter().map(|(variable, value)| (variable, value.into())).chain(scratch).collect()
}
