//! Reading a policy file, and refusing one that contradicts itself.

use support::config::{Document, Entry, Table};
use support::diagnostic::{Diagnostic, Source};
use support::error::{Error, ErrorKind, Result};
use support::lang::Lang;
use support::number::Number;
use support::text::{folded, quote, suggest};

use super::policy::{
    Amount, Attendance, Blanks, ColumnName, Drops, ItemGroup, Placed, Policy, ResitPolicy,
    ResitRule, is_reserved,
};
use crate::sheet::{self, Setting, require_none};

const VERSION: u64 = 1;
const DEFAULT_SCALE: Number = Number::int(10);
const DEFAULT_DECIMALS: u32 = 2;
const MAX_DECIMALS: u64 = 12;

pub(super) fn read(source: &Source) -> Result<Policy> {
    let refuse = |fault| Error::new(ErrorKind::Sheet, [fault]);
    let document = Document::parse(source).map_err(refuse)?;
    let mut reader = PolicyReader {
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
struct PolicyReader<'a> {
    source: &'a Source,
    table: Table<'a>,
    /// The keys that have been asked for. Any other in the table is a fault.
    known: Vec<&'static str>,
    scale: Number,
    faults: Vec<Diagnostic>,
}

impl<'a> PolicyReader<'a> {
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
        let decimals = self.get("decimals", read_decimals);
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

    fn sheet_options(&mut self) -> sheet::SheetOptions {
        let mut options = sheet::SheetOptions::default();
        for setting in Setting::ALL {
            let read = |entry| read_setting(entry, setting);
            if let Some(values) = self.or_default(setting.spellings().0, read) {
                options.settings.insert(setting, values);
            }
        }
        options
    }

    fn groups(&mut self) -> Vec<ItemGroup> {
        let entries = self.or_default("group", |entry| Ok(entry.elements()));
        let mut groups: Vec<ItemGroup> = Vec::new();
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

    fn group(&mut self, heading: Entry<'a>) -> Option<ItemGroup> {
        self.forbid_both("keep_best", "drop_lowest");
        let keep_best = self.count("keep_best", 1, |kept| Drops::KeepBest(kept as usize));
        let drop_lowest = |count| Drops::DropLowest(count as usize);
        let blanks = self.get("blank", read_blanks);
        if let (Some(Blanks::Skip), Some(divide_by)) = (blanks, self.table.get("divide_by")) {
            let message =
                "`divide_by` fixes the denominator, so it cannot go with `blank = \"skip\"`";
            self.faults.push(divide_by.key_error(message));
        }
        let name = self.require(heading, "name", read_name);
        let weight = self.require(heading, "weight", read_amount);
        let items = self.require(heading, "items", |entry| entry.list(read_name));
        Some(ItemGroup {
            drops: keep_best.or(self.count("drop_lowest", 0, drop_lowest)),
            max: self.or_default("max", read_for_items),
            extra_credit: self.or_default("extra_credit", read_for_items),
            weights: self.get("weights", read_amounts),
            minimum: self.mark("minimum"),
            never_drop: self.or_default("never_drop", read_names),
            bonus: self.or_default("bonus", read_names),
            divide_by: self.count("divide_by", 1, |items| items),
            is_capped: self.or_default("cap", Entry::boolean),
            blanks,
            // Only now, so that a group with no name still has its other faults found.
            name: name?,
            weight: weight.unwrap_or(Number::ONE),
            items: items.unwrap_or_default(),
        })
    }

    /// Reads `[resit]`, given the course's own `pass` mark.
    fn resit(
        &mut self,
        heading: Entry<'a>,
        pass: &Option<Number>,
        groups: &[ItemGroup],
    ) -> Option<ResitPolicy> {
        if self.or_default("average", Entry::boolean) {
            self.forbid_both("replaces", "average");
        } else if self.table.get("replaces").is_none() {
            let message = "`resit` needs `replaces` with a group's name, or `average = true`";
            self.faults.push(heading.error(message));
        }
        let replaced = self.get("replaces", |entry| group_named(entry, groups));
        let column = self.require(heading, "column", read_name);
        let from = self.mark("from");
        if let Some(entry) = self.table.get("from")
            && pass.is_some()
            && from > *pass
        {
            let message = "`from` is above the `pass` mark, so nobody could take the resit";
            self.faults.push(entry.error(message));
        }
        let extra_credit = self.get("extra_credit", read_amount);
        Some(ResitPolicy {
            rule: replaced.map_or(ResitRule::Average, |group| ResitRule::Replaces { group }),
            from,
            max: self.get("max", Entry::positive),
            extra_credit: extra_credit.unwrap_or(Number::ZERO),
            pass: self.mark("pass").or(pass.clone())?,
            column: column?,
        })
    }

    fn attendance(&mut self, heading: Entry<'a>) -> Option<Attendance> {
        let column = self.require(heading, "column", read_name);
        Some(Attendance {
            letter: self.get("letter", Entry::string).map(str::to_owned),
            max_absences: self.require(heading, "max_absences", read_amount)?,
            column: column?,
        })
    }

    fn letters(&mut self) -> Vec<Amount> {
        let mut bounds = self.or_default("letters", read_amounts);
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
    fn get<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Entry<'a>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.known.push(key);
        let value = read(self.table.get(key)?);
        value.map_err(|fault| self.faults.push(fault)).ok()
    }

    fn or_default<T: Default>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Entry<'a>) -> Result<T, Diagnostic>,
    ) -> T {
        self.get(key, read).unwrap_or_default()
    }

    fn require<T>(
        &mut self,
        heading: Entry<'a>,
        key: &'static str,
        read: impl FnOnce(Entry<'a>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        if self.table.get(key).is_none() {
            let message = format!("`{}` needs `{key}`", heading.key());
            self.faults.push(heading.error(message));
        }
        self.get(key, read)
    }

    /// Reads a grade that a perfect student must be able to reach.
    fn mark(&mut self, key: &'static str) -> Option<Number> {
        let scale = self.scale.clone();
        self.get(key, |entry| {
            let mark = read_amount(entry)?;
            if mark > scale {
                return Err(entry.must_be(format!("at most the `scale`, which is {scale}")));
            }
            Ok(mark)
        })
    }

    /// Reads a whole number of at least `least`, and keeps what `make` makes of it.
    fn count<T>(&mut self, key: &'static str, least: u64, make: fn(u64) -> T) -> Option<Placed<T>> {
        self.get(key, |entry| Ok(placed(entry, make(entry.count(least)?))))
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
fn group_named(entry: Entry<'_>, groups: &[ItemGroup]) -> Result<usize, Diagnostic> {
    let name = entry.string()?;
    let known = groups.iter().map(|group| group.name.value.as_str());
    let fault = entry.error(format!("there is no group named {}", quote(name)));
    let position = known.clone().position(|known| known == name);
    position.ok_or_else(|| fault.note(suggest(name, known)))
}

fn placed<T>(entry: Entry<'_>, value: T) -> Placed<T> {
    Placed {
        value,
        span: entry.span(),
    }
}

fn read_name(entry: Entry<'_>) -> Result<ColumnName, Diagnostic> {
    let text = entry.string()?;
    if folded(text).is_empty() && !text.contains('*') {
        return Err(entry.must_be("a name with a letter or a digit in it"));
    }
    Ok(placed(entry, text.to_owned()))
}

/// A list of names, which may be empty.
fn read_names(entry: Entry<'_>) -> Result<Vec<ColumnName>, Diagnostic> {
    entry.elements().into_iter().map(read_name).collect()
}

fn read_amount(entry: Entry<'_>) -> Result<Number, Diagnostic> {
    let number = entry.number()?;
    if number.is_negative() {
        return Err(entry.must_be("0 or more"));
    }
    Ok(number)
}

/// Reads a table such as `{ A1 = 40, A2 = 60 }`.
fn read_amounts(entry: Entry<'_>) -> Result<Vec<Amount>, Diagnostic> {
    let mut amounts = Vec::new();
    for item in entry.any_table()?.entries() {
        let name = Placed {
            value: item.key().to_owned(),
            span: item.key_span(),
        };
        let value = read_amount(item)?;
        amounts.push(Amount { name, value });
    }
    Ok(amounts)
}

/// Reads one number for all the items, or a table of them by name.
fn read_for_items(entry: Entry<'_>) -> Result<Vec<Amount>, Diagnostic> {
    if entry.any_table().is_ok() {
        return read_amounts(entry);
    }
    let (name, value) = (placed(entry, "*".to_owned()), entry.positive()?);
    Ok(vec![Amount { name, value }])
}

fn read_decimals(entry: Entry<'_>) -> Result<u32, Diagnostic> {
    let places = entry.count(0)?;
    if places > MAX_DECIMALS {
        return Err(entry.must_be(format!("at most {MAX_DECIMALS}")));
    }
    Ok(places as u32)
}

fn read_blanks(entry: Entry<'_>) -> Result<Blanks, Diagnostic> {
    entry.one_of(&[("zero", Blanks::Zero), ("skip", Blanks::Skip)])
}

/// The values of a setting about the sheets. A switch that is off gives `None`.
fn read_setting(entry: Entry<'_>, setting: Setting) -> Result<Option<Vec<String>>, Diagnostic> {
    let value = |name: ColumnName| name.value;
    Ok(match setting {
        Setting::Id => Some(vec![entry.string()?.to_owned()]),
        Setting::PadRows | Setting::TrustFormulas => entry.boolean()?.then(Vec::new),
        _ => Some(read_names(entry)?.into_iter().map(value).collect()),
    })
}
