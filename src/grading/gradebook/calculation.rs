//! Every step from one student's scores to their final grade, so that a report can show its working
//! with no arithmetic of its own.

use super::course::{Course, Item, Student};
use super::outcome::{GroupResult, Outcome, Reason, Standing, Status};
use super::policy::{Blanks, Group, Policy, ResitRule};
use crate::grading::sheet::Score;
use crate::support::number::Number;

pub(crate) struct Calculation<'c> {
    pub policy: &'c Policy,
    pub student: &'c Student,
    /// `None` if no work counts.
    pub steps: Option<Steps<'c>>,
    pub final_grade: Option<Number>,
    pub letter: Option<&'c str>,
    /// The groups whose minimum is still not met.
    pub below_minimum: Vec<&'c Group>,
    /// `None` if the policy neither passes nor fails the student.
    pub conclusion: Option<Conclusion<'c>>,
}

pub(crate) struct Steps<'c> {
    pub groups: Vec<GroupStep<'c>>,
    pub mean: MeanStep<'c>,
    /// Set if the student has a resit score.
    pub resit: Option<ResitStep<'c>>,
}

/// `points` / `possible` × the scale = `grade`.
pub(crate) struct GroupStep<'c> {
    pub group: &'c Group,
    pub items: Vec<ItemStep<'c>>,
    pub points: Number,
    pub possible: Number,
    /// `None` if nothing counts, which leaves the group out.
    pub grade: Option<Number>,
    /// Whether the cap lowered the grade.
    pub is_capped: bool,
}

pub(crate) struct ItemStep<'c> {
    pub item: &'c Item,
    /// `None` if the item is left out.
    pub score: Option<Number>,
    pub origin: Origin,
    pub is_dropped: bool,
}

/// Where an item's score comes from, or why it has none.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Sheet,
    Resit,
    BlankAsZero,
    BlankLeftOut,
    Excused,
}

/// The weighted mean of the groups that have a grade.
pub(crate) struct MeanStep<'c> {
    pub terms: Vec<Term<'c>>,
    pub total_weight: Number,
    pub mean: Mean,
}

pub(crate) struct Term<'c> {
    pub weight: &'c Number,
    pub grade: Number,
}

/// A mean, before and after the course's own rounding.
pub(crate) struct Mean {
    pub unrounded: Number,
    pub rounded: Number,
}

pub(crate) struct ResitStep<'c> {
    pub score: &'c Number,
    pub max: &'c Number,
    pub effect: ResitEffect<'c>,
}

pub(crate) enum ResitEffect<'c> {
    /// The student passed without it, or could not take it.
    Unused,
    /// It is no higher than what it would replace.
    NoHigher,
    /// (`before` + `grade`) / 2 = `mean`.
    Averaged {
        before: Number,
        grade: Number,
        mean: Mean,
    },
    /// It replaced an item, so that group and the mean are worked out again.
    Replaced {
        group: GroupStep<'c>,
        mean: MeanStep<'c>,
    },
}

pub(crate) enum Conclusion<'c> {
    Passed,
    /// This score on the resit would pass.
    Needs(Number),
    TooManyAbsences,
    /// Failed, with a mean below the least that may take the resit.
    TooLowForResit {
        from: &'c Number,
    },
    /// Failed, and no score on the resit would be enough.
    Hopeless,
    Failed,
}

