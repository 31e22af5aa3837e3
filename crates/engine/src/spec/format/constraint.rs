//! The identity of each thing that a spec demands of an input.
//!
//! The reader reports which [`Constraint`] a value violates, `--coverage` says how near inputs
//! come to each bound, and `--invalid` makes an input for each.

use support::number::Number;

use super::{Check, Degree, Format, Graph, Limits, List, PolygonShape, RuleId, UNBOUNDED, UseId};

/// One demand of one rule, wherever that rule is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Constraint {
    /// `None` for the unnamed item of a repetition such as `(a ~ b){3}`.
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
    /// From 1.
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
    /// Its key in `spec.toml`.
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
    /// Of the expression at `index` among `count`.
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

    /// Such as `n-range-max` or `edge-graph-loop`.
    pub fn name(self, format: &Format) -> String {
        let demand = match self.demand {
            Demand::Bound(measure, end) => format!("{}-{}", measure.key(), end.name()),
            Demand::Equals => "equals".to_owned(),
            Demand::Among => "among".to_owned(),
            Demand::Order => "order".to_owned(),
            Demand::Unique => "unique".to_owned(),
            Demand::Same(ordinal) => format!("same{}", ordinal.suffix()),
            Demand::Assert(ordinal) => format!("assert{}", ordinal.suffix()),
            Demand::Graph(GraphDemand::Nodes) => "graph-nodes".to_owned(),
            Demand::Graph(GraphDemand::NoLoop) => "graph-loop".to_owned(),
            Demand::Graph(GraphDemand::NoRepeat) => "graph-repeat".to_owned(),
            Demand::Graph(GraphDemand::NoCycle) => "graph-cycle".to_owned(),
            Demand::Graph(GraphDemand::Connected) => "graph-connected".to_owned(),
            Demand::Graph(GraphDemand::StronglyConnected) => "graph-strongly-connected".to_owned(),
            Demand::Graph(GraphDemand::Bipartite) => "graph-bipartite".to_owned(),
            Demand::Graph(GraphDemand::Rooted) => "graph-rooted".to_owned(),
            Demand::Graph(GraphDemand::Degree(degree, end)) => {
                format!("graph-{}-{}", degree.name().replace(' ', "-"), end.name())
            }
            Demand::Polygon(PolygonDemand::Simple) => "polygon-simple".to_owned(),
            Demand::Polygon(PolygonDemand::Convex) => "polygon-convex".to_owned(),
            Demand::Polygon(PolygonDemand::NoCollinear) => "polygon-collinear".to_owned(),
            Demand::Polygon(PolygonDemand::Orientation) => "polygon-orientation".to_owned(),
            Demand::Depth => "depth".to_owned(),
        };
        format!("{}-{demand}", self.rule_name(format))
    }
}

impl Format {
    pub fn constraint(&self, id: UseId, demand: Demand) -> Constraint {
        Constraint {
            rule: self.uses[id].rule.or(self.uses[id].calls_again),
            demand,
        }
    }

    /// The bounds that the keys put on the rule at `id`.
    pub(crate) fn bounds_of(&self, id: UseId) -> impl Iterator<Item = (Measure, &Limits)> {
        let rule = &self.uses[id];
        let count = self
            .list_of(id)
            .and_then(|list| self.lists[list].count.as_ref());
        let all = [
            (Measure::Range, rule.range.as_ref()),
            (Measure::Decimals, rule.decimals.as_ref()),
            (Measure::Length, rule.length.as_ref()),
            (Measure::Count, count),
        ];
        all.into_iter()
            .filter_map(|(measure, limits)| Some((measure, limits?)))
    }

    /// Every constraint that an input could violate, in the order of the grammar.
    pub fn constraints(&self) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for id in self.uses.indices() {
            for demand in self.demands_of(id) {
                let constraint = self.constraint(id, demand);
                if !constraints.contains(&constraint) {
                    constraints.push(constraint);
                }
            }
        }
        constraints
    }

    fn demands_of(&self, id: UseId) -> Vec<Demand> {
        let mut demands = Vec::new();
        for (measure, limits) in self.bounds_of(id) {
            // The grammar bounds a count too, so the list is asked instead.
            if measure != Measure::Count {
                demands.extend(value_demands(measure, limits));
            }
        }
        if let Some(list) = self.list_of(id) {
            demands.extend(list_demands(&self.lists[list]));
        }
        demands.extend(self.uses[id].checks.iter().filter_map(Check::demand));
        demands.extend(self.uses[id].depth.map(|_| Demand::Depth));
        demands
    }
}

impl Check {
    /// `None` for an edge or a vertex, whose list has the demands.
    fn demand(&self) -> Option<Demand> {
        match *self {
            Self::Equals(_) => Some(Demand::Equals),
            Self::Among(_) => Some(Demand::Among),
            Self::Order { .. } => Some(Demand::Order),
            Self::Unique { .. } => Some(Demand::Unique),
            Self::Same { ordinal, .. } => Some(Demand::Same(ordinal)),
            Self::Assert { ordinal, .. } => Some(Demand::Assert(ordinal)),
            Self::Edge(_) | Self::Vertex(_) => None,
        }
    }
}

fn value_demands(measure: Measure, limits: &Limits) -> Vec<Demand> {
    let low = limits.value.low();
    let constant_low = low.and_then(|low| low.constant()?.number());
    // Nothing has fewer than no characters or decimals.
    let is_vacuous = measure != Measure::Range && constant_low == Some(&Number::ZERO);
    let mut demands = Vec::new();
    if low.is_some() && !is_vacuous {
        demands.push(Demand::Bound(measure, End::Min));
    }
    if limits.value.high().is_some() {
        demands.push(Demand::Bound(measure, End::Max));
    }
    demands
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
        for demand in value_demands(Measure::Count, limits) {
            if let Demand::Bound(_, end) = demand {
                all.push((GraphDemand::Degree(*degree, end), true));
            }
        }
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
