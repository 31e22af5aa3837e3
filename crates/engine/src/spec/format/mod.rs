//! An input format: a grammar and its keys, compiled to one tree.
//!
//! An author writes a grammar, and puts keys on its rules in `spec.toml`:
//!
//! ```text
//! file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }     [rules]
//! n    = { int }                                  n = { range = "1..=100" }
//! x    = { int }                                  x = { count = "n" }
//! ```
//!
//! They compile to a [`Format`], which the reader and the generator both walk:
//!
//! ```text
//! Sequence
//! ├─ Rule file
//! │  └─ Sequence
//! │     ├─ Rule n             range = 1..=100; stored, since `count` reads it
//! │     │  └─ Number
//! │     ├─ Literal "\n"
//! │     ├─ List               count = n
//! │     │  ├─ Literal " "     left out of the first step
//! │     │  └─ Rule x
//! │     │     └─ Number
//! │     └─ Literal "\n"
//! └─ EndOfInput
//! ```
//!
//! Every rule is expanded where it is called, unless it is being expanded already. Each place then
//! knows statically what encloses it and what may follow it. A node is numbered before those inside
//! it, so a subtree is a range of ids. `Format::compile` runs these passes:
//!
//! 1. `syntax` parses the grammar;
//! 2. `keys` parses the `[rules]` table;
//! 3. `expand` builds the tree and finds its lists;
//! 4. `bind` attaches each key to its places, and resolves the names in it;
//! 5. `attributes` works out what follows from the tree, such as the bytes that may start a node;
//! 6. `readable` refuses a grammar that the reader could not follow;
//! 7. `fast_path` compiles each list, with its keys, to a flat series of instructions.
//!
//! The types of the tree's parts are in `model`. The methods of [`Format`] find the way around the
//! tree, and say what its parts are called in messages.

mod attributes;
mod bind;
mod class;
mod constraint;
mod expand;
pub(crate) mod fast_path;
mod keys;
mod model;
mod outline;
mod readable;
mod syntax;

use std::iter::successors;
use std::sync::Arc;

pub(crate) use attributes::FirstSet;
pub(crate) use class::{ByteSet, CharClass, END, Symbol};
pub(crate) use constraint::{
    Constraint, Demand, End, GraphDemand, Measure, Ordinal, PolygonDemand,
};
pub(crate) use fast_path::{FastPath, FlatItem};
use index_vec::{IndexVec, index_vec};
pub(crate) use keys::{WordFiles, Written};
pub(crate) use model::{
    Degree, FILE, FormatNode, Formula, Graph, GraphShape, KeyBounds, KeyCheck, Layout, List,
    ListId, MemoryId, NodeRange, Nodes, Order, Orientation, Polygon, PolygonShape, PoolId, ROOT,
    Recursive, RuleId, Series, SeriesId, TotalId, TotalOf, Use, UseId, Variable,
};
pub use model::{Kind, NodeId};
pub(crate) use outline::{Member, Outline};
use support::config::{Entry, Table};
use support::diagnostic::{Diagnostic, Source};
use support::text::quote;
pub(crate) use syntax::{Atomicity, Grammar, NumberKind, Pattern, PatternKind};

use super::expr::TotalKind;
use super::interface::Interface;

/// The most items of a list that has no bound.
pub(crate) const UNBOUNDED: u64 = u64::MAX;
/// How many recursive calls may be open at once.
pub(crate) const MAX_NESTING: u64 = 10_000;
/// Marks that separate two values whether or not a space stands beside them.
pub(crate) const PUNCTUATION: &[u8] = b",:;/()=$";

type Result<T> = std::result::Result<T, Diagnostic>;

