//! What can be worked out about a format before any input is written.

mod alphabet;
mod clauses;
mod goals;
mod lengths;
mod nests;
mod place;

use index_vec::IndexVec;

use alphabet::Alphabet;
pub(super) use clauses::{Clause, as_element};
pub(super) use goals::{Goal, Operand};
pub(super) use lengths::Lengths;
pub(super) use nests::Nest;

use crate::spec::format::{
    Check, Format, Graph, Kind, Limits, ListId, NodeId, Nodes, NumberKind, RuleId, TotalId,
    Variable, Written,
};

/// What a number does in an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    #[default]
    Value,
    /// It is the upper bound of other values.
    Scale,
    /// It says how many there are of something.
    Size,
}

/// What is known of one node.
#[derive(Default)]
pub(super) struct Place<'f> {
    pub role: Role,
    /// For a number: the goals that it is the last value of.
    pub goals: Vec<Goal<'f>>,
    /// For a number: the lists and texts whose size depends on it.
    pub governed: Vec<NodeId>,
    /// The goals on a total that something inside it feeds.
    pub total_goals: Vec<(TotalId, Goal<'f>)>,
    /// Whether writing it again could go better.
    pub may_fail: bool,
    /// For a number or a text: the clauses that look at it.
    pub clauses: Vec<Clause<'f>>,
    /// For a number: the polygon that it is a coordinate in, and which one.
    pub axis: Option<(ListId, usize)>,
    /// For a list: the power of its length that the steps of an assert's loops grow with.
    pub loop_power: u32,

    /// For a class: the characters to write.
    pub alphabet: Alphabet,
    /// For a text or a part of one.
    pub lengths: Lengths,
    /// For a text: whether whatever is spelled from its pattern is read back the same.
    pub is_plain_text: bool,
    pub words: &'f [Written<String>],
    pub interesting_texts: Vec<&'f [u8]>,

    pub nest: Option<Nest<'f>>,
    /// Whether it is strictly inside the node of a nest.
    pub is_in_nest: bool,
    /// Whether it has a recursive call inside.
    pub has_recursion: bool,
}

pub(crate) struct Analysis<'f> {
    pub format: &'f Format,
    pub(super) places: IndexVec<NodeId, Place<'f>>,
    /// The nodes where each rule is called.
    nodes_of_rule: IndexVec<RuleId, Vec<NodeId>>,
}

impl<'f> Analysis<'f> {
    pub(crate) fn new(format: &'f Format) -> Self {
        let nodes_of = |rule: RuleId| {
            format
                .uses_of(rule)
                .map(|id| format.uses[id].node)
                .collect()
        };
        let nodes_of_rule = format.rules.indices().map(nodes_of).collect();
        let mut analysis = Self {
            format,
            places: IndexVec::new(),
            nodes_of_rule,
        };
        let goals = goals::all(format);
        let clauses = clauses::all(format);
        analysis.places = format
            .nodes
            .indices()
            .map(|node| analysis.place(node, &goals, &clauses))
            .collect();
        for (list, power) in clauses::loop_powers(format) {
            let known = &mut analysis.places[list].loop_power;
            *known = power.max(*known);
        }
        analysis.find_nests(&goals);
        // Backwards, so that each node comes after those inside it.
        for node in format.nodes.indices().rev() {
            if let Some(parent) = format.nodes[node].parent {
                analysis.places[parent].may_fail |= analysis.places[node].may_fail;
                analysis.places[parent].has_recursion |= analysis.places[node].has_recursion;
            }
        }
        analysis
    }

    pub(crate) fn role(&self, node: NodeId) -> Role {
        self.places[node].role
    }

    pub(crate) fn has_recursion(&self, node: NodeId) -> bool {
        self.places[node].has_recursion
    }

    /// What the classes of the text at `node` allow.
    pub(crate) fn characters_in(&self, node: NodeId) -> impl Iterator<Item = char> {
        let inner = self.format.subtree(node);
        inner.flat_map(|class| self.places[class].alphabet.characters.iter().copied())
    }

    /// The lists, texts and graphs whose size depends on the number at `node`.
    pub(crate) fn governed(&self, node: NodeId) -> &[NodeId] {
        &self.places[node].governed
    }

