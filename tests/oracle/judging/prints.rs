//! What a function prints, in a spec with a `driver`.

use serde_json::Value;

use super::reports;
use crate::support::{Folder, has_tool};

const PYTHON_DRIVER: &str = "from solution import f\nprint('got', f(int(input())))\n";
const C_DRIVER: &str = "#include <stdio.h>\n#include \"show.h\"\nint f(int);\n\
    int main(void) { int n; scanf(\"%d\", &n); printf(\"got \"); show(f(n)); }\n";
const CPP_DRIVER: &str = "#include <iostream>\nusing namespace std;\n\
    int main() { int n; cin >> n; cout << \"got \" << f(n) << endl; }\n";
const JAVA_DRIVER: &str = "public class Driver { public static void main(String[] a) {\n\
    System.out.println(\"got \" + S.f(new java.util.Scanner(System.in).nextInt())); } }\n";
const HINT: &str = "the function prints the right answer, but must return it";

/// A spec with these `keys`, whose drivers print `got` and what `f(n)` returns.
fn spec(keys: &str, cases: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    let drivers = r#"driver = { python = "d.py", c = "d.c", cpp = "d.cpp", java = "D.java" }"#;
    let show =
        "#pragma once\n#include <stdio.h>\nstatic void show(int n) { printf(\"%d\\n\", n); }";
    folder
        .write(
            "s/spec.toml",
            format!("{drivers}\nlimits.seconds = 5\n{keys}"),
        )
        .write("s/d.py", PYTHON_DRIVER)
        .write("s/d.c", C_DRIVER)
        .write("s/show.h", show)
        .write("s/d.cpp", CPP_DRIVER)
        .write("s/D.java", JAVA_DRIVER);
    for (input, answer) in cases {
        folder.write(&format!("s/data/{input}.in"), format!("{input}\n"));
        folder.write(&format!("s/data/{input}.ans"), answer);
    }
    folder
}

fn doubling(keys: &str) -> Folder {
    spec(keys, &[("3", "got 6\n"), ("21", "got 42\n")])
}

/// Judges the `programs`. Only those whose names begin with `right` must be accepted.
#[track_caller]
fn judged(folder: &Folder, programs: &[(&str, &str)]) -> Vec<Value> {
    for (name, source) in programs {
        folder.write(&format!("class/{name}"), source);
    }
    let reports = reports(&folder.run("judge s class --tests 0 --format json"));
    let mut names = Vec::from_iter(programs.iter().map(|(name, _)| name));
    names.sort();
    assert_eq!(reports.len(), names.len());
    for (name, report) in names.into_iter().zip(&reports) {
        let verdict = if name.starts_with("right") {
            "accepted"
        } else {
            "wrong-answer"
        };
        assert_eq!(report["verdict"], verdict, "{name}: {report:#}");
    }
    reports
}

#[test]
fn a_print_neither_spoils_a_returned_answer_nor_stands_for_one() {
    if !has_tool("python3") {
        return;
    }
    let in_str = "import sys\nclass N:\n    def __init__(self, n):\n        self.n = n\n        sys.stdout.write('new')\n    \
        def __str__(self):\n        print('str')\n        return str(self.n)\ndef f(n): return N(2 * n)";
    let programs = [
        ("prints.py", "def f(n): print(2 * n)"),
        (
            "right1.py",
            "def f(n):\n    print('n is', n)\n    return 2 * n",
        ),
        ("right2.py", in_str),
    ];
    let solution = "solution = \"f.py\"\n";
    let checker = "output.checker = \"check.sh\"";
    for keys in ["", solution, "output.compare = \"lenient\"", checker] {
        let folder = doubling(keys);
        folder.write("s/f.py", "def f(n): return 2 * n").write(
            "s/check.sh",
            "#!/bin/sh\ncmp -s - \"$2\" && exit 42\nexit 43\n",
        );
        let message = judged(&folder, &programs)[0]["message"].to_string();
        assert!(message.contains(HINT), "{keys}: {message}");
    }
    let run = doubling("")
        .write("a.py", programs[0].1)
        .run("judge s a.py --tests 0");
    assert!(
        run.stdout
            .contains("printed, which is no part of the answer"),
        "{run:?}"
    );
    assert!(!format!("{run:?}").contains("lenient"), "{run:?}");
}

#[test]
fn a_function_that_is_meant_to_print_is_held_to_what_it_prints() {
    if !has_tool("python3") {
        return;
    }
    let right = "def f(n):\n    for row in range(n): print('*' * (row + 1))";
    let programs = [
        (
            "at_zero.py",
            "def f(n):\n    for row in range(n or 1): print('*' * (row + 1))",
        ),
        ("never.py", "def f(n): return n"),
        ("right.py", right),
    ];
    for keys in ["", "solution = \"f.py\"", "output.compare = \"lenient\""] {
        let folder = spec(keys, &[("0", ""), ("2", "*\n**\n")]);
        let driver = "from solution import f\nf(int(input()))";
        folder.write("s/f.py", right).write("s/d.py", driver);
        assert_eq!(judged(&folder, &programs)[0]["input"], "0\n");
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn compiled_languages_set_prints_apart_too() {
    if !["gcc", "g++", "javac"].into_iter().all(has_tool) {
        return;
    }
    let folder = doubling("");
    folder
        .write(
            "class/right0/noise.c",
            "#include <stdio.h>\nvoid noise(void) { puts(\"hi\"); }",
        )
        .write("class/right0/show.h", folder.read("s/show.h"));
    let programs = [
        (
            "right0/f.c",
            "#include \"show.h\"\nvoid noise(void);\nint f(int n) { noise(); return 2 * n; }",
        ),
        (
            "right1.c",
            "#include \"show.h\"\nint f(int n) { printf(\"%d\", n); puts(\"a\"); putchar('b'); fputs(\"c\", stdout); fflush(stdout); return 2 * n; }",
        ),
        (
            "right2.c",
            "int puts(const char *);\nint f(int n) { return 2 * n; }\nint main() { puts(\"test\"); }",
        ),
        (
            "right3.cpp",
            "#include <bits/stdc++.h>\nusing std::cout;\nstruct A { A() { cout.precision(2); cout << \"new\" << std::endl; } } a;\nint f(int n) { std::cout << std::hex << n; std::printf(\"x\"); return 2 * n; }",
        ),
        (
            "right4.java",
            "class S { static { System.out.print(1); } static int f(int n) { System.out.printf(\"%d%n\", n); return 2 * n; } }",
        ),
        (
            "wrong1.c",
            "#include <stdio.h>\nint f(int n) { printf(\"%d\\n\", 2 * n); return 0; }",
        ),
        (
            "wrong2.java",
            "class S { static Integer f(int n) { System.out.println(2 * n); return null; } }",
        ),
    ];
    for report in &judged(&folder, &programs)[5..] {
        assert!(report["message"].to_string().contains(HINT), "{report:#}");
    }

    let folder = spec("", &[("0", "got 0\n"), ("2", "got **2\n")]);
    let programs = [
        (
            "right1.c",
            "#include <stdio.h>\nint f(int n) { for (int i = 0; i < n; i++) putchar('*'); return n; }",
        ),
        (
            "right2.cpp",
            "#include <iostream>\nint f(int n) { for (int i = 0; i < n; i++) std::cout << '*'; return n; }",
        ),
        (
            "wrong.c",
            "#include <stdio.h>\nint f(int n) { printf(\"**\"); return n; }",
        ),
    ];
    judged(&folder, &programs);
}
