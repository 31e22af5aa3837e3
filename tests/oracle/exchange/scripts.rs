//! The scripts in an export are run, and must give the verdicts that we do.

use super::{autograded, run_script, with_echo};
use crate::judging::downloads::zipped;
use crate::judging::{reports, with_double};
use crate::support::{Folder, has_tool, repository};

fn autograded_file(folder: &Folder, program: &std::path::Path) -> serde_json::Value {
    let name = program.file_name().unwrap().to_str().unwrap();
    autograded(folder, &[(name, &std::fs::read(program).unwrap())])
}

#[test]
fn gradescopes_script_takes_the_sources_that_we_do() {
    if !(has_tool("python3") && has_tool("gcc")) {
        return;
    }
    let folder = with_echo("", &["1\n", "2\n"]);
    folder
        .run("export echo --to gradescope --out autograder.zip")
        .success();
    let utf_16: Vec<u8> = "\u{feff}print(input())\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let void_main =
        b"#include <stdio.h>\nvoid main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n";
    let project = zipped(&[
        (
            "src/main.c",
            b"#include \"echo.h\"\nint main(void) { echo(); }\n",
        ),
        (
            "include/echo.h",
            b"#include <stdio.h>\nstatic void echo(void) { printf(\"%c\\n\", getchar()); }\n",
        ),
    ]);
    let programs: [(&str, &[u8]); 7] = [
        ("void.c", void_main),
        ("NOTEPAD.C.txt", void_main),
        ("latin.py", b"# fun\xe7\xe3o\nprint(input())\n"),
        (
            "declared.py",
            b"# coding: latin-1\nprint(input() * len('\xe7'))\n",
        ),
        ("wide.py", &utf_16),
        ("bare", b"#!/usr/bin/env python3\nprint(input())\n"),
        ("project.zip", &project),
    ];
    for (name, content) in programs {
        folder.write(name, content);
        let ours = reports(&folder.run(&format!("judge echo {name} --format json")));
        let theirs = autograded(&folder, &[(name, content)]);
        assert_eq!(
            [&ours[0]["score"], &theirs["score"]],
            [2, 2],
            "{name}: {theirs:#}"
        );
    }
}

#[test]
fn gradescopes_script_gives_our_scores() {
    if !(has_tool("python3") && has_tool("gcc")) {
        return;
    }
    let specs = [
        (
            "total",
            [
                "accepted/right.py",
                "wrong_answer/narrow.c",
                "run_time_error/second.py",
            ],
        ),
        (
            "divisor",
            [
                "accepted/two.py",
                "accepted/half.py",
                "wrong_answer/three.py",
            ],
        ),
    ];
    for (name, programs) in specs {
        let folder = Folder::new();
        let spec = repository("tests/fixtures/exchange").join(name);
        std::os::unix::fs::symlink(&spec, folder.path("spec")).unwrap();
        folder
            .run("export spec --tests 12 --to gradescope --out autograder.zip")
            .success();
        for program in programs {
            let ours = &reports(&folder.run(&format!(
                "judge spec spec/submissions/{program} --tests 12 --format json"
            )))[0];
            let theirs = autograded_file(&folder, &spec.join("submissions").join(program));
            assert_eq!(theirs["score"], ours["score"], "{program}: {theirs:#}");
            assert_eq!(
                ours["score"] == ours["max_score"],
                program.starts_with("accepted")
            );
        }
    }
}

#[test]
fn gradescopes_script_scores_by_groups() {
    if !has_tool("python3") {
        return;
    }
    let groups = "[[score.group]]\nname = \"small\"\nwhere = \"n < 10\"\n[[score.group]]\nname = \"all\"\nweight = 2\n";
    let folder = with_double(&format!("[score]\npoints = 10\n{groups}"));
    folder
        .write("double/data/2.in", "3\n")
        .write(
            "small.py",
            "n = int(input())\nprint(2 * n if n < 10 else 0)\n",
        )
        .write("broken.py", "print(\n");
    folder
        .run("export double --tests 0 --to gradescope --out autograder.zip")
        .success();
    assert_eq!(
        autograded_file(&folder, &folder.path("small.py"))["score"],
        3.33
    );
    assert_eq!(
        autograded_file(&folder, &folder.path("broken.py"))["score"],
        0
    );
}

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
        .run("export resit --tests 0 --to gradescope --out autograder.zip")
        .success();
    for program in [
        "accepted/float_lowest_first.c",
        "accepted/hundredths.c",
        "wrong_answer/ten_is_too_much.c",
    ] {
        let path = repository("tests/fixtures/submissions/resit").join(program);
        folder.write("p.c", std::fs::read(&path).unwrap());
        let ours = &reports(&folder.run("judge resit p.c --tests 0 --format json"))[0];
        assert_eq!(
            autograded_file(&folder, &path)["score"],
            ours["score"],
            "{program}"
        );
    }
}
