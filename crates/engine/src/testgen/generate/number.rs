//! Picking a number that meets its keys, and spelling it.

use num_bigint::BigInt;
use support::number::{Number, Spelling};

use super::analysis::NumberRole;
use super::choices::Choices;
use super::decisions::forced_value;
use super::distribution::ValueSpan;
use super::growth::NestRoom;
use super::narrow::{Allowed, ENOUGH_PLACES};
use super::units::push_units;
use super::window::{Quantity, Window};
use super::{DeadEnd, budget};
use crate::spec::expr::Value;
use crate::spec::format::{MemoryId, NumberKind};

/// How many fresh draws are tried for a value that some goal refuses.
const DRAWS: u32 = 64;
/// The most leading zeros of a `digits` that has no greatest `length`.
const USUAL_ZEROS: u64 = 2;
/// The most digits that survive a `double`.
const SIGNIFICANT_DIGITS: usize = 15;

/// A number as a draft has it.
pub(super) struct DraftNumber<'a> {
    pub text: &'a [u8],
    pub value: Number,
    pub places: u32,
}

impl<'a> DraftNumber<'a> {
    pub(super) fn parse(text: &'a [u8]) -> Option<Self> {
        let spelling = Spelling::of(str::from_utf8(text).ok()?)?;
        let value = spelling.value()?;
        let places = match spelling.exponent {
            Some(_) => value.places()?,
            None => spelling.places()? as u32,
        };
        Some(Self {
            text,
            value,
            places,
        })
    }
}

/// Writes the number that `allowed` is about.
pub(super) struct NumberWriter<'w> {
    pub allowed: Allowed<'w>,
    pub choices: &'w mut Choices,
    pub out: &'w mut Vec<u8>,
    /// The room in the nest that is being made up around the number, if one is.
    pub room: Option<NestRoom<'w>>,
    /// Whether the number is in an input that is to violate a constraint.
    pub is_violating: bool,
}

