//! What can be worked out about a format before any input is written: the [`NodeFacts`] of each node.

use index_vec::IndexVec;

use super::asserts::{self, Clause, Goal, as_element};
use super::budget::checkable_length;
use super::choices::LOOP_STEPS;
use super::window::Quantity;
use super::window::as_count;
use crate::spec::expr::NoValues;
use crate::spec::expr::{Bounds, Expr, Operator, TotalKind};
use crate::spec::format::UNBOUNDED;
use crate::spec::format::{
    CharClass, Format, Formula, Graph, KeyBounds, KeyCheck, Kind, Layout, ListId, NodeId,
    NodeRange, Nodes, NumberKind, RuleId, SeriesId, TotalId, Use, UseId, Variable, Written,
};

/// How many letters and digits there are. A larger class can spare the marks that would end its
/// text early.
const ALPHANUMERICS: usize = 62;
/// How many characters are taken of a class that has none of the usual characters.
const MOST_UNUSUAL: usize = 100;

/// What a number does in an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NumberRole {
    #[default]
    Value,
    /// The number is the upper bound of other values.
    Scale,
    /// The number says how many there are of something.
    Size,
}

/// What is known of one node.
#[derive(Default)]
pub(super) struct NodeFacts<'f> {
    pub role: NumberRole,
    /// The goals that this number is the last value of.
    pub goals: Vec<Goal<'f>>,
    /// The lists and texts whose size depends on this number.
    pub governed: Vec<NodeId>,
    /// The goals on a total that something inside the node feeds.
    pub total_goals: Vec<(TotalId, Goal<'f>)>,
    /// Whether writing the node again could go better.
    pub may_fail: bool,
    /// The clauses that look at this number or text.
    pub clauses: Vec<Clause<'f>>,
    /// The polygon that this number is a coordinate in, and which coordinate.
    pub axis: Option<(ListId, usize)>,
    /// The power of this list's length that the steps of an assert's loops grow with.
    pub loop_power: u32,

    /// The characters to write for this class.
    pub alphabet: Alphabet,
    /// The fewest and most characters that this text, or this part of one, matches.
    pub lengths: Quantity,
    /// Whether whatever is spelled from this text's pattern is read back the same.
    pub is_plain_text: bool,
    pub words: &'f [Written<String>],
    pub interesting_texts: Vec<&'f [u8]>,

    pub nest: Option<Nest<'f>>,
    /// Whether the node is strictly inside that of a nest.
    pub is_in_nest: bool,
    /// Whether the node has a recursive call inside.
    pub has_recursion: bool,
}

impl<'f> NodeFacts<'f> {
    /// Those of the node's `total_goals` that are on `total`.
    pub(super) fn goals_on(&self, total: TotalId) -> impl Iterator<Item = &Goal<'f>> {
        let on_total = self
            .total_goals
            .iter()
            .filter(move |(own, _)| *own == total);
        on_total.map(|(_, goal)| goal)
    }
}

/// A rule or a list around a recursion, whose size is chosen as a whole.
#[derive(Default)]
pub(super) struct Nest<'f> {
    /// The rules inside that call themselves.
    pub recursive: Vec<UseId>,
    pub count: Option<NestCount<'f>>,
}

/// A `count(…)` that gives the size of a nest.
pub(super) struct NestCount<'f> {
    pub total: TotalId,
    pub goals: Vec<Goal<'f>>,
    /// The least that each node adds to the count.
    pub least: IndexVec<NodeId, u64>,
}

pub(crate) struct Analysis<'f> {
    pub format: &'f Format,
    pub(super) facts: IndexVec<NodeId, NodeFacts<'f>>,
    /// The nodes where each rule is called.
    nodes_of_rule: IndexVec<RuleId, Vec<NodeId>>,
}

impl<'f> Analysis<'f> {
    pub(crate) fn new(format: &'f Format) -> Self {
        let node_of = |id: UseId| format.uses[id].node;
        let nodes_of = |rule| format.uses_of(rule).map(node_of).collect();
        let mut analysis = Self {
            format,
            facts: IndexVec::new(),
            nodes_of_rule: format.rules.indices().map(nodes_of).collect(),
        };
        let goals = asserts::goals(format);
        let clauses = asserts::clauses(format);
        analysis.facts = format
            .nodes
            .indices()
            .map(|node| analysis.facts_of(node, &goals, &clauses))
            .collect();
        for (list, power) in asserts::loop_powers(format) {
            let known = &mut analysis.facts[list].loop_power;
            *known = power.max(*known);
        }
        analysis.find_nests(&goals);
        // Backwards, so that each node comes after those inside it.
        for node in format.nodes.indices().rev() {
            if let Some(parent) = format.nodes[node].parent {
                analysis.facts[parent].may_fail |= analysis.facts[node].may_fail;
                analysis.facts[parent].has_recursion |= analysis.facts[node].has_recursion;
            }
        }
        analysis
    }

