//! One student's grade in one group: points over points possible, less the dropped items.

use support::number::Number;

use super::drops;
use crate::gradebook::course::{Course, Item, Student};
use crate::gradebook::outcome::{GroupResult, Replacement, Share};
use crate::gradebook::policy::{Drops, Group};

/// An item that counts for this student, with its position in the group and what it adds.
type Counted<'c> = (usize, &'c Item, Share);

impl Course<'_> {
    pub(super) fn group_result(
        &self,
        student: &Student,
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

    /// `total` on the policy's scale. `None` if nothing is possible.
    fn grade(&self, group: &Group, total: &Share) -> Option<Number> {
        let scale = &self.policy.scale;
        let grade = (&total.points * scale).divide(&total.possible)?;
        if group.is_capped {
            return Some(grade.min(scale.clone()));
        }
        Some(grade)
    }
}

/// The positions of the items to drop.
fn dropped(group: &Group, counted: &[Counted<'_>]) -> Vec<usize> {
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
    let chosen = drops::best(&fixed, &candidates, count).into_iter();
    chosen.map(|candidate| positions[candidate]).collect()
}
