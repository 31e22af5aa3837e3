//! Making a long input out of a short one, with what made the short one special.
//!
//! A long random input is seldom a legal log, a solvable puzzle or a balanced string. But a short one
//! that is, repeated, often still is. How it must be repeated depends on the exercise, so the way is
//! drawn at random, and the caller sees by the answer whether it was a good one. The same random numbers
//! give the same way at any size.

use std::collections::BTreeMap;
use std::ops::Range;

use support::error::Result;
use support::number::Number;

use super::{HUGE, repaired, spelled};
use crate::input::tree::{Edits, Part, Shift, Tree};
use crate::spec::format::{Kind, NodeId};
use crate::testgen::generate::{Generator, NumberRole, Rng};
use crate::testgen::{characters, is_number, number_in};

/// A number is not shifted unless its range has room for so many copies.
const LEAST_SHIFTS: u64 = 50;

/// Where the copies of a sequence's items go. A place in it is given in thousandths of its length.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pattern {
    /// `abc` becomes `abcabcabc`.
    Whole,
    /// `abc` becomes `aaabbbccc`.
    Stutter,
    /// `abc` becomes `abbbc`.
    Slice([u64; 2]),
    /// `ab|c` becomes `abababccc`, as brackets nest.
    Nest(u64),
}

impl Pattern {
    fn draw(rng: &mut Rng) -> Self {
        let places = [(); 2].map(|()| rng.up_to(999));
        match rng.up_to(7) {
            0..=3 => Self::Whole,
            4 => Self::Stutter,
            5 => Self::Nest(places[0]),
            _ => Self::Slice([places[0].min(places[1]), places[0].max(places[1])]),
        }
    }

    /// The stretches that are repeated, in a sequence of this `length`.
    fn stretches(self, length: usize) -> Vec<Range<usize>> {
        let at = |place: u64| length * place as usize / 1000;
        match self {
            Self::Whole => vec![Range {
                start: 0,
                end: length,
            }],
            Self::Stutter => (0..length).map(|item| item..item + 1).collect(),
            Self::Slice([from, to]) => vec![Range {
                start: at(from),
                end: at(to) + 1,
            }],
            Self::Nest(place) => vec![0..at(place), at(place)..length],
        }
    }
}

/// A number such as a graph's `n`, with how much it grows for each copy.
struct Scale<'t> {
    part: Part<'t>,
    value: u64,
    step: u64,
}

/// One way to grow one input.
struct Growth<'a, 't> {
    generator: &'a Generator<'a>,
    tree: &'t Tree,
    /// The lists and texts that are repeated.
    sequences: Vec<Part<'t>>,
    pattern: Pattern,
    scales: Vec<Scale<'t>>,
}

/// Repeats the valid `input` until it has about `most_bytes`, or until a bound is in the way. If an
/// `ending` of the same shape is given, the last copy is of that.
pub fn grow(
    generator: &Generator<'_>,
    input: &[u8],
    ending: Option<&[u8]>,
    most_bytes: usize,
    rng: &mut Rng,
) -> Result<Option<Vec<u8>>> {
    let Some(tree) = generator.tree(input) else {
        return Ok(None);
    };
    let ending = ending.and_then(|ending| generator.tree(ending));
    let Some(growth) = Growth::draw(generator, &tree, rng) else {
        return Ok(None);
    };
    let mut edits = Edits::default();
    edits.shifts = growth.shifts(rng);
    let room = edits.shifts.iter().map(|shift| growth.room_for(shift));
    let copies = room.fold(growth.copies(most_bytes), u64::min);
    if copies == 0 {
        return Ok(None);
    }
    growth.enlarge_numbers(copies, &mut edits, rng);
    for &sequence in &growth.sequences {
        let place = tree
            .parts_of(sequence.node())
            .take_while(|own| own.id != sequence.id);
        let last = ending
            .as_ref()
            .and_then(|own| own.parts_of(sequence.node()).nth(place.count()));
        growth.repeat(sequence, last, copies, &mut edits);
    }
    repaired(generator, &tree, edits)
}

