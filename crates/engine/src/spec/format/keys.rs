//! The `[rules]` table of `spec.toml`, parsed but not yet tied to places in the grammar.
//!
//! `x = { count = "n", unique = true }` becomes the [`RuleKeys`] of `x`. This pass checks that
//! `x` and `n` are rules. Whether `x` repeats, and `n` is read before it, is for `bind` to say.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;
use support::config::{Entry, Table};
use support::diagnostic::Source;
use support::number::Number;
use support::text::{quote, suggest};

use super::{Degree, Grammar, GraphShape, Order, Orientation, PolygonShape, Result, RuleId};
use crate::spec::expr::{self, Bounds, Comparison, Expr, Name, Operator, SyntaxError, Term, Value};

const KEYS: [&str; 17] = [
    "range",
    "decimals",
    "count",
    "length",
    "assert",
    "equals",
    "same",
    "unique",
    "order",
    "among",
    "graph",
    "interesting",
    "when",
    "across",
    "polygon",
    "depth",
    "words",
];

const GRAPH_KEYS: [&str; 8] = [
    "nodes",
    "ends",
    "is",
    "directed",
    "root",
    "degree",
    "in_degree",
    "out_degree",
];

const POLYGON_KEYS: [&str; 2] = ["vertex", "is"];

const ORDERS: [(&str, Comparison); 4] = [
    ("increasing", Comparison::Greater),
    ("decreasing", Comparison::Less),
    ("nondecreasing", Comparison::AtLeast),
    ("nonincreasing", Comparison::AtMost),
];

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

/// A key's value, with what messages need to quote it and point at it.
#[derive(Clone, Debug)]
pub struct Written<T> {
    pub value: T,
    pub key: &'static str,
    pub text: String,
    pub span: Range<usize>,
    /// Where `text` starts in the file, if it stands there unescaped.
    offset: Option<usize>,
}

impl<T> Written<T> {
    /// This key at this place, with another value.
    pub(crate) fn with<U>(&self, value: U) -> Written<U> {
        Written {
            value,
            key: self.key,
            text: self.text.clone(),
            span: self.span.clone(),
            offset: self.offset,
        }
    }

    /// The place in the file of a part of `text`.
    pub(crate) fn place_of(&self, part: &Range<usize>) -> Range<usize> {
        match self.offset {
            Some(offset) => offset + part.start..offset + part.end,
            None => self.span.clone(),
        }
    }
}

impl<T> fmt::Display for Written<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} = \"{}\"", self.key, self.text)
    }
}

