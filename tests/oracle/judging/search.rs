//! The search: what its suites catch, and what `suite` says of them.

use std::collections::HashSet;
use std::process::Command;

use serde_json::Value;

use super::{RIGHT, reports, script, session, with_double};
use crate::support::{Folder, Run, files_under, has_tool, lock};

/// A folder with the spec `exercise`, whose input is one line of the `rules`, each an integer.
pub fn with_numbers(rules: &[(&str, &str)], solution: &str, source: &str) -> Folder {
    let names: Vec<&str> = rules.iter().map(|&(name, _)| name).collect();
    let mut grammar = format!("file = {{ {} ~ \"\\n\" }}\n", names.join(" ~ \" \" ~ "));
    let mut manifest = format!("solution = \"{solution}\"\n[rules]\n");
    for (name, range) in rules {
        grammar += &format!("{name} = {{ int }}\n");
        manifest += &format!("{name}.range = \"{range}\"\n");
    }
    let folder = Folder::new();
    folder
        .write("exercise/input.pest", grammar)
        .write("exercise/spec.toml", manifest)
        .write(&format!("exercise/{solution}"), source);
    folder
}

const PAIR: [(&str, &str); 2] = [("a", "1..=10^6"), ("b", "1..=10^6")];
/// Chance would take a million tries to meet the rare branch.
const NEEDLE_IN_C: &str = r#"#include <stdio.h>
int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    int sum = a + b;
    if (a - 3 * b == 1234)
        sum++;
    if (a < 0)
        sum = 0;
    printf("%d\n", sum);
}
"#;
const NEEDLE_IN_PYTHON: &str = "\
a, b = map(int, input().split())
total = a + b
if a - 3 * b == 1234:
    total += 1
print(total)
";
const PLAIN_SUM: &str = "read a b; echo $((a + b))";

fn strength(folder: &Folder, arguments: &str) -> Value {
    let report = folder.run(&format!("suite {arguments} --format json"));
    serde_json::from_str(&report.success()).unwrap()
}

#[test]
fn a_rare_branch_of_the_solution_is_found() {
    for (tool, name, source) in [
        ("gcc", "solution.c", NEEDLE_IN_C),
        ("g++", "solution.cpp", NEEDLE_IN_C),
        ("python3", "solution.py", NEEDLE_IN_PYTHON),
    ] {
        if !has_tool(tool) {
            continue;
        }
        let folder = with_numbers(&PAIR, name, source);
        folder.write("a", script(PLAIN_SUM));
        let run = folder.run("judge exercise a --effort 0.2 --tests 20 --format json");
        let report = &reports(&run)[0];
        assert_eq!(report["verdict"], "wrong-answer", "{name}");
        let (a, b) = report["input"]
            .as_str()
            .unwrap()
            .trim()
            .split_once(' ')
            .unwrap();
        assert_eq!(
            a.parse::<i64>().unwrap() - 3 * b.parse::<i64>().unwrap(),
            1234
        );
    }
}

#[test]
fn suite_names_the_survivors_and_the_lines_never_reached() {
    if !has_tool("gcc") {
        return;
    }
    let folder = with_numbers(&PAIR, "solution.c", NEEDLE_IN_C);
    let report = strength(&folder, "exercise --effort 0.2 --tests 20");
    assert_eq!(report["unreached"], serde_json::json!([9]));
    let survivors = report["survivors"].as_array().unwrap();
    assert!(
        survivors
            .iter()
            .all(|survivor| survivor["line"].as_u64() >= Some(8))
    );
    assert!(
        survivors
            .iter()
            .any(|survivor| survivor["change"] == "`sum = 0;` dropped")
    );
    let killed = report["killed"].as_u64().unwrap();
    assert_eq!(report["mutants"], killed + survivors.len() as u64);

    folder.write("a.c", NEEDLE_IN_C);
    let run = folder.run("judge exercise a.c --effort 0.2 --tests 20");
    assert!(
        run.code == 0 && run.stderr.contains("no test reaches line 9"),
        "{run:?}"
    );
}

