//! From an expression's text to its tree, and what to say if the text is none.
//!
//! Some functions take values, as `abs(a - b)` does, and become operators. The others take the name
//! of a rule, as `sum(x)` does, and become variables. A total may also be of an expression, for each
//! item of a list as in `sum(a * b)`, or for each value of a counter as in `sum(i in 1..=n, i)`.

use std::ops::Range;
use std::sync::LazyLock;

use pest::error::{Error, ErrorVariant, InputLocation};
use pest::iterators::{Pair, Pairs};
use pest::pratt_parser::{Assoc, Op, PrattParser};
use pest::{Parser, RuleType};
use support::number::Number;
use support::text::{counted, quote, suggest};

use super::eval::too_large_message;
use super::{
    Bounds, Comparison, CounterId, Expr, Fold, Name, NameQuery, Operator, Term, TotalKind, Value,
};

/// The most operators in an expression. With `MAX_NESTING`, it keeps every walk over an expression
/// well inside the stack.
const MAX_OPERATORS: usize = 256;
const MAX_NESTING: usize = 32;
const OPERATOR_SIGNS: &str = "+-*/%^!<>=&|,";
const FUNCTIONS: [&str; 14] = [
    "abs", "min", "max", "gcd", "len", "if", "sum", "count", "index", "prev", "all", "any",
    "distinct", "number",
];

/// The operators, from the loosest to the tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::or, Assoc::Left))
        .op(Op::infix(Rule::and, Assoc::Left))
        .op(Op::infix(Rule::comparison, Assoc::Left))
        .op(Op::infix(Rule::sum, Assoc::Left))
        .op(Op::infix(Rule::product, Assoc::Left))
        .op(Op::prefix(Rule::negate) | Op::prefix(Rule::not))
        .op(Op::infix(Rule::power, Assoc::Right))
        .op(Op::postfix(Rule::subscript))
});

#[derive(pest_derive::Parser)]
#[grammar = "spec/expr/expression.pest"]
struct ExpressionParser;

#[derive(Debug, PartialEq)]
pub(crate) struct SyntaxError {
    /// The error's place in the expression's text.
    pub span: Range<usize>,
    pub message: String,
    /// What to write instead, or nothing.
    pub advice: String,
}

impl SyntaxError {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            advice: String::new(),
        }
    }

    fn advise(self, advice: impl Into<String>) -> Self {
        let advice = advice.into();
        Self { advice, ..self }
    }
}

type Result<T> = std::result::Result<T, SyntaxError>;

pub(crate) fn parse_expression(text: &str) -> Result<Expr<Name>> {
    let mut pairs = parse(Rule::lone_expression, text)?;
    let whole = pairs.find(|pair| pair.as_rule() == Rule::expression);
    operand(whole.expect("the grammar has an expression here"))
}

pub(crate) fn parse_bounds(text: &str) -> Result<Bounds<Name>> {
    let mut low = None;
    let mut high = None;
    let mut excludes_high = false;
    for pair in parse(Rule::bounds, text)? {
        match pair.as_rule() {
            Rule::expression => return operand(pair).map(Bounds::Exactly),
            Rule::low => low = Some(expression(pair.into_inner())?),
            Rule::high => high = Some(expression(pair.into_inner())?),
            Rule::until => excludes_high = true,
            _ => {}
        }
    }
    if low.is_none() && high.is_none() {
        let error = SyntaxError::new(0..text.len(), "this range has no ends");
        return Err(error.advise("write it as `1..=100`"));
    }
    Ok(Bounds::Between {
        low,
        high,
        excludes_high,
    })
}

/// pest's parse tree of `text`, read from the rule `entry`.
fn parse(entry: Rule, text: &str) -> Result<Pairs<'_, Rule>> {
    check_size(text)?;
    ExpressionParser::parse(entry, text).map_err(|error| explain(&error, entry, text))
}