/// Gives the lines of the file that a `words` key names.
pub(crate) type WordFiles<'a> = &'a mut dyn FnMut(Entry<'_>) -> Result<Vec<String>>;

/// The keys of every rule of a grammar.
pub(super) type Keys = IndexVec<RuleId, RuleKeys>;

/// An expression whose names are not yet resolved.
pub(super) type WrittenExpr = Written<Expr<Name>>;

/// Bounds whose names are not yet resolved.
pub(super) type WrittenBounds = Written<Bounds<Name>>;

#[derive(Default)]
pub(super) struct RuleKeys {
    /// Where the rule is named in the table, if it is.
    pub span: Option<Range<usize>>,
    /// Whether the rule has keys, or another rule's keys name it.
    pub is_mentioned: bool,
    pub range: Option<WrittenBounds>,
    pub decimals: Option<WrittenBounds>,
    /// The `count`, or the one that `when` stands for.
    pub count: Option<WrittenBounds>,
    pub length: Option<WrittenBounds>,
    pub asserts: Vec<WrittenExpr>,
    pub equals: Option<WrittenExpr>,
    pub same: Vec<WrittenExpr>,
    /// The fields that `unique` compares, of which there are none for `unique = true`.
    pub unique: Option<Written<Vec<WrittenExpr>>>,
    pub order: Option<Written<Order>>,
    pub among: Option<Written<Among>>,
    /// The item of the list that `unique` and `order` run along, if not the nearest.
    pub across: Option<Written<RuleId>>,
    pub graph: Option<Written<GraphKey>>,
    pub polygon: Option<Written<PolygonKey>>,
    pub depth: Option<Written<u64>>,
    /// What `interesting` has for a number.
    pub interesting: Vec<WrittenExpr>,
    pub interesting_texts: Vec<Written<String>>,
    pub words: Arc<[Written<String>]>,
}

#[derive(Clone, Copy)]
pub(super) struct Among {
    pub rule: RuleId,
    /// Whether the key is `earlier(rule)`: the values of the items before this one.
    pub is_earlier: bool,
}

pub(super) struct GraphKey {
    pub nodes: WrittenBounds,
    pub ends: [WrittenExpr; 2],
    pub shape: GraphShape,
    pub root: Option<WrittenExpr>,
    pub degrees: Vec<(Degree, WrittenBounds)>,
}

pub(super) struct PolygonKey {
    pub vertex: [WrittenExpr; 2],
    pub shape: PolygonShape,
}

/// Parses the keys of each rule. A `condition` is one more assert on the whole file.
pub(super) fn parse(
    table: Option<Table<'_>>,
    condition: Option<Entry<'_>>,
    grammar: &Grammar,
    source: &Source,
    word_files: WordFiles<'_>,
) -> Result<Keys> {
    let mut keys: Keys = grammar.rules.iter().map(|_| RuleKeys::default()).collect();
    let mut parser = RulesParser {
        grammar,
        source,
        mentioned: Vec::new(),
    };
    for entry in table.into_iter().flat_map(Table::entries) {
        let rule = parser.rule(entry.key(), &entry.key_span())?;
        keys[rule] = parser.keys(entry, rule, word_files)?;
    }
    if let Some(condition) = condition {
        let file = parser.rule("file", &condition.key_span())?;
        keys[file].span.get_or_insert(condition.key_span());
        keys[file].asserts.push(parser.expression(condition)?);
    }
    for rule in parser.mentioned {
        keys[rule].is_mentioned = true;
    }
    Ok(keys)
}

struct RulesParser<'a> {
    grammar: &'a Grammar,
    source: &'a Source,
    /// Every rule that has keys, or is named in one.
    mentioned: Vec<RuleId>,
}

