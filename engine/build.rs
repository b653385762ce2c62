//! Lists the files that `ringside new` writes, so that an installed binary needs no checkout.
//!
//! `embedded/` holds links, which `cargo package` replaces with the files themselves. Where Git makes no links, as by
//! default on Windows, each is a plain file that holds its target's path.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each link, and the name under which the engine finds what it leads to.
const LINKS: [(&str, &str); 4] = [
    ("embedded/examples", "examples"),
    ("embedded/include", "include"),
    ("embedded/sdk", "sdk"),
    ("LICENSE", "LICENSE"),
];

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for (link, name) in LINKS {
        let place = follow(link.as_ref())?;
        println!("cargo::rerun-if-changed={}", place.display());
        gather(&place, name.as_ref(), &mut files)?;
    }
    files.sort();
    let entry = |(name, file): &(PathBuf, PathBuf)| {
        format!("({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {file:?}))),\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("embedded.rs"), format!("&[\n{}]", files.iter().map(entry).collect::<String>()))
}

/// The place that a link stands for, whether it is a true link, a copy of its target, or a file with the target's path.
fn follow(link: &Path) -> io::Result<PathBuf> {
    let target = fs::read_to_string(link).ok().filter(|text| text.starts_with("../"));
    let place = target.map_or(link.into(), |target| link.with_file_name(target.trim_end()));
    if place.exists() {
        return Ok(place);
    }
    Err(io::Error::other(format!("{} is missing; build from a whole checkout", place.display())))
}

/// Adds each file at or under `place`, with its name.
fn gather(place: &Path, name: &Path, files: &mut Vec<(PathBuf, PathBuf)>) -> io::Result<()> {
    if !place.is_dir() {
        files.push((name.into(), place.into()));
        return Ok(());
    }
    for entry in fs::read_dir(place)? {
        let entry = entry?;
        if !matches!(entry.file_name().as_encoded_bytes(), [b'.', ..] | b"__pycache__") {
            gather(&entry.path(), &name.join(entry.file_name()), files)?;
        }
    }
    Ok(())
}
