//! The types that a compiled [`Format`](super::Format) is made of.
//!
//! Each of its tables has a type of id to itself, so that none indexes another's.

use std::ops::Range;
use std::sync::Arc;

use index_vec::define_index_type;

use super::{
    Atomicity, ByteSet, CharClass, FastPath, FirstSet, FlatItem, NumberKind, Ordinal, Pattern,
    Written,
};
use crate::spec::expr::{Bounds, Comparison, Expr, TotalKind};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        define_index_type! {
            $(#[$doc])*
            pub struct $name = u32;
            // The limits on a grammar keep every table far smaller.
            DISABLE_MAX_INDEX_CHECK = true;
            DEFAULT = $name::from_raw_unchecked(0);
        }
    )*};
}

ids! {
    /// A node of the format's tree. Nodes are numbered in the order of the text they match.
    NodeId,
    /// A rule of the grammar.
    RuleId,
    /// One place where a rule is called.
    UseId,
    /// A repetition of one item.
    ListId,
    /// A running `sum`, `count`, `min` or `max`.
    TotalId,
    /// All the values of one rule in one list, which `x[i]` picks from.
    SeriesId,
    /// What one `unique`, `order` or `same` remembers.
    MemoryId,
    /// The values that one `among` or one graph chooses from, or that one `distinct` counts.
    PoolId,
}

/// The root of the tree: the rule `file`, then the end of the input.
pub(crate) const ROOT: NodeId = NodeId::from_raw_unchecked(0);
/// The one use of the rule `file`.
pub(crate) const FILE: UseId = UseId::from_raw_unchecked(0);

/// The nodes from `start` up to, and without, `end`.
#[derive(Clone, Debug)]
pub(crate) struct NodeRange {
    pub start: NodeId,
    pub end: NodeId,
}

impl NodeRange {
    pub(crate) fn new(start: NodeId, end: NodeId) -> Self {
        Self { start, end }
    }

    pub(crate) fn contains(&self, node: &NodeId) -> bool {
        (self.start..self.end).contains(node)
    }
}

impl Iterator for NodeRange {
    type Item = NodeId;

    fn next(&mut self) -> Option<NodeId> {
        let node = self.start;
        if node >= self.end {
            return None;
        }
        self.start += 1;
        Some(node)
    }
}

#[derive(Debug)]
pub(crate) struct FormatNode {
    pub kind: Kind,
    pub parent: Option<NodeId>,
    /// The id after that of the last node inside this one.
    pub end: NodeId,
    /// The node's place in the grammar.
    pub span: Range<usize>,
    pub start: FirstSet,
    /// What may come right after the node.
    pub follow: ByteSet,
    /// The fewest characters that the node matches, by the grammar and any constant `count`.
    pub shortest: u64,
    /// How this text was written, if it has rules inside that make nodes.
    pub inner_rules: Option<Box<(Pattern, Atomicity)>>,
}

#[derive(Debug)]
pub enum Kind {
    Literal(Box<[u8]>),
    Number(NumberKind),
    StartOfInput,
    EndOfInput,
    Sequence(Vec<NodeId>),
    Choice(Vec<NodeId>),
    /// The lookahead `&pattern` if it is `wanted`, or else `!pattern`.
    Lookahead {
        wanted: bool,
        pattern: NodeId,
    },
    Rule(UseId),
    List(ListId),
    /// Another match of this node, which is one of those around it.
    Recursion(NodeId),
    /// A stretch with no value or line end inside, matched as a whole.
    Text(NodeId),
    /// One character of a class. This stands only inside text or a lookahead.
    Class(Box<CharClass>),
    /// A repetition inside text or a lookahead. Anywhere else, a repetition is a list.
    Repeat {
        pattern: NodeId,
        min: u64,
        max: u64,
    },
}

/// What a name in an expression stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    Latest(RuleId),
    /// The value that the rule had in the previous item of its list.
    Previous(RuleId),
    Index(ListId),
    Total(TotalId),
    /// A whole list, which has no value of its own, only elements.
    Series(SeriesId),
}

/// An expression of a key, with its names resolved.
pub(crate) type Formula = Written<Expr<Variable>>;

/// The bounds of a key, with their names resolved.
pub(crate) type KeyBounds = Written<Bounds<Variable>>;

/// A running total of one rule's values within one enclosing rule.
#[derive(Debug)]
pub(crate) struct TotalOf {
    pub total: TotalKind,
    pub rule: RuleId,
    pub within: UseId,
    /// The text of the expression that this is a total of, if it is of one. That is worked out
    /// wherever the rule ends.
    pub term: Option<String>,
    /// The values so far, if the total is a `distinct`.
    pub pool: Option<PoolId>,
}

