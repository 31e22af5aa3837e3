//! What has been written of an input so far, and what the keys make of that.
//!
//! The [`Context`] answers for the values that are known. A [`Forecast`] looks further, to the
//! values as they will be at a later node if the one at hand is picked so.

use index_vec::IndexVec;
use support::number::Number;

use super::analysis::{Analysis, NodeFacts};
use super::asserts::{Clause, Goal, RightSide};
use super::choices::Choices;
use super::window::{Quantity, as_count};
use crate::input::constraints::{Constraints, Location};
use crate::spec::expr::{Comparison, EvalFailure, Interval, Loops, TotalKind, Value, Values};
use crate::spec::format::{
    Format, Graph, KeyBounds, KeyCheck, ListId, MemoryId, NodeId, PoolId, SeriesId, TotalId, UseId,
    Variable,
};

/// What an inner list with no bound is expected to hold, when a budget is shared out.
pub(super) const OPEN_LIST_GUESS: u64 = 300;
/// The failures after which an item's values are no longer the planned ones.
const PLANNED_TRIES: u64 = 6;

pub(super) struct Context<'c> {
    pub analysis: &'c Analysis<'c>,
    pub format: &'c Format,
    pub constraints: Constraints<'c>,
    pub lists: IndexVec<ListId, ListPlan>,
    pub aims: IndexVec<TotalId, Option<Aim>>,
    /// Whether the values that feed a total get about even shares of it.
    pub shares_evenly: bool,
    /// Whether values keep to what is sure to leave room for the later ones.
    pub is_cautious: bool,
    /// Whether new values are being picked, rather than old ones repaired.
    pub is_random: bool,
}

/// What the constraints are told of where `offset` is. No fault of theirs is shown with its line.
pub(super) fn location_at(offset: usize) -> Location {
    Location {
        offset: offset as u64,
        line: 1,
        column: 1,
    }
}

/// What was decided of a list when it began.
#[derive(Default)]
pub(super) struct ListPlan {
    /// How many items the list is to have.
    pub length: u64,
    /// The numbers of the nodes of each edge, if the items are a graph's.
    pub edges: Vec<[u64; 2]>,
    /// The vertices, if the items are a polygon's, in units of their last decimal place.
    pub vertices: Vec<[i64; 2]>,
    /// How many decimal places each of the two coordinates has.
    pub scales: [u32; 2],
}

impl ListPlan {
    /// The number of the node at one `end` of an edge, unless the plan has failed too often.
    #[inline]
    pub(super) fn end(&self, item: usize, graph: &Graph, end: usize, failures: u64) -> Option<u64> {
        // An assert such as `a < b` may hold only the other way round.
        let is_swapped = failures % 2 == 1 && !graph.shape.directed;
        let edge = self.edges.get(item)?;
        (failures < PLANNED_TRIES).then(|| edge[if is_swapped { 1 - end } else { end }])
    }

    /// One coordinate of a vertex, unless the plan has failed too often.
    #[inline]
    pub(super) fn coordinate(&self, item: usize, axis: usize, failures: u64) -> Option<i64> {
        let vertex = self.vertices.get(item)?;
        (failures < PLANNED_TRIES).then(|| vertex[axis])
    }
}

/// What one match of a rule is to add to a total.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Aim {
    /// A count that is `before` now is to grow, or is not to.
    Counts { grows: bool, before: Number },
    /// The term of a sum or a maximum is to be no more than this.
    AtMost(Number),
}

/// How much a total may still grow, by the goals on it.
pub(super) struct Headroom {
    pub growth: Interval,
    /// About how many places that feed the total come after this one.
    pub later: u64,
}

impl Headroom {
    /// How much a count must still grow.
    pub(super) fn needed(&self) -> u64 {
        self.growth.least(0).as_ref().map_or(0, as_count)
    }

    /// How much a count may still grow, if a goal limits that.
    pub(super) fn allowed(&self) -> Option<u64> {
        self.growth.greatest(0).as_ref().map(as_count)
    }
}

/// An `order` key, as it bears on one value.
#[derive(Clone, Copy)]
pub(super) struct Ordered {
    /// How the value compares with the one before it.
    pub step: Comparison,
    pub memory: MemoryId,
    /// About how many values come after it.
    pub later: u64,
}

