//! What in a class's folder is not a student's work.

use std::os::unix::fs::symlink;
use std::process::Command;

use super::{JUDGE, contents, with_class};
use crate::judging::{RIGHT, WRONG_FROM_10, reports, script, with_double};
use crate::support::Folder;

/// Each student's id and verdict.
fn verdicts(folder: &Folder, command: &str) -> Vec<String> {
    let reports = reports(&folder.run(&format!("{command} --format json")));
    let line = |report: &serde_json::Value| format!("{} {}", report["id"], report["verdict"]);
    reports
        .iter()
        .map(|own| line(own).replace('"', ""))
        .collect()
}

#[test]
fn results_written_into_the_class_are_not_submissions_next_time() {
    for outputs in [
        "--feedback class/pages --report class/class.html",
        "--feedback class/back.zip",
        "--feedback class",
    ] {
        let folder = with_class();
        let judge = || verdicts(&folder, &format!("{JUDGE} {outputs}"));
        assert_eq!(judge(), ["ana accepted", "bia wrong-answer"]);
        let before = contents(&folder, "");
        assert_eq!(judge(), ["ana accepted", "bia wrong-answer"]);
        assert_eq!(contents(&folder, ""), before);
        folder.write("class/bia/main.sh", script(RIGHT));
        for _ in 0..2 {
            assert_eq!(judge(), ["ana accepted", "bia accepted"]);
        }
    }
}

#[test]
fn a_link_or_a_pipe_in_the_class_is_not_opened() {
    let folder = with_class();
    folder
        .write("secret/solution.sh", script(&format!("{RIGHT} # SECRET")))
        .write(
            "class/Dias Gil 7 gil/2026-03-09-14-05-00/a.sh",
            script(RIGHT),
        );
    for (link, target) in [
        ("caio.sh", "secret/solution.sh"),
        ("duda", "secret"),
        ("eva.sh", "missing"),
        ("Dias Gil 7 gil/2026-03-09-14-05-59", "secret"),
    ] {
        symlink(folder.path(target), folder.path("class").join(link)).unwrap();
    }
    let made = Command::new("mkfifo")
        .arg(folder.path("class/ivo"))
        .status();
    assert!(made.unwrap().success());
    let expected = [
        "Dias Gil 7 gil not-judged",
        "ana accepted",
        "bia wrong-answer",
        "caio not-judged",
        "duda not-judged",
        "eva not-judged",
        "ivo not-judged",
    ];
    assert_eq!(
        verdicts(&folder, &format!("{JUDGE} --report r.html")),
        expected
    );
    assert!(!folder.read("r.html").contains("SECRET"));

    let named = |programs| verdicts(&folder, &format!("judge double {programs} --tests 0"));
    assert_eq!(named("class/caio.sh"), ["caio accepted"]);
    assert_eq!(
        named("class/ana.sh class/caio.sh"),
        ["ana accepted", "caio not-judged"]
    );
}

#[test]
fn a_folder_for_a_section_is_not_taken_for_a_student() {
    let class_of = |folders: [&str; 2], files: [&str; 2]| {
        let folder = with_double("");
        for (section, files) in folders.iter().zip(files) {
            for name in files.split(' ') {
                folder.write(&format!("class/{section}/{name}.sh"), script(RIGHT));
            }
        }
        folder
    };
    let lettered = class_of(["A", "Turma 2"], ["ana bia", "caio duda"]);
    let names = ["ana bia caio duda eva", "fabi gil hugo iris jade"];
    let large = class_of(["early", "late"], names);
    assert_eq!(verdicts(&lettered, JUDGE).len(), 4);
    assert_eq!(verdicts(&large, JUDGE).len(), 10);
    assert_eq!(
        verdicts(&large, "judge double class/early class/late --tests 0").len(),
        10
    );
    large.write("roster.csv", "id,name\nearly,Ana\nlate,Bia\n");
    assert_eq!(
        verdicts(&large, &format!("{JUDGE} --roster roster.csv")).len(),
        2
    );
    let projects = class_of(["ana", "bia"], ["sum max min mean mode"; 2]);
    assert_eq!(verdicts(&projects, JUDGE).len(), 2);
}

#[test]
fn a_failure_earns_no_score_where_another_file_may_be_the_program() {
    let folder = with_double("");
    folder.write("double/data/sample/1.in", "1\n");
    let nearly_right = "read n; echo $((n == 21 ? 0 : 2 * n))";
    for number in [2, 30] {
        folder.write(&format!("double/data/{number}.in"), format!("{number}\n"));
    }
    for (student, fixed) in [("ana", nearly_right), ("bia", RIGHT)] {
        folder
            .write(&format!("class/{student}/a.sh"), script(WRONG_FROM_10))
            .write(&format!("class/{student}/fixed.sh"), script(fixed));
    }
    assert_eq!(
        verdicts(&folder, JUDGE),
        ["ana needs-review", "bia accepted"]
    );
}
