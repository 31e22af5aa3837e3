//! Finds the lists whose steps are simple enough to read in one tight loop.

use super::{
    Class, Format, Formula, Kind, List, NodeId, Nodes, NumberKind, RuleId, TotalId, UseId, Variable,
};
use crate::spec::expr::Total;

/// The most numbers that one fused step holds.
const MAX_FIELDS: usize = 64;

/// A list's later steps, flattened.
#[derive(Debug)]
pub(crate) enum FastPath {
    Row(Row),
    Cells(Box<Cells>),
}

/// Numbers with short literals between them.
#[derive(Debug, Default)]
pub(crate) struct Row {
    pub before: Separator,
    pub fields: Vec<Field>,
    pub ends_line: bool,
    /// Where the item's rule starts within `before`, if it is more than a number and is watched.
    pub watched_item: Option<usize>,
    /// The two fields that are the ends of an edge, if the graph is all that watches the row.
    pub plain_edge: Option<[usize; 2]>,
    pub flat_item: Option<FlatItem>,
}

impl Row {
    /// Whether anything but the numbers' own bounds looks at it.
    pub(crate) fn is_watched(&self) -> bool {
        self.watched_item.is_some() || self.fields.iter().any(|field| field.is_watched)
    }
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

#[derive(Debug)]
pub(crate) struct Field {
    pub node: NodeId,
    pub kind: NumberKind,
    /// The rules that this number is, innermost first.
    pub rules: Vec<UseId>,
    /// Whether its bounds change from step to step.
    pub has_moving_bounds: bool,
    /// Whether each value must be handed to its rules.
    pub is_watched: bool,
    pub after: Separator,
}

/// Up to eight ASCII bytes, to be compared as one word.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Separator {
    pub word: u64,
    pub mask: u64,
    pub length: usize,
}

impl Separator {
    fn push(&mut self, byte: u8) -> Option<()> {
        (self.length < 8 && byte.is_ascii()).then(|| {
            self.word |= u64::from(byte) << (8 * self.length);
            self.mask |= 0xFF << (8 * self.length);
            self.length += 1;
        })
    }
}

/// Single characters with nothing between them, as in a grid.
#[derive(Debug)]
pub(crate) struct Cells {
    pub class: Class,
    /// Which of the bytes each `count(…)` counts.
    pub tallies: Vec<(u8, TotalId)>,
}

pub(super) fn plan(format: &mut Format) {
    for id in format.lists.indices() {
        let list = &format.lists[id];
        if list.max > 1 {
            format.lists[id].fast_path = row(format, list)
                .map(FastPath::Row)
                .or_else(|| cells(format, list).map(Box::new).map(FastPath::Cells));
        }
    }
}

fn row(format: &Format, list: &List) -> Option<Row> {
    let mut planner = RowPlanner {
        format,
        list,
        row: Row::default(),
    };
    list.steps[1]
        .iter()
        .try_for_each(|&node| planner.add(node))?;
    planner.row.plain_edge = plain_edge(format, list, &planner.row);
    planner.row.flat_item = flat_item(format, list, &planner.row);
    Some(planner.row).filter(|row| !row.fields.is_empty())
}

fn flat_item(format: &Format, list: &List, row: &Row) -> Option<FlatItem> {
    let item = &format.uses[list.item];
    let rule = item.node_rule()?;
    if row.is_watched() || row.fields.iter().any(|field| field.kind != NumberKind::Int) {
        return None;
    }
    let mut others = format
        .uses_within(list.node)
        .filter(|&id| id != list.item && format.uses[id].makes_node);
    if item.number.is_some() {
        return others.next().is_none().then(|| FlatItem {
            rule,
            children: Vec::new(),
        });
    }
    if others.any(|id| format.uses[id].number.is_none()) {
        return None;
    }
    let mut children = Vec::new();
    for field in &row.fields {
        let mut rules = field
            .rules
            .iter()
            .filter_map(|&id| format.uses[id].node_rule());
        children.push(rules.next()?);
        if rules.next().is_some() {
            return None;
        }
    }
    Some(FlatItem { rule, children })
}

fn plain_edge(format: &Format, list: &List, row: &Row) -> Option<[usize; 2]> {
    let (graph, item) = (
        list.graph
            .as_ref()
            .filter(|graph| matches!(graph.nodes, Nodes::Range(_)))?,
        &format.uses[list.item],
    );
    let is_quiet = |id: UseId| {
        format.uses[id].feeds.is_empty()
            && format.uses[id].pools.is_empty()
            && format.uses[id].checks.len() == usize::from(id == list.item)
    };
    let is_plain = format.uses_within(item.node).all(is_quiet)
        && list.recalled.is_empty()
        && row.fields.iter().all(|field| !field.has_moving_bounds);
    let field_of = |end: &Formula| {
        let is_end = |&rule: &UseId| {
            format.uses[rule].rule.map(Variable::Latest).as_ref() == end.value.variable()
                && end.value.variable().is_some()
        };
        row.fields
            .iter()
            .rposition(|field| field.rules.iter().any(is_end))
            .filter(|&field| row.fields[field].kind == NumberKind::Int)
    };
    Some([field_of(&graph.ends[0])?, field_of(&graph.ends[1])?]).filter(|_| is_plain)
}

