//! How large an input is to be.

/// About how many values the lists with no upper bound hold between them, at most.
pub(super) const OPEN_VALUES: u64 = 200_000;
/// About how many values and characters an input holds at most, whatever its bounds allow.
pub(super) const MAX_VALUES: u64 = 30_000_000;

const LARGEST_SMALL_REACH: u64 = 100;

/// How large a generated input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// Every count at its least.
    Min,
    /// A few items in each list.
    Small,
    /// Every count at its greatest, within a budget, and so is a number that is in no list.
    Max,
}

/// The word for it on the command line, and in the arguments of a spec's `generator`.
impl std::fmt::Display for Size {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Min => "min",
            Self::Small => "small",
            Self::Max => "max",
        })
    }
}

/// Where in its range a size is picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pick {
    Least,
    Random,
    Greatest,
}

/// Where in their ranges the values of one input lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// Each rule's in a way of its own.
    Varied,
    /// Most rules' within so much of zero, so that they meet and tie.
    Within(u32),
    /// Each value is as likely as another.
    Uniform,
    Least,
    Greatest,
    /// At the end that takes the most characters.
    Widest,
    /// Each rule's at one end, near it, or anywhere.
    Corners,
    /// As near to zero as can be.
    Zero,
    Ascending,
    Descending,
    /// Edges make this, and all else is at its greatest.
    Network(Network),
}

/// A graph that is as hard on a search as one can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    /// From the first node to the last.
    Path,
    /// The same, with its last edge first.
    BackwardPath,
    /// A path that forks and joins again and again.
    Diamonds,
}

/// How sizes and values are chosen for one input.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub(super) pick: Pick,
    /// How far above its least a size may be.
    pub(super) reach: u64,
    /// About how many values the input may hold.
    pub(super) values: u64,
    /// Whether an earlier try at this input failed.
    pub(super) is_retry: bool,
    /// Whether a number that is in no list goes to its greatest, as sizes do.
    pub(super) takes_bounds: bool,
    pub(super) spread: Spread,
}

impl Plan {
    /// Random sizes of up to `reach` above their least.
    pub fn within(reach: u64) -> Self {
        let values = reach.saturating_mul(40).clamp(400, MAX_VALUES);
        Self {
            pick: Pick::Random,
            reach,
            values,
            is_retry: false,
            takes_bounds: false,
            spread: Spread::Varied,
        }
    }

    pub fn with_spread(self, spread: Spread) -> Self {
        Self {
            spread,
            takes_bounds: false,
            ..self
        }
    }

    /// The nearest of the three that a program can be asked for.
    pub fn size(self) -> Size {
        match self.pick {
            Pick::Least => Size::Min,
            Pick::Random if self.reach <= LARGEST_SMALL_REACH => Size::Small,
            _ => Size::Max,
        }
    }

    /// The same, with room for about so many values.
    pub fn with_budget(self, values: u64) -> Self {
        Self { values, ..self }
    }
}

impl From<Size> for Plan {
    fn from(size: Size) -> Self {
        match size {
            Size::Min => Self {
                pick: Pick::Least,
                ..Self::within(u64::MAX)
            },
            Size::Small => Self::within(5),
            Size::Max => Self {
                pick: Pick::Greatest,
                takes_bounds: true,
                ..Self::within(u64::MAX)
            },
        }
    }
}

/// About how many steps the loops of asserts may take for one input that is generated.
pub(super) const LOOP_STEPS: u64 = 1_000_000;

/// What held a size below its bound.
#[derive(Clone, Copy)]
pub(super) enum Cap {
    Values,
    LoopSteps,
}

impl Cap {
    pub(super) fn reason(self) -> String {
        match self {
            Self::Values => format!("an input is kept to about {MAX_VALUES} values"),
            Self::LoopSteps => {
                format!("an assert over every pair is kept to about {LOOP_STEPS} of them")
            }
        }
    }
}
