//! Reading a grading policy, and refusing one that contradicts itself.

use std::ops::Range;
use std::path::Path;

use super::report::COLUMNS;
use crate::exercise::BuiltIn;
use crate::grading::sheet::{Pattern, require_none};
use crate::support::config::{Document, Entry, Table};
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::support::number::Number;
use crate::support::text::{folded, quote, suggest};

const VERSION: u64 = 1;
const KEYS: [&str; 10] = [
    "version",
    "scale",
    "decimals",
    "round",
    "pass",
    "id",
    "group",
    "resit",
    "attendance",
    "letters",
];
const GROUP_KEYS: [&str; 13] = [
    "name",
    "weight",
    "items",
    "keep_best",
    "drop_lowest",
    "max",
    "weights",
    "minimum",
    "never_drop",
    "bonus",
    "divide_by",
    "cap",
    "blank",
];
const MAX_DECIMALS: u64 = 12;

type Read<T> = Result<T, Diagnostic>;

/// A value, and where the policy has it.
#[derive(Clone, Debug)]
pub(super) struct Placed<T> {
    pub value: T,
    pub span: Range<usize>,
}

/// The name of a column, or a pattern for several.
pub(super) type Name = Placed<String>;

impl Name {
    pub(super) fn pattern(&self) -> Pattern {
        Pattern::new(&self.value)
    }
}

pub(crate) struct Policy {
    pub(super) source: Source,
    pub(super) scale: Number,
    pub(super) decimals: u32,
    pub(super) round: Option<Number>,
    pub(super) pass: Option<Number>,
    pub id: Option<String>,
    pub(super) groups: Vec<Group>,
    pub(super) resit: Option<Resit>,
    pub(super) attendance: Option<Attendance>,
    /// The highest first.
    pub(super) letters: Vec<(String, Number)>,
}

pub(super) struct Group {
    pub name: Name,
    pub weight: Number,
    pub items: Vec<Name>,
    pub drops: Option<Placed<Drops>>,
    /// For every item, and for some by name.
    pub max: Option<Number>,
    pub maxima: Vec<(Name, Number)>,
    pub weights: Option<Vec<(Name, Number)>>,
    pub minimum: Option<Number>,
    pub never_drop: Vec<Name>,
    pub bonus: Vec<Name>,
    pub divide_by: Option<Placed<u64>>,
    pub is_capped: bool,
    pub skips_blanks: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Drops {
    KeepBest(usize),
    DropLowest(usize),
}

pub(super) struct Resit {
    pub column: Name,
    /// The group whose lowest item it replaces. With none, it is averaged with the final grade.
    pub replaces: Option<usize>,
    pub pass: Number,
    pub from: Option<Number>,
    pub max: Option<Number>,
}

pub(super) struct Attendance {
    pub column: Name,
    pub max_absences: Number,
    pub letter: Option<String>,
}

impl Policy {
    /// The policy in the file at `path`, or else the preset of that name.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let preset = |name: &str| {
            BuiltIn::named(name)?
                .files
                .files()
                .into_iter()
                .find(|(file, _)| file.ends_with("policy.toml"))
                .map(|(_, text)| files::decode(text))
        };
        let name = path.to_string_lossy();
        match preset(&name).filter(|_| !path.is_file()) {
            Some(text) => Self::parse(&Source::new(format!("{name}/policy.toml"), &text)),
            None if path.exists() => Self::parse(&files::read_source(path)?),
            None => Err(Error::usage(
                Diagnostic::error(format!("`{name}` is neither a file nor a preset")).note(
                    suggest(
                        &name,
                        BuiltIn::names().filter(|name| preset(name).is_some()),
                    ),
                ),
            )),
        }
    }

    pub(crate) fn parse(source: &Source) -> Result<Self> {
        let refuse = |fault| Error::new(ErrorKind::Sheet, [fault]);
        let document = Document::parse(source).map_err(refuse)?;
        let mut reader = Reader {
            faults: Vec::new(),
            scale: Number::int(10),
        };
        let root = document.any_root(VERSION).map_err(refuse)?;
        reader.faults.extend(root.unknown_keys(&KEYS));
        let policy = reader.policy(root, source);
        reader
            .faults
            .sort_by_key(|fault| (fault.line(), fault.column()));
        require_none(reader.faults).map(|()| policy)
    }
}

/// Goes on after a fault, so that one run shows them all.
struct Reader {
    faults: Vec<Diagnostic>,
    scale: Number,
}

fn name(entry: Entry<'_>) -> Read<Name> {
    let text = entry.string()?;
    if folded(text).is_empty() && !text.contains('*') {
        Err(entry.must_be("a name with a letter or a digit in it"))
    } else {
        Ok(placed(entry, text.to_owned()))
    }
}

fn placed<T>(entry: Entry<'_>, value: T) -> Placed<T> {
    Placed {
        value,
        span: entry.span(),
    }
}

