//! Points and segments, in exact arithmetic.

use std::cmp::Ordering;
use std::fmt;

use support::number::Number;

use crate::spec::expr::Value;

/// Ordered from left to right, and then upwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point {
    pub x: Number,
    pub y: Number,
}

impl Point {
    /// If no product of two differences of such coordinates can overflow.
    #[inline]
    fn whole(&self) -> Option<[i64; 2]> {
        match (&self.x, &self.y) {
            (&Number::Word { units: x, scale: 0 }, &Number::Word { units: y, scale: 0 })
                if (x.unsigned_abs() | y.unsigned_abs()) < 1 << 62 =>
            {
                Some([x, y])
            }
            _ => None,
        }
    }
}

impl Ord for Point {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.whole(), other.whole()) {
            (Some(own), Some(other)) => own.cmp(&other),
            _ => (&self.x, &self.y).cmp(&(&other.x, &other.y)),
        }
    }
}

impl PartialOrd for Point {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = [&self.x, &self.y].map(|number| Value::Number(number.clone().trimmed()));
        write!(out, "({x}, {y})")
    }
}

/// `Greater` if going from `a` through `b` to `c` turns left, and `Equal` if they are in line.
#[inline(always)]
pub(super) fn turn(a: &Point, b: &Point, c: &Point) -> Ordering {
    if let (Some([ax, ay]), Some([bx, by]), Some([cx, cy])) = (a.whole(), b.whole(), c.whole()) {
        let product = |one: i64, other: i64| i128::from(one) * i128::from(other);
        return product(bx - ax, cy - ay).cmp(&product(by - ay, cx - ax));
    }
    exact_turn(a, b, c)
}

fn exact_turn(a: &Point, b: &Point, c: &Point) -> Ordering {
    let left = &(&b.x - &a.x) * &(&c.y - &a.y);
    let right = &(&b.y - &a.y) * &(&c.x - &a.x);
    left.cmp(&right)
}

/// Whether two segments, each with its lesser end first, have a point in common.
pub(crate) fn meet([a, b]: [&Point; 2], [c, d]: [&Point; 2]) -> bool {
    let sides = [turn(a, b, c), turn(a, b, d)];
    if sides == [Ordering::Equal; 2] {
        return a <= d && c <= b;
    }
    sides[0] != sides[1] && turn(c, d, a) != turn(c, d, b)
}
