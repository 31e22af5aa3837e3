//! The `[rules]` table of `spec.toml`, parsed but not yet tied to the grammar.

use std::ops::Range;

use index_vec::IndexVec;

use super::syntax::Grammar;
use super::{Result, RuleId};
use crate::spec::expr::{self, Bounds, Comparison, Expr, Name, Operator, SyntaxError, Term, Value};
use crate::support::config::{Entry, Table};
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::number::Number;
use crate::support::text::{quote, suggest};

const KEYS: [&str; 14] = [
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
];

/// A key's value, with what messages need to quote it and point at it.
#[derive(Clone, Debug)]
pub(crate) struct Written<T> {
    pub value: T,
    pub key: &'static str,
    pub text: String,
    pub span: Range<usize>,
    /// Where `text` starts in the file, if it stands there unescaped.
    offset: Option<usize>,
}

impl<T> Written<T> {
    pub(super) fn with<U>(&self, value: U) -> Written<U> {
        Written {
            value,
            key: self.key,
            text: self.text.clone(),
            span: self.span.clone(),
            offset: self.offset,
        }
    }

    /// The place in the file of a part of `text`.
    pub(super) fn place_of(&self, part: &Range<usize>) -> Range<usize> {
        self.offset.map_or(self.span.clone(), |offset| {
            offset + part.start..offset + part.end
        })
    }
}

impl<T> std::fmt::Display for Written<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} = \"{}\"", self.key, self.text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Order {
    pub name: &'static str,
    /// How each value compares with the one before it.
    pub step: Comparison,
}

const ORDERS: [(&str, Comparison); 4] = [
    ("increasing", Comparison::Greater),
    ("decreasing", Comparison::Less),
    ("nondecreasing", Comparison::AtLeast),
    ("nonincreasing", Comparison::AtMost),
];

/// What a graph's `is` and `directed` ask for. A tree is a connected forest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GraphShape {
    pub directed: bool,
    pub simple: bool,
    pub connected: bool,
    pub forest: bool,
    pub dag: bool,
}

pub(super) struct GraphKey {
    pub nodes: Written<Bounds<Name>>,
    pub ends: [Written<Expr<Name>>; 2],
    pub shape: GraphShape,
}

#[derive(Default)]
pub(super) struct RuleKeys {
    /// Where the rule is named in the table, if it is.
    pub span: Option<Range<usize>>,
    /// Whether it has keys, or another rule's keys name it.
    pub is_mentioned: bool,
    pub range: Option<Written<Bounds<Name>>>,
    pub decimals: Option<Written<Bounds<Name>>>,
    pub count: Option<Written<Bounds<Name>>>,
    pub length: Option<Written<Bounds<Name>>>,
    pub asserts: Vec<Written<Expr<Name>>>,
    pub equals: Option<Written<Expr<Name>>>,
    pub same: Vec<Written<Expr<Name>>>,
    /// With no fields for `unique = true`.
    pub unique: Option<Written<Vec<Written<Expr<Name>>>>>,
    pub order: Option<Written<Order>>,
    pub among: Option<Written<RuleId>>,
    /// The item of the list that `unique` and `order` run along, if not the nearest.
    pub across: Option<Written<RuleId>>,
    pub graph: Option<Written<GraphKey>>,
    pub interesting: Vec<Written<Expr<Name>>>,
}

/// The keys of every rule of `grammar`, by its id.
pub(super) fn parse(
    table: Option<Table<'_>>,
    grammar: &Grammar,
    source: &Source,
) -> Result<IndexVec<RuleId, RuleKeys>> {
    let mut parser = Parser {
        grammar,
        source,
        mentioned: Vec::new(),
    };
    let mut all: IndexVec<RuleId, RuleKeys> =
        grammar.rules.iter().map(|_| RuleKeys::default()).collect();
    for entry in table.into_iter().flat_map(Table::entries) {
        let rule = parser.rule(entry.key(), &entry.key_span())?;
        if let Some(end) = entry
            .any_table()?
            .entries()
            .find(|key| ["min", "max"].contains(&key.key()))
        {
            return Err(end
                .key_error(format!("unknown key `{}`", end.key()))
                .note("both ends go in one key, as in `range = \"1..=100\"`"));
        }
        all[rule] = RuleKeys {
            span: Some(entry.key_span()),
            ..parser.keys(entry.table(&KEYS)?)?
        };
    }
    for rule in parser.mentioned {
        all[rule].is_mentioned = true;
    }
    Ok(all)
}

