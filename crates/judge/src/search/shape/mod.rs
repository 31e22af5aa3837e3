//! Features of an input by itself: ties, order, signs, bounds, and likeness to known words.
//!
//! A student's program may branch where the solution does not, so that no probe marks the place.
//! These are the places where people tend to.

mod numbers;
mod texts;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::hash::Hash;

use engine::input::tree::{Part, Tree};
use engine::spec::format::{Kind, NodeId};
use engine::testgen::mutate::Dictionary;

use super::feature::{Aspect, Feature, magnitude};
use texts::likeness;

/// An input of more numbers is seldom about their factors.
const MAX_FACTORED_NUMBERS: usize = 3;
/// Of the texts of one input.
const MAX_TEXTS: usize = 8;

/// What is known of a spec's inputs before the search starts.
pub(super) struct Landmarks {
    /// The least and the greatest [`measure`] seen at each place of the format.
    bounds: BTreeMap<NodeId, (f64, f64)>,
    constants: Vec<f64>,
    pub dictionary: Dictionary,
}

impl Landmarks {
    pub(super) fn new(dictionary: Dictionary) -> Self {
        Self {
            bounds: BTreeMap::new(),
            constants: dictionary
                .numbers
                .iter()
                .map(|number| number.to_f64())
                .collect(),
            dictionary,
        }
    }

    pub(super) fn widen(&mut self, tree: &Tree) {
        for part in tree.parts() {
            if let Some(value) = measure(part) {
                let (least, greatest) = self.bounds.entry(part.node()).or_insert((value, value));
                *least = least.min(value);
                *greatest = greatest.max(value);
            }
        }
    }
}

/// A number's value, or the length of a text or a list.
fn measure(part: Part<'_>) -> Option<f64> {
    match part.kind() {
        Kind::Number(_) => str::from_utf8(part.bytes()).ok()?.parse().ok(),
        Kind::Text(_) => Some(part.bytes().len() as f64),
        Kind::List(_) => Some(part.items().count() as f64),
        _ => None,
    }
}

/// Those of an input whose answer is of this `kind`.
pub(super) fn features(tree: &Tree, landmarks: &Landmarks, kind: u64) -> Vec<Feature> {
    let mut shape = Shape {
        landmarks,
        kind,
        features: Vec::new(),
    };
    let mut numbers: BTreeMap<NodeId, Vec<f64>> = BTreeMap::new();
    let mut texts = Vec::new();
    let mut last_choice = None;
    for part in tree.parts() {
        let node = part.node();
        match (part.kind(), measure(part)) {
            (Kind::Number(_), Some(value)) => numbers.entry(node).or_default().push(value),
            (Kind::Choice(_), _) => {
                let letters = part
                    .bytes()
                    .iter()
                    .take_while(|byte| !b" \n".contains(byte));
                let keyword: Vec<u8> = letters
                    .filter(|byte| !byte.is_ascii_digit())
                    .take(3)
                    .copied()
                    .collect();
                shape.add((node, &last_choice, &keyword));
                last_choice = Some(keyword);
            }
            (other, Some(length)) => {
                shape.length(node, length);
                if matches!(other, Kind::Text(_)) && texts.len() < MAX_TEXTS {
                    texts.push(part);
                }
            }
            _ => {}
        }
    }
    let has_few = numbers.values().map(Vec::len).sum::<usize>() <= MAX_FACTORED_NUMBERS;
    for (&node, values) in &numbers {
        shape.numbers(node, values);
        if has_few {
            shape.factors(node, values[values.len() - 1]);
        }
    }
    shape.relations(&numbers);
    for (position, &text) in texts.iter().enumerate() {
        shape.text(text);
        for earlier in &texts[..position] {
            shape.add((
                text.node(),
                earlier.node(),
                likeness(text.bytes(), earlier.bytes()),
            ));
        }
    }
    shape.features
}

struct Shape<'a> {
    landmarks: &'a Landmarks,
    kind: u64,
    features: Vec<Feature>,
}

impl Shape<'_> {
    fn add(&mut self, key: impl Hash) {
        self.features
            .push(Feature::new(Aspect::Shape, (key, self.kind)));
    }

    fn length(&mut self, node: NodeId, length: f64) {
        let count = length as u64;
        self.add((
            node,
            "length",
            count.min(4),
            count % 2,
            self.bound(node, length),
        ));
        self.features
            .push(Feature::new(Aspect::Size, (node, magnitude(count))));
    }

    fn bound(&self, node: NodeId, value: f64) -> Ordering {
        match self.landmarks.bounds.get(&node) {
            Some(&(least, _)) if value <= least => Ordering::Less,
            Some(&(_, greatest)) if value >= greatest => Ordering::Greater,
            _ => Ordering::Equal,
        }
    }
}
