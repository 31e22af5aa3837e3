//! The Python scripts that exports carry. Each is joined to `compare.py`, since some platforms
//! take only one file.

use flate2::Crc;
use serde_json::{Map, Value, json};

use crate::export::Export;

pub(super) const BOCA_COMPARE: &str = include_str!("boca_compare.py");
pub(super) const ICPC_CHECKER: &str = include_str!("icpc_checker.py");
/// This checker goes into an imported spec, and stands alone.
pub(super) const VPL_CHECKER: &str = include_str!("vpl_checker.py");

/// The text by which a script knows a test's input, since platforms rename its file.
pub(super) fn checksum(input: &[u8]) -> String {
    let mut checksum = Crc::new();
    checksum.update(input);
    format!("{} {}", checksum.sum(), input.len())
}

/// Makes `script` one file, which has the `export`'s rules for comparing and its further answers.
pub(super) fn standalone(script: &str, export: &Export<'_>) -> String {
    let mut further = Map::new();
    for test in export.tests.iter().filter(|test| !test.has_one_answer()) {
        // Latin-1 has a character for every byte.
        let text = |answer: &Vec<u8>| String::from_iter(answer.iter().copied().map(char::from));
        let texts = |answers: &Vec<Vec<u8>>| Value::from_iter(answers.iter().map(text));
        let answers =
            json!({"alternatives": texts(&test.alternatives), "variants": texts(&test.variants)});
        further.insert(checksum(&test.input), answers);
    }
    let rules = &export.rules;
    let rules = json!({
        "compare": rules.comparison.name(),
        "ignore_case": rules.ignores_case,
        "ignore_final_newline": rules.ignores_final_newline,
        "absolute": rules.absolute.as_ref().map(ToString::to_string),
        "relative": rules.relative.as_ref().map(ToString::to_string),
        "last_digit": rules.last_digit,
        "tolerate_integers": rules.tolerates_integers,
        "further_answers": further,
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
