//! Reads the value of each key, and checks that the names in it are rules of the grammar.

use std::ops::Range;

use support::config::{Entry, Table};
use support::diagnostic::Source;
use support::number::Number;
use support::text::{quote, suggest};

use super::{Among, Order, RuleKeys, WordFiles, Written, WrittenBounds, WrittenExpr};
use crate::spec::expr::{self, Bounds, Comparison, Expr, Name, Operator, SyntaxError, Term, Value};
use crate::spec::format::{Grammar, Result, RuleId, Shape};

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
pub(super) const GRAPH_KEYS: [&str; 8] = [
    "nodes",
    "ends",
    "is",
    "directed",
    "root",
    "degree",
    "in_degree",
    "out_degree",
];
pub(super) const POLYGON_KEYS: [&str; 2] = ["vertex", "is"];

const ORDERS: [(&str, Comparison); 4] = [
    ("increasing", Comparison::Greater),
    ("decreasing", Comparison::Less),
    ("nondecreasing", Comparison::AtLeast),
    ("nonincreasing", Comparison::AtMost),
];

pub(super) struct Parser<'a> {
    grammar: &'a Grammar,
    source: &'a Source,
    mentioned: Vec<RuleId>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(grammar: &'a Grammar, source: &'a Source) -> Self {
        Self {
            grammar,
            source,
            mentioned: Vec::new(),
        }
    }

    /// Every rule that has keys, or is named in one.
    pub(super) fn into_mentioned(self) -> Vec<RuleId> {
        self.mentioned
    }

    /// The rule called `name`, which now counts as mentioned.
    pub(super) fn rule(&mut self, name: &str, span: &Range<usize>) -> Result<RuleId> {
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
    pub(super) fn keys(
        &mut self,
        rule: Entry<'_>,
        id: RuleId,
        word_files: WordFiles<'_>,
    ) -> Result<RuleKeys> {
        refuse_min_and_max(rule.any_table()?)?;
        let table = rule.table(&KEYS)?;
        let mut keys = RuleKeys {
            span: Some(rule.key_span()),
            is_mentioned: true,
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
        if self.is_number(id) {
            keys.interesting = self.expressions_of(table, "interesting")?;
        } else if let Some(entry) = table.get("interesting") {
            keys.interesting_texts = entry.list(text)?;
        }
        if let Some(entry) = table.get("words") {
            keys.words = words(entry, word_files)?.into();
        }
        Ok(keys)
    }

    fn is_number(&self, mut rule: RuleId) -> bool {
        // A chain of calls that is any longer goes round in a circle.
        for _ in &self.grammar.rules {
            match self.grammar.rules[rule].body.shape {
                Shape::Number(_) => return true,
                Shape::Call(inner) => rule = inner,
                _ => break,
            }
        }
        false
    }

    /// `name` or `earlier(name)`.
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

    /// `count`, or the count that `when` stands for.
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

    pub(super) fn bounds(&mut self, entry: Entry<'_>) -> Result<WrittenBounds> {
        let bounds = self.parse_text(entry, "\"1..=100\"", expr::parse_bounds)?;
        for end in bounds.value.ends() {
            self.mention_names(end, &bounds)?;
        }
        Ok(bounds)
    }

    pub(super) fn expression(&mut self, entry: Entry<'_>) -> Result<WrittenExpr> {
        let expression = self.parse_text(entry, "\"n - 1\"", expr::parse_expression)?;
        self.mention_names(&expression.value, &expression)?;
        Ok(expression)
    }

    pub(super) fn expressions(&mut self, entry: Entry<'_>) -> Result<Vec<WrittenExpr>> {
        entry.list(|element| self.expression(element))
    }

    /// Empty if `table` has no such `key`.
    fn expressions_of(&mut self, table: Table<'_>, key: &str) -> Result<Vec<WrittenExpr>> {
        match table.get(key) {
            Some(entry) => self.expressions(entry),
            None => Ok(Vec::new()),
        }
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
        match &expr.term {
            Term::Constant(_) | Term::Counter(_) => {}
            Term::Variable(name) => {
                let place = key.place_of(&expr.span);
                self.rule(&name.rule, &place)?;
                if let Some(within) = &name.within {
                    self.rule(within, &place)?;
                }
            }
            Term::Apply(_, operands) => {
                for operand in operands {
                    self.mention_names(operand, key)?;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn written<T>(entry: Entry<'_>, value: T) -> Written<T> {
    // The key's name must outlive the file's text, so it is taken from the tables above.
    let mut known = KEYS.into_iter().chain(GRAPH_KEYS).chain(POLYGON_KEYS);
    let key = known.find(|&key| key == entry.key());
    Written::new(key.unwrap_or_default(), entry, value)
}

/// These two are a common guess, and get better advice than other unknown keys.
fn refuse_min_and_max(table: Table<'_>) -> Result<()> {
    for entry in table.entries() {
        if matches!(entry.key(), "min" | "max") {
            let error = entry.key_error(format!("unknown key `{}`", entry.key()));
            return Err(error.note("both ends go in one key, as in `range = \"1..=100\"`"));
        }
    }
    Ok(())
}

/// `if(condition, 1, 0)`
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
