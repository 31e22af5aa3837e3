//! What to tell an author whose grammar does not parse, or uses a name that it cannot.

use std::ops::Range;

use pest::error::{Error, ErrorVariant, InputLocation};
use pest_meta::parser::Rule as Token;
use support::diagnostic::{Diagnostic, Source};
use support::text::{brief, nearest, quote, suggest};

use crate::spec::format::Result;

pub(super) fn syntax_error(source: &Source, error: &Error<Token>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let wanted = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => &positives[..],
        ErrorVariant::CustomError { .. } => &[],
    };
    let rest = &source.text[at..];
    let found = match rest.split_whitespace().next() {
        Some(word) => quote(word),
        None => "the end of the file".to_owned(),
    };
    let message = format!("expected {}, found {found}", expected(wanted));
    source
        .error(&(at..at), message)
        .note(syntax_advice(wanted, rest))
}

/// The tokens that pest `wanted`, in an author's words.
fn expected(wanted: &[Token]) -> &'static str {
    let wants = |token| wanted.contains(&token);
    if wants(Token::sequence_operator) && wants(Token::closing_paren) {
        "`~`, `|` or `)`"
    } else if wants(Token::sequence_operator) {
        "`~`, `|` or `}`"
    } else if wants(Token::assignment_operator) {
        "`=`"
    } else if wants(Token::opening_brace) {
        "`{`"
    } else if wants(Token::number) {
        "a number"
    } else if wants(Token::term) || wants(Token::expression) || wants(Token::opening_paren) {
        "a rule's name, a string or `(`"
    } else if wants(Token::quote) {
        "`\"`, or a known escape"
    } else if wants(Token::single_quote) {
        "`'`"
    } else if wants(Token::range_operator) {
        "`..`"
    } else {
        "a rule, such as `n = { int }`"
    }
}

/// Empty unless the text at the error, `rest`, looks like a common mistake.
fn syntax_advice(wanted: &[Token], rest: &str) -> &'static str {
    let wants = |token| wanted.contains(&token);
    if wants(Token::number) {
        "braces take a fixed number; for n items write `x*`, and `count = \"n\"` in spec.toml"
    } else if wants(Token::range_operator) || wants(Token::single_quote) || rest.starts_with('\'') {
        "a string goes in double quotes; single quotes are for ranges, as in `'a'..'z'`"
    } else if rest.starts_with('#') {
        "a comment in a grammar starts with `//`"
    } else {
        ""
    }
}

/// Refuses a name of pest's that has no place in a spec, and says what to write instead.
pub(super) fn check_supported(source: &Source, name: &str, span: &Range<usize>) -> Result<()> {
    let refuse = |reason: &str, advice: &str| {
        let message = format!("a spec cannot use `{name}`: {reason}");
        Err(source.error(span, message).note(advice))
    };
    match name {
        "NEWLINE" => refuse(
            "it also accepts CRLF",
            "write `\"\\n\"`; `solve` and `validate --fix` mend other line ends",
        ),
        "WHITESPACE" => refuse(
            "it accepts any spacing",
            "write each space as `\" \"`; `solve` and `validate --fix` mend extra ones",
        ),
        "COMMENT" => refuse(
            "it is skipped everywhere",
            "give the rule another name, and call it where a comment may stand",
        ),
        "PUSH" | "PUSH_LITERAL" | "POP" | "POP_ALL" | "PEEK" | "PEEK_ALL" | "DROP" => refuse(
            "there is no stack",
            "name the values, and relate them in spec.toml with `equals`, `among` or `assert`",
        ),
        _ => Ok(()),
    }
}

/// What to do about a call of `name`, which is none of the `known` rules.
pub(super) fn unknown_rule_advice(name: &str, known: Vec<&str>) -> String {
    if matches!(name, "float" | "double" | "real") {
        return "a number with a point is `decimal`".to_owned();
    }
    if matches!(name, "string" | "str" | "word" | "text") {
        return format!("define it, as in `{name} = {{ ASCII_ALPHA+ }}`");
    }
    let looks_misspelt = name.len() > 1 && nearest(name, known.iter().copied()).is_some();
    if looks_misspelt {
        return suggest(name, known);
    }
    format!("define it, as in `{} = {{ int }}`", brief(name))
}
