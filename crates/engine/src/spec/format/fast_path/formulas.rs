//! Compiling expressions to arithmetic on registers. `None` means that no program can do it.
//!
//! A fraction is held as a multiple of a unit that is known beforehand: `a / 2 + 0.25` comes to
//! `2 * a + 1` quarters. A part that cannot change within the list is *fixed*. It is worked out
//! once, exactly, as a parameter of the program.

use num_integer::Integer;
use num_traits::ToPrimitive;
use support::number::Number;

use super::assembler::{Assembler, length_of};
use super::{Encoding, Function, Op, Operand, Parameter, Register, TextFunction};
use crate::spec::expr::{Bounds, Comparison, Expr, Operator, Term, Value};
use crate::spec::format::{End, Variable};

/// A higher power of anything but 0 or 1 soon overflows.
const MAX_EXPONENT: i64 = 8;

/// Makes the program give up unless `expr` is true.
pub(super) fn require_true(asm: &mut Assembler<'_>, expr: &Expr<Variable>) -> Option<()> {
    let operands = expr.operands();
    let operator = if is_fixed(asm, expr) {
        None
    } else {
        expr.operator()
    };
    match operator {
        Some(Operator::And) => operands.iter().try_for_each(|part| require_true(asm, part)),
        Some(Operator::Or) => {
            let first = operand(asm, &operands[0])?;
            let second = asm.branch(|asm| require_true(asm, &operands[1]))?;
            asm.emit(Op::JumpIf(first.register, true, length_of(&second)))?;
            asm.program.ops.extend(second);
            Some(())
        }
        Some(Operator::Compare(comparison)) => {
            let [left, right] = comparable(asm, &operands[0], &operands[1])?;
            asm.require(left, comparison, right)
        }
        _ => {
            let condition = operand(asm, expr)?;
            let one = asm.constant(1)?;
            asm.require(condition.register, Comparison::Equal, one)
        }
    }
}

/// The least and the greatest register value, in this `form`, that lie within `bounds`.
pub(super) fn bounds(
    asm: &mut Assembler<'_>,
    bounds: &Bounds<Variable>,
    form: Encoding,
) -> Option<[Option<Register>; 2]> {
    let mut ends = [None, None];
    let sides = [(bounds.low(), End::Min), (bounds.high(), End::Max)];
    for (register, (expr, end)) in ends.iter_mut().zip(sides) {
        let Some(expr) = expr else { continue };
        if is_fixed(asm, expr) {
            let only_end = Bounds::Between {
                low: (end == End::Min).then(|| expr.clone()),
                high: (end == End::Max).then(|| expr.clone()),
                excludes_high: end == End::Max && bounds.excludes_high(),
            };
            let bound = asm.parameter(form, Parameter::Bound(only_end, end))?;
            *register = Some(bound.register);
            continue;
        }
        let value = operand(asm, expr)?;
        *register = Some(match end {
            End::Min => rounded(asm, value, form, End::Max)?,
            End::Max if bounds.excludes_high() => {
                let past = rounded(asm, value, form, End::Max)?;
                asm.compute_with(Function::Subtract, past, 1)?
            }
            End::Max => rounded(asm, value, form, End::Min)?,
        });
    }
    Some(ends)
}

/// The registers of the bounds of a `count`, whose ends must be whole as they are.
pub(super) fn whole_bounds(
    asm: &mut Assembler<'_>,
    bounds: &Bounds<Variable>,
) -> Option<[Register; 2]> {
    if let Bounds::Exactly(count) = bounds {
        return Some([whole_operand(asm, count)?; 2]);
    }
    let mut ends = [None, None];
    for (register, expr) in ends.iter_mut().zip([bounds.low(), bounds.high()]) {
        if let Some(expr) = expr {
            *register = Some(whole_operand(asm, expr)?);
        }
    }
    if let Some(past) = ends[1]
        && bounds.excludes_high()
    {
        ends[1] = Some(asm.compute_with(Function::Subtract, past, 1)?);
    }
    or_widest(asm, ends)
}

pub(super) fn or_widest(
    asm: &mut Assembler<'_>,
    [low, high]: [Option<Register>; 2],
) -> Option<[Register; 2]> {
    let low = low.or_else(|| asm.constant(-i64::MAX))?;
    Some([low, high.or_else(|| asm.constant(i64::MAX))?])
}

