//! Deciding the matches of a Swiss or a knockout from their games, and ranking the players by them.

use super::comparer::Comparer;
use super::{Standing, Tally};
use crate::error::Result;
use crate::plan::Cutoffs;
use crate::plan::stages::{Outcome, Stage};
use crate::results::{Header, Results};

/// The stored stages, with an outcome for each match whose games have all been played.
///
/// An outcome that is stored stands, since the later pairings rest on it. So only the last stage can gain any.
pub(crate) fn decided_stages(results: &Results) -> Result<Vec<Stage>> {
    let Results { header, cutoffs, .. } = results;
    let plan = &header.plan;
    let mut stages = header.manifest.stages.clone();
    let Some(rules) = plan.stage_rules() else { return Ok(stages) };
    let Some(last) = stages.last_mut().filter(|last| !last.is_decided()) else { return Ok(stages) };
    let first_pairing = plan.pairings().end - last.matches.len();
    let mut comparer = Comparer::new(header);
    let mut tallies = vec![[Tally::default(); 2]; last.matches.len()];
    for sample in results.samples_from(plan.nth(first_pairing, 0).id) {
        let sample = sample?;
        comparer.add(header, &sample);
        for game in &sample {
            for (side, tally) in tallies[game.spec.pairing - first_pairing].iter_mut().enumerate() {
                tally.add(header, game, game.spec.seat(side));
            }
        }
    }
    let (comparisons, _) = comparer.finish(header);
    for (index, played) in last.matches.iter_mut().enumerate() {
        let games = tallies[index][0].games;
        let points = tallies[index].map(|tally| tally.points);
        let is_over = games > 0 && games == cutoffs.games_before_end(plan, first_pairing + index);
        if is_over && played.outcome.is_none() {
            let comparison = comparisons.iter().find(|pair| [pair.a, pair.b] == played.players);
            let error = comparison.and_then(|pair| pair.gap().error);
            played.outcome = Some(Outcome { error, ..rules.outcome(played.players, games, points, cutoffs) });
        }
    }
    Ok(stages)
}

/// Puts standings that are in the order of the config into order of rank, as the schedule's format has it.
pub(super) fn rank(header: &Header, stages: &[Stage], cutoffs: &Cutoffs, standings: &mut [Standing]) {
    let Some(rules) = header.plan.stage_rules() else { return standings.sort_by(Standing::rank_against) };
    let mut places = vec![0; standings.len()];
    for (place, placing) in rules.rank(stages, cutoffs).into_iter().enumerate() {
        let player = placing.player.index();
        places[player] = place;
        standings[player].placing = Some(placing);
    }
    standings.sort_by_key(|row| places[row.id.index()]);
}
