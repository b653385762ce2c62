//! Whole tournaments with arbitrary results, held against brute force.

use std::collections::HashMap;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::games::Seat;
use crate::input::Document;
use crate::plan::Plan;

/// A tournament whose matches are one round each, in which the first fault disqualifies.
struct Contest {
    rules: StageRules,
    plan: Plan,
    cutoffs: Cutoffs,
    played: Vec<Stage>,
}

#[derive(Clone, Copy, Debug)]
enum Result {
    Win(usize),
    Draw,
    Fault(usize),
}

impl Contest {
    fn new(schedule: &str, players: usize) -> Self {
        let players: String = (0..players).map(|number| format!("[[player]]\nname = 'p{number}'\n")).collect();
        let text = format!("game = 'dots'\ndots.sizes = [3]\n[schedule]\n{schedule}\n{players}");
        let plan = Plan::new(&Config::parse(&Document::generated("test", text), "test").unwrap(), 1).unwrap();
        Self { rules: plan.stage_rules().unwrap(), plan, cutoffs: Cutoffs::new(Some(0), false), played: Vec::new() }
    }

    fn swiss(players: usize, stages: usize) -> Self {
        Self::new(&format!("format = 'swiss'\nstages = {stages}"), players)
    }

    fn next_stage(&self) -> Option<Stage> {
        self.rules.pair(&self.played, &self.cutoffs)
    }

    fn play(&mut self, stage: Stage, results: &mut impl Iterator<Item = Result>) {
        let first_pairing = self.plan.pairings().end;
        self.played.push(stage);
        self.plan.set_stages(&self.played);
        for (played, pairing) in self.played.last_mut().unwrap().matches.iter_mut().zip(first_pairing..) {
            let mut points = [2.0; 2];
            match results.next().unwrap() {
                Result::Win(side) => points[side] = 1.0,
                Result::Draw => {}
                Result::Fault(side) => {
                    self.cutoffs.add_faults(&self.plan, [(self.plan.nth(pairing, 0).id, Seat(side as u8))]);
                }
            }
            let (winner, decided_by) = self.rules.decide(played.players, points, &self.cutoffs);
            played.outcome = Some(Outcome { winner, decided_by, games: 2, points, error: None });
        }
    }

    fn play_out(mut self, results: &[Result]) -> Self {
        let mut results = results.iter().copied().cycle();
        while let Some(stage) = self.next_stage() {
            self.play(stage, &mut results);
        }
        self
    }

    fn still_in(&self) -> Vec<PlayerId> {
        self.rules.everyone().filter(|&player| !self.cutoffs.is_disqualified(player)).collect()
    }

    fn meetings(&self) -> HashMap<[PlayerId; 2], usize> {
        self.played.iter().flat_map(|stage| &stage.matches).map(|played| played.players).counts()
    }

    fn byes(&self, player: PlayerId) -> usize {
        self.played.iter().filter(|stage| stage.byes.contains(&player)).count()
    }

    fn ranking(&self) -> Vec<u16> {
        self.rules.rank(&self.played, &self.cutoffs).iter().map(|placing| placing.player.0).collect()
    }
}

fn pairs(stage: &Stage) -> Vec<[u16; 2]> {
    stage.matches.iter().map(|played| played.players.map(|player| player.0)).collect()
}

fn results(faults: u32) -> impl Strategy<Value = Vec<Result>> {
    let result = (0..20 + faults, 0..2usize).prop_map(|(kind, side)| match kind {
        0..16 => Result::Win(side),
        16..20 => Result::Draw,
        _ => Result::Fault(side),
    });
    vec(result, 97)
}

