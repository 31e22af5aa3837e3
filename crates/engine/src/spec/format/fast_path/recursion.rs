//! Compiling a rule that calls itself.
//!
//! The rule becomes a subroutine, after the end of the item. Each call saves the registers and its
//! return brings them back, so every level has its own counts and latest values, as in the walk.
//! Only the totals go on across levels.

use super::assembler::{Assembler, length_of};
use super::step::compile_node;
use super::{Carried, Op, Register};
use crate::spec::format::{Format, KeyCheck, Kind, ListId, NodeId, UseId};

/// The rule that a program calls.
#[derive(Debug)]
pub(crate) struct Subroutine {
    pub rule: UseId,
    /// The registers that a return leaves as they are.
    pub totals: Vec<Register>,
}

/// The node of the recursive rule that the list `id` calls, if it calls one. It gives `None` if no
/// program can take that rule.
pub(super) fn target_of(format: &Format, id: ListId) -> Option<Option<NodeId>> {
    let list = format.lists[id].node;
    let Some(target) = calls_within(format, list).next() else {
        return Some(None);
    };
    let mut calls = calls_within(format, list).chain(calls_within(format, target));
    // The counter of a list between the two is neither fixed nor in a register.
    let mut between = format
        .ancestors(list)
        .filter(|&node| format.is_within(node, target));
    let is_plain = calls.all(|own| own == target)
        && between.all(|node| format.as_list(node).is_none())
        && has_only_own_keys(format, target);
    is_plain.then_some(Some(target))
}

/// The targets of the recursive calls inside `node`, but for those in text and in lookaheads.
fn calls_within(format: &Format, node: NodeId) -> impl Iterator<Item = NodeId> {
    let mut waiting = vec![node];
    std::iter::from_fn(move || {
        loop {
            let node = waiting.pop()?;
            match format.nodes[node].kind {
                Kind::Recursion(target) => return Some(target),
                Kind::Text(_) => {}
                _ => waiting.extend(format.parts(node)),
            }
        }
    })
}

/// Whether no key inside `target` keeps anything from one item for another, but in a running total.
fn has_only_own_keys(format: &Format, target: NodeId) -> bool {
    let is_own = |check: &KeyCheck| matches!(check, KeyCheck::Equals(_) | KeyCheck::Assert { .. });
    let mut rules = format.uses_within(target).map(|id| &format.uses[id]);
    let mut lists = format
        .subtree(target)
        .filter_map(|node| format.as_list(node));
    rules.all(|rule| {
        let keeps = !rule.resets.is_empty() || !rule.pools.is_empty() || !rule.series.is_empty();
        !keeps && rule.checks.iter().all(is_own)
    }) && lists.all(|id| format.lists[id].recalled.is_empty())
}

/// Adds the subroutine for the rule at `target`, and points every call at it.
pub(super) fn add_subroutine(asm: &mut Assembler<'_>, target: NodeId) -> Option<Subroutine> {
    asm.set.clear();
    let entry = length_of(&asm.program.ops);
    let body = asm.block(|asm| compile_node(asm, target))?;
    asm.add_block(body);
    asm.emit(Op::Return)?;
    let end = length_of(&asm.program.ops);
    for (next, op) in (1..).zip(&mut asm.program.ops) {
        if let Op::Call { to, back } = op {
            (*to, *back) = (entry - next, next - end);
        }
    }
    let carried = asm.program.carried.iter();
    let totals = carried.filter(|(.., what)| matches!(what, Carried::Total(_)));
    Some(Subroutine {
        rule: asm.format.as_use(target)?,
        totals: totals.map(|(slot, ..)| slot.value).collect(),
    })
}
