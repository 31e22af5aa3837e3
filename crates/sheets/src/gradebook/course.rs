//! A policy with its items found in the sheets, and each student's outcome, in exact arithmetic.
//!
//! Each group gets a grade: points over points possible, less the dropped items. The groups' weighted
//! mean is rounded as the course says. That mean gives the letter, and passes or not, and a resit may
//! change it. Too many absences fail whatever it is.

use std::cmp::Reverse;
use std::convert::Infallible;

use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::number::Number;
use support::parallel;
use support::text::{quote, suggest};

use super::outcome::{
    FailReason, GradeDoubt, GradeStanding, GroupResult, PassStatus, Replacement, Share,
    StudentOutcome,
};
use super::policy::{Drops, ItemGroup, Policy, ResitPolicy, ResitRule};
use crate::sheet::{CellScore, id_key};

pub struct Course<'p> {
    pub policy: &'p Policy,
    /// The items of each group.
    pub items: Vec<Vec<GradedItem>>,
    /// What the resit is out of.
    pub resit_max: Number,
    pub students: Vec<CourseStudent>,
    /// What is suspect in the sheets, or in how the policy fits them.
    pub warnings: Vec<Diagnostic>,
}

/// One piece of graded work, such as an exam.
pub struct GradedItem {
    pub title: String,
    pub max: Number,
    /// A score may be above `max` by this many points.
    pub(super) extra_credit: Number,
    /// The item's weight, if its group has `weights`.
    pub weight: Option<Number>,
    /// What one point of the score adds to the group's points.
    pub(super) worth: Number,
    /// What the item adds to the group's points possible.
    pub(super) possible: Number,
    pub is_bonus: bool,
    pub(super) may_drop: bool,
    pub(super) place: ColumnId,
}

/// The position of a column among all that the class's sheets have.
pub(super) type ColumnId = usize;

pub struct CourseStudent {
    pub id: String,
    pub name: String,
    /// The student's score in each item of each group.
    pub scores: Vec<Vec<CellScore>>,
    pub resit: Option<Number>,
    pub absences: Number,
}

/// How many students one thread takes at a time.
const CHUNK: usize = 500;

const HALF: Number = Number::Word { units: 5, scale: 1 };

/// An item that counts for this student, with its position in the group and what it adds.
type CountedItem<'c> = (usize, &'c GradedItem, Share);

impl<'p> Course<'p> {
    pub fn student(&self, id: &str) -> Result<&CourseStudent> {
        let key = id_key(id);
        let is_it = |student: &&CourseStudent| id_key(&student.id) == key;
        if let Some(student) = self.students.iter().find(is_it) {
            return Ok(student);
        }
        let known = self.students.iter().map(|student| student.id.as_str());
        let fault = Diagnostic::error(format!("no student has the id {}", quote(id)));
        Err(Error::usage(fault.note(suggest(id, known))))
    }

    /// A group's points and points possible. Weighted items were put on a common scale, which means
    /// nothing to a reader, so here a weight of 1 is one point.
    pub fn points(&self, group: usize, result: &GroupResult) -> [Number; 2] {
        let unit = |item: &GradedItem| (&item.worth * &item.max).divide(item.weight.as_ref()?);
        let items = &self.items[group];
        let unit = items.iter().find_map(unit).unwrap_or(Number::ONE);
        let total = [&result.total.points, &result.total.possible];
        total.map(|points| points.divide(&unit).unwrap_or(Number::ZERO))
    }

    /// A resit's score as a grade on the policy's scale.
    pub fn resit_grade(&self, score: &Number) -> Number {
        let grade = (score * &self.policy.scale).divide(&self.resit_max);
        grade.unwrap_or(Number::ZERO)
    }