/// Puts `value` into a `form`. If that is too coarse, the value is rounded `towards` that end.
fn rounded(
    asm: &mut Assembler<'_>,
    value: Operand,
    form: Encoding,
    towards: End,
) -> Option<Register> {
    let fine = common_form(value.form, form)?;
    let mut register = converted(asm, value, fine)?;
    let divisor = times(fine)? / times(form)?;
    if divisor == 1 {
        return Some(register);
    }
    if towards == End::Max {
        register = asm.compute_with(Function::Add, register, divisor - 1)?;
    }
    asm.compute_with(Function::FloorDivide, register, divisor)
}

/// Puts `value` into a `form`, if that holds every value that it may have.
pub(super) fn converted(
    asm: &mut Assembler<'_>,
    value: Operand,
    form: Encoding,
) -> Option<Register> {
    if value.form == form {
        return Some(value.register);
    }
    let (factor, rest) = times(form)?.div_rem(&times(value.form)?);
    if rest != 0 {
        return None;
    }
    asm.compute_with(Function::Multiply, value.register, factor)
}

/// Compiles `expr` as a whole number. The program gives up where it is not one.
fn whole_operand(asm: &mut Assembler<'_>, expr: &Expr<Variable>) -> Option<Register> {
    let value = operand(asm, expr)?;
    if value.form != Encoding::WHOLE {
        let rest = asm.compute_with(Function::Remainder, value.register, times(value.form)?)?;
        let zero = asm.constant(0)?;
        asm.require(rest, Comparison::Equal, zero)?;
    }
    rounded(asm, value, Encoding::WHOLE, End::Min)
}

fn is_fixed(asm: &Assembler<'_>, expr: &Expr<Variable>) -> bool {
    // A loop counts its steps each time that it is worked out.
    let is_loop = |part: &Expr<Variable>| matches!(part.operator(), Some(Operator::Over(_)));
    let mut variables = expr.variables().into_iter();
    !expr.contains(&is_loop) && !variables.any(|&variable| asm.changes(variable))
}

/// The form that a fixed expression is expected to have. Loading it checks that it does.
fn expected_form(asm: &Assembler<'_>, expr: &Expr<Variable>) -> Option<Encoding> {
    let operands = expr.operands();
    match &expr.term {
        Term::Constant(Value::Number(number)) => {
            Some(Encoding::Times(number.ratio().denom().to_i64()?))
        }
        Term::Constant(Value::Text(_)) => Some(Encoding::Text),
        Term::Constant(Value::Truth(_)) => Some(Encoding::Truth),
        &Term::Variable(variable) => Some(asm.form_of(variable)),
        Term::Counter(_) => None,
        Term::Apply(operator, _) => match operator {
            Operator::Compare(_) | Operator::And | Operator::Or | Operator::Not => {
                Some(Encoding::Truth)
            }
            Operator::Character | Operator::Slice => Some(Encoding::Text),
            Operator::Len | Operator::Number | Operator::FloorDivide | Operator::Below => {
                Some(Encoding::WHOLE)
            }
            Operator::Element => expected_form(asm, &operands[0]),
            Operator::Divide | Operator::If => None,
            _ => {
                let is_whole = |operand| expected_form(asm, operand) == Some(Encoding::WHOLE);
                operands.iter().all(is_whole).then_some(Encoding::WHOLE)
            }
        },
    }
}

/// Compiles `expr`, and gives the register that will hold its value.
pub(super) fn operand(asm: &mut Assembler<'_>, expr: &Expr<Variable>) -> Option<Operand> {
    if is_fixed(asm, expr)
        && let Some(form) = expected_form(asm, expr)
    {
        return asm.parameter(form, Parameter::Expr(expr.clone()));
    }
    match &expr.term {
        &Term::Variable(variable) => read_variable(asm, variable),
        Term::Apply(operator, operands) => apply(asm, *operator, operands),
        Term::Constant(_) | Term::Counter(_) => None,
    }
}

fn read_variable(asm: &mut Assembler<'_>, variable: Variable) -> Option<Operand> {
    let register = asm.register_of(variable)?;
    if !asm.set.contains(&register) && !matches!(variable, Variable::Index(_)) {
        asm.checked.insert(register);
        asm.emit(Op::RequireSet(register))?;
    }
    let form = asm.form_of(variable);
    Some(Operand { register, form })
}