impl<'a, 't> Growth<'a, 't> {
    fn draw(generator: &'a Generator<'a>, tree: &'t Tree, rng: &mut Rng) -> Option<Self> {
        let (format, analysis) = (tree.format(), &generator.analysis);
        let mut by_depth: BTreeMap<usize, Vec<Part<'t>>> = BTreeMap::new();
        for part in tree.parts() {
            if (1..analysis.longest(part.node()) / 2 + 1).contains(&(length(part) as u64)) {
                let depth = format.lists_around(part.node()).count();
                by_depth.entry(depth).or_default().push(part);
            }
        }
        let level = if rng.one_in(2) {
            0
        } else {
            rng.position(by_depth.len())?
        };
        let mut sequences = by_depth.into_values().nth(level)?;
        if rng.one_in(4) {
            let node = rng.choose(&sequences).node();
            sequences.retain(|own| own.node() == node);
        }
        let mut growth = Self {
            generator,
            tree,
            sequences,
            pattern: Pattern::draw(rng),
            scales: Vec::new(),
        };
        growth.draw_scales(rng);
        (!growth.sequences.is_empty()).then_some(growth)
    }

    /// Each copy of a graph gets nodes of its own, but may share one with the copy before it.
    fn draw_scales(&mut self, rng: &mut Rng) {
        let analysis = &self.generator.analysis;
        let is_bound = |part: &Part<'_>| analysis.role(part.node()) != NumberRole::Value;
        for part in self.tree.parts().filter(is_number).filter(is_bound) {
            let bounds = |node: &NodeId| analysis.is_bounded_by(*node, part.node());
            let value = number_in(part.bytes()).and_then(|own| u64::try_from(own.to_i64()?).ok());
            let is_alone = || self.tree.parts_of(part.node()).nth(1).is_none();
            let Some(value @ 1..) =
                value.filter(|_| self.inner_nodes().iter().any(bounds) && is_alone())
            else {
                continue;
            };
            let is_counted = |own: &Part<'_>| analysis.is_counted_by(own.node(), part.node());
            let has_tree = (self.sequences.iter())
                .any(|own| is_counted(own) && length(*own) as u64 == value - 1);
            let step = match rng.up_to(4) {
                0 => 0,
                1 | 2 if !has_tree => value,
                _ => value - 1,
            };
            if step == 0 {
                self.sequences.retain(|own| !is_counted(own));
            } else {
                self.pattern = Pattern::Whole;
            }
            self.scales.push(Scale { part, value, step });
        }
    }

    /// The places of the format at which the repeated lists have numbers.
    fn inner_nodes(&self) -> Vec<NodeId> {
        let inner = self.sequences.iter().flat_map(|own| own.subtree());
        let mut nodes = Vec::from_iter(inner.filter(is_number).map(Part::node));
        nodes.sort();
        nodes.dedup();
        nodes
    }

    /// How many more copies there is room for.
    fn copies(&self, most_bytes: usize) -> u64 {
        let analysis = &self.generator.analysis;
        let (mut copies, mut bytes) = (u64::MAX, 0);
        for &sequence in &self.sequences {
            let length = length(sequence);
            let added: usize = self.pattern.stretches(length).iter().map(Range::len).sum();
            copies = copies.min((analysis.longest(sequence.node()) - length as u64) / added as u64);
            bytes += (sequence.bytes().len() + 1) * added / length;
        }
        for Scale { part, value, step } in &self.scales {
            let room = analysis.greatest(part.node()).saturating_sub(*value);
            copies = copies.min(room.checked_div(*step).unwrap_or(u64::MAX));
        }
        let room = most_bytes.saturating_sub(self.tree.bytes().len());
        copies.min((room / bytes.max(1)) as u64)
    }

    /// What is added to the numbers of each copy, so that they are new nodes, new keys or later times.
    fn shifts(&self, rng: &mut Rng) -> Vec<Shift> {
        let analysis = &self.generator.analysis;
        let values = |node| {
            self.tree
                .parts_of(node)
                .filter_map(|own| number_in(own.bytes()))
        };
        let free = |node: &NodeId| {
            let is_scaled = |own: &Scale<'_>| analysis.is_bounded_by(*node, own.part.node());
            !analysis.is_size(*node) && !self.scales.iter().any(is_scaled)
        };
        let nodes = self.inner_nodes();
        let (has_hub, shifts_any) = (rng.one_in(4), rng.one_in(2));
        let mut shifts = Vec::new();
        for scale in &self.scales {
            let scaled = nodes
                .iter()
                .filter(|&&node| analysis.is_bounded_by(node, scale.part.node()));
            // The node that the copies share is then the first of each, and not the last of one.
            let hub = scaled.clone().flat_map(|&node| values(node)).min();
            let fixed = hub.filter(|_| has_hub && scale.step < scale.value);
            shifts.extend(scaled.map(|&node| Shift {
                node,
                step: scale.step.into(),
                fixed: fixed.clone(),
            }));
        }
        // One rule's numbers move together, wherever they are.
        let mut by_rule: BTreeMap<_, Vec<NodeId>> = BTreeMap::new();
        for node in nodes.iter().copied().filter(free) {
            let rule = self.tree.format().rules_of(node).find_map(|own| own.rule);
            by_rule.entry(rule).or_default().push(node);
        }
        for alike in by_rule.into_values() {
            let all = || alike.iter().flat_map(|&node| values(node));
            let (way, least, most) = (rng.up_to(5), all().min(), all().max());
            let (Some(least), Some(most)) = (least, most) else {
                continue;
            };
            let step = match way {
                0 => &(&most - &least) + &Number::ONE,
                1 => most.clone(),
                2 => Number::ONE,
                _ => continue,
            };
            let shift = |&node| Shift {
                node,
                step: step.clone(),
                fixed: None,
            };
            let own = Vec::from_iter(alike.iter().map(shift));
            if shifts_any && own.iter().all(|own| self.room_for(own) >= LEAST_SHIFTS) {
                shifts.extend(own);
            }
        }
        shifts
    }

