//! Inputs that each break one named constraint, to test someone else's validator.
//!
//! Small valid inputs get random edits. The writer repairs everything else, and an edit is kept if
//! exactly one key is left broken.

use std::collections::BTreeMap;

use super::builder::Builder;
use super::{Edit, Generator, Guide, Plan, Rng, Size};
use crate::input::constraints::{Broken, Constraints};
use crate::input::read::Match;
use crate::spec::expr::{Bounds, Interval};
use crate::spec::format::{Check, Format, Kind, Limits, NodeId, UNBOUNDED, UseId};
use crate::support::error::Result;
use crate::support::number::Number;

const INPUTS: u64 = 60;
const EDITS_PER_INPUT: usize = 40;
/// A bound is left unbroken if that would take a larger input.
const MAX_VALUES: u64 = 2_000_000;
const FEW_VALUES: u64 = 300;

pub(crate) struct Flawed {
    /// Each input with the name of what it breaks, such as `n-range-max`.
    pub inputs: Vec<(String, Vec<u8>)>,
    /// The constraints that no edit broke alone.
    pub unbroken: Vec<String>,
}

fn name(format: &Format, id: UseId, broken: Broken) -> Option<String> {
    let rule = format.name(id);
    Some(match broken {
        Broken::Below(key) => format!("{rule}-{key}-min"),
        Broken::Above(key) => format!("{rule}-{key}-max"),
        Broken::Key(key) => format!("{rule}-{key}"),
        Broken::Formula(key, position) => {
            let positions: Vec<usize> = format.uses[id]
                .checks
                .iter()
                .filter_map(|check| formula_of(check, key))
                .collect();
            let number = positions.iter().position(|&own| own == position)? + 1;
            if positions.len() == 1 {
                format!("{rule}-{key}")
            } else {
                format!("{rule}-{key}-{number}")
            }
        }
        Broken::Arithmetic => return None,
    })
}

fn formula_of(check: &Check, key: &str) -> Option<usize> {
    match check {
        Check::Assert(formula) | Check::Same { formula, .. } if formula.key == key => {
            Some(formula.span.start)
        }
        _ => None,
    }
}

