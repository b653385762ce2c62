//! How the loop keeps its agents fit for more games: how many they have open, and when they are replaced.

use super::{GameLoop, Mode};
use crate::agents::Agent;
use crate::referee::live_game::LiveGame;
use crate::referee::source::GameSource;
use crate::referee::width;
use crate::results::NoticeKind;
use crate::words::bytes;

impl<S: GameSource> GameLoop<'_, '_, S> {
    /// Tells the source of whatever has changed how a side is charged.
    pub(super) fn note_charging(&mut self, index: usize, agent: &dyn Agent) {
        let side = &mut self.sides[index];
        let is_new_to_threads = agent.uses_threads() && !side.history.is_known_for_threads;
        side.history.is_known_for_threads |= is_new_to_threads;
        if is_new_to_threads && side.interleaves() {
            side.hold_to_one_game();
            let text = "uses threads, and so played one game at a time, in order that their time go to the right game";
            self.source.notice(index, NoticeKind::UsesThreads, text.into());
        }
        if agent.has_unreported_time() && !side.history.is_known_for_unreported_time {
            side.history.is_known_for_unreported_time = true;
            let text = "used time that its worker did not report, and was charged for it by the kernel's figures";
            self.source.notice(index, NoticeKind::UnreportedTime, text.into());
        }
    }

    /// Adjusts each side to the time and the memory that a finished game took.
    pub(super) fn learn_from(&mut self, game: &LiveGame) {
        if self.mode == Mode::Rerun {
            return;
        }
        for (side, part) in self.sides.iter_mut().zip(game.parts) {
            let Some(agent) = &side.agent else { continue };
            let is_crowded = || agent.memory().is_some_and(width::is_crowded);
            // A game's calls are its turns, its `begin` and its `end`.
            let calls = part.turns + 2;
            side.history.width.finished(self.config.game.kind, part.charged_ns, calls, is_crowded);
            side.history.leak_watch.games += 1;
        }
    }

    /// Looks at a side's memory if it is time to, and retires an agent that will soon run out.
    pub(super) fn sample_memory(&mut self, index: usize) {
        if !self.sides[index].history.leak_watch.is_sample_due() {
            return;
        }
        let width = self.games_wanted();
        let side = &mut self.sides[index];
        let Some(memory) = side.memory() else { return };
        self.source.memory_sampled(index, memory);
        if let Some(leak) = side.history.leak_watch.sample(memory, width) {
            side.history.is_retiring = true;
            let text = format!(
                "leaks about {} a game, so its worker was replaced whenever it neared `memory_mb`; it should free in \
                 `end` all that a game allocates",
                bytes(leak)
            );
            self.source.notice(index, NoticeKind::Leaks, text);
        }
    }

    /// Call this only while no game is open.
    pub(super) fn replace_retiring_agents(&mut self) {
        self.sides.iter_mut().filter(|side| side.history.is_retiring).for_each(|side| side.drop_agent());
    }
}
