//! How a worker came to an end, from its exit status, its last message and its last output.

use crate::agents::death::{Accident, Death};
use crate::agents::worker::messages::Failure;
use crate::games::FaultKind;
use crate::os::process::Exit;

/// What the runtimes of Python, Java, Node.js, C++, Rust and Go print as they die for lack of memory.
const OUT_OF_MEMORY: &[&str] = &["MemoryError", "std::bad_alloc", "memory allocation of", "out of memory"];

pub(super) fn of_exit(exit: Exit, output: &str) -> Death {
    let cause = match exit {
        Exit::ABORTED if output.contains("panicked at") => "it panicked".into(),
        Exit::ABORTED if output.contains("foreign exception") => {
            "a C++ exception escaped from it; catch it before the call returns".into()
        }
        Exit::KILLED => "it was killed".into(),
        _ => format!("it {exit}"),
    };
    let accident = matches!(exit, Exit::KILLED | Exit::TERMINATED).then_some(Accident::PerhapsKilled);
    Death { accident, ..Death::new(FaultKind::Crash, cause) }
}

/// A command has ended with no answer to the request `asked`.
pub(super) fn of_command_exit(exit: Exit, asked: &str, output: &str, memory_mb: u64) -> Death {
    if tells_of_no_memory(output) {
        return Death::out_of_memory(memory_mb);
    }
    let death = of_exit(exit, output);
    Death { cause: format!("{}, leaving `{asked}` unanswered", death.cause), ..death }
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
