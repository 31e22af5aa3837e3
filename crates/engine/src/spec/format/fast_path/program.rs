//! A list's step as a flat series of instructions over registers of 64 bits.
//!
//! `pair = { a ~ " " ~ b ~ "\n" }`, with `b` in `a..=100` and an assert `a + b <= n`, comes to:
//!
//! ```text
//! Int      r3 in r0..=r1, then " "      r0 and r1 hold 1 and 100
//! Int      r6 in r3..=r1, then "\n"
//! Add      r9 = r3 + r6
//! Require  r9 <= r2                     r2 holds n
//! EndItem
//! ```
//!
//! A program only ever accepts. At a fault, an overflow or anything else that is unusual it gives
//! up on the item, and the walk of the tree takes that item with exact numbers and full messages.

use super::{Cells, Separator};
use crate::spec::expr::{Bounds, Comparison, Expr, Value};
use crate::spec::format::{
    ByteSet, Class, End, MemoryId, NodeId, NumberKind, PoolId, RuleId, SeriesId, Start, TotalId,
    Variable,
};

/// One byte names any register, so no access needs a check of its bounds.
pub(crate) type Register = u8;
/// How many instructions to pass over. Going back, the jump itself counts.
pub(crate) type Distance = i32;
/// In a register: no value. No computation may give it.
pub(crate) const UNSET: i64 = i64::MIN;

#[derive(Debug, Default)]
pub struct Program {
    pub ops: Vec<Op>,
    /// How many registers it uses.
    pub registers: usize,
    pub constants: Vec<(Register, i64)>,
    /// What cannot change within the list, and so is worked out before it runs.
    pub inputs: Vec<(Operand, Input)>,
    /// What it takes from the walk of the tree, and gives back.
    pub carried: Vec<(Slot, Form, Carried)>,
    /// How many items have begun.
    pub items: Register,
    /// Where the list began.
    pub start: Register,
    /// What may come after an item.
    pub follow: ByteSet,
    /// The form of the coordinates, if the items are vertices.
    pub vertex: Option<[Form; 2]>,
}

#[derive(Debug)]
pub enum Input {
    Value(Value),
    Expr(Expr<Variable>),
    /// Rounded inwards, and clamped to what a register holds.
    Bound(Bounds<Variable>, End),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carried {
    Latest(RuleId),
    Total(TotalId),
    /// The value that an `order` or a `same` keeps.
    Kept(MemoryId),
}

/// How a register stands for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The number times this.
    Times(i64),
    /// 0 or 1.
    Truth,
    /// Where the text is.
    Text,
}

impl Form {
    pub(crate) const WHOLE: Self = Self::Times(1);
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub register: Register,
    pub form: Form,
}

/// A match of a rule: its value, and where it begins.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub value: Register,
    pub start: Register,
    pub line: Register,
}

/// A number or a text, and the literal after it.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub node: NodeId,
    /// The least and the greatest value, or length.
    pub bounds: [Register; 2],
    pub slot: Slot,
    pub after: Separator,
}

/// How a number may be written, and how many decimal places its register has.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    pub kind: NumberKind,
    pub scale: u32,
    pub least_places: u32,
    pub most_places: u32,
}

impl Notation {
    pub(crate) const INT: Self = Self {
        kind: NumberKind::Int,
        scale: 0,
        least_places: 0,
        most_places: 0,
    };
}

/// A repetition of one class, as most words are.
#[derive(Debug)]
pub struct Run {
    pub class: Class,
    pub min: u64,
    pub max: u64,
}

/// Whether to go into some part of the grammar. A "no" must be right. A wrong "yes" only makes the
/// program give up later.
#[derive(Debug)]
pub struct Test {
    pub start: Start,
    pub prefix: Separator,
    /// What is matched ahead, where the first bytes don't settle it.
    pub trial: Vec<NodeId>,
}

#[derive(Debug)]
pub struct Branches {
    pub node: NodeId,
    pub alternatives: Vec<Alternative>,
    /// The first alternative that may begin with each byte.
    pub first: [u8; 256],
}

#[derive(Debug)]
pub struct Alternative {
    pub test: Test,
    /// The literal that it begins with, which the test has seen and the choice passes over.
    pub opening: Separator,
    pub distance: Distance,
}

/// A [`Comparison`] as a set of orderings, which can be tested with no branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation(u8);

impl From<Comparison> for Relation {
    fn from(comparison: Comparison) -> Self {
        let bit = |left: u8| u8::from(comparison.holds(&left, &1)) << left;
        Self(bit(0) | bit(1) | bit(2))
    }
}

impl Relation {
    #[inline(always)]
    pub fn holds(self, left: i64, right: i64) -> bool {
        self.0 >> (left.cmp(&right) as i8 + 1) & 1 == 1
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Remainder,
    /// The left one may be unset.
    Min,
    Max,
    Gcd,
    Compare(Relation),
}

#[derive(Clone, Copy, Debug)]
pub enum TextFunction {
    /// -1, 0 or 1.
    Compare,
    Length,
    /// So many characters.
    First,
    /// All but so many characters.
    After,
    WithoutLineEnd,
}

#[derive(Debug)]
#[repr(u8)]
pub enum Op {
    Literal(Separator),
    /// An `int` that is not expected to have a sign.
    Int(Token),
    /// As many of those as are due in their list, each after a literal.
    Ints {
        before: Separator,
        token: Box<Token>,
        items: Register,
        least: Register,
    },
    SignedInt(Token),
    Number(Token, Notation),
    /// A number whose value nothing reads, and that is well between these two.
    Scientific(Token, [f64; 2]),
    Run(Token, Box<Run>),
    Text(Token),
    /// As many as there are, up to the `most` of their list. Each tally has its total's register.
    Cells {
        cells: Box<Cells>,
        totals: Box<[Register]>,
        items: Register,
        most: Register,
    },
    Choose(Box<Branches>),
    /// A lookahead. It gives up unless the test comes out so.
    Guard(Box<Test>, bool),
    /// Counts another item of an inner list and jumps, if one is due or if one comes.
    Next {
        test: Box<Test>,
        items: Register,
        bounds: [Register; 2],
        distance: Distance,
    },
    EndItem,
    Jump(Distance),
    JumpIf(Register, bool, Distance),

    /// Notes that a match begins here.
    Begin(Slot),
    /// Takes the text from a start up to here as the first register's value.
    TextSince(Register, Register),
    /// Into the first from the second.
    Copy(Register, Register),
    /// Unsets a value that was read at or after this start of its list.
    Expire(Slot, Register),
    Add(Register, [Register; 2]),
    Compute(Function, Register, [Register; 2]),
    ComputeText(TextFunction, Register, [Register; 2]),
    Require(Relation, [Register; 2]),
    RequireSet(Register),

    /// Relates a match to the one that is kept, and then keeps it.
    Order {
        relation: Relation,
        found: Slot,
        kept: Slot,
    },
    /// Requires a match to equal the one that is kept, or keeps the first.
    Same {
        found: Slot,
        kept: Slot,
    },
    /// With the register of its line.
    Unique(MemoryId, Box<[Operand]>, Register),
    ForgetSeen(MemoryId),
    /// Adds 1 to the register if the value is new to the pool.
    Insert(PoolId, Operand, Register),
    /// Puts its position in the pool into the register.
    Find(PoolId, Operand, Register),
    ShowPool(PoolId),
    EmptyPool(PoolId),
    Append(SeriesId, Operand),
    Element(SeriesId, Operand, Box<[Register]>),
    /// The ends of an edge or the coordinates of a vertex, which are checked many at a time.
    Pair([Register; 2], Slot),
}