fn apply(
    asm: &mut Assembler<'_>,
    operator: Operator,
    operands: &[Expr<Variable>],
) -> Option<Operand> {
    match (operator, operands) {
        (Operator::Compare(comparison), [left, right]) => {
            let [left, right] = comparable(asm, left, right)?;
            asm.compute(Function::Compare(comparison.into()), left, right)
                .map(truth)
        }
        (Operator::And | Operator::Or, [first, second]) => {
            logic(asm, first, second, operator == Operator::Or)
        }
        (Operator::Not, [condition]) => {
            let condition = operand(asm, condition)?.register;
            asm.compute_with(Function::Compare(Comparison::Equal.into()), condition, 0)
                .map(truth)
        }
        (Operator::If, [condition, one, other]) => conditional(asm, condition, [one, other]),
        (Operator::Len | Operator::Character | Operator::Slice, _) => {
            text_function(asm, operator, operands)
        }
        (Operator::Element, [list, indices @ ..]) => read_element(asm, *list.variable()?, indices),
        (Operator::Divide, [dividend, divisor]) => {
            let inverse = Number::ONE.divide(divisor.constant_number()?)?;
            let form = Encoding::Times(inverse.ratio().denom().to_i64()?);
            let inverse = asm.parameter(form, Parameter::Value(Value::Number(inverse)))?;
            let dividend = operand(asm, dividend)?;
            product(asm, dividend, inverse)
        }
        (Operator::Power, [base, exponent]) => {
            let exponent = exponent.constant_number()?.to_i64()?;
            let exponent = (1..=MAX_EXPONENT).contains(&exponent).then_some(exponent)?;
            let base = operand(asm, base)?;
            (1..exponent).try_fold(base, |power, _| product(asm, power, base))
        }
        (_, [only]) => {
            let value = operand(asm, only)?;
            unary(asm, operator, value)
        }
        (_, [first, rest @ ..]) => {
            let first = operand(asm, first)?;
            rest.iter().try_fold(first, |left, right| {
                let right = operand(asm, right)?;
                binary(asm, operator, left, right)
            })
        }
        (_, []) => None,
    }
}

fn unary(asm: &mut Assembler<'_>, operator: Operator, value: Operand) -> Option<Operand> {
    times(value.form)?;
    let register = match operator {
        Operator::Negate => asm.compute_with(Function::Multiply, value.register, -1)?,
        Operator::Abs => {
            let negated = unary(asm, Operator::Negate, value)?;
            asm.compute(Function::Max, value.register, negated.register)?
        }
        Operator::Below => {
            let ceiling = rounded(asm, value, Encoding::WHOLE, End::Max)?;
            return asm.compute_with(Function::Subtract, ceiling, 1).map(whole);
        }
        _ => return None,
    };
    Some(Operand { register, ..value })
}

fn binary(
    asm: &mut Assembler<'_>,
    operator: Operator,
    left: Operand,
    right: Operand,
) -> Option<Operand> {
    let form = common_form(left.form, right.form)?;
    times(form)?;
    let (function, result) = match operator {
        Operator::Multiply => return product(asm, left, right),
        Operator::Add => (Function::Add, form),
        Operator::Subtract => (Function::Subtract, form),
        Operator::Min => (Function::Min, form),
        Operator::Max => (Function::Max, form),
        Operator::Remainder => (Function::Remainder, form),
        Operator::FloorDivide => (Function::FloorDivide, Encoding::WHOLE),
        Operator::Gcd if form == Encoding::WHOLE => (Function::Gcd, form),
        _ => return None,
    };
    let [left, right] = [converted(asm, left, form)?, converted(asm, right, form)?];
    let register = asm.compute(function, left, right)?;
    Some(Operand {
        register,
        form: result,
    })
}

fn product(asm: &mut Assembler<'_>, left: Operand, right: Operand) -> Option<Operand> {
    let form = Encoding::Times(times(left.form)?.checked_mul(times(right.form)?)?);
    let register = asm.compute(Function::Multiply, left.register, right.register)?;
    Some(Operand { register, form })
}

