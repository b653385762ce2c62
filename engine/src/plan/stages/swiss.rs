//! The Swiss system: players with like results meet, and nobody drops out.

use std::ops::ControlFlow;

use super::matching::{FreshPairs, Participant};
use super::{Match, Merit, Placing, Stage, StageRules};
use crate::plan::{Cutoffs, PlayerId};

/// So many of the best pairings are tried, in search of one that leaves the later stages free of rematches.
const PAIRINGS_TRIED: usize = 32;

/// One player's results in the matches that are decided.
#[derive(Clone, Default)]
struct MatchRecord {
    match_points: f64,
    byes: usize,
    /// Its opponent in each stage. There is none for a bye, or if that opponent is disqualified.
    opponents: Vec<Option<PlayerId>>,
    /// Its points and games against those opponents.
    points: f64,
    games: u64,
}

/// The order is by match points, then fewer byes, then Buchholz, then points per game, and then seeding.
/// Time counts only through its penalty in the points.
pub(super) fn rank(rules: &StageRules, played: &[Stage], cutoffs: &Cutoffs) -> Vec<Placing> {
    let results = results(rules, played, cutoffs);
    let match_points = |player: PlayerId| results[player.index()].match_points;
    let buchholz_of = |player: PlayerId| {
        let opponents = results[player.index()].opponents.iter();
        opponents.fold(0.0, |sum, opponent| sum + match_points(opponent.unwrap_or(player)))
    };
    let buchholz: Vec<f64> = rules.everyone().map(buchholz_of).collect();
    let points_per_game = |player: PlayerId| match &results[player.index()] {
        MatchRecord { games: 0, .. } => f64::INFINITY,
        MatchRecord { points, games, .. } => points / *games as f64,
    };
    let mut players: Vec<_> = rules.everyone().collect();
    players.sort_by(|&one, &other| {
        let by_match_points = match_points(other).total_cmp(&match_points(one));
        let by_byes = results[one.index()].byes.cmp(&results[other.index()].byes);
        let by_buchholz = buchholz[other.index()].total_cmp(&buchholz[one.index()]);
        let by_points = points_per_game(one).total_cmp(&points_per_game(other));
        by_match_points.then(by_byes).then(by_buchholz).then(by_points).then(one.cmp(&other))
    });
    let placing = |player: PlayerId| Placing {
        player,
        has_result: !results[player.index()].opponents.is_empty(),
        merit: Merit::Swiss { match_points: match_points(player), buchholz: buchholz[player.index()] },
    };
    players.into_iter().map(placing).collect()
}

fn results(rules: &StageRules, played: &[Stage], cutoffs: &Cutoffs) -> Vec<MatchRecord> {
    let mut results = vec![MatchRecord::default(); rules.players];
    for stage in played {
        for Match { players, outcome } in &stage.matches {
            let Some(outcome) = outcome else { continue };
            for (side, &player) in players.iter().enumerate() {
                let own = &mut results[player.index()];
                let opponent = Some(players[1 - side]).filter(|&opponent| !cutoffs.is_disqualified(opponent));
                own.match_points += outcome.winner.map_or(0.5, |winner| f64::from(winner == player));
                own.opponents.push(opponent);
                if opponent.is_some() {
                    own.points += outcome.points[side];
                    own.games += outcome.games;
                }
            }
        }
        // A bye that counted at once would put its player ahead of those that are still playing.
        if !stage.is_decided() {
            continue;
        }
        for player in &stage.byes {
            let own = &mut results[player.index()];
            own.match_points += 1.0;
            own.byes += 1;
            own.opponents.push(None);
        }
    }
    results
}

