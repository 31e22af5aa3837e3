//! Planning the graph or the polygon that a list's items make, and looking its values up.

use support::number::Number;
use support::text::quote;

use super::builder::{Builder, Built};
use super::context::Outline;
use super::graph::{self, DegreeBound, GraphKind};
use crate::spec::expr::Value;
use crate::spec::format::{Formula, Graph, Kind, ListId, NodeId, Polygon};

/// After this many failures, an item's values are no longer the planned ones.
pub(super) const PLANNED_TRIES: u64 = 6;

/// Whether each of the two is one value of the item, which can then be dictated.
fn are_plain(pair: &[Formula; 2]) -> bool {
    pair.iter()
        .all(|formula| formula.value.variable().is_some())
}

/// An assert such as `a < b` may hold only the other way round.
pub(super) fn end_after(failures: u64, graph: &Graph, end: usize) -> usize {
    let is_swapped = failures % 2 == 1 && !graph.shape.directed;
    if is_swapped { 1 - end } else { end }
}

impl Builder<'_> {
    pub(super) fn plan_shape(&mut self, id: ListId, length: u64, is_resized: bool) -> Built {
        self.context.lists[id].edges.clear();
        self.context.lists[id].outline = Outline::default();
        if self.choices.is_random() {
            return self.plan_items(id, length);
        }
        // Items that are added one by one seldom make the shape, and so would be a second violation.
        if self
            .violating
            .is_some_and(|violating| violating.has_violated && violating.excess.is_none())
            && is_resized
        {
            let _ = self.plan_items(id, length);
        }
        Ok(())
    }

    fn plan_items(&mut self, id: ListId, length: u64) -> Built {
        let list = &self.format.lists[id];
        if let Some(graph) = list.graph.as_ref().filter(|graph| are_plain(&graph.ends)) {
            self.plan_graph(id, graph, length)?;
        }
        match &list.polygon {
            Some(polygon) if are_plain(&polygon.vertex) => self.plan_polygon(id, polygon, length),
            _ => Ok(()),
        }
    }

    fn plan_graph(&mut self, id: ListId, graph: &Graph, length: u64) -> Built {
        let constraints = &self.context.constraints;
        let bounds = constraints.degree_bounds(id).into_iter();
        let kind = GraphKind {
            nodes: constraints.node_count(id),
            shape: graph.shape,
            degrees: bounds
                .map(|(degree, least, most)| DegreeBound {
                    degree,
                    least,
                    most,
                })
                .collect(),
        };
        let Some(mut edges) = self.choices.edges(&kind, length) else {
            let name = quote(self.format.name(self.format.lists[id].item));
            let nodes = kind.nodes;
            return Err(format!(
                "no graph of the kind that {name} asks for has {nodes} nodes and {length} edges"
            ));
        };
        if let Some(root) = constraints.root_node(id) {
            graph::move_root(&mut edges, root);
        }
        self.context.lists[id].edges = edges;
        Ok(())
    }

    fn plan_polygon(&mut self, id: ListId, polygon: &Polygon, length: u64) -> Built {
        let format = self.format;
        let axes = [0, 1].map(|axis| {
            let mut nodes = format.subtree(format.lists[id].node);
            let node =
                nodes.find(|&node| self.context.analysis.places[node].axis == Some((id, axis)))?;
            let Kind::Number(kind) = format.nodes[node].kind else {
                return None;
            };
            let window = self.context.free_window(node, kind).ok()?;
            Some((self.context.span(node, &window)?, window.scale))
        });
        let [Some((across, x_scale)), Some((up, y_scale))] = axes else {
            return Ok(());
        };
        let Some(vertices) = self.choices.vertices(length, polygon.shape, [&across, &up]) else {
            let name = quote(format.name(format.lists[id].item));
            return Err(format!(
                "found no polygon of {length} vertices, of the kind that {name} asks for"
            ));
        };
        let scales = [x_scale, y_scale];
        self.context.lists[id].outline = Outline { vertices, scales };
        Ok(())
    }

    /// The end of an edge or the coordinate that the plan has for `node`.
    pub(super) fn planned_value(&self, node: NodeId) -> Option<Value> {
        let context = &self.context;
        let constraints = &context.constraints;
        let position = |list: ListId| constraints.items(list) as usize - 1;
        if self.choices.failures >= PLANNED_TRIES {
            return None;
        }
        if let Some((list, axis)) = context.analysis.places[node].axis {
            let outline = &context.lists[list].outline;
            let units = outline.vertices.get(position(list))?[axis];
            return Some(Value::Number(Number::Word {
                units,
                scale: outline.scales[axis],
            }));
        }
        let (list, graph, end) = context.analysis.graph_end(node)?;
        let ends = context.lists[list].edges.get(position(list))?;
        let end = end_after(self.choices.failures, graph, end);
        Some(constraints.node_value(list, graph, ends[end]))
    }
}
