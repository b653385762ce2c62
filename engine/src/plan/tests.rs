use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::input::Document;

fn plan(seats: usize, players: usize, rounds: u64) -> Plan {
    let game = if seats == 1 { "game = 'battleship'" } else { "game = 'dots'\ndots.sizes = [3, 4]" };
    let players: String = (0..players).map(|n| format!("\n[[player]]\nname = 'p{n}'")).collect();
    Plan::new(&Config::parse(&Document::generated("test", format!("{game}{players}")), "test").unwrap(), rounds)
        .unwrap()
}

fn specs(plan: &Plan) -> Vec<GameSpec> {
    (0..plan.games()).map(|id| plan.spec(GameId(id))).collect()
}

#[test]
fn a_round_robin_has_each_seating_once_in_each_round_and_size() {
    let plan = plan(2, 30, 3);
    let key =
        |spec: &GameSpec| (plan.seating(spec).map(|(_, player)| player).collect::<Vec<_>>(), spec.size, spec.round);
    let distinct: HashSet<_> = specs(&plan).iter().map(key).filter(|(players, ..)| players[0] != players[1]).collect();
    assert_eq!((plan.games(), distinct.len()), (30 * 29 * 2 * 3, 30 * 29 * 2 * 3));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_sample_has_one_deal_and_lies_in_one_shard(seats in 1..3usize, players in 2..6usize, rounds in 1..9u64, count in 1..6u32) {
        let plan = plan(seats, players, rounds);
        let shards: Vec<Shard> = (1..=count).map(|index| format!("{index}/{count}").parse().unwrap()).collect();
        for sample in specs(&plan).chunks(plan.sample_games() as usize) {
            prop_assert!(sample.iter().all(|game| (game.size, game.round) == (sample[0].size, sample[0].round)));
            let mut held: Vec<_> = shards.iter().map(|&shard| sample.iter().filter(|game| plan.in_shard(game, Some(shard))).count()).collect();
            held.retain(|&games| games > 0);
            prop_assert_eq!(held, [sample.len()]);
        }
    }

    #[test]
    fn cutoffs_are_those_of_playing_in_id_order_however_faults_arrive(
        seats in 1..3usize,
        max_faults in 0..4u64,
        reports in vec((0..72u64, 0..2u8), 0..40),
        stop in 0..120u64,
        (index, count) in (1..4u32, 3..5u32),
    ) {
        let plan = if seats == 1 { plan(1, 4, 18) } else { plan(2, 4, 3) };
        let mut seen = HashSet::new();
        let faults: Vec<_> = reports.into_iter().filter(|&(id, _)| seen.insert(id)).map(|(id, seat)| (GameId(id), Seat(seat % seats as u8))).collect();
        let mut cutoffs = Cutoffs::new(Some(max_faults), false);
        cutoffs.stop_at(&plan, GameId(stop));
        faults.iter().for_each(|&fault| cutoffs.add_faults(&plan, [fault]));

        let mut counts = [0; 4];
        let mut played = Vec::new();
        for game in specs(&plan).into_iter().take(stop as usize) {
            if plan.players(game.pairing).iter().all(|player| counts[player.index()] <= max_faults) {
                faults.iter().filter(|fault| fault.0 == game.id).for_each(|fault| counts[plan.player(&game, fault.1).index()] += 1);
                played.push(game);
            }
        }
        let shard = format!("{index}/{count}").parse().ok();
        let mut local = Cutoffs::new(Some(max_faults), true);
        local.add_faults(&plan, faults.iter().copied().filter(|&(id, _)| plan.in_shard(&plan.spec(id), shard)));
        prop_assert!(played.iter().all(|game| !local.is_void(&plan, game)), "a shard skips no game that a whole run plays");
        prop_assert_eq!(plan.count(&cutoffs, None), played.len() as u64);
        prop_assert_eq!(plan.count(&cutoffs, shard), played.iter().filter(|game| plan.in_shard(game, shard)).count() as u64);
        prop_assert_eq!(specs(&plan).into_iter().filter(|game| !cutoffs.is_void(&plan, game)).collect::<Vec<_>>(), played);
        prop_assert_eq!([0, 1, 2, 3].map(|n| cutoffs.is_disqualified(PlayerId(n))), counts.map(|faults| faults > max_faults));
    }
}
