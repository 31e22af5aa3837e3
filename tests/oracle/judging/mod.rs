//! `check`, `judge` and `test`.
//!
//! Most programs here are shell scripts, which need no compiler and start quickly.
#![cfg(unix)]

mod cache;
mod calls;
mod check;
mod class;
mod code_rules;
#[cfg(target_os = "linux")]
mod containment;
mod deep_faults;
pub mod downloads;
mod exercise_list;
mod fairness;
#[cfg(target_os = "linux")]
mod forked_python;
mod interactive;
mod io;
mod languages;
mod lenient;
mod library;
mod notebooks;
mod prints;
mod projects;
mod promises;
mod prompts;
mod reasons;
mod review;
mod rounding;
mod scores;
mod search;
#[cfg(target_os = "linux")]
mod sharing;
mod showcase;
mod solution_faults;
mod spec_test;
mod verdicts;

use serde_json::Value;

pub use crate::support::session;
use crate::support::{Folder, Run};

pub const RIGHT: &str = "read n; echo $((2 * n))";
pub const WRONG_FROM_10: &str = "read n; echo $((n < 10 ? 2 * n : 0))";
const RIGHT_IN_C: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";

pub fn script(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// A folder with the spec `double`, whose answer is twice its one number, with `tables` added to
/// its spec.toml.
pub fn with_double(tables: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("double/input.pest", "file = { n ~ \"\\n\" }\nn = { int }\n")
        .write(
            "double/spec.toml",
            format!("solution = \"solution.sh\"\n{tables}\n[rules]\nn.range = \"0..=1000\"\n"),
        )
        .write("double/solution.sh", script(RIGHT))
        .write("double/data/1.in", "21\n")
        .write("double/data/1.ans", "42\n");
    folder
}

/// Lowers the greatest input of `double` to 30, so that a search runs few programs.
fn narrow(folder: &Folder) -> &Folder {
    let manifest = folder.read("double/spec.toml");
    folder.write("double/spec.toml", manifest.replace("0..=1000", "0..=30"))
}

/// What `--format json` printed, in a run that reached its verdicts.
#[track_caller]
pub fn reports(run: &Run) -> Vec<Value> {
    assert!(run.code < 2, "{}", run.stderr);
    run.stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The reports on `programs` for the golden cases of `double`.
#[track_caller]
fn judged(folder: &Folder, programs: &str) -> Vec<Value> {
    reports(&folder.run(&format!("judge double {programs} --tests 0 --format json")))
}

#[track_caller]
pub fn assert_verdicts(reports: &[Value], verdicts: &[&str]) {
    let got: Vec<&Value> = reports.iter().map(|report| &report["verdict"]).collect();
    assert_eq!(got, verdicts, "{reports:#?}");
}
