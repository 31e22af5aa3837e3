//! Makes a [`Course`] of a policy and its sheets: finds the column that each name stands for and
//! what it is out of, and reads the scores.

mod binder;
mod find;
mod items;
mod maxima;
mod students;

use support::error::Result;

use super::course::{Course, Item};
use super::policy::Policy;
use crate::people::Join;
use crate::sheet::{Sheet, Use, require_none};
use binder::Binder;

/// How a policy fits its sheets, even where that gives no course.
pub struct Binding<'p> {
    pub uses: Vec<Use>,
    /// Each sheet and column by which that sheet was joined to earlier ones.
    pub joins: Vec<(usize, usize)>,
    pub(super) guesses: Vec<Guess>,
    pub course: Result<Course<'p>>,
}

/// A line that a group lacks, with its likeliest value.
pub(super) struct Guess {
    pub group: String,
    pub line: String,
    pub reason: String,
}

impl<'p> Binding<'p> {
    pub fn new(policy: &'p Policy, sheets: &[Sheet]) -> Self {
        let join = Join::new(sheets, policy.checks_names);
        let mut binder = Binder::new(policy, sheets, &join);

        // These two come first, so that no item's `*` takes their columns.
        let attendance = policy.attendance.as_ref();
        let absences = attendance.and_then(|attendance| binder.one_column(&attendance.column));
        let known_faults = binder.faults.len();
        let resit_name = policy.resit.as_ref().map(|rules| &rules.column);
        let resit = resit_name.and_then(|name| binder.resit_column(name));
        let lacks_resit = resit.is_none() && binder.faults.len() == known_faults;
        for place in absences.into_iter().chain(resit) {
            binder.taken.insert(place, None);
        }

        let groups = policy.groups.iter();
        let items: Vec<Vec<Item>> = groups.map(|group| binder.items(group)).collect();
        binder.settle_unsure();
        if lacks_resit && let Some(name) = resit_name {
            binder.explain_missing_resit(name);
        }
        let mut students = binder.students(&items);
        let mut resit_max = policy.scale.clone();
        if let Some(rules) = &policy.resit {
            resit_max = binder.resit_max(rules, resit, &items);
            if let Some(place) = resit {
                binder.read_resits(place, &resit_max, &rules.extra_credit, &mut students);
            }
        }
        if let Some(place) = absences {
            binder.read_absences(place, &mut students);
        }

        let course = Course {
            policy,
            items,
            resit_max,
            students,
            warnings: binder.warnings,
        };
        Self {
            uses: binder.uses,
            joins: join.joins.clone(),
            guesses: binder.guesses,
            course: require_none(binder.faults).map(|()| course),
        }
    }
}
