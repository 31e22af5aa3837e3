//! Writing a number that meets its keys.

use num_bigint::BigInt;
use support::number::Number;

use super::analysis::Role;
use super::builder::{Builder, Built, MAX_EARLIER, Model};
use super::context::Unread;
use super::distribution::Span;
use super::narrow::ENOUGH_PLACES;
use super::plan::{Cap, Size};
use super::units::push_units;
use super::window::Window;
use crate::input::constraints::{Occurrence, Slot};
use crate::input::tree::Edited;
use crate::spec::expr::Value;
use crate::spec::format::{Demand, End, Measure, MemoryId, NodeId, NumberKind};

/// How many fresh draws are tried for a value that some goal refuses.
const DRAWS: u32 = 64;
/// The most leading zeros of a `digits` that has no greatest `length`.
const USUAL_ZEROS: u64 = 2;
/// More would not survive a `double`.
const SIGNIFICANT_DIGITS: usize = 15;

/// A number as a draft has it.
struct Spelled<'a> {
    text: &'a [u8],
    value: Number,
    places: u32,
}

impl<'a> Spelled<'a> {
    fn parse(text: &'a [u8]) -> Option<Self> {
        let value = Number::parse(str::from_utf8(text).ok()?)?;
        let places = if text.iter().any(|byte| byte.eq_ignore_ascii_case(&b'e')) {
            value.places()?
        } else {
            text.iter()
                .rev()
                .position(|&byte| byte == b'.')
                .unwrap_or(0) as u32
        };
        Some(Self {
            text,
            value,
            places,
        })
    }
}

