//! Edits of a valid input that may violate a constraint.

use std::collections::BTreeSet;

use support::number::Number;

use crate::input::constraints::Constraints;
use crate::input::read::trial::{self, Miss};
use crate::input::tree::{Edits, Part, Tree};
use crate::spec::expr::{Bounds, Expr, Interval};
use crate::spec::format::{End, Kind, Limits, NumberKind, Use, Variable};
use crate::testgen::generate::{Excess, Rng};

const RANDOM_EDITS: usize = 40;
/// Values this near to each other in the tree are likely to be related by a key.
const NEARBY: usize = 12;
/// The longest text, and the most decimals, that are written to go past a bound.
const MAX_LENGTH: usize = super::MAX_VALUES as usize;

#[derive(Default)]
pub(super) struct Edit {
    pub values: Edits<'static>,
    pub excess: Option<Excess>,
}

impl Edit {
    fn of(excess: Excess) -> Self {
        Self {
            excess: Some(excess),
            ..Self::default()
        }
    }

    /// It changes nothing if the grammar would refuse `text`, since that would hide the key.
    fn set(value: Part<'_>, text: impl Into<Vec<u8>>) -> Self {
        let text = text.into();
        let mut edit = Self::default();
        if may_fit(value, &text) {
            edit.values.set_text(value.id, text);
        }
        edit
    }
}

fn may_fit(value: Part<'_>, text: &[u8]) -> bool {
    let line = [text, b"\n"].concat();
    match trial::fit(value.tree.format(), &[value.node()], &line, 0) {
        Ok(end) => end >= text.len(),
        Err(miss) => matches!(miss, Miss::Unsure),
    }
}

/// Edits that step just past each bound, at the last match of each place.
pub(super) fn past_bounds(tree: &Tree) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut seen = BTreeSet::new();
    for part in tree.parts().rev() {
        if !seen.insert(part.node()) {
            continue;
        }
        if matches!(part.kind(), Kind::List(_)) {
            edits.extend([End::Min, End::Max].map(|end| Edit::of(Excess::Items(part.id, end))));
            edits.extend(polygon_edits(part));
        } else if let Kind::Rule(id) = *part.kind() {
            let rule = &tree.format().uses[id];
            edits.extend(rule.depth.map(|_| Edit::of(Excess::Depth(id))));
            let has_recursion = part
                .subtree()
                .any(|inner| matches!(inner.kind(), Kind::Recursion(_)));
            if rule.length.is_some() && has_recursion {
                edits.push(Edit::of(Excess::Length(id)));
            }
        } else if part.is_value() {
            let format = tree.format();
            let before_input = Constraints::new(format);
            let text = String::from_utf8_lossy(part.bytes());
            for rule in format.number_rules(part.node()) {
                let spellings = spellings_past_bounds(&format.uses[rule], &text, &before_input);
                edits.extend(
                    spellings
                        .into_iter()
                        .map(|spelling| Edit::set(part, spelling)),
                );
            }
        }
    }
    edits
}

/// The same polygon the other way round, and with a vertex moved in line with its neighbours.
fn polygon_edits(list: Part<'_>) -> Vec<Edit> {
    let format = list.tree.format();
    if format
        .as_list(list.node())
        .is_none_or(|id| format.lists[id].polygon.is_none())
    {
        return Vec::new();
    }
    let values_of = |item| Part::subtree(item).filter(|part| part.is_value()).collect();
    let vertices: Vec<Vec<Part<'_>>> = list.items().map(values_of).collect();
    let mut reversed = Edit::default();
    for (vertex, opposite) in vertices.iter().zip(vertices.iter().rev()) {
        for (value, other) in vertex.iter().zip(opposite) {
            reversed.values.set_text(value.id, other.bytes());
        }
    }
    let number = |value: &Part<'_>| Number::parse(str::from_utf8(value.bytes()).ok()?);
    let straightened = vertices.windows(3).filter_map(|run| {
        let mut edit = Edit::default();
        for ((before, value), after) in run[0].iter().zip(&run[1]).zip(&run[2]) {
            let middle = (&number(before)? + &number(after)?).divide(&Number::int(2))?;
            let places = places_of(&String::from_utf8_lossy(value.bytes()));
            edit.values.set_text(value.id, middle.with_places(places));
        }
        Some(edit)
    });
    straightened.chain([reversed]).collect()
}

