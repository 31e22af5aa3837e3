//! Reading an answer key: letters such as `ABDCE`, or a file such as this.
//!
//! ```text
//! penalty 0.25
//! 1 B
//! 2 A or C points 2
//! 3 annulled
//! ```

use std::path::Path;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use super::letters::Letters;
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::support::number::Number;
use crate::support::text::{listed, quote};

const VERSION: u64 = 1;

/// What a syntax error calls each rule that it expected.
const RULE_NAMES: [(Rule, &str); 6] = [
    (Rule::number, "a question's number"),
    (Rule::letter, "one letter"),
    (Rule::annulled, "`annulled`"),
    (Rule::points, "`points`"),
    (Rule::penalty, "`penalty`"),
    (Rule::amount, "a number of 0 or more"),
];

#[derive(pest_derive::Parser)]
#[grammar = "grammar/key.pest"]
struct Grammar;

pub(crate) struct Key {
    pub name: String,
    pub(super) questions: Vec<Question>,
}

#[derive(Clone)]
pub(crate) struct Question {
    /// None at all if it is annulled, and everyone gets its points.
    pub accepted: Letters,
    pub(super) points: Number,
    /// What a wrong answer takes away.
    pub(super) penalty: Number,
}

impl Question {
    pub(crate) fn is_annulled(&self) -> bool {
        self.accepted == Letters::NONE
    }
}

impl Key {
    /// The key in the file at `argument`, or else the letters that it is.
    pub(crate) fn load(argument: &Path) -> Result<Self> {
        if argument.exists() {
            let name = argument.file_stem().unwrap_or_default().to_string_lossy();
            return Self::parse(&name, &files::read_source(argument)?);
        }
        let text = argument.to_string_lossy();
        if !text.chars().all(|letter| "ABCDEabcde ".contains(letter)) {
            return Err(Error::usage(Diagnostic::error(format!(
                "the key `{text}` is neither a file nor a string of the letters A to E"
            ))));
        }
        Self::parse(&text, &Source::new("the key", &text.replace(' ', "")))
    }

    fn parse(name: &str, source: &Source) -> Result<Self> {
        let questions = questions(source).map_err(|fault| Error::new(ErrorKind::Sheet, [fault]))?;
        Ok(Self {
            name: name.to_owned(),
            questions,
        })
    }

    pub(super) fn total(&self) -> Number {
        let points = self.questions.iter().map(|question| &question.points);
        points.fold(Number::ZERO, |total, points| &total + points)
    }
}

fn questions(source: &Source) -> Result<Vec<Question>, Diagnostic> {
    // A newer key may well not parse, so its version is looked for first.
    check_version(source)?;
    let lines = Grammar::parse(Rule::key, &source.text);
    let lines = lines.map_err(|error| syntax_error(source, &error))?;

    let mut questions = Vec::new();
    let mut defaults = Question {
        accepted: Letters::NONE,
        points: Number::ONE,
        penalty: Number::ZERO,
    };
    let mut unused_setting = None;
    for line in lines {
        match line.as_rule() {
            Rule::run => {
                for letter in line.as_str().bytes() {
                    questions.push(Question {
                        accepted: Letters::of(letter),
                        ..defaults.clone()
                    });
                }
                unused_setting = None;
            }
            Rule::question => {
                let due = questions.len() + 1;
                questions.push(numbered_question(source, line, due, &defaults)?);
                unused_setting = None;
            }
            Rule::points | Rule::penalty => {
                apply(source, &line, &mut defaults)?;
                unused_setting = Some(line);
            }
            _ => {}
        }
    }

    if questions.is_empty() {
        return Err(source.error(&(0..0), "the key has no question"));
    }
    if let Some(setting) = unused_setting {
        let message = "no question comes after this, so it would do nothing";
        let fault = error_at(source, &setting, message);
        return Err(fault.note("a setting holds for the questions below it"));
    }
    Ok(questions)
}

fn check_version(source: &Source) -> Result<(), Diagnostic> {
    if let Some(version) = source.text.lines().find_map(stated_version)
        && version > VERSION
    {
        let message = format!(
            "this key is version {version}, and this gabarito reads up to version {VERSION}"
        );
        let fault = source.error(&(0..0), message);
        return Err(fault.note("upgrade gabarito to open it"));
    }
    Ok(())
}

fn stated_version(line: &str) -> Option<u64> {
    let parts = Grammar::parse(Rule::version, line.trim()).ok()?;
    let number = parts.flatten().last()?;
    number.as_str().parse().ok()
}

/// A line such as `4 A or C points 2`, which must have the number `due`.
fn numbered_question(
    source: &Source,
    line: Pair<'_, Rule>,
    due: usize,
    defaults: &Question,
) -> Result<Question, Diagnostic> {
    let mut parts = line.into_inner();
    let number = parts.next().expect("a question begins with its number");
    if number.as_str().parse() != Ok(due) {
        let message = format!("question {due} is due here, not {}", quote(number.as_str()));
        return Err(error_at(source, &number, &message));
    }
    let mut question = defaults.clone();
    for part in parts {
        apply(source, &part, &mut question)?;
    }
    Ok(question)
}

/// Gives `question` the letter, points or penalty that `part` states.
fn apply(
    source: &Source,
    part: &Pair<'_, Rule>,
    question: &mut Question,
) -> Result<(), Diagnostic> {
    let too_long = || error_at(source, part, "this number is too long");
    match part.as_rule() {
        Rule::points => question.points = amount(part).ok_or_else(too_long)?,
        Rule::penalty => question.penalty = amount(part).ok_or_else(too_long)?,
        Rule::letter => question.accepted.add(part.as_str().as_bytes()[0]),
        _ => {}
    }
    Ok(())
}

/// The number in `points 2,5`.
fn amount(setting: &Pair<'_, Rule>) -> Option<Number> {
    let amount = setting.clone().into_inner().next()?;
    Number::parse(&amount.as_str().replace(',', "."))
}

fn error_at(source: &Source, pair: &Pair<'_, Rule>, message: &str) -> Diagnostic {
    let span = pair.as_span();
    source.error(&(span.start()..span.end()), message)
}

fn syntax_error(source: &Source, error: &pest::error::Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;

    let mut expected = Vec::new();
    if let ErrorVariant::ParsingError { positives, .. } = &error.variant {
        for (rule, name) in RULE_NAMES {
            if positives.contains(&rule) {
                expected.push(name);
            }
        }
    }
    if expected.is_empty() {
        expected.push("a question");
    }

    let rest_of_line = source.text[at..].lines().next().unwrap_or_default();
    let found = match rest_of_line.split_whitespace().next() {
        Some(word) => quote(word),
        None => "the end of the line".to_owned(),
    };
    let message = format!("expected {}, found {found}", listed(expected, "or"));
    let advice = "a line is like `3 B`, `4 A or C points 2`, `5 annulled` or `penalty 0.25`";
    source.error(&(at..at), message).note(advice)
}
