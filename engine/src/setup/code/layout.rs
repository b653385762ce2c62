//! What kind of player a submission's files make, and which of them it starts from.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::config::{KIT_MODULE, Language, has_ending, is_foreign_library, is_library};
use crate::input::FileSet;
use crate::words::quoted_list;

const WHAT_PLAYS: &str =
    "hand in a .c, .cpp, .pas, .rs, .py, .java, .js, .jar or .so file, or a folder or a zip with one at its top";
const FOREIGN_LIBRARY: &str = "its library is for another system; hand in the source, which is built here";
/// Among several programs, the first with one of these names is the player.
const MAIN_NAMES: &[&str] = &["strategy", "main", "__main__", "bot", "index"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Source(Language),
    Jar,
    Library,
}

#[derive(Debug, PartialEq)]
pub(super) struct Layout {
    pub form: Form,
    /// For C and Java, whose files are all compiled, it is any one of those.
    pub main: String,
}

/// What to say of a file whose ending is not that of a player.
pub(crate) fn why_unplayable(path: impl AsRef<Path>) -> String {
    if is_foreign_library(path) {
        FOREIGN_LIBRARY.into()
    } else {
        format!("it is no kind of file that can play; {WHAT_PLAYS}")
    }
}

pub(super) fn find(files: &FileSet) -> Result<Layout, String> {
    let starting_from = |language, main: &str| Ok(Layout { form: Form::Source(language), main: main.into() });
    if files.get(Language::Rust.main_file()).is_some() {
        return starting_from(Language::Rust, Language::Rust.main_file());
    }
    let is_lone = files.paths().count() == 1;
    let is_kit = |path: &str| !is_lone && has_stem(path, KIT_MODULE);
    let candidates = files.paths().filter(|path| is_in_reach(path) && !is_kit(path));
    let sources: Vec<_> = candidates.filter_map(|path| Some((Language::of_file(path)?, path))).collect();
    let with_stem = |stem: &&str| sources.iter().find(|(_, path)| has_stem(path, stem));
    if let Some(&(language, main)) = MAIN_NAMES.iter().find_map(with_stem) {
        return starting_from(language, main);
    }
    let programs: Vec<_> = sources.into_iter().filter(|&(language, path)| may_be_main(files, language, path)).collect();
    let Some(&(language, first)) = programs.first() else { return find_built(files) };
    let languages: Vec<_> = programs.iter().map(|&(language, _)| language).sorted().dedup().collect();
    let is_compiled_together =
        matches!(languages[..], [Language::C | Language::Cpp | Language::Java] | [Language::C, Language::Cpp]);
    if programs.len() == 1 || is_compiled_together {
        return starting_from(language, first);
    }
    let choices = listed(programs.iter().map(|&(_, path)| path));
    Err(format!("any of {choices} could be the player; name that one {}", language.main_file()))
}

/// Finds the one jar or library among files that have no source.
fn find_built(files: &FileSet) -> Result<Layout, String> {
    let in_reach = files.paths().filter(|path| is_in_reach(path));
    let jars = in_reach.clone().filter(|path| has_ending(path, "jar")).map(|path| (Form::Jar, path));
    let libraries = in_reach.filter(|path| is_library(path)).map(|path| (Form::Library, path));
    let built: Vec<_> = jars.chain(libraries).collect();
    match built[..] {
        [(form, main)] => Ok(Layout { form, main: main.into() }),
        [] if files.paths().any(is_foreign_library) => Err(FOREIGN_LIBRARY.into()),
        [] => Err(format!("it holds nothing that can play; {WHAT_PLAYS}")),
        _ => Err(format!("it holds {}; keep one", listed(built.iter().map(|&(_, path)| path)))),
    }
}

/// Whether a file lies where a player is looked for. That is at the top, except that Java keeps its packages in folders.
fn is_in_reach(path: &str) -> bool {
    !path.contains('/') || has_ending(path, "java")
}

/// Brings the sources to the top. Zipping a folder puts them under its name, and an IDE puts them under `src`.
pub(super) fn unwrapped(files: FileSet) -> FileSet {
    let mut files = without_single_folders(files);
    // An IDE's tests and module file would need libraries or a module path that a build does not have.
    remove_where(&mut files, |path| path.starts_with("src/test/") || Path::new(path).ends_with("module-info.java"));
    let has_source = |path: &str| Language::of_file(path).is_some() && is_in_reach(path);
    let is_in_src = files.paths().any(|path| path.strip_prefix("src/").is_some_and(has_source));
    let is_crate = files.get(Language::Rust.main_file()).is_some();
    let is_all_in_src = is_in_src && !files.paths().any(has_source);
    if is_all_in_src && !is_crate { files.into_folder("src") } else { files }
}

/// Leaves out what `make` or Cargo has put beside the sources of a library. They are built afresh, so an author who
/// builds them too has not changed the player.
pub(super) fn without_products(mut files: FileSet) -> FileSet {
    let Ok(Layout { form: Form::Source(language), .. }) = find(&files) else { return files };
    let code_stems: HashSet<_> = files.paths().filter(|path| is_code(path)).map(without_ending).collect();
    remove_where(&mut files, |path| is_product(language, path, &code_stems));
    files
}

