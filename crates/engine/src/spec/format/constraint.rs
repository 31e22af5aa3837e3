//! The identity of each thing that a spec demands of an input.
//!
//! The reader reports which [`Constraint`] a value violates, `--coverage` says how near inputs
//! come to each bound, and `--invalid` makes an input for each.

use support::number::Number;

use super::{
    Degree, Format, Graph, KeyBounds, KeyCheck, List, PolygonShape, RuleId, UNBOUNDED, UseId,
};
use crate::spec::expr::Expr;

/// One demand of one rule, wherever that rule is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Constraint {
    /// The rule, or `None` for the unnamed item of a repetition such as `(a ~ b){3}`.
    pub rule: Option<RuleId>,
    pub demand: Demand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    Bound(Measure, End),
    Equals,
    Among,
    Order,
    Unique,
    Same(Ordinal),
    Assert(Ordinal),
    Graph(GraphDemand),
    Polygon(PolygonDemand),
    Depth,
}

/// What a bound is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Range,
    Decimals,
    Length,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    Min,
    Max,
}

/// Which of a key's expressions is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ordinal {
    Only,
    /// The expression at this position, counted from 1.
    Nth(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GraphDemand {
    /// Each end of an edge is a node.
    Nodes,
    NoLoop,
    NoRepeat,
    NoCycle,
    Connected,
    StronglyConnected,
    Bipartite,
    /// No node has two edges into it, and the root has none.
    Rooted,
    Degree(Degree, End),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PolygonDemand {
    Simple,
    Convex,
    NoCollinear,
    Orientation,
}

impl Measure {
    /// The measure's key in `spec.toml`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Range => "range",
            Self::Decimals => "decimals",
            Self::Length => "length",
            Self::Count => "count",
        }
    }
}

impl End {
    pub fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}

impl Ordinal {
    /// The ordinal of the expression at `index` among `count`.
    pub(super) fn new(index: usize, count: usize) -> Self {
        if count == 1 {
            Self::Only
        } else {
            Self::Nth(index + 1)
        }
    }

    fn suffix(self) -> String {
        match self {
            Self::Only => String::new(),
            Self::Nth(number) => format!("-{number}"),
        }
    }
}

impl Constraint {
    pub fn rule_name(self, format: &Format) -> &str {
        self.rule.map_or("item", |rule| &format.rules[rule])
    }

    /// The constraint's name, such as `n-range-max` or `edge-graph-loop`.
    pub fn name(self, format: &Format) -> String {
        let demand = match self.demand {
            Demand::Bound(measure, end) => &format!("{}-{}", measure.key(), end.name()),
            Demand::Equals => "equals",
            Demand::Among => "among",
            Demand::Order => "order",
            Demand::Unique => "unique",
            Demand::Same(ordinal) => &format!("same{}", ordinal.suffix()),
            Demand::Assert(ordinal) => &format!("assert{}", ordinal.suffix()),
            Demand::Graph(GraphDemand::Nodes) => "graph-nodes",
            Demand::Graph(GraphDemand::NoLoop) => "graph-loop",
            Demand::Graph(GraphDemand::NoRepeat) => "graph-repeat",
            Demand::Graph(GraphDemand::NoCycle) => "graph-cycle",
            Demand::Graph(GraphDemand::Connected) => "graph-connected",
            Demand::Graph(GraphDemand::StronglyConnected) => "graph-strongly-connected",
            Demand::Graph(GraphDemand::Bipartite) => "graph-bipartite",
            Demand::Graph(GraphDemand::Rooted) => "graph-rooted",
            Demand::Graph(GraphDemand::Degree(degree, end)) => {
                &format!("graph-{}-{}", degree.name().replace(' ', "-"), end.name())
            }
            Demand::Polygon(PolygonDemand::Simple) => "polygon-simple",
            Demand::Polygon(PolygonDemand::Convex) => "polygon-convex",
            Demand::Polygon(PolygonDemand::NoCollinear) => "polygon-collinear",
            Demand::Polygon(PolygonDemand::Orientation) => "polygon-orientation",
            Demand::Depth => "depth",
        };
        format!("{}-{demand}", self.rule_name(format))
    }
}

