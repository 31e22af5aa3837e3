//! Finding two sides of a polygon that meet, by the sweep of Shamos and Hoey.
//!
//! A line moves from left to right. Two sides that meet are neighbours on it before they do.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use super::geometry::{Point, meet, turn};

/// The side from vertex `number` to the next.
#[derive(Clone, Copy)]
struct Side<'p> {
    number: usize,
    left: &'p Point,
    right: &'p Point,
}

impl Ord for Side<'_> {
    /// From the bottom up, where the later one begins. Equal if it begins on the other.
    fn cmp(&self, other: &Self) -> Ordering {
        match self.left.cmp(other.left) {
            Ordering::Equal => turn(other.left, other.right, self.right),
            Ordering::Greater => turn(other.left, other.right, self.left),
            Ordering::Less => turn(self.left, self.right, other.left).reverse(),
        }
    }
}

impl PartialOrd for Side<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Side<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Side<'_> {}

/// Two sides that meet and don't follow each other. The vertices, which `in_order` has from left to
/// right, must all differ, and no side may fold back on the one before.
pub(super) fn meeting_sides(points: &[Point], in_order: &[usize]) -> Option<[usize; 2]> {
    let count = points.len();
    let side = |number: usize| {
        let (start, end) = (&points[number], &points[(number + 1) % count]);
        Side {
            number,
            left: start.min(end),
            right: start.max(end),
        }
    };
    let meeting = |one: Option<&Side<'_>>, other: Option<&Side<'_>>| {
        let (one, other) = (one?, other?);
        let distance = one.number.abs_diff(other.number);
        let is_meeting = distance != 1
            && distance != count - 1
            && meet([one.left, one.right], [other.left, other.right]);
        is_meeting.then_some([one.number, other.number])
    };

    let mut crossed: BTreeSet<Side<'_>> = BTreeSet::new();
    for &vertex in in_order {
        let mut sides = [side((vertex + count - 1) % count), side(vertex)];
        let begins_here = |side: &Side<'_>| std::ptr::eq(side.left, &points[vertex]);
        sides.sort_by_key(begins_here);
        for side in sides {
            let below = crossed.range(..side).next_back();
            let above = crossed.range((Excluded(side), Unbounded)).next();
            let found = if begins_here(&side) {
                let found = meeting(below, Some(&side)).or(meeting(Some(&side), above));
                let touched = crossed.replace(side);
                touched.map(|other| [other.number, side.number]).or(found)
            } else {
                let found = meeting(below, above);
                crossed.remove(&side);
                found
            };
            if found.is_some() {
                return found;
            }
        }
    }
    None
}
