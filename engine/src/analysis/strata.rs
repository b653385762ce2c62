//! The groups of deals whose shares of a run are fixed: its sizes, or its hiders' boards.
//!
//! Since chance has no say in how many deals each group has, the gaps between the groups are no part of an error.

use crate::plan::GameSpec;
use crate::results::Header;

/// Every two players keep sums for each stratum. Past so many in all, hiders share strata, which only widens errors.
const MOST_SUMS: usize = 1 << 22;

pub(super) fn count(header: &Header) -> usize {
    let config = &header.config;
    match &config.hiders {
        Some(hiders) => {
            let most_strata = MOST_SUMS / config.players.len().pow(2);
            hiders.len().min(most_strata).max(1)
        }
        None => config.rules.sizes().len(),
    }
}

pub(super) fn of(header: &Header, spec: &GameSpec) -> usize {
    match header.config.hiders {
        Some(_) => header.plan.hider_of(spec.round).index() % count(header),
        None => spec.size,
    }
}
