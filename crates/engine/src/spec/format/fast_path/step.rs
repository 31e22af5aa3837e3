//! Compiling the grammar of a step: literals, numbers, texts, choices, rules and inner lists.
//!
//! Each function gives `None` for what no program can do. Three things keep the instructions few:
//!
//! - A literal is taken by the token before it, as that token's end.
//! - A choice, or the end of an inner list, is decided by its first bytes wherever those settle
//!   it. Only otherwise does its [`EntryTest`] match ahead.
//! - One instruction takes the later items of an inner list, if they are plain `int`s or cells.

use std::collections::HashSet;

use num_traits::ToPrimitive;
use support::number::Number;

use super::assembler::{Assembler, length_of};
use super::formulas::{or_widest, whole_bounds};
use super::keys::{check_length, leave, needs_start, reset_totals, token_bounds};
use super::{
    Alternative, Branches, Carried, ClassRun, Encoding, EntryTest, Function, MatchRegisters,
    NumberSyntax, Op, Register, Separator, StepProgram, StepToken, bulk, recursion,
};
use crate::spec::expr::{Comparison, NoValues, Operator};
use crate::spec::format::{Format, Kind, List, ListId, NodeId, NumberKind, Use, Variable};

/// How far inside its bounds a `scientific` must be: far more than the error of an `f64`.
const MARGIN: f64 = 1e-12;

/// Compiles the later step of the list `id`, if a program can take it.
pub(super) fn compile(format: &Format, id: ListId) -> Option<StepProgram> {
    let list = &format.lists[id];
    let step = list.later_step();
    let last = *step.last()?;
    let target = recursion::target_of(format, id)?;
    // Only the walk can tell an inner list's surplus item from what comes after the outer item.
    let call_may = target.is_some_and(|target| may_end_with_list(format, target, false));
    if list.later_start().may_be_empty || may_end_with_list(format, last, call_may) {
        return None;
    }
    let mut asm = Assembler::new(format, id, target);
    let items = asm.register_of(Variable::Index(id))?;
    let start = asm.register()?;
    later_step(&mut asm, id, start)?;
    asm.emit(Op::EndItem)?;
    end_without_jumps(&mut asm.program.ops);
    if let Some(target) = target {
        asm.program.subroutine = Some(recursion::add_subroutine(&mut asm, target)?);
    }
    Some(StepProgram {
        items,
        start,
        follow: format.nodes[last].follow,
        ..asm.program
    })
}

/// Turns each jump to the end of the item into that end.
fn end_without_jumps(ops: &mut [Op]) {
    for position in (0..ops.len()).rev() {
        if let Op::Jump(distance @ 0..) = ops[position]
            && matches!(ops[position + 1 + distance as usize], Op::EndItem)
        {
            ops[position] = Op::EndItem;
        }
    }
}

/// `call_may` says whether a recursive call may.
fn may_end_with_list(format: &Format, node: NodeId, call_may: bool) -> bool {
    match &format.nodes[node].kind {
        Kind::List(_) => true,
        Kind::Text(_) => false,
        Kind::Recursion(_) => call_may,
        Kind::Sequence(parts) => parts
            .last()
            .is_some_and(|&last| may_end_with_list(format, last, call_may)),
        _ => format
            .parts(node)
            .any(|part| may_end_with_list(format, part, call_may)),
    }
}

/// Compiles a step that is not the first of its list, which began where `start` says.
fn later_step(asm: &mut Assembler<'_>, id: ListId, start: Register) -> Option<()> {
    let list = &asm.format.lists[id];
    let mut series = list.series.iter();
    let has_rows = series.any(|&series| asm.format.series[series].has_rows);
    if has_rows || !list.expiring_pools.is_empty() || !list.expiring_series.is_empty() {
        return None;
    }
    for &rule in &list.recalled {
        let previous = asm.register_of(Variable::Previous(rule))?;
        let latest = asm.latest(rule)?;
        asm.emit(Op::Copy(previous, latest.value))?;
    }
    for &pool in &list.delayed_pools {
        asm.emit(Op::ShowPool(pool))?;
    }
    doubt_values_of(asm, list)?;
    let step = asm.block(|asm| compile_nodes(asm, list.later_step()))?;
    for &rule in &list.expiring {
        let slot = asm.latest(rule)?;
        let is_replaced_unseen = asm.set.contains(&slot.value)
            && !asm.checked.contains(&slot.value)
            && !asm.is_recursive;
        if !is_replaced_unseen {
            asm.emit(Op::Expire(slot, start))?;
        }
    }
    asm.add_block(step);
    Some(())
}

