//! Reading one number, and saying what is wrong if it is misspelled or no number at all.

use support::diagnostic::Diagnostic;
use support::number::{MAX_DECIMAL_DIGITS, MAX_DIGITS, Number};
use support::text::quote;

use super::faults::Cause;
use super::spelling::{Spelling, is_digit};
use super::{Flow, Reader, Stop};
use crate::input::constraints::{Occurrence, Slot, Span};
use crate::spec::expr::{Interval, Value};
use crate::spec::format::{
    ByteSet, Kind, Limits, Measure, NodeId, NumberKind, Start, Symbol, UseId,
};

/// Well past what any floating-point type of a contest holds.
const MAX_EXPONENT: u64 = 999;

/// `mantissa` times the power of ten that `exponent`, such as `e-7` or nothing, stands for.
fn with_exponent(mantissa: Number, exponent: &[u8]) -> Option<Number> {
    let Some(digits) = exponent.get(1..) else {
        return Some(mantissa);
    };
    let power: i64 = str::from_utf8(digits).ok()?.parse().ok()?;
    if power.unsigned_abs() > MAX_EXPONENT {
        return None;
    }
    let factor = match u32::try_from(-power) {
        Ok(places) => Number::scaled(1, places),
        Err(_) => Number::int(10).power(power)?,
    };
    Some(&mantissa * &factor)
}

/// A `decimals` key that a number violates.
struct WrongDecimals<'a> {
    rule: UseId,
    limits: &'a Limits,
    interval: Interval,
}

impl WrongDecimals<'_> {
    /// The allowed number of places nearest to `places`, if `value` can be written with it.
    fn nearest_places(&self, places: u64, value: &Number) -> Option<u32> {
        let nearest = if self.interval.is_above(&places.into()) {
            self.interval.least(0)?
        } else {
            self.interval.greatest(0)?
        };
        if !self.interval.contains(&nearest) {
            return None;
        }
        let nearest = u32::try_from(nearest.to_i64()?).ok()?;
        let can_be_written = value.places()? <= nearest && nearest as usize <= MAX_DECIMAL_DIGITS;
        can_be_written.then_some(nearest)
    }
}

impl<'a> Reader<'a> {
    /// Reads a number into `self.number`, whose value stays faulty if it has no plain one.
    pub(super) fn number(&mut self, node: NodeId, kind: NumberKind) -> Flow {
        let place = &self.format.nodes[node];
        if !place.start.allows(self.input.next()) {
            let loose_start = Start {
                bytes: place.start.bytes | ByteSet::from_iter(*b"+."),
                may_be_empty: false,
            };
            self.skip_stray_space(&loose_start)?;
        }
        let location = self.input.location();
        self.number = Occurrence {
            location,
            end: location.offset,
            value: Slot::Faulty,
            ..Occurrence::default()
        };
        let Some(spelling) = self.input.spelling(location.offset, kind, &place.follow) else {
            return self.not_a_number(node, kind);
        };
        let end = spelling.end();
        let whole = self.input.slice(spelling.whole.start, spelling.whole.end);
        let fraction = self
            .input
            .slice(spelling.fraction.start, spelling.fraction.end);
        let Some(value) = Number::from_digits(spelling.sign == Some(b'-'), whole, fraction) else {
            return Err(self.too_long(node));
        };
        let slip = spelling.slip(kind, whole);
        let Some(value) = with_exponent(value, self.input.slice(spelling.exponent.start, end))
        else {
            let name = self.name_of(node);
            let message = format!("{name} has an exponent past the limit of {MAX_EXPONENT}");
            return self.reject_number(node, Span::new(location, end), Diagnostic::error(message));
        };
        let wrong_decimals = match kind {
            NumberKind::Decimal => self.check_decimals(node, spelling.places()),
            _ => None,
        };
        self.number.end = end;
        if slip.is_some() || wrong_decimals.is_some() {
            return self.misspelled(node, &spelling, value, slip, wrong_decimals);
        }
        self.input.advance_in_line((end - location.offset) as usize);
        self.number.value = Slot::Value(Value::Number(value));
        Ok(())
    }

