//! Golden cases that have several right answers, or that Windows saved.

use super::{
    PATH, assert_judged, assert_refused, autograded, export_autograder, run_script, warnings,
};
use crate::judging::{RIGHT, reports, script, with_double};
use crate::support::{Folder, Run, files_under, has_tool};

/// The input `1` has three right answers, and `2` has one.
fn with_several(tables: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("spec/spec.toml", tables)
        .write("spec/data/sample/1.in", "1\n")
        .write("spec/data/sample/1.ans", "up left\n")
        .write("spec/data/sample/1.alt.ans", "left up\n")
        .write("spec/data/sample/1.alt2.ans", "ação\n")
        .write("spec/data/secret/2.in", "2\n")
        .write("spec/data/secret/2.ans", "down\n");
    folder
}

fn answering(first: &str, second: &str) -> String {
    format!("read n; [ $n = 1 ] && echo '{first}' || echo '{second}'")
}

#[test]
fn any_of_a_cases_answers_is_right_as_a_whole() {
    let checker = "[output]\nchecker = \"same.sh\"";
    for tables in [
        "",
        "[output]\ncompare = \"tokens\"",
        "[output]\ncompare = \"lenient\"",
        checker,
    ] {
        let folder = with_several(tables);
        folder.write(
            "spec/same.sh",
            script("cmp -s - \"$2\" && exit 42; exit 43"),
        );
        assert_judged(
            &folder,
            &[
                (&answering("up left", "down"), "accepted"),
                (&answering("left up", "down"), "accepted"),
                (&answering("ação", "down"), "accepted"),
                (&answering("up up", "down"), "wrong-answer"),
                (&answering("up left", "left up"), "wrong-answer"),
            ],
        );
        let check = |output| folder.pipe(output, "check spec spec/data/sample/1.in").code;
        assert_eq!(
            [check("left up\n"), check("left left\n")],
            [0, 1],
            "{tables}"
        );
        folder.write(
            "spec/submissions/accepted/other.sh",
            script(&answering("left up", "down")),
        );
        folder.run("test spec").success();
    }
}

#[test]
fn a_solution_may_give_any_of_them_and_no_test_is_generated() {
    let folder = with_double("");
    folder
        .write("double/data/1.ans", "forty-two\n")
        .write("double/data/1.alt.ans", "42\n")
        .write("words.sh", script("echo forty-two"))
        .write("right.sh", script(RIGHT));
    let run = folder.run("judge double words.sh right.sh --format json");
    assert!(run.stderr.contains("several right answers"), "{run:?}");
    for report in reports(&run) {
        assert_eq!([&report["passed"], &report["max_score"]], [1, 1]);
    }
    folder.run("test double").success();
    assert_refused(
        &folder,
        "judge double words.sh --hunt",
        "several right answers",
    );

    folder.write("double/data/1.alt.ans", "43\n");
    assert_eq!(folder.run("test double").code, 1);
    assert_refused(&folder, "judge double right.sh", "1.ans");
}

#[test]
fn they_reach_each_platform_that_can_take_them() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_several("");
    assert_refused(
        &folder,
        "export spec --to coderunner --out q.xml",
        "data/sample/1.in",
    );
    for arguments in ["icpc --out p", "boca --out b/", "vpl --out v.cases"] {
        warnings(&folder, &format!("export spec --to {arguments}"));
    }
    export_autograder(&folder, "spec");
    for (output, is_right) in [("up left\n", true), ("ação\n", true), ("up up\n", false)] {
        folder.write("team", output);
        let icpc = [
            "p/output_validator/run",
            "p/data/sample/001.in",
            "p/data/sample/001.ans",
            ".",
        ];
        assert_eq!(run_script(&folder, &icpc, output).code == 42, is_right);
        let boca = ["b/compare/c", "team", "b/output/001", "b/input/001"];
        assert_eq!(run_script(&folder, &boca, "").code == 4, is_right);
        let program = format!("print({output:?}, end='')");
        assert_eq!(
            autograded(&folder, &[("a.py", program.as_bytes())])["score"],
            u8::from(is_right)
        );
    }
    warnings(&folder, "new again --from v.cases");
    warnings(&folder, "new pairs --from spec/data");
    assert_eq!(folder.read("again/data/sample/001.alt2.ans"), "ação\n");
    assert_eq!(folder.read("pairs/data/sample/1.alt2.ans"), "ação\n");
}