/// A grammar and its keys as one tree, with a table for each kind of thing in it.
#[derive(Debug)]
pub struct Format {
    pub grammar: Source,
    pub manifest: Source,
    /// The signatures that the grammar was derived from, if it was.
    pub(crate) interface: Option<Arc<Interface>>,
    /// The name of each rule.
    pub(crate) rules: IndexVec<RuleId, String>,
    /// The grammar as it was written, with no call written out.
    pub(crate) syntax: Arc<Grammar>,
    pub(crate) outline: Outline,
    /// The nodes, in the order of the text they match, each before those inside it.
    pub(crate) nodes: IndexVec<NodeId, FormatNode>,
    pub uses: IndexVec<UseId, Use>,
    pub(crate) lists: IndexVec<ListId, List>,
    pub(crate) totals: IndexVec<TotalId, TotalOf>,
    /// The rule whose values each pool holds.
    pub(crate) pools: IndexVec<PoolId, RuleId>,
    /// The list that each memory runs along.
    pub(crate) memories: IndexVec<MemoryId, ListId>,
    pub(crate) series: IndexVec<SeriesId, Series>,
    /// Whether the grammar names `\r`, which is otherwise taken for a wrong line end.
    pub(crate) reads_carriage_return: bool,
}

impl Format {
    /// Compiles `grammar` with `rules`, the `[rules]` table of `manifest`.
    pub(crate) fn compile(
        grammar: Source,
        manifest: &Source,
        rules: Option<Table<'_>>,
        word_files: WordFiles<'_>,
    ) -> Result<Self> {
        Self::compile_where(&grammar, manifest, rules, None, word_files)
    }

    /// This format, which has these `rules`, for only those inputs of which `condition` holds.
    pub(crate) fn narrowed(&self, rules: Option<Table<'_>>, condition: Entry<'_>) -> Result<Self> {
        let grammar = &self.grammar;
        // It only ever reads, so it needs no words to draw from.
        let no_words = &mut |_: Entry<'_>| Ok(Vec::new());
        Self::compile_where(grammar, &self.manifest, rules, Some(condition), no_words)
    }

    fn compile_where(
        grammar: &Source,
        manifest: &Source,
        rules: Option<Table<'_>>,
        condition: Option<Entry<'_>>,
        word_files: WordFiles<'_>,
    ) -> Result<Self> {
        let syntax = Arc::new(syntax::parse(grammar)?);
        let keys = keys::parse(rules, condition, &syntax, manifest, word_files)?;
        let mut format = expand::expand(&syntax, &keys, grammar, manifest)?;
        bind::bind(&mut format, &keys)?;
        attributes::compute(&mut format);
        readable::check(&format)?;
        fast_path::plan(&mut format);
        Ok(format)
    }

    /// Whether the two formats were compiled from the same text, so that their ids agree.
    pub fn is_same_as(&self, other: &Self) -> bool {
        if std::ptr::eq(self, other) {
            return true;
        }
        self.grammar.text == other.grammar.text && self.manifest.text == other.manifest.text
    }

    /// `node` and everything inside it.
    pub(crate) fn subtree(&self, node: NodeId) -> NodeRange {
        NodeRange::new(node, self.nodes[node].end)
    }

    /// Whether `inner` is `outer`, or lies inside it.
    pub(crate) fn is_within(&self, inner: NodeId, outer: NodeId) -> bool {
        self.subtree(outer).contains(&inner)
    }

    /// What encloses `node`, innermost first.
    pub(crate) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// The nodes that a match of `node` is made of. A lookahead has none: it consumes nothing.
    pub(crate) fn parts(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let end = if self.is_lookahead(node) {
            node
        } else {
            self.nodes[node].end
        };
        let if_inside = move |part: NodeId| (part < end).then_some(part);
        let first = if_inside(node + 1);
        successors(first, move |&part| if_inside(self.nodes[part].end))
    }

