//! Reading a policy file, and refusing one that contradicts itself.

use super::values::{self, Read};
use super::{Attendance, Blanks, Group, Letter, Policy, Resit, ResitRule, is_reserved};
use crate::grading::sheet::{self, Setting, require_none};
use crate::support::config::{Document, Entry, Table};
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::lang::Lang;
use crate::support::number::Number;
use crate::support::text::{quote, suggest};

const VERSION: u64 = 1;
const KEYS: [&str; 18] = [
    "version",
    "lang",
    "scale",
    "decimals",
    "round",
    "pass",
    "id",
    "exclude_columns",
    "ignore_rows",
    "student_rows",
    "max_rows",
    "pad_rows",
    "trust_formulas",
    "check_names",
    "group",
    "resit",
    "attendance",
    "letters",
];
const GROUP_KEYS: [&str; 14] = [
    "name",
    "weight",
    "items",
    "keep_best",
    "drop_lowest",
    "max",
    "extra_credit",
    "weights",
    "minimum",
    "never_drop",
    "bonus",
    "divide_by",
    "cap",
    "blank",
];
const RESIT_KEYS: [&str; 7] = [
    "column",
    "replaces",
    "average",
    "pass",
    "from",
    "max",
    "extra_credit",
];
const ATTENDANCE_KEYS: [&str; 3] = ["column", "max_absences", "letter"];

const DEFAULT_SCALE: Number = Number::int(10);
const DEFAULT_DECIMALS: u32 = 2;

pub(super) fn policy(source: &Source) -> Result<Policy> {
    let refuse = |fault| Error::new(ErrorKind::Sheet, [fault]);
    let document = Document::parse(source).map_err(refuse)?;
    let root = document.any_root(VERSION).map_err(refuse)?;
    let mut reader = Reader {
        source,
        root,
        scale: DEFAULT_SCALE,
        faults: root.unknown_keys(&KEYS).collect(),
    };
    let policy = reader.policy();

    let mut faults = reader.faults;
    faults.sort_by_key(|fault| (fault.line(), fault.column()));
    require_none(faults)?;
    Ok(policy)
}

/// Goes on after a fault, so that one run shows them all.
struct Reader<'a> {
    source: &'a Source,
    root: Table<'a>,
    scale: Number,
    faults: Vec<Diagnostic>,
}

/// A table such as `[resit]`, with the heading that a message about all of it points at.
#[derive(Clone, Copy)]
struct Section<'a> {
    heading: Entry<'a>,
    table: Table<'a>,
}

impl<'a> Reader<'a> {
    fn policy(&mut self) -> Policy {
        let root = self.root;
        if let Some(scale) = self.get(root, "scale", Entry::positive) {
            self.scale = scale;
        }
        let groups = self.groups();
        self.check_group_names(&groups);
        let pass = self.mark(root, "pass");
        let decimals = self.get(root, "decimals", values::decimals);
        Policy {
            source: self.source.clone(),
            lang: self.get(root, "lang", Lang::parse).unwrap_or_default(),
            scale: self.scale.clone(),
            decimals: decimals.unwrap_or(DEFAULT_DECIMALS),
            round: self.get(root, "round", Entry::positive),
            sheets: self.sheet_options(),
            checks_names: self
                .get(root, "check_names", Entry::boolean)
                .unwrap_or(true),
            resit: self.resit(pass.as_ref(), &groups),
            attendance: self.attendance(),
            letters: self.letters(),
            pass,
            groups,
        }
    }

