//! The shape of the engine's source that docs/architecture.md describes.

use std::fs;
use std::path::{Path, PathBuf};

use crate::arena::project;

/// Each source file of a module of the engine, with its lines that are neither comments nor tests.
fn code_of(module: &str) -> Vec<(PathBuf, String)> {
    let folder = project().join("engine/src").join(module);
    let files = if folder.is_dir() { files_in(&folder) } else { vec![folder.with_extension("rs")] };
    let code = |file: PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines: Vec<_> = before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        (file, lines.join("\n"))
    };
    let is_for_tests = |file: &PathBuf| file.ends_with("tests.rs") || file.ends_with("games/playouts.rs");
    files.into_iter().filter(|file| !is_for_tests(file)).map(code).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The engine's modules, in the order of lib.rs.
fn modules() -> Vec<String> {
    let root = fs::read_to_string(project().join("engine/src/lib.rs")).unwrap();
    let names = root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let names: Vec<_> = names.map(String::from).collect();
    assert!(names.len() > 10, "{names:?}");
    names
}

#[track_caller]
fn assert_never_names(module: &str, words: &[String]) {
    for (file, code) in code_of(module) {
        for word in words {
            assert!(!code.contains(word), "{} names {word}", file.display());
        }
    }
}

#[test]
fn a_module_imports_only_those_that_follow_it() {
    let modules = modules();
    for (index, module) in modules.iter().enumerate() {
        let earlier: Vec<_> = modules[..index].iter().map(|earlier| format!("crate::{earlier}::")).collect();
        assert_never_names(module, &earlier);
    }
}

#[test]
fn a_report_needs_nothing_that_plays() {
    let playing = ["tools", "setup", "referee", "agents"].map(|module| format!("crate::{module}"));
    assert_never_names("views/report", &playing);
}

#[test]
fn only_the_os_module_calls_the_system() {
    let calls =
        ["libc::", "rustix", "signal_hook", "std::os::", "libloading::os", "\"/proc", "\"/dev"].map(String::from);
    for module in modules().iter().filter(|module| *module != "os") {
        assert_never_names(module, &calls);
    }
}