/// Two registers that compare as the two expressions do.
fn comparable(
    asm: &mut Assembler<'_>,
    left: &Expr<Variable>,
    right: &Expr<Variable>,
) -> Option<[Register; 2]> {
    let [left, right] = [operand(asm, left)?, operand(asm, right)?];
    let form = common_form(left.form, right.form)?;
    if form == Encoding::Text {
        let order = asm.compute_text(TextFunction::Compare, left.register, right.register)?;
        return Some([order, asm.constant(0)?]);
    }
    Some([converted(asm, left, form)?, converted(asm, right, form)?])
}

/// Compiles `&&` or `||`. The second is worked out only if the first is not `decisive`.
fn logic(
    asm: &mut Assembler<'_>,
    first: &Expr<Variable>,
    second: &Expr<Variable>,
    decisive: bool,
) -> Option<Operand> {
    let result = asm.register()?;
    let first = operand(asm, first)?;
    let rest = asm.branch(|asm| {
        let second = operand(asm, second)?;
        asm.emit(Op::Copy(result, second.register))
    })?;
    asm.emit(Op::Copy(result, first.register))?;
    asm.emit(Op::JumpIf(result, decisive, length_of(&rest)))?;
    asm.program.ops.extend(rest);
    Some(truth(result))
}

fn conditional(
    asm: &mut Assembler<'_>,
    condition: &Expr<Variable>,
    branches: [&Expr<Variable>; 2],
) -> Option<Operand> {
    let condition = operand(asm, condition)?;
    let mut values = Vec::new();
    let mut blocks = Vec::new();
    for branch in branches {
        blocks.push(asm.branch(|asm| operand(asm, branch).map(|value| values.push(value)))?);
    }
    let form = common_form(values[0].form, values[1].form)?;
    let register = asm.register()?;
    for (block, value) in blocks.iter_mut().zip(values) {
        block.extend(asm.block(|asm| {
            let value = converted(asm, value, form)?;
            asm.emit(Op::Copy(register, value))
        })?);
    }
    let over_second = Op::Jump(length_of(&blocks[1]));
    blocks[0].push(over_second);
    asm.emit(Op::JumpIf(condition.register, false, length_of(&blocks[0])))?;
    asm.program.ops.extend(blocks.into_iter().flatten());
    Some(Operand { register, form })
}

fn text_function(
    asm: &mut Assembler<'_>,
    operator: Operator,
    operands: &[Expr<Variable>],
) -> Option<Operand> {
    let text = operand(asm, &operands[0]);
    let mut register = text.filter(|text| text.form == Encoding::Text)?.register;
    let Some(first) = operands.get(1) else {
        return asm
            .compute_text(TextFunction::Length, register, register)
            .map(whole);
    };
    let first = whole_operand(asm, first)?;
    let last = match operands.get(2) {
        Some(last) => Some(whole_operand(asm, last)?),
        None => (operator == Operator::Character).then_some(first),
    };
    if let Some(last) = last {
        register = asm.compute_text(TextFunction::First, register, last)?;
    }
    let skipped = asm.compute_with(Function::Subtract, first, 1)?;
    register = asm.compute_text(TextFunction::After, register, skipped)?;
    Some(Operand {
        register,
        form: Encoding::Text,
    })
}

fn read_element(
    asm: &mut Assembler<'_>,
    list: Variable,
    indices: &[Expr<Variable>],
) -> Option<Operand> {
    let Variable::Series(series) = list else {
        return None;
    };
    let form = asm.form_of(list);
    times(form)?;
    let indices = indices.iter().map(|index| whole_operand(asm, index));
    let indices = indices.collect::<Option<_>>()?;
    let element = Operand {
        register: asm.register()?,
        form,
    };
    asm.emit(Op::Element(series, element, indices))?;
    Some(element)
}

fn times(form: Encoding) -> Option<i64> {
    match form {
        Encoding::Times(factor) => Some(factor),
        _ => None,
    }
}

pub(super) fn whole(register: Register) -> Operand {
    Operand {
        register,
        form: Encoding::WHOLE,
    }
}

fn truth(register: Register) -> Operand {
    Operand {
        register,
        form: Encoding::Truth,
    }
}

/// The form that holds the values of both.
fn common_form(one: Encoding, other: Encoding) -> Option<Encoding> {
    match (one, other) {
        (Encoding::Times(one), Encoding::Times(other)) => {
            Some(Encoding::Times((one / one.gcd(&other)).checked_mul(other)?))
        }
        _ => (one == other).then_some(one),
    }
}
