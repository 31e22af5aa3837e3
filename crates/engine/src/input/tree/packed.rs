//! Rows of whole numbers, kept as their values alone.
//!
//! A match for every number would cost several times what reading it does. So a tree that is only
//! on its way into the caller's types keeps each run of rows from the fast path as one match.
//! Whoever needs more than the values unpacks the tree first. No packed tree is ever public.

use std::ops::Range;

use index_vec::{IndexVec, define_index_type};
use support::stack;

use super::{Label, Part, Tree};
use crate::spec::format::{FlatItem, Format, Kind, ListId, NodeId};

/// The most rows in one run.
const MAX_RUN: u64 = 1024;

define_index_type! {
    /// One run of packed rows.
    pub struct RunId = u32;
}

#[derive(Clone, Default)]
pub(super) struct Runs {
    values: Vec<i64>,
    runs: IndexVec<RunId, Range<usize>>,
}

impl Runs {
    pub(super) fn clear(&mut self) {
        self.values.clear();
        self.runs.clear();
    }
}

/// Consecutive items of one list.
#[derive(Clone, Copy)]
pub(crate) struct PackedRows<'t> {
    pub item: &'t FlatItem,
    /// Row after row.
    pub values: &'t [i64],
}

impl<'t> Part<'t> {
    pub(crate) fn packed_rows(self) -> Option<PackedRows<'t>> {
        let Label::Packed(_, run) = self.label() else {
            return None;
        };
        let format = self.tree.format();
        let item = format.lists[format.as_list(self.node())?].flat_item()?;
        let Runs { values, runs } = &self.tree.packed;
        Some(PackedRows {
            item,
            values: &values[runs[run].clone()],
        })
    }
}

impl Tree {
    /// Where the fast path puts the next run, of up to `most` rows of `width` values.
    pub(in crate::input) fn room_for_rows(&mut self, most: u64, width: usize) -> &mut [i64] {
        let values = &mut self.packed.values;
        let first = values.len();
        // A list may have no bound and yet end soon.
        let rows = most.min(MAX_RUN) as usize;
        values.resize(first + rows * width, 0);
        &mut values[first..]
    }

    /// Makes a match of the first `rows` rows that were put in `room_for_rows`.
    pub(in crate::input) fn pack(&mut self, list: ListId, rows: usize, span: Range<usize>) {
        let list = &self.format.lists[list];
        let item = list.flat_item().expect("only flat items are packed");
        let first = self.packed.runs.last().map_or(0, |run| run.end);
        let values = first..first + rows * item.width();
        self.packed.values.truncate(values.end);
        if rows > 0 {
            let label = Label::Packed(item.rule, self.packed.runs.push(values));
            let id = self.start_match(list.node, label, span.start);
            self.end_match(id, span.end);
        }
    }

    pub fn is_packed(&self) -> bool {
        !self.packed.runs.is_empty()
    }

    /// The same tree with a match for everything.
    pub fn unpacked(&self) -> Self {
        let mut tree = Self::empty(self.format.clone());
        tree.set_text(&self.text, self.origin);
        tree.copy(self.root().part());
        tree
    }

    fn copy(&mut self, part: Part<'_>) {
        let Range { start, end } = part.span();
        if let (Label::Packed(..), &Kind::List(list)) = (part.label(), part.kind()) {
            let format = part.tree.format();
            let mut at = start;
            while at < end {
                at = self.match_all(format, format.lists[list].step(1), at);
            }
            return;
        }
        let id = self.start_match(part.node(), part.label(), start);
        for child in part.children() {
            stack::deeper(|| self.copy(child));
        }
        self.end_match(id, end);
    }

    /// Adds the matches of `nodes`, which are known to match in turn at `at`, and returns their end.
    fn match_all(&mut self, format: &Format, nodes: &[NodeId], mut at: usize) -> usize {
        for &node in nodes {
            let id = self.start_match(node, Label::of(format, node), at);
            at = match &format.nodes[node].kind {
                Kind::Literal(bytes) => at + bytes.len(),
                Kind::Sequence(parts) => self.match_all(format, parts, at),
                &Kind::Rule(rule) => self.match_all(format, &[format.uses[rule].body], at),
                &Kind::List(list) => {
                    let list = &format.lists[list];
                    (0..list.max).fold(at, |at, done| self.match_all(format, list.step(done), at))
                }
                Kind::Number(_) => {
                    // The first byte is a digit or a sign.
                    let rest = self.text[at + 1..].iter();
                    at + 1 + rest.take_while(|byte| byte.is_ascii_digit()).count()
                }
                _ => unreachable!("a flat item has only numbers and literals"),
            };
            self.end_match(id, at);
        }
        at
    }
}
