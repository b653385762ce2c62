//! Pure functions over numbers. Nothing here knows of games, players or files, and nothing returns an infinity or NaN.

mod batches;
mod cholesky;
mod distinct;
mod estimate;
mod evidence;
mod histogram;
mod mean;
mod pentanomial;
mod ratings;
mod ridge;
mod search;
mod sequential;
#[cfg(test)]
mod tests;

pub(crate) use batches::Batches;
pub(crate) use distinct::Distinct;
pub(crate) use estimate::{Estimate, clock_error};
pub(crate) use evidence::Evidence;
pub(crate) use histogram::Histogram;
pub(crate) use mean::Moments;
pub(crate) use pentanomial::Pentanomial;
pub(crate) use ratings::ratings;
pub(crate) use ridge::Ridge;
pub(crate) use search::Search;
pub(crate) use sequential::{FEWEST_SAMPLES, wald_bounds};
