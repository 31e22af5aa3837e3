//! Finding the steps that need no program: a [`NumberRow`], or [`Cells`] of one character.

use super::Separator;
use crate::spec::expr::TotalKind;
use crate::spec::format::{
    CharClass, Format, Kind, List, NodeId, NumberKind, RuleId, TotalId, Use, UseId,
};

/// The most numbers that one row holds.
const MAX_FIELDS: usize = 64;
/// The most tallies that cells have. Each is a pass of its own over the bytes.
const MAX_TALLIES: usize = 8;

/// Numbers with short literals between them, and with bounds that hold for the whole list.
#[derive(Debug, Default)]
pub(crate) struct NumberRow {
    /// What comes before the first field.
    pub before: Separator,
    pub fields: Vec<RowField>,
    pub ends_line: bool,
    /// Whether the bounds are the same for every match of the list.
    pub has_constant_bounds: bool,
    pub flat_item: Option<FlatItem>,
}

/// One number of a row, and the literal after it.
#[derive(Debug)]
pub(crate) struct RowField {
    pub node: NodeId,
    pub kind: NumberKind,
    pub after: Separator,
}

/// An item whose values say all there is to know of its node in a tree: it is an `int`, or its
/// children are all `int`s.
#[derive(Debug)]
pub(crate) struct FlatItem {
    pub rule: RuleId,
    /// The rule of each child.
    pub children: Vec<RuleId>,
}

impl FlatItem {
    /// How many numbers it has.
    pub(crate) fn width(&self) -> usize {
        self.children.len().max(1)
    }
}

/// Single characters with nothing between them, as in a grid.
#[derive(Debug)]
pub(crate) struct Cells {
    pub class: CharClass,
    /// Which of the bytes each `count(…)` counts.
    pub tallies: Vec<(u8, TotalId)>,
}

/// Flattens the later step of `list` into a row, if it is only numbers and short literals.
pub(super) fn row(format: &Format, list: &List) -> Option<NumberRow> {
    let row = NumberRow {
        has_constant_bounds: true,
        ..NumberRow::default()
    };
    let mut planner = RowPlanner { format, list, row };
    planner.add_all(list.later_step())?;
    let row = planner.row;
    (!row.fields.is_empty()).then(|| NumberRow {
        flat_item: flat_item(format, list, &row),
        ..row
    })
}

/// A row in the making. Each method gives `None` for what cannot be part of one.
struct RowPlanner<'a> {
    format: &'a Format,
    list: &'a List,
    row: NumberRow,
}

impl RowPlanner<'_> {
    fn add_all(&mut self, nodes: &[NodeId]) -> Option<()> {
        nodes.iter().try_for_each(|&node| self.add(node))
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
        if rule.is_watched() {
            return None;
        }
        let keys = rule.range.iter().chain(&rule.decimals);
        for &variable in keys.flat_map(|key| key.value.variables()) {
            if self.format.changes_within(variable, self.list.node) {
                return None;
            }
            self.row.has_constant_bounds = false;
        }
        self.add(rule.body)
    }

    /// Writes out a short list of fixed length, such as `x ~ (" " ~ x){4}`.
    fn add_inner_list(&mut self, inner: &List) -> Option<()> {
        let is_fixed = !inner.is_driven && inner.min == inner.max;
        if !is_fixed || inner.close.is_some() || inner.max > MAX_FIELDS as u64 {
            return None;
        }
        (0..inner.max).try_for_each(|done| self.add_all(inner.step(done)))
    }

    fn add_field(&mut self, node: NodeId, kind: NumberKind) -> Option<()> {
        let is_full = self.row.ends_line || self.row.fields.len() == MAX_FIELDS;
        if is_full || kind == NumberKind::Scientific {
            return None;
        }
        self.row.fields.push(RowField {
            node,
            kind,
            after: Separator::default(),
        });
        Some(())
    }
}

fn flat_item(format: &Format, list: &List, row: &NumberRow) -> Option<FlatItem> {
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
fn only_node_rule(format: &Format, field: &RowField) -> Option<RuleId> {
    let mut rules = format.rules_of(field.node).filter_map(Use::node_rule);
    let first = rules.next()?;
    rules.next().is_none().then_some(first)
}

/// Describes the later step of `list` as cells, if it is always one character.
pub(super) fn cells(format: &Format, list: &List) -> Option<Cells> {
    let &[item] = list.later_step() else {
        return None;
    };
    let mut tallies = Vec::new();
    let class = class_of(format, item, &CharClass::empty(), &mut tallies)?;
    let class = class.without(&CharClass::of(['\n']));
    (tallies.len() <= MAX_TALLIES).then_some(Cells { class, tallies })
}

/// The single characters that reach `node` when earlier alternatives have `taken` some.
///
/// It adds those that a `count(…)` counts to `tallies`, and fails if any other key looks at one.
fn class_of(
    format: &Format,
    node: NodeId,
    taken: &CharClass,
    tallies: &mut Vec<(u8, TotalId)>,
) -> Option<CharClass> {
    match &format.nodes[node].kind {
        Kind::Class(class) => Some(class.without(taken)),
        Kind::Literal(bytes) => {
            let text = str::from_utf8(bytes).ok()?;
            Some(CharClass::of_only_character(text)?.without(taken))
        }
        &Kind::Text(inner) => class_of(format, inner, taken, tallies),
        Kind::Choice(alternatives) => {
            let mut class = CharClass::empty();
            for &own in alternatives {
                class = class.union(&class_of(format, own, &class.union(taken), tallies)?);
            }
            Some(class)
        }
        &Kind::Rule(id) => {
            let rule = &format.uses[id];
            let is_count = |&total: &TotalId| format.totals[total].total == TotalKind::Count;
            if rule.is_examined() || !rule.feeds.iter().all(is_count) {
                return None;
            }
            let class = class_of(format, rule.body, taken, tallies)?;
            for &total in &rule.feeds {
                let members = class.characters().take_while(char::is_ascii);
                tallies.extend(members.map(|member| (member as u8, total)));
            }
            Some(class)
        }
        _ => None,
    }
}