    /// Solves every student. An outcome is large, so it is dropped as soon as `keep` has taken what
    /// it wants, on the thread that solved it.
    pub fn solve_all<T: Send>(
        &self,
        keep: impl Fn(&CourseStudent, &StudentOutcome<'_>) -> T + Sync,
    ) -> Vec<T> {
        let solve = |student| keep(student, &self.solve(student));
        let chunks: Vec<&[CourseStudent]> = self.students.chunks(CHUNK).collect();
        let Ok(solved) = parallel::map(&chunks, |&chunk| {
            Ok::<Vec<T>, Infallible>(chunk.iter().map(solve).collect())
        });
        solved.into_iter().flatten().collect()
    }

    pub fn doubt(
        &self,
        student: &CourseStudent,
        outcome: &StudentOutcome<'_>,
    ) -> Option<GradeDoubt> {
        if outcome.before.is_none() {
            Some(GradeDoubt::NoGrade)
        } else if student.resit.is_some() && outcome.after.is_none() {
            Some(GradeDoubt::UnusedResit)
        } else if matches!(&outcome.status, PassStatus::Resit { needs } if *needs == Number::ZERO) {
            Some(GradeDoubt::NeedsNothing)
        } else if outcome.letter.is_none() && !self.policy.letters.is_empty() {
            Some(GradeDoubt::BelowEveryLetter)
        } else {
            None
        }
    }

    pub fn solve(&self, student: &CourseStudent) -> StudentOutcome<'p> {
        let policy = self.policy;
        let groups = (0..policy.groups.len()).map(|group| self.group_result(student, group, None));
        let before = self.standing(groups.collect());

        let mut after = None;
        let mut status = PassStatus::Unjudged;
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
            status = PassStatus::Failed(FailReason::Absence);
        }
        StudentOutcome {
            before,
            after,
            letter,
            status,
        }
    }

    /// The standing after the student's resit, if one was taken and counts.
    fn resit_taken(
        &self,
        student: &CourseStudent,
        before: &GradeStanding,
    ) -> Option<GradeStanding> {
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
    fn status(
        &self,
        student: &CourseStudent,
        before: &GradeStanding,
        after: Option<&GradeStanding>,
    ) -> PassStatus {
        let pass = self.policy.pass.as_ref();
        let Some(reason) = self.obstacle(before, pass) else {
            return match pass {
                Some(_) => PassStatus::Passed,
                None => PassStatus::Unjudged,
            };
        };
        let resit = self.policy.resit.as_ref();
        let Some(resit) = resit.filter(|resit| resit.is_open_to(&before.mean)) else {
            return PassStatus::Failed(reason);
        };
        if let Some(after) = after {
            let obstacle = self.obstacle(after, Some(&resit.pass));
            return obstacle.map_or(PassStatus::Passed, PassStatus::Failed);
        }
        match self.needs(student, before, resit) {
            Some(needs) => PassStatus::Resit { needs },
            None => PassStatus::Failed(reason),
        }
    }

    /// What keeps `standing` from passing, if anything does.
    fn obstacle(&self, standing: &GradeStanding, pass: Option<&Number>) -> Option<FailReason> {
        if pass.is_some_and(|pass| standing.mean < *pass) {
            return Some(FailReason::Grade);
        }
        if self.below_minimum(standing).next().is_some() {
            return Some(FailReason::Minimum);
        }
        None
    }

    /// The groups whose minimum is not met.
    pub fn below_minimum(&self, standing: &GradeStanding) -> impl Iterator<Item = &'p ItemGroup> {
        let groups = self.policy.groups.iter().zip(&standing.groups);
        groups.filter_map(|(group, result)| match (&result.grade, &group.minimum) {
            (Some(grade), Some(minimum)) if grade < minimum => Some(group),
            _ => None,
        })
    }

    /// The weighted mean of the groups that have a grade. `None` if they weigh nothing.
    fn standing(&self, groups: Vec<GroupResult>) -> Option<GradeStanding> {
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
        Some(GradeStanding {
            groups,
            mean: self.rounded(&unrounded),
            unrounded,
            total_weight: total.possible,
        })
    }

    /// Rounds a mean to the nearest multiple of `round`, half up.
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

    fn group_result(
        &self,
        student: &CourseStudent,
        group: usize,
        replaced: Option<Replacement>,
    ) -> GroupResult {
        let items = &self.items[group];
        let scores = &student.scores[group];
        let group = &self.policy.groups[group];

        let mut counted = Vec::with_capacity(items.len());
        for (position, (item, score)) in items.iter().zip(scores).enumerate() {
            let score = match &replaced {
                Some(replaced) if replaced.item == position => Some(&replaced.score),
                _ => group.counted(score),
            };
            let Some(score) = score else { continue };
            let share = Share {
                points: score * &item.worth,
                possible: item.possible.clone(),
            };
            counted.push((position, item, share));
        }

        let dropped = dropped(group, &counted);
        let mut total = Share::NOTHING;
        for (position, _, share) in &counted {
            if !dropped.contains(position) {
                total.add(share);
            }
        }
        if let Some(divide_by) = &group.divide_by
            && let Some(item) = items.iter().find(|item| !item.is_bonus)
        {
            total.possible = &item.possible * &Number::from(divide_by.value);
        }
        GroupResult {
            grade: self.grade(group, &total),
            total,
            dropped,
            replaced,
        }
    }

    /// Puts `total` on the policy's scale. It gives `None` if nothing is possible.
    fn grade(&self, group: &ItemGroup, total: &Share) -> Option<Number> {
        let scale = &self.policy.scale;
        let grade = (&total.points * scale).divide(&total.possible)?;
        if group.is_capped {
            return Some(grade.min(scale.clone()));
        }
        Some(grade)
    }

    /// The least score with two decimals that passes. A higher score never does worse, so halving
    /// finds it.
    fn needs(
        &self,
        student: &CourseStudent,
        before: &GradeStanding,
        resit: &ResitPolicy,
    ) -> Option<Number> {
        let score = |hundredths: i64| Number::scaled(hundredths, 2);
        let passes = |hundredths: i64| {
            let after = self.after_resit(student, before, resit, &score(hundredths));
            self.obstacle(&after, Some(&resit.pass)).is_none()
        };
        let perfect = self.resit_max.floor(2).units(2).unwrap_or(i64::MAX - 1);
        if !passes(perfect) {
            return None;
        }
        let mut too_low = -1;
        let mut enough = perfect;
        while enough - too_low > 1 {
            let middle = too_low + (enough - too_low) / 2;
            if passes(middle) {
                enough = middle;
            } else {
                too_low = middle;
            }
        }
        Some(score(enough))
    }

    fn after_resit(
        &self,
        student: &CourseStudent,
        before: &GradeStanding,
        resit: &ResitPolicy,
        score: &Number,
    ) -> GradeStanding {
        let mut groups = before.groups.clone();
        match resit.rule {
            ResitRule::Average => {
                let sum = &before.mean + &self.resit_grade(score);
                let unrounded = &sum * &HALF;
                GradeStanding {
                    groups,
                    mean: self.rounded(&unrounded),
                    unrounded,
                    total_weight: before.total_weight.clone(),
                }
            }
            ResitRule::Replaces { group } => {
                if let Some(result) = self.replace_lowest(student, group, score) {
                    groups[group] = result;
                }
                self.standing(groups).unwrap_or_else(|| before.clone())
            }
        }
    }

    /// The group's result with the resit in place of its lowest item, if the resit is higher. Of
    /// equally low items, it replaces the one that helps most.
    fn replace_lowest(
        &self,
        student: &CourseStudent,
        group: usize,
        resit: &Number,
    ) -> Option<GroupResult> {
        let rules = &self.policy.groups[group];
        let mut candidates = Vec::new();
        let items = self.items[group].iter().zip(&student.scores[group]);
        for (position, (item, score)) in items.enumerate() {
            if let Some(score) = rules.counted(score)
                && item.possible > Number::ZERO
            {
                candidates.push((position, score, &item.max));
            }
        }
        let mut best: Option<GroupResult> = None;
        for &(item, score, max) in &candidates {
            // They are cross-multiplied, since they may be out of different maxima.
            let is_beaten = score * &self.resit_max < resit * max;
            let is_lower =
                |&(_, other, other_max): &(_, &Number, &Number)| other * max < score * other_max;
            if !is_beaten || candidates.iter().any(is_lower) {
                continue;
            }
            let score = (resit * max).divide(&self.resit_max)?;
            let result = self.group_result(student, group, Some(Replacement { item, score }));
            if best.as_ref().is_none_or(|best| result.grade > best.grade) {
                best = Some(result);
            }
        }
        best
    }
}

