//! The comparisons that a spec's `assert` and `same` keys come down to.

use crate::spec::expr::{Comparison, Expr, Operator, Term};
use crate::spec::format::{Check, Format, MemoryId, UseId, Variable};

/// One comparison that must hold where a rule ends.
#[derive(Clone)]
pub(crate) struct Goal<'f> {
    pub owner: UseId,
    /// It need not hold if one of these does.
    pub unless: Vec<&'f Expr<Variable>>,
    pub left: &'f Expr<Variable>,
    pub comparison: Comparison,
    pub right: Operand<'f>,
}

#[derive(Clone, Copy)]
pub(crate) enum Operand<'f> {
    Expr(&'f Expr<Variable>),
    /// The value that a `same` had for the first item.
    First(MemoryId),
}

impl Goal<'_> {
    pub(crate) fn right_variables(&self) -> Vec<&Variable> {
        match self.right {
            Operand::Expr(right) => right.variables(),
            Operand::First(_) => Vec::new(),
        }
    }
}

pub(super) fn all(format: &Format) -> Vec<Goal<'_>> {
    let mut goals = Vec::new();
    for (owner, rule) in format.uses.iter_enumerated() {
        for check in &rule.checks {
            match check {
                Check::Assert { formula, .. } => split(owner, &formula.value, &[], &mut goals),
                Check::Same {
                    formula, memory, ..
                } => goals.push(Goal {
                    owner,
                    unless: Vec::new(),
                    left: &formula.value,
                    comparison: Comparison::Equal,
                    right: Operand::First(*memory),
                }),
                _ => {}
            }
        }
    }
    goals
}

fn split<'f>(
    owner: UseId,
    expr: &'f Expr<Variable>,
    unless: &[&'f Expr<Variable>],
    goals: &mut Vec<Goal<'f>>,
) {
    match &expr.term {
        Term::Apply(Operator::And, parts) => {
            for part in parts {
                split(owner, part, unless, goals);
            }
        }
        Term::Apply(Operator::Or, parts) => {
            let unless = [unless, &[&parts[0]]].concat();
            split(owner, &parts[1], &unless, goals);
        }
        &Term::Apply(Operator::Compare(comparison), ref sides) => {
            let mut add = |left: &'f Expr<Variable>, comparison, right| {
                if left.constant().is_none() {
                    let right = Operand::Expr(right);
                    goals.push(Goal {
                        owner,
                        unless: unless.to_vec(),
                        left,
                        comparison,
                        right,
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
