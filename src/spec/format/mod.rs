//! An input format: a grammar and its keys, compiled to one tree.
//!
//! Grammars have no recursion, so every rule is expanded where it is called. Each place then knows
//! statically what encloses it and what may follow it. The passes run in this order:
//!
//! 1. `prescan` bounds the grammar's text, `syntax` parses it, and `size` bounds the result;
//! 2. `keys` parses the `[rules]` table;
//! 3. `expand` builds the tree and finds its lists;
//! 4. `bind` attaches each key to its places, and `scope` resolves the names in it;
//! 5. `sets` works out which bytes may start and follow each node;
//! 6. `fast_path` finds the lists that can be read in one tight loop.

mod bind;
mod class;
mod constraint;
mod expand;
mod fast_path;
mod ids;
mod keys;
mod outline;
mod prescan;
mod scope;
mod sets;
mod size;
mod syntax;

use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;

pub(crate) use class::{ByteSet, Class, END, Symbol};
pub(crate) use constraint::{Constraint, Demand, End, GraphDemand, Measure, Ordinal};
pub(crate) use fast_path::{Cells, FastPath, Field, FlatItem, Row, Separator};
pub(crate) use ids::{
    FILE, ListId, MemoryId, NodeId, NodeRange, PoolId, ROOT, RuleId, TotalId, UseId,
};
pub(crate) use keys::{GraphShape, Order, Written};
pub(crate) use outline::{Atomicity, Member, Outline};
pub(crate) use syntax::{Grammar, Pattern, Shape};

use crate::spec::expr::{Bounds, Expr, Total};
use crate::support::config::Table;
use crate::support::diagnostic::{Diagnostic, Source};

/// The most items of a list that has no bound.
pub(crate) const UNBOUNDED: u64 = u64::MAX;

/// Marks that part two values whether or not a space stands beside them.
pub(crate) const PUNCTUATION: &[u8] = b",:;/()=$";

type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Debug)]
pub(crate) struct Format {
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
    /// Whether the grammar names `\r`, which is otherwise taken for a wrong line end.
    pub reads_carriage_return: bool,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    pub parent: Option<NodeId>,
    /// One past the last node inside it.
    pub end: NodeId,
    /// Its place in the grammar.
    pub span: Range<usize>,
    pub start: Start,
    /// What may come right after it.
    pub follow: ByteSet,
    /// For text with rules inside that make nodes: how it was written.
    pub inner_rules: Option<Box<(Pattern, Atomicity)>>,
}

/// How a match may begin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Start {
    pub bytes: ByteSet,
    pub may_be_empty: bool,
}

impl Start {
    #[inline]
    pub(crate) fn allows(&self, next: Symbol) -> bool {
        self.may_be_empty || self.bytes.contains(next)
    }
}

#[derive(Debug)]
pub(crate) enum Kind {
    Literal(Box<[u8]>),
    Number(NumberKind),
    StartOfInput,
    EndOfInput,
    Sequence(Vec<NodeId>),
    Choice(Vec<NodeId>),
    Lookahead {
        wanted: bool,
        pattern: NodeId,
    },
    Rule(UseId),
    List(ListId),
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

/// The rules of `grammar/prelude.pest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberKind {
    Int,
    Digits,
    Decimal,
}

/// What a name in an expression stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Latest(RuleId),
    /// The value that the rule had in the previous item of its list.
    Previous(RuleId),
    Index(ListId),
    Total(TotalId),
}

pub(crate) type Formula = Written<Expr<Variable>>;
pub(crate) type Limits = Written<Bounds<Variable>>;

/// A running total of one rule's values within one enclosing rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TotalOf {
    pub total: Total,
    pub rule: RuleId,
    pub within: UseId,
}

/// One place where a rule is called, with its keys.
#[derive(Debug, Default)]
pub(crate) struct Use {
    /// `None` for the unnamed item of a repetition such as `(a ~ b)*`.
    pub rule: Option<RuleId>,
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
    /// Whether some expression reads its latest value.
    pub is_stored: bool,
    /// Whether its text must be kept until it ends.
    pub keeps_text: bool,
    pub feeds: Vec<TotalId>,
    pub resets: Vec<TotalId>,
    pub pools: Vec<PoolId>,
}