impl NumberWriter<'_> {
    /// Writes a new number, and returns it.
    pub(super) fn write_new(&mut self) -> Result<Number, DeadEnd> {
        let value = self.new_value()?;
        self.spell(&value);
        Ok(value)
    }

    /// Writes the allowed number that is nearest to `old`, and returns it.
    pub(super) fn write_repaired(&mut self, old: &DraftNumber<'_>) -> Result<Number, DeadEnd> {
        let Allowed { context, node, .. } = self.allowed;
        let value = self.repaired_value(&old.value, old.places)?;
        let is_spelled_well = context.decimals(node).allows(old.places.into())
            && context.length(node).allows(old.text.len() as u64);
        if value == old.value && is_spelled_well {
            self.out.extend_from_slice(old.text);
        } else {
            self.spell(&value);
        }
        Ok(value)
    }

    fn repaired_value(&mut self, old: &Number, old_places: u32) -> Result<Number, DeadEnd> {
        let Allowed { context, node, .. } = self.allowed;
        let preferred = Value::Number(old.clone());
        match forced_value(context, self.choices, node, Some(&preferred))? {
            Some(Value::Number(value)) => Ok(value),
            _ => self.allowed.repaired(old, old_places),
        }
    }

    fn new_value(&mut self) -> Result<Number, DeadEnd> {
        let Allowed { context, node, .. } = self.allowed;
        // Counting up from zero to each new unique value would be quadratic in a long list.
        let needs_dealing = self.is_violating && context.unique_memory(node).is_some();
        if self.choices.is_plain() && !needs_dealing {
            return self.repaired_value(&Number::ZERO, 0);
        }
        if let Some(Value::Number(value)) = forced_value(context, self.choices, node, None)? {
            return Ok(value);
        }
        let mut window = self.allowed.free_window()?;
        if let Some(room) = &self.room {
            room.narrow_number(context, node, &mut window);
        }
        let is_size = match context.analysis.role(node) {
            NumberRole::Size => true,
            NumberRole::Scale => self.choices.treats_scale_as_size(),
            NumberRole::Value => false,
        };
        if is_size {
            return self.new_size(window);
        }
        if self.choices.takes_bound()
            && context.is_lone(node)
            && let Ok(greatest) = self.allowed.near(&window, &window.high)
        {
            return Ok(greatest);
        }
        if let Some(earlier) = self.choices.repeated_number()
            && window.clamp(&earlier) == earlier
            && self.allowed.accepts(&earlier)
        {
            return Ok(earlier);
        }
        let mut value = self.acceptable_draw(&window)?;
        if self.allowed.kind == NumberKind::Scientific {
            value = self.with_fewer_digits(&window, value);
        }
        self.choices.offer_number_to_repeat(&value);
        Ok(value)
    }

    fn new_size(&mut self, mut window: Window) -> Result<Number, DeadEnd> {
        let Allowed { context, node, .. } = self.allowed;
        let written = self.out.len() as u64;
        budget::narrow_size(context, self.choices, node, written, &mut window);
        let width = (&window.high - &window.low)
            .to_i64()
            .map_or(u64::MAX, i64::unsigned_abs);
        let offset = self.choices.size(0, width);
        let is_within_reach =
            |value: &Number| value - &window.low <= self.choices.plan.reach.into();
        let interesting: Vec<Number> = context.interesting(node).filter(is_within_reach).collect();
        let wanted = match self.choices.interesting_size(&interesting) {
            Some(value) => value.clone(),
            None if offset == width => window.high.clone(),
            None => &window.low + &offset.into(),
        };
        if let Some(path) = &mut self.choices.path {
            path.sizes.extend(wanted.to_i64());
        }
        self.allowed.near(&window, &wanted)
    }

    fn acceptable_draw(&mut self, window: &Window) -> Result<Number, DeadEnd> {
        let span = self.allowed.span(window);
        let earlier_failures = self.choices.failures;
        let mut found = None;
        for draws in 0..DRAWS {
            let drawn = match &span {
                Some(span) => self.draw(span, window.scale, draws),
                None => Some(self.draw_big(window)),
            };
            let Some(value) = drawn else { break };
            if self.allowed.accepts(&value) {
                found = Some(value);
                break;
            }
            self.choices.failures += 1;
        }
        self.choices.failures = earlier_failures;
        found.ok_or_else(|| self.allowed.no_value())
    }

    /// One candidate, or `None` if a `unique` has used up every value.
    fn draw(&mut self, span: &ValueSpan, scale: u32, earlier_draws: u32) -> Option<Number> {
        let Allowed { context, node, .. } = self.allowed;
        let units = if let Some(memory) = context.unique_memory(node)
            && earlier_draws >= 2
            && scale == 0
        {
            self.unseen(memory, span)?
        } else if let Some(order) = context.order(node)
            && earlier_draws == 0
        {
            let (from, goal) = if order.is_ascending() {
                (span.low, span.high)
            } else {
                (span.high, span.low)
            };
            self.choices.value_in_order(node, from, goal, order.later)
        } else {
            self.choices.value(node, span, context.later_items(node))
        };
        Some(Number::Word { units, scale })
    }

    fn draw_big(&mut self, window: &Window) -> Number {
        let Allowed { context, node, .. } = self.allowed;
        let units = |value: &Number| value.floor_units(window.scale);
        let interesting: Vec<BigInt> = context.interesting(node).map(|own| units(&own)).collect();
        let [low, high] = [&window.low, &window.high].map(units);
        let drawn = self.choices.big_value(node, &low, &high, &interesting);
        Number::scaled(drawn, window.scale)
    }

    /// A member of `span` that `memory` has not seen, however few are left.
    fn unseen(&mut self, memory: MemoryId, span: &ValueSpan) -> Option<i64> {
        let constraints = &self.allowed.context.constraints;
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

    /// `value` with few significant digits, if that is acceptable too.
    fn with_fewer_digits(&mut self, window: &Window, value: Number) -> Number {
        let Allowed { context, node, .. } = self.allowed;
        let units = value.floor_units(window.scale);
        let kept = 1 + self.choices.up_to(SIGNIFICANT_DIGITS as u64 - 1) as usize;
        let dropped = units.magnitude().to_string().len().saturating_sub(kept);
        let step = BigInt::from(10).pow(dropped as u32);
        let short = Number::scaled(units / &step * step, window.scale);
        let is_special = value == window.high || context.interesting(node).any(|own| own == value);
        if !is_special && window.contains(&short) && self.allowed.accepts(&short) {
            return short;
        }
        value
    }

    fn spell(&mut self, value: &Number) {
        let Allowed { context, node, .. } = self.allowed;
        if self.allowed.kind == NumberKind::Scientific && self.spell_with_exponent(value) {
            return;
        }
        let decimals = context.decimals(node);
        let least_places = value
            .places()
            .unwrap_or(ENOUGH_PLACES)
            .max(decimals.least as u32);
        let most_places =
            (decimals.limit().unwrap_or(0).min(ENOUGH_PLACES.into()) as u32).max(least_places);
        let is_padded = self.choices.one_in(3);
        let spare = most_places - least_places;
        let places = match self.choices.unusual_padding(spare.into()) {
            Some(zeros) => least_places + zeros as u32,
            None if is_padded => most_places,
            None => least_places,
        };
        let width = if self.allowed.kind == NumberKind::Digits {
            self.width(context.length(node), value)
        } else {
            0
        };
        match value.units(places) {
            Some(units) if width == 0 => push_units(self.out, units, places, places),
            _ => {
                let text = value.with_places(places);
                self.out
                    .resize(self.out.len() + width.saturating_sub(text.len()), b'0');
                self.out.extend(text.bytes());
            }
        }
    }

    /// Writes `value` with an exponent, unless it is better written plainly this time. Says which.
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

    /// How many characters a `digits` is to have, with its leading zeros.
    fn width(&mut self, length: Quantity, value: &Number) -> usize {
        let least = length.least.max(value.to_string().len() as u64);
        let spare = length
            .limit()
            .map_or(USUAL_ZEROS, |most| most.saturating_sub(least));
        (least + self.choices.unusual_padding(spare).unwrap_or(0)) as usize
    }
}
