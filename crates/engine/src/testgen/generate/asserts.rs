//! What a spec's `assert` and `same` keys come down to, in the two forms that can be steered by.
//!
//! A [`Goal`] is one comparison of the latest values, such as `a + 3 == b`. It is put to the last
//! number that it waits for, and may also bound a total, as `sum(x) <= 777` does.
//!
//! A [`Clause`] looks into a list or a text, as `all(i in 1..=n, j in 1..i, x[i] != x[j])` does. It
//! has no last number: each element takes part in some of its cases, and is held to those.
//!
//! An assert is taken apart in both ways, and `analysis` gives each node the goals and clauses that
//! concern it. A part that has neither form is left to the retries.

use crate::spec::expr::{Comparison, Counter, Expr, Fold, Operator, TotalKind};
use crate::spec::format::{
    Format, KeyCheck, MemoryId, NodeId, NodeRange, SeriesId, TotalId, UseId, Variable,
};

/// One comparison that must hold where a rule ends.
#[derive(Clone)]
pub(super) struct Goal<'f> {
    pub owner: UseId,
    /// The nodes of the owner.
    pub scope: NodeRange,
    /// The goal need not hold if one of these conditions comes out so.
    pub unless: Vec<Excuse<'f>>,
    /// The count that must be aimed to grow, or aimed not to, for the goal to apply.
    pub only_if: Option<(TotalId, bool)>,
    pub left: &'f Expr<Variable>,
    pub comparison: Comparison,
    pub right: RightSide<'f>,
}

impl<'f> Goal<'f> {
    /// The expressions that are compared: the left side, and the right if it is one.
    pub(super) fn sides(&self) -> impl Iterator<Item = &'f Expr<Variable>> {
        let right = match self.right {
            RightSide::Expr(right) => Some(right),
            RightSide::First(_) | RightSide::Share(_) => None,
        };
        [self.left].into_iter().chain(right)
    }

    pub(super) fn right_variables(&self) -> Vec<&'f Variable> {
        self.sides().skip(1).flat_map(Expr::variables).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) enum RightSide<'f> {
    Expr(&'f Expr<Variable>),
    /// The value that a `same` had for the first item.
    First(MemoryId),
    /// The most that this place is aimed to add to a total.
    Share(TotalId),
}

pub(super) fn goals(format: &Format) -> Vec<Goal<'_>> {
    let mut goals = Vec::new();
    for (owner, rule) in format.uses.iter_enumerated() {
        let goal = |left, comparison, right| Goal {
            owner,
            scope: format.subtree(rule.node),
            unless: Vec::new(),
            only_if: None,
            left,
            comparison,
            right,
        };
        let add_comparisons = |goals: &mut Vec<_>, condition, wanted, only_if| {
            let mut add = |left, comparison, right, unless| {
                goals.push(Goal {
                    unless,
                    only_if,
                    ..goal(left, comparison, RightSide::Expr(right))
                });
            };
            for_each_comparison(condition, wanted, &[], &mut add);
        };
        for check in &rule.checks {
            match check {
                KeyCheck::Assert { formula, .. } => {
                    add_comparisons(&mut goals, &formula.value, true, None)
                }
                KeyCheck::Same {
                    formula, memory, ..
                } => {
                    let first = RightSide::First(*memory);
                    goals.push(goal(&formula.value, Comparison::Equal, first));
                }
                _ => {}
            }
        }
        for &(total, ref term) in &rule.terms {
            match format.totals[total].total {
                TotalKind::Sum | TotalKind::Greatest => {
                    let share = RightSide::Share(total);
                    goals.push(goal(&term.value, Comparison::AtMost, share));
                }
                kind @ (TotalKind::Count | TotalKind::Exceptions) => {
                    for grows in [true, false] {
                        let wanted = grows == (kind == TotalKind::Count);
                        add_comparisons(&mut goals, &term.value, wanted, Some((total, grows)));
                    }
                }
                TotalKind::Least | TotalKind::Distinct => {}
            }
        }
    }
    goals
}

/// A condition, and how it must come out to make a goal needless.
type Excuse<'f> = (&'f Expr<Variable>, bool);

/// Calls `visit` with each comparison that it takes for `condition` to come out as `wanted`.
fn for_each_comparison<'f>(
    condition: &'f Expr<Variable>,
    wanted: bool,
    unless: &[Excuse<'f>],
    visit: &mut impl FnMut(&'f Expr<Variable>, Comparison, &'f Expr<Variable>, Vec<Excuse<'f>>),
) {
    match (condition.operator(), condition.operands()) {
        (Some(Operator::Not), [inner]) => for_each_comparison(inner, !wanted, unless, visit),
        (Some(operator @ (Operator::And | Operator::Or)), [first, second]) => {
            if (operator == Operator::And) == wanted {
                for_each_comparison(first, wanted, unless, visit);
                for_each_comparison(second, wanted, unless, visit);
            } else {
                let unless = [unless, &[(first, wanted)]].concat();
                for_each_comparison(second, wanted, &unless, visit);
            }
        }
        (Some(Operator::Compare(written)), [left, right]) => {
            let comparison = if wanted { written } else { written.negated() };
            // Both ways round, so that whoever looks for a variable need only look on the left.
            if left.constant().is_none() {
                visit(left, comparison, right, unless.to_vec());
            }
            if right.constant().is_none() {
                visit(right, comparison.mirrored(), left, unless.to_vec());
            }
        }
        _ => {}
    }
}

/// Conditions of which one must hold, for all values of some counters.
#[derive(Clone)]
pub(super) struct Clause<'f> {
    pub owner: UseId,
    pub counters: Vec<Counter<'f, Variable>>,
    pub conditions: Vec<&'f Expr<Variable>>,
}

