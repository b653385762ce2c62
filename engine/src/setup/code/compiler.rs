//! Which compiler builds a submission's sources, and with what arguments.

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
pub(super) fn compiler_arguments(
    Sources { files, main, .. }: &Sources,
    language: Language,
    warnings: Warnings,
) -> Vec<Vec<String>> {
    let either = |on, off| if warnings == Warnings::On { on } else { off };
    let library = format!("{BUILD_OUTPUT}/{LIBRARY}");
    let main = vec![format!("./{main}")];
    match language {
        Language::Rust => {
            let flags = "-Copt-level=3 -Cdebuginfo=1";
            let lints = either("warn", "allow");
            let sdk = format!(
                "{flags} --cap-lints=allow --edition=2024 --crate-type=rlib --crate-name=ringside_sdk \
                 {SDK_FOLDER}/src/lib.rs"
            );
            let mut own = format!(
                "{flags} --cap-lints={lints} --edition={} --crate-type=cdylib --crate-name=strategy -o {library}",
                edition(files)
            );
            let has_sdk = files.paths().any(|path| path.starts_with(SDK_FOLDER));
            if has_sdk {
                own += " --extern ringside_sdk=libringside_sdk.rlib";
            }
            has_sdk.then(|| words(&sdk)).into_iter().chain([[words(&own), main].concat()]).collect()
        }
        Language::Pascal => {
            vec![[words(&format!("-O2 -g -Cg -B -l- -v0 {} -FU. -o{library}", either("-vew", "-ve"))), main].concat()]
        }
        Language::Java => {
            let flags = "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -proc:none -encoding UTF-8 -g";
            let mut arguments =
                words(&format!("{flags} {} -d {BUILD_OUTPUT} -cp", either("-Xlint:deprecation,unchecked", "-nowarn")));
            arguments.push(class_path(files));
            arguments.extend(java::java_files(files).iter().map(|path| format!("./{path}")));
            vec![arguments]
        }
        _ => {
            let mut arguments =
                words(&format!("-O2 -g {} -shared -fPIC -pthread -I. -o {library}", either("-Wall", "-w")));
            // Apple's compiler and older GCCs default to an earlier C++. The flag is an error for a C file.
            if c_files(files).iter().all(|&(language, _)| language == Language::Cpp) {
                arguments.push("-std=gnu++17".into());
            }
            for (language, path) in c_files(files) {
                arguments.extend(["-x".into(), language.name().into(), format!("./{path}")]);
            }
            vec![[arguments, words("-lm")].concat()]
        }
    }
}

/// The C and C++ files at the top that no other file includes.
fn c_files(files: &FileSet) -> Vec<(Language, &str)> {
    let sources =
        files.paths().filter(|path| !path.contains('/')).filter_map(|path| Some((Language::of_file(path)?, path)));
    let sources: Vec<_> = sources.filter(|(language, _)| matches!(language, Language::C | Language::Cpp)).collect();
    let texts: Vec<_> =
        sources.iter().map(|(_, path)| String::from_utf8_lossy(files.get(path).unwrap_or_default())).collect();
    let includes = texts.iter().flat_map(|text| text.lines()).filter(|line| line.trim_start().starts_with("#include"));
    let included: Vec<_> = includes.filter_map(|line| line.split('"').nth(1)).collect();
    sources.into_iter().filter(|(_, path)| !included.contains(path)).collect()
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
