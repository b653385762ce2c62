//! How each language's sources become a library or a command. An entrant's own build files are never run.

use std::path::PathBuf;
use std::time::Duration;

use super::compiler::{LIBRARY, Warnings, class_path, compiler_arguments, compiler_name, words};
use super::installation::Installation;
use super::layout::Form;
use super::sources::Sources;
use super::{cache, java};
use crate::agents::worker::BUILD_LOG;
use crate::agents::{self, AgentError, Origin, Plugin};
use crate::config::{CommandLine, Language};
use crate::error::{Error, Result};
use crate::games::FaultKind;
use crate::input::{FileSet, Fingerprint, Snapshot, paths};

/// One collector thread costs a player the least, and its stack is as large as a library's. Java's own warnings would
/// go to standard output.
const JAVA_FLAGS: &str = "-XX:+UseSerialGC -Xss8m -Xlog:disable -Xlog:all=warning:stderr";

/// The inner error is why the sources cannot play. A missing compiler is the outer one.
pub(super) fn make(mut sources: Sources, build_limit: Duration) -> Result<Result<Plugin, String>> {
    let origin = sources.origin();
    let language = match sources.form {
        Form::Library => return Ok(library(origin, &sources.files, &sources.main)),
        Form::Jar => Language::Java,
        Form::Source(language) => language,
    };
    let main = format!("./{}", sources.main);
    let mut log = None;
    let (runtime, arguments) = if let Some(interpreter) = language.interpreter() {
        (tool(interpreter, &sources)?, vec![main])
    } else if sources.form == Form::Jar {
        (tool("java", &sources)?, [words(JAVA_FLAGS), vec!["-jar".into(), main]].concat())
    } else {
        let compiler = tool(compiler_name(&sources, language), &sources)?;
        let built = match build(&sources, language, &compiler, build_limit)? {
            Ok(built) => built,
            Err(reason) => return Ok(Err(reason)),
        };
        log = built.get(BUILD_LOG).map(|log| String::from_utf8_lossy(log).into_owned());
        if language != Language::Java {
            return Ok(library(origin, &built, LIBRARY).map(|plugin| plugin.with_build_log(log)));
        }
        match add_classes(&mut sources, &built) {
            // The classes need a Java as new as their compiler.
            Ok(arguments) => (Installation::of(java_beside(&compiler)), arguments),
            Err(reason) => return Ok(Err(reason)),
        }
    };
    let program = paths::to_text(&runtime.executable);
    let command = CommandLine { program, arguments, folder: PathBuf::new(), files: None };
    let plugin = Plugin::of_sealed_command(command, &sources.files, runtime.files, origin);
    Ok(plugin.map(|plugin| plugin.with_build_log(log)))
}

fn library(origin: Origin, files: &FileSet, name: &str) -> Result<Plugin, String> {
    let bytes = files.get(name).ok_or("its build made no library; in Pascal, start the source with `library`")?;
    let snapshot = Snapshot::of(bytes, &origin.path).map_err(|error| format!("cannot copy it: {error}"))?;
    Plugin::of_library(snapshot, origin)
}

fn tool(name: &str, sources: &Sources) -> Result<Installation> {
    let package = match name {
        "cc" => "a C compiler (on Debian, `apt install gcc`)",
        "c++" => "a C++ compiler (on Debian, `apt install g++`)",
        "fpc" => "Free Pascal (on Debian, `apt install fp-compiler`)",
        "rustc" => "Rust, with rustup",
        "python3" => "Python (on Debian, `apt install python3`)",
        "node" => "Node.js (on Debian, `apt install nodejs`)",
        _ => "a Java development kit (on Debian, `apt install default-jdk-headless`)",
    };
    let cause = format!("it needs {name}, which is not on the PATH; install {package}");
    Installation::on_path(name).ok_or_else(|| Error::at(sources.path.display(), cause))
}

/// Builds the sources, unless this compiler has built just these before.
fn build(
    sources: &Sources,
    language: Language,
    compiler: &Installation,
    limit: Duration,
) -> Result<Result<FileSet, String>> {
    let program = paths::to_text(&compiler.executable);
    let with_program = |arguments: Vec<String>| [vec![program.clone()], arguments].concat();
    let steps =
        |warnings| Vec::from_iter(compiler_arguments(sources, language, warnings).into_iter().map(with_program));
    let version = compiler.executable.metadata().ok().map(|file| (file.len(), file.modified().ok()));
    let recipe = format!("{:?} {version:?}", steps(Warnings::On));
    let inputs = [recipe.as_bytes()].into_iter().chain(sources.files.parts());
    let key = Fingerprint::of_parts(inputs, &sources.path).sha256;
    if let Some(built) = cache::get(&key) {
        return Ok(Ok(built));
    }
    let attempt = |warnings| agents::build(&sources.files, steps(warnings), compiler.files.clone(), limit);
    let built = match attempt(Warnings::On) {
        // No warning may reject a submission, or push its first error out of the complaint.
        Err(AgentError::Died(death)) if death.kind == FaultKind::Error => attempt(Warnings::Off),
        built => built,
    };
    match built {
        Ok(built) => {
            cache::put(&key, &built);
            Ok(Ok(built))
        }
        Err(error) => Ok(Err(error.into_death()?.detail())),
    }
}

/// Puts the classes among the sources, which may hold files that they read, and returns the arguments that run them.
fn add_classes(sources: &mut Sources, classes: &FileSet) -> Result<Vec<String>, String> {
    let class = java::main_class(&sources.files, &sources.main).ok_or("no class of it has a `main`; add one")?;
    for path in classes.paths().filter(|&path| path != BUILD_LOG) {
        sources.files.add(path, classes.get(path).unwrap_or_default())?;
    }
    Ok([words(JAVA_FLAGS), vec!["-cp".into(), class_path(&sources.files), class]].concat())
}

fn java_beside(compiler: &Installation) -> PathBuf {
    compiler.executable.canonicalize().unwrap_or_else(|_| compiler.executable.clone()).with_file_name("java")
}
