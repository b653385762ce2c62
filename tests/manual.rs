//! The manual's commands and configs work, its links lead somewhere, and every command's help has an example.
//!
//! Each page is followed from the top in a folder of its own. A `toml` block that starts with a comment naming a file
//! is saved there. `sh` blocks and indented blocks are run. So are the `$` lines of `console` blocks, and the output that
//! is shown under one must be what it prints. A `diff` block is applied to the file that it names. `text` blocks are not run.
//! A ladder that a page starts is served on a free port, and each later block waits until it rests.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use itertools::Itertools;

use crate::arena::{Arena, RINGSIDE, Said, project};
use crate::ladder::server::Server;

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([project().join("README.md")])
        .collect()
}

/// Each block's language and text. An indented block counts as `sh`, unless it is a formula, like `a = b`.
fn blocks(page: &str) -> Vec<(&str, String)> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().peekable();
    let mut follows_blank_line = true;
    while let Some(line) = lines.next() {
        if let Some(language) = line.trim_start().strip_prefix("```") {
            let indent = &line[..line.len() - line.trim_start().len()];
            let inside = lines.by_ref().take_while(|line| line.trim() != "```");
            blocks.push((language, inside.map(|line| line.strip_prefix(indent).unwrap_or(line)).join("\n")));
        } else if follows_blank_line && line.starts_with("    ") {
            let rest = lines.peeking_take_while(|line| line.starts_with("    "));
            let text = [line].into_iter().chain(rest).map(str::trim_start).join("\n");
            let is_formula = line.split_whitespace().nth(1) == Some("=");
            blocks.push((if is_formula { "text" } else { "sh" }, text));
        }
        follows_blank_line = line.is_empty();
    }
    blocks
}

/// The files that pages take for granted. The contest is cut short.
fn furnished() -> Arena {
    let arena = Arena::new();
    for game in ["dots", "battleship"] {
        let file = format!("configs/{game}.toml");
        arena.write(&file, fs::read_to_string(project().join(&file)).unwrap().replace("rounds = 50", "rounds = 2"));
    }
    for library in ["bots/libmine.so", "new/libmine.so", "old/libmine.so"] {
        arena.plugin_as("entry.c", &[], library);
    }
    arena.write(
        "field.toml",
        "game = 'dots'\nschedule.rounds = 5\nplayer = [{ plugin = 'bots/libmine.so' }, { name = 'greedy' }]",
    );
    arena.copy(project().join("plugins/examples/python/dots/strategy.py"), "bot.py");
    arena.copy(project().join("plugins/examples/python/ringside.py"), "ringside.py");
    arena.write("edited.txt", boards_with_a_long_ship(&arena));
    arena
}

/// A boards file in whose line 37 the ship S has a cell too many.
fn boards_with_a_long_ship(arena: &Arena) -> String {
    let boards = arena.ringside(&["boards", "generate", "--count", "40", "--seed", "1"]).success().stdout;
    let mut lines: Vec<_> = boards.lines().map(String::from).collect();
    lines[36] = lines[36].replacen('.', "S", 1);
    lines.join("\n")
}

/// Where a page shows no output, a few boards show that its commands work as well as thousands do.
fn with_few_boards(line: &str) -> String {
    let Some(flags) = line.strip_prefix("ringside boards generate ") else { return line.into() };
    let flags = match flags.split_once("--count ") {
        Some((before, after)) => before.to_owned() + after.trim_start_matches(char::is_numeric),
        None => flags.into(),
    };
    format!("ringside boards generate --count 200 {flags}")
}

fn without_comments(text: &str) -> String {
    text.lines().map(|line| line.split('#').next().unwrap()).join("\n")
}

/// Whether a command needs a person or a debugger, or is one of those that measure and train in the checkout.
fn is_out_of_reach(command: &str) -> bool {
    let signs = ["gdb ", "-fsanitize", "-asan", "ringside play", "cargo bench", "cargo test", "$train"];
    signs.iter().any(|sign| without_comments(command).contains(sign))
}

