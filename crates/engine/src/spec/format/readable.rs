//! Refuses a grammar that the reader could not follow: a recursion or a repetition that could go on
//! for ever, alternatives that cannot be told apart in time, or an `SOI` that can never match.

use std::collections::HashSet;

use support::diagnostic::Diagnostic;
use support::text::quote;

use super::{END, FirstSet, Format, Kind, ListId, NodeId, Result, UNBOUNDED};

/// The longest list whose items may be empty, as those of `graph{2}` may.
const MAX_EMPTY_STEPS: u64 = 100;

pub(super) fn check(format: &Format) -> Result<()> {
    check_recursions(format)?;
    // Backwards, so that a fault is reported before those that it causes around it.
    for node in format.nodes.indices().rev() {
        if is_endless(format, node) {
            let message = "what repeats here can be empty, so the repetition would never end";
            let advice = "make it take at least one character, such as a `\"\\n\"`";
            return Err(error(format, node, message).note(advice));
        }
        match &format.nodes[node].kind {
            Kind::StartOfInput => check_comes_first(format, node)?,
            Kind::Choice(alternatives) => check_distinct(format, alternatives)?,
            _ => {}
        }
    }
    Ok(())
}

fn error(format: &Format, node: NodeId, message: &str) -> Diagnostic {
    format.grammar.error(&format.nodes[node].span, message)
}

/// Refuses a rule that calls itself before it has read anything, or that has no way to end.
fn check_recursions(format: &Format) -> Result<()> {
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
        return Err(error(format, call, &message).note(advice));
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
            Kind::Sequence(parts) => waiting.extend(first_parts(format, parts)),
            &Kind::List(list) => {
                let list = &format.lists[list];
                let turns = [&list.steps.concat()[..], list.close.as_slice()].concat();
                waiting.extend(first_parts(format, &turns));
            }
            _ => waiting.extend(format.parts(node)),
        }
    }
    seen.contains(&wanted)
}

/// The `parts` that may come first, if the ones before them match nothing.
fn first_parts<'p>(format: &Format, parts: &'p [NodeId]) -> &'p [NodeId] {
    let is_solid = |&part: &NodeId| !format.nodes[part].start.may_be_empty;
    let first_solid = parts.iter().position(is_solid);
    &parts[..first_solid.map_or(parts.len(), |position| position + 1)]
}

fn is_endless(format: &Format, node: NodeId) -> bool {
    match format.nodes[node].kind {
        Kind::Repeat { pattern, max, .. } => {
            max > 1 && may_consume_nothing(format.nodes[pattern].start)
        }
        Kind::List(id) if has_empty_steps(format, id) => {
            // Short lists within short lists multiply.
            let mut inner_lists = format.lists_within(node).filter(|&inner| inner != id);
            let is_long = format.lists[id].max > MAX_EMPTY_STEPS;
            is_long || inner_lists.any(|inner| has_empty_steps(format, inner))
        }
        _ => false,
    }
}

fn has_empty_steps(format: &Format, id: ListId) -> bool {
    let list = &format.lists[id];
    list.max > 1 && may_consume_nothing(list.later_start())
}

fn may_consume_nothing(start: FirstSet) -> bool {
    start.may_be_empty || start.bytes.contains(END)
}

fn check_comes_first(format: &Format, node: NodeId) -> Result<()> {
    // It is first if every node with a lower number encloses it.
    let is_first = format.ancestors(node).count() == node.index();
    let is_in_list = format.lists_around(node).next().is_some();
    if !is_first || is_in_list {
        let message = "`SOI` can stand only at the very start of `file`";
        return Err(error(format, node, message));
    }
    Ok(())
}

/// Refuses an alternative that an earlier one hides. Once the reader is in a list whose count
/// depends on the input, it tries no other alternative.
fn check_distinct(format: &Format, alternatives: &[NodeId]) -> Result<()> {
    let mut committing: Vec<String> = Vec::new();
    for &alternative in alternatives {
        let mut opening = String::new();
        let commits = describe_opening(format, alternative, &mut opening);
        if committing.iter().any(|other| opening.starts_with(other)) {
            let message = "this alternative begins like an earlier one, so it is never chosen";
            let advice = "an alternative is chosen by what comes before its first counted list: \
                          begin each with its own keyword";
            return Err(error(format, alternative, message).note(advice));
        }
        if commits {
            committing.push(opening);
        }
    }
    Ok(())
}

/// Adds what `node` matches up to its first counted list to `opening`, in a form that is only ever
/// compared with another opening. Says whether there is such a list.
fn describe_opening(format: &Format, node: NodeId, opening: &mut String) -> bool {
    match &format.nodes[node].kind {
        Kind::Rule(_) | Kind::Sequence(_) => {
            let mut parts = format.parts(node);
            return parts.any(|part| describe_opening(format, part, opening));
        }
        &Kind::List(id) if format.lists[id].is_driven => {
            // Its first byte decides too.
            *opening += &format!("{:?};", format.nodes[node].start.bytes);
            return true;
        }
        Kind::Number(kind) => *opening += &format!("{kind:?};"),
        _ => *opening += &format!("{};", format.written(node)),
    }
    false
}
