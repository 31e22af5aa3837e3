//! Narrowing the choice of a value, so that what comes after it can still be written.

use super::analysis::{Analysis, Goal, Operand, node_range};
use super::builder::Builder;
use crate::input::constraints::Constraints;
use crate::spec::expr::{
    Comparison, Expr, Failure, Interval, Operator, Term, Total, Value, Values,
};
use crate::spec::format::{
    Check, Kind, Limits, ListId, NodeId, Nodes, NumberKind, TotalId, UNBOUNDED, Variable,
};
use crate::support::number::Number;

/// What an inner list with no bound is expected to hold, when a budget is shared out.
const OPEN_LIST_GUESS: u64 = 300;

/// The numbers from `low` to `high` that have at most `scale` decimal places.
#[derive(Clone, Debug)]
pub(super) struct Window {
    pub low: Number,
    pub high: Number,
    pub scale: u32,
}

impl Window {
    pub(super) fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub(super) fn step(&self) -> Number {
        Number::scaled(1, self.scale)
    }

    pub(super) fn clamp(&self, number: &Number) -> Number {
        number
            .floor(self.scale)
            .clamp(self.low.clone(), self.high.clone())
    }

    /// Keeps the members that compare so with `bound`.
    pub(super) fn keep(&mut self, comparison: Comparison, bound: &Number) {
        let (floor, ceiling) = (bound.floor(self.scale), bound.ceil(self.scale));
        let (low, high) = match comparison {
            Comparison::Equal => (Some(ceiling), Some(floor)),
            Comparison::Unequal => (None, None),
            Comparison::Less => (None, Some(&ceiling - &self.step())),
            Comparison::AtMost => (None, Some(floor)),
            Comparison::Greater => (Some(&floor + &self.step()), None),
            Comparison::AtLeast => (Some(ceiling), None),
        };
        self.low = low.into_iter().fold(self.low.clone(), Number::max);
        self.high = high.into_iter().fold(self.high.clone(), Number::min);
    }

    /// Keeps the members that pass a `test` whose answer changes at most once along the window.
    pub(super) fn keep_where(&mut self, test: impl Fn(&Number) -> bool) {
        let low_passes = test(&self.low);
        if self.is_empty() || low_passes == test(&self.high) {
            return;
        }
        let (mut below, mut above, half) =
            (self.low.clone(), self.high.clone(), Number::scaled(5, 1));
        while &above - &below > self.step() {
            let middle = (&(&below + &above) * &half).floor(self.scale);
            if test(&middle) == low_passes {
                below = middle
            } else {
                above = middle
            }
        }
        if low_passes {
            self.high = below
        } else {
            self.low = above
        }
    }
}

/// The ledger as it will be just before the node `until`, if the number at `here` is `value`.
#[derive(Clone, Copy)]
struct Guess<'a> {
    analysis: &'a Analysis<'a>,
    constraints: &'a Constraints<'a>,
    here: NodeId,
    until: NodeId,
    value: Option<&'a Number>,
    /// Whether a number that is not read yet counts as its greatest, rather than as unknown.
    is_generous: bool,
}

impl Values<Variable> for Guess<'_> {
    fn value(&self, variable: &Variable) -> Result<Value, Failure<Variable>> {
        let format = self.analysis.format;
        match (
            self.analysis.is_settled(variable, self.here, self.until),
            self.value,
            *variable,
        ) {
            (true, Some(value), _) if self.analysis.is_own(self.here, variable) => {
                Ok(Value::Number(value.clone()))
            }
            (true, ..) => self.constraints.value(variable),
            (false, _, Variable::Latest(rule)) if self.is_generous => {
                let high = format
                    .uses_of(rule)
                    .find_map(|id| format.uses[id].range.as_ref()?.value.high()?.constant());
                Ok(high
                    .cloned()
                    .unwrap_or(Value::Number(OPEN_LIST_GUESS.into())))
            }
            _ => Err(Failure::Faulty),
        }
    }
}

/// Whether an expression only grows or only falls with each variable, as far as its operators tell.
fn is_monotonic(expr: &Expr<Variable>) -> bool {
    !matches!(&expr.term, Term::Apply(operator, operands)
        if matches!(operator, Operator::Remainder | Operator::Gcd | Operator::Abs | Operator::If) || !operands.iter().all(is_monotonic))
}

fn as_count(number: Option<Number>, otherwise: u64) -> u64 {
    number.map_or(otherwise, |number| {
        if number.is_negative() {
            0
        } else {
            number.to_i64().map_or(UNBOUNDED, i64::unsigned_abs)
        }
    })
}

