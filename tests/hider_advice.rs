//! What commands say of hiders, and to whoever mistakes one for a hunter.

use crate::arena::{Arena, assert_mentions};

const CONFIG: &str = "game = 'battleship'\nbattleship.boards = 2\nplayer = [{ name = 'random' }]\n\
    hider = [{ name = 'rim' }, { name = 'apart' }]";

#[test]
fn a_command_for_hunters_says_that_it_was_given_a_hider_and_what_to_do() {
    let arena = Arena::new();
    arena.plugin_as("both_roles.c", &["-DONLY_HIDES"], "libhides.so");
    for players in [["rim", "apart"], ["density", "./libhides.so"]] {
        let refusal = arena.ringside(&["compare", players[0], players[1]]).refusal();
        assert_mentions(&refusal, &["is a hider", "`compare`", "[[hider]]"]);
        assert!(!refusal.contains("Dots"), "{refusal}");
    }
    let file = arena.run(CONFIG, &[]).file;
    let refusal = arena.ringside(&["analyse", &file, "--player", "rim"]).refusal();
    assert_mentions(&refusal, &["\"rim\" is a hider", "\"random\"", "report --hider"]);
}

#[test]
fn a_replay_names_the_hider_of_its_board() {
    let arena = Arena::new();
    let run = arena.run(CONFIG, &[]);
    for game in &run.games[..2] {
        let replay = arena.ringside(&["replay", &run.file, &game["id"].to_string(), "--end"]).success().stdout;
        assert_mentions(&replay, &[&format!("hidden by {}", game["hider"].as_str().unwrap())]);
    }
}

#[test]
#[ignore = "needs Python and Node.js; run scripts/install-python and scripts/install-node"]
fn a_kit_says_what_hide_must_return() {
    let python = "from ringside import *\nclass Flat(Hider):\n    def hide(self, sea): return [0, 1]\nrun(Flat)\n";
    let javascript = "const { Hider, run } = require('./ringside');\nrun(class Mute extends Hider { hide() {} });\n";
    let arena = Arena::new();
    arena.write("handins/flat.py", python).write("handins/mute.js", javascript);
    let run = arena.run(&format!("submissions = ['handins']\n{CONFIG}"), &[]);
    let text = arena.ringside(&["report", &run.file]).success().stdout;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(&text, &["a list of cells for each ship", "an array of cells for each ship"]);
}
