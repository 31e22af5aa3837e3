//! Reading the prelude's numbers, and the ways people misspell them.

use std::ops::Range;

use super::input::Input;
use super::{Flow, Reader, Stop};
use crate::input::constraints::{Occurrence, Slot};
use crate::spec::expr::{Interval, Value};
use crate::spec::format::{
    ByteSet, Kind, Limits, Measure, NodeId, NumberKind, Start, Symbol, UseId,
};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::{MAX_DECIMAL_DIGITS, MAX_DIGITS, Number};
use crate::support::text::quote;

/// A number as it is written, rightly or not.
pub(super) struct Spelling {
    sign: Option<u8>,
    whole: Range<u64>,
    point: Option<u8>,
    fraction: Range<u64>,
    pub end: u64,
}

fn is_digit(symbol: Symbol) -> bool {
    u8::try_from(symbol).is_ok_and(|byte| byte.is_ascii_digit())
}

impl Input<'_> {
    fn one_of(&mut self, at: u64, bytes: &[u8]) -> Option<u8> {
        u8::try_from(self.at(at))
            .ok()
            .filter(|byte| bytes.contains(byte))
    }

    /// Stops just past the limit on a number's length.
    fn digits(&mut self, start: u64) -> Range<u64> {
        let mut end = start;
        while is_digit(self.at(end)) && end - start <= MAX_DIGITS as u64 {
            end += 1;
        }
        start..end
    }

    /// What `grammar/prelude.pest` matches at `at`.
    fn strict_spelling(&mut self, at: u64, kind: NumberKind) -> Option<Spelling> {
        let sign = self.one_of(at, b"-").filter(|_| kind != NumberKind::Digits);
        let mut whole =
            Some(self.digits(at + u64::from(sign.is_some()))).filter(|whole| !whole.is_empty())?;
        if kind != NumberKind::Digits && self.one_of(whole.start, b"0").is_some() {
            whole.end = whole.start + 1;
            if kind == NumberKind::Int && sign.is_some() {
                return None;
            }
        }
        let point = self
            .one_of(whole.end, b".")
            .filter(|_| kind == NumberKind::Decimal && is_digit(self.at(whole.end + 1)));
        let fraction = if point.is_some() {
            self.digits(whole.end + 1)
        } else {
            whole.end..whole.end
        };
        Some(Spelling {
            sign,
            whole,
            point,
            end: fraction.end,
            fraction,
        })
    }

    pub(super) fn strict_number(&mut self, at: u64, kind: NumberKind) -> Option<u64> {
        self.strict_spelling(at, kind).map(|spelling| spelling.end)
    }

    /// The number at `at`, however it is spelled, if a gap or one of `follow` comes after it.
    pub(super) fn spelling(
        &mut self,
        at: u64,
        kind: NumberKind,
        follow: &ByteSet,
    ) -> Option<Spelling> {
        let ends_well = |input: &mut Self, spelling: &Spelling| {
            follow.contains(input.at(spelling.end)) || input.is_gap(spelling.end)
        };
        if let Some(strict) = self
            .strict_spelling(at, kind)
            .filter(|spelling| ends_well(self, spelling))
        {
            return Some(strict);
        }
        let sign = self.one_of(
            at,
            if kind == NumberKind::Digits {
                b"+"
            } else {
                b"+-"
            },
        );
        let whole = self.digits(at + u64::from(sign.is_some()));
        let point = self.one_of(whole.end, b".,").filter(|&point| {
            kind == NumberKind::Decimal && (point == b'.' || !follow.contains(point))
        });
        let fraction = if point.is_some() {
            self.digits(whole.end + 1)
        } else {
            whole.end..whole.end
        };
        // `7,` and `,5` are more likely a list with commas than decimals.
        let has_digits = if point == Some(b',') {
            !whole.is_empty() && !fraction.is_empty()
        } else {
            !whole.is_empty() || !fraction.is_empty()
        };
        Some(Spelling {
            sign,
            whole,
            point,
            end: fraction.end,
            fraction,
        })
        .filter(|spelling| has_digits && ends_well(self, spelling))
    }
}

