//! Making valid inputs from a spec alone, and repairing edited ones.
//!
//! The generator walks the format as the reader does, but writes where the reader would read. It
//! tells the reader's own `Constraints` of each value, so a key means one thing in both directions.
//! Three parts make one input:
//!
//! - the `context` knows what has been written, and what the keys make of it;
//! - `choices` draws every random number, and is only ever offered ranges and counts;
//! - the `builder` walks the format, and has `number` and `text` write each value.
//!
//! # Values are built, and guessed only as a last resort
//!
//! To guess and check would never find 500 numbers whose sum is 123456789. So each value is picked
//! from those that leave room for the rest. Before any input is written, `analysis` works out what
//! each node has to look out for, and takes the `asserts` apart. For each number, `narrow` and
//! `steering` then cut its `range` down to a `window`, and its `distribution` picks from that. What
//! no single value can bring about is settled ahead, in `decisions`: a whole `graph` or `polygon`,
//! or whether this item is one of the `k` that a `count(…)` wants. A recursion gets a size first,
//! which `growth` shares out among its parts, and `budget` keeps sizes within the [`Plan`].
//!
//! # None of that has to be right
//!
//! Looking ahead is an estimate. Where it falls short, the builder meets a [`DeadEnd`], takes back
//! the item or the rule, and writes it again with choices that vary more after each failure. If
//! that fails too, the generator starts over, and in time asks for a smaller input. Whatever comes
//! out is read back by the validator before anyone sees it. So a new way to look ahead can never
//! make an input invalid. It can only hide valid ones, by narrowing too far, and the tests of whole
//! domains look for that.
//!
//! # Repairing is generating with a model
//!
//! To repair a draft, the same builder follows it. It keeps each value that the keys allow, moves
//! any other to the nearest that they do, and fills gaps with the plainest choices. That is why
//! mutating and shrinking need no code of their own for keys.
//!
//! # A seed fixes the bytes
//!
//! An input depends on the order in which random numbers are drawn. One draw more or fewer changes
//! what every seed gives, and with it the suites that the search finds. Long lists are written by
//! the `fast_path`, which draws in an order of its own, so it too is a part of what a seed means.

mod analysis;
mod asserts;
mod budget;
mod builder;
mod choices;
mod context;
mod decisions;
mod distribution;
mod fast_path;
mod graph;
mod growth;
mod narrow;
mod number;
mod polygon;
mod steering;
mod text;
mod units;
mod window;
mod work;

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

pub(super) use analysis::{Analysis, NumberRole, has_unique};
pub(super) use builder::Excess;
pub use builder::Fidelity;
use builder::{InputBuilder, Violating};
use choices::{Cap, Choices};
pub use distribution::Rng;
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::text::{listed, quote};
pub use work::Work;

use crate::input::parse;
use crate::input::read::Detail;
use crate::input::tree::{Draft, Edited, Tree};
use crate::input::validate::{Validator, first_fault};
use crate::spec::format::{Constraint, Format};

/// How often one size is tried before a smaller one, and how often the smallest is.
const TRIES_PER_SIZE: u64 = 4;
const LAST_TRIES: u64 = 300;
/// The same for a hasty plan, which tries a size only twice if that takes so many bytes or steps.
const LAST_HASTY_TRIES: u64 = 12;
const DEAR_TRY: u64 = 20_000;
/// What beginning an input costs, as a number of its bytes.
const BYTES_PER_TRY: u64 = 100;
/// The greatest seed for a spec's `generator`. It fits the integers of every language.
const MAX_SEED: u64 = 999_999_999;
/// How many inputs in a row a solution may discard.
const MAX_DISCARDS: usize = 50;
/// About how many values and characters an input holds at most, whatever its bounds allow.
const MAX_VALUES: u64 = 30_000_000;
const LARGEST_SMALL_REACH: u64 = 100;

/// How large a generated input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// Every count is at its least.
    Min,
    /// Each list has a few items.
    Small,
    /// Every count is at its greatest, within a budget, and so is a number that is in no list.
    Max,
}

/// A size is shown as the word for it on the command line, and in the arguments of a spec's
/// `generator`.
impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Min => "min",
            Self::Small => "small",
            Self::Max => "max",
        })
    }
}

