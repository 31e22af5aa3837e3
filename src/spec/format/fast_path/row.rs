//! Flattens a list's step into a [`Row`], if it is only numbers and short literals.

use super::{Field, FlatItem, Row, Separator};
use crate::spec::format::{
    Format, Formula, Kind, Limits, List, NodeId, Nodes, NumberKind, RuleId, UseId, Variable,
};

/// The most numbers that one row holds.
const MAX_FIELDS: usize = 64;

pub(super) fn plan(format: &Format, list: &List) -> Option<Row> {
    let mut planner = Planner {
        format,
        list,
        row: Row::default(),
    };
    planner.add_all(list.later_step())?;
    let mut row = planner.row;
    if row.fields.is_empty() {
        return None;
    }
    row.plain_edge = plain_edge(format, list, &row);
    row.flat_item = flat_item(format, list, &row);
    Some(row)
}

/// Each `add` method gives `None` if what it is given cannot be part of a row.
struct Planner<'a> {
    format: &'a Format,
    list: &'a List,
    row: Row,
}

impl Planner<'_> {
    fn add_all(&mut self, nodes: &[NodeId]) -> Option<()> {
        for &node in nodes {
            self.add(node)?;
        }
        Some(())
    }

    fn add(&mut self, node: NodeId) -> Option<()> {
        let format = self.format;
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => self.add_literal(bytes),
            Kind::Sequence(parts) => self.add_all(parts),
            &Kind::Number(kind) => self.add_field(node, kind),
            &Kind::Rule(id) => self.add_rule(id),
            &Kind::List(id) => self.add_inner_list(&format.lists[id]),
            _ => None,
        }
    }

    fn add_literal(&mut self, bytes: &[u8]) -> Option<()> {
        let row = &mut self.row;
        for &byte in bytes {
            if row.ends_line {
                return None;
            }
            row.ends_line = byte == b'\n';
            let separator = match row.fields.last_mut() {
                Some(field) => &mut field.after,
                None => &mut row.before,
            };
            separator.push(byte)?;
        }
        Some(())
    }

    fn add_rule(&mut self, id: UseId) -> Option<()> {
        let rule = &self.format.uses[id];
        if rule.keeps_text || rule.length.is_some() {
            return None;
        }
        // Of the rules that are more than a number, only the item itself may be watched.
        if rule.number.is_none() && rule.is_watched() {
            if id != self.list.item {
                return None;
            }
            self.row.watched_item = Some(self.row.before.length);
        }
        self.add(rule.body)
    }

    /// A short list of fixed length, such as `x ~ (" " ~ x){4}`, is written out.
    fn add_inner_list(&mut self, inner: &List) -> Option<()> {
        let is_fixed = !inner.is_driven && inner.min == inner.max;
        if !is_fixed || inner.close.is_some() || inner.max > MAX_FIELDS as u64 {
            return None;
        }
        let first_field = self.row.fields.len();
        for done in 0..inner.max {
            self.add_all(inner.step(done))?;
        }
        // The fast path keeps no count of an inner list, so nothing may depend on one.
        let added = &self.row.fields[first_field..];
        if added.iter().any(|field| field.is_watched) {
            return None;
        }
        Some(())
    }

    fn add_field(&mut self, node: NodeId, kind: NumberKind) -> Option<()> {
        if self.row.ends_line || self.row.fields.len() == MAX_FIELDS {
            return None;
        }
        let mut field = Field {
            node,
            kind,
            rules: self.format.number_rules(node).collect(),
            has_moving_bounds: false,
            is_watched: false,
            after: Separator::default(),
        };
        for &id in &field.rules {
            let rule = &self.format.uses[id];
            if self.can_move(rule.decimals.as_ref()) {
                return None;
            }
            field.has_moving_bounds |= self.can_move(rule.range.as_ref());
            field.is_watched |= field.has_moving_bounds || rule.is_watched();
        }
        self.row.fields.push(field);
        Some(())
    }

    /// Whether there are `limits`, and they can change while the list is read.
    fn can_move(&self, limits: Option<&Limits>) -> bool {
        let Some(limits) = limits else {
            return false;
        };
        let variables = limits.value.variables();
        variables
            .into_iter()
            .any(|&variable| self.can_change(variable))
    }

    /// Whether `variable` can change while the list is read.
    fn can_change(&self, variable: Variable) -> bool {
        let format = self.format;
        let mut inside = format.uses_within(self.list.node);
        match variable {
            Variable::Latest(rule) | Variable::Previous(rule) => {
                inside.any(|id| format.uses[id].rule == Some(rule))
            }
            Variable::Index(list) => format.is_within(format.lists[list].node, self.list.node),
            Variable::Total(total) => inside.any(|id| format.uses[id].feeds.contains(&total)),
        }
    }
}

/// See [`Row::plain_edge`].
fn plain_edge(format: &Format, list: &List, row: &Row) -> Option<[usize; 2]> {
    let graph = list.graph.as_ref()?;
    if !matches!(graph.nodes, Nodes::Range(_)) || !only_graph_watches(format, list, row) {
        return None;
    }
    let [from, to] = &graph.ends;
    let from = int_field_of(format, row, from)?;
    let to = int_field_of(format, row, to)?;
    Some([from, to])
}

fn only_graph_watches(format: &Format, list: &List, row: &Row) -> bool {
    let has_moving_bounds = row.fields.iter().any(|field| field.has_moving_bounds);
    if has_moving_bounds || !list.recalled.is_empty() {
        return false;
    }
    let item = &format.uses[list.item];
    format.uses_within(item.node).all(|id| {
        let rule = &format.uses[id];
        let edge_checks = if id == list.item { 1 } else { 0 };
        rule.checks.len() == edge_checks && rule.feeds.is_empty() && rule.pools.is_empty()
    })
}

/// The position of the field that `end` names, if that is an `int`.
fn int_field_of(format: &Format, row: &Row, end: &Formula) -> Option<usize> {
    let &Variable::Latest(rule) = end.value.variable()? else {
        return None;
    };
    let is_named = |&id: &UseId| format.uses[id].rule == Some(rule);
    let has_name = |field: &Field| field.rules.iter().any(is_named);
    let position = row.fields.iter().rposition(has_name)?;
    (row.fields[position].kind == NumberKind::Int).then_some(position)
}

fn flat_item(format: &Format, list: &List, row: &Row) -> Option<FlatItem> {
    let item = &format.uses[list.item];
    let rule = item.node_rule()?;
    let is_all_ints = row.fields.iter().all(|field| field.kind == NumberKind::Int);
    if row.is_watched() || !is_all_ints {
        return None;
    }
    // The only other nodes may be the numbers of an item that is not a number itself.
    for id in format.uses_within(list.node) {
        let other = &format.uses[id];
        let is_child = item.number.is_none() && other.number.is_some();
        if id != list.item && other.makes_node && !is_child {
            return None;
        }
    }
    let mut children = Vec::new();
    if item.number.is_none() {
        for field in &row.fields {
            children.push(only_node_rule(format, field)?);
        }
    }
    Some(FlatItem { rule, children })
}

/// The rule of the node that `field` makes in an input's tree, if it makes exactly one.
fn only_node_rule(format: &Format, field: &Field) -> Option<RuleId> {
    let node_rule = |&id: &UseId| format.uses[id].node_rule();
    let mut rules = field.rules.iter().filter_map(node_rule);
    let first = rules.next()?;
    rules.next().is_none().then_some(first)
}
