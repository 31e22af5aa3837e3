//! Making up a polygon with a given number of vertices, on the whole points of a rectangle.
//!
//! No one method makes every kind, so several are tried in random order, and the reader's own
//! check picks the first polygon that is sound.

use std::cmp::Ordering;

use hashbrown::HashSet;
use num_integer::Integer;
use support::number::Number;

use super::distribution::{Rng, ValueSpan};
use crate::input::constraints::polygon;
use crate::input::constraints::polygon::Point;
use crate::spec::format::{Orientation, PolygonShape};

/// A point, or the step from one vertex to the next.
type Vertex = [i64; 2];

/// Makes so many vertices from the origin up to a far corner, which may not be a sound polygon.
type Method = fn(&mut Rng, usize, Vertex) -> Option<Vec<Vertex>>;

/// The longest side of a rectangle within which no sum of two differences can overflow.
const WIDEST: i64 = 1 << 60;
/// The most vertices that are untangled, which takes cubic time.
const MAX_UNTANGLED: usize = 40;
const TRIES: usize = 3;

/// The vertices of a polygon of this `shape` within the `spans`, or `None` if none was found.
pub(super) fn vertices(
    rng: &mut Rng,
    count: usize,
    shape: PolygonShape,
    spans: [&ValueSpan; 2],
) -> Option<Vec<Vertex>> {
    if count < 3 {
        return None;
    }
    let whole = spans.map(|span| (span.size() - 1).min(WIDEST as u64) as i64);
    // In a small rectangle, vertices tie and fall in line.
    let side = 2 + rng.up_to(2 * count as u64) as i64;
    let is_small = count <= MAX_UNTANGLED && rng.one_in(2);
    let small = is_small.then(|| whole.map(|length| length.min(side)));
    let (mut vertices, corner) = small
        .into_iter()
        .chain([whole])
        .find_map(|corner| Some((within(rng, count, shape, corner)?, corner)))?;

    let origin = [0, 1].map(|axis| {
        let ValueSpan { low, high, .. } = *spans[axis];
        (-corner[axis] / 2).clamp(low, high - corner[axis])
    });
    for vertex in &mut vertices {
        *vertex = plus(*vertex, origin);
    }
    let either = *rng.choose(&[Orientation::Clockwise, Orientation::Counterclockwise]);
    if orientation(&vertices) != shape.orientation.unwrap_or(either) {
        vertices.reverse();
    }
    vertices.rotate_left(rng.up_to(count as u64 - 1) as usize);
    Some(vertices)
}

fn within(rng: &mut Rng, count: usize, shape: PolygonShape, corner: Vertex) -> Option<Vec<Vertex>> {
    let mut methods: Vec<Method> = vec![from_random_steps, from_shortest_steps, along_border];
    if !shape.convex {
        methods.extend([untangled, untangled, star, monotone, monotone] as [Method; _]);
    }
    rng.shuffle(&mut methods);
    let shape = PolygonShape {
        orientation: None,
        ..shape
    };
    let tries = if count <= MAX_UNTANGLED { TRIES } else { 1 };
    methods.repeat(tries).into_iter().find_map(|method| {
        let vertices = method(rng, count, corner)?;
        let points: Vec<Point> = vertices.iter().map(point).collect();
        polygon::fault(&points, shape).is_none().then_some(vertices)
    })
}

fn point(&[x, y]: &Vertex) -> Point {
    Point {
        x: Number::int(x),
        y: Number::int(y),
    }
}

fn plus(one: Vertex, other: Vertex) -> Vertex {
    [one[0] + other[0], one[1] + other[1]]
}

fn minus(one: Vertex, other: Vertex) -> Vertex {
    [one[0] - other[0], one[1] - other[1]]
}

/// The cross product, which is positive if the second step turns left from the first.
fn cross(one: Vertex, other: Vertex) -> i128 {
    i128::from(one[0]) * i128::from(other[1]) - i128::from(one[1]) * i128::from(other[0])
}

fn by_angle(one: &Vertex, other: &Vertex) -> Ordering {
    let is_lower = |&[x, y]: &Vertex| [y, x] < [0, 0];
    let halves = is_lower(one).cmp(&is_lower(other));
    halves.then_with(|| 0.cmp(&cross(*one, *other)))
}

/// The way that the outline goes round, which is the way that it turns at its leftmost vertex.
fn orientation(vertices: &[Vertex]) -> Orientation {
    let count = vertices.len();
    let leftmost = (0..count).min_by_key(|&at| vertices[at]).unwrap_or(0);
    let [before, here, after] = [count - 1, 0, 1].map(|step| vertices[(leftmost + step) % count]);
    if cross(minus(here, before), minus(after, here)) > 0 {
        Orientation::Counterclockwise
    } else {
        Orientation::Clockwise
    }
}

/// The convex polygon that `steps`, which add up to nothing, make when they are taken in order of
/// angle.
fn convex(mut steps: Vec<Vertex>) -> Vec<Vertex> {
    steps.sort_by(by_angle);
    let mut here = [0, 0];
    let mut least = here;
    for step in &mut steps {
        here = plus(here, *step);
        least = [least[0].min(here[0]), least[1].min(here[1])];
        *step = here;
    }
    steps
        .into_iter()
        .map(|vertex| minus(vertex, least))
        .collect()
}