    fn sheet_options(&mut self) -> sheet::Options {
        use Setting::{
            ExcludeColumns, Id, IgnoreRows, MaxRows, PadRows, StudentRows, TrustFormulas,
        };
        let mut options = sheet::Options::default();
        for setting in [
            Id,
            ExcludeColumns,
            IgnoreRows,
            StudentRows,
            MaxRows,
            PadRows,
            TrustFormulas,
        ] {
            let read = |entry: Entry<'a>| match setting {
                Id => Ok(Some(vec![entry.string()?.to_owned()])),
                PadRows | TrustFormulas => Ok(entry.boolean()?.then(Vec::new)),
                _ => Ok(Some(
                    values::names(entry)?
                        .into_iter()
                        .map(|name| name.value)
                        .collect(),
                )),
            };
            let values = self.get(self.root, setting.spellings().0, read).flatten();
            options
                .settings
                .extend(values.map(|values| (setting, values)));
        }
        options
    }

    fn groups(&mut self) -> Vec<Group> {
        let entries = self.root.get("group").map_or(Vec::new(), Entry::elements);
        if entries.is_empty() {
            let fault = self.source.error(&(0..0), "the policy has no `[[group]]`");
            let advice = "`gabarito grade SHEET --init` prints a policy to start from";
            self.faults.push(fault.note(advice));
            return Vec::new();
        }
        let groups: Vec<Group> = entries
            .iter()
            .filter_map(|&entry| self.group(entry))
            .collect();
        let are_all_read = groups.len() == entries.len();
        if are_all_read && groups.iter().all(|group| group.weight == Number::ZERO) {
            let span = &groups[0].name.span;
            self.faults
                .push(self.source.error(span, "every group has a weight of 0"));
        }
        groups
    }

    /// Each group gives its name to a column of the results.
    fn check_group_names(&mut self, groups: &[Group]) {
        for (position, group) in groups.iter().enumerate() {
            let name = &group.name.value;
            let is_repeated = groups[..position]
                .iter()
                .any(|earlier| earlier.name.value == *name);
            if is_repeated || is_reserved(name) {
                let message = format!("the results already have a column {}", quote(name));
                self.faults
                    .push(self.source.error(&group.name.span, message));
            }
        }
    }

    fn group(&mut self, heading: Entry<'a>) -> Option<Group> {
        let section = self.section(heading, &GROUP_KEYS)?;
        let table = section.table;

        self.forbid_both(table, "keep_best", "drop_lowest");
        let keep_best = self.get(table, "keep_best", values::keep_best);
        let drop_lowest = self.get(table, "drop_lowest", values::drop_lowest);

        let blanks = self.get(table, "blank", values::blanks);
        if blanks == Some(Blanks::Skip)
            && let Some(divide_by) = table.get("divide_by")
        {
            let message =
                "`divide_by` fixes the denominator, so it cannot go with `blank = \"skip\"`";
            self.faults.push(divide_by.key_error(message));
        }

        let name = self.require(section, "name", values::name);
        let weight = self.require(section, "weight", values::amount);
        let items = self.require(section, "items", |entry| entry.list(values::name));

        Some(Group {
            drops: keep_best.or(drop_lowest),
            max: self
                .get(table, "max", values::for_items)
                .unwrap_or_default(),
            extra_credit: self
                .get(table, "extra_credit", values::for_items)
                .unwrap_or_default(),
            weights: self.get(table, "weights", values::amounts),
            minimum: self.mark(table, "minimum"),
            never_drop: self
                .get(table, "never_drop", values::names)
                .unwrap_or_default(),
            bonus: self.get(table, "bonus", values::names).unwrap_or_default(),
            divide_by: self.get(table, "divide_by", values::divide_by),
            is_capped: self.get(table, "cap", Entry::boolean).unwrap_or(false),
            blanks,
            // Only now, so that a group with no name still has its other faults found.
            name: name?,
            weight: weight.unwrap_or(Number::ONE),
            items: items.unwrap_or_default(),
        })
    }

    fn resit(&mut self, course_pass: Option<&Number>, groups: &[Group]) -> Option<Resit> {
        let section = self.section(self.root.get("resit")?, &RESIT_KEYS)?;
        let Section { heading, table } = section;

        let rule = self.resit_rule(section, groups);
        if self.root.get("pass").is_none() {
            let message = "a resit needs the policy to have a `pass` mark";
            self.faults.push(heading.error(message));
        }
        let column = self.require(section, "column", values::name);
        let from = self.mark(table, "from");
        if let (Some(from), Some(pass)) = (&from, course_pass)
            && from > pass
            && let Some(entry) = table.get("from")
        {
            let message = "`from` is above the `pass` mark, so nobody could take the resit";
            self.faults.push(entry.error(message));
        }
        let max = self.get(table, "max", Entry::positive);
        let extra_credit = self.get(table, "extra_credit", values::amount);
        let own_pass = self.mark(table, "pass");
        Some(Resit {
            column: column?,
            rule,
            pass: own_pass.or(course_pass.cloned())?,
            from,
            max,
            extra_credit: extra_credit.unwrap_or(Number::ZERO),
        })
    }

    fn resit_rule(&mut self, section: Section<'a>, groups: &[Group]) -> ResitRule {
        let Section { heading, table } = section;
        let is_average = self.get(table, "average", Entry::boolean).unwrap_or(false);
        if is_average {
            self.forbid_both(table, "replaces", "average");
        } else if table.get("replaces").is_none() {
            let message = "`resit` needs `replaces` with a group's name, or `average = true`";
            self.faults.push(heading.error(message));
        }
        match self.get(table, "replaces", |entry| group_named(entry, groups)) {
            Some(group) => ResitRule::Replaces { group },
            None => ResitRule::Average,
        }
    }

    fn attendance(&mut self) -> Option<Attendance> {
        let section = self.section(self.root.get("attendance")?, &ATTENDANCE_KEYS)?;
        let column = self.require(section, "column", values::name);
        let max_absences = self.require(section, "max_absences", values::amount);
        let letter = self.get(section.table, "letter", Entry::string);
        Some(Attendance {
            column: column?,
            max_absences: max_absences?,
            letter: letter.map(str::to_owned),
        })
    }

    fn letters(&mut self) -> Vec<Letter> {
        let mut bounds = self
            .get(self.root, "letters", values::amounts)
            .unwrap_or_default();
        bounds.sort_by(|a, b| b.value.cmp(&a.value));
        for (first, second) in bounds.iter().zip(bounds.iter().skip(1)) {
            if first.value == second.value {
                let message = format!(
                    "{} and {} both start at {}",
                    quote(&first.name.value),
                    quote(&second.name.value),
                    first.value
                );
                self.faults
                    .push(self.source.error(&second.name.span, message));
            }
        }
        let letters = bounds.into_iter().map(|bound| Letter {
            name: bound.name.value,
            from: bound.value,
        });
        letters.collect()
    }

    /// The value that was read, or else `None` with the fault on record.
    fn record<T>(&mut self, read: Read<T>) -> Option<T> {
        match read {
            Ok(value) => Some(value),
            Err(fault) => {
                self.faults.push(fault);
                None
            }
        }
    }

    fn get<T>(
        &mut self,
        table: Table<'a>,
        key: &str,
        convert: impl FnOnce(Entry<'a>) -> Read<T>,
    ) -> Option<T> {
        let entry = table.get(key)?;
        self.record(convert(entry))
    }

    fn require<T>(
        &mut self,
        section: Section<'a>,
        key: &str,
        convert: impl FnOnce(Entry<'a>) -> Read<T>,
    ) -> Option<T> {
        let Section { heading, table } = section;
        if table.get(key).is_none() {
            let message = format!("`{}` needs `{key}`", heading.key());
            self.faults.push(heading.error(message));
        }
        self.get(table, key, convert)
    }

    fn mark(&mut self, table: Table<'a>, key: &str) -> Option<Number> {
        let entry = table.get(key)?;
        self.record(values::mark(entry, &self.scale))
    }

    fn section(&mut self, heading: Entry<'a>, known: &[&str]) -> Option<Section<'a>> {
        let table = self.record(heading.any_table())?;
        self.faults.extend(table.unknown_keys(known));
        Some(Section { heading, table })
    }

    fn forbid_both(&mut self, table: Table<'a>, first: &str, second: &str) {
        if table.get(first).is_some()
            && let Some(entry) = table.get(second)
        {
            let message = format!("`{second}` cannot go with `{first}`");
            self.faults.push(entry.key_error(message));
        }
    }
}

/// The position of the group that `entry` names.
fn group_named(entry: Entry<'_>, groups: &[Group]) -> Read<usize> {
    let name = entry.string()?;
    if let Some(position) = groups.iter().position(|group| group.name.value == name) {
        return Ok(position);
    }
    let known = groups.iter().map(|group| group.name.value.as_str());
    let fault = entry.error(format!("there is no group named {}", quote(name)));
    Err(fault.note(suggest(name, known)))
}
