//! Just below each limit, things work.

use std::process::Command;

use crate::arena::{Arena, RINGSIDE, Said, list, number};

#[test]
fn dots_is_played_on_128_dots_a_side() {
    let arena = Arena::new();
    arena.plugin("entry");
    let players = "player = [{ name = 'greedy' }, { plugin = 'libentry.so' }]";
    let run = arena.run(&format!("game = 'dots'\ndots.sizes = [128]\nschedule.rounds = 1\n{players}"), &[]);
    for game in &run.games {
        assert_eq!(list(&game["moves"]).len(), 2 * 128 * 127);
        assert_eq!(list(&game["seats"]).iter().map(|seat| number(&seat["squares"])).sum::<f64>(), 127.0 * 127.0);
    }
}

#[test]
fn sixteen_ships_are_sunk_in_a_sea_of_26_by_26() {
    let ships: Vec<_> = ('A'..='P')
        .zip([26, 2, 3, 4].into_iter().chain([5; 12]))
        .map(|(letter, length)| format!("{letter} = {length}"))
        .collect();
    let sea = format!("battleship = {{ boards = 3, size = 26, ships = {{ {} }} }}", ships.join(", "));
    let run = Arena::new()
        .run(&format!("game = 'battleship'\n{sea}\nplayer = [{{ name = 'density' }}, {{ name = 'random' }}]"), &[]);
    assert_eq!((run.games.len(), run.faults("density").len(), run.faults("random").len()), (6, 0, 0));
}

#[test]
fn a_thousand_players_need_few_open_files() {
    let arena = Arena::new();
    let players: String = (0..1000).map(|n| format!("[[player]]\nname = 'p{n}'\nstrategy = 'random'\n")).collect();
    arena.write(
        "crowd.toml",
        format!("game = 'dots'\ndots.sizes = [2]\nschedule = {{ format = 'gauntlet', rounds = 1 }}\n{players}"),
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-c", r#"ulimit -n 128; exec "$0" run crowd.toml --jobs 1 --format json"#, RINGSIDE])
        .current_dir(arena.path(""));
    let report = Said::from(shell.output().unwrap()).success().json();
    assert_eq!((&report["games"], &report["complete"]), (&1998.into(), &true.into()));
    assert!(list(&report["standings"]).iter().all(|row| row["faults"] == 0));
}