/// Forgets which of the values that are read in `list` are sure to be there.
fn doubt_values_of(asm: &mut Assembler<'_>, list: &List) -> Option<()> {
    for &rule in &list.expiring {
        let register = asm.latest(rule)?.value;
        asm.set.remove(&register);
    }
    Some(())
}

fn compile_nodes(asm: &mut Assembler<'_>, nodes: &[NodeId]) -> Option<()> {
    let format = asm.format;
    let Some((&first, rest)) = nodes.split_first() else {
        return Some(());
    };
    let mut literals = 0;
    if let Kind::Choice(alternatives) = &format.nodes[first].kind {
        let is_literal = |node: &&NodeId| matches!(format.nodes[**node].kind, Kind::Literal(_));
        literals = rest.iter().take_while(is_literal).count();
        compile_choice(asm, first, alternatives, &rest[..literals])?;
    } else {
        compile_node(asm, first)?;
    }
    compile_nodes(asm, &rest[literals..])
}

pub(super) fn compile_node(asm: &mut Assembler<'_>, node: NodeId) -> Option<()> {
    let format = asm.format;
    match &format.nodes[node].kind {
        Kind::Literal(bytes) => bytes.iter().try_for_each(|&byte| literal_byte(asm, byte)),
        Kind::Sequence(parts) => compile_nodes(asm, parts),
        Kind::Choice(alternatives) => compile_choice(asm, node, alternatives, &[]),
        &Kind::Lookahead { wanted, pattern } => {
            let mut test = test_of_start(format, pattern);
            test.ahead.push(pattern);
            asm.emit_here(Op::Guard(Box::new(test), wanted))
        }
        &Kind::Rule(id) => compile_rule(asm, &format.uses[id]),
        &Kind::List(id) => inner_list(asm, id),
        Kind::Recursion(_) => asm.emit_here(Op::Call { to: 0, back: 0 }),
        Kind::Number(_) | Kind::Text(_) => compile_token(asm, node),
        _ => None,
    }
}

fn literal_byte(asm: &mut Assembler<'_>, byte: u8) -> Option<()> {
    let open = asm.open_token.map(|at| &mut asm.program.ops[at]);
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
    if separator.is_some_and(|open| open.push(byte).is_some()) {
        return Some(());
    }
    let mut separator = Separator::default();
    separator.push(byte)?;
    asm.emit_open(Op::Literal(separator))
}

/// Compiles a choice. Each alternative gets the literals `after` it, for its last token to take.
fn compile_choice(
    asm: &mut Assembler<'_>,
    node: NodeId,
    alternatives: &[NodeId],
    after: &[NodeId],
) -> Option<()> {
    let count = u8::try_from(alternatives.len()).ok()?;
    let set_before = asm.set.clone();
    let mut set_by_all: Option<HashSet<Register>> = None;
    let mut blocks = Vec::new();
    for &alternative in alternatives {
        blocks.push(asm.block(|asm| compile_nodes(asm, &[&[alternative], after].concat()))?);
        let own = std::mem::replace(&mut asm.set, set_before.clone());
        set_by_all = Some(set_by_all.map_or(own.clone(), |all| &all & &own));
    }
    asm.set = set_by_all?;

    let tests = tests_of_alternatives(asm.format, alternatives);
    let first = std::array::from_fn(|byte| {
        let position = tests.iter().position(|test| test.start.allows(byte as u16));
        position.map_or(count, |position| position as u8)
    });
    let take_opening = |block: &mut Vec<Op>| match block.first() {
        Some(&Op::Literal(literal)) => {
            block.remove(0);
            literal
        }
        _ => Separator::default(),
    };
    let openings: Vec<Separator> = blocks.iter_mut().map(take_opening).collect();
    let total = blocks.iter().map(|block| length_of(block) + 1).sum::<i32>() - 1;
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
        if length_of(&joined) < total {
            joined.push(Op::Jump(total - length_of(&joined) - 1));
        }
    }
    asm.emit(Op::Choose(Box::new(Branches {
        node,
        alternatives,
        first,
    })))?;
    asm.add_block(joined);
    Some(())
}