impl Use {
    /// Its rule, if its matches are nodes of an input's tree.
    pub(crate) fn node_rule(&self) -> Option<RuleId> {
        if self.makes_node { self.rule } else { None }
    }

    /// Whether anything but its own `range` and `decimals` looks at it.
    pub(crate) fn is_watched(&self) -> bool {
        self.is_examined() || !self.feeds.is_empty()
    }

    fn is_examined(&self) -> bool {
        self.is_stored
            || self.length.is_some()
            || !(self.checks.is_empty() && self.resets.is_empty() && self.pools.is_empty())
    }
}

/// What must hold where a rule ends.
#[derive(Debug)]
pub(crate) enum Check {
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
}

/// A repetition of one item. Each *step* is `lead`, the item, then `trail`.
#[derive(Debug, Default)]
pub(crate) struct List {
    pub node: NodeId,
    pub item: UseId,
    /// The nodes of the first step, which has no separator in `x ~ (" " ~ x)*`, and of the later ones.
    pub steps: [Vec<NodeId>; 2],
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
    /// What is forgotten when the list begins.
    pub memories: Vec<MemoryId>,
    /// What is forgotten when its next item begins.
    pub expiring: Vec<RuleId>,
    /// The rules whose value the next item can still read with `prev`.
    pub recalled: Vec<RuleId>,
    pub expiring_pools: Vec<PoolId>,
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

    /// The nodes of the step that comes after `done` items.
    pub(crate) fn step(&self, done: u64) -> &[NodeId] {
        &self.steps[usize::from(done > 0)]
    }

    pub(crate) fn step_start(&self, done: u64) -> &Start {
        &self.step_starts[usize::from(done > 0)]
    }
}

/// How a list's steps lie on lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    /// All within one line.
    Inline,
    /// One whole line each.
    Lines,
    #[default]
    Blocks,
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub nodes: Nodes,
    pub ends: [Formula; 2],
    pub shape: GraphShape,
}

#[derive(Debug)]
pub(crate) enum Nodes {
    Range(Limits),
    Pool(PoolId),
}

impl Format {
    /// Compiles `grammar` with `rules`, the `[rules]` table of `manifest`.
    pub(crate) fn compile(
        grammar: Source,
        manifest: &Source,
        rules: Option<Table<'_>>,
    ) -> Result<Self> {
        let syntax = Arc::new(syntax::parse(&grammar)?);
        size::check(&syntax, &grammar)?;
        let keys = keys::parse(rules, &syntax, manifest)?;
        let mut format = expand::expand(&syntax, &keys, grammar, manifest.clone())?;
        bind::bind(&mut format, &keys)?;
        sets::compute(&mut format)?;
        fast_path::plan(&mut format);
        Ok(format)
    }

