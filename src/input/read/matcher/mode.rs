//! How much a matcher forgives, and how far it looks.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mode {
    pub(super) slips: Slips,
    pub(super) counted_lists: CountedLists,
    pub(super) extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slips {
    Refused,
    Forgiven,
}

/// What to do at a list whose length depends on a value, since a matcher reads none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum CountedLists {
    /// Judge its first byte, and look no further.
    Stop,
    /// Take as many items as there are.
    Greedy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    /// To the end of the pattern.
    Whole,
    /// To the end of the line, or less far on a long one.
    Line,
}

impl Mode {
    /// Decides what a valid input means.
    pub(crate) const STRICT: Self = Self {
        slips: Slips::Refused,
        counted_lists: CountedLists::Stop,
        extent: Extent::Whole,
    };

    /// Decides what an input with slips means.
    pub(crate) const LOOSE: Self = Self {
        slips: Slips::Forgiven,
        ..Self::STRICT
    };

    /// Guesses what a faulty input was meant to be.
    pub(crate) const GUESS: Self = Self {
        counted_lists: CountedLists::Greedy,
        ..Self::LOOSE
    };

    pub(crate) const fn within_line(self) -> Self {
        Self {
            extent: Extent::Line,
            ..self
        }
    }
}
