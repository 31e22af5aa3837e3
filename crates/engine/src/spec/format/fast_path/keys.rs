//! Compiling what happens where a rule begins and ends, in the order that the walk has it.
//!
//! The bounds of a number or a text become part of its token, so they are worked out before the
//! token is taken. Every other key becomes instructions after it. `None` means that no program can
//! check the key.

use super::assembler::Assembler;
use super::formulas::{self, converted, operand, or_widest, require_true, whole};
use super::{Carried, Encoding, Function, MatchRegisters, Op, Operand, Register, TextFunction};
use crate::spec::expr::{Bounds, Comparison, TotalKind};
use crate::spec::format::{Formula, KeyCheck, Layout, ListId, Nodes, TotalId, Use, Variable};

/// Whether any key of `rule` asks where its match begins.
pub(super) fn needs_start(rule: &Use) -> bool {
    let mut checks = rule.checks.iter();
    let only_asserts = checks.all(|check| matches!(check, KeyCheck::Assert { .. }));
    rule.keeps_text || rule.is_stored || rule.length.is_some() || !only_asserts
}

/// The registers of the tightest bounds that `rules` give. They are worked out beforehand.
pub(super) fn token_bounds(
    asm: &mut Assembler<'_>,
    rules: &[&Use],
    form: Encoding,
) -> Option<[Register; 2]> {
    let format = asm.format;
    let mut tightest = [None, None];
    for (position, rule) in rules.iter().enumerate() {
        for bounds in bounds_of(rule) {
            let is_changed = |&&variable: &&Variable| format.changes_within(variable, rule.body);
            if position > 0 && bounds.variables().iter().any(is_changed) {
                return None;
            }
            let ends = formulas::bounds(asm, &bounds, form)?;
            for (side, function) in [Function::Max, Function::Min].into_iter().enumerate() {
                tightest[side] = match (tightest[side], ends[side]) {
                    (Some(known), Some(end)) => Some(asm.compute(function, known, end)?),
                    (known, end) => known.or(end),
                };
            }
        }
    }
    or_widest(asm, tightest)
}

/// What a number's value or a text's length must be within, by one rule.
fn bounds_of(rule: &Use) -> Vec<Bounds<Variable>> {
    let limits = if rule.number.is_some() {
        &rule.range
    } else {
        &rule.length
    };
    let mut bounds: Vec<_> = limits.iter().map(|limits| limits.value.clone()).collect();
    for check in &rule.checks {
        if let KeyCheck::Equals(formula) = check {
            bounds.push(Bounds::Exactly(formula.value.clone()));
        }
    }
    bounds
}

pub(super) fn reset_totals(asm: &mut Assembler<'_>, rule: &Use) -> Option<()> {
    for &id in &rule.resets {
        let total = &asm.format.totals[id];
        let register = asm.register_of(Variable::Total(id))?;
        if total.total.of_nothing().is_some() {
            asm.assign(register, 0)?;
            asm.set.insert(register);
        } else {
            asm.unset(register)?;
            asm.set.remove(&register);
        }
        if let Some(pool) = total.pool {
            asm.emit(Op::EmptyPool(pool))?;
        }
    }
    Some(())
}

pub(super) fn check_length(
    asm: &mut Assembler<'_>,
    rule: &Use,
    slot: MatchRegisters,
) -> Option<()> {
    let Some(limits) = &rule.length else {
        return Some(());
    };
    let text = text_since(asm, slot)?;
    let length = asm.compute_text(TextFunction::Length, text, text)?;
    let ends = formulas::bounds(asm, &limits.value, Encoding::WHOLE)?;
    let comparisons = [Comparison::AtLeast, Comparison::AtMost];
    for (end, comparison) in ends.into_iter().zip(comparisons) {
        if let Some(end) = end {
            asm.require(length, comparison, end)?;
        }
    }
    Some(())
}

fn text_since(asm: &mut Assembler<'_>, slot: MatchRegisters) -> Option<Register> {
    let text = asm.register()?;
    asm.emit_here(Op::TextSince(text, slot.start))?;
    Some(text)
}

/// Compiles every key of `rule` but its bounds, for the match in `slot`.
pub(super) fn leave(
    asm: &mut Assembler<'_>,
    rule: &Use,
    slot: MatchRegisters,
    form: Encoding,
) -> Option<()> {
    let value = Operand {
        register: slot.value,
        form,
    };
    let has_value = rule.number.is_some() || rule.keeps_text;
    let is_kept = rule.is_stored || !rule.pools.is_empty() || !rule.series.is_empty();
    if is_kept && !has_value {
        return None;
    }
    for check in &rule.checks {
        if let &KeyCheck::Among(pool) = check {
            let position = asm.register()?;
            asm.emit(Op::Find(pool, value, position))?;
        }
    }
    store(asm, rule, slot, value)?;
    for (total, term) in &rule.terms {
        add_term(asm, *total, term)?;
    }
    rule.checks
        .iter()
        .try_for_each(|check| compile_check(asm, rule, check, slot, value))
}

