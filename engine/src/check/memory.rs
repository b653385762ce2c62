//! Whether a worker's memory grows from game to game.
//!
//! One worker plays the same few games over and over, so that an honest cache is full after the first stretch. Only a
//! leak grows in each of the stretches that follow.

use std::time::Instant;

use super::replays::Baseline;
use super::{Mark, Verdict};
use crate::error::Result;
use crate::rehearsal::{InWorker, Mishap, Order, Rehearsal};
use crate::words::{counted, thousands};

const STRETCHES: u64 = 3;
/// The allocator asks the kernel for some 130 kB at a time, so stretches this long show a leak of 1 kB a game.
const STRETCH_GAMES: usize = 160;

/// `flaw` is the mark for steady growth.
pub(super) fn verdict(baseline: &Baseline, flaw: Mark) -> Result<Verdict> {
    let entrant = &baseline.played.entrant;
    let mut worker = match InWorker::start(entrant) {
        Ok(worker) => worker,
        Err(trouble) => return Ok(Mark::Fail.because(Mishap::on_loading(&trouble.into_death()?).to_string())),
    };
    let mut stretch: Vec<_> = baseline.scripts.iter().cycle().take(STRETCH_GAMES).cloned().collect();
    // A slow strategy gets only the start of one game, for as long as the first stretch had.
    let mut span = Some(baseline.span / 2);
    let (mut sizes, mut games) = (Vec::new(), 0);
    for _ in 0..=STRETCHES {
        let rehearsal = Rehearsal::of(&mut worker, &stretch, Order::Forward, span.map(|span| Instant::now() + span))?;
        games += rehearsal.takes.len() as u64;
        if let Some(mishap) = rehearsal.mishap {
            let played = counted(games - 1, "game");
            return Ok(Mark::Fail.because(format!("after {played} in one worker, it fails in {mishap}")));
        }
        sizes.push(worker.footprint().writable);
        if sizes.len() == 1 {
            let whole = rehearsal.takes.len() - usize::from(rehearsal.takes.len() < stretch.len());
            stretch.truncate(whole.max(1));
            span = span.filter(|_| whole == 0);
        }
    }
    let (size, games) = (sizes[sizes.len() - 1], counted(games, "game"));
    let least_growth = sizes.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).min().unwrap_or(0);
    if least_growth == 0 {
        return Ok(Mark::Pass.because(format!("{} after {games}, and not growing", bytes(size))));
    }
    let each = ((size - sizes[0]) / (STRETCHES * stretch.len() as u64)).max(1);
    let limit_mb = entrant.quarters.memory_mb;
    Ok(flaw.because(format!(
        "it grows by about {} a game, and would pass the limit of {limit_mb} MB in some {} more\n\
         Free in `end` all that a game allocates.",
        bytes(each),
        thousands((limit_mb << 20).saturating_sub(size) / each),
    )))
}

fn bytes(count: u64) -> String {
    match count {
        0..0x10_0000 => format!("{:.1} kB", count as f64 / 1024.0),
        _ => format!("{:.1} MB", count as f64 / 1024.0 / 1024.0),
    }
}