    pub(crate) fn as_use(&self, node: NodeId) -> Option<UseId> {
        match self.nodes[node].kind {
            Kind::Rule(id) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn as_list(&self, node: NodeId) -> Option<ListId> {
        match self.nodes[node].kind {
            Kind::List(id) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn is_lookahead(&self, node: NodeId) -> bool {
        matches!(self.nodes[node].kind, Kind::Lookahead { .. })
    }

    /// The places where `rule` is called.
    pub(crate) fn uses_of(&self, rule: RuleId) -> impl Iterator<Item = UseId> {
        let all = self.uses.indices();
        all.filter(move |&id| self.uses[id].rule == Some(rule))
    }

    pub(crate) fn uses_within(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.subtree(node).filter_map(|node| self.as_use(node))
    }

    /// The places inside `node` where `rule` is called.
    fn places_within(&self, rule: RuleId, node: NodeId) -> impl Iterator<Item = UseId> {
        let places = self.uses_within(node);
        places.filter(move |&id| self.uses[id].rule == Some(rule))
    }

    /// What the rule at `place` matches, once the rules that only call another are looked through.
    fn core_of(&self, place: &Use) -> &Kind {
        match &self.nodes[place.body].kind {
            &Kind::Rule(inner) => self.core_of(&self.uses[inner]),
            kind => kind,
        }
    }

    pub(crate) fn uses_around(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.ancestors(node).filter_map(|node| self.as_use(node))
    }

    /// The rules that are this number or text and nothing else, innermost first: `x`, then `a`,
    /// with `a = { x }` and `x = { int }`.
    pub(crate) fn number_rules(&self, node: NodeId) -> impl Iterator<Item = UseId> {
        self.ancestors(node).map_while(|node| self.as_use(node))
    }

    /// The uses that [`number_rules`](Self::number_rules) gives the ids of.
    pub(crate) fn rules_of(&self, node: NodeId) -> impl Iterator<Item = &Use> {
        self.number_rules(node).map(|id| &self.uses[id])
    }

    /// The checks of each rule that the value at `node` is.
    pub(crate) fn checks_of(&self, node: NodeId) -> impl Iterator<Item = &KeyCheck> {
        self.rules_of(node).flat_map(|rule| &rule.checks)
    }

    fn lists_within(&self, node: NodeId) -> impl Iterator<Item = ListId> {
        self.subtree(node).filter_map(|node| self.as_list(node))
    }

    pub(crate) fn lists_around(&self, node: NodeId) -> impl Iterator<Item = ListId> {
        self.ancestors(node).filter_map(|node| self.as_list(node))
    }

    /// The lists around `place` that can have a second item, innermost first.
    fn repeating_lists_around(&self, place: UseId) -> Vec<ListId> {
        let lists = self.lists_around(self.uses[place].node);
        lists.filter(|&list| self.lists[list].max > 1).collect()
    }

    /// The nearest list around `place` that can have a second item.
    pub(crate) fn nearest_list(&self, place: UseId) -> Option<ListId> {
        self.lists_around(self.uses[place].node)
            .find(|&list| self.lists[list].max > 1)
    }

    /// The nearest list around `node` whose item is `rule`.
    fn nearest_list_of(&self, rule: RuleId, node: NodeId) -> Option<ListId> {
        self.lists_around(node)
            .find(|&list| self.uses[self.lists[list].item].rule == Some(rule))
    }

    pub(crate) fn item_node(&self, list: ListId) -> NodeId {
        self.uses[self.lists[list].item].node
    }

    /// The list that `id` is the item of.
    pub(crate) fn list_of(&self, id: UseId) -> Option<ListId> {
        let parent = self.nodes[self.uses[id].node].parent?;
        let list = self.as_list(parent)?;
        (self.lists[list].item == id).then_some(list)
    }

    /// Whether `variable` can change while `node` is read.
    pub(crate) fn changes_within(&self, variable: Variable, node: NodeId) -> bool {
        let is_changed_by = |rule: &Use| match variable {
            Variable::Latest(name) | Variable::Previous(name) => rule.rule == Some(name),
            Variable::Total(total) => rule.adds_to(total) || rule.resets.contains(&total),
            Variable::Series(series) => rule.series.contains(&series),
            Variable::Index(list) => rule.node == self.item_node(list),
        };
        self.uses_within(node)
            .any(|id| is_changed_by(&self.uses[id]))
    }

    /// For each node, the least that a match of it adds up to when every node in that match adds its
    /// `own`. It is [`UNBOUNDED`] for a recursion that cannot end.
    pub(crate) fn least_sums(&self, own: impl Fn(NodeId) -> u64) -> IndexVec<NodeId, u64> {
        let mut least = index_vec![UNBOUNDED; self.nodes.len()];
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            for node in self.nodes.indices().rev() {
                let parts = self.parts(node).map(|part| least[part]);
                let sum_of =
                    |nodes: &[NodeId]| saturating_sum(nodes.iter().map(|&part| least[part]));
                let inside = match self.nodes[node].kind {
                    Kind::Choice(_) => parts.min().unwrap_or(0),
                    Kind::Recursion(target) => least[target],
                    Kind::Repeat { pattern, min, .. } => least[pattern].saturating_mul(min),
                    Kind::List(id) if self.lists[id].min == 0 => 0,
                    Kind::List(id) => {
                        let list = &self.lists[id];
                        let ends = sum_of(&[list.step(0), list.close.as_slice()].concat());
                        ends.saturating_add(sum_of(list.later_step()).saturating_mul(list.min - 1))
                    }
                    _ => saturating_sum(parts),
                };
                let sum = inside.saturating_add(own(node));
                has_changed |= sum != least[node];
                least[node] = sum;
            }
        }
        least
    }

    /// The fewest characters that `nodes` match in turn.
    pub(crate) fn shortest_of(&self, nodes: &[NodeId]) -> u64 {
        saturating_sum(nodes.iter().map(|&node| self.nodes[node].shortest))
    }

    /// Whether the grammar spells out a line end inside `node`.
    pub(crate) fn has_line_end(&self, node: NodeId) -> bool {
        match &self.nodes[node].kind {
            Kind::Literal(bytes) => bytes.contains(&b'\n'),
            Kind::Recursion(_) => self.reach(node).any(|inner| {
                matches!(self.nodes[inner].kind, Kind::Literal(_)) && self.has_line_end(inner)
            }),
            _ => self.parts(node).any(|part| self.has_line_end(part)),
        }
    }

    /// Whether anything but the end of the input can follow byte `position` of the literal `node`.
    pub(crate) fn has_more_after(&self, node: NodeId, position: usize) -> bool {
        let node = &self.nodes[node];
        if let Kind::Literal(bytes) = &node.kind
            && position + 1 < bytes.len()
        {
            return true;
        }
        node.follow != ByteSet::from_iter([END])
    }

    /// Each recursive call with its *target*, the node of the call around it that it comes back to.
    pub(crate) fn recursions(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        let nodes = self.nodes.iter_enumerated();
        nodes.filter_map(|(id, node)| match node.kind {
            Kind::Recursion(target) => Some((id, target)),
            _ => None,
        })
    }

    /// The nodes that a match of `node` may pass through: its own, and those it may call again.
    fn reach(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let mut outermost = node;
        while let Some(target) = self.target_above(outermost) {
            outermost = target;
        }
        self.subtree(outermost)
    }

    fn target_above(&self, node: NodeId) -> Option<NodeId> {
        self.targets_within(node).find(|&target| target < node)
    }

    /// Whether a new match of `node` may begin before the last has ended.
    fn is_reentered(&self, node: NodeId) -> bool {
        self.targets_within(node).any(|target| target <= node)
    }

    /// The target of each recursive call inside `node`.
    fn targets_within(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.subtree(node)
            .filter_map(|inner| match self.nodes[inner].kind {
                Kind::Recursion(target) => Some(target),
                _ => None,
            })
    }

    /// The uses that a call inside them comes back to.
    fn recursive_uses(&self) -> Vec<UseId> {
        let targets = self.targets_within(ROOT);
        targets.filter_map(|target| self.as_use(target)).collect()
    }

    /// Whether some nodes of `rule` lie inside text, where the format has no use of it.
    pub(crate) fn is_ever_in_text(&self, rule: RuleId) -> bool {
        let texts = self
            .nodes
            .iter()
            .filter_map(|node| node.inner_rules.as_deref());
        let mut outermost =
            texts.flat_map(|(pattern, around)| outline::members(&self.syntax, pattern, *around));
        outermost.any(|outer| {
            let mut inner = self.outline.descendants(outer.rule).iter();
            outer.rule == rule || inner.any(|inner| inner.rule == rule)
        })
    }

    pub(crate) fn rule_named(&self, name: &str) -> Option<RuleId> {
        self.rules.position(|rule| rule == name)
    }

    fn quoted(&self, rule: RuleId) -> String {
        quote(&self.rules[rule])
    }

    pub(crate) fn name(&self, id: UseId) -> &str {
        let place = &self.uses[id];
        place.called_rule().map_or("item", |rule| &self.rules[rule])
    }

    /// The name that tells a user most about a value: `a` rather than `node` in `a = { node }`.
    pub(crate) fn field_name(&self, id: UseId) -> &str {
        let same_number = self.number_rules(self.uses[id].node);
        let named = same_number.filter(|&outer| self.is_named_part(outer));
        let outermost = named.last().unwrap_or(id);

        // `int` says little, so a rule that holds nothing else lends its name.
        let name = self.name(outermost);
        if matches!(name, "int" | "digits" | "decimal" | "scientific")
            && let Some(holder) = self.sole_holder(outermost)
        {
            return self.name(holder);
        }
        name
    }

    fn is_named_part(&self, id: UseId) -> bool {
        id != FILE && self.uses[id].rule.is_some()
    }

    /// The named rule around `id`, if it holds `id` once and no other rule.
    fn sole_holder(&self, id: UseId) -> Option<UseId> {
        let holder = self.uses_around(self.uses[id].node).next()?;
        if !self.is_named_part(holder) || self.list_of(id).is_some() {
            return None;
        }
        let mut held = self.uses_within(self.uses[holder].body);
        held.all(|inner| inner == id).then_some(holder)
    }

    /// A variable as it is written in a spec.
    pub(crate) fn variable_name(&self, variable: Variable) -> String {
        match variable {
            Variable::Latest(rule) => self.rules[rule].clone(),
            Variable::Previous(rule) => format!("prev({})", self.rules[rule]),
            Variable::Index(list) => format!("index({})", self.name(self.lists[list].item)),
            Variable::Series(id) => self.rules[self.series[id].rule].clone(),
            Variable::Total(id) => {
                let total = &self.totals[id];
                let term = total.term.as_ref().unwrap_or(&self.rules[total.rule]);
                match total.total {
                    TotalKind::Sum => format!("sum({term})"),
                    TotalKind::Count => format!("count({term})"),
                    TotalKind::Least => format!("min({term})"),
                    TotalKind::Greatest => format!("max({term})"),
                    TotalKind::Distinct => format!("distinct({term})"),
                    TotalKind::Exceptions => format!("count(!({term}))"),
                }
            }
        }
    }

    /// `node` as the grammar writes it.
    pub(crate) fn written(&self, node: NodeId) -> &str {
        let span = self.nodes[node].span.clone();
        self.grammar.text.get(span).unwrap_or_default().trim()
    }

    pub(crate) fn constraint(&self, id: UseId, demand: Demand) -> Constraint {
        let rule = self.uses[id].called_rule();
        Constraint { rule, demand }
    }

    /// The bounds that the keys put on the rule at `id`.
    pub(crate) fn bounds_of(&self, id: UseId) -> impl Iterator<Item = (Measure, &KeyBounds)> {
        let rule = &self.uses[id];
        let count = self
            .list_of(id)
            .and_then(|list| self.lists[list].count.as_ref());
        let all = [
            (Measure::Range, rule.range.as_ref()),
            (Measure::Decimals, rule.decimals.as_ref()),
            (Measure::Length, rule.length.as_ref()),
            (Measure::Count, count),
        ];
        all.into_iter()
            .filter_map(|(measure, limits)| Some((measure, limits?)))
    }

    /// Every constraint that an input could violate, in the order of the grammar.
    pub fn constraints(&self) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for id in self.uses.indices() {
            for demand in constraint::demands_of(self, id) {
                let constraint = self.constraint(id, demand);
                if !constraints.contains(&constraint) {
                    constraints.push(constraint);
                }
            }
        }
        constraints
    }
}

/// The sum of `amounts`, which is [`UNBOUNDED`] if any of them is.
fn saturating_sum(amounts: impl Iterator<Item = u64>) -> u64 {
    amounts.fold(0, u64::saturating_add)
}