impl Spelling {
    /// How it departs from the prelude, if it does.
    fn slip(&self, kind: NumberKind, whole: &[u8]) -> Option<&'static str> {
        match whole {
            _ if self.point == Some(b',') => Some("a decimal comma"),
            _ if self.sign == Some(b'+') => Some("a plus sign"),
            [b'0', _, ..] if kind != NumberKind::Digits => Some("a leading zero"),
            b"0" if kind == NumberKind::Int && self.sign.is_some() => Some("a minus sign on zero"),
            [] => Some("no digit before its point"),
            _ => (self.point.is_some() && self.fraction.is_empty())
                .then_some("no digit after its point"),
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn number(&mut self, node: NodeId, kind: NumberKind) -> Flow {
        let place = &self.format.nodes[node];
        if !place.start.allows(self.input.next()) {
            self.approach(&Start {
                bytes: place.start.bytes | ByteSet::from_iter(*b"+."),
                may_be_empty: false,
            })?;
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
        let [whole, fraction] = [&spelling.whole, &spelling.fraction]
            .map(|part| self.input.slice(part.start, part.end));
        let Some(value) = Number::from_digits(spelling.sign == Some(b'-'), whole, fraction) else {
            return Err(self.too_long(node));
        };
        let (slip, places) = (spelling.slip(kind, whole), fraction.len() as u64);
        let misfit = match kind {
            NumberKind::Decimal => self.check_decimals(node, places),
            _ => None,
        };
        self.number.end = spelling.end;
        if slip.is_some() || misfit.is_some() {
            return self.misspelled(node, &spelling, value, slip, misfit);
        }
        self.input
            .advance_in_line((spelling.end - location.offset) as usize);
        self.number.value = Slot::Value(Value::Number(value));
        Ok(())
    }

    /// The `decimals` key that a number with so many `places` violates, if any.
    fn check_decimals(&mut self, node: NodeId, places: u64) -> Option<Misfit<'a>> {
        let format = self.format;
        for rule in format.number_rules(node) {
            let Some(limits) = &format.uses[rule].decimals else {
                continue;
            };
            let Some(interval) = self
                .constraints
                .interval(limits, node, self.number.location)
            else {
                continue;
            };
            self.constraints
                .cover(rule, Measure::Decimals, &interval, &places.into());
            if !interval.contains(&places.into()) {
                return Some(Misfit {
                    rule,
                    limits,
                    interval,
                });
            }
        }
        None
    }

    #[cold]
    fn misspelled(
        &mut self,
        node: NodeId,
        spelling: &Spelling,
        value: Number,
        slip: Option<&'static str>,
        misfit: Option<Misfit<'_>>,
    ) -> Flow {
        let (location, name) = (self.number.location, self.name_of(node));
        let (written, places) = (
            quote(self.input.slice(location.offset, spelling.end)),
            spelling.fraction.end - spelling.fraction.start,
        );
        let wanted_places = misfit.as_ref().map_or(Some(places as u32), |misfit| {
            misfit.nearest_places(places, &value)
        });
        let unfit = misfit.map(|misfit| {
            self.constraints
                .decimals_fault(misfit.rule, misfit.limits, &misfit.interval, places)
        });
        let unforgivable = match (self.may_be_thousands(node, spelling, &value), wanted_places) {
            (true, _) => Some(
                Diagnostic::error(format!(
                    "{name} is {written}, where the comma may mark decimals or thousands"
                ))
                .note("write decimals after a point, and thousands with no mark"),
            ),
            (false, None) => unfit.clone(),
            // In a list with commas, `1,50` is one value as likely as two.
            _ if spelling.point.is_none()
                && matches!(self.input.peek(spelling.end, 2), [b',', b'0'..=b'9']) =>
            {
                unfit.clone()
            }
            _ => None,
        };
        if let Some(diagnostic) = unforgivable {
            self.input.advance_to(spelling.end);
            return self.value_fault(node, location, spelling.end, diagnostic);
        }

        let fixed = match self.format.nodes[node].kind {
            Kind::Number(NumberKind::Digits) => {
                String::from_utf8_lossy(self.input.slice(spelling.whole.start, spelling.end))
                    .into_owned()
            }
            _ => value.with_places(wanted_places.unwrap_or_default()),
        };
        self.number.value = Slot::Value(Value::Number(value));
        let diagnostic = slip
            .map(|slip| Diagnostic::error(format!("{name} is {written}, with {slip}")))
            .or(unfit);
        let diagnostic = diagnostic
            .expect("a misspelling is a slip or a misfit")
            .note(format!("write {}", quote(&fixed)));
        self.slip(
            slip.unwrap_or("decimals"),
            spelling.end,
            fixed.as_bytes(),
            |this| diagnostic.note(this.constraints.context(node)),
        )
    }

    /// Whether a comma, as in `1,250`, could mark thousands and leave the number in range.
    fn may_be_thousands(&self, node: NodeId, spelling: &Spelling, value: &Number) -> bool {
        let whole = self.input.slice(spelling.whole.start, spelling.whole.end);
        let is_grouped = spelling.point == Some(b',')
            && spelling.fraction.end - spelling.fraction.start == 3
            && whole.len() <= 3
            && whole[0] != b'0';
        let thousands = value * &Number::int(1000);
        let mut ranges = self.format.number_rules(node).filter_map(|rule| {
            self.format.uses[rule]
                .range
                .as_ref()?
                .value
                .interval(&self.constraints)
                .ok()
        });
        is_grouped && ranges.all(|range| range.contains(&thousands))
    }

    #[cold]
    fn too_long(&mut self, node: NodeId) -> Stop {
        let message = format!(
            "{} is past the limit of {MAX_DIGITS} digits, or {MAX_DECIMAL_DIGITS} with a point",
            self.name_of(node)
        );
        self.stuck(node, self.number.location, 0, Diagnostic::error(message))
    }

    /// Reports the word that stands where a number should, and goes on after it.
    #[cold]
    fn not_a_number(&mut self, node: NodeId, kind: NumberKind) -> Flow {
        let (location, follow) = (self.number.location, &self.format.nodes[node].follow);
        let mut end = location.offset;
        let in_number = |symbol: Symbol| is_digit(symbol) || symbol == Symbol::from(b'-');
        while !self.input.is_gap(end)
            && (in_number(self.input.at(end)) || !follow.contains(self.input.at(end)))
        {
            end += 1;
            if end - location.offset > MAX_DIGITS as u64 {
                let is_number = self
                    .input
                    .strict_number(location.offset, kind)
                    .is_some_and(|digits_end| digits_end >= end);
                return Err(if is_number {
                    self.too_long(node)
                } else {
                    self.missing(node)
                });
            }
        }
        if end == location.offset || str::from_utf8(self.input.slice(location.offset, end)).is_err()
        {
            return Err(self.missing(node));
        }
        let wanted = match kind {
            NumberKind::Int => "a whole number",
            NumberKind::Digits => "made of digits",
            NumberKind::Decimal => "a decimal number",
        };
        let message = format!(
            "{} is {}, which is not {wanted}",
            self.name_of(node),
            quote(self.input.slice(location.offset, end))
        );
        self.input.advance_to(end);
        self.word_fault(node, location, end, Diagnostic::error(message))
    }
}

/// A `decimals` key that a number breaks.
struct Misfit<'a> {
    rule: UseId,
    limits: &'a Limits,
    interval: Interval,
}

impl Misfit<'_> {
    /// The allowed number of places nearest to `places`, if `value` can be written with it.
    fn nearest_places(&self, places: u64, value: &Number) -> Option<u32> {
        let nearest = if self.interval.is_above(&places.into()) {
            self.interval.least(0)
        } else {
            self.interval.greatest(0)
        };
        let nearest = u32::try_from(
            nearest
                .filter(|nearest| self.interval.contains(nearest))?
                .to_i64()?,
        )
        .ok()?;
        (value.places()? <= nearest && nearest as usize <= MAX_DECIMAL_DIGITS).then_some(nearest)
    }
}
