//! The scripts in an export are run, and must give the verdicts that we do.

use std::process::Command;

use super::{run_script, with_echo};
use crate::judging::with_double;
use crate::support::{Folder, entries, has_tool, repository, stem};

#[test]
fn bocas_script_compares_as_we_do() {
    if !has_tool("python3") {
        return;
    }
    let answer = "Yes 1.50\n200\n";
    let outputs = [
        answer,
        "Yes 1.50\n200",
        "Yes 1.50 \n200\n\n",
        "Yes  1.50 200\n",
        "yes 1.50\n200\n",
        "Yes 1.505\n200\n",
        "Yes 1.52\n200\n",
        "Yes 1.50\n200.0\n",
        "Yes nan\n200\n",
        "Yes 1.50\n",
        "",
    ];
    let rules = [
        "",
        "ignore_final_newline = true",
        "compare = \"lines\"",
        "compare = \"tokens\"\nabsolute = 0.01",
        "relative = 0.01\ntolerate_integers = true\nignore_case = true",
    ];
    for rules in rules {
        let folder = with_echo(&format!("[output]\n{rules}\n"), &[answer]);
        folder.run("export echo --to boca --out boca/").success();
        for output in outputs {
            folder.write("team", output);
            let ours = folder.run("check echo echo/data/sample/00.in team");
            let code = match ours.code {
                0 => 4,
                _ if ours.stdout.starts_with("presentation-error") => 5,
                _ => 6,
            };
            let theirs = run_script(
                &folder,
                &[
                    "boca/compare/c",
                    "team",
                    "boca/output/001",
                    "boca/input/001",
                ],
                "",
            );
            assert_eq!(theirs.code, code, "{rules}: {output:?}: {ours:?}");
        }
    }
}

#[test]
fn a_packages_validator_works_without_gabarito() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_echo("", &["1\n"]);
    folder.run("export echo --to icpc --out p").success();
    let validator = ["p/input_validators/gabarito/run", "an-argument"];
    assert_eq!(run_script(&folder, &validator, "1\n").code, 42);
    assert_eq!(run_script(&folder, &validator, "2\n").code, 43);
}

#[test]
fn icpc_mode_takes_a_judges_arguments() {
    let folder = with_double("");
    folder.write("feedback/.keep", "");
    assert_eq!(
        folder
            .pipe("7\n", "validate double --icpc max_n=10 --small")
            .code,
        42
    );
    assert_eq!(
        folder.pipe("-7\n", "validate double --icpc max_n=10").code,
        43
    );
    let check = |output: &str, flags: &str| {
        let command =
            format!("check --icpc double double/data/1.in double/data/1.ans feedback {flags}");
        folder.pipe(output, &command).code
    };
    assert_eq!(check("42.001\n", ""), 43);
    assert_eq!(check("42.001\n", "float_absolute_tolerance 0.01"), 42);
    assert_eq!(check("42.1\n", "float_tolerance 1e-6"), 43);
    assert_eq!(check(" 42\n", "case_sensitive"), 42);
    assert_eq!(check(" 42\n", "space_change_sensitive"), 43);
    assert_eq!(check("42\n", "float_tolerance"), 2);
}

#[test]
fn a_script_accepts_either_side_of_a_rounding_tie() {
    if !(has_tool("python3") && has_tool("gcc")) {
        return;
    }
    let folder = Folder::new();
    folder
        .run("export resit --tests 0 --to boca --out b/")
        .success();
    let source = repository("tests/fixtures/submissions/resit/accepted/float_lowest_first.c");
    let mut gcc = Command::new("gcc");
    gcc.arg(source)
        .arg("-lm")
        .arg("-o")
        .arg(folder.path("floats"));
    assert!(gcc.status().unwrap().success());
    let mut ties = 0;
    for input in entries(&folder.path("b/input")) {
        let [input, answer] = ["input", "output"].map(|own| format!("b/{own}/{}", stem(&input)));
        let output = run_script(&folder, &["floats"], &folder.read(&input)).success();
        if output != folder.read(&answer) {
            ties += 1;
            folder.write("team", output);
            let compare = ["b/compare/c", "team", &answer, &input];
            assert_eq!(run_script(&folder, &compare, "").code, 4, "{input}");
        }
    }
    assert!(ties > 0);
}
