//! The asserts that look into lists and texts, as in `all(i in 1..=n, j in 1..i, x[i] != x[j])`.

use crate::spec::expr::{Comparison, Counter, Expr, Fold, Operator, Total};
use crate::spec::format::{Check, Format, NodeId, SeriesId, UseId, Variable};

type Formula = Expr<Variable>;

/// For all values of its counters, one of its conditions must hold.
#[derive(Clone)]
pub(crate) struct Clause<'f> {
    pub owner: UseId,
    pub counters: Vec<Counter<'f, Variable>>,
    pub conditions: Vec<&'f Formula>,
}

impl<'f> Clause<'f> {
    /// Every expression inside its conditions.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &'f Formula> {
        self.conditions
            .iter()
            .flat_map(|condition| condition.parts())
    }
}

/// The series and the indices of `x[i]`.
pub(crate) fn as_element(expr: &Formula) -> Option<(SeriesId, &[Formula])> {
    let (list, indices) = expr.operands().split_first()?;
    match (expr.operator()?, list.variable()?) {
        (Operator::Element, &Variable::Series(series)) => Some((series, indices)),
        _ => None,
    }
}

fn asserts(format: &Format) -> impl Iterator<Item = (UseId, &Formula)> {
    format.uses.iter_enumerated().flat_map(|(owner, rule)| {
        rule.checks.iter().filter_map(move |check| match check {
            Check::Assert { formula, .. } => Some((owner, &formula.value)),
            _ => None,
        })
    })
}

pub(super) fn all(format: &Format) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    for (owner, assert) in asserts(format) {
        let empty = Clause {
            owner,
            counters: Vec::new(),
            conditions: Vec::new(),
        };
        split(format, assert, empty, &mut clauses);
    }
    clauses
}

/// Adds what it takes for `expr` to hold where no condition of `clause` does.
fn split<'f>(
    format: &'f Format,
    expr: &'f Formula,
    mut clause: Clause<'f>,
    clauses: &mut Vec<Clause<'f>>,
) {
    let mut operands = expr.operands();
    match (expr.operator(), operands.first().and_then(Expr::variable)) {
        (Some(Operator::And), _) => {
            for part in operands {
                split(format, part, clause.clone(), clauses);
            }
        }
        (Some(Operator::Or), _) => {
            add_alternatives(&operands[0], &mut clause.conditions);
            split(format, &operands[1], clause, clauses);
        }
        (Some(Operator::Over(Fold::All)), _) => {
            while let Some((counter, rest)) = Counter::split_first(operands) {
                clause.counters.push(counter);
                operands = rest;
            }
            split(format, &operands[0], clause, clauses);
        }
        // An `all` with no counter is a count of exceptions, which each item adds to.
        (Some(Operator::Compare(Comparison::Equal)), Some(&Variable::Total(total)))
            if format.totals[total].total == Total::Exceptions && clause.conditions.is_empty() =>
        {
            for (owner, rule) in format.uses.iter_enumerated() {
                for (_, term) in rule.terms.iter().filter(|(own, _)| *own == total) {
                    split(
                        format,
                        &term.value,
                        Clause {
                            owner,
                            ..clause.clone()
                        },
                        clauses,
                    );
                }
            }
        }
        _ => {
            clause.conditions.push(expr);
            clauses.push(clause);
        }
    }
}

fn add_alternatives<'f>(expr: &'f Formula, conditions: &mut Vec<&'f Formula>) {
    if expr.operator() != Some(Operator::Or) {
        return conditions.push(expr);
    }
    for part in expr.operands() {
        add_alternatives(part, conditions);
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

fn nested_counters(expr: &Formula) -> u32 {
    let operands = expr.operands();
    let inner = operands.iter().map(nested_counters).max().unwrap_or(0);
    match expr.operator() {
        // Each counter comes with its two ends.
        Some(Operator::Over(_)) => inner + operands.len() as u32 / 3,
        _ => inner,
    }
}
