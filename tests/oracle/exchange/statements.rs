//! A statement takes its pictures along.

use super::{warnings, with_echo};
use crate::support::Folder;

/// The statement as HTML and as LaTeX, and the warnings.
fn exported(folder: &Folder) -> [String; 3] {
    let said = warnings(folder, "export echo --to domjudge --out d/");
    [
        folder.read("d/problem.html"),
        folder.read("d/problem_statement/problem.en.tex"),
        said,
    ]
}

fn with_statement(name: &str, text: &str) -> Folder {
    let folder = with_echo(
        &format!("title = \"Echo\"\nstatement = \"{name}\""),
        &["1\n", "2\n"],
    );
    folder.write(&format!("echo/{name}"), text);
    folder
}

#[test]
fn a_picture_goes_along_or_is_named() {
    let folder = with_statement(
        "s.md",
        "![A map](<the map.png>) ![](gone.png) ![](../private.png)",
    );
    folder
        .write("echo/the map.png", "PNG")
        .write("private.png", "private");
    let [html, latex, said] = exported(&folder);
    assert_eq!(html.matches("data:").count(), 1);
    assert!(
        html.contains("src=\"data:image/png;base64,UE5H\""),
        "{html}"
    );
    assert!(latex.contains("{picture1.png}"), "{latex}");
    assert_eq!(folder.read("d/problem_statement/picture1.png"), "PNG");
    assert_eq!(
        said.matches("`gone.png` and `../private.png`").count(),
        2,
        "{said}"
    );
}

#[test]
fn a_questions_pictures_are_imported() {
    let folder = with_statement("s.md", "MARK");
    warnings(&folder, "export echo --to coderunner --out q.xml");
    let picture = "<img src=\"@@PLUGINFILE@@/a%20b.png\">";
    let file = "<file name=\"a b.png\" path=\"/\" encoding=\"base64\">UE5H</file></questiontext>";
    folder.write(
        "q.xml",
        folder
            .read("q.xml")
            .replace("MARK", picture)
            .replace("</questiontext>", file),
    );
    warnings(&folder, "new spec --from q.xml");
    warnings(&folder, "export spec --to vpl --out v/");
    assert!(
        folder
            .read("v/statement.html")
            .contains("data:image/png;base64,UE5H")
    );
}