fn check_size(text: &str) -> Result<()> {
    let mut depth: usize = 0;
    let mut operators = 0;
    let mut open_quote = None;
    for (at, character) in text.char_indices() {
        if let Some(quote) = open_quote {
            if character == quote {
                open_quote = None;
            }
            continue;
        }
        match character {
            '\'' | '"' => open_quote = Some(character),
            '(' | '[' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ']' => {
                depth = depth.saturating_sub(1);
                operators += 1;
            }
            _ if OPERATOR_SIGNS.contains(character) => operators += 1,
            _ => {}
        }
        if depth > MAX_NESTING {
            let message = format!("brackets nest deeper than the limit of {MAX_NESTING}");
            return Err(SyntaxError::new(at..at + 1, message));
        }
        if operators > MAX_OPERATORS {
            let message = format!(
                "this expression has more than the limit of {MAX_OPERATORS} operator signs"
            );
            let advice = "`assert` takes a list of shorter ones";
            return Err(SyntaxError::new(at..at + 1, message).advise(advice));
        }
    }
    Ok(())
}

fn explain(error: &Error<Rule>, entry: Rule, text: &str) -> SyntaxError {
    let (at, wanted) = failure_of(error);
    let (before, rest) = text.split_at(at);
    let found = match rest.split_whitespace().next() {
        Some(word) => quote(word),
        None => "the end".to_owned(),
    };
    let message = format!("expected {}, found {found}", expected(wanted));
    SyntaxError::new(at..at, message).advise(advice(entry, before, rest))
}

/// Where a pest parser failed, and which rules it wanted there.
pub(crate) fn failure_of<R>(error: &Error<R>) -> (usize, &[R]) {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => (at, positives),
        ErrorVariant::CustomError { .. } => (at, &[]),
    }
}

fn expected(wanted: &[Rule]) -> &'static str {
    // Wherever one operator may stand, all may.
    let wants_operator = wanted.contains(&Rule::power);
    if !wants_operator {
        "a number, a name or `(`"
    } else if wanted.contains(&Rule::close_bracket) {
        "an operator or `]`"
    } else if wanted.contains(&Rule::close) {
        "an operator or `)`"
    } else {
        "an operator"
    }
}

/// Advice on the error between `before` and `rest`, or nothing unless it is a common mistake.
fn advice(entry: Rule, before: &str, rest: &str) -> &'static str {
    let Some(next) = rest.chars().next() else {
        return "";
    };
    let is_name_after_number = next.is_alphabetic() && before.ends_with(char::is_numeric);
    let is_connective = ["and", "or", "&", "|"]
        .iter()
        .any(|word| rest.starts_with(word));
    match next {
        '=' if before.ends_with('.') => "",
        '=' => "to compare, write `==`",
        '*' if before.ends_with('*') => "a power is written `10^9`",
        '.' if entry == Rule::lone_expression => "this key takes one value, not a range",
        '.' | ',' => "a range is written `1..=100`, and a number `1000.5`",
        '[' => "a range is written `1..=100`",
        _ if is_name_after_number => "a product is written `2*n`",
        _ if is_connective => "write `&&` for and, `||` for or",
        _ => "",
    }
}

/// An expression that the next operator may still extend.
struct OpenExpr {
    expr: Expr<Name>,
    /// The right side of the comparison that the expression ends in, unless brackets close it.
    last_compared: Option<Expr<Name>>,
}

impl OpenExpr {
    /// An expression that no comparison can be chained to.
    fn closed(expr: Expr<Name>) -> Self {
        Self {
            expr,
            last_compared: None,
        }
    }
}

/// Operands and operators in a row, grouped by precedence.
fn expression(pairs: Pairs<'_, Rule>) -> Result<Expr<Name>> {
    let pairs = pairs.filter(|pair| pair.as_rule() != Rule::close);
    let whole = PRECEDENCE
        .map_primary(|pair| operand(pair).map(OpenExpr::closed))
        .map_prefix(|sign, right| Ok(prefix(&sign, right?.expr)))
        .map_postfix(|left, pair| subscript(left?.expr, pair).map(OpenExpr::closed))
        .map_infix(|left, sign, right| Ok(infix(left?, &sign, right?.expr)))
        .parse(pairs)?;
    Ok(whole.expr)
}

