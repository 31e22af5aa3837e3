//! `new --from`.

use super::{assert_judged, assert_refused, cases_of, warnings};
use crate::judging::downloads::zipped;
use crate::judging::{RIGHT, WRONG_FROM_10, reports, script, session};
use crate::support::{Folder, lock};

/// Imports `source`, and locks what is said and the keys that are not drafted.
fn import(folder: &Folder, source: &str, snapshot: &str) {
    let said = session(folder, &[&format!("new spec --from {source}")]);
    let manifest = folder.read("spec/spec.toml");
    let (keys, _) = manifest
        .split_once("# Replace each guess")
        .unwrap_or((&manifest, ""));
    lock(snapshot, &(said + keys));
}

fn package(problem: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("p/problem.yaml", problem)
        .write("p/data/sample/1.in", "3\n")
        .write("p/data/sample/1.ans", "6\n")
        .write("p/data/secret/big/1.in", "1000000000\n")
        .write("p/data/secret/big/1.ans", "2000000000\n");
    folder
}

#[test]
fn pairs_are_found_however_they_are_named() {
    let namings = [
        ["1.in", "1.out", "2.in", "2.out"],
        ["input1.txt", "output1.txt", "input2.txt", "output2.txt"],
        ["testInput1.txt", "testOutput1.txt", "test2.dat", "test2.ok"],
        ["in/a", "out/a", "in/b", "out/b"],
        ["01", "01.a", "02", "02.a"],
        [
            "t1/entrada.txt",
            "t1/saída.txt",
            "t2/entrada.txt",
            "t2/saída.txt",
        ],
    ];
    for names in namings {
        let folder = Folder::new();
        for (name, text) in names.iter().zip(["3\r\n", "6\r\n", "21\n", "42"]) {
            folder.write(&format!("pairs/{name}"), text);
        }
        folder.run("new spec --from pairs").success();
        assert_eq!(
            cases_of(&folder, "spec"),
            [["3\n", "6\n"], ["21\n", "42"]],
            "{names:?}"
        );
        assert_judged(
            &folder,
            &[(RIGHT, "accepted"), (WRONG_FROM_10, "wrong-answer")],
        );
    }
}

#[test]
fn a_package_keeps_its_tolerance_on_integers() {
    let legacy = package("name: Double\nvalidator_flags: float_tolerance 1e-6\n");
    let current = package(
        "problem_format_version: 2025-09\nname: {en: Double}\nlimits: {time_limit: 2, memory: 512}\n",
    );
    current.write(
        "p/data/test_group.yaml",
        "output_validator_args: [float_tolerance, 1e-6]\n",
    );
    for (folder, snapshot) in [(legacy, "exchange-legacy"), (current, "exchange-2025-09")] {
        import(&folder, "p", snapshot);
        let programs = [
            ("read n; echo $((2 * n + n / 1000000000))", "accepted"),
            ("read n; echo \" $((2 * n)).0\"", "accepted"),
            ("read n; echo $((2 * n + 1))", "wrong-answer"),
        ];
        assert_judged(&folder, &programs);
    }
}

#[test]
fn each_version_has_its_own_rule_for_a_folder_of_submissions() {
    // It is wrong on the sample, and crashes on the other test.
    let mixed = script("read n; [ $n = 3 ] && echo 0 || exit 1");
    for (problem, code) in [("name: A\n", 0), ("problem_format_version: 2025-09\n", 1)] {
        let folder = package(problem);
        folder.write("p/submissions/run_time_error/mixed.sh", &mixed);
        folder.run("new spec --from p").success();
        assert_eq!(folder.run("test spec").code, code, "{problem}");
    }
}

#[test]
fn a_packages_checker_gets_its_arguments() {
    let folder = package("validation: custom\nvalidator_flags: magic 7\n");
    let check = "read said; [ \"$said\" = \"$4 $5\" ] && exit 42; exit 43";
    folder
        .write("p/output_validators/own/run", script(check))
        .write("p/data/sample/1.ans", "magic 7\n")
        .write("p/data/secret/big/1.ans", "magic 7\n");
    folder.run("new spec --from p").success();
    assert_judged(
        &folder,
        &[("echo magic 7", "accepted"), (RIGHT, "wrong-answer")],
    );
}

