//! Arithmetic on registers. `None` leaves the item to exact numbers.

use num_integer::Integer;

use crate::spec::format::fast_path::{Function, UNSET};

#[inline(always)]
pub(super) fn apply(function: Function, left: i64, right: i64) -> Option<i64> {
    let result = match function {
        Function::Add => left.checked_add(right)?,
        Function::Subtract => left.checked_sub(right)?,
        Function::Multiply => left.checked_mul(right)?,
        Function::Min if left == UNSET => right,
        Function::Min => left.min(right),
        Function::Max => left.max(right),
        Function::Compare(relation) => relation.holds(left, right).into(),
        Function::FloorDivide => divide(left, right)?.0,
        Function::Remainder => divide(left, right)?.1,
        Function::Gcd => left.gcd(&right),
    };
    (result != UNSET).then_some(result)
}

#[inline(always)]
fn divide(left: i64, right: i64) -> Option<(i64, i64)> {
    left.checked_div(right)?;
    Some(left.div_mod_floor(&right))
}
