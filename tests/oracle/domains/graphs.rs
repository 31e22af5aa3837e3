//! The `graph` key, against definitions that ask only which nodes a walk can reach.

use std::collections::BTreeSet;

use super::Case;
use super::candidates::{Texts, any, line, line_of, repeat, sequence};
use super::predicate::Predicate::{Integers, Words};
use super::predicate::{all_distinct, all_within, count};

/// The number of nodes, then the edges.
const EDGES: &str = r#"file = { n ~ "\n" ~ edge* }  edge = { a ~ " " ~ b ~ "\n" }"#;

/// Every list of up to three edges on up to three nodes. Other ends come as near misses.
fn edge_lists() -> Texts {
    let edge = line([any(1..=3), any(1..=3)]);
    sequence([line([any(0..=4)]), repeat(0..=3, edge)])
}

#[derive(Clone, Copy, PartialEq)]
struct Edge {
    from: i64,
    to: i64,
}

/// A graph on the nodes `1..=nodes`.
pub(super) struct Graph {
    nodes: i64,
    edges: Vec<Edge>,
}

impl Graph {
    /// `None` unless each line is two nodes.
    pub(super) fn new(nodes: i64, lines: &[&[i64]]) -> Option<Self> {
        let mut edges = Vec::new();
        for line in lines {
            let [from, to] = **line else { return None };
            if !all_within(line, 1..=nodes) {
                return None;
            }
            edges.push(Edge { from, to });
        }
        Some(Self { nodes, edges })
    }

    /// From an input in the grammar of `EDGES`.
    fn read(lines: &[&[i64]]) -> Option<Self> {
        let [&[nodes], ref edges @ ..] = *lines else {
            return None;
        };
        Self::new(nodes, edges)
    }

    fn is_simple_directed(&self) -> bool {
        self.edges.iter().all(|edge| edge.from != edge.to) && all_distinct(&self.edges)
    }

    /// A loop is its own reverse, so it counts as a repeat.
    fn is_simple(&self) -> bool {
        all_distinct(&both_ways(&self.edges))
    }

    fn is_connected(&self) -> bool {
        reachable(1, &both_ways(&self.edges)).len() as i64 == self.nodes
    }

    /// No edge joins two nodes that the earlier edges have joined.
    fn is_forest(&self) -> bool {
        self.edges.iter().enumerate().all(|(at, edge)| {
            let earlier = both_ways(&self.edges[..at]);
            !reachable(edge.from, &earlier).contains(&edge.to)
        })
    }

    pub(super) fn is_tree(&self) -> bool {
        self.is_connected() && self.is_forest()
    }

    fn is_dag(&self) -> bool {
        let has_way_back = |edge: &Edge| reachable(edge.to, &self.edges).contains(&edge.from);
        !self.edges.iter().any(has_way_back)
    }
}

fn both_ways(edges: &[Edge]) -> Vec<Edge> {
    let reversed = edges.iter().map(|edge| Edge {
        from: edge.to,
        to: edge.from,
    });
    reversed.chain(edges.iter().copied()).collect()
}

fn reachable(start: i64, edges: &[Edge]) -> BTreeSet<i64> {
    let mut reached = BTreeSet::from([start]);
    // No path is longer than the number of edges.
    for _ in edges {
        for edge in edges {
            if reached.contains(&edge.from) {
                reached.insert(edge.to);
            }
        }
    }
    reached
}

#[test]
fn trees() {
    Case {
        grammar: EDGES,
        keys: r#"
            n    = { range = "1..=3" }
            edge = { count = "n - 1", graph = { nodes = "1..=n", ends = ["a", "b"], is = ["tree"] } }
        "#,
        candidates: edge_lists(),
        is_valid: Integers(|lines| {
            Graph::read(lines).is_some_and(|graph| (1..=3).contains(&graph.nodes) && graph.is_tree())
        }),
    }
    .check();
}

#[test]
fn trees_as_the_parent_of_each_node() {
    Case {
        grammar: r#"file = { x ~ (" " ~ x)* ~ "\n" }"#,
        keys: r#"
            [rules.x]
            count = "4"
            graph = { nodes = "1..=5", ends = ["index(x) + 1", "x"], is = ["tree"] }
        "#,
        candidates: line_of(3..=4, any(0..=6)),
        is_valid: Integers(|lines| {
            let [&[a, b, c, d]] = *lines else {
                return false;
            };
            Graph::new(5, &[&[2, a], &[3, b], &[4, c], &[5, d]])
                .is_some_and(|graph| graph.is_tree())
        }),
    }
    .check();
}