#[test]
fn a_packages_groups_become_the_score() {
    let folder = package("problem_format_version: 2025-09\ntype: scoring\n");
    folder
        .write("p/data/secret/big/test_group.yaml", "max_score: 70\n")
        .write("p/data/secret/small/test_group.yaml", "max_score: 30\n")
        .write("p/data/secret/small/1.in", "4\n")
        .write("p/data/secret/small/1.ans", "8\n")
        .write("wrong.sh", script(WRONG_FROM_10));
    folder.run("new spec --from p").success();
    let report = &reports(&folder.run("judge spec wrong.sh --format json"))[0];
    assert_eq!([&report["score"], &report["max_score"]], [30, 100]);
}

#[test]
fn a_cases_file_is_read_as_vpl_reads_it() {
    let folder = Folder::new();
    let cases = "Case = one\r\nInput = 3\r\nOutput = 6\r\n\r\ncase=two\r\ngrade reduction=50%\r\ninput=21\r\noutput=42\r\n";
    folder.write("vpl_evaluate.cases", cases);
    import(&folder, "vpl_evaluate.cases", "exchange-vpl");
    assert_eq!(
        cases_of(&folder, "spec"),
        [[" 3\n", "6\n"], ["21\n", "42\n"]]
    );
    let talks = "echo 'Type it:'; read n; echo \"Twice that is $((2 * n))\"";
    assert_judged(
        &folder,
        &[(talks, "accepted"), (WRONG_FROM_10, "wrong-answer")],
    );
}

fn question(name: &str, code: &str) -> String {
    let case = |input: &str, answer: &str, mark: u32| {
        format!(
            "<testcase useasexample=\"0\" mark=\"{mark}.0000\"><testcode><text>{code}</text></testcode>\
             <stdin><text>{input}</text></stdin><expected><text><![CDATA[{answer}]]></text></expected></testcase>"
        )
    };
    format!(
        "<question type=\"coderunner\"><name><text>{name}</text></name><defaultgrade>4.000</defaultgrade>\
         <questiontext format=\"html\"><text>&lt;p&gt;Double it.&lt;/p&gt;</text></questiontext>\
         <coderunnertype>python3</coderunnertype><allornothing>0</allornothing><answer>print(2 * int(input()))</answer>\
         <testcases>{}{}</testcases></question>",
        case("3", "6", 1),
        case("2&#49;", "42", 3)
    )
}

#[test]
fn a_question_keeps_its_marks() {
    let folder = Folder::new();
    let bank = format!(
        "<quiz>{}{}</quiz>",
        question("Function", "f(1)"),
        question("A &amp; B", "")
    );
    folder
        .write("bank.xml", bank)
        .write("wrong.sh", script(WRONG_FROM_10));
    import(&folder, "bank.xml --question 2", "exchange-coderunner");
    assert_eq!(folder.read("spec/statement.html"), "<p>Double it.</p>");
    let report = &reports(&folder.run("judge spec wrong.sh --format json"))[0];
    assert_eq!([&report["score"], &report["max_score"]], [1, 4]);
}

#[test]
fn what_cannot_be_imported_leaves_nothing_behind() {
    let folder = package("type: multi-pass\nproblem_format_version: 2025-09\n");
    let bank = format!(
        "<quiz>{}{}</quiz>",
        question("Function", "f(1)"),
        question("Other", "")
    );
    folder
        .write("bank.xml", &bank)
        .write("cut.xml", &bank[..200])
        .write("notes.txt", "hello\n")
        .write("lone/1.in", "1\n")
        .write("broken/problem.yaml", "name: [\n")
        .write("unanswered/problem.yaml", "")
        .write("unanswered/data/secret/1.in", "1\n");
    let sources = [
        "p",
        "bank.xml",
        "bank.xml --question Function",
        "cut.xml",
        "notes.txt",
        "lone",
        "broken",
        "unanswered",
    ];
    let commands = sources.map(|source| format!("new spec --from {source}"));
    lock(
        "exchange-import-faults",
        &session(&folder, &commands.each_ref().map(String::as_str)),
    );
    assert!(!folder.path("spec").exists());
}

