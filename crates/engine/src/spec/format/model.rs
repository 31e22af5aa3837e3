//! The types that a compiled format is made of.

use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;
use support::diagnostic::Source;

use super::{
    Atomicity, ByteSet, Class, Degree, FastPath, FlatItem, Grammar, GraphShape, ListId, MemoryId,
    NodeId, NumberKind, Order, Ordinal, Outline, Pattern, PolygonShape, PoolId, RuleId, SeriesId,
    Symbol, TotalId, UseId, Written,
};
use crate::spec::expr::{Bounds, Expr, Total};

/// A grammar and its keys as one tree, with a table for each kind of thing in it.
#[derive(Debug)]
pub struct Format {
    pub grammar: Source,
    pub manifest: Source,
    /// The name of each rule.
    pub rules: IndexVec<RuleId, String>,
    /// The grammar as it was written, with no call written out.
    pub syntax: Arc<Grammar>,
    pub outline: Outline,
    /// In the order of the text they match, each before those inside it.
    pub nodes: IndexVec<NodeId, Node>,
    pub uses: IndexVec<UseId, Use>,
    pub lists: IndexVec<ListId, List>,
    pub totals: IndexVec<TotalId, TotalOf>,
    /// The rule whose values each pool holds.
    pub pools: IndexVec<PoolId, RuleId>,
    /// The list that each memory runs along.
    pub memories: IndexVec<MemoryId, ListId>,
    pub series: IndexVec<SeriesId, Series>,
    /// Whether the grammar names `\r`, which is otherwise taken for a wrong line end.
    pub reads_carriage_return: bool,
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub parent: Option<NodeId>,
    /// One past the last node inside it.
    pub end: NodeId,
    /// Its place in the grammar.
    pub span: Range<usize>,
    pub start: Start,
    /// What may come right after it.
    pub follow: ByteSet,
    /// The fewest characters that it matches, by the grammar and any constant `count`.
    pub shortest: u64,
    /// For text with rules inside that make nodes: how it was written.
    pub inner_rules: Option<Box<(Pattern, Atomicity)>>,
}

/// How a match may begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Start {
    pub bytes: ByteSet,
    pub may_be_empty: bool,
}

impl Start {
    #[inline]
    pub fn allows(&self, next: Symbol) -> bool {
        self.may_be_empty || self.bytes.contains(next)
    }
}

#[derive(Debug)]
pub enum Kind {
    Literal(Box<[u8]>),
    Number(NumberKind),
    StartOfInput,
    EndOfInput,
    Sequence(Vec<NodeId>),
    Choice(Vec<NodeId>),
    /// `&pattern` if it is `wanted`, or else `!pattern`.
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
    /// Only inside text or a lookahead.
    Class(Box<Class>),
    /// Only inside text or a lookahead.
    Repeat {
        pattern: NodeId,
        min: u64,
        max: u64,
    },
}

/// What a name in an expression stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Latest(RuleId),
    /// The value that the rule had in the previous item of its list.
    Previous(RuleId),
    Index(ListId),
    Total(TotalId),
    /// It has no value of its own, only elements.
    Series(SeriesId),
}

/// An expression of a key, with its names resolved.
pub(crate) type Formula = Written<Expr<Variable>>;
/// The bounds of a key, with their names resolved.
pub type Limits = Written<Bounds<Variable>>;

/// A running total of one rule's values within one enclosing rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TotalOf {
    pub total: Total,
    pub rule: RuleId,
    pub within: UseId,
    /// If it is of an expression, which is worked out where the rule ends: how that is written.
    pub term: Option<String>,
    /// For `distinct`: the values so far.
    pub pool: Option<PoolId>,
}

/// The values of one rule, kept in order from where a list begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    pub rule: RuleId,
    pub list: ListId,
    /// Whether a first index picks an item of the list, and a second one a value inside that.
    pub has_rows: bool,
}

/// What each level of a recursive rule has to itself.
#[derive(Debug)]
pub struct Recursive {
    pub lists: Vec<ListId>,
    /// Those whose latest value some key reads.
    pub rules: Vec<RuleId>,
}