fn compile_rule(asm: &mut Assembler<'_>, rule: &Use) -> Option<()> {
    reset_totals(asm, rule)?;
    let is_token = matches!(asm.format.core_of(rule), Kind::Number(_) | Kind::Text(_));
    // A token checks the keys of every rule that it is.
    if is_token || !rule.is_watched() {
        return compile_node(asm, rule.body);
    }
    let slot = asm.slot()?;
    if needs_start(rule) {
        asm.emit_here(Op::Begin(slot))?;
    }
    compile_node(asm, rule.body)?;
    if rule.keeps_text {
        asm.emit_here(Op::TextSince(slot.value, slot.start))?;
    }
    check_length(asm, rule, slot)?;
    leave(asm, rule, slot, Encoding::Text)
}

fn inner_list(asm: &mut Assembler<'_>, id: ListId) -> Option<()> {
    let format = asm.format;
    let list = &format.lists[id];
    let may_be_empty = list.step_starts.iter().any(|start| start.may_be_empty);
    let has_state = list.graph.is_some() || list.polygon.is_some() || !list.series.is_empty();
    if may_be_empty || has_state || !list.delayed_pools.is_empty() {
        return None;
    }
    let bounds = item_bounds(asm, list)?;
    let items = asm.register_of(Variable::Index(id))?;
    let start = asm.slot()?;
    asm.assign(items, 0)?;
    if !list.expiring.is_empty() {
        asm.emit_here(Op::Begin(start))?;
    }
    let next = |done, distance| Op::Next {
        test: Box::new(test_of_step(format, list, done)),
        items,
        bounds,
        distance,
    };
    let all_items = asm.branch(|asm| {
        for &rule in &list.recalled {
            let previous = asm.register_of(Variable::Previous(rule))?;
            asm.unset(previous)?;
        }
        compile_nodes(asm, list.step(0))?;
        if list.max > 1 {
            let step = asm.branch(|asm| later_step(asm, id, start.start))?;
            let mut in_bulk = asm.block(|asm| compile_cells(asm, list, items, bounds[1]))?;
            if let [Op::Literal(before), Op::Int(token)] = step[..] {
                let token = Box::new(token);
                in_bulk.push(Op::Ints {
                    before,
                    token,
                    items,
                    least: bounds[0],
                });
            }
            let back = -(length_of(&step) + length_of(&in_bulk) + 1);
            asm.emit(Op::Jump(length_of(&step)))?;
            asm.add_block(step);
            asm.add_block(in_bulk);
            asm.emit(next(1, back))?;
            doubt_values_of(asm, list)?;
        }
        compile_nodes(asm, list.close.as_slice())
    })?;
    forget_memories(asm, list)?;
    asm.emit(next(0, 1))?;
    asm.emit(Op::Jump(length_of(&all_items)))?;
    asm.add_block(all_items);
    Some(())
}

fn forget_memories(asm: &mut Assembler<'_>, list: &List) -> Option<()> {
    for &memory in &list.memories {
        let mut carried = asm.program.carried.iter();
        match carried.find(|(_, _, what)| *what == Carried::Reference(memory)) {
            Some(&(reference, _, _)) => asm.unset(reference.value)?,
            None => asm.emit(Op::ForgetSeen(memory))?,
        }
    }
    Some(())
}

fn compile_cells(
    asm: &mut Assembler<'_>,
    list: &List,
    items: Register,
    most: Register,
) -> Option<()> {
    let Some(cells) = bulk::cells(asm.format, list) else {
        return Some(());
    };
    let tallies = cells.tallies.iter();
    let totals = tallies.map(|&(_, total)| asm.register_of(Variable::Total(total)));
    let totals = totals.collect::<Option<_>>()?;
    let cells = Box::new(cells);
    asm.emit(Op::Cells {
        cells,
        totals,
        items,
        most,
    })
}

