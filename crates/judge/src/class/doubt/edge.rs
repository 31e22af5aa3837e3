//! The corners of an input that a statement is often silent on: the least sizes, empty lines, zeros
//! and equal values. Each is named by its rule, so that the key which rules it out can be.

use std::collections::{BTreeMap, BTreeSet};

use engine::input::Replay;
use engine::input::tree::Node;
use run::LoadedSpec;

/// A longer input is not read, and may have any edge.
const MAX_BYTES: usize = 16 << 10;
/// A rule with fewer values than this is a choice, and its least is no corner.
const LEAST_VALUES: usize = 5;
/// The most rules whose values are compared with one another's.
const MAX_COMPARED_RULES: usize = 8;

/// What is small about an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Size {
    Range,
    Length,
    Count,
}

impl Size {
    /// The key that bounds it.
    pub(super) fn key(self) -> &'static str {
        ["range", "length", "count"][self as usize]
    }
}

/// A corner that an input may lie in. Of two that explain as much, the first is named.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edge {
    /// A value, length or count that is never negative is at most `most`.
    Least {
        size: Size,
        most: u8,
        rule: String,
    },
    /// A number that may have either sign is 0.
    Zero(String),
    /// Two of these rules have one value. With a single rule, it has one value twice.
    Equal(Vec<String>),
    Negative(String),
    /// A number is as great as in any test.
    Greatest(String),
}

impl Edge {
    /// Whether programs often go wrong there, whatever the statement says.
    pub(super) fn is_common_trap(&self) -> bool {
        matches!(self, Self::Negative(_) | Self::Greatest(_))
    }
}

/// What one input has, by rule.
#[derive(Default)]
pub(super) struct Contents {
    /// The text of each match that has no other inside it.
    values: BTreeMap<String, Vec<String>>,
    /// For each match of a rule, how many matches of each other rule lie directly inside it.
    children: BTreeMap<String, Vec<BTreeMap<String, usize>>>,
}

impl Contents {
    pub(super) fn of(spec: &LoadedSpec, input: &[u8]) -> Option<Self> {
        if input.len() > MAX_BYTES {
            return None;
        }
        let tree = spec.tree(Replay::of_stream(input)).ok()?;
        let mut contents = Self::default();
        let mut waiting: Vec<Node<'_>> = vec![tree.root()];
        while let Some(node) = waiting.pop() {
            let mut counts = BTreeMap::new();
            for child in node.children() {
                *counts.entry(child.rule().to_owned()).or_default() += 1;
                waiting.push(child);
            }
            if counts.is_empty() {
                let values = contents.values.entry(node.rule().to_owned());
                values.or_default().push(node.text().trim().to_owned());
            }
            contents
                .children
                .entry(node.rule().to_owned())
                .or_default()
                .push(counts);
        }
        Some(contents)
    }

    fn values(&self, rule: &str) -> &[String] {
        self.values.get(rule).map_or(&[], Vec::as_slice)
    }

    fn numbers(&self, rule: &str) -> impl Iterator<Item = f64> {
        self.values(rule).iter().flat_map(|value| value.parse())
    }

    fn counts(&self, list: &str, item: &str) -> impl Iterator<Item = usize> {
        let matches = self.children.get(list).into_iter().flatten();
        matches.map(move |counts| counts.get(item).copied().unwrap_or(0))
    }

    fn has_equals(&self, rules: &[String]) -> bool {
        if let [rule] = rules {
            return BTreeSet::from_iter(self.values(rule)).len() < self.values(rule).len();
        }
        let are_equal = |one: &String, other: &String| {
            self.values(one)
                .iter()
                .zip(self.values(other))
                .any(|(one, other)| one == other)
        };
        (0..rules.len()).any(|at| rules[..at].iter().any(|other| are_equal(&rules[at], other)))
    }
}

/// Says whether an input lies in an edge.
pub(super) type EdgeTest = Box<dyn Fn(&Contents) -> bool>;

