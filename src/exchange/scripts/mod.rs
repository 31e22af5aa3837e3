//! The Python scripts that exports carry. Each is joined to `compare.py`, since some platforms
//! take only one file.

use serde_json::{Value, json};

use crate::spec::Output;

pub(super) const BOCA_COMPARE: &str = include_str!("boca_compare.py");
pub(super) const GRADESCOPE: &str = include_str!("gradescope.py");
pub(super) const ICPC_CHECKER: &str = include_str!("icpc_checker.py");

/// `script` as one file, which compares outputs by these `rules`.
pub(super) fn standalone(script: &str, rules: &Output) -> String {
    let rules = json!({
        "compare": rules.comparison.name(),
        "ignore_case": rules.ignores_case,
        "absolute": rules.absolute.as_ref().map(ToString::to_string),
        "relative": rules.relative.as_ref().map(ToString::to_string),
        "last_digit": rules.last_digit,
        "tolerate_integers": rules.tolerates_integers,
    });
    let literal = Value::from(rules.to_string());
    let compare =
        include_str!("compare.py").replace("json.loads(\"{}\")", &format!("json.loads({literal})"));
    let own: String = script
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("from compare import"))
        .collect();
    format!("#!/usr/bin/env python3\n{compare}\n\n{own}")
}