#[test]
fn a_pair_saved_by_powershell_is_converted() {
    let folder = Folder::new();
    folder
        .write("pairs/1.in", "3\n")
        .write("pairs/1.out", b"\xff\xfe6\0\r\0\n\0");
    let run = folder.run("new spec --from pairs");
    assert!(run.stderr.contains("converted to plain UTF-8"), "{run:?}");
    assert_eq!(cases_of(&folder, "spec"), [["3\n", "6\n"]]);
}

#[test]
fn a_zipped_packages_links_are_followed() {
    let folder = Folder::new();
    let files: [(&str, &[u8]); 6] = [
        ("problem.yaml", b""),
        ("data/secret/c", b"-> b"),
        ("data/secret/b/1.in", b"-> ../a/1.in"),
        ("data/secret/b/1.ans", b"-> ../a/1.ans"),
        ("data/secret/a/1.in", b"3\n"),
        ("data/secret/a/1.ans", b"6\n"),
    ];
    folder
        .write("p.zip", zipped(&files))
        .write("broken.zip", zipped(&files[..4]));
    folder.run("new spec --from p.zip").success();
    assert_eq!(cases_of(&folder, "spec"), [["3\n", "6\n"]; 3]);
    assert_eq!(folder.run("new other --from broken.zip").code, 2);
}

#[test]
fn an_answer_may_be_only_a_hint_for_the_checker() {
    let folder = package("validation: custom\n");
    let check = "read said; [ \"$said\" = \"is $(cat \"$2\")\" ] && exit 42; exit 43";
    let right = "read n; echo is $((2 * n))";
    folder
        .write("p/output_validators/own/run", script(check))
        .write("p/submissions/accepted/a.sh", script(right));
    folder.run("new spec --from p").success();
    assert_judged(&folder, &[(right, "accepted"), (RIGHT, "wrong-answer")]);
    // A checker that rejects that program too is broken.
    folder.write("spec/checker/run", script("exit 43"));
    assert_eq!(folder.run("judge spec p0.sh").code, 2);
}

#[test]
fn all_or_nothing_covers_the_tests_that_are_generated_later() {
    let folder = Folder::new();
    let question = question("A", "").replace("<allornothing>0", "<allornothing>1");
    folder.write("q.xml", format!("<quiz>{question}</quiz>"));
    folder.run("new spec --from q.xml").success();
    let manifest = folder
        .read("spec/spec.toml")
        .replace("# solution = \"solution.py\"", "solution = \"s.sh\"");
    folder
        .write("spec/spec.toml", manifest)
        .write("spec/s.sh", script(RIGHT))
        .write("known.sh", script("read n; echo $((n == 3 ? 6 : 42))"));
    let report = &reports(&folder.run("judge spec known.sh --tests 5 --format json"))[0];
    assert_eq!([&report["passed"], &report["score"]], [2, 0]);
}

#[test]
fn vpls_quoted_outputs_may_differ_in_their_last_line_end() {
    let folder = Folder::new();
    folder.write(
        "v.cases",
        "case=a\ninput=3\noutput=\"6\n\"\ncase=b\ninput=4\noutput=\"8\"\n",
    );
    folder.run("new spec --from v.cases").success();
    assert_judged(&folder, &[(RIGHT, "accepted")]);
}

#[test]
fn domjudges_flat_layout_is_imported() {
    let folder = Folder::new();
    let ini = "probid = A\nname = \"Two; times\"\ntimelimit = '2.5'\ncolor = red ; or blue\nspecial_compare_args = float_absolute_tolerance 0.5\n";
    folder
        .write("p/domjudge-problem.ini", ini)
        .write("p/a.sample.in", "3\n")
        .write("p/a.sample.out", "6\n")
        .write("p/a.1.in", "21\n")
        .write("p/a.1.out", "42\n")
        .write("p/problem.txt", "Print 2*n*1.\n")
        .write(
            "p/wrong.py",
            "# @EXPECTED_RESULTS@: WRONG-ANSWER\nprint(0)\n",
        )
        .write("p/notes.doc", "");
    import(&folder, "p", "exchange-domjudge-flat");
    assert_eq!(folder.read("spec/data/sample/a.sample.ans"), "6\n");
    assert_eq!(folder.read("spec/data/secret/a.1.ans"), "42\n");
    assert!(
        folder
            .path("spec/submissions/wrong_answer/wrong.py")
            .is_file()
    );
    assert_judged(
        &folder,
        &[
            ("read n; echo $((2 * n)).4", "accepted"),
            (WRONG_FROM_10, "wrong-answer"),
        ],
    );

    folder.write("p/domjudge-problem.ini", "special_compare = boolfind_cmp\n");
    assert_refused(&folder, "new other --from p", "`boolfind_cmp`");
}

