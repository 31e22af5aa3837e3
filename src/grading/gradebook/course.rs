//! Ties a policy's names to the sheets' columns.

use super::policy::{Name, Policy};
use crate::grading::sheet::{Column, Score, Sheet, require_none};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::Result;
use crate::support::number::Number;
use crate::support::text::{folded, listed, nearest, quote, suggest};

/// A sheet, and a column of it.
pub(super) type Place = (usize, usize);

pub(super) struct Item {
    pub title: String,
    pub max: Number,
    /// Set in a group with `weights`.
    pub weight: Option<Number>,
    /// What one point of the score adds to the group's points, and what the item adds to its points possible.
    pub worth: Number,
    pub possible: Number,
    pub is_bonus: bool,
    pub may_drop: bool,
    pub place: Place,
}

pub(crate) struct Student {
    pub id: String,
    pub name: String,
    /// By group, then by item.
    pub(super) scores: Vec<Vec<Score>>,
    pub(super) resit: Option<Number>,
    pub(super) absences: Number,
}

/// A policy with its items found, and the students that it applies to.
pub(crate) struct Course<'p> {
    pub(super) policy: &'p Policy,
    /// By group.
    pub(super) items: Vec<Vec<Item>>,
    pub(super) resit_max: Number,
    pub students: Vec<Student>,
    pub warnings: Vec<Diagnostic>,
}

impl<'p> Course<'p> {
    pub(crate) fn new(policy: &'p Policy, sheets: &[Sheet]) -> Result<Self> {
        let all =
            |part: fn(&Sheet) -> &Vec<Diagnostic>| sheets.iter().flat_map(part).cloned().collect();
        let mut binder = Binder {
            policy,
            sheets,
            used: Vec::new(),
            faults: all(|sheet| &sheet.faults),
            warnings: all(|sheet| &sheet.warnings),
        };
        let absences = policy
            .attendance
            .as_ref()
            .and_then(|attendance| binder.one_column(&attendance.column));
        let has_resit = policy
            .resit
            .as_ref()
            .filter(|resit| !binder.matching(&resit.column).is_empty());
        let resit = has_resit.and_then(|resit| binder.one_column(&resit.column));
        binder
            .used
            .extend(absences.into_iter().chain(resit).map(|place| (place, None)));
        let items: Vec<Vec<Item>> = policy
            .groups
            .iter()
            .map(|group| binder.items(group))
            .collect();
        policy
            .resit
            .iter()
            .filter(|_| has_resit.is_none())
            .for_each(|resit| binder.explain_missing_resit(&resit.column));
        let stated_max = policy.resit.as_ref().and_then(|resit| resit.max.clone());
        let resit_max = stated_max
            .or_else(|| {
                resit
                    .and_then(|place| binder.sheet_maximum(place))
                    .filter(|max| *max > Number::ZERO)
            })
            .unwrap_or(policy.scale.clone());

        let rows = binder.join();
        let students: Vec<Student> = rows
            .iter()
            .filter_map(|rows| {
                binder.student(
                    rows,
                    &items,
                    resit.map(|place| (place, &resit_max)),
                    absences,
                )
            })
            .collect();
        if binder.faults.is_empty() {
            binder.warn_of_empty_columns(&items, &students);
        }
        require_none(binder.faults)?;
        Ok(Self {
            policy,
            items,
            resit_max,
            students,
            warnings: binder.warnings,
        })
    }
}

/// Collects every fault of a policy's fit to the sheets.
pub(super) struct Binder<'a> {
    pub policy: &'a Policy,
    pub sheets: &'a [Sheet],
    /// The columns that have a role, each with its group's name if it is an item.
    pub used: Vec<(Place, Option<&'a str>)>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Binder<'a> {
    pub(super) fn column(&self, (sheet, column): Place) -> &'a Column {
        &self.sheets[sheet].columns[column]
    }

    pub(super) fn places(&self) -> impl Iterator<Item = Place> + use<'a> {
        self.sheets
            .iter()
            .enumerate()
            .flat_map(|(position, sheet)| {
                sheet
                    .columns
                    .iter()
                    .map(move |column| (position, column.index))
            })
    }

    pub(super) fn matching(&self, name: &Name) -> Vec<Place> {
        let pattern = name.pattern();
        self.places()
            .filter(|&place| pattern.matches(self.column(place)))
            .collect()
    }

    pub(super) fn refuse(&mut self, span: &std::ops::Range<usize>, message: String, note: &str) {
        self.faults
            .push(self.policy.source.error(span, message).note(note));
    }

    pub(super) fn refuse_twice(&mut self, name: &Name, places: &[Place]) {
        let described = places.iter().map(|&(sheet, column)| {
            format!(
                "{} (column {} of {})",
                quote(&self.column((sheet, column)).title),
                column + 1,
                self.sheets[sheet].file
            )
        });
        let message = format!(
            "{} matches more than one column: {}",
            quote(&name.value),
            listed(described, "and")
        );
        self.refuse(
            &name.span,
            message,
            "write the whole title, or rename one of them",
        );
    }

    pub(super) fn refuse_missing(&mut self, name: &Name) {
        let files = listed(self.sheets.iter().map(|sheet| &sheet.file), "or");
        let named: Vec<&Name> = self
            .policy
            .groups
            .iter()
            .flat_map(|group| &group.items)
            .collect();
        let columns = || {
            self.places()
                .map(|place| self.column(place))
                .filter(|column| !column.is_extra)
        };
        // A column that the policy names already is not what was meant, if there is any other.
        let free: Vec<&str> = columns()
            .filter(|column| !named.iter().any(|name| name.pattern().matches(column)))
            .map(|column| column.short.as_str())
            .collect();
        let advice = suggest(
            &name.value,
            if free.is_empty() {
                columns().map(|column| column.short.as_str()).collect()
            } else {
                free
            },
        );
        self.refuse(
            &name.span,
            format!("there is no column {} in {files}", quote(&name.value)),
            &advice,
        );
    }

    pub(super) fn one_column(&mut self, name: &Name) -> Option<Place> {
        match self.matching(name)[..] {
            [only] => return Some(only),
            [] => self.refuse_missing(name),
            ref several => self.refuse_twice(name, several),
        }
        None
    }

    /// Before the resit has been held, a sheet has no column for it. A near miss is more likely a slip.
    pub(super) fn explain_missing_resit(&mut self, name: &Name) {
        let free: Vec<String> = self
            .places()
            .filter(|place| {
                !self.column(*place).is_extra && self.used.iter().all(|used| used.0 != *place)
            })
            .map(|place| folded(&self.column(place).short))
            .collect();
        if nearest(&folded(&name.value), free.iter().map(String::as_str)).is_some() {
            return self.refuse_missing(name);
        }
        self.warnings.push(Diagnostic::warning(format!(
            "there is no column {}, so nobody has taken the resit yet",
            quote(&name.value)
        )));
    }

    pub(super) fn sheet_maximum(&mut self, (sheet, column): Place) -> Option<Number> {
        self.sheets[sheet]
            .maximum(column)
            .map_err(|fault| self.faults.push(fault))
            .ok()
            .flatten()
    }
}
