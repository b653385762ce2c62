//! Published values, and seeded simulations of what the intervals and tests promise.

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::search::normal;
use super::*;

fn chance() -> ChaCha12Rng {
    ChaCha12Rng::seed_from_u64(2001)
}

fn uniform(chance: &mut ChaCha12Rng) -> f64 {
    f64::from(chance.next_u32()) / 2f64.powi(32)
}

/// The share of so many trials that come out true.
fn share(trials: u32, mut trial: impl FnMut(&mut ChaCha12Rng) -> bool) -> f64 {
    let mut chance = chance();
    (0..trials).filter(|_| trial(&mut chance)).count() as f64 / f64::from(trials)
}

fn covers(estimate: Option<Estimate>, truth: f64) -> bool {
    estimate.is_some_and(|Estimate { value, error }| error.is_some_and(|error| (value - truth).abs() <= error))
}

/// A round of two games without draws, between players so many Elo apart.
fn play_round(rounds: &mut Pentanomial, elo: f64, chance: &mut ChaCha12Rng) {
    let wins = (0..2).filter(|_| uniform(chance) < 1.0 / (1.0 + 10f64.powf(-elo / 400.0))).count();
    rounds.0[2 * wins] += 1;
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

#[test]
fn an_estimate_that_rounds_to_zero_has_no_sign() {
    let shown = [-0.04, -0.06].map(|value| Estimate { value, error: Some(2.0) }.plus_minus(1));
    assert_eq!(shown, ["0.0 ± 2.0", "-0.1 ± 2.0"]);
}

#[test]
fn elo_and_its_error_follow_the_convention_of_chess_testers() {
    for (counts, elo, error) in [
        ([34, 54, 63, 64, 75], 55.58, 27.65),
        ([332, 433, 498, 333, 334], -8.64, 10.33),
        ([7895, 8757, 5685, 568, 9999], -21.04, 2.95),
    ] {
        let estimate = Pentanomial(counts).elo().unwrap();
        assert_near(estimate.value, elo, 0.005);
        assert_near(estimate.error.unwrap(), error, 0.005);
    }
    assert_near(Pentanomial([332, 433, 498, 333, 334]).los().unwrap(), 0.0505, 0.00005);
}

#[test]
fn the_likelihood_ratio_for_elo_follows_the_convention_of_chess_testers() {
    assert_near(Pentanomial([223, 9863, 21279, 10037, 246]).log_likelihood_ratio(0.5, 2.5), -3.074, 0.001);
    assert_near(Pentanomial([871, 26175, 55983, 26678, 821]).log_likelihood_ratio(0.0, 2.0), -4.979, 0.001);
    assert_near(wald_bounds(0.05, 0.05)[1], 2.944, 0.001);
}

#[test]
fn sweeps_and_dead_heats_give_no_infinity() {
    let sweep = Pentanomial([0, 0, 0, 0, 3]);
    let level = Pentanomial([0, 0, 9, 0, 0]);
    assert_eq!((sweep.elo(), sweep.los(), sweep.reversed().los()), (None, Some(15.0 / 16.0), Some(1.0 / 16.0)));
    assert_eq!((level.elo(), level.los()), (Some(Estimate { value: 0.0, error: None }), Some(0.5)));
    assert!((0.0..1.0).contains(&sweep.log_likelihood_ratio(0.0, 10.0)));
    assert!((-1.0..0.0).contains(&level.log_likelihood_ratio(0.0, 10.0)));
    let constant: Moments = [0.0; 40].into_iter().collect();
    assert!((-200.0..-3.0).contains(&constant.log_likelihood_ratio(0.0, 0.2)));
    let rated = ratings(2, &[([0, 1], sweep)], None)[0].unwrap();
    assert!((100.0..400.0).contains(&rated.value) && rated.error.unwrap() > 100.0, "{rated:?}");
}

#[test]
fn few_samples_get_students_wider_interval() {
    // The standard error is 1/√2, and tables give t = 2.776 for four degrees of freedom.
    let estimate = [1.0, 2.0, 3.0, 4.0, 5.0].into_iter().collect::<Moments>().estimate().unwrap();
    assert_near(estimate.error.unwrap(), 2.776 * 0.5f64.sqrt(), 0.001);
    assert_eq!(Moments::from_iter([7.0]).estimate(), Some(Estimate { value: 7.0, error: None }));
}

#[test]
fn intervals_over_unlike_sizes_cover_95_percent_and_no_more() {
    for rounds in [4, 40] {
        let coverage = share(2000, |chance| {
            let strata = [(4.0, 1.0), (10.0, 2.0), (40.0, 6.0)]
                .map(|(mean, spread)| (0..rounds).map(|_| mean + spread * normal(chance)).collect());
            covers(Moments::stratified(&strata), 18.0)
        });
        assert_near(coverage, 0.95, 0.015);
    }
}

#[test]
fn intervals_cover_95_percent_when_opponents_share_a_rounds_luck() {
    // Fewer batches than rounds, and a count that they do not divide.
    let field = |chance: &mut ChaCha12Rng| {
        let mut players = [Batches::new(2, 16), Batches::new(2, 16)];
        for (size, round) in (0..2).flat_map(|size| (0..25).map(move |round| (size, round))) {
            let luck = 3.0 * normal(chance);
            for (player, opponent) in (0..2).flat_map(|player| (0..3).map(move |opponent| (player, opponent))) {
                players[player].add(size, round, (10 * size + player + opponent) as f64 + luck + normal(chance));
            }
        }
        players
    };
    assert_near(share(1000, |chance| covers(field(chance)[0].estimate(), 6.0)), 0.95, 0.02);
    let gap = |[a, b]: [Batches; 2]| b.minus(&a);
    assert_near(share(1000, |chance| covers(gap(field(chance)), 1.0)), 0.95, 0.02);
}

#[test]
fn intervals_for_elo_and_for_ratings_cover_95_percent() {
    let meet = |elo, chance: &mut ChaCha12Rng| {
        let mut rounds = Pentanomial::default();
        (0..100).for_each(|_| play_round(&mut rounds, elo, chance));
        rounds
    };
    assert_near(share(1000, |chance| covers(meet(60.0, chance).elo(), 60.0)), 0.95, 0.02);
    // Not all meet, so that Elo against one's own opponents would be far off.
    let truth = [250.0, 100.0, -50.0, -300.0];
    let coverage = share(1000, |chance| {
        let pairings = [[0, 1], [1, 2], [2, 3], [0, 2]].map(|[a, b]| ([a, b], meet(truth[a] - truth[b], chance)));
        covers(ratings(4, &pairings, None)[3], truth[3])
    });
    assert_near(coverage, 0.95, 0.02);
}

#[test]
fn ratings_from_few_rounds_still_cover_95_percent() {
    let round_robin = |players: usize| (0..players).flat_map(|b| (0..b).map(move |a| [a, b])).collect::<Vec<_>>();
    let gauntlet = (1..6).map(|b| [0, b]).collect();
    for (players, pairs) in [(2, round_robin(2)), (4, round_robin(4)), (10, round_robin(10)), (6, gauntlet)] {
        let truth = |player: usize| 150.0 * (player as f64 / (players - 1) as f64 - 0.5);
        for count in [1, 2, 3, 5, 10] {
            let coverage = share(500, |chance| {
                let mut meet = |&[a, b]: &[usize; 2]| {
                    let mut rounds = Pentanomial::default();
                    (0..count).for_each(|_| play_round(&mut rounds, truth(a) - truth(b), chance));
                    ([a, b], rounds)
                };
                let rating = ratings(players, &pairs.iter().map(&mut meet).collect::<Vec<_>>(), None)[1];
                rating.unwrap().error.is_none() || covers(rating, truth(1))
            });
            assert!(coverage > 0.93, "{coverage} for {players} players and {count} rounds");
        }
    }
}

#[test]
fn groups_that_never_met_have_no_ratings_and_nor_has_an_idle_player() {
    let rounds = Pentanomial([1, 2, 3, 2, 1]);
    assert_eq!(ratings(4, &[([0, 1], rounds), ([2, 3], rounds)], None), [None; 4]);
    let values: Vec<_> = ratings(3, &[([0, 2], rounds)], None).iter().map(|rating| rating.map(|it| it.value)).collect();
    assert_eq!(values, [Some(0.0), None, Some(0.0)]);
}

/// Whether a test at 5% either way ends at h1. `next` takes one more sample, and returns the ratio.
fn accepts_h1(mut next: impl FnMut() -> f64) -> bool {
    let [lower, upper] = wald_bounds(0.05, 0.05);
    let mut ratios = std::iter::repeat_with(&mut next).skip(FEWEST_SAMPLES as usize - 1);
    ratios.find(|&ratio| ratio <= lower || ratio >= upper).unwrap() >= upper
}

#[test]
fn the_test_on_points_errs_no_more_than_it_claims() {
    for spread in [1.0, 8.0] {
        let accepted = |lead: f64| {
            share(1500, |chance| {
                let mut leads = Moments::default();
                accepts_h1(|| {
                    leads.add(lead + spread * normal(chance));
                    leads.log_likelihood_ratio(0.0, 1.0)
                })
            })
        };
        let false_leads = accepted(0.0);
        let missed_leads = 1.0 - accepted(1.0);
        assert!(false_leads < 0.06 && missed_leads < 0.06, "{false_leads} and {missed_leads} at {spread}");
    }
}

#[test]
fn a_lead_far_beyond_both_hypotheses_settles_the_test_on_points_at_once() {
    for lead in [-1000.0, -28.0, 28.0, 1000.0] {
        let leads: Moments = [lead - 2.0, lead + 2.0].into_iter().cycle().take(FEWEST_SAMPLES as usize).collect();
        let ratio = leads.log_likelihood_ratio(0.0, 0.2);
        assert!(ratio * lead.signum() > 2.944, "{ratio} for a lead of {lead}");
    }
}

#[test]
fn the_test_on_elo_errs_no_more_than_it_claims() {
    let accepted = |elo: f64| {
        share(400, |chance| {
            let mut rounds = Pentanomial::default();
            accepts_h1(|| {
                play_round(&mut rounds, elo, chance);
                rounds.log_likelihood_ratio(0.0, 80.0)
            })
        })
    };
    let false_leads = accepted(0.0);
    let missed_leads = 1.0 - accepted(80.0);
    assert!(false_leads < 0.07 && missed_leads < 0.07, "{false_leads} and {missed_leads}");
}

#[test]
fn a_confidence_sequence_survives_being_watched_where_a_plain_interval_does_not() {
    let ever_clear = |lead: f64, interval: fn(&Moments) -> Option<Estimate>| {
        share(600, |chance| {
            let mut leads = Moments::default();
            (0..2000).any(|_| {
                leads.add(lead + uniform(chance) - uniform(chance));
                interval(&leads).is_some_and(Estimate::is_clear)
            })
        })
    };
    assert!(ever_clear(0.0, Moments::estimate) > 0.4);
    assert!((0.005..0.05).contains(&ever_clear(0.0, |leads| leads.confidence_sequence(0.05, 0.0))));
    // An eighth of a standard deviation.
    assert!(ever_clear(0.05, |leads| leads.confidence_sequence(0.05, 0.0)) > 0.95);
}

#[test]
fn a_confidence_sequence_holds_from_few_samples_and_shows_a_huge_lead_in_eight() {
    type Noise = fn(&mut ChaCha12Rng) -> f64;
    // Each has a mean of 0: a bell, a coin, a long tail, and a point that is mostly won but paid for.
    let noises: [Noise; 4] = [
        |chance| 5.0 * normal(chance),
        |chance| if uniform(chance) < 0.5 { 5.0 } else { -5.0 },
        |chance| -5.0 * (1.0 - uniform(chance)).ln() - 5.0,
        |chance| if uniform(chance) < 0.8 { 1.0 } else { -4.0 },
    ];
    for (kind, noise) in noises.into_iter().enumerate() {
        let ever_clear = share(2000, |chance| {
            let mut leads = Moments::default();
            (0..100).any(|_| {
                leads.add(noise(chance));
                leads.confidence_sequence(0.05, 1.0).is_some_and(Estimate::is_clear)
            })
        });
        assert!(ever_clear < 0.05, "{ever_clear} for noise {kind}");
    }
    let shown = share(1000, |chance| {
        let leads: Moments = (0..8).map(|_| 20.0 + 5.0 * normal(chance)).collect();
        leads.confidence_sequence(0.05, 1.0).is_some_and(Estimate::is_clear)
    });
    assert!(shown > 0.95, "{shown}");
}

#[test]
fn percentiles_go_by_nearest_rank() {
    let mut histogram = Histogram::default();
    assert_eq!((histogram.median(), histogram.percentile(0)), (None, None));
    [50, 15, 40, 20, 35, 20].into_iter().for_each(|value| histogram.add(value));
    assert_eq!([0, 25, 50, 51, 100].map(|percent| histogram.percentile(percent).unwrap()), [15, 20, 20, 35, 50]);
    assert_eq!(histogram.median(), Some(27.5));
}

#[test]
fn distinct_things_are_counted_exactly_when_few_and_closely_when_many() {
    for (kinds, tolerance) in [(700, 0.0), (20_000, 2000.0)] {
        let mut distinct = Distinct::default();
        (0..60_000).for_each(|number: u32| distinct.add(0, &[&(number % kinds).to_le_bytes()]));
        assert_near(distinct.count() as f64, kinds.into(), tolerance);
    }
}

#[test]
fn the_search_finds_a_noisy_minimum_even_at_an_edge() {
    let optimum = [0.8, 0.0, 0.35, 0.6];
    let found = share(40, |chance| {
        let mut search = Search::new([(0.1, 1e-4), (0.9, 1e-4), (0.9, 1e-4), (0.5, 1e-4)], chance.next_u64());
        for _ in 0..65 {
            let mut loss = |place: &Vec<f64>| {
                place.iter().zip(optimum).map(|(at, best)| (at - best).powi(2)).sum::<f64>() + 0.02 * normal(chance)
            };
            let losses: Vec<_> = search.candidates().iter().map(&mut loss).collect();
            search.learn(&losses);
        }
        search.guess().iter().zip(optimum).all(|(at, best)| (at - best).abs() < 0.07)
    });
    assert!(found >= 0.9, "{found}");
}