#[test]
fn what_a_package_has_besides_is_named() {
    let folder = package("author: A\nlimits: {time_limit: 1, code: 5}\n");
    folder
        .write("p/data/secret/testdata.yaml", "full_feedback: true\n")
        .write("p/data/secret/big/1.hint", "")
        .write("p/input_validators/v/a.ctd", "")
        .write("p/submissions/loose.py", "")
        .write("p/submissions/accepted/a.py", "")
        .write("p/attachments/tool.py", "");
    let said = warnings(&folder, "new spec --from p");
    for name in [
        "author",
        "limits.code",
        "full_feedback",
        "data/secret/big/1.hint",
        "input_validators/",
        "submissions/loose.py",
    ] {
        assert!(said.contains(&format!("`{name}`")), "{name}: {said}");
    }
    assert!(folder.path("spec/attachments/tool.py").is_file());
}

#[test]
fn what_would_change_a_packages_verdicts_is_refused() {
    let situations = [
        ("limits: {time_limit: 2s}\n", "p/notes", "`2s`"),
        ("", "p/include/cpp/grader.cpp", "include/"),
        (
            "constants: {eps: 1}\nvalidator_flags: 'float_tolerance {{eps}}'\n",
            "p/notes",
            "`eps`",
        ),
        (
            "type: scoring\nvalidation: custom score\n",
            "p/output_validators/v.py",
            "part of a test's score",
        ),
    ];
    for (problem, file, words) in situations {
        let folder = package(problem);
        folder.write(file, "");
        assert_refused(&folder, "new spec --from p", words);
    }
}

#[test]
fn what_only_moodle_can_run_is_refused() {
    let changes = [
        (
            "<answer>",
            "<template>import x\n{{ STUDENT_ANSWER }}</template><answer>",
            "template of its own",
        ),
        ("python3", "python3_tutor", "`python3_tutor`"),
        (
            "</testcases>",
            "<file name=\"a.txt\">QQ==</file></testcases>",
            "support files",
        ),
        ("mark=\"3.0000\"", "mark=\"-3\"", "`-3`"),
        (">4.000<", ">0<", "worth 0"),
    ];
    for (old, new, words) in changes {
        let folder = Folder::new();
        folder.write(
            "q.xml",
            format!("<quiz>{}</quiz>", question("A", "").replace(old, new)),
        );
        assert_refused(&folder, "new spec --from q.xml", words);
    }
}

#[test]
fn a_statement_is_never_a_pair() {
    let folder = Folder::new();
    for name in [
        "1.in",
        "1.out",
        "input.tex",
        "output.tex",
        "input.md",
        "output.md",
        "statement/in.txt",
        "statement/out.txt",
    ] {
        folder.write(&format!("pairs/{name}"), "3\n");
    }
    assert!(warnings(&folder, "new spec --from pairs").contains("`input.tex`"));
    assert_eq!(cases_of(&folder, "spec").len(), 1);
}

#[test]
fn a_folder_of_packages_is_not_taken_for_pairs() {
    let folder = package("");
    warnings(&folder, "new spec --from .");
    assert!(
        folder
            .read("spec/spec.toml")
            .contains("compare = \"tokens\"")
    );
    folder.write("q/problem.xml", "");
    assert_refused(&folder, "new other --from .", "`p/` and `q/`");
}

