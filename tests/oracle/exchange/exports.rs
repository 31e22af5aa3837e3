//! `export`.

use super::{assert_refused, cases_of, elf_for, listing, unzip, with_echo};
use crate::judging::{script, session, with_double};
use crate::support::lock;

/// Each means something to some platform's reader.
const AWKWARD: [&str; 10] = [
    "say \"hi\"\n",
    "output=7\ncase=x\n",
    "Case 1 = 5\ngrade reduction=100%\n",
    "]]> <b> &amp; <![CDATA[\n",
    "@@END\n@@ENDS\n",
    "  indented\n\nand a blank line\n",
    "/^a+$/\n*\n",
    "back\\slash\\\n",
    "ação\ttab\n",
    "inputend=x\n\"\n",
];

#[test]
fn exporting_and_importing_gives_the_same_cases() {
    for comparison in ["exact", "lines", "tokens"] {
        let folder = with_echo(&format!("[output]\ncompare = \"{comparison}\"\n"), &AWKWARD);
        folder.write("static", elf_for(62));
        let outs = [
            ("icpc", "a"),
            ("icpc", "b.zip"),
            ("domjudge", "c.zip"),
            ("vpl", "d.cases"),
            ("coderunner", "e.xml"),
        ];
        // CodeRunner cannot compare words alone.
        for (platform, out) in &outs[..if comparison == "tokens" { 4 } else { 5 }] {
            folder
                .run(&format!("export echo --to {platform} --out {out}"))
                .success();
            folder
                .run(&format!("new from-{out} --from {out}"))
                .success();
            assert_eq!(
                cases_of(&folder, &format!("from-{out}")),
                cases_of(&folder, "echo"),
                "{platform}"
            );
            folder.run(&format!("judge from-{out} cat.sh")).success();
        }
        for (platform, tests) in [("gradescope", "/tests"), ("boca", "")] {
            let binary = if platform == "boca" {
                ""
            } else {
                "--binary static"
            };
            folder
                .run(&format!(
                    "export echo --to {platform} {binary} --out {platform}.zip"
                ))
                .success();
            unzip(&folder, &format!("{platform}.zip"), platform);
            folder
                .run(&format!("new from-{platform} --from {platform}{tests}"))
                .success();
            assert_eq!(
                cases_of(&folder, &format!("from-{platform}")),
                cases_of(&folder, "echo"),
                "{platform}"
            );
        }
    }
}

#[test]
fn each_platform_gets_its_own_files() {
    let folder = with_double("title = \"Two <times>\"\n[limits]\nseconds = 1.5\n");
    folder
        .write(
            "double/statement.md",
            "# Double\n\nPrint `2 * n`, for *n* ≤ 10³.\n",
        )
        .write("double/data/sample/1.in", "3\n")
        .write("double/data/sample/1.ans", "6\n")
        .write("static", elf_for(62))
        .write("site/compile/c", "the site's\n")
        .write("site/run/c", "the site's\n");
    let exports = [
        (
            "icpc",
            &[
                "problem.yaml",
                "statement/problem.en.tex",
                "input_validators/gabarito/spec.toml",
            ][..],
        ),
        (
            "domjudge",
            &["problem.yaml", "domjudge-problem.ini", "problem.html"],
        ),
        ("vpl", &["vpl_evaluate.cases"]),
        ("coderunner", &["question.xml"]),
        (
            "gradescope --binary static",
            &["setup.sh", "run_autograder"],
        ),
        (
            "boca --template site",
            &[
                "description/problem.info",
                "limits/c",
                "limits/java",
                "run/c",
            ],
        ),
    ];
    for (arguments, shown) in exports {
        let platform = arguments.split(' ').next().unwrap();
        let mut text = session(
            &folder,
            &[&format!(
                "export double --tests 0 --to {arguments} --out {platform}/"
            )],
        );
        text += &listing(&folder, platform);
        for file in shown {
            text += &format!(
                "\n== {file}\n{}",
                folder.read(&format!("{platform}/{file}"))
            );
        }
        lock(&format!("exchange-to-{platform}"), &text);
    }
}

#[test]
fn the_searched_tests_are_exported_with_the_solutions_answers() {
    let folder = with_double("");
    folder
        .run("export double --tests 12 --to icpc --out package")
        .success();
    let cases = cases_of(&folder, "package");
    assert_eq!(cases.len(), 13);
    for case in cases {
        let [input, answer] = case.map(|text| text.trim().parse::<u32>().unwrap());
        assert_eq!(answer, 2 * input);
    }
}

