//! Compiling what happens where a rule begins and ends, in the order that the walk has it.

use super::super::{Carried, Form, Function, Op, Operand, Register, Slot, TextFunction};
use super::Compiler;
use crate::spec::expr::{Comparison, Total};
use crate::spec::format::{Check, Formula, Layout, ListId, Nodes, TotalId, Use, UseId, Variable};

/// Whether any key of `rule` asks where its match begins.
pub(super) fn needs_start(rule: &Use) -> bool {
    let only_asserts = rule
        .checks
        .iter()
        .all(|check| matches!(check, Check::Assert { .. }));
    rule.keeps_text || rule.is_stored || rule.length.is_some() || !only_asserts
}

impl Compiler<'_> {
    pub(super) fn reset_totals(&mut self, rule: &Use) -> Option<()> {
        for &id in &rule.resets {
            let total = &self.format.totals[id];
            let register = self.register_of(Variable::Total(id))?;
            if total.total.of_nothing().is_some() {
                self.assign(register, 0)?;
                self.set.insert(register);
            } else {
                self.unset(register)?;
                self.set.remove(&register);
            }
            if let Some(pool) = total.pool {
                self.emit(Op::EmptyPool(pool))?;
            }
        }
        Some(())
    }

    pub(super) fn check_length(&mut self, rule: &Use, slot: Slot) -> Option<()> {
        let Some(limits) = &rule.length else {
            return Some(());
        };
        let text = self.text_since(slot)?;
        let length = self.compute_text(TextFunction::Length, text, text)?;
        let ends = self.bounds(&limits.value, Form::WHOLE)?;
        for (end, comparison) in ends
            .into_iter()
            .zip([Comparison::AtLeast, Comparison::AtMost])
        {
            if let Some(end) = end {
                self.require(length, comparison, end)?;
            }
        }
        Some(())
    }

    fn text_since(&mut self, slot: Slot) -> Option<Register> {
        let text = self.register()?;
        self.emit_here(Op::TextSince(text, slot.start))?;
        Some(text)
    }

    /// Every key of the rule `id` but its bounds, for the match in `slot`.
    pub(super) fn leave(&mut self, id: UseId, slot: Slot, form: Form) -> Option<()> {
        let rule = &self.format.uses[id];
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
            if let &Check::Among(pool) = check {
                let position = self.register()?;
                self.emit(Op::Find(pool, value, position))?;
            }
        }
        self.store(rule, slot, value)?;
        for (total, term) in &rule.terms {
            self.add_term(*total, term)?;
        }
        rule.checks
            .iter()
            .try_for_each(|check| self.check(rule, check, slot, value))
    }

    fn store(&mut self, rule: &Use, slot: Slot, value: Operand) -> Option<()> {
        if let Some(name) = rule.rule.filter(|_| rule.is_stored) {
            let latest = self.latest(name)?;
            if latest.value != slot.value {
                self.emit(Op::Copy(latest.value, slot.value))?;
                self.emit(Op::Copy(latest.start, slot.start))?;
            }
            self.set.insert(latest.value);
        }
        for &total in &rule.feeds {
            let added = match self.format.totals[total].total {
                Total::Count => self.whole_constant(1)?,
                _ => value,
            };
            self.add_to_total(total, added)?;
        }
        for &pool in &rule.pools {
            let unread = self.register()?;
            self.emit(Op::Insert(pool, value, unread))?;
        }
        for &series in &rule.series {
            self.emit(Op::Append(series, value))?;
        }
        Some(())
    }

    fn add_term(&mut self, id: TotalId, term: &Formula) -> Option<()> {
        let total = &self.format.totals[id];
        // Only the walk can note where an `all` first fails.
        if total.total == Total::Exceptions {
            return self.require_true(&term.value);
        }
        let value = self.operand(&term.value)?;
        match (total.pool, value.form) {
            (Some(pool), _) => {
                let count = self.register_of(Variable::Total(id))?;
                self.emit(Op::Insert(pool, value, count))
            }
            (None, Form::Truth) => self.add_to_total(
                id,
                Operand {
                    form: Form::WHOLE,
                    ..value
                },
            ),
            (None, _) if total.total == Total::Count => None,
            (None, _) => self.add_to_total(id, value),
        }
    }

    fn add_to_total(&mut self, id: TotalId, value: Operand) -> Option<()> {
        let function = match self.format.totals[id].total {
            Total::Sum | Total::Count => Function::Add,
            Total::Least => Function::Min,
            Total::Greatest => Function::Max,
            Total::Distinct | Total::Exceptions => return None,
        };
        let total = self.register_of(Variable::Total(id))?;
        let value = self.converted(value, self.form_of(Variable::Total(id)))?;
        self.emit(Op::Compute(function, total, [total, value]))
    }

    fn check(&mut self, rule: &Use, check: &Check, slot: Slot, value: Operand) -> Option<()> {
        match check {
            Check::Equals(_) | Check::Among(_) => Some(()),
            Check::Assert { formula, .. } => self.require_true(&formula.value),
            Check::Order { order, memory } if value.form != Form::Text => {
                let kept = self.carried(Carried::Kept(*memory), value.form)?;
                let relation = order.step.into();
                self.emit(Op::Order {
                    relation,
                    found: slot,
                    kept,
                })
            }
            Check::Order { .. } => None,
            Check::Same {
                formula, memory, ..
            } => {
                let value = self
                    .operand(&formula.value)
                    .filter(|value| value.form != Form::Text)?;
                let kept = self.carried(Carried::Kept(*memory), value.form)?;
                let found = Slot {
                    value: value.register,
                    ..slot
                };
                self.emit(Op::Same { found, kept })
            }
            Check::Unique { fields, memory } => {
                let key = self.unique_key(rule, fields, slot, value)?;
                self.emit(Op::Unique(*memory, key, slot.line))
            }
            &Check::Edge(list) => self.edge(list, slot),
            &Check::Vertex(list) => {
                let [x, y] = &self.format.lists[list].polygon.as_ref()?.vertex;
                let [x, y] = [self.operand(&x.value)?, self.operand(&y.value)?];
                self.program.vertex = Some([x.form, y.form]);
                self.emit_here(Op::Pair([x.register, y.register], slot))
            }
        }
    }

    fn unique_key(
        &mut self,
        rule: &Use,
        fields: &[Formula],
        slot: Slot,
        value: Operand,
    ) -> Option<Box<[Operand]>> {
        if !fields.is_empty() {
            return fields
                .iter()
                .map(|field| self.operand(&field.value))
                .collect();
        }
        if !rule.keeps_text {
            return rule.number.map(|_| [value].into());
        }
        let mut register = match value.form {
            Form::Text => value.register,
            _ => self.text_since(slot)?,
        };
        if rule.number.is_none() {
            register = self.compute_text(TextFunction::WithoutLineEnd, register, register)?;
        }
        Some(
            [Operand {
                register,
                form: Form::Text,
            }]
            .into(),
        )
    }

    fn edge(&mut self, id: ListId, slot: Slot) -> Option<()> {
        let list = &self.format.lists[id];
        let graph = list.graph.as_ref()?;
        // The edge that closes a cycle is pointed at later, and a program knows no columns.
        let begins_line =
            list.layout == Layout::Lines && list.later_step()[0] == self.format.item_node(id);
        if graph.shape.dag && !begins_line {
            return None;
        }
        let mut ends = [0; 2];
        for (register, end) in ends.iter_mut().zip(&graph.ends) {
            let value = self.operand(&end.value)?;
            *register = match graph.nodes {
                Nodes::Range(_) => self.converted(value, Form::WHOLE)?,
                Nodes::Pool(pool) => {
                    let position = self.register()?;
                    self.emit(Op::Find(pool, value, position))?;
                    position
                }
            };
        }
        self.emit_here(Op::Pair(ends, slot))
    }
}
