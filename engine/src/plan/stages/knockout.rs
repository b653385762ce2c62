//! A single-elimination bracket.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Match, Merit, Placing, Stage, StageRules};
use crate::plan::PlayerId;

/// One place in the bracket.
#[derive(Clone, Debug)]
pub(crate) enum Fixture {
    Bye(PlayerId),
    Paired(Match),
    /// Its stage has not been paired. These are the winners of the two fixtures that lead to it, where they are known.
    Awaited([Option<PlayerId>; 2]),
}

impl Fixture {
    pub fn winner(&self) -> Option<PlayerId> {
        match self {
            Self::Bye(player) => Some(*player),
            Self::Paired(played) => played.winner(),
            Self::Awaited(_) => None,
        }
    }
}

/// Each stage's fixtures. The winners of fixtures `2n` and `2n + 1` meet in fixture `n` of the next stage.
pub(crate) fn bracket(rules: &StageRules, played: &[Stage]) -> Vec<Vec<Fixture>> {
    let in_field = |seeded: u16| Some(PlayerId(seeded)).filter(|player| player.index() < rules.players);
    let mut places: Vec<_> = first_stage_order(rules.stages).into_iter().map(in_field).collect();
    let mut bracket = Vec::new();
    for number in 0..rules.stages {
        let matches = played.get(number).into_iter().flat_map(|stage| &stage.matches);
        let matches: HashMap<_, _> = matches.map(|played| (played.players, played)).collect();
        let fixture = |&pair: &[Option<PlayerId>; 2]| match pair {
            [Some(player), None] if number == 0 => Fixture::Bye(player),
            [Some(one), Some(other)] => match matches.get(&Match::between(one, other).players) {
                Some(&played) => Fixture::Paired(played.clone()),
                None => Fixture::Awaited(pair),
            },
            _ => Fixture::Awaited(pair),
        };
        let (pairs, _) = places.as_chunks();
        let fixtures: Vec<_> = pairs.iter().map(fixture).collect();
        places = fixtures.iter().map(Fixture::winner).collect();
        bracket.push(fixtures);
    }
    bracket
}

/// The places of a full bracket by seeding, from the top. If the better seeded always wins, then in each stage the best
/// meets the worst, the second the second worst, and so on.
fn first_stage_order(stages: usize) -> Vec<u16> {
    let mut order = vec![0];
    for _ in 0..stages {
        let worst = 2 * order.len() as u16 - 1;
        order = order.into_iter().flat_map(|seeded| [seeded, worst - seeded]).collect();
    }
    order
}

pub(super) fn pair(rules: &StageRules, played: &[Stage]) -> Stage {
    let mut stage = Stage::default();
    for fixture in &bracket(rules, played)[played.len()] {
        match *fixture {
            Fixture::Bye(player) => stage.byes.push(player),
            Fixture::Awaited([Some(one), Some(other)]) => stage.matches.push(Match::between(one, other)),
            _ => {}
        }
    }
    stage
}

/// The unbeaten come first, by seeding. The others go by the stage in which they lost, and then by the rank of the
/// player that beat them.
pub(super) fn rank(rules: &StageRules, played: &[Stage]) -> Vec<Placing> {
    let mut lost_in = vec![None; rules.players];
    let mut beaten_by = vec![None; rules.players];
    for (number, stage) in played.iter().enumerate() {
        for won in stage.matches.iter().filter(|played| played.winner().is_some()) {
            let [winner, loser] = won.sides_by_result().map(|side| won.players[side]);
            lost_in[loser.index()] = Some(number);
            beaten_by[loser.index()] = Some(winner);
        }
    }
    // A chain leads from each player to the one that beat it, and so on to an unbeaten one. Comparing two such chains
    // compares the players' ranks.
    let order = |&player: &PlayerId| {
        let chain = std::iter::successors(Some(player), |player| beaten_by[player.index()]).take(rules.stages + 1);
        let chain: Vec<_> = chain.collect();
        let stages: Vec<_> = chain.iter().map(|player| lost_in[player.index()].map(Reverse)).collect();
        (stages, chain.last().copied())
    };
    let mut players: Vec<_> = rules.everyone().collect();
    players.sort_by_cached_key(order);
    let has_result = lost_in.iter().any(Option::is_some);
    let placing =
        |player: PlayerId| Placing { player, has_result, merit: Merit::Knockout { lost_in: lost_in[player.index()] } };
    players.into_iter().map(placing).collect()
}