    /// Whether the two were compiled from the same text, so that their ids agree.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.grammar.text == other.grammar.text
                && self.manifest.text == other.manifest.text)
    }

    pub(crate) fn rule_named(&self, name: &str) -> Option<RuleId> {
        self.rules.position(|rule| rule == name)
    }

    pub(crate) fn name(&self, id: UseId) -> &str {
        self.uses[id].rule.map_or("item", |rule| &self.rules[rule])
    }

    /// The name that tells a user most about a value: `a` rather than `node` in `a = { node }`.
    pub(crate) fn field_name(&self, id: UseId) -> &str {
        let is_named_part = |outer: &UseId| *outer != FILE && self.uses[*outer].rule.is_some();
        let outermost = self
            .number_rules(self.uses[id].node)
            .filter(is_named_part)
            .last()
            .unwrap_or(id);
        let is_prelude = matches!(self.name(outermost), "int" | "digits" | "decimal");
        let only_number_of = |outer: &UseId| {
            self.uses_within(self.uses[*outer].body)
                .all(|inner| inner == outermost)
                && self.list_of(outermost).is_none()
        };
        let holder = self
            .uses_around(self.uses[outermost].node)
            .next()
            .filter(|outer| is_prelude && is_named_part(outer) && only_number_of(outer));
        self.name(holder.unwrap_or(outermost))
    }

    /// A variable as it is written in a spec.
    pub(crate) fn variable_name(&self, variable: Variable) -> String {
        match variable {
            Variable::Latest(rule) => self.rules[rule].clone(),
            Variable::Previous(rule) => format!("prev({})", self.rules[rule]),
            Variable::Index(list) => format!("index({})", self.name(self.lists[list].item)),
            Variable::Total(id) => {
                let TotalOf { total, rule, .. } = self.totals[id];
                let function = match total {
                    Total::Sum => "sum",
                    Total::Count => "count",
                    Total::Least => "min",
                    Total::Greatest => "max",
                };
                format!("{function}({})", self.rules[rule])
            }
        }
    }

    /// `node` and everything inside it.
    pub(crate) fn subtree(&self, node: NodeId) -> NodeRange {
        NodeRange::new(node, self.nodes[node].end)
    }

    /// What encloses `node`, innermost first.
    pub(crate) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    pub(crate) fn as_use(&self, node: NodeId) -> Option<UseId> {
        if let Kind::Rule(id) = self.nodes[node].kind {
            Some(id)
        } else {
            None
        }
    }

    pub(crate) fn as_list(&self, node: NodeId) -> Option<ListId> {
        if let Kind::List(id) = self.nodes[node].kind {
            Some(id)
        } else {
            None
        }
    }

    pub(crate) fn is_lookahead(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].kind, Kind::Lookahead { .. })
    }

    /// The places where `rule` is called.
    pub(crate) fn uses_of(&self, rule: RuleId) -> impl Iterator<Item = UseId> {
        self.uses
            .indices()
            .filter(move |&id| self.uses[id].rule == Some(rule))
    }

    /// The nearest list around `place` that can have a second item.
    pub(crate) fn nearest_list(&self, place: UseId) -> Option<ListId> {
        self.lists_around(self.uses[place].node)
            .find(|&list| self.lists[list].max > 1)
    }

    pub(crate) fn uses_within(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.subtree(node).filter_map(|node| self.as_use(node))
    }

    pub(crate) fn uses_around(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.ancestors(node).filter_map(|node| self.as_use(node))
    }

    pub(crate) fn lists_around(&self, node: NodeId) -> impl Iterator<Item = ListId> {
        self.ancestors(node).filter_map(|node| self.as_list(node))
    }

    /// The rules that are this number node and nothing else, innermost first: `a = { x }`, `x = { int }`.
    pub(crate) fn number_rules(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.ancestors(node).map_while(|node| self.as_use(node))
    }

    pub(crate) fn item_node(&self, list: ListId) -> NodeId {
        self.uses[self.lists[list].item].node
    }

    /// The list that `id` is the item of.
    pub(crate) fn list_of(&self, id: UseId) -> Option<ListId> {
        self.as_list(self.nodes[self.uses[id].node].parent?)
            .filter(|&list| self.lists[list].item == id)
    }

    /// The nodes that a match of `node` is made of. A lookahead has none, since it consumes nothing.
    pub(crate) fn parts(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let inside = if matches!(self.nodes[node].kind, Kind::Lookahead { .. }) {
            node..node
        } else {
            node + 1..self.nodes[node].end
        };
        let within = move |child: NodeId| inside.contains(&child).then_some(child);
        std::iter::successors(within(node + 1), move |&child| {
            within(self.nodes[child].end)
        })
    }

    /// Whether the grammar spells out a line end inside `node`.
    pub(crate) fn has_line_end(&self, node: NodeId) -> bool {
        match &self.nodes[node].kind {
            Kind::Literal(bytes) => bytes.contains(&b'\n'),
            _ => self.parts(node).any(|part| self.has_line_end(part)),
        }
    }

    /// Whether anything but the end of the input can come after byte `position` of the literal `node`.
    pub(crate) fn has_more_after(&self, node: NodeId, position: usize) -> bool {
        let Node { kind, follow, .. } = &self.nodes[node];
        matches!(kind, Kind::Literal(bytes) if position + 1 < bytes.len())
            || *follow != ByteSet::from_iter([END])
    }

    /// `node` as the grammar writes it.
    pub(crate) fn written(&self, node: NodeId) -> &str {
        self.grammar
            .text
            .get(self.nodes[node].span.clone())
            .unwrap_or_default()
            .trim()
    }
}
