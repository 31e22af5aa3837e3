//! A wrong answer, reduced to what two programs share if they went wrong alike.
//!
//! Prompts, labels and the spelling of a number must not tell two programs apart. So the [`Gist`] of
//! an answer is its first wrong number, if it has one. Otherwise it is its words, less those that
//! the program's own strings spell and that no right answer has.

use std::collections::HashSet;

use run::OwnCode;
use serde::{Deserialize, Serialize};
use support::digest::digest;
use support::number::Number;
use support::text::folded;

use super::generalised;
use crate::protocol::FailedRun;
use crate::suite::{Test, TestName};
use crate::verdict::Difference;

/// How much of an output is looked at.
const MAX_BYTES: usize = 4 << 10;
/// The least number that a 32-bit integer cannot hold.
const INT_LIMIT: f64 = 2_147_483_648.0;
/// Two real numbers are close if they differ by no more than this share.
const CLOSE: f64 = 1e-4;

/// What a program gave for an answer, without its manner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Gist {
    /// It printed nothing, or did not end well.
    Nothing,
    /// It chose among fixed sentences.
    Sentence(u64),
    /// It worked out a number or a text.
    Value(u64),
}

/// A well-known way for an answer to differ from the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Slip {
    Case,
    Spacing,
    /// It has the right words in another order.
    Order,
    LastDigit,
    /// A real number is off by more than its last digit, but by little.
    Close,
    /// A number has lost its fraction, as in an integer division.
    Whole,
    Overflow,
    OffByOne,
}

/// How a program failed one test.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Reply {
    /// The test's position in the suite.
    pub test: usize,
    pub gist: Gist,
    pub slip: Option<Slip>,
}

/// The folded words of a suite's right answers.
pub(crate) struct AnswerWords(HashSet<String>);

impl AnswerWords {
    pub(crate) fn of(tests: &[Test]) -> Self {
        let mut words = HashSet::new();
        // What a hunt adds depends on the class.
        for test in tests
            .iter()
            .filter(|test| !matches!(test.name, TestName::Hunted(_)))
        {
            words.extend(words_in(&start_of(&test.expected.output)).map(folded));
        }
        Self(words)
    }

    /// The gist of a `failure` of the program with this `code`, where `expected` was right.
    pub(crate) fn gist(&self, code: &OwnCode, expected: &[u8], failure: &FailedRun) -> Gist {
        match &failure.difference {
            Difference::Ending { .. } => return Gist::Nothing,
            Difference::Call(call) => return call.gist(&failure.answer),
            Difference::Interactor { said } => {
                return Gist::Sentence(digest(generalised(&String::from_utf8_lossy(said))));
            }
            _ if failure.answer.trim_ascii().is_empty() => return Gist::Nothing,
            Difference::Spacing { found, .. } => return Gist::Sentence(digest(found)),
            Difference::Token {
                found: Some(found), ..
            } => {
                // Any numbers beside a wrong choice may only echo the input.
                let word = folded(&String::from_utf8_lossy(found));
                let is_choice = self.0.contains(&word) && code.spells(&word);
                if is_choice && words_in(&start_of(expected)).all(|own| folded(own) != word) {
                    return Gist::Sentence(digest(vec![word]));
                }
            }
            Difference::Token { .. } | Difference::Checker { .. } => {}
        }
        if let Some((_, found)) = wrong_number(expected, failure) {
            return Gist::Value(digest(found.map(|found| found.trimmed().to_string())));
        }
        let (expected, answer) = (start_of(expected), start_of(&failure.answer));
        let right: HashSet<String> = words_in(&expected).map(folded).collect();
        let (mut chosen, mut worked_out) = (Vec::new(), Vec::new());
        for word in words_in(&answer) {
            match folded(word) {
                own if !code.spells(&own) => worked_out.push(word),
                own if self.0.contains(&own) && !right.contains(&own) => chosen.push(own),
                _ => {}
            }
        }
        // A drawing has marks for words.
        let is_drawn = |token: &&str| {
            token
                .chars()
                .all(|own| !own.is_alphanumeric() && expected.contains(own))
        };
        if right.is_empty() {
            worked_out.extend(answer.split_whitespace().filter(is_drawn));
        }
        match worked_out.is_empty() {
            true => Gist::Sentence(digest(chosen)),
            false => Gist::Value(digest((chosen, worked_out))),
        }
    }
}

