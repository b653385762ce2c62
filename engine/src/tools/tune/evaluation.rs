//! One stage in which several sets of params play the same deals.

use std::ops::Range;

use itertools::Itertools;

use crate::analysis::luck::Basis;
use crate::analysis::stats::Moments;
use crate::error::Result;
use crate::os::CancelToken;
use crate::plan::PlayerId;
use crate::referee::Observer;
use crate::tools::stage::{Participant, Performance, Stage, Stages};

/// Measures sets of params for one player. It holds all that is the same in every evaluation.
pub(super) struct Evaluator {
    pub stages: Stages,
    pub player: PlayerId,
    /// The players that each candidate meets. A solo game has none.
    pub opponents: Vec<PlayerId>,
}

/// The sets of params to measure together, and the games in which to measure them. See [`Stage`] for the latter.
pub(super) struct Evaluation<'a> {
    /// Each candidate has a value for every param of the strategy.
    pub candidates: &'a [Vec<f64>],
    pub rounds: u64,
    pub deals: Range<u64>,
    pub offset: u64,
    pub number: u64,
}

/// How the candidates of an evaluation did.
pub(super) struct Measurements {
    /// Each candidate's points per game in each round, or `None` if it was disqualified.
    pub points: Vec<Option<Vec<f64>>>,
    pub basis: Basis,
    /// The candidates' mean time penalty in a game.
    pub penalty: f64,
    /// The kind and detail of a fault that a candidate made.
    pub first_fault: Option<String>,
}

impl Evaluator {
    /// How many games a candidate plays in a round on every size.
    pub fn games_per_round(&self) -> u64 {
        self.opponents.len().max(1) as u64 * self.stages.games_per_round()
    }

    pub fn run(
        &mut self,
        evaluation: &Evaluation,
        observer: &mut dyn Observer,
        cancel: &CancelToken,
    ) -> Result<Measurements> {
        // Params that forfeit in one evaluation say nothing against those of the next.
        if let Some(luck) = &mut self.stages.luck {
            luck.forget_forfeits();
        }
        let performances = self.stages.play(&self.stage(evaluation), observer, cancel)?;
        let (candidates, opponents) = performances.split_at(evaluation.candidates.len());
        if let Some(index) = opponents.iter().position(|opponent| opponent.is_disqualified) {
            return Err(self.stages.opponent_disqualified(self.opponents[index]));
        }
        let basis = self.stages.basis(&[self.player]);
        let points = |candidate: &Performance| (!candidate.is_disqualified).then(|| candidate.points(basis).to_vec());
        Ok(Measurements {
            points: candidates.iter().map(points).collect(),
            basis,
            penalty: candidates.iter().map(|candidate| candidate.penalties.mean()).collect::<Moments>().mean(),
            first_fault: candidates.iter().find_map(|candidate| candidate.first_fault.clone()),
        })
    }

    /// The candidates come first, and each meets every opponent.
    fn stage(&self, evaluation: &Evaluation) -> Stage {
        let candidate = |params: &Vec<f64>| Participant { player: self.player, params: Some(params.clone()) };
        let opponents = self.opponents.iter().map(|&player| Participant { player, params: None });
        let participants: Vec<_> = evaluation.candidates.iter().map(candidate).chain(opponents).collect();
        let count = evaluation.candidates.len();
        let meetings = (count..participants.len()).cartesian_product(0..count);
        let pairs = meetings.map(|(opponent, candidate)| [candidate, opponent]).collect();
        let Evaluation { rounds, offset, number, .. } = *evaluation;
        Stage { participants, pairs, rounds, deals: evaluation.deals.clone(), offset, number }
    }
}
