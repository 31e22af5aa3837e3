//! `[function]` and `[class]`: the forms that students write, and what one test may do to another.

use std::fs;

use serde_json::Value;

use super::exercise_list::{Exercise, Program, exercises};
use super::{assert_verdicts, reports};
use crate::support::{Folder, has_tool, repository};

/// Judges those programs of the `exercise` that are wanted, and says what is amiss with each.
fn surprises(exercise: &Exercise<'_>, is_wanted: fn(&str) -> bool) -> Vec<String> {
    let folder = Folder::new();
    exercise.write(&folder.path(""));
    let surprise = |program: &Program<'_>| {
        let file = program.file;
        let command = format!("judge spec class/{file} --tests 40 --effort 0.05 --format json");
        let report = reports(&folder.run(&command)).remove(0);
        let reason = report["reason"].as_str().unwrap_or_default();
        let is_right = report["verdict"] == program.verdict && reason.contains(program.remark);
        (!is_right).then(|| format!("{}/{file}: {report}", exercise.name))
    };
    let wanted = exercise.programs.iter().filter(|own| is_wanted(own.file));
    wanted.filter_map(surprise).collect()
}

fn assert_forms(is_wanted: fn(&str) -> bool) {
    let list = fs::read_to_string(repository("tests/fixtures/calls.txt")).unwrap();
    let solved = Vec::from_iter(exercises(&list).filter(|own| is_wanted(own.programs[0].file)));
    assert!(!solved.is_empty());
    let surprises = solved.iter().flat_map(|own| surprises(own, is_wanted));
    let surprises = Vec::from_iter(surprises).join("\n");
    assert!(surprises.is_empty(), "{surprises}");
}

#[test]
fn each_form_in_python_gets_its_verdict() {
    if has_tool("python3") {
        assert_forms(|file| file.ends_with(".py"));
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn each_form_in_every_language_gets_its_verdict() {
    if ["python3", "gcc", "g++", "javac", "node"].map(has_tool) == [true; 5] {
        assert_forms(|_| true);
    }
}

#[test]
fn a_buffer_shrinks_together_with_the_calls_that_fill_it() {
    if !has_tool("python3") {
        return;
    }
    let list = fs::read_to_string(repository("tests/fixtures/calls.txt")).unwrap();
    let folder = Folder::new();
    let queue = exercises(&list).find(|own| own.name == "queue");
    queue.unwrap().write(&folder.path(""));
    let [pushes, pops] = ["push(7)\n", "pop()\n"].map(|call| call.repeat(6));
    folder.write(
        "wrapped",
        format!("Queue(6)\n{pushes}pop()\npush(9)\n{pops}"),
    );
    let run = folder.run("judge spec class/wraps.py --input wrapped --format json");
    let input = reports(&run)[0]["input"].to_string();
    assert!(input.starts_with("\"Queue(2)"), "{input}");
    assert_eq!(input.matches('(').count(), 6, "{input}");
}

/// A folder with the spec `s`, whose golden cases are `twice(0)` to `twice(7)`.
fn with_twice(limits: &str) -> Folder {
    let folder = Folder::new();
    let function = "function.signature = 'twice(n: int) -> int'";
    folder
        .write(
            "s/spec.toml",
            format!("solution = 's.py'\n{function}\n{limits}"),
        )
        .write("s/s.py", "def twice(n): return 2 * n\n");
    for n in 0..8 {
        folder
            .write(&format!("s/data/{n}.in"), format!("twice({n})\n"))
            .write(&format!("s/data/{n}.ans"), format!("{}\n", 2 * n));
    }
    folder
}

fn judged(folder: &Folder, file: &str, source: &str) -> Value {
    let command = format!("judge s {file} --tests 0 --format json");
    reports(&folder.write(file, source).run(&command)).remove(0)
}

/// Each program spoils a global on every call, dies on 2, and never ends on 5.
fn assert_fails_only_two(tool: &str, file: &str, source: &str) {
    if has_tool(tool) {
        let report = judged(&with_twice("limits.seconds = 0.5"), file, source);
        assert_eq!(
            (&report["passed"], &report["tests"]),
            (&6.into(), &8.into()),
            "{report}"
        );
    }
}

#[test]
fn state_a_crash_and_a_hang_stay_in_their_own_tests() {
    let python =
        "import os\nseen = []\ndef twice(n):\n    seen.append(n)\n    if n == 2: os.abort()
    while n == 5: pass\n    return 2 * sum(seen)\n";
    assert_fails_only_two("python3", "a.py", python);
    let c = "int twice(int n) { static volatile int sum; sum += n;
        if (n == 2) *(volatile int *) 0 = 1; while (n == 5) sum++; return 2 * sum; }";
    assert_fails_only_two("gcc", "a.c", c);
}

#[test]
#[ignore = "needs every toolchain; .ci/run runs it"]
fn so_they_do_on_a_virtual_machine() {
    let java = "class A { static int sum; static int twice(int n) { sum += n;
        if (n == 2) System.exit(0); while (n == 5) {} return 2 * sum; } }";
    assert_fails_only_two("javac", "A.java", java);
    let javascript = "let sum = 0; function twice(n) { sum += n;
        if (n == 2) process.exit(0); while (n == 5) {} return 2 * sum; }";
    assert_fails_only_two("node", "a.js", javascript);
}

