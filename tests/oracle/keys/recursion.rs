//! Rules that call themselves, at and past their limits.

use super::check;

const GROUPS: &str = r#"file = { group ~ "\n" } group = { "(" ~ group* ~ ")" }"#;

fn nested(levels: usize) -> String {
    format!("{}{}/", "(".repeat(levels + 1), ")".repeat(levels + 1))
}

#[test]
fn depth_counts_the_levels_inside_the_outermost() {
    check(
        GROUPS,
        "group.depth = 2",
        &[
            (&nested(2), &[]),
            (
                &nested(3),
                &["1:4 `group` is nested 3 levels deep, above its maximum of 2"],
            ),
        ],
    );
}

#[test]
fn an_input_past_the_limit_is_refused_whatever_its_depth() {
    let refusal = ["1:10002 `group` is nested deeper than the limit of 10000 levels"];
    check(
        GROUPS,
        "",
        &[
            (&nested(10_000), &[]),
            (&nested(10_001), &refusal),
            (&nested(2_000_000), &refusal),
        ],
    );
}

#[test]
fn alternatives_that_begin_alike_are_not_matched_again_at_each_level() {
    let grammar =
        r#"file = { sum } sum = { term ~ "+" ~ sum | term } term = { x | "(" ~ sum ~ ")" }"#;
    let input = format!("{}1{}", "(".repeat(200), ")".repeat(200));
    check(grammar, "", &[(&input, &[])]);
}

#[test]
fn each_level_has_its_own_count() {
    let grammar = r#"file = { node } node = { n ~ (" " ~ child)* } child = { node }"#;
    check(
        grammar,
        r#"child.count = "n""#,
        &[
            ("2 1 0 0", &[]),
            ("2 1 0", &["1:6 the line has 1 of 2 children"]),
        ],
    );
}
