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
    let refused = session(&folder, &["test double", "judge double a --tests 0"]);
    assert!(
        folder.read("double/data/1.ans") == "42 \n" && !folder.path("double/data/2.ans").exists()
    );
    lock(
        "test-accept",
        &(refused + &session(&folder, &["test double --accept", "test double"])),
    );
    assert_eq!(
        [
            folder.read("double/data/1.ans"),
            folder.read("double/data/2.ans")
        ],
        ["42\n", "10\n"]
    );
}

#[test]
fn golden_cases_are_valid_unless_their_folder_says_otherwise() {
    let folder = with_double("");
    folder
        .write("double/data/2.in", "1001\n")
        .write("double/data/invalid_input/negative.in", "-1\n")
        .write("double/data/invalid_input/fine.in", "1\n")
        .write("a", script(RIGHT));
    lock(
        "test-invalid",
        &session(
            &folder,
            &["test double --accept", "judge double a --tests 0"],
        ),
    );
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
    transcript += &session(
        folder.write("double/submissions/acepted/a.sh", ""),
        &["test double"],
    );
    lock("test-submissions", &transcript);
}

#[test]
fn the_built_ins_pass() {
    BUILT_INS
        .iter()
        .for_each(|name| _ = Folder::new().run(&format!("test {name}")).success());
}
