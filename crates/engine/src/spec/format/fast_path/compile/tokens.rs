//! Compiling one number or one text, with the bounds of every rule that it is.

use num_traits::ToPrimitive;
use support::number::{MAX_SCALE, Number};

use super::super::{Form, Function, Notation, Op, Register, Run, Separator, Slot, Token};
use super::Compiler;
use crate::spec::expr::{Bounds, Expr, Operator};
use crate::spec::format::{Check, Format, Kind, NodeId, NumberKind, Use, UseId, Variable};

/// The places that a decimal may have in a register when `decimals` sets no limit.
const DEFAULT_SCALE: u32 = 9;
/// Far more than the error of turning a number into an `f64`.
const MARGIN: f64 = 1e-12;

/// Enough decimal places for each number inside `node`.
pub(super) fn scale_within(format: &Format, node: NodeId) -> u32 {
    let is_decimal =
        |&inner: &NodeId| matches!(format.nodes[inner].kind, Kind::Number(NumberKind::Decimal));
    let most_places = |inner| {
        places(format, inner)
            .map(|[_, most]| most)
            .filter(|&most| most <= MAX_SCALE)
    };
    let scales = format.subtree(node).filter(is_decimal).map(most_places);
    scales
        .map(|scale| scale.unwrap_or(DEFAULT_SCALE))
        .max()
        .unwrap_or(0)
}

/// The fewest and the most decimal places of the number at `node`, if those are constant.
fn places(format: &Format, node: NodeId) -> Option<[u32; 2]> {
    let (mut least, mut most) = (0, u32::MAX);
    let keys = format
        .number_rules(node)
        .filter_map(|id| format.uses[id].decimals.as_ref());
    for key in keys {
        let whole = |end: &Expr<Variable>| u32::try_from(constant(end)?.to_i64()?).ok();
        if let Some(low) = key.value.low() {
            least = least.max(whole(low)?);
        }
        if let Some(high) = key.value.high() {
            most = most.min(whole(high)?.checked_sub(key.value.excludes_high().into())?);
        }
    }
    Some([least, most])
}

fn constant(expr: &Expr<Variable>) -> Option<&Number> {
    expr.constant()?.number()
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
        if let Check::Equals(formula) = check {
            bounds.push(Bounds::Exactly(formula.value.clone()));
        }
    }
    bounds
}

/// Whether the bounds suggest that many values are negative.
fn is_signed(format: &Format, rules: &[UseId]) -> bool {
    let mut lows = rules
        .iter()
        .filter_map(|&id| format.uses[id].range.as_ref()?.value.low());
    lows.any(|low| {
        low.operator() == Some(Operator::Negate) || constant(low).is_some_and(Number::is_negative)
    })
}

