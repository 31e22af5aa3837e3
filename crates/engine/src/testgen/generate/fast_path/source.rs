//! Where a program's writer gets the value of each number and text in a list's item.

use index_vec::IndexVec;
use support::number::Number;

use super::FEWEST_FOR_PROGRAM;
use crate::spec::expr::{Interval, Total};
use crate::spec::format::fast_path::{Carried, Program, Register};
use crate::spec::format::{
    Check, Graph, Kind, ListId, MemoryId, NodeId, Nodes, NumberKind, PoolId, TotalId,
};
use crate::testgen::generate::analysis::Role;
use crate::testgen::generate::builder::Builder;
use crate::testgen::generate::context::{Ordered, Unread};
use crate::testgen::generate::distribution::Span;
use crate::testgen::generate::window::{as_count, needed};

pub(super) struct Source<'s> {
    pub origin: Origin<'s>,
    /// For a number: its values before its bounds are known. For a text: its lengths.
    pub span: Span,
    pub scale: u32,
    pub least_places: u32,
    pub sums: Vec<BoundedSum>,
}

#[derive(Clone, Copy)]
pub(super) enum Origin<'o> {
    Free,
    Unique(MemoryId),
    /// With the register of the previous value, and how many more follow beyond this list.
    InOrder(Ordered, Register, u64),
    Among(PoolId),
    /// Anything until the pool has so many values, and then one of those.
    Distinct(PoolId, u64),
    End(&'o Graph, usize),
    Coordinate(usize),
    /// An earlier node than this one, which is the last item's.
    Parent {
        first: i64,
        last_child: i64,
    },
}

/// A `sum(x)` that must end up within `least..=most`.
pub(super) struct BoundedSum {
    pub register: Register,
    pub least: Option<i64>,
    pub most: Option<i64>,
    /// How many more values add to it beyond this list.
    pub beyond: u64,
}

/// Of each node that is a number or a text.
pub(super) type Sources<'s> = IndexVec<NodeId, Option<Source<'s>>>;

fn register_of(program: &Program, what: Carried) -> Option<Register> {
    let mut carried = program.carried.iter();
    carried
        .find(|(_, _, own)| *own == what)
        .map(|(slot, _, _)| slot.value)
}

