//! How a worker came to an end, from its exit status, its last message and its last output.

use crate::agents::death::{Accident, Death};
use crate::agents::worker::messages::Failure;
use crate::games::FaultKind;
use crate::os::process::Exit;

/// What the runtimes of Python, Java, Node.js, C++, Rust and Go print as they die for lack of memory.
const OUT_OF_MEMORY: &[&str] = &["MemoryError", "std::bad_alloc", "memory allocation of", "out of memory"];

/// A compiler also puts an illegal instruction where it takes the code to be out of reach.
const AFTER_ILLEGAL_INSTRUCTION: &str = "; if it was built on another machine, build it without -march=native or \
    target-cpu=native, and otherwise look for undefined behaviour, such as a missing `return`";

pub(super) fn of_exit(exit: Exit, output: &str) -> Death {
    of_exit_with(exit, output, "")
}

/// A command has ended with no answer to the request `asked`.
pub(super) fn of_command_exit(exit: Exit, asked: &str, output: &str, memory_mb: u64) -> Death {
    if tells_of_no_memory(output) {
        return Death::out_of_memory(memory_mb);
    }
    of_exit_with(exit, output, &format!(", leaving `{asked}` unanswered"))
}

/// The `circumstance` comes after the cause, and before any cure.
fn of_exit_with(exit: Exit, output: &str, circumstance: &str) -> Death {
    let (cause, cure) = match exit {
        Exit::ABORTED if output.contains("panicked at") => ("it panicked".into(), ""),
        Exit::ABORTED if output.contains("foreign exception") => {
            ("a C++ exception escaped from it".into(), "; catch it before the call returns")
        }
        Exit::ILLEGAL_INSTRUCTION => (format!("it {exit}"), AFTER_ILLEGAL_INSTRUCTION),
        Exit::KILLED => ("it was killed".into(), ""),
        _ => (format!("it {exit}"), ""),
    };
    Death {
        accident: matches!(exit, Exit::KILLED | Exit::TERMINATED).then_some(Accident::PerhapsKilled),
        fails_unconfined_too: exit == Exit::ILLEGAL_INSTRUCTION,
        ..Death::new(FaultKind::Crash, format!("{cause}{circumstance}{cure}"))
    }
}

pub(super) fn of_failure(failure: Failure, memory_mb: u64) -> Death {
    match failure {
        Failure::OutOfMemory => Death::out_of_memory(memory_mb),
        Failure::StackOverflow => Death::new(FaultKind::Crash, "it died of SIGSEGV, a stack overflow"),
    }
}

pub(super) fn garbled() -> Death {
    let cause = "its reply was garbled, so it has overwritten the worker's memory or written to its pipe";
    Death::new(FaultKind::Crash, cause)
}

fn tells_of_no_memory(output: &str) -> bool {
    // A traceback's quotations of the source are indented.
    let mut own_lines = output.lines().filter(|line| !line.starts_with(char::is_whitespace));
    own_lines.any(|line| OUT_OF_MEMORY.iter().any(|sign| line.contains(sign)))
}
