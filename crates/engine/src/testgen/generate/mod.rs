//! Making valid inputs from a spec alone, and repairing edited ones.
//!
//! Three parts make one input. The `context` knows what the keys still allow, `choices` picks
//! among that, and the `builder` writes the result, retrying a part that went wrong. To repair a
//! draft, the same builder follows it, and asks `choices` only where the draft has nothing to say.
//! Whatever is generated is read back by the validator before anyone sees it.

mod aim;
mod analysis;
mod budget;
mod builder;
mod choices;
mod context;
mod dictated;
mod distribution;
mod fast_path;
mod graph;
mod growth;
mod list;
mod mend;
mod narrow;
mod nest;
mod number;
mod path;
mod plan;
mod polygon;
mod programs;
mod rng;
mod shapes;
mod spell;
mod text;
mod units;
mod window;

use std::sync::Arc;

pub(super) use analysis::{Analysis, Role};
pub use builder::Fidelity;
use builder::{Builder, Obstacle};
pub(super) use builder::{Excess, Violating};
use choices::Choices;
pub use plan::Size;
use plan::{Cap, Pick};
pub use plan::{Network, Plan, Spread};
pub use programs::{GeneratorProgram, Programs, Reliance};
pub use rng::Rng;

use crate::input::parse;
use crate::input::read::Detail;
use crate::input::tree::{Draft, Tree};
use crate::input::validate::first_fault;
use crate::spec::format::{Constraint, Format};
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::text::{listed, quote};

/// How often one size is tried before a smaller one, and how often the smallest is.
const TRIES_PER_SIZE: u64 = 4;
const LAST_TRIES: u64 = 300;

pub struct Generated {
    pub input: Vec<u8>,
    /// Why an input that was to be the largest is not.
    pub shortfall: Option<String>,
}

pub struct Generator<'s> {
    pub(super) format: &'s Arc<Format>,
    pub(super) programs: Programs,
    pub(super) analysis: Analysis<'s>,
}

impl<'s> Generator<'s> {
    pub fn new(format: &'s Arc<Format>, programs: Programs) -> Self {
        Self {
            format,
            programs,
            analysis: Analysis::new(format),
        }
    }

    /// What the user should know before trusting these inputs.
    pub fn warning(&self) -> Option<Diagnostic> {
        let names = self.analysis.unbounded_numbers();
        if names.is_empty() || self.programs.reliance != Reliance::Some {
            return None;
        }
        let names = listed(names.iter().map(quote), "and");
        let warning = Diagnostic::warning(format!(
            "with no `range` at both ends, {names} will stay small"
        ));
        Some(warning.note("give the true bounds, or no test will reach them"))
    }

    pub fn generate(&self, mut rng: Rng, wanted: Plan) -> Result<Generated> {
        if self.programs.reliance != Reliance::Some
            && let Some(input) = self.ask_program(rng.clone(), wanted.size())?
        {
            return Ok(Generated {
                input,
                shortfall: None,
            });
        }
        // A validator gives no hint, so only luck can please it.
        let tries_per_size = TRIES_PER_SIZE * if self.programs.are_run() { 3 } else { 1 };
        let mut plan = wanted;
        let mut obstacle = String::new();
        let mut small_tries = 0;
        for tries in 1.. {
            let mut choices = Choices::random(self.format, plan, Rng::new(rng.next(), 0));
            if plan.pick == Pick::Least {
                choices.failures = (tries - 1) / 2;
            }
            let mut builder = Builder::new(&self.analysis, choices, None);
            let objection = match builder.build(None) {
                Ok(()) => self.objection(&builder.out)?,
                Err(obstacle) => Some(obstacle),
            };
            let Some(latest) = objection else {
                let shortfall = shortfall(wanted, &builder, &obstacle);
                return Ok(Generated {
                    input: builder.out,
                    shortfall,
                });
            };
            obstacle = latest;

            plan.is_retry = true;
            // The spread may be what cannot be had.
            if tries >= 2 {
                plan.spread = Spread::Varied;
            }
            let largest = builder.choices.largest_size;
            if largest <= 8 || plan.pick == Pick::Least {
                small_tries += 1;
            }
            if small_tries == LAST_TRIES {
                break;
            }
            if tries % tries_per_size == 0 && plan.pick != Pick::Least {
                plan = match largest.min(plan.reach) / 2 {
                    reach @ 5.. => Plan { reach, ..plan },
                    // The smallest inputs may be the impossible ones, so the last tries vary.
                    _ => Plan::within(1 << rng.up_to(3)),
                };
            }
        }
        let message = format!("found no valid input in {LAST_TRIES} tries: {obstacle}");
        let advice = "where a constraint can be met, saying it with `range`, `equals` or a plain \
                      comparison lets it be built rather than guessed";
        let diagnostic = Diagnostic::error(message).in_file(&self.format.manifest.name);
        let other_way =
            "or name a program that prints legal inputs, as in `generator = \"gen.py\"`";
        Err(Error::spec(diagnostic.note(advice).note(other_way)))
    }

    /// The input that is nearest to `draft` and meets each key. The reader may yet reject it.
    pub fn repair(&self, draft: &Draft<'_>, fidelity: Fidelity) -> Result<Vec<u8>, Obstacle> {
        let choices = Choices::plainest(self.format, Size::Min.into(), Rng::new(0, 0));
        let mut builder = Builder::new(&self.analysis, choices, None);
        builder.fidelity = fidelity;
        builder.build(Some(draft.root()))?;
        Ok(builder.out)
    }

    /// Like `repair`, but one violation is left in. Returns the input, and the constraint.
    pub(super) fn repair_all_but_one(
        &self,
        draft: &Draft<'_>,
        violating: Violating,
        plan: Plan,
        rng: Rng,
    ) -> Option<(Vec<u8>, Constraint)> {
        let choices = Choices::plainest(self.format, plan, rng);
        let mut builder = Builder::new(&self.analysis, choices, Some(violating));
        builder.build(Some(draft.root())).ok()?;
        Some((builder.out, builder.violating?.constraint?))
    }

    /// Why `input` is not valid, if it is not.
    pub(super) fn objection(&self, input: &[u8]) -> Result<Option<String>> {
        let fault = match first_fault(self.format, self.programs.validator.as_deref(), input)? {
            None => self.programs.discard(input)?,
            fault => fault,
        };
        Ok(fault.map(|fault| fault.message().to_owned()))
    }

    /// The tree of `input`, unless the grammar or a key rejects it.
    pub fn tree(&self, mut input: &[u8]) -> Option<Tree> {
        parse::tree(self.format, &mut input, Detail::Values).ok()
    }

    /// An input that the spec trips over is merely not valid.
    pub(super) fn is_valid(&self, input: &[u8]) -> Result<bool> {
        match self.objection(input) {
            Err(error) if error.kind() == ErrorKind::Spec && self.tree(input).is_none() => {
                Ok(false)
            }
            outcome => Ok(outcome?.is_none()),
        }
    }
}

/// Why what `builder` made is not the largest input, if that was `wanted`.
fn shortfall(wanted: Plan, builder: &Builder<'_>, last_obstacle: &str) -> Option<String> {
    if wanted.pick != Pick::Greatest {
        None
    } else if builder.choices.plan.reach < wanted.reach {
        Some(format!("larger tries failed: {last_obstacle}"))
    } else {
        builder.cap.map(Cap::reason)
    }
}