fn prefix(sign: &Pair<'_, Rule>, right: Expr<Name>) -> OpenExpr {
    let operator = match sign.as_rule() {
        Rule::not => Operator::Not,
        _ => Operator::Negate,
    };
    let span = span_of(sign).start..right.span.end;
    let term = Term::Apply(operator, vec![right]);
    OpenExpr::closed(Expr { term, span })
}

/// Parses `base[i]` or `base[first..=last]`.
fn subscript(base: Expr<Name>, pair: Pair<'_, Rule>) -> Result<Expr<Name>> {
    let span = base.span.start..span_of(&pair).end;
    let is_slice = |part: Pair<'_, Rule>| matches!(part.as_rule(), Rule::through | Rule::until);
    let operator = if pair.clone().into_inner().any(is_slice) {
        Operator::Slice
    } else {
        Operator::Character
    };
    let mut operands = vec![base];
    operands.extend(whole_ends(pair)?);
    let term = Term::Apply(operator, operands);
    Ok(Expr { term, span })
}

/// The first value of the range in `pair`, which is 1 if it is left out, and the last unless it is.
fn whole_ends(pair: Pair<'_, Rule>) -> Result<Vec<Expr<Name>>> {
    let mut ends = vec![Expr {
        term: Term::Constant(Value::Number(Number::ONE)),
        span: span_of(&pair),
    }];
    let mut excludes_high = false;
    for part in pair.into_inner() {
        match part.as_rule() {
            Rule::low => ends[0] = expression(part.into_inner())?,
            Rule::until => excludes_high = true,
            Rule::high if excludes_high => ends.push(Expr {
                span: span_of(&part),
                term: Term::Apply(Operator::Below, vec![expression(part.into_inner())?]),
            }),
            Rule::high => ends.push(expression(part.into_inner())?),
            _ => {}
        }
    }
    Ok(ends)
}

fn infix(left: OpenExpr, sign: &Pair<'_, Rule>, right: Expr<Name>) -> OpenExpr {
    let operator = infix_operator(sign.as_str());
    if !matches!(operator, Operator::Compare(_)) {
        return OpenExpr::closed(binary(left.expr, operator, right));
    }
    // A chain repeats its middle, so chains within chains would double at every level.
    let is_comparison = |part: &Expr<Name>| matches!(part.operator(), Some(Operator::Compare(_)));
    let last_compared = (!right.contains(&is_comparison)).then(|| right.clone());
    let expr = match left.last_compared {
        // `a < b < c` means `a < b && b < c`, as in a problem statement.
        Some(middle) => binary(left.expr, Operator::And, binary(middle, operator, right)),
        None => binary(left.expr, operator, right),
    };
    OpenExpr {
        expr,
        last_compared,
    }
}

fn binary(left: Expr<Name>, operator: Operator, right: Expr<Name>) -> Expr<Name> {
    let span = left.span.start..right.span.end;
    let term = Term::Apply(operator, vec![left, right]);
    Expr { term, span }
}

fn infix_operator(sign: &str) -> Operator {
    match sign {
        "||" => Operator::Or,
        "&&" => Operator::And,
        "==" => Operator::Compare(Comparison::Equal),
        "!=" => Operator::Compare(Comparison::Unequal),
        "<" => Operator::Compare(Comparison::Less),
        "<=" => Operator::Compare(Comparison::AtMost),
        ">" => Operator::Compare(Comparison::Greater),
        ">=" => Operator::Compare(Comparison::AtLeast),
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "//" => Operator::FloorDivide,
        "%" => Operator::Remainder,
        _ => Operator::Power,
    }
}

fn operand(pair: Pair<'_, Rule>) -> Result<Expr<Name>> {
    let span = span_of(&pair);
    let text = pair.as_str();
    let term = match pair.as_rule() {
        Rule::number => {
            let Some(number) = Number::parse(&text.replace('_', "")) else {
                return Err(SyntaxError::new(span, too_large_message()));
            };
            Term::Constant(Value::Number(number))
        }
        Rule::string => {
            let between_quotes = &text.as_bytes()[1..text.len() - 1];
            Term::Constant(Value::Text(between_quotes.into()))
        }
        Rule::name => Term::Variable(Name {
            rule: text.to_owned(),
            query: NameQuery::Latest,
            within: None,
        }),
        Rule::call => call(pair)?.into_term()?,
        _ => return expression(pair.into_inner()),
    };
    Ok(Expr { term, span })
}

