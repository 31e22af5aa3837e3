//! `[score]`.

use super::{RIGHT, WRONG_FROM_10, judged, narrow, reports, script, session, with_double};
use crate::support::{Folder, has_tool, lock};

#[test]
fn a_group_is_all_or_nothing() {
    let groups = r#"
        [score]
        points = 10
        [[score.group]]
        name = "small"
        where = "n < 10"
        [[score.group]]
        name = "large"
        weight = 1.5
        where = "n >= 10"
        [[score.group]]
        name = "mine"
        weight = 0.5
        cases = "secret/mine/*""#;
    let folder = with_double(groups);
    narrow(&folder)
        .write("double/data/secret/mine/1.in", "7\n")
        .write("class/ana.sh", script(RIGHT))
        .write("class/bia.sh", script(WRONG_FROM_10))
        .write(
            "class/caio.sh",
            script("read n; echo $((n == 7 ? 0 : 2 * n))"),
        );
    let commands = [
        "judge double class --tests 4 --feedback pages",
        "judge double class --tests 4 --format csv",
    ];
    lock(
        "judge-score",
        &(session(&folder, &commands) + &folder.read("pages/bia.txt")),
    );
}

/// Prints 1 for each mark that passes `test`, and 0 for any other.
fn marks(test: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n    int n, mark;\n    scanf(\"%d\", &n);\n    \
         while (n--) {{\n        scanf(\"%d\", &mark);\n        printf(\"%d\\n\", {test});\n    }}\n}}\n"
    )
}

#[test]
fn a_boundary_that_most_random_lists_touch_is_no_ordinary_input() {
    if !has_tool("gcc") {
        return;
    }
    let manifest = "solution = 'solution.c'\n[score]\npoints = 10\n[rules]\n\
                    n.range = '1..=12'\nmark = { count = 'n', range = '0..=10' }";
    let folder = Folder::new();
    folder
        .write("marks/spec.toml", manifest)
        .write(
            "marks/input.pest",
            "file = { n ~ \"\\n\" ~ (mark ~ \"\\n\")* }\nn = { int }\nmark = { int }",
        )
        .write("marks/solution.c", marks("mark >= 7"))
        .write("class/boundary.c", marks("mark > 7"))
        .write("class/idea.c", marks("mark % 2"));
    let run =
        folder.run("judge marks class --tests 20 --effort 0.01 --format json --feedback pages");
    let scores = Vec::from_iter(reports(&run).iter().flat_map(|own| own["score"].as_f64()));
    assert!(
        (7.0..=9.9).contains(&scores[0]) && scores[1] == 0.0,
        "{scores:?}"
    );
    let page = folder.read("pages/boundary.txt");
    assert!(page.contains("Ordinary inputs  60 of 60 right"), "{page}");
}

#[test]
fn the_page_works_out_the_default_score_in_both_languages() {
    let folder = with_double("[score]\npoints = 10");
    narrow(&folder).write(
        "class/ana.sh",
        script("read n; echo $((n % 9 ? 2 * n : 1))"),
    );
    let mut pages = String::new();
    for lang in ["en", "pt"] {
        folder.run(&format!(
            "judge double class --feedback {lang} --lang {lang}"
        ));
        pages += &folder.read(&format!("{lang}/ana.txt"));
    }
    lock("judge-default-score", &pages);
}

#[test]
fn a_constant_that_a_checker_accepts_for_most_inputs_gets_nothing() {
    // Any divisor above 1 is right, and the solution gives the number itself.
    let tables = "[output]\nchecker = 'check.sh'\n[score]\npoints = 10";
    let folder = with_double(tables);
    let checker =
        "read n < $1; read said; [ $said -gt 1 ] && [ $((n % said)) = 0 ] && exit 42; exit 43";
    folder
        .write("double/check.sh", script(checker))
        .write("double/solution.sh", script("cat"))
        .write("double/data/1.ans", "21\n")
        .write("class/constant.sh", script("echo 2"))
        .write("class/slip.sh", script("read n; echo $((n == 21 ? 1 : n))"));
    for n in [4, 6, 8, 10, 12, 14, 16] {
        folder.write(&format!("double/data/{n}.in"), format!("{n}\n"));
    }
    let reports = judged(&folder, "class");
    assert_eq!([&reports[0]["passed"], &reports[0]["score"]], [7, 0]);
    assert_eq!([&reports[1]["passed"], &reports[1]["score"]], [7.0, 8.0]);
}

#[test]
fn a_group_that_cannot_work_is_the_specs_fault() {
    for (group, complaint) in [
        ("where = \"m < 3\"", "no rule named `m`"),
        ("where = \"n > 1000\"", "no test is in the group `group 1`"),
        ("weight = 0", "`weight`"),
    ] {
        let folder = with_double(&format!("[score]\npoints = 1\n[[score.group]]\n{group}"));
        let run = folder
            .write("a", script(RIGHT))
            .run("judge double a --tests 0");
        assert!(
            run.code == 2 && run.stderr.contains(complaint),
            "{group}: {run:?}"
        );
    }
}
