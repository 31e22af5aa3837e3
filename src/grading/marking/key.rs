//! Reading an answer key.

use std::path::Path;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use super::Letters;
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::support::number::Number;
use crate::support::text::{listed, quote};

const VERSION: u64 = 1;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/key.pest"]
struct Grammar;

#[derive(Clone)]
pub(crate) struct Question {
    /// None at all if it is annulled, and everyone gets its points.
    pub accepted: Letters,
    pub points: Number,
    pub penalty: Number,
}

pub(crate) struct Key {
    pub name: String,
    pub questions: Vec<Question>,
}

impl Key {
    /// The key in the file at `argument`, or else the letters that it is.
    pub(crate) fn load(argument: &Path) -> Result<Self> {
        let text = argument.to_string_lossy();
        let (name, source) = match argument.exists() {
            true => (
                argument
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                files::read_source(argument)?,
            ),
            false if text.chars().all(|letter| "ABCDEabcde ".contains(letter)) => (
                text.to_string(),
                Source::new("the key", &text.replace(' ', "")),
            ),
            false => {
                return Err(Error::usage(Diagnostic::error(format!(
                    "the key `{text}` is neither a file nor a string of the letters A to E"
                ))));
            }
        };
        Ok(Self {
            name,
            questions: parse(&source).map_err(|fault| Error::new(ErrorKind::Sheet, [fault]))?,
        })
    }

    pub(crate) fn total(&self) -> Number {
        self.questions
            .iter()
            .fold(Number::ZERO, |total, question| &total + &question.points)
    }
}

fn parse(source: &Source) -> Result<Vec<Question>, Diagnostic> {
    let refuse = |pair: &Pair<'_, Rule>, message: String| {
        source.error(&(pair.as_span().start()..pair.as_span().end()), message)
    };
    // A newer key may well not parse, so its version is looked for first.
    let stated = source.text.lines().find_map(|line| {
        Grammar::parse(Rule::version, line.trim())
            .ok()?
            .flatten()
            .last()?
            .as_str()
            .parse::<u64>()
            .ok()
    });
    if let Some(version) = stated.filter(|&version| version > VERSION) {
        return Err(source
            .error(
                &(0..0),
                format!(
                    "this key is version {version}, and this gabarito reads up to version {VERSION}"
                ),
            )
            .note("upgrade gabarito to open it"));
    }
    let apply = |question: &mut Question, part: Pair<'_, Rule>| {
        let amount = || {
            part.clone()
                .into_inner()
                .next()
                .and_then(|amount| Number::parse(&amount.as_str().replace(',', ".")))
                .ok_or_else(|| refuse(&part, "this number is too long".to_owned()))
        };
        match part.as_rule() {
            Rule::points => question.points = amount()?,
            Rule::penalty => question.penalty = amount()?,
            Rule::letter => question.accepted.add(part.as_str().as_bytes()[0]),
            _ => {}
        }
        Ok(())
    };

    let (mut usual, mut questions) = (
        Question {
            accepted: Letters::NONE,
            points: Number::ONE,
            penalty: Number::ZERO,
        },
        Vec::new(),
    );
    let mut idle_setting = None;
    for line in
        Grammar::parse(Rule::key, &source.text).map_err(|error| syntax_error(source, &error))?
    {
        let known = questions.len();
        match line.as_rule() {
            Rule::run => questions.extend(line.as_str().bytes().map(|letter| Question {
                accepted: Letters::of(letter),
                ..usual.clone()
            })),
            Rule::question => {
                let (mut parts, mut question) = (line.into_inner(), usual.clone());
                let number = parts.next().expect("a question begins with its number");
                if number.as_str().parse() != Ok(known + 1) {
                    return Err(refuse(
                        &number,
                        format!(
                            "question {} is due here, not {}",
                            known + 1,
                            quote(number.as_str())
                        ),
                    ));
                }
                parts.try_for_each(|part| apply(&mut question, part))?;
                questions.push(question);
            }
            Rule::points | Rule::penalty => {
                idle_setting = Some(line.clone());
                apply(&mut usual, line)?;
            }
            _ => {}
        }
        idle_setting = idle_setting.filter(|_| questions.len() == known);
    }
    match idle_setting {
        _ if questions.is_empty() => Err(source.error(&(0..0), "the key has no question")),
        Some(setting) => Err(refuse(
            &setting,
            "no question comes after this, so it would do nothing".to_owned(),
        )
        .note("a setting holds for the questions below it")),
        None => Ok(questions),
    }
}

fn syntax_error(source: &Source, error: &pest::error::Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let positives = if let ErrorVariant::ParsingError { positives, .. } = &error.variant {
        &positives[..]
    } else {
        &[]
    };
    let words = [
        (Rule::number, "a question's number"),
        (Rule::letter, "one letter"),
        (Rule::annulled, "`annulled`"),
        (Rule::points, "`points`"),
        (Rule::penalty, "`penalty`"),
        (Rule::amount, "a number of 0 or more"),
    ];
    let expected = listed(
        words
            .iter()
            .filter(|(rule, _)| positives.contains(rule))
            .map(|(_, word)| word),
        "or",
    );
    let found = source.text[at..]
        .lines()
        .next()
        .and_then(|line| line.split_whitespace().next())
        .map_or("the end of the line".to_owned(), quote);
    source
        .error(
            &(at..at),
            format!(
                "expected {}, found {found}",
                if expected.is_empty() {
                    "a question"
                } else {
                    &expected
                }
            ),
        )
        .note("a line is like `3 B`, `4 A or C points 2`, `5 annulled` or `penalty 0.25`")
}
