//! Taking an input's numbers to the top of their ranges, while they keep their order and their ties.

use std::collections::BTreeMap;

use support::error::Result;
use support::number::Number;

use super::{NumberAt, number_at, repaired, spelled};
use crate::input::tree::Edits;
use crate::spec::format::{NodeId, UNBOUNDED};
use crate::testgen::generate::{Generator, NumberRole, Rng};

/// The valid `input` with the numbers of some rules multiplied, or moved up, as far as they can go.
pub fn magnify(generator: &Generator<'_>, input: &[u8], rng: &mut Rng) -> Result<Option<Vec<u8>>> {
    let Some(tree) = generator.tree(input) else {
        return Ok(None);
    };
    let analysis = &generator.analysis;
    let mut sorts: BTreeMap<NodeId, Vec<NumberAt<'_>>> = BTreeMap::new();
    for number in tree.parts().filter_map(number_at) {
        let node = number.part.node();
        if analysis.role(node) != NumberRole::Size && analysis.greatest(node) < UNBOUNDED {
            let sort = sorts
                .keys()
                .copied()
                .find(|&own| analysis.have_one_range(own, node));
            sorts.entry(sort.unwrap_or(node)).or_default().push(number);
        }
    }
    let top = |node: NodeId| Number::from(analysis.greatest(node));
    let largest = |numbers: &[NumberAt<'_>]| numbers.iter().map(|own| own.value.abs()).max();
    let factor = |node, numbers: &[NumberAt<'_>]| top(node).floor_divide(&largest(numbers)?);
    sorts.retain(|&node, numbers| factor(node, numbers) > Some(Number::int(9)) && !rng.one_in(4));
    // One factor for all keeps their sums and differences in step.
    let common = sorts
        .iter()
        .filter_map(|(&node, numbers)| factor(node, numbers))
        .min();
    let common = common.filter(|_| rng.one_in(2));

    let mut edits = Edits::default();
    for (&node, numbers) in &sorts {
        let (Some(own), Some(largest)) = (factor(node, numbers), largest(numbers)) else {
            continue;
        };
        // A factor that is no round number gives every digit a part to play.
        let (factor, lift) = match common.as_ref() {
            Some(common) => (common - &Number::ONE, Number::ZERO),
            None if rng.one_in(2) => (&own - &Number::ONE, Number::ZERO),
            None => (Number::ONE, &top(node) - &largest),
        };
        for NumberAt { part, value } in numbers {
            edits.set_text(part.id, spelled(&(&(value * &factor) + &lift)));
        }
    }
    repaired(generator, &tree, edits)
}
