//! One student's outcome, in exact arithmetic.
//!
//! Each group gets a grade, and their weighted mean is rounded as the course says. The mean gives
//! the letter, and passes or not; a resit may change it. Too many absences fail whatever it is.

mod drops;
mod group;
mod resit;

use support::number::Number;

use super::course::{Course, Student};
use super::outcome::{GroupResult, Outcome, Reason, Share, Standing, Status};
use super::policy::{Group, ResitRule};

const HALF: Number = Number::Word { units: 5, scale: 1 };

impl<'p> Course<'p> {
    pub fn solve(&self, student: &Student) -> Outcome<'p> {
        let policy = self.policy;
        let groups = (0..policy.groups.len()).map(|group| self.group_result(student, group, None));
        let before = self.standing(groups.collect());

        let mut after = None;
        let mut status = Status::Unjudged;
        if let Some(before) = &before {
            after = self.resit_taken(student, before);
            status = self.status(student, before, after.as_ref());
        }

        let last = after.as_ref().or(before.as_ref());
        let mut letter = last.and_then(|last| policy.letter_for(&last.mean));
        if let Some(attendance) = &policy.attendance
            && student.absences > attendance.max_absences
        {
            letter = attendance.letter.as_deref().or(letter);
            status = Status::Failed(Reason::Absence);
        }
        Outcome {
            before,
            after,
            letter,
            status,
        }
    }

    /// The standing after the student's resit, if one was taken and counts.
    fn resit_taken(&self, student: &Student, before: &Standing) -> Option<Standing> {
        let resit = self.policy.resit.as_ref()?;
        let score = student.resit.as_ref()?;
        let has_passed = self.obstacle(before, self.policy.pass.as_ref()).is_none();
        let counts = if has_passed {
            // A replacement can only help, but an average could take a pass away.
            resit.rule != ResitRule::Average
        } else {
            resit.is_open_to(&before.mean)
        };
        counts.then(|| self.after_resit(student, before, resit, score))
    }

    /// The status that the grades give, whatever the absences.
    fn status(&self, student: &Student, before: &Standing, after: Option<&Standing>) -> Status {
        let pass = self.policy.pass.as_ref();
        let Some(reason) = self.obstacle(before, pass) else {
            return match pass {
                Some(_) => Status::Passed,
                None => Status::Unjudged,
            };
        };
        let resit = self.policy.resit.as_ref();
        let Some(resit) = resit.filter(|resit| resit.is_open_to(&before.mean)) else {
            return Status::Failed(reason);
        };
        if let Some(after) = after {
            let obstacle = self.obstacle(after, Some(&resit.pass));
            return obstacle.map_or(Status::Passed, Status::Failed);
        }
        let needs = self.needs(student, before, resit);
        needs.map_or(Status::Failed(reason), |needs| Status::Resit { needs })
    }

    /// What keeps `standing` from passing, if anything does.
    fn obstacle(&self, standing: &Standing, pass: Option<&Number>) -> Option<Reason> {
        if pass.is_some_and(|pass| standing.mean < *pass) {
            return Some(Reason::Grade);
        }
        if self.below_minimum(standing).next().is_some() {
            return Some(Reason::Minimum);
        }
        None
    }

    /// The groups whose minimum is not met.
    pub fn below_minimum(&self, standing: &Standing) -> impl Iterator<Item = &'p Group> {
        let groups = self.policy.groups.iter().zip(&standing.groups);
        groups.filter_map(|(group, result)| match (&result.grade, &group.minimum) {
            (Some(grade), Some(minimum)) if grade < minimum => Some(group),
            _ => None,
        })
    }

    /// The weighted mean of the groups that have a grade. `None` if they weigh nothing.
    fn standing(&self, groups: Vec<GroupResult>) -> Option<Standing> {
        let mut total = Share::NOTHING;
        for (group, result) in self.policy.groups.iter().zip(&groups) {
            if let Some(grade) = &result.grade {
                total.add(&Share {
                    points: grade * &group.weight,
                    possible: group.weight.clone(),
                });
            }
        }
        let unrounded = total.points.divide(&total.possible)?;
        Some(Standing {
            groups,
            mean: self.rounded(&unrounded),
            unrounded,
            total_weight: total.possible,
        })
    }

    /// To the nearest multiple of `round`, half up.
    fn rounded(&self, mean: &Number) -> Number {
        let Some(step) = &self.policy.round else {
            return mean.clone();
        };
        let raised = mean + &(step * &HALF);
        match raised.floor_divide(step) {
            Some(steps) => &steps * step,
            None => mean.clone(),
        }
    }
}
