//! The `polygon` key: each item of a list is a vertex, and they are checked where the list ends.

mod geometry;
mod shape;
mod sweep;

pub(crate) use geometry::{Point, meet};
use shape::Fault;
pub use shape::fault;

use super::{Constraints, Location, Occurrence, Purpose, Span};
use crate::spec::expr::Value;
use crate::spec::format::{Demand, ListId, Polygon, PolygonDemand, Turn};
use support::diagnostic::Diagnostic;

#[derive(Default)]
pub(super) struct PolygonState {
    points: Vec<Point>,
    lines: Vec<u64>,
    /// Whether some vertex could not be read.
    pub is_faulty: bool,
}

impl PolygonState {
    /// "(0, 4) on line 3"
    fn vertex(&self, number: usize) -> String {
        format!("{} on line {}", self.points[number], self.lines[number])
    }

    fn side(&self, number: usize) -> String {
        let next = &self.points[(number + 1) % self.points.len()];
        format!("from {} to {next}", self.vertex(number))
    }

    /// What the polygon must be, and what it is instead.
    fn describe(&self, fault: Fault) -> (PolygonDemand, String) {
        let simple = |problem: String| (PolygonDemand::Simple, format!("be simple, and {problem}"));
        match fault {
            Fault::TooFew => {
                let problem = format!("have 3 vertices or more, and it has {}", self.points.len());
                (PolygonDemand::Simple, problem)
            }
            Fault::Repeat([one, other]) => {
                let line = self.lines[one.max(other)];
                simple(format!(
                    "{} comes again on line {line}",
                    self.vertex(one.min(other))
                ))
            }
            Fault::Fold(vertex) => simple(format!("it folds back at {}", self.vertex(vertex))),
            Fault::Meeting([one, other]) => {
                let [first, second] = [one.min(other), one.max(other)].map(|side| self.side(side));
                simple(format!("its side {first} meets the one {second}"))
            }
            Fault::Reflex(vertex) => {
                let problem = format!("be convex, and it bends inwards at {}", self.vertex(vertex));
                (PolygonDemand::Convex, problem)
            }
            Fault::Straight(vertex) => {
                let vertex = self.vertex(vertex);
                let problem = format!("turn at each vertex, and it goes straight on at {vertex}");
                (PolygonDemand::NoCollinear, problem)
            }
            Fault::GoesRound(turn) => {
                let problem = match turn {
                    Turn::Clockwise => "go counterclockwise, and it goes clockwise",
                    Turn::Counterclockwise => "go clockwise, and it goes counterclockwise",
                };
                (PolygonDemand::Orientation, problem.to_owned())
            }
        }
    }
}

impl Constraints<'_> {
    /// Takes the item that has just ended as a vertex.
    pub(super) fn check_vertex(&mut self, id: ListId, occurrence: &Occurrence) {
        let list = &self.format.lists[id];
        let Some(polygon) = &list.polygon else {
            return;
        };
        // A builder may have taken back an earlier try at this item.
        if self.purpose == Purpose::Building {
            let earlier = self.items(id) as usize - 1;
            self.polygons[id].points.truncate(earlier);
            self.polygons[id].lines.truncate(earlier);
        }
        let coordinates = polygon.vertex.each_ref();
        match coordinates.map(|coordinate| self.evaluate(list.item, coordinate, occurrence)) {
            [Some(Value::Number(x)), Some(Value::Number(y))] => {
                self.add_vertex(id, Point { x, y }, occurrence.location.line);
            }
            _ => self.polygons[id].is_faulty = true,
        }
    }

    pub(in crate::input) fn add_vertex(&mut self, id: ListId, point: Point, line: u64) {
        self.polygons[id].points.push(point);
        self.polygons[id].lines.push(line);
    }

    pub(super) fn end_polygon(&mut self, id: ListId, polygon: &Polygon, location: Location) {
        let state = std::mem::take(&mut self.polygons[id]);
        let is_whole = !state.is_faulty && self.items(id) >= self.item_bounds(id).min;
        // A sentinel case, such as `n = 0`, has no polygon at all.
        if is_whole
            && !state.points.is_empty()
            && let Some(fault) = fault(&state.points, polygon.shape)
        {
            let (demand, problem) = state.describe(fault);
            let diagnostic = Diagnostic::error(format!("the polygon must {problem}"));
            let node = self.format.lists[id].node;
            let span = Span::word_at(location);
            self.add_violation(node, Some(Demand::Polygon(demand)), span, diagnostic);
        }
    }
}
