//! Arguments in, exit status out. One file a command.

mod analyse;
mod announcement;
mod boards;
mod check;
mod compare;
mod console;
mod debug;
mod debug_move;
mod feedback;
mod flags;
mod game_choice;
mod games;
mod help;
mod hunt;
mod init;
mod invite;
mod ladder;
mod list;
mod manual;
mod merge;
mod new;
mod new_file;
mod play;
mod position;
mod profile;
mod progress;
mod replay;
mod report;
mod report_flags;
mod resume;
mod run;
mod serve;
mod solve;
mod stdout;
mod suite;
mod tune;
mod watch;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::{Error, Result};
use crate::os::signals;
use crate::words::bounded;

const BAD_INPUT_STATUS: u8 = 2;

/// Timed tournaments between strategy plugins, for Dots and Battleship
#[derive(Parser)]
#[command(name = "ringside", version, after_help = "Example:\n  ringside run configs/dots.toml")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Resume(resume::Resume),
    Report(report::Report),
    Games(games::Games),
    Merge(merge::Merge),
    Serve(serve::Serve),
    Invite(invite::Invite),
    #[command(subcommand)]
    Ladder(ladder::Ladder),
    Compare(compare::Compare),
    Tune(tune::Tune),
    Replay(replay::Replay),
    Analyse(analyse::Analyse),
    Solve(solve::Solve),
    Suite(suite::RunSuite),
    Play(play::Play),
    Hunt(hunt::Hunt),
    #[command(subcommand)]
    Boards(boards::Boards),
    Init(init::Init),
    New(new::New),
    List(list::List),
    Check(check::Check),
    Debug(debug::Debug),
    Profile(profile::Profile),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn execute(self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Run(command) => command.execute(out),
            Self::Resume(command) => command.execute(out),
            Self::Report(command) => command.execute(out),
            Self::Games(command) => command.execute(out),
            Self::Merge(command) => command.execute(out),
            Self::Serve(command) => command.execute(out),
            Self::Invite(command) => command.execute(out),
            Self::Ladder(command) => command.execute(out),
            Self::Compare(command) => command.execute(out),
            Self::Tune(command) => command.execute(out),
            Self::Replay(command) => command.execute(out),
            Self::Analyse(command) => command.execute(out),
            Self::Solve(command) => command.execute(out),
            Self::Suite(command) => command.execute(out),
            Self::Play(command) => command.execute(),
            Self::Hunt(command) => command.execute(out),
            Self::Boards(command) => command.execute(out),
            Self::Init(command) => command.execute(out),
            Self::New(command) => command.execute(out),
            Self::List(command) => command.execute(out),
            Self::Check(command) => command.execute(out),
            Self::Debug(command) => command.execute(out),
            Self::Profile(command) => command.execute(out),
            Self::Completions(command) => command.execute(out),
            Self::Man(command) => command.execute(out),
        }
    }
}

fn read_arguments() -> Result<Command, clap::Error> {
    let matches = help::with_grouped_commands(Cli::command()).try_get_matches()?;
    Ok(Cli::from_arg_matches(&matches)?.command)
}

/// Prints clap's help or error. It quotes a wrong argument whole, so an overlong message is cut and loses its colours.
fn refuse_arguments(error: &clap::Error) -> ExitCode {
    let whole = error.to_string();
    let short = bounded(&whole);
    if !error.use_stderr() || short == whole {
        error.exit();
    }
    let _ = write!(io::stderr(), "{short}");
    BAD_INPUT_STATUS.into()
}

/// The whole `ringside` program: reads the process's arguments, does what they say, and returns the exit status.
pub fn command_line() -> ExitCode {
    crate::serve_if_worker();
    let command = match read_arguments() {
        Ok(command) => command,
        Err(error) => return refuse_arguments(&error),
    };
    signals::catch_interrupts();
    let has_verdict =
        matches!(command, Command::Check(_) | Command::Compare(_) | Command::Debug(_) | Command::Suite(_));
    let mut out = BufWriter::with_capacity(1 << 16, stdout::Stdout { outlives_reader: has_verdict });
    let done = command.execute(&mut out);
    let flushed = out.flush().map_err(Error::from);
    match done.and(flushed) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader that closes the pipe early, as `head` does, has all that it wants.
        Err(Error::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(Error::Interrupted) => signals::INTERRUPTED_STATUS.into(),
        Err(error) => {
            console::say(format_args!("error: {error}"));
            if matches!(error, Error::Input(_)) { BAD_INPUT_STATUS.into() } else { ExitCode::FAILURE }
        }
    }
}