impl Course<'_> {
    pub(crate) fn calculation<'c>(&'c self, student: &'c Student) -> Calculation<'c> {
        let outcome = self.solve(student);
        let last = outcome.last();
        Calculation {
            policy: self.policy,
            student,
            steps: self.steps(student, &outcome),
            final_grade: last.map(|last| last.mean.clone()),
            letter: outcome.letter,
            below_minimum: last.map_or(Vec::new(), |last| self.below_minimum(last).collect()),
            conclusion: self.conclusion(&outcome),
        }
    }

    fn steps<'c>(&'c self, student: &'c Student, outcome: &Outcome<'_>) -> Option<Steps<'c>> {
        let before = outcome.before.as_ref()?;
        let mut groups = Vec::new();
        for (group, result) in before.groups.iter().enumerate() {
            groups.push(self.group_step(student, group, result));
        }
        let resit = student.resit.as_ref().map(|score| ResitStep {
            score,
            max: &self.resit_max,
            effect: self.resit_effect(student, score, before, outcome.after.as_ref()),
        });
        Some(Steps {
            groups,
            mean: self.mean_step(before),
            resit,
        })
    }

    fn group_step(&self, student: &Student, group: usize, result: &GroupResult) -> GroupStep<'_> {
        let items = &self.items[group];
        let scores = &student.scores[group];
        let group = &self.policy.groups[group];

        let mut steps = Vec::new();
        for (position, (item, score)) in items.iter().zip(scores).enumerate() {
            let mut step = ItemStep {
                item,
                score: group.counted(score).cloned(),
                origin: origin(group, score),
                is_dropped: result.dropped.contains(&position),
            };
            if let Some(replaced) = &result.replaced
                && replaced.item == position
            {
                step.score = Some(replaced.score.clone());
                step.origin = Origin::Resit;
            }
            steps.push(step);
        }

        // Weighted items were put on a common scale, which means nothing to a reader.
        let unit = items.iter().find_map(unit_of_weight).unwrap_or(Number::ONE);
        let total = &result.total;
        GroupStep {
            group,
            items: steps,
            points: total.points.divide(&unit).unwrap_or(Number::ZERO),
            possible: total.possible.divide(&unit).unwrap_or(Number::ZERO),
            grade: result.grade.clone(),
            is_capped: group.is_capped && total.points > total.possible,
        }
    }

    fn mean_step(&self, standing: &Standing) -> MeanStep<'_> {
        let mut terms = Vec::new();
        let mut total_weight = Number::ZERO;
        for (group, result) in self.policy.groups.iter().zip(&standing.groups) {
            if let Some(grade) = &result.grade {
                terms.push(Term {
                    weight: &group.weight,
                    grade: grade.clone(),
                });
                total_weight = &total_weight + &group.weight;
            }
        }
        MeanStep {
            terms,
            total_weight,
            mean: mean_of(standing),
        }
    }

    fn resit_effect(
        &self,
        student: &Student,
        score: &Number,
        before: &Standing,
        after: Option<&Standing>,
    ) -> ResitEffect<'_> {
        let (Some(resit), Some(after)) = (&self.policy.resit, after) else {
            return ResitEffect::Unused;
        };
        let ResitRule::Replaces { group } = resit.rule else {
            return ResitEffect::Averaged {
                before: before.mean.clone(),
                grade: self.resit_grade(score),
                mean: mean_of(after),
            };
        };
        let result = &after.groups[group];
        if result.replaced.is_none() {
            return ResitEffect::NoHigher;
        }
        ResitEffect::Replaced {
            group: self.group_step(student, group, result),
            mean: self.mean_step(after),
        }
    }

    fn conclusion(&self, outcome: &Outcome<'_>) -> Option<Conclusion<'_>> {
        match &outcome.status {
            Status::Unjudged => None,
            Status::Passed => Some(Conclusion::Passed),
            Status::Resit { needs } => Some(Conclusion::Needs(needs.clone())),
            Status::Failed(Reason::Absence) => Some(Conclusion::TooManyAbsences),
            Status::Failed(Reason::Grade | Reason::Minimum) => Some(self.failure(outcome)),
        }
    }

    /// Why a student whose grades fail has no resit ahead.
    fn failure(&self, outcome: &Outcome<'_>) -> Conclusion<'_> {
        let Some(resit) = &self.policy.resit else {
            return Conclusion::Failed;
        };
        if let (Some(from), Some(before)) = (&resit.from, &outcome.before)
            && before.mean < *from
        {
            return Conclusion::TooLowForResit { from };
        }
        if outcome.after.is_none() {
            return Conclusion::Hopeless;
        }
        Conclusion::Failed
    }
}

fn origin(group: &Group, score: &Score) -> Origin {
    match (score, group.blanks) {
        (Score::Points(_), _) => Origin::Sheet,
        (Score::Excused, _) => Origin::Excused,
        (Score::Blank, None | Some(Blanks::Zero)) => Origin::BlankAsZero,
        (Score::Blank, Some(Blanks::Skip)) => Origin::BlankLeftOut,
    }
}

/// How many of its group's points stand for a weight of 1, if `item` can tell.
fn unit_of_weight(item: &Item) -> Option<Number> {
    let weight = item.weight.as_ref()?;
    (&item.worth * &item.max).divide(weight)
}

fn mean_of(standing: &Standing) -> Mean {
    Mean {
        unrounded: standing.unrounded.clone(),
        rounded: standing.mean.clone(),
    }
}