fn call(pair: Pair<'_, Rule>) -> Result<FunctionCall<'_>> {
    let span = span_of(&pair);
    let mut parts = pair.into_inner();
    let function = parts.next().expect("a call begins with a name").as_str();
    let mut call = FunctionCall {
        function,
        counters: Vec::new(),
        arguments: Vec::new(),
        span,
    };
    for part in parts {
        match part.as_rule() {
            Rule::close => {}
            Rule::counter if call.arguments.is_empty() => call.counters.push(declaration(part)?),
            Rule::counter => {
                let error = SyntaxError::new(span_of(&part), "a counter must come first");
                return Err(error.advise("as in `all(i in 1..=n, x[i] > 0)`"));
            }
            _ => call.arguments.push(operand(part)?),
        }
    }
    Ok(call)
}

/// Parses `i in 1..=n`.
fn declaration(pair: Pair<'_, Rule>) -> Result<CounterDeclaration<'_>> {
    let name = pair.clone().into_inner().next();
    let name = name.expect("a counter begins with a name");
    let span = span_of(&name);
    let id = CounterId(span.start);
    let term = Term::Counter(id);
    let mut operands = vec![Expr { term, span }];
    operands.extend(whole_ends(pair)?);
    let name = name.as_str();
    Ok(CounterDeclaration { name, id, operands })
}

/// The place of `pair` in its text, without the spaces after it.
pub(crate) fn span_of<R: RuleType>(pair: &Pair<'_, R>) -> Range<usize> {
    let start = pair.as_span().start();
    start..start + pair.as_str().trim_end().len()
}

/// `function(arguments)`, as it was written.
struct FunctionCall<'a> {
    function: &'a str,
    counters: Vec<CounterDeclaration<'a>>,
    arguments: Vec<Expr<Name>>,
    span: Range<usize>,
}

/// A counter as it is written: `i in 1..=n`.
struct CounterDeclaration<'a> {
    name: &'a str,
    id: CounterId,
    /// The counter itself, and its first and last value.
    operands: Vec<Expr<Name>>,
}

