//! Finds the lists whose steps are simple enough to read in one tight loop.
//!
//! Walking the tree for each value is slow, and a large input is nearly all one of two things:
//!
//! - a [`Row`] of numbers that repeats, as in `(a ~ " " ~ b ~ "\n")*`;
//! - [`Cells`] of one character each, as in `("." | "#")*`.
//!
//! This pass only describes such lists. The loops that read them are the reader's.

mod cells;
mod row;

use super::{Class, Format, List, NodeId, NumberKind, RuleId, TotalId, UseId};

pub(super) fn plan(format: &mut Format) {
    for id in format.lists.indices() {
        format.lists[id].fast_path = fast_path_of(format, &format.lists[id]);
    }
}

fn fast_path_of(format: &Format, list: &List) -> Option<FastPath> {
    if list.max <= 1 {
        return None;
    }
    if let Some(row) = row::plan(format, list) {
        return Some(FastPath::Row(row));
    }
    let cells = cells::plan(format, list)?;
    Some(FastPath::Cells(Box::new(cells)))
}

/// A list's later steps, flattened.
#[derive(Debug)]
pub(crate) enum FastPath {
    Row(Row),
    Cells(Box<Cells>),
}

/// Numbers with short literals between them.
#[derive(Debug, Default)]
pub(crate) struct Row {
    /// What comes before the first field.
    pub before: Separator,
    pub fields: Vec<Field>,
    pub ends_line: bool,
    /// Where the item's rule starts within `before`, if it is more than a number and is watched.
    pub watched_item: Option<usize>,
    /// The two fields that are the ends of an edge, if the graph is all that watches the row.
    pub plain_edge: Option<[usize; 2]>,
    pub flat_item: Option<FlatItem>,
}

impl Row {
    /// Whether anything but the numbers' own bounds looks at it.
    pub(crate) fn is_watched(&self) -> bool {
        self.watched_item.is_some() || self.fields.iter().any(|field| field.is_watched)
    }
}

/// An item whose values say all there is to know of its node in a tree: it is an `int`, or its
/// children are all `int`s.
#[derive(Debug)]
pub(crate) struct FlatItem {
    pub rule: RuleId,
    /// The rule of each child.
    pub children: Vec<RuleId>,
}

impl FlatItem {
    /// How many numbers it has.
    pub(crate) fn width(&self) -> usize {
        self.children.len().max(1)
    }
}

#[derive(Debug)]
pub(crate) struct Field {
    pub node: NodeId,
    pub kind: NumberKind,
    /// The rules that this number is, innermost first.
    pub rules: Vec<UseId>,
    /// Whether its bounds change from step to step.
    pub has_moving_bounds: bool,
    /// Whether each value must be handed to its rules.
    pub is_watched: bool,
    pub after: Separator,
}

/// Up to eight ASCII bytes, to be compared as one word.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Separator {
    pub word: u64,
    pub mask: u64,
    pub length: usize,
}

impl Separator {
    /// `None` if `byte` does not fit.
    fn push(&mut self, byte: u8) -> Option<()> {
        if self.length == size_of::<u64>() || !byte.is_ascii() {
            return None;
        }
        let shift = 8 * self.length;
        self.word |= u64::from(byte) << shift;
        self.mask |= 0xFF << shift;
        self.length += 1;
        Some(())
    }
}

/// Single characters with nothing between them, as in a grid.
#[derive(Debug)]
pub(crate) struct Cells {
    pub class: Class,
    /// Which of the bytes each `count(…)` counts.
    pub tallies: Vec<(u8, TotalId)>,
}