impl RulesParser<'_> {
    /// The rule called `name`, which now counts as mentioned.
    fn rule(&mut self, name: &str, span: &Range<usize>) -> Result<RuleId> {
        let rules = &self.grammar.rules;
        let Some(id) = rules.position(|rule| rule.name == name) else {
            let message = format!("the grammar has no rule named {}", quote(name));
            let known = rules.iter().rev().map(|rule| rule.name.as_str());
            return Err(self.source.error(span, message).note(suggest(name, known)));
        };
        self.mentioned.push(id);
        Ok(id)
    }

    /// The keys of one entry of `[rules]`.
    fn keys(&mut self, rule: Entry<'_>, id: RuleId, word_files: WordFiles<'_>) -> Result<RuleKeys> {
        refuse_min_and_max(rule.any_table()?)?;
        let table = rule.table(&KEYS)?;
        let mut keys = RuleKeys {
            span: Some(rule.key_span()),
            range: table.read("range", |entry| self.range(entry))?,
            decimals: table.read("decimals", |entry| self.bounds(entry))?,
            count: self.count(table)?,
            across: table.read("across", |entry| self.rule_name(entry))?,
            length: table.read("length", |entry| self.bounds(entry))?,
            asserts: self.expressions_of(table, "assert")?,
            equals: table.read("equals", |entry| self.expression(entry))?,
            same: self.expressions_of(table, "same")?,
            unique: table.read("unique", |entry| self.unique(entry))?.flatten(),
            order: table.read("order", order)?,
            among: table.read("among", |entry| self.among(entry))?,
            graph: table.read("graph", |entry| self.graph(entry))?,
            polygon: table.read("polygon", |entry| self.polygon(entry))?,
            depth: table.read("depth", |entry| Ok(written(entry, entry.count(0)?)))?,
            ..RuleKeys::default()
        };
        let body = &self.grammar.rules[id].body;
        if self.grammar.as_number(body).is_some() {
            keys.interesting = self.expressions_of(table, "interesting")?;
        } else if let Some(entry) = table.get("interesting") {
            keys.interesting_texts = entry.list(text)?;
        }
        if let Some(entry) = table.get("words") {
            keys.words = words(entry, word_files)?.into();
        }
        Ok(keys)
    }

    /// Parses `name` or `earlier(name)`.
    fn among(&mut self, entry: Entry<'_>) -> Result<Written<Among>> {
        let text = entry.string()?;
        let earlier = text
            .strip_prefix("earlier(")
            .and_then(|rest| rest.strip_suffix(')'));
        let among = Among {
            rule: self.rule(earlier.map_or(text, str::trim), &entry.span())?,
            is_earlier: earlier.is_some(),
        };
        Ok(written(entry, among))
    }

    fn range(&mut self, entry: Entry<'_>) -> Result<WrittenBounds> {
        let range = self.bounds(entry)?;
        if matches!(range.value, Bounds::Exactly(_)) {
            let error = entry.must_be("a range, such as \"1..=100\"");
            return Err(error.note("for a single value there is `equals`"));
        }
        Ok(range)
    }

    /// Parses `count`, or the count that `when` stands for.
    fn count(&mut self, table: Table<'_>) -> Result<Option<WrittenBounds>> {
        let Some(when) = table.get("when") else {
            return table.read("count", |entry| self.bounds(entry));
        };
        if table.get("count").is_some() {
            let message = "`when` is a count of one or none, so it cannot go with `count`";
            return Err(when.key_error(message));
        }
        let condition = self.expression(when)?;
        Ok(Some(one_if(&condition)))
    }

    /// The fields to compare: none for `true`, and no key at all for `false`.
    fn unique(&mut self, entry: Entry<'_>) -> Result<Option<Written<Vec<WrittenExpr>>>> {
        let fields = match entry.boolean() {
            Ok(false) => return Ok(None),
            Ok(true) => Vec::new(),
            Err(_) => self.expressions(entry)?,
        };
        Ok(Some(written(entry, fields)))
    }

    fn rule_name(&mut self, entry: Entry<'_>) -> Result<Written<RuleId>> {
        let rule = self.rule(entry.string()?, &entry.span())?;
        Ok(written(entry, rule))
    }

    fn bounds(&mut self, entry: Entry<'_>) -> Result<WrittenBounds> {
        let bounds = self.parse_text(entry, "\"1..=100\"", expr::parse_bounds)?;
        for end in bounds.value.ends() {
            self.mention_names(end, &bounds)?;
        }
        Ok(bounds)
    }

    fn expression(&mut self, entry: Entry<'_>) -> Result<WrittenExpr> {
        let expression = self.parse_text(entry, "\"n - 1\"", expr::parse_expression)?;
        self.mention_names(&expression.value, &expression)?;
        Ok(expression)
    }

    fn expressions(&mut self, entry: Entry<'_>) -> Result<Vec<WrittenExpr>> {
        entry.list(|element| self.expression(element))
    }

    /// The expressions under `key`, of which there are none if `table` has no such `key`.
    fn expressions_of(&mut self, table: Table<'_>, key: &str) -> Result<Vec<WrittenExpr>> {
        let expressions = table.read(key, |entry| self.expressions(entry))?;
        Ok(expressions.unwrap_or_default())
    }

    fn parse_text<T>(
        &self,
        entry: Entry<'_>,
        example: &str,
        parse: fn(&str) -> std::result::Result<T, SyntaxError>,
    ) -> Result<Written<T>> {
        if entry.string().is_err() && entry.number().is_err() {
            return Err(entry.must_be(format!("written in quotes, as in {example}")));
        }
        let key = written(entry, ());
        match parse(&key.text) {
            Ok(value) => Ok(key.with(value)),
            Err(error) => {
                let place = key.place_of(&error.span);
                Err(self.source.error(&place, error.message).note(error.advice))
            }
        }
    }

    /// Looks up every rule that `expr`, a part of `key`, names.
    fn mention_names<T>(&mut self, expr: &Expr<Name>, key: &Written<T>) -> Result<()> {
        for part in expr.parts() {
            let Some(name) = part.variable() else {
                continue;
            };
            for rule in [&name.rule].into_iter().chain(&name.within) {
                self.rule(rule, &key.place_of(&part.span))?;
            }
        }
        Ok(())
    }

    fn graph(&mut self, entry: Entry<'_>) -> Result<Written<GraphKey>> {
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

    fn polygon(&mut self, entry: Entry<'_>) -> Result<Written<PolygonKey>> {
        let table = entry.table(&POLYGON_KEYS)?;
        let vertex = required(entry, table, "vertex", POLYGON_EXAMPLE)?;
        let words = shape_words(table, &POLYGON_WORDS)?;
        let is = |word| words.contains(&word);
        let orientation = match (is("clockwise"), is("counterclockwise")) {
            (true, true) => return Err(entry.error("a polygon cannot go both ways round")),
            (true, false) => Some(Orientation::Clockwise),
            (false, true) => Some(Orientation::Counterclockwise),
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

fn written<T>(entry: Entry<'_>, value: T) -> Written<T> {
    // The key's name must outlive the file's text, so it is taken from the tables above.
    let mut known = KEYS.into_iter().chain(GRAPH_KEYS).chain(POLYGON_KEYS);
    let number = |_| entry.number().map(|number| number.to_string());
    let text = entry.string().map(str::to_owned).or_else(number);
    Written {
        value,
        key: known.find(|&key| key == entry.key()).unwrap_or_default(),
        text: text.unwrap_or_default(),
        span: entry.span(),
        offset: entry.text_offset(),
    }
}

/// Refuses the keys `min` and `max`. They are a common guess, and get better advice than other
/// unknown keys.
fn refuse_min_and_max(table: Table<'_>) -> Result<()> {
    for entry in table.entries() {
        if matches!(entry.key(), "min" | "max") {
            let error = entry.key_error(format!("unknown key `{}`", entry.key()));
            return Err(error.note("both ends go in one key, as in `range = \"1..=100\"`"));
        }
    }
    Ok(())
}

/// The count `if(condition, 1, 0)`.
fn one_if(condition: &WrittenExpr) -> WrittenBounds {
    let expr = |term| Expr {
        term,
        span: condition.value.span.clone(),
    };
    let one = expr(Term::Constant(Value::Number(Number::ONE)));
    let zero = expr(Term::Constant(Value::Number(Number::ZERO)));
    let operands = vec![condition.value.clone(), one, zero];
    let count = expr(Term::Apply(Operator::If, operands));
    condition.with(Bounds::Exactly(count))
}

fn order(entry: Entry<'_>) -> Result<Written<Order>> {
    let choices = ORDERS.map(|(name, step)| (name, Order { name, step }));
    Ok(written(entry, entry.one_of(&choices)?))
}

fn text(entry: Entry<'_>) -> Result<Written<String>> {
    let advice = "only `{ int }`, `{ digits }`, `{ decimal }` and `{ scientific }` are numbers";
    let text = entry.string().map_err(|error| error.note(advice))?;
    Ok(written(entry, text.to_owned()))
}

/// A list of words, or the name of a file with one on each line.
fn words(entry: Entry<'_>, word_files: WordFiles<'_>) -> Result<Vec<Written<String>>> {
    if entry.string().is_err() {
        return entry.list(text);
    }
    let lines = word_files(entry)?.into_iter();
    Ok(lines.map(|line| written(entry, line)).collect())
}

fn required<'a>(owner: Entry<'_>, table: Table<'a>, key: &str, example: &str) -> Result<Entry<'a>> {
    table.get(key).ok_or_else(|| {
        let error = owner.key_error(format!("`{}` needs `{key}`", owner.key()));
        error.note(format!("as in `{example}`"))
    })
}

/// The `known` words that `is` has.
fn shape_words(table: Table<'_>, known: &[&'static str]) -> Result<Vec<&'static str>> {
    let choices: Vec<_> = known.iter().map(|&word| (word, word)).collect();
    let words = table.read("is", |entry| entry.list(|word| word.one_of(&choices)))?;
    Ok(words.unwrap_or_default())
}

fn graph_shape(table: Table<'_>) -> Result<GraphShape> {
    let mut words = shape_words(table, &GRAPH_WORDS)?;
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
