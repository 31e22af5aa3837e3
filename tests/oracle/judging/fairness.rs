//! Trouble that is no student's fault, and failures that the class itself explains.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::thread;
use std::time::Duration;

use super::{RIGHT, WRONG_FROM_10, assert_verdicts, judged, narrow, script, session, with_double};
use crate::support::{entries, lock};

#[test]
fn our_trouble_gives_one_student_no_score() {
    let folder = with_double("[output]\nchecker = \"check.sh\"");
    let checker = "read got; [ \"$got\" = odd ] && exit 7; [ \"$got\" = \"$(cat \"$2\")\" ] && exit 42; exit 43";
    folder
        .write("double/check.sh", script(checker))
        .write("class/ana.sh", script(RIGHT))
        .write("class/bia.sh", script("echo odd"))
        .write("class/caio.rb", "#!/usr/bin/env no-such-ruby\n")
        .write(
            "class/dora.sh",
            script("echo 'No space left on device' >&2; exit 1"),
        );
    let commands = [
        "judge double class --tests 0",
        "judge double class --tests 0 --format csv",
        "judge double class/bia.sh --tests 0",
    ];
    lock("judge-trouble", &session(&folder, &commands));
}

#[test]
fn a_spec_is_held_against_itself_first() {
    let fails_both = |folder: &crate::support::Folder, complaint: &str| {
        folder.write("a", script(RIGHT));
        for command in ["judge double a --tests 0", "test double --tests 0"] {
            let run = folder.run(command);
            assert!(
                run.code != 0 && (run.stderr + &run.stdout).contains(complaint),
                "{command}"
            );
        }
    };
    let folder = with_double("[output]\nchecker = \"check.sh\"");
    std::fs::remove_file(folder.path("double/data/1.ans")).unwrap();
    fails_both(
        folder.write("double/check.sh", script("exit 43")),
        "the checker rejects the right answer",
    );
    fails_both(folder.write("double/check.sh", script("exit 0")), "testlib");

    let folder = with_double("[output]\nabsolute = 1e-6");
    folder
        .write("double/solution.sh", script("echo 0.33"))
        .write("double/data/1.ans", "0.33\n");
    assert!(
        folder
            .run("test double --tests 0")
            .stderr
            .contains("coarser than the tolerance")
    );

    let folder = with_double("");
    folder
        .write("double/spec.toml", "")
        .write("double/data/1.ans", "42\r\n")
        .write("a", script(RIGHT));
    assert_verdicts(&judged(&folder, "a"), &["accepted"]);
    assert_eq!(
        folder
            .write("double/data/2.in", "1\n")
            .run("test double")
            .code,
        1
    );
}

