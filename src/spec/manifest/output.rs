//! The `[output]` table: how an output is compared with the right one.

use super::paths::Paths;
use super::{ProgramFile, Result, flag};
use crate::support::config::Entry;
use crate::support::number::Number;

const KEYS: [&str; 6] = [
    "compare",
    "absolute",
    "relative",
    "last_digit",
    "checker",
    "convention",
];
const CHECKER_KEYS: [&str; 2] = ["checker", "convention"];
const COMPARISONS: [(&str, Comparison); 3] = [
    ("exact", Comparison::Exact),
    ("tokens", Comparison::Tokens),
    ("lenient", Comparison::Lenient),
];
const CONVENTIONS: [(&str, Convention); 2] =
    [("icpc", Convention::Icpc), ("testlib", Convention::Testlib)];

#[derive(Debug, Default)]
pub(crate) struct Output {
    pub comparison: Comparison,
    pub absolute: Option<Number>,
    pub relative: Option<Number>,
    pub last_digit: bool,
    pub checker: Option<ProgramFile>,
    pub convention: Convention,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Comparison {
    #[default]
    Exact,
    Tokens,
    Lenient,
}

/// How a checker is called, and how it answers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Convention {
    #[default]
    Icpc,
    Testlib,
}

pub(super) fn parse(entry: Entry<'_>, paths: &mut Paths<'_>) -> Result<Output> {
    let table = entry.table(&KEYS)?;
    let has_checker = table.get("checker").is_some();
    for entry in table.entries() {
        let key = entry.key();
        let reason = match (has_checker, CHECKER_KEYS.contains(&key)) {
            (true, false) => "the `checker` decides alone",
            (false, true) => "there is no `checker`",
            _ => continue,
        };
        return Err(entry.key_error(format!("`{key}` would do nothing: {reason}")));
    }
    let comparison = table.read("compare", |entry| entry.one_of(&COMPARISONS))?;
    let convention = table.read("convention", |entry| entry.one_of(&CONVENTIONS))?;
    Ok(Output {
        comparison: comparison.unwrap_or_default(),
        absolute: table.read("absolute", tolerance)?,
        relative: table.read("relative", tolerance)?,
        last_digit: flag(table, "last_digit")?,
        checker: table.read("checker", |entry| paths.program(entry))?,
        convention: convention.unwrap_or_default(),
    })
}

fn tolerance(entry: Entry<'_>) -> Result<Number> {
    let number = entry.number()?;
    if number.is_negative() {
        return Err(entry.must_be("0 or more"));
    }
    Ok(number)
}
