//! The `[submissions]` table: what ICPC's rules ask of the programs under `submissions/`.
//!
//! ```toml
//! [submissions]
//! wrong_answer = { permitted = ["AC", "WA"], required = ["WA"] }
//! ```

use std::path::PathBuf;

use support::config::Entry;

use super::Result;

/// ICPC has fewer verdicts than we do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IcpcVerdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    RuntimeError,
}

impl IcpcVerdict {
    const NAMES: [(&str, Self); 4] = [
        ("AC", Self::Accepted),
        ("WA", Self::WrongAnswer),
        ("TLE", Self::TimeLimit),
        ("RTE", Self::RuntimeError),
    ];

    pub fn name(self) -> &'static str {
        let (name, _) = Self::NAMES[self as usize];
        name
    }
}

#[derive(Clone, Debug)]
pub struct SubmissionRule {
    /// A folder of `submissions/`, or a program in one.
    pub path: PathBuf,
    /// Every test must get one of these.
    pub permitted: Vec<IcpcVerdict>,
    /// Some test must get one of these.
    pub required: Vec<IcpcVerdict>,
}

pub(super) fn parse(entry: Entry<'_>) -> Result<Vec<SubmissionRule>> {
    let verdicts = |entry: Entry<'_>| entry.list(|word| word.one_of(&IcpcVerdict::NAMES));
    let any = || IcpcVerdict::NAMES.map(|(_, verdict)| verdict).to_vec();
    let mut rules = Vec::new();
    for entry in entry.any_table()?.entries() {
        let table = entry.table(&["permitted", "required"])?;
        rules.push(SubmissionRule {
            path: entry.key().into(),
            permitted: table.read("permitted", verdicts)?.unwrap_or_else(any),
            required: table.read("required", verdicts)?.unwrap_or_else(any),
        });
    }
    Ok(rules)
}
