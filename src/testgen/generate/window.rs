//! Which values a number may take at one place of the input being written.

use super::OPEN_VALUES;
use super::analysis::{Role, graph_end};
use super::builder::{Builder, Written};
use super::narrow::Window;
use crate::spec::expr::{Comparison, Interval, Value};
use crate::spec::format::{Check, Limits, MemoryId, NodeId, Nodes, NumberKind, Use};
use crate::support::number::Number;
use crate::support::text::{listed, quote};

/// How far a number goes where its range leaves an end open.
const SMALL: i64 = 100;
/// Stands for an open end while a window is narrowed.
pub(super) const FAR: i64 = 4_000_000_000_000_000_000;
/// The decimal places of a number with no `decimals`, and the most that are used where more are allowed.
pub(super) const USUAL_PLACES: u32 = 2;
pub(super) const ENOUGH_PLACES: u32 = 12;
/// How far on each side an acceptable neighbour is looked for.
const NEIGHBOURS: i64 = 256;

impl<'w> Builder<'w> {
    pub(super) fn rules_of(&self, node: NodeId) -> impl Iterator<Item = &'w Use> + use<'w> {
        let format = self.format;
        format.number_rules(node).map(|id| &format.uses[id])
    }

    pub(super) fn intervals(
        &self,
        node: NodeId,
        key: fn(&Use) -> &Option<Limits>,
    ) -> impl Iterator<Item = Interval> {
        self.rules_of(node)
            .filter_map(move |rule| key(rule).as_ref()?.value.interval(&self.constraints).ok())
    }

    /// The fewest and the most of something, by every rule that `node` is.
    pub(super) fn quantity(
        &self,
        node: NodeId,
        key: fn(&Use) -> &Option<Limits>,
    ) -> (u64, Option<u64>) {
        let count = |end: Option<Number>| end?.to_i64().map(|end| end.max(0).unsigned_abs());
        self.intervals(node, key)
            .fold((0, None), |(least, most), interval| {
                (
                    least.max(count(interval.least(0)).unwrap_or(0)),
                    most.into_iter().chain(count(interval.greatest(0))).min(),
                )
            })
    }

    pub(super) fn no_value(&self, node: NodeId) -> String {
        let rules = self
            .format
            .number_rules(node)
            .next()
            .map_or("number", |id| self.format.field_name(id));
        let goals = self.analysis.places[node].goals.iter().chain(
            self.analysis.places[node]
                .total_goals
                .iter()
                .map(|(_, goal)| goal),
        );
        let asserts = goals
            .flat_map(|goal| &self.format.uses[goal.owner].checks)
            .filter_map(|check| {
                if let Check::Assert(formula) = check {
                    Some(formula.to_string())
                } else {
                    None
                }
            });
        let own = self.rules_of(node).flat_map(|rule| {
            let list_keys = rule.checks.iter().filter_map(|check| match check {
                Check::Unique { .. } => Some("unique".to_owned()),
                Check::Order { order, .. } => Some(format!("order = \"{}\"", order.name)),
                _ => None,
            });
            rule.range.iter().map(Limits::to_string).chain(list_keys)
        });
        let mut keys: Vec<String> = own.chain(asserts).map(|key| format!("`{key}`")).collect();
        keys.dedup();
        format!(
            "no value of {} is left by {}",
            quote(rules),
            listed(keys, "and")
        )
    }

    /// Every value that the keys allow here, with `±FAR` for an open end.
    pub(super) fn window(&mut self, node: NodeId, kind: NumberKind, scale: u32) -> Written<Window> {
        let ranges: Vec<Interval> = self.intervals(node, |rule| &rule.range).collect();
        let (low, high) = (
            ranges.iter().filter_map(|range| range.least(scale)).max(),
            ranges
                .iter()
                .filter_map(|range| range.greatest(scale))
                .min(),
        );
        let beyond = |end: &Option<Number>, far: i64| {
            end.as_ref()
                .filter(|end| end.abs() >= Number::int(FAR))
                .map_or(Number::int(far), |end| {
                    end + &Number::int(far.signum() * SMALL)
                })
        };
        let mut window = Window {
            low: low.clone().unwrap_or_else(|| beyond(&high, -FAR)),
            high: high.unwrap_or_else(|| beyond(&low, FAR)),
            scale,
        };
        if kind == NumberKind::Digits {
            window.keep(Comparison::AtLeast, &Number::ZERO);
            self.quantity(node, |rule| &rule.length)
                .1
                .and_then(|digits| Number::int(10).power(digits as i64))
                .iter()
                .for_each(|past| window.keep(Comparison::Less, past));
        }
        self.narrow_by_graph(node, &mut window);
        // Where a list is in order, a goal on its last value bounds the others too.
        let (order, before_goals) = (self.order(node), window.clone());
        for goal in self.analysis.places[node]
            .goals
            .iter()
            .filter(|goal| order.is_some() || self.has_last_word(goal, node))
        {
            self.narrow_by_goal(goal, node, &mut window);
        }
        if let Some((step, memory, later)) = order {
            let is_early = self.analysis.places[node]
                .goals
                .iter()
                .any(|goal| !self.has_last_word(goal, node));
            let room = &window.step()
                * &(if matches!(step, Comparison::Less | Comparison::Greater) {
                    later
                } else {
                    0
                })
                .into();
            match step {
                Comparison::Greater | Comparison::AtLeast => {
                    (window.low, window.high) = (
                        if is_early {
                            before_goals.low
                        } else {
                            window.low
                        },
                        &window.high - &room,
                    )
                }
                _ => {
                    (window.low, window.high) = (
                        &window.low + &room,
                        if is_early {
                            before_goals.high
                        } else {
                            window.high
                        },
                    )
                }
            }
            self.constraints
                .kept(memory)
                .and_then(Value::number)
                .iter()
                .for_each(|previous| window.keep(step, previous));
        }
        self.narrow_by_lists(node, &mut window);
        self.narrow_by_totals(node, &mut window);
        if window.is_empty() {
            Err(self.no_value(node))
        } else {
            Ok(window)
        }
    }

