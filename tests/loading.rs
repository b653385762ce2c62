//! Libraries as the dynamic loader finds them, and libraries from other machines.

use std::fs;
use std::path::PathBuf;

use crate::arena::{Arena, Said, compiled};

/// A library with this name that has the function which `dependent.c` needs.
fn helper(name: &str) -> PathBuf {
    compiled("dependent.c", &["-shared", "-fPIC", "-DHELPER", &format!("-Wl,-soname,{name}")])
}

/// The bytes of a hunter that is linked with these arguments.
fn dependent(arguments: &[&str]) -> Vec<u8> {
    fs::read(compiled("dependent.c", &[&["-shared", "-fPIC", "-Wl,--no-as-needed"], arguments].concat())).unwrap()
}

fn list_with_search_path(arena: &Arena, folders: &str) -> Said {
    arena.command(&["list", "libit.so"]).env("LD_LIBRARY_PATH", folders).output().unwrap().into()
}

#[test]
fn the_loader_comes_back_to_a_folder_in_which_it_has_missed_a_library() {
    let arena = Arena::new();
    let [helper, inner] = ["libhelper.so", "libinner.so"].map(helper);
    arena.copy(&helper, "second/libhelper.so").copy(&inner, "first/libinner.so");
    arena.write("libit.so", dependent(&[helper.to_str().unwrap(), inner.to_str().unwrap()]));
    assert!(list_with_search_path(&arena, "first:second").success().stdout.contains("dependent"));
}
