//! The cache saves time, and changes no result.

use serde_json::Value;

use super::search::{PAIR, PLAIN_SUM, with_numbers};
use super::{RIGHT, RIGHT_IN_C, WRONG_FROM_10, assert_verdicts, reports, script, with_double};
use crate::support::{Folder, Run, files_under, has_tool};

fn judge_with_cache(folder: &Folder, cache: &str) -> Run {
    let mut command = folder.command("judge exercise right --tests 8 --effort 0.02");
    command.env("GABARITO_CACHE", folder.path(cache));
    Run::of(command, b"")
}

#[test]
fn the_cache_saves_the_search_and_changes_no_result() {
    let folder = with_numbers(&PAIR, "solution.sh", &script(PLAIN_SUM));
    folder.write("right", script(PLAIN_SUM));
    // Each search writes its result anew.
    let written = || {
        let file = files_under(&folder.path("cache"), "").remove(0);
        file.metadata().unwrap().modified().unwrap()
    };
    let first = judge_with_cache(&folder, "cache");
    assert_eq!(first.code, 0, "{first:?}");
    let first_written = written();
    assert_eq!(judge_with_cache(&folder, "cache"), first);
    assert_eq!(written(), first_written);

    let [file] = &files_under(&folder.path("cache"), "")[..] else {
        panic!("one search is one file");
    };
    let mut content = std::fs::read(file).unwrap();
    let last_digit = content.iter().rposition(u8::is_ascii_digit).unwrap();
    content[last_digit] ^= 1;
    std::fs::write(file, content).unwrap();
    assert_eq!(judge_with_cache(&folder, "cache"), first);
    assert_ne!(written(), first_written);
    assert_eq!(judge_with_cache(&folder, "right/not-a-folder"), first);

    folder.write("exercise/solution.sh", script("read a b; echo $((a - b))"));
    assert_eq!(judge_with_cache(&folder, "cache").code, 1);
}

#[test]
fn the_cache_gives_no_answer_or_fault_that_a_far_file_has_changed() {
    let folder = with_numbers(&PAIR, "solution.sh", "");
    // No search of the source could find this name.
    let solution = format!(
        ". \"$(echo '{}' | tr % s)\"",
        folder.path("%hared").display()
    );
    folder
        .write("exercise/solution.sh", script(&solution))
        .write("exercise/data/1.in", "1 1\n")
        .write("right", script(PLAIN_SUM));
    let judged_with = |shared: &str| judge_with_cache(folder.write("shared", shared), "cache");
    let crashing = judged_with("read a b; [ $a = 1 ] || exit 1; echo $((a + b))");
    assert!(
        crashing.stderr.contains("exited with code 1"),
        "{crashing:?}"
    );
    let right = judged_with(PLAIN_SUM);
    assert!(
        right.code == 0 && !right.stderr.contains("exited"),
        "{right:?}"
    );
    assert_eq!(judged_with("read a b; echo $((a + b + (a > 1)))").code, 1);
    assert_eq!(
        judged_with("read a b; echo $((a + b + (a + b == 2)))").code,
        1
    );
    assert_eq!(judged_with(PLAIN_SUM), right);
}

#[test]
fn nor_does_it_keep_an_answer_that_a_checker_would_let_pass_or_an_old_generators_input() {
    let folder = with_numbers(&PAIR, "solution.sh", "");
    let far = |name: &str| {
        script(&format!(
            ". \"$(echo '{}' | tr % s)\"",
            folder.path(name).display()
        ))
    };
    let manifest = folder.read("exercise/spec.toml");
    let keys = "generator = 'gen.sh'\nonly_generator = true\noutput.checker = 'check.sh'";
    let at_least = "read got; [ $got -ge $(cat $2) ] && exit 42; exit 43";
    folder
        .write("exercise/spec.toml", format!("{keys}\n{manifest}"))
        .write("exercise/solution.sh", far("%olver"))
        .write("exercise/gen.sh", far("%ource"))
        .write("exercise/check.sh", script(at_least))
        .write("right", script("read a b; echo $((a == 1 ? a + b : 0))"));
    let code_with = |first: u8, extra: u8| {
        folder.write("source", format!("echo {first} $(($1 % 1000 + 1))"));
        folder.write("solver", format!("read a b; echo $((a + b + {extra}))"));
        judge_with_cache(&folder, "cache").code
    };
    let codes = [code_with(2, 0), code_with(1, 1), code_with(1, 0)];
    assert_eq!(codes, [1, 1, 0]);
}

#[test]
fn the_cache_notices_a_library_that_the_spec_makes_readable() {
    if has_tool("python3") {
        let solution = "from course import FACTOR\nprint(FACTOR * int(input()))\n";
        let folder = with_numbers(&[("n", "1..=5")], "solution.py", solution);
        let library = folder.path("library");
        let keys = format!(
            "[languages.python]\nreadable = {library:?}\nenvironment.PYTHONPATH = {library:?}"
        );
        folder
            .write(
                "exercise/spec.toml",
                folder.read("exercise/spec.toml") + &keys,
            )
            .write("a", script(RIGHT));
        for (factor, code) in [(2, 0), (3, 1)] {
            folder.write("library/course.py", format!("FACTOR = {factor}\n"));
            assert_eq!(folder.run("judge exercise a").code, code);
        }
    }
}

