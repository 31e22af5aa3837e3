//! Programs that talk with an interactor.

use super::{assert_verdicts, judged, script, session, with_double};
use crate::support::{Folder, lock};

/// It tells the input's number, and wants twice that.
const ASKS: &str = "read n < \"$1\"; echo $n; read said; [ \"$said\" = $((2 * n)) ] && exit 42
echo \"$said is not twice $n\" > \"$3/judgemessage.txt\"; exit 43";

fn with_interactor(body: &str) -> Folder {
    let folder = with_double("interactor = \"ask.sh\"\n[limits]\nseconds = 0.3\noutput_mib = 1\n");
    folder.write("double/ask.sh", script(body));
    folder
}

/// Takes the solution out of the spec, so that only the program is run, and nothing is shrunk.
fn without_solution(folder: Folder) -> Folder {
    let manifest = folder.read("double/spec.toml");
    folder.write(
        "double/spec.toml",
        manifest.replace("solution = \"solution.sh\"", ""),
    );
    folder
}

#[test]
fn whoever_ends_first_decides_the_verdict() {
    let programs = [
        (super::RIGHT, "accepted"),
        ("read n; echo 0", "wrong-answer"),
        ("exit 0", "wrong-answer"),
        // The interactor has rejected these before they crash or run out of time.
        ("read n; echo 0; read more; exit 1", "wrong-answer"),
        ("read n; echo 0; while :; do :; done", "wrong-answer"),
        ("yes", "wrong-answer"),
        // It rejects these only because they have ended.
        ("read n; exit 1", "runtime-error"),
        ("while :; do :; done", "time-limit"),
        // Both wait to read.
        ("read n; read more", "time-limit"),
        ("read n; echo $((2 * n)); exit 1", "runtime-error"),
    ];
    for (body, verdict) in programs {
        let folder = without_solution(with_interactor(ASKS));
        folder.write("p.sh", script(body));
        assert_verdicts(&judged(&folder, "p.sh"), &[verdict]);
    }
}

#[test]
fn neither_side_blocks_on_a_full_pipe() {
    let flood = "head -c 300000 /dev/zero; exec >&-; cat > /dev/null";
    let folder = with_interactor(&format!("{flood}; exit 42"));
    folder.write("double/solution.sh", script(flood));
    assert_verdicts(&judged(&folder, "double/solution.sh"), &["accepted"]);
}

#[test]
fn the_counterexample_shows_the_dialogue() {
    let folder = with_interactor(ASKS);
    folder.write("p.sh", script(super::WRONG_FROM_10));
    let mut text = session(
        &folder,
        &[
            "judge double p.sh --tests 0",
            "judge double p.sh --tests 0 --lang pt",
        ],
    );
    assert_eq!(judged(&folder, "p.sh")[0]["dialogue"], "<10\n>0\n");
    folder.write("double/ask.sh", script("exit 0"));
    text += &session(&folder, &["judge double p.sh --tests 0"]);
    lock("judge-interactive", &text);
}

#[test]
fn the_interactors_sleep_or_work_is_not_the_programs_time() {
    // It sleeps, and is then busy, each for longer than the program may wait.
    let busy = "sleep 1.5; end=$(($(date +%s) + 2)); while [ $(date +%s) -lt $end ]; do :; done";
    let folder = without_solution(with_interactor(&format!("{busy}\n{ASKS}")));
    assert_verdicts(&judged(&folder, "double/solution.sh"), &["accepted"]);
}

#[test]
fn a_solution_and_an_interactor_that_both_wait_are_named() {
    let folder = with_interactor("read first; exit 43");
    let run = folder.run("judge double double/solution.sh --tests 0");
    assert!(
        run.code == 2 && run.stderr.contains("wait for each other"),
        "{run:?}"
    );
}

#[test]
fn a_long_dialogue_keeps_its_end() {
    let folder =
        with_interactor("seq 150000; read said; [ \"$said\" = 150000 ] && exit 42; exit 43");
    folder
        .write("double/solution.sh", script("grep -m 1 150000"))
        .write("p.sh", script("grep -m 1 150000 > /dev/null; echo no"));
    let report = &judged(&without_solution(folder), "p.sh")[0];
    let dialogue = report["dialogue"].as_str().unwrap();
    assert!(dialogue.starts_with("<1\n") && dialogue.ends_with("<150000\n>no\n"));
    assert!(dialogue.contains("\n…\n"));
}

#[test]
fn a_testlib_checker_compares_the_log_with_the_solutions() {
    let folder = with_double(
        "interactor = \"ask.sh\"\n[output]\nconvention = \"testlib\"\nchecker = \"same.sh\"\n",
    );
    folder
        .write(
            "double/ask.sh",
            script("cat \"$1\"; read said; echo $said > \"$2\""),
        )
        .write("double/same.sh", script("cmp -s \"$2\" \"$3\""))
        .write("p.sh", script("read n; echo $((n == 21 ? 42 : 0))"));
    let reports = super::reports(
        &folder.run("judge double double/solution.sh p.sh --tests 5 --effort 0.01 --format json"),
    );
    assert_verdicts(&reports, &["accepted", "wrong-answer"]);
    assert_eq!(reports[0]["tests"], 6);
}
