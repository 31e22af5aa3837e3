//! The reasons that need real tools: luck in C and C++, exceptions behind a driver, and what bears a
//! solution out.

use super::{RIGHT, assert_verdicts, reports, script, with_double};
use crate::support::has_tool;

/// Programs that print 42 for 21 when they are lucky, each with what its answer then rests on.
#[cfg(target_os = "linux")]
const BODIES: [(&str, Option<&str>); 10] = [
    (
        "switch (n) { default: ; int more; more += n; n += more; }",
        Some("`more`"),
    ),
    (
        "int sum; sum += n; n += sum;",
        Some("p.c:4: the answer rests on an uninitialized variable, `sum`"),
    ),
    (
        "int most; if (n > most) most = n; n += most;",
        Some("`most`"),
    ),
    (
        "int *v = malloc(4000); v[9] += n; n += v[9];",
        Some("from `malloc`"),
    ),
    (
        "int v[n]; v[n] = n; n += v[n];",
        Some("p.c:4: the answer rests on memory out of bounds"),
    ),
    (
        "char s[2]; sscanf(\"21\", \"%s\", s); n *= strlen(s);",
        Some("out of bounds"),
    ),
    // Undefined behaviour that no answer shows is forgiven.
    ("int junk, copy; copy = junk; n *= 2;", None),
    (
        "int *v = calloc(n, 4), i = n - 1; while (v[i] >= 0 && i >= 0) i--; n *= 2;",
        None,
    ),
    (
        "int *v = malloc(4 * n); v[n] = 1; v[0] = n; n += v[0];",
        None,
    ),
    (
        "int m, i; for (i = 0; i < n; i++) if (i > m || i == 0) m = i; n += m + 1;",
        None,
    ),
];

#[cfg(target_os = "linux")]
fn check_luck(file: &str, bodies: &[(&str, Option<&str>)]) {
    let folder = with_double("");
    folder.write("double/spec.toml", "");
    for (body, cause) in bodies {
        let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>";
        let main =
            format!("int main() {{ int n; scanf(\"%d\", &n); {body} printf(\"%d\\n\", n); }}");
        let report = &super::judged(folder.write(file, format!("{headers}\n{main}\n")), file)[0];
        let is_right = match cause {
            Some(cause) => report["cause"]
                .as_str()
                .is_some_and(|said| said.contains(cause)),
            None => report["verdict"] == "accepted",
        };
        assert!(is_right && report["erratic"] == false, "{body}: {report:#}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_answer_that_rests_on_luck_fails_and_harmless_faults_do_not() {
    if has_tool("gcc") {
        check_luck("p.c", &BODIES);
    }
    if has_tool("g++") {
        let objects = "struct Two { int by = 2; }; Two two, all[n]; int unused[n]; n *= two.by * all[1].by / 2;";
        check_luck(
            "p.cpp",
            &[
                (objects, None),
                ("int *v = new int[999]; n += n + v[99];", Some("`new`")),
            ],
        );
    }
}

#[test]
fn a_function_fails_in_its_own_lines_and_not_in_the_drivers() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_double("");
    folder
        .write("double/spec.toml", "driver = { python = 'driver.py' }")
        .write(
            "double/driver.py",
            "from solution import twice\nprint(twice(int(input())))\n",
        )
        .write(
            "class/ana.py",
            "def twice(n):\n    return other(n)\ndef other(n):\n    return twice(n)\n",
        )
        .write("class/bia.py", "def double(n):\n    return 2 * n\n")
        .write("class/caio.py", "def twice():\n    return 2\n");
    let reports = reports(&folder.run("judge double class --format json --feedback pages"));
    let reasons = [
        ("ana", "the program ended with RecursionError at ana.py:"),
        (
            "bia",
            "the tests call `twice`, but the program defines nothing of that name",
        ),
        (
            "caio",
            "calling the program's function, or using its result, failed with TypeError",
        ),
    ];
    for (report, (id, reason)) in reports.iter().zip(reasons) {
        assert!(
            report["message"].as_str().unwrap().starts_with(reason),
            "{report:#}"
        );
        let page = folder.read(&format!("pages/{id}.txt"));
        assert!(
            page.contains("Traceback") && !page.contains("driver"),
            "{page}"
        );
    }
    assert_verdicts(&reports, &["runtime-error"; 3]);
}

#[test]
fn a_solution_that_something_bears_out_is_not_doubted() {
    let wrong = |name: &str| {
        script(&format!(
            "read {name}; echo $(({name} < 9 ? 2 * {name} : 7))"
        ))
    };
    let folder = with_double("");
    let manifest = folder.read("double/spec.toml").replace("1000", "10");
    folder
        .write("double/spec.toml", manifest)
        .write("double/data/1.in", "1\n")
        .write("double/data/1.ans", "2\n");
    for name in ["ana", "bia", "caio"] {
        folder.write(&format!("class/{name}.sh"), wrong(name));
    }
    let is_doubted = || {
        folder
            .run("judge double class --tests 11 --effort 0.01")
            .stderr
            .contains("may be wrong")
    };
    folder.write("double/submissions/accepted/copy.sh", script(RIGHT));
    folder
        .write("double/data/counterexample-001.in", "9\n")
        .write("double/data/counterexample-001.ans", "18\n");
    assert!(is_doubted());
    folder.write(
        "double/submissions/accepted/copy.sh",
        script("read n; echo $((n + n))"),
    );
    assert!(!is_doubted());
    folder.write("double/submissions/accepted/copy.sh", script(RIGHT));
    folder
        .write("double/data/2.in", "10\n")
        .write("double/data/2.ans", "20\n");
    assert!(!is_doubted());
}
