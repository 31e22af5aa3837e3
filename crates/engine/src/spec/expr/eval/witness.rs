//! The values inside an expression that show why it came out as it did.
//!
//! For `all(i in 1..n, x[i] < x[i + 1])` they are the first `i` that fails, `x[i]` and `x[i + 1]`.

use std::ops::{ControlFlow, Range};

use super::loops;
use crate::spec::expr::{Counter, Expr, Fold, Operator, Term, Value, Values};

/// A part of the expression's text, and its value.
pub(super) type Witness = (Range<usize>, Value);

impl<V> Expr<V> {
    /// Plain variables are not among them.
    pub(crate) fn witnesses(&self, values: &impl Values<V>) -> Vec<Witness> {
        let mut found = Vec::new();
        self.add_witnesses(values, &mut found);
        found
    }

    fn add_own_value(&self, values: &impl Values<V>, found: &mut Vec<Witness>) {
        if let Ok(value) = self.value(values) {
            found.push((self.span.clone(), value));
        }
    }

    fn add_witnesses(&self, values: &impl Values<V>, found: &mut Vec<Witness>) {
        let Term::Apply(operator, operands) = &self.term else {
            return;
        };
        match operator {
            Operator::And if !matches!(self.holds(values), Ok(true)) => {
                let is_first_true = matches!(operands[0].holds(values), Ok(true));
                operands[usize::from(is_first_true)].add_witnesses(values, found);
            }
            Operator::Over(Fold::All) => add_exception(operands, values, found),
            Operator::Over(Fold::Any) => {}
            Operator::Over(_) | Operator::Element | Operator::Character | Operator::Slice => {
                self.add_own_value(values, found);
            }
            _ => {
                for operand in operands {
                    operand.add_witnesses(values, found);
                }
            }
        }
    }
}

/// For the first values of an `all`'s counters at which it fails.
fn add_exception<V>(operands: &[Expr<V>], values: &impl Values<V>, found: &mut Vec<Witness>) {
    let _ = loops::for_each(operands, values, &mut |body| {
        if body.holds(values)? {
            return Ok(ControlFlow::Continue(()));
        }
        let mut rest = operands;
        while let Some((counter, after)) = Counter::split_first(rest) {
            counter.name.add_own_value(values, found);
            rest = after;
        }
        body.add_witnesses(values, found);
        Ok(ControlFlow::Break(()))
    });
}
