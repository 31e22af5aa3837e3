//! Whether some vertices make a polygon of the shape that a spec asks for.

use std::cmp::Ordering;

use super::geometry::{Point, turn};
use super::sweep::meeting_sides;
use crate::spec::format::{PolygonShape, Turn};

/// Vertices are numbered from 0, and a side as the vertex that it starts at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    TooFew,
    Repeat([usize; 2]),
    /// The outline turns right round there.
    Fold(usize),
    Meeting([usize; 2]),
    Reflex(usize),
    Straight(usize),
    GoesRound(Turn),
}

pub fn fault(points: &[Point], shape: PolygonShape) -> Option<Fault> {
    let count = points.len();
    if count < 3 {
        return Some(Fault::TooFew);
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
            return Some(Fault::Repeat([previous, vertex]));
        } else if turn.is_eq() && way_out == way_in.reverse() {
            return Some(Fault::Fold(vertex));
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
        return vertex_with(turns[leftmost].reverse()).map(Fault::Reflex);
    }
    if shape.no_collinear
        && let Some(vertex) = vertex_with(Ordering::Equal)
    {
        return Some(Fault::Straight(vertex));
    }
    let orientation = if turns[leftmost].is_gt() {
        Turn::Counterclockwise
    } else {
        Turn::Clockwise
    };
    (shape.orientation? != orientation).then_some(Fault::GoesRound(orientation))
}

fn self_contact(points: &[Point]) -> Option<Fault> {
    let mut in_order: Vec<usize> = (0..points.len()).collect();
    in_order.sort_by_key(|&vertex| &points[vertex]);
    let repeat = in_order
        .windows(2)
        .find(|pair| points[pair[0]] == points[pair[1]]);
    match repeat {
        Some(pair) => Some(Fault::Repeat([pair[0], pair[1]])),
        None => meeting_sides(points, &in_order).map(Fault::Meeting),
    }
}
