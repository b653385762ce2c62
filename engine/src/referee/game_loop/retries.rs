//! What the loop does when an agent dies. The rules are in [`blame`](crate::referee::blame).

use super::{GameLoop, Mode};
use crate::agents::{Accident, Death, thread_shortage};
use crate::error::{Error, Result};
use crate::referee::blame::{Circumstances, Excuse, OpenCase};
use crate::referee::live_game::LiveGame;
use crate::referee::source::GameSource;

impl<S: GameSource> GameLoop<'_, '_, S> {
    pub(super) fn is_retrying(&self) -> bool {
        !self.retries.is_empty() || self.sides.iter().any(|side| side.open_case.is_some())
    }

    pub(super) fn handle_failed_start(&mut self, side: usize, death: Death) -> Result<()> {
        self.stop_if_out_of_threads(side, &death)?;
        let cause = format!("it could not be started again: {}", death.cause);
        self.games[self.asked[0]].forfeit_for_death(&Death { cause, ..death });
        Ok(())
    }

    /// Forfeits the game in which a side's agent died, or has every open game retried.
    pub(super) fn handle_death(&mut self, side: usize, death: Death, is_alone: bool) -> Result<()> {
        let has_earlier_games = self.sides[side].history.leak_watch.games > 0;
        let circumstances =
            Circumstances { is_alone, has_earlier_games, accidents: self.games[self.asked[0]].accidents };
        let excuse = Excuse::find(&death, &circumstances).filter(|_| self.mode != Mode::Rerun);
        self.sides[side].drop_agent();
        let Some(excuse) = excuse else {
            self.stop_if_out_of_threads(side, &death)?;
            self.games[self.asked[0]].forfeit_for_death(&death);
            // Only in a rerun can the agent have had other games open.
            for game in self.games.iter_mut().filter(|game| game.parts[side].is_open) {
                game.parts[side].is_open = false;
                game.abandon();
            }
            return Ok(());
        };
        for game in &mut self.games {
            game.accidents += u32::from(matches!(excuse, Excuse::Accident(_)));
            game.end_for_retry(side, excuse.proves_innocence());
        }
        // A side has one open case. An earlier one stays, unless it can lead to no forfeit.
        let is_replaceable = |earlier: &OpenCase| earlier.excuse.proves_innocence() && earlier.strayed.is_none();
        let open_case = &mut self.sides[side].open_case;
        if open_case.as_ref().is_none_or(is_replaceable) {
            *open_case = Some(OpenCase::new(death, excuse));
        }
        Ok(())
    }

    /// A lack of threads that does not pass is the machine's failure, and no verdict on a player.
    fn stop_if_out_of_threads(&self, side: usize, death: &Death) -> Result<()> {
        if death.accident != Some(Accident::NoThreads) {
            return Ok(());
        }
        let name = self.source.name(side);
        Err(Error::Failed(format!("{name} keeps failing ({}) while {}", death.cause, thread_shortage())))
    }

    /// Weighs a finished game as evidence in the open cases. Returns it, unless a case must hold it until it closes.
    pub(super) fn judge_retry(&mut self, mut game: LiveGame) -> Option<LiveGame> {
        let size = &self.config.rules.sizes()[game.spec.size];
        let mut holder = None;
        for (index, side) in self.sides.iter_mut().enumerate() {
            let strayed_after = game.parts[index].strayed_after;
            if strayed_after.is_some() {
                // With one game open, each further death puts only that game at stake.
                side.hold_to_one_game();
            }
            let Some(case) = &mut side.open_case else { continue };
            // By wasting turns, a player could keep its bad games open until one death had them all retried.
            if strayed_after.is_some_and(|turns| turns as usize > size.most_turns) {
                game.forfeit_for_straying(index, &case.death);
            }
            case.is_explained |= game.fault().is_some_and(|fault| fault.seat == game.spec.seat(index));
            let is_first_stray = strayed_after.is_some() && game.fault().is_none() && case.strayed.is_none();
            if is_first_stray {
                holder = Some(case);
            }
        }
        let Some(case) = holder else { return Some(game) };
        case.strayed = Some(game);
        None
    }

    /// The next game to retry. After the last, the open cases are closed.
    pub(super) fn next_retry(&mut self) -> Option<LiveGame> {
        while let Some(game) = self.retries.pop_front() {
            if !self.source.is_void(&game.spec) {
                return Some(game);
            }
            // This void game may be the one that caused the death, so no other is forfeited for it.
            for case in self.sides.iter_mut().filter_map(|side| side.open_case.as_mut()) {
                case.is_explained = true;
            }
        }
        (0..self.sides.len()).for_each(|side| self.close_case(side));
        None
    }

    fn close_case(&mut self, side: usize) {
        let Some(mut case) = self.sides[side].open_case.take() else { return };
        if let Some(mut game) = case.strayed.take() {
            if !case.is_explained {
                game.forfeit_for_straying(side, &case.death);
            }
            self.source.take_back(game);
        } else if !case.is_explained {
            if case.excuse == Excuse::Width {
                self.sides[side].hold_to_one_game();
            }
            let (kind, text) = case.notice();
            self.source.notice(side, kind, text);
        }
    }
}
