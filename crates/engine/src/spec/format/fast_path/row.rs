//! Flattens a list's step into a [`Row`], if it is only numbers and short literals.

use super::{Field, FlatItem, Row, Separator};
use crate::spec::format::{Format, Kind, Limits, List, NodeId, NumberKind, RuleId, UseId};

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
            if row.ends_line || !byte.is_ascii() {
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
        if rule.is_watched() || self.can_move(&rule.range) || self.can_move(&rule.decimals) {
            return None;
        }
        self.add(rule.body)
    }

    /// A short list of fixed length, such as `x ~ (" " ~ x){4}`, is written out.
    fn add_inner_list(&mut self, inner: &List) -> Option<()> {
        let is_fixed = !inner.is_driven && inner.min == inner.max;
        if !is_fixed || inner.close.is_some() || inner.max > MAX_FIELDS as u64 {
            return None;
        }
        for done in 0..inner.max {
            self.add_all(inner.step(done))?;
        }
        Some(())
    }

    fn add_field(&mut self, node: NodeId, kind: NumberKind) -> Option<()> {
        let is_full = self.row.ends_line || self.row.fields.len() == MAX_FIELDS;
        if is_full || kind == NumberKind::Scientific {
            return None;
        }
        self.row.fields.push(Field {
            node,
            kind,
            rules: self.format.number_rules(node).collect(),
            after: Separator::default(),
        });
        Some(())
    }

    /// Whether there are `limits`, and they can change while the list is read.
    fn can_move(&self, limits: &Option<Limits>) -> bool {
        let mut variables = limits.iter().flat_map(|limits| limits.value.variables());
        variables.any(|&variable| self.format.changes_within(variable, self.list.node))
    }
}

fn flat_item(format: &Format, list: &List, row: &Row) -> Option<FlatItem> {
    let item = &format.uses[list.item];
    let rule = item.node_rule()?;
    let is_all_ints = row.fields.iter().all(|field| field.kind == NumberKind::Int);
    if !is_all_ints {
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
