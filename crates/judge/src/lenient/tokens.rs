//! An output as a person reads it: words, numbers and symbols, however they are spelt.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use support::number::{Notation, Spelling};
use support::text::folded;
use unicode_normalization::char::is_combining_mark;

use crate::prompts::PROMPT_MARK;

/// These are part of the word before them, as in `coin(s)`.
const ENDINGS: [&str; 6] = ["(s)", "(es)", "(a)", "(S)", "(ES)", "(A)"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum TokenKind {
    Word,
    Number,
    Symbol,
}

#[derive(Clone)]
pub(super) struct ProseToken<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// A word in lower case and with no accents, or a number with no needless sign or zero.
    pub plain: Cow<'a, str>,
    /// The white space that follows it on its line.
    pub gap: &'a str,
    /// Its line, counted from 1.
    pub line: usize,
    /// Its line on a terminal, where the user's Enter also ends each prompt.
    pub row: usize,
    pub is_prompt: bool,
}

impl ProseToken<'_> {
    pub(super) fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// Whether it is among the words or symbols of a `list`, which has spaces between them.
    pub(super) fn is_in(&self, list: &str) -> bool {
        // Most tokens are nowhere in it, which is quicker to see.
        list.contains(&*self.plain) && list.split_ascii_whitespace().any(|own| own == self.plain)
    }
}

/// How a program writes its numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum NumberStyle {
    /// `1500.5`, so that `1,5` is two numbers.
    #[default]
    Point,
    /// `1500,5` or `1500.5`.
    Comma,
    /// `1,500.5`.
    GroupedPoint,
    /// `1.500,5`.
    GroupedComma,
}

/// Each style but the first, what shows that a text may be in it, and how it groups digits.
static STYLES: LazyLock<[(NumberStyle, [Regex; 2]); 3]> = LazyLock::new(|| {
    let styles = [
        (NumberStyle::Comma, ["[0-9],[0-9]", "^$"]),
        (
            NumberStyle::GroupedPoint,
            [
                "[0-9],[0-9]{3}",
                r"^[-−]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?",
            ],
        ),
        (
            NumberStyle::GroupedComma,
            [
                r"[0-9]\.[0-9]{3}",
                r"^[-−]?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?",
            ],
        ),
    ];
    let compiled = |pattern| Regex::new(pattern).expect("the pattern is fixed");
    styles.map(|(style, patterns)| (style, patterns.map(compiled)))
});

impl NumberStyle {
    /// The styles in which some of these `texts` would be read differently, the plainest first.
    pub(super) fn possible(texts: &[&str]) -> Vec<Self> {
        let styles = STYLES.iter();
        let seen = styles.filter(|(_, [sign, _])| texts.iter().any(|text| sign.is_match(text)));
        Vec::from_iter(
            [Self::Point]
                .into_iter()
                .chain(seen.map(|&(style, _)| style)),
        )
    }

    /// The first style that leaves no comma or point between two numbers of these `answers`.
    pub(super) fn of_answers(answers: &[&str]) -> Self {
        let is_split = |answer: &str, style| {
            // How many tokens of "a number, a comma or a point, a number" have come with no gap.
            let mut seen = 0;
            rows_of(answer, style).flatten().any(|token| {
                let (is_number, is_glued) = (token.kind == TokenKind::Number, token.gap.is_empty());
                let is_whole = seen == 2 && is_number;
                seen = match seen {
                    _ if is_glued && is_number => 1,
                    1 if is_glued && token.is_in(", .") => 2,
                    _ => 0,
                };
                is_whole
            })
        };
        let suits = |&style: &Self| !answers.iter().any(|answer| is_split(answer, style));
        match Self::possible(answers)[..] {
            [only] => only,
            ref styles => styles.iter().copied().find(suits).unwrap_or_default(),
        }
    }

    /// The plain form and the length of the number with which `text` begins, if there is one.
    fn scan(self, text: &str) -> Option<(Cow<'_, str>, usize)> {
        let (notation, separator) = match self {
            Self::Point | Self::GroupedPoint => (Notation::Prose, ','),
            Self::Comma | Self::GroupedComma => (Notation::ProseWithComma, '.'),
        };
        let number = Spelling::scan(text, notation)?;
        if let Some((_, [_, groups])) = STYLES.iter().find(|(style, _)| *style == self)
            && let Some(grouped) = groups.find(text)
            && !text[grouped.end()..].starts_with(|next: char| next.is_ascii_digit())
        {
            let digits = grouped.as_str().replace(separator, "");
            let number = plain(Spelling::scan(&digits, notation)?).into_owned();
            return Some((number.into(), grouped.end()));
        }
        Some((plain(number), number.text.len()))
    }
}

