//! Compiles the later steps of each list, with their keys, so that they need no walk of the tree.
//!
//! In general a step becomes a [`StepProgram`]: a flat series of instructions over registers of 64
//! bits. With `b` in `a..=100` and an assert `a + b <= n`, `pair = { a ~ " " ~ b ~ "\n" }` becomes:
//!
//! ```text
//! Int      r3 in r0..=r1, then " "      r0 and r1 hold 1 and 100
//! Int      r6 in r3..=r1, then "\n"
//! Add      r9 = r3 + r6
//! Require  r9 <= r2                     r2 holds n
//! EndItem
//! ```
//!
//! A fast path only ever accepts. At a fault, an overflow or anything else that is unusual it gives
//! up on the item, and the walk of the tree takes that item with exact numbers and full messages.
//! So the compiler may refuse any list, and an instruction any value, but neither may let through
//! what the walk would refuse.
//!
//! Two kinds of step have no key that relates their values. They need no registers, and are taken
//! in bulk:
//!
//! - a [`NumberRow`], as in `(a ~ " " ~ b ~ "\n")*`;
//! - [`Cells`] of one character each, as in `("." | "#")*`.
//!
//! As ordinary instructions, rows take 1.5 to 4 times the work, and cells over 30 times. Even with
//! their own loops inside the machine, loading it for each list would add a tenth to the work on an
//! input of many short lists, such as optical-mark's.
//!
//! This pass only describes lists. The machine that runs a program is in `input::constraints`, and
//! the reader and the generator each have their loops for rows and cells.
//!
//! | Module | Job |
//! | --- | --- |
//! | `bulk` | Finds rows and cells |
//! | `step` | Compiles the grammar of a step |
//! | `keys` | Compiles what happens where a rule begins and ends |
//! | `recursion` | Compiles a rule that calls itself |
//! | `formulas` | Compiles expressions |
//! | `assembler` | Hands out registers, and collects instructions |

mod assembler;
mod bulk;
mod formulas;
mod keys;
mod recursion;
mod step;

pub(crate) use bulk::{Cells, FlatItem, NumberRow, RowField};
pub(crate) use recursion::Subroutine;
use support::number::MAX_SCALE;

use super::{
    ByteSet, CharClass, End, FirstSet, Format, KeyBounds, ListId, MemoryId, NodeId, NumberKind,
    PoolId, RuleId, SeriesId, TotalId, Variable,
};
use crate::spec::expr::{Bounds, Comparison, Expr, Interval, Value, Values};

/// The places that a decimal may have on the fast path when `decimals` sets no limit.
const DEFAULT_SCALE: u32 = 9;

/// The number of a register. One byte names any of them, so no access needs a check of its bounds.
pub(crate) type Register = u8;

/// How many instructions to pass over. Going back, the jump itself counts.
pub(crate) type Distance = i32;

/// What a register holds when it has no value. No computation may give it.
pub(crate) const UNSET: i64 = i64::MIN;

/// Gives each list of `format` its fast path, if it can have one.
pub(super) fn plan(format: &mut Format) {
    for id in format.lists.indices() {
        format.lists[id].fast_path = fast_path_of(format, id);
    }
}

fn fast_path_of(format: &Format, id: ListId) -> Option<FastPath> {
    let list = &format.lists[id];
    if list.max <= 1 {
        return None;
    }
    if let Some(row) = bulk::row(format, list) {
        return Some(FastPath::Row(row));
    }
    if let Some(cells) = bulk::cells(format, list) {
        return Some(FastPath::Cells(Box::new(cells)));
    }
    let program = step::compile(format, id)?;
    Some(FastPath::Program(Box::new(program)))
}

/// A list's later steps, flattened.
#[derive(Debug)]
pub(crate) enum FastPath {
    Row(NumberRow),
    Cells(Box<Cells>),
    Program(Box<StepProgram>),
}

/// The instructions for one later step of a list, and what its registers start with.
#[derive(Debug, Default)]
pub(crate) struct StepProgram {
    pub ops: Vec<Op>,
    /// How many registers the program uses.
    pub registers: usize,
    pub constants: Vec<(Register, i64)>,
    /// What cannot change within the list, and so is worked out before it runs.
    pub parameters: Vec<(Operand, Parameter)>,
    /// What the program takes from the walk of the tree, and gives back.
    pub carried: Vec<(MatchRegisters, Encoding, Carried)>,
    /// How many items have begun.
    pub items: Register,
    /// Where the list began.
    pub start: Register,
    /// What may come after an item.
    pub follow: ByteSet,
    /// The form of the coordinates, if the items are vertices.
    pub vertex: Option<[Encoding; 2]>,
    pub subroutine: Option<Subroutine>,
}

