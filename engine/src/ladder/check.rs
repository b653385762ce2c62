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
/// A slow player's check ends after this long, once it has played a game in each seat.
const PATIENCE: Duration = Duration::from_secs(1);

/// Plays the check. `practice` is the header of the ladder's practice. The inner error is the first forfeit.
pub(super) fn play(shared: &Shared, practice: &Header, target: &Loaded) -> Result<Result<String, String>> {
    let seated: Vec<_> = [target].into_iter().chain(&shared.sparring).collect();
    let mut config = practice.config.clone();
    config.players = seated.iter().map(|loaded| loaded.config.clone()).collect();
    config.schedule.format = ScheduleFormat::RoundRobin;
    config.anchor = None;
    config.limits.max_faults = Some(0);
    let rounds = GAMES.div_ceil(practice.plan.games_per_round());
    let header = Header { plan: Plan::new(&config, rounds)?, config, manifest: practice.manifest.clone() };
    let context = RunContext {
        header: &header,
        seed: header.config.seed.unwrap_or(Seed(0)),
        dealer: &*shared.practice_dealer,
        players: seated.iter().map(|loaded| &loaded.player as _).collect(),
    };

    let deadline = Instant::now() + Duration::from_nanos(target.build.load_ns) + PATIENCE;
    let cancel = shared.stop.child();
    let stripes = vec![Stripe { pairing: 0, indexes: 0..header.plan.games_per_pairing() }];
    let mut games = Vec::new();
    let played = referee::play_stripes(&context, &header.no_cutoffs(), stripes, 1, &cancel, |finished| {
        games.extend(finished.games);
        if games.len() >= seated.len() && Instant::now() > deadline {
            cancel.cancel();
        }
        Ok(ControlFlow::Continue(()))
    });
    shared.stop.check()?;
    match played {
        Ok(()) | Err(Error::Interrupted) => Ok(verdict(&header, &games)),
        Err(error) => Err(error),
    }
}

fn verdict(header: &Header, games: &[Record]) -> Result<String, String> {
    let forfeits = games.iter().filter_map(|game| Some((game.spec, game.fault_of(game.spec.seat(0))?)));
    if let Some((spec, fault)) = forfeits.min_by_key(|(spec, _)| spec.id) {
        let size = header.config.rules.sizes()[spec.size].label();
        return Err(format!("a practice game on {size} is forfeited ({}) {}", fault.kind.name(), fault.detail));
    }
    let times = || games.iter().map(|game| game.times[game.spec.seat(0).index()]);
    let mean = time(times().sum::<Duration>() / games.len().max(1) as u32);
    let longest = time(times().max().unwrap_or_default());
    let limit = time(header.config.clock.limit);
    Ok(format!(
        "{}, {mean} each; at most {longest} of the {limit} allowed",
        counted(games.len() as u64, "practice game")
    ))
}