fn amount(entry: Entry<'_>) -> Read<Number> {
    Some(entry.number()?)
        .filter(|number| !number.is_negative())
        .ok_or_else(|| entry.must_be("0 or more"))
}

/// `{ A1 = 40, A2 = 60 }`
fn amounts(entry: Entry<'_>) -> Read<Vec<(Name, Number)>> {
    entry
        .any_table()?
        .entries()
        .map(|item| {
            Ok((
                Placed {
                    value: item.key().to_owned(),
                    span: item.key_span(),
                },
                amount(item)?,
            ))
        })
        .collect()
}

impl Reader {
    fn keep<T>(&mut self, read: Read<T>) -> Option<T> {
        read.map_err(|fault| self.faults.push(fault)).ok()
    }

    fn get<'a, T>(
        &mut self,
        table: Table<'a>,
        key: &str,
        convert: impl FnOnce(Entry<'a>) -> Read<T>,
    ) -> Option<T> {
        self.keep(table.read(key, convert)).flatten()
    }

    fn require<'a, T>(
        &mut self,
        (entry, table): (Entry<'a>, Table<'a>),
        key: &str,
        convert: impl FnOnce(Entry<'a>) -> Read<T>,
    ) -> Option<T> {
        self.faults.extend(
            table
                .get(key)
                .is_none()
                .then(|| entry.error(format!("`{}` needs `{key}`", entry.key()))),
        );
        self.get(table, key, convert)
    }

