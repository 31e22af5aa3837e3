//! Reading one number, and saying what is wrong if it is misspelled or no number at all.
//!
//! A misspelling is a slip if the value is plain, as in `+5`, `007` or `3,5`. Where it could mean
//! two values, as `1,250` can, it is a fault that no fix touches.

use support::diagnostic::Diagnostic;
use support::number::{MAX_DECIMAL_DIGITS, MAX_DIGITS, Number};
use support::text::quote;

use super::bytes::{Bytes, WrittenNumber, is_digit};
use super::faults::{FaultKind, name_of};
use super::{Flow, Halt, Reader};
use crate::input::constraints::{Location, Occurrence, Span, ValueSlot};
use crate::spec::expr::{Interval, Value};
use crate::spec::format::{
    ByteSet, FirstSet, KeyBounds, Measure, NodeId, NumberKind, Symbol, UseId,
};

/// The limit is well past what any floating-point type of a contest holds.
const MAX_EXPONENT: u64 = 999;

/// One number, which is being read.
pub(super) struct NumberReader<'r, 'a> {
    reader: &'r mut Reader<'a>,
    node: NodeId,
    kind: NumberKind,
    location: Location,
}

impl<'r, 'a> NumberReader<'r, 'a> {
    /// Reads a number into `reader.number`, whose value stays faulty if it has no plain one.
    pub(super) fn read(reader: &'r mut Reader<'a>, node: NodeId, kind: NumberKind) -> Flow {
        let start = &reader.format.nodes[node].start;
        if !start.allows(reader.input.next()) {
            reader.skip_stray_space(&FirstSet {
                bytes: start.bytes | ByteSet::from_iter(*b"+."),
                may_be_empty: false,
            })?;
        }
        let location = reader.input.location();
        reader.number = Occurrence {
            location,
            end: location.offset,
            value: ValueSlot::Faulty,
            ..Occurrence::default()
        };
        Self {
            reader,
            node,
            kind,
            location,
        }
        .take()
    }

    #[inline]
    fn take(mut self) -> Flow {
        let (input, start) = (&mut self.reader.input, self.location.offset);
        let follow = &self.reader.format.nodes[self.node].follow;
        let Some(spelling) = input.spelling(start, self.kind, follow) else {
            return self.not_a_number();
        };
        let end = spelling.end();
        let whole = input.slice(spelling.whole.start, spelling.whole.end);
        let fraction = input.slice(spelling.fraction.start, spelling.fraction.end);
        let Some(value) = Number::from_digits(spelling.sign == Some(b'-'), whole, fraction) else {
            return Err(self.too_long());
        };
        let slip = spelling.slip(self.kind, whole);
        let Some(value) = with_exponent(value, input.slice(spelling.exponent.start, end)) else {
            let name = self.name();
            let message = format!("{name} has an exponent past the limit of {MAX_EXPONENT}");
            return self.reject(FaultKind::Value, end, Diagnostic::error(message));
        };
        let wrong_decimals = match self.kind {
            NumberKind::Decimal => self.check_decimals(spelling.places()),
            _ => None,
        };
        self.reader.number.end = end;
        if slip.is_some() || wrong_decimals.is_some() {
            return self.misspelled(&spelling, value, slip, wrong_decimals);
        }
        self.reader.input.advance_in_line((end - start) as usize);
        self.reader.number.value = ValueSlot::Value(Value::Number(value));
        Ok(())
    }

    fn name(&self) -> String {
        name_of(self.reader.format, self.node)
    }

    /// Reports what stands for the number up to `end`, and goes on after that.
    fn reject(&mut self, kind: FaultKind, end: u64, diagnostic: Diagnostic) -> Flow {
        self.reader.input.advance_to(end);
        let span = Span::new(self.location, end);
        self.reader.report_at(self.node, kind, span, diagnostic)
    }

