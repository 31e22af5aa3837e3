//! Makes a [`Course`] of a policy and its sheets: finds the column that each name stands for, joins
//! the sheets, and reads the scores.

mod binder;
mod find;
mod items;
mod join;
mod students;

use binder::{Binder, Role};
use students::ScoreColumns;

use super::course::{Course, Item, Place};
use super::policy::Policy;
use crate::grading::sheet::{Sheet, Use, require_none};
use crate::support::error::Result;
use crate::support::number::Number;

/// How a policy fits its sheets, even where that gives no course.
pub(crate) struct Binding<'p> {
    pub uses: Vec<Use>,
    /// Each sheet and column by which that sheet was joined to earlier ones.
    pub joins: Vec<(usize, usize)>,
    pub course: Result<Course<'p>>,
}

impl<'p> Binding<'p> {
    pub(crate) fn new(policy: &'p Policy, sheets: &[Sheet]) -> Self {
        let mut binder = Binder::new(policy, sheets);

        // These two come first, so that no item's `*` takes their columns.
        let attendance = policy.attendance.as_ref();
        let absences = attendance.and_then(|attendance| binder.one_column(&attendance.column));
        let known_faults = binder.faults.len();
        let resit_name = policy.resit.as_ref().map(|rules| &rules.column);
        let resit = resit_name.and_then(|name| binder.resit_column(name));
        let lacks_resit = resit.is_none() && binder.faults.len() == known_faults;
        for place in absences.into_iter().chain(resit) {
            binder.roles.insert(place, Role::ResitOrAttendance);
        }

        let groups = policy.groups.iter();
        let items: Vec<Vec<Item>> = groups.map(|group| binder.items(group)).collect();
        binder.settle_unsure();
        if lacks_resit && let Some(name) = resit_name {
            binder.explain_missing_resit(name);
        }
        let resit_max = resit_max(&mut binder, resit);
        if let Some(place) = absences {
            binder.record_use(place, "absences", None);
        }
        let students = binder.students(&ScoreColumns {
            items: &items,
            resit,
            resit_max: &resit_max,
            absences,
        });

        let course = Course {
            policy,
            items,
            resit_max,
            students,
            warnings: binder.warnings,
        };
        Self {
            uses: binder.uses,
            joins: binder.joins,
            course: require_none(binder.faults).map(|()| course),
        }
    }
}

/// What the resit is out of: as the policy says, or else as the sheet does, or else the scale.
fn resit_max(binder: &mut Binder<'_>, column: Option<Place>) -> Number {
    let policy = binder.policy;
    let stated = policy.resit.as_ref().and_then(|resit| resit.max.clone());
    let mut own = None;
    if let Some(place) = column {
        if stated.is_none() {
            own = binder
                .sheet_maximum(place, None)
                .filter(|max| *max > Number::ZERO);
        }
        binder.record_use(place, "resit", own.clone());
    }
    stated.or(own).unwrap_or_else(|| policy.scale.clone())
}
