//! What a resit does to a student's standing, and what score on it would pass.

use support::number::Number;

use super::HALF;
use crate::gradebook::course::{Course, Student};
use crate::gradebook::outcome::{GroupResult, Replacement, Standing};
use crate::gradebook::policy::{Resit, ResitRule};

impl Course<'_> {
    /// The least score with two decimals that passes. A higher score never does worse, so halving
    /// finds it.
    pub(super) fn needs(
        &self,
        student: &Student,
        before: &Standing,
        resit: &Resit,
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

    pub(super) fn after_resit(
        &self,
        student: &Student,
        before: &Standing,
        resit: &Resit,
        score: &Number,
    ) -> Standing {
        let mut groups = before.groups.clone();
        match resit.rule {
            ResitRule::Average => {
                let sum = &before.mean + &self.resit_grade(score);
                let unrounded = &sum * &HALF;
                Standing {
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
        student: &Student,
        group: usize,
        resit: &Number,
    ) -> Option<GroupResult> {
        let rules = &self.policy.groups[group];
        let mut candidates = Vec::new();
        let items = self.items[group].iter().zip(&student.scores[group]);
        for (position, (item, score)) in items.enumerate() {
            if let Some(score) = rules
                .counted(score)
                .filter(|_| item.possible > Number::ZERO)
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
