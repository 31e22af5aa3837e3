//! The keys that make a shape of a list's items: `graph` and `polygon`.

use support::config::{Entry, Table};

use super::parser::{GRAPH_KEYS, POLYGON_KEYS, Parser, written};
use super::{Written, WrittenBounds, WrittenExpr};
use crate::spec::format::Result;

const GRAPH_WORDS: [&str; 8] = [
    "simple",
    "connected",
    "tree",
    "forest",
    "dag",
    "rooted",
    "bipartite",
    "strongly-connected",
];
const GRAPH_EXAMPLE: &str = r#"graph = { nodes = "1..=n", ends = ["a", "b"], is = ["tree"] }"#;

const POLYGON_WORDS: [&str; 5] = [
    "simple",
    "convex",
    "no-collinear",
    "clockwise",
    "counterclockwise",
];
const POLYGON_EXAMPLE: &str = r#"polygon = { vertex = ["x", "y"], is = ["convex"] }"#;

pub(in crate::spec::format) struct GraphKey {
    pub nodes: WrittenBounds,
    pub ends: [WrittenExpr; 2],
    pub shape: GraphShape,
    pub root: Option<WrittenExpr>,
    pub degrees: Vec<(Degree, WrittenBounds)>,
}

/// What a graph's `is` and `directed` ask for. A tree is a connected forest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GraphShape {
    pub directed: bool,
    pub simple: bool,
    pub connected: bool,
    pub forest: bool,
    pub dag: bool,
    /// A tree whose edges point away from one node.
    pub rooted: bool,
    pub bipartite: bool,
    pub strongly_connected: bool,
}

/// Which of a node's edges are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Degree {
    /// A loop counts twice.
    All,
    In,
    Out,
}

impl Degree {
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "degree",
            Self::In => "in-degree",
            Self::Out => "out-degree",
        }
    }

    /// Which of the two `ends` of an edge it counts for.
    #[inline]
    pub fn counted<T>(self, ends: &[T; 2]) -> &[T] {
        match self {
            Self::All => ends,
            Self::Out => &ends[..1],
            Self::In => &ends[1..],
        }
    }
}

pub(in crate::spec::format) struct PolygonKey {
    pub vertex: [WrittenExpr; 2],
    pub shape: PolygonShape,
}

/// What a polygon must be, besides simple.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PolygonShape {
    pub convex: bool,
    /// No three vertices in a row lie on one line.
    pub no_collinear: bool,
    pub orientation: Option<Turn>,
}

/// With the y axis pointing up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Counterclockwise,
}

impl Parser<'_> {
    pub(super) fn graph(&mut self, entry: Entry<'_>) -> Result<Written<GraphKey>> {
        let table = entry.table(&GRAPH_KEYS)?;
        let required = |key| required(entry, table, key, GRAPH_EXAMPLE);
        let mut graph = GraphKey {
            nodes: self.bounds(required("nodes")?)?,
            ends: self.pair(required("ends")?, r#"["a", "b"]"#)?,
            shape: graph_shape(table)?,
            root: table.read("root", |entry| self.expression(entry))?,
            degrees: Vec::new(),
        };
        let degrees = [
            ("degree", Degree::All),
            ("in_degree", Degree::In),
            ("out_degree", Degree::Out),
        ];
        for (key, degree) in degrees {
            let Some(entry) = table.get(key) else {
                continue;
            };
            if degree != Degree::All && !graph.shape.directed {
                let error = entry.key_error(format!("`{key}` is for a directed graph"));
                return Err(error.note("add `directed = true`, or use `degree`"));
            }
            graph.degrees.push((degree, self.bounds(entry)?));
        }
        Ok(written(entry, graph))
    }

    pub(super) fn polygon(&mut self, entry: Entry<'_>) -> Result<Written<PolygonKey>> {
        let table = entry.table(&POLYGON_KEYS)?;
        let vertex = required(entry, table, "vertex", POLYGON_EXAMPLE)?;
        let words = words(table, &POLYGON_WORDS)?;
        let is = |word| words.contains(&word);
        let orientation = match (is("clockwise"), is("counterclockwise")) {
            (true, true) => return Err(entry.error("a polygon cannot go both ways round")),
            (true, false) => Some(Turn::Clockwise),
            (false, true) => Some(Turn::Counterclockwise),
            (false, false) => None,
        };
        let polygon = PolygonKey {
            vertex: self.pair(vertex, r#"["x", "y"]"#)?,
            shape: PolygonShape {
                convex: is("convex"),
                no_collinear: is("no-collinear"),
                orientation,
            },
        };
        Ok(written(entry, polygon))
    }

    fn pair(&mut self, entry: Entry<'_>, example: &str) -> Result<[WrittenExpr; 2]> {
        match <[WrittenExpr; 2]>::try_from(self.expressions(entry)?) {
            Ok([first, second]) if first.text != second.text => Ok([first, second]),
            _ => Err(entry.must_be(format!("two different rules, such as `{example}`"))),
        }
    }
}

fn required<'a>(owner: Entry<'_>, table: Table<'a>, key: &str, example: &str) -> Result<Entry<'a>> {
    table.get(key).ok_or_else(|| {
        let error = owner.key_error(format!("`{}` needs `{key}`", owner.key()));
        error.note(format!("as in `{example}`"))
    })
}

/// Those of the `known` words that `is` has.
fn words(table: Table<'_>, known: &[&'static str]) -> Result<Vec<&'static str>> {
    let choices: Vec<_> = known.iter().map(|&word| (word, word)).collect();
    let words = table.read("is", |entry| entry.list(|word| word.one_of(&choices)))?;
    Ok(words.unwrap_or_default())
}

fn graph_shape(table: Table<'_>) -> Result<GraphShape> {
    let mut words = words(table, &GRAPH_WORDS)?;
    if table.get("root").is_some() {
        words.push("rooted");
    }
    let is = |word| words.contains(&word);
    let is_tree = is("tree") || is("rooted");
    if is("strongly-connected")
        && (is_tree || is("forest") || is("dag"))
        && let Some(entry) = table.get("is")
    {
        return Err(entry.error("a graph with no cycle cannot be strongly connected"));
    }

    let directing = ["dag", "rooted", "strongly-connected"]
        .into_iter()
        .find(|word| is(word));
    let mut directed = directing.is_some();
    if let Some(entry) = table.get("directed") {
        directed = entry.boolean()?;
        match directing {
            Some("dag") if !directed => return Err(entry.error("a `dag` is directed")),
            Some(word) if !directed => {
                return Err(entry.error(format!("a `{word}` graph is directed")));
            }
            _ => {}
        }
    }
    Ok(GraphShape {
        directed,
        simple: is("simple"),
        connected: is_tree || is("connected") || is("strongly-connected"),
        forest: is_tree || is("forest"),
        dag: is("dag"),
        rooted: is("rooted"),
        bipartite: is("bipartite"),
        strongly_connected: is("strongly-connected"),
    })
}
