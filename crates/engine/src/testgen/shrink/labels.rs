//! Cuts after which every number that points at an item or a node still points at the same one.

use std::collections::BTreeMap;
use std::ops::Range;

use super::removal::{Indices, Remover, integer, remove_from, scope};
use crate::input::tree::{Edits, MatchId, Part};
use crate::spec::format::{Check, Kind, Limits, NodeId, Variable};
use crate::testgen::generate::Role;

/// Labels that are to go, each with the one that takes its place.
type Merges = BTreeMap<i64, i64>;

/// The numbers that point at one of the things that a size counts.
struct Labels<'t> {
    size: Part<'t>,
    /// In the order of the input.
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

impl Remover<'_> {
    /// Takes `stretch` out of what the number `size` counts. `None` if nothing points at those.
    pub(super) fn renumbering_cut(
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
        self.merge(
            &labels,
            &merges,
            permutation.map(|list| list.id),
            &mut edits,
        );
        Some(edits)
    }

    /// An edge is cut by making one node of its two ends, which keeps a graph connected.
    fn contract_edges(
        self,
        size: Part<'_>,
        edges: Part<'_>,
        node_range: &Limits,
        stretch: &Range<usize>,
        indices: &Indices,
    ) -> Option<Edits<'static>> {
        let node_count = edges.earlier().find(|earlier| {
            matches!(earlier.kind(), Kind::Number(_))
                && self.analysis.mentions(Some(node_range), earlier.node())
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
            let is_unique = rule
                .checks
                .iter()
                .any(|check| matches!(check, Check::Unique { .. }));
            rule.number.is_some() && is_unique && format.nearest_list(id) == Some(list)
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
        if !matches!(format.nodes[node].kind, Kind::Number(_)) || analysis.role(node) == Role::Size
        {
            return None;
        }
        let is_size_or_index = |variable: &Variable| match *variable {
            Variable::Index(list) => analysis.mentions(format.lists[list].count.as_ref(), size),
            _ => analysis.is_own(size, variable),
        };
        let own_ranges = format
            .number_rules(node)
            .filter_map(|id| format.uses[id].range.as_ref());
        let node_range = analysis
            .graph_end(node)
            .and_then(|(list, ..)| analysis.node_range(list));
        let range = own_ranges.chain(node_range).find(|range| {
            range
                .value
                .high()
                .is_some_and(|high| high.variables().into_iter().any(is_size_or_index))
        })?;
        let low = range
            .value
            .low()
            .and_then(|low| low.constant()?.number()?.to_i64());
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

/// Like `merge`, for a stretch of labels too long to list.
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
