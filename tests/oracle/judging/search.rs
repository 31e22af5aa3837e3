//! The search: what its suites catch, and what `suite` says of them.

use std::collections::HashSet;
use std::process::Command;

use serde_json::Value;

use super::{RIGHT, reports, script, session, with_double};
use crate::support::{Folder, files_under, has_tool, lock};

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

pub const PAIR: [(&str, &str); 2] = [("a", "1..=10^6"), ("b", "1..=10^6")];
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
pub const PLAIN_SUM: &str = "read a b; echo $((a + b))";

pub fn strength(folder: &Folder, arguments: &str) -> Value {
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
fn java_and_javascript_solutions_have_branches_and_mutants_too() {
    let java = "public class Sum { public static void main(String[] words) {
        var in = new java.util.Scanner(System.in); int a = in.nextInt(), b = in.nextInt(), sum = a + b;
        if (a - 3 * b == 1234) sum++;
        if (a < 0)
            sum = 0;
        System.out.println(sum); } }";
    let javascript = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);
        let sum = a + b;
        if (a - 3 * b === 1234) sum++;
        if (a < 0)
            sum = 0;
        console.log(sum);";
    for (tool, name, source) in [("javac", "Sum.java", java), ("node", "sum.js", javascript)] {
        if !has_tool(tool) {
            continue;
        }
        let folder = with_numbers(&PAIR, name, source);
        let report = strength(&folder, "exercise --effort 0.2 --tests 20");
        assert_eq!(report["unreached"], serde_json::json!([5]), "{report}");
        assert!(report["killed"].as_u64() > Some(5), "{report}");
        folder.write("a", script(PLAIN_SUM));
        assert_eq!(
            folder.run("judge exercise a --effort 0.2 --tests 20").code,
            1
        );
    }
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