/// A convex polygon by Valtr's method: along each axis, go out through some random points and back
/// through the rest.
fn from_random_steps(rng: &mut Rng, count: usize, corner: Vertex) -> Option<Vec<Vertex>> {
    let [across, mut up] = corner.map(|length| {
        let mut stops: Vec<i64> = (2..count).map(|_| rng.between(0, length)).collect();
        stops.sort_unstable();
        let [mut out, mut back] = [0, 0];
        let mut steps = Vec::new();
        for stop in stops {
            if rng.one_in(2) {
                steps.push(stop - std::mem::replace(&mut out, stop));
            } else {
                steps.push(std::mem::replace(&mut back, stop) - stop);
            }
        }
        steps.extend([length - out, back - length]);
        steps
    });
    rng.shuffle(&mut up);
    let steps: Vec<Vertex> = across.into_iter().zip(up).map(Into::into).collect();
    (!steps.contains(&[0, 0])).then(|| convex(steps))
}

/// A polygon of the shortest steps of different directions, which give the most corners that a
/// rectangle can hold.
fn from_shortest_steps(rng: &mut Rng, count: usize, corner: Vertex) -> Option<Vec<Vertex>> {
    let quarter = (1..).flat_map(|length: i64| (0..length).map(move |y| [length - y, y]));
    let directions = quarter.filter(|[x, y]| x.gcd(y) == 1);
    let steps = directions.flat_map(|[x, y]| [[x, y], [-x, -y], [-y, x], [y, -x]]);
    let mut vertices = convex(steps.take(count.next_multiple_of(2)).collect());
    vertices.truncate(count);
    for axis in [0, 1] {
        let length = vertices.iter().map(|vertex| vertex[axis]).max()?;
        let most = corner[axis].checked_div(length).filter(|&most| most > 0)?;
        let factor = if rng.one_in(2) {
            most
        } else {
            rng.between(1, most)
        };
        for vertex in &mut vertices {
            vertex[axis] *= factor;
        }
    }
    Some(vertices)
}

fn along_border(rng: &mut Rng, count: usize, [width, height]: Vertex) -> Option<Vec<Vertex>> {
    let half = width + height;
    let distances = different_points(rng, count, [2 * half - 1, 0])?;
    let vertex = |[distance, _]: Vertex| {
        let along = distance % half;
        let near = [along.min(width), (along - width).max(0)];
        if distance < half {
            near
        } else {
            minus([width, height], near)
        }
    };
    Some(distances.into_iter().map(vertex).collect())
}

/// So many different random points, from left to right.
fn different_points(rng: &mut Rng, count: usize, corner: Vertex) -> Option<Vec<Vertex>> {
    if i128::from(corner[0] + 1) * i128::from(corner[1] + 1) < count as i128 {
        return None;
    }
    let mut found = HashSet::with_capacity(count);
    while found.len() < count {
        found.insert(corner.map(|length| rng.between(0, length)));
    }
    let mut points = Vec::from_iter(found);
    points.sort_unstable();
    Some(points)
}

/// A polygon that goes out through the points below the line that joins the ends, and back through
/// those above it.
fn monotone(rng: &mut Rng, count: usize, corner: Vertex) -> Option<Vec<Vertex>> {
    let points = different_points(rng, count, corner)?;
    let [first, last] = [points[0], points[count - 1]];
    let is_above = |&point: &Vertex| cross(minus(last, first), minus(point, first)) > 0;
    let (above, mut below): (Vec<Vertex>, Vec<Vertex>) = points.into_iter().partition(is_above);
    below.extend(above.into_iter().rev());
    Some(below)
}

/// A polygon whose vertices are in order of their angle from the leftmost point.
fn star(rng: &mut Rng, count: usize, corner: Vertex) -> Option<Vec<Vertex>> {
    let mut points = different_points(rng, count, corner)?;
    let centre = points[0];
    points[1..].sort_by(|&one, &other| 0.cmp(&cross(minus(one, centre), minus(other, centre))));
    Some(points)
}

/// A random tour, where two sides that meet are swapped for two that don't, again and again.
fn untangled(rng: &mut Rng, count: usize, corner: Vertex) -> Option<Vec<Vertex>> {
    if count > MAX_UNTANGLED {
        return None;
    }
    let mut tour = different_points(rng, count, corner)?;
    rng.shuffle(&mut tour);
    for _ in 0..count * count {
        let points: Vec<Point> = tour.iter().map(point).collect();
        let side = |at: usize| {
            let [start, end] = [&points[at], &points[(at + 1) % count]];
            [start.min(end), start.max(end)]
        };
        let later_sides = |one: usize| one + 2..count - usize::from(one == 0);
        let mut pairs = (0..count).flat_map(|one| later_sides(one).map(move |other| (one, other)));
        match pairs.find(|&(one, other)| polygon::meet(side(one), side(other))) {
            Some((one, other)) => tour[one + 1..=other].reverse(),
            None => return Some(tour),
        }
    }
    None
}
