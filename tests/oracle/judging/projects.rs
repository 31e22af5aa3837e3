//! Finding the program among a student's files, and calling a function through a driver.

use serde_json::Value;

use super::downloads::zipped;
use super::{RIGHT_IN_C, assert_verdicts, judged, reports, with_double};
use crate::support::{Folder, has_tool};

const RIGHT_IN_PYTHON: &str = "print(2 * int(input()))\n";
const CALLS_TWICE: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n";
const TWICE: &str = "int twice(int n) { return 2 * n; }\n";

/// The report on one student who handed in these `files`.
fn report(files: &[(&str, &[u8])]) -> Value {
    let folder = with_double("[limits]\nseconds = 5");
    for (name, content) in files {
        folder.write(&format!("class/ana/{name}"), content);
    }
    judged(&folder, "class").remove(0)
}

#[track_caller]
fn assert_takes(taken: &str, files: &[(&str, &str)]) {
    let files: Vec<(&str, &[u8])> = files
        .iter()
        .map(|(name, text)| (*name, text.as_bytes()))
        .collect();
    let report = report(&files);
    assert!(
        report["verdict"] == "accepted" && report["file"] == taken,
        "{report:#}"
    );
}

#[test]
fn the_c_program_is_found_among_leftovers() {
    if !(has_tool("gcc") && has_tool("python3")) {
        return;
    }
    let draft = RIGHT_IN_C.replace("2 *", "3 *");
    assert_takes(
        "final.c",
        &[
            ("main.c", &draft),
            ("final.c", RIGHT_IN_C),
            ("scrap.c", "n = ;"),
        ],
    );
    assert_takes(
        "a.c",
        &[
            ("a.c", RIGHT_IN_C),
            ("a (1).c", RIGHT_IN_C),
            ("main.py", "print(7)"),
        ],
    );
    assert_takes(
        "a.c",
        &[
            ("a.c", &format!("#include \"b.c\"\n{CALLS_TWICE}")),
            ("b.c", TWICE),
        ],
    );
    let with_header = format!("#include \"lib.h\"\n{CALLS_TWICE}");
    let project = [
        ("src/app.c", &with_header[..]),
        ("src/impl.c", TWICE),
        ("include/lib.h", "int twice(int);"),
        (
            "tests/check.c",
            "int twice(int); int main(void) { return twice(1) != 2; }",
        ),
    ];
    assert_takes("src/app.c", &project);
}

#[test]
fn the_python_program_is_found_among_leftovers() {
    if !has_tool("python3") {
        return;
    }
    let module =
        "def twice(n): return 2 * n\nif __name__ == '__main__': print(twice(int(input())))";
    let project = [
        ("ep1.py", module),
        ("test_ep1.py", "from ep1 import twice\nassert twice(1) == 2"),
        ("main.py", "print('Hi, PyCharm')"),
        ("env/bin/activate_this.py", "import os"),
        ("report.pdf", "%PDF"),
    ];
    assert_takes("ep1.py", &project);

    let wrong = report(&[
        ("ep1.py", b"print(int(input()))"),
        ("main.py", b"print('Hi')"),
    ]);
    assert!(
        wrong["verdict"] == "wrong-answer" && wrong["file"] == "ep1.py",
        "{wrong:#}"
    );
    let packed = zipped(&[
        ("ep1/ep1.py", RIGHT_IN_PYTHON.as_bytes()),
        ("__MACOSX/._ep1.py", b"\0"),
    ]);
    assert_eq!(report(&[("ep1.zip", &packed)])["verdict"], "accepted");
}

