//! Working out what is known of each node.

use super::nests::{self, Counted};
use super::{Alphabet, Analysis, Clause, Goal, Lengths, Place, Role, as_element};
use crate::spec::expr::{Expr, Operator, Total};
use crate::spec::format::{Kind, ListId, NodeId, NodeRange, TotalId, Variable};

impl<'f> Analysis<'f> {
    pub(super) fn place(
        &self,
        node: NodeId,
        goals: &[Goal<'f>],
        clauses: &[Clause<'f>],
    ) -> Place<'f> {
        let format = self.format;
        let mut place = Place {
            lengths: Lengths::of(format, node),
            ..Place::default()
        };
        match &format.nodes[node].kind {
            Kind::Lookahead { .. } => place.may_fail = true,
            Kind::Class(class) => place.alphabet = Alphabet::new(format, node, class),
            Kind::Recursion(_) => place.has_recursion = true,
            &Kind::Text(pattern) => {
                let rules = || format.number_rules(node).map(|id| &format.uses[id]);
                let words = rules()
                    .map(|rule| &rule.words[..])
                    .find(|words| !words.is_empty());
                let texts = rules().flat_map(|rule| &rule.interesting_texts);
                place.words = words.unwrap_or_default();
                place.interesting_texts = texts.map(|text| text.value.as_bytes()).collect();
                place.lengths = Lengths::of(format, pattern);
                place.is_plain_text = self.is_plain_text(pattern);
                let looks_inside =
                    |clause: &&Clause<'f>| clause.parts().any(|part| self.is_piece_of(node, part));
                place.clauses = clauses.iter().filter(looks_inside).cloned().collect();
            }
            &Kind::Rule(id) => {
                let rule = &format.uses[id];
                let has_moving_range = rule
                    .range
                    .iter()
                    .any(|range| !range.value.variables().is_empty());
                place.may_fail = !rule.checks.is_empty()
                    || !rule.terms.is_empty()
                    || rule.length.is_some()
                    || has_moving_range;
            }
            &Kind::Number(kind) => {
                let later = NodeRange::new(node + 1, format.nodes.next_idx());
                place.governed = later.filter(|&later| self.governs(node, later)).collect();
                place.goals = goals
                    .iter()
                    .filter(|goal| self.is_last_of(node, goal))
                    .cloned()
                    .collect();
                let is_watching = |clause: &&Clause<'f>| self.watches_element(clause, node);
                place.clauses = clauses.iter().filter(is_watching).cloned().collect();
                place.axis = self.axis(node);
                place.role = match kind {
                    _ if !kind.is_whole() => Role::Value,
                    _ if !place.governed.is_empty() => Role::Size,
                    _ if self.is_upper_bound(node) => Role::Scale,
                    _ => Role::Value,
                };
            }
            _ => {}
        }
        for goal in goals {
            if let Some(total) = self.fed_total(node, goal) {
                place.total_goals.push((total, goal.clone()));
            }
        }
        place.may_fail |= !place.clauses.is_empty();
        place
    }

    pub(super) fn find_nests(&mut self, goals: &[Goal<'f>]) {
        let format = self.format;
        for (_, target) in format.recursions() {
            let root = nests::root_of(format, target);
            if self.places[root].nest.is_none() {
                self.add_nest(root, goals);
            }
            let nest = self.places[root].nest.get_or_insert_default();
            nest.recursive.extend(format.as_use(target));
        }
    }

    fn add_nest(&mut self, root: NodeId, goals: &[Goal<'f>]) {
        let format = self.format;
        for node in format.subtree(root) {
            self.places[node].is_in_nest = node != root;
            // The nest's growth looks after counts, since no list in it has a known length.
            if matches!(format.nodes[node].kind, Kind::Choice(_) | Kind::List(_)) {
                self.places[node].total_goals.clear();
            }
        }
        let counted = |goal: &Goal<'f>| {
            let total = self.bounded_total(root, goal)?;
            (format.totals[total].total == Total::Count && self.feeds(root, total)).then_some(total)
        };
        let Some(total) = goals.iter().find_map(counted) else {
            return;
        };
        let goals = goals.iter().filter(|goal| counted(goal) == Some(total));
        let goals: Vec<Goal<'f>> = goals.cloned().collect();
        for node in NodeRange::new(NodeId::new(0), root) {
            let is_size = matches!(format.nodes[node].kind, Kind::Number(kind) if kind.is_whole())
                && goals
                    .iter()
                    .any(|goal| self.is_among(node, &goal.right_variables()));
            if is_size {
                self.places[node].role = Role::Size;
            }
        }
        let least = nests::least_counts(format, total);
        self.places[root].nest.get_or_insert_default().count = Some(Counted {
            total,
            goals,
            least,
        });
    }

    /// A run of one class, or one of some words.
    fn is_plain_text(&self, pattern: NodeId) -> bool {
        let format = self.format;
        let is_literal = |part: NodeId| matches!(format.nodes[part].kind, Kind::Literal(_));
        format.subtree(pattern).nth(2).is_none() || format.parts(pattern).all(is_literal)
    }

    /// Whether `expr` is a character or a slice of the text at `node`, or of one like it in its list.
    pub(crate) fn is_piece_of(&self, node: NodeId, expr: &Expr<Variable>) -> bool {
        let Some(Operator::Character | Operator::Slice) = expr.operator() else {
            return false;
        };
        let text = &expr.operands()[0];
        text.variable()
            .is_some_and(|variable| self.is_own(node, variable))
            || self.is_element_of(node, text)
    }

    fn is_element_of(&self, node: NodeId, expr: &Expr<Variable>) -> bool {
        as_element(expr).is_some_and(|(series, _)| {
            let mut rules = self.format.number_rules(node);
            rules.any(|id| self.format.uses[id].series.contains(&series))
        })
    }

    /// A goal looks after a plain assert on the item itself.
    fn watches_element(&self, clause: &Clause<'_>, node: NodeId) -> bool {
        let owner = self.format.uses[clause.owner].node;
        let list = self.format.lists_around(node).next();
        let is_on_item =
            list.is_some_and(|list| self.format.is_within(owner, self.format.lists[list].node));
        (!is_on_item || !clause.counters.is_empty())
            && clause.parts().any(|part| self.is_element_of(node, part))
    }

    fn axis(&self, node: NodeId) -> Option<(ListId, usize)> {
        self.format.lists_around(node).find_map(|list| {
            let polygon = self.format.lists[list].polygon.as_ref()?;
            let mut variables = polygon.vertex.iter().map(|axis| axis.value.variable());
            Some((
                list,
                variables.position(|variable| self.is_among(node, variable.as_slice()))?,
            ))
        })
    }

    fn end_of(&self, goal: &Goal<'_>) -> NodeId {
        self.format.nodes[self.format.uses[goal.owner].node].end
    }

    /// Whether the number at `node` is the last value that `goal` waits for.
    fn is_last_of(&self, node: NodeId, goal: &Goal<'_>) -> bool {
        let end = self.end_of(goal);
        let variables = [goal.left.variables(), goal.right_variables()].concat();
        node < end
            && self.is_among(node, &variables)
            && variables
                .iter()
                .all(|variable| self.is_settled(variable, node, end))
    }

    /// The total that `goal` bounds, if what is chosen at `node` adds to it.
    fn fed_total(&self, node: NodeId, goal: &Goal<'_>) -> Option<TotalId> {
        let format = self.format;
        let total = self.bounded_total(node, goal)?;
        let is_count = format.totals[total].total == Total::Count;
        let is_fed = match format.nodes[node].kind {
            Kind::Number(_) if !is_count => format
                .number_rules(node)
                .any(|id| format.uses[id].feeds.contains(&total)),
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
        let is_around = self
            .format
            .subtree(self.format.uses[goal.owner].node)
            .contains(&node);
        let is_settled = |variable| self.is_settled(variable, node, self.end_of(goal));
        (is_around && goal.right_variables().into_iter().all(is_settled)).then_some(total)
    }

    fn is_upper_bound(&self, node: NodeId) -> bool {
        let ranges = self
            .format
            .uses
            .iter()
            .filter_map(|rule| rule.range.as_ref());
        let mut highs = ranges.filter_map(|range| range.value.high());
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
