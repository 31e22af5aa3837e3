//! The tree of a valid input: its text, and what each part of the format matched in it.
//!
//! The matches lie in one vector, in the order of the text, each before those inside it. There are
//! two views of them. A [`Node`] is a match of a named rule, as pest would report it, and is what
//! the library shows. A [`Part`] is any match, a list or a choice too, which is what editing and
//! shrinking work on. A tree never changes: a [`Draft`] holds edits beside it.
//!
//! A match for every number costs several times what reading the number does. So a tree that is
//! only on its way into the caller's types may be *packed*: each run of rows of whole numbers from
//! the fast path is one match, with its values. Whoever needs more than the values unpacks the
//! tree first. No packed tree is ever public.

mod draft;
mod node;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use draft::Draft;
pub(crate) use draft::{Edited, Edits, Shift, Taken};
use index_vec::{IndexVec, define_index_type};
pub use node::Node;
use support::stack;
use support::text::is_continuation;

use super::constraints::Location;
use crate::spec::format::{FlatItem, Format, Kind, ListId, NodeId, RuleId};

/// The most rows in one packed run.
const MAX_RUN: u64 = 1024;

define_index_type! {
    /// A match of one tree. Matches are numbered in the order of the text, outermost first.
    pub struct MatchId = usize;
}

define_index_type! {
    /// One run of packed rows.
    pub(crate) struct RunId = u32;
}

/// A valid input, parsed. `Display` prints it back, byte for byte.
///
/// `Spec::parse` makes one, and [`Tree::edit`] starts a changed copy.
#[derive(Clone)]
pub struct Tree {
    format: Arc<Format>,
    text: Vec<u8>,
    matches: IndexVec<MatchId, TreeMatch>,
    packed: PackedRuns,
    /// Where `text` starts in the input, if the tree is of one record.
    origin: Location,
    lines: OnceLock<LineIndex>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct TreeMatch {
    node: NodeId,
    label: MatchLabel,
    span: Range<usize>,
    /// How many matches it spans, itself included.
    size: usize,
}

/// What a match is to the tree's [`Node`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MatchLabel {
    /// The match is no node: it is a literal, a list, a silent rule and the like.
    None,
    Rule(RuleId),
    /// It is a rule inside text, which the format matches as a whole.
    RuleInText(RuleId),
    /// It stands for several items of a list, each a match of this rule.
    Packed(RuleId, RunId),
}

impl MatchLabel {
    /// The label of a match of the format's `node`.
    pub(crate) fn of(format: &Format, node: NodeId) -> Self {
        let call = format.as_use(node);
        let rule = call.and_then(|id| format.uses[id].node_rule());
        rule.map_or(Self::None, Self::Rule)
    }
}

/// The values of a packed tree's rows.
#[derive(Clone, Default)]
struct PackedRuns {
    values: Vec<i64>,
    runs: IndexVec<RunId, Range<usize>>,
    needs_unpacking: OnceLock<()>,
}

/// Consecutive items of one list, as their values alone.
#[derive(Clone, Copy)]
pub(crate) struct PackedRows<'t> {
    pub item: &'t FlatItem,
    /// The values, row after row.
    pub values: &'t [i64],
}

impl Tree {
    /// The match of the rule `file`.
    pub fn root(&self) -> Node<'_> {
        Node::new(self.part(MatchId::new(0)))
    }

    /// Starts a copy to change, which `Spec::repair` makes a valid input again.
    pub fn edit(&self) -> Draft<'_> {
        Draft::new(self, Edits::default())
    }

    #[doc(hidden)]
    pub fn format(&self) -> &Format {
        &self.format
    }

    #[doc(hidden)]
    pub fn bytes(&self) -> &[u8] {
        &self.text
    }

    #[doc(hidden)]
    pub fn into_bytes(self) -> Vec<u8> {
        self.text
    }

    pub(crate) fn part(&self, id: MatchId) -> Part<'_> {
        Part { tree: self, id }
    }

    /// The part at `id`, unless an edit has left the tree with fewer.
    pub(crate) fn get(&self, id: MatchId) -> Option<Part<'_>> {
        (id < self.matches.len()).then(|| self.part(id))
    }

    /// Every match, in the order of the text.
    #[doc(hidden)]
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Part<'_>> + ExactSizeIterator {
        self.parts_in(0..self.matches.len())
    }

    /// The matches of one node of the format.
    pub(crate) fn parts_of(&self, node: NodeId) -> impl Iterator<Item = Part<'_>> {
        self.parts().filter(move |part| part.node() == node)
    }

    fn parts_in(
        &self,
        indices: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Part<'_>> + ExactSizeIterator {
        indices.map(|index| self.part(MatchId::new(index)))
    }

    /// The line and column of an offset in the text.
    fn locate(&self, offset: usize) -> (u64, u64) {
        let index = self.lines.get_or_init(|| LineIndex::new(&self.text));
        let line_ends = index.line_ends.partition_point(|&end| end < offset);
        let (line_start, first_column) = match line_ends {
            0 => (0, self.origin.column),
            _ => (index.line_ends[line_ends - 1] + 1, 1),
        };
        let characters = index.characters_before(offset) - index.characters_before(line_start);
        let line = self.origin.line + line_ends as u64;
        (line, first_column + characters as u64)
    }
}