/// The registers of the fewest and the most items.
fn item_bounds(asm: &mut Assembler<'_>, list: &List) -> Option<[Register; 2]> {
    let [min, max] = [list.min, list.max].map(|end| i64::try_from(end).unwrap_or(i64::MAX));
    let (Some(count), true) = (&list.count, list.is_driven) else {
        return Some([asm.constant(min)?, asm.constant(max)?]);
    };
    let [least, most] = whole_bounds(asm, &count.value)?;
    let least = asm.compute_with(Function::Max, least, min)?;
    let most = match max {
        i64::MAX => most,
        _ => asm.compute_with(Function::Min, most, max)?,
    };
    asm.require(least, Comparison::AtMost, most)?;
    Some([least, most])
}

/// Compiles one number or one text, with the keys of every rule that it is.
fn compile_token(asm: &mut Assembler<'_>, node: NodeId) -> Option<()> {
    let format = asm.format;
    let rules: Vec<&Use> = format.rules_of(node).collect();
    let kind = &format.nodes[node].kind;
    if let Kind::Number(NumberKind::Scientific) = kind {
        return scientific(asm, node, &rules);
    }
    let (form, measure) = match kind {
        Kind::Number(NumberKind::Decimal) => (asm.form_of_decimals(), asm.form_of_decimals()),
        Kind::Number(_) => (Encoding::WHOLE, Encoding::WHOLE),
        _ => (Encoding::Text, Encoding::WHOLE),
    };
    let token = StepToken {
        node,
        bounds: token_bounds(asm, &rules, measure)?,
        slot: token_slot(asm, &rules)?,
        after: Separator::default(),
    };
    let op = match *kind {
        Kind::Number(NumberKind::Int) if is_signed(&rules) => Op::SignedInt(token),
        Kind::Number(NumberKind::Int) => Op::Int(token),
        Kind::Number(kind) => Op::Number(token, notation(asm, node, kind)?),
        _ => match run_of(format, node + 1) {
            Some(run) => Op::Run(token, Box::new(run)),
            None => Op::Text(token),
        },
    };
    asm.emit_open(op)?;
    for rule in rules {
        if form != Encoding::Text {
            check_length(asm, rule, token.slot)?;
        }
        leave(asm, rule, token.slot, form)?;
    }
    Some(())
}

/// The registers to read a token into. Those of a stored rule save a copy.
fn token_slot(asm: &mut Assembler<'_>, rules: &[&Use]) -> Option<MatchRegisters> {
    for rule in rules {
        if rule.is_stored && (rule.number.is_none() || rule.length.is_none()) {
            return asm.latest(rule.rule?);
        }
        // Until it is stored, a key could still read the rule's old value.
        if rule.length.is_some() || !rule.checks.is_empty() || !rule.terms.is_empty() {
            break;
        }
    }
    asm.slot()
}

fn scientific(asm: &mut Assembler<'_>, node: NodeId, rules: &[&Use]) -> Option<()> {
    let mut inner = [f64::NEG_INFINITY, f64::INFINITY];
    for rule in rules {
        if rule.is_watched() {
            return None;
        }
        let Some(range) = &rule.range else { continue };
        if let Some(low) = range.value.low() {
            inner[0] = inner[0].max(just_inside(low.constant_number()?, 1.0, false)?);
        }
        if let Some(high) = range.value.high() {
            let is_open = range.value.excludes_high();
            inner[1] = inner[1].min(just_inside(high.constant_number()?, -1.0, is_open)?);
        }
    }
    let token = StepToken {
        node,
        bounds: or_widest(asm, [None, None])?,
        slot: asm.slot()?,
        after: Separator::default(),
    };
    asm.emit_open(Op::Scientific(token, inner))
}