/// The values of one rule, kept in order from where a list begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Series {
    pub rule: RuleId,
    pub list: ListId,
    /// Whether a first index picks an item of the list, and a second one a value inside that.
    pub has_rows: bool,
}

/// What each level of a recursive rule has to itself.
#[derive(Debug)]
pub(crate) struct Recursive {
    pub lists: Vec<ListId>,
    /// The rules whose latest value some key reads.
    pub rules: Vec<RuleId>,
}

/// One place where a rule is called, with its keys.
#[derive(Debug, Default)]
pub struct Use {
    /// The rule, or `None` for the unnamed item of a repetition such as `(a ~ b)*`.
    pub(crate) rule: Option<RuleId>,
    /// The rule that this use calls again, if it is nothing but a recursive call. It then has no
    /// `rule` of its own.
    pub(crate) calls_again: Option<RuleId>,
    /// What each level has to itself, if a call inside this use comes back here.
    pub(crate) recursive: Option<Recursive>,
    /// How many times the rule may be nested inside itself.
    pub(crate) depth: Option<u64>,
    /// Whether the rule's matches are nodes of an input's tree.
    pub(crate) makes_node: bool,
    pub(crate) node: NodeId,
    pub(crate) body: NodeId,
    /// The kind of number, if the rule is a number and nothing else.
    pub(crate) number: Option<NumberKind>,
    pub(crate) range: Option<KeyBounds>,
    pub(crate) decimals: Option<KeyBounds>,
    pub(crate) length: Option<KeyBounds>,
    pub(crate) checks: Vec<KeyCheck>,
    pub(crate) interesting: Vec<Formula>,
    /// What `interesting` has for text.
    pub(crate) interesting_texts: Vec<Written<String>>,
    /// The words that the generator draws the rule's text from, if there are any.
    pub words: Arc<[Written<String>]>,
    /// Whether some expression reads the rule's latest value.
    pub(crate) is_stored: bool,
    /// Whether the rule's text must be kept until it ends.
    pub(crate) keeps_text: bool,
    /// The totals that the rule's values go into.
    pub(crate) feeds: Vec<TotalId>,
    /// The totals of an expression that is worked out where the rule ends.
    pub(crate) terms: Vec<(TotalId, Formula)>,
    pub(crate) series: Vec<SeriesId>,
    /// The totals that run within the rule, and so start again with it.
    pub(crate) resets: Vec<TotalId>,
    /// The pools that the rule's values go into.
    pub(crate) pools: Vec<PoolId>,
}

impl Use {
    /// The rule that is called here, whether or not the call is recursive.
    pub(super) fn called_rule(&self) -> Option<RuleId> {
        self.rule.or(self.calls_again)
    }

    /// The rule, if its matches here are nodes of an input's tree.
    pub(crate) fn node_rule(&self) -> Option<RuleId> {
        if self.makes_node { self.rule } else { None }
    }

    pub(crate) fn adds_to(&self, total: TotalId) -> bool {
        self.feeds.contains(&total) || self.terms.iter().any(|(own, _)| *own == total)
    }

    /// Whether anything but the rule's own `range` and `decimals` looks at it.
    pub(crate) fn is_watched(&self) -> bool {
        self.is_examined() || !self.feeds.is_empty()
    }

    /// Whether anything but the rule's own `range` and `decimals`, and the totals it feeds, looks
    /// at it.
    pub(super) fn is_examined(&self) -> bool {
        self.is_stored
            || self.length.is_some()
            || !self.checks.is_empty()
            || !self.resets.is_empty()
            || !self.pools.is_empty()
            || !self.terms.is_empty()
            || !self.series.is_empty()
    }
}

/// What must hold where a rule ends.
#[derive(Debug)]
pub(crate) enum KeyCheck {
    Equals(Formula),
    Among(PoolId),
    Order {
        order: Order,
        memory: MemoryId,
    },
    /// No two items have the same fields, or with no fields the same text.
    Unique {
        fields: Vec<Formula>,
        memory: MemoryId,
    },
    Same {
        formula: Formula,
        ordinal: Ordinal,
        memory: MemoryId,
    },
    Assert {
        formula: Formula,
        ordinal: Ordinal,
    },
    Edge(ListId),
    Vertex(ListId),
}

