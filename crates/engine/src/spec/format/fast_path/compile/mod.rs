//! Compiling a list's step to a [`Program`]. Each method gives `None` for what no program can do.
//!
//! `shape` compiles the grammar, `keys` what happens where a rule ends, and `formulas` the
//! expressions. This file hands out registers and collects instructions.

mod ahead;
mod formulas;
mod keys;
mod shape;
mod tokens;

use std::collections::HashSet;

use support::number::POWERS_OF_TEN;

use super::{
    Carried, Distance, Form, Function, Input, Op, Operand, Program, Register, Slot, UNSET,
};
use crate::spec::expr::{Comparison, Total};
use crate::spec::format::{Format, Kind, ListId, NodeId, NumberKind, RuleId, Variable};

/// Each inner list is compiled twice, so deep ones would grow without end.
const MAX_OPS: usize = 2000;

pub(super) fn program(format: &Format, id: ListId) -> Option<Program> {
    let list = &format.lists[id];
    let step = list.later_step();
    let last = *step.last()?;
    // Only the walk can tell an inner list's surplus item from what comes after the outer item.
    if list.later_start().may_be_empty || may_end_with_list(format, last) {
        return None;
    }
    let mut compiler = Compiler {
        format,
        list: id,
        program: Program::default(),
        scale: tokens::scale_within(format, list.node),
        others: Vec::new(),
        set: HashSet::new(),
        checked: HashSet::new(),
        open_token: None,
        emitted: 0,
    };
    let items = compiler.register_of(Variable::Index(id))?;
    let start = compiler.register()?;
    compiler.later_step(id, start)?;
    compiler.emit(Op::EndItem)?;
    end_without_jumps(&mut compiler.program.ops);
    Some(Program {
        items,
        start,
        follow: format.nodes[last].follow,
        ..compiler.program
    })
}

fn end_without_jumps(ops: &mut [Op]) {
    for position in (0..ops.len()).rev() {
        if let Op::Jump(distance @ 0..) = ops[position]
            && matches!(ops[position + 1 + distance as usize], Op::EndItem)
        {
            ops[position] = Op::EndItem;
        }
    }
}

fn may_end_with_list(format: &Format, node: NodeId) -> bool {
    match &format.nodes[node].kind {
        Kind::List(_) => true,
        Kind::Text(_) => false,
        Kind::Sequence(parts) => parts
            .last()
            .is_some_and(|&last| may_end_with_list(format, last)),
        _ => format
            .parts(node)
            .any(|part| may_end_with_list(format, part)),
    }
}

struct Compiler<'f> {
    format: &'f Format,
    list: ListId,
    program: Program,
    /// The decimal places of every `decimal` in the list.
    scale: u32,
    /// The register of each `prev` and `index`.
    others: Vec<(Variable, Register)>,
    /// The registers that surely have a value at this point.
    set: HashSet<Register>,
    /// Those that are read somewhere where they may have none.
    checked: HashSet<Register>,
    /// The instruction that can still take a literal as its own end.
    open_token: Option<usize>,
    emitted: usize,
}

