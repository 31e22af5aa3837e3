//! What follows from a format's tree, and is noted on each of its parts.
//!
//! The first of these are a parser's FIRST and FOLLOW sets. In `x ~ (" " ~ x)* ~ "\n"`, an `x` that
//! is an `int` starts with a digit or `-`, and is followed by a space or a line end. Lookaheads are
//! ignored, so the sets may be too large but never too small.
//!
//! The others are the shortest match of each node, what each level of a recursion keeps to itself,
//! and how each list lies on lines.

use super::{
    ByteSet, END, Format, Kind, Layout, List, ListId, NodeId, NumberKind, PUNCTUATION, ROOT,
    Recursive, Symbol,
};

pub(super) fn compute(format: &mut Format) {
    compute_sets(format);
    compute_shortest(format);
    compute_levels(format);
    for id in format.lists.indices() {
        format.lists[id].layout = layout_of(format, &format.lists[id]);
    }
}

/// How a match may begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FirstSet {
    pub bytes: ByteSet,
    pub may_be_empty: bool,
}

impl FirstSet {
    /// The start of what matches only the empty text.
    const EMPTY: Self = Self {
        bytes: ByteSet::NONE,
        may_be_empty: true,
    };

    #[inline]
    pub(crate) fn allows(&self, next: Symbol) -> bool {
        self.may_be_empty || self.bytes.contains(next)
    }

    fn one_of(bytes: ByteSet) -> Self {
        Self {
            bytes,
            may_be_empty: false,
        }
    }

    /// The bytes that may come first when `next` may follow.
    fn bytes_before(self, next: ByteSet) -> ByteSet {
        if self.may_be_empty {
            self.bytes | next
        } else {
            self.bytes
        }
    }

    /// The start of `self ~ next`.
    fn then(self, next: Self) -> Self {
        Self {
            bytes: self.bytes_before(next.bytes),
            may_be_empty: self.may_be_empty && next.may_be_empty,
        }
    }

    /// The start of `self | other`.
    fn or(self, other: Self) -> Self {
        Self {
            bytes: self.bytes | other.bytes,
            may_be_empty: self.may_be_empty || other.may_be_empty,
        }
    }

    /// The start of `self?`.
    fn optional(self) -> Self {
        self.or(Self::EMPTY)
    }
}

fn compute_sets(format: &mut Format) {
    // A recursive call starts as its rule does, so each round may teach it more.
    let recursions: Vec<(NodeId, NodeId)> = format.recursions().collect();
    compute_starts(format);
    let is_behind = |format: &Format, &(call, target): &(NodeId, NodeId)| {
        format.nodes[call].start != format.nodes[target].start
    };
    while recursions.iter().any(|pair| is_behind(format, pair)) {
        compute_starts(format);
    }

    add_follow(format, ROOT, ByteSet::from_iter([END]));
    let has_more = |format: &Format, &(call, target): &(NodeId, NodeId)| {
        let known = format.nodes[target].follow;
        known | format.nodes[call].follow != known
    };
    while let Some(&(call, target)) = recursions.iter().find(|pair| has_more(format, pair)) {
        add_follow(format, target, format.nodes[call].follow);
    }
}

fn compute_starts(format: &mut Format) {
    // Backwards, so that each node comes after those inside it.
    for node in format.nodes.indices().rev() {
        if let Some(id) = format.as_list(node) {
            let steps = format.lists[id].steps.each_ref();
            format.lists[id].step_starts = steps.map(|step| start_of_sequence(format, step));
        }
        format.nodes[node].start = start_of(format, node);
    }
}

/// The start of `node`, from those of the nodes inside it.
fn start_of(format: &Format, node: NodeId) -> FirstSet {
    let known = |inner: NodeId| format.nodes[inner].start;
    match &format.nodes[node].kind {
        Kind::Literal(bytes) => start_of_literal(bytes),
        Kind::Number(NumberKind::Digits) => FirstSet::one_of((b'0'..=b'9').collect()),
        Kind::Number(_) => FirstSet::one_of((b'0'..=b'9').chain([b'-']).collect()),
        Kind::Class(class) => FirstSet::one_of(class.first_bytes()),
        Kind::EndOfInput => FirstSet::one_of(ByteSet::from_iter([END])),
        Kind::StartOfInput | Kind::Lookahead { .. } => FirstSet::EMPTY,
        Kind::Sequence(parts) => start_of_sequence(format, parts),
        Kind::Choice(alternatives) => {
            let starts = alternatives.iter().copied().map(known);
            starts.fold(FirstSet::default(), FirstSet::or)
        }
        &Kind::Rule(id) => known(format.uses[id].body),
        &Kind::Text(inner) | &Kind::Recursion(inner) => known(inner),
        &Kind::Repeat { pattern, min, .. } if min > 0 => known(pattern),
        &Kind::Repeat { pattern, .. } => known(pattern).optional(),
        &Kind::List(id) => start_of_list(format, &format.lists[id]),
    }
}

