//! A figure and its error.

/// A normal variable lies within this many standard deviations of its mean 95% of the time.
pub(super) const Z: f64 = 1.959964;

/// A figure with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    /// The half-width of its interval, at 95% unless stated. `None` if the samples put no bound on it.
    pub error: Option<f64>,
}

impl Estimate {
    /// Widens a gap in points by a share of the players' mean time penalty. Two workers that run the same code are not
    /// charged quite alike, and more games do not cancel that.
    pub fn with_clock_doubt(self, penalty: f64) -> Self {
        Self { error: self.error.map(|error| error + 0.1 * penalty), ..self }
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
