//! The dynamic loader's usual complaints, each with its cure.

use std::path::Path;

use crate::agents::worker::messages::Refusal;
use crate::os::library::SEARCH_PATH;

pub(super) fn explained(complaint: &str) -> Refusal {
    if let Some((library, _)) = complaint.split_once(": cannot open shared object file") {
        let cause = format!(
            "it needs {library}, which the loader cannot find or may not read; link it statically, or put its folder \
             in {SEARCH_PATH}"
        );
        return Refusal { cause, fails_unconfined_too: false };
    }
    let explanation = undefined_symbol(complaint).or_else(|| missing_version(complaint));
    let explanation = explanation.or_else(|| unmet_demand(complaint));
    Refusal::from(explanation.unwrap_or_else(|| complaint.into()))
}

fn undefined_symbol(complaint: &str) -> Option<String> {
    let symbol = complaint.strip_prefix("undefined symbol: ")?;
    let cure = match symbol {
        _ if symbol.starts_with("__asan") => "link it with -shared-libasan, and give it to `ringside debug`",
        _ if symbol.starts_with("_Z") || symbol.starts_with("__gxx") => "define it, or link with c++ and not cc",
        _ => "define it, or link the library that does (-lm for mathematics)",
    };
    Some(format!("it uses {symbol}, which nothing defines; {cure}"))
}

/// The complaint is like "/lib/libc.so.6: version `GLIBC_2.38' not found (required by the library)".
fn missing_version(complaint: &str) -> Option<String> {
    let (provider, rest) = complaint.split_once(": version `")?;
    let (version, user) = rest.strip_suffix(')')?.split_once("' not found (required by ")?;
    let provider = Path::new(provider).file_name()?.display();
    // The C library comes with the system, and cannot be replaced for one program.
    let other_cure = if version.starts_with("GLIBC_") {
        String::new()
    } else {
        format!(", link {provider} statically, or put the folder of a newer one in {SEARCH_PATH}")
    };
    Some(format!(
        "{user} was built on a newer system, and needs {version}, which this machine's {provider} lacks; build it on \
         this machine or an older one{other_cure}"
    ))
}

fn unmet_demand(complaint: &str) -> Option<String> {
    let cure = if complaint.contains("cannot enable executable stack") {
        "link it with -Wl,-z,noexecstack, and take the address of no nested function"
    } else if complaint.contains("ISA level is lower than required") {
        "it is built for a newer processor, so build it without -march"
    } else if complaint.contains("wrong ELF class") {
        "that is a 32-bit library, so install the 64-bit one"
    } else {
        return None;
    };
    Some(format!("{complaint}; {cure}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No loader makes all of these, so they are given as glibc words them.
    #[test]
    fn a_complaint_that_only_some_machines_make_has_its_own_cure() {
        let cases = [
            ("cannot enable executable stack as shared object requires: Invalid argument", "-z,noexecstack"),
            ("CPU ISA level is lower than required", "without -march"),
            ("/lib/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by /opt/libx.so)", "so.6 statically"),
        ];
        for (complaint, cure) in cases {
            let Refusal { cause, fails_unconfined_too } = explained(complaint);
            assert!(cause.contains(cure) && fails_unconfined_too, "{cause}");
        }
    }
}
