//! How numbers are written.

use sheets::gradebook::{Group, Policy};
use support::number::Number;

/// With as few places as write it exactly.
pub(super) fn plain(number: &Number) -> String {
    number.with_places(number.places().unwrap_or_default())
}

/// Exact if four places are enough, and else cut there and marked.
pub(super) fn figure(number: &Number) -> String {
    const MOST_PLACES: u32 = 4;
    match number.places() {
        Some(places) if places <= MOST_PLACES => number.with_places(places),
        _ => format!("{}…", number.with_places(MOST_PLACES)),
    }
}

/// To one decimal, half up.
pub(super) fn percentage(part: usize, whole: usize) -> String {
    let tenths = (2000 * part + whole) / (2 * whole.max(1));
    format!("{}.{}%", tenths / 10, tenths % 10)
}

/// A final grade, which never seems to contradict its letter or its status.
pub(super) fn final_grade(policy: &Policy, mean: &Number) -> String {
    faithful(mean, policy.decimals, policy.cut_offs())
}

/// A group's grade, which never seems to be on the wrong side of the group's minimum.
pub(super) fn group_grade(policy: &Policy, group: &Group, grade: &Number) -> String {
    faithful(grade, policy.decimals, group.minimum.iter())
}

/// `value` to `decimals` places, half up, but never on the other side of a cut-off: with a pass
/// mark of 6, a mean of 5.999 is written 5.99.
fn faithful<'c>(
    value: &Number,
    decimals: u32,
    cut_offs: impl Iterator<Item = &'c Number> + Clone,
) -> String {
    let is_faithful = |shown: &Number| {
        let mut cut_offs = cut_offs.clone();
        cut_offs.all(|cut_off| (shown >= cut_off) == (value >= cut_off))
    };
    let mut places = decimals;
    loop {
        let half_up = (value + &Number::scaled(5, places + 1)).floor(places);
        if is_faithful(&half_up) {
            return half_up.with_places(places);
        }
        for shown in [value.floor(places), value.ceil(places)] {
            if is_faithful(&shown) {
                return shown.with_places(places);
            }
        }
        // Two cut-offs lie closer than the last place.
        places += 1;
    }
}