/// A value that is worked out once, before a program runs.
#[derive(Debug)]
pub(crate) enum Parameter {
    Value(Value),
    Expr(Expr<Variable>),
    /// One end of some bounds, as [`end_in_units`] lowers it.
    Bound(Bounds<Variable>, End),
}

/// A value that outlives an item, and so passes between the walk and the registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Carried {
    Latest(RuleId),
    Total(TotalId),
    /// The value that an `order` or a `same` compares the next one with.
    Reference(MemoryId),
}

/// How a register stands for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// The register holds the number times this.
    Times(i64),
    /// The register holds 0 or 1.
    Truth,
    /// The register holds where the text is.
    Text,
}

impl Encoding {
    pub(crate) const WHOLE: Self = Self::Times(1);
}

/// A register, and how it stands for its value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub register: Register,
    pub form: Encoding,
}

/// The registers of one match of a rule: its value, and where it begins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MatchRegisters {
    pub value: Register,
    pub start: Register,
    pub line: Register,
}

/// A number or a text, and the literal after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepToken {
    pub node: NodeId,
    /// The least and the greatest value, or length.
    pub bounds: [Register; 2],
    pub slot: MatchRegisters,
    pub after: Separator,
}

/// How a number may be written, and how many decimal places its register has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NumberSyntax {
    pub kind: NumberKind,
    pub scale: u32,
    pub least_places: u32,
    pub most_places: u32,
}

impl NumberSyntax {
    pub(crate) const INT: Self = Self {
        kind: NumberKind::Int,
        scale: 0,
        least_places: 0,
        most_places: 0,
    };

    /// The notation of the number at `node`, by what its `decimals` keys come to with `values`.
    pub(crate) fn of(
        format: &Format,
        node: NodeId,
        kind: NumberKind,
        values: &impl Values<Variable>,
    ) -> Option<Self> {
        let rules = format.rules_of(node);
        let keys = rules.filter_map(|rule| rule.decimals.as_ref());
        let [least, most] = tightest(keys, 0, values)?;
        let most_places = u32::try_from(most.min(u32::MAX.into())).ok()?;
        let scale = match kind {
            NumberKind::Decimal if most_places <= MAX_SCALE => most_places,
            NumberKind::Decimal => DEFAULT_SCALE,
            _ => 0,
        };
        let least_places = u32::try_from(least.max(0)).ok()?;
        Some(Self {
            kind,
            scale,
            least_places,
            most_places,
        })
    }
}

/// The least and the greatest value that all of `keys` allow, in units of `10^-scale`.
pub(crate) fn tightest<'k>(
    keys: impl Iterator<Item = &'k KeyBounds>,
    scale: u32,
    values: &impl Values<Variable>,
) -> Option<[i64; 2]> {
    let (mut least, mut greatest) = (-i64::MAX, i64::MAX);
    for key in keys {
        let interval = key.value.interval(values).ok()?;
        least = least.max(end_in_units(&interval, End::Min, scale)?);
        greatest = greatest.min(end_in_units(&interval, End::Max, scale)?);
    }
    Some([least, greatest])
}

/// Lowers one end of `interval` to a machine integer, in units of `10^-scale`.
///
/// The end is rounded inwards, and clamped to what a register holds. It is `None` if the interval
/// holds no machine integer.
pub(crate) fn end_in_units(interval: &Interval, end: End, scale: u32) -> Option<i64> {
    let (bound, widest) = match end {
        End::Min => (interval.least(scale), -i64::MAX),
        End::Max => (interval.greatest(scale), i64::MAX),
    };
    let Some(bound) = bound else {
        return Some(widest);
    };
    let is_beyond = bound.is_negative() == widest.is_negative();
    let units = bound.units(scale).filter(|&units| units != UNSET);
    units.or(is_beyond.then_some(widest))
}

/// Up to eight bytes, to be compared as one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Separator {
    pub word: u64,
    pub mask: u64,
    pub length: u8,
    /// How many of the bytes are line ends.
    pub lines: u8,
}

impl Separator {
    /// Adds `byte` at the end, if it fits.
    fn push(&mut self, byte: u8) -> Option<()> {
        if usize::from(self.length) == size_of::<u64>() {
            return None;
        }
        let shift = 8 * self.length;
        self.word |= u64::from(byte) << shift;
        self.mask |= 0xFF << shift;
        self.length += 1;
        self.lines += u8::from(byte == b'\n');
        Some(())
    }

    /// Whether `word`, the next eight bytes, begins with this separator.
    #[inline(always)]
    pub(crate) fn begins(&self, word: u64) -> bool {
        word & self.mask == self.word
    }
}

/// A repetition of one class, as most words are.
#[derive(Debug)]
pub(crate) struct ClassRun {
    pub class: CharClass,
    pub min: u64,
    pub max: u64,
}

