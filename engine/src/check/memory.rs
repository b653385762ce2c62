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
use crate::worker::host::Trouble;

const STRETCHES: u64 = 3;
/// The allocator asks the kernel for some 130 kB at a time, so stretches this long show a leak of 1 kB a game.
const STRETCH_GAMES: usize = 160;

pub(super) fn verdict(baseline: &Baseline, repeats: bool) -> Result<Verdict> {
    let entrant = &baseline.played.entrant;
    let mut worker = match InWorker::start(entrant) {
        Ok(worker) => worker,
        Err(trouble) => return Ok(Mark::Fail.because(Mishap::on_loading(&trouble.into_death()?).to_string())),
    };
    let (span, by_rote) = (baseline.span / 2, repeats && baseline.keeps_to_scripts());
    let (mut sizes, mut games, mut stretch) = (Vec::new(), 0, STRETCH_GAMES);
    for _ in 0..=STRETCHES {
        let started = Instant::now();
        for (script, count) in baseline.scripts.iter().cycle().take(stretch).zip(1..) {
            let failure = if by_rote {
                let death = worker.recite(script).err().map(Trouble::into_death).transpose()?;
                death.map(|death| death.detail())
            } else {
                let game = std::slice::from_ref(script);
                let rehearsal = Rehearsal::of(&mut worker, game, Order::Forward, Some(Instant::now() + span))?;
                rehearsal.mishap.map(|mishap| mishap.to_string())
            };
            if let Some(failure) = failure {
                return Ok(
                    Mark::Fail.because(format!("it fails after {} in one worker: {failure}", counted(games, "game")))
                );
            }
            games += 1;
            // The first stretch settles how long they all are.
            if sizes.is_empty() && started.elapsed() > span {
                stretch = count;
                break;
            }
        }
        sizes.push(worker.footprint().writable);
    }
    let (size, games) = (sizes[sizes.len() - 1], counted(games, "game"));
    let least_growth = sizes.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).min().unwrap_or(0);
    if least_growth == 0 {
        return Ok(Mark::Pass.because(format!("{} after {games}, and not growing", bytes(size))));
    }
    let each = ((size - sizes[0]) / (STRETCHES * stretch as u64)).max(1);
    let limit_mb = entrant.quarters.memory_mb;
    // With moves that vary, even the same games can go on filling an honest cache. And a command's language may
    // collect its garbage later than this check can wait.
    let mark = if repeats && entrant.plugin.command().is_none() { Mark::Fail } else { Mark::Warn };
    Ok(mark.because(format!(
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