impl<'b> Builder<'b> {
    /// `None` if the items take more foresight than a writer has.
    pub(super) fn sources(&mut self, id: ListId, program: &Program) -> Option<Sources<'b>> {
        let format = self.format;
        let list = format.lists[id].node;
        let mut sources = Sources::new();
        sources.resize_with(format.nodes[list].end.index(), || None);
        for node in format.subtree(list).skip(1) {
            if !self.suits_program(id, node) {
                return None;
            }
            sources[node] = match format.nodes[node].kind {
                Kind::Number(kind) => Some(self.number_source(id, program, node, kind)?),
                Kind::Text(_) => Some(self.text_source(id, program, node)?),
                _ => None,
            };
        }
        Some(sources)
    }

    fn suits_program(&self, id: ListId, node: NodeId) -> bool {
        let format = self.format;
        let context = &self.context;
        let place = &context.analysis.places[node];
        let is_in_text = || {
            format
                .ancestors(node)
                .any(|outer| matches!(format.nodes[outer].kind, Kind::Text(_)))
        };
        let is_suited = match format.nodes[node].kind {
            Kind::Lookahead { .. } => {
                format.nodes[node].parent == Some(format.lists[id].node) || is_in_text()
            }
            Kind::List(inner) => {
                let forecast = context.forecast(format.lists[id].node, None);
                let items =
                    context.expected_items(inner, forecast.taking_unread_as(Unread::Greatest));
                items < FEWEST_FOR_PROGRAM && format.lists[inner].memories.is_empty()
            }
            Kind::Number(_) => return place.role != Role::Size && place.clauses.is_empty(),
            _ => place.clauses.is_empty(),
        };
        is_suited
            && place.total_goals.iter().all(|(total, goal)| {
                let room = context.room_by_all(*total, [goal].into_iter(), node);
                room.is_some_and(|(room, _)| self.takes_no_steering(node, *total, &room))
            })
    }

    /// Whether the program or a source holds `total` to this `room`, or nothing needs to.
    fn takes_no_steering(&self, node: NodeId, total: TotalId, room: &Interval) -> bool {
        let mut inside = self.format.subtree(node);
        match self.format.totals[total].total {
            Total::Exceptions => needed(room) == 0,
            Total::Distinct
                if inside.any(|inner| self.context.distinct_total(inner) == Some(total)) =>
            {
                needed(room) == 0
            }
            Total::Count | Total::Distinct => needed(room) == 0 && room.high.is_none(),
            Total::Sum | Total::Least | Total::Greatest => false,
        }
    }

    fn number_source(
        &self,
        id: ListId,
        program: &Program,
        node: NodeId,
        kind: NumberKind,
    ) -> Option<Source<'b>> {
        let context = &self.context;
        let is_padded = context.rules_of(node).any(|rule| rule.length.is_some());
        if kind == NumberKind::Scientific || is_padded {
            return None;
        }
        let window = context.window_for_list(node, kind, id)?;
        let goals = context.analysis.places[node].total_goals.iter();
        let sums = goals.map(|(total, goal)| {
            let (room, later) = context.room_by_all(*total, [goal].into_iter(), node)?;
            let so_far = context.total(*total)?;
            let is_direct = self.format.lists_around(node).next() == Some(id);
            let is_sum = self.format.totals[*total].total == Total::Sum;
            let end = |end: Option<Number>| (&end? + &so_far).to_i64();
            (is_sum && is_direct && kind.is_whole()).then_some(BoundedSum {
                register: register_of(program, Carried::Total(*total))?,
                least: end(room.least(0)),
                most: end(room.greatest(0)),
                beyond: later - context.later_items(node),
            })
        });
        Some(Source {
            origin: self.origin(id, program, node)?,
            span: context.span(node, &window)?,
            scale: window.scale,
            least_places: context.decimals(node).least as u32,
            sums: sums.collect::<Option<_>>()?,
        })
    }

    fn text_source(&mut self, id: ListId, program: &Program, node: NodeId) -> Option<Source<'b>> {
        let allowed = self.context.length(node);
        let most = self.affordable_text(node, allowed).most;
        Some(Source {
            origin: self.origin(id, program, node)?,
            span: Span {
                high: most
                    .and_then(|most| i64::try_from(most).ok())
                    .unwrap_or(i64::MAX),
                ..Span::positions(1)
            },
            scale: 0,
            least_places: 0,
            sums: Vec::new(),
        })
    }

    fn origin(&self, id: ListId, program: &Program, node: NodeId) -> Option<Origin<'b>> {
        let context = &self.context;
        let place = &context.analysis.places[node];
        let plan = &context.lists[id];
        if let Some((_, axis)) = place.axis.filter(|_| !plan.outline.vertices.is_empty()) {
            return Some(Origin::Coordinate(axis));
        }
        if let Some((list, graph, end)) = context.analysis.graph_end(node) {
            if list == id && !plan.edges.is_empty() {
                return Some(Origin::End(graph, end));
            }
            let child = &graph.ends[1 - end].value;
            if list != id || child.variable().is_some() || !matches!(graph.nodes, Nodes::Range(_)) {
                return None;
            }
            let child = child.index(&context.constraints).ok()?;
            let last_child = child.checked_add_unsigned(context.later_items(node))?;
            let first = context.constraints.first_node(id);
            return Some(Origin::Parent { first, last_child });
        }
        let pool = context.checks_of(node).find_map(|check| match check {
            &Check::Among(pool) => Some(pool),
            _ => None,
        });
        if let Some(pool) = pool {
            return Some(Origin::Among(pool));
        }
        if let Some(order) = context.order(node) {
            let is_bounded_later = place
                .goals
                .iter()
                .any(|goal| self.format.uses[goal.owner].node < self.format.lists[id].node);
            let beyond = order.later.checked_sub(context.later_items(node))?;
            let previous = register_of(program, Carried::Kept(order.memory))?;
            return (!is_bounded_later).then_some(Origin::InOrder(order, previous, beyond));
        }
        if let Some(capped) = self.capped_pool(node) {
            return Some(capped);
        }
        Some(
            context
                .unique_memory(node)
                .map_or(Origin::Free, Origin::Unique),
        )
    }

    fn capped_pool(&self, node: NodeId) -> Option<Origin<'b>> {
        let context = &self.context;
        let total = context.distinct_total(node)?;
        let goals = context
            .rules_of(node)
            .flat_map(|rule| &context.analysis.places[rule.node].total_goals);
        let goals = goals.filter(|(own, _)| *own == total).map(|(_, goal)| goal);
        let (room, _) = context.room_by_all(total, goals, node)?;
        let most = as_count(&(&room.greatest(0)? + &context.total(total)?));
        Some(Origin::Distinct(self.format.totals[total].pool?, most))
    }
}
