//! Which values a number may take at one place, so that what comes after it can still be written.
//!
//! A window starts as the number's `range`, and is narrowed by the `goals` of asserts, by their
//! `clauses` on lists, by the `lists` whose length it gives, and here by `order` and `graph`.

mod clauses;
mod goals;
mod lists;

use std::collections::HashSet;

use support::number::{Number, POWERS_OF_TEN};
use support::text::{listed, quote};

use super::analysis::Role;
use super::builder::{Built, Obstacle};
use super::context::{Context, Ordered, Unread};
use super::distribution::Span;
use super::plan::OPEN_VALUES;
use super::window::Window;
use crate::spec::expr::{Comparison, Interval, Value};
use crate::spec::format::{Check, ListId, NodeId, Nodes, NumberKind};

/// How far a number goes where its range leaves an end open.
const SMALL: i64 = 100;
/// Stands for an open end while a window is narrowed.
const FAR: i64 = 4_000_000_000_000_000_000;
/// How much longer than its least a `digits` gets, where its `length` has no greatest.
const SPARE_DIGITS: u64 = 3;
/// The decimal places of a number with no `decimals`.
const USUAL_PLACES: u32 = 2;
/// The most decimal places that are used where more are allowed.
pub(super) const ENOUGH_PLACES: u32 = 12;
/// How far on each side an acceptable neighbour is looked for.
const NEIGHBOURS: i64 = 256;

