//! Makes a `driver` of tests that are any code, so that an input is a test's own code.
//!
//! Python runs that as it reads it. For a compiled language the driver holds the code of every test,
//! and picks one by the input's first line.

use engine::spec::Output;
use engine::spec::interface::Family;

use super::reading::{QuestionTest, Reading};
use crate::exercise::ImportedExercise;

/// The line between a test's code and its standard input.
const MARK: &str = "--- standard input ---";

const IN_PYTHON: &str = r#""""Runs the code that it reads, after the student's, as CodeRunner does."""

import io
import sys

import solution

code, _, rest = sys.stdin.read().partition("MARK\n")
sys.stdin = io.StringIO(rest)
with open(solution.__file__, encoding="utf-8") as file:
    solution.__student_answer__ = file.read()
exec(code, vars(solution))
"#;
const IN_C: &str = r#"// Runs the test whose number is on the input's first line.
#include <stdio.h>
#include <string.h>

int main(void) {
    int test_number = 0;
    char test_line[4096];
    if (scanf("// test %d", &test_number) != 1) return 1;
    while (fgets(test_line, sizeof test_line, stdin) && strcmp(test_line, "MARK\n") != 0) {}
TESTS    return 0;
}
"#;
const IN_JAVA: &str = r#"// Runs the test whose number is on the input's first line.
import java.util.*;

public class DriverBASE {
    public static void main(String[] arguments) throws Exception {
        String[] parts = new String(System.in.readAllBytes(), "UTF-8").split("MARK\n", 2);
        System.setIn(new java.io.ByteArrayInputStream((parts.length > 1 ? parts[1] : "").getBytes("UTF-8")));
        new Driver().runTest(Integer.parseInt(parts[0].split("\\s")[2]));
    }

    void runTest(int test_number) throws Exception {
TESTS    }
}
"#;

/// Gives `None` for a language that has no drivers. With `is_method`, Java's answers have no class.
pub(super) fn reading(
    tests: &[QuestionTest],
    family: Family,
    is_method: bool,
    output: &Output,
) -> Option<Reading> {
    let (name, text) = match family {
        Family::Python => ("driver.py", IN_PYTHON),
        Family::C => ("driver.c", IN_C),
        Family::Cpp => ("driver.cpp", IN_C),
        Family::Java => ("Driver.java", IN_JAVA),
        Family::JavaScript => return None,
    };
    let (mut blocks, mut cases) = (String::new(), Vec::new());
    for (test, number) in tests.iter().zip(1..) {
        blocks += &format!(
            "    if (test_number == {number}) {{\n{};\n    }}\n",
            test.code
        );
        let mut input = match family {
            Family::Python => test.code.clone(),
            _ => format!("// test {number}\n{}", test.code),
        };
        if !test.input.is_empty() {
            input += &format!("{MARK}\n{}", test.input);
        }
        cases.push((input, test.expected.clone()));
    }
    let base = if is_method { " extends Solution" } else { "" };
    let text = text
        .replace("MARK", MARK)
        .replace("BASE", base)
        .replace("TESTS", &blocks);
    let mut tables = ImportedExercise::default();
    tables.compare_by(output);
    Some(Reading {
        tables: tables.tables,
        driver: Some((name, text)),
        cases,
    })
}
