//! A statement keeps its words in every form.

use engine::spec::Package;
use support::cleanup::Scratch;

use super::Statement;

/// The statement with this file `name` and `text`, as HTML and as LaTeX.
fn rendered(name: &str, text: &str) -> [String; 2] {
    let folder = Scratch::new().unwrap();
    let manifest = format!("title = \"Echo\"\nstatement = \"{name}\"");
    folder.store("spec.toml", manifest.as_bytes()).unwrap();
    folder.store(name, text.as_bytes()).unwrap();
    let statement = Statement::of(&Package::load(folder.path(), &[]).unwrap()).unwrap();
    [statement.html(), statement.latex()].map(|form| form.unwrap().text)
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
        let [html, latex] = rendered(name, text);
        assert!(html.contains(in_html), "{text}: {html}");
        assert!(latex.contains(in_latex), "{text}: {latex}");
    }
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
        let [html, latex] = rendered(name, &text);
        assert!(html.contains("word") && latex.contains("word"));
    }
}
