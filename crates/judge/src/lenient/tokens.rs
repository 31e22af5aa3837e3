//! An output as a human marker reads it: words, numbers and symbols, however they are spelt.

use support::text::folded;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Value {
    /// In lower case, with no accents.
    Word(String),
    /// With no needless sign or zero.
    Number(String),
    Symbol(char),
}

#[derive(Debug)]
pub(super) struct Token<'a> {
    pub value: Value,
    pub text: &'a str,
    /// Counted from 1.
    pub line: usize,
    /// Whether white space or the end comes next.
    pub is_followed_by_space: bool,
}

impl Token<'_> {
    pub(super) fn word(&self) -> Option<&str> {
        match &self.value {
            Value::Word(word) => Some(word),
            _ => None,
        }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.value, Value::Number(_))
    }

    pub(super) fn is_symbol(&self) -> bool {
        matches!(self.value, Value::Symbol(_))
    }

    pub(super) fn is_one_of(&self, symbols: &str) -> bool {
        matches!(self.value, Value::Symbol(symbol) if symbols.contains(symbol))
    }
}

/// What a comma between two digits is.
#[derive(Clone, Copy)]
pub(super) enum Comma {
    DecimalMark,
    Separator,
}

impl Comma {
    /// `1,5` is one number, unless the text has something like `1,5,2` or `1.5,2`.
    pub(super) fn likeliest(text: &str) -> Self {
        let runs =
            text.split(|character: char| !character.is_ascii_digit() && !".,".contains(character));
        let is_list = |run: &str| run.contains(',') && run.matches(['.', ',']).count() > 1;
        if runs.map(|run| run.trim_matches(['.', ','])).any(is_list) {
            Self::Separator
        } else {
            Self::DecimalMark
        }
    }
}

pub(super) fn tokens(text: &str, comma: Comma) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for (line, whole) in (1..).zip(text.lines()) {
        let mut rest = whole.trim_start();
        while let Some(first) = rest.chars().next() {
            let before = &whole[..whole.len() - rest.len()];
            let may_be_signed =
                !before.ends_with(|last: char| last.is_ascii_digit() || last == '-');
            let (value, length) = match number_length(rest, comma) {
                Some(length) if first.is_ascii_digit() || may_be_signed => {
                    (Value::Number(plain(&rest[..length])), length)
                }
                _ if is_in_word(first) => {
                    let length = rest
                        .find(|character| !is_in_word(character))
                        .unwrap_or(rest.len());
                    (Value::Word(folded(&rest[..length])), length)
                }
                _ => (Value::Symbol(first), first.len_utf8()),
            };
            let (text, after) = rest.split_at(length);
            rest = after.trim_start();
            tokens.push(Token {
                value,
                text,
                line,
                is_followed_by_space: rest.is_empty() || rest.len() < after.len(),
            });
        }
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphabetic() || is_combining_mark(character)
}

/// Of the number that `text` starts with, if it does.
fn number_length(text: &str, comma: Comma) -> Option<usize> {
    let digits_after = |at: usize, marks: &[&str]| {
        marks.iter().find_map(|mark| {
            let digits = text[at..]
                .strip_prefix(mark)?
                .bytes()
                .take_while(u8::is_ascii_digit)
                .count();
            (digits > 0).then_some(at + mark.len() + digits)
        })
    };
    let marks: &[&str] = match comma {
        Comma::DecimalMark => &[".", ","],
        Comma::Separator => &["."],
    };
    let whole = digits_after(0, &["", "-", "−"])?;
    let fraction = digits_after(whole, marks);
    let exponents: &[&str] = match fraction {
        Some(_) => &["e+", "e-", "E+", "E-", "E"],
        None => &["e+", "e-"],
    };
    let end = fraction.unwrap_or(whole);
    Some(digits_after(end, exponents).unwrap_or(end))
}

/// One spelling for each value: `7.5` for `07,50` and for `0.75e+1`.
fn plain(number: &str) -> String {
    const MAX_EXPONENT: u16 = 400;
    let digits = number.trim_start_matches(['-', '−']);
    let sign = if digits.len() < number.len() { "-" } else { "" };
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let Some(exponent) = exponent
        .parse::<i16>()
        .ok()
        .filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)
    else {
        return number.to_owned();
    };
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let padding = "0".repeat(exponent.unsigned_abs().into());
    let padded = format!("{padding}{whole}{fraction}{padding}");
    let point = (padding.len() + whole.len()).saturating_add_signed(exponent.into());
    let (whole, fraction) = padded.split_at(point);
    match (
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0'),
    ) {
        ("", "") => "0".to_owned(),
        (whole, "") => format!("{sign}{whole}"),
        ("", fraction) => format!("{sign}0.{fraction}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction}"),
    }
}
