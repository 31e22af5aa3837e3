//! Which bytes may start and follow each node, and how each list lies on lines.
//!
//! Lookaheads are ignored, so the sets may be too large but never too small.

use super::{
    ByteSet, END, Format, Kind, Layout, List, ListId, NodeId, NumberKind, PUNCTUATION, ROOT,
    Result, Start,
};

/// A short list, such as `graph{2}`, may have items that are empty.
const MAX_EMPTY_STEPS: u64 = 100;

const EMPTY: Start = Start {
    bytes: ByteSet::NONE,
    may_be_empty: true,
};

pub(super) fn compute(format: &mut Format) -> Result<()> {
    // Backwards, so that each node comes after those inside it.
    for node in format.nodes.indices().rev() {
        if let Some(id) = format.as_list(node) {
            format.lists[id].step_starts = format.lists[id]
                .steps
                .each_ref()
                .map(|step| in_sequence(format, step));
            format.lists[id].layout = layout(format, &format.lists[id]);
        }
        format.nodes[node].start = start(format, node);
        check(format, node)?;
    }
    set_follow(format, ROOT, ByteSet::from_iter([END]));
    Ok(())
}

impl Start {
    /// The bytes that may come first when `next` may follow.
    fn or(self, next: ByteSet) -> ByteSet {
        if self.may_be_empty {
            self.bytes | next
        } else {
            self.bytes
        }
    }

    fn then(self, next: Self) -> Self {
        Self {
            bytes: self.or(next.bytes),
            may_be_empty: self.may_be_empty && next.may_be_empty,
        }
    }

    fn either(self, other: Self) -> Self {
        Self {
            bytes: self.bytes | other.bytes,
            may_be_empty: self.may_be_empty || other.may_be_empty,
        }
    }
}

fn in_sequence(format: &Format, nodes: &[NodeId]) -> Start {
    nodes
        .iter()
        .fold(EMPTY, |start, &node| start.then(format.nodes[node].start))
}

fn start(format: &Format, node: NodeId) -> Start {
    let of = |node: NodeId| format.nodes[node].start;
    let one_of = |bytes: ByteSet| Start {
        bytes,
        may_be_empty: false,
    };
    match &format.nodes[node].kind {
        // With the `:` of `" : "`, so that a missing space is blamed on the spacing, not on the value before it.
        Kind::Literal(bytes) => bytes.first().map_or(EMPTY, |&byte| {
            one_of(
                [byte]
                    .into_iter()
                    .chain(
                        bytes
                            .get(1)
                            .copied()
                            .filter(|next| byte == b' ' && PUNCTUATION.contains(next)),
                    )
                    .collect(),
            )
        }),
        Kind::Number(NumberKind::Digits) => one_of((b'0'..=b'9').collect()),
        Kind::Number(_) => one_of((b'0'..=b'9').chain([b'-']).collect()),
        Kind::Class(class) => one_of(class.first_bytes()),
        Kind::EndOfInput => one_of(ByteSet::from_iter([END])),
        Kind::StartOfInput | Kind::Lookahead { .. } => EMPTY,
        Kind::Sequence(nodes) => in_sequence(format, nodes),
        Kind::Choice(nodes) => nodes
            .iter()
            .fold(Start::default(), |start, &node| start.either(of(node))),
        Kind::Rule(_) | Kind::Text(_) => of(node + 1),
        &Kind::Repeat { pattern, min, .. } => {
            if min == 0 {
                of(pattern).either(EMPTY)
            } else {
                of(pattern)
            }
        }
        &Kind::List(id) => {
            let list = &format.lists[id];
            let [first, later] = list.step_starts;
            let filled = first
                .then(later.either(EMPTY))
                .then(list.close.map_or(EMPTY, of));
            if list.min == 0 {
                filled.either(EMPTY)
            } else {
                filled
            }
        }
    }
}