/// The name of every constraint, in the order of the grammar.
fn constraints(format: &Format) -> Vec<String> {
    let mut names = Vec::new();
    for (id, rule) in format.uses.iter().enumerate() {
        let mut all = Vec::new();
        for limits in [&rule.range, &rule.decimals, &rule.length]
            .into_iter()
            .flatten()
        {
            let is_none_allowed = limits.key != "range"
                && limits.value.low().is_some_and(|low| {
                    low.constant()
                        .is_some_and(|low| low.number() == Some(&Number::ZERO))
                });
            all.extend(
                limits
                    .value
                    .low()
                    .filter(|_| !is_none_allowed)
                    .map(|_| Broken::Below(limits.key)),
            );
            all.extend(limits.value.high().map(|_| Broken::Above(limits.key)));
        }
        if let Some(list) = format
            .list_of(id)
            .map(|list| &format.lists[list])
            .filter(|list| list.max > 1 || list.count.is_some())
        {
            all.extend((list.min > 0 || list.is_driven).then_some(Broken::Below("count")));
            all.extend((list.max < UNBOUNDED || list.is_driven).then_some(Broken::Above("count")));
            if let Some(shape) = list.graph.as_ref().map(|graph| graph.shape) {
                let kinds = [
                    (true, "graph-nodes"),
                    (shape.simple || shape.forest || shape.dag, "graph-loop"),
                    (shape.simple && !shape.forest, "graph-repeat"),
                    (shape.forest || shape.dag, "graph-cycle"),
                    (shape.connected, "graph-connected"),
                ];
                all.extend(
                    kinds
                        .into_iter()
                        .filter(|kind| kind.0)
                        .map(|kind| Broken::Key(kind.1)),
                );
            }
        }
        all.extend(rule.checks.iter().filter_map(|check| match check {
            Check::Equals(_) => Some(Broken::Key("equals")),
            Check::Among(_) => Some(Broken::Key("among")),
            Check::Order { .. } => Some(Broken::Key("order")),
            Check::Unique { .. } => Some(Broken::Key("unique")),
            Check::Assert(formula) | Check::Same { formula, .. } => {
                Some(Broken::Formula(formula.key, formula.span.start))
            }
            Check::Edge(_) => None,
        }));
        for name in all
            .into_iter()
            .filter_map(|broken| name(format, id, broken))
        {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

impl Generator<'_> {
    pub(crate) fn flawed(&self, seed: u64) -> Result<Flawed> {
        let (format, wanted) = (self.format, constraints(self.format));
        let (mut found, mut rng, mut sample) =
            (BTreeMap::new(), Rng::new(seed, u64::MAX), Vec::new());
        // A validator makes every input cost a run.
        for round in 0..if self.validator.is_some() {
            INPUTS / 10
        } else {
            INPUTS
        } {
            let input = self
                .generate(Rng::new(seed, round), Plan::within(2 + round / 10))?
                .input;
            let tree = self.tree(&input).unwrap_or_default();
            let edits = Editor {
                format,
                input: &input,
                tree: &tree,
            }
            .edits(&mut rng);
            for (edit, may_grow) in edits {
                let plan = Plan {
                    values: if may_grow && round < 2 {
                        MAX_VALUES
                    } else {
                        FEW_VALUES
                    },
                    ..Size::Min.into()
                };
                let mut builder = Builder::new(
                    &self.analysis,
                    plan,
                    Rng::new(seed, 0),
                    Some(Guide {
                        input: &input,
                        tree: &tree,
                        edit: &edit,
                    }),
                );
                let Some((node, broken)) = builder.write_all().ok().and(builder.flaw) else {
                    continue;
                };
                let id = format
                    .as_use(node)
                    .or(format.as_list(node).map(|list| format.lists[list].item));
                if let Some(name) = id
                    .and_then(|id| name(format, id, broken))
                    .filter(|name| !found.contains_key(name))
                    && self.objection(&builder.out)?.is_some()
                {
                    found.insert(name, builder.out);
                }
            }
            if input.len() > sample.len() && round < 4 {
                sample = input;
            }
            if round >= 3 && wanted.iter().all(|name| found.contains_key(name)) {
                break;
            }
        }
        let (broken, unbroken): (Vec<String>, _) = wanted
            .into_iter()
            .partition(|name| found.contains_key(name));
        let mut inputs: Vec<(String, Vec<u8>)> = broken
            .iter()
            .filter_map(|name| found.remove_entry(name))
            .collect();
        for (name, input) in self.layout_flaws(&sample) {
            if self.objection(&input)?.is_some() {
                inputs.push((format!("layout-{name}"), input));
            }
        }
        Ok(Flawed { inputs, unbroken })
    }

    fn layout_flaws(&self, input: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
        let inserted = |at: Option<usize>, text: &str| {
            at.map(|at| [&input[..at], text.as_bytes(), &input[at..]].concat())
        };
        let first = |byte: u8| memchr::memchr(byte, input);
        let is_number = |found: &Match| {
            matches!(self.format.nodes[found.node].kind, Kind::Number(_))
                && input[found.start] != b'-'
        };
        let number = self
            .tree(input)
            .unwrap_or_default()
            .into_iter()
            .find(is_number)
            .map(|found| found.start);
        let invalid = [
            ("trailing-space", inserted(first(b'\n'), " ")),
            ("two-spaces", inserted(first(b' '), " ")),
            ("leading-zero", inserted(number, "0")),
            ("plus-sign", inserted(number, "+")),
            (
                "crlf",
                first(b'\n').map(|_| {
                    String::from_utf8_lossy(input)
                        .replace('\n', "\r\n")
                        .into_bytes()
                }),
            ),
            (
                "no-last-line-end",
                input.strip_suffix(b"\n").map(<[u8]>::to_vec),
            ),
            ("empty-last-line", inserted(Some(input.len()), "\n")),
            ("data-after-end", inserted(Some(input.len()), "x\n")),
            ("empty-file", Some(Vec::new())),
        ];
        invalid
            .into_iter()
            .filter_map(|(name, flawed)| Some((name, flawed?)))
            .collect()
    }
}

struct Editor<'e> {
    format: &'e Format,
    input: &'e [u8],
    tree: &'e [Match],
}

impl Editor<'_> {
    fn text(&self, position: usize) -> &[u8] {
        &self.input[self.tree[position].start..self.tree[position].end]
    }

    fn is_value(&self, position: &usize) -> bool {
        matches!(
            self.format.nodes[self.tree[*position].node].kind,
            Kind::Number(_) | Kind::Text(_)
        )
    }

    /// Edits that step just past each bound, and so may need a large input; then random ones.
    fn edits(&self, rng: &mut Rng) -> Vec<(Edit, bool)> {
        let flaw = |values: Vec<(usize, Vec<u8>)>| Edit {
            values: values.into_iter().collect(),
            is_flaw: true,
            ..Edit::default()
        };
        let (mut edits, mut seen) = (Vec::new(), Vec::new());
        for (position, found) in self.tree.iter().enumerate().rev() {
            if seen.contains(&found.node) {
                continue;
            }
            seen.push(found.node);
            if self.format.as_list(found.node).is_some() {
                edits.extend([false, true].map(|is_more| {
                    (
                        Edit {
                            miscount: Some((position, is_more)),
                            ..flaw(Vec::new())
                        },
                        true,
                    )
                }));
            } else if self.is_value(&position) {
                edits.extend(
                    self.past_bounds(position, found.node)
                        .into_iter()
                        .map(|text| (flaw(vec![(position, text)]), true)),
                );
            }
        }
        let values: Vec<usize> = (0..self.tree.len())
            .filter(|position| self.is_value(position))
            .collect();
        if !values.is_empty() {
            edits.extend(
                (0..EDITS_PER_INPUT).map(|_| (flaw(self.random_values(rng, &values)), false)),
            );
        }
        edits
    }

    /// Spellings just outside each constant `range`, `decimals` and `length` of a value.
    fn past_bounds(&self, position: usize, node: NodeId) -> Vec<Vec<u8>> {
        let text = String::from_utf8_lossy(self.text(position));
        let places = text
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len() as u32);
        let constraints = Constraints::new(self.format);
        let outside = |limits: &Option<Limits>, scale: u32| {
            let Some(limits) = limits else {
                return Vec::new();
            };
            let end = |end: Option<&crate::spec::expr::Expr<_>>| {
                end.and_then(|end| end.number(&constraints).ok())
            };
            let excludes_high = matches!(
                limits.value,
                Bounds::Between {
                    excludes_high: true,
                    ..
                }
            );
            let (interval, step) = (
                Interval {
                    low: end(limits.value.low()),
                    high: end(limits.value.high()),
                    excludes_high,
                },
                Number::scaled(1, scale),
            );
            interval
                .least(scale)
                .map(|least| &least - &step)
                .into_iter()
                .chain(interval.greatest(scale).map(|greatest| &greatest + &step))
                .collect::<Vec<_>>()
        };
        let counts = |limits| {
            outside(limits, 0)
                .into_iter()
                .filter_map(|count| u64::try_from(count.to_i64()?).ok())
                .filter(|&count| count <= MAX_VALUES)
        };
        let mut spellings = Vec::new();
        for rule in self
            .format
            .number_rules(node)
            .map(|id| &self.format.uses[id])
        {
            let finest = rule
                .decimals
                .as_ref()
                .and_then(|decimals| {
                    decimals
                        .value
                        .interval(&constraints)
                        .ok()?
                        .greatest(0)?
                        .to_i64()
                })
                .map_or(places, |most| most as u32);
            spellings.extend(
                outside(&rule.range, finest)
                    .iter()
                    .map(|number| number.with_places(finest)),
            );
            spellings.extend(
                counts(&rule.decimals)
                    .filter_map(|places| Some(Number::parse(&text)?.with_places(places as u32))),
            );
            let padding = if rule.number.is_some() {
                '0'
            } else {
                text.chars().next().unwrap_or('a')
            };
            spellings.extend(counts(&rule.length).map(|length| {
                text.chars()
                    .rev()
                    .chain(std::iter::repeat(padding))
                    .take(length as usize)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .collect::<String>()
            }));
        }
        spellings.into_iter().map(String::into_bytes).collect()
    }

    /// One value changed to be like another of the input, or one item made a copy of another.
    fn random_values(&self, rng: &mut Rng, values: &[usize]) -> Vec<(usize, Vec<u8>)> {
        let target = *rng.choose(values);
        let is_number = |position: usize| {
            matches!(
                self.format.nodes[self.tree[position].node].kind,
                Kind::Number(_)
            )
        };
        let peers: Vec<usize> = values
            .iter()
            .copied()
            .filter(|&other| {
                is_number(other) == is_number(target)
                    && (rng.one_in(2)
                        || other.abs_diff(target) < 12
                        || self.tree[other].node == self.tree[target].node)
            })
            .collect();
        let model = *rng.choose(&peers);
        if self.tree[model].node == self.tree[target].node && rng.one_in(2) {
            let from = |first: usize| {
                values
                    .iter()
                    .copied()
                    .skip_while(move |&position| position < first)
            };
            let pairs = from(target)
                .zip(from(model))
                .take(1 + rng.up_to(3) as usize)
                .take_while(|&(to, from)| self.tree[to].node == self.tree[from].node);
            return pairs
                .map(|(to, from)| (to, self.text(from).to_vec()))
                .collect();
        }
        let (own, model) = (
            String::from_utf8_lossy(self.text(target)),
            String::from_utf8_lossy(self.text(model)),
        );
        let text = match Number::parse(&model).filter(|_| is_number(target)) {
            Some(number) => {
                let number = if rng.one_in(6) {
                    &number * &number
                } else {
                    number
                };
                let places = own
                    .split_once('.')
                    .map_or(0, |(_, fraction)| fraction.len() as u32);
                (&number + &Number::int(rng.between(-1, 1)))
                    .floor(places)
                    .with_places(places)
            }
            None => match rng.up_to(2) {
                0 => own.chars().skip(1).collect(),
                1 => own.chars().take(1).chain(own.chars()).collect(),
                _ => model.into_owned(),
            },
        };
        vec![(target, text.into_bytes())]
    }
}