fn store(asm: &mut Assembler<'_>, rule: &Use, slot: MatchRegisters, value: Operand) -> Option<()> {
    if let Some(name) = rule.rule
        && rule.is_stored
    {
        let latest = asm.latest(name)?;
        if latest.value != slot.value {
            asm.emit(Op::Copy(latest.value, slot.value))?;
            asm.emit(Op::Copy(latest.start, slot.start))?;
        }
        asm.set.insert(latest.value);
    }
    for &total in &rule.feeds {
        let added = match asm.format.totals[total].total {
            TotalKind::Count => whole(asm.constant(1)?),
            _ => value,
        };
        add_to_total(asm, total, added)?;
    }
    for &pool in &rule.pools {
        let unread = asm.register()?;
        asm.emit(Op::Insert(pool, value, unread))?;
    }
    for &series in &rule.series {
        asm.emit(Op::Append(series, value))?;
    }
    Some(())
}

fn add_term(asm: &mut Assembler<'_>, id: TotalId, term: &Formula) -> Option<()> {
    let total = &asm.format.totals[id];
    // Only the walk can note where an `all` first fails.
    if total.total == TotalKind::Exceptions {
        return require_true(asm, &term.value);
    }
    let value = operand(asm, &term.value)?;
    match (total.pool, value.form) {
        (Some(pool), _) => {
            let count = asm.register_of(Variable::Total(id))?;
            asm.emit(Op::Insert(pool, value, count))
        }
        (None, Encoding::Truth) => add_to_total(asm, id, whole(value.register)),
        (None, _) if total.total == TotalKind::Count => None,
        (None, _) => add_to_total(asm, id, value),
    }
}

fn add_to_total(asm: &mut Assembler<'_>, id: TotalId, value: Operand) -> Option<()> {
    let function = match asm.format.totals[id].total {
        TotalKind::Sum | TotalKind::Count => Function::Add,
        TotalKind::Least => Function::Min,
        TotalKind::Greatest => Function::Max,
        TotalKind::Distinct | TotalKind::Exceptions => return None,
    };
    let total = asm.register_of(Variable::Total(id))?;
    let value = converted(asm, value, asm.form_of(Variable::Total(id)))?;
    asm.emit(Op::Compute(function, total, [total, value]))
}

fn compile_check(
    asm: &mut Assembler<'_>,
    rule: &Use,
    check: &KeyCheck,
    slot: MatchRegisters,
    value: Operand,
) -> Option<()> {
    match check {
        KeyCheck::Equals(_) | KeyCheck::Among(_) => Some(()),
        KeyCheck::Assert { formula, .. } => require_true(asm, &formula.value),
        KeyCheck::Order { order, memory } if value.form != Encoding::Text => {
            let reference = asm.carried(Carried::Reference(*memory), value.form)?;
            let relation = order.step.into();
            asm.emit(Op::Order {
                relation,
                found: slot,
                reference,
            })
        }
        KeyCheck::Order { .. } => None,
        KeyCheck::Same {
            formula, memory, ..
        } => {
            let value = operand(asm, &formula.value);
            let value = value.filter(|value| value.form != Encoding::Text)?;
            let reference = asm.carried(Carried::Reference(*memory), value.form)?;
            let found = MatchRegisters {
                value: value.register,
                ..slot
            };
            asm.emit(Op::Same { found, reference })
        }
        KeyCheck::Unique { fields, memory } => {
            let key = unique_key(asm, rule, fields, slot, value)?;
            asm.emit(Op::Unique(*memory, key, slot.line))
        }
        &KeyCheck::Edge(list) => edge(asm, list, slot),
        &KeyCheck::Vertex(list) => {
            let [x, y] = &asm.format.lists[list].polygon.as_ref()?.vertex;
            let [x, y] = [operand(asm, &x.value)?, operand(asm, &y.value)?];
            asm.program.vertex = Some([x.form, y.form]);
            asm.emit_here(Op::Pair([x.register, y.register], slot))
        }
    }
}

fn unique_key(
    asm: &mut Assembler<'_>,
    rule: &Use,
    fields: &[Formula],
    slot: MatchRegisters,
    value: Operand,
) -> Option<Box<[Operand]>> {
    if !fields.is_empty() {
        let values = fields.iter().map(|field| operand(asm, &field.value));
        return values.collect();
    }
    if !rule.keeps_text {
        return rule.number.map(|_| [value].into());
    }
    let mut register = match value.form {
        Encoding::Text => value.register,
        _ => text_since(asm, slot)?,
    };
    if rule.number.is_none() {
        register = asm.compute_text(TextFunction::WithoutLineEnd, register, register)?;
    }
    let form = Encoding::Text;
    Some([Operand { register, form }].into())
}

fn edge(asm: &mut Assembler<'_>, id: ListId, slot: MatchRegisters) -> Option<()> {
    let list = &asm.format.lists[id];
    let graph = list.graph.as_ref()?;
    // The edge that closes a cycle is pointed at later, and a program knows no columns.
    let begins_line =
        list.layout == Layout::Lines && list.later_step()[0] == asm.format.item_node(id);
    if graph.shape.dag && !begins_line {
        return None;
    }
    let mut ends = [0; 2];
    for (register, end) in ends.iter_mut().zip(&graph.ends) {
        let value = operand(asm, &end.value)?;
        *register = match graph.nodes {
            Nodes::Range(_) => converted(asm, value, Encoding::WHOLE)?,
            Nodes::Pool(pool) => {
                let position = asm.register()?;
                asm.emit(Op::Find(pool, value, position))?;
                position
            }
        };
    }
    asm.emit_here(Op::Pair(ends, slot))
}
