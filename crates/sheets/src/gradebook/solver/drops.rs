//! Which items to drop so that the best grade remains.
//!
//! With unequal maxima the lowest percentages are not always the best to drop. Dinkelbach's method
//! finds the best ratio in polynomial time: at a guess q, keep the items with the greatest
//! `points − q × possible`; if that beats q, it is the next guess.

use std::cmp::Reverse;

use support::number::Number;

use crate::gradebook::outcome::Share;

/// The positions of the `count` of `candidates` to drop, beside the `fixed` share that stays. Fewer
/// are dropped if otherwise nothing would be possible.
pub(super) fn best(fixed: &Share, candidates: &[&Share], count: usize) -> Vec<usize> {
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

/// Above zero if `share` would raise a grade of `guess`'s ratio.
fn gain(share: &Share, guess: &Share) -> Number {
    &(&share.points * &guess.possible) - &(&share.possible * &guess.points)
}
