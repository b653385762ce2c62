//! The list of commands in `ringside --help`, grouped by who uses them.

use clap::Command;

/// Each heading with its commands, in the order in which they are shown.
const GROUPS: &[(&str, &[&str])] = &[
    ("Writing a strategy", &["new", "check", "compare", "tune", "debug", "profile", "list"]),
    ("Organising a tournament", &["init", "run", "resume", "report", "games", "merge", "boards", "hunt"]),
    ("Keeping a live ladder", &["serve", "invite", "ladder"]),
    ("Studying games", &["replay", "analyse", "solve", "suite", "play"]),
];
/// The heading of the commands that no group has.
const OTHERS: &str = "Other commands";

/// Changes only the layout of the help, since clap has one heading for all subcommands. Parsing, completions and the man
/// page still go by the definitions.
pub(super) fn with_grouped_commands(root: Command) -> Command {
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (heading, names) in GROUPS {
        template += &section(&root, heading, names.iter().filter_map(|name| root.find_subcommand(name)));
    }
    let is_grouped = |command: &Command| GROUPS.iter().any(|(_, names)| names.contains(&command.get_name()));
    let help = Command::new("help").about("Print this message, or the help of a command");
    let others = root.get_subcommands().filter(|command| !is_grouped(command));
    template += &section(&root, OTHERS, others.chain([&help]));
    let style = root.get_styles().get_header();
    template += &format!("{style}Options:{style:#}\n{{options}}{{after-help}}");
    root.help_template(template)
}

/// Clap lays the list out, so that it has the usual colours and fits the terminal.
fn section<'a>(root: &Command, heading: &str, commands: impl Iterator<Item = &'a Command>) -> String {
    let width = root.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    // Names of one width line the groups up with each other.
    let row = |command: &Command| {
        let about = command.get_about().cloned().unwrap_or_default();
        Command::new(format!("{:width$}", command.get_name())).about(about)
    };
    let list = Command::new("group").disable_help_subcommand(true).subcommands(commands.map(row));
    let rows = list.help_template("{subcommands}").render_help();
    let style = root.get_styles().get_header();
    format!("{style}{heading}:{style:#}\n{}\n", rows.ansi())
}