#[test]
fn forests() {
    Case {
        grammar: EDGES,
        keys: r#"
            n    = { range = "1..=3" }
            edge = { count = "0..n", graph = { nodes = "1..=n", ends = ["a", "b"], is = ["forest"] } }
        "#,
        candidates: edge_lists(),
        is_valid: Integers(|lines| {
            let Some(graph) = Graph::read(lines) else { return false };
            (1..=3).contains(&graph.nodes) && graph.is_forest()
        }),
    }
    .check();
}

#[test]
fn simple_graphs() {
    Case {
        grammar: EDGES,
        keys: r#"
            n    = { range = "1..=3" }
            edge = { count = "0..=3", graph = { nodes = "1..=n", ends = ["a", "b"], is = ["simple"] } }
        "#,
        candidates: edge_lists(),
        is_valid: Integers(|lines| {
            let Some(graph) = Graph::read(lines) else { return false };
            (1..=3).contains(&graph.nodes) && graph.edges.len() <= 3 && graph.is_simple()
        }),
    }
    .check();
}

#[test]
fn connected_graphs_with_loops_and_repeats() {
    Case {
        grammar: EDGES,
        keys: r#"
            n    = { range = "1..=3" }
            edge = { count = "0..=3", graph = { nodes = "1..=n", ends = ["a", "b"], is = ["connected"] } }
        "#,
        candidates: edge_lists(),
        is_valid: Integers(|lines| {
            let Some(graph) = Graph::read(lines) else { return false };
            (1..=3).contains(&graph.nodes) && graph.edges.len() <= 3 && graph.is_connected()
        }),
    }
    .check();
}

#[test]
fn simple_connected_directed_graphs() {
    Case {
        grammar: EDGES,
        keys: r#"
            n = { range = "2..=3" }

            [rules.edge]
            count = "n - 1..=n"
            graph = { nodes = "1..=n", ends = ["a", "b"], is = ["simple", "connected"], directed = true }
        "#,
        candidates: edge_lists(),
        is_valid: Integers(|lines| {
            let Some(graph) = Graph::read(lines) else { return false };
            (2..=3).contains(&graph.nodes)
                && count(&graph.edges) <= graph.nodes
                && graph.is_simple_directed()
                && graph.is_connected()
        }),
    }
    .check();
}

#[test]
fn dags() {
    Case {
        grammar: EDGES,
        keys: r#"
            n    = { range = "2..=3" }
            edge = { count = "0..=3", graph = { nodes = "1..=n", ends = ["a", "b"], is = ["dag"] } }
        "#,
        candidates: edge_lists(),
        is_valid: Integers(|lines| {
            let Some(graph) = Graph::read(lines) else {
                return false;
            };
            (2..=3).contains(&graph.nodes) && graph.edges.len() <= 3 && graph.is_dag()
        }),
    }
    .check();
}

#[test]
fn trees_on_named_nodes() {
    let town = || any(["p", "q", "r"]);
    Case {
        grammar: r#"
            file = { town ~ (" " ~ town)* ~ "\n" ~ road* }
            road = { from ~ " " ~ to ~ "\n" }
            town = { 'p'..'r' }
            from = { 'p'..'s' }
            to   = { 'p'..'s' }
        "#,
        keys: r#"
            town = { count = "2..=3", unique = true }

            [rules.road]
            count = "count(town) - 1"
            graph = { nodes = "town", ends = ["from", "to"], is = ["tree"] }
        "#,
        candidates: sequence([
            line_of(1..=3, town()),
            repeat(0..=2, line([town(), any(["p", "q", "r", "s"])])),
        ]),
        is_valid: Words(|lines| {
            let [towns, ref roads @ ..] = *lines else {
                return false;
            };
            let number = |name| Some(1 + towns.iter().position(|town| *town == name)? as i64);
            let mut edges = Vec::new();
            for road in roads {
                let [from, to] = **road else { return false };
                let (Some(from), Some(to)) = (number(from), number(to)) else {
                    return false;
                };
                edges.push(Edge { from, to });
            }
            let graph = Graph {
                nodes: count(towns),
                edges,
            };
            (2..=3).contains(&towns.len())
                && towns.iter().all(|town| ["p", "q", "r"].contains(town))
                && all_distinct(towns)
                && graph.is_tree()
        }),
    }
    .check();
}
