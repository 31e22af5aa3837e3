//! A statement keeps its words and its pictures in every form.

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
fn text_that_looks_like_markup_stays_text() {
    let situations = [
        (
            "s.md",
            "A <script> tag, and List<Li> a.",
            "A &lt;script&gt; tag, and List&lt;Li&gt; a.",
            "and List$<$Li$>$ a.",
        ),
        (
            "s.md",
            "De R$10, 5% off, a R$20",
            "De R$10, 5% off, a R$20",
            "De R\\$10, 5\\% off, a R\\$20",
        ),
        (
            "s.md",
            "In __init__, int *p = n*(m+1).",
            "In __init__, int *p = n*(m+1).",
            "int *p = n*(m+1).",
        ),
        (
            "s.html",
            "<ul><li>one<li>two</ul>",
            "<ul><li>one<li>two</ul>",
            "two",
        ),
        (
            "s.md",
            "A vector<int> v.",
            "A vector&lt;int&gt; v.",
            "A vector$<$int$>$ v.",
        ),
        (
            "s.md",
            "If a<b and b>c, <b>stop</b>.",
            "If a&lt;b and b&gt;c, <b>stop</b>.",
            "If a$<$b and b$>$c, stop.",
        ),
        (
            "s.md",
            "A set<P> or a list<std::string>.",
            "A set&lt;P&gt; or a list&lt;std::string&gt;.",
            "list$<$std::string$>$.",
        ),
        (
            "s.md",
            "<name>\nis first.",
            "&lt;name>\nis first.",
            "$<$name$>$\nis first.",
        ),
        (
            "s.md",
            "Print 2*n*m, *now*.",
            "Print 2*n*m, <em>now</em>.",
            "Print 2*n*m, \\emph{now}.",
        ),
        (
            "s.md",
            "In $\\{a_i * b_j * c\\}$.",
            "In $\\{a_i * b_j * c\\}$.",
            "In $\\{a_i * b_j * c\\}$.",
        ),
        (
            "s.md",
            "Up to 10<sup>9</sup>.",
            "10<sup>9</sup>",
            "10\\textsuperscript{9}",
        ),
        (
            "s.md",
            "# Other\n\nSee [this](https://example.org).",
            "<h1>Other</h1>",
            "this (\\texttt{https://example.org})",
        ),
        (
            "s.html",
            "<p>If a<b and b>c, a vector<int>.<p>0 < n &le; 10<sup>9</sup>",
            "<p>If a&lt;b and b>c, a vector&lt;int>.<p>0 &lt; n",
            "a$<$b and b$>$c, a vector$<$int$>$.\n\n0 $<$ n $\\le$ 10\\textsuperscript{9}",
        ),
        (
            "s.html",
            "<style>p { a: b }</style><pre>1  2\n&lt;3</pre>",
            "<style>p { a: b }</style>",
            "}\n\n\\begin{verbatim}\n1  2\n<3\\end{verbatim}",
        ),
        (
            "s.txt",
            "# a *b* <c>",
            "<pre># a *b* &lt;c&gt;</pre>",
            "# a *b* <c>",
        ),
    ];
    for (name, text, in_html, in_latex) in situations {
        let [html, latex, _] = exported(&with_statement(name, text));
        assert!(html.contains(in_html), "{text}: {html}");
        assert!(latex.contains(in_latex), "{text}: {latex}");
    }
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

#[test]
fn deep_nesting_overflows_no_stack() {
    let deep =
        |open: &str, close: &str| format!("{}word{}", open.repeat(10_000), close.repeat(10_000));
    let statements = [
        ("s.md", deep("> ", "")),
        ("s.md", deep("- ", "")),
        ("s.md", deep("*[", "](a)*")),
        ("s.html", deep("<i>", "</i>")),
    ];
    for (name, text) in statements {
        let [html, latex, _] = exported(&with_statement(name, &text));
        assert!(html.contains("word") && latex.contains("word"));
    }
}
