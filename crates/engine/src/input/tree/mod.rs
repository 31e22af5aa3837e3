//! The tree of a valid input: its text, and what each part of the format matched in it.
//!
//! There are two views of it. A [`Node`] is a match of a named rule, as pest would report it. A
//! [`Part`] is any match, a list or a choice too, which is what editing and shrinking work on.

mod draft;
mod edits;
mod node;
mod packed;
mod recount;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use index_vec::{IndexVec, define_index_type};

pub use draft::Draft;
pub(crate) use edits::{Edited, Edits, Taken};
pub use node::Node;
pub(crate) use packed::{PackedRows, RunId};

use super::constraints::Location;
use crate::spec::format::{Format, Kind, NodeId, RuleId};
use support::text::is_continuation;

define_index_type! {
    /// A match of one tree. Matches are numbered in the order of the text, outermost first.
    pub struct MatchId = usize;
}

/// A valid input, parsed. `Display` prints it back, byte for byte.
///
/// `Spec::parse` makes one, and [`Tree::edit`] starts a changed copy.
#[derive(Clone)]
pub struct Tree {
    format: Arc<Format>,
    text: Vec<u8>,
    matches: IndexVec<MatchId, Match>,
    packed: packed::Runs,
    /// Where `text` starts in the input, if the tree is of one record.
    origin: Location,
    lines: OnceLock<LineIndex>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Match {
    node: NodeId,
    label: Label,
    span: Range<usize>,
    /// How many matches it spans, itself included.
    size: usize,
}

/// What a match is to the tree's [`Node`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// No node: a literal, a list, a silent rule and the like.
    None,
    Rule(RuleId),
    /// A rule inside text, which the format matches as a whole.
    RuleInText(RuleId),
    /// Several items of a list, each a match of this rule. See [`PackedRows`].
    Packed(RuleId, RunId),
}

impl Label {
    /// Of a match of the format's `node`.
    pub fn of(format: &Format, node: NodeId) -> Self {
        match format
            .as_use(node)
            .and_then(|id| format.uses[id].node_rule())
        {
            Some(rule) => Self::Rule(rule),
            None => Self::None,
        }
    }
}

impl Tree {
    /// The match of the rule `file`.
    pub fn root(&self) -> Node<'_> {
        Node::new(self.part(MatchId::new(0)))
    }

    /// A copy to change, which `Spec::repair` makes a valid input again.
    pub fn edit(&self) -> Draft<'_> {
        Draft::new(self, Edits::default())
    }

    pub fn format(&self) -> &Format {
        &self.format
    }

    pub fn bytes(&self) -> &[u8] {
        &self.text
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.text
    }

    pub fn part(&self, id: MatchId) -> Part<'_> {
        Part { tree: self, id }
    }

    /// The part at `id`, unless an edit has left the tree with fewer.
    pub fn get(&self, id: MatchId) -> Option<Part<'_>> {
        (id < self.matches.len()).then(|| self.part(id))
    }

    /// Every match, in the order of the text.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Part<'_>> + ExactSizeIterator {
        self.parts_in(0..self.matches.len())
    }

    /// The matches of one node of the format.
    pub fn parts_of(&self, node: NodeId) -> impl Iterator<Item = Part<'_>> {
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
        (
            self.origin.line + line_ends as u64,
            first_column + characters as u64,
        )
    }
}

/// How the reader makes a tree.
impl Tree {
    pub(super) fn empty(format: Arc<Format>) -> Self {
        Self {
            format,
            text: Vec::new(),
            matches: IndexVec::new(),
            packed: packed::Runs::default(),
            origin: Location::default(),
            lines: OnceLock::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.matches.is_empty()
    }

    /// Starts a match at `start`. Those that are started before it ends lie inside it.
    pub(super) fn start_match(&mut self, node: NodeId, label: Label, start: usize) -> MatchId {
        self.matches.push(Match {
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

    /// Empties it for the next record, and keeps its memory.
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.matches.clear();
        self.packed.clear();
        self.lines.take();
    }

    /// Moves its content out, and leaves it empty.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::empty(self.format.clone()))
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
    fn found(self) -> &'t Match {
        &self.tree.matches[self.id]
    }

    pub fn node(self) -> NodeId {
        self.found().node
    }

    pub fn kind(self) -> &'t Kind {
        &self.tree.format.nodes[self.node()].kind
    }

    pub fn label(self) -> Label {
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
        self.label() == Label::None && matches!(self.kind(), Kind::Number(_) | Kind::Text(_))
    }

    /// The id of the first match after it that is not inside it.
    pub fn end(self) -> MatchId {
        self.id + self.found().size
    }

    /// Itself and everything inside it.
    pub(crate) fn subtree(self) -> impl Iterator<Item = Part<'t>> {
        self.tree.parts_in(self.id.index()..self.end().index())
    }

    /// The matches that start before it or enclose it, nearest first.
    pub fn earlier(self) -> impl Iterator<Item = Part<'t>> {
        self.tree.parts_in(0..self.id.index()).rev()
    }

    /// The matches after its start, those inside it first.
    pub fn later(self) -> impl Iterator<Item = Part<'t>> {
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
