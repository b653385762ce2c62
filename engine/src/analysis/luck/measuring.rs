//! Measures the luck of stored games, on all cores.

use std::sync::Arc;
use std::{iter, thread};

use crate::error::Result;
use crate::games::{GameLuck, LuckModel};
use crate::os::parallel;
use crate::results::Record;

/// About this many bytes of games are measured at a time.
const BATCH_BYTES: usize = 1 << 19;
/// A batch is split into so many jobs for each thread, so that the threads end at about the same time.
const JOBS_PER_THREAD: usize = 16;

/// A sample, and the luck of each of its games. With no model, the second list is empty.
type MeasuredSample = (Vec<Record>, Vec<Option<GameLuck>>);

/// The luck of each game, or `None` for one whose moves are damaged.
pub(crate) fn measure(model: &dyn LuckModel, games: &[Record]) -> Vec<Option<GameLuck>> {
    let luck = |game: &Record| {
        let (deal, moves) = game.play.unpack()?;
        model.measure(&deal, &moves)
    };
    games.iter().map(luck).collect()
}

/// The same samples in the same order, each with its luck.
pub(crate) fn with_luck(
    mut samples: impl Iterator<Item = Result<Vec<Record>>>,
    model: Option<Arc<dyn LuckModel>>,
) -> impl Iterator<Item = Result<MeasuredSample>> {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let mut ready = Vec::new().into_iter();
    iter::from_fn(move || {
        let Some(model) = model.as_deref() else {
            let sample = samples.next()?;
            return Some(sample.map(|sample| (sample, Vec::new())));
        };
        if ready.len() == 0 {
            match next_batch(&mut samples) {
                Ok(batch) => ready = measure_batch(model, batch, threads).into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        ready.next().map(Ok)
    })
}

fn next_batch(samples: &mut impl Iterator<Item = Result<Vec<Record>>>) -> Result<Vec<Vec<Record>>> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    while bytes < BATCH_BYTES
        && let Some(sample) = samples.next().transpose()?
    {
        bytes += sample.iter().map(Record::byte_count).sum::<usize>();
        batch.push(sample);
    }
    Ok(batch)
}

fn measure_batch(model: &dyn LuckModel, batch: Vec<Vec<Record>>, threads: usize) -> Vec<MeasuredSample> {
    let samples_per_job = batch.len() / (threads * JOBS_PER_THREAD) + 1;
    let jobs: Vec<_> = batch.chunks(samples_per_job).collect();
    let work = |samples: &&[Vec<Record>]| samples.iter().map(|sample| measure(model, sample)).collect::<Vec<_>>();
    let lucks = parallel::map(&jobs, threads, work);
    batch.into_iter().zip(lucks.into_iter().flatten()).collect()
}
