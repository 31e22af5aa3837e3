//! Inputs that each violate one named constraint, to test someone else's validator.
//!
//! Small valid inputs get edits: some step just past a bound, and others make a value like another
//! at random. The generator repairs everything else, and an edit is kept if exactly one constraint
//! is left violated. Faults of layout, such as a trailing space, are made in the text.

use std::collections::{BTreeMap, BTreeSet};

use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::number::Number;

use super::generate::{Excess, Generator, Plan, Rng, Size};
use super::{is_number, number_in, places_in};
use crate::input::constraints::Constraints;
use crate::input::read::{Fit, fit_in_prefix};
use crate::input::tree::{Draft, Edits, Part, Tree};
use crate::spec::expr::{Expr, Interval};
use crate::spec::format::{Constraint, End, KeyBounds, Kind, NumberKind, Use, Variable};

/// How many valid inputs are edited, at most.
const ROUNDS: u64 = 60;
/// How many rounds always run. The longest of their inputs gets the faults of layout.
const FIRST_ROUNDS: u64 = 4;
/// About how many values an input may hold. A bound is left alone if going past it would take more.
const MAX_VALUES: u64 = 2_000_000;
const FEW_VALUES: u64 = 300;
const RANDOM_EDITS: usize = 40;
/// How near to each other in the tree two values are that are likely to be related by a key.
const NEARBY: usize = 12;
/// The longest text, and the most decimals, that are written to go past a bound.
const MAX_LENGTH: usize = MAX_VALUES as usize;

#[derive(Default)]
pub struct InvalidInputs {
    pub inputs: Vec<InvalidInput>,
    /// The constraints that no edit violated alone.
    pub unviolated: Vec<Constraint>,
}

pub struct InvalidInput {
    /// What is wrong with the input, such as `n-range-max` or `layout-crlf`.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// One input for each constraint; or `count` in all, with further seeds if that takes more.
pub fn invalid_inputs(
    generator: &Generator<'_>,
    mut seed: u64,
    count: Option<u64>,
) -> Result<InvalidInputs> {
    let mut invalid = one_of_each(generator, seed)?;
    if invalid.inputs.is_empty() {
        return Err(Error::spec(Diagnostic::error(
            "found no input that this spec rejects",
        )));
    }
    let Some(count) = count else {
        return Ok(invalid);
    };
    while (invalid.inputs.len() as u64) < count {
        seed = seed.wrapping_add(1);
        invalid.inputs.extend(one_of_each(generator, seed)?.inputs);
    }
    invalid.inputs.truncate(count as usize);
    Ok(invalid)
}

fn one_of_each(generator: &Generator<'_>, seed: u64) -> Result<InvalidInputs> {
    let constraints = generator.format.constraints();
    let mut found = BTreeMap::new();
    let mut rng = Rng::new(seed, u64::MAX);
    let mut sample = Vec::new();
    // A validator makes every input cost a run.
    let rounds = if generator.programs.are_run() {
        ROUNDS / 10
    } else {
        ROUNDS
    };
    for round in 0..rounds {
        let input = generator
            .generate(Rng::new(seed, round), Plan::within(2 + round / 10))?
            .input;
        if let Some(tree) = generator.tree(&input) {
            let large = if round < 2 { MAX_VALUES } else { FEW_VALUES };
            let (past, random) = (past_bounds(&tree), random_edits(&tree, &mut rng));
            try_edits(generator, &tree, past, large, seed, &mut found)?;
            try_edits(generator, &tree, random, FEW_VALUES, seed, &mut found)?;
        }
        if round < FIRST_ROUNDS && input.len() > sample.len() {
            sample = input;
        }
        let has_all = constraints
            .iter()
            .all(|constraint| found.contains_key(constraint));
        if has_all && round + 1 >= FIRST_ROUNDS {
            break;
        }
    }

    let mut invalid = InvalidInputs::default();
    for constraint in constraints {
        match found.remove(&constraint) {
            Some(bytes) => invalid.inputs.push(InvalidInput {
                name: constraint.name(generator.format),
                bytes,
            }),
            None => invalid.unviolated.push(constraint),
        }
    }
    for input in layout_faults(&sample, generator.tree(&sample).as_ref()) {
        if generator.objection(&input.bytes)?.is_some() {
            invalid.inputs.push(input);
        }
    }
    Ok(invalid)
}

/// Adds to `found` each edit that violates a new constraint within about so many `values`.
fn try_edits(
    generator: &Generator<'_>,
    tree: &Tree,
    edits: Vec<ViolatingEdit>,
    values: u64,
    seed: u64,
    found: &mut BTreeMap<Constraint, Vec<u8>>,
) -> Result<()> {
    let plan = Plan::from(Size::Min).with_budget(values);
    for edit in edits {
        let draft = Draft::new(tree, edit.values);
        if let Some((input, constraint)) =
            generator.repair_all_but_one(&draft, edit.excess, plan, Rng::new(seed, 0))
            && !found.contains_key(&constraint)
            && generator.objection(&input)?.is_some()
        {
            found.insert(constraint, input);
        }
    }
    Ok(())
}

/// An edit of a valid input that may violate a constraint.
#[derive(Default)]
struct ViolatingEdit {
    values: Edits<'static>,
    excess: Option<Excess>,
}

impl ViolatingEdit {
    fn of(excess: Excess) -> Self {
        Self {
            excess: Some(excess),
            ..Self::default()
        }
    }

