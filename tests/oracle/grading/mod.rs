//! `grade` and `mark`.

mod faults;
mod mark;
mod output;
mod properties;
mod rules;
mod sheets;

use std::collections::HashMap;

use crate::support::{Folder, Run};

type Row = HashMap<String, String>;

fn run(policy: &str, sheet: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::new()
        .write("policy.toml", policy)
        .write("class.csv", sheet)
        .run(&format!("grade class.csv --policy policy.toml {flags}"))
}

fn rows(csv: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let header: Vec<String> = reader
        .headers()
        .unwrap()
        .iter()
        .map(str::to_owned)
        .collect();
    reader
        .records()
        .map(|record| {
            header
                .iter()
                .cloned()
                .zip(record.unwrap().iter().map(str::to_owned))
                .collect()
        })
        .collect()
}

#[track_caller]
fn grade(policy: &str, sheet: &str) -> Vec<Row> {
    rows(&run(policy, sheet, "--format csv").success())
}

/// For each student, the cells of `columns` that are not empty.
#[track_caller]
fn results(policy: &str, sheet: &str, columns: &str) -> Vec<String> {
    let cells = |row: Row| {
        columns
            .split(' ')
            .map(|column| row[column].as_str())
            .filter(|cell| !cell.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    grade(policy, sheet).into_iter().map(cells).collect()
}

fn group(name: &str, weight: u32, keys: &str) -> String {
    format!(
        "[[group]]\nname = \"{name}\"\nweight = {weight}\n{}\n",
        keys.replace("; ", "\n")
    )
}
