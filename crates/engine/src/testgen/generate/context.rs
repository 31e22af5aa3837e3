//! What has been written of an input so far, and what that implies for the rest.

use index_vec::IndexVec;
use support::number::Number;

use super::analysis::Analysis;
use super::choices::Choices;
use crate::input::constraints::Constraints;
use crate::spec::expr::{Comparison, Failure, Interval, Loops, Value, Values};
use crate::spec::format::{
    Check, Format, Limits, ListId, MemoryId, NodeId, SeriesId, TotalId, Use, UseId, Variable,
};

/// What an inner list with no bound is expected to hold, when a budget is shared out.
pub(super) const OPEN_LIST_GUESS: u64 = 300;

pub(super) struct Context<'c> {
    pub analysis: &'c Analysis<'c>,
    pub format: &'c Format,
    pub constraints: Constraints<'c>,
    pub lists: IndexVec<ListId, ListState>,
    pub aims: IndexVec<TotalId, Option<Aim>>,
    /// Whether the values that feed a total get about even shares of it.
    pub shares_evenly: bool,
    /// Whether values keep to what is sure to leave room for the later ones.
    pub is_cautious: bool,
    /// Whether new values are being picked, rather than old ones repaired.
    pub is_random: bool,
}

/// What was decided of a list when it began.
#[derive(Default)]
pub(super) struct ListState {
    /// How many items it is to have.
    pub length: u64,
    /// For a graph: the numbers of the nodes of each edge.
    pub edges: Vec<[u64; 2]>,
    pub outline: Outline,
}

/// The vertices of a polygon, each coordinate in units of its last decimal place.
#[derive(Default)]
pub(super) struct Outline {
    pub vertices: Vec<[i64; 2]>,
    pub scales: [u32; 2],
}

/// What one match of a rule is to add to a total.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Aim {
    /// A count that is `before` now is to grow, or is not to.
    Counts {
        grows: bool,
        before: Number,
    },
    AtMost(Number),
}

/// The fewest and the most that there may be of something.
#[derive(Clone, Copy)]
pub(super) struct Quantity {
    pub least: u64,
    pub most: Option<u64>,
}

impl Quantity {
    pub(super) fn allows(self, count: u64) -> bool {
        self.least <= count && self.most.is_none_or(|most| count <= most)
    }
}

/// What all of these `intervals` allow.
fn quantity(intervals: impl Iterator<Item = Interval>) -> Quantity {
    let count = |end: Option<Number>| Some(end?.to_i64()?.max(0).unsigned_abs());
    let mut quantity = Quantity {
        least: 0,
        most: None,
    };
    for interval in intervals {
        quantity.least = quantity.least.max(count(interval.least(0)).unwrap_or(0));
        quantity.most = quantity
            .most
            .into_iter()
            .chain(count(interval.greatest(0)))
            .min();
    }
    quantity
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
}

impl<'c> Context<'c> {
    pub(super) fn new(analysis: &'c Analysis<'c>, choices: &Choices) -> Self {
        let format = analysis.format;
        Self {
            analysis,
            format,
            constraints: Constraints::for_building(format),
            lists: format.lists.iter().map(|_| ListState::default()).collect(),
            aims: format.totals.iter().map(|_| None).collect(),
            shares_evenly: choices.shares_evenly,
            is_cautious: choices.is_cautious,
            is_random: choices.is_random(),
        }
    }

    /// The rules that the number or text at `node` is, innermost first.
    pub(super) fn rules_of(&self, node: NodeId) -> impl Iterator<Item = &'c Use> + use<'c> {
        let format = self.format;
        format.number_rules(node).map(|id| &format.uses[id])
    }

    pub(super) fn checks_of(&self, node: NodeId) -> impl Iterator<Item = &'c Check> + use<'c> {
        self.rules_of(node).flat_map(|rule| &rule.checks)
    }

    pub(super) fn ranges(&self, node: NodeId) -> impl Iterator<Item = Interval> {
        self.intervals(node, |rule| &rule.range)
    }