    /// The `decimals` key that a number with so many `places` violates, if any.
    fn check_decimals(&mut self, places: u64) -> Option<WrongDecimals<'a>> {
        let format = self.reader.format;
        let constraints = &mut self.reader.constraints;
        for rule in format.number_rules(self.node) {
            let Some(key) = &format.uses[rule].decimals else {
                continue;
            };
            let Some(interval) = constraints.interval(key, self.node, self.location) else {
                continue;
            };
            let places = Number::from(places);
            constraints.cover(rule, Measure::Decimals, &interval, &places);
            if !interval.contains(&places) {
                return Some(WrongDecimals {
                    rule,
                    key,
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
        spelling: &WrittenNumber,
        value: Number,
        slip: Option<&'static str>,
        wrong_decimals: Option<WrongDecimals<'_>>,
    ) -> Flow {
        let (node, end) = (self.node, spelling.end());
        let name = self.name();
        let written = quote(self.reader.input.slice(self.location.offset, end));
        if self.may_be_thousands(spelling, &value) {
            let message =
                format!("{name} is {written}, where the comma may mark decimals or thousands");
            let advice = "write decimals after a point, and thousands with no mark";
            let diagnostic = Diagnostic::error(message).note(advice);
            return self.reject(FaultKind::Value, end, diagnostic);
        }

        let places = spelling.places();
        let fixed_places = match &wrong_decimals {
            Some(key) => key.nearest_places(places, &value),
            None => Some(places as u32),
        };
        let wording = self.reader.constraints.wording();
        let decimals_fault = wrong_decimals.map(|own| {
            let found = places.into();
            wording.out_of_bounds(own.rule, Measure::Decimals, &found, own.key, &own.interval)
        });
        let cannot_fix_decimals = fixed_places.is_none() || self.may_have_decimal_comma(spelling);
        let diagnostic = match (slip, decimals_fault) {
            (_, Some(fault)) if cannot_fix_decimals => {
                return self.reject(FaultKind::Value, end, fault);
            }
            (Some(slip), _) => Diagnostic::error(format!("{name} is {written}, with {slip}")),
            (None, fault) => fault.expect("a misspelling is a slip or has wrong decimals"),
        };

        let fixed = self.respell(spelling, &value, fixed_places.unwrap_or_default());
        let diagnostic = diagnostic.note(format!("write {}", quote(&fixed)));
        self.reader.number.value = ValueSlot::Value(Value::Number(value));
        let kind = slip.unwrap_or("decimals");
        self.reader.slip(kind, end, fixed.as_bytes(), |reader| {
            diagnostic.note(reader.constraints.wording().context(node))
        })
    }

    /// The strict form of a number. `digits` keeps its leading zeros.
    fn respell(&self, spelling: &WrittenNumber, value: &Number, places: u32) -> String {
        let input = &self.reader.input;
        if self.kind == NumberKind::Digits {
            let digits = input.slice(spelling.whole.start, spelling.end());
            return String::from_utf8_lossy(digits).into_owned();
        }
        let exponent = input.slice(spelling.exponent.start, spelling.end());
        let power = with_exponent(Number::ONE, exponent).unwrap_or(Number::ONE);
        let mantissa = value.divide(&power).unwrap_or(Number::ZERO);
        mantissa.with_places(places) + &String::from_utf8_lossy(exponent)
    }

    /// Whether a comma and digits follow. In a list with commas, `1,50` is one value as likely as
    /// two.
    fn may_have_decimal_comma(&mut self, spelling: &WrittenNumber) -> bool {
        let next = self.reader.input.peek(spelling.end(), 2);
        spelling.point.is_none() && matches!(next, [b',', b'0'..=b'9'])
    }

    /// Whether a comma, as in `1,250`, could mark thousands and leave the number in range.
    fn may_be_thousands(&self, spelling: &WrittenNumber, value: &Number) -> bool {
        if spelling.point != Some(b',') || spelling.places() != 3 {
            return false;
        }
        let input = &self.reader.input;
        let whole = input.slice(spelling.whole.start, spelling.whole.end);
        if whole.len() > 3 || whole[0] == b'0' {
            return false;
        }
        let thousands = value * &Number::int(1000);
        let rules = self.reader.format.rules_of(self.node);
        rules
            .filter_map(|rule| rule.range.as_ref())
            .filter_map(|range| range.value.interval(&self.reader.constraints).ok())
            .all(|interval| interval.contains(&thousands))
    }

    #[cold]
    fn too_long(&mut self) -> Halt {
        let name = self.name();
        let message = format!(
            "{name} is past the limit of {MAX_DIGITS} digits, or {MAX_DECIMAL_DIGITS} with a point"
        );
        let (node, span) = (self.node, Span::word_at(self.location));
        self.reader
            .abandon_line(|words| words.fault(node, span, Diagnostic::error(message)))
    }

    /// Reports the word that stands where a number should, and goes on after it.
    #[cold]
    fn not_a_number(&mut self) -> Flow {
        let location = self.location;
        let end = self.end_of_word(location.offset);
        if end - location.offset > MAX_DIGITS as u64 {
            return match self.reader.input.strict_number(location.offset, self.kind) {
                Some(digits_end) if digits_end >= end => Err(self.too_long()),
                _ => Err(self.reader.missing(self.node)),
            };
        }
        let word = self.reader.input.slice(location.offset, end);
        if word.is_empty() || str::from_utf8(word).is_err() {
            return Err(self.reader.missing(self.node));
        }
        let wanted = match self.kind {
            NumberKind::Int => "a whole number",
            NumberKind::Digits => "made of digits",
            NumberKind::Decimal => "a decimal number",
            NumberKind::Scientific => "a number",
        };
        let name = self.name();
        let message = format!("{name} is {}, which is not {wanted}", quote(word));
        self.reject(FaultKind::Word, end, Diagnostic::error(message))
    }

    /// The end of what stands for the number. It stops just past the limit on its length.
    fn end_of_word(&mut self, start: u64) -> u64 {
        let follow = &self.reader.format.nodes[self.node].follow;
        let mut end = start;
        while end - start <= MAX_DIGITS as u64 && !self.reader.input.is_gap(end) {
            let symbol = self.reader.input.at(end);
            let is_numeric = is_digit(symbol) || symbol == Symbol::from(b'-');
            if follow.contains(symbol) && !is_numeric {
                break;
            }
            end += 1;
        }
        end
    }
}

/// A `decimals` key that a number violates.
struct WrongDecimals<'a> {
    rule: UseId,
    key: &'a KeyBounds,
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

/// Multiplies `mantissa` by the power of ten that `exponent`, such as `e-7` or nothing, stands for.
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