/// The positions of the items to drop.
fn dropped(group: &ItemGroup, counted: &[CountedItem<'_>]) -> Vec<usize> {
    let Some(rule) = &group.drops else {
        return Vec::new();
    };
    let count = match rule.value {
        Drops::DropLowest(count) => count,
        Drops::KeepBest(kept) => {
            let regular = counted.iter().filter(|(_, item, _)| !item.is_bonus);
            regular.count().saturating_sub(kept)
        }
    };

    let mut fixed = Share::NOTHING;
    let mut candidates = Vec::with_capacity(counted.len());
    let mut positions = Vec::with_capacity(counted.len());
    for (position, item, share) in counted {
        if item.may_drop {
            candidates.push(share);
            positions.push(*position);
        } else {
            fixed.add(share);
        }
    }
    let chosen = best_drops(&fixed, &candidates, count).into_iter();
    chosen.map(|candidate| positions[candidate]).collect()
}

/// The positions of the `count` of `candidates` to drop, beside the `fixed` share that stays. Fewer
/// are dropped if otherwise nothing would be possible.
///
/// With unequal maxima the lowest percentages are not always the best to drop. Dinkelbach's method
/// finds the best ratio in polynomial time: at a guess q, keep the items with the greatest
/// `points − q × possible`; if that beats q, it is the next guess.
fn best_drops(fixed: &Share, candidates: &[&Share], count: usize) -> Vec<usize> {
    if count == 0 {
        return Vec::new();
    }
    let mut kept = candidates.len().saturating_sub(count);
    let must_keep_a_possible = !is_possible(fixed);
    if must_keep_a_possible {
        if !candidates.iter().any(|share| is_possible(share)) {
            return Vec::new();
        }
        kept = kept.max(1);
    }

    let mut guess = Share {
        points: Number::ZERO,
        possible: Number::ONE,
    };
    loop {
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        order.sort_by_cached_key(|&position| Reverse(gain(candidates[position], &guess)));
        if must_keep_a_possible
            && let Some(first) = order.iter().position(|&at| is_possible(candidates[at]))
            && first >= kept
        {
            order.swap(kept - 1, first);
        }

        let mut total = fixed.clone();
        for &position in &order[..kept] {
            total.add(candidates[position]);
        }
        if gain(&total, &guess) <= Number::ZERO {
            return order.split_off(kept);
        }
        guess = total;
    }
}

fn is_possible(share: &Share) -> bool {
    share.possible > Number::ZERO
}

/// The gain is above zero if `share` would raise a grade of `guess`'s ratio.
fn gain(share: &Share, guess: &Share) -> Number {
    &(&share.points * &guess.possible) - &(&share.possible * &guess.points)
}
