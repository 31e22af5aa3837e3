//! `[code]`: the verdict `rule-violation` in every report. `crates/run` tests what breaks a rule.

use super::{RIGHT, assert_verdicts, judged, script, with_double};
use crate::support::{Folder, has_tool};

const KEEPS: &str = "n = int(input())  # not n * 2\nprint(n + n)\n";
const BREAKS: &str = "n = int(input())\nprint(2 * n)  # <b>\n";

fn class() -> Folder {
    let folder = with_double("[code]\nforbid = ['*']");
    folder
        .write("class/ana.py", KEEPS)
        .write("class/bia.py", BREAKS)
        .write("class/caio.py", BREAKS)
        .write("class/davi.py", "print(3 * int(input()))\n")
        .write("class/eva.sh", script(RIGHT));
    folder
}

#[test]
fn a_broken_rule_earns_nothing_until_the_teacher_decides() {
    if !has_tool("python3") {
        return;
    }
    let folder = class();
    let reports = judged(
        &folder,
        "class --feedback pages --report class.html --lang pt",
    );
    let broken = "rule-violation";
    assert_verdicts(
        &reports,
        &["accepted", broken, broken, broken, "needs-review"],
    );
    let [_, bia, caio, davi, eva] = &reports[..] else {
        panic!("there are five students");
    };
    assert_eq!((&bia["passed"], &bia["score"]), (&1.into(), &0.into()));
    let reason = "caio.py:2: this exercise forbids `*`: `print(2 * n)  # <b>`";
    assert_eq!(caio["reason"], reason);
    assert!(bia["bug"] == caio["bug"] && bia["bug"] != davi["bug"]);
    assert!(eva["score"].is_null());
    let page = folder.read("pages/caio.txt");
    assert!(
        page.contains("regra violada, passou em 1 de 1 teste, nota 0 de 1"),
        "{page}"
    );
    assert!(
        page.contains("caio.py:2: este exercício proíbe usar `*`"),
        "{page}"
    );
    let report = folder.read("class.html");
    assert!(report.contains("as respostas estão certas") && !report.contains("# <b>"));

    let bug = bia["bug"].as_str().unwrap();
    folder.write("decisions.csv", format!("who,score\n{bug},0.5\neva,1\n"));
    let decided = judged(&folder, "class --decisions decisions.csv");
    let scores = Vec::from_iter(decided.iter().map(|own| own["score"].as_f64().unwrap()));
    assert_eq!(scores, [1.0, 0.5, 0.5, 0.0, 1.0]);
}

#[test]
fn a_spec_is_tested_against_its_own_rules() {
    if !has_tool("python3") {
        return;
    }
    let folder = class();
    let manifest = folder.read("double/spec.toml").replace(".sh", ".py");
    folder
        .write("double/spec.toml", manifest)
        .write("double/solution.py", BREAKS)
        .write("double/submissions/accepted/bia.py", BREAKS)
        .write("double/submissions/rule_violation/caio.py", BREAKS);
    let run = folder.run("test double --tests 0");
    for said in [
        "the solution breaks `[code]`: solution.py:2: this exercise forbids `*`",
        "bia.py: rule-violation, and must be accepted",
        "caio.py: rule-violation\n",
        "2 problems",
    ] {
        assert!(
            run.stdout.contains(said),
            "{said}: {}{}",
            run.stdout,
            run.stderr
        );
    }
}