#[test]
fn a_testlib_checker_gets_the_output_second() {
    let folder = with_double("[output]\nchecker = \"check.sh\"\nconvention = \"testlib\"");
    let checker =
        "[ \"$(cat \"$2\")\" -ge \"$(cat \"$3\")\" ] || { echo 'too small' >&2; exit 1; }";
    folder
        .write("double/check.sh", script(checker))
        .write("a", script("echo 50"))
        .write("b", script("echo -1"));
    let reports = judged(&folder, "a b");
    assert_verdicts(&reports, &["accepted", "wrong-answer"]);
    assert_eq!(reports[1]["message"], "the checker rejects it: too small");
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_any_run() {
    let folder = with_double("");
    let log = folder.path("log");
    folder
        .write(
            "double/solution.sh",
            script(&format!("{RIGHT}; echo > '{}'", log.display())),
        )
        .write("a", script(RIGHT));
    let run = folder.run("judge double a --feedback a/pages");
    assert!(
        run.code == 2 && run.stderr.contains("a is a file") && !log.exists(),
        "{run:?}"
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs /proc")]
fn an_interrupt_keeps_those_who_were_finished() {
    let folder = with_double("[limits]\nseconds = 30");
    folder
        .write("class/ana.sh", script(RIGHT))
        .write("tmp/.keep", "");
    // Once as many are waiting as there are cores, Ana's core has moved on.
    let cores = thread::available_parallelism().unwrap().get();
    let nap = format!("80.{}", std::process::id());
    for student in 0..=cores {
        folder.write(
            &format!("class/slow{student}.sh"),
            script(&format!("exec sleep {nap} # {student}")),
        );
    }
    let mut command = folder.command("judge double class --tests 0 --format csv --feedback pages");
    let mut judge = command.env("TMPDIR", folder.path("tmp")).spawn().unwrap();
    let waiting = || {
        let processes = entries("/proc".as_ref()).into_iter();
        let lines = processes.flat_map(|process| std::fs::read_to_string(process.join("cmdline")));
        lines
            .filter(|line| *line == format!("sleep\0{nap}\0"))
            .count()
    };
    while waiting() < cores {
        assert_eq!(judge.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", judge.id())])
        .status()
        .unwrap();
    let output = judge.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(libc::SIGINT));
    let csv = String::from_utf8(output.stdout).unwrap();
    assert!(
        csv.contains("ana,,1,1,accepted,,tests,\nslow0,,,1,not-judged,"),
        "{csv}"
    );
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("these results are partial")
    );
    assert!(folder.read("pages/ana.txt").contains("accepted"));
    assert_eq!(entries(&folder.path("tmp")).len(), 1);
}

#[test]
fn a_class_that_agrees_against_the_solution_is_heard_first() {
    let folder = with_double("");
    narrow(&folder).write(
        "double/solution.sh",
        script("read n; echo $((n == 0 ? 1 : 2 * n))"),
    );
    for student in ["ana", "bia", "caio"] {
        let program =
            |answer: &str| script(&format!("read {student}; n=${student}; echo $(({answer}))"));
        folder
            .write(&format!("agreeing/{student}.sh"), program("2 * n"))
            .write(
                &format!("mixed/{student}.sh"),
                program("n == 0 ? 1 : 2 * n"),
            );
    }
    folder.write("mixed/dora.sh", script(WRONG_FROM_10));
    let said = |class: &str| {
        folder
            .run(&format!("judge double {class} --tests 12 --effort 0.02"))
            .stderr
    };
    let warning = "the solution may be wrong: 3 programs fail only where `n` is 0
  = on the input:\n  =   0\n  = the expected answer is:\n  =   1\n  = their answer is:\n  =   0
  = they are ana, bia and caio\n";
    assert!(said("agreeing").contains(warning), "{}", said("agreeing"));
    assert!(!said("mixed").contains("may be"));
}

#[test]
fn long_values_are_shown_where_they_differ() {
    let folder = with_double("");
    let long = |middle: &str| format!("{0}{middle}{0}\n", "é0".repeat(300));
    folder
        .write("double/spec.toml", "")
        .write("double/data/1.ans", long("right"));
    let said = folder
        .pipe(long("riGht"), "check double double/data/1.in")
        .stdout;
    assert!(
        said.contains("from character 603") && said.contains("0righté") && said.contains("0riGhté"),
        "{said}"
    );
}

#[test]
fn a_key_also_tries_each_input_without_its_final_newline() {
    let needs_newline = script("read n || exit 1; echo $((2 * n))");
    assert_verdicts(
        &judged(with_double("").write("a", &needs_newline), "a"),
        &["accepted"],
    );
    let folder = with_double("final_newline = \"optional\"");
    let reports = judged(
        folder.write("a", needs_newline).write("b", script(RIGHT)),
        "a b",
    );
    assert_verdicts(&reports, &["runtime-error", "accepted"]);
    assert!(
        reports[0]["message"]
            .as_str()
            .unwrap()
            .ends_with("no final newline")
    );
}

#[test]
fn identical_submissions_are_run_once() {
    let folder = with_double("");
    for student in ["ana", "bia", "caio"] {
        folder.write(&format!("class/{student}.sh"), script("echo $$"));
    }
    let reports = judged(&folder, "class");
    assert!(
        reports
            .iter()
            .all(|report| report["actual"] == reports[0]["actual"])
    );
}

#[test]
fn a_limit_that_the_solution_breaks_fails_nobody() {
    let slow = script(&format!(
        "i=0; while [ $i -lt 150000 ]; do i=$((i + 1)); done; {RIGHT}"
    ));
    let folder = with_double("");
    let manifest = "solution = 'solution.sh'\nlimits.seconds = 0.03\nrules.n.range = '21..=22'";
    folder
        .write("double/spec.toml", manifest)
        .write("double/solution.sh", &slow)
        .write("class/copy", &slow)
        .write("class/right", script(RIGHT))
        .write("class/wrong", script("echo 0"));
    let run = folder.run("judge double class --tests 2 --effort 0.01 --format json");
    assert_verdicts(
        &super::reports(&run),
        &["not-judged", "accepted", "wrong-answer"],
    );
    assert!(run.stderr.contains("but so would the solution"), "{run:?}");
}
