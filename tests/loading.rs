//! Libraries as the dynamic loader finds them, and libraries from other machines.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use crate::arena::{Arena, Said, assert_mentions, compiled, project};

/// A library with this name that has the function which `dependent.c` needs.
fn helper(name: &str) -> PathBuf {
    compiled("dependent.c", &["-shared", "-fPIC", "-DHELPER", &format!("-Wl,-soname,{name}")])
}

/// The bytes of a hunter that is linked with these arguments.
fn dependent(arguments: &[&str]) -> Vec<u8> {
    fs::read(compiled("dependent.c", &[&["-shared", "-fPIC", "-Wl,--no-as-needed"], arguments].concat())).unwrap()
}

/// Overwrites each `old` in a file's bytes with `new`, which is as long.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let places: Vec<_> = (0..bytes.len()).filter(|&place| bytes[place..].starts_with(old)).collect();
    assert!(!places.is_empty());
    for place in places {
        bytes[place..][..old.len()].copy_from_slice(new);
    }
    bytes
}

/// Why a library is refused, which must be told without the names of the worker's copies.
fn refusal(library: &[u8]) -> String {
    let message = Arena::new().write("libit.so", library).ringside(&["list", "libit.so"]).refusal();
    assert!(!message.contains("/proc/") && !message.contains("/fd/"), "{message}");
    message
}

fn list_with_search_path(arena: &Arena, folders: &str) -> Said {
    arena.command(&["list", "libit.so"]).env("LD_LIBRARY_PATH", folders).output().unwrap().into()
}

#[test]
fn the_loader_comes_back_to_a_runpath_folder_in_which_it_has_missed_a_library() {
    // The sandbox lets a library be read only in the system's folders, so the folder has a link to one there.
    let arena = Arena::new();
    let system_library = Command::new("cc").arg("-print-file-name=libm.so.6").output().unwrap().stdout;
    symlink(OsStr::from_bytes(system_library.trim_ascii()), arena.path("libhelper.so")).unwrap();
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-Wl,--no-as-needed", "-l:libresolv.so.2"]).arg(helper("libhelper.so"));
    compiler.arg(project().join("tests/fixtures/native.c")).arg("-I").arg(project().join("plugins/sdk/include"));
    compiler.arg(format!("-Wl,-rpath,{}", arena.path("").display())).arg("-o").arg(arena.path("libit.so"));
    assert!(compiler.status().unwrap().success());
    assert_mentions(&arena.ringside(&["list", "libit.so"]).success().stdout, &["deep-thread"]);
}

#[test]
fn a_library_for_another_processor_in_the_search_path_is_passed_over() {
    let arena = Arena::new();
    let helper = helper("libhelper.so");
    // These bytes of the header are the class, here 32-bit, and the processor, here RISC-V.
    for (folder, place, value) in [("lib32", 4, 1), ("riscv", 18, 243)] {
        let mut foreign = fs::read(&helper).unwrap();
        foreign[place] = value;
        arena.write(&format!("{folder}/libhelper.so"), foreign);
    }
    arena.copy(&helper, "lib64/libhelper.so").write("libit.so", dependent(&[helper.to_str().unwrap()]));
    assert_mentions(&list_with_search_path(&arena, "lib32:riscv:lib64").success().stdout, &["dependent"]);
}

#[test]
fn names_in_latin_1_are_no_damage_and_still_lead_to_their_files() {
    let arena = Arena::new();
    let helper = helper("libcafe.so");
    let library = patched(dependent(&[helper.to_str().unwrap()]), b"dependent.c", b"d\xe9pendent.c");
    arena.write("libit.so", patched(library, b"libcafe", b"libcaf\xe9"));
    fs::copy(helper, arena.path("").join(OsStr::from_bytes(b"libcaf\xe9.so"))).unwrap();
    assert_mentions(&list_with_search_path(&arena, ".").success().stdout, &["dependent"]);
}

#[test]
fn a_library_from_another_machine_is_told_what_it_is_and_not_to_leave_the_sandbox() {
    let native = |flags: &[&str]| fs::read(compiled("native.c", &[&["-shared", "-fPIC"], flags].concat())).unwrap();
    let mut narrow = native(&[]);
    narrow[4] = 1;
    let libraries: [(Vec<u8>, &[&str]); 5] = [
        (patched(native(&[]), b"GLIBC_2.", b"GLIBC_9."), &["newer system", "needs GLIBC_9.", "build it on this"]),
        (native(&["-DDIES_AS_IT_LOADS"]), &["SIGILL", "without -march=native"]),
        (narrow, &["another architecture (32-bit", "build it on this machine"]),
        (b"\xcf\xfa\xed\xfe\x0c\0\0\x01".into(), &["a macOS library", "build it on Linux"]),
        (b"MZ\x90\0".into(), &["a Windows library", "build it on Linux"]),
    ];
    for (library, words) in libraries {
        let message = refusal(&library);
        assert_mentions(&message, words);
        assert!(!message.contains("isolation"), "{message}");
    }
}

#[test]
fn a_missing_library_beside_the_plugin_is_named_as_the_plugin_names_it() {
    let helper = helper("$ORIGIN/libhelper.so");
    assert_mentions(&refusal(&dependent(&[helper.to_str().unwrap()])), &["it needs $ORIGIN/libhelper.so,"]);
}
