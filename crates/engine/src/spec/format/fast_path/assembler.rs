//! A program in the making: its registers, its instructions so far, and what is known of them.
//!
//! Each method gives `None` once the program would need more registers or instructions than it may
//! have, and the list then has no program.

use std::collections::{HashMap, HashSet};

use support::number::POWERS_OF_TEN;

use super::{
    Carried, DEFAULT_SCALE, Distance, Encoding, Function, MatchRegisters, NumberSyntax, Op,
    Operand, Parameter, Register, StepProgram, TextFunction, UNSET,
};
use crate::spec::expr::{Comparison, NoValues, TotalKind};
use crate::spec::format::{Format, Kind, ListId, NodeId, NumberKind, RuleId, Variable};

/// The most instructions of one program. Each inner list is compiled twice, so deep ones
/// would grow without end.
const MAX_OPS: usize = 2000;

pub(super) struct Assembler<'f> {
    pub format: &'f Format,
    /// All that the program may read: its list, or a recursive rule around that.
    scope: NodeId,
    /// Whether it has a subroutine, which may read any value.
    pub is_recursive: bool,
    pub program: StepProgram,
    /// The decimal places of every `decimal` in the list.
    pub scale: u32,
    /// The register of each `prev` and `index`.
    others: HashMap<Variable, Register>,
    /// The registers that surely have a value at this point.
    pub set: HashSet<Register>,
    /// The registers that are read somewhere where they may have none.
    pub checked: HashSet<Register>,
    /// The instruction that can still take a literal as its own end.
    pub open_token: Option<usize>,
    emitted: usize,
}

impl<'f> Assembler<'f> {
    /// An assembler for a `list`, which may call the recursive rule at `target`.
    pub(super) fn new(format: &'f Format, list: ListId, target: Option<NodeId>) -> Self {
        let list = format.lists[list].node;
        let scope = target
            .filter(|&own| format.is_within(list, own))
            .unwrap_or(list);
        Self {
            format,
            scope,
            is_recursive: target.is_some(),
            program: StepProgram::default(),
            scale: scale_within(format, scope),
            others: HashMap::new(),
            set: HashSet::new(),
            checked: HashSet::new(),
            open_token: None,
            emitted: 0,
        }
    }

    pub(super) fn emit(&mut self, op: Op) -> Option<()> {
        let op = match op {
            Op::Compute(Function::Add, sum, terms) => Op::Add(sum, terms),
            op => op,
        };
        self.emitted += 1;
        self.program.ops.push(op);
        (self.emitted <= MAX_OPS).then_some(())
    }

    /// Emits an instruction that depends on the position in the input.
    pub(super) fn emit_here(&mut self, op: Op) -> Option<()> {
        self.open_token = None;
        self.emit(op)
    }

