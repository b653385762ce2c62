//! The fastest hunter: it shoots the cell that the most placements cover, with more weight on the short ships.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod clearance;
mod counts;
mod portable;
mod sea_tables;
mod unnamed;

use std::ffi::CStr;
use std::rc::Rc;

use ringside_sdk::battleship::{Cell, Reveal, Sea};
use ringside_sdk::{Clock, Game, Player, Result, Strategy};

use self::counts::PlacementCounts;
use self::portable::Portable;
use self::sea_tables::SeaTables;
use self::unnamed::Scores;
use crate::belief::Belief;
use crate::vector::Avx2;

ringside_sdk::params! {
    /// The params of [`Density`].
    pub struct Settings {
        /// 1 uses vector instructions if the processor has them; 0 never does. The shots are the same
        vector: u8 = 1, 0..=1;
        /// The weight of the shortest ship until it is hit
        shortest: f64 = 3.9, 0.1..=4.0;
        /// The weight of a ship one cell longer until it is hit; it falls with the square of the length
        longer: f64 = 1.3, 0.1..=4.0;
        /// The weight of a ship of two cells once it is hit; it falls with the length
        wounded: f64 = 0.68, 0.1..=4.0;
        /// How strongly it keeps to a lattice while it searches
        lattice: f64 = 0.03, 0.0..=0.15;
        /// The weight of any ship once it is hit, where hits do not name their ships
        unnamed: f64 = 1.2, 0.1..=4.0;
    }
}

/// What the games of one [`Density`] player share.
#[derive(Debug)]
pub struct DensityPlayer {
    settings: Settings,
    avx2: Option<Avx2>,
    /// The start of a game under the rules last seen.
    start: Option<Density>,
    scores: Scores,
}

impl Player for DensityPlayer {
    type Params = Settings;

    fn open(settings: Settings, _: Option<&[u8]>) -> Result<Self> {
        Ok(Self {
            settings,
            avx2: Avx2::detect().filter(|_| settings.vector != 0),
            start: None,
            scores: Scores::default(),
        })
    }
}

/// Keeps count of the ways in which each ship can still lie over each cell.
#[derive(Clone, Debug)]
pub struct Density {
    sea_tables: Rc<SeaTables>,
    placements: Placements,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a box would cost the quickest rule a cache miss for each shot")]
enum Placements {
    /// Counts are enough where each hit names its ship.
    Counted(PlacementCounts),
    Listed(Belief),
}

impl Strategy for Density {
    type View = Sea;
    type Player = DensityPlayer;
    const NAME: &CStr = c"density";
    const ABOUT: &CStr = c"Shoots the cell that the most placements cover, in microseconds a board";
    const ANY_REVEAL: bool = true;

    fn begin(player: &mut DensityPlayer, sea: &Sea, _: &Game) -> Result<Self> {
        player.start.take_if(|start| start.sea_tables.rules != *sea.rules());
        let start = player.start.get_or_insert_with(|| {
            let sea_tables = SeaTables::new(*sea.rules(), &player.settings);
            let placements = match sea.rules().reveal() {
                Reveal::Ship => Placements::Counted(PlacementCounts::new(&sea_tables)),
                _ => Placements::Listed(Belief::uniform(sea.rules())),
            };
            Self { placements, sea_tables: Rc::new(sea_tables) }
        });
        Ok(start.clone())
    }

    #[inline]
    fn choose(&mut self, player: &mut DensityPlayer, sea: &Sea, _: Clock) -> Cell {
        let counts = match &mut self.placements {
            Placements::Counted(counts) => counts,
            Placements::Listed(belief) => return player.scores.turn(belief, &self.sea_tables, sea),
        };
        match player.avx2 {
            #[cfg(target_arch = "x86_64")]
            Some(avx2) => crate::vector::with_avx2(
                Some(avx2),
                #[inline(always)]
                || counts.turn(avx2, &self.sea_tables, sea.last_shot()),
            ),
            _ => counts.turn(Portable, &self.sea_tables, sea.last_shot()),
        }
    }
}
