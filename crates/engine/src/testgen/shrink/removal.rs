//! The edits that take items out of an input, with everything that counts them.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::input::tree::{Edits, MatchId, Part};
use crate::spec::expr::Bounds;
use crate::spec::format::{Check, Kind};
use crate::testgen::generate::{Analysis, Role};

/// Positions in a list or a text.
pub(super) type Indices = BTreeSet<usize>;

#[derive(Clone, Copy)]
pub(super) struct Remover<'a> {
    pub analysis: &'a Analysis<'a>,
}

pub(super) fn integer(number: Part<'_>) -> Option<i64> {
    str::from_utf8(number.bytes()).ok()?.parse().ok()
}

/// The matches that come under the number `size`: up to the next one of its place.
pub(super) fn scope(size: Part<'_>) -> impl Iterator<Item = Part<'_>> {
    size.later()
        .take_while(move |later| later.node() != size.node())
}

impl Remover<'_> {
    /// How many things can be cut at `part`: a size's value, or a length that no size gives.
    pub(super) fn extent(self, part: Part<'_>) -> Option<usize> {
        match *part.kind() {
            Kind::Number(_) if self.analysis.role(part.node()) != Role::Value => {
                usize::try_from(integer(part)?).ok()
            }
            Kind::List(list) => {
                let list = &self.analysis.format.lists[list];
                let is_exact = list
                    .count
                    .iter()
                    .any(|count| matches!(count.value, Bounds::Exactly(_)));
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
        if matches!(part.kind(), Kind::Number(_)) {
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
        if !checks.any(|check| matches!(check, Check::Same { .. })) {
            return vec![plain];
        }
        let mut everywhere = Edits::default();
        for peer in part.tree.parts_of(part.node()) {
            remove_from(peer, &indices, 1, &mut everywhere);
        }
        vec![plain, everywhere]
    }

    /// The lists and texts whose length the number `size` gives.
    pub(super) fn counted_by<'t>(self, size: Part<'t>) -> Vec<Part<'t>> {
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
    pub(super) fn reduce(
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
}

/// Removes characters of a text, or groups of `width` items of a list.
pub(super) fn remove_from(part: Part<'_>, indices: &Indices, width: usize, edits: &mut Edits<'_>) {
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