fn start_of_literal(bytes: &[u8]) -> FirstSet {
    match *bytes {
        [] => FirstSet::EMPTY,
        // `" : "` may start with its `:` too, so that a missing space is blamed on the spacing,
        // not on the value before it.
        [b' ', mark, ..] if PUNCTUATION.contains(&mark) => {
            FirstSet::one_of(ByteSet::from_iter([b' ', mark]))
        }
        [first, ..] => FirstSet::one_of(ByteSet::from_iter([first])),
    }
}

fn start_of_sequence(format: &Format, parts: &[NodeId]) -> FirstSet {
    let starts = parts.iter().map(|&part| format.nodes[part].start);
    starts.fold(FirstSet::EMPTY, FirstSet::then)
}

fn start_of_list(format: &Format, list: &List) -> FirstSet {
    let [first, later] = list.step_starts;
    let close = start_of_sequence(format, list.close.as_slice());
    let with_items = first.then(later.optional()).then(close);
    if list.min == 0 {
        with_items.optional()
    } else {
        with_items
    }
}

/// Records that `follow` may come after `node`, and what that means for the nodes inside it.
fn add_follow(format: &mut Format, node: NodeId, follow: ByteSet) {
    format.nodes[node].follow = format.nodes[node].follow | follow;
    let parts: Vec<NodeId> = format.parts(node).collect();
    match format.nodes[node].kind {
        Kind::Sequence(_) => add_follow_to_sequence(format, &parts, follow),
        Kind::List(id) => add_follow_to_list(format, id, follow),
        Kind::Repeat { pattern, .. } => {
            let again = format.nodes[pattern].start.bytes;
            add_follow(format, pattern, again | follow);
        }
        Kind::Lookahead { pattern, .. } => {
            let anything = (0..=END).collect();
            add_follow(format, pattern, anything);
        }
        _ => {
            for part in parts {
                add_follow(format, part, follow);
            }
        }
    }
}

fn add_follow_to_sequence(format: &mut Format, parts: &[NodeId], mut follow: ByteSet) {
    for &part in parts.iter().rev() {
        add_follow(format, part, follow);
        follow = format.nodes[part].start.bytes_before(follow);
    }
}

fn add_follow_to_list(format: &mut Format, id: ListId, follow: ByteSet) {
    let list = &format.lists[id];
    let [first, later] = list.steps.clone();
    let close = list.close;
    let mut after_step = start_of_sequence(format, close.as_slice()).bytes_before(follow);
    if list.max > 1 {
        after_step = after_step | list.later_start().bytes;
    }
    add_follow_to_sequence(format, close.as_slice(), follow);
    add_follow_to_sequence(format, &later, after_step);

    // The two steps differ only in what comes before the item.
    if let [open, rest @ ..] = &first[..]
        && !later.contains(open)
    {
        let after_open = start_of_sequence(format, rest).bytes_before(after_step);
        add_follow(format, *open, after_open);
    }
}

fn compute_shortest(format: &mut Format) {
    let shortest = format.least_sums(|node| match &format.nodes[node].kind {
        Kind::Literal(bytes) => String::from_utf8_lossy(bytes).chars().count() as u64,
        Kind::Number(_) | Kind::Class(_) => 1,
        _ => 0,
    });
    for (node, shortest) in format.nodes.iter_mut().zip(shortest) {
        node.shortest = shortest;
    }
}

/// Notes what each level of a recursive rule must get back when an inner one ends.
fn compute_levels(format: &mut Format) {
    for id in format.recursive_uses() {
        let target = format.uses[id].node;
        let stored = format.uses_within(target).map(|id| &format.uses[id]);
        let stored = stored.filter(|rule| rule.is_stored);
        format.uses[id].recursive = Some(Recursive {
            lists: format.lists_within(target).collect(),
            rules: stored.filter_map(|rule| rule.rule).collect(),
        });
    }
}

fn layout_of(format: &Format, list: &List) -> Layout {
    if !any_line_end(format, list.later_step()) {
        Layout::Inline
    } else if list.steps.iter().all(|step| are_one_line(format, step)) {
        Layout::Lines
    } else {
        Layout::Blocks
    }
}

fn any_line_end(format: &Format, nodes: &[NodeId]) -> bool {
    nodes.iter().any(|&node| format.has_line_end(node))
}

/// Whether `nodes`, in turn, always end in a line end and have no other.
fn are_one_line(format: &Format, nodes: &[NodeId]) -> bool {
    match nodes {
        [] => false,
        [others @ .., last] => is_one_line(format, *last) && !any_line_end(format, others),
    }
}

fn is_one_line(format: &Format, node: NodeId) -> bool {
    match &format.nodes[node].kind {
        Kind::Literal(bytes) => matches!(&bytes[..], [line @ .., b'\n'] if !line.contains(&b'\n')),
        Kind::Sequence(parts) => are_one_line(format, parts),
        Kind::Rule(_) | Kind::Choice(_) => format.parts(node).all(|part| is_one_line(format, part)),
        _ => false,
    }
}
