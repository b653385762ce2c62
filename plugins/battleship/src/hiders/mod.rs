//! The hiders. Those in this file follow a simple habit, and draw evenly among the layouts that have it.

mod packing;
mod placer;
mod sampler;
mod trained;

use std::ffi::CStr;

use placer::{Habit, Placer};
use ringside_sdk::battleship::{Hider, Layout, Rules};
use ringside_sdk::{Game, Result, Rng};

#[cfg(feature = "training")]
pub(crate) use self::sampler::Sampler;
pub use self::trained::Trained;

/// The hider `uniform`.
pub struct Uniform;
/// The hider `rim`.
pub struct Rim;
/// The hider `apart`.
pub struct Apart;

impl Hider for Uniform {
    type Player = Placer;
    const NAME: &CStr = c"uniform";
    const ABOUT: &CStr = c"Makes every layout as likely as any other";

    fn hide(placer: &mut Placer, rules: &Rules, game: &Game) -> Result<Layout> {
        placer.place(rules, Habit::None, &mut Rng::new(game.seed))
    }
}

impl Hider for Rim {
    type Player = Placer;
    const NAME: &CStr = c"rim";
    const ABOUT: &CStr = c"Gives every ship a cell on the rim";

    fn hide(placer: &mut Placer, rules: &Rules, game: &Game) -> Result<Layout> {
        placer.place(rules, Habit::Rim, &mut Rng::new(game.seed))
    }
}

impl Hider for Apart {
    type Player = Placer;
    const NAME: &CStr = c"apart";
    const ABOUT: &CStr = c"Lets no two ships touch, even at a corner";

    fn hide(placer: &mut Placer, rules: &Rules, game: &Game) -> Result<Layout> {
        placer.place(rules, Habit::Apart, &mut Rng::new(game.seed))
    }
}