    /// The `decimals` key that a number with so many `places` violates, if any.
    fn check_decimals(&mut self, node: NodeId, places: u64) -> Option<WrongDecimals<'a>> {
        let format = self.format;
        let constraints = &mut self.constraints;
        for rule in format.number_rules(node) {
            let Some(limits) = &format.uses[rule].decimals else {
                continue;
            };
            let Some(interval) = constraints.interval(limits, node, self.number.location) else {
                continue;
            };
            let places = Number::from(places);
            constraints.cover(rule, Measure::Decimals, &interval, &places);
            if !interval.contains(&places) {
                return Some(WrongDecimals {
                    rule,
                    limits,
                    interval,
                });
            }
        }
        None
    }

    /// Takes a misspelling as a slip if the value is plain, and otherwise as a fault.
    #[cold]
    fn misspelled(
        &mut self,
        node: NodeId,
        spelling: &Spelling,
        value: Number,
        slip: Option<&'static str>,
        wrong_decimals: Option<WrongDecimals<'_>>,
    ) -> Flow {
        let span = Span::new(self.number.location, spelling.end());
        let name = self.name_of(node);
        let written = quote(self.input.slice(span.start.offset, span.end));
        if self.may_be_thousands(node, spelling, &value) {
            let message =
                format!("{name} is {written}, where the comma may mark decimals or thousands");
            let advice = "write decimals after a point, and thousands with no mark";
            return self.reject_number(node, span, Diagnostic::error(message).note(advice));
        }

        let places = spelling.places();
        let fixed_places = match &wrong_decimals {
            Some(key) => key.nearest_places(places, &value),
            None => Some(places as u32),
        };
        let decimals_fault = wrong_decimals.map(|key| {
            self.constraints
                .decimals_fault(key.rule, key.limits, &key.interval, places)
        });
        let cannot_fix_decimals = fixed_places.is_none() || self.may_have_decimal_comma(spelling);
        let diagnostic = match (slip, decimals_fault) {
            (_, Some(fault)) if cannot_fix_decimals => {
                return self.reject_number(node, span, fault);
            }
            (Some(slip), _) => Diagnostic::error(format!("{name} is {written}, with {slip}")),
            (None, fault) => fault.expect("a misspelling is a slip or has wrong decimals"),
        };

        let fixed = self.respell(node, spelling, &value, fixed_places.unwrap_or_default());
        let diagnostic = diagnostic.note(format!("write {}", quote(&fixed)));
        self.number.value = Slot::Value(Value::Number(value));
        let kind = slip.unwrap_or("decimals");
        self.slip(kind, span.end, fixed.as_bytes(), |this| {
            diagnostic.note(this.constraints.context(node))
        })
    }

    fn reject_number(&mut self, node: NodeId, span: Span, diagnostic: Diagnostic) -> Flow {
        self.input.advance_to(span.end);
        self.report_at(node, Cause::Value, span, diagnostic)
    }

    /// The strict form of a number. `digits` keeps its leading zeros.
    fn respell(&self, node: NodeId, spelling: &Spelling, value: &Number, places: u32) -> String {
        if let Kind::Number(NumberKind::Digits) = self.format.nodes[node].kind {
            let digits = self.input.slice(spelling.whole.start, spelling.end());
            return String::from_utf8_lossy(digits).into_owned();
        }
        let exponent = self.input.slice(spelling.exponent.start, spelling.end());
        let power = with_exponent(Number::ONE, exponent).unwrap_or(Number::ONE);
        let mantissa = value.divide(&power).unwrap_or(Number::ZERO);
        mantissa.with_places(places) + &String::from_utf8_lossy(exponent)
    }

    /// In a list with commas, `1,50` is one value as likely as two.
    fn may_have_decimal_comma(&mut self, spelling: &Spelling) -> bool {
        spelling.point.is_none()
            && matches!(self.input.peek(spelling.end(), 2), [b',', b'0'..=b'9'])
    }

    /// Whether a comma, as in `1,250`, could mark thousands and leave the number in range.
    fn may_be_thousands(&self, node: NodeId, spelling: &Spelling, value: &Number) -> bool {
        if spelling.point != Some(b',') || spelling.places() != 3 {
            return false;
        }
        let whole = self.input.slice(spelling.whole.start, spelling.whole.end);
        if whole.len() > 3 || whole[0] == b'0' {
            return false;
        }
        let thousands = value * &Number::int(1000);
        for rule in self.format.number_rules(node) {
            if let Some(range) = &self.format.uses[rule].range
                && let Ok(interval) = range.value.interval(&self.constraints)
                && !interval.contains(&thousands)
            {
                return false;
            }
        }
        true
    }

    #[cold]
    fn too_long(&mut self, node: NodeId) -> Stop {
        let name = self.name_of(node);
        let message = format!(
            "{name} is past the limit of {MAX_DIGITS} digits, or {MAX_DECIMAL_DIGITS} with a point"
        );
        let span = Span::word_at(self.number.location);
        self.abandon_line(node, span, Diagnostic::error(message))
    }

    /// Reports the word that stands where a number should, and goes on after it.
    #[cold]
    fn not_a_number(&mut self, node: NodeId, kind: NumberKind) -> Flow {
        let location = self.number.location;
        let end = self.end_of_word(node, location.offset);
        if end - location.offset > MAX_DIGITS as u64 {
            return match self.input.strict_number(location.offset, kind) {
                Some(digits_end) if digits_end >= end => Err(self.too_long(node)),
                _ => Err(self.missing(node)),
            };
        }
        let word = self.input.slice(location.offset, end);
        if word.is_empty() || str::from_utf8(word).is_err() {
            return Err(self.missing(node));
        }
        let wanted = match kind {
            NumberKind::Int => "a whole number",
            NumberKind::Digits => "made of digits",
            NumberKind::Decimal => "a decimal number",
            NumberKind::Scientific => "a number",
        };
        let name = self.name_of(node);
        let message = format!("{name} is {}, which is not {wanted}", quote(word));
        self.input.advance_to(end);
        let span = Span::new(location, end);
        self.report_at(node, Cause::Word, span, Diagnostic::error(message))
    }

    /// The end of what stands for the number at `node`. Stops just past the limit on its length.
    fn end_of_word(&mut self, node: NodeId, start: u64) -> u64 {
        let follow = &self.format.nodes[node].follow;
        let mut end = start;
        while end - start <= MAX_DIGITS as u64 && !self.input.is_gap(end) {
            let symbol = self.input.at(end);
            let is_numeric = is_digit(symbol) || symbol == Symbol::from(b'-');
            if follow.contains(symbol) && !is_numeric {
                break;
            }
            end += 1;
        }
        end
    }
}
