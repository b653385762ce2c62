//! Lists the files that `ringside new` writes, so that an installed binary needs no checkout.
//!
//! `embedded/` holds links, which `cargo package` replaces with the files themselves.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const EMBEDDED: &str = "embedded";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={EMBEDDED}");
    let mut files = Vec::new();
    gather(EMBEDDED.as_ref(), &mut files)?;
    files.sort();
    let entry = |file: &PathBuf| {
        let name = file.strip_prefix(EMBEDDED).unwrap_or(file);
        format!("({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {file:?}))),\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("embedded.rs"), format!("&[\n{}]", files.iter().map(entry).collect::<String>()))
}

fn gather(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_name().as_encoded_bytes() {
            [b'.', ..] | b"__pycache__" => {}
            _ if entry.path().is_dir() => gather(&entry.path(), files)?,
            _ => files.push(entry.path()),
        }
    }
    Ok(())
}
