//! The fastest hunter: it shoots the cell that the most placements cover, with more weight on the short ships.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod chart;
mod portable;
mod star;
mod tally;

use std::ffi::CStr;
use std::rc::Rc;

use ringside_sdk::battleship::{Cell, Sea};
use ringside_sdk::{Clock, Game, Player, Result, Strategy};

use self::chart::Chart;
use self::portable::Portable;
use self::tally::Tally;
use crate::vector::Avx2;

ringside_sdk::params! {
    /// The params of [`Density`].
    pub struct Settings {
        /// 1 uses vector instructions if the processor has them; 0 never does. The shots are the same
        vector: u8 = 1, 0..=1;
        /// The weight of the shortest ship until it is hit
        shortest: f64 = 3.6, 0.1..=4.0;
        /// The weight of a ship one cell longer until it is hit; it falls with the square of the length
        longer: f64 = 1.45, 0.1..=4.0;
        /// The weight of a ship of two cells once it is hit; it falls with the length
        wounded: f64 = 0.9, 0.1..=4.0;
        /// How strongly it keeps to a lattice while it searches
        lattice: f64 = 0.03, 0.0..=0.15;
    }
}

/// What the games of one [`Density`] player share.
#[derive(Debug)]
pub struct Charts {
    settings: Settings,
    avx2: Option<Avx2>,
    /// The start of a game under the rules last seen.
    start: Option<Density>,
}

impl Player for Charts {
    type Params = Settings;

    fn open(settings: Settings, _: Option<&[u8]>) -> Result<Self> {
        Ok(Self { settings, avx2: Avx2::detect().filter(|_| settings.vector != 0), start: None })
    }
}

/// Keeps count of the ways in which each ship can still lie over each cell.
#[derive(Clone, Debug)]
pub struct Density {
    chart: Rc<Chart>,
    tally: Tally,
}

impl Strategy for Density {
    type View = Sea;
    type Player = Charts;
    const NAME: &CStr = c"density";
    const ABOUT: &CStr = c"Shoots the cell that the most placements cover, in microseconds a board";

    fn begin(charts: &mut Charts, sea: &Sea, _: &Game) -> Result<Self> {
        charts.start.take_if(|start| start.chart.rules != *sea.rules());
        let start = charts.start.get_or_insert_with(|| {
            let chart = Chart::new(*sea.rules(), &charts.settings);
            Self { tally: Tally::new(&chart), chart: Rc::new(chart) }
        });
        Ok(start.clone())
    }

    #[inline]
    fn choose(&mut self, charts: &mut Charts, sea: &Sea, _: Clock) -> Cell {
        match charts.avx2 {
            #[cfg(target_arch = "x86_64")]
            Some(avx2) => crate::vector::widened(
                Some(avx2),
                #[inline(always)]
                || self.tally.turn(avx2, &self.chart, sea.last_shot()),
            ),
            _ => self.tally.turn(Portable, &self.chart, sea.last_shot()),
        }
    }
}