pub(super) fn pair(rules: &StageRules, played: &[Stage], cutoffs: &Cutoffs) -> Stage {
    let mut ranked = rank(rules, played, cutoffs);
    ranked.retain(|placing| !cutoffs.is_disqualified(placing.player));
    let fresh = FreshPairs::new(ranked.iter().map(|placing| placing.player), rules.players, played);
    let mut match_points = vec![0.0; rules.players];
    for placing in &ranked {
        if let Merit::Swiss { match_points: own, .. } = placing.merit {
            match_points[placing.player.index()] = own;
        }
    }
    // The bye is settled first, since a fair bye matters more than a rematch.
    let bye = (ranked.len() % 2 == 1).then_some(Participant::Bye);
    let players = ranked.iter().map(|placing| Participant::Player(placing.player));
    let waiting: Vec<_> = bye.into_iter().chain(players).collect();
    let search = Search { fresh: &fresh, match_points };
    let mut stage = Stage::default();
    for pair in search.best(&waiting, rules.stages - played.len()) {
        match pair {
            [Participant::Player(one), Participant::Player(other)] => stage.matches.push(Match::between(one, other)),
            [Participant::Player(player), Participant::Bye] | [Participant::Bye, Participant::Player(player)] => {
                stage.byes.push(player)
            }
            [Participant::Bye, Participant::Bye] => {}
        }
    }
    stage
}

type Pairs = Vec<[Participant; 2]>;

/// Goes through the pairings that have the fewest rematches, in the order in which the leaders prefer them.
struct Search<'a> {
    fresh: &'a FreshPairs,
    match_points: Vec<f64>,
}

impl Search<'_> {
    /// `waiting` is in order of rank, and `stages_left` counts the one that is being paired.
    fn best(&self, waiting: &[Participant], stages_left: usize) -> Pairs {
        let horizon = self.fresh.stages_at_risk(stages_left);
        let mut first = None;
        let mut tried = 0;
        let mut consider = |pairs: &Pairs| {
            first.get_or_insert_with(|| pairs.clone());
            tried += 1;
            let spares_later_stages = horizon == 0 || self.fresh.without(pairs).schedule(horizon - 1).is_some();
            if spares_later_stages {
                ControlFlow::Break(Some(pairs.clone()))
            } else if tried == PAIRINGS_TRIED {
                ControlFlow::Break(None)
            } else {
                ControlFlow::Continue(())
            }
        };
        let found = self.visit(waiting, self.fresh.most_among(waiting), &mut Vec::new(), &mut consider);
        let accepted = found.break_value().flatten();
        // The previous stage was accepted because of this very schedule, so only a disqualification can have spoilt it.
        let fallback = || self.fresh.schedule(horizon)?.into_iter().next();
        accepted.or_else(fallback).or(first).unwrap_or_default()
    }

    /// Shows `consider` each way to add pairs of all who are `waiting`, `wanted` of which are fresh.
    fn visit(
        &self,
        waiting: &[Participant],
        wanted: usize,
        pairs: &mut Pairs,
        consider: &mut dyn FnMut(&Pairs) -> ControlFlow<Option<Pairs>>,
    ) -> ControlFlow<Option<Pairs>> {
        let Some(&leader) = waiting.first() else { return consider(pairs) };
        for opponent in self.opponents(waiting) {
            let rest: Vec<_> = waiting[1..].iter().copied().filter(|&other| other != opponent).collect();
            let still_wanted = wanted.saturating_sub(self.fresh.has(leader, opponent).into());
            let can_pair_rest = 2 * still_wanted <= rest.len() && self.fresh.most_among(&rest) >= still_wanted;
            if can_pair_rest {
                pairs.push([leader, opponent]);
                self.visit(&rest, still_wanted, pairs, consider)?;
                pairs.pop();
            }
        }
        ControlFlow::Continue(())
    }

    /// Whom the first of `waiting` may meet, the most suitable first.
    fn opponents(&self, waiting: &[Participant]) -> Vec<Participant> {
        let leader = waiting[0];
        let Participant::Player(player) = leader else {
            let from_the_bottom = waiting[1..].iter().rev().copied();
            return from_the_bottom.filter(|&other| self.fresh.has(leader, other)).collect();
        };
        let own = self.match_points[player.index()];
        let is_level =
            |other: &&Participant| matches!(other, Participant::Player(id) if self.match_points[id.index()] == own);
        let level = waiting.iter().take_while(is_level).count();
        // The top half of those with equal match points meets the bottom half.
        let middle = (level / 2).max(1);
        let bottom_half = waiting[middle..level].iter();
        let top_half_upwards = waiting[1..middle].iter().rev();
        let with_fewer_points = &waiting[level..];
        let mut opponents: Vec<_> = bottom_half.chain(top_half_upwards).chain(with_fewer_points).copied().collect();
        opponents.sort_by_key(|&other| self.fresh.meetings(leader, other));
        opponents
    }
}