/// Where in its range a size is picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pick {
    Least,
    Random,
    Greatest,
}

/// Where in their ranges the values of one input lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// Each rule's values are spread in a way of their own.
    Varied,
    /// Most rules' values are within so much of zero, so that they meet and tie.
    Within(u32),
    /// Each value is as likely as another.
    Uniform,
    /// No value is favoured, and sizes keep out of the lowest third of their reach. In a range that
    /// goes over ten times as far as this from zero, the values keep within so much of it.
    Ordinary(u32),
    /// One value, which is mostly zero or a text's space, is strewn among the others of its rule.
    Sprinkled,
    /// It is a run of commands that is to reach deep states. For a while some alternatives are far likelier
    /// than others, as when a queue is filled and then drained. Most rules keep within so much of zero,
    /// wherever they are used, so that one command finds the key that another has stored.
    Walk(u32),
    Least,
    Greatest,
    /// Each value is at the end of its range that takes the most characters.
    Widest,
    /// Each rule's values are at one end of their range, near it, or anywhere.
    Corners,
    /// Each value is as near to zero as can be.
    Zero,
    Ascending,
    Descending,
    /// The edges make this network, and all else is at its greatest.
    Network(Network),
}

/// A graph that is as hard on a search as one can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Network {
    /// A path from the first node to the last.
    Path,
    /// A path from the first node to the last, with its last edge written first.
    BackwardPath,
    /// A path that forks and joins again and again.
    Diamonds,
}

/// How sizes and values are chosen for one input.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pick: Pick,
    /// How far above its least a size may be.
    reach: u64,
    /// About how many values the input may hold.
    values: u64,
    /// Whether an earlier try at this input failed.
    is_retry: bool,
    /// Whether a number that is in no list goes to its greatest, as sizes do.
    takes_bounds: bool,
    spread: Spread,
    /// Whether it gives up soon, for a caller who has other ways to come by inputs.
    is_hasty: bool,
}

impl Plan {
    /// A plan for random sizes of up to `reach` above their least.
    pub fn within(reach: u64) -> Self {
        let values = reach.saturating_mul(40).clamp(400, MAX_VALUES);
        Self {
            pick: Pick::Random,
            reach,
            values,
            is_retry: false,
            takes_bounds: false,
            spread: Spread::Varied,
            is_hasty: false,
        }
    }

    pub fn with_spread(self, spread: Spread) -> Self {
        Self {
            spread,
            takes_bounds: false,
            ..self
        }
    }

    /// This plan, with random sizes of no more than `reach` above their least.
    pub fn reaching_at_most(self, reach: u64) -> Self {
        match self.pick {
            Pick::Random => Self {
                reach: self.reach.min(reach),
                ..self
            },
            Pick::Least | Pick::Greatest => self,
        }
    }

    /// This plan, which gives up soon if inputs are hard to find.
    pub fn hasty(self) -> Self {
        Self {
            is_hasty: true,
            ..self
        }
    }

    /// The nearest of the three sizes that a program can be asked for.
    pub fn size(self) -> Size {
        match self.pick {
            Pick::Least => Size::Min,
            Pick::Random if self.reach <= LARGEST_SMALL_REACH => Size::Small,
            _ => Size::Max,
        }
    }

    /// This plan, with room for about so many values.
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

/// A spec's `generator`, as seen from code that runs no program itself.
pub trait GeneratorProgram: Send + Sync + fmt::Debug + RefUnwindSafe {
    fn input(&self, seed: u64, size: Size) -> Result<Vec<u8>>;
    /// How a message names one run, such as "the generator `gen.py`, given `7 small`,".
    fn title(&self, seed: u64, size: Size) -> String;
}

/// The spec's own programs that have a say in which inputs are made.
#[derive(Clone, Debug, Default)]
pub struct Programs {
    pub validator: Option<Arc<dyn Validator>>,
    /// The solution, if it is to be asked whether it discards an input.
    pub discarder: Option<Arc<dyn Validator>>,
    pub generator: Option<Arc<dyn GeneratorProgram>>,
    pub reliance: Reliance,
}

/// Which inputs come from the spec's `generator`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reliance {
    /// It makes only the inputs that are asked of it.
    #[default]
    Some,
    /// It makes every new input, which may then be edited.
    New,
    /// It makes every input, and none may be edited.
    All,
}

