//! What each key means at its edges. `/` stands for a line end.

mod bounds;
mod graphs;
mod lists;
mod naive;
mod recursion;
mod relations;
mod text;

use gabarito::Spec;

const NUMBERS: &str = "\nn = { int }\na = { int }\nb = { int }\nx = { int }\nd = { decimal }\nw = { ASCII_ALPHA+ }\nv = { ASCII_ALPHA+ }\n";

fn spec(grammar: &str, rules: &str) -> Spec {
    load(grammar, rules).unwrap()
}

fn load(grammar: &str, rules: &str) -> Result<Spec, gabarito::Error> {
    Spec::from_str(&format!("{grammar}{NUMBERS}"), &format!("[rules]\n{rules}"))
}

/// Each input with its faults, as `line:column message`.
#[track_caller]
fn check(grammar: &str, rules: &str, cases: &[(&str, &[&str])]) {
    let spec = spec(grammar, rules);
    for (input, expected) in cases {
        let report = spec.validate(input.replace('/', "\n").as_bytes()).unwrap();
        let faults: Vec<String> = report
            .faults()
            .iter()
            .map(|fault| format!("{}:{} {}", fault.line(), fault.column(), fault.message()))
            .collect();
        assert_eq!(faults, *expected, "{input}");
    }
}