/// A repetition of one item. Each *step* is the item with what stands before and after it.
#[derive(Debug, Default)]
pub(crate) struct List {
    pub node: NodeId,
    pub item: UseId,
    /// The nodes of the first step, and of the later ones. In `x ~ (" " ~ x)*`, the first has no
    /// separator.
    pub steps: [Vec<NodeId>; 2],
    /// How the first step and each later one may begin.
    pub step_starts: [FirstSet; 2],
    /// What ends the list unless it is empty, as in `(x ~ (" " ~ x)* ~ "\n")?`.
    pub close: Option<NodeId>,
    /// The grammar's bounds, narrowed by a constant `count`.
    pub min: u64,
    pub max: u64,
    pub count: Option<KeyBounds>,
    /// Whether `count` depends on the input.
    pub is_driven: bool,
    /// Whether a lookahead comes before each item.
    pub is_guarded: bool,
    pub layout: Layout,
    pub graph: Option<Graph>,
    pub polygon: Option<Polygon>,
    /// What is forgotten when the list begins.
    pub memories: Vec<MemoryId>,
    /// What is forgotten when the list's next item begins.
    pub expiring: Vec<RuleId>,
    /// The rules whose value the next item can still read with `prev`.
    pub recalled: Vec<RuleId>,
    /// The pools that lose an item's values when the next item begins.
    pub expiring_pools: Vec<PoolId>,
    /// The pools that show an item's values only once the next item begins.
    pub delayed_pools: Vec<PoolId>,
    /// The series that start again with the list.
    pub series: Vec<SeriesId>,
    /// The series of inner lists, which are forgotten when this one's next item begins.
    pub expiring_series: Vec<SeriesId>,
    pub fast_path: Option<FastPath>,
}

impl List {
    /// What the later items are like, if each is nothing but whole numbers.
    pub(crate) fn flat_item(&self) -> Option<&FlatItem> {
        match &self.fast_path {
            Some(FastPath::Row(row)) => row.flat_item.as_ref(),
            _ => None,
        }
    }

    /// The nodes of each step but the first.
    pub(super) fn later_step(&self) -> &[NodeId] {
        self.step(1)
    }

    /// How each step but the first may begin.
    pub(super) fn later_start(&self) -> FirstSet {
        *self.step_start(1)
    }

    /// The nodes of the step that comes after `done` items.
    pub(crate) fn step(&self, done: u64) -> &[NodeId] {
        &self.steps[usize::from(done > 0)]
    }

    /// How the step that comes after `done` items may begin.
    pub(crate) fn step_start(&self, done: u64) -> &FirstSet {
        &self.step_starts[usize::from(done > 0)]
    }
}

/// How a list's steps lie on lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    /// The steps are all within one line.
    Inline,
    /// Each step is one whole line.
    Lines,
    #[default]
    Blocks,
}

/// The graph whose edges are a list's items.
#[derive(Debug)]
pub(crate) struct Graph {
    pub nodes: Nodes,
    pub ends: [Formula; 2],
    pub shape: GraphShape,
    /// The node that the edges of a rooted tree point away from, if the spec says which.
    pub root: Option<Formula>,
    pub degrees: Vec<(Degree, KeyBounds)>,
}

/// The polygon whose vertices are a list's items.
#[derive(Debug)]
pub(crate) struct Polygon {
    pub vertex: [Formula; 2],
    pub shape: PolygonShape,
}

/// What the ends of a graph's edges are chosen from.
#[derive(Debug)]
pub(crate) enum Nodes {
    Range(KeyBounds),
    Pool(PoolId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Order {
    pub name: &'static str,
    /// How each value compares with the one before it.
    pub step: Comparison,
}

/// What a graph's `is` and `directed` ask for. A tree is a connected forest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GraphShape {
    pub directed: bool,
    pub simple: bool,
    pub connected: bool,
    pub forest: bool,
    pub dag: bool,
    /// Whether the graph is a tree whose edges point away from one node.
    pub rooted: bool,
    pub bipartite: bool,
    pub strongly_connected: bool,
}

/// Which of a node's edges are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Degree {
    /// Every edge is counted, and a loop twice.
    All,
    In,
    Out,
}

impl Degree {
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "degree",
            Self::In => "in-degree",
            Self::Out => "out-degree",
        }
    }

    /// Which of the two `ends` of an edge this degree counts for.
    #[inline]
    pub(crate) fn counted<T>(self, ends: &[T; 2]) -> &[T] {
        match self {
            Self::All => ends,
            Self::Out => &ends[..1],
            Self::In => &ends[1..],
        }
    }
}

/// What a polygon must be, besides simple.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PolygonShape {
    pub convex: bool,
    /// Whether no three vertices in a row lie on one line.
    pub no_collinear: bool,
    pub orientation: Option<Orientation>,
}

/// The way that a polygon goes round, with the y axis pointing up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Orientation {
    Clockwise,
    Counterclockwise,
}
