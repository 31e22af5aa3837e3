//! Programs with the mistakes that students make, judged with the default settings.
//!
//! Judging them all takes minutes, so `cargo test` takes those of one exercise, and `.ci/run` all.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::reports;
use crate::support::{BUILT_INS, Folder, Run, files_under, has_tool, repository, stem};

const EXAMPLES: [&str; 3] = ["range-sums", "components", "islands"];

fn extension(program: &Path) -> &str {
    program.extension().unwrap().to_str().unwrap()
}

fn can_build(program: &Path) -> bool {
    let tool = match extension(program) {
        "c" => "gcc",
        "cpp" => "g++",
        "py" => "python3",
        "java" => "javac",
        _ => "rustc",
    };
    has_tool(tool)
}

struct Judged {
    program: PathBuf,
    report: Value,
}

fn judge(spec: &Path, programs: Vec<PathBuf>) -> Vec<Judged> {
    if programs.is_empty() {
        return Vec::new();
    }
    let folder = Folder::new();
    let mut command = folder.command("judge --format json");
    command.arg(spec).args(&programs);
    let reports = reports(&Run::of(command, b""));
    assert_eq!(reports.len(), programs.len());
    let pairs = programs.into_iter().zip(reports);
    pairs
        .map(|(program, report)| Judged { program, report })
        .collect()
}

/// Judges the programs under the repository's folder `submissions`.
fn judge_folder(spec: &Path, submissions: &str) -> Vec<Judged> {
    let mut programs = files_under(&repository(submissions), "");
    programs.retain(|program| can_build(program));
    judge(spec, programs)
}

fn judge_all() -> Vec<Judged> {
    let mut judged = Vec::new();
    for name in EXAMPLES {
        let spec = repository(&format!("spec/{name}"));
        judged.extend(judge_folder(&spec, &format!("spec/{name}/submissions")));
    }
    for name in BUILT_INS {
        let submissions = format!("tests/fixtures/submissions/{name}");
        judged.extend(judge_folder(Path::new(name), &submissions));
    }
    judged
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
    let source = fs::read_to_string(program).unwrap();
    let (_, count) = source.lines().next()?.split_once("Fewest words: ")?;
    count.parse().ok()
}

/// Holds a program to the verdict of its folder. Gives the number of words of its counterexample
/// and of the smallest one, where that is known.
fn check(Judged { program, report }: &Judged) -> Option<(usize, usize)> {
    let path = program.display();
    let verdict = verdict_of_folder(program);
    assert_eq!(report["verdict"], verdict, "{path}: {}", report["message"]);
    let fewest = fewest_words(program)?;
    let words = report["input"].as_str().unwrap().split_whitespace().count();
    assert!(words >= fewest, "{path} fails on only {words} words");
    Some((words, fewest))
}

#[test]
fn mistakes_of_each_kind_get_their_verdict_and_the_smallest_counterexample() {
    if !has_tool("gcc") {
        return;
    }
    let programs = files_under(&repository("tests/fixtures/submissions/resit"), ".c");
    let judged = judge(Path::new("resit"), programs);
    let sizes = Vec::from_iter(judged.iter().filter_map(check));
    assert!(
        sizes.len() >= 4 && sizes.iter().all(|(words, fewest)| words == fewest),
        "{sizes:?}"
    );
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn every_program_gets_its_verdict_and_most_counterexamples_are_the_smallest() {
    if !has_tool("gcc") {
        return;
    }
    let mut measured = 0;
    let mut too_large = Vec::new();
    for judged in judge_all() {
        let Some((words, fewest)) = check(&judged) else {
            continue;
        };
        measured += 1;
        if words > fewest {
            let name = stem(&judged.program);
            too_large.push(format!("{name}: {words} words, not {fewest}"));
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
