//! What is known while a policy is fitted to its sheets.

use std::collections::HashMap;
use std::ops::Range;

use super::Guess;
use crate::grading::gradebook::course::Place;
use crate::grading::gradebook::join::Roster;
use crate::grading::gradebook::policy::{Group, Name, Policy};
use crate::grading::sheet::{Column, ColumnRole, Sheet, Use};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;

/// Goes on after a fault, so that one run shows all that is wrong with a policy's fit to the
/// sheets.
pub(super) struct Binder<'a> {
    pub policy: &'a Policy,
    pub sheets: &'a [Sheet],
    pub roster: &'a Roster<'a>,
    /// Every column, with those of later sections that are the same. The first stands for them all.
    pub columns: Vec<Vec<Place>>,
    /// The columns that are taken so far.
    pub roles: HashMap<Place, Role<'a>>,
    /// The same, for the account of the sheets.
    pub uses: Vec<Use>,
    /// Columns that a name may or may not stand for, and why that is in doubt.
    pub unsure: Vec<(Name, Place, &'a str)>,
    pub guesses: Vec<Guess>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role<'a> {
    Item { group: &'a str },
    ResitOrAttendance,
}

impl<'a> Binder<'a> {
    pub(super) fn new(policy: &'a Policy, sheets: &'a [Sheet], roster: &'a Roster<'a>) -> Self {
        let faults = sheets.iter().flat_map(|sheet| &sheet.faults);
        let warnings = sheets.iter().flat_map(|sheet| &sheet.warnings);
        Self {
            policy,
            sheets,
            roster,
            columns: across_sections(sheets, roster),
            roles: HashMap::new(),
            uses: Vec::new(),
            unsure: Vec::new(),
            guesses: Vec::new(),
            faults: faults.chain(&roster.faults).cloned().collect(),
            warnings: warnings.chain(&roster.warnings).cloned().collect(),
        }
    }

    pub(super) fn column(&self, place: Place) -> &'a Column {
        &self.sheets[place.sheet].columns[place.column]
    }

    /// The column at `place`, and the same one in each other section.
    pub(super) fn in_sections(&self, place: Place) -> Vec<Place> {
        let found = self
            .columns
            .binary_search_by_key(&place, |places| places[0]);
        found.map_or(vec![place], |at| self.columns[at].clone())
    }

    pub(super) fn is_resit_or_attendance(&self, place: Place) -> bool {
        self.roles.get(&place) == Some(&Role::ResitOrAttendance)
    }

    /// `maximum` is set if it comes from the sheet.
    pub(super) fn record_use(&mut self, place: Place, purpose: &str, maximum: Option<Number>) {
        for Place { sheet, column } in self.in_sections(place) {
            self.uses.push(Use {
                sheet,
                column,
                purpose: purpose.to_owned(),
                maximum: maximum.clone(),
            });
        }
    }

    /// Notes the `line` that would settle a doubt about `group`, for `--init`.
    pub(super) fn guess(&mut self, group: &Group, line: &str, reason: &str) {
        let [group, line, reason] = [&*group.name.value, line, reason].map(str::to_owned);
        self.guesses.push(Guess {
            group,
            line,
            reason,
        });
    }

    /// Records a fault at a place in the policy.
    pub(super) fn refuse(&mut self, span: &Range<usize>, message: impl AsRef<str>) {
        self.faults.push(self.policy.source.error(span, message));
    }

    pub(super) fn refuse_with_advice(
        &mut self,
        span: &Range<usize>,
        message: String,
        advice: &str,
    ) {
        let fault = self.policy.source.error(span, message);
        self.faults.push(fault.note(advice));
    }
}

/// Gathers the columns of one title from sheets that have no student in common.
fn across_sections(sheets: &[Sheet], roster: &Roster<'_>) -> Vec<Vec<Place>> {
    let mut all: Vec<Vec<Place>> = Vec::new();
    let mut by_title: HashMap<(&str, bool), Vec<usize>> = HashMap::new();
    for (position, sheet) in sheets.iter().enumerate() {
        for column in &sheet.columns {
            let place = Place {
                sheet: position,
                column: column.index,
            };
            let is_twin = matches!(column.role, ColumnRole::Twin { .. });
            let namesakes = by_title.entry((column.title.key(), is_twin)).or_default();
            let is_apart = |&&at: &&usize| {
                all[at]
                    .iter()
                    .all(|other| !roster.overlap(position, other.sheet))
            };
            match namesakes.iter().find(is_apart) {
                Some(&at) => all[at].push(place),
                None if column.title.text.is_empty() => {}
                None => {
                    namesakes.push(all.len());
                    all.push(vec![place]);
                }
            }
        }
    }
    all
}
