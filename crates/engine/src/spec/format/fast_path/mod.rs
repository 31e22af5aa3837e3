//! Compiles the later steps of each list, with their keys, so that they need no walk of the tree.
//!
//! In general a step becomes a [`Program`]: a flat series of instructions over machine integers.
//! Two kinds of step need none, since no key relates their values, and are taken in bulk:
//!
//! - a [`Row`] of numbers, as in `(a ~ " " ~ b ~ "\n")*`;
//! - [`Cells`] of one character each, as in `("." | "#")*`.
//!
//! This pass only describes lists. The reader and the generator have the loops that run them.

mod cells;
mod compile;
mod program;
mod row;

pub(crate) use program::*;

use super::{Class, Format, ListId, NodeId, NumberKind, RuleId, TotalId, UseId};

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
    if let Some(row) = row::plan(format, list) {
        return Some(FastPath::Row(row));
    }
    if let Some(cells) = cells::plan(format, list) {
        return Some(FastPath::Cells(Box::new(cells)));
    }
    let program = compile::program(format, id)?;
    Some(FastPath::Program(Box::new(program)))
}

/// A list's later steps, flattened.
#[derive(Debug)]
pub enum FastPath {
    Row(Row),
    Cells(Box<Cells>),
    Program(Box<Program>),
}

/// Numbers with short literals between them, and with bounds that hold for the whole list.
#[derive(Debug, Default)]
pub struct Row {
    /// What comes before the first field.
    pub before: Separator,
    pub fields: Vec<Field>,
    pub ends_line: bool,
    pub flat_item: Option<FlatItem>,
}

/// An item whose values say all there is to know of its node in a tree: it is an `int`, or its
/// children are all `int`s.
#[derive(Debug)]
pub struct FlatItem {
    pub rule: RuleId,
    /// The rule of each child.
    pub children: Vec<RuleId>,
}

impl FlatItem {
    /// How many numbers it has.
    pub fn width(&self) -> usize {
        self.children.len().max(1)
    }
}

#[derive(Debug)]
pub struct Field {
    pub node: NodeId,
    pub kind: NumberKind,
    /// The rules that this number is, innermost first.
    pub rules: Vec<UseId>,
    pub after: Separator,
}

/// Up to eight bytes, to be compared as one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Separator {
    pub word: u64,
    pub mask: u64,
    pub length: u8,
    /// How many of them are line ends.
    pub lines: u8,
}

impl Separator {
    /// `None` if `byte` does not fit.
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

    /// Whether `word`, the next eight bytes, begins with it.
    #[inline(always)]
    pub(crate) fn begins(&self, word: u64) -> bool {
        word & self.mask == self.word
    }
}

/// Single characters with nothing between them, as in a grid.
#[derive(Debug)]
pub struct Cells {
    pub class: Class,
    /// Which of the bytes each `count(…)` counts.
    pub tallies: Vec<(u8, TotalId)>,
}
