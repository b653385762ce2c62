//! Evidence that some wagers are not fair, which is the wealth that betting on them has made.

/// Each gambler stakes one of these shares of its wealth each time. A slight edge needs a small stake.
const STAKES: [f64; 5] = [1.0 / 2.0, 1.0 / 8.0, 1.0 / 32.0, 1.0 / 128.0, 1.0 / 512.0];
/// Wealth is capped, so that it stays finite.
const MOST_WEALTH: f64 = 1e100;

/// The wealth of some gamblers, one for each of `N` wagers at each stake. Over time, each is given 1 to bet with.
///
/// At fair odds their mean wealth is a supermartingale, so by Ville's inequality the chance that it *ever* reaches `x` is
/// at most `1 / x`. That needs no normal approximation, and holds however often it is looked at.
#[derive(Clone, Debug)]
pub(crate) struct Evidence<const N: usize> {
    wealth: [[f64; STAKES.len()]; N],
    count: f64,
    peak: f64,
}

impl<const N: usize> Default for Evidence<N> {
    fn default() -> Self {
        Self { wealth: [[0.0; STAKES.len()]; N], count: 0.0, peak: 1.0 }
    }
}

impl<const N: usize> Evidence<N> {
    /// Takes what a stake of 1 returned in each wager.
    pub fn add(&mut self, returns: [f32; N]) {
        self.count += 1.0;
        // These instalments add up to 1. They let a gambler recover from any run of losses, so a late edge is found too.
        let instalment = 1.0 / (self.count * (self.count + 1.0));
        let mut total = 0.0;
        for (gamblers, returned) in self.wealth.iter_mut().zip(returns) {
            for (wealth, stake) in gamblers.iter_mut().zip(STAKES) {
                let growth = 1.0 + stake * (f64::from(returned) - 1.0);
                *wealth = ((*wealth + instalment) * growth).min(MOST_WEALTH);
                total += *wealth;
            }
        }
        self.peak = self.peak.max(total / (N * STAKES.len()) as f64);
    }

    /// Fair wagers would do as well as these have at most once in so many runs, however long.
    pub fn odds(&self) -> f64 {
        self.peak
    }
}
