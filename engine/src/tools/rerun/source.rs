//! Supplies stored games to the referee's loop, and ends each at the first turn that leaves its script.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use super::outcome::{Rerun, RerunFailure, RerunGame};
use super::script::{SUBJECT, Script, Transcript};
use crate::config::Config;
use crate::error::Result;
use crate::referee::{GameSource, LiveGame};

/// How several games are fed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Order {
    /// One at a time, as they were played
    Forward,
    /// One at a time, the last first
    Backward,
    /// Open together, a turn of each at a time
    Interleaved,
}

/// Each live game is labelled with its index among the rerun's games.
pub(super) struct ScriptedGames<'a> {
    config: &'a Config,
    scripts: &'a [Script],
    order: Order,
    deadline: Option<Instant>,
    /// The indexes of the scripts that have not begun.
    waiting: VecDeque<usize>,
    open: usize,
    /// The labels of the games in which the rules have refused a turn.
    fouled: HashSet<usize>,
    pub rerun: Rerun,
}

impl<'a> ScriptedGames<'a> {
    pub fn new(config: &'a Config, scripts: &'a [Script], order: Order, deadline: Option<Instant>) -> Self {
        let waiting = match order {
            Order::Backward => (0..scripts.len()).rev().collect(),
            // With only one script, two copies of its game are opened together.
            Order::Interleaved if scripts.len() == 1 => [0, 0].into(),
            _ => (0..scripts.len()).collect(),
        };
        Self { config, scripts, order, deadline, waiting, open: 0, fouled: HashSet::new(), rerun: Rerun::default() }
    }

    /// The opponent's turns in each game, in the order in which the games will begin.
    pub fn opponent_turns(&self) -> Vec<Transcript> {
        self.waiting.iter().map(|&index| self.scripts[index].opponent_turns.clone()).collect()
    }

    /// Whether to stop early. However late it is, one turn is played, so that there is something to judge.
    fn must_stop(&self) -> bool {
        let has_played = self.rerun.games.first().is_some_and(|game| !game.turns.is_empty());
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
        self.rerun.failure.is_some() || (has_played && is_late)
    }
}

impl GameSource for ScriptedGames<'_> {
    fn supply(&mut self, _room: usize, new: &mut Vec<LiveGame>) -> Result<()> {
        if self.must_stop() {
            return Ok(());
        }
        // Interleaved games begin while others are under way, as in a tournament.
        let joining = if self.order == Order::Interleaved { self.open.max(1) } else { usize::from(self.open == 0) };
        for script in self.waiting.drain(..joining.min(self.waiting.len())) {
            let mut game = self.scripts[script].start(self.config)?;
            game.label = self.rerun.games.len();
            new.push(game);
            self.rerun.games.push(RerunGame { script, turns: Transcript::new() });
            self.open += 1;
        }
        self.rerun.width = self.rerun.width.max(self.open);
        Ok(())
    }

    fn take_back(&mut self, _game: LiveGame) {
        self.open -= 1;
    }

    fn watch(&mut self, games: &mut [LiveGame]) {
        for game in games {
            let own_fault = game.fault().filter(|fault| fault.seat == game.spec.seat(SUBJECT));
            if let Some(fault) = own_fault.filter(|_| !self.fouled.contains(&game.label)) {
                let failure = RerunFailure { kind: fault.kind, game: Some(game.spec.id), detail: fault.detail.clone() };
                self.rerun.failure.get_or_insert(failure);
            }
            let RerunGame { script, turns } = &self.rerun.games[game.label];
            let has_played_all = turns.len() == self.scripts[*script].turns.len();
            if game.awaits_turn(SUBJECT) && (has_played_all || self.must_stop()) {
                game.abandon();
            }
        }
    }

    fn turn_made(&mut self, game: &mut LiveGame, side: usize, moves: &[u32]) {
        if side != SUBJECT {
            return;
        }
        let RerunGame { script, turns } = &mut self.rerun.games[game.label];
        turns.push(moves.to_vec());
        if game.fault().is_some() {
            self.fouled.insert(game.label);
        }
        let script = &self.scripts[*script];
        if script.differs_from(turns) {
            match script.corrected_position(&*self.config.rules, turns).filter(|_| game.fault().is_none()) {
                Some(position) => game.replace_position(position),
                // The opponent's stored turns no longer fit a game that has left its script.
                None => game.abandon(),
            }
        }
    }
}
