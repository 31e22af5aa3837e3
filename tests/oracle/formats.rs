//! Specs of real and typical exercises, in `tests/fixtures/`: what they accept, and what they say of the rest.

use std::path::{Path, PathBuf};

use crate::support::{Folder, Run, files_under, has_tool, lock, repository, stem};

/// The folder of every fixture spec in `group` that can be checked on this machine.
pub fn specs(group: &str) -> Vec<PathBuf> {
    let root = repository("tests/fixtures").join(group);
    let mut folders = Vec::new();
    for manifest in files_under(&root, "spec.toml") {
        let folder = manifest.with_file_name("");
        let needs_python = folder.join("extra.py").exists();
        if !needs_python || has_tool("python3") {
            folders.push(folder);
        }
    }
    folders
}

pub const GROUPS: [&str; 3] = ["contest", "first-year", "shapes"];

fn validate(spec: &Path, arguments: &str) -> Run {
    let mut command = Folder::new().command(&format!("validate . {arguments}"));
    command.current_dir(spec);
    Run::of(command, b"")
}

#[test]
fn every_sample_is_valid() {
    for spec in GROUPS.into_iter().flat_map(specs) {
        let verdicts = validate(&spec, "data/sample").success();
        assert!(verdicts.ends_with(" valid\n"));
    }
}

#[test]
fn every_invalid_input_gets_its_own_message() {
    for spec in GROUPS.into_iter().flat_map(specs) {
        let run = validate(&spec, "data/invalid_input --format json");
        let mut messages = String::new();
        for line in run.stdout.lines() {
            let finding: serde_json::Value = serde_json::from_str(line).unwrap();
            assert_eq!(finding["valid"], false, "{line}");
            let file = stem(finding["file"].as_str().unwrap().as_ref());
            for error in finding["errors"].as_array().unwrap() {
                let place = format!("{}:{}", error["line"], error["column"]);
                let message = error["message"].as_str().unwrap();
                messages += &format!("{file} {place} {message:?}\n");
            }
        }
        assert_eq!(run.code, 1, "{run:?}");
        lock(&format!("format-{}", stem(&spec)), &messages);
    }
}

#[test]
fn only_one_contest_problem_needs_a_validator() {
    let manifests = files_under(&repository("tests/fixtures/contest"), "spec.toml");
    let mut with_validator = Vec::new();
    for manifest in &manifests {
        let text = std::fs::read_to_string(manifest).unwrap();
        if text.contains("validator") {
            with_validator.push(stem(manifest.parent().unwrap()));
        }
    }
    assert_eq!(manifests.len(), 20);
    assert_eq!(with_validator, ["tomosynthesis"]);
}