    /// The instructions that `compile` makes, held back so that a jump can pass over them.
    pub(super) fn block(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<Vec<Op>> {
        let before = std::mem::take(&mut self.program.ops);
        let open_token = self.open_token.take();
        compile(self)?;
        self.open_token = open_token;
        Some(std::mem::replace(&mut self.program.ops, before))
    }

    /// Makes a [`block`](Self::block) that may not run, and so sets nothing for sure.
    pub(super) fn branch(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<Vec<Op>> {
        let set = self.set.clone();
        let block = self.block(compile)?;
        self.set.retain(|register| set.contains(register));
        Some(block)
    }

    /// Emits a token or a literal, which can take the literal that follows as its own end.
    pub(super) fn emit_open(&mut self, op: Op) -> Option<()> {
        self.open_token = Some(self.program.ops.len());
        self.emit(op)
    }

    pub(super) fn add_block(&mut self, block: Vec<Op>) {
        self.open_token = None;
        self.program.ops.extend(block);
    }

    pub(super) fn register(&mut self) -> Option<Register> {
        let register = Register::try_from(self.program.registers).ok()?;
        self.program.registers += 1;
        Some(register)
    }

    pub(super) fn slot(&mut self) -> Option<MatchRegisters> {
        Some(MatchRegisters {
            value: self.register()?,
            start: self.register()?,
            line: self.register()?,
        })
    }

    pub(super) fn constant(&mut self, value: i64) -> Option<Register> {
        let mut known = self.program.constants.iter();
        if let Some(&(register, _)) = known.find(|&&(_, known)| known == value) {
            return Some(register);
        }
        let register = self.register()?;
        self.program.constants.push((register, value));
        Some(register)
    }

    pub(super) fn parameter(&mut self, form: Encoding, parameter: Parameter) -> Option<Operand> {
        let register = self.register()?;
        let operand = Operand { register, form };
        self.program.parameters.push((operand, parameter));
        Some(operand)
    }

    pub(super) fn assign(&mut self, register: Register, value: i64) -> Option<()> {
        let constant = self.constant(value)?;
        self.emit(Op::Copy(register, constant))
    }

    pub(super) fn unset(&mut self, register: Register) -> Option<()> {
        self.assign(register, UNSET)
    }

    pub(super) fn compute(
        &mut self,
        function: Function,
        left: Register,
        right: Register,
    ) -> Option<Register> {
        let result = self.register()?;
        self.emit(Op::Compute(function, result, [left, right]))?;
        Some(result)
    }

    pub(super) fn compute_with(
        &mut self,
        function: Function,
        left: Register,
        right: i64,
    ) -> Option<Register> {
        let right = self.constant(right)?;
        self.compute(function, left, right)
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

    pub(super) fn require(
        &mut self,
        left: Register,
        comparison: Comparison,
        right: Register,
    ) -> Option<()> {
        self.emit(Op::Require(comparison.into(), [left, right]))
    }

    /// The registers that hold `what` from item to item, unless it has another form already.
    pub(super) fn carried(&mut self, what: Carried, form: Encoding) -> Option<MatchRegisters> {
        let mut known = self.program.carried.iter();
        if let Some(&(slot, own_form, _)) = known.find(|(_, _, known)| *known == what) {
            return (own_form == form).then_some(slot);
        }
        let slot = self.slot()?;
        self.program.carried.push((slot, form, what));
        Some(slot)
    }

    pub(super) fn latest(&mut self, rule: RuleId) -> Option<MatchRegisters> {
        self.carried(Carried::Latest(rule), self.form_of_rule(rule))
    }

    /// The register of a variable that changes within the list.
    pub(super) fn register_of(&mut self, variable: Variable) -> Option<Register> {
        let form = self.form_of(variable);
        match variable {
            Variable::Latest(rule) => Some(self.latest(rule)?.value),
            Variable::Total(total) => Some(self.carried(Carried::Total(total), form)?.value),
            _ if self.others.contains_key(&variable) => Some(self.others[&variable]),
            _ => {
                let register = self.register()?;
                self.others.insert(variable, register);
                Some(register)
            }
        }
    }

    pub(super) fn form_of(&self, variable: Variable) -> Encoding {
        match variable {
            Variable::Latest(rule) | Variable::Previous(rule) => self.form_of_rule(rule),
            Variable::Series(series) => self.form_of_rule(self.format.series[series].rule),
            Variable::Index(_) => Encoding::WHOLE,
            Variable::Total(id) => {
                let total = &self.format.totals[id];
                match total.total {
                    TotalKind::Count | TotalKind::Distinct | TotalKind::Exceptions => {
                        Encoding::WHOLE
                    }
                    _ if total.term.is_some() => self.form_of_decimals(),
                    _ => self.form_of_rule(total.rule),
                }
            }
        }
    }

    fn form_of_rule(&self, rule: RuleId) -> Encoding {
        let format = self.format;
        let Some(first) = format.uses_of(rule).next() else {
            return Encoding::Text;
        };
        let is_inside = self.changes(Variable::Latest(rule));
        match format.uses[first].number {
            None => Encoding::Text,
            Some(NumberKind::Int | NumberKind::Digits) => Encoding::WHOLE,
            Some(_) if is_inside => self.form_of_decimals(),
            Some(_) => {
                let scale = scale_within(format, format.uses[first].node);
                Encoding::Times(POWERS_OF_TEN[scale as usize])
            }
        }
    }

    pub(super) fn form_of_decimals(&self) -> Encoding {
        Encoding::Times(POWERS_OF_TEN[self.scale as usize])
    }

    /// Whether the list's own items can change `variable`.
    pub(super) fn changes(&self, variable: Variable) -> bool {
        self.format.changes_within(variable, self.scope)
    }
}

pub(super) fn length_of(block: &[Op]) -> Distance {
    block.len() as Distance
}

/// Enough decimal places for each number inside `node`.
fn scale_within(format: &Format, node: NodeId) -> u32 {
    let scale = |inner: NodeId| match format.nodes[inner].kind {
        Kind::Number(kind @ NumberKind::Decimal) => {
            NumberSyntax::of(format, inner, kind, &NoValues).map_or(DEFAULT_SCALE, |own| own.scale)
        }
        _ => 0,
    };
    format.subtree(node).map(scale).max().unwrap_or(0)
}
