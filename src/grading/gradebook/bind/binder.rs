//! Finding the columns that a policy names, and saying what is wrong when that fails.

use std::collections::HashMap;
use std::ops::Range;

use crate::grading::gradebook::course::Place;
use crate::grading::gradebook::policy::{Name, Policy};
use crate::grading::sheet::{Column, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::{folded, listed, nearest, quote, suggest};

/// Goes on after a fault, so that one run shows all that is wrong with a policy's fit to the
/// sheets.
pub(super) struct Binder<'a> {
    pub policy: &'a Policy,
    pub sheets: &'a [Sheet],
    /// The columns that are taken so far.
    pub roles: HashMap<Place, Role<'a>>,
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
            faults: faults.cloned().collect(),
            warnings: warnings.cloned().collect(),
        }
    }

    pub(super) fn column(&self, place: Place) -> &'a Column {
        &self.sheets[place.sheet].columns[place.column]
    }

    /// The places of the columns that `is_wanted` picks, in the sheets' order.
    fn places_where(&self, is_wanted: impl Fn(&Column) -> bool) -> Vec<Place> {
        let mut places = Vec::new();
        for (position, sheet) in self.sheets.iter().enumerate() {
            for column in sheet.columns.iter().filter(|column| is_wanted(column)) {
                places.push(Place {
                    sheet: position,
                    column: column.index,
                });
            }
        }
        places
    }

    pub(super) fn matching(&self, name: &Name) -> Vec<Place> {
        let pattern = name.pattern();
        self.places_where(|column| pattern.matches(column))
    }

    /// The column that `name` stands for. None, or several, is a fault.
    pub(super) fn one_column(&mut self, name: &Name) -> Option<Place> {
        match self.matching(name).as_slice() {
            [only] => return Some(*only),
            [] => self.refuse_missing(name),
            several => self.refuse_ambiguous(name, several),
        }
        None
    }

    /// What the sheet itself says that a column is out of.
    pub(super) fn sheet_maximum(&mut self, place: Place) -> Option<Number> {
        match self.sheets[place.sheet].maximum(place.column) {
            Ok(maximum) => maximum,
            Err(fault) => {
                self.faults.push(fault);
                None
            }
        }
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

    pub(super) fn refuse_ambiguous(&mut self, name: &Name, places: &[Place]) {
        let described = places.iter().map(|&place| {
            let title = quote(&self.column(place).title);
            let file = &self.sheets[place.sheet].file;
            format!("{title} (column {} of {file})", place.column + 1)
        });
        let columns = listed(described, "and");
        let message = format!(
            "{} matches more than one column: {columns}",
            quote(&name.value)
        );
        let advice = "write the whole title, or rename one of them";
        self.refuse_with_advice(&name.span, message, advice);
    }

    pub(super) fn refuse_missing(&mut self, name: &Name) {
        // A column that the policy names already is not what was meant, if there is any other.
        let mut likely = self.places_where(|column| !column.is_extra && !self.is_named(column));
        if likely.is_empty() {
            likely = self.places_where(|column| !column.is_extra);
        }
        let advice = self.suggest_among(name, &likely);
        let files = listed(self.sheets.iter().map(|sheet| &sheet.file), "or");
        let message = format!("there is no column {} in {files}", quote(&name.value));
        self.refuse_with_advice(&name.span, message, &advice);
    }

    /// Whether any group lists `column` among its items.
    fn is_named(&self, column: &Column) -> bool {
        let mut names = self.policy.groups.iter().flat_map(|group| &group.items);
        names.any(|name| name.matches(column))
    }

    pub(super) fn suggest_among(&self, name: &Name, places: &[Place]) -> String {
        let titles = places.iter().map(|&place| &*self.column(place).short);
        suggest(&name.value, titles)
    }

    /// Before the resit has been held, a sheet has no column for it. A near miss is more likely a
    /// slip.
    pub(super) fn explain_missing_resit(&mut self, name: &Name) {
        let mut free_titles = Vec::new();
        for place in self.places_where(|column| !column.is_extra) {
            if !self.roles.contains_key(&place) {
                free_titles.push(folded(&self.column(place).short));
            }
        }
        if nearest(&folded(&name.value), free_titles.iter().map(String::as_str)).is_some() {
            self.refuse_missing(name);
            return;
        }
        let name = quote(&name.value);
        let message = format!("there is no column {name}, so nobody has taken the resit yet");
        self.warnings.push(Diagnostic::warning(message));
    }
}
