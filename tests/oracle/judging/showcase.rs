//! Programs with the mistakes that students make, judged with the default settings.
//!
//! Python and Java take long to start, so their programs get fewer tests unless `FULL_SHOWCASE` is set.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::reports;
use crate::support::{BUILT_INS, Folder, Run, files_under, has_tool, repository, stem};

const EXAMPLES: [&str; 3] = ["range-sums", "components", "islands"];

fn can_build(program: &Path) -> bool {
    has_tool(match program.extension().unwrap().to_str().unwrap() {
        "c" => "gcc",
        "cpp" => "g++",
        "py" => "python3",
        "java" => "javac",
        _ => "rustc",
    })
}

fn gets_fewer_tests(program: &Path) -> bool {
    program
        .extension()
        .is_some_and(|extension| extension == "py" || extension == "java")
        && std::env::var_os("FULL_SHOWCASE").is_none()
}

fn judge(spec: &Path, programs: Vec<PathBuf>, flags: &str) -> Vec<(PathBuf, Value)> {
    if programs.is_empty() {
        return Vec::new();
    }
    let folder = Folder::new();
    let mut command = folder.command(&format!("judge --format json {flags}"));
    command.arg(spec).args(&programs);
    let reports = reports(&Run::of(command, b""));
    assert_eq!(reports.len(), programs.len());
    programs.into_iter().zip(reports).collect()
}

fn verdict_of_folder(program: &Path) -> String {
    match stem(program.parent().unwrap()) {
        "run_time_error" => "runtime-error".to_owned(),
        "time_limit_exceeded" => "time-limit".to_owned(),
        name => name.replace('_', "-"),
    }
}

/// The size of the smallest input that breaks it, where its first line says.
fn fewest_words(program: &Path) -> Option<usize> {
    fs::read_to_string(program)
        .unwrap()
        .lines()
        .next()?
        .split_once("Fewest words: ")?
        .1
        .parse()
        .ok()
}

#[test]
fn every_program_gets_its_verdict_and_most_counterexamples_are_the_smallest() {
    if !has_tool("gcc") {
        return;
    }
    let examples = EXAMPLES.map(|name| {
        (
            repository(&format!("spec/{name}")),
            format!("spec/{name}/submissions"),
        )
    });
    let built_ins =
        BUILT_INS.map(|name| (name.into(), format!("tests/fixtures/submissions/{name}")));
    let (mut measured, mut too_large) = (0, Vec::new());
    for (spec, submissions) in examples.into_iter().chain(built_ins) {
        let mut programs = files_under(&repository(&submissions), "");
        programs.retain(|program| can_build(program));
        let (slow, quick): (Vec<_>, Vec<_>) = programs
            .into_iter()
            .partition(|program| gets_fewer_tests(program));
        for (program, report) in
            [judge(&spec, quick, ""), judge(&spec, slow, "--tests 20")].concat()
        {
            let program = &program;
            assert_eq!(
                report["verdict"],
                verdict_of_folder(program),
                "{}: {}",
                program.display(),
                report["message"]
            );
            let Some(fewest) = fewest_words(program) else {
                continue;
            };
            let words = report["input"].as_str().unwrap().split_whitespace().count();
            assert!(
                words >= fewest,
                "{} fails on only {words} words",
                program.display()
            );
            measured += 1;
            too_large.extend(
                (words > fewest).then(|| format!("{}: {words} words, not {fewest}", stem(program))),
            );
        }
    }
    println!(
        "{} of {measured} are the smallest; not {too_large:?}",
        measured - too_large.len()
    );
    assert!(measured >= 25, "only {measured} wrong programs");
    assert!(
        too_large.len() * 10 <= measured,
        "of {measured}: {too_large:#?}"
    );
}
