//! What can be told about a library from its bytes, without running any of it.

use goblin::elf::Elf;
use goblin::elf::header::{self, machine_to_str};
use goblin::elf::program_header::PT_LOAD;
use goblin::elf::section_header::SHN_UNDEF;

#[cfg(target_arch = "x86_64")]
const THIS_MACHINE: u16 = header::EM_X86_64;
#[cfg(target_arch = "aarch64")]
const THIS_MACHINE: u16 = header::EM_AARCH64;

const CLASSIC: [&str; 4] = ["InitDots", "OpponentMove", "PlayDots", "TermDots"];
const ENTRY: &str = "ringside_strategy";

/// What a library asks of the dynamic loader.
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
}

/// The library's needs, or why it cannot be a plugin on this machine.
pub(super) fn inspect(bytes: &[u8]) -> Result<Needs, String> {
    let rebuild = "build it on Linux with `cc -shared -fPIC`, or as a Rust cdylib";
    let header = Elf::parse_header(bytes).map_err(|_| {
        let kind = match bytes {
            [] => "it is empty",
            [b'M', b'Z', ..] => "it is a Windows library",
            [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => "it is a macOS library",
            _ if !bytes.iter().take(4096).any(|&byte| byte == 0) => {
                "it is source code or other text, not a shared library"
            }
            _ => "it is not a shared library",
        };
        format!("{kind}; {rebuild}")
    })?;
    if header.e_machine != THIS_MACHINE || header.e_ident[header::EI_CLASS] != header::ELFCLASS64 {
        let theirs = machine_to_str(header.e_machine);
        let ours = machine_to_str(THIS_MACHINE);
        return Err(format!(
            "it is built for another architecture ({theirs}), and this machine is 64-bit {ours}; rebuild it here"
        ));
    }
    if header.e_type != header::ET_DYN {
        return Err(format!("it is an object file or a program, not a shared library; {rebuild}"));
    }
    let elf = Elf::parse(bytes).map_err(|_| "it is damaged or cut short; copy or build it again")?;
    let defined = elf.dynsyms.iter().filter(|symbol| symbol.st_shndx != SHN_UNDEF as usize);
    let exports: Vec<_> = defined.filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name)).collect();
    check_exports(&exports)?;
    let writable = elf.program_headers.iter().filter(|segment| segment.p_type == PT_LOAD && segment.is_write());
    let folders = elf.runpaths.iter().chain(&elf.rpaths).flat_map(|list| list.split(':'));
    Ok(Needs {
        libraries: elf.libraries.iter().map(|&name| name.into()).collect(),
        folders: folders.map(String::from).collect(),
        static_bytes: writable.map(|segment| segment.p_memsz).fold(0, u64::saturating_add),
        calls_timer_create: elf
            .dynsyms
            .iter()
            .any(|symbol| elf.dynstrtab.get_at(symbol.st_name) == Some("timer_create")),
        is_free_pascal: (elf.section_headers.iter())
            .any(|section| elf.shdr_strtab.get_at(section.sh_name) == Some(".fpcdata")),
        brings_allocator: ["malloc", "free"].iter().any(|name| exports.contains(name))
            || elf.libraries.iter().any(|name| name.contains("malloc")),
    })
}

/// The names of the libraries that a library needs, if it can be read.
pub(super) fn libraries(bytes: &[u8]) -> Vec<String> {
    Elf::parse(bytes).iter().flat_map(|elf| &elf.libraries).map(|&name| name.into()).collect()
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