/// The edges that the rules of these `inputs` have.
pub(super) fn edges(inputs: &[&Contents]) -> Vec<(Edge, EdgeTest)> {
    let mut values: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
    let mut lists = BTreeSet::new();
    for contents in inputs {
        for (rule, own) in &contents.values {
            values.entry(rule).or_default().extend(own);
        }
        for (list, matches) in &contents.children {
            lists.extend(
                matches
                    .iter()
                    .flat_map(BTreeMap::keys)
                    .map(|item| (list, item)),
            );
        }
    }
    values.retain(|rule, own| {
        own.len() >= LEAST_VALUES && lists.iter().all(|(list, _)| list != rule)
    });

    let mut edges: Vec<(Edge, EdgeTest)> = Vec::new();
    let mut numeric = Vec::new();
    for (&rule, own) in &values {
        match own
            .iter()
            .map(|value| value.parse())
            .collect::<Result<Vec<f64>, _>>()
        {
            Ok(numbers) => {
                edges.extend(of_number(rule, &numbers));
                numeric.push(rule.clone());
            }
            Err(_) => edges.extend([0, 1].map(|most| of_text(rule.clone(), most))),
        }
        edges.push(of_equals(vec![rule.clone()]));
    }
    for (list, item) in lists {
        // A part that never repeats is no list.
        if inputs
            .iter()
            .flat_map(|input| input.counts(list, item))
            .all(|count| count <= 1)
        {
            continue;
        }
        edges.extend([0, 1, 2].map(|most| of_list(list.clone(), item.clone(), most)));
    }
    numeric.truncate(MAX_COMPARED_RULES);
    for (at, rule) in numeric.iter().enumerate() {
        edges.extend(
            numeric[..at]
                .iter()
                .map(|other| of_equals(vec![other.clone(), rule.clone()])),
        );
    }
    edges.extend((numeric.len() > 2).then(|| of_equals(numeric)));
    edges.sort_by(|(one, _), (other, _)| one.cmp(other));
    edges
}

fn of_number(rule: &str, seen: &[f64]) -> Vec<(Edge, EdgeTest)> {
    let with = |edge: Edge, holds: Box<dyn Fn(f64) -> bool>| -> (Edge, EdgeTest) {
        let rule = rule.to_owned();
        (
            edge,
            Box::new(move |input| input.numbers(&rule).any(&holds)),
        )
    };
    let greatest = seen.iter().copied().fold(f64::MIN, f64::max);
    let mut edges = vec![with(
        Edge::Greatest(rule.into()),
        Box::new(move |value| value >= greatest),
    )];
    if seen.iter().any(|&value| value < 0.0) {
        edges.push(with(
            Edge::Zero(rule.into()),
            Box::new(|value| value == 0.0),
        ));
        edges.push(with(
            Edge::Negative(rule.into()),
            Box::new(|value| value < 0.0),
        ));
    } else {
        edges.extend([0, 1, 2].map(|most| {
            let edge = Edge::Least {
                size: Size::Range,
                most,
                rule: rule.into(),
            };
            with(edge, Box::new(move |value| value <= f64::from(most)))
        }));
    }
    edges
}

fn of_text(rule: String, most: u8) -> (Edge, EdgeTest) {
    let edge = Edge::Least {
        size: Size::Length,
        most,
        rule: rule.clone(),
    };
    let is_short = move |text: &String| text.chars().count() <= usize::from(most);
    (
        edge,
        Box::new(move |input| input.values(&rule).iter().any(is_short)),
    )
}

fn of_list(list: String, item: String, most: u8) -> (Edge, EdgeTest) {
    let edge = Edge::Least {
        size: Size::Count,
        most,
        rule: item.clone(),
    };
    (
        edge,
        Box::new(move |input| {
            input
                .counts(&list, &item)
                .any(|count| count <= usize::from(most))
        }),
    )
}

fn of_equals(rules: Vec<String>) -> (Edge, EdgeTest) {
    (
        Edge::Equal(rules.clone()),
        Box::new(move |input| input.has_equals(&rules)),
    )
}