/// Cuts up a `text`, in which each prompt stands between two of [`PROMPT_MARK`].
pub(super) fn tokens(text: &str, style: NumberStyle) -> Vec<ProseToken<'_>> {
    rows_of(text, style).flatten().collect()
}

/// The plain forms of the words of a `text`.
pub(super) fn words_of(text: &str) -> BTreeSet<Cow<'_, str>> {
    let mut words = BTreeSet::new();
    // Most long texts are only numbers.
    if text.contains(is_in_word) {
        let tokens = rows_of(text, NumberStyle::Point).flatten();
        words.extend(tokens.filter(ProseToken::is_word).map(|word| word.plain));
    }
    words
}

/// Cuts up a `text` row by row, and only as far as is asked for.
pub(super) fn rows_of(text: &str, style: NumberStyle) -> impl Iterator<Item = RowTokens<'_>> {
    let (mut line, mut is_prompt) = (1, false);
    let mark = char::from(PROMPT_MARK);
    let parts = text.split_inclusive(['\n', mark]).enumerate();
    parts.map(move |(row, part)| {
        let whole = part.trim_end_matches(mark);
        let tokens = RowTokens {
            whole,
            rest: whole.trim_start(),
            style,
            line,
            row,
            is_prompt,
        };
        line += usize::from(part.ends_with('\n'));
        is_prompt ^= part.ends_with(mark);
        tokens
    })
}

/// The tokens of one row.
#[derive(Clone)]
pub(super) struct RowTokens<'a> {
    whole: &'a str,
    rest: &'a str,
    style: NumberStyle,
    line: usize,
    row: usize,
    pub is_prompt: bool,
}

impl<'a> Iterator for RowTokens<'a> {
    type Item = ProseToken<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let Self { whole, rest, .. } = *self;
        let first = rest.chars().next()?;
        let before = &whole[..whole.len() - rest.len()];
        let is_dash =
            first == '-' && before.ends_with(|last: char| last.is_ascii_digit() || last == '-');
        let (kind, (plain, length)) = match self.style.scan(rest) {
            Some(number) if !is_dash => (TokenKind::Number, number),
            _ if is_in_word(first) => (TokenKind::Word, word(rest, before)),
            _ => (
                TokenKind::Symbol,
                (rest[..first.len_utf8()].into(), first.len_utf8()),
            ),
        };
        let (text, mut after) = rest.split_at(length);
        if kind == TokenKind::Word {
            let mut endings = ENDINGS.iter();
            after = endings
                .find_map(|ending| after.strip_prefix(ending))
                .unwrap_or(after);
        }
        self.rest = after.trim_start();
        Some(ProseToken {
            kind,
            text,
            plain,
            gap: &after[..after.len() - self.rest.len()],
            line: self.line,
            row: self.row,
            is_prompt: self.is_prompt,
        })
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphabetic() || is_combining_mark(character)
}

/// The plain form and the length of the word with which `text` begins.
fn word<'a>(text: &'a str, before: &str) -> (Cow<'a, str>, usize) {
    let word = text
        .split(|character| !is_in_word(character))
        .next()
        .unwrap_or_default();
    let plain = match word {
        // As in "isn't".
        "t" | "T" if before.ends_with(['\'', '’']) => "not".into(),
        _ if word.bytes().all(|byte| byte.is_ascii_lowercase()) => word.into(),
        _ => folded(word).into(),
    };
    (plain, word.len())
}

/// One spelling for each value: `7.5` for `07,50` and for `0.75e+1`.
fn plain(number: Spelling<'_>) -> Cow<'_, str> {
    const MAX_EXPONENT: u64 = 400;
    let exponent = number
        .power()
        .filter(|power| power.unsigned_abs() <= MAX_EXPONENT);
    let (Some(exponent), false) = (exponent, number.is_int()) else {
        return number.text.into();
    };
    let sign = if number.is_negative() { "-" } else { "" };
    let (whole, fraction) = (number.whole, number.fraction.unwrap_or_default());
    let padding = "0".repeat(exponent.unsigned_abs() as usize);
    let padded = format!("{padding}{whole}{fraction}{padding}");
    let point = (padding.len() + whole.len()).saturating_add_signed(exponent as isize);
    let (whole, fraction) = padded.split_at(point);
    match (
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0'),
    ) {
        ("", "") => "0".into(),
        (whole, "") => format!("{sign}{whole}").into(),
        ("", fraction) => format!("{sign}0.{fraction}").into(),
        (whole, fraction) => format!("{sign}{whole}.{fraction}").into(),
    }
}
