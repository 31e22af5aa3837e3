//! What a matcher finds, and in which mode: how much it forgives, and how far it looks.

use hashbrown::HashMap;

use crate::spec::format::NodeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    No,
    /// It matches up to this offset.
    To(u64),
    /// It matches as far as this [`Mode`] looks.
    SoFar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mode {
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

/// With fewer results than this, none is forgotten.
const FEW_RESULTS: usize = 4096;

/// What recursive calls have come to.
#[derive(Default)]
pub(super) struct Memo {
    /// By target, offset and mode, and whether in a lookahead. With each is how far it got.
    pub results: HashMap<(NodeId, u64, Mode, bool), (Fit, u64)>,
    /// How many there were when old ones were last forgotten.
    kept: usize,
}

impl Memo {
    pub(super) fn forget_before(&mut self, cursor: u64) {
        if self.results.len() > 2 * self.kept + FEW_RESULTS {
            self.results.retain(|&(_, at, ..), _| at >= cursor);
            self.kept = self.results.len();
        }
    }
}