impl Builder<'_> {
    fn guess<'a>(&'a self, here: NodeId, value: Option<&'a Number>) -> Guess<'a> {
        Guess {
            analysis: self.analysis,
            constraints: &self.constraints,
            here,
            until: here,
            value,
            is_generous: false,
        }
    }

    /// Both sides of a goal, if it applies and they are known.
    fn sides(
        &self,
        goal: &Goal<'_>,
        here: NodeId,
        value: Option<&Number>,
    ) -> (Option<Value>, Option<Value>) {
        let guess = Guess {
            until: self.format.nodes[self.format.uses[goal.owner].node].end,
            ..self.guess(here, value)
        };
        if goal
            .unless
            .iter()
            .any(|excuse| excuse.holds(&guess) != Ok(false))
        {
            return (None, None);
        }
        let right = match goal.right {
            Operand::Expr(right) => right.value(&guess).ok(),
            Operand::First(memory) => self.constraints.kept(memory).cloned(),
        };
        (goal.left.value(&guess).ok(), right)
    }

    /// Whether the number at `here` is the last that `goal` will see, and not just one of a list.
    pub(super) fn has_last_word(&self, goal: &Goal<'_>, here: NodeId) -> bool {
        self.later_places(here, self.format.uses[goal.owner].node) == 0
    }

    /// About how many more times `node` will be written before `scope` ends.
    pub(super) fn later_places(&self, node: NodeId, scope: NodeId) -> u64 {
        let lists = self
            .format
            .lists_around(node)
            .take_while(|&list| self.format.lists[list].node >= scope);
        let sum = |(later, per_item): (u64, u64), list: ListId| {
            let target = self.lists[list].target;
            (
                later.saturating_add(
                    target
                        .saturating_sub(self.constraints.items(list))
                        .saturating_mul(per_item),
                ),
                per_item.saturating_mul(target),
            )
        };
        lists.fold((0, 1), sum).0
    }

    pub(super) fn meets(
        &self,
        goal: &Goal<'_>,
        comparison: Comparison,
        here: NodeId,
        value: &Number,
    ) -> bool {
        match self.sides(goal, here, Some(value)) {
            (Some(left), Some(right)) => comparison.holds(&left, &right),
            _ => true,
        }
    }

    pub(super) fn narrow_by_goal(&self, goal: &Goal<'_>, here: NodeId, window: &mut Window) {
        let is_own = |variable: &&Variable| self.analysis.is_own(here, variable);
        if !goal.left.variables().iter().any(is_own) || goal.comparison == Comparison::Unequal {
            return;
        }
        if goal.left.variable().is_some() && !goal.right_variables().iter().any(is_own) {
            if let (_, Some(Value::Number(bound))) = self.sides(goal, here, None) {
                window.keep(goal.comparison, &bound);
            }
        } else if is_monotonic(goal.left)
            && !matches!(goal.right, Operand::Expr(right) if !is_monotonic(right))
        {
            let halves = if goal.comparison == Comparison::Equal {
                &[Comparison::AtMost, Comparison::AtLeast][..]
            } else {
                &[goal.comparison]
            };
            halves
                .iter()
                .for_each(|&half| window.keep_where(|value| self.meets(goal, half, here, value)));
        }
    }

    /// How much more `total` may grow in all, by one goal on it; and how many places remain after `here`.
    pub(super) fn room_in_total(
        &self,
        total: TotalId,
        goal: &Goal<'_>,
        here: NodeId,
        scale: u32,
    ) -> Option<(Interval, u64)> {
        let (_, Some(Value::Number(bound))) = self.sides(goal, here, None) else {
            return None;
        };
        let so_far = self.constraints.value(&Variable::Total(total)).ok()?;
        let (room, step) = (&bound - so_far.number()?, Number::scaled(1, scale));
        let (low, high) = match goal.comparison {
            Comparison::Unequal => return None,
            Comparison::Equal => (Some(room.clone()), Some(room)),
            Comparison::Less => (None, Some(&room.ceil(scale) - &step)),
            Comparison::AtMost => (None, Some(room)),
            Comparison::Greater => (Some(&room.floor(scale) + &step), None),
            Comparison::AtLeast => (Some(room), None),
        };
        Some((
            Interval {
                low,
                high,
                excludes_high: false,
            },
            self.later_places(here, self.format.uses[goal.owner].node),
        ))
    }

    /// Narrows what this place adds to each total, given that later places have the same choice.
    pub(super) fn narrow_by_totals(&mut self, here: NodeId, window: &mut Window) {
        let (whole, goals) = (window.clone(), &self.analysis.places[here].total_goals);
        let must_be_alike = goals
            .iter()
            .any(|(_, goal)| matches!(goal.right, Operand::First(_)));
        for (total, goal) in goals {
            let kind = self.format.totals[*total].total;
            if let (Total::Least | Total::Greatest, (_, Some(Value::Number(bound)))) =
                (kind, self.sides(goal, here, None))
            {
                // A bound on the greatest, from above, is a bound on every one.
                let for_all = match (kind, goal.comparison) {
                    (Total::Greatest, comparison @ (Comparison::Less | Comparison::AtMost))
                    | (Total::Least, comparison @ (Comparison::Greater | Comparison::AtLeast)) => {
                        comparison
                    }
                    (Total::Greatest, Comparison::Equal) => Comparison::AtMost,
                    (_, Comparison::Equal) => Comparison::AtLeast,
                    _ => Comparison::Unequal,
                };
                window.keep(for_all, &bound);
                continue;
            }
            let Some((room, later)) = self.room_in_total(*total, goal, here, window.scale) else {
                continue;
            };
            let (others, places) = (Number::from(later), Number::from(later.saturating_add(1)));
            room.high.iter().for_each(|high| {
                window.keep(Comparison::AtMost, &(high - &(&others * &whole.low)))
            });
            room.low.iter().for_each(|low| {
                window.keep(Comparison::AtLeast, &(low - &(&others * &whole.high)))
            });
            // Otherwise the first few would always use it all up.
            if let Some(share) = room
                .high
                .filter(|_| (self.shares_evenly || must_be_alike) && !window.is_empty())
                .and_then(|high| high.divide(&places))
            {
                let most = if must_be_alike {
                    share
                } else {
                    &(&share + &share) - &whole.low
                };
                window.keep(Comparison::AtMost, &most.max(window.low.clone()));
            }
        }
    }

    /// Narrows a size, so that each list that it governs can be filled.
    pub(super) fn narrow_by_lists(&self, here: NodeId, window: &mut Window) {
        for &node in self.analysis.governed(here) {
            let (limits, list) = match self.format.nodes[node].kind {
                Kind::List(list) => (&self.format.lists[list].count, Some(list)),
                _ => (
                    &self.format.uses[self.format.as_use(node).unwrap_or_default()].length,
                    None,
                ),
            };
            let fits = |value: &Number, is_upper: bool| {
                let guess = Guess {
                    until: node,
                    ..self.guess(here, Some(value))
                };
                let Some(count) = limits
                    .as_ref()
                    .and_then(|limits| limits.value.interval(&guess).ok())
                else {
                    return true;
                };
                let (least, most) = list.map_or(
                    (
                        u64::from(!self.format.nodes[node].start.may_be_empty),
                        UNBOUNDED,
                    ),
                    |list| self.capacity(list, &guess),
                );
                if is_upper {
                    !count.is_above(&most.into())
                } else {
                    !count.is_below(&least.into())
                }
            };
            window.keep_where(|value| fits(value, false));
            window.keep_where(|value| fits(value, true));
        }
    }

    /// Whether every count that depends on the number at `here` would be whole.
    pub(super) fn gives_whole_counts(&self, here: NodeId, value: &Number) -> bool {
        self.analysis
            .governed(here)
            .iter()
            .filter_map(|&node| self.format.as_list(node))
            .all(|list| {
                let guess = Guess {
                    until: self.format.lists[list].node,
                    ..self.guess(here, Some(value))
                };
                let count = self.format.lists[list]
                    .count
                    .as_ref()
                    .and_then(|count| count.value.low()?.number(&guess).ok());
                count.is_none_or(|count| count.is_integer())
            })
    }

    /// The fewest and most items that the list about to be written can hold.
    pub(super) fn capacity_here(&self, list: ListId) -> (u64, u64) {
        self.capacity(list, &self.guess(self.format.lists[list].node, None))
    }

    fn capacity(&self, id: ListId, guess: &Guess<'_>) -> (u64, u64) {
        let (format, list) = (self.format, &self.format.lists[id]);
        let members = |limits: &Limits, until: NodeId| {
            let interval = limits.value.interval(&Guess { until, ..*guess }).ok()?;
            Some(as_count(
                Some(&(&interval.greatest(0)? - &interval.least(0)?) + &Number::ONE),
                0,
            ))
        };
        let (mut least, mut most) = (list.min, list.max);
        if let Some(graph) = &list.graph {
            let nodes = match &graph.nodes {
                Nodes::Pool(pool) => self
                    .analysis
                    .is_settled(
                        &Variable::Latest(format.pools[*pool]),
                        guess.here,
                        list.node,
                    )
                    .then(|| self.constraints.pool(*pool).len() as u64),
                Nodes::Range(_) => {
                    node_range(format, id).and_then(|range| members(range, list.node))
                }
            };
            let (fewest, greatest) = nodes.map_or((0, UNBOUNDED), |nodes| {
                super::graph::edge_counts(nodes, graph.shape)
            });
            (least, most) = (least.max(fewest), most.min(greatest));
        }
        for rule in format
            .uses_within(list.node)
            .map(|inner| &format.uses[inner])
            .filter(|rule| rule.number == Some(NumberKind::Int))
        {
            let is_distinct = rule.checks.iter().any(|check| match check {
                Check::Unique { fields, memory } => {
                    fields.is_empty() && list.memories.contains(memory)
                }
                Check::Order { order, memory } => {
                    matches!(order.step, Comparison::Less | Comparison::Greater)
                        && list.memories.contains(memory)
                }
                _ => false,
            });
            let is_in_every_item = format
                .ancestors(rule.node)
                .take_while(|&outer| outer != list.node)
                .all(|outer| !matches!(format.nodes[outer].kind, Kind::Choice(_) | Kind::List(_)));
            if let Some(values) = rule
                .range
                .as_ref()
                .filter(|_| is_distinct && is_in_every_item)
                .and_then(|range| members(range, rule.node))
            {
                most = most.min(values);
            }
        }
        (least, most)
    }

    /// About how many values and characters the things that `here` governs come to, in the whole input.
    pub(super) fn weight_if(&self, here: NodeId, value: &Number, is_generous: bool) -> u64 {
        let guess = Guess {
            is_generous,
            ..self.guess(here, Some(value))
        };
        let weights = self.analysis.governed(here).iter().map(|&node| {
            let nodes = self
                .format
                .as_list(node)
                .and_then(|list| node_range(self.format, list))
                .map_or(0, |range| self.expected(Some(range), node, 0, &guess));
            self.repeats(node, &guess)
                .saturating_mul(self.weight(node, &guess).max(nodes))
        });
        weights.max().unwrap_or(0)
    }

    /// The same for one item of the list about to be written, or one character of such a text.
    pub(super) fn weight_of_one(&self, node: NodeId, is_generous: bool) -> u64 {
        let guess = Guess {
            is_generous,
            ..self.guess(node, None)
        };
        let item = self.format.as_list(node).map_or(1, |list| {
            self.weight(self.format.uses[self.format.lists[list].item].node, &guess)
        });
        self.repeats(node, &guess).saturating_mul(item).max(1)
    }

    fn repeats(&self, node: NodeId, guess: &Guess<'_>) -> u64 {
        let count = |list: ListId| match self
            .format
            .subtree(self.format.lists[list].node)
            .contains(&guess.here)
        {
            true => self.lists[list].target,
            false => self.expected_items(list, guess),
        };
        self.format
            .lists_around(node)
            .map(count)
            .fold(1, u64::saturating_mul)
    }

    fn weight(&self, node: NodeId, guess: &Guess<'_>) -> u64 {
        let format = self.format;
        let inside = || format.parts(node).map(|part| self.weight(part, guess));
        match format.nodes[node].kind {
            Kind::Number(_) | Kind::Text(_) => 1,
            Kind::List(list) => self
                .expected_items(list, guess)
                .saturating_mul(inside().fold(0, u64::saturating_add).max(1)),
            Kind::Rule(id) if format.uses[id].length.is_some() => {
                self.expected(format.uses[id].length.as_ref(), node, 1, guess)
            }
            Kind::Choice(_) => inside().max().unwrap_or(0),
            _ => inside().fold(0, u64::saturating_add),
        }
    }

    fn expected_items(&self, id: ListId, guess: &Guess<'_>) -> u64 {
        let list = &self.format.lists[id];
        let unknown = if guess.is_generous {
            OPEN_LIST_GUESS
        } else {
            1
        };
        self.expected(list.count.as_ref(), list.node, unknown, guess)
            .clamp(list.min, list.max)
    }

    fn expected(
        &self,
        limits: Option<&Limits>,
        until: NodeId,
        unknown: u64,
        guess: &Guess<'_>,
    ) -> u64 {
        let interval = limits
            .and_then(|limits| limits.value.interval(&Guess { until, ..*guess }).ok())
            .unwrap_or_default();
        as_count(
            if guess.is_generous {
                interval.greatest(0)
            } else {
                interval.least(0)
            },
            unknown,
        )
    }
}
