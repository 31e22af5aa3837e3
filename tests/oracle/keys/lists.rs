//! Lists and text as values: what a fault says, and where.

use super::check;

const ARRAY: &str = r#"file = { x ~ (" " ~ x)* ~ "\n" }"#;

#[test]
fn a_position_that_is_not_there_is_a_fault_of_the_input() {
    check(
        ARRAY,
        r#"file.assert = "x[3] > x[1]""#,
        &[("1 2 3/", &[]), ("1 2/", &["?"])],
    );
    check(
        r#"file = { w ~ "\n" }"#,
        r#"w.assert = "w[2..=3] == 'bc'""#,
        &[("abcd/", &[]), ("ab/", &["?"])],
    );
}

#[test]
fn an_earlier_item_is_not_the_same_one() {
    check(
        r#"file = { row* } row = { "+" ~ w ~ (" " ~ v)? ~ "\n" }"#,
        r#"v.among = "earlier(w)""#,
        &[("+a/+b a/+c b/", &[]), ("+a/+b b/", &["?"])],
    );
}

#[test]
fn rules_may_have_the_names_of_functions() {
    check(
        r#"file = { all ~ " " ~ any ~ " " ~ distinct ~ " " ~ number ~ " " ~ in ~ " " ~ earlier ~ " " ~ scientific }
           all = { int } any = { int } distinct = { int } number = { int } in = { int } earlier = { int }
           scientific = { "yes" }"#,
        r#"file.assert = "all + any + distinct + sum(number) == in"
           in.among = "all"
           earlier.among = "in""#,
        &[("5 1 2 -3 5 5 yes", &[]), ("5 1 2 -3 5 5 1e3", &["?"])],
    );
}