struct Parser<'a> {
    grammar: &'a Grammar,
    source: &'a Source,
    mentioned: Vec<RuleId>,
}

fn written<T>(entry: Entry<'_>, value: T) -> Written<T> {
    let key = KEYS
        .iter()
        .chain(&["nodes", "ends"])
        .find(|key| **key == entry.key())
        .copied()
        .unwrap_or_default();
    let text = entry
        .string()
        .map(str::to_owned)
        .or_else(|_| entry.number().map(|number| number.to_string()));
    Written {
        value,
        key,
        text: text.unwrap_or_default(),
        span: entry.span(),
        offset: entry.text_offset(),
    }
}

/// The count that `when = condition` stands for.
fn one_if(condition: Written<Expr<Name>>) -> Written<Bounds<Name>> {
    let expr = |term| Expr {
        term,
        span: condition.value.span.clone(),
    };
    let [one, none] =
        [Number::ONE, Number::ZERO].map(|count| expr(Term::Constant(Value::Number(count))));
    condition.with(Bounds::Exactly(expr(Term::Apply(
        Operator::If,
        vec![condition.value.clone(), one, none],
    ))))
}

impl Parser<'_> {
    fn rule(&mut self, name: &str, span: &Range<usize>) -> Result<RuleId> {
        let names = || self.grammar.rules.iter().map(|rule| rule.name.as_str());
        let id = self
            .grammar
            .rules
            .position(|rule| rule.name == name)
            .ok_or_else(|| {
                self.source
                    .error(
                        span,
                        format!("the grammar has no rule named {}", quote(name)),
                    )
                    .note(suggest(name, names().rev()))
            })?;
        self.mentioned.push(id);
        Ok(id)
    }

    fn keys(&mut self, table: Table<'_>) -> Result<RuleKeys> {
        Ok(RuleKeys {
            range: table.read("range", |entry| self.range(entry))?,
            decimals: table.read("decimals", |entry| self.bounds(entry))?,
            count: match (table.get("count"), table.get("when")) {
                (Some(_), Some(when)) => {
                    return Err(when.key_error(
                        "`when` is a count of one or none, so it cannot go with `count`",
                    ));
                }
                (_, Some(when)) => Some(one_if(self.expression(when)?)),
                _ => table.read("count", |entry| self.bounds(entry))?,
            },
            across: table.read("across", |entry| {
                Ok(written(entry, self.rule(entry.string()?, &entry.span())?))
            })?,
            length: table.read("length", |entry| self.bounds(entry))?,
            asserts: table
                .read("assert", |entry| self.expressions(entry))?
                .unwrap_or_default(),
            equals: table.read("equals", |entry| self.expression(entry))?,
            same: table
                .read("same", |entry| self.expressions(entry))?
                .unwrap_or_default(),
            unique: table
                .read("unique", |entry| match entry.boolean() {
                    Ok(is_unique) => Ok(is_unique.then(|| written(entry, Vec::new()))),
                    Err(_) => Ok(Some(written(entry, self.expressions(entry)?))),
                })?
                .flatten(),
            order: table.read("order", |entry| {
                Ok(written(
                    entry,
                    entry.one_of(&ORDERS.map(|(name, step)| (name, Order { name, step })))?,
                ))
            })?,
            among: table.read("among", |entry| {
                Ok(written(entry, self.rule(entry.string()?, &entry.span())?))
            })?,
            graph: table.read("graph", |entry| Ok(written(entry, self.graph(entry)?)))?,
            interesting: table
                .read("interesting", |entry| self.expressions(entry))?
                .unwrap_or_default(),
            ..RuleKeys::default()
        })
    }

    fn graph(&mut self, entry: Entry<'_>) -> Result<GraphKey> {
        let table = entry.table(&["nodes", "ends", "is", "directed"])?;
        let missing = |key: &str| {
            entry
                .key_error(format!("`graph` needs `{key}`"))
                .note(r#"as in `graph = { nodes = "1..=n", ends = ["a", "b"], is = ["tree"] }`"#)
        };
        let nodes = table
            .read("nodes", |entry| self.bounds(entry))?
            .ok_or_else(|| missing("nodes"))?;
        let ends = table.get("ends").ok_or_else(|| missing("ends"))?;
        let ends = match <[_; 2]>::try_from(self.expressions(ends)?) {
            Ok([from, to]) if from.text != to.text => [from, to],
            _ => return Err(ends.must_be("two different rules, such as `[\"a\", \"b\"]`")),
        };

        let words = ["simple", "connected", "tree", "forest", "dag"].map(|word| (word, word));
        let words = table
            .read("is", |entry| entry.list(|word| word.one_of(&words)))?
            .unwrap_or_default();
        let is = |word| words.contains(&word);
        let directed = table.read("directed", |entry| match entry.boolean()? {
            false if is("dag") => Err(entry.error("a `dag` is directed")),
            directed => Ok(directed),
        })?;
        let shape = GraphShape {
            directed: directed.unwrap_or(is("dag")),
            simple: is("simple"),
            connected: is("connected") || is("tree"),
            forest: is("forest") || is("tree"),
            dag: is("dag"),
        };
        Ok(GraphKey { nodes, ends, shape })
    }

    fn range(&mut self, entry: Entry<'_>) -> Result<Written<Bounds<Name>>> {
        let range = self.bounds(entry)?;
        if matches!(range.value, Bounds::Exactly(_)) {
            return Err(entry
                .must_be("a range, such as \"1..=100\"")
                .note("for a single value there is `equals`"));
        }
        Ok(range)
    }

    fn bounds(&mut self, entry: Entry<'_>) -> Result<Written<Bounds<Name>>> {
        let bounds = self.parsed(entry, "\"1..=100\"", expr::parse_bounds)?;
        for end in bounds.value.low().into_iter().chain(bounds.value.high()) {
            self.mention(end, &bounds)?;
        }
        Ok(bounds)
    }

    fn expression(&mut self, entry: Entry<'_>) -> Result<Written<Expr<Name>>> {
        let expression = self.parsed(entry, "\"n - 1\"", expr::parse_expression)?;
        self.mention(&expression.value, &expression)?;
        Ok(expression)
    }

    fn expressions(&mut self, entry: Entry<'_>) -> Result<Vec<Written<Expr<Name>>>> {
        entry.list(|element| self.expression(element))
    }

    fn parsed<T>(
        &self,
        entry: Entry<'_>,
        example: &str,
        parse: fn(&str) -> std::result::Result<T, SyntaxError>,
    ) -> Result<Written<T>> {
        if entry.string().is_err() && entry.number().is_err() {
            return Err(entry.must_be(format!("written in quotes, as in {example}")));
        }
        let text = written(entry, ());
        let locate = |error: SyntaxError| -> Diagnostic {
            self.source
                .error(&text.place_of(&error.span), error.message)
                .note(error.advice)
        };
        Ok(text.with(parse(&text.text).map_err(locate)?))
    }

    fn mention<T>(&mut self, expr: &Expr<Name>, within: &Written<T>) -> Result<()> {
        match &expr.term {
            Term::Constant(_) => Ok(()),
            Term::Variable(name) => [&name.rule]
                .into_iter()
                .chain(&name.within)
                .try_for_each(|rule| self.rule(rule, &within.place_of(&expr.span)).map(drop)),
            Term::Apply(_, operands) => operands
                .iter()
                .try_for_each(|operand| self.mention(operand, within)),
        }
    }
}