/// How the reader makes a tree.
impl Tree {
    pub(super) fn empty(format: Arc<Format>) -> Self {
        Self {
            format,
            text: Vec::new(),
            matches: IndexVec::new(),
            packed: PackedRuns::default(),
            origin: Location::default(),
            lines: OnceLock::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.matches.is_empty()
    }

    /// Starts a match at `start`. Those that are started before it ends lie inside it.
    pub(super) fn start_match(&mut self, node: NodeId, label: MatchLabel, start: usize) -> MatchId {
        self.matches.push(TreeMatch {
            node,
            label,
            span: start..start,
            size: 1,
        })
    }

    pub(super) fn end_match(&mut self, id: MatchId, end: usize) {
        let size = self.matches.len() - id.index();
        let found = &mut self.matches[id];
        found.span.end = end;
        found.size = size;
    }

    /// The id that the next match will get.
    pub(super) fn next_match(&self) -> MatchId {
        self.matches.next_idx()
    }

    /// Takes back the matches from `id` on.
    pub(super) fn backtrack(&mut self, id: MatchId) {
        self.matches.truncate(id.index());
    }

    pub(super) fn set_text(&mut self, text: &[u8], origin: Location) {
        self.text.extend_from_slice(text);
        self.origin = origin;
    }

    /// Empties the tree for the next record, and keeps its memory.
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.matches.clear();
        self.packed.values.clear();
        self.packed.runs.clear();
        self.packed.needs_unpacking.take();
        self.lines.take();
    }

    /// Moves the content out, and leaves the tree empty.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::empty(self.format.clone()))
    }
}

/// Packing and unpacking.
impl Tree {
    /// Where the fast path puts the next run, of up to `most` rows of `width` values.
    pub(super) fn room_for_rows(&mut self, most: u64, width: usize) -> &mut [i64] {
        let values = &mut self.packed.values;
        let first = values.len();
        // A list may have no bound and yet end soon.
        let rows = most.min(MAX_RUN) as usize;
        values.resize(first + rows * width, 0);
        &mut values[first..]
    }

    /// Makes a match of the first `rows` rows that were put in `room_for_rows`.
    pub(super) fn pack(&mut self, list: ListId, rows: usize, span: Range<usize>) {
        let list = &self.format.lists[list];
        let item = list.flat_item().expect("only flat items are packed");
        let first = self.packed.runs.last().map_or(0, |run| run.end);
        let values = first..first + rows * item.width();
        self.packed.values.truncate(values.end);
        if rows > 0 {
            let label = MatchLabel::Packed(item.rule, self.packed.runs.push(values));
            let id = self.start_match(list.node, label, span.start);
            self.end_match(id, span.end);
        }
    }

    pub(super) fn is_packed(&self) -> bool {
        !self.packed.runs.is_empty()
    }

    /// Notes that a reader of this packed tree wanted more than the values of its rows.
    pub(super) fn ask_for_unpacking(&self) {
        self.packed.needs_unpacking.get_or_init(|| ());
    }

    pub(super) fn needs_unpacking(&self) -> bool {
        self.packed.needs_unpacking.get().is_some()
    }

