//! The search for stretches of lists and texts that can go.

use std::collections::BTreeSet;
use std::ops::Range;

use super::removal::Remover;
use super::{Shrinker, words};
use crate::input::tree::{Edits, MatchId};
use crate::spec::format::{Kind, NodeId};

/// Larger inputs have too many ways to cut and stretch.
const MAX_STRETCHED_WORDS: usize = 60;
/// A repair brings these to a number's bounds.
const EXTREMES: [&str; 2] = ["1000000000000000000", "-1000000000000000000"];

impl Shrinker<'_> {
    fn remover(&self) -> Remover<'_> {
        Remover {
            analysis: &self.generator.analysis,
        }
    }

    fn extent(&self, id: MatchId) -> Option<usize> {
        self.remover().extent(self.tree.get(id)?)
    }

    fn cuts(&self, id: MatchId, stretch: &Range<usize>) -> Vec<Edits<'static>> {
        self.remover().cuts(self.tree.part(id), stretch)
    }

    /// Tries ever shorter cuts at each match, at up to `places` places for each length.
    pub(super) fn cut_everywhere(&mut self, places: usize) {
        self.at_each_match(|this, id| {
            let mut length = this.extent(id).unwrap_or(0).next_power_of_two();
            while length > 0 && !this.oracle.is_over() {
                this.cut_along(id, length, places);
                length /= 2;
            }
        });
    }

    /// Tries cuts of `length`. The end comes first, since cutting there moves nothing.
    fn cut_along(&mut self, id: MatchId, length: usize, places: usize) {
        let mut misses = 0;
        while let Some(extent) = self.extent(id) {
            let kept_at_end = misses * length;
            // A size may be far larger than anything that it counts.
            let most_misses = places.min(self.tree.parts().len() + 4);
            if kept_at_end >= extent || misses >= most_misses || self.oracle.is_over() {
                return;
            }
            let end = extent - kept_at_end;
            let cuts = self.cuts(id, &(end.saturating_sub(length)..end));
            if !cuts.into_iter().any(|edits| self.try_edits(edits)) {
                misses += 1;
            }
        }
    }

    /// Fewer values may fail only if they are larger, as in an overflow.
    pub(super) fn cut_and_stretch(&mut self) {
        let numbers = self
            .tree
            .parts()
            .filter(|part| matches!(part.kind(), Kind::Number(_)));
        let mut nodes: BTreeSet<NodeId> = numbers.map(|number| number.node()).collect();
        nodes.retain(|&node| !self.counts_numbers(node));
        self.at_each_match(|this, id| {
            let is_text = matches!(this.tree.part(id).kind(), Kind::Text(_));
            if let Some(extent @ 1..) = this.extent(id)
                && !is_text
                && words(this.tree.bytes()) <= MAX_STRETCHED_WORDS
            {
                this.cut_and_stretch_at(id, extent, &nodes);
            }
        });
    }

    fn cut_and_stretch_at(&mut self, id: MatchId, extent: usize, nodes: &BTreeSet<NodeId>) {
        let stretches = [extent / 2..extent, extent - 1..extent, 0..1];
        let cuts: Vec<_> = stretches
            .iter()
            .flat_map(|stretch| self.cuts(id, stretch))
            .collect();
        for cut in &cuts {
            for &node in nodes {
                for extreme in EXTREMES {
                    let mut edits = cut.clone();
                    for number in self.tree.parts_of(node).filter(|number| number.id != id) {
                        edits.set_text(number.id, extreme);
                    }
                    if self.try_edits(edits) {
                        return;
                    }
                }
            }
        }
    }

    /// Whether the number at `node` is a size whose growth would add words.
    fn counts_numbers(&self, node: NodeId) -> bool {
        let format = self.generator.format;
        let governed = self.generator.analysis.governed(node);
        let mut inside = governed.iter().flat_map(|&list| format.subtree(list));
        inside.any(|inner| matches!(format.nodes[inner].kind, Kind::Number(_)))
    }
}
