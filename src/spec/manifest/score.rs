//! The `[score]` table: what a program's tests are worth.

use super::Result;
use crate::spec::format::Format;
use crate::support::config::{Entry, Table};
use crate::support::number::Number;
use crate::support::text::quote;

#[derive(Debug)]
pub(crate) struct Scoring {
    pub points: Number,
    /// With none, each kind of answer is a group.
    pub groups: Vec<Group>,
}

/// Tests that earn their weight only if all are passed.
#[derive(Debug)]
pub(crate) struct Group {
    pub name: String,
    pub weight: Number,
    /// The spec's format with `where` added, so that it reads only this group's inputs.
    pub condition: Option<Format>,
    /// A pattern for the names of golden cases.
    pub cases: Option<String>,
}

/// For the spec whose `rules` gave `format`, if it has a grammar.
pub(super) fn parse(
    entry: Entry<'_>,
    format: Option<&Format>,
    rules: Option<Table<'_>>,
) -> Result<Scoring> {
    let table = entry.table(&["points", "group"])?;
    let Some(points) = table.read("points", Entry::positive)? else {
        return Err(entry.key_error("`[score]` needs `points`, the highest score"));
    };
    let mut groups: Vec<Group> = Vec::new();
    for entry in table.get("group").map_or(Vec::new(), Entry::elements) {
        let table = entry.table(&["name", "weight", "where", "cases"])?;
        let name = table.read("name", Entry::string)?;
        let name = name.map_or(format!("group {}", groups.len() + 1), str::to_owned);
        if groups.iter().any(|earlier| earlier.name == name) {
            return Err(entry.error(format!("two groups are named {}", quote(name))));
        }
        groups.push(Group {
            name,
            weight: table
                .read("weight", Entry::positive)?
                .unwrap_or(Number::int(1)),
            condition: table.read("where", |condition| match format {
                Some(format) => format.narrowed(rules, condition),
                None => Err(condition.key_error("`where` needs a grammar; `cases` does not")),
            })?,
            cases: table.read("cases", Entry::string)?.map(str::to_owned),
        });
    }
    Ok(Scoring { points, groups })
}
