//! `grade` and `mark`.

mod account;
mod doubts;
mod dressed;
mod faults;
mod languages;
mod mark;
mod output;
mod people;
mod properties;
mod rules;
mod sections;
mod sheets;
mod workbooks;

use std::collections::HashMap;

use ::sheets::gradebook::{Binding, Policy};
use ::sheets::sheet::{CsvStyle, read_all};
use report::grading::GradeReport;
use support::diagnostic::Source;
use support::error::Result;

use crate::support::{Folder, Run, session};

/// One student's results, by the title of each column.
type Row = HashMap<String, String>;

fn run(policy: &str, sheet: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::new()
        .write("policy.toml", policy)
        .write("class.csv", sheet)
        .run(&format!("grade class.csv --policy policy.toml {flags}"))
}

fn rows(csv: impl AsRef<[u8]>) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(csv.as_ref());
    let header = reader.headers().unwrap().clone();
    let mut rows = Vec::new();
    for record in reader.records() {
        let mut row = Row::new();
        for (title, cell) in header.iter().zip(&record.unwrap()) {
            row.insert(title.to_owned(), cell.to_owned());
        }
        rows.push(row);
    }
    rows
}

/// The `files`, called `a.csv`, `b.csv` and so on.
fn named(files: &[impl AsRef<[u8]>]) -> Vec<(String, Vec<u8>)> {
    let files = ('a'..).zip(files);
    Vec::from_iter(files.map(|(letter, bytes)| (format!("{letter}.csv"), bytes.as_ref().to_vec())))
}

/// The results that `grade` gives for these `files`, worked out in process.
fn graded(policy: &str, files: &[impl AsRef<[u8]>]) -> Result<Vec<Row>> {
    let policy = Policy::parse(&Source::new("policy.toml", policy))?;
    let files = named(files).into_iter().map(Ok);
    let course = Binding::new(&policy, &read_all(files, policy.sheets.clone())?).course?;
    Ok(rows(
        GradeReport::new(&course).table.to_csv(CsvStyle::Plain),
    ))
}

#[track_caller]
fn grade(policy: &str, sheet: &str) -> Vec<Row> {
    graded(policy, &[sheet]).unwrap_or_else(|error| panic!("{error}"))
}

/// For each student, the cells of `columns` that are not empty.
#[track_caller]
fn results(policy: &str, sheet: &str, columns: &str) -> Vec<String> {
    let mut results = Vec::new();
    for row in grade(policy, sheet) {
        let mut cells: Vec<&str> = columns.split(' ').map(|column| &*row[column]).collect();
        cells.retain(|cell| !cell.is_empty());
        results.push(cells.join(" "));
    }
    results
}

/// A policy's `[[group]]`. In `keys`, `; ` stands for a new line.
fn group(name: &str, weight: u32, keys: &str) -> String {
    let keys = keys.replace("; ", "\n");
    format!("[[group]]\nname = \"{name}\"\nweight = {weight}\n{keys}\n")
}

/// The transcript of `command`, run once with each of `flags`.
fn with_each(folder: &Folder, command: &str, flags: &[&str]) -> String {
    let commands: Vec<String> = flags
        .iter()
        .map(|flag| format!("{command} {flag}"))
        .collect();
    let commands: Vec<&str> = commands.iter().map(String::as_str).collect();
    session(folder, &commands)
}
