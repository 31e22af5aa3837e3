//! The comparisons that a spec's `assert` and `same` keys come down to.

use crate::spec::expr::{Comparison, Expr, Operator, Term, Total};
use crate::spec::format::{Check, Format, MemoryId, TotalId, UseId, Variable};

/// One comparison that must hold where a rule ends.
#[derive(Clone)]
pub(crate) struct Goal<'f> {
    pub owner: UseId,
    /// It need not hold if one of these conditions comes out so.
    pub unless: Vec<(&'f Expr<Variable>, bool)>,
    /// If it holds only while a count is aimed to grow, or aimed not to.
    pub only_if: Option<(TotalId, bool)>,
    pub left: &'f Expr<Variable>,
    pub comparison: Comparison,
    pub right: Operand<'f>,
}

#[derive(Clone, Copy)]
pub(crate) enum Operand<'f> {
    Expr(&'f Expr<Variable>),
    /// The value that a `same` had for the first item.
    First(MemoryId),
    /// The most that this place is aimed to add to a total.
    Share(TotalId),
}

impl Goal<'_> {
    pub(crate) fn right_variables(&self) -> Vec<&Variable> {
        match self.right {
            Operand::Expr(right) => right.variables(),
            Operand::First(_) | Operand::Share(_) => Vec::new(),
        }
    }
}

pub(super) fn all(format: &Format) -> Vec<Goal<'_>> {
    let mut goals = Vec::new();
    for (owner, rule) in format.uses.iter_enumerated() {
        let goal = |left, comparison, right| Goal {
            owner,
            unless: Vec::new(),
            only_if: None,
            left,
            comparison,
            right,
        };
        for check in &rule.checks {
            match check {
                Check::Assert { formula, .. } => {
                    split(owner, &formula.value, true, &[], &mut goals)
                }
                Check::Same {
                    formula, memory, ..
                } => {
                    goals.push(goal(
                        &formula.value,
                        Comparison::Equal,
                        Operand::First(*memory),
                    ));
                }
                _ => {}
            }
        }
        for (total, term) in &rule.terms {
            match format.totals[*total].total {
                Total::Sum | Total::Greatest => {
                    goals.push(goal(
                        &term.value,
                        Comparison::AtMost,
                        Operand::Share(*total),
                    ));
                }
                kind @ (Total::Count | Total::Exceptions) => {
                    for grows in [true, false] {
                        let first = goals.len();
                        split(
                            owner,
                            &term.value,
                            grows == (kind == Total::Count),
                            &[],
                            &mut goals,
                        );
                        for goal in &mut goals[first..] {
                            goal.only_if = Some((*total, grows));
                        }
                    }
                }
                Total::Least | Total::Distinct => {}
            }
        }
    }
    goals
}

/// Adds what it takes for the condition `expr` to come out as `wanted`.
fn split<'f>(
    owner: UseId,
    expr: &'f Expr<Variable>,
    wanted: bool,
    unless: &[(&'f Expr<Variable>, bool)],
    goals: &mut Vec<Goal<'f>>,
) {
    match &expr.term {
        Term::Apply(Operator::Not, parts) => split(owner, &parts[0], !wanted, unless, goals),
        Term::Apply(operator @ (Operator::And | Operator::Or), parts) => {
            if (*operator == Operator::And) == wanted {
                split(owner, &parts[0], wanted, unless, goals);
                split(owner, &parts[1], wanted, unless, goals);
            } else {
                let unless = [unless, &[(&parts[0], wanted)]].concat();
                split(owner, &parts[1], wanted, &unless, goals);
            }
        }
        &Term::Apply(Operator::Compare(comparison), ref sides) => {
            let comparison = if wanted {
                comparison
            } else {
                comparison.negated()
            };
            let mut add = |left: &'f Expr<Variable>, comparison, right| {
                if left.constant().is_none() {
                    goals.push(Goal {
                        owner,
                        unless: unless.to_vec(),
                        only_if: None,
                        left,
                        comparison,
                        right: Operand::Expr(right),
                    });
                }
            };
            // Both ways round, so that whoever looks for a variable need only look on the left.
            add(&sides[0], comparison, &sides[1]);
            add(&sides[1], comparison.mirrored(), &sides[0]);
        }
        _ => {}
    }
}
