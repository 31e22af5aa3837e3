//! The results of `mark`: a row for each student, a row for each question, and doubts about the
//! key.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sheets::marking::{KeyQuestion, MarkedPaper, Marking, QuestionSpread};
use sheets::sheet::{self, ColumnKind};
use support::diagnostic::Diagnostic;
use support::text::{aligned, listed};

use super::{ResultTable, percentage, plain};

/// The position of the score. The id and the name come before it, and numbers after it.
const SCORE_COLUMN: usize = 2;
const MAX_COLUMN: usize = 3;

pub struct MarkReport<'a> {
    marking: &'a Marking<'a>,
    /// The students' scores, in the form that `grade` reads.
    pub table: ResultTable,
}

impl<'a> MarkReport<'a> {
    /// Makes the report, with `item` for the title of the score's column.
    pub fn new(marking: &'a Marking<'a>, item: &str) -> Self {
        let mut header = sheet::score_columns(item);
        header.extend(["right", "wrong", "blank", "double"].map(str::to_owned));
        let mut kinds = vec![ColumnKind::Text; SCORE_COLUMN];
        kinds.resize(header.len(), ColumnKind::Number);
        if marking.has_versions {
            header.push("version".to_owned());
            kinds.push(ColumnKind::Text);
        }

        let rows = marking.papers.iter().map(paper_row);
        Self {
            marking,
            table: ResultTable::new(header, kinds, rows.collect()),
        }
    }

    /// A warning for each question on which the key is probably wrong.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.marking.questions.iter().filter_map(warning).collect()
    }

    pub fn into_text(mut self) -> String {
        let header = &mut self.table.rows[0];
        header[SCORE_COLUMN] = "score".to_owned();
        header[MAX_COLUMN] = "of".to_owned();
        let questions = aligned(&question_rows(self.marking));
        format!("{}\n{questions}", self.table.to_text())
    }

    /// An object for each student, and then one for each question.
    pub fn to_json(&self) -> impl Iterator<Item = Value> {
        let marking = self.marking;
        let papers = marking.papers.iter().map(paper_json);
        papers.chain(marking.questions.iter().map(question_json))
    }
}

fn paper_row(marks: &MarkedPaper<'_>) -> Vec<String> {
    let mut row = vec![
        marks.paper.id.clone(),
        marks.paper.name.clone(),
        plain(&marks.score),
        plain(&marks.version.total()),
        marks.counts.right.to_string(),
        marks.counts.wrong.to_string(),
        marks.counts.blank.to_string(),
        marks.counts.double.to_string(),
    ];
    row.extend(named(&marks.version.name).map(str::to_owned));
    row
}

/// The version's name, or `None` in a key with no sections.
fn named(version: &str) -> Option<&str> {
    Some(version).filter(|name| !name.is_empty())
}

fn with_version(mut object: Value, version: &str) -> Value {
    if let Some(name) = named(version) {
        object["version"] = name.into();
    }
    object
}

fn paper_json(marks: &MarkedPaper<'_>) -> Value {
    let object = json!({
        "id": marks.paper.id,
        "name": marks.paper.name,
        "score": plain(&marks.score),
        "max": plain(&marks.version.total()),
        "right": marks.counts.right,
        "wrong": marks.counts.wrong,
        "blank": marks.counts.blank,
        "double": marks.counts.double,
    });
    with_version(object, &marks.version.name)
}

/// A header, and then how the class answered each question.
fn question_rows(marking: &Marking<'_>) -> Vec<Vec<String>> {
    let mut letters: BTreeSet<char> = ('A'..='E').collect();
    for spread in &marking.questions {
        letters.extend(spread.letters.keys());
    }
    let mut header = Vec::from_iter(marking.has_versions.then(|| "version".to_owned()));
    header.extend(["question", "key", "right"].map(str::to_owned));
    header.extend(letters.iter().map(char::to_string));
    header.extend(["blank", "double", ""].map(str::to_owned));

    let row = |spread| question_row(spread, &letters);
    let rows = marking.questions.iter().map(row);
    [header].into_iter().chain(rows).collect()
}

fn question_row(spread: &QuestionSpread<'_>, letters: &BTreeSet<char>) -> Vec<String> {
    let counts = &spread.counts;
    let right = if spread.question.is_annulled() {
        "-".to_owned()
    } else {
        percentage(counts.right, spread.students)
    };
    let mut row = Vec::from_iter(named(spread.version).map(str::to_owned));
    row.extend([spread.number.to_string(), accepted(spread.question), right]);
    for letter in letters {
        row.push(spread.letters.get(letter).unwrap_or(&0).to_string());
    }
    row.push(counts.blank.to_string());
    row.push(counts.double.to_string());
    row.push(match spread.doubt {
        Some(_) => "check the key".to_owned(),
        None => String::new(),
    });
    row
}

fn question_json(spread: &QuestionSpread<'_>) -> Value {
    let object = json!({
        "question": spread.number,
        "key": accepted(spread.question),
        "right": spread.counts.right,
        "answers": spread.letters,
        "blank": spread.counts.blank,
        "double": spread.counts.double,
        "suspect": spread.doubt.is_some(),
    });
    with_version(object, spread.version)
}

fn warning(spread: &QuestionSpread<'_>) -> Option<Diagnostic> {
    let doubt = spread.doubt.as_ref()?;
    let version = named(spread.version).map_or(String::new(), |name| format!(" of version {name}"));
    let message = format!(
        "the key is probably wrong for question {}{version}: it says {}, and the best students chose {}",
        spread.number,
        accepted(spread.question),
        doubt.favourite
    );
    let (right, best) = (doubt.right, doubt.best);
    let evidence = format!("{right} of the best {best} agree with the key");
    Some(Diagnostic::warning(message).note(evidence))
}

fn accepted(question: &KeyQuestion) -> String {
    if question.is_annulled() {
        return "annulled".to_owned();
    }
    listed(question.accepted.each(), "or")
}