impl Programs {
    /// Whether making or checking an input costs a run.
    pub(super) fn are_run(&self) -> bool {
        self.validator.is_some() || self.discarder.is_some() || self.reliance != Reliance::Some
    }

    fn discard(&self, mut input: &[u8]) -> Result<Option<Diagnostic>> {
        match &self.discarder {
            Some(solution) => solution.objection(&mut input),
            None => Ok(None),
        }
    }
}

/// Why an input, or a part of one, cannot be finished, in the spec's own words.
#[derive(Debug, Default)]
pub struct DeadEnd(String);

impl fmt::Display for DeadEnd {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

pub struct Generated {
    pub input: Vec<u8>,
    /// Why an input that was to be the largest is not.
    pub shortfall: Option<String>,
}

/// Makes and repairs the inputs of one spec.
pub struct Generator<'s> {
    pub(super) format: &'s Arc<Format>,
    pub(super) programs: Programs,
    pub(super) analysis: Analysis<'s>,
    pub work: Work,
}

impl<'s> Generator<'s> {
    pub fn new(format: &'s Arc<Format>, programs: Programs) -> Self {
        Self {
            format,
            programs,
            analysis: Analysis::new(format),
            work: Work::default(),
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
        let last_tries = if wanted.is_hasty {
            LAST_HASTY_TRIES
        } else {
            LAST_TRIES
        };
        let mut plan = wanted;
        let mut dead_end = DeadEnd::default();
        let mut small_tries = 0;
        for tries in 1.. {
            let mut choices = Choices::random(self.format, plan, Rng::new(rng.next(), 0));
            if plan.pick == Pick::Least {
                choices.failures = (tries - 1) / 2;
            }
            let mut builder = InputBuilder::new(&self.analysis, choices);
            let objection = match self.build(&mut builder, None) {
                Ok(()) => self.objection(&builder.out)?,
                Err(latest) => Some(latest),
            };
            let Some(latest) = objection else {
                let shortfall = shortfall(wanted, &builder.choices, &dead_end);
                return Ok(Generated {
                    input: builder.out,
                    shortfall,
                });
            };
            dead_end = latest;
            let bytes = builder.out.len() as u64;
            self.work.wasted_bytes.add(BYTES_PER_TRY + bytes);
            let is_dear = wanted.is_hasty && bytes + builder.loop_steps() > DEAR_TRY;

            plan.is_retry = true;
            // The spread may be what cannot be had.
            if tries >= 2 || is_dear {
                plan.spread = Spread::Varied;
            }
            let largest = builder.choices.largest_size;
            if largest <= 8 || plan.pick == Pick::Least {
                small_tries += 1;
            }
            if small_tries == last_tries {
                break;
            }
            let (period, shrinking) = if wanted.is_hasty && (is_dear || tries > tries_per_size) {
                (2, 4)
            } else {
                (tries_per_size, 2)
            };
            if tries % period == 0 && plan.pick != Pick::Least {
                plan = match largest.min(plan.reach) / shrinking {
                    reach @ 5.. => Plan { reach, ..plan },
                    // The smallest inputs may be the impossible ones, so the last tries vary.
                    _ => Plan::within(1 << rng.up_to(3)),
                };
            }
        }
        let message = format!("found no valid input in {last_tries} tries: {dead_end}");
        let advice = "where a constraint can be met, saying it with `range`, `equals` or a plain \
                      comparison lets it be built rather than guessed";
        let diagnostic = Diagnostic::error(message).in_file(&self.format.manifest.name);
        let other_way =
            "or name a program that prints legal inputs, as in `generator = \"gen.py\"`";
        Err(Error::spec(diagnostic.note(advice).note(other_way)))
    }

    /// Has the `builder` write an input, and counts its work.
    fn build(
        &self,
        builder: &mut InputBuilder<'_>,
        model: Option<Edited<'_>>,
    ) -> Result<(), DeadEnd> {
        let outcome = builder.build(model);
        self.work.loop_steps.add(builder.loop_steps());
        self.work.wasted_bytes.add(builder.wasted_bytes());
        outcome
    }

    /// The first thing wrong with an `input`, by its format or else by the validator.
    fn first_fault(&self, mut input: &[u8]) -> Result<Option<Diagnostic>> {
        let fault = first_fault(self.format, input)?;
        let (None, Some(validator)) = (&fault, &self.programs.validator) else {
            return Ok(fault);
        };
        self.work.validations.add(1);
        self.work.validated_bytes.add(input.len() as u64);
        validator.objection(&mut input)
    }

    /// A valid input from the spec's `generator`, if it has one.
    pub fn ask_program(&self, mut rng: Rng, size: Size) -> Result<Option<Vec<u8>>> {
        let Some(program) = &self.programs.generator else {
            return Ok(None);
        };
        let mut title = String::new();
        for _ in 0..MAX_DISCARDS {
            let seed = rng.up_to(MAX_SEED);
            let input = program.input(seed, size)?;
            self.work.program_runs.add(1);
            title = program.title(seed, size);
            if let Some(fault) = self.first_fault(&input)? {
                let error = Diagnostic::error(format!("{title} prints an input that is not valid"));
                let reason = match fault.line() {
                    0 => fault.message().to_owned(),
                    line => format!("on line {line}, {}", fault.message()),
                };
                return Err(Error::spec(
                    error.note(reason).note("it printed").quoting(&input),
                ));
            }
            if self.programs.discard(&input)?.is_none() {
                return Ok(Some(input));
            }
        }
        let message = format!("{title} prints an input that the solution discards");
        Err(Error::spec(
            Diagnostic::error(message).note(format!("so did {} other seeds", MAX_DISCARDS - 1)),
        ))
    }

    /// Whether an input may be changed into another.
    pub fn may_edit(&self) -> bool {
        self.programs.reliance != Reliance::All
    }

    /// The input that is nearest to `draft` and meets each key. The reader may yet reject it.
    pub fn repair(&self, draft: &Draft<'_>, fidelity: Fidelity) -> Result<Vec<u8>, DeadEnd> {
        let choices = Choices::plainest(self.format, Size::Min.into(), Rng::new(0, 0));
        let mut builder = InputBuilder::new(&self.analysis, choices);
        builder.fidelity = fidelity;
        self.build(&mut builder, Some(draft.root()))?;
        Ok(builder.out)
    }

    /// Repairs `draft` but for one violation, which may be an `excess`. Returns the input, and the
    /// constraint that it violates.
    pub(super) fn repair_all_but_one(
        &self,
        draft: &Draft<'_>,
        excess: Option<Excess>,
        plan: Plan,
        rng: Rng,
    ) -> Option<(Vec<u8>, Constraint)> {
        let choices = Choices::plainest(self.format, plan, rng);
        let mut builder = InputBuilder::new(&self.analysis, choices);
        builder.violating = Some(Violating {
            excess,
            ..Violating::default()
        });
        builder.build(Some(draft.root())).ok()?;
        Some((builder.out, builder.violating?.constraint?))
    }

    /// Why `input` is not valid, if it is not.
    pub(super) fn objection(&self, input: &[u8]) -> Result<Option<DeadEnd>> {
        let fault = match self.first_fault(input)? {
            None => self.programs.discard(input)?,
            fault => fault,
        };
        Ok(fault.map(|fault| DeadEnd(fault.message().to_owned())))
    }

    /// The tree of `input`, unless the grammar or a key rejects it.
    pub fn tree(&self, mut input: &[u8]) -> Option<Tree> {
        parse::tree(self.format, &mut input, Detail::Values).ok()
    }

    /// Whether `input` is valid. One that the spec trips over, as by dividing by zero, is not.
    pub(super) fn is_valid(&self, input: &[u8]) -> Result<bool> {
        match self.objection(input) {
            Err(error) if error.kind() == ErrorKind::Spec && self.tree(input).is_none() => {
                Ok(false)
            }
            outcome => Ok(outcome?.is_none()),
        }
    }
}

/// Why the input that these `choices` made is not the largest, if that was `wanted`.
fn shortfall(wanted: Plan, choices: &Choices, last_dead_end: &DeadEnd) -> Option<String> {
    if wanted.pick != Pick::Greatest {
        None
    } else if choices.plan.reach < wanted.reach {
        Some(format!("larger tries failed: {last_dead_end}"))
    } else {
        choices.cap.map(Cap::reason)
    }
}