/// The fewest rematches in any way to pair all these players, who are in order.
fn fewest_rematches(players: &[PlayerId], is_rematch: &impl Fn([PlayerId; 2]) -> bool) -> usize {
    let Some((&first, others)) = players.split_first() else { return 0 };
    let with = |&opponent: &PlayerId| {
        let rest: Vec<_> = others.iter().copied().filter(|&other| other != opponent).collect();
        usize::from(is_rematch([first, opponent])) + fewest_rematches(&rest, is_rematch)
    };
    others.iter().map(with).min().unwrap()
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn each_swiss_stage_has_a_fair_bye_and_as_few_rematches_as_brute_force_finds(
        players in 2..=10usize,
        stages in 1..=14usize,
        results in results(2),
    ) {
        let mut contest = Contest::swiss(players, stages);
        let mut results = results.into_iter().cycle();
        while let Some(stage) = contest.next_stage() {
            let still_in = contest.still_in();
            prop_assert_eq!(&stage.players().sorted().collect::<Vec<_>>(), &still_in);
            prop_assert_eq!(stage.byes.len(), still_in.len() % 2);
            let may_rest = still_in.iter().copied().min_set_by_key(|&player| contest.byes(player));
            prop_assert!(stage.byes.iter().all(|player| may_rest.contains(player)));

            let meetings = contest.meetings();
            let is_rematch = |pair| meetings.contains_key(&pair);
            let without = |resting: Option<&PlayerId>| {
                let playing: Vec<_> = still_in.iter().copied().filter(|player| Some(player) != resting).collect();
                fewest_rematches(&playing, &is_rematch)
            };
            let fewest = if stage.byes.is_empty() { without(None) } else { may_rest.iter().map(Some).map(without).min().unwrap() };
            prop_assert_eq!(stage.matches.iter().filter(|played| is_rematch(played.players)).count(), fewest);
            contest.play(stage, &mut results);
        }
        prop_assert!(contest.played.len() == stages || contest.still_in().len() == 1);
        prop_assert_eq!(contest.plan.count(&contest.cutoffs, None), contest.plan.count_paired(&contest.cutoffs, None));
    }

    #[test]
    fn without_a_disqualification_nobody_meets_again_until_all_have_met(
        players in 2..=16usize,
        stages in 1..=20usize,
        results in results(0),
    ) {
        let contest = Contest::swiss(players, stages).play_out(&results);
        let meetings = contest.meetings();
        let everyone = contest.still_in();
        let all_pairs = everyone.iter().flat_map(|&a| everyone.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
        let counts: Vec<_> = all_pairs.map(|pair| meetings.get(&pair).copied().unwrap_or(0)).collect();
        prop_assert!(counts.iter().max().unwrap() - counts.iter().min().unwrap() <= 1, "{meetings:?}");
    }

    #[test]
    fn a_knockout_puts_out_one_player_a_match_and_ranks_by_the_stage_reached(
        players in 2..=70usize,
        results in results(2),
    ) {
        let contest = Contest::new("format = 'knockout'", players).play_out(&results);
        let mut left: Vec<_> = contest.rules.everyone().collect();
        let mut lost_in = HashMap::new();
        for (number, stage) in contest.played.iter().enumerate() {
            prop_assert_eq!(&stage.players().sorted().collect::<Vec<_>>(), &left);
            let byes = if number == 0 { players.next_power_of_two() - players } else { 0 };
            prop_assert!(stage.byes.iter().map(|player| player.index()).sorted().eq(0..byes));
            let winners: Vec<_> = stage.matches.iter().filter_map(Match::winner).chain(stage.byes.clone()).collect();
            lost_in.extend(left.extract_if(.., |player| !winners.contains(player)).map(|player| (player.0, number)));
        }
        let ranking = contest.ranking();
        prop_assert_eq!(left, [PlayerId(ranking[0])]);
        let (ranked, disqualified) = ranking.split_at(contest.still_in().len());
        prop_assert!(ranked[1..].iter().rev().map(|player| lost_in[player]).is_sorted());
        prop_assert!(disqualified.iter().all(|&player| contest.cutoffs.is_disqualified(PlayerId(player))));
    }
}

#[test]
fn in_a_swiss_the_top_half_of_the_level_players_meets_the_bottom_half() {
    let contest = Contest::swiss(16, 2).play_out(&[Result::Win(0)]);
    assert_eq!(pairs(&contest.played[0])[..3], [[0, 8], [1, 9], [2, 10]]);
    assert_eq!(pairs(&contest.played[1]), [[0, 4], [1, 5], [2, 6], [3, 7], [8, 12], [9, 13], [10, 14], [11, 15]]);
}

#[test]
fn the_bye_goes_to_the_lowest_ranked_that_has_had_none() {
    // The first stage has 0 beat 4, 1 beat 5, 2 beat 6 and 3 beat 7.
    let contest = Contest::swiss(9, 2).play_out(&[Result::Win(0)]);
    assert_eq!([&contest.played[0].byes[..], &contest.played[1].byes].concat(), [PlayerId(8), PlayerId(7)]);
}

#[test]
fn swiss_ties_go_by_buchholz_and_then_points_and_then_seeding() {
    let won = |winner: u16, loser: u16, points: f64| {
        let mut played = Match::between(PlayerId(winner), PlayerId(loser));
        let points = if winner < loser { [points, 9.0] } else { [9.0, points] };
        let winner = Some(PlayerId(winner));
        played.outcome = Some(Outcome { winner, decided_by: Decider::Points, games: 2, points, error: None });
        played
    };
    let mut contest = Contest::swiss(8, 2);
    let first = vec![won(7, 3, 1.0), won(6, 2, 8.0), won(5, 1, 1.0), won(4, 0, 1.0)];
    let second = vec![won(7, 6, 1.0), won(5, 4, 1.0), won(3, 2, 2.0), won(1, 0, 1.0)];
    contest.played = [first, second].map(|matches| Stage { matches, byes: Vec::new() }).into();
    // Each player with one win has a Buchholz of 2, so points put 6 last of them. The rest are level in all but seeding.
    assert_eq!(contest.ranking(), [5, 7, 1, 4, 3, 6, 0, 2]);
    // Now 6 has met players with 2 and 1 match points, and has the highest Buchholz of those with one win.
    contest.played[1].matches[2] = won(2, 3, 2.0);
    assert_eq!(contest.ranking(), [5, 7, 6, 1, 4, 2, 3, 0]);
}

#[test]
fn the_best_seeded_meet_last_and_a_drawn_knockout_match_goes_to_the_better() {
    let contest = Contest::new("format = 'knockout'", 6).play_out(&[Result::Draw]);
    let stages: Vec<_> = contest.played.iter().map(pairs).collect();
    assert_eq!(stages, [vec![[3, 4], [2, 5]], vec![[0, 3], [1, 2]], vec![[0, 1]]]);
    // Player 3 lost to the winner, and player 2 only to the runner-up.
    assert_eq!(contest.ranking(), [0, 1, 3, 2, 4, 5]);
}

#[test]
fn a_rematch_has_rounds_of_its_own() {
    let contest = Contest::swiss(2, 3).play_out(&[Result::Draw]);
    let rounds: Vec<_> = contest.plan.pairings().map(|pairing| contest.plan.nth(pairing, 0).round).collect();
    assert_eq!(rounds, [0, 1, 2]);
}

#[test]
fn stored_stages_that_name_a_stranger_are_not_admitted() {
    let contest = Contest::swiss(4, 2).play_out(&[Result::Draw]);
    assert!(contest.rules.admits(&contest.played));
    assert!(!Contest::swiss(3, 2).rules.admits(&contest.played));
    assert!(!Contest::swiss(4, 1).rules.admits(&contest.played));
}
