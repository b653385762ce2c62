//! Figures from games: standings, comparisons, errors and sequential tests. Nothing here plays or prints.

mod balance;
mod comparer;
mod comparison;
mod counts;
mod fault_order;
mod hiders;
pub(crate) mod luck;
mod metrics;
mod opposition;
mod precision;
mod prizes;
pub(crate) mod review;
mod running;
pub(crate) mod sequential;
mod stages;
mod standing;
pub(crate) mod stats;
mod strata;
mod summary;
mod tally;

pub(crate) use comparison::{Comparison, Repetition};
pub(crate) use fault_order::{Cause, OrderedFate};
pub(crate) use hiders::{HiderStanding, most_shots_credited};
pub(crate) use metrics::Metrics;
pub(crate) use prizes::Prize;
pub(crate) use running::RunningStandings;
pub(crate) use stages::decided_stages;
pub use standing::Standing;
pub(crate) use standing::{ListedGame, Shortlist};
pub(crate) use summary::{PrizeLead, Summary};
pub(crate) use tally::Tally;

use crate::error::Result;
use crate::results::Results;

impl Results {
    /// Each player's totals, in order of rank.
    pub fn standings(&self) -> Result<Vec<Standing>> {
        Ok(Summary::of(self)?.standings)
    }
}
