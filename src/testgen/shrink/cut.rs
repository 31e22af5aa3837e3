//! Taking items out of an input, with everything that counts or points at them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Shrinker, words};
use crate::input::read::Match;
use crate::spec::format::{Check, Kind, ListId, NodeId, Variable};
use crate::testgen::generate::{Edit, Role, graph_end, node_range};

/// Larger inputs have too many ways to cut and stretch.
const MAX_STRETCHED_WORDS: usize = 60;
/// A repair brings these to a number's bounds.
const EXTREMES: [&str; 2] = ["1000000000000000000", "-1000000000000000000"];

/// Labels that are to go, each with the one that takes its place.
type Merges = BTreeMap<i64, i64>;

impl Shrinker<'_> {
    fn integer(&self, position: usize) -> Option<i64> {
        str::from_utf8(self.text(position)).ok()?.parse().ok()
    }

    fn items(&self, position: usize) -> Vec<usize> {
        let item = self
            .format
            .as_list(self.tree[position].node)
            .map(|list| self.format.uses[self.format.lists[list].item].node);
        Match::children(&self.tree, position)
            .filter(|&child| Some(self.tree[child].node) == item)
            .collect()
    }

    /// How many things can be cut at `position`: a size's value, or the length of a list or text that none governs.
    fn extent(&self, position: usize) -> Option<usize> {
        let node = self.tree.get(position)?.node;
        match *self.kind(position) {
            Kind::Number(_) if self.generator.analysis.role(node) != Role::Value => {
                usize::try_from(self.integer(position)?).ok()
            }
            Kind::List(list) => {
                let list = &self.format.lists[list];
                let is_free = list.min < list.max
                    && !list.count.as_ref().is_some_and(|count| {
                        matches!(count.value, crate::spec::expr::Bounds::Exactly(_))
                    });
                is_free.then(|| self.items(position).len())
            }
            Kind::Text(_) => Some(String::from_utf8_lossy(self.text(position)).chars().count()),
            _ => None,
        }
    }

    /// Tries ever shorter cuts at each position, at up to `places` places for each length.
    pub(super) fn cut_everywhere(&mut self, places: usize) {
        self.at_each_position(|this, position| {
            let mut length = this.extent(position).unwrap_or(0).next_power_of_two();
            while length > 0 && !this.oracle.is_over() {
                let (mut start, mut misses) = (0, 0);
                // A size may be far larger than anything that it counts.
                while let Some(extent) = this
                    .extent(position)
                    .filter(|&extent| start < extent && misses < places.min(this.tree.len() + 2))
                {
                    // The end comes first, since cutting there moves nothing.
                    let part = extent.saturating_sub(start + length)..extent - start;
                    if !this
                        .cuts(position, &part)
                        .iter()
                        .any(|edit| this.try_edit(edit))
                    {
                        (start, misses) = (start + length, misses + 1);
                    }
                    if this.oracle.is_over() {
                        return;
                    }
                }
                length /= 2;
            }
        });
    }

    /// Fewer values may fail only if they are larger, as in an overflow.
    pub(super) fn cut_and_stretch(&mut self) {
        let is_number = |node: &NodeId| matches!(self.format.nodes[*node].kind, Kind::Number(_));
        let nodes: BTreeSet<NodeId> = self
            .tree
            .iter()
            .map(|found| found.node)
            .filter(is_number)
            .collect();
        self.at_each_position(|this, position| {
            let Some(extent) = this.extent(position).filter(|_| {
                words(&this.input) <= MAX_STRETCHED_WORDS
                    && !matches!(this.kind(position), Kind::Text(_))
            }) else {
                return;
            };
            let parts = [extent / 2..extent, extent.saturating_sub(1)..extent, 0..1];
            let cuts: Vec<Edit> = parts
                .iter()
                .filter(|part| !part.is_empty() && extent > 0)
                .flat_map(|part| this.cuts(position, part))
                .collect();
            for (cut, &node, extreme) in cuts.iter().flat_map(|cut| {
                nodes
                    .iter()
                    .flat_map(move |node| EXTREMES.map(|extreme| (cut, node, extreme)))
            }) {
                let stretched = (0..this.tree.len())
                    .filter(|&other| this.tree[other].node == node && other != position);
                let mut edit = cut.clone();
                edit.values
                    .extend(stretched.map(|other| (other, extreme.into())));
                // A size that counts words can only add to them.
                let adds_words = this.generator.analysis.governed(node).iter().any(|&list| {
                    this.format
                        .subtree(list)
                        .any(|inner| matches!(this.format.nodes[inner].kind, Kind::Number(_)))
                });
                if !adds_words && this.try_edit(&edit) {
                    return;
                }
            }
        });
    }

    /// The ways to take `part` out of what `position` counts or holds.
    fn cuts(&self, position: usize, part: &Range<usize>) -> Vec<Edit> {
        let indices: BTreeSet<usize> = part.clone().take(self.input.len()).collect();
        let mut plain = Edit::default();
        if !matches!(self.kind(position), Kind::Number(_)) {
            self.remove_from(position, &indices, 1, &mut plain);
            // Under `same`, every list of this place must lose as many.
            let mut everywhere = Edit::default();
            let peers = (0..self.tree.len())
                .filter(|&other| self.tree[other].node == self.tree[position].node);
            let is_same = self
                .format
                .uses_around(self.tree[position].node)
                .flat_map(|id| &self.format.uses[id].checks)
                .any(|check| matches!(check, Check::Same { .. }));
            peers
                .filter(|_| is_same)
                .for_each(|peer| self.remove_from(peer, &indices, 1, &mut everywhere));
            return if is_same {
                vec![plain, everywhere]
            } else {
                vec![plain]
            };
        }
        self.reduce(position, part.len(), &indices, None, &mut plain);
        self.renumbering_cut(position, part, &indices)
            .into_iter()
            .chain([plain])
            .collect()
    }

    /// The matches that come under the number at `size`: up to the next one of its place.
    fn scope(&self, size: usize) -> Range<usize> {
        size + 1
            ..(size + 1..self.tree.len())
                .find(|&later| self.tree[later].node == self.tree[size].node)
                .unwrap_or(self.tree.len())
    }

    /// The lists and texts whose length the number at `size` gives.
    fn counted_by(&self, size: usize) -> impl Iterator<Item = usize> {
        let (analysis, node) = (&self.generator.analysis, self.tree[size].node);
        self.scope(size)
            .filter(move |&later| analysis.governed(node).contains(&self.tree[later].node))
            .filter_map(move |later| match *self.kind(later) {
                Kind::List(list) => analysis
                    .mentions(self.format.lists[list].count.as_ref(), node)
                    .then_some(later),
                _ => (later..later + self.tree[later].size)
                    .find(|&inner| matches!(self.kind(inner), Kind::Text(_) | Kind::List(_))),
            })
    }

    /// Lowers the number at `size`, and takes the same `indices` out of all that it counts but `spared`.
    fn reduce(
        &self,
        size: usize,
        by: usize,
        indices: &BTreeSet<usize>,
        spared: Option<usize>,
        edit: &mut Edit,
    ) {
        let value = self.integer(size).unwrap_or(0);
        edit.values
            .insert(size, (value - by as i64).to_string().into_bytes());
        for counted in self
            .counted_by(size)
            .filter(|&counted| Some(counted) != spared)
        {
            let length = if matches!(self.kind(counted), Kind::List(_)) {
                self.items(counted).len()
            } else {
                0
            };
            self.remove_from(
                counted,
                indices,
                (length / value.max(1) as usize).max(1),
                edit,
            );
        }
    }

    /// Removes characters of a text, or groups of `width` items of a list.
    fn remove_from(
        &self,
        position: usize,
        indices: &BTreeSet<usize>,
        width: usize,
        edit: &mut Edit,
    ) {
        if matches!(self.kind(position), Kind::List(_)) {
            edit.dropped.extend(
                self.items(position)
                    .into_iter()
                    .enumerate()
                    .filter(|(index, _)| indices.contains(&(index / width)))
                    .map(|(_, item)| item),
            );
        } else {
            let text = String::from_utf8_lossy(self.text(position));
            let kept = text
                .chars()
                .enumerate()
                .filter(|(index, _)| !indices.contains(index))
                .map(|(_, character)| character);
            edit.values
                .insert(position, kept.collect::<String>().into_bytes());
        }
    }

    /// The numbers that point at one of the things that the number at `size` counts, and the first such label.
    fn labels(&self, size: usize) -> (Vec<usize>, i64) {
        let (format, analysis, size_node) =
            (self.format, &self.generator.analysis, self.tree[size].node);
        let counts = |variable: &&Variable| match variable {
            Variable::Index(list) => {
                analysis.mentions(format.lists[*list].count.as_ref(), size_node)
            }
            _ => analysis.is_own(size_node, variable),
        };
        let first_label = |node: NodeId| {
            let ranges = format
                .number_rules(node)
                .filter_map(|id| format.uses[id].range.as_ref())
                .chain(graph_end(analysis, node).and_then(|(list, _)| node_range(format, list)));
            let range = ranges.into_iter().find(|range| {
                range
                    .value
                    .high()
                    .is_some_and(|high| high.variables().iter().any(counts))
            })?;
            Some(
                range
                    .value
                    .low()
                    .and_then(|low| low.constant()?.number()?.to_i64())
                    .unwrap_or(1),
            )
        };
        let numbers = (0..format.nodes.len()).filter(|&node| {
            matches!(format.nodes[node].kind, Kind::Number(_)) && analysis.role(node) != Role::Size
        });
        let firsts: BTreeMap<NodeId, i64> = numbers
            .filter_map(|node| Some((node, first_label(node)?)))
            .collect();
        (
            self.scope(size)
                .filter(|&later| firsts.contains_key(&self.tree[later].node))
                .collect(),
            firsts.into_values().min().unwrap_or(1),
        )
    }

    /// A cut after which every label still points at what it did.
    fn renumbering_cut(
        &self,
        size: usize,
        part: &Range<usize>,
        indices: &BTreeSet<usize>,
    ) -> Option<Edit> {
        let mut edit = Edit::default();
        let lists: Vec<(usize, ListId)> = self
            .counted_by(size)
            .filter_map(|counted| Some((counted, self.format.as_list(self.tree[counted].node)?)))
            .collect();
        let values_in = |list: usize, labels: &[usize]| -> Vec<Vec<i64>> {
            let inside = |item: usize| {
                labels[labels.partition_point(|&label| label < item)..]
                    .iter()
                    .take_while(move |&&label| label < item + self.tree[item].size)
            };
            self.items(list)
                .into_iter()
                .skip(part.start)
                .take(part.len())
                .map(|item| {
                    inside(item)
                        .filter_map(|&label| self.integer(label))
                        .collect()
                })
                .collect()
        };

        // An edge is cut by making one node of its two ends, which keeps a graph connected.
        if let Some(&(edges, list)) = lists
            .iter()
            .find(|(_, list)| node_range(self.format, *list).is_some())
        {
            let nodes = (0..edges).rev().find(|&earlier| {
                matches!(self.kind(earlier), Kind::Number(_))
                    && self
                        .generator
                        .analysis
                        .mentions(node_range(self.format, list), self.tree[earlier].node)
            })?;
            let (labels, first) = self.labels(nodes);
            let merges = contraction(&values_in(edges, &labels));
            self.remove_from(edges, indices, 1, &mut edit);
            edit.values.insert(
                size,
                (self.integer(size)? - part.len() as i64)
                    .to_string()
                    .into_bytes(),
            );
            self.merge(nodes, &labels, first, &merges, Some(edges), &mut edit);
            return Some(edit);
        }

        let (labels, first) = Some(self.labels(size)).filter(|(labels, _)| !labels.is_empty())?;
        let is_permutation = |(_, list): &&(usize, ListId)| {
            let mut rules = self
                .format
                .uses_within(self.format.lists[*list].node)
                .map(|id| &self.format.uses[id]);
            rules.any(|rule| {
                rule.number.is_some()
                    && self
                        .format
                        .nearest_list(self.format.as_use(rule.node).unwrap_or_default())
                        == Some(*list)
                    && rule
                        .checks
                        .iter()
                        .any(|check| matches!(check, Check::Unique { .. }))
            })
        };
        // A permutation loses the values that stood in the cut; anything else, those positions.
        let permutation = lists
            .iter()
            .find(is_permutation)
            .map(|&(position, _)| position);
        let gone: BTreeSet<i64> = match permutation {
            Some(list) => values_in(list, &labels).concat().into_iter().collect(),
            None if part.len() > indices.len() => return self.shift(size, part, &labels, first),
            None => indices.iter().map(|&index| first + index as i64).collect(),
        };
        permutation
            .into_iter()
            .for_each(|list| self.remove_from(list, indices, 1, &mut edit));
        self.merge(
            size,
            &labels,
            first,
            &gone.into_iter().map(|label| (label, label)).collect(),
            permutation,
            &mut edit,
        );
        Some(edit)
    }

    /// Takes the merged labels out of what `size` counts, and closes the gaps that they leave.
    fn merge(
        &self,
        size: usize,
        labels: &[usize],
        first: i64,
        merges: &Merges,
        spared: Option<usize>,
        edit: &mut Edit,
    ) {
        let gone: Vec<i64> = merges.keys().copied().collect();
        self.reduce(
            size,
            gone.len(),
            &gone
                .iter()
                .filter_map(|label| usize::try_from(label - first).ok())
                .collect(),
            spared,
            edit,
        );
        for (&position, label) in labels
            .iter()
            .filter_map(|position| Some((position, self.integer(*position)?)))
        {
            let label = merges.get(&label).copied().unwrap_or(label);
            edit.values.insert(
                position,
                (label - gone.partition_point(|&other| other < label) as i64)
                    .to_string()
                    .into_bytes(),
            );
        }
    }

    /// Like `merge`, for a stretch of labels too long to list.
    fn shift(
        &self,
        size: usize,
        part: &Range<usize>,
        labels: &[usize],
        first: i64,
    ) -> Option<Edit> {
        let (start, length) = (first.saturating_add(part.start as i64), part.len() as i64);
        let moved = labels
            .iter()
            .filter_map(|&position| Some((position, self.integer(position)?)))
            .map(|(position, label)| {
                (
                    position,
                    label - label.saturating_sub(start).clamp(0, length),
                )
            });
        let values = moved
            .chain([(size, self.integer(size)? - length)])
            .map(|(position, value)| (position, value.to_string().into_bytes()));
        Some(Edit {
            values: values.collect(),
            ..Edit::default()
        })
    }
}

/// The nodes that go when each of `edges` is contracted into its lower end.
fn contraction(edges: &[Vec<i64>]) -> Merges {
    fn root(merges: &mut Merges, label: i64) -> i64 {
        let path: Vec<i64> =
            std::iter::successors(Some(label), |label| merges.get(label).copied()).collect();
        let (&root, below) = path.split_last().expect("a path has its start");
        merges.extend(below.iter().map(|&label| (label, root)));
        root
    }
    let mut merges = Merges::new();
    for edge in edges {
        if let [a, b, ..] = edge[..] {
            let (a, b) = (root(&mut merges, a), root(&mut merges, b));
            merges.extend((a != b).then_some((a.max(b), a.min(b))));
        }
    }
    merges
        .keys()
        .copied()
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|label| _ = root(&mut merges, label));
    merges
}