impl Compiler<'_> {
    pub(super) fn token(&mut self, node: NodeId) -> Option<()> {
        let format = self.format;
        let rules: Vec<UseId> = format.number_rules(node).collect();
        let kind = &format.nodes[node].kind;
        if let Kind::Number(NumberKind::Scientific) = kind {
            return self.scientific(node, &rules);
        }
        let (form, measure) = match kind {
            Kind::Number(NumberKind::Decimal) => (self.form_of_decimals(), self.form_of_decimals()),
            Kind::Number(_) => (Form::WHOLE, Form::WHOLE),
            _ => (Form::Text, Form::WHOLE),
        };
        let token = Token {
            node,
            bounds: self.token_bounds(&rules, measure)?,
            slot: self.token_slot(&rules)?,
            after: Separator::default(),
        };
        let op = match *kind {
            Kind::Number(NumberKind::Int) if is_signed(format, &rules) => Op::SignedInt(token),
            Kind::Number(NumberKind::Int) => Op::Int(token),
            Kind::Number(kind) => Op::Number(token, self.notation(node, kind)?),
            _ => match run_of(format, node + 1) {
                Some(run) => Op::Run(token, Box::new(run)),
                None => Op::Text(token),
            },
        };
        self.open_token = Some(self.program.ops.len());
        self.emit(op)?;
        for id in rules {
            if form != Form::Text {
                self.check_length(&format.uses[id], token.slot)?;
            }
            self.leave(id, token.slot, form)?;
        }
        Some(())
    }

    fn notation(&self, node: NodeId, kind: NumberKind) -> Option<Notation> {
        let [least_places, most_places] = places(self.format, node)?;
        let scale = if kind.is_whole() { 0 } else { self.scale };
        Some(Notation {
            kind,
            scale,
            least_places,
            most_places: most_places.min(scale),
        })
    }

    /// Reading straight into the slot of a rule saves a copy.
    fn token_slot(&mut self, rules: &[UseId]) -> Option<Slot> {
        let uses = &self.format.uses;
        let mut up_to_first_check = Vec::new();
        for rule in rules.iter().map(|&id| &uses[id]) {
            up_to_first_check.push(rule);
            // Until it is stored, a key could still read the rule's old value.
            if rule.length.is_some() || !rule.checks.is_empty() || !rule.terms.is_empty() {
                break;
            }
        }
        let is_early =
            |rule: &&&Use| rule.is_stored && (rule.number.is_none() || rule.length.is_none());
        match up_to_first_check.iter().find(is_early) {
            Some(rule) => self.latest(rule.rule?),
            None => self.slot(),
        }
    }

    /// The registers of the tightest bounds that `rules` give. They are worked out beforehand.
    fn token_bounds(&mut self, rules: &[UseId], form: Form) -> Option<[Register; 2]> {
        let format = self.format;
        let mut tightest = [None, None];
        for (position, &id) in rules.iter().enumerate() {
            let rule = &format.uses[id];
            for bounds in bounds_of(rule) {
                let is_changed =
                    |&&variable: &&Variable| format.changes_within(variable, rule.body);
                if position > 0 && bounds.variables().iter().any(is_changed) {
                    return None;
                }
                let ends = self.bounds(&bounds, form)?;
                for (side, function) in [Function::Max, Function::Min].into_iter().enumerate() {
                    tightest[side] = match (tightest[side], ends[side]) {
                        (Some(known), Some(end)) => Some(self.compute(function, known, end)?),
                        (known, end) => known.or(end),
                    };
                }
            }
        }
        self.or_widest(tightest)
    }

    fn scientific(&mut self, node: NodeId, rules: &[UseId]) -> Option<()> {
        let mut inner = [f64::NEG_INFINITY, f64::INFINITY];
        for rule in rules.iter().map(|&id| &self.format.uses[id]) {
            if rule.is_watched() {
                return None;
            }
            let Some(range) = &rule.range else { continue };
            if let Some(low) = range.value.low() {
                inner[0] = inner[0].max(just_inside(constant(low)?, 1.0, false)?);
            }
            if let Some(high) = range.value.high() {
                let is_open = range.value.excludes_high();
                inner[1] = inner[1].min(just_inside(constant(high)?, -1.0, is_open)?);
            }
        }
        let token = Token {
            node,
            bounds: self.or_widest([None, None])?,
            slot: self.slot()?,
            after: Separator::default(),
        };
        self.open_token = Some(self.program.ops.len());
        self.emit(Op::Scientific(token, inner))
    }
}

/// A number a little from `end` in this `direction`. Zero is exact in any notation.
fn just_inside(end: &Number, direction: f64, is_open: bool) -> Option<f64> {
    if *end == Number::ZERO && !is_open {
        return Some(0.0);
    }
    let near = end.ratio().to_f64()?.clamp(f64::MIN / 2.0, f64::MAX / 2.0);
    Some(near + direction * (near.abs() * MARGIN + f64::MIN_POSITIVE))
}

fn run_of(format: &Format, pattern: NodeId) -> Option<Run> {
    let (class, min, max) = match format.nodes[pattern].kind {
        Kind::Repeat { pattern, min, max } => (pattern, min, max),
        _ => (pattern, 1, 1),
    };
    match &format.nodes[class].kind {
        Kind::Class(class) if !class.contains('\n') => {
            let class = (**class).clone();
            Some(Run { class, min, max })
        }
        _ => None,
    }
}
