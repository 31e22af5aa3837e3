//! `test`.

use super::{RIGHT, WRONG_FROM_10, script, session, with_double};
use crate::support::{BUILT_INS, Folder, lock};

#[test]
fn answers_change_only_with_accept() {
    let folder = with_double("");
    folder
        .write("double/data/1.ans", "42 \n")
        .write("double/data/2.in", "5\n")
        .write("a", script(RIGHT));
    let mut transcript = session(&folder, &["test double", "judge double a --tests 0"]);
    assert_eq!(folder.read("double/data/1.ans"), "42 \n");
    assert!(!folder.path("double/data/2.ans").exists());

    transcript += &session(&folder, &["test double --accept", "test double"]);
    lock("test-accept", &transcript);
    assert_eq!(folder.read("double/data/1.ans"), "42\n");
    assert_eq!(folder.read("double/data/2.ans"), "10\n");
}

#[test]
fn a_review_writes_only_the_answers_that_are_accepted() {
    let review = |replies: &str| {
        let folder = with_double("");
        folder
            .write("double/data/1.ans", "41\n")
            .write("double/data/2.in", "5\n")
            .write("double/data/3.in", "0\n")
            .write("double/data/3.ans", "1\n");
        let run = folder.pipe(replies, "test double --review --tests 0");
        let answer =
            |case| std::fs::read_to_string(folder.path(&format!("double/data/{case}.ans")));
        let answers = [1, 2, 3].map(|case| answer(case).unwrap_or("none\n".to_owned()));
        (answers.concat().replace('\n', " "), run)
    };
    for (replies, answers, code) in [
        ("y\r\nY\n yes\n", "42 10 0 ", 0),
        ("a\n", "42 10 0 ", 0),
        ("n\nall\n", "41 10 0 ", 1),
        ("y\nq\ny\n", "42 none 1 ", 1),
        ("y", "42 none 1 ", 1),
        ("\nyy\n", "41 none 1 ", 1),
        ("", "41 none 1 ", 1),
    ] {
        let (written, run) = review(replies);
        assert_eq!((&*written, run.code), (answers, code), "{replies:?}");
    }
    let (_, run) = review("y\nmaybe\nn\ny\n");
    lock("test-review", &run.transcript("y, maybe, n, y"));
}

#[test]
fn golden_cases_are_valid_unless_their_folder_says_otherwise() {
    let folder = with_double("");
    folder
        .write("double/data/2.in", "1001\n")
        .write("double/data/invalid_input/negative.in", "-1\n")
        .write("double/data/invalid_input/fine.in", "1\n")
        .write("a", script(RIGHT));
    let commands = ["test double --accept", "judge double a --tests 0"];
    lock("test-invalid", &session(&folder, &commands));
    assert!(!folder.path("double/data/2.ans").exists());
}

#[test]
fn each_submission_must_get_the_verdict_of_its_folder() {
    let folder = with_double("");
    folder
        .write("double/submissions/accepted/right.sh", script(RIGHT))
        .write(
            "double/submissions/wrong_answer/wrong.sh",
            script(WRONG_FROM_10),
        )
        .write("double/submissions/runtime-error/exit.sh", script("exit 1"));
    let mut transcript = session(&folder, &["test double --tests 3"]);
    folder
        .write(
            "double/submissions/accepted/wrong.sh",
            script(WRONG_FROM_10),
        )
        .write("double/submissions/rejected/right.sh", script(RIGHT));
    transcript += &session(&folder, &["test double --tests 3"]);
    folder.write("double/submissions/acepted/a.sh", "");
    transcript += &session(&folder, &["test double"]);
    lock("test-submissions", &transcript);
}

#[test]
fn a_folder_can_have_the_name_of_any_verdict() {
    let folder = with_double("");
    let verdicts = [
        "wrong-answer",
        "presentation-error",
        "time-limit",
        "memory-limit",
        "output-limit",
        "runtime-error",
        "compile-error",
    ];
    for verdict in verdicts {
        let path = format!("double/submissions/{verdict}/right.sh");
        folder.write(&path, script(RIGHT));
    }
    let run = folder.run("test double --tests 0");
    for verdict in verdicts {
        let complaint = format!("{verdict}/right.sh: accepted, and must be {verdict}");
        assert!(run.stdout.contains(&complaint), "{run:?}");
    }
}

#[test]
fn the_built_ins_pass() {
    for name in BUILT_INS {
        Folder::new().run(&format!("test {name}")).success();
    }
}

#[test]
fn submissions_are_shown_against_the_groups_and_a_slow_right_one_is_timed_in_full() {
    if !crate::support::has_tool("python3") {
        return;
    }
    let groups = "[limits]\nseconds = 0.2\n[languages.python]\ntime_factor = 1\n\
        [score]\npoints = 10\n[[score.group]]\nname = 'small'\nwhere = 'n < 10'\n[[score.group]]\nname = 'all'";
    let folder = with_double(groups);
    let slow = "import time\nn = int(input())\nwhile n > 9 and time.process_time() < 0.55: pass\nprint(2 * n)\n";
    folder
        .write("double/data/0.in", "2\n")
        .write("double/data/0.ans", "4\n")
        .write("double/submissions/accepted/slow.py", slow)
        .write(
            "double/submissions/wrong_answer/a.sh",
            script(WRONG_FROM_10),
        );
    let said = folder.run("test double --tests 0").stdout;
    let rows = Vec::from_iter(
        said.lines()
            .map(|line| Vec::from_iter(line.split_whitespace().take(3)).join(" ")),
    );
    for row in [
        "program small all",
        "accepted/slow.py accepted time-limit",
        "wrong_answer/a.sh accepted wrong-answer",
    ] {
        assert!(rows.iter().any(|own| own == row), "{said}");
    }
    assert!(
        said.contains("`seconds = 1.5` would leave accepted/slow.py"),
        "{said}"
    );
}
