//! What is known while a policy is fitted to its sheets.

use std::collections::HashMap;
use std::ops::Range;

use crate::grading::gradebook::course::Place;
use crate::grading::gradebook::policy::{Name, Policy};
use crate::grading::sheet::{Column, Maximum, Sheet, Use};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::quote;

/// Goes on after a fault, so that one run shows all that is wrong with a policy's fit to the
/// sheets.
pub(super) struct Binder<'a> {
    pub policy: &'a Policy,
    pub sheets: &'a [Sheet],
    /// The columns that are taken so far.
    pub roles: HashMap<Place, Role<'a>>,
    /// The same, for the account of the sheets.
    pub uses: Vec<Use>,
    /// Columns that a name may or may not stand for, and why that is in doubt.
    pub unsure: Vec<(Name, Place, &'a str)>,
    /// Each sheet and column by which that sheet was joined to earlier ones.
    pub joins: Vec<(usize, usize)>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role<'a> {
    Item { group: &'a str },
    ResitOrAttendance,
}

impl<'a> Binder<'a> {
    pub(super) fn new(policy: &'a Policy, sheets: &'a [Sheet]) -> Self {
        let faults = sheets.iter().flat_map(|sheet| &sheet.faults);
        let warnings = sheets.iter().flat_map(|sheet| &sheet.warnings);
        Self {
            policy,
            sheets,
            roles: HashMap::new(),
            uses: Vec::new(),
            unsure: Vec::new(),
            joins: Vec::new(),
            faults: faults.cloned().collect(),
            warnings: warnings.cloned().collect(),
        }
    }

    pub(super) fn column(&self, place: Place) -> &'a Column {
        &self.sheets[place.sheet].columns[place.column]
    }

    pub(super) fn is_resit_or_attendance(&self, place: Place) -> bool {
        self.roles.get(&place) == Some(&Role::ResitOrAttendance)
    }

    /// `maximum` is set if it comes from the sheet.
    pub(super) fn record_use(&mut self, place: Place, purpose: &str, maximum: Option<Number>) {
        self.uses.push(Use {
            sheet: place.sheet,
            column: place.column,
            purpose: purpose.to_owned(),
            maximum,
        });
    }

    /// What the sheet itself says that a column is out of. A maximum that is only possible is a
    /// fault, unless it makes no difference or the policy has `stated` one.
    pub(super) fn sheet_maximum(
        &mut self,
        place: Place,
        stated: Option<&Number>,
    ) -> Option<Number> {
        let sheet = &self.sheets[place.sheet];
        let fault = match sheet.maximum(place.column) {
            Ok(Maximum::Stated(maximum)) => return Some(maximum),
            Ok(Maximum::Possible {
                value,
                row,
                otherwise,
            }) if stated.is_none() && value != self.policy.scale => {
                let name = quote(&self.column(place).title.name);
                let message = format!("{value} may be what {name} is out of, or {otherwise}");
                let advice =
                    "set `max` in the policy, or give the maxima a row labelled `Points possible`";
                sheet.at(row, place.column, Diagnostic::error(message).note(advice))
            }
            Ok(Maximum::Possible { .. } | Maximum::Unknown) => return None,
            Err(fault) => fault,
        };
        self.faults.push(fault);
        None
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