#[test]
fn vpls_outputs_accept_here_what_they_accept_there() {
    if !has_tool("python3") {
        return;
    }
    let situations: [(&str, &[&str], &[&str]); 9] = [
        (
            "\"yes\"\noutput=\"sim\"",
            &["yes", "yes\n", "sim\n"],
            &["yes \n", "yes\n\n", "no\n"],
        ),
        ("\"6\n\"\noutput=\"6\"", &["6", "6\n"], &["6 ", "7\n"]),
        ("\"6\n\"\noutput=\"six\"", &["6\n", "six", "six\n"], &["6"]),
        ("yes\noutput=sim", &["Sim!\n", "YES"], &["no\n"]),
        (
            "/^[[:digit:]]+ (a|b)$/im",
            &["x\n12 A\ny"],
            &["12 c\n", "x12 a\n"],
        ),
        ("/^a[^]b]\\.$/", &["ac."], &["ac.\n", "a].", "acx"]),
        ("*\"end\"", &["the end\n"], &["end it\n"]),
        ("* 3 4.0", &["1 2 3 4.00001"], &["3 4.1", "3.0 4"]),
        (
            "\"Exact\"\noutput=two words",
            &["Exact\n", "say TWO, words."],
            &["exact\n"],
        ),
    ];
    for (outputs, right, wrong) in situations {
        let folder = Folder::new();
        folder.write("v.cases", format!("case=a\ninput=3\noutput={outputs}\n"));
        warnings(&folder, "new spec --from v.cases");
        for (texts, code) in [(right, 0), (wrong, 1)] {
            for text in texts {
                let mut check = folder.command("check spec spec/data/sample/001.in");
                check.env("PATH", &*PATH);
                let run = Run::of(check, text.as_bytes());
                assert_eq!(run.code, code, "{outputs}: {text:?}: {run:?}");
            }
        }
        folder.write("p.sh", script(&format!("printf '{}'", right[0])));
        folder.run("judge spec p.sh").success();
    }
    let folder = Folder::new();
    folder.write(
        "v.cases",
        "case=a\ninput=3\noutput=6\ncase=b\nprogram arguments=x\noutput=2\n",
    );
    assert_refused(&folder, "new spec --from v.cases", "`program arguments=x`");
}

#[test]
fn golden_files_may_be_in_utf_16() {
    let in_bytes = |text: &str, order: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(order))
    };
    for has_solution in [true, false] {
        let folder = with_double("");
        if !has_solution {
            folder.write("double/spec.toml", "");
        }
        folder
            .write("double/data/1.in", in_bytes("21\r\n", u16::to_le_bytes))
            .write("double/data/1.ans", in_bytes("42\r\n", u16::to_be_bytes))
            .write("right.sh", script(RIGHT));
        folder.run("judge double right.sh --tests 0").success();
        folder.run("test double --tests 0").success();
        folder
            .pipe("42\n", "check double double/data/1.in")
            .success();
        warnings(&folder, "export double --tests 0 --to boca --out b/");
        assert_eq!(
            [folder.read("b/input/001"), folder.read("b/output/001")],
            ["21\n", "42\n"]
        );
    }
}

#[test]
fn utf_16_with_no_mark_is_named_and_fails_nobody() {
    let folder = Folder::new();
    let run = folder
        .write("s/spec.toml", "")
        .write("s/data/1.in", "1\n")
        .write("s/data/1.ans", b"2\0\n\0")
        .write("a", "#!/bin/sh\necho 2")
        .run("judge s a");
    assert!(run.code == 2 && run.stderr.contains("UTF-16"), "{run:?}");
}

#[test]
fn cases_that_needed_a_checker_go_back_to_vpl_as_they_were() {
    let folder = Folder::new();
    let cases = "case=a\ninput=1 2\noutput=3\ncase=b\ninput=2 2\noutput=\"4\"\noutput=/^four$/i\n";
    warnings(
        folder.write("in/vpl_evaluate.cases", cases),
        "new s --from in/vpl_evaluate.cases",
    );
    warnings(&folder, "export s --to vpl --out back.cases");
    let back = folder.read("back.cases");
    let outputs = Vec::from_iter(back.lines().filter_map(|line| line.strip_prefix("output=")));
    assert_eq!(outputs, ["3@@END", "\"4\"@@END", "/^four$/i@@END"]);
}

#[test]
fn pairs_are_found_under_any_folder_but_a_statements() {
    let folder = Folder::new();
    for (name, text) in [("1.in", "1\n"), ("1.out", "a\n"), ("1.alt.out", "b\n")] {
        folder.write(&format!("p/if-statement/{name}"), text);
    }
    warnings(&folder, "new s --from p");
    let answers = files_under(&folder.path("s/data"), ".ans");
    assert_eq!(answers.len(), 2, "{answers:?}");
}
