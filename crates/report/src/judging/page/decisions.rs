//! The decisions that are in force, for the page to show and for its script to add to.
//!
//! The script saves a whole sheet, so it is given every cell that was read: the rows of other
//! exercises and the teacher's own columns too.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use judge::{ClassResults, Subject};
use run::LoadedSpec;
use serde_json::{Map, Value, json};
use sheets::sheet::{DecisionColumn, Row};
use support::files;
use support::lang::Lang;
use support::number::Number;
use support::text::{escape, shell_word};

use super::figures::figure;
use super::phrases::PagePhrases;

/// The columns that the script writes in, by the titles that a new sheet gives them.
const COLUMNS: [(&str, DecisionColumn); 5] = [
    ("who", DecisionColumn::Who),
    ("score", DecisionColumn::Score),
    ("file", DecisionColumn::File),
    ("comment", DecisionColumn::Comment),
    // Without it, a row would decide every exercise that is judged with the sheet.
    ("exercise", DecisionColumn::Exercise),
];

/// The place of a form that decides about `who`, and may choose one of these `files`.
pub(super) fn form<'a>(who: &str, files: impl IntoIterator<Item = &'a PathBuf>) -> Value {
    let files = Value::from_iter(files.into_iter().map(|file| file.to_string_lossy()));
    // As JSON, an id keeps the control characters that HTML would change.
    json!(json!({"who": who, "files": files}).to_string())
}

pub(super) fn in_force(lang: Lang, class: &ClassResults, spec: &LoadedSpec) -> Value {
    let (sheet, subjects) = (&class.decisions.sheet, &class.decisions.subjects);
    let maximum = class
        .students
        .first()
        .map_or(Number::ZERO, |own| own.maximum.clone());
    let mut header = sheet.header.clone();
    let mut columns = Map::new();
    for (title, column) in COLUMNS {
        let position = sheet.position(column).unwrap_or_else(|| {
            header.push(title.to_owned());
            header.len() - 1
        });
        columns.insert(title.to_owned(), position.into());
    }

    let students = class.students.iter().map(|result| &result.student);
    let names: HashMap<&str, &str> = students.map(|own| (&*own.id, own.label())).collect();
    let row = |(row, subject): (&Row, &Option<Subject>)| {
        let who = subject.as_ref().map(who);
        let points = sheet.points(row, &maximum).ok().flatten();
        json!({
            "who": who,
            "name": who.map(|who| escape(names.get(who).unwrap_or(&who))),
            "cells": Vec::from_iter((0..sheet.header.len()).map(|column| row.shown(column))),
            "score": points.map_or(String::new(), |points| figure(lang, &points)),
            "file": sheet.text(row, DecisionColumn::File),
            "comment": sheet.text(row, DecisionColumn::Comment),
        })
    };
    let rows = Vec::from_iter(sheet.rows.iter().zip(subjects).map(row));
    let file = saved_name(lang, &sheet.file);
    let data = json!({
        "exercise": spec.name(),
        "file": file,
        "maximum": maximum.to_string(),
        "has_decimal_comma": lang == Lang::Pt,
        "header": header,
        "columns": columns,
        "rows": rows,
    });
    json!({
        "data": data.to_string(),
        "rows": Vec::from_iter(rows.iter().filter(|row| !row["who"].is_null())),
        "unplaced": Vec::from_iter(unplaced(class).map(|id| json!({"id": id, "form": form(id, [])}))),
        "flag": format!("--decisions {}", shell_word(Path::new(&file))),
        "save": lang.save_sheet(escape(&file)),
        "score_label": lang.score_up_to(lang.decimal(&maximum)),
        "bad_score": lang.score_must_be(lang.decimal(&maximum)),
    })
}

fn who(subject: &Subject) -> &str {
    match subject {
        Subject::Student(id) => id,
        Subject::Bug(id) => id.as_str(),
    }
}

/// The ids that have a row and no card, such as that of a question which a `file` has done away with.
fn unplaced(class: &ClassResults) -> impl Iterator<Item = &str> {
    let ids = class
        .students
        .iter()
        .flat_map(|result| [result.bug_id(), result.question.as_ref().map(|own| &own.id)]);
    let placed: HashSet<_> = ids.flatten().collect();
    let subjects = class.decisions.subjects.iter().flatten();
    let unplaced = subjects.filter(|own| matches!(own, Subject::Bug(id) if !placed.contains(id)));
    BTreeSet::from_iter(unplaced.map(who)).into_iter()
}

/// The name under which the page saves the sheet that was read from this `file`, if any was.
fn saved_name(lang: Lang, file: &str) -> String {
    match Path::new(file) {
        file if file.extension().is_some() => files::name_of(&file.with_extension("csv")),
        _ => lang.decisions_file(),
    }
}
