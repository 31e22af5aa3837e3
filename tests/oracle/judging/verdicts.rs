//! `judge` on one program: each verdict, and what is done with a failure.

use std::path::Path;
use std::process::Command;

use super::{
    RIGHT, WRONG_FROM_10, assert_verdicts, judged, narrow, reports, script, session, with_double,
};
use crate::support::{Folder, entries, has_tool, lock};

#[test]
fn a_failure_is_shrunk_and_shown() {
    let folder = with_double("");
    narrow(&folder)
        .write("right", script(RIGHT))
        .write("wrong", script(WRONG_FROM_10))
        .write("space", script("read n; echo \"$((2 * n)) \""))
        .write("exit", script(&format!("{RIGHT}; echo sorry >&2; exit 3")))
        .write("signal", script("kill -SEGV $$"))
        .write(
            "escapes",
            script(r"printf '\033[2J\302\233\377\n'; printf '\033]0;title\007' >&2"),
        )
        .write("notes.txt", "I ran out of time.\n");
    let programs = [
        "right",
        "wrong",
        "space",
        "exit",
        "signal",
        "escapes",
        "escapes --format json",
        "notes.txt",
        "gone.c",
    ];
    let commands = programs.map(|program| format!("judge double {program} --tests 5"));
    let commands = commands.each_ref().map(String::as_str);
    lock("judge-one", &session(&folder, &commands));
}

/// `double` with golden cases only, so that nothing slow is shrunk.
fn with_no_solution(limits: &str) -> Folder {
    let folder = with_double("");
    folder.write(
        "double/spec.toml",
        format!("[limits]\n{limits}\n[rules]\nn.range = \"0..=1000\""),
    );
    folder
}

#[test]
fn spinning_and_sleeping_are_both_too_slow() {
    let folder = with_no_solution("seconds = 0.1");
    folder
        .write("a", script("while :; do :; done"))
        .write("b", script("sleep 60"));
    let reports = judged(&folder, "a b");
    assert_verdicts(&reports, &["time-limit"; 2]);
    assert_eq!(
        reports[1]["message"],
        "the program was still running, or waiting, after 0.3 s"
    );
}

#[test]
fn a_language_can_have_more_time() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_no_solution("seconds = 0.1\n[languages.python]\ntime_factor = 2.5");
    let report = &judged(folder.write("a.py", "while True: pass"), "a.py")[0];
    assert_eq!(
        report["message"],
        "the program used more than 0.25 s of CPU time"
    );
    assert_eq!(report["erratic"], false);
}

#[test]
fn any_limit_ends_the_tests_early() {
    let folder = with_no_solution("seconds = 5\noutput_mib = 1");
    for n in 2..=6 {
        folder
            .write(&format!("double/data/{n}.in"), "1\n")
            .write(&format!("double/data/{n}.ans"), "2\n");
    }
    judged(folder.write("a", script("yes")), "a --feedback pages");
    let page = folder.read("pages/a.txt");
    assert!(page.contains("not run, after too many runs past a limit: 1 test\n"));
    assert!(page.contains("stopped at a limit 5 times in a row, or 30 times in all"));
}

#[test]
fn floods_block_nothing() {
    let folder = with_no_solution("seconds = 5\noutput_mib = 1");
    folder
        .write("a", script("yes"))
        .write("b", script("exec yes > file"))
        .write("c", script(&format!("yes | head -c 5000000 >&2; {RIGHT}")));
    assert_verdicts(
        &judged(&folder, "a b c"),
        &["output-limit", "output-limit", "accepted"],
    );
    assert!(folder.run("judge double a --tests 0").stdout.len() < 2000);
}

#[test]
fn a_program_need_not_read_a_large_input() {
    let folder = Folder::new();
    folder
        .write("double/input.pest", "file = { \"x\"* }")
        .write("double/spec.toml", "")
        .write("double/data/1.in", "x".repeat(2 << 20))
        .write("double/data/1.ans", "yes\n")
        .write("a", script("echo yes"));
    assert_verdicts(&judged(&folder, "a"), &["accepted"]);
}

#[test]
fn memory_is_what_is_resident() {
    if !has_tool("gcc") {
        return;
    }
    let folder = with_no_solution("seconds = 5\nmemory_mib = 64");
    let touching = |mib: usize| {
        format!(
            "#include <stdio.h>\nvolatile char room[512 << 20];\n\
             int main(void) {{ for (int i = 0; i < {mib} << 20; i += 4096) room[i] = 1; puts(\"42\"); }}"
        )
    };
    folder.write("a.c", touching(8)).write("b.c", touching(512));
    assert_verdicts(&judged(&folder, "a.c b.c"), &["accepted", "memory-limit"]);
}

