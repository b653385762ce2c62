//! The worker's main loop: a request in, its calls made and timed, a reply out.

use std::io;

use super::stopwatch::{Clocks, Stopwatch};
use super::{Callee, Link};
use crate::agents::worker::setup::{Loaded, StrategySetup};
use crate::agents::worker::wire::{Call, Entry, Outbox};
use crate::os::linux::{last_words, startup};

/// A reply goes out after this long, even if calls are left; the host sends those again. So a worker that stays silent
/// is stuck in one call, however many it was given.
pub(in crate::agents::worker) const MAX_BATCH_NS: u64 = 20_000_000;

/// Tells the host that the player is ready, and serves until the host hangs up.
pub(super) fn run(
    link: &mut Link,
    terms: &StrategySetup,
    callee: &mut dyn Callee,
    clocks: impl Clocks,
) -> io::Result<()> {
    let mut moves = vec![0; terms.longest_turn()];
    let mut stopwatch = Stopwatch::new(clocks, terms.clock.kind);
    let mut reply = Outbox::json(&Loaded::Ok(Vec::new()))?;
    link.send(&mut reply)?;
    while link.receive()? {
        let (mut calls, mut starved) = (link.inbox.payload(), false);
        reply.clear();
        last_words::forget_failures();
        stopwatch.start();
        while !calls.is_empty() && stopwatch.elapsed() < MAX_BATCH_NS {
            let (slot, call) = Call::decode(Entry::take(&mut calls)?)?;
            let result = callee.call(slot, call, &mut moves);
            let value = stopwatch.lap();
            starved |= result < 0 && last_words::allocation_failed();
            let written = if matches!(call, Call::Play { .. }) { moves.get(..result as usize) } else { None };
            reply.push(Entry { head: result as u32, value, words: written.unwrap_or_default() });
        }
        reply.push(Entry { head: starved.into(), value: stopwatch.other_threads(), words: &[] });
        link.inbox.advance();
        startup::flush_output();
        link.send(&mut reply)?;
    }
    Ok(())
}