impl Slip {
    /// The slip that a `failure` shows, if any, where `expected` was right.
    pub(crate) fn of(expected: &[u8], failure: &FailedRun) -> Option<Self> {
        match failure.difference {
            Difference::Spacing { .. } => return Some(Self::Spacing),
            Difference::Token { .. } => {}
            _ => return None,
        }
        if expected.len().abs_diff(failure.answer.len()) <= MAX_BYTES {
            let [right, given] = [expected, &failure.answer].map(String::from_utf8_lossy);
            let [mut right, mut given] =
                [&right, &given].map(|text| Vec::from_iter(text.split_whitespace()));
            let is_alike =
                |(one, other): (&&str, &&str)| one.to_lowercase() == other.to_lowercase();
            if right.len() == given.len() && right.iter().zip(&given).all(is_alike) {
                return Some(Self::Case);
            }
            right.sort_unstable();
            given.sort_unstable();
            if right == given {
                return Some(Self::Order);
            }
        }
        let (right, found) = wrong_number(expected, failure)?;
        Self::between(&right?, &found?)
    }

    fn between(right: &Number, found: &Number) -> Option<Self> {
        let gap = (right - found).abs().to_f64();
        let places = right.places().unwrap_or(0);
        let (size, is_whole) = (right.to_f64().abs(), found.is_integer());
        let has_wrapped = gap % (INT_LIMIT / 8.0) == 0.0 && found.is_negative();
        Some(match () {
            () if places > 0 && gap <= 1.5 * 0.1f64.powi(places as i32) => Self::LastDigit,
            () if is_whole && size >= INT_LIMIT && found.to_f64().abs() < size * (1.0 - CLOSE) => {
                Self::Overflow
            }
            () if places > 0 && gap <= CLOSE * size.max(1.0) => Self::Close,
            () if is_whole && !right.is_integer() => Self::Whole,
            () if has_wrapped && found.to_f64().abs() <= INT_LIMIT => Self::Overflow,
            () if is_whole && gap == 1.0 => Self::OffByOne,
            () => return None,
        })
    }
}

/// The first number in which an answer differs, as it should be and as it is. Either may be missing.
fn wrong_number(expected: &[u8], failure: &FailedRun) -> Option<(Option<Number>, Option<Number>)> {
    let number_or_end = |token: &Option<Vec<u8>>| match token {
        Some(token) => number(str::from_utf8(token).ok()?).map(Some),
        None => Some(None),
    };
    if let Difference::Token {
        expected,
        found,
        character: None,
        ..
    } = &failure.difference
        && let (Some(right), Some(found)) = (number_or_end(expected), number_or_end(found))
    {
        return Some((right, found));
    }
    let [right, given] = [expected, &failure.answer].map(|text| numbers_in(&start_of(text)));
    let pair = |at| (right.get(at).cloned(), given.get(at).cloned());
    let mut pairs = (0..right.len().max(given.len())).map(pair);
    pairs
        .find(|(right, given)| right != given)
        .filter(|_| !right.is_empty())
}

fn number(token: &str) -> Option<Number> {
    Number::parse(&token.replace(',', ".")).filter(Number::is_tractable)
}

fn numbers_in(text: &str) -> Vec<Number> {
    let pieces = text.split(|own: char| !own.is_ascii_digit() && !"-.".contains(own));
    Vec::from_iter(pieces.filter_map(|piece| number(piece.trim_end_matches('.'))))
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|own: char| !own.is_alphabetic())
        .filter(|word| !word.is_empty())
}

fn start_of(output: &[u8]) -> String {
    String::from_utf8_lossy(&output[..output.len().min(MAX_BYTES)]).into_owned()
}
