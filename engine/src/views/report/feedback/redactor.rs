//! Takes the organiser's secrets out of text that a compiler, an interpreter or the entrant's own player has written.

use std::cmp::Reverse;
use std::path::Path;

use itertools::Itertools;

use crate::games::Seat;
use crate::plan::PlayerId;
use crate::results::{Build, GameOutput, Header, OutputWriter, Printed};

/// A shorter seed could be any number in a text, and is no secret anyway.
const FEWEST_SEED_DIGITS: usize = 6;
/// This stands for a folder until the path that it starts is cut down to its file's name.
const SOME_FOLDER: &str = "/…/…";

pub(crate) struct Redactor {
    seed: Option<String>,
    /// The run's folders whose names would seem to end a path, as one with a space does. The longest comes first.
    odd_folders: Vec<String>,
    names: Vec<String>,
}

impl Redactor {
    pub fn new(header: &Header) -> Self {
        let Header { config, manifest, .. } = header;
        let builds = manifest.all_builds();
        let inputs = builds.flat_map(Build::files);
        let files = inputs.chain(&manifest.deals).map(|input| Path::new(&input.file));
        let players = config.players.iter().chain(config.hiders.iter().flatten());
        let commands = players.filter_map(|player| Some(player.command()?.folder.as_path()));
        let folders = files.filter_map(Path::parent).chain(commands);
        let name = |id: PlayerId| public_name(header.name(id), &manifest.builds[id.index()].plugin.file).to_owned();
        Self {
            seed: config.seed.map(|seed| seed.0.to_string()).filter(|digits| digits.len() >= FEWEST_SEED_DIGITS),
            odd_folders: odd_folders(folders),
            names: header.players().map(name).collect(),
        }
    }

    /// A player's name, without any path or params that a command line has put in it.
    pub fn name(&self, player: PlayerId) -> &str {
        &self.names[player.index()]
    }

    /// The text with each absolute path cut down to its file's name, and without the seed.
    pub fn text(&self, text: &str) -> String {
        let text = self.seed.as_ref().map_or_else(|| text.into(), |seed| text.replace(seed, "…"));
        if !text.contains('/') {
            return text;
        }
        let text = self.odd_folders.iter().fold(text, |text, folder| text.replace(folder, SOME_FOLDER));
        text.split_inclusive(ends_path).map(without_folders).collect()
    }

    /// What one seat printed in a game, redacted as by [`Self::text`].
    pub(in crate::views::report) fn output(&self, output: &GameOutput, seat: Seat) -> GameOutput {
        let mut redacted = OutputWriter::default();
        for call in output.of_seat(seat) {
            redacted.add(Printed { text: &self.text(call.text), ..call });
        }
        redacted.finish()
    }
}

fn odd_folders<'a>(folders: impl Iterator<Item = &'a Path>) -> Vec<String> {
    let ancestors = folders.filter(|folder| folder.is_absolute()).flat_map(Path::ancestors).unique();
    let odd = ancestors.map(|folder| folder.to_string_lossy().into_owned()).filter(|folder| folder.contains(ends_path));
    odd.sorted_by_key(|folder| Reverse(folder.len())).collect()
}

fn ends_path(character: char) -> bool {
    character.is_whitespace() || "\"'`‘’()[]<>,;:=".contains(character)
}

/// Cuts a word that is a path down to its file's name. The word may also be a flag and a path, like `-I/usr/include`,
/// or what follows the colon of a URL.
fn without_folders(word: &str) -> &str {
    let starts_like_path = word.starts_with(['/', '-']) || word.starts_with("../");
    let has_folder = |folders: &str| folders.contains('/') && folders != "/";
    match word.rsplit_once('/') {
        Some((folders, file)) if starts_like_path && has_folder(folders) => file,
        _ => word,
    }
}

/// `compare` names a player by its argument, as in `old/libmine.so,depth=3`.
fn public_name<'a>(name: &'a str, plugin: &str) -> &'a str {
    let name = match name.split_once(',') {
        Some((without_params, params)) if params.contains('=') => without_params,
        _ => name,
    };
    let file = Path::new(plugin).file_name().unwrap_or_default().to_string_lossy();
    let last_part = name.trim_end_matches('/').rsplit('/').next().unwrap_or(name);
    let is_path = name.starts_with('/') || last_part.starts_with(&*file);
    if is_path { last_part } else { name }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn redactor(folder: &str) -> Redactor {
        Redactor {
            seed: Some("8675309".into()),
            odd_folders: odd_folders([Path::new(folder)].into_iter()),
            names: vec![],
        }
    }

    #[test]
    fn a_path_keeps_only_its_files_name_and_other_slashes_stay() {
        let redactor = redactor("/home/ann/my contest (2)/bots");
        for (text, expected) in [
            (r#"File "/home/ann/my contest (2)/bots/mine.py", line 3"#, r#"File "mine.py", line 3"#),
            ("cannot read /home/ann/my contest (2)/secret/boards.txt", "cannot read boards.txt"),
            ("in /home/ann/my contest (2); from /usr/include/stdio.h:27:", "in …; from stdio.h:27:"),
            ("at (file:///tmp/x/own/a.mjs:3) -I/opt/x", "at (file:a.mjs:3) x"),
            (
                "src/lib.rs:1: a / b // 3/4/5 nodes/s=7 /* seed 8675309 */",
                "src/lib.rs:1: a / b // 3/4/5 nodes/s=7 /* seed … */",
            ),
        ] {
            assert_eq!(redactor.text(text), expected);
        }
    }

    #[test]
    fn a_name_from_a_command_line_loses_its_folders_and_params() {
        assert_eq!(public_name("old/libmine.so:deep,depth=3", "/x/old/libmine.so"), "libmine.so:deep");
        assert_eq!(public_name("bots/mine/", "/x/bots/mine"), "mine");
        assert_eq!(public_name("Lee, Ann/Bo", "/x/libmine.so"), "Lee, Ann/Bo");
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn no_folder_of_the_run_outlasts_any_spelling(odd in "[ a'(:é]{0,4}", before in "(|x |\"|=)", after in "(|/|/f|/d/f| x)") {
            let folder = format!("/home/SECRET{odd}SECRET/SECRET ");
            let redacted = redactor(&folder).text(&format!("{before}{folder}{after}"));
            prop_assert!(!redacted.contains("SECRET") && !redacted.contains("home"), "{}", redacted);
        }
    }
}
