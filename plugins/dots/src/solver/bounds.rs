//! What has been proved of a value.

/// A value is at least `least` and at most `most`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// The lowest that the value can be.
    pub least: i16,
    /// The highest that the value can be.
    pub most: i16,
}

impl Bounds {
    #[inline]
    pub(crate) fn new(least: i32, most: i32) -> Self {
        Self { least: least as i16, most: most as i16 }
    }

    /// The bounds of a position with so many squares, before any search.
    #[inline]
    pub fn of_squares(squares: i32) -> Self {
        Self::new(-squares, squares)
    }

    /// The value, if it is proved.
    pub fn exact(self) -> Option<i32> {
        (self.least == self.most).then_some(self.least.into())
    }

    /// All that follows from both.
    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// Adds a search's answer, which is a lower bound if it reaches the goal, and otherwise an upper one.
    #[inline]
    pub(crate) fn with(self, bound: i32, goal: i32) -> Self {
        if bound >= goal { Self::new(bound, self.most.into()) } else { Self::new(self.least.into(), bound) }
    }

    /// The bound that shows whether the value reaches the goal, if one of the two does.
    #[inline]
    pub(crate) fn answer(self, goal: i32) -> Option<i32> {
        if i32::from(self.least) >= goal {
            Some(self.least.into())
        } else {
            (i32::from(self.most) < goal).then_some(self.most.into())
        }
    }
}
