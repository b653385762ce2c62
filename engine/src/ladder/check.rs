//! The games that a version must get through before it joins: a few under the ladder's own rules, on practice deals.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::shared::{Loaded, Shared};
use crate::config::ScheduleFormat;
use crate::error::{Error, Result};
use crate::games::chance::Seed;
use crate::plan::Plan;
use crate::referee::{self, RunContext, Stripe};
use crate::results::{Header, Record};
use crate::words::{counted, time};

/// The check has about so many games, in whole rounds.
const GAMES: u64 = 16;
/// The games that have not ended after this long are left out.
const GAMES_TIME: Duration = Duration::from_secs(1);
/// One game in each seat must end. Each may take so many times the clock's limit, since the machine may be busy.
const LIMITS_PER_GAME: u32 = 3;
/// The games that must end have this much more time between them.
const GRACE: Duration = Duration::from_secs(20);

/// What the check has found of a player that has passed.
pub(super) struct Passed {
    pub finding: String,
    /// How long a game took by the wall clock.
    pub game_time: Duration,
}

/// Plays the check, and breaks it off once the version `is_withdrawn`. `practice` is the header of the ladder's practice.
/// The inner error is why the player has failed.
pub(super) fn play(
    shared: &Shared,
    practice: &Header,
    target: &Loaded,
    is_withdrawn: &dyn Fn() -> Result<bool>,
) -> Result<Result<Passed, String>> {
    let seated: Vec<_> = [target].into_iter().chain(&shared.sparring).collect();
    let header = header_for(practice, &seated)?;
    let context = RunContext {
        header: &header,
        seed: header.config.seed.unwrap_or(Seed(0)),
        dealer: &*shared.practice_dealer,
        players: seated.iter().map(|loaded| &loaded.player as _).collect(),
    };
    let load_time = Duration::from_nanos(target.build.load_ns);
    let play_first = |count: u64, time_allowed: Duration| {
        let started = Instant::now();
        let cancel = shared.stop.child();
        let stripes = vec![Stripe { pairing: 0, indexes: 0..count }];
        let mut games = Vec::new();
        let played = referee::play_stripes(&context, &header.no_cutoffs(), stripes, 1, &cancel, |finished| {
            games.extend(finished.games);
            if started.elapsed() > load_time + time_allowed || is_withdrawn()? {
                cancel.cancel();
            }
            Ok(ControlFlow::Continue(()))
        });
        shared.stop.check()?;
        match played {
            Ok(()) | Err(Error::Interrupted) => Ok((games, started.elapsed().saturating_sub(load_time))),
            Err(error) => Err(error),
        }
    };

    let seats = seated.len();
    let is_enough = |games: &[Record]| games.len() >= seats || first_forfeit(&header, games).is_some();
    let longest_wait = GRACE + header.config.clock.limit * LIMITS_PER_GAME * seats as u32;
    let (mut games, mut taken) = play_first(header.plan.games_per_pairing(), GAMES_TIME)?;
    if !is_enough(&games) {
        (games, taken) = play_first(seats as u64, longest_wait)?;
    }
    if !is_enough(&games) {
        let cause = format!("it did not finish {} in {}", counted(seats as u64, "practice game"), time(longest_wait));
        return Ok(Err(cause + "; a player must not sleep or wait"));
    }
    if let Some(reason) = first_forfeit(&header, &games) {
        return Ok(Err(reason));
    }
    Ok(Ok(Passed { finding: times_of(&header, &games), game_time: taken / games.len() as u32 }))
}

fn header_for(practice: &Header, seated: &[&Loaded]) -> Result<Header> {
    let mut config = practice.config.clone();
    config.players = seated.iter().map(|loaded| loaded.config.clone()).collect();
    config.schedule.format = ScheduleFormat::RoundRobin;
    config.anchor = None;
    config.limits.max_faults = Some(0);
    let rounds = GAMES.div_ceil(practice.plan.games_per_round());
    Ok(Header { plan: Plan::new(&config, rounds)?, config, manifest: practice.manifest.clone() })
}

/// Describes the first game that the target has forfeited, if there is one.
fn first_forfeit(header: &Header, games: &[Record]) -> Option<String> {
    let forfeits = games.iter().filter_map(|game| Some((game.spec, game.fault_of(game.spec.seat(0))?)));
    let (spec, fault) = forfeits.min_by_key(|(spec, _)| spec.id)?;
    let size = header.config.rules.sizes()[spec.size].label();
    Some(format!("a practice game on {size} is forfeited ({}) {}", fault.kind.name(), fault.detail))
}

fn times_of(header: &Header, games: &[Record]) -> String {
    let times = || games.iter().map(|game| game.times[game.spec.seat(0).index()]);
    let played = counted(games.len() as u64, "practice game");
    let mean = time(times().sum::<Duration>() / games.len() as u32);
    let longest = time(times().max().unwrap_or_default());
    format!("{played}, {mean} each; at most {longest} of the {} allowed", time(header.config.clock.limit))
}