#[test]
fn the_cache_notices_a_file_that_the_solution_imports_or_reads() {
    if !has_tool("python3") {
        return;
    }
    let solution = "import helper\nprint(helper.FACTOR * int(input()))\n";
    let folder = with_numbers(&[("n", "1..=5")], "solution.py", solution);
    folder
        .write("a", script(RIGHT))
        .write("exercise/helper.py", "FACTOR = 2\n");
    assert_eq!(folder.run("judge exercise a").code, 0);
    folder.write("exercise/helper.py", "FACTOR = 3\n");
    assert_eq!(folder.run("judge exercise a").code, 1);

    let reading =
        "print(int(open(__file__.replace('solution.py', 'the factor.txt')).read()) * int(input()))";
    folder.write("exercise/solution.py", reading);
    for (factor, code) in [("2", 0), ("3", 1)] {
        assert_eq!(
            folder
                .write("exercise/the factor.txt", factor)
                .run("judge exercise a")
                .code,
            code
        );
    }
}

/// Runs a `command` with the folder's own cache, and gives the lines of its log about programs that were run.
fn logged(folder: &Folder, command: &str) -> (Run, Vec<String>) {
    let mut command = folder.command(&format!("{command} --verbose"));
    command.env("GABARITO_CACHE", folder.path("cache"));
    let run = Run::of(command, b"");
    let runs = run.stderr.lines().filter(|line| line.contains("run "));
    let runs = runs.map(str::to_owned).collect();
    (run, runs)
}

#[test]
fn a_solution_that_seeds_from_the_clock_is_not_asked_again() {
    if !has_tool("python3") {
        return;
    }
    let shuffling = "import random, time\nrandom.seed(time.time())\n\
        pair = list(map(int, input().split()))\nrandom.shuffle(pair)\nprint(sum(pair))\n";
    let folder = with_numbers(&PAIR, "solution.py", shuffling);
    let command = "suite exercise --tests 8 --effort 0.05";
    let (first, runs) = logged(&folder, command);
    assert!(
        !runs.is_empty() && !first.stderr.contains("reads the clock"),
        "{first:?}"
    );
    assert_eq!(logged(&folder, command).1, [""; 0]);
}

/// The reports on the folder `class`, and how many of them came from the cache.
fn judged_class(folder: &Folder) -> (Vec<Value>, usize) {
    let (run, _) = logged(
        folder,
        "judge double class --tests 6 --effort 0.05 --format json",
    );
    (reports(&run), run.stderr.matches("cached result").count())
}

#[test]
fn a_class_that_is_judged_again_costs_only_what_has_changed() {
    if !has_tool("python3") || !has_tool("gcc") {
        return;
    }
    let folder = with_double("[code]\nforbid = ['loops']");
    folder
        .write("class/ana.c", RIGHT_IN_C)
        .write("class/bia.py", "n = int(input())\nprint(2 * n * n // n)\n")
        .write("class/caio.c", "int main(void) { return x; }\n")
        .write(
            "class/davi.py",
            "for line in open(0): print(2 * int(line))\n",
        )
        .write("class/eva.py", "n = int(input())\nprint(2 * n + (n > 9))\n");
    let (first, cached) = judged_class(&folder);
    let verdicts = [
        "accepted",
        "runtime-error",
        "compile-error",
        "rule-violation",
        "wrong-answer",
    ];
    assert_verdicts(&first, &verdicts);
    assert_eq!(cached, 0);
    assert_eq!(judged_class(&folder), (first.clone(), 5));

    folder.write("class/eva.py", "print(2 * int(input()))\n");
    let (third, cached) = judged_class(&folder);
    assert_eq!((&third[..4], cached), (&first[..4], 4));
    assert_eq!(third[4]["verdict"], "accepted");

    folder
        .write("double/data/2.in", "7\n")
        .write("double/data/2.ans", "14\n");
    assert_eq!(judged_class(&folder).1, 0);
}

#[test]
fn a_class_is_judged_anew_where_a_checker_may_read_anything() {
    let folder = with_double("output.checker = 'check.sh'");
    let far = format!(". \"$(echo '{}' | tr % s)\"", folder.path("%aid").display());
    folder
        .write("double/check.sh", script(&far))
        .write("class/ana.sh", script(RIGHT))
        .write("class/bia.sh", script(WRONG_FROM_10));
    folder.write("said", "exit 42");
    assert_verdicts(&judged_class(&folder).0, &["accepted", "accepted"]);
    folder.write("said", "read got; [ $got = $(cat $2) ] && exit 42; exit 43");
    assert_verdicts(&judged_class(&folder).0, &["accepted", "wrong-answer"]);
}

#[test]
fn a_program_that_may_be_near_the_time_limit_is_judged_again() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_double("limits.seconds = 0.2");
    folder
        .write("class/ana.py", "print(2 * int(input()))\n")
        .write(
            "class/bia.py",
            "n = int(input())\nwhile n == 21: pass\nprint(2 * n)\n",
        );
    assert_verdicts(&judged_class(&folder).0, &["accepted", "time-limit"]);
    assert_eq!(judged_class(&folder).1, 1);
}