/// A test of whether to go into some part of the grammar. A "no" must be right. A wrong "yes" only
/// makes the program give up later.
#[derive(Debug)]
pub(crate) struct EntryTest {
    pub start: FirstSet,
    pub prefix: Separator,
    /// What is matched ahead, where the first bytes don't settle it.
    pub ahead: Vec<NodeId>,
}

/// The alternatives of the choice at `node`.
#[derive(Debug)]
pub(crate) struct Branches {
    pub node: NodeId,
    pub alternatives: Vec<Alternative>,
    /// The first alternative that may begin with each byte.
    pub first: [u8; 256],
}

#[derive(Debug)]
pub(crate) struct Alternative {
    pub test: EntryTest,
    /// The literal that it begins with, which the choice takes.
    pub opening: Separator,
    pub distance: Distance,
}

/// A [`Comparison`] as a set of orderings, which can be tested with no branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Relation(u8);

impl From<Comparison> for Relation {
    fn from(comparison: Comparison) -> Self {
        let bit = |left: u8| u8::from(comparison.holds(&left, &1)) << left;
        Self(bit(0) | bit(1) | bit(2))
    }
}

impl Relation {
    #[inline(always)]
    pub(crate) fn holds(self, left: i64, right: i64) -> bool {
        self.0 >> (left.cmp(&right) as i8 + 1) & 1 == 1
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Function {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Remainder,
    /// Unlike the others, this allows its left operand to be unset.
    Min,
    Max,
    Gcd,
    Compare(Relation),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TextFunction {
    /// Gives -1, 0 or 1, as the first text comes before, equals or comes after the second.
    Compare,
    Length,
    /// Takes so many characters from the start.
    First,
    /// Drops so many characters from the start.
    After,
    WithoutLineEnd,
}

/// An instruction of a program. The first group follows the grammar, the second computes, and the
/// third checks the keys that relate one item to others.
#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Op {
    Literal(Separator),
    /// Takes an `int` that is not expected to have a sign.
    Int(StepToken),
    /// Takes as many such `int`s as are due in their list, each after a literal.
    Ints {
        before: Separator,
        token: Box<StepToken>,
        items: Register,
        least: Register,
    },
    SignedInt(StepToken),
    Number(StepToken, NumberSyntax),
    /// Takes a number whose value nothing reads, and that is well between these two.
    Scientific(StepToken, [f64; 2]),
    Run(StepToken, Box<ClassRun>),
    Text(StepToken),
    /// Takes cells, up to the `most` of their list. Each tally has its total's register.
    Cells {
        cells: Box<Cells>,
        totals: Box<[Register]>,
        items: Register,
        most: Register,
    },
    Choose(Box<Branches>),
    /// Looks ahead, and gives up unless the test comes out so.
    Guard(Box<EntryTest>, bool),
    /// Counts another item of an inner list and jumps, if one is due or if one comes.
    Next {
        test: Box<EntryTest>,
        items: Register,
        bounds: [Register; 2],
        distance: Distance,
    },
    EndItem,
    /// Jumps `to` the subroutine, whose return is to jump `back`.
    Call {
        to: Distance,
        back: Distance,
    },
    Return,
    Jump(Distance),
    JumpIf(Register, bool, Distance),

    /// Notes that a match begins here.
    Begin(MatchRegisters),
    /// Takes the text from a start up to here as the first register's value.
    TextSince(Register, Register),
    /// Copies the second register into the first.
    Copy(Register, Register),
    /// Unsets a value that was read at or after this start of its list.
    Expire(MatchRegisters, Register),
    Add(Register, [Register; 2]),
    Compute(Function, Register, [Register; 2]),
    ComputeText(TextFunction, Register, [Register; 2]),
    Require(Relation, [Register; 2]),
    RequireSet(Register),

    /// Relates a match to the reference, and then makes it the reference.
    Order {
        relation: Relation,
        found: MatchRegisters,
        reference: MatchRegisters,
    },
    /// Requires a match to equal the reference. The first match becomes the reference.
    Same {
        found: MatchRegisters,
        reference: MatchRegisters,
    },
    /// Requires a key to be new to the memory. The register has its line.
    Unique(MemoryId, Box<[Operand]>, Register),
    ForgetSeen(MemoryId),
    /// Adds 1 to the register if the value is new to the pool.
    Insert(PoolId, Operand, Register),
    /// Puts the value's position in the pool into the register.
    Find(PoolId, Operand, Register),
    ShowPool(PoolId),
    EmptyPool(PoolId),
    Append(SeriesId, Operand),
    Element(SeriesId, Operand, Box<[Register]>),
    /// Notes the ends of an edge or the coordinates of a vertex, which are checked many at a time.
    Pair([Register; 2], MatchRegisters),
}