#[test]
fn the_java_program_is_found_among_copies_and_classes() {
    if !has_tool("javac") {
        return;
    }
    let main = "package app; public class App { public static void main(String[] a) {
        System.out.println(Util.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let project = [
        ("src/app/App.java", main),
        ("src/app/App (1).java", main),
        (
            "src/app/Util.java",
            "package app; class Util { static int twice(int n) { return 2 * n; } }",
        ),
        (
            "test/AppTest.java",
            "import org.junit.Test; class AppTest { @Test void runs() {} }",
        ),
        ("bin/app/App.class", "\u{1}\0\u{4}main"),
    ];
    assert_takes("src/app/App.java", &project);
}

#[test]
fn sources_are_read_in_any_encoding() {
    if !(has_tool("gcc") && has_tool("python3")) {
        return;
    }
    let latin1 = |text: &str| Vec::from_iter(text.chars().map(|character| character as u8));
    let utf16 = |text: &str| {
        Vec::from_iter(
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        )
    };
    let python = "número = int(input())\nprint(len('çã') * número)\n";
    let declared = format!("# coding: latin-1\n{python}");
    let sources = [
        ("a.py", latin1(python)),
        ("a.py", latin1(&declared)),
        ("a.py", utf16(python)),
        ("a.c", utf16(RIGHT_IN_C)),
    ];
    for (name, content) in sources {
        assert_eq!(report(&[(name, &content)])["verdict"], "accepted", "{name}");
    }
}

#[test]
fn old_c_builds_and_a_fault_is_named_with_its_line() {
    if !has_tool("gcc") {
        return;
    }
    let folder = with_double("");
    let program = |body: &str| {
        format!("#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n);\n{body}\n}}\n")
    };
    folder
        .write(
            "class/a.c",
            RIGHT_IN_C.replace("int main(void)", "void main()"),
        )
        .write(
            "class/b.c",
            format!("{CALLS_TWICE}twice(n) {{ return 2 * n; }}"),
        )
        .write("class/c.c", "#include <stdlib.h>\nvoid main() { exit(3); }")
        .write("class/errors.c", CALLS_TWICE)
        .write(
            "class/f.c",
            program("int v[4]; for (int i = 0; i <= n; i++) ((volatile int *) v)[i * 999] = i;"),
        )
        .write(
            "class/g.c",
            program("printf(\"%d\\n\", (n + 2147483647) / n);"),
        )
        .write(
            "class/h.c",
            program(
                "int sum; for (int i = 0; i < n; i++) sum += getchar(); printf(\"%d\\n\", sum);",
            ),
        );
    let csv = folder
        .run("judge double class --tests 0 --format csv")
        .stdout;
    let rows: Vec<&str> = csv.lines().skip(1).collect();
    let wanted: [&[&str]; 7] = [
        &["accepted"],
        &["accepted"],
        &["runtime-error", "code 3"],
        &["compile-error", "undefined reference to `twice'"],
        &["runtime-error", "f.c:3: "],
        &["g.c:3: signed integer overflow"],
        &["h.c:", "sum", "uninitialized"],
    ];
    for (row, parts) in rows.iter().zip(wanted) {
        assert!(parts.iter().all(|part| row.contains(part)), "{row}");
    }
}

fn with_drivers(solution: &str, source: &str) -> Folder {
    let folder = with_double("");
    let java = "public class Driver { public static void main(String[] a) {
        System.out.println(Solution.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let manifest = format!(
        "solution = \"{solution}\"\n\
         driver = {{ python = \"d.py\", c = \"d.c\", cpp = \"d.cpp\", java = \"D.java\" }}\n\
         limits.seconds = 5\nrules.n.range = \"0..=1000\""
    );
    folder
        .write("double/spec.toml", manifest)
        .write(&format!("double/{solution}"), source)
        .write(
            "double/d.py",
            "from solution import twice\nprint(twice(int(input())))",
        )
        .write("double/d.c", CALLS_TWICE)
        .write("double/d.cpp", CALLS_TWICE)
        .write("double/D.java", java);
    folder
}

#[test]
fn a_driver_calls_the_function_whatever_else_was_left_in() {
    if !["gcc", "g++", "python3", "javac"].into_iter().all(has_tool) {
        return;
    }
    let own_main = "#include <stdio.h>\nint main(void) { puts(\"testing\"); }\n";
    let java = "package ep; public class Solution { static int twice(int n) { return 2 * n; }
        public static void main(String[] a) { System.out.println(twice(1)); } }";
    let folder = with_drivers("whole.py", RIGHT_IN_PYTHON);
    folder
        .write("class/a.py", "print('hi')\nn = int(input('n? '))\ndef twice(n): return 2 * n\nprint(twice(n))\ntwice = twice(1)\nexit()")
        .write("class/b.c", format!("static {TWICE}{own_main}"))
        .write("class/c.cpp", format!("{TWICE}{own_main}"))
        .write("class/d.java", java)
        .write("class/e.py", "def twice(n): return n + 2")
        .write("class/f.py", "def double(n): return 2 * n")
        .write("class/g.sh", "#!/bin/sh\necho 42");
    let mut verdicts = vec!["accepted"; 4];
    verdicts.extend(["wrong-answer", "runtime-error", "compile-error"]);
    assert_verdicts(&judged(&folder, "class"), &verdicts);
}

#[test]
fn a_solution_that_is_a_function_still_guides_the_search() {
    let python = "def twice(n):\n    if n * 7 == 4319:\n        return 0\n    return 2 * n\n";
    let in_c = "int twice(int n) { if (n * 7 == 4319) return 0; return 2 * n; }";
    for (tool, name, source) in [("python3", "f.py", python), ("gcc", "f.c", in_c)] {
        if !(has_tool(tool) && has_tool("gcc")) {
            continue;
        }
        let folder = with_drivers(name, source);
        let run = folder
            .write("a.c", TWICE)
            .run("judge double a.c --tests 10 --effort 0.1 --format json");
        assert_eq!(reports(&run)[0]["input"], "617\n", "{run:?}");
        assert!(!run.stderr.contains("answers alone"), "{run:?}");
    }
}

#[test]
fn shared_headers_and_classes_change_no_verdict() {
    if !(has_tool("g++") && has_tool("javac")) {
        return;
    }
    let folder = with_double("[limits]\nseconds = 5");
    for student in 0..4 {
        let cpp = format!(
            "#include <iostream>\n#include <iostream>\nint main() {{ std::cout << 42 << '\\n'; }} // {student}"
        );
        let java = format!(
            "class A {{ public static void main(String[] a) {{ System.out.println(42); }} }} // {student}"
        );
        folder
            .write(&format!("class/c{student}.cpp"), cpp)
            .write(&format!("class/j{student}.java"), java);
    }
    assert_verdicts(&judged(&folder, "class"), &["accepted"; 8]);
}