    /// Whether `variable` is the number at `node`.
    pub(crate) fn is_own(&self, node: NodeId, variable: &Variable) -> bool {
        let &Variable::Latest(rule) = variable else {
            return false;
        };
        self.format
            .number_rules(node)
            .any(|id| self.format.uses[id].rule == Some(rule))
    }

    /// Whether `limits` depend on the number at `node`.
    pub(crate) fn mentions(&self, limits: Option<&Limits>, node: NodeId) -> bool {
        limits.is_some_and(|limits| self.is_among(node, &limits.value.variables()))
    }

    fn is_among(&self, node: NodeId, variables: &[&Variable]) -> bool {
        variables.iter().any(|variable| self.is_own(node, variable))
    }

    /// The range that the nodes of a list's graph are numbered in, if they are.
    pub(crate) fn node_range(&self, list: ListId) -> Option<&'f Limits> {
        match &self.format.lists[list].graph.as_ref()?.nodes {
            Nodes::Range(range) => Some(range),
            Nodes::Pool(_) => None,
        }
    }

    /// The graph that the number or text at `node` is an end of an edge in, and which end.
    pub(crate) fn graph_end(&self, node: NodeId) -> Option<(ListId, &'f Graph, usize)> {
        self.format.lists_around(node).find_map(|list| {
            let graph = self.format.lists[list].graph.as_ref()?;
            let mut variables = graph.ends.iter().map(|end| end.value.variable());
            let end = variables.position(|variable| self.is_among(node, variable.as_slice()))?;
            Some((list, graph, end))
        })
    }

    /// Whether, at `here`, `variable` already has the value that it will have just before `until`.
    pub(super) fn is_settled(&self, variable: &Variable, here: NodeId, until: NodeId) -> bool {
        let format = self.format;
        let is_read_later = |rule: RuleId| {
            self.nodes_of_rule[rule].iter().any(|&node| {
                let is_being_read = || node < here && self.is_own(here, variable);
                node < until && format.nodes[node].end > here && !is_being_read()
            })
        };
        let holds_here = |list: ListId| format.subtree(format.lists[list].node).contains(&here);
        match *variable {
            Variable::Latest(rule) => !is_read_later(rule),
            Variable::Total(total) => !is_read_later(format.totals[total].rule),
            // An element that is not there yet has no value, so none is ever wrong.
            Variable::Series(series) => {
                let list = format.lists[format.series[series].list].node;
                list <= here || list >= until
            }
            Variable::Index(list) => holds_here(list) && here != format.lists[list].node,
            Variable::Previous(rule) => self.nodes_of_rule[rule]
                .iter()
                .any(|&node| format.lists_around(node).any(holds_here)),
        }
    }

    /// Whether something inside `node` adds to `total`.
    pub(super) fn feeds(&self, node: NodeId, total: TotalId) -> bool {
        self.format
            .uses_within(node)
            .any(|id| self.format.uses[id].feeds.contains(&total))
    }

    /// The rules that are numbers with an end left open.
    pub(super) fn unbounded_numbers(&self) -> Vec<&'f str> {
        let format = self.format;
        let mut names = Vec::new();
        for (node, found) in format.nodes.iter_enumerated() {
            if let Kind::Number(kind) = found.kind
                && !self.is_bounded(node, kind)
            {
                names.extend(
                    format
                        .number_rules(node)
                        .next()
                        .map(|id| format.field_name(id)),
                );
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    fn is_bounded(&self, node: NodeId, kind: NumberKind) -> bool {
        let rules = || {
            self.format
                .number_rules(node)
                .map(|id| &self.format.uses[id])
        };
        let ranges = || rules().filter_map(|rule| rule.range.as_ref());
        let has_low =
            kind == NumberKind::Digits || ranges().any(|range| range.value.low().is_some());
        let has_high = ranges().any(|range| range.value.high().is_some());
        let mut checks = rules().flat_map(|rule| &rule.checks);
        (has_low && has_high)
            || rules().any(|rule| rule.length.is_some())
            || checks.any(|check| matches!(check, Check::Equals(_) | Check::Among(_)))
            || self.graph_end(node).is_some()
    }
}