impl<'f> Clause<'f> {
    /// Every expression inside the clause's conditions.
    pub(super) fn parts(&self) -> impl Iterator<Item = &'f Expr<Variable>> {
        self.conditions
            .iter()
            .flat_map(|condition| condition.parts())
    }
}

pub(super) fn clauses(format: &Format) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    for (owner, assert) in asserts(format) {
        let empty = Clause {
            owner,
            counters: Vec::new(),
            conditions: Vec::new(),
        };
        add_clauses(format, assert, empty, &mut clauses);
    }
    clauses
}

/// Adds what it takes for `expr` to hold where no condition of `clause` does.
fn add_clauses<'f>(
    format: &'f Format,
    expr: &'f Expr<Variable>,
    mut clause: Clause<'f>,
    clauses: &mut Vec<Clause<'f>>,
) {
    let mut operands = expr.operands();
    match (expr.operator(), operands.first().and_then(Expr::variable)) {
        (Some(Operator::And), _) => {
            for part in operands {
                add_clauses(format, part, clause.clone(), clauses);
            }
        }
        (Some(Operator::Or), _) => {
            add_alternatives(&operands[0], &mut clause.conditions);
            add_clauses(format, &operands[1], clause, clauses);
        }
        (Some(Operator::Over(Fold::All)), _) => {
            while let Some((counter, rest)) = Counter::split_first(operands) {
                clause.counters.push(counter);
                operands = rest;
            }
            add_clauses(format, &operands[0], clause, clauses);
        }
        // An `all` with no counter is a count of exceptions, which each item adds to.
        (Some(Operator::Compare(Comparison::Equal)), Some(&Variable::Total(total)))
            if format.totals[total].total == TotalKind::Exceptions
                && clause.conditions.is_empty() =>
        {
            for (owner, rule) in format.uses.iter_enumerated() {
                for (_, term) in rule.terms.iter().filter(|(own, _)| *own == total) {
                    let of_item = Clause {
                        owner,
                        ..clause.clone()
                    };
                    add_clauses(format, &term.value, of_item, clauses);
                }
            }
        }
        _ => {
            clause.conditions.push(expr);
            clauses.push(clause);
        }
    }
}

fn add_alternatives<'f>(expr: &'f Expr<Variable>, conditions: &mut Vec<&'f Expr<Variable>>) {
    if expr.operator() != Some(Operator::Or) {
        return conditions.push(expr);
    }
    for part in expr.operands() {
        add_alternatives(part, conditions);
    }
}

fn asserts(format: &Format) -> impl Iterator<Item = (UseId, &Expr<Variable>)> {
    format.uses.iter_enumerated().flat_map(|(owner, rule)| {
        rule.checks.iter().filter_map(move |check| match check {
            KeyCheck::Assert { formula, .. } => Some((owner, &formula.value)),
            _ => None,
        })
    })
}

/// The series and the indices of `x[i]`.
pub(super) fn as_element(expr: &Expr<Variable>) -> Option<(SeriesId, &[Expr<Variable>])> {
    let (list, indices) = expr.operands().split_first()?;
    match (expr.operator()?, list.variable()?) {
        (Operator::Element, &Variable::Series(series)) => Some((series, indices)),
        _ => None,
    }
}

/// Each list that an assert loops over, and the power of its length that the steps grow with.
pub(super) fn loop_powers(format: &Format) -> Vec<(NodeId, u32)> {
    let mut powers = Vec::new();
    for (owner, assert) in asserts(format) {
        for (series, indices) in assert.parts().into_iter().filter_map(as_element) {
            let list = format.lists[format.series[series].list].node;
            let is_for_each_item = format.is_within(format.uses[owner].node, list);
            let loops = nested_counters(assert) + u32::from(is_for_each_item);
            powers.push((list, (loops + 1).saturating_sub(indices.len() as u32)));
        }
    }
    powers
}

fn nested_counters(expr: &Expr<Variable>) -> u32 {
    let operands = expr.operands();
    let inner = operands.iter().map(nested_counters).max().unwrap_or(0);
    match expr.operator() {
        // Each counter comes with its two ends.
        Some(Operator::Over(_)) => inner + operands.len() as u32 / 3,
        _ => inner,
    }
}