/// One place where a rule is called, with its keys.
#[derive(Debug, Default)]
pub struct Use {
    /// `None` for the unnamed item of a repetition such as `(a ~ b)*`.
    pub rule: Option<RuleId>,
    /// Set if it is nothing but a recursive call of this rule. It then has no `rule` of its own.
    pub calls_again: Option<RuleId>,
    /// Set if a call inside it comes back here.
    pub recursive: Option<Recursive>,
    /// How many times it may be nested inside itself.
    pub depth: Option<u64>,
    /// Whether its matches are nodes of an input's tree.
    pub makes_node: bool,
    pub node: NodeId,
    pub body: NodeId,
    /// Set if the rule is a number and nothing else.
    pub number: Option<NumberKind>,
    pub range: Option<Limits>,
    pub decimals: Option<Limits>,
    pub length: Option<Limits>,
    pub checks: Vec<Check>,
    pub interesting: Vec<Formula>,
    /// What `interesting` has for text.
    pub interesting_texts: Vec<Written<String>>,
    /// What the generator draws its text from, if there are any.
    pub words: Arc<[Written<String>]>,
    /// Whether some expression reads its latest value.
    pub is_stored: bool,
    /// Whether its text must be kept until it ends.
    pub keeps_text: bool,
    /// The totals that its values go into.
    pub feeds: Vec<TotalId>,
    /// The totals of an expression that is worked out where it ends.
    pub terms: Vec<(TotalId, Formula)>,
    pub series: Vec<SeriesId>,
    /// The totals that run within it, and so start again with it.
    pub resets: Vec<TotalId>,
    /// The pools that its values go into.
    pub pools: Vec<PoolId>,
}

impl Use {
    /// Its rule, if its matches are nodes of an input's tree.
    pub(crate) fn node_rule(&self) -> Option<RuleId> {
        if self.makes_node { self.rule } else { None }
    }

    pub(crate) fn adds_to(&self, total: TotalId) -> bool {
        self.feeds.contains(&total) || self.terms.iter().any(|(own, _)| *own == total)
    }

    /// Whether anything but its own `range` and `decimals` looks at it.
    pub(crate) fn is_watched(&self) -> bool {
        self.is_examined() || !self.feeds.is_empty()
    }

    /// Whether anything but its own `range` and `decimals`, and the totals it feeds, looks at it.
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
pub enum Check {
    Equals(Formula),
    Among(PoolId),
    Order {
        order: Order,
        memory: MemoryId,
    },
    /// With no fields, the rule's text is compared.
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
pub struct List {
    pub node: NodeId,
    pub item: UseId,
    /// The nodes of the first step, and of the later ones. In `x ~ (" " ~ x)*`, the first has no
    /// separator.
    pub steps: [Vec<NodeId>; 2],
    /// How each of those two steps may begin.
    pub step_starts: [Start; 2],
    /// What ends the list unless it is empty, as in `(x ~ (" " ~ x)* ~ "\n")?`.
    pub close: Option<NodeId>,
    /// The grammar's bounds, narrowed by a constant `count`.
    pub min: u64,
    pub max: u64,
    pub count: Option<Limits>,
    /// Whether `count` depends on the input.
    pub is_driven: bool,
    /// Whether a lookahead comes before each item.
    pub is_guarded: bool,
    pub layout: Layout,
    pub graph: Option<Graph>,
    pub polygon: Option<Polygon>,
    /// What is forgotten when the list begins.
    pub memories: Vec<MemoryId>,
    /// What is forgotten when its next item begins.
    pub expiring: Vec<RuleId>,
    /// The rules whose value the next item can still read with `prev`.
    pub recalled: Vec<RuleId>,
    /// The pools that lose an item's values when the next item begins.
    pub expiring_pools: Vec<PoolId>,
    /// The pools that show an item's values only once the next item begins.
    pub delayed_pools: Vec<PoolId>,
    /// Those that start again with it.
    pub series: Vec<SeriesId>,
    /// Those of inner lists, which are forgotten when its next item begins.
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
    pub(super) fn later_start(&self) -> Start {
        *self.step_start(1)
    }

    /// The nodes of the step that comes after `done` items.
    pub fn step(&self, done: u64) -> &[NodeId] {
        &self.steps[usize::from(done > 0)]
    }

    /// How the step that comes after `done` items may begin.
    pub(crate) fn step_start(&self, done: u64) -> &Start {
        &self.step_starts[usize::from(done > 0)]
    }
}

/// How a list's steps lie on lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// All within one line.
    Inline,
    /// One whole line each.
    Lines,
    #[default]
    Blocks,
}

/// The graph whose edges are a list's items.
#[derive(Debug)]
pub struct Graph {
    pub nodes: Nodes,
    pub ends: [Formula; 2],
    pub shape: GraphShape,
    /// The node that the edges of a rooted tree point away from, if the spec says which.
    pub root: Option<Formula>,
    pub degrees: Vec<(Degree, Limits)>,
}

/// The polygon whose vertices are a list's items.
#[derive(Debug)]
pub struct Polygon {
    pub vertex: [Formula; 2],
    pub shape: PolygonShape,
}

/// What the ends of a graph's edges are chosen from.
#[derive(Debug)]
pub enum Nodes {
    Range(Limits),
    Pool(PoolId),
}
