//! The bundled Dots strategies under the real referee.

use crate::arena::{Arena, number};

#[test]
fn the_bundled_strategies_finish_in_the_order_of_their_strength() {
    let players = "player = [{ name = 'random' }, { name = 'greedy' }, { name = 'chains' }, { name = 'champion' }]";
    for size in ["5", "'6x11'"] {
        let run = Arena::new()
            .run(&format!("game = 'dots'\nseed = 1\ndots.sizes = [{size}]\nschedule.rounds = 15\n{players}"), &[]);
        let wins = ["champion", "chains", "greedy", "random"].map(|player| number(&run.standing(player)["wins"]));
        assert!(wins.is_sorted_by(|better, worse| better > worse), "{size}: {wins:?}");
    }
}

#[test]
fn the_champion_plays_the_same_moves_however_many_workers_there_are() {
    let config = "game = 'dots'\nseed = 2\ndots.sizes = [4, 7, 12]\nschedule.rounds = 6\n\
        player = [{ name = 'champion' }, { name = 'hasty', strategy = 'champion', params.fight_effort = 0.5 }]";
    let arena = Arena::new();
    let [one, three] = ["1", "3"].map(|jobs| arena.run(config, &["--jobs", jobs]));
    assert!(one.faults("champion").is_empty() && one.faults("hasty").is_empty());
    assert_eq!(one.play(), three.play());
}