#[test]
fn a_java_solution_gets_enough_runs_to_find_a_rare_answer() {
    if !has_tool("javac") {
        return;
    }
    let source = "public class Right { static int runs; public static void main(String[] words) {
        var in = new java.util.Scanner(System.in); long a = in.nextInt(), b = in.nextInt(), c = in.nextInt();
        System.out.println(++runs == 1 && a * a + b * b == c * c ? \"yes\" : \"no\"); } }";
    let sides = ["a", "b", "c"].map(|side| (side, "1..=1000"));
    let report = strength(
        &with_numbers(&sides, "Right.java", source),
        "exercise --tests 6 --effort 0.4",
    );
    assert!(
        report["answers"] == 2 && report["inputs"].as_u64() > Some(1000),
        "{report}"
    );
}

#[test]
fn the_large_tests_have_a_longest_path_with_or_without_a_graph_key() {
    let grammar = r#"file = { n ~ "\n" ~ edge* }  edge = { a ~ " " ~ b ~ "\n" }  n = { int }  a = { int }  b = { int }"#;
    let tree = r#"edge = { count = "n - 1", graph = { nodes = "1..=n", ends = ["a", "b"], is = "tree" } }"#;
    let pairs = "edge.count = \"n - 1\"\na.range = \"1..=n\"\nb.range = \"1..=n\"";
    let path: String = (1..300)
        .rev()
        .map(|node| format!("{node} {}\n", node + 1))
        .collect();
    for keys in [tree, pairs] {
        let folder = Folder::new();
        folder
            .write("exercise/input.pest", grammar)
            .write(
                "exercise/spec.toml",
                format!("solution = \"s.sh\"\n[rules]\nn.range = \"2..=300\"\n{keys}"),
            )
            .write("exercise/s.sh", script("echo 1"));
        folder
            .run("suite exercise --tests 60 --effort 0.01 --save")
            .success();
        assert!(
            saved_inputs(&folder).contains(&format!("300\n{path}")),
            "{keys}"
        );
    }
}

#[test]
fn a_small_domain_is_tested_whole_and_a_constant_answer_is_warned_of() {
    let solution = script("read a; echo $((a == 7))");
    let folder = with_numbers(&[("a", "1..=12")], "solution.sh", &solution);
    folder.write("a", script("echo 0"));
    let commands = [
        "suite exercise",
        "suite exercise --format json",
        "judge exercise a",
        "suite exercise --show 12",
        "suite exercise --show 13",
        "suite exercise --effort 0",
    ];
    lock("suite-small", &session(&folder, &commands));
}

fn saved_inputs(folder: &Folder) -> Vec<String> {
    let files = files_under(&folder.path("exercise/data/secret"), ".in");
    files
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect()
}

#[test]
fn a_saved_suite_is_distinct_sorted_and_the_same_on_one_core() {
    if !(has_tool("gcc") && has_tool("taskset")) {
        return;
    }
    let save = |launcher: &[&str]| {
        let folder = with_numbers(&PAIR, "solution.c", NEEDLE_IN_C);
        let mut command = Command::new(launcher[0]);
        command
            .args(&launcher[1..])
            .arg(env!("CARGO_BIN_EXE_gabarito"))
            .args("suite exercise --effort 0.1 --tests 50 --save".split(' '))
            .env("GABARITO_CACHE", "off")
            .current_dir(folder.path(""));
        assert!(command.output().unwrap().status.success());
        folder.run("test exercise --tests 0").success();
        saved_inputs(&folder)
    };
    let inputs = save(&["env"]);
    assert_eq!(inputs.iter().collect::<HashSet<_>>().len(), 50);
    assert!(inputs.is_sorted_by_key(String::len));
    assert!(inputs.contains(&"1000000 1000000\n".to_owned()));
    assert_eq!(
        inputs,
        save(&["taskset", "--cpu-list", &first_allowed_core()])
    );
}

fn first_allowed_core() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let (_, list) = status.split_once("Cpus_allowed_list:").unwrap();
    list.trim_start()
        .chars()
        .take_while(char::is_ascii_digit)
        .collect()
}

#[test]
fn what_a_hunt_finds_is_a_test_for_everyone() {
    let folder = with_double("");
    let wrong_at = |n: u32| script(&format!("read n; echo $((n == {n} ? 0 : 2 * n))"));
    folder
        .write("class/ana.sh", script(RIGHT))
        .write("class/bia.sh", wrong_at(617))
        .write("class/caio.sh", wrong_at(617).replace("? 0", "? 1"));
    let commands = [
        "judge double class --tests 3 --format csv",
        "judge double class --tests 3 --hunt",
    ];
    lock("judge-hunt", &session(&folder, &commands));
}

#[test]
fn one_counterexample_with_one_output_is_one_bug() {
    let folder = with_double("");
    folder
        .write("class/ana.sh", script("read n; echo $((2 * n + 1))"))
        .write("class/bia.sh", script("read n; echo $((n + n + 1))"))
        .write("class/caio.sh", script("read n; echo $((2 * n + 2))"));
    let report = folder
        .run("judge double class --tests 3 --effort 0.01")
        .stdout;
    assert!(
        report.contains(": ana and bia fail 4 tests in the same way")
            && report.contains(": caio fails"),
        "{report}"
    );
}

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
