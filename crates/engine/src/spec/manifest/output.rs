//! The `[output]` table: how an output is compared with the right one.

use support::config::Entry;
use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::{listed, quote};

use super::paths::Paths;
use super::{ProgramFile, Result, flag, not_negative};

const COMPARISON_KEYS: [&str; 7] = [
    "compare",
    "ignore_case",
    "ignore_final_newline",
    "absolute",
    "relative",
    "last_digit",
    "tolerate_integers",
];
const PROGRAM_KEYS: [&str; 3] = ["checker", "convention", "arguments"];
const PROMPTS_KEY: &str = "ignore_prompts";
const COMPARISONS: [(&str, CompareMode); 4] = [
    ("exact", CompareMode::Exact),
    ("lines", CompareMode::Lines),
    ("tokens", CompareMode::Tokens),
    ("lenient", CompareMode::Lenient),
];
const CONVENTIONS: [(&str, Convention); 2] =
    [("icpc", Convention::Icpc), ("testlib", Convention::Testlib)];

#[derive(Clone, Debug, Default)]
pub struct Output {
    pub comparison: CompareMode,
    pub ignores_case: bool,
    /// Whether an exact output may have or lack the line end of its last line.
    pub ignores_final_newline: bool,
    /// Whether what a program prints to ask for input is no part of its answer.
    pub ignores_prompts: bool,
    pub absolute: Option<Number>,
    pub relative: Option<Number>,
    pub last_digit: bool,
    /// Whether tolerances apply where a plain integer is expected, as they do in ICPC.
    pub tolerates_integers: bool,
    pub checker: Option<ProgramFile>,
    pub convention: Convention,
    /// The arguments of the checker or the interactor, which come after those of its convention.
    pub arguments: Vec<String>,
}

impl Output {
    pub fn has_tolerance(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some() || self.last_digit
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CompareMode {
    #[default]
    Exact,
    /// The bytes must match, but for white space at the end of each line and of the output.
    Lines,
    Tokens,
    Lenient,
}

impl CompareMode {
    pub fn name(self) -> &'static str {
        let (name, _) = COMPARISONS[self as usize];
        name
    }

    pub fn ignores_case_by_default(self) -> bool {
        matches!(self, Self::Tokens | Self::Lenient)
    }
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    #[default]
    Icpc,
    Testlib,
}

pub(super) fn parse(
    entry: Entry<'_>,
    paths: &mut Paths<'_>,
    has_interactor: bool,
) -> Result<Output> {
    let table = entry.table(&[&COMPARISON_KEYS[..], &PROGRAM_KEYS, &[PROMPTS_KEY]].concat())?;
    let comparison = table.read("compare", |entry| entry.one_of(&COMPARISONS))?;
    let comparison = comparison.unwrap_or_default();
    let convention = table.read("convention", |entry| entry.one_of(&CONVENTIONS))?;
    let convention = convention.unwrap_or_default();
    let has_checker = table.get("checker").is_some();
    for entry in table.entries() {
        let key = entry.key();
        let is_for_program = PROGRAM_KEYS.contains(&key);
        let reason = match key {
            "checker" if has_interactor && convention == Convention::Icpc => {
                "the `interactor` decides alone"
            }
            PROMPTS_KEY if comparison == CompareMode::Lenient && !entry.boolean()? => {
                "`lenient` always ignores prompts"
            }
            PROMPTS_KEY if !has_interactor => continue,
            _ if has_checker && !is_for_program => "the `checker` decides alone",
            _ if has_interactor && !is_for_program => "the `interactor` decides alone",
            _ if is_for_program && !has_checker && !has_interactor => "there is no `checker`",
            "ignore_case" if comparison == CompareMode::Lenient => "`lenient` always ignores case",
            "ignore_final_newline" if comparison != CompareMode::Exact => {
                "only `exact` minds the last line end"
            }
            _ => continue,
        };
        return Err(entry.key_error(format!("`{key}` would do nothing: {reason}")));
    }
    let ignores_case = table.read("ignore_case", Entry::boolean)?;
    let word = |entry: Entry<'_>| entry.string().map(str::to_owned);
    Ok(Output {
        comparison,
        ignores_case: ignores_case.unwrap_or(comparison.ignores_case_by_default()),
        ignores_final_newline: flag(table, "ignore_final_newline")?,
        ignores_prompts: comparison == CompareMode::Lenient || flag(table, PROMPTS_KEY)?,
        absolute: table.read("absolute", not_negative)?,
        relative: table.read("relative", not_negative)?,
        last_digit: flag(table, "last_digit")?,
        tolerates_integers: flag(table, "tolerate_integers")?,
        checker: table.read("checker", |entry| paths.program(entry))?,
        convention,
        arguments: table
            .read("arguments", |entry| entry.list(word))?
            .unwrap_or_default(),
    })
}

/// The flags of ICPC's default checker, such as `case_sensitive float_tolerance 1e-6`.
pub struct IcpcFlags {
    /// What the default checker accepts with them.
    pub rules: Output,
    /// The words that are none of its flags.
    pub unknown: Vec<String>,
}

impl IcpcFlags {
    pub fn parse(words: &[String]) -> Result<Self> {
        let mut rules = Output {
            comparison: CompareMode::Tokens,
            ignores_case: true,
            tolerates_integers: true,
            ..Output::default()
        };
        let mut unknown = Vec::new();
        let mut words = words.iter();
        while let Some(flag) = words.next() {
            let mut tolerance = || {
                let number = words.next().and_then(|word| Number::parse(word));
                let number = number.filter(|number| !number.is_negative());
                number
                    .ok_or_else(|| Diagnostic::error(format!("`{flag}` needs a number, 0 or more")))
            };
            match flag.as_str() {
                "case_sensitive" => rules.ignores_case = false,
                "space_change_sensitive" => rules.comparison = CompareMode::Exact,
                "float_absolute_tolerance" => rules.absolute = Some(tolerance()?),
                "float_relative_tolerance" => rules.relative = Some(tolerance()?),
                "float_tolerance" => {
                    rules.absolute = Some(tolerance()?);
                    rules.relative = rules.absolute.clone();
                }
                _ => unknown.push(flag.clone()),
            }
        }
        Ok(Self { rules, unknown })
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        let words = listed(self.unknown.iter().map(quote), "and");
        let message = format!("ignoring {words}, which the default checker does not know");
        (!self.unknown.is_empty()).then(|| Diagnostic::warning(message))
    }

    /// The flags that come nearest to `rules`.
    pub fn words(rules: &Output) -> Vec<String> {
        let mut words = Vec::new();
        if !rules.ignores_case {
            words.push("case_sensitive".to_owned());
        }
        if rules.comparison == CompareMode::Exact {
            words.push("space_change_sensitive".to_owned());
        }
        for (kind, tolerance) in [("absolute", &rules.absolute), ("relative", &rules.relative)] {
            if let Some(tolerance) = tolerance {
                words.extend([format!("float_{kind}_tolerance"), tolerance.to_string()]);
            }
        }
        words
    }
}