impl Context<'_> {
    /// The window to pick a new value from.
    pub(super) fn free_window(&self, node: NodeId, kind: NumberKind) -> Built<Window> {
        let scale = |usual: u32| self.scale(node, kind, usual);
        let mut window = self
            .window(node, kind, scale(USUAL_PLACES))
            .or_else(|_| self.window(node, kind, scale(ENOUGH_PLACES)))?;
        self.close_open_ends(node, &mut window);
        Ok(window)
    }

    /// A window that holds the values of every later item of `list`. The item's own bounds narrow it.
    pub(super) fn window_for_list(
        &self,
        node: NodeId,
        kind: NumberKind,
        list: ListId,
    ) -> Option<Window> {
        let list = self.format.lists[list].node;
        let mut window = Window {
            low: Number::int(if kind == NumberKind::Digits { 0 } else { -FAR }),
            high: Number::int(FAR),
            scale: self.scale(node, kind, USUAL_PLACES),
        };
        let mut is_open = [kind != NumberKind::Digits, true];
        for rule in self.rules_of(node) {
            let ranges = rule
                .range
                .iter()
                .map(|range| [range.value.low(), range.value.high()]);
            let values = rule.checks.iter().filter_map(|check| match check {
                Check::Equals(value) => Some([Some(&value.value); 2]),
                _ => None,
            });
            for (side, end) in ranges
                .chain(values)
                .flat_map(|ends| ends.into_iter().enumerate())
            {
                let Some(end) = end else { continue };
                is_open[side] = false;
                if !end
                    .variables()
                    .iter()
                    .any(|&&variable| self.format.changes_within(variable, list))
                {
                    let comparison = [Comparison::AtLeast, Comparison::AtMost][side];
                    window.keep(comparison, &end.number(&self.constraints).ok()?);
                }
            }
        }
        let is_given = self.analysis.graph_end(node).is_some()
            || self
                .checks_of(node)
                .any(|check| matches!(check, Check::Among(_)));
        if is_open.contains(&true) && !is_given {
            self.close_open_ends(node, &mut window);
        }
        // What is still far out is bounded item by item.
        let far = Number::scaled(FAR, window.scale);
        window.keep(Comparison::AtLeast, &-&far);
        window.keep(Comparison::AtMost, &far);
        Some(window)
    }

    /// The window in machine words, if it fits them.
    pub(super) fn span(&self, node: NodeId, window: &Window) -> Option<Span> {
        let interesting = self
            .interesting(node)
            .filter_map(|value| value.units(window.scale));
        let interesting: Vec<i64> = interesting.collect();
        Some(Span {
            low: window.low.units(window.scale)?,
            high: window.high.units(window.scale)?,
            one: *POWERS_OF_TEN.get(window.scale as usize)?,
            interesting: (!interesting.is_empty()).then(|| interesting.into()),
        })
    }

    /// The decimal places to draw with, which are the `usual` ones unless a key says otherwise.
    fn scale(&self, node: NodeId, kind: NumberKind, usual: u32) -> u32 {
        let decimals = self.decimals(node);
        match (kind, decimals.most) {
            (NumberKind::Scientific, _) => usual.max(self.places_named(node)),
            (NumberKind::Decimal, Some(most)) => {
                most.min(ENOUGH_PLACES.into()).max(decimals.least) as u32
            }
            (NumberKind::Decimal, None) => usual.max(decimals.least as u32),
            _ => 0,
        }
    }

    /// The most decimal places that its bounds and its `interesting` values have.
    fn places_named(&self, node: NodeId) -> u32 {
        let ends = self
            .ranges(node)
            .flat_map(|range| [range.low, range.high])
            .flatten();
        let places = ends
            .chain(self.interesting(node))
            .filter_map(|number| number.places());
        places.fold(USUAL_PLACES, u32::max)
    }

    fn close_open_ends(&self, node: NodeId, window: &mut Window) {
        let is_far =
            |end: &Number| (FAR / 2..=FAR).contains(&end.abs().floor(0).to_i64().unwrap_or(0));
        let mut reach = SMALL;
        // A list of different values needs room for them all.
        if let Some(list) = self.format.lists_around(node).next()
            && (self.unique_memory(node).is_some() || self.order(node).is_some())
        {
            reach += 2 * self.lists[list].length as i64;
        }
        let reach = Number::int(reach);

        if is_far(&window.low) && self.ranges(node).all(|range| range.low.is_none()) {
            window.low = &window.high.clone().min(Number::ZERO) - &reach;
        }
        if !is_far(&window.high) || self.ranges(node).any(|range| range.high.is_some()) {
            return;
        }
        if self.analysis.role(node) == Role::Size {
            window.keep_where(|value| {
                *value <= Number::int(2)
                    || self.weight_if(node, value, Unread::Greatest) <= OPEN_VALUES
            });
        } else {
            window.high = &window.low.clone().max(Number::ZERO) + &reach;
        }
    }

    /// The acceptable value that is nearest to `old`, which was written with `old_places`.
    pub(super) fn repaired(
        &self,
        node: NodeId,
        kind: NumberKind,
        old: &Number,
        old_places: u32,
    ) -> Built<Number> {
        let scale = match (kind, self.decimals(node).most) {
            (NumberKind::Scientific, _) => old_places.max(self.places_named(node)),
            (NumberKind::Decimal, Some(most)) => {
                most.min(old_places.max(ENOUGH_PLACES).into()) as u32
            }
            (NumberKind::Decimal, None) => old_places.max(USUAL_PLACES),
            _ => 0,
        };
        let mut window = self.window(node, kind, scale)?;
        // An open end is no limit on a value that is already there.
        let far = Number::int(FAR);
        let is_open = window.high == far || window.low == -&far;
        if is_open && old.abs() > far && self.ranges(node).all(|range| range.contains(old)) {
            window.low = old.clone();
            window.high = old.clone();
        }
        self.near(node, &window, old)
    }

    /// The acceptable member of `window` that is nearest to `wanted`, if one is near.
    pub(super) fn near(&self, node: NodeId, window: &Window, wanted: &Number) -> Built<Number> {
        let start = window.clamp(wanted);
        let offsets = (0..=NEIGHBOURS)
            .flat_map(|offset| [offset, -offset])
            .skip(1);
        offsets
            .map(|offset| &start + &(&window.step() * &Number::int(offset)))
            .find(|value| window.contains(value) && self.is_acceptable(node, value))
            .ok_or_else(|| self.no_value(node))
    }

    /// Whether `value` meets what narrowing a window cannot express.
    pub(super) fn is_acceptable(&self, node: NodeId, value: &Number) -> bool {
        let is_repeat = |memory| {
            self.constraints
                .has_seen(memory, &Value::Number(value.clone()))
        };
        self.meets_goals(node, value)
            && self.meets_clauses(node, value)
            && !self.unique_memory(node).is_some_and(is_repeat)
            && self.gives_whole_counts(node, value)
    }

    /// Names the keys that leave the number at `node` no value.
    pub(super) fn no_value(&self, node: NodeId) -> Obstacle {
        let format = self.format;
        let mut keys = Vec::new();
        for rule in self.rules_of(node) {
            keys.extend(rule.range.iter().map(|range| format!("`{range}`")));
            for check in &rule.checks {
                match check {
                    Check::Unique { .. } => keys.push("`unique`".to_owned()),
                    Check::Order { order, .. } => {
                        keys.push(format!("`order = \"{}\"`", order.name))
                    }
                    _ => {}
                }
            }
        }
        let place = &self.analysis.places[node];
        let total_goals = place.total_goals.iter().map(|(_, goal)| goal);
        let owners = place.goals.iter().chain(total_goals).map(|goal| goal.owner);
        for owner in owners.chain(place.clauses.iter().map(|clause| clause.owner)) {
            for check in &format.uses[owner].checks {
                if let Check::Assert { formula, .. } = check {
                    keys.push(format!("`{formula}`"));
                }
            }
        }
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(key.clone()));
        let name = format
            .number_rules(node)
            .next()
            .map_or("number", |id| format.field_name(id));
        format!(
            "no value of {} is left by {}",
            quote(name),
            listed(keys, "and")
        )
    }

    /// Every value that the keys allow here, with `±FAR` for an open end.
    fn window(&self, node: NodeId, kind: NumberKind, scale: u32) -> Built<Window> {
        let mut window = self.range_window(node, scale);
        if kind == NumberKind::Digits {
            window.keep(Comparison::AtLeast, &Number::ZERO);
            let length = self.length(node);
            let is_open = self.ranges(node).all(|range| range.high.is_none());
            let digits = match length.most {
                None if is_open && length.least > 1 => Some(length.least + SPARE_DIGITS),
                most => most,
            };
            if let Some(past) = digits.and_then(|digits| Number::int(10).power(digits as i64)) {
                if is_open {
                    window.high = past.clone();
                }
                window.keep(Comparison::Less, &past);
            }
        }
        self.narrow_by_graph(node, &mut window);
        match self.order(node) {
            Some(order) => self.narrow_by_order(node, order, &mut window),
            None => {
                for goal in self.decided_goals(node) {
                    self.narrow_by_goal(goal, node, &mut window);
                }
            }
        }
        self.narrow_by_clauses(node, &mut window);
        self.narrow_by_lists(node, &mut window);
        self.narrow_by_totals(node, &mut window);
        if window.is_empty() {
            return Err(self.no_value(node));
        }
        Ok(window)
    }

    fn range_window(&self, node: NodeId, scale: u32) -> Window {
        let ranges: Vec<Interval> = self.ranges(node).collect();
        let low = ranges.iter().filter_map(|range| range.least(scale)).max();
        let high = ranges
            .iter()
            .filter_map(|range| range.greatest(scale))
            .min();
        // An open end must lie beyond the other one, however far out that is.
        let open_end = |other: &Option<Number>, sign: i64| match other {
            Some(other) if other.abs() >= Number::int(FAR) => other + &Number::int(sign * SMALL),
            _ => Number::int(sign * FAR),
        };
        Window {
            low: low.clone().unwrap_or_else(|| open_end(&high, -1)),
            high: high.unwrap_or_else(|| open_end(&low, 1)),
            scale,
        }
    }

    /// Leaves room for the later values. A goal on the last of them bounds the others on one side.
    fn narrow_by_order(&self, node: NodeId, order: Ordered, window: &mut Window) {
        let before_goals = window.clone();
        let goals = &self.analysis.places[node].goals;
        for goal in goals {
            self.narrow_by_goal(goal, node, window);
        }
        let is_early = goals.iter().any(|goal| !self.decides(goal, node));
        let is_strict = matches!(order.step, Comparison::Less | Comparison::Greater);
        let room = if is_strict {
            &window.step() * &order.later.into()
        } else {
            Number::ZERO
        };
        if order.is_ascending() {
            window.high = &window.high - &room;
            if is_early {
                window.low = before_goals.low;
            }
        } else {
            window.low = &window.low + &room;
            if is_early {
                window.high = before_goals.high;
            }
        }
        if let Some(Value::Number(previous)) = self.constraints.kept(order.memory) {
            window.keep(order.step, previous);
        }
    }

    fn narrow_by_graph(&self, node: NodeId, window: &mut Window) {
        let Some((list, graph, end)) = self.analysis.graph_end(node) else {
            return;
        };
        let count = self.constraints.node_count(list);
        if count == 0 || !matches!(graph.nodes, Nodes::Range(_)) {
            return;
        }
        let ends =
            [0, count - 1].map(|position| self.constraints.node_value(list, graph, position));
        let [Value::Number(first), Value::Number(last)] = ends else {
            return;
        };
        window.keep(Comparison::AtLeast, &first);
        window.keep(Comparison::AtMost, &last);

        // In an array of parents, an earlier node can never close a cycle.
        let other = &graph.ends[1 - end].value;
        if self.is_random
            && self.is_cautious
            && other.variable().is_none()
            && let Ok(child) = other.number(&self.constraints)
            && child > first
        {
            window.keep(Comparison::Less, &child);
        }
    }
}
