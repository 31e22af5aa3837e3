//! Compiling expressions to arithmetic on registers.
//!
//! A fraction is held as a multiple of a unit that is known beforehand: `a / 2 + 0.25` comes to
//! `2 * a + 1` quarters. A part that cannot change within the list is worked out once, exactly.

use num_integer::Integer;
use num_traits::ToPrimitive;
use support::number::Number;

use super::super::{Form, Function, Input, Op, Operand, Register, TextFunction};
use super::{Compiler, length_of};
use crate::spec::expr::{Bounds, Comparison, Expr, Operator, Term, Value};
use crate::spec::format::{End, Variable};

type Formula = Expr<Variable>;

/// A higher power of anything but 0 or 1 soon overflows.
const MAX_EXPONENT: i64 = 8;

fn times(form: Form) -> Option<i64> {
    match form {
        Form::Times(factor) => Some(factor),
        _ => None,
    }
}

fn whole(register: Register) -> Operand {
    Operand {
        register,
        form: Form::WHOLE,
    }
}

fn truth(register: Register) -> Operand {
    Operand {
        register,
        form: Form::Truth,
    }
}

/// The form that holds the values of both.
fn common_form(one: Form, other: Form) -> Option<Form> {
    match (one, other) {
        (Form::Times(one), Form::Times(other)) => {
            Some(Form::Times((one / one.gcd(&other)).checked_mul(other)?))
        }
        _ => (one == other).then_some(one),
    }
}

