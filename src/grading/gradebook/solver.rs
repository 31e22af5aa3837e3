//! One student's result, in exact arithmetic.

use super::course::{Course, Item, Student};
use super::drops::{self, Share};
use super::policy::{Drops, Group, Resit};
use crate::grading::sheet::Score;
use crate::support::number::Number;

#[derive(Clone, Debug)]
pub(super) struct GroupResult {
    /// `None` if nothing is possible, which leaves the group out.
    pub grade: Option<Number>,
    pub total: Share,
    /// Positions among the group's items.
    pub dropped: Vec<usize>,
    /// The item that the resit replaced, and the score that it became.
    pub replaced: Option<(usize, Number)>,
}

/// Where a student stands, before or after a resit.
#[derive(Clone, Debug)]
pub(super) struct Standing {
    pub groups: Vec<GroupResult>,
    pub unrounded: Number,
    /// After the course's own rounding.
    pub mean: Number,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// The policy has no pass mark, and nothing else fails the student.
    Unjudged,
    Passed,
    Resit {
        needs: Number,
    },
    Failed(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    Grade,
    Minimum,
    Absence,
}

pub(super) struct Outcome<'p> {
    /// `None` if no group has anything possible.
    pub before: Option<Standing>,
    /// Set if a resit was taken and counts.
    pub after: Option<Standing>,
    pub letter: Option<&'p str>,
    pub status: Status,
}

impl Outcome<'_> {
    pub(super) fn last(&self) -> Option<&Standing> {
        self.after.as_ref().or(self.before.as_ref())
    }
}

/// The score that counts, or `None` if the item leaves the group.
pub(super) fn counted<'s>(group: &Group, score: &'s Score) -> Option<&'s Number> {
    static ZERO: Number = Number::ZERO;
    match score {
        Score::Points(points) => Some(points),
        Score::Blank if !group.skips_blanks => Some(&ZERO),
        Score::Blank | Score::Excused => None,
    }
}

