//! The worker's main loop: a request in, its calls made and timed, a reply out.

use std::io;

use super::buffers::Buffers;
use super::link::Link;
use super::stopwatch::{OwnClocks, Readings, Stopwatch};
use super::{OpenStrategy, written};
use crate::agents::request::is_one_turn;
use crate::agents::wire::{Entry, Outbox};
use crate::agents::worker::messages::Loaded;
use crate::agents::{Call, StrategySetup};
use crate::config::ClockKind;
use crate::os::{crash_report, worker_process};

/// A reply goes out after this long, even if calls are left; the host sends those again. So a worker that stays silent
/// is stuck in one call, however many it was given.
pub(in crate::agents::worker) const MAX_BATCH_NS: u64 = 20_000_000;

/// Tells the host that the player is ready, and serves until the host hangs up. Any `buffers` are flushed before
/// each reply.
pub(super) fn run(
    link: &mut Link,
    setup: &StrategySetup,
    strategy: &mut dyn OpenStrategy,
    buffers: Option<&Buffers>,
    clock: ClockKind,
) -> io::Result<()> {
    let mut moves = vec![0; setup.longest_turn()];
    let flush = || buffers.map_or_else(worker_process::flush_output, Buffers::flush);
    flush();
    let mut stopwatch = Stopwatch::new(OwnClocks, clock);
    let mut reply = Outbox::json(&Loaded::Ok(Vec::new()))?;
    link.send(&mut reply)?;
    while link.receive()? {
        let mut calls = link.inbox.payload();
        let mut lacked_memory = false;
        reply.clear();
        crash_report::forget_failed_allocation();
        stopwatch.start(is_one_turn(calls));
        while !calls.is_empty() && stopwatch.elapsed() < MAX_BATCH_NS {
            let (slot, call) = Call::decode(Entry::take(&mut calls)?)?;
            let result = strategy.call(slot, call, &mut moves);
            let value = stopwatch.lap();
            lacked_memory |= result < 0 && crash_report::allocation_failed();
            reply.push(Entry { head: result as u32, value, words: written(call, result, &moves) });
        }
        let head = lacked_memory.into();
        let wall = stopwatch.wall();
        match stopwatch.finish() {
            Some(Readings { process, other_threads }) => {
                reply.push(Entry { head, value: other_threads, words: bytemuck::cast_slice(&[wall, process]) });
            }
            None => reply.push(Entry { head, value: 0, words: bytemuck::cast_slice(&[wall]) }),
        }
        link.inbox.advance();
        flush();
        link.send(&mut reply)?;
    }
    Ok(())
}
