//! Rules that call themselves: whether they can be read, and what each level keeps to itself.
//!
//! In `group = { "(" ~ group* ~ ")" }` the inner call is a [`Kind::Recursion`], whose *target* is
//! the node of the outer one. The nodes on the way between the two are *re-entered*: a new match of
//! each may begin before the last has ended.

use std::collections::HashSet;

use support::text::quote;

use super::{Format, Kind, NodeId, Recursive, Result, UNBOUNDED};

/// How many recursive calls may be open at once.
pub(crate) const MAX_NESTING: u64 = 10_000;

impl Format {
    /// Each recursive call, with its target.
    pub(crate) fn recursions(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        let nodes = self.nodes.iter_enumerated();
        nodes.filter_map(|(id, node)| match node.kind {
            Kind::Recursion(target) => Some((id, target)),
            _ => None,
        })
    }

    /// The nodes that a match of `node` may pass through: its own, and those it may call again.
    pub(super) fn reach(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let mut outermost = node;
        while let Some(target) = self.target_above(outermost) {
            outermost = target;
        }
        self.subtree(outermost)
    }

    fn target_above(&self, node: NodeId) -> Option<NodeId> {
        let mut inside = self.subtree(node);
        inside.find_map(|inner| match self.nodes[inner].kind {
            Kind::Recursion(target) if target < node => Some(target),
            _ => None,
        })
    }

    pub(super) fn is_reentered(&self, node: NodeId) -> bool {
        let mut inside = self.subtree(node);
        inside.any(
            |inner| matches!(self.nodes[inner].kind, Kind::Recursion(target) if target <= node),
        )
    }
}

/// Refuses a rule that calls itself before it has read anything, or that has no way to end.
pub(super) fn check(format: &mut Format) -> Result<()> {
    compute_shortest(format);
    for (call, target) in format.recursions() {
        let name = quote(format.written(call));
        let (message, advice) = if may_begin_with(format, target, call) {
            (
                format!("{name} calls itself before it has read anything"),
                "for `sum = { sum ~ \"+\" ~ term | term }`, write `sum = { term ~ (\"+\" ~ term)* }`",
            )
        } else if format.nodes[target].shortest == UNBOUNDED {
            (
                format!("{name} always calls itself, so it can never end"),
                "give it an alternative, or a `?`, that does not",
            )
        } else {
            continue;
        };
        let span = &format.nodes[call].span;
        return Err(format.grammar.error(span, message).note(advice));
    }
    Ok(())
}

fn may_begin_with(format: &Format, node: NodeId, wanted: NodeId) -> bool {
    let mut seen = HashSet::new();
    let mut waiting = vec![node];
    while let Some(node) = waiting.pop() {
        if !seen.insert(node) {
            continue;
        }
        match &format.nodes[node].kind {
            Kind::Recursion(next) | Kind::Lookahead { pattern: next, .. } => waiting.push(*next),
            Kind::Sequence(parts) => waiting.extend(opening(format, parts)),
            &Kind::List(list) => {
                let list = &format.lists[list];
                let turns = [&list.steps.concat()[..], list.close.as_slice()].concat();
                waiting.extend(opening(format, &turns));
            }
            _ => waiting.extend(format.parts(node)),
        }
    }
    seen.contains(&wanted)
}

/// Those of `parts` that may come first, if the ones before them match nothing.
fn opening<'p>(format: &Format, parts: &'p [NodeId]) -> &'p [NodeId] {
    let is_solid = |&part: &NodeId| !format.nodes[part].start.may_be_empty;
    let first_solid = parts.iter().position(is_solid);
    &parts[..first_solid.map_or(parts.len(), |position| position + 1)]
}

fn compute_shortest(format: &mut Format) {
    for node in &mut format.nodes {
        node.shortest = UNBOUNDED;
    }
    let mut has_changed = true;
    while has_changed {
        has_changed = false;
        for node in format.nodes.indices().rev() {
            let shortest = shortest(format, node);
            has_changed |= shortest != format.nodes[node].shortest;
            format.nodes[node].shortest = shortest;
        }
    }
}

fn shortest(format: &Format, node: NodeId) -> u64 {
    let known = |inner: NodeId| format.nodes[inner].shortest;
    match &format.nodes[node].kind {
        Kind::Literal(bytes) => String::from_utf8_lossy(bytes).chars().count() as u64,
        Kind::Number(_) | Kind::Class(_) => 1,
        Kind::Choice(alternatives) => alternatives.iter().copied().map(known).min().unwrap_or(0),
        &Kind::Recursion(target) => known(target),
        &Kind::Repeat { pattern, min, .. } => known(pattern).saturating_mul(min),
        &Kind::List(list) => {
            let list = &format.lists[list];
            let Some(later) = list.min.checked_sub(1) else {
                return 0;
            };
            let ends = format.shortest_of(&[list.step(0), list.close.as_slice()].concat());
            ends.saturating_add(format.shortest_of(list.later_step()).saturating_mul(later))
        }
        _ => format.parts(node).map(known).fold(0, u64::saturating_add),
    }
}

/// Notes what each level of a recursive rule must get back when an inner one ends.
pub(super) fn plan(format: &mut Format) {
    for (_, target) in format.recursions().collect::<Vec<_>>() {
        let Some(id) = format.as_use(target) else {
            continue;
        };
        let stored = format.uses_within(target).map(|id| &format.uses[id]);
        let stored = stored.filter(|rule| rule.is_stored);
        format.uses[id].recursive = Some(Recursive {
            lists: format.lists_within(target).collect(),
            rules: stored.filter_map(|rule| rule.rule).collect(),
        });
    }
}
