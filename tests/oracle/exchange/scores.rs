//! Marks and groups keep their worth on the way in and out, and students do not read their names.

use super::{assert_refused, autograded, export_autograder, score_failing, warnings, with_echo};
use crate::judging::script;
use crate::support::{Folder, has_tool};

/// The scores of programs that fail each of these sets of inputs.
fn scores<const N: usize>(folder: &Folder, source: &str, failed: [&str; N]) -> [f64; N] {
    warnings(folder, &format!("new spec --from {source}"));
    failed.map(|failed| score_failing(folder, failed))
}

fn with_reductions(reductions: &[&str]) -> Folder {
    let folder = Folder::new();
    let case = |(reduction, number): (&&str, u32)| match *reduction {
        "" => format!("case=\ninput={number}\noutput=\"{number}\"\n"),
        _ => format!("case=\ngrade reduction={reduction}\ninput={number}\noutput=\"{number}\"\n"),
    };
    folder.write(
        "v.cases",
        String::from_iter(reductions.iter().zip(1..).map(case)),
    );
    folder
}

#[test]
fn vpls_reductions_come_off_the_grade() {
    let situations = [
        (["0%", "25%", "75%"], [10.0, 7.5, 0.0]),
        (["50%", "50%", "50%"], [5.0, 5.0, 0.0]),
        (["10%", "10%", "10%"], [9.0, 9.0, 7.0]),
        (["100%", "", "0"], [0.0, 6.66, 0.0]),
        (["1", "2", "3"], [5.0, 4.0, 0.0]),
    ];
    for (reductions, expected) in situations {
        let folder = with_reductions(&reductions);
        assert_eq!(
            scores(&folder, "v.cases", ["1", "2", "1 2 3"]),
            expected,
            "{reductions:?}"
        );
    }
    assert_refused(
        &with_reductions(&["1", "20%"]),
        "new spec --from v.cases",
        "maximum grade",
    );
}

#[test]
fn a_mark_of_0_goes_out_and_comes_back() {
    let groups = "[score]\npoints = 10\n[[score.group]]\ncases = \"secret/01\"\nweight = 0\n[[score.group]]\ncases = \"secret/02\"\n[[score.group]]\ncases = \"secret/03\"\nweight = 3\n";
    for arguments in ["coderunner", "vpl"] {
        let folder = with_echo(groups, &["0\n", "1\n", "2\n", "3\n"]);
        warnings(&folder, &format!("export echo --to {arguments} --out file"));
        assert_eq!(
            scores(&folder, "file", ["0 1", "2", "2 3"]),
            [10.0, 7.5, 0.0]
        );
    }
}

/// The tests 1 and 2 are in the group `a`, and 3, 4 and 5 in `b`. The sample is 0.
fn package(problem: &str, file: &str, [secret, a, b]: [&str; 3]) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", format!("type: scoring\n{problem}"));
    for (number, place) in [
        "sample", "secret/a", "secret/a", "secret/b", "secret/b", "secret/b",
    ]
    .iter()
    .enumerate()
    {
        for extension in ["in", "ans"] {
            folder.write(
                &format!("p/data/{place}/{number}.{extension}"),
                format!("{number}\n"),
            );
        }
    }
    for (place, text) in [("", secret), ("a/", a), ("b/", b)] {
        folder.write(
            &format!("p/data/secret/{place}{file}"),
            format!("{{{text}}}"),
        );
    }
    folder
}

#[test]
fn a_legacy_package_scores_as_its_grader_does() {
    let [a, b] = [
        "accept_score: 30, grader_flags: min",
        "accept_score: 70, grader_flags: min",
    ];
    let situations = [
        (["on_reject: continue", a, b], [70.0, 30.0]),
        (["", a, b], [0.0, 30.0]),
        (["on_reject: continue", a, "accept_score: 10"], [30.0, 50.0]),
        (
            [
                "on_reject: continue",
                a,
                "accept_score: 10, on_reject: break",
            ],
            [30.0, 40.0],
        ),
        (
            [
                "on_reject: continue",
                a,
                "accept_score: 70, grader_flags: avg",
            ],
            [70.0, 76.66],
        ),
    ];
    for (keys, expected) in situations {
        assert_eq!(
            scores(&package("", "testdata.yaml", keys), "p", ["1", "4"]),
            expected,
            "{keys:?}"
        );
    }
    for keys in ["grader_flags: max", "grading: custom", "reject_score: 1"] {
        assert_refused(
            &package("", "testdata.yaml", ["", a, keys]),
            "new spec --from p",
            "data/secret/b",
        );
    }
}

#[test]
fn a_current_package_scores_as_its_groups_say() {
    let situations = [
        (
            ["", "max_score: 30", "max_score: 70, score_aggregation: sum"],
            [100.0, 70.0, 76.66],
        ),
        (
            [
                "",
                "max_score: 30, require_pass: sample",
                "max_score: 70, require_pass: [secret/a]",
            ],
            [0.0, 0.0, 30.0],
        ),
        (
            ["score_aggregation: min", "max_score: 100", "max_score: 100"],
            [100.0, 0.0, 0.0],
        ),
    ];
    for (keys, expected) in situations {
        let folder = package("problem_format_version: 2025-09", "test_group.yaml", keys);
        assert_eq!(scores(&folder, "p", ["0", "1", "4"]), expected, "{keys:?}");
    }
}

#[test]
fn students_do_not_read_the_names_of_hidden_cases() {
    if !has_tool("python3") {
        return;
    }
    let groups = "[score]\npoints = 8\ntotal_weight = 2\n[[score.group]]\nname = \"examples\"\ncases = \"sample\"\n\
                  [[score.group]]\nname = \"overflow-trap\"\ncases = \"secret/trap*\"\n\
                  [[score.group]]\nname = \"large\"\ncases = \"secret/01\"\nshow_name = true\n";
    let folder = with_echo(groups, &["0\n", "1\n"]);
    folder
        .write("echo/data/secret/trap-at-maximum.in", "2\n")
        .write("echo/data/secret/trap-at-maximum.ans", "2\n")
        .write("class/ana.sh", script("tr 2 x"));
    folder.run("judge echo class --feedback pages");
    export_autograder(&folder, "echo");
    let results = autograded(&folder, &[("a.py", b"print(input().replace('2', 'x'))")]);
    assert_eq!(results["score"], 4.0);
    assert!(folder.read("pages/ana.txt").contains("4 of 8"));
    for text in [folder.read("pages/ana.txt"), results.to_string()] {
        assert!(!text.contains("trap"), "{text}");
        assert!(
            ["examples", "hidden group 2", "large"]
                .iter()
                .all(|name| text.contains(name)),
            "{text}"
        );
    }
}