    /// The edit that makes `value` this `text`. It changes nothing if the grammar would refuse
    /// `text`, since that would hide the key.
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
    match fit_in_prefix(value.tree.format(), &[value.node()], &line, 0) {
        Fit::To(end) => end >= text.len() as u64,
        fit => fit == Fit::SoFar,
    }
}

/// Edits that step just past each bound, at the last match of each place.
fn past_bounds(tree: &Tree) -> Vec<ViolatingEdit> {
    let format = tree.format();
    let mut edits = Vec::new();
    let mut seen = BTreeSet::new();
    for part in tree.parts().rev() {
        if !seen.insert(part.node()) {
            continue;
        }
        if let Kind::List(id) = *part.kind() {
            let past = |end| ViolatingEdit::of(Excess::Items(part.id, end));
            edits.extend([End::Min, End::Max].map(past));
            if format.lists[id].polygon.is_some() {
                edits.extend(polygon_edits(part));
            }
        } else if let Kind::Rule(id) = *part.kind() {
            let rule = &format.uses[id];
            edits.extend(rule.depth.map(|_| ViolatingEdit::of(Excess::Depth(id))));
            let has_recursion = part
                .subtree()
                .any(|inner| matches!(inner.kind(), Kind::Recursion(_)));
            if rule.length.is_some() && has_recursion {
                edits.push(ViolatingEdit::of(Excess::Length(id)));
            }
        } else if part.is_value() {
            let before_input = Constraints::new(format);
            let text = String::from_utf8_lossy(part.bytes());
            for rule in format.rules_of(part.node()) {
                for spelling in spellings_past_bounds(rule, &text, &before_input) {
                    edits.push(ViolatingEdit::set(part, spelling));
                }
            }
        }
    }
    edits
}

/// Edits that turn a polygon the other way round, or move a vertex in line with its neighbours.
fn polygon_edits(list: Part<'_>) -> Vec<ViolatingEdit> {
    let values_of = |item| Part::subtree(item).filter(|part| part.is_value()).collect();
    let vertices: Vec<Vec<Part<'_>>> = list.items().map(values_of).collect();
    let mut reversed = ViolatingEdit::default();
    for (vertex, opposite) in vertices.iter().zip(vertices.iter().rev()) {
        for (value, other) in vertex.iter().zip(opposite) {
            reversed.values.set_text(value.id, other.bytes());
        }
    }
    let number = |value: &Part<'_>| number_in(value.bytes());
    let straightened = vertices.windows(3).filter_map(|run| {
        let mut edit = ViolatingEdit::default();
        for ((before, value), after) in run[0].iter().zip(&run[1]).zip(&run[2]) {
            let middle = (&number(before)? + &number(after)?).divide(&Number::int(2))?;
            let places = places_in(value.bytes());
            edit.values.set_text(value.id, middle.with_places(places));
        }
        Some(edit)
    });
    straightened.chain([reversed]).collect()
}

/// Spellings just outside each constant `range`, `decimals` and `length` of the value `text`.
fn spellings_past_bounds(rule: &Use, text: &str, before_input: &Constraints<'_>) -> Vec<String> {
    let counts = |limits: &Option<KeyBounds>| {
        let counts = just_outside(limits, 0, before_input).into_iter();
        let counts = counts.filter_map(|count| usize::try_from(count.to_i64()?).ok());
        counts.filter(|&count| count <= MAX_LENGTH)
    };
    let decimals = rule
        .decimals
        .as_ref()
        .and_then(|limits| limits.value.interval(before_input).ok());
    let most_places = decimals.and_then(|decimals| decimals.greatest(0)?.to_i64());
    let mut places = most_places.map_or(places_in(text.as_bytes()), |most| most as u32);
    if rule.number == Some(NumberKind::Scientific) {
        let ends = rule.range.iter().flat_map(|range| range.value.ends());
        let named = ends.filter_map(|end| end.number(before_input).ok()?.places());
        places = named.max().unwrap_or(0);
    }

    let numbers = just_outside(&rule.range, places, before_input);
    let mut spellings = Vec::from_iter(numbers.iter().map(|number| number.with_places(places)));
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
fn just_outside(
    key: &Option<KeyBounds>,
    scale: u32,
    before_input: &Constraints<'_>,
) -> Vec<Number> {
    let Some(limits) = key else {
        return Vec::new();
    };
    let known = |end: Option<&Expr<Variable>>| end?.number(before_input).ok();
    let interval = Interval {
        low: known(limits.value.low()),
        high: known(limits.value.high()),
        excludes_high: limits.value.excludes_high(),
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

/// Edits that make values like others of the same input, which is what keys between values refuse.
fn random_edits(tree: &Tree, rng: &mut Rng) -> Vec<ViolatingEdit> {
    let values: Vec<Part<'_>> = tree.parts().filter(|part| part.is_value()).collect();
    if values.is_empty() {
        return Vec::new();
    }
    (0..RANDOM_EDITS)
        .map(|_| random_edit(&values, rng))
        .collect()
}

fn random_edit(values: &[Part<'_>], rng: &mut Rng) -> ViolatingEdit {
    let target = *rng.choose(values);
    let mut peers = Vec::new();
    for &other in values {
        let is_related =
            other.id.index().abs_diff(target.id.index()) < NEARBY || other.node() == target.node();
        if is_number(&other) == is_number(&target) && (rng.one_in(2) || is_related) {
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
        Some(number) if is_number(&target) => {
            let number = if rng.one_in(6) {
                &number * &number
            } else {
                number
            };
            let neighbour = &number + &Number::int(rng.between(-1, 1));
            let places = places_in(target.bytes());
            neighbour.floor(places).with_places(places)
        }
        _ => match rng.up_to(2) {
            0 => own.chars().skip(1).collect(),
            1 => own.chars().take(1).chain(own.chars()).collect(),
            _ => model.into_owned(),
        },
    };
    ViolatingEdit::set(target, text)
}

/// Makes up to `length` values from `target` on the same as those from `model` on.
fn copy_of_run(
    values: &[Part<'_>],
    target: Part<'_>,
    model: Part<'_>,
    length: usize,
) -> ViolatingEdit {
    let from = |first: Part<'_>| &values[values.partition_point(|value| value.id < first.id)..];
    let mut edit = ViolatingEdit::default();
    for (target, model) in from(target).iter().zip(from(model)).take(length) {
        if target.node() != model.node() {
            break;
        }
        edit.values.set_text(target.id, model.bytes());
    }
    edit
}

/// Copies of the valid `input`, each with one fault of spacing or spelling that most formats
/// refuse.
fn layout_faults(input: &[u8], tree: Option<&Tree>) -> Vec<InvalidInput> {
    let line_end = memchr::memchr(b'\n', input);
    let space = memchr::memchr(b' ', input);
    let number = tree.and_then(first_unsigned_number);
    let end = Some(input.len());
    let inserted = |at: Option<usize>, text: &str| {
        let (before, after) = input.split_at(at?);
        Some([before, text.as_bytes(), after].concat())
    };
    let crlf = line_end.map(|_| {
        String::from_utf8_lossy(input)
            .replace('\n', "\r\n")
            .into_bytes()
    });
    let faults = [
        ("trailing-space", inserted(line_end, " ")),
        ("two-spaces", inserted(space, " ")),
        ("leading-zero", inserted(number, "0")),
        ("plus-sign", inserted(number, "+")),
        ("crlf", crlf),
        ("no-last-line-end", input.strip_suffix(b"\n").map(Vec::from)),
        ("empty-last-line", inserted(end, "\n")),
        ("data-after-end", inserted(end, "x\n")),
        ("empty-file", Some(Vec::new())),
    ];
    let named = |(name, bytes): (&str, Option<Vec<u8>>)| {
        Some(InvalidInput {
            name: format!("layout-{name}"),
            bytes: bytes?,
        })
    };
    faults.into_iter().filter_map(named).collect()
}

fn first_unsigned_number(tree: &Tree) -> Option<usize> {
    let mut numbers = tree.parts().filter(is_number);
    let number = numbers.find(|number| !number.bytes().starts_with(b"-"))?;
    Some(number.span().start)
}
