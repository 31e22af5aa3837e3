//! Making valid inputs from a spec alone.
//!
//! The `builder` builds an input that meets each key as it goes, and retries a part where it cannot.
//! Whatever it makes is read back by the validator before anyone sees it.

mod analysis;
mod builder;
mod distribution;
mod graph;
mod invalid;
mod list;
mod narrow;
mod number;
mod rng;
mod text;
mod window;

pub(crate) use analysis::{Analysis, Role, graph_end, node_range};
use builder::Builder;
pub(crate) use builder::{Edit, Guide};
pub(crate) use invalid::Flawed;
pub(crate) use rng::Rng;

use crate::input::read::{self, Match, Task};
use crate::input::validate::{Validator, first_fault};
use crate::spec::format::Format;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::text::{listed, quote};

/// About how many values the lists with no upper bound hold between them, at most.
const OPEN_VALUES: u64 = 200_000;
/// About how many values and characters an input holds at most, whatever its bounds allow.
const MAX_VALUES: u64 = 30_000_000;
/// How often one size is tried before a smaller one, and how often the smallest is.
const TRIES_PER_SIZE: u64 = 4;
const LAST_TRIES: u64 = 300;

/// How large a generated input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// Every count at its least.
    Min,
    /// A few items in each list.
    Small,
    /// Every count at its greatest, within a budget.
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pick {
    Least,
    Random,
    Greatest,
}

/// How sizes are chosen for one input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pick: Pick,
    /// How far above its least a size may be.
    reach: u64,
    /// About how many values the input may hold.
    values: u64,
    is_retry: bool,
}

impl Plan {
    /// Random sizes of up to `reach` above their least.
    pub(crate) fn within(reach: u64) -> Self {
        Self {
            pick: Pick::Random,
            reach,
            values: reach.saturating_mul(40).clamp(400, MAX_VALUES),
            is_retry: false,
        }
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
                ..Self::within(u64::MAX)
            },
        }
    }
}

pub(crate) struct Generated {
    pub input: Vec<u8>,
    /// Why an input that was to be the largest is not.
    pub shortfall: Option<String>,
}

pub(crate) struct Generator<'s> {
    pub format: &'s std::sync::Arc<Format>,
    pub validator: Option<&'s dyn Validator>,
    pub analysis: Analysis<'s>,
}

impl<'s> Generator<'s> {
    pub(crate) fn new(
        format: &'s std::sync::Arc<Format>,
        validator: Option<&'s dyn Validator>,
    ) -> Self {
        Self {
            format,
            validator,
            analysis: Analysis::new(format),
        }
    }

    /// What the user should know before trusting these inputs.
    pub(crate) fn warning(&self) -> Option<Diagnostic> {
        let names = self.analysis.unbounded_numbers();
        let message = format!(
            "with no `range` at both ends, {} will stay small",
            listed(names.iter().map(quote), "and")
        );
        (!names.is_empty()).then(|| {
            Diagnostic::warning(message).note("give the true bounds, or no test will reach them")
        })
    }

    pub(crate) fn generate(&self, mut rng: Rng, wanted: Plan) -> Result<Generated> {
        let (mut plan, mut obstacle, mut small_tries) = (wanted, String::new(), 0);
        // A validator gives no hint, so only luck can please it.
        let tries_per_size = TRIES_PER_SIZE * if self.validator.is_some() { 3 } else { 1 };
        for tries in 1.. {
            let mut builder = Builder::new(&self.analysis, plan, Rng::new(rng.next(), 0), None);
            builder.failures = if plan.pick == Pick::Least {
                (tries - 1) / 2
            } else {
                0
            };
            match builder.write_all().map_or_else(
                |obstacle| Ok(Some(obstacle)),
                |()| self.objection(&builder.out),
            )? {
                Some(latest) => obstacle = latest,
                None => {
                    let shortfall = match (wanted.pick, plan.reach < wanted.reach) {
                        (Pick::Greatest, true) => Some(format!("larger tries failed: {obstacle}")),
                        (Pick::Greatest, false) if builder.was_capped => {
                            Some(format!("an input is kept to about {MAX_VALUES} values"))
                        }
                        _ => None,
                    };
                    return Ok(Generated {
                        input: builder.out,
                        shortfall,
                    });
                }
            }
            plan.is_retry = true;
            small_tries += u64::from(builder.largest <= 8 || plan.pick == Pick::Least);
            if small_tries == LAST_TRIES {
                break;
            }
            if tries % tries_per_size == 0 && plan.pick != Pick::Least {
                // The smallest inputs may be the impossible ones, so the last tries vary.
                let smaller = builder.largest.min(plan.reach) / 2;
                plan = if smaller > 4 {
                    Plan {
                        reach: smaller,
                        ..plan
                    }
                } else {
                    Plan::within(1 << rng.up_to(3))
                };
            }
        }
        let diagnostic = Diagnostic::error(format!(
            "found no valid input in {LAST_TRIES} tries: {obstacle}"
        ))
        .in_file(&self.format.manifest.name);
        Err(Error::spec(diagnostic.note("where a constraint can be met, saying it with `range`, `equals` or a plain comparison lets it be built rather than guessed")))
    }

    /// Why `input` is not valid, if it is not.
    fn objection(&self, input: &[u8]) -> Result<Option<String>> {
        Ok(
            first_fault(self.format, self.validator, input)?
                .map(|fault| fault.message().to_owned()),
        )
    }

    /// The tree of `input`, unless the grammar or a key rejects it.
    pub(crate) fn tree(&self, mut input: &[u8]) -> Option<Vec<Match>> {
        let outcome = read::read(
            self.format,
            &mut input,
            Task {
                wants_tree: true,
                ..Task::default()
            },
        )
        .ok()?;
        outcome.faults.is_empty().then_some(outcome.tree)
    }

    /// The guide's input with its edit made and the rest repaired, if it can be. It may yet be invalid.
    pub(crate) fn rewrite(&self, guide: Guide<'_>) -> Option<Vec<u8>> {
        let mut builder = Builder::new(
            &self.analysis,
            Size::Min.into(),
            Rng::new(0, 0),
            Some(guide),
        );
        builder.write_all().ok().map(|()| builder.out)
    }

    /// Like `Spec::validate`, where an input that the spec trips over is merely not valid.
    pub(crate) fn is_valid(&self, input: &[u8]) -> Result<bool> {
        match self.objection(input) {
            Err(error) if error.kind() == ErrorKind::Spec && self.tree(input).is_none() => {
                Ok(false)
            }
            outcome => Ok(outcome?.is_none()),
        }
    }
}
