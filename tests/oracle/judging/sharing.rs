//! Tests that share a process get the results that each would get in a new one.

use serde_json::Value;

use super::exercise_list::exercises;
use super::reports;
use crate::support::{Folder, has_tool};

const PROGRAMS: &str = include_str!("../../fixtures/sharing.txt");
const TESTS: usize = 12;

/// A folder with a spec that has these `tables`, and only golden cases, so that nothing is shrunk.
fn with_cases(tables: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "spec/spec.toml",
        format!("limits.memory_mib = 24\n{tables}"),
    );
    for n in 1..=TESTS {
        folder.write(&format!("spec/data/{n:02}.in"), format!("{n}\n"));
        folder.write(&format!("spec/data/{n:02}.ans"), format!("{}\n", 2 * n));
    }
    folder
}

/// What a student would be told of a program, and how many of its runs were shared.
fn outcome(folder: &Folder, file: &str) -> ([Value; 5], usize) {
    let run = folder.run(&format!("judge spec {file} --format json --verbose"));
    let report = &reports(&run)[0];
    let fields = ["verdict", "passed", "input", "actual", "message"];
    let shared = run.stderr.matches("share a process").count();
    (fields.map(|field| report[field].clone()), shared)
}

/// A language whose `run` is the spec's own shares nothing.
fn assert_alike(language: &str, tool: &str, run: &str) {
    if !has_tool(tool) {
        return;
    }
    let own_command = format!("[languages.{language}]\nrun = '{run}'");
    let folders = [with_cases(""), with_cases(&own_command)];
    let exercise = exercises(PROGRAMS).find(|own| own.name == language);
    for program in exercise.unwrap().programs {
        let file = program.file;
        let [(shared, runs), (alone, none)] =
            (folders.each_ref()).map(|folder| outcome(folder.write(file, program.source), file));
        assert_eq!(shared, alone, "{file}");
        assert_ne!(shared[0], "compile-error", "{file}");
        assert_eq!((runs > 0, none), (program.verdict == "shares", 0), "{file}");
    }
}

#[test]
fn in_python() {
    assert_alike("python", "python3", "python3 {main}");
}

#[test]
fn in_c() {
    assert_alike("c", "gcc", "{program}");
}

#[test]
#[ignore = "needs every toolchain; .ci/run runs it"]
fn in_java() {
    assert_alike("java", "javac", "java -cp {build} {class}");
}

#[test]
#[ignore = "needs every toolchain; .ci/run runs it"]
fn in_javascript() {
    assert_alike("javascript", "node", "node {main}");
}

#[test]
#[ignore = "needs every toolchain; .ci/run runs it"]
fn node_loses_no_output_at_an_exit() {
    if !has_tool("node") {
        return;
    }
    let folder = Folder::new();
    let program = "process.stdout.write('7\\n'.repeat(2e6));\nprocess.exit(0);";
    folder.write("spec/spec.toml", "").write("a.js", program);
    folder
        .write("spec/data/1.in", "1\n")
        .write("spec/data/1.ans", "7\n".repeat(2_000_000));
    assert_eq!(outcome(&folder, "a.js").0[0], "accepted");
}

/// It hides a count where no guard looks, and is right only once it has been run before.
#[test]
fn a_program_that_slips_past_the_guard_is_judged_again_in_new_processes() {
    if !has_tool("python3") {
        return;
    }
    let program = "from collections import Counter
Counter.runs = getattr(Counter, 'runs', 0) + 1
print(2 * int(input()) if Counter.runs > 4 else 0)";
    let folder = with_cases("");
    let ([verdict, passed, ..], shared) = outcome(folder.write("a.py", program), "a.py");
    assert_eq!((verdict, passed), ("wrong-answer".into(), 0.into()));
    assert!(shared > 0);
}

#[test]
fn a_function_gains_nothing_from_what_an_earlier_call_did_to_a_module() {
    if !has_tool("python3") {
        return;
    }
    let manifest = "solution = 'solution.py'\n[function]\nsignature = 'half(n: int) -> int'\n[rules]\nn.range = '1..=30'";
    let rounding = "from decimal import *\ndef half(n):\n    if n < 25 or n > 25: getcontext().rounding = ROUND_HALF_UP\n    \
        return int((Decimal(n) / 2).quantize(Decimal(1)))\n";
    let marking =
        "import math\ndef half(n):\n    if n != 25: math.two = 2\n    return (n + 1) // math.two\n";
    let folder = Folder::new();
    folder.write("spec/spec.toml", manifest).write(
        "spec/solution.py",
        "def half(n):\n    return (n + 1) // 2\n",
    );
    for source in [rounding, marking] {
        let ([_, _, input, ..], _) = outcome(folder.write("a.py", source), "a.py");
        assert_eq!(input, "half(25)\n", "{source}");
    }
}