impl Compiler<'_> {
    fn emit(&mut self, op: Op) -> Option<()> {
        let op = match op {
            Op::Compute(Function::Add, sum, terms) => Op::Add(sum, terms),
            op => op,
        };
        self.emitted += 1;
        self.program.ops.push(op);
        (self.emitted <= MAX_OPS).then_some(())
    }

    /// For an instruction that depends on the position in the input.
    fn emit_here(&mut self, op: Op) -> Option<()> {
        self.open_token = None;
        self.emit(op)
    }

    /// The instructions that `compile` makes, held back so that a jump can pass over them.
    fn block(&mut self, compile: impl FnOnce(&mut Self) -> Option<()>) -> Option<Vec<Op>> {
        let before = std::mem::take(&mut self.program.ops);
        let open_token = self.open_token.take();
        compile(self)?;
        self.open_token = open_token;
        Some(std::mem::replace(&mut self.program.ops, before))
    }

    /// The same for a block that may not run, and so sets nothing for sure.
    fn branch(&mut self, compile: impl FnOnce(&mut Self) -> Option<()>) -> Option<Vec<Op>> {
        let set = self.set.clone();
        let block = self.block(compile)?;
        self.set.retain(|register| set.contains(register));
        Some(block)
    }

    fn register(&mut self) -> Option<Register> {
        let register = Register::try_from(self.program.registers).ok()?;
        self.program.registers += 1;
        Some(register)
    }

    fn slot(&mut self) -> Option<Slot> {
        Some(Slot {
            value: self.register()?,
            start: self.register()?,
            line: self.register()?,
        })
    }

    fn constant(&mut self, value: i64) -> Option<Register> {
        let mut known = self.program.constants.iter();
        if let Some(&(register, _)) = known.find(|&&(_, known)| known == value) {
            return Some(register);
        }
        let register = self.register()?;
        self.program.constants.push((register, value));
        Some(register)
    }

    fn input(&mut self, form: Form, input: Input) -> Option<Operand> {
        let register = self.register()?;
        let operand = Operand { register, form };
        self.program.inputs.push((operand, input));
        Some(operand)
    }

    fn assign(&mut self, register: Register, value: i64) -> Option<()> {
        let constant = self.constant(value)?;
        self.emit(Op::Copy(register, constant))
    }

    fn unset(&mut self, register: Register) -> Option<()> {
        self.assign(register, UNSET)
    }

    fn compute(&mut self, function: Function, left: Register, right: Register) -> Option<Register> {
        let result = self.register()?;
        self.emit(Op::Compute(function, result, [left, right]))?;
        Some(result)
    }

    fn compute_with(&mut self, function: Function, left: Register, right: i64) -> Option<Register> {
        let right = self.constant(right)?;
        self.compute(function, left, right)
    }

    fn require(&mut self, left: Register, comparison: Comparison, right: Register) -> Option<()> {
        self.emit(Op::Require(comparison.into(), [left, right]))
    }

    /// The slot that holds `what` from item to item. `None` if it has another form already.
    fn carried(&mut self, what: Carried, form: Form) -> Option<Slot> {
        let mut known = self.program.carried.iter();
        if let Some(&(slot, own_form, _)) = known.find(|(_, _, known)| *known == what) {
            return (own_form == form).then_some(slot);
        }
        let slot = self.slot()?;
        self.program.carried.push((slot, form, what));
        Some(slot)
    }

    fn latest(&mut self, rule: RuleId) -> Option<Slot> {
        self.carried(Carried::Latest(rule), self.form_of_rule(rule))
    }

    /// Of a variable that changes within the list.
    fn register_of(&mut self, variable: Variable) -> Option<Register> {
        let form = self.form_of(variable);
        match variable {
            Variable::Latest(rule) => return Some(self.latest(rule)?.value),
            Variable::Total(total) => {
                return Some(self.carried(Carried::Total(total), form)?.value);
            }
            _ => {}
        }
        if let Some(&(_, register)) = self.others.iter().find(|(known, _)| *known == variable) {
            return Some(register);
        }
        let register = self.register()?;
        self.others.push((variable, register));
        Some(register)
    }

    fn form_of(&self, variable: Variable) -> Form {
        match variable {
            Variable::Latest(rule) | Variable::Previous(rule) => self.form_of_rule(rule),
            Variable::Series(series) => self.form_of_rule(self.format.series[series].rule),
            Variable::Index(_) => Form::WHOLE,
            Variable::Total(id) => {
                let total = &self.format.totals[id];
                match total.total {
                    Total::Count | Total::Distinct | Total::Exceptions => Form::WHOLE,
                    _ if total.term.is_some() => self.form_of_decimals(),
                    _ => self.form_of_rule(total.rule),
                }
            }
        }
    }

    fn form_of_rule(&self, rule: RuleId) -> Form {
        let format = self.format;
        let Some(first) = format.uses_of(rule).next() else {
            return Form::Text;
        };
        let is_inside = self.changes(Variable::Latest(rule));
        match format.uses[first].number {
            None => Form::Text,
            Some(NumberKind::Int | NumberKind::Digits) => Form::WHOLE,
            Some(_) if is_inside => self.form_of_decimals(),
            Some(_) => {
                let scale = tokens::scale_within(format, format.uses[first].node);
                Form::Times(POWERS_OF_TEN[scale as usize])
            }
        }
    }

    fn form_of_decimals(&self) -> Form {
        Form::Times(POWERS_OF_TEN[self.scale as usize])
    }

    fn changes(&self, variable: Variable) -> bool {
        self.format
            .changes_within(variable, self.format.lists[self.list].node)
    }
}

fn length_of(block: &[Op]) -> Distance {
    block.len() as Distance
}
