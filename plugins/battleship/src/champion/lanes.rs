//! Eight numbers that are worked on together, in a form that the compiler turns into vector instructions.

use std::ops::{Add, AddAssign, Mul, Sub};

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub(super) fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub(super) fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn product(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a * e) * (c * g)) * ((b * f) * (d * h))
    }
}

/// The sum of `term` over the numbers, added up in lanes.
#[inline(always)]
pub(super) fn sum(numbers: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let (chunks, rest) = numbers.as_chunks();
    let mut sums = Lanes::default();
    for &chunk in chunks {
        sums = sums.zip(Lanes(chunk), |sum, number| sum + term(number));
    }
    sums.0.iter().sum::<f32>() + rest.iter().map(|&number| term(number)).sum::<f32>()
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32::add)
    }
}

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32::sub)
    }
}

impl Mul for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, f32::mul)
    }
}

impl Mul<f32> for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Self::splat(factor)
    }
}

/// The highest of some numbers that are not negative. Their bits sort as they do, and integers compare faster.
#[inline(always)]
pub(super) fn highest(numbers: &[f32]) -> f32 {
    f32::from_bits(numbers.iter().fold(0, |highest, number| highest.max(number.to_bits())))
}

/// Gives 1 over the number, or 0 for 0.
#[inline(always)]
pub(super) fn reciprocal(number: f32) -> f32 {
    if number > 0.0 { 1.0 / number } else { 0.0 }
}