/// `code_stems` are the paths of the sources and headers, without their endings.
fn is_product(language: Language, path: &str, code_stems: &HashSet<PathBuf>) -> bool {
    match language {
        Language::C | Language::Cpp | Language::Pascal => {
            let is_shared_library = has_ending(path, "so") || has_ending(path, "dylib");
            let is_object = has_ending(path, "o") || has_ending(path, "ppu");
            // Pascal can link an object or a unit whose source is not there.
            let is_rebuilt_object = is_object && code_stems.contains(&without_ending(path));
            is_shared_library || is_rebuilt_object
        }
        Language::Rust => path == "Cargo.lock",
        Language::Python | Language::Java | Language::JavaScript => false,
    }
}

fn without_ending(path: &str) -> PathBuf {
    Path::new(path).with_extension("")
}

fn remove_where(files: &mut FileSet, is_unwanted: impl Fn(&str) -> bool) {
    let unwanted: Vec<_> = files.paths().filter(|path| is_unwanted(path)).map(String::from).collect();
    for path in unwanted {
        files.remove(&path);
    }
}

fn without_single_folders(mut files: FileSet) -> FileSet {
    loop {
        let folders = files.paths().map(|path| Some(path.split_once('/')?.0));
        let Ok(Some(folder)) = folders.dedup().exactly_one().map_err(drop) else { return files };
        let folder = folder.to_owned();
        files = files.into_folder(&folder);
    }
}

/// Whether a path is of a folder that Cargo, Python or Ringside fills, at the top or in the folder that a zip adds.
pub(crate) fn is_made_by_tools(path: &str) -> bool {
    let folders = ["target", "results", "venv"];
    path.split('/').take(2).any(|name| folders.contains(&name))
}

/// Whether the file is a source or a header, in any language.
pub(super) fn is_code(path: &str) -> bool {
    Language::of_file(path).is_some() || ["h", "hpp", "hh", "inc"].iter().any(|ending| has_ending(path, ending))
}

/// Any source may be the one to start from, except for a Pascal unit.
fn may_be_main(files: &FileSet, language: Language, path: &str) -> bool {
    if language != Language::Pascal {
        return true;
    }
    let text = String::from_utf8_lossy(files.get(path).unwrap_or_default()).to_lowercase();
    !text.lines().any(|line| line.trim_start().starts_with("unit "))
}

fn has_stem(path: &str, stem: &str) -> bool {
    Path::new(path).file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
}

fn listed<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    quoted_list(&paths.collect::<Vec<_>>(), "and")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files_of(paths: &str) -> FileSet {
        let mut files = FileSet::default();
        for path in paths.split(' ') {
            files.add(path, if path.starts_with("unit") { &b"Unit x;"[..] } else { b"" }).unwrap();
        }
        files
    }

    fn main_of(paths: &str) -> Result<String, String> {
        find(&unwrapped(files_of(paths))).map(|layout| layout.main)
    }

    #[test]
    fn the_player_is_the_file_with_the_usual_name_or_else_the_only_one() {
        for (paths, main) in [
            ("old.py plot.js ringside.py strategy.py", "strategy.py"),
            ("mine/helper.py mine/MAIN.PY", "MAIN.PY"),
            ("a/b/alice.py a/b/ringside.py a/b/notes.txt", "alice.py"),
            ("Cargo.toml src/lib.rs ringside-sdk/src/lib.rs plot.py", "src/lib.rs"),
            ("libmine.so strategy.c Makefile", "strategy.c"),
            ("a.c b.cpp", "a.c"),
            ("README mine/A.java mine/B.java", "mine/A.java"),
            ("README src/bot.py src/test/a.py", "bot.py"),
            ("pom.xml src/main/A.java src/module-info.java src/test/Main.java", "src/main/A.java"),
            ("unit1.pas zed.pas", "zed.pas"),
            ("mine.jar notes.txt", "mine.jar"),
        ] {
            assert_eq!(main_of(paths).as_deref(), Ok(main), "{paths}");
        }
    }

    #[test]
    fn what_is_built_from_a_librarys_sources_is_no_part_of_it() {
        for (paths, kept) in [
            ("Makefile libmine.so strategy.c strategy.o", "Makefile strategy.c"),
            ("fast.o libmine.so strategy.o strategy.pas unit1.o unit1.pas unit1.ppu", "fast.o strategy.pas unit1.pas"),
            ("Cargo.lock Cargo.toml src/lib.rs", "Cargo.toml src/lib.rs"),
            ("fast.so strategy.py", "fast.so strategy.py"),
            ("libmine.so notes.txt", "libmine.so notes.txt"),
        ] {
            assert_eq!(without_products(files_of(paths)).paths().join(" "), kept);
        }
    }

    #[test]
    fn each_of_thousands_of_objects_is_matched_with_its_source() {
        let paths = (0..4000).map(|number| format!("{number}.c {number}.o other{}.o", number % 1000)).join(" ");
        assert_eq!(without_products(files_of(&paths)).paths().count(), 5000);
    }

    #[test]
    fn a_choice_between_programs_is_left_to_the_author() {
        assert!(main_of("a.py b.py").unwrap_err().contains("name that one strategy.py"));
        assert!(main_of("a.jar b.so").unwrap_err().contains("keep one"));
        assert!(main_of("notes.txt").unwrap_err().contains("nothing that can play"));
    }
}