/// The notation of the number at `node`, with the one scale that all of a list's decimals share.
fn notation(asm: &Assembler<'_>, node: NodeId, kind: NumberKind) -> Option<NumberSyntax> {
    let scale = if kind.is_whole() { 0 } else { asm.scale };
    let own = NumberSyntax::of(asm.format, node, kind, &NoValues)?;
    Some(NumberSyntax { scale, ..own })
}

/// Whether the bounds suggest that many values are negative.
fn is_signed(rules: &[&Use]) -> bool {
    let ranges = rules.iter().filter_map(|rule| rule.range.as_ref());
    let mut lows = ranges.filter_map(|range| range.value.low());
    lows.any(|low| {
        low.operator() == Some(Operator::Negate)
            || low.constant_number().is_some_and(Number::is_negative)
    })
}

/// A number a little from `end` in this `direction`. Zero is exact in any notation.
fn just_inside(end: &Number, direction: f64, is_open: bool) -> Option<f64> {
    if *end == Number::ZERO && !is_open {
        return Some(0.0);
    }
    let near = end.ratio().to_f64()?.clamp(f64::MIN / 2.0, f64::MAX / 2.0);
    Some(near + direction * (near.abs() * MARGIN + f64::MIN_POSITIVE))
}

fn run_of(format: &Format, pattern: NodeId) -> Option<ClassRun> {
    let (class, min, max) = match format.nodes[pattern].kind {
        Kind::Repeat { pattern, min, max } => (pattern, min, max),
        _ => (pattern, 1, 1),
    };
    match &format.nodes[class].kind {
        Kind::Class(class) if !class.contains('\n') => {
            let class = (**class).clone();
            Some(ClassRun { class, min, max })
        }
        _ => None,
    }
}

/// The test for each of `alternatives`. Only one that begins like a later one matches ahead.
fn tests_of_alternatives(format: &Format, alternatives: &[NodeId]) -> Vec<EntryTest> {
    let mut tests: Vec<EntryTest> = alternatives
        .iter()
        .map(|&node| test_of_start(format, node))
        .collect();
    for (position, &node) in alternatives.iter().enumerate() {
        let is_alike = |later: &EntryTest| may_both_pass(&tests[position], later);
        if tests[position + 1..].iter().any(is_alike) {
            tests[position].ahead.push(node);
        }
    }
    tests
}

/// The test for the step that comes after `done` items.
fn test_of_step(format: &Format, list: &List, done: u64) -> EntryTest {
    let step = list.step(done);
    let start = *list.step_start(done);
    let after = match list.close {
        Some(close) if done > 0 => &format.nodes[close].start.bytes,
        _ => &format.nodes[list.node].follow,
    };
    let ahead = if list.is_guarded {
        &step[..1]
    } else if start.bytes.meets(after) {
        step
    } else {
        &[]
    };
    let mut prefix = Separator::default();
    let _ = extend(&mut prefix, format, step);
    EntryTest {
        start,
        prefix,
        ahead: ahead.to_vec(),
    }
}

fn test_of_start(format: &Format, node: NodeId) -> EntryTest {
    let mut prefix = Separator::default();
    let _ = extend(&mut prefix, format, &[node]);
    EntryTest {
        start: format.nodes[node].start,
        prefix,
        ahead: Vec::new(),
    }
}

/// Adds the literals that `nodes` begin with, and gives `None` once something else has come.
fn extend(prefix: &mut Separator, format: &Format, nodes: &[NodeId]) -> Option<()> {
    nodes
        .iter()
        .try_for_each(|&node| match &format.nodes[node].kind {
            Kind::Literal(bytes) => bytes.iter().try_for_each(|&byte| prefix.push(byte)),
            Kind::Sequence(parts) => extend(prefix, format, parts),
            Kind::Rule(_) | Kind::Text(_) => extend(prefix, format, &[node + 1]),
            _ => None,
        })
}

fn may_both_pass(one: &EntryTest, other: &EntryTest) -> bool {
    let in_both = one.prefix.mask & other.prefix.mask;
    let may_be_empty = one.start.may_be_empty || other.start.may_be_empty;
    (one.prefix.word ^ other.prefix.word) & in_both == 0
        && (may_be_empty || one.start.bytes.meets(&other.start.bytes))
}
