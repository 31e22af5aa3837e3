//! Reading an answer key: letters such as `ABDCE`, or a file such as this.
//!
//! ```text
//! penalty 0.25
//! 1 B
//! 2 A or C points 2
//! 3 annulled
//! ```
//!
//! An exam with several versions has a section for each, under a line such as `[A]`.

use std::ops::Range;
use std::path::Path;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;
use support::diagnostic::{Diagnostic, Source};
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::number::Number;
use support::text::{counted, listed, quote};

use super::letters::Letters;
use crate::sheet::{FoldedWords, Phrases};

const VERSION: u64 = 1;
const SECTION_ADVICE: &str =
    "`version` is that of the key's format; a version of the exam begins with a line such as `[2]`";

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
#[grammar = "marking/key.pest"]
struct KeyParser;

pub struct Key {
    pub name: String,
    /// The versions of the exam. There is at least one, and all have as many questions.
    pub(super) versions: Vec<ExamVersion>,
}

pub struct ExamVersion {
    /// The version's name, which is empty in a key with no sections.
    pub name: String,
    pub(super) questions: Vec<KeyQuestion>,
}

impl ExamVersion {
    /// What a perfect paper scores.
    pub fn total(&self) -> Number {
        let points = self.questions.iter().map(|question| &question.points);
        points.sum()
    }
}

/// A version's name in the form in which it is compared, so that `A`, `a` and `Tipo A` are one.
pub(super) fn short_name(version: &str) -> String {
    let words = FoldedWords::new(version);
    let kinds = Phrases("version, versao, variant, form, tipo, prova, prova tipo, modelo, caderno");
    let kind = words.beginnings().find(|key| kinds.has(key));
    words.key()[kind.map_or(0, str::len)..].to_owned()
}

#[derive(Clone)]
pub struct KeyQuestion {
    /// The right letters. An annulled question has none, and everyone gets its points.
    pub accepted: Letters,
    pub(super) points: Number,
    /// What a wrong answer takes away.
    pub(super) penalty: Number,
}

impl KeyQuestion {
    pub fn is_annulled(&self) -> bool {
        self.accepted == Letters::NONE
    }

    /// Whether `answer` is one letter, and a right one.
    pub(super) fn accepts(&self, answer: Letters) -> bool {
        answer.count() == 1 && self.accepted.overlaps(answer)
    }
}

impl Key {
    /// The key in the file at `argument`, or else the letters that it is.
    pub fn load(argument: &Path) -> Result<Self> {
        let text = argument.to_string_lossy();
        let (name, source) = if argument.exists() {
            let stem = argument.file_stem().unwrap_or_default();
            (stem.to_string_lossy(), files::read_source(argument)?)
        } else if text.chars().all(|letter| "ABCDEabcde ".contains(letter)) {
            (text.clone(), Source::new("the key", &text.replace(' ', "")))
        } else {
            let message =
                format!("the key `{text}` is neither a file nor a string of the letters A to E");
            return Err(Error::usage(Diagnostic::error(message)));
        };
        Self::parse(&name, &source)
    }

    /// Reads the text of a key. Its `name` is the title of the scores' column.
    pub fn parse(name: &str, source: &Source) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            versions: versions(source).map_err(|fault| Error::new(ErrorKind::Sheet, [fault]))?,
        })
    }

    pub(super) fn has_versions(&self) -> bool {
        !self.versions[0].name.is_empty()
    }

    /// How many questions each version has.
    pub(super) fn questions(&self) -> usize {
        self.versions[0].questions.len()
    }
}

fn versions(source: &Source) -> Result<Vec<ExamVersion>, Diagnostic> {
    // A newer key may well not parse, so its format's version is looked for first.
    check_version(source)?;
    let lines = KeyParser::parse(Rule::key, &source.text);
    let lines = Vec::from_iter(lines.map_err(|error| syntax_error(source, &error))?);
    let is_section = |line: &Pair<'_, Rule>| line.as_rule() == Rule::section;
    let (top, sections) = lines.split_at(lines.iter().position(is_section).unwrap_or(lines.len()));

    // The settings above the first section hold in all of them.
    let mut common = KeyQuestion {
        accepted: Letters::NONE,
        points: Number::ONE,
        penalty: Number::ZERO,
    };
    if sections.is_empty() {
        let (name, questions) = (String::new(), questions(source, top, common)?);
        return Ok(vec![ExamVersion { name, questions }]);
    }
    for line in top {
        if is_question(line) {
            let message = "this is above the first section, and so in no version";
            return Err(error_at(source, line, message));
        }
        apply(source, line, &mut common)?;
    }

    let mut versions = Vec::new();
    for section in sections.chunk_by(|_, next| !is_section(next)) {
        let version = ExamVersion {
            name: section[0].as_str().trim_matches(['[', ']', ' ']).to_owned(),
            questions: questions(source, section, common.clone())?,
        };
        check_beside(&version, &versions)
            .map_err(|fault| source.locate(&span(&section[0]), fault))?;
        versions.push(version);
    }
    Ok(versions)
}

