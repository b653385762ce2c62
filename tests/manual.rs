//! The manual's commands and configs work, its links lead somewhere, and every command's help has an example.
//!
//! Each page is followed from the top in a folder of its own. A `toml` block that starts with a comment naming a file
//! is saved there. `sh` blocks are run, and so are the `$` lines of `console` blocks. `text` blocks are not.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::arena::{Arena, RINGSIDE, Said, project};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([project().join("README.md")])
        .collect()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The files that pages take for granted.
fn furnished() -> Arena {
    let arena = Arena::new();
    for game in ["dots", "battleship"] {
        arena.copy(project().join(format!("configs/{game}.toml")), &format!("configs/{game}.toml"));
    }
    for library in ["bots/libmine.so", "new/libmine.so", "old/libmine.so"] {
        arena.plugin_as("entry.c", &[], library);
    }
    arena.write(
        "ladder.toml",
        "game = 'dots'\nschedule.rounds = 5\nplayer = [{ plugin = 'bots/libmine.so' }, { name = 'greedy' }]",
    );
    arena
}

/// Commands that need a person, or a program that only the opt-in tests install.
fn is_out_of_reach(command: &str) -> bool {
    ["gdb ", "-fsanitize", "-asan", "ringside play", "python", "cargo bench"].iter().any(|sign| command.contains(sign))
}

fn shell(arena: &Arena, script: &str) -> Said {
    let inherited = env::var_os("PATH").unwrap();
    let path = [Path::new(RINGSIDE).parent().unwrap().to_owned()].into_iter().chain(env::split_paths(&inherited));
    let mut shell = Command::new("sh");
    // Each block starts in the folder where the last one ended.
    let script = format!("[ ! -e ~/.cwd ] || cd \"$(cat ~/.cwd)\"\n{script}\npwd >~/.cwd");
    shell.args(["-ec", &script]).env("PATH", env::join_paths(path).unwrap());
    // A page may write into the home folder, which Cargo still needs to find.
    for (variable, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
        shell.env(variable, env::var_os(variable).unwrap_or_else(|| env::home_dir().unwrap().join(folder).into()));
    }
    shell.env("HOME", arena.path(""));
    shell.current_dir(arena.path("")).stdin(Stdio::null()).output().unwrap().into()
}

fn follow(page: &Path) {
    let (arena, text) = (furnished(), fs::read_to_string(page).unwrap());
    if text.contains("spring.db") && !text.contains("--out spring.db") {
        arena.ringside(&["run", "ladder.toml", "--out", "spring.db"]).success();
    }
    let run = |script: &str, status| {
        let said = shell(&arena, script);
        assert_eq!(said.status, Some(status), "{}:\n{script}\n{}", page.display(), said.stderr);
    };
    for (language, block) in blocks(&text) {
        match language {
            "sh" => run(&block.lines().filter(|line| !is_out_of_reach(line)).collect::<Vec<_>>().join("\n"), 0),
            "console" => {
                for (command, shown) in
                    format!("\n{block}").split("\n$ ").skip(1).map(|step| step.split_once('\n').unwrap_or((step, "")))
                {
                    if !is_out_of_reach(command) {
                        run(command, if shown.starts_with("error:") { 2 } else { 0 });
                    }
                }
            }
            "toml" => {
                let named = block
                    .lines()
                    .next()
                    .and_then(|line| line.strip_prefix("# "))
                    .filter(|name| name.ends_with(".toml"));
                let name = named.unwrap_or("shown.toml");
                arena.write(name, completed(block));
                if block.contains("[tune]") {
                    run(&format!("ringside tune {name} --games 750"), 0);
                } else if !is_out_of_reach(block) {
                    run(&format!("ringside run {name} --dry-run"), 0);
                }
            }
            _ => {}
        }
    }
}

/// A block that shows only some tables, with what it takes to be a whole config.
fn completed(block: &str) -> String {
    if block.lines().any(|line| line.starts_with("game = ")) {
        return block.into();
    }
    format!("game = 'dots'\n{block}\n[[player]]\nname = 'greedy'\n[[player]]\nname = 'random'")
}

#[test]
fn each_page_can_be_followed() {
    std::thread::scope(|scope| pages().into_iter().for_each(|page| _ = scope.spawn(move || follow(&page))));
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0))
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let slug = |heading: &str| {
                heading
                    .trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "")
                    .replace(' ', "-")
            };
            let has_heading = || {
                fs::read_to_string(&target).unwrap().lines().any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(target.exists() && (anchor.is_empty() || has_heading()), "{}: {link}", page.display());
        }
    }
}

#[test]
fn each_commands_help_has_an_example_of_it() {
    let (arena, mut commands) = (Arena::new(), vec![Vec::<String>::new()]);
    let mut seen = 0;
    while let Some(command) = commands.pop() {
        let help =
            arena.ringside(&command.iter().map(String::as_str).chain(["--help"]).collect::<Vec<_>>()).success().stdout;
        let example = help.split_once("Example").map_or("", |(_, rest)| rest);
        assert!(example.contains(&format!("ringside {}", command.join(" "))), "{command:?}:\n{help}");
        let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names = listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name));
        commands.extend(names.map(|name| [&command[..], &[name.to_owned()]].concat()));
        seen += 1;
    }
    assert!(seen > 15, "only {seen} commands were found");
}