/// Refuses a repetition that could go on for ever, and alternatives that cannot be told apart in time.
fn check(format: &Format, node: NodeId) -> Result<()> {
    let stands_still = |start: Start| start.may_be_empty || start.bytes.contains(END);
    let refuse = |node: NodeId, message: &str, advice: &str| {
        Err(format
            .grammar
            .error(&format.nodes[node].span, message)
            .note(advice))
    };
    let is_endless = match &format.nodes[node].kind {
        &Kind::Repeat { pattern, max, .. } => max > 1 && stands_still(format.nodes[pattern].start),
        &Kind::List(id) => {
            let may_idle = |list: ListId| {
                format.lists[list].max > 1 && stands_still(format.lists[list].step_starts[1])
            };
            let inner = format
                .subtree(node)
                .skip(1)
                .filter_map(|inner| format.as_list(inner));
            may_idle(id)
                && (format.lists[id].max > MAX_EMPTY_STEPS || inner.into_iter().any(may_idle))
        }
        Kind::StartOfInput
            if format.ancestors(node).count() < node.index()
                || format.lists_around(node).next().is_some() =>
        {
            return refuse(node, "`SOI` can stand only at the very start of `file`", "");
        }
        Kind::Choice(alternatives) => {
            let mut openings: Vec<String> = Vec::new();
            for &alternative in alternatives {
                let mut opening = String::new();
                let reaches_list = opening_of(format, alternative, &mut opening);
                if openings.iter().any(|earlier| opening.starts_with(earlier)) {
                    let advice = "an alternative is chosen by what comes before its first counted list: begin each with its own keyword";
                    return refuse(
                        alternative,
                        "this alternative begins like an earlier one, so it is never chosen",
                        advice,
                    );
                }
                openings.extend((reaches_list && !opening.is_empty()).then_some(opening));
            }
            false
        }
        _ => false,
    };
    if is_endless {
        return refuse(
            node,
            "what repeats here can be empty, so the repetition would never end",
            "make it take at least one character, such as a `\"\\n\"`",
        );
    }
    Ok(())
}

/// Describes what `node` matches up to its first counted list, and says whether it has one.
fn opening_of(format: &Format, node: NodeId, opening: &mut String) -> bool {
    match &format.nodes[node].kind {
        Kind::Rule(_) | Kind::Sequence(_) => {
            return format
                .parts(node)
                .any(|part| opening_of(format, part, opening));
        }
        &Kind::List(id) if format.lists[id].is_driven => {
            // Its first byte decides too.
            opening.push_str(&format!("{:?};", format.nodes[node].start.bytes));
            return true;
        }
        Kind::Number(kind) => opening.push_str(&format!("{kind:?};")),
        _ => opening.push_str(&format!("{};", format.written(node))),
    }
    false
}

fn set_follow(format: &mut Format, node: NodeId, follow: ByteSet) {
    format.nodes[node].follow = format.nodes[node].follow | follow;
    let in_turn = |format: &mut Format, nodes: Vec<NodeId>, mut follow: ByteSet| {
        for node in nodes.into_iter().rev() {
            set_follow(format, node, follow);
            follow = format.nodes[node].start.or(follow);
        }
        follow
    };
    match format.nodes[node].kind {
        Kind::Sequence(ref nodes) => {
            let nodes = nodes.clone();
            in_turn(format, nodes, follow);
        }
        Kind::List(id) => {
            let list = &format.lists[id];
            let (again, [first, later], close) =
                (list.step_starts[1].bytes, list.steps.clone(), list.close);
            let again = if list.max > 1 { again } else { ByteSet::NONE };
            let after_step = again | in_turn(format, close.into_iter().collect(), follow);
            in_turn(format, later.clone(), after_step);
            // The two steps differ only in what comes before the item.
            if !later.contains(&first[0]) {
                set_follow(
                    format,
                    first[0],
                    in_sequence(format, &first[1..]).or(after_step),
                );
            }
        }
        Kind::Repeat { pattern, .. } => {
            set_follow(format, pattern, format.nodes[pattern].start.bytes | follow)
        }
        Kind::Lookahead { pattern, .. } => set_follow(format, pattern, (0..=END).collect()),
        _ => format
            .parts(node)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|part| set_follow(format, part, follow)),
    }
}

fn layout(format: &Format, list: &List) -> Layout {
    match &list.steps {
        [_, later] if !later.iter().any(|&node| format.has_line_end(node)) => Layout::Inline,
        steps if steps.iter().all(|step| is_one_line(format, step)) => Layout::Lines,
        _ => Layout::Blocks,
    }
}

/// Whether `nodes`, in turn, always end in a line end and have no other.
fn is_one_line(format: &Format, nodes: &[NodeId]) -> bool {
    let Some((&last, others)) = nodes.split_last() else {
        return false;
    };
    let ends_line = match &format.nodes[last].kind {
        Kind::Literal(bytes) => bytes
            .iter()
            .position(|&byte| byte == b'\n')
            .is_some_and(|at| at + 1 == bytes.len()),
        Kind::Sequence(parts) => is_one_line(format, parts),
        Kind::Rule(_) | Kind::Choice(_) => {
            format.parts(last).all(|part| is_one_line(format, &[part]))
        }
        _ => false,
    };
    ends_line && !others.iter().any(|&node| format.has_line_end(node))
}