    /// A copy of the tree that has a match for everything.
    pub(super) fn unpacked(&self) -> Self {
        let mut tree = Self::empty(self.format.clone());
        tree.set_text(&self.text, self.origin);
        tree.copy(self.root().part());
        tree
    }

    fn copy(&mut self, part: Part<'_>) {
        let Range { start, end } = part.span();
        if let (MatchLabel::Packed(..), &Kind::List(list)) = (part.label(), part.kind()) {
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

    /// Adds the matches of `nodes`, which are known to match in turn at `at`, and gives their end.
    fn match_all(&mut self, format: &Format, nodes: &[NodeId], mut at: usize) -> usize {
        for &node in nodes {
            let id = self.start_match(node, MatchLabel::of(format, node), at);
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

impl fmt::Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.root().text())
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Tree")
            .field(&String::from_utf8_lossy(&self.text))
            .finish()
    }
}

/// What one node of the format matched.
#[derive(Clone, Copy, Debug)]
pub struct Part<'t> {
    pub tree: &'t Tree,
    pub id: MatchId,
}

impl<'t> Part<'t> {
    fn found(self) -> &'t TreeMatch {
        &self.tree.matches[self.id]
    }

    pub fn node(self) -> NodeId {
        self.found().node
    }

    pub fn kind(self) -> &'t Kind {
        &self.tree.format.nodes[self.node()].kind
    }

    pub(crate) fn label(self) -> MatchLabel {
        self.found().label
    }

    pub fn span(self) -> Range<usize> {
        self.found().span.clone()
    }

    pub fn bytes(self) -> &'t [u8] {
        &self.tree.text[self.span()]
    }

    /// Whether it is a number or a text: something that an edit can respell.
    pub fn is_value(self) -> bool {
        self.label() == MatchLabel::None && matches!(self.kind(), Kind::Number(_) | Kind::Text(_))
    }

    /// The id of the first match after it that is not inside it.
    pub(crate) fn end(self) -> MatchId {
        self.id + self.found().size
    }

    /// The match itself, and everything inside it.
    pub(crate) fn subtree(self) -> impl Iterator<Item = Part<'t>> {
        self.tree.parts_in(self.id.index()..self.end().index())
    }

    /// The matches that start before it or enclose it, nearest first.
    pub(crate) fn earlier(self) -> impl Iterator<Item = Part<'t>> {
        self.tree.parts_in(0..self.id.index()).rev()
    }

    /// The matches after its start, those inside it first.
    pub(crate) fn later(self) -> impl Iterator<Item = Part<'t>> {
        self.tree
            .parts_in(self.id.index() + 1..self.tree.matches.len())
    }

    pub fn children(self) -> impl Iterator<Item = Part<'t>> {
        let inside = move |id: MatchId| (id < self.end()).then(|| self.tree.part(id));
        std::iter::successors(inside(self.id + 1), move |child| inside(child.end()))
    }

    /// A list's items, without what stands between them. Anything else has none.
    pub fn items(self) -> impl Iterator<Item = Part<'t>> {
        let format = self.tree.format();
        let item = format
            .as_list(self.node())
            .map(|list| format.item_node(list));
        self.children()
            .filter(move |child| Some(child.node()) == item)
    }

    /// The rows that the match stands for, if it is a packed run.
    pub(super) fn packed_rows(self) -> Option<PackedRows<'t>> {
        let MatchLabel::Packed(_, run) = self.label() else {
            return None;
        };
        let format = self.tree.format();
        let item = format.lists[format.as_list(self.node())?].flat_item()?;
        let PackedRuns { values, runs, .. } = &self.tree.packed;
        Some(PackedRows {
            item,
            values: &values[runs[run].clone()],
        })
    }
}

/// What turns an offset into a line and a column with no scan of the text.
#[derive(Clone)]
struct LineIndex {
    line_ends: Vec<usize>,
    /// The offsets of the bytes that continue a character.
    continuations: Vec<usize>,
}

impl LineIndex {
    fn new(text: &[u8]) -> Self {
        Self {
            line_ends: memchr::memchr_iter(b'\n', text).collect(),
            continuations: (0..text.len())
                .filter(|&at| is_continuation(text[at]))
                .collect(),
        }
    }

    fn characters_before(&self, offset: usize) -> usize {
        offset - self.continuations.partition_point(|&at| at < offset)
    }
}
