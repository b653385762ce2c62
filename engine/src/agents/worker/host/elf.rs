//! What can be told about an ELF library from its bytes, without running any of it.

use std::borrow::Cow;
use std::ffi::CStr;

use goblin::container::Ctx;
use goblin::elf::dynamic::{DT_NEEDED, DT_RPATH, DT_RUNPATH};
use goblin::elf::header::{self, Header, machine_to_str};
use goblin::elf::program_header::{PT_GNU_STACK, PT_LOAD};
use goblin::elf::section_header::{SHN_UNDEF, SHT_STRTAB};
use goblin::elf::{Dynamic, Elf, ProgramHeader, SectionHeader};

use super::library_format::LibraryFormat;
use crate::input::paths;
use crate::os::files::path_from_bytes;

#[cfg(target_arch = "x86_64")]
const THIS_MACHINE: u16 = header::EM_X86_64;
#[cfg(target_arch = "aarch64")]
const THIS_MACHINE: u16 = header::EM_AARCH64;

const CLASSIC: [&str; 4] = ["InitDots", "OpponentMove", "PlayDots", "TermDots"];
const ENTRY: &str = "ringside_strategy";
const DAMAGED: &str = "it is damaged or cut short; copy or build it again";
/// A library has three or four. A forged one could list all of its bytes thousands of times.
const MOST_STRING_TABLES: usize = 8;

/// What a library asks of the dynamic loader. Its names are as [`paths::to_text`] writes them.
#[derive(Default)]
pub(super) struct Needs {
    pub libraries: Vec<String>,
    /// Where it says to look for them, perhaps in terms of `$ORIGIN`.
    pub folders: Vec<String>,
    /// The size of its writable segments.
    pub static_bytes: u64,
    /// Whether it defines `malloc` and `free`, or links a library that does.
    pub brings_allocator: bool,
    pub calls_timer_create: bool,
    pub is_free_pascal: bool,
    pub wants_executable_stack: bool,
}

/// The library's needs, or why it cannot be a plugin on this machine.
pub(super) fn inspect(bytes: &[u8]) -> Result<Needs, String> {
    let header = Elf::parse_header(bytes).map_err(|_| DAMAGED)?;
    if !is_for_this_machine(&header) {
        let bits = if header.e_ident[header::EI_CLASS] == header::ELFCLASS64 { 64 } else { 32 };
        return Err(format!(
            "it is built for another architecture ({bits}-bit {}), and this machine is 64-bit {}; build it on this \
             machine, or hand in its source",
            machine_to_str(header.e_machine),
            machine_to_str(THIS_MACHINE)
        ));
    }
    if header.e_type != header::ET_DYN {
        let cure = LibraryFormat::Elf.how_to_build();
        return Err(format!("it is an object file or a program, not a shared library; {cure}"));
    }
    let read = parse(bytes, &header, |elf| check_exports(&exports(elf)).map(|()| needs(elf, bytes)));
    read.ok_or(DAMAGED)?
}

/// The needs of any library or program. It is `None` unless the file is one for this machine.
pub(super) fn needs_of(bytes: &[u8]) -> Option<Needs> {
    let header = Elf::parse_header(bytes).ok().filter(is_for_this_machine)?;
    Some(parse(bytes, &header, |elf| needs(elf, bytes)).unwrap_or_default())
}

fn is_for_this_machine(header: &Header) -> bool {
    header.e_machine == THIS_MACHINE && header.e_ident[header::EI_CLASS] == header::ELFCLASS64
}

fn parse<T>(bytes: &[u8], header: &Header, read: impl FnOnce(&Elf) -> T) -> Option<T> {
    Elf::parse(&with_utf8_names(bytes, header).ok()?).ok().as_ref().map(read)
}

