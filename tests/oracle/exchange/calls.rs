//! Functions and classes, to and from CodeRunner. `coderunner.py` stands in for that platform.

use super::{PATH, assert_refused, cases_of, warnings};
use crate::judging::reports;
use crate::support::{Folder, has_tool};

/// A folder with `q.xml`, whose question has this type, sample `answer`, other `fields`, and tests.
fn with_question(kind: &str, answer: &str, fields: &str, tests: &[(&str, &str)]) -> Folder {
    let case = |(&(code, expected), mark): (&(&str, &str), usize)| {
        format!(
            "<testcase useasexample=\"{}\" mark=\"{mark}\"><testcode><text><![CDATA[{code}]]></text></testcode>\
             <expected><text><![CDATA[{expected}]]></text></expected></testcase>",
            u8::from(mark == 1)
        )
    };
    let cases = String::from_iter(tests.iter().zip(1..).map(case));
    let folder = Folder::new();
    folder.write(
        "q.xml",
        format!(
            "<quiz><question type=\"coderunner\"><name><text>Q</text></name><defaultgrade>6</defaultgrade>\
             <coderunnertype>{kind}</coderunnertype><allornothing>0</allornothing>{fields}\
             <answer><![CDATA[{answer}]]></answer><testcases>{cases}</testcases></question></quiz>"
        ),
    );
    folder
}

#[track_caller]
fn score(folder: &Folder, name: &str, program: &str) -> f64 {
    folder.write(name, program);
    let reports = reports(&folder.run(&format!("judge spec {name} --format json")));
    reports[0]["score"].as_f64().unwrap()
}

#[test]
fn the_sample_answer_tells_a_text_from_a_number_and_a_test_keeps_its_mark() {
    if !has_tool("python3") {
        return;
    }
    let tests = [
        ("print(bits([5]))", "101"),
        ("print(bits([2]))\nprint(bits([1]))", "10\n1"),
    ];
    let folder = with_question("python3", "def bits(xs): return bin(xs[0])[2:]", "", &tests);
    assert_eq!(warnings(&folder, "new spec --from q.xml"), "");
    assert!(
        folder
            .read("spec/spec.toml")
            .contains("bits(xs: list[int]) -> str")
    );
    assert_eq!(folder.read("spec/data/sample/001.ans"), "\"101\"\n");
    assert_eq!(folder.run("test spec").code, 0);
    // No test looks at the list again, so it may be emptied.
    assert_eq!(
        score(&folder, "a.py", "def bits(xs): return f'{xs.pop():b}'"),
        6.0
    );
    assert_eq!(
        score(&folder, "a.py", "def bits(xs): return f'{max(2, *xs):b}'"),
        2.0
    );
    // The calls of one test share the program's state, as they did in the question.
    let keeps = "def bits(xs, seen=[]):\n    seen += xs\n    return f'{seen[0]:b}'";
    assert_eq!(score(&folder, "a.py", keeps), 2.0);
}

#[test]
fn other_code_gets_a_driver_and_a_template_may_wrap_it() {
    if !has_tool("python3") {
        return;
    }
    let template = "<template>{{ STUDENT_ANSWER }}\nfor n in {{ TEST.testcode }}:\n    print(show(n))</template>";
    let right = "def show(n):\n    print('*' * n)\n    return n";
    let folder = with_question(
        "python3",
        right,
        template,
        &[("[1]", "*\n1"), ("[2, 3]", "**\n2\n***\n3")],
    );
    assert!(warnings(&folder, "new spec --from q.xml").contains("test 1 is more than calls"));
    assert_eq!(score(&folder, "a.py", right), 6.0);
    assert_eq!(score(&folder, "a.py", &right.replace("* n", "* 1")), 2.0);
}