/// Refuses a `version` that does not go with the `earlier` ones.
fn check_beside(version: &ExamVersion, earlier: &[ExamVersion]) -> Result<(), Diagnostic> {
    let (name, questions) = (short_name(&version.name), version.questions.len());
    Err(Diagnostic::error(match earlier.first() {
        _ if name.is_empty() => "a version's name needs a letter or a digit".to_owned(),
        _ if earlier.iter().any(|other| short_name(&other.name) == name) => {
            format!("the key already has a version {}", quote(&version.name))
        }
        Some(first) if first.questions.len() != questions => {
            let (own, other) = (counted(questions, "question"), quote(&first.name));
            let expected = first.questions.len();
            format!("this version has {own}, and {other} has {expected}")
        }
        _ => return Ok(()),
    }))
}

/// Reads the questions of one version, whose settings begin as `defaults`.
fn questions(
    source: &Source,
    lines: &[Pair<'_, Rule>],
    mut defaults: KeyQuestion,
) -> Result<Vec<KeyQuestion>, Diagnostic> {
    let mut questions = Vec::new();
    for line in lines {
        match line.as_rule() {
            Rule::run => questions.extend(line.as_str().bytes().map(|letter| KeyQuestion {
                accepted: Letters::of(letter),
                ..defaults.clone()
            })),
            Rule::question => {
                let due = questions.len() + 1;
                questions.push(numbered_question(source, line.clone(), due, &defaults)?);
            }
            _ => apply(source, line, &mut defaults)?,
        }
    }
    let is_setting =
        |line: &&Pair<'_, Rule>| matches!(line.as_rule(), Rule::points | Rule::penalty);
    let mut after_last = lines.iter().rev().take_while(|line| !is_question(line));
    match (lines.first(), after_last.find(is_setting)) {
        (Some(first), _) if questions.is_empty() && first.as_rule() == Rule::section => {
            Err(error_at(source, first, "this version has no question"))
        }
        _ if questions.is_empty() => Err(source.error(&(0..0), "the key has no question")),
        (_, Some(setting)) => {
            let message = "no question comes after this, so it would do nothing";
            let fault = error_at(source, setting, message);
            Err(fault.note("a setting holds for the questions below it"))
        }
        _ => Ok(questions),
    }
}

fn is_question(line: &Pair<'_, Rule>) -> bool {
    matches!(line.as_rule(), Rule::run | Rule::question)
}

fn check_version(source: &Source) -> Result<(), Diagnostic> {
    let stated = |line: &str| -> Option<u64> {
        let parts = KeyParser::parse(Rule::version, line.trim()).ok()?;
        parts.flatten().last()?.as_str().parse().ok()
    };
    let version = source.text.lines().filter_map(stated).max().unwrap_or(0);
    if version <= VERSION {
        return Ok(());
    }
    let message =
        format!("this key is version {version}, and this gabarito reads up to version {VERSION}");
    let fault = source.error(&(0..0), message);
    Err(fault
        .note("upgrade gabarito to open it")
        .note(SECTION_ADVICE))
}

/// A line such as `4 A or C points 2`, which must have the number `due`.
fn numbered_question(
    source: &Source,
    line: Pair<'_, Rule>,
    due: usize,
    defaults: &KeyQuestion,
) -> Result<KeyQuestion, Diagnostic> {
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
    question: &mut KeyQuestion,
) -> Result<(), Diagnostic> {
    let amount = || {
        let amount = part.clone().into_inner().as_str().replace(',', ".");
        Number::parse(&amount).ok_or_else(|| error_at(source, part, "this number is too long"))
    };
    match part.as_rule() {
        Rule::points => question.points = amount()?,
        Rule::penalty => question.penalty = amount()?,
        Rule::letter => question.accepted.add(part.as_str().as_bytes()[0]),
        _ => {}
    }
    Ok(())
}

fn error_at(source: &Source, pair: &Pair<'_, Rule>, message: &str) -> Diagnostic {
    source.error(&span(pair), message)
}

fn span(pair: &Pair<'_, Rule>) -> Range<usize> {
    pair.as_span().start()..pair.as_span().end()
}

fn syntax_error(source: &Source, error: &pest::error::Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;

    let mut expected = Vec::new();
    if let ErrorVariant::ParsingError { positives, .. } = &error.variant {
        let names = RULE_NAMES.map(|(rule, name)| positives.contains(&rule).then_some(name));
        expected.extend(names.into_iter().flatten());
    }
    if expected.is_empty() {
        expected.push("a question");
    }

    let rest_of_line = source.text[at..].lines().next().unwrap_or_default();
    let word = rest_of_line.split_whitespace().next();
    let found = word.map_or("the end of the line".to_owned(), quote);
    let message = format!("expected {}, found {found}", listed(expected, "or"));
    let line = source.text[..at].rsplit('\n').next().unwrap_or_default();
    let advice = if line.to_lowercase().contains("version") {
        SECTION_ADVICE
    } else {
        "a line is like `3 B`, `4 A or C points 2`, `5 annulled`, `penalty 0.25` or `[A]`"
    };
    source.error(&(at..at), message).note(advice)
}
