//! The `polygon` key: each item of a list is a vertex, and they are checked where the list ends.
//!
//! All arithmetic is exact. One pass over the vertices finds which way the outline turns at each,
//! which settles convexity and orientation. Only an outline that may cross itself needs more: the
//! sweep of Shamos and Hoey, in which a line moves from left to right, and two sides that meet
//! are neighbours on that line before they do.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Bound::{Excluded, Unbounded};

use support::diagnostic::Diagnostic;
use support::number::Number;

use crate::spec::expr::Value;
use crate::spec::format::{Orientation, PolygonDemand, PolygonShape};

/// The vertices of a list so far, with the line of each.
#[derive(Default)]
pub(super) struct PolygonState {
    points: Vec<Point>,
    lines: Vec<u64>,
    /// Whether some vertex could not be read.
    pub is_faulty: bool,
}

impl PolygonState {
    #[inline]
    pub(super) fn add(&mut self, point: Point, line: u64) {
        self.points.push(point);
        self.lines.push(line);
    }

    pub(super) fn truncate(&mut self, vertices: usize) {
        self.points.truncate(vertices);
        self.lines.truncate(vertices);
    }

    /// What keeps the vertices from making a polygon of this `shape`, if anything does.
    pub(super) fn violation(&self, shape: PolygonShape) -> Option<(PolygonDemand, Diagnostic)> {
        // A sentinel case, such as `n = 0`, has no polygon at all.
        if self.is_faulty || self.points.is_empty() {
            return None;
        }
        let (demand, problem) = self.describe(fault(&self.points, shape)?);
        let message = format!("the polygon must {problem}");
        Some((demand, Diagnostic::error(message)))
    }

    /// What the polygon must be, and what it is instead.
    fn describe(&self, fault: PolygonFault) -> (PolygonDemand, String) {
        let simple = |problem: String| (PolygonDemand::Simple, format!("be simple, and {problem}"));
        match fault {
            PolygonFault::TooFew => {
                let problem = format!("have 3 vertices or more, and it has {}", self.points.len());
                (PolygonDemand::Simple, problem)
            }
            PolygonFault::Repeat([one, other]) => {
                let (vertex, line) = (self.vertex(one.min(other)), self.lines[one.max(other)]);
                simple(format!("{vertex} comes again on line {line}"))
            }
            PolygonFault::Fold(vertex) => {
                simple(format!("it folds back at {}", self.vertex(vertex)))
            }
            PolygonFault::Meeting([one, other]) => {
                let [first, second] = [one.min(other), one.max(other)].map(|side| self.side(side));
                simple(format!("its side {first} meets the one {second}"))
            }
            PolygonFault::Reflex(vertex) => {
                let problem = format!("be convex, and it bends inwards at {}", self.vertex(vertex));
                (PolygonDemand::Convex, problem)
            }
            PolygonFault::Straight(vertex) => {
                let vertex = self.vertex(vertex);
                let problem = format!("turn at each vertex, and it goes straight on at {vertex}");
                (PolygonDemand::NoCollinear, problem)
            }
            PolygonFault::GoesRound(turn) => {
                let problem = match turn {
                    Orientation::Clockwise => "go counterclockwise, and it goes clockwise",
                    Orientation::Counterclockwise => "go clockwise, and it goes counterclockwise",
                };
                (PolygonDemand::Orientation, problem.to_owned())
            }
        }
    }

    /// Names a vertex: "(0, 4) on line 3".
    fn vertex(&self, number: usize) -> String {
        format!("{} on line {}", self.points[number], self.lines[number])
    }

    fn side(&self, number: usize) -> String {
        let next = &self.points[(number + 1) % self.points.len()];
        format!("from {} to {next}", self.vertex(number))
    }
}

/// Why some vertices make no polygon of the wanted shape.
///
/// Vertices are numbered from 0, and a side as the vertex that it starts at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PolygonFault {
    TooFew,
    Repeat([usize; 2]),
    /// The outline turns right round there.
    Fold(usize),
    Meeting([usize; 2]),
    Reflex(usize),
    Straight(usize),
    GoesRound(Orientation),
}