#[test]
fn what_a_platform_lacks_is_refused_or_warned_of() {
    let long_line = "x".repeat(5000) + "\n";
    let many: Vec<String> = (0..125).map(|number| format!("{number}\n")).collect();
    let many: Vec<&str> = many.iter().map(String::as_str).collect();
    let groups = "[score]\npoints = 10\n[[score.group]]\nname = \"a\"\ncases = \"sample/*\"\n[[score.group]]\nname = \"b\"\n";
    let situations: [(&str, &[&str], &[&str]); 15] = [
        ("[output]\nabsolute = 0.0001", &["1.50\n"], &["boca"]),
        (
            "[output]\ncompare = \"tokens\"",
            &["1 2\n"],
            &["coderunner"],
        ),
        ("[output]\nrelative = 0.0001", &["1.500000\n"], &["vpl"]),
        (
            "[output]\ncompare = \"lines\"",
            &["1\n", "\n"],
            &["coderunner"],
        ),
        ("[limits]\nignore_exit_code = true", &["1\n"], &["boca"]),
        ("final_newline = \"optional\"", &["1\n"], &["boca"]),
        (
            "[languages.python]\ntime_factor = 3",
            &["1\n"],
            &["domjudge"],
        ),
        (
            "[output]\nchecker = \"../accept.sh\"",
            &["1\n"],
            &["vpl", "coderunner", "boca"],
        ),
        ("interactor = \"../accept.sh\"", &["1\n"], &["boca"]),
        (
            "[output]\nabsolute = 0.01",
            &["1.500\n"],
            &["vpl", "coderunner"],
        ),
        ("[output]\nabsolute = 0.01", &["about 1.500\n"], &["vpl"]),
        ("[output]\ncompare = \"lenient\"", &["1\n"], &["boca"]),
        ("", &["1\n", &long_line, "a\0b\n"], &["vpl", "coderunner"]),
        ("", &many, &["vpl"]),
        (groups, &["1\n", "2\n"], &["vpl", "domjudge"]),
    ];
    let mut text = String::new();
    for (tables, inputs, platforms) in situations {
        let folder = with_echo(tables, inputs);
        folder.write("accept.sh", script("exit 42"));
        text += &format!("#### {tables}\n");
        for platform in platforms {
            let said = session(
                &folder,
                &[&format!("export echo --to {platform} --out {platform}.zip")],
            );
            assert_eq!(
                folder.path(&format!("{platform}.zip")).exists(),
                said.contains("exit 0"),
                "{said}"
            );
            text += &said;
        }
    }
    lock("exchange-export-faults", &text);
}

#[test]
fn an_export_replaces_nothing_of_the_spec() {
    let folder = with_echo("", &["1\n"]);
    assert_eq!(folder.run("export echo --to icpc --out echo").code, 2);
    assert_eq!(
        folder.run("export echo --to vpl --out echo/spec.toml").code,
        2
    );
    assert_eq!(
        folder.run("judge echo cat.sh --report echo/spec.toml").code,
        2
    );
    assert_eq!(folder.read("echo/spec.toml"), "");
    assert_eq!(
        listing(&folder, "echo"),
        "data/sample/00.ans\ndata/sample/00.in\nspec.toml\n"
    );
}

#[test]
fn a_difference_that_is_allowed_is_a_warning() {
    let folder = with_echo("[output]\ncompare = \"lines\"", &["1\n", "\n", "2\n"]);
    let run = folder.run("export echo --to coderunner --out q.xml --allow-differences");
    assert!(
        run.stderr
            .contains("warning: CodeRunner cannot take `data/secret/01.in`"),
        "{run:?}"
    );
    folder.run("new spec --from q.xml").success();
    assert_eq!(cases_of(&folder, "spec"), [["1\n", "1\n"], ["2\n", "2\n"]]);
}

#[test]
fn limits_that_stop_the_solution_are_not_exported() {
    let folder = with_double("[limits]\nseconds = 0.0001");
    let command = "export double --tests 3 --effort 0.05 --to boca --out b.zip";
    assert_refused(&folder, command, "the solution goes past the spec's limits");
}
