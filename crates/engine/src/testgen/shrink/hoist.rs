//! Taking levels out of a recursion: `(1+(2*3))` becomes `(2*3)`.
//!
//! These cuts are made in the text, since the repair of a draft cannot tell what a nest's size
//! should become. A number before the nest is then lowered by what was taken out.

use std::ops::Range;

use super::Shrinker;
use super::removal::integer;
use crate::input::tree::{MatchId, Part};
use crate::spec::format::Kind;
use crate::testgen::generate::Role;

/// How many of the sizes before a cut may be the one that counted it.
const NEAREST_SIZES: usize = 3;

/// The stretches of the input that go, in order.
type Cut = Vec<Range<usize>>;

impl Shrinker<'_> {
    pub(super) fn hoist_everywhere(&mut self) {
        if self.generator.format.recursions().next().is_none() {
            return;
        }
        self.at_each_match(|this, id| while this.hoist(id) {});
    }

    fn hoist(&mut self, id: MatchId) -> bool {
        let Some(part) = self
            .tree
            .get(id)
            .filter(|part| self.generator.analysis.has_recursion(part.node()))
        else {
            return false;
        };
        let cuts = match part.kind() {
            Kind::Rule(_) | Kind::Choice(_) => around_inner_matches(part),
            Kind::List(_) => of_items(part),
            _ => Vec::new(),
        };
        cuts.iter().any(|cut| {
            let candidates = self.with_recounts(id, cut);
            !self.oracle.is_over() && candidates.iter().any(|candidate| self.try_input(candidate))
        })
    }

    /// The input without `cut`: as it is, and with each earlier size lowered by each thing cut.
    fn with_recounts(&self, id: MatchId, cut: &Cut) -> Vec<Vec<u8>> {
        let format = self.generator.format;
        let part = self.tree.part(id);
        let mut input = self.tree.bytes().to_vec();
        for stretch in cut.iter().rev() {
            input.drain(stretch.clone());
        }
        let is_cut = |inner: &Part<'_>| {
            cut.iter().any(|stretch| {
                stretch.contains(&inner.span().start) && inner.span().end <= stretch.end
            })
        };
        let feeds = |inner: &Part<'_>, total| {
            format
                .as_use(inner.node())
                .is_some_and(|id| format.uses[id].feeds.contains(&total))
        };
        let mut losses = vec![self.tree.bytes().len() - input.len()];
        losses.extend(format.totals.indices().map(|total| {
            let kept_or_cut = part.subtree().filter(|inner| feeds(inner, total));
            kept_or_cut.filter(is_cut).count()
        }));
        losses.push(part.items().filter(is_cut).count());

        let is_size =
            |earlier: &Part<'_>| self.generator.analysis.role(earlier.node()) == Role::Size;
        let mut candidates = vec![input.clone()];
        for size in part.earlier().filter(is_size).take(NEAREST_SIZES) {
            for &loss in losses.iter().filter(|&&loss| loss > 0) {
                let lowered = integer(size)
                    .unwrap_or(0)
                    .saturating_sub_unsigned(loss as u64);
                let mut recounted = input.clone();
                recounted.splice(size.span(), lowered.to_string().bytes());
                candidates.push(recounted);
            }
        }
        candidates
    }
}

/// Each keeps only one match of the same place inside `outer`: the first few, and ever later ones.
fn around_inner_matches(outer: Part<'_>) -> Vec<Cut> {
    let inner = outer
        .subtree()
        .skip(1)
        .filter(|inner| inner.node() == outer.node());
    let inner: Vec<Part<'_>> = inner.collect();
    let is_tried = |position: &usize| {
        *position < 4 || position.is_power_of_two() || position + 1 == inner.len()
    };
    let cut = |position: usize| {
        let [whole, kept] = [outer.span(), inner[position].span()];
        vec![whole.start..kept.start, kept.end..whole.end]
    };
    (0..inner.len()).rev().filter(is_tried).map(cut).collect()
}

/// Each takes out a run of items at one end, with what stands between them.
fn of_items(list: Part<'_>) -> Vec<Cut> {
    let items: Vec<Range<usize>> = list.items().map(Part::span).collect();
    let count = items.len();
    let mut stretches = vec![list.span()];
    let lengths = std::iter::successors(Some(count / 2), |length| Some(length / 2));
    for length in lengths.take_while(|&length| length > 0) {
        stretches.push(items[count - length - 1].end..items[count - 1].end);
        stretches.push(items[0].start..items[length].start);
    }
    stretches
        .into_iter()
        .filter(|stretch| !stretch.is_empty())
        .map(|stretch| Vec::from([stretch]))
        .collect()
}
