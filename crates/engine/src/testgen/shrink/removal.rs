//! The edits that take items out of an input, with everything that counts them or points at them.
//!
//! A plain cut lowers a size, and takes the same positions out of each list that it counts. The
//! repair would then move any *label*, a number that points at an item or a node, into its new
//! range, and so change the input's structure. So a cut that renumbers is tried first: after it,
//! each label still points at the same thing, a permutation is still one, and a graph is still
//! connected.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::input::tree::{Edits, MatchId, Part};
use crate::spec::expr::{Bounds, Expr};
use crate::spec::format::{KeyBounds, KeyCheck, Kind, NodeId, Variable};
use crate::testgen::generate::{Analysis, NumberRole, has_unique};
use crate::testgen::is_number;

/// Positions in a list or a text.
type Indices = BTreeSet<usize>;
/// Labels that are to go, each with the one that takes its place.
type Merges = BTreeMap<i64, i64>;

/// Works out the cuts of an input, from what its spec says of each size.
#[derive(Clone, Copy)]
pub(super) struct Remover<'a> {
    pub analysis: &'a Analysis<'a>,
}

impl Remover<'_> {
    /// How many things can be cut at `part`: a size's value, or a length that no size gives.
    pub(super) fn extent(self, part: Part<'_>) -> Option<usize> {
        match *part.kind() {
            Kind::Number(_) if self.analysis.role(part.node()) != NumberRole::Value => {
                usize::try_from(integer(part)?).ok()
            }
            Kind::List(list) => {
                let list = &self.analysis.format.lists[list];
                let count = list.count.as_ref().map(|count| &count.value);
                let is_exact = matches!(count, Some(Bounds::Exactly(_)));
                (list.min < list.max && !is_exact).then(|| part.items().count())
            }
            Kind::Text(_) => Some(String::from_utf8_lossy(part.bytes()).chars().count()),
            _ => None,
        }
    }

    /// The ways to take `stretch` out of what `part` counts or holds.
    pub(super) fn cuts(self, part: Part<'_>, stretch: &Range<usize>) -> Vec<Edits<'static>> {
        let indices: Indices = stretch.clone().take(part.tree.bytes().len()).collect();
        let mut plain = Edits::default();
        if is_number(&part) {
            self.reduce(part, stretch.len(), &indices, None, &mut plain);
            let renumbering = self.renumbering_cut(part, stretch, &indices);
            return renumbering.into_iter().chain([plain]).collect();
        }
        remove_from(part, &indices, 1, &mut plain);

        // Under `same`, every list of this place must lose as many.
        let format = self.analysis.format;
        let mut checks = format
            .uses_around(part.node())
            .flat_map(|id| &format.uses[id].checks);
        if !checks.any(|check| matches!(check, KeyCheck::Same { .. })) {
            return vec![plain];
        }
        let mut everywhere = Edits::default();
        for peer in part.tree.parts_of(part.node()) {
            remove_from(peer, &indices, 1, &mut everywhere);
        }
        vec![plain, everywhere]
    }

    /// The lists and texts whose length the number `size` gives.
    fn counted_by<'t>(self, size: Part<'t>) -> Vec<Part<'t>> {
        let governed = self.analysis.governed(size.node());
        let counted = |later: Part<'t>| match *later.kind() {
            Kind::List(list) => {
                let count = self.analysis.format.lists[list].count.as_ref();
                self.analysis.mentions(count, size.node()).then_some(later)
            }
            // A rule with a `length`.
            _ => later
                .subtree()
                .find(|inner| matches!(inner.kind(), Kind::Text(_) | Kind::List(_))),
        };
        scope(size)
            .filter(|later| governed.contains(&later.node()))
            .filter_map(counted)
            .collect()
    }

    /// Lowers the number `size`, and takes the same `indices` out of all that it counts but `spared`.
    fn reduce(
        self,
        size: Part<'_>,
        by: usize,
        indices: &Indices,
        spared: Option<MatchId>,
        edits: &mut Edits<'_>,
    ) {
        let value = integer(size).unwrap_or(0);
        edits.set_text(size.id, (value - by as i64).to_string());
        for counted in self.counted_by(size) {
            if Some(counted.id) != spared {
                // With a count such as `2*n`, items go in groups.
                let width = counted.items().count() / value.max(1) as usize;
                remove_from(counted, indices, width.max(1), edits);
            }
        }
    }

    /// The edits that take `stretch` out of what the number `size` counts, if labels point at that.
    fn renumbering_cut(
        self,
        size: Part<'_>,
        stretch: &Range<usize>,
        indices: &Indices,
    ) -> Option<Edits<'static>> {
        let counted = self.counted_by(size);
        for &edges in &counted {
            if let Kind::List(list) = *edges.kind()
                && let Some(node_range) = self.analysis.node_range(list)
            {
                return self.contract_edges(size, edges, node_range, stretch, indices);
            }
        }
        let labels = self.labels(size);
        if labels.numbers.is_empty() {
            return None;
        }

        // A permutation loses the values that stood in the cut; anything else, those positions.
        let mut edits = Edits::default();
        let permutation = counted.into_iter().find(|&list| self.is_permutation(list));
        let gone: Vec<i64> = match permutation {
            Some(list) => {
                remove_from(list, indices, 1, &mut edits);
                labels.in_items(list, stretch).concat()
            }
            None if stretch.len() > indices.len() => return shift(&labels, stretch),
            None => indices
                .iter()
                .map(|&index| labels.first + index as i64)
                .collect(),
        };
        let merges = gone.into_iter().map(|label| (label, label)).collect();
        let spared = permutation.map(|list| list.id);
        self.merge(&labels, &merges, spared, &mut edits);
        Some(edits)
    }

    /// The edits that cut each edge by making one node of its two ends, which keeps a graph
    /// connected.
    fn contract_edges(
        self,
        size: Part<'_>,
        edges: Part<'_>,
        node_range: &KeyBounds,
        stretch: &Range<usize>,
        indices: &Indices,
    ) -> Option<Edits<'static>> {
        let node_count = edges.earlier().find(|earlier| {
            is_number(earlier) && self.analysis.mentions(Some(node_range), earlier.node())
        })?;
        let labels = self.labels(node_count);
        let merges = contraction(&labels.in_items(edges, stretch));
        let mut edits = Edits::default();
        remove_from(edges, indices, 1, &mut edits);
        edits.set_text(size.id, (integer(size)? - stretch.len() as i64).to_string());
        self.merge(&labels, &merges, Some(edges.id), &mut edits);
        Some(edits)
    }

    fn is_permutation(self, part: Part<'_>) -> bool {
        let format = self.analysis.format;
        let Some(list) = format.as_list(part.node()) else {
            return false;
        };
        format.uses_within(part.node()).any(|id| {
            let rule = &format.uses[id];
            rule.number.is_some() && has_unique(rule) && format.nearest_list(id) == Some(list)
        })
    }

    fn labels<'t>(self, size: Part<'t>) -> Labels<'t> {
        let nodes = self.analysis.format.nodes.indices();
        let firsts: BTreeMap<NodeId, i64> = nodes
            .filter_map(|node| Some((node, self.first_label(node, size.node())?)))
            .collect();
        Labels {
            size,
            numbers: scope(size)
                .filter(|later| firsts.contains_key(&later.node()))
                .collect(),
            first: firsts.into_values().min().unwrap_or(1),
        }
    }

    /// Where the range of the number at `node` starts, if it ends at what `size` counts.
    fn first_label(self, node: NodeId, size: NodeId) -> Option<i64> {
        let analysis = self.analysis;
        let format = analysis.format;
        if !matches!(format.nodes[node].kind, Kind::Number(_)) || analysis.is_size(node) {
            return None;
        }
        let is_size_or_index = |variable: &Variable| match *variable {
            Variable::Index(list) => analysis.mentions(format.lists[list].count.as_ref(), size),
            _ => analysis.is_own(size, variable),
        };
        let node_range = analysis
            .graph_end(node)
            .and_then(|(list, ..)| analysis.node_range(list));
        let mut ranges = analysis
            .ranges(node)
            .chain(node_range.map(|range| &range.value));
        let ends_at_size =
            |high: &Expr<Variable>| high.variables().into_iter().any(is_size_or_index);
        let range = ranges.find(|range| range.high().is_some_and(ends_at_size))?;
        let low = range.low().and_then(|low| low.constant_number()?.to_i64());
        Some(low.unwrap_or(1))
    }

    /// Takes the merged labels out of what their size counts, and closes the gaps that they leave.
    fn merge(
        self,
        labels: &Labels<'_>,
        merges: &Merges,
        spared: Option<MatchId>,
        edits: &mut Edits<'_>,
    ) {
        let gone: Vec<i64> = merges.keys().copied().collect();
        let indices = gone
            .iter()
            .filter_map(|label| usize::try_from(label - labels.first).ok());
        self.reduce(labels.size, gone.len(), &indices.collect(), spared, edits);
        labels.renumber(edits, |label| {
            let label = merges.get(&label).copied().unwrap_or(label);
            label - gone.partition_point(|&other| other < label) as i64
        });
    }
}

