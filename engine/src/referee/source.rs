//! Where a game loop gets its games, and where it leaves them.

use super::live_game::LiveGame;
use crate::agents::MemoryUse;
use crate::error::Result;
use crate::plan::GameSpec;
use crate::results::NoticeKind;

pub(crate) trait GameSource {
    /// Adds up to `room` games to `new`. The loop ends when it has room, no game open and none added.
    fn supply(&mut self, room: usize, new: &mut Vec<LiveGame>) -> Result<()>;

    /// Takes back a game that is over or abandoned.
    fn take_back(&mut self, game: LiveGame);

    /// Is shown games that may just have changed, and may abandon them.
    fn watch(&mut self, _games: &mut [LiveGame]) {}

    /// Is shown each turn that a side makes, once the rules have accepted or refused it.
    #[inline]
    fn turn_made(&mut self, _game: &mut LiveGame, _side: usize, _moves: &[u32]) {}

    /// Whether a game is no longer wanted, and so need not be retried.
    fn is_void(&self, _spec: &GameSpec) -> bool {
        false
    }

    /// What an error calls a side's player.
    fn name(&self, _side: usize) -> String {
        "the player".into()
    }

    /// Hears something about a side's player, in words that follow its name.
    fn notice(&mut self, _side: usize, _kind: NoticeKind, _text: String) {}

    /// Hears now and then how much memory a side's agent has.
    fn memory_sampled(&mut self, _side: usize, _memory: MemoryUse) {}
}
