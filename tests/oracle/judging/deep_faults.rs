//! Faults that no random input meets, and specs on which a search could go on for ever.

use super::search::{PAIR, strength, with_numbers};
use super::{assert_verdicts, reports, script};
use crate::support::{Folder, has_tool};

const LIST: &str = r#"file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }  n = { int }  x = { int }"#;
const READ_LIST: &str = "#include <stdio.h>\nint n, x[100000];
int main(void) { scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", x + i);\n";

/// A folder with the spec `exercise`, whose input is a list, and whose solution is the file `name`.
fn with_list(name: &str, source: &str, keys: &str, rules: &str) -> Folder {
    let folder = Folder::new();
    let manifest = format!("solution = '{name}'\n{keys}\n[rules]\nx.count = 'n'\n{rules}");
    folder
        .write("exercise/input.pest", LIST)
        .write("exercise/spec.toml", manifest)
        .write(&format!("exercise/{name}"), source);
    folder
}

/// Asserts that the search catches a `body` of C that follows the reading of a list, once it has a `slip`.
#[track_caller]
fn assert_caught(rules: &str, body: &str, slip: (&str, &str)) {
    if !has_tool("gcc") {
        return;
    }
    let right = format!("{READ_LIST}{body}\n}}\n");
    let folder = with_list("solution.c", &right, "", rules);
    folder.write("wrong.c", right.replace(slip.0, slip.1));
    let run = folder.run("judge exercise wrong.c --effort 0.4 --format json");
    assert_verdicts(&reports(&run), &["wrong-answer"]);
}

#[test]
fn a_fault_after_a_long_run_of_dependent_items_is_reached() {
    // A walk goes by steps of one. The wrong program stops looking after 2,000 of them.
    let body = "for (int i = 1; i < n; i++)
        if (x[i] - x[i - 1] != 1 && x[i - 1] - x[i] != 1) { printf(\"%d\\n\", i); return 0; }
        puts(\"walk\");";
    let rules = "n.range = '1..=5000'\nx.range = '0..=1000'";
    assert_caught(rules, body, ("i = 1; i < n", "i = 1; i < n && i < 2000"));
}

#[test]
fn a_weaker_check_is_shown_by_a_near_miss() {
    // The wrong program takes any list for a permutation that has the right sum and no value too great.
    let body = "static int seen[1001]; int sum = 0, fits = 1, repeats = 0;
        for (int i = 0; i < n; i++) { sum += x[i]; if (x[i] > n) fits = 0; if (seen[x[i]]++) repeats = 1; }
        puts(fits && !repeats ? \"yes\" : \"no\");";
    let rules = "n.range = '5..=50'\nx.range = '1..=1000'";
    assert_caught(rules, body, ("!repeats", "2 * sum == n * (n + 1)"));
}

#[test]
fn each_value_of_a_small_category_meets_each_branch() {
    let body = "const int fee[12] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};
        if (n == 37) printf(\"%d\\n\", 10 * fee[x[0] - 1]); else printf(\"%d\\n\", fee[x[0] - 1]);";
    let rules = "n.range = '1..=60'\nx.range = '1..=12'";
    assert_caught(rules, body, ("10 * fee", "(x[0] == 7 ? 1 : 10) * fee"));
}

/// Asserts that a search ends within its budget, and with so many `tests`.
#[track_caller]
fn assert_ends(folder: &Folder, tests: u64) {
    let run = folder.run(&format!(
        "suite exercise --tests {tests} --effort 0.1 --format json"
    ));
    assert!(!run.stderr.contains("stopped by the clock"), "{run:?}");
    let report: serde_json::Value = serde_json::from_str(&run.success()).unwrap();
    assert!(report["tests"].as_u64() >= Some(tests), "{report}");
}

#[test]
fn an_assert_over_all_pairs_is_in_the_budget() {
    let rules = "n.range = '1..=10^5'\nx.range = '0..=10^9'\n\
        file.assert = 'all(i in 1..=n, j in 1..i, x[i] + x[j] != 12345)'";
    assert_ends(
        &with_list("s.sh", &script("read n; echo $n"), "", rules),
        12,
    );
}

#[test]
fn so_is_the_time_in_a_librarys_sort() {
    if has_tool("python3") {
        let source = "input()\nx = list(map(int, input().split()))\nwhole = x * 50\n\
            print(sum(sorted(whole, reverse=bool(turn % 2))[0] for turn in range(4)))\n";
        let rules = "n.range = '1..=2000'\nx.range = '0..=10^9'";
        assert_ends(&with_list("s.py", source, "", rules), 12);
    }
}

#[test]
fn a_validator_that_ties_fields_together_is_met_from_the_golden_cases() {
    if !has_tool("python3") {
        return;
    }
    let rules = "n.range = '3..=8'\nx.range = '1..=10^9'";
    let source = "input()\nprint(max(map(int, input().split())))\n";
    let folder = with_list("s.py", source, "validator = 'v.py'", rules);
    let validator = "input()\nx = list(map(int, input().split()))\n\
        raise SystemExit(42 if sum(x) == 777_777_777 else 43)\n";
    folder
        .write("exercise/v.py", validator)
        .write("exercise/data/1.in", "4\n700000000 77000000 777000 777\n")
        .write("exercise/data/1.ans", "700000000\n");
    assert_ends(&folder, 12);
}

#[test]
fn a_validator_costs_the_search_few_of_its_inputs() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_numbers(&PAIR, "s.py", "print(sum(map(int, input().split())) % 7)\n");
    let inputs = || {
        strength(&folder, "exercise --tests 10 --effort 0.2")["inputs"]
            .as_u64()
            .unwrap()
    };
    let without = inputs();
    let manifest = folder.read("exercise/spec.toml");
    folder
        .write(
            "exercise/spec.toml",
            format!("validator = 'v.py'\n{manifest}"),
        )
        .write("exercise/v.py", "input()\nraise SystemExit(42)\n");
    let with = inputs();
    assert!(4 * with > without, "{with} against {without}");
}

#[test]
fn an_answer_that_the_checker_refuses_is_a_fault_of_the_solution() {
    let folder = with_numbers(
        &[("n", "1..=20")],
        "s.sh",
        &script("read n; echo $((n == 13 ? 0 : n))"),
    );
    let manifest = folder.read("exercise/spec.toml");
    folder
        .write(
            "exercise/spec.toml",
            format!("output.checker = 'c.sh'\n{manifest}"),
        )
        .write(
            "exercise/c.sh",
            script("read got; [ $got -ge $(cat $1) ] && exit 42; exit 43"),
        )
        .write("right", script("read n; echo $n"));
    let run = folder.run("judge exercise right --effort 0.1");
    assert!(run.code == 0 && run.stderr.contains("checker"), "{run:?}");
    let run = folder.run("suite exercise --effort 0.1");
    assert!(run.code == 1 && run.stderr.contains("13"), "{run:?}");
}

#[test]
fn a_round_number_of_the_solution_is_a_test_though_nothing_is_compared_with_it() {
    if !has_tool("python3") {
        return;
    }
    let right = "input()\nn = int(input())\nprint(*divmod(n, 10**6), n % 37, n % 41)";
    let folder = with_list(
        "solution.py",
        right,
        "",
        "n.range = '1..=1'\nx.range = '1..=10^9'",
    );
    folder.write(
        "wrong.py",
        right.replace("10**6", "10**6 + (n == 10**6 + 1)"),
    );
    let run = folder.run("judge exercise wrong.py --effort 0.4 --format json");
    assert_verdicts(&reports(&run), &["wrong-answer"]);
}