/// The numbers that point at one of the things that a size counts.
struct Labels<'t> {
    size: Part<'t>,
    /// The labels, in the order of the input.
    numbers: Vec<Part<'t>>,
    /// The label of the first thing.
    first: i64,
}

impl Labels<'_> {
    /// The labels inside each item of a `stretch` of `list`.
    fn in_items(&self, list: Part<'_>, stretch: &Range<usize>) -> Vec<Vec<i64>> {
        let from = |id: MatchId| self.numbers.partition_point(|number| number.id < id);
        let inside = |item: Part<'_>| {
            let numbers = &self.numbers[from(item.id)..from(item.end())];
            numbers.iter().copied().filter_map(integer).collect()
        };
        list.items()
            .skip(stretch.start)
            .take(stretch.len())
            .map(inside)
            .collect()
    }

    fn renumber(&self, edits: &mut Edits<'_>, new_label: impl Fn(i64) -> i64) {
        for &number in &self.numbers {
            if let Some(label) = integer(number) {
                edits.set_text(number.id, new_label(label).to_string());
            }
        }
    }
}

pub(super) fn integer(number: Part<'_>) -> Option<i64> {
    str::from_utf8(number.bytes()).ok()?.parse().ok()
}

/// The matches that come under the number `size`: up to the next one of its place.
fn scope(size: Part<'_>) -> impl Iterator<Item = Part<'_>> {
    size.later()
        .take_while(move |later| later.node() != size.node())
}

/// Removes characters of a text, or groups of `width` items of a list.
fn remove_from(part: Part<'_>, indices: &Indices, width: usize, edits: &mut Edits<'_>) {
    if matches!(part.kind(), Kind::List(_)) {
        for (index, item) in part.items().enumerate() {
            if indices.contains(&(index / width)) {
                edits.delete(item.id);
            }
        }
        return;
    }
    let mut kept = String::new();
    for (index, character) in String::from_utf8_lossy(part.bytes()).chars().enumerate() {
        if !indices.contains(&index) {
            kept.push(character);
        }
    }
    edits.set_text(part.id, kept);
}

/// The edits that close the gap of a stretch of labels that is too long to list.
fn shift(labels: &Labels<'_>, stretch: &Range<usize>) -> Option<Edits<'static>> {
    let start = labels.first.saturating_add(stretch.start as i64);
    let length = stretch.len() as i64;
    let mut edits = Edits::default();
    labels.renumber(&mut edits, |label| {
        label - label.saturating_sub(start).clamp(0, length)
    });
    edits.set_text(labels.size.id, (integer(labels.size)? - length).to_string());
    Some(edits)
}

/// The nodes that go when each of `edges` is contracted into its lower end.
fn contraction(edges: &[Vec<i64>]) -> Merges {
    let mut merges = Merges::new();
    for edge in edges {
        if let [from, to, ..] = edge[..] {
            let from = root(&mut merges, from);
            let to = root(&mut merges, to);
            if from != to {
                merges.insert(from.max(to), from.min(to));
            }
        }
    }
    let merged: Vec<i64> = merges.keys().copied().collect();
    for label in merged {
        root(&mut merges, label);
    }
    merges
}

/// The label that `label` ends up as. Every label on the way is pointed straight at it.
fn root(merges: &mut Merges, label: i64) -> i64 {
    let path: Vec<i64> =
        std::iter::successors(Some(label), |label| merges.get(label).copied()).collect();
    let (&root, below) = path.split_last().expect("a path has its start");
    merges.extend(below.iter().map(|&label| (label, root)));
    root
}
