//! Reading a policy file, and refusing one that contradicts itself.

use support::config::{Document, Entry, Table};
use support::diagnostic::{Diagnostic, Source};
use support::error::{Error, ErrorKind, Result};
use support::lang::Lang;
use support::number::Number;
use support::text::{quote, suggest};

use super::values::{self, Read};
use super::{Amount, Attendance, Blanks, Group, Policy, Resit, ResitRule, is_reserved};
use crate::sheet::{self, Setting, require_none};

const VERSION: u64 = 1;
const DEFAULT_SCALE: Number = Number::int(10);
const DEFAULT_DECIMALS: u32 = 2;

pub(super) fn policy(source: &Source) -> Result<Policy> {
    let refuse = |fault| Error::new(ErrorKind::Sheet, [fault]);
    let document = Document::parse(source).map_err(refuse)?;
    let mut reader = Reader {
        source,
        table: document.any_root(VERSION).map_err(refuse)?,
        known: vec!["version"],
        scale: DEFAULT_SCALE,
        faults: Vec::new(),
    };
    let policy = reader.policy();
    let mut faults = reader.into_faults();
    faults.sort_by_key(|fault| (fault.line(), fault.column()));
    require_none(faults).map(|()| policy)
}

/// Reads one table. It goes on after a fault, so that one run shows them all.
struct Reader<'a> {
    source: &'a Source,
    table: Table<'a>,
    /// These are the keys that have been asked for. Any other in the table is a fault.
    known: Vec<&'static str>,
    scale: Number,
    faults: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn policy(&mut self) -> Policy {
        self.scale = self.get("scale", Entry::positive).unwrap_or(DEFAULT_SCALE);
        let groups = self.groups();
        let pass = self.mark("pass");
        let (resit, attendance) = (self.get("resit", Ok), self.get("attendance", Ok));
        if let (Some(resit), None) = (resit, self.table.get("pass")) {
            self.faults
                .push(resit.error("a resit needs the policy to have a `pass` mark"));
        }
        let read_resit = |reader: &mut Self, heading| reader.resit(heading, &pass, &groups);
        let decimals = self.get("decimals", values::decimals);
        Policy {
            source: self.source.clone(),
            lang: self.or_default("lang", Lang::parse),
            scale: self.scale.clone(),
            decimals: decimals.unwrap_or(DEFAULT_DECIMALS),
            round: self.get("round", Entry::positive),
            sheets: self.sheet_options(),
            checks_names: self.get("check_names", Entry::boolean).unwrap_or(true),
            resit: resit.and_then(|heading| self.section(heading, read_resit)),
            attendance: attendance.and_then(|heading| self.section(heading, Self::attendance)),
            letters: self.letters(),
            pass,
            groups,
        }
    }

    fn sheet_options(&mut self) -> sheet::Options {
        let mut options = sheet::Options::default();
        for setting in Setting::ALL {
            let read = |entry| values::setting(entry, setting);
            if let Some(values) = self.or_default(setting.spellings().0, read) {
                options.settings.insert(setting, values);
            }
        }
        options
    }

    fn groups(&mut self) -> Vec<Group> {
        let entries = self.or_default("group", |entry| Ok(entry.elements()));
        let mut groups: Vec<Group> = Vec::new();
        for &entry in &entries {
            let Some(group) = self.section(entry, Self::group) else {
                continue;
            };
            // Each group gives its name to a column of the results.
            let name = &group.name.value;
            if is_reserved(name) || groups.iter().any(|earlier| earlier.name.value == *name) {
                let message = format!("the results already have a column {}", quote(name));
                self.faults
                    .push(self.source.error(&group.name.span, message));
            }
            groups.push(group);
        }
        let are_weightless = groups.iter().all(|group| group.weight == Number::ZERO);
        if entries.is_empty() {
            let fault = self.source.error(&(0..0), "the policy has no `[[group]]`");
            let advice = "`gabarito grade SHEET --init` prints a policy to start from";
            self.faults.push(fault.note(advice));
        } else if groups.len() == entries.len() && are_weightless {
            let message = "every group has a weight of 0";
            self.faults
                .push(self.source.error(&groups[0].name.span, message));
        }
        groups
    }

    fn group(&mut self, heading: Entry<'a>) -> Option<Group> {
        self.forbid_both("keep_best", "drop_lowest");
        let keep_best = self.get("keep_best", values::keep_best);
        let blanks = self.get("blank", values::blanks);
        if let (Some(Blanks::Skip), Some(divide_by)) = (blanks, self.table.get("divide_by")) {
            let message =
                "`divide_by` fixes the denominator, so it cannot go with `blank = \"skip\"`";
            self.faults.push(divide_by.key_error(message));
        }
        let name = self.require(heading, "name", values::name);
        let weight = self.require(heading, "weight", values::amount);
        let items = self.require(heading, "items", |entry| entry.list(values::name));
        Some(Group {
            drops: keep_best.or(self.get("drop_lowest", values::drop_lowest)),
            max: self.or_default("max", values::for_items),
            extra_credit: self.or_default("extra_credit", values::for_items),
            weights: self.get("weights", values::amounts),
            minimum: self.mark("minimum"),
            never_drop: self.or_default("never_drop", values::names),
            bonus: self.or_default("bonus", values::names),
            divide_by: self.get("divide_by", values::divide_by),
            is_capped: self.or_default("cap", Entry::boolean),
            blanks,
            // Only now, so that a group with no name still has its other faults found.
            name: name?,
            weight: weight.unwrap_or(Number::ONE),
            items: items.unwrap_or_default(),
        })
    }

    /// `pass` is the course's own mark.
    fn resit(
        &mut self,
        heading: Entry<'a>,
        pass: &Option<Number>,
        groups: &[Group],
    ) -> Option<Resit> {
        if self.or_default("average", Entry::boolean) {
            self.forbid_both("replaces", "average");
        } else if self.table.get("replaces").is_none() {
            let message = "`resit` needs `replaces` with a group's name, or `average = true`";
            self.faults.push(heading.error(message));
        }
        let replaced = self.get("replaces", |entry| group_named(entry, groups));
        let column = self.require(heading, "column", values::name);
        let from = self.mark("from");
        if let Some(entry) = self
            .table
            .get("from")
            .filter(|_| pass.is_some() && from > *pass)
        {
            let message = "`from` is above the `pass` mark, so nobody could take the resit";
            self.faults.push(entry.error(message));
        }
        let extra_credit = self.get("extra_credit", values::amount);
        Some(Resit {
            rule: replaced.map_or(ResitRule::Average, |group| ResitRule::Replaces { group }),
            from,
            max: self.get("max", Entry::positive),
            extra_credit: extra_credit.unwrap_or(Number::ZERO),
            pass: self.mark("pass").or(pass.clone())?,
            column: column?,
        })
    }

    fn attendance(&mut self, heading: Entry<'a>) -> Option<Attendance> {
        let column = self.require(heading, "column", values::name);
        Some(Attendance {
            letter: self.get("letter", Entry::string).map(str::to_owned),
            max_absences: self.require(heading, "max_absences", values::amount)?,
            column: column?,
        })
    }

    fn letters(&mut self) -> Vec<Amount> {
        let mut bounds = self.or_default("letters", values::amounts);
        bounds.sort_by(|a, b| b.value.cmp(&a.value));
        for (first, second) in bounds.iter().zip(bounds.iter().skip(1)) {
            if first.value == second.value {
                let [one, other] = [first, second].map(|bound| quote(&bound.name.value));
                let message = format!("{one} and {other} both start at {}", first.value);
                self.faults
                    .push(self.source.error(&second.name.span, message));
            }
        }
        bounds
    }

    /// The value of `key`, if it is there and sound. If it is unsound, the fault is on record.
    fn get<T>(&mut self, key: &'static str, read: impl FnOnce(Entry<'a>) -> Read<T>) -> Option<T> {
        self.known.push(key);
        let value = read(self.table.get(key)?);
        value.map_err(|fault| self.faults.push(fault)).ok()
    }

    fn or_default<T: Default>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Entry<'a>) -> Read<T>,
    ) -> T {
        self.get(key, read).unwrap_or_default()
    }

    fn require<T>(
        &mut self,
        heading: Entry<'a>,
        key: &'static str,
        read: impl FnOnce(Entry<'a>) -> Read<T>,
    ) -> Option<T> {
        if self.table.get(key).is_none() {
            let message = format!("`{}` needs `{key}`", heading.key());
            self.faults.push(heading.error(message));
        }
        self.get(key, read)
    }

    fn mark(&mut self, key: &'static str) -> Option<Number> {
        let scale = self.scale.clone();
        self.get(key, |entry| values::mark(entry, &scale))
    }

    fn forbid_both(&mut self, first: &str, second: &str) {
        if let (Some(_), Some(entry)) = (self.table.get(first), self.table.get(second)) {
            let message = format!("`{second}` cannot go with `{first}`");
            self.faults.push(entry.key_error(message));
        }
    }

    /// Reads the table under a `heading` such as `[resit]`.
    fn section<T>(
        &mut self,
        heading: Entry<'a>,
        read: impl FnOnce(&mut Self, Entry<'a>) -> Option<T>,
    ) -> Option<T> {
        let table = heading.any_table().map_err(|fault| self.faults.push(fault));
        let mut reader = Self {
            source: self.source,
            table: table.ok()?,
            known: Vec::new(),
            scale: self.scale.clone(),
            faults: Vec::new(),
        };
        let value = read(&mut reader, heading);
        self.faults.extend(reader.into_faults());
        value
    }

    fn into_faults(mut self) -> Vec<Diagnostic> {
        self.faults.extend(self.table.unknown_keys(&self.known));
        self.faults
    }
}

/// The position of the group that `entry` names.
fn group_named(entry: Entry<'_>, groups: &[Group]) -> Read<usize> {
    let name = entry.string()?;
    let known = groups.iter().map(|group| group.name.value.as_str());
    let fault = entry.error(format!("there is no group named {}", quote(name)));
    let position = known.clone().position(|known| known == name);
    position.ok_or_else(|| fault.note(suggest(name, known)))
}
