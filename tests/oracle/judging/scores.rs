//! `[score]`.

use super::search::with_numbers;
use super::{RIGHT, WRONG_FROM_10, narrow, reports, script, session, with_double};
use crate::support::lock;

#[test]
fn a_group_is_all_or_nothing() {
    let groups = r#"
        [score]
        points = 10
        [[score.group]]
        name = "small"
        where = "n < 10"
        [[score.group]]
        name = "large"
        weight = 1.5
        where = "n >= 10"
        [[score.group]]
        name = "mine"
        weight = 0.5
        cases = "secret/mine/*""#;
    let folder = with_double(groups);
    narrow(&folder)
        .write("double/data/secret/mine/1.in", "7\n")
        .write("class/ana.sh", script(RIGHT))
        .write("class/bia.sh", script(WRONG_FROM_10))
        .write(
            "class/caio.sh",
            script("read n; echo $((n == 7 ? 0 : 2 * n))"),
        );
    let commands = [
        "judge double class --tests 4 --feedback pages",
        "judge double class --tests 4 --format csv",
    ];
    lock(
        "judge-score",
        &(session(&folder, &commands) + &folder.read("pages/bia.txt")),
    );
}

#[test]
fn with_no_groups_each_kind_of_answer_is_one_and_a_constant_wins_none() {
    let sign = |zero: &str| {
        script(&format!(
            "read n; [ $n -gt 0 ] && echo 'UP' || {{ [ $n -lt 0 ] && echo 'DOWN' || echo '{zero}'; }}"
        ))
    };
    let folder = with_numbers(&[("n", "-5..=5")], "solution.sh", &sign("LEVEL"));
    folder
        .write(
            "exercise/spec.toml",
            folder.read("exercise/spec.toml") + "[score]\npoints = 10",
        )
        .write("class/a.sh", sign("LEVEL"))
        .write("class/b.sh", sign("UP"))
        .write("class/c.sh", script("echo UP"));
    let reports = reports(&folder.run("judge exercise class --format json"));
    let scores: Vec<f64> = reports
        .iter()
        .map(|report| report["score"].as_f64().unwrap())
        .collect();
    assert_eq!(scores, [10.0, 6.66, 0.0]);
}

#[test]
fn a_group_that_cannot_work_is_the_specs_fault() {
    for (group, complaint) in [
        ("where = \"m < 3\"", "no rule named `m`"),
        ("where = \"n > 1000\"", "no test is in the group `group 1`"),
        ("weight = 0", "`weight`"),
    ] {
        let folder = with_double(&format!("[score]\npoints = 1\n[[score.group]]\n{group}"));
        let run = folder
            .write("a", script(RIGHT))
            .run("judge double a --tests 0");
        assert!(
            run.code == 2 && run.stderr.contains(complaint),
            "{group}: {run:?}"
        );
    }
}
