//! A config's `command` as it runs in the sandbox: among a copy of its own files, with its words pointing into that.

use std::path::{Path, PathBuf};

use super::installation::{Installation, interpreter_of};
use super::{kit, own_files};
use crate::agents::{Origin, Plugin};
use crate::config::{CommandLine, Config, Language};
use crate::input::{FileSet, Fingerprint, paths};

/// A file that the command names outside its folder is copied to a numbered folder in this one.
const OUTSIDE: &str = "ringside-outside";

pub(super) struct SealedCommand<'a> {
    given: &'a CommandLine,
    files: FileSet,
    /// The words as they are in the sandbox. The program is as it was given, unless it is one of the files.
    words: Vec<String>,
}

impl<'a> SealedCommand<'a> {
    pub fn read(config: &Config, given: &'a CommandLine) -> Result<Self, String> {
        let mut sealed = Self { given, files: FileSet::default(), words: Vec::new() };
        let is_own = own_files::filter(config, &given.folder);
        for listed in given.files.iter().flatten() {
            let source = given.folder.join(listed);
            if !source.exists() {
                return Err(format!("there is no {}; mend `folder` or `files`", source.display()));
            }
            sealed.files.add_from_disk(&sealed.inner_path(&source).unwrap_or_default(), &source, &is_own)?;
        }
        let is_own_program = given.program.contains('/') && !Installation::includes(&given.folder.join(&given.program));
        let program = if is_own_program { sealed.copy_named(&given.program, &is_own)? } else { given.program.clone() };
        sealed.words.push(program);
        for argument in &given.arguments {
            let word = match argument.split_once('=').filter(|_| !given.folder.join(argument).exists()) {
                Some((option, value)) => format!("{option}={}", sealed.copy_named(value, &is_own)?),
                None => sealed.copy_named(argument, &is_own)?,
            };
            sealed.words.push(word);
        }
        if let Some(language) = given.named_files().find_map(Language::of_file) {
            kit::supply(&mut sealed.files, language)?;
        }
        Ok(sealed)
    }

    pub fn into_plugin(self) -> Result<Plugin, String> {
        let Self { given, files, mut words } = self;
        let parts = words.iter().map(String::as_bytes).chain([&b"\0"[..]]).chain(files.parts());
        let fingerprint = Fingerprint::of_parts(parts, given.to_string().as_ref());
        let path = given.named_files().last().unwrap_or_else(|| given.program.clone().into());

        // A script's interpreter is found here, since the sandbox has another PATH.
        let mut installed = find_program(&words[0], given, &files)?;
        let program =
            installed.as_ref().map_or_else(|| given.folder.join(&given.program), |found| found.executable.clone());
        let mut readable = Vec::new();
        if let Some(interpreter) = interpreter_of(&program).filter(|words| !words.is_empty()).map(without_env) {
            if let Some(script) = installed {
                words[0] = paths::to_text(&script.executable);
                readable = script.files;
            }
            words.splice(..0, interpreter);
            installed = find_program(&words[0], given, &files)?;
        }
        let mut program = words.remove(0);
        if let Some(installed) = installed {
            program = paths::to_text(&installed.executable);
            readable.extend(installed.files);
        }
        let command = CommandLine { program, arguments: words, folder: PathBuf::new(), files: None };
        Plugin::of_sealed_command(command, &files, readable, Origin { path, fingerprint })
    }

    /// Copies the file or the subfolder that a word names, if it names one, and returns the word for the copy.
    fn copy_named(&mut self, word: &str, is_own: impl Fn(&str) -> bool) -> Result<String, String> {
        let source = self.given.folder.join(word);
        let path = match self.inner_path(&source) {
            Some(path) if !path.is_empty() && source.exists() => path,
            None if source.is_file() => {
                let name = source.file_name().unwrap_or_default().to_string_lossy();
                format!("{OUTSIDE}/{}/{name}", self.words.len())
            }
            _ => return Ok(word.into()),
        };
        self.files.add_from_disk(&path, &source, is_own)?;
        Ok(if word == path { path } else { format!("./{path}") })
    }

    /// The path from the command's folder, if it lies in there.
    fn inner_path(&self, path: &Path) -> Option<String> {
        let inner = path.strip_prefix(&self.given.folder).ok()?;
        let names: Vec<_> = inner.iter().map(|name| name.to_string_lossy()).filter(|name| name != ".").collect();
        (!names.contains(&"..".into())).then(|| names.join("/"))
    }
}

/// Turns the words of `#!/usr/bin/env python3` into `python3`.
fn without_env(mut interpreter: Vec<String>) -> Vec<String> {
    if interpreter.len() > 1 && interpreter[0].ends_with("/env") {
        interpreter.retain(|word| !word.ends_with("/env") && word != "-S");
    }
    interpreter
}

/// The installation of a program, or `None` if it is one of the player's own files.
fn find_program(program: &str, given: &CommandLine, files: &FileSet) -> Result<Option<Installation>, String> {
    if !program.contains('/') {
        let missing = || format!("there is no program {program} on the PATH; install it, or give its path");
        return Installation::on_path(program).map(Some).ok_or_else(missing);
    }
    let path = given.folder.join(program);
    match files.get(program.trim_start_matches("./")) {
        Some(_) => Ok(None),
        // Only an installed program is accepted, or a script's first line could have any file made readable.
        None if Installation::includes(&path) && path.is_file() => Ok(Some(Installation::of(path))),
        None => Err(format!("there is no installed program {}; check the path", path.display())),
    }
}
