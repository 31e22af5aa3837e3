//! From a grammar's text to its rules. This is the only folder that knows `pest_meta`.
//!
//! `row = { x ~ (" " ~ x)* }` becomes a [`Rule`] whose body is this [`Pattern`]:
//!
//! ```text
//! Sequence[Call(x), Repeat { Sequence[Literal(" "), Call(x)], min: 0, max: UNBOUNDED }]
//! ```

mod built_in;
mod convert;
mod errors;
mod prescan;
mod size;
mod tokens;

use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;
use support::diagnostic::Source;

use super::{Class, Result, RuleId};

pub(super) use size::{MAX_DEPTH, MAX_PATTERNS};

/// Parses a grammar, and refuses one that is too large.
pub(super) fn parse(source: &Source) -> Result<Grammar> {
    prescan::check(source)?;
    let mut grammar = convert::grammar(source)?;
    for rule in size::check(&grammar, source)? {
        grammar.rules[rule].has_recursion = true;
    }
    Ok(grammar)
}

#[derive(Debug)]
pub struct Grammar {
    /// The prelude's first.
    pub rules: IndexVec<RuleId, Rule>,
    pub file: RuleId,
    pub names_carriage_return: bool,
}

#[derive(Debug)]
pub struct Rule {
    pub name: String,
    pub modifier: Modifier,
    pub body: Pattern,
    /// Whether it calls itself, or leads to a rule that does.
    pub has_recursion: bool,
}

/// What stands before a rule's braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    None,
    /// `_`, and the prelude's rules.
    Silent,
    /// `@`
    Atomic,
    /// `$` or `!`, which differ only in the white space that a spec cannot have.
    NonAtomic,
}

impl Rule {
    pub(super) fn is_silent(&self) -> bool {
        self.modifier == Modifier::Silent
    }
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub shape: Shape,
    pub span: Range<usize>,
}

/// Two patterns are equal wherever they stand.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Literal(String),
    Class(Arc<Class>),
    Number(NumberKind),
    StartOfInput,
    EndOfInput,
    Call(RuleId),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Lookahead {
        wanted: bool,
        pattern: Box<Pattern>,
    },
    Repeat {
        pattern: Box<Pattern>,
        min: u64,
        max: u64,
    },
}

/// The rules of `grammar/prelude.pest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    Int,
    Digits,
    Decimal,
    Scientific,
}

impl NumberKind {
    pub fn is_whole(self) -> bool {
        matches!(self, Self::Int | Self::Digits)
    }
}

impl Pattern {
    /// The elements of a sequence. Anything else is a sequence of one.
    pub(super) fn elements(&self) -> &[Self] {
        match &self.shape {
            Shape::Sequence(elements) => elements,
            _ => std::slice::from_ref(self),
        }
    }
}

/// The place in the grammar of one or more patterns that follow each other.
pub(super) fn span_of_all(patterns: &[Pattern]) -> Range<usize> {
    let first = &patterns[0];
    let last = &patterns[patterns.len() - 1];
    first.span.start..last.span.end
}
