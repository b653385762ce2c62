//! Which compiler builds a submission's sources, and with what arguments.

use std::collections::HashSet;

use super::embedded::SDK_FOLDER;
use super::java;
use super::sources::Sources;
use crate::agents::worker::BUILD_OUTPUT;
use crate::config::{Language, has_ending};
use crate::input::FileSet;

pub(super) const LIBRARY: &str = "strategy.so";

/// Whether a compiler is asked for its warnings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Warnings {
    On,
    Off,
}

pub(super) fn compiler_name(sources: &Sources, language: Language) -> &'static str {
    match language {
        Language::Rust => "rustc",
        Language::Pascal => "fpc",
        Language::Java => "javac",
        _ if c_files(&sources.files).iter().any(|&(language, _)| language == Language::Cpp) => "c++",
        _ => "cc",
    }
}

/// The arguments of each run of the compiler.
pub(super) fn compiler_arguments(sources: &Sources, language: Language, warnings: Warnings) -> Vec<Vec<String>> {
    match language {
        Language::Rust => rust_runs(sources, warnings),
        Language::Pascal => vec![pascal_arguments(sources, warnings)],
        Language::Java => vec![java_arguments(&sources.files, warnings)],
        _ => vec![c_arguments(&sources.files, warnings)],
    }
}

/// Builds the SDK, if the sources have a copy of it, and then the strategy.
fn rust_runs(Sources { files, main, .. }: &Sources, warnings: Warnings) -> Vec<Vec<String>> {
    let flags = "-Copt-level=3 -Cdebuginfo=1";
    let lints = if warnings == Warnings::On { "warn" } else { "allow" };
    let edition = edition(files);
    let mut runs = Vec::new();
    let mut strategy = words(&format!(
        "{flags} --cap-lints={lints} --edition={edition} --crate-type=cdylib --crate-name=strategy \
         -o {BUILD_OUTPUT}/{LIBRARY}"
    ));
    if files.paths().any(|path| path.starts_with(SDK_FOLDER)) {
        runs.push(words(&format!(
            "{flags} --cap-lints=allow --edition=2024 --crate-type=rlib --crate-name=ringside_sdk \
             {SDK_FOLDER}/src/lib.rs"
        )));
        strategy.extend(words("--extern ringside_sdk=libringside_sdk.rlib"));
    }
    strategy.push(format!("./{main}"));
    runs.push(strategy);
    runs
}

fn pascal_arguments(sources: &Sources, warnings: Warnings) -> Vec<String> {
    let shown = if warnings == Warnings::On { "-vew" } else { "-ve" };
    let mut arguments = words(&format!("-O2 -g -Cg -B -l- -v0 {shown} -FU. -o{BUILD_OUTPUT}/{LIBRARY}"));
    arguments.push(format!("./{}", sources.main));
    arguments
}

fn java_arguments(files: &FileSet, warnings: Warnings) -> Vec<String> {
    let flags = "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -proc:none -encoding UTF-8 -g";
    let lints = if warnings == Warnings::On { "-Xlint:deprecation,unchecked" } else { "-nowarn" };
    let mut arguments = words(&format!("{flags} {lints} -d {BUILD_OUTPUT} -cp"));
    arguments.push(class_path(files));
    arguments.extend(java::java_files(files).iter().map(|path| format!("./{path}")));
    arguments
}

fn c_arguments(files: &FileSet, warnings: Warnings) -> Vec<String> {
    let lints = if warnings == Warnings::On { "-Wall" } else { "-w" };
    let mut arguments = words(&format!("-O2 -g {lints} -shared -fPIC -pthread -I. -o {BUILD_OUTPUT}/{LIBRARY}"));
    let compiled = c_files(files);
    // Apple's compiler and older GCCs default to an earlier C++. The flag is an error for a C file.
    if compiled.iter().all(|&(language, _)| language == Language::Cpp) {
        arguments.push("-std=gnu++17".into());
    }
    for (language, path) in compiled {
        arguments.extend(["-x".into(), language.name().into(), format!("./{path}")]);
    }
    arguments.push("-lm".into());
    arguments
}

/// The C and C++ files at the top that no other file includes.
fn c_files(files: &FileSet) -> Vec<(Language, &str)> {
    let at_top = files.paths().filter(|path| !path.contains('/'));
    let mut sources: Vec<_> = at_top.filter_map(|path| Some((Language::of_file(path)?, path))).collect();
    sources.retain(|(language, _)| matches!(language, Language::C | Language::Cpp));
    let mut compiled: HashSet<_> = sources.iter().map(|&(_, path)| path).collect();
    for (_, path) in &sources {
        let text = String::from_utf8_lossy(files.get(path).unwrap_or_default());
        let includes = text.lines().filter(|line| line.trim_start().starts_with("#include"));
        for included in includes.filter_map(|line| line.split('"').nth(1)) {
            compiled.remove(included);
        }
    }
    sources.retain(|(_, path)| compiled.contains(path));
    sources
}

fn edition(files: &FileSet) -> &'static str {
    let manifest = String::from_utf8_lossy(files.get("Cargo.toml").unwrap_or_default()).replace(' ', "");
    ["2018", "2021"].into_iter().find(|year| manifest.contains(&format!("edition=\"{year}\""))).unwrap_or("2024")
}

pub(super) fn class_path(files: &FileSet) -> String {
    ["."].into_iter().chain(files.paths().filter(|path| has_ending(path, "jar"))).collect::<Vec<_>>().join(":")
}

pub(super) fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_included_file_is_not_compiled_however_many_files_and_includes_there_are() {
        let mut files = FileSet::default();
        for number in 1000..10_000 {
            files.add(&format!("{number}.c"), &b""[..]).unwrap();
        }
        let includes = "#include \"none.c\"\n".repeat(500_000) + "#include \"1000.c\"\n";
        files.add("main.c", includes.as_bytes()).unwrap();
        let compiled = c_files(&files);
        assert_eq!((compiled.len(), compiled[0]), (9000, (Language::C, "1001.c")));
    }
}