/// Spellings just outside each constant `range`, `decimals` and `length` of the value `text`.
fn spellings_past_bounds(rule: &Use, text: &str, before_input: &Constraints<'_>) -> Vec<String> {
    let outside = |limits: &Option<Limits>, scale: u32| match limits {
        Some(limits) => just_outside(limits, scale, before_input),
        None => Vec::new(),
    };
    let counts = |limits: &Option<Limits>| {
        let counts = outside(limits, 0)
            .into_iter()
            .filter_map(|count| usize::try_from(count.to_i64()?).ok());
        counts.filter(|&count| count <= MAX_LENGTH)
    };
    let decimals = rule
        .decimals
        .as_ref()
        .and_then(|limits| limits.value.interval(before_input).ok());
    let most_places = decimals.and_then(|decimals| decimals.greatest(0)?.to_i64());
    let mut places = most_places.map_or(places_of(text), |most| most as u32);
    if rule.number == Some(NumberKind::Scientific) {
        let ends = rule
            .range
            .iter()
            .flat_map(|range| [range.value.low(), range.value.high()]);
        places = ends
            .filter_map(|end| end?.number(before_input).ok()?.places())
            .max()
            .unwrap_or(0);
    }

    let mut spellings = Vec::new();
    spellings.extend(
        outside(&rule.range, places)
            .iter()
            .map(|number| number.with_places(places)),
    );
    if let Some(number) = Number::parse(text) {
        spellings.extend(counts(&rule.decimals).map(|places| number.with_places(places as u32)));
    }
    let padding = match rule.number {
        Some(_) => '0',
        None => text.chars().next().unwrap_or('a'),
    };
    spellings.extend(counts(&rule.length).map(|length| resized_at_start(text, length, padding)));
    spellings
}

/// The numbers one step past each end that is known before any input is read.
fn just_outside(limits: &Limits, scale: u32, before_input: &Constraints<'_>) -> Vec<Number> {
    let known = |end: Option<&Expr<Variable>>| end?.number(before_input).ok();
    let interval = Interval {
        low: known(limits.value.low()),
        high: known(limits.value.high()),
        excludes_high: matches!(
            limits.value,
            Bounds::Between {
                excludes_high: true,
                ..
            }
        ),
    };
    let step = Number::scaled(1, scale);
    let below = interval.least(scale).map(|least| &least - &step);
    let above = interval.greatest(scale).map(|greatest| &greatest + &step);
    below.into_iter().chain(above).collect()
}

fn resized_at_start(text: &str, length: usize, padding: char) -> String {
    let own = text.chars().count();
    let pad = std::iter::repeat_n(padding, length.saturating_sub(own));
    pad.chain(text.chars().skip(own.saturating_sub(length)))
        .collect()
}

fn places_of(number: &str) -> u32 {
    number
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len() as u32)
}

/// Edits that make values like others of the same input, which is what keys between values refuse.
pub(super) fn random(tree: &Tree, rng: &mut Rng) -> Vec<Edit> {
    let values: Vec<Part<'_>> = tree.parts().filter(|part| part.is_value()).collect();
    if values.is_empty() {
        return Vec::new();
    }
    (0..RANDOM_EDITS)
        .map(|_| random_edit(&values, rng))
        .collect()
}

fn random_edit(values: &[Part<'_>], rng: &mut Rng) -> Edit {
    let is_number = |part: Part<'_>| matches!(part.kind(), Kind::Number(_));
    let target = *rng.choose(values);
    let mut peers = Vec::new();
    for &other in values {
        let is_related =
            other.id.index().abs_diff(target.id.index()) < NEARBY || other.node() == target.node();
        if is_number(other) == is_number(target) && (rng.one_in(2) || is_related) {
            peers.push(other);
        }
    }
    let model = *rng.choose(&peers);
    if model.node() == target.node() && rng.one_in(2) {
        return copy_of_run(values, target, model, 1 + rng.up_to(3) as usize);
    }

    let own = String::from_utf8_lossy(target.bytes());
    let model = String::from_utf8_lossy(model.bytes());
    let text = match Number::parse(&model) {
        Some(number) if is_number(target) => {
            let number = if rng.one_in(6) {
                &number * &number
            } else {
                number
            };
            let neighbour = &number + &Number::int(rng.between(-1, 1));
            neighbour
                .floor(places_of(&own))
                .with_places(places_of(&own))
        }
        _ => match rng.up_to(2) {
            0 => own.chars().skip(1).collect(),
            1 => own.chars().take(1).chain(own.chars()).collect(),
            _ => model.into_owned(),
        },
    };
    Edit::set(target, text)
}

/// Makes up to `length` values from `target` on the same as those from `model` on.
fn copy_of_run(values: &[Part<'_>], target: Part<'_>, model: Part<'_>, length: usize) -> Edit {
    let from = |first: Part<'_>| &values[values.partition_point(|value| value.id < first.id)..];
    let mut edit = Edit::default();
    for (target, model) in from(target).iter().zip(from(model)).take(length) {
        if target.node() != model.node() {
            break;
        }
        edit.values.set_text(target.id, model.bytes());
    }
    edit
}