struct RowPlanner<'a> {
    format: &'a Format,
    list: &'a List,
    row: Row,
}

impl RowPlanner<'_> {
    /// `None` if `node` cannot be part of a row.
    fn add(&mut self, node: NodeId) -> Option<()> {
        let format = self.format;
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => bytes.iter().try_for_each(|&byte| self.add_byte(byte)),
            Kind::Sequence(parts) => parts.iter().try_for_each(|&part| self.add(part)),
            &Kind::Number(kind) => self.add_field(node, kind),
            &Kind::Rule(id) => {
                let rule = &format.uses[id];
                if rule.keeps_text || rule.length.is_some() {
                    return None;
                }
                if rule.number.is_none() && rule.is_watched() {
                    (id == self.list.item)
                        .then(|| self.row.watched_item = Some(self.row.before.length))?;
                }
                self.add(rule.body)
            }
            &Kind::List(id) => {
                let inner = &format.lists[id];
                let known_fields = self.row.fields.len();
                if inner.is_driven
                    || inner.min != inner.max
                    || inner.close.is_some()
                    || inner.max > MAX_FIELDS as u64
                {
                    return None;
                }
                (0..inner.max)
                    .flat_map(|done| inner.step(done))
                    .try_for_each(|&part| self.add(part))?;
                // The lane keeps no count of an inner list, so nothing may depend on one.
                self.row.fields[known_fields..]
                    .iter()
                    .all(|field| !field.is_watched)
                    .then_some(())
            }
            _ => None,
        }
    }

    fn add_byte(&mut self, byte: u8) -> Option<()> {
        let row = &mut self.row;
        if std::mem::replace(&mut row.ends_line, byte == b'\n') {
            return None;
        }
        row.fields
            .last_mut()
            .map_or(&mut row.before, |field| &mut field.after)
            .push(byte)
    }

    fn add_field(&mut self, node: NodeId, kind: NumberKind) -> Option<()> {
        let format = self.format;
        let rules: Vec<UseId> = format.number_rules(node).collect();
        let moves = |limits: &Option<super::Limits>| {
            limits
                .iter()
                .flat_map(|limits| limits.value.variables())
                .any(|&variable| self.moves(variable))
        };
        if self.row.ends_line
            || self.row.fields.len() == MAX_FIELDS
            || rules.iter().any(|&id| moves(&format.uses[id].decimals))
        {
            return None;
        }
        let has_moving_bounds = rules.iter().any(|&id| moves(&format.uses[id].range));
        let is_watched = has_moving_bounds || rules.iter().any(|&id| format.uses[id].is_watched());
        self.row.fields.push(Field {
            node,
            kind,
            rules,
            has_moving_bounds,
            is_watched,
            after: Separator::default(),
        });
        Some(())
    }

    /// Whether `variable` can change while the list is read.
    fn moves(&self, variable: Variable) -> bool {
        let format = self.format;
        let mut inside = format
            .uses_within(self.list.node)
            .map(|id| &format.uses[id]);
        match variable {
            Variable::Latest(rule) | Variable::Previous(rule) => {
                inside.any(|inner| inner.rule == Some(rule))
            }
            Variable::Index(list) => format
                .subtree(self.list.node)
                .contains(&format.lists[list].node),
            Variable::Total(total) => inside.any(|inner| inner.feeds.contains(&total)),
        }
    }
}

fn cells(format: &Format, list: &List) -> Option<Cells> {
    let &[item] = &list.steps[1][..] else {
        return None;
    };
    let mut tallies = Vec::new();
    let class = cell(format, item, &Class::new([]), &mut tallies)?;
    // Each tally is a pass of its own over the bytes.
    (tallies.len() <= 8).then(|| Cells {
        class: class.without(&Class::new(['\n'..='\n'])),
        tallies,
    })
}

/// The single characters that reach `node` when earlier alternatives have `taken` some.
fn cell(
    format: &Format,
    node: NodeId,
    taken: &Class,
    tallies: &mut Vec<(u8, TotalId)>,
) -> Option<Class> {
    match &format.nodes[node].kind {
        Kind::Class(class) => Some(class.without(taken)),
        Kind::Literal(bytes) => str::from_utf8(bytes)
            .ok()?
            .parse()
            .ok()
            .map(|only: char| Class::new([only..=only]).without(taken)),
        Kind::Text(inner) => cell(format, *inner, taken, tallies),
        Kind::Choice(parts) => parts.iter().try_fold(Class::new([]), |own, &part| {
            Some(own.union(&cell(format, part, &own.union(taken), tallies)?))
        }),
        &Kind::Rule(id) => {
            let rule = &format.uses[id];
            let class = cell(format, rule.body, taken, tallies)?;
            for &total in &rule.feeds {
                let bytes = class
                    .characters()
                    .map_while(|member| u8::try_from(member).ok().filter(u8::is_ascii));
                tallies.extend(bytes.map(|byte| (byte, total)));
            }
            let is_only_counted = !rule.is_examined()
                && rule
                    .feeds
                    .iter()
                    .all(|&total| format.totals[total].total == Total::Count);
            is_only_counted.then_some(class)
        }
        _ => None,
    }
}
