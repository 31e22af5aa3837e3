//! Compiling the grammar of a step: literals, choices, rules and inner lists.

use std::collections::HashSet;

use super::super::{
    Alternative, Branches, Carried, Form, Function, Op, Register, Separator, cells,
};
use super::{Compiler, ahead, length_of};
use crate::spec::expr::Comparison;
use crate::spec::format::{Kind, List, ListId, NodeId, UseId, Variable};

impl Compiler<'_> {
    /// A step that is not the first of its list, which began where `start` says.
    pub(super) fn later_step(&mut self, id: ListId, start: Register) -> Option<()> {
        let list = &self.format.lists[id];
        let has_rows = list
            .series
            .iter()
            .any(|&series| self.format.series[series].has_rows);
        if has_rows || !list.expiring_pools.is_empty() || !list.expiring_series.is_empty() {
            return None;
        }
        for &rule in &list.recalled {
            let previous = self.register_of(Variable::Previous(rule))?;
            let latest = self.latest(rule)?;
            self.emit(Op::Copy(previous, latest.value))?;
        }
        for &pool in &list.delayed_pools {
            self.emit(Op::ShowPool(pool))?;
        }
        self.doubt_values_of(list)?;
        let step = self.block(|this| this.nodes(list.later_step()))?;
        for &rule in &list.expiring {
            let slot = self.latest(rule)?;
            let is_replaced_unseen =
                self.set.contains(&slot.value) && !self.checked.contains(&slot.value);
            if !is_replaced_unseen {
                self.emit(Op::Expire(slot, start))?;
            }
        }
        self.add_block(step);
        Some(())
    }

    /// Forgets which of the values that are read in `list` are sure to be there.
    fn doubt_values_of(&mut self, list: &List) -> Option<()> {
        for &rule in &list.expiring {
            let register = self.latest(rule)?.value;
            self.set.remove(&register);
        }
        Some(())
    }

    fn add_block(&mut self, block: Vec<Op>) {
        self.open_token = None;
        self.program.ops.extend(block);
    }

    fn nodes(&mut self, nodes: &[NodeId]) -> Option<()> {
        let format = self.format;
        let Some((&first, rest)) = nodes.split_first() else {
            return Some(());
        };
        let mut literals = 0;
        if let Kind::Choice(alternatives) = &format.nodes[first].kind {
            let is_literal = |node: &&NodeId| matches!(format.nodes[**node].kind, Kind::Literal(_));
            literals = rest.iter().take_while(is_literal).count();
            self.choice(first, alternatives, &rest[..literals])?;
        } else {
            self.node(first)?;
        }
        self.nodes(&rest[literals..])
    }

    fn node(&mut self, node: NodeId) -> Option<()> {
        let format = self.format;
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => bytes.iter().try_for_each(|&byte| self.literal_byte(byte)),
            Kind::Sequence(parts) => self.nodes(parts),
            Kind::Choice(alternatives) => self.choice(node, alternatives, &[]),
            &Kind::Lookahead { wanted, pattern } => {
                let test = ahead::of_lookahead(format, pattern);
                self.emit_here(Op::Guard(Box::new(test), wanted))
            }
            &Kind::Rule(id) => self.rule(id),
            &Kind::List(id) => self.inner_list(id),
            Kind::Number(_) | Kind::Text(_) => self.token(node),
            _ => None,
        }
    }

    fn literal_byte(&mut self, byte: u8) -> Option<()> {
        let open = self
            .open_token
            .map(|position| &mut self.program.ops[position]);
        let separator = match open {
            Some(Op::Literal(separator)) => Some(separator),
            Some(
                Op::Int(token)
                | Op::SignedInt(token)
                | Op::Number(token, _)
                | Op::Scientific(token, _)
                | Op::Run(token, _)
                | Op::Text(token),
            ) => Some(&mut token.after),
            _ => None,
        };
        if separator
            .and_then(|separator| separator.push(byte))
            .is_some()
        {
            return Some(());
        }
        let mut separator = Separator::default();
        separator.push(byte)?;
        self.open_token = Some(self.program.ops.len());
        self.emit(Op::Literal(separator))
    }

    /// Each alternative gets the literals `after` the choice, since its last token takes them free.
    fn choice(&mut self, node: NodeId, alternatives: &[NodeId], after: &[NodeId]) -> Option<()> {
        let count = u8::try_from(alternatives.len()).ok()?;
        let set_before = self.set.clone();
        let mut set_by_all: Option<HashSet<Register>> = None;
        let mut blocks = Vec::new();
        for &alternative in alternatives {
            blocks.push(self.block(|this| this.nodes(&[&[alternative], after].concat()))?);
            let own = std::mem::replace(&mut self.set, set_before.clone());
            set_by_all = Some(set_by_all.map_or(own.clone(), |all| &all & &own));
        }
        self.set = set_by_all?;

        let tests = ahead::of_alternatives(self.format, alternatives);
        let first = std::array::from_fn(|byte| {
            let position = tests.iter().position(|test| test.start.allows(byte as u16));
            position.map_or(count, |position| position as u8)
        });
        let openings = tests
            .iter()
            .zip(&mut blocks)
            .map(|(test, block)| match block.first() {
                Some(&Op::Literal(literal)) if literal == test.prefix => {
                    block.remove(0);
                    literal
                }
                _ => Separator::default(),
            });
        let openings: Vec<Separator> = openings.collect();
        let total: i32 = blocks.iter().map(|block| length_of(block) + 1).sum();
        let mut joined = Vec::new();
        let mut alternatives = Vec::new();
        for ((test, opening), block) in tests.into_iter().zip(openings).zip(blocks) {
            let distance = length_of(&joined);
            alternatives.push(Alternative {
                test,
                opening,
                distance,
            });
            joined.extend(block);
            joined.push(Op::Jump(total - length_of(&joined) - 1));
        }
        self.emit(Op::Choose(Box::new(Branches {
            node,
            alternatives,
            first,
        })))?;
        self.add_block(joined);
        Some(())
    }

    fn rule(&mut self, id: UseId) -> Option<()> {
        let format = self.format;
        let rule = &format.uses[id];
        if rule.recursive.is_some() {
            return None;
        }
        self.reset_totals(rule)?;
        let mut inner = format.subtree(rule.node);
        let innermost = inner.find(|&node| format.as_use(node).is_none())?;
        let is_token = matches!(
            format.nodes[innermost].kind,
            Kind::Number(_) | Kind::Text(_)
        );
        // A token checks the keys of every rule that it is.
        if is_token || !rule.is_watched() {
            return self.node(rule.body);
        }
        let slot = self.slot()?;
        if super::keys::needs_start(rule) {
            self.emit_here(Op::Begin(slot))?;
        }
        self.node(rule.body)?;
        if rule.keeps_text {
            self.emit_here(Op::TextSince(slot.value, slot.start))?;
        }
        self.check_length(rule, slot)?;
        self.leave(id, slot, Form::Text)
    }

    fn inner_list(&mut self, id: ListId) -> Option<()> {
        let format = self.format;
        let list = &format.lists[id];
        let may_be_empty = list.step_starts.iter().any(|start| start.may_be_empty);
        let has_state = list.graph.is_some() || list.polygon.is_some() || !list.series.is_empty();
        if may_be_empty || has_state || !list.delayed_pools.is_empty() {
            return None;
        }
        let bounds = self.item_bounds(list)?;
        let items = self.register_of(Variable::Index(id))?;
        let start = self.slot()?;
        self.assign(items, 0)?;
        if !list.expiring.is_empty() {
            self.emit_here(Op::Begin(start))?;
        }
        let next = |done, distance| Op::Next {
            test: Box::new(ahead::of_step(format, list, done)),
            items,
            bounds,
            distance,
        };
        let all_items = self.branch(|this| {
            for &rule in &list.recalled {
                let previous = this.register_of(Variable::Previous(rule))?;
                this.unset(previous)?;
            }
            this.nodes(list.step(0))?;
            if list.max > 1 {
                let step = this.branch(|this| this.later_step(id, start.start))?;
                let mut bulk = this.block(|this| this.cells(list, items, bounds[1]))?;
                if let [Op::Literal(before), Op::Int(token)] = step[..] {
                    let token = Box::new(token);
                    bulk.push(Op::Ints {
                        before,
                        token,
                        items,
                        least: bounds[0],
                    });
                }
                let back = -(length_of(&step) + length_of(&bulk) + 1);
                this.emit(Op::Jump(length_of(&step)))?;
                this.add_block(step);
                this.add_block(bulk);
                this.emit(next(1, back))?;
                this.doubt_values_of(list)?;
            }
            this.nodes(list.close.as_slice())
        })?;
        self.forget_memories(list)?;
        self.emit(next(0, 1))?;
        self.emit(Op::Jump(length_of(&all_items)))?;
        self.add_block(all_items);
        Some(())
    }

    fn forget_memories(&mut self, list: &List) -> Option<()> {
        for &memory in &list.memories {
            let mut carried = self.program.carried.iter();
            match carried.find(|(_, _, what)| *what == Carried::Kept(memory)) {
                Some(&(kept, _, _)) => self.unset(kept.value)?,
                None => self.emit(Op::ForgetSeen(memory))?,
            }
        }
        Some(())
    }

    fn cells(&mut self, list: &List, items: Register, most: Register) -> Option<()> {
        let Some(cells) = cells::plan(self.format, list) else {
            return Some(());
        };
        let totals = cells
            .tallies
            .iter()
            .map(|&(_, total)| self.register_of(Variable::Total(total)));
        let totals = totals.collect::<Option<_>>()?;
        let cells = Box::new(cells);
        self.emit(Op::Cells {
            cells,
            totals,
            items,
            most,
        })
    }

    /// The registers of the fewest and the most items.
    fn item_bounds(&mut self, list: &List) -> Option<[Register; 2]> {
        let [min, max] = [list.min, list.max].map(|end| i64::try_from(end).unwrap_or(i64::MAX));
        let Some(count) = list.count.as_ref().filter(|_| list.is_driven) else {
            return Some([self.constant(min)?, self.constant(max)?]);
        };
        let [least, most] = self.whole_bounds(&count.value)?;
        let least = self.compute_with(Function::Max, least, min)?;
        let most = match max {
            i64::MAX => most,
            _ => self.compute_with(Function::Min, most, max)?,
        };
        self.require(least, Comparison::AtMost, most)?;
        Some([least, most])
    }
}
