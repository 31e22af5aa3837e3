//! What is decided ahead of the values, since no one value can bring it about.
//!
//! Where a list begins, the whole graph or polygon that its items make is planned.
//!
//! Where a rule begins, each total of an expression that it adds to, such as `count(x > 0) == k` or
//! `distinct(name) <= 250`, may get an [`Aim`]. The aim switches on the goals that the expression
//! comes down to, and the rule is written again if it misses.
//!
//! A value that such a decision or a key leaves no choice about is *forced*, and is not drawn.

use support::number::Number;
use support::text::quote;

use super::analysis::is_forcing;
use super::choices::Choices;
use super::context::{Aim, Context, Headroom};
use super::graph::GraphKind;
use super::narrow::Allowed;
use super::{DeadEnd, graph};
use crate::spec::expr::{TotalKind, Value};
use crate::spec::format::{
    Formula, Graph, KeyCheck, Kind, ListId, NodeId, Polygon, PoolId, TotalId, UNBOUNDED, Use,
};

/// The failures after which a rule keeps only the aims that it cannot do without.
const PATIENCE: u64 = 4;

/// Plans the graph or the polygon, if any, that the items of a list that has begun are to make.
pub(super) fn plan_shape(
    context: &mut Context<'_>,
    choices: &mut Choices,
    id: ListId,
) -> Result<(), DeadEnd> {
    // A value can be forced only if it is a whole end or coordinate, and not a part of a formula.
    let are_plain = |pair: &[Formula; 2]| pair.iter().all(|own| own.value.variable().is_some());
    let list = &context.format.lists[id];
    if let Some(graph) = list.graph.as_ref().filter(|graph| are_plain(&graph.ends)) {
        plan_graph(context, choices, id, graph)?;
    }
    match &list.polygon {
        Some(polygon) if are_plain(&polygon.vertex) => plan_polygon(context, choices, id, polygon),
        _ => Ok(()),
    }
}

fn plan_graph(
    context: &mut Context<'_>,
    choices: &mut Choices,
    id: ListId,
    graph: &Graph,
) -> Result<(), DeadEnd> {
    let length = context.lists[id].length;
    let constraints = &context.constraints;
    let kind = GraphKind {
        nodes: constraints.node_count(id),
        shape: graph.shape,
        degrees: constraints.degree_bounds(id),
    };
    let Some(mut edges) = choices.edges(&kind, length) else {
        let name = quote(context.format.name(context.format.lists[id].item));
        let nodes = kind.nodes;
        return Err(DeadEnd(format!(
            "no graph of the kind that {name} asks for has {nodes} nodes and {length} edges"
        )));
    };
    if let Some(root) = constraints.root_node(id) {
        graph::move_root(&mut edges, root);
    }
    context.lists[id].edges = edges;
    Ok(())
}

fn plan_polygon(
    context: &mut Context<'_>,
    choices: &mut Choices,
    id: ListId,
    polygon: &Polygon,
) -> Result<(), DeadEnd> {
    let length = context.lists[id].length;
    let format = context.format;
    let axes = [0, 1].map(|axis| {
        let mut nodes = format.subtree(format.lists[id].node);
        let node = nodes.find(|&node| context.facts(node).axis == Some((id, axis)))?;
        let Kind::Number(kind) = format.nodes[node].kind else {
            return None;
        };
        let allowed = Allowed::new(context, node, kind);
        let window = allowed.free_window().ok()?;
        Some((allowed.span(&window)?, window.scale))
    });
    let [Some((across, x_scale)), Some((up, y_scale))] = axes else {
        return Ok(());
    };
    let Some(vertices) = choices.vertices(length, polygon.shape, [&across, &up]) else {
        let name = quote(format.name(format.lists[id].item));
        return Err(DeadEnd(format!(
            "found no polygon of {length} vertices, of the kind that {name} asks for"
        )));
    };
    context.lists[id].vertices = vertices;
    context.lists[id].scales = [x_scale, y_scale];
    Ok(())
}

/// Gives an aim to each total of an expression that `rule` adds to.
pub(super) fn take_aims(context: &mut Context<'_>, choices: &mut Choices, rule: &Use) {
    for &(total, _) in &rule.terms {
        let goals = context.facts(rule.node).goals_on(total);
        let room = context.headroom_by_all(total, goals, rule.node);
        context.aims[total] = room.and_then(|room| aim(context, choices, total, room));
    }
}