    /// How each value compares with the one before, where that is kept, and how many come later.
    pub(super) fn order(&self, node: NodeId) -> Option<(Comparison, MemoryId, u64)> {
        let (order, memory) =
            self.rules_of(node)
                .flat_map(|rule| &rule.checks)
                .find_map(|check| {
                    if let Check::Order { order, memory } = check {
                        Some((order, *memory))
                    } else {
                        None
                    }
                })?;
        let list = self
            .format
            .lists
            .iter()
            .find(|list| list.memories.contains(&memory))?;
        Some((order.step, memory, self.later_places(node, list.node)))
    }

    fn narrow_by_graph(&self, node: NodeId, window: &mut Window) {
        let Some((list, end)) = graph_end(self.analysis, node) else {
            return;
        };
        let (Some(graph), Some(last)) = (
            &self.format.lists[list].graph,
            self.constraints.node_count(list).checked_sub(1),
        ) else {
            return;
        };
        let [first, last] =
            [0, last].map(|position| self.constraints.node_value(list, graph, position));
        if let (Value::Number(first), Value::Number(last), Nodes::Range(_)) =
            (first, last, &graph.nodes)
        {
            window.keep(Comparison::AtLeast, &first);
            window.keep(Comparison::AtMost, &last);
            // In an array of parents, an earlier node can never close a cycle.
            let other = &graph.ends[1 - end].value;
            if let Some(child) = other.number(&self.constraints).ok().filter(|child| {
                other.variable().is_none() && *child > first && self.guide.is_none()
            }) {
                window.keep(Comparison::Less, &child);
            }
        }
    }

    pub(super) fn unique_memory(&self, node: NodeId) -> Option<MemoryId> {
        self.rules_of(node)
            .flat_map(|rule| &rule.checks)
            .find_map(|check| match check {
                Check::Unique { fields, memory } if fields.is_empty() => Some(*memory),
                _ => None,
            })
    }

    /// Whether `value` meets what narrowing a window cannot express.
    pub(super) fn is_acceptable(&self, node: NodeId, value: &Number) -> bool {
        self.analysis.places[node].goals.iter().all(|goal| {
            !self.has_last_word(goal, node) || self.meets(goal, goal.comparison, node, value)
        }) && self.unique_memory(node).is_none_or(|memory| {
            !self
                .constraints
                .has_seen(memory, &Value::Number(value.clone()))
        }) && self.gives_whole_counts(node, value)
    }

    /// The acceptable member of `window` that is nearest to `wanted`, if one is near.
    pub(super) fn near(&self, node: NodeId, window: &Window, wanted: &Number) -> Option<Number> {
        let start = window.clamp(wanted);
        let offsets = (0..=NEIGHBOURS)
            .flat_map(|offset| [offset, -offset])
            .skip(1);
        offsets
            .map(|offset| &start + &(&window.step() * &Number::int(offset)))
            .find(|value| {
                window.low <= *value && *value <= window.high && self.is_acceptable(node, value)
            })
    }

    /// The window to pick a fresh value from, and the fewest decimal places to write it with.
    pub(super) fn free_window(&mut self, node: NodeId, kind: NumberKind) -> Written<(Window, u32)> {
        let (least, most) = self.quantity(node, |rule| &rule.decimals);
        let least = least as u32;
        let scale = |usual: u32| {
            if kind == NumberKind::Decimal {
                most.map_or(usual, |most| most.min(ENOUGH_PLACES.into()) as u32)
                    .max(least)
            } else {
                0
            }
        };
        let mut window = self
            .window(node, kind, scale(USUAL_PLACES))
            .or_else(|_| self.window(node, kind, scale(ENOUGH_PLACES)))?;
        let is_open =
            |end: &Number| (FAR / 2..=FAR).contains(&end.abs().floor(0).to_i64().unwrap_or(0));
        let ranges: Vec<Interval> = self.intervals(node, |rule| &rule.range).collect();
        // A list of different values needs room for them all.
        let reach = Number::int(
            SMALL
                + 2 * self
                    .format
                    .lists_around(node)
                    .next()
                    .filter(|_| self.unique_memory(node).is_some() || self.order(node).is_some())
                    .map_or(0, |list| self.lists[list].target as i64),
        );
        if is_open(&window.low) && ranges.iter().all(|range| range.low.is_none()) {
            window.low = &window.high.clone().min(Number::ZERO) - &reach;
        }
        if is_open(&window.high) && ranges.iter().all(|range| range.high.is_none()) {
            match self.analysis.role(node) {
                Role::Size => window.keep_where(|value| {
                    *value <= Number::int(2) || self.weight_if(node, value, true) <= OPEN_VALUES
                }),
                _ => window.high = &window.low.clone().max(Number::ZERO) + &reach,
            }
        }
        Ok((window, least))
    }
}
