//! What is known while a policy is fitted to its sheets.

use std::collections::HashMap;
use std::ops::Range;

use support::diagnostic::Diagnostic;
use support::number::Number;

use super::Guess;
use crate::gradebook::course::Place;
use crate::gradebook::policy::{Group, Name, Policy};
use crate::people::Join;
use crate::sheet::{Column, ColumnRole, Sheet, Use};

/// Goes on after a fault, so that one run shows all that is wrong with a policy's fit to the
/// sheets.
pub(super) struct Binder<'a> {
    pub policy: &'a Policy,
    pub sheets: &'a [Sheet],
    pub join: &'a Join<'a>,
    /// Each column of the class has a part in every section. The first stands for them all.
    pub columns: Vec<Vec<Part<'a>>>,
    /// Each column that is taken so far has its group's name. The resit and the absences have none.
    pub taken: HashMap<Place, Option<&'a str>>,
    /// The same, for the account of the sheets.
    pub uses: Vec<Use>,
    /// Columns that a name may or may not stand for, and why that is in doubt.
    pub unsure: Vec<(Name, Place, &'a str)>,
    pub guesses: Vec<Guess>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// A column, with the position of its sheet.
pub(super) type Part<'a> = (usize, &'a Column);

impl<'a> Binder<'a> {
    pub(super) fn new(policy: &'a Policy, sheets: &'a [Sheet], join: &'a Join<'a>) -> Self {
        let faults = sheets.iter().flat_map(|sheet| &sheet.faults);
        let warnings = sheets.iter().flat_map(|sheet| &sheet.warnings);
        Self {
            policy,
            sheets,
            join,
            columns: across_sections(sheets, join),
            taken: HashMap::new(),
            uses: Vec::new(),
            unsure: Vec::new(),
            guesses: Vec::new(),
            faults: faults.chain(&join.faults).cloned().collect(),
            warnings: warnings.chain(&join.warnings).cloned().collect(),
        }
    }

    pub(super) fn column(&self, place: Place) -> &'a Column {
        self.columns[place][0].1
    }

    pub(super) fn sheet(&self, place: Place) -> &'a Sheet {
        &self.sheets[self.columns[place][0].0]
    }

    /// The greatest number in any of these columns.
    pub(super) fn highest(&self, places: &[Place]) -> f64 {
        let parts = places.iter().flat_map(|&place| &self.columns[place]);
        parts.fold(0.0, |most, (_, column)| column.content.highest.max(most))
    }

    /// `maximum` is set if it comes from the sheet.
    pub(super) fn record_use(&mut self, place: Place, purpose: &str, maximum: Option<Number>) {
        for &(sheet, column) in &self.columns[place] {
            self.uses.push(Use {
                sheet,
                column: column.index,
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

    /// Records a fault at a place in the policy. The `advice` may be empty.
    pub(super) fn refuse(&mut self, span: &Range<usize>, message: impl AsRef<str>, advice: &str) {
        let fault = self.policy.source.error(span, message);
        self.faults.push(fault.note(advice));
    }
}

/// Gathers the columns of one title from sheets that have no student in common.
fn across_sections<'a>(sheets: &'a [Sheet], join: &Join<'_>) -> Vec<Vec<Part<'a>>> {
    let mut all: Vec<Vec<Part<'_>>> = Vec::new();
    let mut by_title: HashMap<(&str, bool), Vec<Place>> = HashMap::new();
    for (sheet, Sheet { columns, .. }) in sheets.iter().enumerate() {
        for column in columns.iter().filter(|one| !one.title.text.is_empty()) {
            let is_twin = matches!(column.role, ColumnRole::Twin { .. });
            let namesakes = by_title.entry((column.title.key(), is_twin)).or_default();
            let overlaps = |(other, _): &Part<'_>| join.overlap(sheet, *other);
            match namesakes.iter().find(|&&at| !all[at].iter().any(overlaps)) {
                Some(&at) => all[at].push((sheet, column)),
                None => {
                    namesakes.push(all.len());
                    all.push(vec![(sheet, column)]);
                }
            }
        }
    }
    all
}
