//! A param's range, laid along the search's axis from 0 to 1.

use crate::agents::ParamInfo;

/// A range this many times its starting value is searched by ratios, and not by differences.
const WIDE_RATIO: f64 = 100.0;
/// A range is cut off at this many times its starting value, since its declared bounds may be as good as none.
const MAX_RATIO: f64 = 1e6;

/// Converts between the values of one param and positions from 0 to 1, in which the search works.
#[derive(Clone, Debug)]
pub(super) struct ParamAxis {
    /// The param's place among the strategy's params.
    pub index: usize,
    info: ParamInfo,
    /// In a wide range, the size of value from which the axis is logarithmic.
    scale: Option<f64>,
    /// The values at positions 0 and 1, after [`compress`].
    low: f64,
    high: f64,
}

impl ParamAxis {
    pub fn new(index: usize, info: &ParamInfo, start: f64) -> Self {
        let size = if start == 0.0 { 1.0 } else { start.abs() };
        let scale = (info.max - info.min > WIDE_RATIO * size).then_some(size);
        // Each whole number gets a full stretch of the axis, the two at the ends included.
        let padding = if info.integer { 0.5 } else { 0.0 };
        let low = compress(scale, info.min.max(-MAX_RATIO * size) - padding);
        let high = compress(scale, info.max.min(MAX_RATIO * size) + padding);
        Self { index, info: info.clone(), scale, low, high }
    }

    pub fn name(&self) -> &str {
        &self.info.name
    }

    pub fn position(&self, value: f64) -> f64 {
        ((compress(self.scale, value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The allowed value at a position, with no more digits than the search can vouch for.
    pub fn value(&self, position: f64) -> f64 {
        let unrounded = self.unrounded(position);
        if self.info.integer {
            return unrounded.round().min(self.info.max.floor()).max(self.info.min.ceil());
        }
        let resolution = self.unrounded(position + 1e-4) - unrounded;
        let decimals = (-resolution.log10()).ceil().clamp(0.0, 300.0) as usize;
        let rounded: f64 = format!("{unrounded:.decimals$}").parse().unwrap_or(unrounded);
        rounded.min(self.info.max).max(self.info.min)
    }

    /// The least that the search's step may shrink to. For a whole number it still reaches the neighbouring values.
    pub fn shortest_step(&self) -> f64 {
        let from = self.info.min.max(0.0);
        let unit = compress(self.scale, from + 1.0) - compress(self.scale, from);
        let floor = 1e-4;
        if self.info.integer { (0.4 * unit / (self.high - self.low)).max(floor) } else { floor }
    }

    fn unrounded(&self, position: f64) -> f64 {
        let compressed = self.low + position * (self.high - self.low);
        self.scale.map_or(compressed, |scale| compressed.sinh() * scale)
    }
}

/// Leaves a value as it is if there is no scale. Otherwise the result grows like the logarithm of a large value.
fn compress(scale: Option<f64>, value: f64) -> f64 {
    scale.map_or(value, |scale| (value / scale).asinh())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn info(min: f64, max: f64, integer: bool) -> ParamInfo {
        ParamInfo { name: "x".into(), about: String::new(), default: min, min, max, integer }
    }

    #[test]
    fn each_whole_number_has_an_equal_share_of_the_axis() {
        let axis = ParamAxis::new(0, &info(1.0, 4.0, true), 2.0);
        assert_eq!([0.0, 0.24, 0.26, 0.49, 0.51, 0.76, 1.0].map(|at| axis.value(at)), [1., 1., 2., 2., 3., 4., 4.]);
    }

    #[test]
    fn a_wide_range_is_searched_by_ratios() {
        let axis = ParamAxis::new(0, &info(0.0, 1e5, false), 1.0);
        let lower_decade = axis.position(1e3) - axis.position(1e2);
        let upper_decade = axis.position(1e4) - axis.position(1e3);
        assert!((upper_decade / lower_decade - 1.0).abs() < 1e-3);
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn every_position_gives_an_allowed_value(min in -50..50i32, power in 0..309, integer: bool, at in 0.0..=1.0) {
            let info = info(min.into(), f64::from(min) + 10f64.powi(power), integer);
            prop_assert!(info.allows(ParamAxis::new(0, &info, min.into()).value(at)));
        }
    }
}
