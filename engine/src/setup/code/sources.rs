//! Reads a submission: a source file, a folder, a jar or a zip.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, WINDOWS_1252};

use super::layout::{self, Form, Layout};
use super::{embedded, java, kit, own_files};
use crate::agents::Origin;
use crate::config::{Config, KIT_MODULE, Language, has_ending, imports, is_source};
use crate::error::why_unreadable;
use crate::input::{FileSet, Fingerprint, is_clutter};

/// A zip's list of files is read whole before any of them, so its own size has a limit too.
const MAX_ZIP_BYTES: u64 = 100 << 20;

/// A submission's files, with the kit that it needs, ready to build or to run.
pub(super) struct Sources {
    pub path: PathBuf,
    pub files: FileSet,
    pub form: Form,
    /// The file that a build or an interpreter starts from.
    pub main: String,
}

impl Sources {
    pub fn read(config: &Config, path: &Path) -> Result<Self, String> {
        let mut files = read_files(config, path)?;
        let Layout { form, mut main } = layout::find(&files)?;
        if let Form::Source(language) = form {
            let is_alone = files.paths().count() == 1;
            recode(&mut files, language)?;
            if is_alone {
                main = rename_lone_file(&mut files, main, language)?;
            }
            kit::supply(&mut files, language)?;
            if language == Language::Java {
                main = java::arrange(&mut files)?;
            }
        }
        Ok(Self { path: path.into(), files, form, main })
    }

    /// The hash is of the sources and not of what is built from them, so that shards agree whatever their compilers. The
    /// main file's name is left out, so that a copy under another name has the same hash.
    pub fn origin(&self) -> Origin {
        let others = self.files.paths().filter(|path| *path != self.main);
        let others = others.flat_map(|path| [path.as_bytes(), self.files.get(path).unwrap_or_default()]);
        let parts = self.files.get(&self.main).into_iter().chain(others);
        Origin { path: self.path.clone(), fingerprint: Fingerprint::of_parts(parts, &self.path) }
    }
}

/// The files of a submission that a player is made from.
pub(crate) fn read_files(config: &Config, path: &Path) -> Result<FileSet, String> {
    let metadata = path.metadata().map_err(|error| why_unreadable(&error))?;
    let mut files = FileSet::default();
    let is_ordinary = metadata.is_dir() || metadata.is_file();
    if !is_source(path) || !is_ordinary {
        return Err(layout::why_unplayable(path));
    }
    if metadata.is_dir() {
        let is_own = own_files::filter(config, path);
        files.add_from_disk("", path, |inner| !layout::is_made_by_tools(inner) && is_own(inner))?;
    } else if has_ending(path, "zip") {
        if metadata.len() > MAX_ZIP_BYTES {
            let limit_mb = MAX_ZIP_BYTES >> 20;
            return Err(format!("it is larger than the limit of {limit_mb} MB; leave out what it does not need"));
        }
        let zip = File::open(path).map_err(|error| why_unreadable(&error))?;
        let is_wanted = |inner: &str| !inner.split('/').any(is_clutter) && !layout::is_made_by_tools(inner);
        files = FileSet::from_zip(BufReader::new(zip), is_wanted)?;
    } else {
        files.add_from_disk(&path.file_name().unwrap_or_default().to_string_lossy(), path, |_| true)?;
    }
    Ok(layout::without_products(layout::unwrapped(files)))
}

/// Turns source files with a byte order mark into plain UTF-8, and Java's in a Windows encoding too. Compilers take
/// anything else that is likely.
fn recode(files: &mut FileSet, language: Language) -> Result<(), String> {
    let code = files.paths().filter(|path| layout::is_code(path));
    for path in code.map(String::from).collect::<Vec<_>>() {
        let bytes = files.get(&path).unwrap_or_default();
        let is_legacy_java = language == Language::Java && str::from_utf8(bytes).is_err();
        let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        if let Some(encoding) = marked.or(is_legacy_java.then_some(WINDOWS_1252)) {
            let text = encoding.decode_with_bom_removal(bytes).0.into_owned();
            files.add(&path, text.as_bytes())?;
        }
    }
    Ok(())
}

/// A lone file is named after its author. It keeps that name unless a tool would fail on it, as Python does on a
/// `random.py` that imports `random`.
fn rename_lone_file(files: &mut FileSet, name: String, language: Language) -> Result<String, String> {
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    let text = files.get(&name).unwrap_or_default();
    let kit_imports_it = embedded::kit(language).iter().any(|(_, text)| imports(text.as_bytes(), stem));
    let hides_module = imports(text, stem) || kit_imports_it;
    let is_plain = stem.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let is_kit = stem.eq_ignore_ascii_case(KIT_MODULE);
    let keeps_name = is_plain && !hides_module && !is_kit;
    let new_name = if keeps_name { name.clone() } else { format!("strategy.{ending}") };
    let text = files.remove(&name).unwrap_or_default();
    files.add(&new_name, &text[..]).map(|()| new_name)
}
