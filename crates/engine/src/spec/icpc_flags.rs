//! The flags of ICPC's default checker, such as `case_sensitive float_tolerance 1e-6`.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::{listed, quote};

use super::{Comparison, Output};

pub struct IcpcFlags {
    /// What the default checker accepts with them.
    pub rules: Output,
    /// The words that are none of its flags.
    pub unknown: Vec<String>,
}

impl IcpcFlags {
    pub fn parse(words: &[String]) -> Result<Self, Diagnostic> {
        let mut rules = Output {
            comparison: Comparison::Tokens,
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
                "space_change_sensitive" => rules.comparison = Comparison::Exact,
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
        if rules.comparison == Comparison::Exact {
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