    fn section<'a>(&mut self, entry: Entry<'a>, known: &[&str]) -> Option<(Entry<'a>, Table<'a>)> {
        let table = self.keep(entry.any_table())?;
        self.faults.extend(table.unknown_keys(known));
        Some((entry, table))
    }

    /// A grade that a perfect student must be able to reach.
    fn mark(&mut self, table: Table<'_>, key: &str) -> Option<Number> {
        let scale = self.scale.clone();
        self.get(table, key, |entry| {
            Some(amount(entry)?)
                .filter(|mark| *mark <= scale)
                .ok_or_else(|| entry.must_be(format!("at most the `scale`, which is {scale}")))
        })
    }

    fn forbid_both(&mut self, table: Table<'_>, first: &str, second: &str) {
        self.faults.extend(
            table
                .get(first)
                .and(table.get(second))
                .map(|entry| entry.key_error(format!("`{second}` cannot go with `{first}`"))),
        );
    }

    fn policy(&mut self, root: Table<'_>, source: &Source) -> Policy {
        self.scale = self
            .get(root, "scale", Entry::positive)
            .unwrap_or(self.scale.clone());
        let entries = root.get("group").map(Entry::elements).unwrap_or_default();
        let groups: Vec<Group> = entries
            .iter()
            .filter_map(|&entry| self.group(entry))
            .collect();
        if entries.is_empty() {
            self.faults.push(
                source
                    .error(&(0..0), "the policy has no `[[group]]`")
                    .note("`gabarito grade SHEET --init` prints a policy to start from"),
            );
        } else if groups.len() == entries.len()
            && groups.iter().all(|group| group.weight == Number::ZERO)
        {
            self.faults
                .push(source.error(&groups[0].name.span, "every group has a weight of 0"));
        }
        for (position, group) in groups.iter().enumerate() {
            let taken = groups[..position]
                .iter()
                .map(|earlier| earlier.name.value.as_str())
                .chain(COLUMNS);
            if taken.into_iter().any(|name| name == group.name.value) {
                self.faults.push(source.error(
                    &group.name.span,
                    format!(
                        "the results already have a column {}",
                        quote(&group.name.value)
                    ),
                ));
            }
        }
        let pass = self.mark(root, "pass");
        let decimals = |entry: Entry<'_>| {
            Some(entry.count(0)?)
                .filter(|&places| places <= MAX_DECIMALS)
                .ok_or_else(|| entry.must_be(format!("at most {MAX_DECIMALS}")))
        };
        Policy {
            source: source.clone(),
            scale: self.scale.clone(),
            decimals: self.get(root, "decimals", decimals).unwrap_or(2) as u32,
            round: self.get(root, "round", Entry::positive),
            id: self.get(root, "id", name).map(|name| name.value),
            resit: root
                .get("resit")
                .and_then(|entry| self.resit(entry, root, pass.as_ref(), &groups)),
            attendance: root
                .get("attendance")
                .and_then(|entry| self.attendance(entry)),
            letters: self.letters(root, source),
            pass,
            groups,
        }
    }

    fn group(&mut self, entry: Entry<'_>) -> Option<Group> {
        let section @ (_, table) = self.section(entry, &GROUP_KEYS)?;
        self.forbid_both(table, "keep_best", "drop_lowest");
        let names = |entry: Entry<'_>| {
            entry
                .elements()
                .into_iter()
                .map(name)
                .collect::<Read<Vec<_>>>()
        };
        let keep_best = self.get(table, "keep_best", |entry| {
            Ok(placed(entry, Drops::KeepBest(entry.count(1)? as usize)))
        });
        let drop_lowest = self.get(table, "drop_lowest", |entry| {
            Ok(placed(entry, Drops::DropLowest(entry.count(0)? as usize)))
        });
        let has_maxima = table.get("max").is_some_and(|max| max.any_table().is_ok());
        let skips_blanks = self
            .get(table, "blank", |entry| {
                entry.one_of(&[("zero", false), ("skip", true)])
            })
            .unwrap_or(false);
        if let Some(divide_by) = table.get("divide_by").filter(|_| skips_blanks) {
            self.faults.push(divide_by.key_error(
                "`divide_by` fixes the denominator, so it cannot go with `blank = \"skip\"`",
            ));
        }
        let (name, weight, items) = (
            self.require(section, "name", name),
            self.require(section, "weight", amount),
            self.require(section, "items", |entry| entry.list(name)),
        );
        let group = Group {
            drops: keep_best.or(drop_lowest),
            max: if has_maxima {
                None
            } else {
                self.get(table, "max", Entry::positive)
            },
            maxima: if has_maxima {
                self.get(table, "max", amounts).unwrap_or_default()
            } else {
                Vec::new()
            },
            weights: self.get(table, "weights", amounts),
            minimum: self.mark(table, "minimum"),
            never_drop: self.get(table, "never_drop", names).unwrap_or_default(),
            bonus: self.get(table, "bonus", names).unwrap_or_default(),
            divide_by: self.get(table, "divide_by", |entry| {
                Ok(placed(entry, entry.count(1)?))
            }),
            is_capped: self.get(table, "cap", Entry::boolean).unwrap_or(false),
            skips_blanks,
            name: name?,
            weight: weight.unwrap_or(Number::ONE),
            items: items.unwrap_or_default(),
        };
        Some(group)
    }

    fn resit(
        &mut self,
        entry: Entry<'_>,
        root: Table<'_>,
        pass: Option<&Number>,
        groups: &[Group],
    ) -> Option<Resit> {
        let section @ (_, table) = self.section(
            entry,
            &["column", "replaces", "average", "pass", "from", "max"],
        )?;
        let is_average = self.get(table, "average", Entry::boolean).unwrap_or(false);
        match (is_average, table.get("replaces")) {
            (true, Some(_)) => self.forbid_both(table, "replaces", "average"),
            (false, None) => self.faults.push(
                entry.error("`resit` needs `replaces` with a group's name, or `average = true`"),
            ),
            _ => {}
        }
        self.faults.extend(
            root.get("pass")
                .is_none()
                .then(|| entry.error("a resit needs the policy to have a `pass` mark")),
        );
        let names = || groups.iter().map(|group| group.name.value.as_str());
        let replaces = self.get(table, "replaces", |entry| {
            let name = entry.string()?;
            names().position(|known| known == name).ok_or_else(|| {
                entry
                    .error(format!("there is no group named {}", quote(name)))
                    .note(suggest(name, names()))
            })
        });
        let (column, from) = (
            self.require(section, "column", name),
            self.mark(table, "from"),
        );
        if let Some(entry) = table
            .get("from")
            .filter(|_| pass.is_some() && from.as_ref() > pass)
        {
            self.faults.push(
                entry.error("`from` is above the `pass` mark, so nobody could take the resit"),
            );
        }
        let max = self.get(table, "max", Entry::positive);
        Some(Resit {
            pass: self.mark(table, "pass").or(pass.cloned())?,
            column: column?,
            replaces,
            from,
            max,
        })
    }

    fn attendance(&mut self, entry: Entry<'_>) -> Option<Attendance> {
        let section @ (_, table) = self.section(entry, &["column", "max_absences", "letter"])?;
        let (column, max_absences) = (
            self.require(section, "column", name),
            self.require(section, "max_absences", amount),
        );
        Some(Attendance {
            letter: self.get(table, "letter", Entry::string).map(str::to_owned),
            column: column?,
            max_absences: max_absences?,
        })
    }

    fn letters(&mut self, root: Table<'_>, source: &Source) -> Vec<(String, Number)> {
        let mut letters = self.get(root, "letters", amounts).unwrap_or_default();
        letters.sort_by(|a, b| b.1.cmp(&a.1));
        for pair in letters.windows(2).filter(|pair| pair[0].1 == pair[1].1) {
            self.faults.push(source.error(
                &pair[1].0.span,
                format!(
                    "{} and {} both start at {}",
                    quote(&pair[0].0.value),
                    quote(&pair[1].0.value),
                    pair[0].1
                ),
            ));
        }
        letters
            .into_iter()
            .map(|(letter, bound)| (letter.value, bound))
            .collect()
    }
}