/// Every demand that the keys make of the rule at `id`.
pub(super) fn demands_of(format: &Format, id: UseId) -> Vec<Demand> {
    let mut demands = Vec::new();
    for (measure, limits) in format.bounds_of(id) {
        // The grammar bounds a count too, so the list is asked instead.
        if measure != Measure::Count {
            let ends = bounded_ends(measure, limits);
            demands.extend(ends.map(|end| Demand::Bound(measure, end)));
        }
    }
    if let Some(list) = format.list_of(id) {
        demands.extend(list_demands(&format.lists[list]));
    }
    demands.extend(format.uses[id].checks.iter().filter_map(check_demand));
    demands.extend(format.uses[id].depth.map(|_| Demand::Depth));
    demands
}

/// The demand of `check`, or `None` for an edge or a vertex, whose list has the demands.
fn check_demand(check: &KeyCheck) -> Option<Demand> {
    match *check {
        KeyCheck::Equals(_) => Some(Demand::Equals),
        KeyCheck::Among(_) => Some(Demand::Among),
        KeyCheck::Order { .. } => Some(Demand::Order),
        KeyCheck::Unique { .. } => Some(Demand::Unique),
        KeyCheck::Same { ordinal, .. } => Some(Demand::Same(ordinal)),
        KeyCheck::Assert { ordinal, .. } => Some(Demand::Assert(ordinal)),
        KeyCheck::Edge(_) | KeyCheck::Vertex(_) => None,
    }
}

/// The ends of `limits` that a value could go past.
fn bounded_ends(measure: Measure, limits: &KeyBounds) -> impl Iterator<Item = End> + use<> {
    let (low, high) = (limits.value.low(), limits.value.high());
    // Nothing has fewer than no characters or decimals.
    let is_vacuous =
        measure != Measure::Range && low.and_then(Expr::constant_number) == Some(&Number::ZERO);
    applying(vec![
        (End::Min, low.is_some() && !is_vacuous),
        (End::Max, high.is_some()),
    ])
}

fn list_demands(list: &List) -> Vec<Demand> {
    let mut demands = Vec::new();
    let is_plain_option = list.max <= 1 && list.count.is_none();
    if is_plain_option {
        return demands;
    }
    if list.min > 0 || list.is_driven {
        demands.push(Demand::Bound(Measure::Count, End::Min));
    }
    if list.max < UNBOUNDED || list.is_driven {
        demands.push(Demand::Bound(Measure::Count, End::Max));
    }
    if let Some(graph) = &list.graph {
        demands.extend(graph_demands(graph).map(Demand::Graph));
    }
    if let Some(polygon) = &list.polygon {
        demands.extend(polygon_demands(polygon.shape).map(Demand::Polygon));
    }
    demands
}

fn graph_demands(graph: &Graph) -> impl Iterator<Item = GraphDemand> {
    let shape = graph.shape;
    let mut all = vec![
        (GraphDemand::Nodes, true),
        (
            GraphDemand::NoLoop,
            shape.simple || shape.forest || shape.dag,
        ),
        // In a forest, a repeated edge is a cycle.
        (GraphDemand::NoRepeat, shape.simple && !shape.forest),
        (GraphDemand::NoCycle, shape.forest || shape.dag),
        (GraphDemand::Connected, shape.connected),
        (GraphDemand::StronglyConnected, shape.strongly_connected),
        (GraphDemand::Bipartite, shape.bipartite && !shape.forest),
        (GraphDemand::Rooted, shape.rooted),
    ];
    for (degree, limits) in &graph.degrees {
        let ends = bounded_ends(Measure::Count, limits);
        all.extend(ends.map(|end| (GraphDemand::Degree(*degree, end), true)));
    }
    applying(all)
}

fn polygon_demands(shape: PolygonShape) -> impl Iterator<Item = PolygonDemand> {
    applying(vec![
        (PolygonDemand::Simple, true),
        (PolygonDemand::Convex, shape.convex),
        (PolygonDemand::NoCollinear, shape.no_collinear),
        (PolygonDemand::Orientation, shape.orientation.is_some()),
    ])
}

fn applying<T>(all: Vec<(T, bool)>) -> impl Iterator<Item = T> {
    all.into_iter()
        .filter_map(|(demand, applies)| applies.then_some(demand))
}