#[test]
fn an_answer_in_c_needs_no_headers() {
    if !has_tool("gcc") {
        return;
    }
    let tests = [
        (r#"printf("%d\n", is_long("abcd"))"#, "1"),
        (r#"printf("%d", is_long(""));"#, "0"),
    ];
    let folder = with_question("c_function", "", "", &tests);
    assert!(warnings(&folder, "new spec --from q.xml").contains("no sample answer"));
    let program = "int is_long(char *s) { bool is = s != NULL && strlen(s) > 3; return is; }";
    assert_eq!(score(&folder, "a.c", program), 6.0);
}

#[test]
fn what_cannot_be_imported_is_refused_with_its_test() {
    let tests = [("console.log(f(1))", "1"), ("for (;;) f(1)", "")];
    let folder = with_question("nodejs", "", "", &tests);
    assert_refused(
        &folder,
        "new spec --from q.xml",
        "test 2 is more than calls",
    );
    let tests = [("print(f(1))", "1"), ("print(f(2))", "2")];
    let folder = with_question("python3_style", "", "", &tests);
    assert_refused(
        &folder,
        "new spec --from q.xml",
        "`python3_style` is a site's own",
    );
    if has_tool("python3") {
        let folder = with_question("python3", "def f(n): return 1", "", &tests);
        assert_refused(
            &folder,
            "new spec --from q.xml",
            "the sample answer fails test 2",
        );
    }
}

/// A folder with the spec `spec`, which has this `manifest` and these golden cases.
fn with_spec(manifest: &str, cases: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("spec/spec.toml", manifest);
    for ((input, answer), number) in cases.iter().zip(1..) {
        folder.write(
            &format!("spec/data/secret/{number}.in"),
            format!("{input}\n"),
        );
        folder.write(
            &format!("spec/data/secret/{number}.ans"),
            format!("{answer}\n"),
        );
    }
    folder
}

/// Exports the spec, and holds both CodeRunner and `judge` to the marks of each of the `programs`, in
/// which `+` is a test that passes. The export must also import with the same cases.
#[track_caller]
fn assert_marked_alike(folder: &Folder, programs: &[(&str, &str, &str)]) {
    warnings(folder, "export spec --to coderunner --out q.xml");
    folder.write("coderunner.py", include_str!("coderunner.py"));
    for (name, program, marks) in programs {
        let ours = score(folder, name, program);
        assert_eq!(ours, marks.matches('+').count() as f64, "{program}");
        let mut command = std::process::Command::new("python3");
        command
            .args(["coderunner.py", "q.xml", name])
            .env("PATH", &*PATH);
        let theirs = command.current_dir(folder.path("")).output().unwrap();
        let said = String::from_utf8_lossy(&theirs.stderr);
        assert_eq!(
            String::from_utf8_lossy(&theirs.stdout).trim(),
            *marks,
            "{program}\n{said}"
        );
    }
    assert_eq!(warnings(folder, "new back --from q.xml"), "");
    assert_eq!(cases_of(folder, "back"), cases_of(folder, "spec"));
    assert_eq!(folder.run("test back").code, 0);
}

#[test]
fn an_export_compares_values() {
    if !has_tool("python3") {
        return;
    }
    let manifest = "[function]\nsignature = \"shares(xs: list[int]) -> dict[int, float]\"\nlanguages = [\"python\"]";
    let cases = [
        ("shares([2, 1, 2])", "{1: 0.3333333, 2: 0.6666667}"),
        ("shares([])", "raises ValueError"),
    ];
    let right = "def shares(xs):\n    print(\"\\\\n\"\"\")\n    max(xs)\n    return {x: xs.count(x) / len(xs) for x in xs}\n";
    let programs = [
        ("a.py", right, "++"),
        ("a.py", &right.replace("max(xs)", "xs.sort()"), "--"),
        (
            "a.py",
            &right
                .replace("max(xs)", "xs[0]")
                .replace("len(xs)", "3.0001"),
            "--",
        ),
    ];
    assert_marked_alike(&with_spec(manifest, &cases), &programs);
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn an_export_calls_each_language() {
    if !["python3", "gcc", "g++", "javac", "node"]
        .into_iter()
        .all(has_tool)
    {
        return;
    }
    let manifest =
        "[function]\nsignature = \"evens(xs: list[int]) -> set[int]\"\n[limits]\nseconds = 1";
    let cases = [
        ("evens([4, 1, 2])", "{2, 4}"),
        ("evens([])", "set()"),
        ("evens([3])", "set()"),
    ];
    let in_c = "int *evens(const int *xs, int n, int *count) { int *all = malloc(99); *count = 0; puts(\"hi\");\n\
                for (int i = 0; i < n; i++) if (xs[i] % 2 == 0) all[(*count)++] = xs[i]; return all; }";
    let in_c = &format!("#include <stdio.h>\n#include <stdlib.h>\n{in_c}");
    let in_cpp = "#include <set>\n#include <vector>\nstd::set<int> evens(const std::vector<int> &xs) {\n\
                  std::set<int> all; for (int x : xs) if (x % 2 == 0) all.insert(x); return all; }";
    let in_java = "import java.util.*;\nSet<Integer> evens(int[] xs) { Set<Integer> all = new HashSet<>();\n\
                   for (int x : xs) if (x % 2 == 0) all.add(x); return all; }";
    let in_js = "const evens = xs => new Set(xs.filter(x => x % 2 == 0));";
    let rights = [
        ("a.c", &**in_c),
        ("a.cpp", in_cpp),
        ("A.java", in_java),
        ("a.js", in_js),
    ];
    let wrongs = rights.map(|(name, text)| (name, text.replace("== 0", "== 1")));
    let mut programs = Vec::from_iter(rights.map(|(name, text)| (name, text, "+++")));
    programs.extend(wrongs.iter().map(|(name, text)| (*name, &**text, "-+-")));
    programs.push((
        "a.py",
        "def evens(xs):\n    while xs == [3]: pass\n    return {2, 4} if xs else exit()",
        "+--",
    ));
    programs.push((
        "a.py",
        "def evens(xs): return [x for x in xs if x % 2 == 0]",
        "---",
    ));
    assert_marked_alike(&with_spec(manifest, &cases), &programs);

    let manifest = "[class]\nnew = \"Tally(start: int)\"\nmethods = [\"add(n: int)\", \"show()\", \"total() -> int\"]\n\
                    languages = [\"python\", \"cpp\"]";
    let cases = [
        ("Tally(1)\nadd(2)\ntotal()", "None\nNone\n3"),
        ("Tally(2)\nshow()", "None\nNone; prints \"2\\n\""),
    ];
    let in_cpp = "#include <iostream>\nstruct Tally { int n; Tally(int n) : n(n) {} void add(int m) { n += m; }\n\
                  void show() { std::cout << n << '\\n'; } int total() { return n; } };";
    let programs = [
        ("a.cpp", in_cpp, "++"),
        ("a.cpp", &in_cpp.replace("<< n", "<< -n"), "+-"),
    ];
    assert_marked_alike(&with_spec(manifest, &cases), &programs);
}

#[test]
fn what_cannot_call_a_function_says_so() {
    let manifest = "[function]\nsignature = \"f(grid: list[list[int]]) -> int\"\nlanguages = [\"python\", \"c\"]";
    let folder = with_spec(manifest, &[("f([[1]])", "1")]);
    for platform in ["icpc", "domjudge", "boca", "vpl"] {
        let command = format!("export spec --to {platform} --out out.zip");
        assert_refused(&folder, &command, "runs only whole programs");
    }
    let export = "export spec --to coderunner --out q.xml";
    assert_refused(
        &folder,
        &format!("{export} --question-type nodejs"),
        "no programs in JavaScript",
    );
    assert_refused(
        &folder,
        &format!("{export} --question-type c_function"),
        "no usual one",
    );
    assert!(warnings(&folder, export).contains("C is left out"));
}
