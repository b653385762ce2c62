//! A program that speaks the line protocol. It is charged the kernel's figure for each message, and so needs no audit.

use std::time::Duration;

use super::agent::{Agent, MemoryUse};
use super::death::AgentError;
use super::loaded_player::LoadedPlayer;
use super::reply::{Answer, Reply};
use super::request::{Call, Request};
use super::worker::host::RunningCommand;
use crate::os::CancelToken;
use crate::os::process::ProcessId;

pub(super) struct CommandAgent<'a> {
    player: &'a LoadedPlayer,
    cancel: CancelToken,
    command: RunningCommand<'a>,
    open_games: usize,
    has_ended_a_game: bool,
}

impl<'a> CommandAgent<'a> {
    pub fn start(player: &'a LoadedPlayer, cancel: &CancelToken) -> Result<Self, AgentError> {
        let command = RunningCommand::start(player.launch(cancel), &player.setup)?;
        Ok(Self { player, cancel: cancel.clone(), command, open_games: 0, has_ended_a_game: false })
    }

    fn count_games(&mut self, request: &Request, reply: &Reply) {
        for ((_, call), answer) in request.calls().zip(reply.answers()) {
            match call {
                Call::Begin { .. } => self.open_games += usize::from(answer.result >= 0),
                Call::Play { .. } => {}
                Call::End { .. } => {
                    self.open_games = self.open_games.saturating_sub(1);
                    self.has_ended_a_game = true;
                }
            }
        }
    }

    fn is_between_games(&self) -> bool {
        self.open_games == 0 && self.has_ended_a_game
    }

    fn ends_only_game(&self, request: &Request) -> bool {
        self.open_games == 1 && request.calls().all(|(_, call)| matches!(call, Call::End { .. }))
    }
}

impl Agent for CommandAgent<'_> {
    /// A program may exit once its game has ended, with or without an answer to `end`. It is then started again.
    fn answer(&mut self, request: &mut Request, allowed: Duration, reply: &mut Reply) -> Result<(), AgentError> {
        match self.command.exchange(request, allowed, reply) {
            Err(AgentError::Died(death)) if self.command.has_exited_cleanly() && self.ends_only_game(request) => {
                reply.printed = death.printed;
                reply.push(Answer::free(&[]));
            }
            Err(AgentError::Died(_)) if self.command.has_exited_cleanly() && self.is_between_games() => {
                *self = Self::start(self.player, &self.cancel)?;
                self.command.exchange(request, allowed, reply)?;
            }
            answered => answered?,
        }
        self.count_games(request, reply);
        Ok(())
    }

    fn limit(&self) -> Option<Duration> {
        Some(self.player.setup.clock.limit)
    }

    fn pause(&mut self) {
        self.command.process.pause();
    }

    fn memory(&self) -> Option<MemoryUse> {
        self.command.process.memory()
    }

    fn process(&self) -> Option<ProcessId> {
        Some(self.command.process.player_id)
    }

    fn last_output(&mut self) -> String {
        self.command.process.last_output()
    }

    fn forget_output(&mut self) {
        self.command.process.forget_output();
    }
}
