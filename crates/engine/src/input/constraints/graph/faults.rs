//! What to say of an edge, or of a whole graph, that the `graph` key refuses.

use support::diagnostic::Diagnostic;
use support::text::{counted, quote};

use super::{Edge, EdgeFault, paths};
use crate::input::constraints::{Constraints, Location, Occurrence, Span};
use crate::spec::expr::Value;
use crate::spec::format::{
    Demand, End, Formula, Graph, GraphDemand, GraphShape, ListId, Nodes, Variable,
};

impl EdgeFault {
    fn demand(self) -> GraphDemand {
        match self {
            Self::Loop => GraphDemand::NoLoop,
            Self::Cycle => GraphDemand::NoCycle,
            Self::OddCycle => GraphDemand::Bipartite,
            Self::Repeat => GraphDemand::NoRepeat,
            Self::IntoRoot | Self::SecondParent => GraphDemand::Rooted,
            Self::TooMany { degree, .. } => GraphDemand::Degree(degree, End::Max),
        }
    }

    /// What a graph of this `shape` must be, that rules the edge out.
    fn requirement(self, shape: GraphShape) -> &'static str {
        match self {
            Self::OddCycle => "bipartite",
            Self::IntoRoot | Self::SecondParent => "a rooted tree",
            _ if shape.forest && shape.connected => "a tree",
            _ if shape.forest => "a forest",
            Self::Loop | Self::Cycle if shape.dag => "a dag",
            _ => "simple",
        }
    }
}

impl Constraints<'_> {
    /// Reports that the `value` of one `end` of an edge is no node.
    #[cold]
    pub(super) fn reject_end(
        &mut self,
        id: ListId,
        graph: &Graph,
        end: &Formula,
        value: &Value,
        occurrence: &Occurrence,
    ) {
        let name = quote(&end.text);
        let diagnostic = match &graph.nodes {
            Nodes::Pool(pool) => self.not_among(&name, value, *pool),
            Nodes::Range(range) => {
                Diagnostic::error(format!("{name} is {value}, which is not a node"))
                    .note(self.key_note(range, &range.value.variables()))
            }
        };
        let span = match end.value.variable() {
            Some(Variable::Latest(rule)) => Span::word_at(self.latest[*rule].location),
            _ => occurrence.span(),
        };
        self.reject_item(id, GraphDemand::Nodes, span, diagnostic);
    }

    #[cold]
    pub(super) fn reject_edge(&mut self, id: ListId, graph: &Graph, edge: &Edge, fault: EdgeFault) {
        let from = self.node_value(id, graph, edge.ends[0]);
        let to = self.node_value(id, graph, edge.ends[1]);
        let ends = if graph.shape.directed {
            format!("from {from} to {to}")
        } else {
            format!("between {from} and {to}")
        };
        let problem = match fault {
            EdgeFault::Loop => "is a loop".to_owned(),
            EdgeFault::Cycle => "closes a cycle".to_owned(),
            EdgeFault::OddCycle => "closes a cycle of odd length".to_owned(),
            EdgeFault::IntoRoot => "leads into the root".to_owned(),
            EdgeFault::SecondParent => format!("gives {to} a second parent"),
            EdgeFault::Repeat => {
                let line = self.graphs[id].first_line(graph.shape, edge);
                format!("repeats the one on line {}", line.unwrap_or_default())
            }
            EdgeFault::TooMany { degree, node, most } => {
                let node = self.node_value(id, graph, node);
                format!(
                    "takes the {} of {node} above its maximum of {most}",
                    degree.name()
                )
            }
        };
        let mut message = format!("the edge {ends} {problem}");
        if !matches!(fault, EdgeFault::TooMany { .. }) {
            message += &format!(", and the graph must be {}", fault.requirement(graph.shape));
        }

        // The note names the current item, and the list may have moved on since this edge.
        let current = self.lists[id].items;
        self.lists[id].items = edge.item;
        self.reject_item(id, fault.demand(), edge.span, Diagnostic::error(message));
        self.lists[id].items = current;
    }

    fn reject_item(&mut self, id: ListId, demand: GraphDemand, span: Span, diagnostic: Diagnostic) {
        let item = self.format.lists[id].item;
        let node = self.format.uses[item].node;
        self.add_violation(node, Some(Demand::Graph(demand)), span, diagnostic);
    }

    /// Names two nodes that no path joins.
    pub(super) fn reject_disconnected(
        &mut self,
        id: ListId,
        graph: &Graph,
        node_count: u64,
        location: Location,
    ) {
        let components = &mut self.graphs[id].components;
        let parts = counted(node_count - components.joins, "part");
        let first_root = components.root(0);
        let unreached = (1..node_count).find(|&node| components.root(node) != first_root);

        let first = self.node_value(id, graph, 0);
        let other = self.node_value(id, graph, unreached.unwrap_or_default());
        let message = format!("the graph must be connected, and no path joins {first} and {other}");
        let diagnostic = Diagnostic::error(message).note(format!("it falls into {parts}"));
        self.reject_graph(id, GraphDemand::Connected, location, diagnostic);
    }

    pub(super) fn reject_missing_path(
        &mut self,
        id: ListId,
        graph: &Graph,
        ends: paths::Arc,
        location: Location,
    ) {
        let [from, to] = ends.map(|end| self.node_value(id, graph, end as u64));
        let message =
            format!("the graph must be strongly connected, and no path leads from {from} to {to}");
        let demand = GraphDemand::StronglyConnected;
        self.reject_graph(id, demand, location, Diagnostic::error(message));
    }

    pub(super) fn check_least_degrees(
        &mut self,
        id: ListId,
        graph: &Graph,
        nodes: u64,
        location: Location,
    ) {
        for degrees in std::mem::take(&mut self.graphs[id].degrees) {
            if let Some(node) = degrees.underfilled(nodes) {
                let message = format!(
                    "the {} of {} is {}, below its minimum of {}",
                    degrees.degree.name(),
                    self.node_value(id, graph, node),
                    degrees.of(node),
                    degrees.least
                );
                let demand = GraphDemand::Degree(degrees.degree, End::Min);
                self.reject_graph(id, demand, location, Diagnostic::error(message));
            }
        }
    }

    fn reject_graph(
        &mut self,
        id: ListId,
        demand: GraphDemand,
        location: Location,
        diagnostic: Diagnostic,
    ) {
        let node = self.format.lists[id].node;
        let span = Span::word_at(location);
        self.add_violation(node, Some(Demand::Graph(demand)), span, diagnostic);
    }
}
