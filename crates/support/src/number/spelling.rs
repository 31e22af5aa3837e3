//! A number as it is written: its sign, its digits, its point and its exponent.
//!
//! Whatever needs more of a number's text than its value splits it here. Only the reader of inputs
//! has a scanner of its own, since it works on a stream.

use super::Number;

/// The rules by which a text writes its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// The number is a word by itself, in any form that `scanf` takes: `+3`, `.5`, `5.` or `1e6`.
    Program,
    /// The number stands among words, so a full stop or an `e` after it may be no part of it.
    Prose,
    /// The number stands among words, and its point may be a comma.
    ProseWithComma,
}

/// The parts of a number's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling<'a> {
    /// The whole text of the number.
    pub text: &'a str,
    /// Its sign, which is empty if none is written.
    pub sign: &'a str,
    /// The digits before the point.
    pub whole: &'a str,
    /// The digits after the point, if there is a point.
    pub fraction: Option<&'a str>,
    /// The digits after the `e` with their sign, if there is an `e`.
    pub exponent: Option<&'a str>,
}

impl<'a> Spelling<'a> {
    /// The parts of `word`, if all of it is a number such as `-12.5`, `+3`, `.5` or `1e-6`.
    pub fn of(word: &'a str) -> Option<Self> {
        Self::scan(word, Notation::Program).filter(|number| number.text.len() == word.len())
    }

    /// The longest number that `text` begins with, if it begins with one.
    pub fn scan(text: &'a str, notation: Notation) -> Option<Self> {
        let (signs, points): (&[char], &[char]) = match notation {
            Notation::Program => (&['-', '+'], &['.']),
            Notation::Prose => (&['-', '−'], &['.']),
            Notation::ProseWithComma => (&['-', '−'], &['.', ',']),
        };
        let is_prose = notation != Notation::Program;
        let (sign, rest) = split_sign(text, signs);
        let (whole, mut rest) = split_digits(rest);
        let mut fraction = None;
        if let Some((digits, after)) = rest.strip_prefix(points).map(split_digits)
            && !(is_prose && digits.is_empty())
        {
            (fraction, rest) = (Some(digits), after);
        }
        if whole.is_empty() && (is_prose || fraction.is_none_or(str::is_empty)) {
            return None;
        }

        let mut exponent = None;
        if let Some(power) = rest.strip_prefix(['e', 'E']) {
            let (sign, unsigned) = split_sign(power, &['-', '+']);
            let (digits, after) = split_digits(unsigned);
            // Among words, "2e3" may be Portuguese for "2 and 3". Programs print `2e+03` or `2.0E3`.
            let is_printed = if rest.starts_with('e') {
                !sign.is_empty()
            } else {
                fraction.is_some()
            };
            if !digits.is_empty() && (is_printed || !is_prose) {
                (exponent, rest) = (Some(&power[..sign.len() + digits.len()]), after);
            }
        }
        Some(Self {
            text: &text[..text.len() - rest.len()],
            sign,
            whole,
            fraction,
            exponent,
        })
    }

    pub fn is_negative(&self) -> bool {
        !matches!(self.sign, "" | "+")
    }

    /// The exponent's value, which is 0 if there is none, or `None` if it is too long to read.
    pub fn power(&self) -> Option<i64> {
        self.exponent.map_or(Some(0), |power| power.parse().ok())
    }

    /// The exact value, or `None` if it has too many digits to work with.
    pub fn value(&self) -> Option<Number> {
        let fraction = self.fraction.unwrap_or_default().as_bytes();
        let number = Number::from_digits(self.is_negative(), self.whole.as_bytes(), fraction)?;
        match self.power()? {
            0 => Some(number),
            power => Some(&number * &Number::int(10).power(power)?).filter(Number::is_tractable),
        }
    }

    /// The place of the last digit that is written: 2 for `2.50`, and -2 for `2.5e3`.
    pub fn places(&self) -> Option<i64> {
        (self.fraction.map_or(0, str::len) as i64).checked_sub(self.power()?)
    }

    /// Whether it has no point and no exponent.
    pub fn is_plain_integer(&self) -> bool {
        self.fraction.is_none() && self.exponent.is_none()
    }

    /// Whether a grammar's `digits` matches it.
    pub fn is_digits(&self) -> bool {
        self.sign.is_empty() && self.is_plain_integer()
    }

    /// Whether a grammar's `int` matches it.
    pub fn is_int(&self) -> bool {
        self.is_scientific() && self.is_plain_integer() && self.text != "-0"
    }

    /// Whether a grammar's `decimal` matches it.
    pub fn is_decimal(&self) -> bool {
        self.is_scientific() && self.exponent.is_none()
    }

    /// Whether a grammar's `scientific` matches it.
    pub fn is_scientific(&self) -> bool {
        let is_unpadded = self.whole == "0" || self.whole.starts_with(|first| first != '0');
        is_unpadded && matches!(self.sign, "" | "-") && self.fraction != Some("")
    }
}

fn split_sign<'a>(text: &'a str, signs: &[char]) -> (&'a str, &'a str) {
    let unsigned = text.strip_prefix(signs).unwrap_or(text);
    text.split_at(text.len() - unsigned.len())
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