fn aim(
    context: &Context<'_>,
    choices: &mut Choices,
    total: TotalId,
    room: Headroom,
) -> Option<Aim> {
    let kind = context.format.totals[total].total;
    let before = context.total(total);
    let later = room.later;
    match kind {
        TotalKind::Greatest => return Some(Aim::AtMost(&room.growth.high? + &before?)),
        TotalKind::Sum if choices.is_random => {
            let places = later.saturating_add(1).into();
            return room.growth.high?.divide(&places).map(Aim::AtMost);
        }
        TotalKind::Least | TotalKind::Sum => return None,
        TotalKind::Count | TotalKind::Distinct | TotalKind::Exceptions => {}
    }
    let is_choosy = choices.is_random && choices.failures < PATIENCE;
    let (needed, allowed) = (room.needed(), room.allowed().unwrap_or(UNBOUNDED));
    let spare = allowed.saturating_sub(needed);
    let grows = if needed > later || (is_choosy && choices.feeds_here(needed, later)) {
        true
    } else if allowed == 0 || (is_choosy && !choices.feeds_here(spare, later)) {
        false
    } else {
        return None;
    };
    let before = before?;
    // The first value is a new one, whatever it is.
    let is_first = kind == TotalKind::Distinct && before == Number::ZERO;
    (!is_first).then_some(Aim::Counts { grows, before })
}

/// Fails if `rule`, which has just been written, missed an aim.
pub(super) fn check_aims(context: &Context<'_>, rule: &Use) -> Result<(), DeadEnd> {
    for (total, term) in &rule.terms {
        if let Some(Aim::Counts { grows, before }) = &context.aims[*total]
            && context
                .total(*total)
                .is_some_and(|now| (now != *before) != *grows)
        {
            return Err(DeadEnd(format!("found no values that meet `{term}`")));
        }
    }
    Ok(())
}

/// The value at `node`, if a shape, `equals`, `among` or a full `distinct` forces one. Of the
/// values of a pool, the `old` one is preferred.
pub(super) fn forced_value(
    context: &Context<'_>,
    choices: &mut Choices,
    node: NodeId,
    old: Option<&Value>,
) -> Result<Option<Value>, DeadEnd> {
    if let Some(planned) = planned_value(context, node, choices.failures) {
        return Ok(Some(planned));
    }
    let mut checks = context.format.checks_of(node);
    let pool = match checks.find(|check| is_forcing(check)) {
        Some(KeyCheck::Equals(formula)) => {
            let value = formula.value.value(&context.constraints);
            return value
                .map(Some)
                .map_err(|_| DeadEnd(format!("`{formula}` has no value")));
        }
        Some(&KeyCheck::Among(pool)) => Some(pool),
        _ => pool_to_repeat(context, node),
    };
    let Some(pool) = pool else {
        return Ok(None);
    };
    let values = context.constraints.pool(pool);
    if values.is_empty() {
        let name = quote(&context.format.rules[context.format.pools[pool]]);
        return Err(DeadEnd(format!("there is no {name} to be among")));
    }
    let kept = old.filter(|old| context.constraints.is_in_pool(pool, old));
    let drawn = || &values[choices.alternative(node, values.len(), context.later_items(node))];
    Ok(Some(kept.unwrap_or_else(drawn).clone()))
}

/// The end of an edge or the coordinate that its list's plan has for `node`.
fn planned_value(context: &Context<'_>, node: NodeId, failures: u64) -> Option<Value> {
    let item = |list: ListId| context.constraints.items(list) as usize - 1;
    if let Some((list, axis)) = context.facts(node).axis {
        let plan = &context.lists[list];
        let units = plan.coordinate(item(list), axis, failures)?;
        let scale = plan.scales[axis];
        return Some(Value::Number(Number::Word { units, scale }));
    }
    let (list, graph, end) = context.analysis.graph_end(node)?;
    let number = context.lists[list].end(item(list), graph, end, failures)?;
    Some(context.constraints.node_value(list, graph, number))
}

/// The pool of a `distinct` of the value at `node`, if that is not to grow here.
fn pool_to_repeat(context: &Context<'_>, node: NodeId) -> Option<PoolId> {
    let total = context.distinct_total(node)?;
    match context.aims[total] {
        Some(Aim::Counts { grows: false, .. }) => context.format.totals[total].pool,
        _ => None,
    }
}