/// The first reason why `points` make no polygon of this `shape`, if there is one.
pub(crate) fn fault(points: &[Point], shape: PolygonShape) -> Option<PolygonFault> {
    let count = points.len();
    if count < 3 {
        return Some(PolygonFault::TooFew);
    }
    let mut turns = Vec::with_capacity(count);
    // How often the outline changes between going right and going left.
    let mut reversals = 0;
    for (vertex, point) in points.iter().enumerate() {
        let previous = vertex.checked_sub(1).unwrap_or(count - 1);
        let next = points.get(vertex + 1).unwrap_or(&points[0]);
        let [way_in, way_out] = [points[previous].cmp(point), point.cmp(next)];
        let turn = turn(&points[previous], point, next);
        if way_in.is_eq() {
            return Some(PolygonFault::Repeat([previous, vertex]));
        } else if turn.is_eq() && way_out == way_in.reverse() {
            return Some(PolygonFault::Fold(vertex));
        }
        reversals += usize::from(way_in != way_out);
        turns.push(turn);
    }

    let turns_both_ways = turns.contains(&Ordering::Less) && turns.contains(&Ordering::Greater);
    // One that goes round once, always turning one way, is plainly simple.
    if (turns_both_ways || reversals > 2)
        && let Some(fault) = self_contact(points)
    {
        return Some(fault);
    }
    let leftmost = (0..count).min_by_key(|&vertex| &points[vertex])?;
    let vertex_with = |wanted: Ordering| turns.iter().position(|&turn| turn == wanted);
    if shape.convex && turns_both_ways {
        return vertex_with(turns[leftmost].reverse()).map(PolygonFault::Reflex);
    }
    if shape.no_collinear
        && let Some(vertex) = vertex_with(Ordering::Equal)
    {
        return Some(PolygonFault::Straight(vertex));
    }
    let orientation = if turns[leftmost].is_gt() {
        Orientation::Counterclockwise
    } else {
        Orientation::Clockwise
    };
    (shape.orientation? != orientation).then_some(PolygonFault::GoesRound(orientation))
}

/// Finds a vertex that comes twice, or two sides that meet.
fn self_contact(points: &[Point]) -> Option<PolygonFault> {
    let mut in_order: Vec<usize> = (0..points.len()).collect();
    in_order.sort_by_key(|&vertex| &points[vertex]);
    let repeat = in_order
        .windows(2)
        .find(|pair| points[pair[0]] == points[pair[1]]);
    match repeat {
        Some(pair) => Some(PolygonFault::Repeat([pair[0], pair[1]])),
        None => meeting_sides(points, &in_order).map(PolygonFault::Meeting),
    }
}

/// Two sides that meet and don't follow each other. The vertices, which `in_order` has from left to
/// right, must all differ, and no side may fold back on the one before.
fn meeting_sides(points: &[Point], in_order: &[usize]) -> Option<[usize; 2]> {
    let count = points.len();
    let side = |number: usize| {
        let (start, end) = (&points[number], &points[(number + 1) % count]);
        SweptSide {
            number,
            left: start.min(end),
            right: start.max(end),
        }
    };
    let meeting = |one: Option<&SweptSide<'_>>, other: Option<&SweptSide<'_>>| {
        let (one, other) = (one?, other?);
        let distance = one.number.abs_diff(other.number);
        let is_meeting = distance != 1
            && distance != count - 1
            && meet([one.left, one.right], [other.left, other.right]);
        is_meeting.then_some([one.number, other.number])
    };

    let mut crossed: BTreeSet<SweptSide<'_>> = BTreeSet::new();
    for &vertex in in_order {
        let mut sides = [side((vertex + count - 1) % count), side(vertex)];
        let begins_here = |side: &SweptSide<'_>| std::ptr::eq(side.left, &points[vertex]);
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

/// The side from vertex `number` to the next.
#[derive(Clone, Copy)]
struct SweptSide<'p> {
    number: usize,
    left: &'p Point,
    right: &'p Point,
}

impl Ord for SweptSide<'_> {
    /// Orders sides from the bottom up, where the later one begins. They are equal if it begins on
    /// the other.
    fn cmp(&self, other: &Self) -> Ordering {
        match self.left.cmp(other.left) {
            Ordering::Equal => turn(other.left, other.right, self.right),
            Ordering::Greater => turn(other.left, other.right, self.left),
            Ordering::Less => turn(self.left, self.right, other.left).reverse(),
        }
    }
}

impl PartialOrd for SweptSide<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SweptSide<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for SweptSide<'_> {}

/// A point of the plane. Points are ordered from left to right, and then upwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: Number,
    pub y: Number,
}

impl Point {
    /// The coordinates, if they are whole and so small that no product of differences overflows.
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

/// Which way the path from `a` through `b` to `c` turns: `Greater` is left, and `Equal` straight.
#[inline(always)]
fn turn(a: &Point, b: &Point, c: &Point) -> Ordering {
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