/// Whether a command or a config needs Python or curl, which only the opt-in tests may count on.
fn needs_extras(text: &str) -> bool {
    ["python", ".py", "curl "].iter().any(|sign| without_comments(text).contains(sign))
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

/// A server also rests while it waits for a new file to stop changing, so its log must show that each has its verdict.
fn wait_for_entries(arena: &Arena, server: &Server) {
    for entry in fs::read_dir(arena.path("handins")).into_iter().flatten() {
        server.wait_for_log(&format!("from handins/{}", entry.unwrap().file_name().display()));
    }
    server.wait_for("/api/status", |_| {
        let log = server.log();
        log.matches("is queued").count() == log.matches("has passed its check").count()
    });
    server.rest();
}

fn follow(page: &Path, has_extras: bool) {
    let arena = furnished();
    let text = fs::read_to_string(page).unwrap();
    if text.contains("spring.db") && !text.contains("--out spring.db") {
        arena.ringside(&["run", "field.toml", "--out", "spring.db"]).success();
    }
    let can_run = |text: &str| !is_out_of_reach(text) && (has_extras || !needs_extras(text));
    let run = |script: &str, status| {
        let said = shell(&arena, script);
        assert_eq!(said.status, Some(status), "{}:\n{script}\n{}", page.display(), said.stderr);
        said
    };
    let mut server: Option<Server> = None;
    for (language, mut block) in blocks(&text) {
        if let Some(server) = &server {
            wait_for_entries(&arena, server);
            block = block.replace("127.0.0.1:8420", &server.address);
        }
        match language {
            "sh" => {
                let (serving, others): (Vec<_>, Vec<_>) =
                    block.lines().filter(|line| can_run(line)).partition(|line| line.starts_with("ringside serve "));
                run(&others.into_iter().map(with_few_boards).join("\n"), 0);
                if let Some(line) = serving.first() {
                    server = Some(Server::of(&arena, &without_comments(line).split_whitespace().skip(1).collect_vec()));
                }
            }
            "console" => {
                for step in format!("\n{block}").split("\n$ ").skip(1) {
                    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                    if can_run(command) {
                        let said = run(command, status_of(command, shown));
                        // A page names files as they are seen from its own folder.
                        let printed = (said.stderr + &said.stdout).replace(arena.path("").to_str().unwrap(), "");
                        let is_right = shown.is_empty() || shows(command, shown, &printed);
                        assert!(is_right, "{}: `{command}` prints\n{printed}\nand not\n{shown}", page.display());
                    }
                }
            }
            "diff" => apply(&arena, &block),
            "toml" => {
                let comment = block.lines().next().and_then(|line| line.strip_prefix("# "));
                let name = comment.filter(|name| name.ends_with(".toml")).unwrap_or("shown.toml");
                arena.write(name, completed(&block));
                if block.contains("[tune]") {
                    run(&format!("ringside tune {name} --games 750"), 0);
                } else if can_run(&block) {
                    run(&format!("ringside run {name} --dry-run"), 0);
                }
            }
            _ => {}
        }
    }
}

fn status_of(command: &str, shown: &str) -> i32 {
    match shown.starts_with("error:") {
        true if command.starts_with("ringside suite") => 1,
        true => 2,
        false => 0,
    }
}

/// Applies one change, whose first line is `--- FILE`.
fn apply(arena: &Arena, diff: &str) {
    let (file, change) = diff.strip_prefix("--- ").unwrap().split_once('\n').unwrap();
    let side = |sign: char| change.lines().filter_map(|line| line.strip_prefix([sign, ' '])).join("\n");
    let text = fs::read_to_string(arena.path(file)).unwrap();
    assert!(text.contains(&side('-')), "{file} lacks\n{}", side('-'));
    arena.write(file, text.replace(&side('-'), &side('+')));
}

/// Whether a page shows what a command printed. The figures of a command that plays games go by chance and the clock,
/// so there any figure matches any other.
fn shows(command: &str, shown: &str, printed: &str) -> bool {
    let plays_games =
        matches!(command.split(' ').nth(1), Some("run" | "resume" | "compare" | "tune" | "hunt" | "check" | "suite"));
    let comparable = |line: &str| if plays_games { without_figures(line) } else { line.to_owned() };
    lines_match(&shown.lines().map(comparable).collect_vec(), &printed.lines().map(comparable).collect_vec())
}

fn without_figures(line: &str) -> String {
    let is_figure = |word: &str| word.trim_matches(['-', '+', '.', ',']).replace(',', "").parse::<f64>().is_ok();
    line.split_whitespace().map(|word| if is_figure(word) { "N" } else { word }).join(" ")
}

/// A shown line of `...` stands for any number of printed lines.
fn lines_match(shown: &[String], printed: &[String]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line == "..." => {
            (0..=printed.len()).any(|skipped| lines_match(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && lines_match(rest, &printed[1..]),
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
    std::thread::scope(|scope| pages().into_iter().for_each(|page| _ = scope.spawn(move || follow(&page, false))));
}

#[test]
#[ignore = "needs Python and curl; run scripts/install-python and scripts/install-curl"]
fn each_page_that_uses_python_or_curl_can_be_followed() {
    let uses_extras = |page: &PathBuf| {
        let text = fs::read_to_string(page).unwrap();
        blocks(&text)
            .iter()
            .any(|(language, block)| ["sh", "console", "toml"].contains(language) && needs_extras(block))
    };
    let pages = pages().into_iter().filter(uses_extras).collect_vec();
    assert!(!pages.is_empty());
    pages.iter().for_each(|page| follow(page, true));
}

#[test]
fn shown_output_may_differ_only_in_figures_that_vary() {
    assert!(shows("ringside compare a b", "...\na leads by 1.5 in 1,200 games.", "Dots\na leads by 20 in 80 games."));
    assert!(!shows("ringside compare a b", "...\na leads by 1.5", "Dots\nb leads by 1.5"));
    assert!(!shows("ringside boards check f", "10 boards", "11 boards"));
    assert!(!shows("ringside list", "one", "one\ntwo"));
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
    let arena = Arena::new();
    let mut commands = vec![Vec::<String>::new()];
    let mut seen = 0;
    while let Some(command) = commands.pop() {
        let help =
            arena.ringside(&command.iter().map(String::as_str).chain(["--help"]).collect::<Vec<_>>()).success().stdout;
        let example = help.split_once("Example").map_or("", |(_, rest)| rest);
        assert!(example.contains(&format!("ringside {}", command.join(" "))), "{command:?}:\n{help}");
        let lists_commands = |part: &&str| !["Arguments:", "Example"].iter().any(|start| part.starts_with(start));
        let before_options = help.split("Options:").next().unwrap();
        let listed = before_options
            .split("\n\n")
            .skip_while(|part| !part.starts_with("Usage:"))
            .skip(1)
            .take_while(lists_commands);
        let names = listed
            .flat_map(str::lines)
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name));
        commands.extend(names.map(|name| [&command[..], &[name.to_owned()]].concat()));
        seen += 1;
    }
    assert!(seen > 30, "only {seen} commands were found");
}