#[test]
fn deep_nesting_is_refused_and_overflows_no_stack() {
    let deep = |open: &str, close: &str| open.repeat(30_000) + &close.repeat(30_000);
    let doubling = |level: usize| format!("k{level}: &k{level} [*k{0}, *k{0}]\n", level - 1);
    let sinking = |level: usize| format!("k{level}: &k{level} [[[[*k{}]]]]\n", level - 1);
    let stairs = String::from_iter((0..1000).map(|depth| format!("{}a:\n", " ".repeat(depth))));
    let yamls = [
        (format!("name:\n{}a", deep("- ", "")), "nested more than 64"),
        (
            format!("name:\n  {}a", deep("? ", "")),
            "nested more than 64",
        ),
        (stairs, "nested more than 64"),
        (format!("name: {}", deep("[", "]")), "problem.yaml"),
        (format!("name: {}", deep("{a: ", "}")), "problem.yaml"),
        (
            format!("k0: &k0 a\n{}", String::from_iter((1..50).map(doubling))),
            "aliases",
        ),
        (
            format!("k0: &k0 a\n{}", String::from_iter((1..5000).map(sinking))),
            "nested more than 64",
        ),
    ];
    for (yaml, words) in yamls {
        assert_refused(&package(&yaml), "new spec --from p", words);
    }
    let folder = Folder::new();
    folder
        .write("q.xml", deep("<a>", "</a>"))
        .write("p/problem.xml", deep("<a>", "</a>"));
    assert_refused(&folder, "new spec --from q.xml", "no CodeRunner question");
    assert_refused(&folder, "new spec --from p", "no `<testset>`");
    let dotted = deep("a.", "");
    for toml in [
        format!("title = {}", deep("[", "]")),
        format!("title = {}", deep("{a = ", "}")),
        format!("{dotted}a = 1"),
        format!("[{dotted}a]"),
    ] {
        folder.write("deep/spec.toml", toml);
        assert_refused(&folder, "show deep", "not valid TOML");
    }
}

#[test]
fn the_solution_that_is_offered_is_one_that_the_search_can_watch() {
    let folder = package("limits: {time_limit: 1}\n");
    for name in ["a.kt", "b/one.c", "b/two.c", "c.py"] {
        folder.write(&format!("p/submissions/accepted/{name}"), "");
    }
    let offered = |spec: &str| {
        folder.run(&format!("new {spec} --from p")).success();
        folder.read(&format!("{spec}/spec.toml"))
    };
    assert!(offered("one").contains("# solution = \"submissions/accepted/c.py\""));
    folder.write("p/submissions/accepted/d.cpp", "");
    assert!(offered("two").contains("# solution = \"submissions/accepted/d.cpp\""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_draft_is_held_against_the_packages_validator() {
    if !crate::support::has_tool("python3") {
        return;
    }
    let folder = package("limits: {time_limit: 1}\n");
    let validator = |condition: &str| {
        let source =
            format!("n = int(input())\nassert {condition}, 'not legal'\nraise SystemExit(42)\n");
        folder.write("p/input_validators/v.py", source);
    };
    validator("n <= 10**12 and n % 7 != 5");
    let said = warnings(&folder, "new spec --from p");
    assert!(
        said.contains("the validator `v.py` rejects") && said.contains("not legal"),
        "{said}"
    );
    assert!(
        said.contains("allows more than") && said.contains("range-max"),
        "{said}"
    );
    assert_eq!(folder.pipe("12\n", "validate spec").code, 1);
    assert_eq!(folder.pipe("13\n", "validate spec").code, 0);

    let second = "raise SystemExit(43 if input() == '13' else 42)\n";
    folder.write("p/input_validators/w.py", second);
    folder.run("new both --from p").success();
    let code = |input| folder.pipe(input, "validate both").code;
    assert_eq!(["12\n", "13\n", "14\n"].map(code), [1, 1, 0]);
    assert!(
        folder
            .pipe("12\n", "validate both")
            .stderr
            .contains("not legal")
    );

    validator("n > 3");
    let said = warnings(&folder, "new other --from p");
    assert!(
        said.contains("rejects some of the package's own tests"),
        "{said}"
    );
    assert!(folder.read("other/spec.toml").contains("validator/w.py"));
}
