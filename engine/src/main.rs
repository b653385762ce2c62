//! The `ringside` command.

fn main() -> std::process::ExitCode {
    ringside::command_line()
}
