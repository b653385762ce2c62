//! The standings while a run goes on, from games in whatever order they end. They have totals, but no errors.

use std::collections::HashMap;

use super::stages;
use super::{Standing, Tally};
use crate::error::Result;
use crate::games::MAX_SEATS;
use crate::plan::Cutoffs;
use crate::plan::stages::Stage;
use crate::results::{Header, Record, Results};

pub(crate) struct RunningStandings {
    /// The totals are kept by pairing and side, so that a disqualified player's games can be taken from its
    /// opponents too.
    tallies: HashMap<usize, [Tally; MAX_SEATS]>,
    /// How many faults each player has.
    faults: Vec<u64>,
    cutoffs: Cutoffs,
}

impl RunningStandings {
    /// Starts from the games that are stored already.
    pub fn of(results: &Results) -> Result<Self> {
        let config = &results.header.config;
        let cutoffs = results.header.no_cutoffs();
        let mut running = Self { tallies: HashMap::new(), faults: vec![0; config.players.len()], cutoffs };
        for record in results.games() {
            running.add(&results.header, &[record?]);
        }
        Ok(running)
    }

    pub fn add(&mut self, header: &Header, games: &[Record]) {
        for games in games.chunk_by(|one, next| one.spec.pairing == next.spec.pairing) {
            let sides = self.tallies.entry(games[0].spec.pairing).or_default();
            for (side, tally) in sides.iter_mut().enumerate().take(header.config.game.kind.seats()) {
                for game in games {
                    tally.add(header, game, game.spec.seat(side));
                }
            }
        }
        for game in games {
            let Some(fault) = &game.fault else { continue };
            if !self.cutoffs.is_void(&header.plan, &game.spec) {
                let player = header.plan.player(&game.spec, fault.seat);
                self.faults[player.index()] += 1;
                self.cutoffs.add_faults(&header.plan, [(game.spec.id, fault.seat)]);
            }
        }
    }

    /// The header's stages, with an outcome for each match that has ended since they were stored.
    pub fn stages(&self, header: &Header) -> Vec<Stage> {
        let mut stages = header.manifest.stages.clone();
        let Some(rules) = header.plan.stage_rules() else { return stages };
        let matches = stages.iter_mut().flat_map(|stage| &mut stage.matches);
        let undecided = matches.enumerate().filter(|(_, played)| played.outcome.is_none());
        for (pairing, played) in undecided {
            let Some(sides) = self.tallies.get(&pairing) else { continue };
            let games = sides[0].games;
            if games >= self.cutoffs.games_before_end(&header.plan, pairing) {
                let points = sides.map(|tally| tally.points);
                played.outcome = Some(rules.outcome(played.players, games, points, &self.cutoffs));
            }
        }
        stages
    }

    /// The standings so far, in order of rank, given what [`RunningStandings::stages`] gives.
    pub fn ranked(&self, header: &Header, stages: &[Stage]) -> Vec<Standing> {
        let blank = |(id, &faults)| Standing { faults, ..Standing::new(header, id, self.cutoffs.is_disqualified(id)) };
        let mut standings: Vec<_> = header.players().zip(&self.faults).map(blank).collect();
        for (&pairing, sides) in &self.tallies {
            let players = header.plan.players(pairing);
            if players.iter().all(|&id| !self.cutoffs.is_disqualified(id)) {
                for (id, tally) in players.iter().zip(sides) {
                    standings[id.index()].total.merge(tally);
                }
            }
        }
        stages::rank(header, stages, &self.cutoffs, &mut standings);
        standings
    }
}