impl FunctionCall<'_> {
    fn into_term(self) -> Result<Term<Name>> {
        let given = self.arguments.len();
        if !self.counters.is_empty() {
            return self.into_loop();
        }
        match self.function {
            "index" => self.into_variable(NameQuery::Index),
            "prev" => self.into_variable(NameQuery::Previous),
            "sum" => self.into_total(TotalKind::Sum),
            "count" => self.into_total(TotalKind::Count),
            "distinct" => self.into_tally(TotalKind::Distinct),
            "all" => self.into_test(TotalKind::Exceptions, Comparison::Equal),
            "any" => self.into_test(TotalKind::Count, Comparison::Greater),
            "min" if given <= 1 => self.into_total(TotalKind::Least),
            "max" if given <= 1 => self.into_total(TotalKind::Greatest),
            "min" => self.into_operation(Operator::Min, given),
            "max" => self.into_operation(Operator::Max, given),
            "abs" => self.into_operation(Operator::Abs, 1),
            "len" => self.into_operation(Operator::Len, 1),
            "number" => self.into_operation(Operator::Number, 1),
            "gcd" => self.into_operation(Operator::Gcd, 2),
            "if" => self.into_operation(Operator::If, 3),
            _ => Err(self.unknown_function()),
        }
    }

    fn into_total(self, total: TotalKind) -> Result<Term<Name>> {
        match self.arguments.first() {
            Some(first) if first.plain_name().is_none() => self.into_tally(total),
            _ => self.into_variable(NameQuery::Total(total)),
        }
    }

    fn into_tally(self, total: TotalKind) -> Result<Term<Name>> {
        match &self.arguments[..] {
            [_] => {}
            [_, within] if within.plain_name().is_some() => {}
            _ => {
                let message = format!("`{}` takes one expression", self.function);
                let advice = "after it may come the name of a rule around this place";
                return Err(SyntaxError::new(self.span, message).advise(advice));
            }
        }
        Ok(Term::Apply(Operator::Tally(total), self.arguments))
    }

    /// The term of an `all` or an `any`, which compares a count with zero.
    fn into_test(self, total: TotalKind, comparison: Comparison) -> Result<Term<Name>> {
        let span = self.span.clone();
        let count = self.into_tally(total)?;
        let zero = Term::Constant(Value::Number(Number::ZERO));
        let sides = [count, zero].map(|term| Expr {
            term,
            span: span.clone(),
        });
        Ok(Term::Apply(Operator::Compare(comparison), sides.into()))
    }

    fn into_loop(self) -> Result<Term<Name>> {
        let fold = match self.function {
            "all" => Some(Fold::All),
            "any" => Some(Fold::Any),
            "sum" => Some(Fold::Total(TotalKind::Sum)),
            "count" => Some(Fold::Total(TotalKind::Count)),
            "min" => Some(Fold::Total(TotalKind::Least)),
            "max" => Some(Fold::Total(TotalKind::Greatest)),
            "distinct" => Some(Fold::Total(TotalKind::Distinct)),
            _ => None,
        };
        let (Some(fold), 1) = (fold, self.arguments.len()) else {
            let message = "counters go in `all`, `any`, `count`, `sum`, `min`, `max` or \
                           `distinct`, before one expression";
            let advice = "as in `all(i in 1..=n, x[i] > 0)`";
            return Err(SyntaxError::new(self.span, message).advise(advice));
        };
        // From the last, so that each counter is known in all that comes after it.
        let mut operands = self.arguments;
        for counter in self.counters.into_iter().rev() {
            for operand in &mut operands {
                name_counter(operand, counter.name, counter.id);
            }
            operands.splice(..0, counter.operands);
        }
        Ok(Term::Apply(Operator::Over(fold), operands))
    }

    fn into_variable(self, query: NameQuery) -> Result<Term<Name>> {
        let names: Vec<Option<&str>> = self.arguments.iter().map(Expr::plain_name).collect();
        let variable = |rule: &str, within: Option<&str>| {
            Term::Variable(Name {
                rule: rule.to_owned(),
                query,
                within: within.map(str::to_owned),
            })
        };
        let is_total = matches!(query, NameQuery::Total(_));
        match names[..] {
            [Some(rule)] => Ok(variable(rule, None)),
            [Some(rule), Some(within)] if is_total => Ok(variable(rule, Some(within))),
            _ => {
                let message = format!("`{}` takes the name of a rule", self.function);
                let advice = format!("as in `{}(x)`", self.function);
                Err(SyntaxError::new(self.span, message).advise(advice))
            }
        }
    }

    fn into_operation(self, operator: Operator, arity: usize) -> Result<Term<Name>> {
        let given = self.arguments.len();
        if given != arity {
            let wanted = counted(arity, "argument");
            let message = format!("`{}` takes {wanted}, not {given}", self.function);
            return Err(SyntaxError::new(self.span, message));
        }
        Ok(Term::Apply(operator, self.arguments))
    }

    fn unknown_function(&self) -> SyntaxError {
        let name_span = self.span.start..self.span.start + self.function.len();
        let message = format!("unknown function {}", quote(self.function));
        SyntaxError::new(name_span, message).advise(suggest(self.function, FUNCTIONS))
    }
}

/// Makes each `name` in `expr` stand for a counter, and not for a rule.
fn name_counter(expr: &mut Expr<Name>, name: &str, id: CounterId) {
    if expr.plain_name() == Some(name) {
        expr.term = Term::Counter(id);
    } else if let Term::Apply(_, operands) = &mut expr.term {
        for operand in operands {
            name_counter(operand, name, id);
        }
    }
}
