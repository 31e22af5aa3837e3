//! A solution that is itself at fault on a valid input.

use super::search::with_numbers;
use super::{RIGHT, assert_verdicts, reports, script, session};
use crate::support::{Folder, has_tool, lock};

fn up_to_40(solution: &str, source: &str) -> Folder {
    with_numbers(&[("n", "0..=40")], solution, source)
}

#[test]
fn a_crash_fails_suite_and_test_but_judge_goes_on() {
    let crashing =
        script("read n; [ $n -lt 30 ] || { echo too many >&2; exit 3; }; echo $((2 * n))");
    let folder = up_to_40("solution.sh", &crashing);
    folder.write("a", script(RIGHT));
    let commands = ["suite exercise --save", "test exercise", "judge exercise a"];
    lock("solution-crash", &session(&folder, &commands));
    assert!(!folder.path("exercise/data").exists());
}

#[test]
fn undefined_behaviour_is_named_with_its_line_and_smallest_input() {
    if !has_tool("gcc") {
        return;
    }
    let source = "#include <stdio.h>\nint main(void) {\nint n; scanf(\"%d\", &n);\n\
                  printf(\"%d\\n\", n * 100000000);\n}\n";
    let run = up_to_40("solution.c", source).run("suite exercise");
    assert_eq!(run.code, 1);
    for part in ["solution.c:4", "signed integer overflow", "=   22\n"] {
        assert!(run.stderr.contains(part), "{}", run.stderr);
    }
}

#[test]
fn a_random_solution_and_one_that_reads_the_clock_are_named() {
    if !has_tool("python3") {
        return;
    }
    let random = "import random\nprint(int(input()) + random.random())\n";
    let run = up_to_40("solution.py", random).run("suite exercise");
    assert!(
        run.code != 0 && run.stderr.contains("two different answers"),
        "{run:?}"
    );
    let dated = "import datetime\nprint(datetime.date.today().year - int(input()))\n";
    let run = up_to_40("solution.py", dated).run("suite exercise");
    assert!(run.stderr.contains("clock"), "{run:?}");
}

#[test]
fn shrinking_keeps_off_an_input_that_an_accepted_submission_disputes() {
    let wrong_at_zero = script("read n; echo $((n == 0 ? 1 : 2 * n))");
    let folder = up_to_40("solution.sh", &wrong_at_zero);
    folder
        .write("exercise/submissions/accepted/right.sh", script(RIGHT))
        .write("a", script(RIGHT))
        .write("b", script("read n; echo $((n < 20 ? 2 * n : 0))"));
    let run = folder.run("judge exercise a b --format json");
    assert!(
        run.stderr.contains("right.sh give different answers"),
        "{run:?}"
    );
    let reports = reports(&run);
    assert_verdicts(&reports, &["accepted", "wrong-answer"]);
    assert_eq!(reports[1]["input"], "20\n");
}
