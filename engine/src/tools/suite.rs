//! Asks a player for its move in each position of a suite.

use itertools::Itertools;

use super::rerun::{Order, Rerunner, Script};
use crate::agents::LoadedPlayer;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::games::dots::notation::{Suite, SuiteAnswer, SuiteRow};
use crate::os::{CancelToken, parallel};
use crate::setup::roster::{Member, Options};

/// Gives an answer for each row. The config has the suite's sizes, and `member` is its one player.
pub(crate) fn run(
    config: &Config,
    member: &Member,
    suite: &Suite,
    options: Options,
    cancel: &CancelToken,
) -> Result<Vec<SuiteAnswer>> {
    let rows_per_job = suite.rows.len().div_ceil(options.jobs);
    let shares: Vec<_> = suite.rows.chunks(rows_per_job).collect();
    let answers = parallel::map(&shares, options.jobs, |rows| ask(config, &member.player, rows, cancel));
    answers.into_iter().flatten_ok().collect()
}

/// One worker answers all of these rows, unless it has to be replaced after a fault.
fn ask(config: &Config, player: &LoadedPlayer, rows: &[SuiteRow], cancel: &CancelToken) -> Result<Vec<SuiteAnswer>> {
    let mut answers = Vec::new();
    let mut idle = None;
    for row in rows {
        cancel.check()?;
        let mut worker = match idle.take() {
            Some(worker) => worker,
            None => Rerunner::in_worker(config, player)?.map_err(|failure| Error::Failed(failure.to_string()))?,
        };
        let grid = row.position.grid;
        let size = config.rules.sizes().iter().position(|size| (size.rows, size.cols) == (grid.rows(), grid.cols()));
        let script = Script::of_position(size.unwrap_or(0), row.position.lines.clone());
        let rerun = worker.feed(std::slice::from_ref(&script), Order::Forward, None)?;
        answers.push(match script.last_turn(&*config.rules, &rerun) {
            Ok(turn) => SuiteAnswer::Line(turn[0]),
            Err(fault) => SuiteAnswer::Fault(fault),
        });
        idle = rerun.failure.is_none().then_some(worker);
    }
    Ok(answers)
}