/// A name in an ELF file may hold any bytes, but the parser takes only UTF-8. This masks the others, and moves nothing.
fn with_utf8_names<'a>(bytes: &'a [u8], header: &Header) -> goblin::error::Result<Cow<'a, [u8]>> {
    let context = Ctx::new(header.container()?, header.endianness()?);
    let segments = ProgramHeader::parse(bytes, header.e_phoff as usize, header.e_phnum.into(), context)?;
    let sections = SectionHeader::parse(bytes, header.e_shoff as usize, header.e_shnum.into(), context)?;
    let for_loader = Dynamic::parse(bytes, &segments, context)?
        .map(|Dynamic { info, .. }| info.strtab..info.strtab.saturating_add(info.strsz));
    let others = sections.iter().filter(|section| section.sh_type == SHT_STRTAB).filter_map(SectionHeader::file_range);
    let mut masked = Cow::Borrowed(bytes);
    for table in for_loader.into_iter().chain(others).take(MOST_STRING_TABLES) {
        if masked.get(table.clone()).is_some_and(|names| str::from_utf8(names).is_err()) {
            masked.to_mut()[table].iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
        }
    }
    Ok(masked)
}

fn needs(elf: &Elf, bytes: &[u8]) -> Needs {
    let segments = |kind| elf.program_headers.iter().filter(move |segment| segment.p_type == kind);
    let writable = segments(PT_LOAD).filter(|segment| segment.is_write());
    let libraries = names(elf, bytes, DT_NEEDED);
    let search_paths = [DT_RUNPATH, DT_RPATH].map(|tag| names(elf, bytes, tag)).concat();
    let exports = exports(elf);
    let mut symbols = elf.dynsyms.iter().filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name));
    let mut sections = elf.section_headers.iter().filter_map(|section| elf.shdr_strtab.get_at(section.sh_name));
    Needs {
        folders: search_paths.iter().flat_map(|list| list.split(':')).map(String::from).collect(),
        static_bytes: writable.map(|segment| segment.p_memsz).fold(0, u64::saturating_add),
        calls_timer_create: symbols.any(|name| name == "timer_create"),
        is_free_pascal: sections.any(|name| name == ".fpcdata"),
        brings_allocator: ["malloc", "free"].iter().any(|name| exports.contains(name))
            || libraries.iter().any(|name| name.contains("malloc")),
        // The loader gives an executable stack to a library that does not say what it wants.
        wants_executable_stack: segments(PT_GNU_STACK).next().is_none_or(ProgramHeader::is_executable),
        libraries,
    }
}

/// The names that the loader is given under one tag. They come from `bytes`, since those of `elf` may be masked.
fn names(elf: &Elf, bytes: &[u8], tag: u64) -> Vec<String> {
    let Some(Dynamic { dyns, info }) = &elf.dynamic else { return Vec::new() };
    let name_at = |offset: u64| {
        let table = bytes.get(info.strtab..)?.get(..info.strsz)?;
        let name = CStr::from_bytes_until_nul(table.get(offset as usize..)?).ok()?;
        Some(paths::to_text(&path_from_bytes(name.to_bytes().into())))
    };
    dyns.iter().filter(|entry| entry.d_tag == tag).filter_map(|entry| name_at(entry.d_val)).collect()
}

fn exports<'a>(elf: &Elf<'a>) -> Vec<&'a str> {
    let defined = elf.dynsyms.iter().filter(|symbol| symbol.st_shndx != SHN_UNDEF as usize);
    defined.filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name)).collect()
}

fn check_exports(exports: &[&str]) -> Result<(), String> {
    let missing: Vec<_> = CLASSIC.into_iter().filter(|name| !exports.contains(name)).collect();
    if exports.contains(&ENTRY) || missing.is_empty() {
        return Ok(());
    }
    for name in [ENTRY].iter().chain(&missing) {
        let mangled = format!("_Z{}{name}", name.len());
        if let Some(export) = exports.iter().find(|export| export.starts_with(&mangled)) {
            let header = if *name == ENTRY { "ringside.h" } else { "dots_classic.h" };
            return Err(format!(
                "{name} is exported under the C++-mangled name {export}; include {header} before defining it, or declare it extern \"C\""
            ));
        }
    }
    Err(if missing.len() < CLASSIC.len() {
        format!(
            "a contest entry needs four functions, and it does not export {}; add what is missing",
            missing.join(", ")
        )
    } else {
        format!("it exports neither {ENTRY} nor {}; define one or the other, and not as static", CLASSIC.join(", "))
    })
}
