//! A spec's own programs are exported whole.

use std::process::Command;

use super::{autograded, export_autograder, listing, run_script, warnings, with_echo};
use crate::support::{Folder, files_under, has_tool};

/// Builds the checker in `home`, and gives its exit codes for a right output and a wrong one.
fn verdicts(folder: &Folder, home: &str) -> [i32; 2] {
    let build = Command::new(folder.path(home).join("build"))
        .current_dir(folder.path(home))
        .output()
        .unwrap();
    assert!(build.status.success(), "{build:?}");
    let run = format!("{home}/run");
    let words = [
        &run,
        "echo/data/sample/00.in",
        "echo/data/sample/00.ans",
        ".",
    ];
    ["1\n", "2\n"].map(|output| run_script(folder, &words, output).code)
}

#[test]
fn a_checker_takes_along_every_file_that_it_needs() {
    if !(has_tool("python3") && has_tool("gcc")) {
        return;
    }
    let in_c: &[(&str, &str)] = &[
        (
            "jury/check.c",
            "// See other.c.\n#include \"util.hh\"\nint main(int n, char **words) { return same(words[2]) ? YES : NO; }\n",
        ),
        (
            "jury/util.hh",
            "#include \"../common/codes.inc\"\n#include \"lib/same.c\"\n",
        ),
        (
            "jury/lib/same.c",
            "#include <stdio.h>\nint same(char *name) { return getchar() == fgetc(fopen(name, \"r\")); }\n",
        ),
        ("jury/other.c", "int main(void) {}\n"),
        ("common/codes.inc", "enum { YES = 42, NO };\n"),
    ];
    let in_python: &[(&str, &str)] = &[
        (
            "jury/zcheck.py",
            "import sys\nfrom lib.same import same\nimport answer\nsys.exit(answer.CODES[same(sys.argv[2])])\n",
        ),
        (
            "jury/lib/same.py",
            "def same(name):\n    return input() == open(name).read().strip()\n",
        ),
        (
            "jury/answer.py",
            "import os\nCODES = bytes.fromhex(open(os.path.join(os.path.dirname(__file__), 'tables', 'codes.txt')).read())\n",
        ),
        ("jury/tables/codes.txt", "2b2a"),
    ];
    for (checker, files) in [
        ("jury/check.c", in_c),
        ("jury/zcheck.py", in_python),
        ("jury", in_python),
    ] {
        let folder = with_echo(
            &format!("[output]\nchecker = \"{checker}\"\n"),
            &["1\n", "3\n"],
        );
        for (name, text) in files {
            folder.write(&format!("echo/{name}"), text);
        }
        for arguments in ["icpc --out p", "domjudge --out d/"] {
            warnings(&folder, &format!("export echo --to {arguments}"));
        }
        assert!(!listing(&folder, "p").contains("other.c"));
        // DOMjudge would lose a subfolder.
        let flat = folder.path("d/output_validators/checker");
        assert!(
            files_under(&flat, "")
                .iter()
                .all(|file| file.parent() == Some(&flat))
        );
        assert_eq!(verdicts(&folder, "d/output_validators/checker"), [42, 43]);
        assert_eq!(verdicts(&folder, "p/output_validator"), [42, 43]);
        export_autograder(&folder, "echo");
        std::fs::remove_dir_all(folder.path("echo")).unwrap();
        assert_eq!(
            autograded(&folder, &[("a.sh", b"#!/bin/sh\necho 1")])["score"],
            1
        );
    }
}

#[test]
fn every_submission_is_exported_or_named() {
    let rules =
        "solution = \"solve.py\"\n[submissions]\nslow = { permitted = [\"AC\", \"TLE\"] }\n";
    let folder = with_echo(rules, &["1\n", "2\n"]);
    folder
        .write("echo/solve.py", "from util import line\nprint(line)\n")
        .write("echo/util.py", "line = input()\n");
    let names = [
        "wrong_answer/zero.py",
        "time-limit/loop.py",
        "slow/brute.py",
        "old/x.py",
        "compile_error/y.c",
        "loose.py",
        "accepted/a.kt",
    ];
    for name in names {
        folder.write(&format!("echo/submissions/{name}"), "");
    }
    let said = warnings(&folder, "export echo --to icpc --out p");
    assert_eq!(
        listing(&folder, "p/submissions"),
        "accepted/solve_py/main.py\naccepted/solve_py/util.py\nslow/brute.py\nsubmissions.yaml\ntime_limit_exceeded/loop.py\nwrong_answer/zero.py\n"
    );
    assert_eq!(
        folder.read("p/submissions/submissions.yaml"),
        "\"slow/brute.py\": {\"permitted\":[\"AC\",\"TLE\"],\"required\":[\"AC\",\"TLE\"]}\n"
    );
    assert!(names[3..].iter().all(|name| said.contains(name)), "{said}");
    let said = warnings(&folder, "export echo --to domjudge --out d.zip");
    assert!(names[2..].iter().all(|name| said.contains(name)), "{said}");
}

#[test]
fn a_testlib_checker_answers_in_icpcs_way_and_its_crash_is_no_verdict() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_echo(
        "[output]\nchecker = \"check.py\"\nconvention = \"testlib\"\n",
        &["1\n", "3\n"],
    );
    folder.write(
        "echo/check.py",
        "import sys\nsys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))\n",
    );
    warnings(&folder, "export echo --to icpc --out p");
    assert_eq!(verdicts(&folder, "p/output_validator"), [42, 43]);
    let words = [
        "p/output_validator/run",
        "echo/data/sample/00.in",
        "echo/data/sample/00.ans",
        ".",
    ];
    assert_eq!(run_script(&folder, &words, "word\n").code, 1);
}