impl Ordered {
    pub(super) fn is_ascending(self) -> bool {
        matches!(self.step, Comparison::Greater | Comparison::AtLeast)
    }

    /// Whether two values in a row must differ.
    pub(super) fn is_strict(self) -> bool {
        matches!(self.step, Comparison::Less | Comparison::Greater)
    }
}

impl<'c> Context<'c> {
    pub(super) fn new(analysis: &'c Analysis<'c>, choices: &Choices) -> Self {
        let format = analysis.format;
        Self {
            analysis,
            format,
            constraints: Constraints::for_building(format),
            lists: format.lists.iter().map(|_| ListPlan::default()).collect(),
            aims: format.totals.iter().map(|_| None).collect(),
            shares_evenly: choices.shares_evenly,
            is_cautious: choices.is_cautious,
            is_random: choices.is_random,
        }
    }

    pub(super) fn facts(&self, node: NodeId) -> &'c NodeFacts<'c> {
        &self.analysis.facts[node]
    }

    pub(super) fn ranges(&self, node: NodeId) -> impl Iterator<Item = Interval> {
        let rules = self.format.rules_of(node);
        rules.filter_map(|rule| self.interval(&rule.range))
    }

    pub(super) fn decimals(&self, node: NodeId) -> Quantity {
        let rules = self.format.rules_of(node);
        Quantity::within(rules.filter_map(|rule| self.interval(&rule.decimals)))
    }

    pub(super) fn length(&self, node: NodeId) -> Quantity {
        let rules = self.format.rules_of(node);
        Quantity::within(rules.filter_map(|rule| self.interval(&rule.length)))
    }

    /// What the `length` of the rule at `node` itself allows, which is anything if no rule is there.
    pub(super) fn own_length(&self, node: NodeId) -> Quantity {
        let rule = self.format.as_use(node).map(|id| &self.format.uses[id]);
        Quantity::within(rule.and_then(|rule| self.interval(&rule.length)))
    }

    fn interval(&self, limits: &Option<KeyBounds>) -> Option<Interval> {
        limits.as_ref()?.value.interval(&self.constraints).ok()
    }

    pub(super) fn interesting(&self, node: NodeId) -> impl Iterator<Item = Number> {
        let formulas = self
            .format
            .rules_of(node)
            .flat_map(|rule| &rule.interesting);
        formulas.filter_map(|formula| formula.value.number(&self.constraints).ok())
    }

    pub(super) fn order(&self, node: NodeId) -> Option<Ordered> {
        self.format.checks_of(node).find_map(|check| {
            let &KeyCheck::Order { order, memory } = check else {
                return None;
            };
            let list = &self.format.lists[self.format.memories[memory]];
            let later = self.later_places(node, list.node);
            Some(Ordered {
                step: order.step,
                memory,
                later,
            })
        })
    }

    /// The memory of a `unique` on the value at `node` alone.
    pub(super) fn unique_memory(&self, node: NodeId) -> Option<MemoryId> {
        self.format.checks_of(node).find_map(|check| match check {
            KeyCheck::Unique { fields, memory } if fields.is_empty() => Some(*memory),
            _ => None,
        })
    }

    /// The pool that the value at `node` must be among, if there is one.
    pub(super) fn among(&self, node: NodeId) -> Option<PoolId> {
        self.format.checks_of(node).find_map(|check| match *check {
            KeyCheck::Among(pool) => Some(pool),
            _ => None,
        })
    }

    /// Whether the `unique` with this `memory` has not seen `value` yet.
    pub(super) fn is_new(&self, memory: Option<MemoryId>, value: impl FnOnce() -> Value) -> bool {
        memory.is_none_or(|memory| !self.constraints.has_seen(memory, &value()))
    }

    /// Whether the number at `node` is written once, and has a greatest value.
    pub(super) fn is_lone(&self, node: NodeId) -> bool {
        let mut lists = self.format.lists_around(node);
        lists.all(|list| self.format.lists[list].max <= 1)
            && !self.facts(node).is_in_nest
            && self.ranges(node).any(|range| range.high.is_some())
    }