#[test]
fn java_starts_under_a_memory_limit_and_can_exceed_it() {
    if !has_tool("javac") {
        return;
    }
    let folder = with_no_solution("seconds = 10\nmemory_mib = 128");
    let hog = "class Hog { public static void main(String[] a) {
        var kept = new java.util.ArrayList<long[]>(); while (true) kept.add(new long[1 << 17]); } }";
    folder.write("Hog.java", hog);
    assert_verdicts(&judged(&folder, "Hog.java"), &["memory-limit"]);
}

#[test]
fn an_erratic_program_is_called_so() {
    let folder = with_double("");
    folder.write("a", script("echo pid $$"));
    let run = folder.run("judge double a --tests 0");
    assert!(run.stdout.contains("The program is erratic"));
    assert_eq!(judged(&folder, "a")[0]["erratic"], true);
}

#[test]
fn input_starts_from_a_file_and_save_keeps_the_result_once() {
    let folder = with_double("");
    folder
        .write("a", script(WRONG_FROM_10))
        .write("big.in", "900\n")
        .write("small.in", "3\n")
        .write("bad.in", "-1\n");
    let commands = [
        "judge double a --input small.in --save",
        "judge double a --input bad.in",
        "judge double a --input big.in --save --format json",
        "judge double a --input big.in --save --format json",
    ];
    let mut transcript = session(&folder, &commands);
    transcript += &session(narrow(&folder), &["test double", "judge resit a --save"]);
    lock("judge-input-save", &transcript);
    assert_eq!(entries(&folder.path("double/data/secret")).len(), 2);
    assert_eq!(
        folder.read("double/data/secret/counterexample-001.in"),
        "10\n"
    );
}

#[test]
fn the_same_seed_gives_the_same_score() {
    let folder = with_double("");
    folder.write("a", script("read n; echo $((2 * n + n % 2))"));
    let results = |flags: &str| {
        let command = format!("judge double a --tests 20 --effort 0.01 --format json {flags}");
        let report = reports(&folder.run(&command)).remove(0);
        (
            report,
            folder
                .run(&format!(
                    "suite double --tests 20 --effort 0.01 --show 10 {flags}"
                ))
                .success(),
        )
    };
    assert_eq!(results(""), results("--seed 1"));
    assert_ne!(results(""), results("--seed 2"));
}

#[test]
fn the_repeat_command_repeats_the_failure() {
    let folder = with_double("");
    folder
        .write("it's mine", script(WRONG_FROM_10))
        .write("class/Ana Lima/src/a.sh", script(WRONG_FROM_10));
    let binaries = Path::new(env!("CARGO_BIN_EXE_gabarito")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    for program in [&["it's mine"][..], &["class", "--only", "Ana Lima"]] {
        let printed = folder
            .command("judge double --tests 0")
            .args(program)
            .output();
        let page = String::from_utf8(printed.unwrap().stdout).unwrap();
        let (_, rest) = page.split_once("To repeat it:\n").expect(&page);
        let repeat = rest.lines().next().unwrap();
        let again = Command::new("sh")
            .args(["-c", repeat])
            .env("PATH", &path)
            .env("GABARITO_CACHE", "off")
            .current_dir(folder.path(""))
            .output();
        let again = String::from_utf8(again.unwrap().stdout).unwrap();
        assert!(
            again.contains("input:\n    10\n  expected:\n    20\n  actual:\n    0\n"),
            "{repeat}\n{again}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_sleeps_is_run_only_on_the_tests_that_give_it_up() {
    let folder = with_double("[limits]\nseconds = 0.2");
    folder.write("a", script("exec sleep 60"));
    let run = folder.run("judge double a --tests 20 --effort 0.05 --format json --verbose");
    assert_verdicts(&reports(&run), &["time-limit"]);
    // A second worker may have begun a test beside the first.
    let waits = run
        .stderr
        .lines()
        .filter(|line| line.contains("run ") && line.contains("wait"));
    let most = 5 + std::thread::available_parallelism().unwrap().get();
    assert!((5..=most).contains(&waits.count()), "{run:?}");
}
