//! Binds the keys that look along a list: `order`, `unique`, `count`, `same`, `graph` and
//! `polygon`.

use support::number::Number;
use support::text::quote;

use super::formula::constant_interval;
use super::lifetime::Moment;
use super::types::Type;
use super::{Binder, SharedMemory};
use crate::spec::expr::Bounds;
use crate::spec::format::keys::{Among, GraphKey, WrittenBounds, WrittenExpr};
use crate::spec::format::{
    Check, Graph, ListId, MemoryId, NodeId, Nodes, NumberKind, Ordinal, Polygon, Result, RuleId,
    UNBOUNDED, UseId, Written,
};

impl Binder<'_> {
    pub(super) fn bind_list_keys(&mut self, place: UseId) -> Result<()> {
        if let Some(list) = self.compared_list(place) {
            self.bind_comparing_keys(place, list)?;
        }
        if let Some(list) = self.format.list_of(place) {
            self.bind_item_keys(place, list)?;
        }
        Ok(())
    }

    /// The keys of a rule that lies anywhere inside `list`.
    fn bind_comparing_keys(&mut self, place: UseId, list: ListId) -> Result<()> {
        let keys = self.keys;
        if let Some(key) = &keys.order {
            let order = key.value;
            let memory = self.shared_memory(list, key.key);
            self.add_check(place, Check::Order { order, memory });
        }
        if let Some(key) = &keys.unique {
            self.bind_unique(key, place, list)?;
        }
        Ok(())
    }

    /// The keys of a rule that is the item of `list`.
    fn bind_item_keys(&mut self, place: UseId, list: ListId) -> Result<()> {
        let keys = self.keys;
        if let Some(count) = &keys.count {
            self.bind_count(count, list)?;
        }
        for (index, same) in keys.same.iter().enumerate() {
            let check = Check::Same {
                formula: self.format.formula(same, Moment::AtEndOf(place))?,
                ordinal: Ordinal::new(index, keys.same.len()),
                memory: self.add_memory(list),
            };
            self.add_check(place, check);
        }
        if let Some(graph) = &keys.graph {
            self.format.lists[list].graph = Some(self.graph(&graph.value, list)?);
            self.add_check(place, Check::Edge(list));
        }
        if let Some(polygon) = &keys.polygon {
            let [x, y] = polygon.value.vertex.each_ref().map(|coordinate| {
                self.format
                    .typed_formula(coordinate, Moment::AtEndOf(place), Type::Number)
            });
            self.format.lists[list].polygon = Some(Polygon {
                vertex: [x?, y?],
                shape: polygon.value.shape,
            });
            self.add_check(place, Check::Vertex(list));
        }
        Ok(())
    }

    fn bind_unique(
        &mut self,
        key: &Written<Vec<WrittenExpr>>,
        place: UseId,
        list: ListId,
    ) -> Result<()> {
        let mut fields = Vec::new();
        for field in &key.value {
            fields.push(self.format.formula(field, Moment::AtEndOf(place))?);
        }
        // An `int` has one spelling, so its value can stand for its text.
        let rule = &mut self.format.uses[place];
        if fields.is_empty() && rule.number != Some(NumberKind::Int) {
            rule.keeps_text = true;
        }
        let memory = self.shared_memory(list, key.key);
        self.add_check(place, Check::Unique { fields, memory });
        Ok(())
    }

    fn add_memory(&mut self, list: ListId) -> MemoryId {
        let memory = self.format.memories.push(list);
        self.format.lists[list].memories.push(memory);
        memory
    }

    fn shared_memory(&mut self, list: ListId, key: &'static str) -> MemoryId {
        for shared in &self.shared_memories {
            if shared.list == list && shared.key == key {
                return shared.memory;
            }
        }
        let memory = self.add_memory(list);
        self.shared_memories
            .push(SharedMemory { list, key, memory });
        memory
    }

    pub(super) fn bind_count(&mut self, key: &WrittenBounds, id: ListId) -> Result<()> {
        let node = self.format.lists[id].node;
        let count = self.quantity(key, node)?;
        let list = &mut self.format.lists[id];
        match constant_interval(&count) {
            Some(interval) => {
                list.min = list.min.max(interval.least(0).map_or(0, to_count));
                list.max = list
                    .max
                    .min(interval.greatest(0).map_or(UNBOUNDED, to_count));
            }
            None => list.is_driven = true,
        }
        list.count = Some(count);
        if list.min > list.max {
            let repetition = quote(self.format.written(node));
            let message = format!("the grammar's {repetition} can never have this count");
            return Err(self.error(key, message));
        }
        Ok(())
    }

    fn graph(&mut self, key: &GraphKey, list: ListId) -> Result<Graph> {
        let edges = &self.format.lists[list];
        let at_end_of_edge = Moment::AtEndOf(edges.item);
        let list_node = edges.node;
        let (nodes, node_type) = self.graph_nodes(&key.nodes, list_node)?;
        let [from, to] = &key.ends;
        let from = self.format.typed_formula(from, at_end_of_edge, node_type)?;
        let to = self.format.typed_formula(to, at_end_of_edge, node_type)?;
        let before_edges = Moment::Before(list_node);
        let root = key.root.as_ref();
        let root = root.map(|root| self.format.typed_formula(root, before_edges, node_type));
        let mut graph = Graph {
            nodes,
            ends: [from, to],
            shape: key.shape,
            root: root.transpose()?,
            degrees: Vec::new(),
        };
        for (degree, bounds) in &key.degrees {
            graph
                .degrees
                .push((*degree, self.quantity(bounds, list_node)?));
        }
        Ok(graph)
    }

    /// The nodes of the graph whose list of edges is at `edges`, and their type.
    fn graph_nodes(&mut self, key: &WrittenBounds, edges: NodeId) -> Result<(Nodes, Type)> {
        if let Bounds::Exactly(expr) = &key.value
            && let Some(name) = expr.plain_name()
            && let Some(rule) = self.format.rule_named(name)
            && let Some(node_type) = self.listed_type(rule, edges)
        {
            let is_earlier = false;
            let pool = self.pool(&key.with(Among { rule, is_earlier }), edges, node_type)?;
            return Ok((Nodes::Pool(pool), node_type));
        }
        if let Bounds::Between { low, high, .. } = &key.value
            && low.is_some()
            && high.is_some()
        {
            let range = self.format.limits(key, Moment::Before(edges))?;
            return Ok((Nodes::Range(range), Type::Number));
        }
        let message =
            "`nodes` must be a range such as \"1..=n\", or a rule whose list names the nodes";
        Err(self.error(key, message))
    }

    /// The type of `rule`, if it repeats in some list that does not also hold the `edges`.
    fn listed_type(&self, rule: RuleId, edges: NodeId) -> Option<Type> {
        let format = &*self.format;
        for source in format.uses_of(rule) {
            if let Some(list) = format.nearest_list(source)
                && !format.is_within(edges, format.lists[list].node)
            {
                return Some(format.type_of(source));
            }
        }
        None
    }
}

/// A number too large to count to is no bound at all.
fn to_count(number: Number) -> u64 {
    number.to_i64().map_or(UNBOUNDED, i64::unsigned_abs)
}
