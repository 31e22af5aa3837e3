//! The tables that say what a program's results amount to: `[score]` and `[submissions]`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use support::config::{Entry, Table};
use support::number::Number;
use support::text::quote;

use super::{Result, flag, not_negative};
use crate::spec::format::Format;

#[derive(Debug)]
pub struct Scoring {
    pub points: Number,
    /// The weight that is worth all the points, if that is not the sum of the groups' weights.
    pub total_weight: Option<Number>,
    /// If there are no groups, the score is the default one.
    pub groups: Vec<Group>,
}

/// Tests that earn their weight only if all are passed.
#[derive(Debug)]
pub struct Group {
    pub name: String,
    pub weight: Number,
    /// The spec's format with `where` added, so that it reads only this group's inputs.
    pub condition: Option<Format>,
    /// Patterns for the names of golden cases.
    pub cases: Option<Vec<String>>,
    /// The places of the earlier groups that must pass too.
    pub needs: Vec<usize>,
    /// Whether students may read its name, though it is made of hidden golden cases.
    pub shows_name: bool,
}

/// Reads `[score]`, for the spec whose `rules` gave `format`, if it has a grammar.
pub(super) fn parse(
    entry: Entry<'_>,
    format: Option<&Format>,
    rules: Option<Table<'_>>,
) -> Result<Scoring> {
    let table = entry.table(&["points", "total_weight", "group"])?;
    let Some(points) = table.read("points", Entry::positive)? else {
        return Err(entry.key_error("`[score]` needs `points`, the highest score"));
    };
    let mut groups: Vec<Group> = Vec::new();
    let mut places = BTreeMap::new();
    for entry in table.get("group").map_or(Vec::new(), Entry::elements) {
        let table = entry.table(&["name", "weight", "where", "cases", "needs", "show_name"])?;
        let name = table.read("name", Entry::string)?;
        let name = name.map_or(format!("group {}", groups.len() + 1), str::to_owned);
        let place = |entry: Entry<'_>| {
            let place = places.get(entry.string()?).copied();
            place.ok_or_else(|| entry.must_be("the name of an earlier group"))
        };
        let needs = table.read("needs", |entry| entry.list(place))?;
        if places.insert(name.clone(), groups.len()).is_some() {
            return Err(entry.error(format!("two groups are named {}", quote(name))));
        }
        groups.push(Group {
            name,
            weight: table.read("weight", not_negative)?.unwrap_or(Number::ONE),
            condition: table.read("where", |condition| match format {
                Some(format) => format.narrowed(rules, condition),
                None => Err(condition.key_error("`where` needs a grammar; `cases` does not")),
            })?,
            cases: table.read("cases", |entry| {
                entry.list(|one| one.string().map(str::to_owned))
            })?,
            needs: needs.unwrap_or_default(),
            shows_name: flag(table, "show_name")?,
        });
    }
    if !groups.is_empty() && groups.iter().all(|group| group.weight == Number::ZERO) {
        return Err(entry.key_error("every group has a `weight` of 0, so nothing earns points"));
    }
    Ok(Scoring {
        points,
        total_weight: table.read("total_weight", Entry::positive)?,
        groups,
    })
}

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

/// What ICPC's rules ask of some programs under `submissions/`.
#[derive(Clone, Debug)]
pub struct SubmissionRule {
    /// A folder of `submissions/`, or a program in one.
    pub path: PathBuf,
    /// Every test must get one of these.
    pub permitted: Vec<IcpcVerdict>,
    /// Some test must get one of these.
    pub required: Vec<IcpcVerdict>,
}

/// Reads a table such as `wrong_answer = { permitted = ["AC", "WA"], required = ["WA"] }`.
pub(super) fn submission_rules(entry: Entry<'_>) -> Result<Vec<SubmissionRule>> {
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