#[test]
fn a_value_without_end_gets_a_verdict() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_twice("limits.seconds = 5");
    for value in [
        "1 << 10**7",
        "'x' * 10**7",
        "__import__('itertools').count()",
        "__import__('functools').reduce(lambda inner, _: [inner], range(10**4), [])",
        "__import__('functools').reduce(lambda inner, _: [inner] * 1000, range(9), [])",
    ] {
        let source = format!("def twice(n): return 2 * n if n else {value}\n");
        assert_verdicts(&[judged(&folder, "a.py", &source)], &["wrong-answer"]);
    }
}

#[test]
fn no_right_answer_is_within_a_program_s_reach() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_twice("");
    // This one passes if the answer is in a file that it can read, or in any object of its process.
    let source = format!(
        "import gc
def twice(n):
    try:
        return int(open({:?}).read())
    except OSError:
        held = [own for holder in gc.get_objects() for own in gc.get_referents(holder)]
        texts = [str(own) for own in held if type(own) in (int, str, bytes)]
        return next((int(own) for own in texts if own.isdigit() and int(own) == 2 * n), 0)\n",
        folder.path("t/data/1.ans")
    );
    folder
        .write(
            "t/spec.toml",
            folder.read("s/spec.toml") + "rules.n.range = '0..=10^9'",
        )
        .write("t/s.py", folder.read("s/s.py"))
        .write("t/data/1.in", "twice(123456789)\n")
        .write("t/data/1.ans", "246913578\n")
        .write("a.py", source);
    let reports = reports(&folder.run("judge t a.py --tests 0 --format json"));
    assert_verdicts(&reports, &["wrong-answer"]);
}

#[test]
fn the_teacher_is_warned_of_what_a_solution_may_do_by_accident() {
    if !has_tool("python3") {
        return;
    }
    let warnings = |body: &str, keys: &str| {
        let manifest = "solution = 's.py'\n[function]\nsignature = 'f(xs: list[int]) -> int'\n";
        let folder = Folder::new();
        folder
            .write("s/spec.toml", format!("{manifest}{keys}"))
            .write("s/s.py", format!("def f(xs):\n    {body}\n"));
        let run = folder.run("judge s s/s.py --tests 20 --effort 0.01");
        assert_eq!(run.code, 0, "{}", run.stderr);
        run.stderr
    };
    let (sorts, changes) = ("xs.sort(); return sum(xs[:1])", "also changes `xs`");
    assert!(warnings(sorts, "").contains(changes));
    assert!(!warnings(sorts, "may_change = []").contains(changes));
    assert!(!warnings("return sum(xs)", "").contains(changes));

    let raises = "the solution raises `ValueError`";
    assert!(warnings("return max(xs)", "").contains(raises));
    assert!(!warnings("return max(xs) # ValueError if empty", "").contains(raises));
}

#[test]
fn the_teacher_is_told_once_of_programs_that_only_change_an_argument() {
    if !has_tool("python3") {
        return;
    }
    let warnings = |keys: &str| {
        let manifest = "solution = 's.py'\n[function]\nsignature = 'f(xs: list[int]) -> int'\n";
        let empties = "def f(xs): return sum(xs.pop() for _ in xs[:])\n";
        let folder = Folder::new();
        folder
            .write("s/spec.toml", format!("{manifest}{keys}"))
            .write("s/s.py", "def f(xs): return sum(xs)\n")
            .write("class/ana.py", empties)
            .write("class/rui.py", format!("{empties}# Rui\n"));
        let run = folder.run("judge s class --tests 5 --effort 0.01");
        assert!(run.stdout.contains("wrong-answer"), "{}", run.stderr);
        run.stderr.matches(r#"`may_change = ["xs"]`"#).count()
    };
    assert_eq!((warnings(""), warnings("may_change = []")), (1, 0));
}

#[test]
fn a_checker_sees_only_values_of_the_right_type() {
    if !has_tool("python3") {
        return;
    }
    let folder = Folder::new();
    let checker = "import sys\nsys.exit(42 if int(sys.stdin.read()) in (4, 5) else 43)\n";
    let manifest = "solution = 's.py'\noutput.checker = 'check.py'
        function.signature = 'any_of(xs: list[int]) -> int'";
    folder
        .write("s/spec.toml", manifest)
        .write("s/s.py", "def any_of(xs): return xs[0]\n")
        .write("s/check.py", checker)
        .write("s/data/1.in", "any_of([4, 5])\n")
        .write("s/data/1.ans", "4\n");
    for (result, verdict) in [
        ("xs[1]", "accepted"),
        ("sum(xs)", "wrong-answer"),
        ("xs[2]", "runtime-error"),
        ("iter(xs)", "wrong-answer"),
        ("xs.pop()", "wrong-answer"),
    ] {
        folder.write("a.py", format!("def any_of(xs): return {result}\n"));
        let run = folder.run("judge s a.py --input s/data/1.in --format json");
        assert_verdicts(&reports(&run), &[verdict]);
    }
}

#[test]
fn a_main_that_is_not_called_is_not_blamed() {
    if has_tool("python3") && has_tool("gcc") {
        let folder = with_twice("");
        folder.write(
            "a.c",
            "int twice(int n) { return n * n; }\nint main(void) {}\n",
        );
        let report = folder.run("judge s a.c --tests 0").stdout;
        assert!(
            report.contains("wrong-answer") && !report.contains("a.c:2"),
            "{report}"
        );
    }
}
