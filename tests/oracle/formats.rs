//! Specs of real and typical exercises, in `tests/fixtures/`: what they accept, and what they say of the rest.

use std::path::{Path, PathBuf};

use crate::support::{Folder, Run, files_under, has_tool, lock, repository, stem};

/// The folder of every fixture spec in `group` that can be checked on this machine.
pub fn specs(group: &str) -> Vec<PathBuf> {
    let folders = files_under(&repository("tests/fixtures").join(group), "spec.toml")
        .into_iter()
        .map(|manifest| manifest.with_file_name(""));
    folders
        .filter(|folder| !folder.join("extra.py").exists() || has_tool("python3"))
        .collect()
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
        assert!(
            validate(&spec, "data/sample")
                .success()
                .ends_with(" valid\n")
        );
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
            for error in finding["errors"].as_array().unwrap() {
                let file = stem(finding["file"].as_str().unwrap().as_ref());
                messages += &format!(
                    "{file} {}:{} {:?}\n",
                    error["line"],
                    error["column"],
                    error["message"].as_str().unwrap()
                );
            }
        }
        assert_eq!(run.code, 1, "{run:?}");
        lock(&format!("format-{}", stem(&spec)), &messages);
    }
}

#[test]
fn only_one_contest_problem_needs_a_validator() {
    let manifests = files_under(&repository("tests/fixtures/contest"), "spec.toml");
    let with_validator = manifests.iter().filter(|manifest| {
        std::fs::read_to_string(manifest)
            .unwrap()
            .contains("validator")
    });
    assert_eq!(manifests.len(), 20);
    assert_eq!(
        with_validator
            .map(|manifest| stem(manifest.parent().unwrap()))
            .collect::<Vec<_>>(),
        ["tomosynthesis"]
    );
}