    /// Whether the value at `here` will be the element of `series` that has these `indices`.
    pub(super) fn is_next(&self, here: NodeId, series: SeriesId, indices: &[i64]) -> bool {
        let next = self.constraints.series[series].next_indices();
        next.ends_with(indices) && self.analysis.is_in_series(here, series)
    }

    /// How many items the innermost list around `node` has yet to begin.
    #[inline]
    pub(super) fn later_items(&self, node: NodeId) -> u64 {
        self.format
            .lists_around(node)
            .next()
            .map_or(0, |list| self.items_left(list))
    }

    fn items_left(&self, list: ListId) -> u64 {
        self.lists[list]
            .length
            .saturating_sub(self.constraints.items(list))
    }

    /// About how many more times `node` will be written before `scope` ends.
    ///
    /// With caution, an inner list is expected to be as long each time as it is now. Without, it is
    /// expected to be as short as the spec allows.
    pub(super) fn later_places(&self, node: NodeId, scope: NodeId) -> u64 {
        let mut later = 0u64;
        let mut per_item = 1u64;
        for list in self.format.lists_around(node) {
            if self.format.lists[list].node < scope {
                break;
            }
            later = later.saturating_add(self.items_left(list).saturating_mul(per_item));
            let length = if self.is_cautious {
                self.lists[list].length
            } else {
                self.format.lists[list].min.max(1)
            };
            per_item = per_item.saturating_mul(length);
        }
        later
    }

    pub(super) fn total(&self, total: TotalId) -> Option<Number> {
        let value = self.constraints.value(&Variable::Total(total)).ok()?;
        value.number().cloned()
    }

    /// The total that is a `distinct` of the value at `node` alone.
    pub(super) fn distinct_total(&self, node: NodeId) -> Option<TotalId> {
        let mut terms = self.format.rules_of(node).flat_map(|rule| &rule.terms);
        let found = terms.find(|(total, term)| {
            self.analysis.names(&term.value, node)
                && self.format.totals[*total].total == TotalKind::Distinct
        });
        found.map(|&(total, _)| total)
    }

    /// How much `total` may still grow by one `goal` on it, in steps of `scale` decimal places.
    pub(super) fn headroom(
        &self,
        total: TotalId,
        goal: &Goal<'_>,
        here: NodeId,
        scale: u32,
    ) -> Option<Headroom> {
        let room = &self.bound(goal, here)? - &self.total(total)?;
        let step = Number::scaled(1, scale);
        let (low, high) = match goal.comparison {
            Comparison::Unequal => return None,
            Comparison::Equal => (Some(room.clone()), Some(room)),
            Comparison::Less => (None, Some(&room.ceil(scale) - &step)),
            Comparison::AtMost => (None, Some(room)),
            Comparison::Greater => (Some(&room.floor(scale) + &step), None),
            Comparison::AtLeast => (Some(room), None),
        };
        Some(Headroom {
            growth: Interval {
                low,
                high,
                excludes_high: false,
            },
            later: self.later_places(here, goal.scope.start),
        })
    }

