//! Where a fault in a `graph` is reported.

use super::check;

#[test]
fn a_cycle_is_reported_at_the_edge_that_closes_it() {
    let grammar = r#"file = { edge* } edge = { a ~ " " ~ b ~ "\n" }"#;
    let graph = |nodes: &str, more: &str| {
        format!(r#"edge = {{ graph = {{ nodes = "{nodes}", ends = ["a", "b"], {more} }} }}"#)
    };
    let path: String = (1..300)
        .map(|node| format!("{node} {}/", node + 1))
        .collect();
    let long = format!("{path}300 1/400 401/401 402/");
    for nodes in ["1..=500", "1..=10^18"] {
        check(
            grammar,
            &graph(nodes, r#"is = ["forest"]"#),
            &[
                (&path, &[]),
                (
                    &long,
                    &[
                        "300:1 the edge between 300 and 1 closes a cycle, and the graph must be a forest",
                    ],
                ),
            ],
        );
        check(
            grammar,
            &graph(nodes, r#"is = ["dag"]"#),
            &[
                ("1 2/1 3/2 3/", &[]),
                (
                    &long,
                    &["300:1 the edge from 300 to 1 closes a cycle, and the graph must be a dag"],
                ),
            ],
        );
    }
    check(
        grammar,
        &graph("1..=3", r#"is = ["simple"], directed = true"#),
        &[
            ("1 2/2 1/", &[]),
            (
                "1 2/1 2/",
                &[
                    "2:1 the edge from 1 to 2 repeats the one on line 1, and the graph must be simple",
                ],
            ),
        ],
    );
    check(
        grammar,
        &graph("-1..=1", r#"is = ["tree"]"#),
        &[
            ("-1 0/1 0/", &[]),
            (
                "-1 0/",
                &["2:1 the graph must be connected, and no path joins -1 and 1"],
            ),
        ],
    );
}

#[test]
fn a_counted_graph_is_checked_alike_on_the_fast_path() {
    let rules = r#"edge = { count = "300", graph = { nodes = "1..=301", ends = ["a", "b"], is = ["tree"] } }
                   file = { assert = "b == 301" }"#;
    let path: String = (1..=300)
        .map(|node| format!("{node} {}/", node + 1))
        .collect();
    let cases: [(&str, &[&str]); 4] = [
        (&path, &[]),
        (
            &path.replace("/200 201/", "/200 7/"),
            &["200:1 the edge between 200 and 7 closes a cycle, and the graph must be a tree"],
        ),
        (
            &path.replace("/200 201/", "/200 302/"),
            &["200:5 `b` is 302, which is not a node"],
        ),
        (
            &path.replace("/300 301/", "/301 300/"),
            &["300:5 `file` breaks its assert: `b == 301` does not hold"],
        ),
    ];
    check(
        r#"file = { edge* ~ "end of the edges"? } edge = { a ~ " " ~ b ~ "\n" }"#,
        rules,
        &cases,
    );
}
