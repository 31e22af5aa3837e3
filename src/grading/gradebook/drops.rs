//! Which items to drop so that the best grade remains.
//!
//! With unequal maxima the lowest percentages are not always the best to drop. Dinkelbach's method
//! finds the best ratio in polynomial time: at a guess q, keep the items with the greatest
//! `points − q × possible`; if that beats q, it is the next guess.

use crate::support::number::Number;

#[derive(Clone, Debug)]
pub(super) struct Share {
    pub points: Number,
    pub possible: Number,
}

impl Share {
    pub(super) const NOTHING: Self = Self {
        points: Number::ZERO,
        possible: Number::ZERO,
    };

    pub(super) fn plus(&self, other: &Self) -> Self {
        Self {
            points: &self.points + &other.points,
            possible: &self.possible + &other.possible,
        }
    }

    /// Above zero if `self` would raise a grade of `other`'s ratio.
    fn gain_over(&self, other: &Self) -> Number {
        &(&self.points * &other.possible) - &(&self.possible * &other.points)
    }
}

/// The positions of the `count` of `candidates` to drop, beside the `fixed` share that stays. Fewer
/// are dropped if otherwise nothing would be possible.
pub(super) fn best(fixed: &Share, candidates: &[&Share], count: usize) -> Vec<usize> {
    let is_possible = |share: &Share| share.possible > Number::ZERO;
    let needs_one = !is_possible(fixed);
    if count == 0 || (needs_one && !candidates.iter().any(|share| is_possible(share))) {
        return Vec::new();
    }
    let kept = candidates
        .len()
        .saturating_sub(count)
        .max(usize::from(needs_one));
    let mut guess = Share {
        points: Number::ZERO,
        possible: Number::ONE,
    };
    loop {
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        order.sort_by_cached_key(|&position| {
            std::cmp::Reverse(candidates[position].gain_over(&guess))
        });
        if let Some(first) = order
            .iter()
            .position(|&position| is_possible(candidates[position]))
            .filter(|&first| needs_one && first >= kept)
        {
            order.swap(kept - 1, first);
        }
        let total = order[..kept]
            .iter()
            .fold(fixed.clone(), |total, &position| {
                total.plus(candidates[position])
            });
        if total.gain_over(&guess) <= Number::ZERO {
            return order.split_off(kept);
        }
        guess = total;
    }
}
