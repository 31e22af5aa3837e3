//! What to say of an edge, or of a whole graph, that the `graph` key refuses.

use super::Edge;
use crate::input::constraints::{Constraints, Location, Occurrence, Span};
use crate::spec::expr::Value;
use crate::spec::format::{
    Demand, Formula, Graph, GraphDemand, GraphShape, ListId, Nodes, Variable,
};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, quote};

#[derive(Clone, Copy)]
pub(super) enum EdgeFault {
    Loop,
    Cycle,
    Repeat { line: u64 },
}

impl EdgeFault {
    fn demand(self) -> GraphDemand {
        match self {
            Self::Loop => GraphDemand::NoLoop,
            Self::Cycle => GraphDemand::NoCycle,
            Self::Repeat { .. } => GraphDemand::NoRepeat,
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Loop => "is a loop".to_owned(),
            Self::Cycle => "closes a cycle".to_owned(),
            Self::Repeat { line } => format!("repeats the one on line {line}"),
        }
    }

    /// What a graph of this `shape` must be, that rules the edge out.
    fn requirement(self, shape: GraphShape) -> &'static str {
        if shape.forest && shape.connected {
            "a tree"
        } else if shape.forest {
            "a forest"
        } else if shape.dag && !matches!(self, Self::Repeat { .. }) {
            "a dag"
        } else {
            "simple"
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
        let from = self.node_value(id, graph, edge.from);
        let to = self.node_value(id, graph, edge.to);
        let ends = if graph.shape.directed {
            format!("from {from} to {to}")
        } else {
            format!("between {from} and {to}")
        };
        let problem = fault.describe();
        let requirement = fault.requirement(graph.shape);
        let message = format!("the edge {ends} {problem}, and the graph must be {requirement}");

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
        let node = self.format.lists[id].node;
        let demand = Demand::Graph(GraphDemand::Connected);
        self.add_violation(node, Some(demand), Span::word_at(location), diagnostic);
    }
}
