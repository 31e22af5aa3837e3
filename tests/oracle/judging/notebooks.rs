//! A Jupyter notebook as a student's program, and as the solution.

use serde_json::json;

use super::{assert_verdicts, judged, with_double};
use crate::support::has_tool;

fn notebook(language: &str, cells: &[&str]) -> String {
    let text = json!({"cell_type": "markdown", "source": ["# Dobro"]});
    let code =
        |source: &&str| json!({"cell_type": "code", "source": source, "outputs": [{"text": "7"}]});
    let cells = Vec::from_iter([text].into_iter().chain(cells.iter().map(code)));
    json!({"cells": cells, "metadata": {"kernelspec": {"language": language}}}).to_string()
}

#[test]
fn a_notebook_is_its_cells_of_python() {
    if !has_tool("python3") {
        return;
    }
    let folder = with_double("[code]\nforbid = ['sum']");
    let reading = "!pip install numpy\nn = int(input())";
    let python = |last: &str| notebook("python", &[reading, &format!("%%time\n{last}")]);
    let right = python("print(n + n)");
    let manifest = folder.read("double/spec.toml").replace(".sh", ".ipynb");
    folder
        .write("double/spec.toml", manifest)
        .write("double/solution.ipynb", &right)
        .write("double/data/2.in", "5\n")
        .write("class/ana/work/Untitled.ipynb", &right)
        .write("class/bia.ipynb", python("print(m)"))
        .write("class/caio.ipynb", python("print n"))
        .write("class/davi.ipynb", python("print(sum([n, n]))"))
        .write("class/eva.ipynb", &right[..right.len() - 1])
        .write("class/fabi.ipynb", notebook("R", &["print(42)"]));
    let reports = judged(&folder, "class");
    let failures = ["runtime-error", "compile-error", "rule-violation"];
    assert_verdicts(
        &reports,
        &[&["accepted"], &failures[..], &["needs-review"; 2]].concat(),
    );
    assert_eq!(reports[0]["passed"], 2);
    let reasons = Vec::from_iter(
        reports[1..]
            .iter()
            .map(|own| own["reason"].as_str().unwrap()),
    );
    for (position, reason) in reasons.iter().enumerate() {
        let wanted = if position < 3 {
            ".ipynb, code cell 2, line 2"
        } else {
            "damaged, or has no cell of Python"
        };
        assert!(reason.contains(wanted), "{reason}");
    }
}
