//! Makes a [`Course`] of a policy and its sheets: finds the column that each name stands for, joins
//! the sheets by id, and reads the scores.

mod binder;
mod items;
mod join;
mod students;

use binder::{Binder, Role};
use students::ScoreColumns;

use super::course::{Course, Item, Place};
use super::policy::Policy;
use crate::grading::sheet::{Sheet, require_none};
use crate::support::error::Result;
use crate::support::number::Number;

impl<'p> Course<'p> {
    pub(crate) fn new(policy: &'p Policy, sheets: &[Sheet]) -> Result<Self> {
        let mut binder = Binder::new(policy, sheets);

        // These two come first, so that no item's `*` takes their columns.
        let attendance = policy.attendance.as_ref();
        let absences = attendance.and_then(|attendance| binder.one_column(&attendance.column));
        let mut resit = None;
        let mut missing_resit = None;
        if let Some(rules) = &policy.resit {
            if binder.matching(&rules.column).is_empty() {
                missing_resit = Some(&rules.column);
            } else {
                resit = binder.one_column(&rules.column);
            }
        }
        for place in absences.into_iter().chain(resit) {
            binder.roles.insert(place, Role::ResitOrAttendance);
        }

        let groups = policy.groups.iter();
        let items: Vec<Vec<Item>> = groups.map(|group| binder.items(group)).collect();
        if let Some(name) = missing_resit {
            binder.explain_missing_resit(name);
        }
        let resit_max = resit_max(&mut binder, resit);
        let students = binder.students(&ScoreColumns {
            items: &items,
            resit,
            resit_max: &resit_max,
            absences,
        });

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

/// What the resit is out of: as the policy says, or else as the sheet does, or else the scale.
fn resit_max(binder: &mut Binder<'_>, column: Option<Place>) -> Number {
    let policy = binder.policy;
    if let Some(resit) = &policy.resit
        && let Some(max) = &resit.max
    {
        return max.clone();
    }
    if let Some(place) = column
        && let Some(max) = binder.sheet_maximum(place)
        && max > Number::ZERO
    {
        return max;
    }
    policy.scale.clone()
}
