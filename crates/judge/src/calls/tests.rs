//! Which answers are equal, and how a difference is told. No program is run.

use engine::spec::Package;
use run::LoadedSpec;
use support::lang::Lang;

use super::CallComparison;
use crate::compare::Expected;

/// Checks each case: the right answers to the `input`, a program's, and what is said of those.
#[track_caller]
fn assert_told(manifest: &str, input: &str, cases: &[[&str; 3]]) {
    let spec = LoadedSpec::new(Package::from_text("", manifest, &[]).unwrap());
    let comparison = CallComparison::of(&spec).unwrap();
    for [expected, found, said] in cases {
        let right = Expected::exactly(format!("{expected}\n").into_bytes());
        let output = format!("{found}\n");
        let difference = comparison.compare(input.as_bytes(), &right, output.as_bytes(), None);
        let told = difference.map_or(String::new(), |own| own.describe(Lang::En));
        assert_eq!(told, *said, "{found} for {expected}");
    }
}

fn returning(kind: &str) -> String {
    format!("function.signature = 'f() -> {kind}'\n")
}

#[test]
#[rustfmt::skip]
fn a_difference_is_shown_at_its_place() {
    assert_told(&returning("dict[str, list[tuple[int, set[int]]]]"), "f()", &[
        [r#"{"a": [(1, {1, 2})], "b": []}"#, "{'b': [], 'a': [(1.0, {2, 1})]}", ""],
        [r#"{"a": [(1, {1})]}"#, r#"{"a": [(2, {1})]}"#, r#"item `["a"][0][0]` of the result is `2`, and must be `1`"#],
        [r#"{"a": [(1, {1, 2})]}"#, r#"{"a": [(1, {2})]}"#, r#"item `["a"][0][1]` of the result lacks `1`"#],
        [r#"{"a": []}"#, r#"{"a": [(1, set())]}"#, r#"item `["a"]` of the result has length 1, and must have length 0"#],
        [r#"{"b": []}"#, r#"{"a": [], "b": []}"#, r#"the result has `"a"`, and must not"#],
        ["{}", "[]", "the result is `[]`, of type list, and must be `{}`, of type dict"],
        ["{}", "None", "the function returns nothing, and must return `{}`"],
    ]);
}

#[test]
#[rustfmt::skip]
fn only_floats_have_a_tolerance() {
    assert_told(&returning("float"), "f()", &[
        ["0.5", "0.500001", ""],
        ["2.0", "2", ""],
        ["0.0", "-0.0", ""],
        ["1e20", "1.0000005e20", ""],
        ["nan", "nan", ""],
        ["0.5", "0.500002", "the result is `0.500002`, and must be `0.5`"],
        ["0.5", "nan", "the result is `nan`, and must be `0.5`"],
        ["inf", "1e308", "the result is `1e308`, and must be `inf`"],
    ]);
    assert_told(&(returning("float") + "output.absolute = 0.01"), "f()", &[
        ["0.5", "0.51", ""],
        ["1e6", "1000000.5", "the result is `1000000.5`, and must be `1000000.0`"],
    ]);
    assert_told(&returning("int"), "f()", &[
        ["10000000", "10000001", "the result is `10000001`, and must be `10000000`"],
        ["1", "True", "the result is `True`, of type bool, and must be `1`, of type int"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_list_has_an_order_unless_the_spec_says_not() {
    let ordered = returning("list[int]");
    assert_told(&ordered, "f()", &[["[1, 2]", "[2, 1]", "item `[0]` of the result is `2`, and must be `1`"]]);
    assert_told(&(ordered + "function.any_order = true"), "f()", &[
        ["[1, 2]", "[2, 1]", ""],
        ["[1, 2]", "[2, 1, 2]", "the result has length 3, and must have length 2"],
    ]);
    assert_told(&(returning("list[tuple[float, int]]") + "function.any_order = true"), "f()", &[
        ["[(0.3, 1), (0.3, 2)]", "[(0.3, 2), (0.30000000000000004, 1)]", ""],
    ]);
}

#[test]
#[rustfmt::skip]
fn an_argument_must_end_as_the_solution_leaves_it() {
    let manifest = "[function]\nsignature = 'f(xs: list[int], ys: list[int]) -> int'\nmay_change = ['ys']";
    assert_told(manifest, "f([2, 1], [2, 1])", &[
        ["0", "0; ys = []", ""],
        ["0", "0; xs = [2, 1]", ""],
        ["0", "0; xs = [1, 2]", "the function changes `xs` into `[1, 2]`, and must leave it as it was"],
        ["0; xs = [1, 2]", "0", "the function must change `xs` itself into `[1, 2]`, but leaves it as it was"],
        ["0; xs = [1, 2]", "0; xs = [1, 1]", "`xs[1]`, after the call, is `1`, and must be `2`"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_class_is_told_of_its_first_wrong_call() {
    let manifest = "[class]\nnew = 'Stack()'\nmethods = ['pop() -> int']";
    assert_told(manifest, "Stack()\npop()\npop()\n", &[
        ["None\n1\n2", "None\n2\n1", "call 2, `pop()`: the result is `2`, and must be `1`"],
        ["None\n1\nraises Empty", "None\n1\n0", "call 3, `pop()`: the call must raise `Empty`, but it returns"],
        ["None\n1\n2", "None\n1\nraises Empty", "call 3, `pop()`: the call raises `Empty`, and must not"],
        ["None\nraises Empty\n2", "None\nraises Full\n2", "call 2, `pop()`: the call raises `Full`, and must raise `Empty`"],
    ]);
}
