//! A figure and its error.

/// A normal variable lies within this many standard deviations of its mean 95% of the time.
pub(super) const Z: f64 = 1.959964;

/// The clock's error in a gap between two players, as a share of their mean time penalty.
const CLOCK_ERROR_SHARE: f64 = 0.1;

/// How far the clock alone may move the gap between two players whose mean time penalty is `penalty`.
///
/// Two workers that run the same code are not charged quite alike, and more games do not cancel that.
pub(crate) fn clock_error(penalty: f64) -> f64 {
    CLOCK_ERROR_SHARE * penalty
}

/// A figure with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    /// The half-width of its interval, at 95% unless stated. `None` if the samples put no bound on it.
    pub error: Option<f64>,
}

impl Estimate {
    pub fn widened(self, extra_error: f64) -> Self {
        Self { error: self.error.map(|error| error + extra_error), ..self }
    }

    /// Whether its interval leaves out zero.
    pub fn is_clear(self) -> bool {
        self.error.is_some_and(|error| self.value.abs() > error)
    }

    /// `6.102 ± 0.210`, or `6.102 ± ?` where the error has no bound.
    pub fn plus_minus(self, decimals: usize) -> String {
        let error = self.error.map_or("?".into(), |error| format!("{error:.decimals$}"));
        let value = format!("{:.decimals$}", self.value);
        let unsigned_zero = value.strip_prefix('-').filter(|digits| digits.parse() == Ok(0.0));
        format!("{} ± {error}", unsigned_zero.unwrap_or(&value))
    }

    pub fn negated(self) -> Self {
        Self { value: 0.0 - self.value, ..self }
    }
}