impl Compiler<'_> {
    pub(super) fn whole_constant(&mut self, value: i64) -> Option<Operand> {
        self.constant(value).map(whole)
    }

    pub(super) fn require_true(&mut self, expr: &Formula) -> Option<()> {
        let operands = expr.operands();
        match expr.operator().filter(|_| !self.is_fixed(expr)) {
            Some(Operator::And) => operands.iter().try_for_each(|part| self.require_true(part)),
            Some(Operator::Or) => {
                let first = self.operand(&operands[0])?;
                let second = self.branch(|this| this.require_true(&operands[1]))?;
                self.emit(Op::JumpIf(first.register, true, length_of(&second)))?;
                self.program.ops.extend(second);
                Some(())
            }
            Some(Operator::Compare(comparison)) => {
                let [left, right] = self.comparable(&operands[0], &operands[1])?;
                self.require(left, comparison, right)
            }
            _ => {
                let condition = self.operand(expr)?;
                let one = self.constant(1)?;
                self.require(condition.register, Comparison::Equal, one)
            }
        }
    }

    /// The least and the greatest register value, in this `form`, that lie within `bounds`.
    pub(super) fn bounds(
        &mut self,
        bounds: &Bounds<Variable>,
        form: Form,
    ) -> Option<[Option<Register>; 2]> {
        let mut ends = [None, None];
        let sides = [(bounds.low(), End::Min), (bounds.high(), End::Max)];
        for (register, (expr, end)) in ends.iter_mut().zip(sides) {
            let Some(expr) = expr else { continue };
            if self.is_fixed(expr) {
                let only_end = Bounds::Between {
                    low: (end == End::Min).then(|| expr.clone()),
                    high: (end == End::Max).then(|| expr.clone()),
                    excludes_high: end == End::Max && bounds.excludes_high(),
                };
                *register = Some(self.input(form, Input::Bound(only_end, end))?.register);
                continue;
            }
            let value = self.operand(expr)?;
            *register = Some(match end {
                End::Min => self.rounded(value, form, End::Max)?,
                End::Max if bounds.excludes_high() => {
                    let past = self.rounded(value, form, End::Max)?;
                    self.compute_with(Function::Subtract, past, 1)?
                }
                End::Max => self.rounded(value, form, End::Min)?,
            });
        }
        Some(ends)
    }

    /// The same for a `count`, whose ends must be whole as they are.
    pub(super) fn whole_bounds(&mut self, bounds: &Bounds<Variable>) -> Option<[Register; 2]> {
        if let Bounds::Exactly(count) = bounds {
            return Some([self.whole_operand(count)?; 2]);
        }
        let mut ends = [None, None];
        for (register, expr) in ends.iter_mut().zip([bounds.low(), bounds.high()]) {
            if let Some(expr) = expr {
                *register = Some(self.whole_operand(expr)?);
            }
        }
        if let Some(past) = ends[1].filter(|_| bounds.excludes_high()) {
            ends[1] = Some(self.compute_with(Function::Subtract, past, 1)?);
        }
        self.or_widest(ends)
    }

    pub(super) fn or_widest(
        &mut self,
        [low, high]: [Option<Register>; 2],
    ) -> Option<[Register; 2]> {
        let low = low.or_else(|| self.constant(-i64::MAX))?;
        Some([low, high.or_else(|| self.constant(i64::MAX))?])
    }

    /// `value` in a `form` that may be too coarse for it, and is then rounded `towards` that end.
    fn rounded(&mut self, value: Operand, form: Form, towards: End) -> Option<Register> {
        let fine = common_form(value.form, form)?;
        let mut register = self.converted(value, fine)?;
        let divisor = times(fine)? / times(form)?;
        if divisor == 1 {
            return Some(register);
        }
        if towards == End::Max {
            register = self.compute_with(Function::Add, register, divisor - 1)?;
        }
        self.compute_with(Function::FloorDivide, register, divisor)
    }

    /// `None` unless `form` holds every value that `value` may have.
    pub(super) fn converted(&mut self, value: Operand, form: Form) -> Option<Register> {
        if value.form == form {
            return Some(value.register);
        }
        let (factor, rest) = times(form)?.div_rem(&times(value.form)?);
        self.compute_with(Function::Multiply, value.register, factor)
            .filter(|_| rest == 0)
    }

    /// The program gives up where it is not whole.
    fn whole_operand(&mut self, expr: &Formula) -> Option<Register> {
        let value = self.operand(expr)?;
        if value.form != Form::WHOLE {
            let rest =
                self.compute_with(Function::Remainder, value.register, times(value.form)?)?;
            let zero = self.constant(0)?;
            self.require(rest, Comparison::Equal, zero)?;
        }
        self.rounded(value, Form::WHOLE, End::Min)
    }

    fn is_fixed(&self, expr: &Formula) -> bool {
        // A loop counts its steps each time that it is worked out.
        let is_loop = |part: &Formula| matches!(part.operator(), Some(Operator::Over(_)));
        !expr.contains(&is_loop)
            && !expr
                .variables()
                .into_iter()
                .any(|&variable| self.changes(variable))
    }

    /// The form that a fixed expression is expected to have. Loading it checks that it does.
    fn expected_form(&self, expr: &Formula) -> Option<Form> {
        let operands = expr.operands();
        match &expr.term {
            Term::Constant(Value::Number(number)) => {
                Some(Form::Times(number.ratio().denom().to_i64()?))
            }
            Term::Constant(Value::Text(_)) => Some(Form::Text),
            Term::Constant(Value::Truth(_)) => Some(Form::Truth),
            &Term::Variable(variable) => Some(self.form_of(variable)),
            Term::Counter(_) => None,
            Term::Apply(operator, _) => match operator {
                Operator::Compare(_) | Operator::And | Operator::Or | Operator::Not => {
                    Some(Form::Truth)
                }
                Operator::Character | Operator::Slice => Some(Form::Text),
                Operator::Len | Operator::Number | Operator::FloorDivide | Operator::Below => {
                    Some(Form::WHOLE)
                }
                Operator::Element => self.expected_form(&operands[0]),
                Operator::Divide | Operator::If => None,
                _ => {
                    let is_whole = |operand| self.expected_form(operand) == Some(Form::WHOLE);
                    operands.iter().all(is_whole).then_some(Form::WHOLE)
                }
            },
        }
    }

    pub(super) fn operand(&mut self, expr: &Formula) -> Option<Operand> {
        if self.is_fixed(expr)
            && let Some(form) = self.expected_form(expr)
        {
            return self.input(form, Input::Expr(expr.clone()));
        }
        match &expr.term {
            &Term::Variable(variable) => self.variable(variable),
            Term::Apply(operator, operands) => self.apply(*operator, operands),
            Term::Constant(_) | Term::Counter(_) => None,
        }
    }

    fn variable(&mut self, variable: Variable) -> Option<Operand> {
        let register = self.register_of(variable)?;
        if !self.set.contains(&register) && !matches!(variable, Variable::Index(_)) {
            self.checked.insert(register);
            self.emit(Op::RequireSet(register))?;
        }
        let form = self.form_of(variable);
        Some(Operand { register, form })
    }

    fn apply(&mut self, operator: Operator, operands: &[Formula]) -> Option<Operand> {
        match (operator, operands) {
            (Operator::Compare(comparison), [left, right]) => {
                let [left, right] = self.comparable(left, right)?;
                self.compute(Function::Compare(comparison.into()), left, right)
                    .map(truth)
            }
            (Operator::And | Operator::Or, [first, second]) => {
                self.logic(first, second, operator == Operator::Or)
            }
            (Operator::Not, [condition]) => {
                let condition = self.operand(condition)?.register;
                self.compute_with(Function::Compare(Comparison::Equal.into()), condition, 0)
                    .map(truth)
            }
            (Operator::If, [condition, one, other]) => self.conditional(condition, [one, other]),
            (Operator::Len | Operator::Character | Operator::Slice, _) => {
                self.text(operator, operands)
            }
            (Operator::Element, [list, indices @ ..]) => self.element(*list.variable()?, indices),
            (Operator::Divide, [dividend, divisor]) => {
                let inverse = Number::ONE.divide(divisor.constant()?.number()?)?;
                let form = Form::Times(inverse.ratio().denom().to_i64()?);
                let inverse = self.input(form, Input::Value(Value::Number(inverse)))?;
                let dividend = self.operand(dividend)?;
                self.product(dividend, inverse)
            }
            (Operator::Power, [base, exponent]) => {
                let exponent = exponent.constant()?.number()?.to_i64()?;
                let exponent = (1..=MAX_EXPONENT).contains(&exponent).then_some(exponent)?;
                let base = self.operand(base)?;
                (1..exponent).try_fold(base, |power, _| self.product(power, base))
            }
            (_, [only]) => {
                let value = self.operand(only)?;
                self.unary(operator, value)
            }
            (_, [first, rest @ ..]) => {
                let first = self.operand(first)?;
                rest.iter().try_fold(first, |left, right| {
                    let right = self.operand(right)?;
                    self.binary(operator, left, right)
                })
            }
            (_, []) => None,
        }
    }

    fn unary(&mut self, operator: Operator, value: Operand) -> Option<Operand> {
        times(value.form)?;
        let register = match operator {
            Operator::Negate => self.compute_with(Function::Multiply, value.register, -1)?,
            Operator::Abs => {
                let negated = self.unary(Operator::Negate, value)?;
                self.compute(Function::Max, value.register, negated.register)?
            }
            Operator::Below => {
                let ceiling = self.rounded(value, Form::WHOLE, End::Max)?;
                return self.compute_with(Function::Subtract, ceiling, 1).map(whole);
            }
            _ => return None,
        };
        Some(Operand { register, ..value })
    }

    fn binary(&mut self, operator: Operator, left: Operand, right: Operand) -> Option<Operand> {
        let form = common_form(left.form, right.form)?;
        times(form)?;
        let (function, result) = match operator {
            Operator::Multiply => return self.product(left, right),
            Operator::Add => (Function::Add, form),
            Operator::Subtract => (Function::Subtract, form),
            Operator::Min => (Function::Min, form),
            Operator::Max => (Function::Max, form),
            Operator::Remainder => (Function::Remainder, form),
            Operator::FloorDivide => (Function::FloorDivide, Form::WHOLE),
            Operator::Gcd if form == Form::WHOLE => (Function::Gcd, form),
            _ => return None,
        };
        let [left, right] = [self.converted(left, form)?, self.converted(right, form)?];
        let register = self.compute(function, left, right)?;
        Some(Operand {
            register,
            form: result,
        })
    }

    fn product(&mut self, left: Operand, right: Operand) -> Option<Operand> {
        let form = Form::Times(times(left.form)?.checked_mul(times(right.form)?)?);
        let register = self.compute(Function::Multiply, left.register, right.register)?;
        Some(Operand { register, form })
    }

    /// Two registers that compare as the two expressions do.
    fn comparable(&mut self, left: &Formula, right: &Formula) -> Option<[Register; 2]> {
        let [left, right] = [self.operand(left)?, self.operand(right)?];
        let form = common_form(left.form, right.form)?;
        if form == Form::Text {
            let order = self.compute_text(TextFunction::Compare, left.register, right.register)?;
            return Some([order, self.constant(0)?]);
        }
        Some([self.converted(left, form)?, self.converted(right, form)?])
    }

    /// The second is worked out only if the first is not `decisive`.
    fn logic(&mut self, first: &Formula, second: &Formula, decisive: bool) -> Option<Operand> {
        let result = self.register()?;
        let first = self.operand(first)?;
        let rest = self.branch(|this| {
            let second = this.operand(second)?;
            this.emit(Op::Copy(result, second.register))
        })?;
        self.emit(Op::Copy(result, first.register))?;
        self.emit(Op::JumpIf(result, decisive, length_of(&rest)))?;
        self.program.ops.extend(rest);
        Some(truth(result))
    }

    fn conditional(&mut self, condition: &Formula, branches: [&Formula; 2]) -> Option<Operand> {
        let condition = self.operand(condition)?;
        let mut values = Vec::new();
        let mut blocks = Vec::new();
        for branch in branches {
            blocks.push(self.branch(|this| this.operand(branch).map(|value| values.push(value)))?);
        }
        let form = common_form(values[0].form, values[1].form)?;
        let register = self.register()?;
        for (block, value) in blocks.iter_mut().zip(values) {
            block.extend(self.block(|this| {
                let value = this.converted(value, form)?;
                this.emit(Op::Copy(register, value))
            })?);
        }
        let over_second = Op::Jump(length_of(&blocks[1]));
        blocks[0].push(over_second);
        self.emit(Op::JumpIf(condition.register, false, length_of(&blocks[0])))?;
        self.program.ops.extend(blocks.into_iter().flatten());
        Some(Operand { register, form })
    }

    pub(super) fn compute_text(
        &mut self,
        function: TextFunction,
        text: Register,
        other: Register,
    ) -> Option<Register> {
        let result = self.register()?;
        self.emit(Op::ComputeText(function, result, [text, other]))?;
        Some(result)
    }

    fn text(&mut self, operator: Operator, operands: &[Formula]) -> Option<Operand> {
        let mut register = self
            .operand(&operands[0])
            .filter(|text| text.form == Form::Text)?
            .register;
        let Some(first) = operands.get(1) else {
            return self
                .compute_text(TextFunction::Length, register, register)
                .map(whole);
        };
        let first = self.whole_operand(first)?;
        let last = match operands.get(2) {
            Some(last) => Some(self.whole_operand(last)?),
            None => (operator == Operator::Character).then_some(first),
        };
        if let Some(last) = last {
            register = self.compute_text(TextFunction::First, register, last)?;
        }
        let skipped = self.compute_with(Function::Subtract, first, 1)?;
        register = self.compute_text(TextFunction::After, register, skipped)?;
        Some(Operand {
            register,
            form: Form::Text,
        })
    }

    fn element(&mut self, list: Variable, indices: &[Formula]) -> Option<Operand> {
        let Variable::Series(series) = list else {
            return None;
        };
        let form = self.form_of(list);
        times(form)?;
        let indices = indices
            .iter()
            .map(|index| self.whole_operand(index))
            .collect::<Option<_>>()?;
        let element = Operand {
            register: self.register()?,
            form,
        };
        self.emit(Op::Element(series, element, indices))?;
        Some(element)
    }
}