impl Builder<'_> {
    pub(super) fn number(&mut self, node: NodeId, kind: NumberKind, model: Model<'_>) -> Built {
        let location = self.location();
        let text = model.map(Edited::text);
        let is_forced = model.is_some_and(|model| self.is_forced(model));
        let value = match text.as_deref().and_then(Spelled::parse) {
            Some(old) if is_forced => self.write_as_it_is(node, old)?,
            Some(old) => self.write_repaired(node, kind, &old)?,
            None => {
                let value = self.new_value(node, kind)?;
                self.spell_number(node, kind, &value);
                value
            }
        };
        let value = Slot::Value(Value::Number(value));
        self.number = Occurrence {
            location,
            value,
            ..Occurrence::default()
        };
        Ok(())
    }

    fn write_as_it_is(&mut self, node: NodeId, old: Spelled<'_>) -> Built<Number> {
        self.out.extend_from_slice(old.text);
        // The keys see only the value, so its spelling is checked here.
        let decimals = self.context.decimals(node);
        let places = u64::from(old.places);
        if !decimals.allows(places) {
            let end = if places < decimals.least {
                End::Min
            } else {
                End::Max
            };
            let format = self.format;
            let rule = format
                .number_rules(node)
                .find(|&id| format.uses[id].decimals.is_some());
            let demand = Demand::Bound(Measure::Decimals, end);
            self.violate(rule.map(|id| format.constraint(id, demand)), "")?;
        }
        Ok(old.value)
    }

    fn write_repaired(
        &mut self,
        node: NodeId,
        kind: NumberKind,
        old: &Spelled<'_>,
    ) -> Built<Number> {
        let value = self.repaired_value(node, kind, &old.value, old.places)?;
        let is_spelled_well = self.context.decimals(node).allows(old.places.into())
            && self.context.length(node).allows(old.text.len() as u64);
        if value == old.value && is_spelled_well {
            self.out.extend_from_slice(old.text);
        } else {
            self.spell_number(node, kind, &value);
        }
        Ok(value)
    }

    /// How many characters a `digits` is to have, with its leading zeros.
    fn width(&mut self, node: NodeId, value: &Number) -> usize {
        let length = self.context.length(node);
        let least = length.least.max(value.to_string().len() as u64);
        let spare = length
            .most
            .map_or(USUAL_ZEROS, |most| most.saturating_sub(least));
        (least + self.choices.unusual_padding(spare).unwrap_or(0)) as usize
    }

    /// False if the number is better written plainly this time.
    fn spell_with_exponent(&mut self, value: &Number) -> bool {
        let Some(places) = value.places() else {
            return false;
        };
        let is_long = value.with_places(places).len() > SIGNIFICANT_DIGITS;
        if !is_long && !self.choices.one_in(2) {
            return false;
        }
        let digits = value.abs().floor_units(places).to_string();
        let exponent = digits.len() as i64 - 1 - i64::from(places);
        let sign = if value.is_negative() { "-" } else { "" };
        let (first, rest) = digits.split_at(1);
        let rest = rest.trim_end_matches('0');
        let point = if rest.is_empty() { "" } else { "." };
        let exponent = if self.choices.one_in(4) {
            format!("E{exponent:+03}")
        } else {
            format!("e{exponent}")
        };
        self.out
            .extend(format!("{sign}{first}{point}{rest}{exponent}").bytes());
        true
    }

    fn spell_number(&mut self, node: NodeId, kind: NumberKind, value: &Number) {
        if kind == NumberKind::Scientific && self.spell_with_exponent(value) {
            return;
        }
        let decimals = self.context.decimals(node);
        let least_places = value
            .places()
            .unwrap_or(ENOUGH_PLACES)
            .max(decimals.least as u32);
        let most_places =
            (decimals.most.unwrap_or(0).min(ENOUGH_PLACES.into()) as u32).max(least_places);
        let mut places = if self.choices.one_in(3) {
            most_places
        } else {
            least_places
        };
        if let Some(zeros) = self
            .choices
            .unusual_padding((most_places - least_places).into())
        {
            places = least_places + zeros as u32;
        }
        let width = if kind == NumberKind::Digits {
            self.width(node, value)
        } else {
            0
        };
        match value.units(places) {
            Some(units) if width == 0 => push_units(&mut self.out, units, places, places),
            _ => {
                let text = value.with_places(places);
                self.out
                    .resize(self.out.len() + width.saturating_sub(text.len()), b'0');
                self.out.extend(text.bytes());
            }
        }
    }

    fn repaired_value(
        &mut self,
        node: NodeId,
        kind: NumberKind,
        old: &Number,
        old_places: u32,
    ) -> Built<Number> {
        match self.dictated(node, Some(&Value::Number(old.clone())))? {
            Some(Value::Number(value)) => Ok(value),
            _ => self.context.repaired(node, kind, old, old_places),
        }
    }

    fn new_value(&mut self, node: NodeId, kind: NumberKind) -> Built<Number> {
        // Counting up from zero to each new unique value would be quadratic in a long list.
        let needs_dealing = self.violating.is_some() && self.context.unique_memory(node).is_some();
        if self.choices.is_plain() && !needs_dealing {
            return self.repaired_value(node, kind, &Number::ZERO, 0);
        }
        if let Some(Value::Number(value)) = self.dictated(node, None)? {
            return Ok(value);
        }
        let mut window = self.context.free_window(node, kind)?;
        self.narrow_by_growth(node, &mut window);
        let is_size = match self.context.analysis.role(node) {
            Role::Size => true,
            Role::Scale => self.choices.treats_scale_as_size(),
            Role::Value => false,
        };
        if is_size {
            return self.new_size(node, window);
        }
        if self.choices.takes_bound()
            && self.context.is_lone(node)
            && let Ok(greatest) = self.context.near(node, &window, &window.high)
        {
            return Ok(greatest);
        }
        if let Some(earlier) = self.choices.repeated(&self.earlier_numbers)
            && window.clamp(earlier) == *earlier
            && self.context.is_acceptable(node, earlier)
        {
            return Ok(earlier.clone());
        }
        let mut value = self.acceptable_draw(node, &window)?;
        if kind == NumberKind::Scientific {
            value = self.with_fewer_digits(node, &window, value);
        }
        if self.choices.repeats && self.earlier_numbers.len() < MAX_EARLIER {
            self.earlier_numbers.push(value.clone());
        }
        Ok(value)
    }

    /// `value` with few significant digits, if that is acceptable too.
    fn with_fewer_digits(&mut self, node: NodeId, window: &Window, value: Number) -> Number {
        let units = value.floor_units(window.scale);
        let kept = 1 + self.choices.up_to(SIGNIFICANT_DIGITS as u64 - 1) as usize;
        let dropped = units.magnitude().to_string().len().saturating_sub(kept);
        let step = BigInt::from(10).pow(dropped as u32);
        let short = Number::scaled(units / &step * step, window.scale);
        let is_special =
            value == window.high || self.context.interesting(node).any(|own| own == value);
        if !is_special && window.contains(&short) && self.context.is_acceptable(node, &short) {
            return short;
        }
        value
    }

    fn new_size(&mut self, node: NodeId, mut window: Window) -> Built<Number> {
        let context = &self.context;
        let plan = self.choices.plan;
        let whole = window.clone();
        // One item may then take what the budget has left, since the others will be small.
        let shares = plan.size() == Size::Max && context.shares_a_total(node);
        let left = plan.values.saturating_sub(self.out.len() as u64 / 2);
        window.keep_where(|value| {
            *value == whole.low
                || context.weight_if(node, value, Unread::Unknown) <= plan.values
                || shares && context.weight_in(node, value, Unread::Unknown, 1) <= left
        });
        let affordable = window.high.clone();
        window.keep_where(|value| *value == whole.low || context.is_checkable(node, value));
        if window.high < whole.high {
            self.cap = Some(if window.high < affordable {
                Cap::LoopSteps
            } else {
                Cap::Values
            });
        }

        let width = (&window.high - &window.low)
            .to_i64()
            .map_or(u64::MAX, i64::unsigned_abs);
        let offset = self.choices.size(0, width);
        let is_within_reach = |value: &Number| value - &window.low <= plan.reach.into();
        let interesting: Vec<Number> = context.interesting(node).filter(is_within_reach).collect();
        let wanted = match self.choices.interesting_size(&interesting) {
            Some(value) => value.clone(),
            None if offset == width => window.high.clone(),
            None => &window.low + &offset.into(),
        };
        if let Some(path) = &mut self.choices.path {
            path.sizes.extend(wanted.to_i64());
        }
        context.near(node, &window, &wanted)
    }

    fn acceptable_draw(&mut self, node: NodeId, window: &Window) -> Built<Number> {
        let span = self.context.span(node, window);
        let earlier_failures = self.choices.failures;
        let mut found = None;
        for draws in 0..DRAWS {
            let drawn = match &span {
                Some(span) => self.draw(node, span, window.scale, draws),
                None => Some(self.draw_big(node, window)),
            };
            let Some(value) = drawn else { break };
            if self.context.is_acceptable(node, &value) {
                found = Some(value);
                break;
            }
            self.choices.failures += 1;
        }
        self.choices.failures = earlier_failures;
        found.ok_or_else(|| self.context.no_value(node))
    }

    /// `None` if a `unique` has used up every value.
    fn draw(
        &mut self,
        node: NodeId,
        span: &Span,
        scale: u32,
        earlier_draws: u32,
    ) -> Option<Number> {
        let units = if let Some(memory) = self.context.unique_memory(node)
            && earlier_draws >= 2
            && scale == 0
        {
            self.unseen(memory, span)?
        } else if let Some(order) = self.context.order(node)
            && earlier_draws == 0
        {
            let (from, goal) = if order.is_ascending() {
                (span.low, span.high)
            } else {
                (span.high, span.low)
            };
            self.choices.value_in_order(node, from, goal, order.later)
        } else {
            self.choices
                .value(node, span, self.context.later_items(node))
        };
        Some(Number::Word { units, scale })
    }

    fn draw_big(&mut self, node: NodeId, window: &Window) -> Number {
        let units = |value: &Number| value.floor_units(window.scale);
        let interesting: Vec<BigInt> = self
            .context
            .interesting(node)
            .map(|value| units(&value))
            .collect();
        let drawn = self.choices.big_value(
            node,
            &units(&window.low),
            &units(&window.high),
            &interesting,
        );
        Number::scaled(drawn, window.scale)
    }

    /// A member of `span` that `memory` has not seen, however few are left.
    fn unseen(&mut self, memory: MemoryId, span: &Span) -> Option<i64> {
        let constraints = &self.context.constraints;
        let is_new = |units: i64| !constraints.has_seen(memory, &Value::Number(Number::int(units)));
        if let Some(units) = self.choices.deal(memory, span, is_new) {
            return Some(units);
        }
        if constraints.seen(memory) as u64 >= span.size() {
            return None;
        }
        // A retry may have dealt values that were then taken back.
        self.choices.reshuffle(memory);
        self.choices.deal(memory, span, is_new)
    }
}