    /// How much `total` may still grow by all of these `goals`.
    pub(super) fn headroom_by_all<'g>(
        &self,
        total: TotalId,
        goals: impl IntoIterator<Item = &'g Goal<'g>>,
        here: NodeId,
    ) -> Option<Headroom> {
        let rooms = goals
            .into_iter()
            .filter_map(|goal| self.headroom(total, goal, here, 0));
        rooms.reduce(|mut all, Headroom { growth, .. }| {
            all.growth.low = all.growth.low.max(growth.low);
            all.growth.high = all.growth.high.into_iter().chain(growth.high).min();
            all
        })
    }

    /// The goal's right side, if the goal applies and that is a number known by now.
    pub(super) fn bound(&self, goal: &Goal<'_>, here: NodeId) -> Option<Number> {
        let forecast = self.forecast_for(goal, here, None)?;
        self.right_side(goal, &forecast)?.number().cloned()
    }

    pub(super) fn right_side(&self, goal: &Goal<'_>, forecast: &Forecast<'_>) -> Option<Value> {
        match goal.right {
            RightSide::Expr(right) => right.value(forecast).ok(),
            RightSide::First(memory) => self.constraints.reference(memory).cloned(),
            RightSide::Share(total) => match &self.aims[total] {
                Some(Aim::AtMost(share)) => Some(Value::Number(share.clone())),
                _ => None,
            },
        }
    }

    /// The values at the end of the goal's rule, unless the goal may be excused.
    pub(super) fn forecast_for<'a>(
        &'a self,
        goal: &Goal<'_>,
        here: NodeId,
        value: Option<&'a Number>,
    ) -> Option<Forecast<'a>> {
        let forecast = self.forecast(here, value).until(goal.scope.end);
        let is_aimed = goal.only_if.is_none_or(|(total, wanted)| {
            matches!(self.aims[total], Some(Aim::Counts { grows, .. }) if grows == wanted)
        });
        let mut excuses = goal.unless.iter();
        let applies =
            is_aimed && excuses.all(|(excuse, outcome)| excuse.holds(&forecast) == Ok(!outcome));
        applies.then_some(forecast)
    }

    /// The values at the end of the clause's rule.
    pub(super) fn forecast_of(&self, clause: &Clause<'_>, here: NodeId) -> Forecast<'_> {
        let end = self.format.nodes[self.format.uses[clause.owner].node].end;
        self.forecast(here, None).until(end)
    }

    /// The values as they are at `here`, and with `value` for the number there if it is given.
    pub(super) fn forecast<'a>(&'a self, here: NodeId, value: Option<&'a Number>) -> Forecast<'a> {
        Forecast {
            context: self,
            here,
            until: here,
            value,
            text: None,
            unread: Unread::Unknown,
        }
    }
}

/// The values as they will be just before the node `until`, as far as `here` can tell.
#[derive(Clone, Copy)]
pub(super) struct Forecast<'a> {
    pub context: &'a Context<'a>,
    pub here: NodeId,
    until: NodeId,
    /// The value of the number at `here`.
    value: Option<&'a Number>,
    /// The value of the text at `here`.
    pub text: Option<&'a Value>,
    pub unread: Unread,
}

/// What a forecast takes a number for that is not written yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unread {
    Unknown,
    Greatest,
}

impl<'a> Forecast<'a> {
    pub(super) fn with_number(self, value: &'a Number) -> Self {
        Self {
            value: Some(value),
            ..self
        }
    }

    /// What the number or text at `here` is taken to be.
    fn own(&self) -> Option<Value> {
        self.text
            .cloned()
            .or_else(|| self.value.cloned().map(Value::Number))
    }

    pub(super) fn until(self, until: NodeId) -> Self {
        Self { until, ..self }
    }

    pub(super) fn taking_unread_as(self, unread: Unread) -> Self {
        Self { unread, ..self }
    }
}

impl Values<Variable> for Forecast<'_> {
    fn value(&self, variable: &Variable) -> Result<Value, EvalFailure<Variable>> {
        let (analysis, format) = (self.context.analysis, self.context.format);
        if analysis.is_settled(variable, self.here, self.until) {
            return match self.own() {
                Some(own) if analysis.is_own(self.here, variable) => Ok(own),
                _ => self.context.constraints.value(variable),
            };
        }
        let (Unread::Greatest, &Variable::Latest(rule)) = (self.unread, variable) else {
            return Err(EvalFailure::Faulty);
        };
        let greatest = |id: UseId| format.uses[id].range.as_ref()?.value.high()?.constant();
        let known = format.uses_of(rule).find_map(greatest).cloned();
        Ok(known.unwrap_or(Value::Number(OPEN_LIST_GUESS.into())))
    }

    fn element(
        &self,
        variable: &Variable,
        indices: &[i64],
    ) -> Result<Value, EvalFailure<Variable>> {
        let context = self.context;
        let element = match *variable {
            _ if !context.analysis.is_settled(variable, self.here, self.until) => None,
            Variable::Series(series) if context.is_next(self.here, series, indices) => self.own(),
            Variable::Series(series) => context.constraints.series[series].get(indices),
            _ => None,
        };
        element.ok_or(EvalFailure::Faulty)
    }

    fn loops(&self) -> Option<&Loops> {
        self.context.constraints.loops()
    }
}