    pub(crate) fn role(&self, node: NodeId) -> NumberRole {
        self.facts[node].role
    }

    pub(crate) fn is_size(&self, node: NodeId) -> bool {
        self.role(node) == NumberRole::Size
    }

    /// The `range` of each rule that the number at `node` is.
    pub(crate) fn ranges(&self, node: NodeId) -> impl Iterator<Item = &'f Bounds<Variable>> {
        let rules = self.format.rules_of(node);
        rules.filter_map(|rule| Some(&rule.range.as_ref()?.value))
    }

    /// The greatest value that a constant allows the number at `node`, as far as a count can hold it.
    pub(crate) fn greatest(&self, node: NodeId) -> u64 {
        self.ranges(node)
            .map(constant_most)
            .min()
            .unwrap_or(UNBOUNDED)
    }

    /// About the most items that the list at `node` can have, or the most characters that the text can.
    pub(crate) fn longest(&self, node: NodeId) -> u64 {
        let own = match self.format.nodes[node].kind {
            Kind::List(list) if self.format.lists[list].min < self.format.lists[list].max => {
                self.format.lists[list].max
            }
            Kind::Text(_) if self.facts[node].words.is_empty() => self.facts[node].lengths.most,
            _ => return 0,
        };
        let sizes =
            NodeRange::new(NodeId::new(0), node).filter(|&size| self.is_counted_by(node, size));
        let by_sizes = sizes.map(|size| self.greatest(size));
        let by_keys = self
            .lengths(node)
            .map(|limits| constant_most(&limits.value));
        let checkable = checkable_length(self.facts[node].loop_power, LOOP_STEPS);
        by_sizes.chain(by_keys).fold(own.min(checkable), u64::min)
    }

    /// The `count` of the list at `node`, or each `length` of the text.
    fn lengths(&self, node: NodeId) -> impl Iterator<Item = &'f KeyBounds> {
        let list = self
            .format
            .as_list(node)
            .map(|list| &self.format.lists[list]);
        let rules = self.format.rules_of(node).filter(move |_| list.is_none());
        let lengths = rules.filter_map(|rule| rule.length.as_ref());
        lengths.chain(list.and_then(|list| list.count.as_ref()))
    }

    /// Whether the length of the list or text at `node` depends on the number at `size`.
    pub(crate) fn is_counted_by(&self, node: NodeId, size: NodeId) -> bool {
        self.is_size(size)
            && self
                .lengths(node)
                .any(|limits| self.mentions(Some(limits), size))
    }

    /// The upper ends of the number at `node`, as a node of a graph or by its `range`.
    fn upper_ends(&self, node: NodeId) -> impl Iterator<Item = &'f Expr<Variable>> {
        let nodes = self
            .graph_end(node)
            .and_then(|(list, ..)| self.node_range(list));
        let ranges = self.ranges(node).chain(nodes.map(|range| &range.value));
        ranges.filter_map(Bounds::high)
    }

    /// Whether the number at `bound` says how great the one at `node` can be.
    pub(crate) fn is_bounded_by(&self, node: NodeId, bound: NodeId) -> bool {
        self.upper_ends(node)
            .any(|end| self.is_among(bound, &end.variables()))
    }

    /// Whether the numbers at two nodes are of one sort: of one rule, or with one variable for an upper
    /// end, as the two ends of an edge are.
    pub(crate) fn have_one_range(&self, one: NodeId, other: NodeId) -> bool {
        let rules = |node| {
            self.format
                .rules_of(node)
                .filter(|own| own.range.is_some())
                .filter_map(|own| own.rule)
        };
        let end = |node| {
            self.upper_ends(node)
                .next()
                .map(Expr::variables)
                .filter(|all| !all.is_empty())
        };
        one == other
            || rules(one).any(|rule| rules(other).any(|own| own == rule))
            || (end(one).is_some() && end(one) == end(other))
    }

    pub(crate) fn has_recursion(&self, node: NodeId) -> bool {
        self.facts[node].has_recursion
    }

    /// The characters that the classes of the text at `node` allow.
    pub(crate) fn characters_in(&self, node: NodeId) -> impl Iterator<Item = char> {
        let inner = self.format.subtree(node);
        inner.flat_map(|class| self.facts[class].alphabet.characters.iter().copied())
    }

    /// The lists, texts and graphs whose size depends on the number at `node`.
    pub(crate) fn governed(&self, node: NodeId) -> &[NodeId] {
        &self.facts[node].governed
    }

    /// Whether `variable` is the number at `node`.
    pub(crate) fn is_own(&self, node: NodeId, variable: &Variable) -> bool {
        let &Variable::Latest(rule) = variable else {
            return false;
        };
        self.format.rules_of(node).any(|own| own.rule == Some(rule))
    }

    /// Whether `limits` depend on the number at `node`.
    pub(crate) fn mentions(&self, limits: Option<&KeyBounds>, node: NodeId) -> bool {
        limits.is_some_and(|limits| self.is_among(node, &limits.value.variables()))
    }

    /// Whether `expr` is nothing but the name of the value at `node`.
    pub(super) fn names(&self, expr: &Expr<Variable>, node: NodeId) -> bool {
        expr.variable()
            .is_some_and(|variable| self.is_own(node, variable))
    }

    fn is_among(&self, node: NodeId, variables: &[&Variable]) -> bool {
        variables.iter().any(|variable| self.is_own(node, variable))
    }

    /// The range that the nodes of a list's graph are numbered in, if they are.
    pub(crate) fn node_range(&self, list: ListId) -> Option<&'f KeyBounds> {
        match &self.format.lists[list].graph.as_ref()?.nodes {
            Nodes::Range(range) => Some(range),
            Nodes::Pool(_) => None,
        }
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
        let holds_here = |list: ListId| format.is_within(here, format.lists[list].node);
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

    /// Whether `node` is a rule that adds to `total`.
    pub(crate) fn is_feeder(&self, node: NodeId, total: TotalId) -> bool {
        use_at(self.format, node).is_some_and(|rule| rule.feeds.contains(&total))
    }

    /// Whether something inside `node` adds to `total`.
    pub(super) fn feeds(&self, node: NodeId, total: TotalId) -> bool {
        let mut inside = self.format.subtree(node);
        inside.any(|inner| self.is_feeder(inner, total))
    }

    /// The graph that the number or text at `node` is an end of an edge in, and which end.
    pub(crate) fn graph_end(&self, node: NodeId) -> Option<(ListId, &'f Graph, usize)> {
        self.format.lists_around(node).find_map(|list| {
            let graph = self.format.lists[list].graph.as_ref()?;
            Some((list, graph, self.position_in(&graph.ends, node)?))
        })
    }

    fn axis(&self, node: NodeId) -> Option<(ListId, usize)> {
        self.format.lists_around(node).find_map(|list| {
            let vertex = &self.format.lists[list].polygon.as_ref()?.vertex;
            Some((list, self.position_in(vertex, node)?))
        })
    }

    /// Which of a `pair` of formulas is the name of the value at `node`.
    fn position_in(&self, pair: &[Formula; 2], node: NodeId) -> Option<usize> {
        pair.iter().position(|own| self.names(&own.value, node))
    }

    /// Whether `expr` is a character or a slice of the text at `node`, or of one like it in its list.
    pub(super) fn is_piece_of(&self, node: NodeId, expr: &Expr<Variable>) -> bool {
        let Some(Operator::Character | Operator::Slice) = expr.operator() else {
            return false;
        };
        let text = &expr.operands()[0];
        self.names(text, node) || self.is_element_of(node, text)
    }

    /// The names of the rules that are numbers with an end left open.
    pub(super) fn unbounded_numbers(&self) -> Vec<&'f str> {
        let format = self.format;
        let mut names = Vec::new();
        for (node, found) in format.nodes.iter_enumerated() {
            if let Kind::Number(kind) = found.kind
                && !self.is_bounded(node, kind)
                && let Some(id) = format.number_rules(node).next()
            {
                names.push(format.field_name(id));
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    fn is_bounded(&self, node: NodeId, kind: NumberKind) -> bool {
        let format = self.format;
        let has_low = self.ranges(node).any(|range| range.low().is_some());
        let has_high = self.ranges(node).any(|range| range.high().is_some());
        ((has_low || kind == NumberKind::Digits) && has_high)
            || format.rules_of(node).any(|rule| rule.length.is_some())
            || format.checks_of(node).any(is_forcing)
            || self.graph_end(node).is_some()
    }

    fn facts_of(&self, node: NodeId, goals: &[Goal<'f>], clauses: &[Clause<'f>]) -> NodeFacts<'f> {
        let format = self.format;
        let mut facts = NodeFacts {
            lengths: lengths_of(format, node),
            ..NodeFacts::default()
        };
        match &format.nodes[node].kind {
            Kind::Lookahead { .. } => facts.may_fail = true,
            Kind::Class(class) => facts.alphabet = Alphabet::new(format, node, class),
            Kind::Recursion(_) => facts.has_recursion = true,
            &Kind::Text(pattern) => {
                let rules = || format.rules_of(node);
                let words = rules()
                    .map(|rule| &rule.words[..])
                    .find(|words| !words.is_empty());
                let texts = rules().flat_map(|rule| &rule.interesting_texts);
                facts.words = words.unwrap_or_default();
                facts.interesting_texts = texts.map(|text| text.value.as_bytes()).collect();
                facts.lengths = lengths_of(format, pattern);
                facts.is_plain_text = self.is_plain_text(pattern);
                let looks_inside =
                    |clause: &&Clause<'f>| clause.parts().any(|part| self.is_piece_of(node, part));
                facts.clauses = clauses.iter().filter(looks_inside).cloned().collect();
            }
            &Kind::Rule(id) => {
                let rule = &format.uses[id];
                let is_moving = |range: &KeyBounds| !range.value.variables().is_empty();
                facts.may_fail = !rule.checks.is_empty()
                    || !rule.terms.is_empty()
                    || rule.length.is_some()
                    || rule.range.as_ref().is_some_and(is_moving);
            }
            &Kind::Number(kind) => {
                let later = NodeRange::new(node + 1, format.nodes.next_idx());
                facts.governed = later.filter(|&later| self.governs(node, later)).collect();
                let is_waiting = |goal: &&Goal<'f>| self.is_last_of(node, goal);
                facts.goals = goals.iter().filter(is_waiting).cloned().collect();
                let is_watching = |clause: &&Clause<'f>| self.watches_element(clause, node);
                facts.clauses = clauses.iter().filter(is_watching).cloned().collect();
                facts.axis = self.axis(node);
                facts.role = match kind {
                    _ if !kind.is_whole() => NumberRole::Value,
                    _ if !facts.governed.is_empty() => NumberRole::Size,
                    _ if self.is_upper_bound(node) => NumberRole::Scale,
                    _ => NumberRole::Value,
                };
            }
            _ => {}
        }
        for goal in goals {
            if let Some(total) = self.fed_total(node, goal) {
                facts.total_goals.push((total, goal.clone()));
            }
        }
        facts.may_fail |= !facts.clauses.is_empty();
        facts
    }

    fn find_nests(&mut self, goals: &[Goal<'f>]) {
        let format = self.format;
        for (_, target) in format.recursions() {
            let root = nest_root(format, target);
            if self.facts[root].nest.is_none() {
                self.add_nest(root, goals);
            }
            let nest = self.facts[root].nest.get_or_insert_default();
            nest.recursive.extend(format.as_use(target));
        }
    }

    fn add_nest(&mut self, root: NodeId, goals: &[Goal<'f>]) {
        let format = self.format;
        for node in format.subtree(root) {
            self.facts[node].is_in_nest = node != root;
            // The nest's growth looks after counts, since no list in it has a known length.
            if matches!(format.nodes[node].kind, Kind::Choice(_) | Kind::List(_)) {
                self.facts[node].total_goals.clear();
            }
        }
        let counted = |goal: &Goal<'f>| {
            let total = self.bounded_total(root, goal)?;
            (format.totals[total].total == TotalKind::Count && self.feeds(root, total))
                .then_some(total)
        };
        let Some(total) = goals.iter().find_map(counted) else {
            return;
        };
        let goals = goals.iter().filter(|goal| counted(goal) == Some(total));
        let goals: Vec<Goal<'f>> = goals.cloned().collect();
        let bounds: Vec<&Variable> = goals.iter().flat_map(Goal::right_variables).collect();
        for node in NodeRange::new(NodeId::new(0), root) {
            let is_whole = matches!(format.nodes[node].kind, Kind::Number(kind) if kind.is_whole());
            if is_whole && self.is_among(node, &bounds) {
                self.facts[node].role = NumberRole::Size;
            }
        }
        let least = format.least_sums(|node| self.is_feeder(node, total).into());
        self.facts[root].nest.get_or_insert_default().count = Some(NestCount {
            total,
            goals,
            least,
        });
    }

    /// Whether `pattern` is a run of one class, or one of some words.
    fn is_plain_text(&self, pattern: NodeId) -> bool {
        let format = self.format;
        let is_literal = |part: NodeId| matches!(format.nodes[part].kind, Kind::Literal(_));
        format.subtree(pattern).nth(2).is_none() || format.parts(pattern).all(is_literal)
    }

    /// Whether the values at `node` are the elements of `series`.
    pub(super) fn is_in_series(&self, node: NodeId, series: SeriesId) -> bool {
        let mut rules = self.format.rules_of(node);
        rules.any(|rule| rule.series.contains(&series))
    }

    fn is_element_of(&self, node: NodeId, expr: &Expr<Variable>) -> bool {
        as_element(expr).is_some_and(|(series, _)| self.is_in_series(node, series))
    }

    /// Whether `clause` looks at the elements that the number at `node` is among. A plain assert on
    /// the item itself does not count, since a goal looks after that.
    fn watches_element(&self, clause: &Clause<'_>, node: NodeId) -> bool {
        let owner = self.format.uses[clause.owner].node;
        let list = self.format.lists_around(node).next();
        let is_on_item =
            list.is_some_and(|list| self.format.is_within(owner, self.format.lists[list].node));
        (!is_on_item || !clause.counters.is_empty())
            && clause.parts().any(|part| self.is_element_of(node, part))
    }

    /// Whether the number at `node` is the last value that `goal` waits for.
    fn is_last_of(&self, node: NodeId, goal: &Goal<'_>) -> bool {
        let end = goal.scope.end;
        let variables: Vec<&Variable> = goal.sides().flat_map(Expr::variables).collect();
        let is_settled = |variable| self.is_settled(variable, node, end);
        node < end && self.is_among(node, &variables) && variables.into_iter().all(is_settled)
    }

    /// The total that `goal` bounds, if what is chosen at `node` adds to it.
    fn fed_total(&self, node: NodeId, goal: &Goal<'_>) -> Option<TotalId> {
        let format = self.format;
        let total = self.bounded_total(node, goal)?;
        let is_count = format.totals[total].total == TotalKind::Count;
        let is_fed = match format.nodes[node].kind {
            Kind::Number(_) if !is_count => format
                .rules_of(node)
                .any(|rule| rule.feeds.contains(&total)),
            Kind::Choice(_) | Kind::List(_) if is_count => self.feeds(node, total),
            Kind::Rule(id) => format.uses[id].terms.iter().any(|(own, _)| *own == total),
            _ => false,
        };
        is_fed.then_some(total)
    }

    /// The total that `goal` bounds, if it runs around `node` and the bound is known there.
    fn bounded_total(&self, node: NodeId, goal: &Goal<'_>) -> Option<TotalId> {
        let &Variable::Total(total) = goal.left.variable()? else {
            return None;
        };
        let is_around = goal.scope.contains(&node);
        let is_settled = |variable| self.is_settled(variable, node, goal.scope.end);
        (is_around && goal.right_variables().into_iter().all(is_settled)).then_some(total)
    }

    fn is_upper_bound(&self, node: NodeId) -> bool {
        let rules = self.format.uses.iter();
        let mut highs = rules.filter_map(|rule| rule.range.as_ref()?.value.high());
        highs.any(|high| self.is_among(node, &high.variables()))
    }

    fn governs(&self, node: NodeId, later: NodeId) -> bool {
        match self.format.nodes[later].kind {
            Kind::Rule(id) => self.mentions(self.format.uses[id].length.as_ref(), node),
            Kind::List(id) => {
                let list = &self.format.lists[id];
                (list.max > 1 && self.mentions(list.count.as_ref(), node))
                    || self.mentions(self.node_range(id), node)
            }
            _ => false,
        }
    }
}

fn use_at(format: &Format, node: NodeId) -> Option<&Use> {
    Some(&format.uses[format.as_use(node)?])
}

fn constant_most(bounds: &Bounds<Variable>) -> u64 {
    let most = bounds.high().and_then(|high| high.number(&NoValues).ok());
    most.map_or(UNBOUNDED, |most| {
        as_count(&most).saturating_sub(bounds.excludes_high().into())
    })
}

pub(crate) fn has_unique(rule: &Use) -> bool {
    let is_unique = |check: &KeyCheck| matches!(check, KeyCheck::Unique { .. });
    rule.checks.iter().any(is_unique)
}

/// Whether `check` says which values there are to choose from.
pub(super) fn is_forcing(check: &KeyCheck) -> bool {
    matches!(check, KeyCheck::Equals(_) | KeyCheck::Among(_))
}

/// The text that `node` is a part of, if any.
pub(super) fn text_around(format: &Format, node: NodeId) -> Option<NodeId> {
    let mut around = format.ancestors(node);
    around.find(|&outer| matches!(format.nodes[outer].kind, Kind::Text(_)))
}

/// The node of the nest that the recursive rule at `target` is in.
fn nest_root(format: &Format, target: NodeId) -> NodeId {
    let is_target = |node| use_at(format, node).is_some_and(|rule| rule.recursive.is_some());
    let has_length = |node| use_at(format, node).is_some_and(|rule| rule.length.is_some());
    let around = format.ancestors(target);
    let outer = around.filter(|&node| is_target(node) || has_length(node));
    let outermost = outer.last().unwrap_or(target);
    // In `group*`, the groups side by side are as much one text as those inside each other.
    let lists = format.lists_around(outermost).map(|id| &format.lists[id]);
    let open_lists = lists.take_while(|list| {
        list.layout == Layout::Inline && list.count.is_none() && !has_length(outermost)
    });
    open_lists.last().map_or(outermost, |list| list.node)
}

/// The fewest and most characters that the pattern at `node` matches.
fn lengths_of(format: &Format, node: NodeId) -> Quantity {
    let parts = || format.parts(node).map(|part| lengths_of(format, part));
    let shortest = format.nodes[node].shortest;
    match &format.nodes[node].kind {
        Kind::Literal(_) | Kind::Class(_) => Quantity::new(shortest, shortest),
        Kind::Choice(_) => Quantity {
            least: parts().map(|part| part.least).min().unwrap_or(0),
            most: parts().map(|part| part.most).max().unwrap_or(0),
        },
        &Kind::Repeat { pattern, min, max } => {
            let Quantity { least, most } = lengths_of(format, pattern);
            Quantity::new(least.saturating_mul(min), most.saturating_mul(max))
        }
        _ => parts().fold(Quantity::new(0, 0), |all, part| Quantity {
            least: all.least.saturating_add(part.least),
            most: all.most.saturating_add(part.most),
        }),
    }
}

/// The characters of a class that are written.
#[derive(Default)]
pub(super) struct Alphabet {
    /// The characters, with the plainest first.
    pub characters: Vec<char>,
    /// How many of the characters are ASCII.
    pub ascii: usize,
}

impl Alphabet {
    /// The printable members of the class at `node`.
    fn new(format: &Format, node: NodeId, class: &CharClass) -> Self {
        let mut characters: Vec<char> = usual_characters()
            .filter(|&character| class.contains(character))
            .collect();
        if characters.is_empty() {
            let printable = class
                .characters()
                .filter(|character| !character.is_control());
            characters = printable.take(MOST_UNUSUAL).collect();
        }
        if characters.is_empty() {
            characters = class.characters().take(MOST_UNUSUAL).collect();
        }

        let text = text_around(format, node);
        let may_follow = |character: &char| {
            text.is_some_and(|text| {
                character.is_ascii() && format.nodes[text].follow.contains(*character as u8)
            })
        };
        if characters.len() > ALPHANUMERICS && !characters.iter().all(may_follow) {
            characters.retain(|character| character.is_alphanumeric() || !may_follow(character));
        }
        let ascii = characters
            .iter()
            .filter(|character| character.is_ascii())
            .count();
        Self { characters, ascii }
    }
}

fn usual_characters() -> impl Iterator<Item = char> {
    let alphanumerics = ('a'..='z').chain('A'..='Z').chain('0'..='9');
    let marks = (' '..='~').filter(|&mark| !mark.is_ascii_alphanumeric() && mark != '.');
    alphanumerics
        .chain(['.'])
        .chain(marks)
        .chain("çãéÑßλЖ日".chars())
}