impl<'p> Course<'p> {
    pub(super) fn solve(&self, student: &Student) -> Outcome<'p> {
        let policy = self.policy;
        let before = self.standing(
            (0..self.items.len())
                .map(|group| self.group_result(student, group, None))
                .collect(),
        );
        let (after, status) = before.as_ref().map_or((None, Status::Unjudged), |before| {
            self.decide(student, before)
        });
        let mean = after
            .as_ref()
            .or(before.as_ref())
            .map(|standing| &standing.mean);
        let letter = policy
            .letters
            .iter()
            .find(|(_, bound)| mean.is_some_and(|mean| mean >= bound))
            .map(|(letter, _)| letter.as_str());
        match policy
            .attendance
            .as_ref()
            .filter(|attendance| student.absences > attendance.max_absences)
        {
            Some(attendance) => Outcome {
                before,
                after,
                letter: attendance.letter.as_deref().or(letter),
                status: Status::Failed(Reason::Absence),
            },
            None => Outcome {
                before,
                after,
                letter,
                status,
            },
        }
    }

    fn decide(&self, student: &Student, before: &Standing) -> (Option<Standing>, Status) {
        let Some(reason) = self.obstacle(before, self.policy.pass.as_ref()) else {
            // A replacement can only help, but an average could take a pass away.
            let resit = self
                .policy
                .resit
                .as_ref()
                .filter(|resit| resit.replaces.is_some());
            let after = resit
                .zip(student.resit.as_ref())
                .map(|(resit, score)| self.after_resit(student, before, resit, score));
            return (
                after,
                if self.policy.pass.is_some() {
                    Status::Passed
                } else {
                    Status::Unjudged
                },
            );
        };
        let Some(resit) = self
            .policy
            .resit
            .as_ref()
            .filter(|resit| resit.from.as_ref().is_none_or(|from| before.mean >= *from))
        else {
            return (None, Status::Failed(reason));
        };
        let Some(score) = &student.resit else {
            return (
                None,
                self.needs(student, before, resit)
                    .map_or(Status::Failed(reason), |needs| Status::Resit { needs }),
            );
        };
        let after = self.after_resit(student, before, resit, score);
        let status = self
            .obstacle(&after, Some(&resit.pass))
            .map_or(Status::Passed, Status::Failed);
        (Some(after), status)
    }

    fn obstacle(&self, standing: &Standing, pass: Option<&Number>) -> Option<Reason> {
        if pass.is_some_and(|pass| standing.mean < *pass) {
            return Some(Reason::Grade);
        }
        self.below_minimum(standing).next().map(|_| Reason::Minimum)
    }

    /// The groups whose minimum is not met.
    pub(super) fn below_minimum<'s>(
        &'s self,
        standing: &'s Standing,
    ) -> impl Iterator<Item = &'s Group> {
        let is_below = |(group, result): &(&Group, &GroupResult)| {
            result
                .grade
                .as_ref()
                .zip(group.minimum.as_ref())
                .is_some_and(|(grade, minimum)| grade < minimum)
        };
        self.policy
            .groups
            .iter()
            .zip(&standing.groups)
            .filter(is_below)
            .map(|(group, _)| group)
    }

    /// The least score with two decimals that passes. A higher score never does worse, so halving finds it.
    fn needs(&self, student: &Student, before: &Standing, resit: &Resit) -> Option<Number> {
        let score = |hundredths: i64| Number::scaled(hundredths, 2);
        let passes = |hundredths: i64| {
            self.obstacle(
                &self.after_resit(student, before, resit, &score(hundredths)),
                Some(&resit.pass),
            )
            .is_none()
        };
        let (mut fails, mut enough) = (
            -1,
            Some(self.resit_max.floor(2).units(2).unwrap_or(i64::MAX - 1))
                .filter(|&best| passes(best))?,
        );
        while enough - fails > 1 {
            let middle = fails + (enough - fails) / 2;
            if passes(middle) {
                enough = middle
            } else {
                fails = middle
            }
        }
        Some(score(enough))
    }

    /// A resit's score as a grade on the policy's scale.
    pub(super) fn on_scale(&self, score: &Number) -> Number {
        (score * &self.policy.scale)
            .divide(&self.resit_max)
            .unwrap_or(Number::ZERO)
    }

    fn after_resit(
        &self,
        student: &Student,
        before: &Standing,
        resit: &Resit,
        score: &Number,
    ) -> Standing {
        let Some(group) = resit.replaces else {
            let unrounded = &(&before.mean + &self.on_scale(score)) * &Number::scaled(5, 1);
            return Standing {
                groups: before.groups.clone(),
                mean: self.rounded(&unrounded),
                unrounded,
            };
        };
        let scored = self.items[group]
            .iter()
            .zip(&student.scores[group])
            .enumerate()
            .filter(|(_, (item, _))| item.possible > Number::ZERO);
        let scored: Vec<(usize, &Item, &Number)> = scored
            .filter_map(|(position, (item, score))| {
                Some((position, item, counted(&self.policy.groups[group], score)?))
            })
            .collect();
        let is_lowest = |(_, item, own): &&(usize, &Item, &Number)| {
            scored
                .iter()
                .all(|(_, other, theirs)| *own * &other.max <= *theirs * &item.max)
        };
        let is_beaten =
            |(_, item, own): &&(usize, &Item, &Number)| *own * &self.resit_max < score * &item.max;
        // Of equally low items, it replaces the one that helps most.
        let results =
            scored
                .iter()
                .filter(is_beaten)
                .filter(is_lowest)
                .map(|&(position, item, _)| {
                    self.group_result(
                        student,
                        group,
                        (score * &item.max)
                            .divide(&self.resit_max)
                            .map(|score| (position, score)),
                    )
                });
        let mut groups = before.groups.clone();
        results
            .rev()
            .max_by(|a, b| a.grade.cmp(&b.grade))
            .into_iter()
            .for_each(|best| groups[group] = best);
        self.standing(groups).unwrap_or_else(|| before.clone())
    }

    fn standing(&self, groups: Vec<GroupResult>) -> Option<Standing> {
        let graded = self
            .policy
            .groups
            .iter()
            .zip(&groups)
            .filter_map(|(group, result)| {
                Some(Share {
                    points: result.grade.as_ref()? * &group.weight,
                    possible: group.weight.clone(),
                })
            });
        let total = graded.fold(Share::NOTHING, |total, share| total.plus(&share));
        let unrounded = total.points.divide(&total.possible)?;
        Some(Standing {
            groups,
            mean: self.rounded(&unrounded),
            unrounded,
        })
    }

    /// To the nearest multiple of `round`, half up.
    fn rounded(&self, mean: &Number) -> Number {
        let to_step = |step: &Number| {
            Some(&(mean + &(step * &Number::scaled(5, 1))).floor_divide(step)? * step)
        };
        self.policy
            .round
            .as_ref()
            .and_then(to_step)
            .unwrap_or_else(|| mean.clone())
    }

    fn group_result(
        &self,
        student: &Student,
        position: usize,
        replaced: Option<(usize, Number)>,
    ) -> GroupResult {
        let (group, items) = (&self.policy.groups[position], &self.items[position]);
        let share = |(index, (item, score)): (usize, (&Item, &Score))| {
            let score = replaced
                .as_ref()
                .filter(|(replaced, _)| *replaced == index)
                .map(|(_, score)| score)
                .or(counted(group, score))?;
            Some((
                index,
                Share {
                    points: score * &item.worth,
                    possible: item.possible.clone(),
                },
            ))
        };
        let shares: Vec<(usize, Share)> = items
            .iter()
            .zip(&student.scores[position])
            .enumerate()
            .filter_map(share)
            .collect();
        let sum = |is_in: &dyn Fn(usize) -> bool| {
            shares
                .iter()
                .filter(|(index, _)| is_in(*index))
                .fold(Share::NOTHING, |total, (_, share)| total.plus(share))
        };

        let count = match group.drops.as_ref().map(|drops| drops.value) {
            Some(Drops::DropLowest(count)) => count,
            Some(Drops::KeepBest(kept)) => shares
                .iter()
                .filter(|(index, _)| !items[*index].is_bonus)
                .count()
                .saturating_sub(kept),
            None => 0,
        };
        let (indices, candidates): (Vec<usize>, Vec<&Share>) = shares
            .iter()
            .filter(|(index, _)| items[*index].may_drop)
            .map(|(index, share)| (*index, share))
            .unzip();
        let dropped: Vec<usize> =
            drops::best(&sum(&|index| !items[index].may_drop), &candidates, count)
                .into_iter()
                .map(|candidate| indices[candidate])
                .collect();

        let mut total = sum(&|index| !dropped.contains(&index));
        if let Some((divide_by, item)) = group
            .divide_by
            .as_ref()
            .zip(items.iter().find(|item| !item.is_bonus))
        {
            total.possible = &item.possible * &divide_by.value.into();
        }
        let grade = (&total.points * &self.policy.scale).divide(&total.possible);
        GroupResult {
            grade: grade.map(|grade| {
                if group.is_capped {
                    grade.min(self.policy.scale.clone())
                } else {
                    grade
                }
            }),
            total,
            dropped,
            replaced,
        }
    }
}
