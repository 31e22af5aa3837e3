//! Matching an expression's text against its grammar, and what to say if it does not match.

use std::ops::Range;

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};
use pest::iterators::Pairs;
use support::text::quote;

/// With the next, this keeps every walk over an expression well inside the stack.
const MAX_OPERATORS: usize = 256;
const MAX_NESTING: usize = 32;

const OPERATOR_SIGNS: &str = "+-*/%^!<>=&|,";

#[derive(pest_derive::Parser)]
#[grammar = "spec/expr/expression.pest"]
struct Grammar;

#[derive(Debug, PartialEq)]
pub(crate) struct SyntaxError {
    /// Its place in the expression's text.
    pub span: Range<usize>,
    pub message: String,
    /// Empty if there is none.
    pub advice: String,
}

pub(super) type Result<T> = std::result::Result<T, SyntaxError>;

impl SyntaxError {
    pub(super) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            advice: String::new(),
        }
    }

    pub(super) fn advise(self, advice: impl Into<String>) -> Self {
        let advice = advice.into();
        Self { advice, ..self }
    }
}

/// pest's parse tree of `text`, read from the rule `entry`.
pub(super) fn parse(entry: Rule, text: &str) -> Result<Pairs<'_, Rule>> {
    check_size(text)?;
    Grammar::parse(entry, text).map_err(|error| explain(&error, entry, text))
}

fn check_size(text: &str) -> Result<()> {
    let mut depth: usize = 0;
    let mut operators = 0;
    let mut open_quote = None;
    for (at, character) in text.char_indices() {
        if let Some(quote) = open_quote {
            if character == quote {
                open_quote = None;
            }
            continue;
        }
        match character {
            '\'' | '"' => open_quote = Some(character),
            '(' | '[' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ']' => {
                depth = depth.saturating_sub(1);
                operators += 1;
            }
            _ if OPERATOR_SIGNS.contains(character) => operators += 1,
            _ => {}
        }
        if depth > MAX_NESTING {
            let message = format!("brackets nest deeper than the limit of {MAX_NESTING}");
            return Err(SyntaxError::new(at..at + 1, message));
        }
        if operators > MAX_OPERATORS {
            let message = format!(
                "this expression has more than the limit of {MAX_OPERATORS} operator signs"
            );
            let advice = "`assert` takes a list of shorter ones";
            return Err(SyntaxError::new(at..at + 1, message).advise(advice));
        }
    }
    Ok(())
}

fn explain(error: &Error<Rule>, entry: Rule, text: &str) -> SyntaxError {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let (before, rest) = text.split_at(at);
    let found = match rest.split_whitespace().next() {
        Some(word) => quote(word),
        None => "the end".to_owned(),
    };
    let message = format!("expected {}, found {found}", expected(error));
    SyntaxError::new(at..at, message).advise(advice(entry, before, rest))
}

fn expected(error: &Error<Rule>) -> &'static str {
    let wanted = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => &positives[..],
        ErrorVariant::CustomError { .. } => &[],
    };
    // Wherever one operator may stand, all may.
    let wants_operator = wanted.contains(&Rule::power);
    if !wants_operator {
        "a number, a name or `(`"
    } else if wanted.contains(&Rule::close_bracket) {
        "an operator or `]`"
    } else if wanted.contains(&Rule::close) {
        "an operator or `)`"
    } else {
        "an operator"
    }
}

/// Empty unless the error, which lies between `before` and `rest`, looks like a common mistake.
fn advice(entry: Rule, before: &str, rest: &str) -> &'static str {
    let Some(next) = rest.chars().next() else {
        return "";
    };
    let is_name_after_number = next.is_alphabetic() && before.ends_with(char::is_numeric);
    let is_connective = ["and", "or", "&", "|"]
        .iter()
        .any(|word| rest.starts_with(word));
    match next {
        '=' if before.ends_with('.') => "",
        '=' => "to compare, write `==`",
        '*' if before.ends_with('*') => "a power is written `10^9`",
        '.' if entry == Rule::lone_expression => "this key takes one value, not a range",
        '.' | ',' => "a range is written `1..=100`, and a number `1000.5`",
        '[' => "a range is written `1..=100`",
        _ if is_name_after_number => "a product is written `2*n`",
        _ if is_connective => "write `&&` for and, `||` for or",
        _ => "",
    }
}