    pub(super) fn decimals(&self, node: NodeId) -> Quantity {
        quantity(self.intervals(node, |rule| &rule.decimals))
    }

    pub(super) fn length(&self, node: NodeId) -> Quantity {
        quantity(self.intervals(node, |rule| &rule.length))
    }

    pub(super) fn length_of(&self, rule: UseId) -> Quantity {
        let limits = self.format.uses[rule].length.iter();
        quantity(limits.filter_map(|limits| limits.value.interval(&self.constraints).ok()))
    }

    fn intervals(
        &self,
        node: NodeId,
        key: fn(&Use) -> &Option<Limits>,
    ) -> impl Iterator<Item = Interval> {
        let limits = self
            .rules_of(node)
            .filter_map(move |rule| key(rule).as_ref());
        limits.filter_map(|limits| limits.value.interval(&self.constraints).ok())
    }

    pub(super) fn interesting(&self, node: NodeId) -> impl Iterator<Item = Number> {
        let formulas = self.rules_of(node).flat_map(|rule| &rule.interesting);
        formulas.filter_map(|formula| formula.value.number(&self.constraints).ok())
    }

    pub(super) fn order(&self, node: NodeId) -> Option<Ordered> {
        self.checks_of(node).find_map(|check| {
            let &Check::Order { order, memory } = check else {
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
        self.checks_of(node).find_map(|check| match check {
            Check::Unique { fields, memory } if fields.is_empty() => Some(*memory),
            _ => None,
        })
    }

    /// Whether the number at `node` is written once, and has a greatest value.
    pub(super) fn is_lone(&self, node: NodeId) -> bool {
        let mut lists = self.format.lists_around(node);
        lists.all(|list| self.format.lists[list].max <= 1)
            && !self.analysis.places[node].is_in_nest
            && self.ranges(node).any(|range| range.high.is_some())
    }

    /// Whether the value at `here` will be the element of `series` that has these `indices`.
    pub(super) fn is_next(&self, here: NodeId, series: SeriesId, indices: &[i64]) -> bool {
        let next = self.constraints.series[series].next_indices();
        next.ends_with(indices)
            && self
                .rules_of(here)
                .any(|rule| rule.series.contains(&series))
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
    context: &'a Context<'a>,
    pub here: NodeId,
    until: NodeId,
    /// Of the number at `here`.
    value: Option<&'a Number>,
    /// Of the text at `here`.
    text: Option<&'a Value>,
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

    pub(super) fn with_text(self, text: &'a Value) -> Self {
        Self {
            text: Some(text),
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
    fn value(&self, variable: &Variable) -> Result<Value, Failure<Variable>> {
        let Context {
            analysis,
            format,
            constraints,
            ..
        } = self.context;
        if analysis.is_settled(variable, self.here, self.until) {
            return match self.own() {
                Some(own) if analysis.is_own(self.here, variable) => Ok(own),
                _ => constraints.value(variable),
            };
        }
        let (Unread::Greatest, &Variable::Latest(rule)) = (self.unread, variable) else {
            return Err(Failure::Faulty);
        };
        let mut ranges = format
            .uses_of(rule)
            .filter_map(|id| format.uses[id].range.as_ref());
        let greatest = ranges.find_map(|range| range.value.high()?.constant());
        Ok(greatest
            .cloned()
            .unwrap_or(Value::Number(OPEN_LIST_GUESS.into())))
    }

    fn element(&self, variable: &Variable, indices: &[i64]) -> Result<Value, Failure<Variable>> {
        let context = self.context;
        let element = match *variable {
            _ if !context.analysis.is_settled(variable, self.here, self.until) => None,
            Variable::Series(series) if context.is_next(self.here, series, indices) => self.own(),
            Variable::Series(series) => context.constraints.series[series].get(indices),
            _ => None,
        };
        element.ok_or(Failure::Faulty)
    }

    fn loops(&self) -> Option<&Loops> {
        self.context.constraints.loops()
    }
}