    /// How many copies can have this `shift` before a number is out of its range.
    fn room_for(&self, shift: &Shift) -> u64 {
        let values = self
            .tree
            .parts_of(shift.node)
            .filter_map(|own| number_in(own.bytes()));
        let top = Number::from(self.generator.analysis.greatest(shift.node));
        let room = values
            .max()
            .and_then(|most| (&top - &most).floor_divide(&shift.step.abs()));
        room.and_then(|room| room.to_i64())
            .map_or(u64::MAX, |room| room.max(0) as u64)
    }

    /// A number outside the lists, such as a capacity, may have to grow with them.
    fn enlarge_numbers(&self, copies: u64, edits: &mut Edits<'t>, rng: &mut Rng) {
        let is_outside = |part: &Part<'_>| {
            self.tree
                .format()
                .lists_around(part.node())
                .next()
                .is_none()
        };
        for part in self.tree.parts().filter(is_number).filter(is_outside) {
            let value = match (rng.up_to(5), number_in(part.bytes())) {
                _ if self.generator.analysis.is_size(part.node()) => continue,
                (0, Some(value)) => &value * &(copies + 1).into(),
                (1, _) => Number::int(HUGE),
                _ => continue,
            };
            edits.set_text(part.id, spelled(&value));
        }
        for scale in self.scales.iter().filter(|own| own.step > 0) {
            edits.set_text(
                scale.part.id,
                (scale.value + copies * scale.step).to_string(),
            );
        }
    }

    /// Adds so many `copies` to a `sequence`, of which the final one is taken from any `last`.
    fn repeat(
        &self,
        sequence: Part<'t>,
        last: Option<Part<'t>>,
        copies: u64,
        edits: &mut Edits<'t>,
    ) {
        let analysis = &self.generator.analysis;
        let mut stretches = self.pattern.stretches(length(sequence));
        let is_shared = |own: &Scale<'_>| {
            let has_every_node = length(sequence) as u64 == own.value;
            has_every_node
                && own.step + 1 == own.value
                && analysis.is_counted_by(sequence.node(), own.part.node())
        };
        // The node that two copies share is listed once.
        stretches[0].start += usize::from(self.scales.iter().any(is_shared));
        let sources = [
            sequence,
            last.filter(|own| length(*own) == length(sequence))
                .unwrap_or(sequence),
        ];
        let source = |copy: u64| usize::from(copy == copies);

        if matches!(sequence.kind(), Kind::Text(_)) {
            let texts = sources.map(|own| characters(own.bytes()));
            let mut text = texts[0].clone();
            for stretch in stretches.into_iter().rev() {
                let copied = (1..=copies).flat_map(|copy| &texts[source(copy)][stretch.clone()]);
                text.splice(stretch.end..stretch.end, copied.copied());
            }
            return edits.set_text(sequence.id, String::from_iter(text));
        }
        let items = sources.map(|own| Vec::from_iter(own.items()));
        for (position, stretch) in stretches.into_iter().enumerate() {
            // What was opened last is closed first.
            let is_closing = matches!(self.pattern, Pattern::Nest(_)) && position == 1;
            for count in 1..=copies {
                let (copy, place) = match is_closing {
                    true => (copies + 1 - count, stretch.start),
                    false => (count, stretch.end),
                };
                for &item in &items[source(copy)][stretch.clone()] {
                    edits.insert_copy(sequence.id, place, item, copy);
                }
            }
        }
    }
}

/// The number of a list's items or of a text's characters. Anything else has none.
fn length(part: Part<'_>) -> usize {
    match part.kind() {
        Kind::Text(_) if part.is_value() => characters(part.bytes()).len(),
        Kind::List(_) => part.items().count(),
        _ => 0,
    }
}
